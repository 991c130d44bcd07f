"""The paper's three strategies, and `corrected`."""

import numpy as np

import fairquality as fq
from fairquality_collection.strategy import Labelled, Mask, Pool, Strategy, top

# The settings of `corrected`, chosen by trial. docs/collection.md has its results on other seeds.
RANDOM_SHARE = 0.1
TOWARDS_WORST = 0.5
MORE_FALSE_ALARMS = 0.01
LEAST_ROWS = 20


def _at_random(certain: Mask, pool: Pool) -> fq.Floats:
    """What is left of the budget, spread evenly over the other rows."""
    return np.where(certain, 1, (pool.budget - certain.sum()) / max(1, (~certain).sum()))


def _most_uncertain(pool: Pool, count: int) -> Mask:
    # A score that a shift has raised counts as it was: the model is not unsure there.
    doubt = -np.abs(np.minimum(pool.scores, pool.unshifted) - 0.5)
    return pool.alerts | top(np.where(pool.alerts, -np.inf, doubt), count)


def _partly_at_random(pool: Pool) -> fq.Floats:
    """Every row has a chance, so the true rates can be estimated."""
    at_random = int(np.ceil(RANDOM_SHARE * pool.exploration))
    return _at_random(_most_uncertain(pool, pool.exploration - at_random), pool)


def _levelling(labelled: Labelled) -> dict[int, float]:
    """Shifts that have each group's positives missed about equally often, at a level between the best and the worst.

    Rows that were picked for their score would hide the misses, so only those from before the log count.
    Some positives look like negatives, and reaching for them would flag everyone, so false alarms cap a shift.
    """
    scores = labelled.scores().clip(1e-4, 1 - 1e-4)
    odds, unpicked = np.log(scores / (1 - scores)), np.isnan(labelled.chance)
    groups = {}
    for g in np.unique(labelled.group[labelled.group >= 0]).tolist():
        negatives, positives = (odds[unpicked & (labelled.group == g) & (labelled.label == y)] for y in (0, 1))
        if min(len(negatives), len(positives)) >= LEAST_ROWS:
            groups[g] = negatives, positives
    missed = [(positives < 0).mean() for _, positives in groups.values()]
    if len(set(missed)) < 2:
        return {}
    level = min(missed) + TOWARDS_WORST * np.ptp(missed)
    shifts = {}
    for g, (negatives, positives) in groups.items():
        passed = max(0, (negatives < 0).mean() - MORE_FALSE_ALARMS)
        shifts[g] = -float(max(np.quantile(positives, level), np.quantile(negatives, passed)))
    return shifts


none = Strategy("none", lambda pool: top(pool.scores, pool.budget), explores=False)
random = Strategy("random", lambda pool: _at_random(pool.alerts, pool))
uncertainty = Strategy("uncertainty", lambda pool: _most_uncertain(pool, pool.exploration))
corrected = Strategy("corrected", _partly_at_random, _levelling)
