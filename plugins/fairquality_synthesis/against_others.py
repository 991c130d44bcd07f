"""Syntheses that compare each group with all other rows, or with one named group."""

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_synthesis.pairs import GAP, PAPER


def _largest_difference(one: fq.Estimates, other: fq.Estimates, comparisons: int) -> tuple[float, float]:
    """The interval of the largest |one − other|."""
    least = one.jointly(comparisons).minus(other.jointly(comparisons)).size().low.max(initial=0)
    return least, min(one.widest, one.bounded().minus(other.bounded()).size().high.max())


def _vs_rest_interval(estimates: fq.Estimates) -> tuple[float, float]:
    return _largest_difference(estimates, estimates.rest(), len(estimates.p) if len(estimates.p) > 2 else 1)


@fq.synthesis(
    title="Against the rest",
    function="largest |a group's value − the value of all other rows|",
    references=f"{PAPER}, equation 4",
    interval=_vs_rest_interval,
    **GAP,
)
def vs_rest(estimates: fq.Estimates) -> float:
    """How far the most unusual group is from everyone else."""
    return float(np.abs(estimates.p - estimates.rest().p).max())


@fq.synthesis(
    title="MinMax",
    function="largest − smallest |a group's value − the value of all other rows|",
    misleads="It is 0 for any two groups, however they are treated.",
    references=PAPER,
    **GAP,
)
def minmax(estimates: fq.Estimates) -> float:
    """How unevenly the groups stand out from the rest."""
    distances = np.abs(estimates.p - estimates.rest().p)
    return float(distances.max() - distances.min()) if len(distances) > 2 else 0.0


def _index(estimates: fq.Estimates, group: tuple[str, ...]) -> int:
    def matches(key: tuple[str, ...]) -> bool:
        return tk.fold(fq.name_of(key)) == tk.fold(fq.name_of(group))

    if group in estimates.keys:
        return estimates.keys.index(group)
    if found := [index for index, key in enumerate(estimates.keys) if matches(key)]:
        return found[0]
    if any(map(matches, estimates.unrated)):
        raise fq.Undefined(f"The reference group {fq.name_of(group)} has no value.")
    raise fq.Lacks(
        f"the reference group '{fq.name_of(group)}'; the groups are {tk.listed(map(fq.name_of, estimates.keys))}"
    )


def _reference_interval(estimates: fq.Estimates, *, group: fq.Texts) -> tuple[float, float]:
    others = np.arange(len(estimates.p)) != _index(estimates, group)
    one, named = (estimates.take(np.flatnonzero(chosen)) for chosen in (others, ~others))
    return _largest_difference(one, named, int(others.sum()))


@fq.synthesis(function="largest |a group's value − the named group's value|", interval=_reference_interval, **GAP)
def reference(estimates: fq.Estimates, *, group: fq.Texts) -> float:
    """How far any group is from the named one."""
    return float(np.abs(estimates.p - estimates.p[_index(estimates, group)]).max())
