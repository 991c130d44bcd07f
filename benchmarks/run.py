"""python benchmarks/run.py [SUITE]... Exits 1 if a target is missed."""

import importlib
import sys

import harness

SUITES = [
    "fairness",
    "quality",
    "search",
    "statistic",
    "intervals",
    "verdicts",
    "gate",
    "collection",
    "strategies",
    "survey",
    "engines",
    "scale",
]

if __name__ == "__main__":
    harness.WORK.mkdir(exist_ok=True)
    for name in sys.argv[1:] or SUITES:
        importlib.import_module(name).run()
    sys.exit(bool(harness.missed))
