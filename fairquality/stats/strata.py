"""The groups' estimates, adjusted for strata with Mantel-Haenszel weights."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fairquality.basics import limits
from fairquality.basics.errors import InputError, Undefined
from fairquality.needs.tally import Floats, Ints, distinct_rows, divide
from fairquality.stats.sums import Sums
from fairquality.stats.totals import Totals


def adjusted(totals: Totals, strata: int) -> Totals:
    """The first `strata` columns are the strata. One that holds a single group says nothing, and has no weight."""
    _, stratum = distinct_rows(totals.codes[:, :strata])
    codes, group = distinct_rows(totals.codes[:, strata:])
    if len(codes) > limits.ADJUSTED_GROUPS:
        raise InputError(f"{len(codes):,} groups is over the limit of {limits.ADJUSTED_GROUPS:,} for `within`.")
    if not len(codes):
        raise Undefined("No row has a group.")
    is_mixed = (np.bincount(stratum, totals.usable > 0) > 1)[stratum]
    return replace(
        totals,
        groupings=totals.groupings[strata:],
        codes=codes,
        size=np.bincount(group, totals.size).astype(np.int64),
        usable=np.bincount(group, totals.usable * is_mixed).astype(np.float64),
        parts={name: _adjusted(part, stratum, group) for name, part in totals.parts.items()},
        lost=totals.lost and totals.lost.pooled(group),
        figures=(),
    )


def _adjusted(cells: Sums, stratum: Ints, group: Ints) -> Sums:
    """Fits an effect for each group to the differences between groups within strata.

    For two groups, that is to reweight both to Mantel and Haenszel's mix of strata.
    """
    from scipy.sparse.csgraph import connected_components

    size = np.zeros((stratum.max() + 1, group.max() + 1))
    size[stratum, group] = cells.rows[1]
    shares = np.nan_to_num(divide(size, size.sum(axis=1, keepdims=True)))
    compare = _linear_comparison if cells.is_linear else _pairwise_comparison
    links, level, excess = compare(cells, stratum, group, shares, size.T @ shares)
    # Groups can be compared only through the strata that they share, directly or by way of other groups.
    _, island = connected_components(links > 0, directed=False)
    joined = island == np.bincount(island, size.sum(axis=0) * (np.bincount(island)[island] > 1)).argmax()
    factor = (1 - shares[stratum, group]) * joined[group]
    own = cells.within(stratum).pooled(group, factor)
    joined &= own.has_value
    if joined.sum() < 2:
        raise Undefined("There is no stratum in which two groups have a value.")
    weight, links = own.rows[1][joined], links[np.ix_(joined, joined)]
    covariance = np.linalg.pinv(np.diag(links.sum(axis=1)) - links, hermitian=True, rcond=1e-12)
    effects = covariance @ excess[joined]
    values, looseness = np.full(len(joined), np.nan), np.ones(len(joined))
    values[joined] = effects + np.average(level[joined] - effects, weights=weight)
    # Where groups meet only by way of others, their difference is less sure than their own sizes suggest.
    variance, between = np.bincount(group, cells.rows[1] * factor**2)[joined] / weight**2, np.diag(covariance)
    looseness[joined] = ((between + between[:, None] - 2 * covariance) / (variance + variance[:, None])).max(axis=1)
    return own.loosened(np.maximum(looseness, 1)).moved_to(values)


class _Comparison(NamedTuple):
    links: Floats
    """The weight of each pair of groups."""
    level: Floats
    """Each group's value where it meets the others."""
    excess: Floats
    """The weighted sum of its differences from them."""


def _pairwise_comparison(cells: Sums, stratum: Ints, group: Ints, shares: Floats, links: Floats) -> _Comparison:
    """Each pair is compared in the mix of strata in which the two meet."""
    if len(links) > limits.PAIRED_GROUPS:
        raise InputError(f"{len(links):,} groups is over the limit of {limits.PAIRED_GROUPS:,} for this with `within`.")
    beside = np.transpose([cells.beside(stratum, group, shares, other) for other in range(len(links))])
    links = links * np.isfinite(beside - beside.T) * (1 - np.eye(len(links)))
    own, theirs = ((links * np.nan_to_num(side)).sum(axis=1) for side in (beside, beside.T))
    return _Comparison(links, divide(own, links.sum(axis=1)), own - theirs)


def _linear_comparison(cells: Sums, stratum: Ints, group: Ints, shares: Floats, links: Floats) -> _Comparison:
    """The same without making the pairs: for a rate or a mean, it is what was observed less what the strata expect."""
    above_stratum = np.nan_to_num(cells.p - cells.pooled(stratum).p[stratum])
    excess = np.bincount(group, cells.rows[1] * above_stratum).astype(np.float64)
    return _Comparison(links, cells.pooled(group, 1 - shares[stratum, group]).p, excess)
