"""Balance indices of the shares f of the m possible groups. A possible group with no rows has a share of 0."""

import math
from typing import Any

import numpy as np

import fairquality as fq
from fairquality_coverage.common import ABOUT, possible

BALANCE: dict[str, Any] = ABOUT | {"characteristic": "balance"}


def _shares(counts: fq.Counts) -> tuple[fq.Floats, int]:
    if possible(counts) < 2:
        raise fq.Undefined("Only one group is possible.")
    return counts.n / counts.n.sum(), counts.possible


@fq.measure(title="Gini balance", function="m / (m − 1) × (1 − Σ f²)", **BALANCE)
def gini_balance(counts: fq.Counts) -> float:
    """How often two rows belong to different groups, against the most that is possible."""
    f, m = _shares(counts)
    return min(1, m / (m - 1) * (1 - float(f @ f)))


@fq.measure(title="Shannon balance", function="−Σ f ln f / ln m", **BALANCE)
def shannon_balance(counts: fq.Counts) -> float:
    """The entropy of the groups' shares, against the most that is possible."""
    f, m = _shares(counts)
    return min(1, float(f @ np.log(1 / f)) / math.log(m))


@fq.measure(title="Simpson balance", function="(1 / Σ f² − 1) / (m − 1)", **BALANCE)
def simpson_balance(counts: fq.Counts) -> float:
    """The effective number of groups, on a scale from one group to all of them."""
    f, m = _shares(counts)
    return min(1, (1 / float(f @ f) - 1) * (1 / (m - 1)))


@fq.measure(
    title="Smallest group against largest",
    function="min f / max f",
    misleads="It looks at two groups only, so one rare value sets it.",
    **BALANCE,
)
def imbalance_ratio(counts: fq.Counts) -> float:
    """The size of the smallest group as a share of the largest."""
    f, m = _shares(counts)
    return float(counts.n.min() / counts.n.max()) if len(f) == m else 0.0
