"""Not a timing: how often `diff` is right with the default catalog, on halves of COMPAS and on slow drifts."""

import sys

import numpy as np

import fairquality as fq
from harness import DATA, HERE, target

TRIALS = 300
SERIES = 100


def run() -> None:
    sys.path.append(str(HERE.parent / "tests"))
    from test_comparing import declining, halves_of_compas

    false_alarms, caught = np.mean(list(halves_of_compas(DATA, TRIALS, "default")), axis=0)
    target(f"the percentage of false alarms in {TRIALS} trials", 100 * false_alarms, at_most=5)
    target("the percentage of 15-point shifts caught", 100 * caught, at_least=90)
    steady, falling = (
        np.mean([bool(fq.diff(*declining(seed, last)).worse) for seed in range(SERIES)]) for last in (0.98, 0.72)
    )
    target(f"the percentage of false alarms in {SERIES} steady series of eight audits", 100 * steady, at_most=5)
    target("the percentage of declines from 0.98 to 0.72 caught", 100 * falling, at_least=90)
