"""Not a timing: how often the default catalog is right, on a synthetic population of two sexes and seven races."""

import sys
from collections import Counter

import numpy as np

from harness import HERE, target

TRIALS = 200


def run() -> None:
    sys.path.append(str(HERE.parent / "tests"))
    from populations import settled_by_advice, verdicts

    def percentages(model: str, rows: int, ratios: dict[str, float]) -> dict[str, float]:
        counts = Counter(verdicts(TRIALS, rows, ratios))
        found = {verdict: 100 * counts[verdict] / TRIALS for verdict in ("pass", "inconclusive", "fail")}
        print(f"{model}, {rows:,} rows: {found}", flush=True)
        return found

    for rows in (300, 2000, 20_000, 100_000, 1_000_000):
        fair = percentages("A fair model", rows, {})
        target(f"the percentage of fair models that fail at {rows:,} rows", fair["fail"], at_most=5)
        if rows == 100_000:
            target("the percentage that pass", fair["pass"], at_least=85)
    women = percentages("A ratio of 0.7 for women", 20_000, {"sex F": 0.7})
    target("the percentage that fail", women["fail"], at_least=90)
    small = percentages("A ratio of 0.5 for a 1% group", 100_000, {"race F": 0.5})
    target("the percentage that pass", small["pass"], at_most=0)
    settled = []
    for rows, ratios in (
        (3000, {}),
        (20_000, {}),
        (3000, {"sex F": 0.9}),
        (2000, {"sex F": 0.7}),
        (5000, {"race C": 0.7}),
    ):
        found = list(settled_by_advice(TRIALS // 2, rows, ratios))
        print(f"Advice at {rows:,} rows, {ratios or 'fair'}: {sum(found)} of {len(found)} settled", flush=True)
        settled += found
    target("the percentage of audits that the rows advised settle", 100 * np.mean(settled), at_least=70, at_most=90)
