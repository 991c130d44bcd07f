"""Syntheses that compare each group with all other rows, or with one named group."""

from dataclasses import replace

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_synthesis.pairs import GAP, PAPER


def _largest_difference(one: fq.Rates, other: fq.Rates, comparisons: int) -> tuple[float, float]:
    """MOVER's interval for the largest |one − other|."""
    d = one.p - other.p

    def limits(ones: tuple[fq.Floats, fq.Floats], others: tuple[fq.Floats, fq.Floats]) -> tuple[fq.Floats, fq.Floats]:
        down, up = (
            np.hypot(one.p - ones[0], others[1] - other.p),
            np.hypot(ones[1] - one.p, other.p - others[0]),
        )
        return d - down, d + up

    low, high = limits(one.joint_bounds(comparisons), other.joint_bounds(comparisons))
    least = max(0, low.max(), -high.min())
    low, high = limits(one.bounds(), other.bounds())
    return least, min(1, max(high.max(), -low.min()))


def _rest(rates: fq.Rates) -> fq.Floats:
    hits = rates.p * rates.weight
    rest: fq.Floats = ((hits.sum() - hits) / (rates.weight.sum() - rates.weight)).clip(0, 1)
    return rest


def _vs_rest_interval(rates: fq.Rates) -> tuple[float, float]:
    squares = rates.weight**2 / rates.n
    rest = replace(rates, p=_rest(rates), n=(rates.weight.sum() - rates.weight) ** 2 / (squares.sum() - squares))
    return _largest_difference(rates, rest, len(rates.p) if len(rates.p) > 2 else 1)


@fq.synthesis(
    title="Against the rest",
    function="largest |a group's rate − the rate of all other rows|",
    references=f"{PAPER}, equation 4",
    interval=_vs_rest_interval,
    **GAP,
)
def vs_rest(rates: fq.Rates) -> float:
    """How far the most unusual group is from everyone else."""
    return float(np.abs(rates.p - _rest(rates)).max())


@fq.synthesis(
    title="MinMax",
    function="largest − smallest |a group's rate − the rate of all other rows|",
    misleads="It is 0 for any two groups, however they are treated.",
    references=PAPER,
    **GAP,
)
def minmax(rates: fq.Rates) -> float:
    """How unevenly the groups stand out from the rest."""
    distances = np.abs(rates.p - _rest(rates))
    return float(distances.max() - distances.min()) if len(distances) > 2 else 0.0


def _index(rates: fq.Rates, group: tuple[str, ...]) -> int:
    def matches(key: tuple[str, ...]) -> bool:
        return tk.fold(fq.name_of(key)) == tk.fold(fq.name_of(group))

    if group in rates.keys:
        return rates.keys.index(group)
    if found := [index for index, key in enumerate(rates.keys) if matches(key)]:
        return found[0]
    if any(map(matches, rates.unrated)):
        raise fq.Undefined(f"The reference group {fq.name_of(group)} has no rate.")
    raise fq.Lacks(
        f"the reference group '{fq.name_of(group)}'; the groups are {tk.listed(map(fq.name_of, rates.keys))}"
    )


def _reference_interval(rates: fq.Rates, *, group: fq.Texts) -> tuple[float, float]:
    others = np.arange(len(rates.p)) != _index(rates, group)
    one, named = (replace(rates, p=rates.p[chosen], n=rates.n[chosen]) for chosen in (others, ~others))
    return _largest_difference(one, named, int(others.sum()))


@fq.synthesis(function="largest |a group's rate − the named group's rate|", interval=_reference_interval, **GAP)
def reference(rates: fq.Rates, *, group: fq.Texts) -> float:
    """How far any group is from the named one."""
    return float(np.abs(rates.p - rates.p[_index(rates, group)]).max())
