"""The groups' rates, adjusted for strata with Mantel-Haenszel weights."""

from dataclasses import replace
from typing import Any

import numpy as np

from fairquality.basics import limits
from fairquality.basics.errors import InputError, Undefined
from fairquality.needs.tally import Floats, Ints, distinct_rows, divide
from fairquality.stats.fractions import Fraction, Fractions


def adjusted(fractions: Fractions, strata: int) -> Fractions:
    """The first `strata` columns are the strata. One that holds a single group says nothing, and has no weight."""
    _, stratum = distinct_rows(fractions.codes[:, :strata])
    codes, group = distinct_rows(fractions.codes[:, strata:])
    if len(codes) > limits.ADJUSTED_GROUPS:
        raise InputError(f"{len(codes):,} groups is over the limit of {limits.ADJUSTED_GROUPS:,} for `within`.")
    parts = {name: _adjusted(part, stratum, group) for name, part in fractions.parts.items()}
    is_mixed = (np.bincount(stratum, fractions.usable > 0) > 1)[stratum]
    lost = fractions.lost
    if lost:
        a, b = (np.array([np.bincount(group, moment) for moment in side], float) for side in (lost.a, lost.b))
        lost = Fraction(a, b)
    return replace(
        fractions,
        groupings=fractions.groupings[strata:],
        codes=codes,
        size=np.bincount(group, fractions.size).astype(np.int64),
        usable=np.bincount(group, fractions.usable * is_mixed).astype(np.float64),
        parts=parts,
        lost=lost,
    )


def _adjusted(cells: Fraction, stratum: Ints, group: Ints) -> Fraction:
    """Fits a rate for each stratum plus an effect for each group. For two groups that is Mantel and Haenszel's."""
    from scipy.sparse.csgraph import connected_components

    def by_group(values: Any) -> Floats:
        return np.bincount(group, values).astype(np.float64)

    size = np.zeros((stratum.max() + 1, group.max() + 1))
    size[stratum, group] = cells.b[1]
    total = size.sum(axis=1)
    links = size.T @ np.nan_to_num(divide(size, total[:, None]))
    # Groups can be compared only through the strata that they share, directly or by way of other groups.
    _, island = connected_components(links > 0, directed=False)
    joined = island == np.bincount(island, size.sum(axis=0) * (np.bincount(island)[island] > 1)).argmax()
    factor = np.nan_to_num(divide(total[stratum] - cells.b[1], total[stratum])) * joined[group]
    if not factor.any():
        raise Undefined("There is no stratum in which two groups have a rate.")
    a, b = (
        np.array([by_group(side[0] * (factor > 0)), by_group(side[1] * factor), by_group(side[2] * factor**2)])
        for side in (cells.a, cells.b)
    )
    own, weight = Fraction(a, b), b[1][joined]
    links = links[np.ix_(joined, joined)]
    covariance = np.linalg.pinv(np.diag(links.sum(axis=1)) - links, hermitian=True, rcond=1e-12)
    expected = cells.b[1] * np.nan_to_num(divide(np.bincount(stratum, cells.a[1]), total))[stratum]
    effects = covariance @ by_group(cells.a[1] - expected)[joined]
    p, n = np.zeros(len(joined)), np.zeros(len(joined))
    p[joined] = effects + np.average(own.p[joined] - effects, weights=weight)
    # Where groups meet only by way of others, their difference is less sure than their own sizes suggest.
    variance, between = by_group(cells.b[1] * factor**2)[joined] / weight**2, np.diag(covariance)
    looseness = ((between + between[:, None] - 2 * covariance) / (variance + variance[:, None])).max(axis=1)
    n[joined] = own.n[joined] / np.maximum(looseness, 1)
    return Fraction.of(p.clip(0, 1).round(12), n, b[0], a[0])
