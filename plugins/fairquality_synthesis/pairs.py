"""Syntheses over all pairs of groups, with intervals by the method of variance estimates recovery (MOVER).

The bound nearer to parity is corrected for the number of pairs, since any pair could raise an alarm. The far
bound is not: only the truly widest pair matters there.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fairquality as fq
from fairquality import toolkit as tk

PAPER = (
    "Simonetta, Paoletti and others, The use of Maximum Completeness to Estimate Bias in AI-based "
    "Recommendation Systems, 2022"
)
GAP: dict[str, Any] = {"better": "lower", "range": (0, None), "in_units": True}
_FEW = 7
"""Among so few groups, it is quicker to try every pair than to look for the contenders."""


def _pairs(estimates: fq.Estimates) -> float:
    return len(estimates.p) * (len(estimates.p) - 1) / 2


def _contenders(first: fq.Floats, second: fq.Floats) -> NDArray[np.intp]:
    """The groups that fewer than two others beat on both counts. The best pair is among them."""
    order, chosen = np.lexsort((-second, -first)), []
    for _ in range(2):
        best = np.diff(np.maximum.accumulate(second[order]), prepend=-np.inf) > 0
        chosen.append(order[best])
        order = order[~best]
    return np.concatenate(chosen)


@cache
def _all_pairs(groups: int) -> tuple[NDArray[np.intp], ...]:
    return np.nonzero(~np.eye(groups, dtype=bool))


def _candidates(each: tk.Bounded, *, widest: bool) -> tuple[tk.Bounded, tk.Bounded]:
    """The upper and the lower groups of the pairs whose difference could have the greatest upper or lower bound."""
    if len(each.value) <= _FEW:
        upper, lower = _all_pairs(len(each.value))
        return each.take(upper), each.take(lower)
    top, bottom = (each.up, each.down) if widest else (-each.down, -each.up)
    i, j = np.meshgrid(_contenders(each.value, top), _contenders(-each.value, bottom))
    return each.take(i[i != j]), each.take(j[i != j])


def _range_interval(estimates: fq.Estimates) -> tuple[float, float]:
    upper, lower = _candidates(estimates.jointly(_pairs(estimates)), widest=False)
    least = upper.minus(lower).low.max(initial=0)
    upper, lower = _candidates(estimates.bounded(), widest=True)
    return least, min(estimates.widest, upper.minus(lower).high.max())


@fq.synthesis(
    name="range",
    function="highest value − lowest value",
    phrase="The widest gap between any two groups",
    interval=_range_interval,
    extremes_only=True,
    **GAP,
)
def value_range(estimates: fq.Estimates) -> float:
    """The gap between the two groups that are furthest apart."""
    return float(estimates.p.max() - estimates.p.min())


def _ratio_bound(lower: fq.Floats, down: fq.Floats, upper: fq.Floats, up: fq.Floats) -> fq.Floats:
    """The least R with lower − R × upper = √(down² + R² up²): MOVER's lower bound for lower / upper."""
    constant, product = lower**2 - np.minimum(down, lower) ** 2, lower * upper
    divisor = product + np.sqrt(np.maximum(product**2 - constant * (upper**2 - up**2), 0))
    return np.asarray(np.divide(constant, divisor, out=np.zeros(len(lower)), where=divisor > 0))


def _ratio_interval(estimates: fq.Estimates) -> tuple[float, float]:
    _check_ratio(estimates)
    upper, lower = _candidates(estimates.bounded(), widest=True)
    least = _ratio_bound(lower.value, lower.down, upper.value, upper.up).min()
    upper, lower = _candidates(estimates.jointly(_pairs(estimates)), widest=False)
    return least, 1 / _ratio_bound(upper.value, upper.down, lower.value, lower.up).max(initial=1)


def _check_ratio(estimates: fq.Estimates) -> None:
    if estimates.p.min() < 0:
        raise fq.Undefined("Some group's value is under 0, so a ratio would mean nothing.")


@fq.synthesis(
    function="lowest value / highest value",
    phrase="The lowest {value} of any group over the highest",
    better="higher",
    range=(0, 1),
    interval=_ratio_interval,
    extremes_only=True,
)
def ratio(estimates: fq.Estimates) -> fq.Value:
    """The lowest value as a share of the highest. 1 is parity."""
    _check_ratio(estimates)
    highest = estimates.p.max()
    if highest == 0:
        raise fq.Undefined("Every group's value is 0, so there is no ratio.")
    return fq.Value(float(estimates.p.min() / highest), each={"ratio": estimates.p / highest})


def mean_difference(p: fq.Floats) -> float:
    """The mean absolute difference over all pairs, without making the pairs."""
    m = len(p)
    return (
        float(np.diff(np.sort(p)) @ (np.arange(1, m) * np.arange(m - 1, 0, -1)) / (m * (m - 1) / 2)) if m > 1 else 0.0
    )


def _mean_interval(estimates: fq.Estimates) -> tuple[float, float]:
    """The mean of the pairs' bounds. Groups that are equal in all respects are taken once."""
    near, far = estimates.jointly(_pairs(estimates)), estimates.bounded()
    _, first, copies = np.unique(np.transpose(far), axis=0, return_index=True, return_counts=True)
    near, far = near.take(first), far.take(first)
    least = most = 0.0
    for i in range(len(first)):
        lower = slice(0, i + 1)  # the values are in order, so these are no higher
        pairs = copies[i] * np.r_[copies[:i], (copies[i] - 1) / 2]
        least += pairs @ near.take(i).minus(near.take(lower)).low.clip(min=0)
        most += pairs @ far.take(i).minus(far.take(lower)).size().high
    return least / _pairs(estimates), min(estimates.widest, most / _pairs(estimates))


@fq.synthesis(
    function="mean of |value a − value b| over all pairs",
    misleads="One group that is far from many similar ones counts for little.",
    references=f"{PAPER}, equation 3",
    interval=_mean_interval,
    **GAP,
)
def mean(estimates: fq.Estimates) -> float:
    """The average gap between two groups."""
    return mean_difference(estimates.p)
