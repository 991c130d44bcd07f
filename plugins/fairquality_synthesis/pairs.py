"""Syntheses over all pairs of groups, with intervals by the method of variance estimates recovery (MOVER).

The bound nearer to parity is corrected for the number of pairs, since any pair could raise an alarm. The far
bound is not: only the truly widest pair matters there.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import fairquality as fq

PAPER = (
    "Simonetta, Paoletti and others, The use of Maximum Completeness to Estimate Bias in AI-based "
    "Recommendation Systems, 2022"
)
GAP: dict[str, Any] = {"better": "lower", "range": (0, 1)}


def _pairs(rates: fq.Rates) -> float:
    return len(rates.p) * (len(rates.p) - 1) / 2


def _contenders(first: fq.Floats, second: fq.Floats) -> NDArray[np.intp]:
    """The groups that fewer than two others beat on both counts. The best pair is among them."""
    order, chosen = np.lexsort((-second, -first)), []
    for _ in range(2):
        best = np.diff(np.maximum.accumulate(second[order]), prepend=-np.inf) > 0
        chosen.append(order[best])
        order = order[~best]
    return np.concatenate(chosen)


def _candidates(p: fq.Floats, top: fq.Floats, bottom: fq.Floats, widen: int) -> tuple[fq.Floats, ...]:
    """For the ordered pairs that could be the widest: the upper group's rate and error, then the lower one's."""
    i, j = np.meshgrid(_contenders(p, widen * top), _contenders(-p, widen * bottom))
    i, j = i[i != j], j[i != j]
    return p[i], top[i], p[j], bottom[j]


def _range_interval(rates: fq.Rates) -> tuple[float, float]:
    p = rates.p
    low, high = rates.joint_bounds(_pairs(rates))
    upper, down, lower, up = _candidates(p, p - low, high - p, widen=-1)
    least = (upper - lower - np.hypot(down, up)).max(initial=0)
    low, high = rates.bounds()
    upper, up, lower, down = _candidates(p, high - p, p - low, widen=1)
    return least, min(rates.widest, (upper - lower + np.hypot(up, down)).max())


@fq.synthesis(name="range", function="highest rate − lowest rate", interval=_range_interval, extremes_only=True, **GAP)
def value_range(rates: fq.Rates) -> float:
    """The gap between the two groups that are furthest apart."""
    return float(rates.p.max() - rates.p.min())


def _ratio_bound(lower: fq.Floats, down: fq.Floats, upper: fq.Floats, up: fq.Floats) -> fq.Floats:
    """The least R with lower − R × upper = √(down² + R² up²): MOVER's lower bound for lower / upper."""
    constant, product = lower**2 - down**2, lower * upper
    divisor = product + np.sqrt(np.maximum(product**2 - constant * (upper**2 - up**2), 0))
    return np.divide(constant, divisor, out=np.zeros(len(lower)), where=divisor > 0)


def _ratio_interval(rates: fq.Rates) -> tuple[float, float]:
    p = rates.p
    low, high = rates.bounds()
    upper, up, lower, down = _candidates(p, high - p, p - low, widen=1)
    least = _ratio_bound(lower, down, upper, up).min()
    low, high = rates.joint_bounds(_pairs(rates))
    upper, down, lower, up = _candidates(p, p - low, high - p, widen=-1)
    return least, 1 / _ratio_bound(upper, down, lower, up).max(initial=1)


@fq.synthesis(
    function="lowest rate / highest rate",
    better="higher",
    range=(0, 1),
    interval=_ratio_interval,
    extremes_only=True,
)
def ratio(rates: fq.Rates) -> fq.Value:
    """The lowest rate as a share of the highest. 1 is parity."""
    highest = rates.p.max()
    if highest == 0:
        raise fq.Undefined("Every group's rate is 0, so there is no ratio.")
    return fq.Value(float(rates.p.min() / highest), each={"ratio": rates.p / highest})


def mean_difference(p: fq.Floats) -> float:
    """The mean absolute difference over all pairs, without making the pairs."""
    m = len(p)
    return (
        float(np.diff(np.sort(p)) @ (np.arange(1, m) * np.arange(m - 1, 0, -1)) / (m * (m - 1) / 2)) if m > 1 else 0.0
    )


def _mean_interval(rates: fq.Rates) -> tuple[float, float]:
    """The mean of the pairs' bounds. Groups with equal counts are taken once."""
    _, first, copies = np.unique(rates.p + 1j * rates.n, return_index=True, return_counts=True)
    p = rates.p[first]
    (near_low, near_high), (low, high) = (
        (bound[first] for bound in bounds) for bounds in (rates.joint_bounds(_pairs(rates)), rates.bounds())
    )
    least = most = 0.0
    for i in range(len(p)):
        j = slice(0, i + 1)  # p is in order, so these rates are no higher
        d, pairs = p[i] - p[j], copies[i] * np.r_[copies[:i], (copies[i] - 1) / 2]
        least += pairs @ np.maximum(d - np.hypot(p[i] - near_low[i], near_high[j] - p[j]), 0)
        above, below = np.hypot(high[i] - p[i], p[j] - low[j]), np.hypot(p[i] - low[i], high[j] - p[j])
        most += pairs @ np.maximum(d + above, below - d)
    return least / _pairs(rates), min(1, most / _pairs(rates))


@fq.synthesis(
    function="mean of |rate a − rate b| over all pairs",
    misleads="One group that is far from many similar ones counts for little.",
    references=f"{PAPER}, equation 3",
    interval=_mean_interval,
    **GAP,
)
def mean(rates: fq.Rates) -> float:
    """The average gap between two groups."""
    return mean_difference(rates.p)
