"""Medians, with bounds from order statistics."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.means import Means, number_of
from fairquality_fairness.rates import ESTIMATE

_ENOUGH = 6
"""Fewer rows have no 95% bounds of their own."""
_SLACK = 1e-10


@dataclass(frozen=True)
class Medians(tk.Sums):
    """Its terms are the levels of a number."""

    is_in_units = True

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
        low, high, rank = self._order_statistics(alpha)
        for group in np.flatnonzero(rank == 1):  # its bounds are its lowest and highest values
            low[group], high[group] = _outward(low[group], math.floor), _outward(high[group], math.ceil)
        return low, high

    def _order_statistics(self, alpha: float) -> tuple[fq.Floats, fq.Floats, fq.Floats]:
        """The k-th values from either end, and k. Where a group is too small for any k, they are the column's ends."""
        shares, rank = self._shares(), _outer_rank(self.n, alpha)
        lower = (shares > (rank - 1) / self.n + _SLACK).argmax(axis=0)
        upper = (shares >= 1 - (rank - 1) / self.n - _SLACK).argmax(axis=0)
        ends = np.r_[_outward(self.levels[0], math.floor), self.levels, _outward(self.levels[-1], math.ceil)]
        step = 0 if self.is_exact else 1  # a level's rows lie between the means of its neighbours
        low, high = (
            np.where(rank > 0, ends[1 + lower - step], ends[0]),
            np.where(rank > 0, ends[1 + upper + step], ends[-1]),
        )
        return low, high, rank

    def beside(self, stratum: tk.Ints, group: tk.Ints, shares: fq.Floats, other: int) -> fq.Floats:
        """The weighted mean of the strata's medians. The median of their mix would see only the middle strata."""
        their_rows = np.bincount(stratum, np.nan_to_num(self.n) * (group == other)).astype(np.float64)[stratum]
        weight = self.rows[1] * shares[stratum, other]
        medians = np.nan_to_num(self._as_if_of(their_rows))
        return tk.divide(np.bincount(group, weight * medians), np.bincount(group, weight))

    def _as_if_of(self, rows: fq.Floats) -> fq.Floats:
        """The median to expect of so many of each cell's rows, where it has more.

        The median of a few skewed values lies near their mean, so cells of unequal sizes would differ for that alone.
        """
        from scipy.special import betainc

        n, rows = np.nan_to_num(self.n), rows.clip(min=1)
        is_larger = n > rows + _SLACK
        # Where the drawn rows' median falls among the cell's is a Beta of this shape, by its variance.
        shape = (tk.divide((rows + 2) * (n - 1), n - rows) - 1) / 2
        level, cell = np.nonzero((self.layers[1] > 0) & is_larger)
        above = self._shares()[level, cell].clip(max=1)
        below = (above - self.layers[1][level, cell] / self.rows[1][cell]).clip(min=0)
        chance = betainc(shape[cell], shape[cell], above) - betainc(shape[cell], shape[cell], below)
        return np.where(is_larger, np.bincount(cell, chance * self.levels[level], len(n)), self.p)

    def within(self, stratum: tk.Ints) -> tk.Sums:
        """As sure as means would be, less what a median loses: π / 2 if normal, or what a cell's bounds show."""
        centre = float(np.median(self.levels))
        terms = np.vander(self.levels - centre, 3, increasing=True).T
        means = Means(terms @ self.layers, centre, variance=0, borrowed=1).within(stratum)
        # Among tied values a median jumps, and is then far less sure than a mean.
        loss = np.fmax(np.pi / 2, (self.n + 1) / 2 * (self.n < _ENOUGH))
        large = np.flatnonzero(self.n >= _ENOUGH)
        cells = self.take(large)
        low, high, _ = cells._order_statistics(tk.ALPHA)
        error = np.maximum(cells.p - low, high - cells.p) / tk.deviate(tk.ALPHA)
        loss[large] = np.fmax(loss[large], tk.divide(error**2, means.take(large).own_variance))
        return means.loosened(loss)


def _outer_rank(n: fq.Floats, alpha: float) -> fq.Floats:
    """The greatest k such that fewer than k of n fair coins show heads with a chance of at most α / 2."""
    from scipy.special import bdtrik

    return np.asarray(np.where(0.5**n <= alpha / 2, np.floor(bdtrik(alpha / 2, n, 0.5) + 1e-7) + 1, 0))


def _outward(value: float, direction: Callable[[float], int]) -> float:
    """To two digits, since an extreme value can single somebody out."""
    unit = 10.0 ** (math.floor(math.log10(abs(value))) - 1) if value else 1
    return direction(value / unit) * unit


def _medians(h: tk.Histogram) -> tuple[Medians, tk.Ints]:
    """And each level's term. Levels share a term if there are too many, but never those that hold a median."""
    band = h.affordable_bands()
    medians = Medians(h.layers(band[h.level], band.max() + 1), h.band_values(band), bool(h.is_single.all()))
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
    if not h.is_single.all():
        rough, band = _medians(h)
        central = np.isin(band, np.array(rough.middle())[:, rough.has_value])
        h = await h.sharpened(table, value, "TRUE", np.flatnonzero(central))
    traits = [tk.Trait.of(table, f"({value} <= {h.quantile(share)!r})") for share in (0.25, 0.5, 0.75)]
    return tk.Totals.of(h.tally, _medians(h)[0], traits, phrase=f"median {name}")
