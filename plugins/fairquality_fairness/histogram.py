"""A number's distribution by group, as counts."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk

EXACT_ROWS = 100_000
_MOST_CELLS = 400_000
_KNOTS = [0, 0.01, 0.04, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.96, 0.99, 1]


async def _levels(table: fq.Table, x: str) -> str:
    found: list[Any] = await fq.together([table.select(f"COUNT({x})"), table.tally()])
    [rows], tally = found
    if rows <= EXACT_ROWS:
        return x
    [sample] = await table.values([x], where=f"{x} IS NOT NULL")
    most = min(1000, _MOST_CELLS // max(1, len(tally.codes)))
    if sample.n_unique() <= min(200, most):
        return x
    knots = np.unique(np.quantile(sample, _KNOTS if most > 40 else [0, 0.5, 1])).tolist()
    steps = max(1, most // len(knots))
    pieces = (
        f"WHEN {x} < {high!r} THEN ({x} - ({low!r})) * {steps / (high - low)!r} + {index * steps}"
        for index, (low, high) in enumerate(pairwise(knots))
    )
    top = f"WHEN {x} >= {knots[-1]!r} THEN {len(knots) * steps}"
    return f"FLOOR(CASE WHEN {x} < {knots[0]!r} THEN -1 {' '.join(pieces)} {top} END)"


@dataclass(frozen=True)
class Histogram:
    """Cells of one group, one level of the number and one label, in that order.

    Each value is a level of its own, up to `EXACT_ROWS` rows or while the values are few. Past that there are about a
    thousand levels, spaced evenly between a sample's quantiles, so that a skewed score is kept apart too.
    """

    tally: tk.Tally
    group: tk.Ints
    level: tk.Ints
    positive: fq.Floats
    """1 or 0. All are 1 if no label was asked for."""
    people: fq.Floats
    weight: fq.Floats
    square: fq.Floats
    values: fq.Floats
    """Each level's mean value."""

    @classmethod
    async def of(cls, table: fq.Table, x: str, label: str = "TRUE") -> Self:
        key, w = await _levels(table, x), table.weight
        sums = [f"{w} > 0", w, f"{w} * {w}"] if table.has("weight") else []
        tally = await table.tally(split=[key, *[label] * (label != "TRUE")], sums=[*sums, f"{w} * {x}"])
        keys, *labels = (series.cast(float).to_numpy() for series in tally.split)
        people, weight, square = tally.sums[:-1] or [tally.n] * 3
        positive = labels[0] if labels else np.ones(len(keys))
        kept = np.flatnonzero(np.isfinite(keys + positive) & (weight > 0))
        if not len(kept):
            raise fq.Undefined("No row has a group and all that is measured.")
        kept = kept[np.lexsort((positive[kept], keys[kept], tally.group[kept]))]
        values, level = np.unique(keys[kept], return_inverse=True)
        if key != x:
            values = np.bincount(level, tally.sums[-1][kept]) / np.bincount(level, weight[kept])
        return cls(tally, tally.group[kept], level, positive[kept], people[kept], weight[kept], square[kept], values)

    def total(self, values: fq.Floats) -> fq.Floats:
        """By group."""
        return np.bincount(self.group, values, len(self.tally.codes)).astype(np.float64)

    def below(self, values: fq.Floats) -> fq.Floats:
        """For each cell, the total of its group's lower levels and half of its own."""
        _, place = np.unique(self.group * len(self.values) + self.level, return_inverse=True)
        own, earlier_groups = np.bincount(place, values), np.r_[0, np.cumsum(self.total(values))]
        return np.asarray((np.cumsum(own) - own / 2)[place] - earlier_groups[self.group])

    def bands(self, most: int) -> tk.Ints:
        """For each level, one of up to `most` bands of about equal weight."""
        weight = np.bincount(self.level, self.weight)
        if len(weight) <= most:
            return np.arange(len(weight))
        return np.unique(((np.cumsum(weight) - weight / 2) / weight.sum() * most).astype(int), return_inverse=True)[1]

    def grid(self, band: tk.Ints, values: fq.Floats) -> fq.Floats:
        """Totals by group and band."""
        width = int(band.max()) + 1
        cells = np.bincount(self.group * width + band[self.level], values, len(self.tally.codes) * width)
        return cells.reshape(-1, width).astype(np.float64)
