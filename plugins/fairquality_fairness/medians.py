"""Medians, with bounds from order statistics."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.means import number_of
from fairquality_fairness.rates import ESTIMATE

_MOST_EXACT = 500_000
_SLACK = 1e-10


@dataclass(frozen=True)
class Medians(tk.Sums):
    """Its terms are the levels of a number."""

    levels: fq.Floats
    is_exact: bool
    """Whether each level is one value."""

    def values(self) -> fq.Floats:
        lower, upper = self.middle()
        return (self.levels[lower] + self.levels[upper]) / 2

    def middle(self) -> tuple[tk.Ints, tk.Ints]:
        """The levels of each group's two middle rows."""
        shares = self._shares()
        return (shares >= 0.5 - _SLACK).argmax(axis=0), (shares > 0.5 + _SLACK).argmax(axis=0)

    def _shares(self) -> fq.Floats:
        return np.asarray(self.layers[1].cumsum(axis=0) / np.where(self.rows[1] > 0, self.rows[1], 1))

    def bounds(self, alpha: float) -> tuple[fq.Floats, fq.Floats]:
        """The k-th values from either end. Where a group is too small for any k, they are the ends of the column."""
        shares, rank = self._shares(), _outer_rank(self.n, alpha)
        lower = (shares > (rank - 1) / self.n + _SLACK).argmax(axis=0)
        upper = (shares >= 1 - (rank - 1) / self.n - _SLACK).argmax(axis=0)
        ends = np.r_[_outward(self.levels[0], math.floor), self.levels, _outward(self.levels[-1], math.ceil)]
        step = 0 if self.is_exact else 1  # a level's rows lie between the means of its neighbours
        return np.where(rank > 0, ends[1 + lower - step], ends[0]), np.where(rank > 0, ends[1 + upper + step], ends[-1])


def _outer_rank(n: fq.Floats, alpha: float) -> fq.Floats:
    """The greatest k such that fewer than k of n fair coins show heads with a chance of at most α / 2."""
    from scipy.special import bdtrik

    return np.asarray(np.where(0.5**n <= alpha / 2, np.floor(bdtrik(alpha / 2, n, 0.5) + 1e-7) + 1, 0))


def _outward(value: float, direction: Callable[[float], int]) -> float:
    """To two digits, since the end of a column is somebody's value."""
    unit = 10.0 ** (math.floor(math.log10(abs(value))) - 1) if value else 1
    return direction(value / unit) * unit


def _medians(h: tk.Histogram) -> tuple[Medians, tk.Ints]:
    """And each level's term. Levels share a term if there are too many, but never those that hold a median."""
    band = h.affordable_bands()
    medians = Medians(h.layers(band[h.level], band.max() + 1), h.band_values(band), h.is_exact)
    if len(medians.levels) == len(band):
        return medians, band
    order = np.cumsum(h.weight)  # the cells are in order of group and level
    halves = np.cumsum(totals := h.total(h.weight)) - totals / 2
    central = [
        h.level[np.searchsorted(order, halves + side * _SLACK * totals).clip(max=len(order) - 1)] for side in (-1, 1)
    ]
    is_central = np.isin(np.arange(len(band)), central)
    band = np.r_[0, np.cumsum((np.diff(band) > 0) | is_central[1:] | is_central[:-1])]
    return Medians(h.layers(band[h.level], band.max() + 1), h.band_values(band), is_exact=False), band


async def _sharpened(table: fq.Table, x: str, h: tk.Histogram) -> tk.Histogram:
    """With each value as its own level, within the levels that hold a group's median."""
    medians, band = _medians(h)
    central = np.flatnonzero(np.isin(band, np.array(medians.middle())[:, medians.has_value]))
    if h.people[np.isin(h.level, central)].sum() > _MOST_EXACT:
        return h
    return await tk.Histogram.of(table, x, key=h.key, exact_in=h.key_values[central].tolist())


@tk.estimate(
    title="Equal medians",
    function="a group's median",
    misleads="It says nothing of the top and the bottom, where groups may still be far apart.",
    **ESTIMATE,
)
async def median_parity(table: fq.Groups, *, outcome: str | None = None) -> tk.Totals:
    """Is the median of the column `outcome`, else of the score, the same in each group?"""
    value, name = number_of(table, outcome)
    h = await tk.Histogram.of(table, value)
    if not (h.is_exact or table.most_levels):
        h = await _sharpened(table, value, h)
    traits = [tk.Trait.of(table, f"({value} <= {h.quantile(share)!r})") for share in (0.25, 0.5, 0.75)]
    return tk.Totals.of(h.tally, _medians(h)[0], traits, phrase=f"median {name}")
