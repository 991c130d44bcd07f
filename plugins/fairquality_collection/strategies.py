"""The paper's three strategies, and `corrected`."""

import numpy as np

import fairquality as fq
from fairquality_collection.strategy import Labelled, Mask, Pool, Strategy, top

# The settings of `corrected`, chosen by trial. docs/collection.md has its results on other seeds.
RANDOM_SHARE = 0.1
TOWARDS_WORST = 0.65
LEAST_POSITIVES = 20


def _at_random(certain: Mask, pool: Pool) -> fq.Floats:
    """What is left of the budget, spread evenly over the other rows."""
    return np.where(certain, 1, (pool.budget - certain.sum()) / max(1, (~certain).sum()))


def _most_uncertain(pool: Pool, count: int) -> Mask:
    return pool.alerts | top(np.where(pool.alerts, -np.inf, -np.abs(pool.scores - 0.5)), count)


def _partly_at_random(pool: Pool) -> fq.Floats:
    """Every row has a chance, so the true rates can be estimated."""
    at_random = int(np.ceil(RANDOM_SHARE * pool.exploration))
    return _at_random(_most_uncertain(pool, pool.exploration - at_random), pool)


def _levelling(labelled: Labelled) -> dict[int, float]:
    """Shifts that have each group's positives missed equally often, and less often than the worst-served group's.

    Positives that were picked for their score would hide the misses, so only those from before the log count.
    The common level is not the best group's: some positives look like negatives, and reaching for them flags everyone.
    """
    scores = labelled.scores().clip(1e-4, 1 - 1e-4)
    odds, unpicked = np.log(scores / (1 - scores)), (labelled.label == 1) & np.isnan(labelled.chance)
    own = {g: odds[unpicked & (labelled.group == g)] for g in np.unique(labelled.group).tolist() if g >= 0}
    missed = {g: (values < 0).mean() for g, values in own.items() if len(values) >= LEAST_POSITIVES}
    if len(missed) < 2 or not (spread := np.ptp(list(missed.values()))):
        return {}
    return {g: -float(np.quantile(own[g], min(missed.values()) + TOWARDS_WORST * spread)) for g in missed}


none = Strategy("none", lambda pool: top(pool.scores, pool.budget), explores=False)
random = Strategy("random", lambda pool: _at_random(pool.alerts, pool))
uncertainty = Strategy("uncertainty", lambda pool: _most_uncertain(pool, pool.exploration))
corrected = Strategy("corrected", _partly_at_random, _levelling)
