"""Not a timing: how often `diff` is right on random halves of COMPAS, with the default catalog."""

import sys

import numpy as np

from harness import DATA, HERE, target

TRIALS = 300


def run() -> None:
    sys.path.append(str(HERE.parent / "tests"))
    from test_comparing import halves_of_compas

    false_alarms, caught = np.mean(list(halves_of_compas(DATA, TRIALS, "default")), axis=0)
    target(f"the percentage of false alarms in {TRIALS} trials", 100 * false_alarms, at_most=5)
    target("the percentage of 15-point shifts caught", 100 * caught, at_least=90)
