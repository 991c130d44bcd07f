"""A number's distribution by group, as counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np

from fairquality.basics.errors import Undefined
from fairquality.needs.table import Table
from fairquality.needs.tally import Floats, Ints, Mask, Tally
from fairquality.query.model import TooManyGroups
from fairquality.query.plan import together

EXACT_ROWS = 100_000
_MOST_CELLS = 400_000
_CROWDED_SHARE, _CROWDED_ROWS = 0.01, 20
_KNOTS = [0, 0.01, 0.04, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.96, 0.99, 1]


async def levels_of(table: Table, x: str, most: int = 1000) -> str:
    """SQL for the level of a number, which is the number itself while there are few."""
    everyone = table.unstratified
    found: list[Any] = await together([everyone.select(f"COUNT({x})"), table.tally()])
    [rows], tally = found
    if rows <= EXACT_ROWS:
        return x
    [sample] = await everyone.values([x], where=f"{x} IS NOT NULL")
    most = min(most, _MOST_CELLS // max(1, len(tally.codes) * table.siblings))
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

    tally: Tally
    group: Ints
    level: Ints
    positive: Floats
    """1 or 0. All are 1 if no label was asked for."""
    people: Floats
    weight: Floats
    square: Floats
    values: Floats
    """Each level's mean value."""
    key: str
    """SQL for a row's level."""
    key_values: Floats
    is_single: Mask
    """For each level, whether it is one value."""
    most_terms: int

    @classmethod
    async def of(cls, table: Table, x: str, label: str = "TRUE") -> Self:
        """The levels are everyone's, so a group whose values lie close together may need some of them sharpened."""
        h = await cls._counted(table, x, label, await levels_of(table, x), exact_in=())
        is_crowded = (h.people >= _CROWDED_ROWS) & (h.people > _CROWDED_SHARE * h.total(h.people)[h.group])
        return await h.sharpened(table, x, label, h.level[is_crowded])

    @classmethod
    async def _counted(cls, table: Table, x: str, label: str, key: str, exact_in: Sequence[float]) -> Self:
        """Within the levels of `key` that `exact_in` names, each value is a level of its own."""
        w = table.weight
        bind, split = table.dataset.bind, {"key": table.dataset.bind(key)}
        if label != "TRUE":
            split["label"] = bind(label)
        if exact_in:
            split["exact"] = f"CASE WHEN ({split['key']}) IN ({', '.join(map(repr, exact_in))}) THEN {bind(x)} END"
        sums = [f"{w} > 0", w, f"{w} * {w}", f"{w} * {x}"] if table.has("weight") else [x]
        totals = [table.dataset.people(of=bind(sql, "number")) for sql in sums]
        tally = await table.tally_bound(table.by, list(split.values()), totals)
        cells = {name: series.cast(float).to_numpy() for name, series in zip(split, tally.split, strict=True)}
        people, weight, square = tally.sums[:-1] or [tally.n] * 3
        positive = cells.get("label", np.ones(len(people)))
        kept = np.flatnonzero(np.isfinite(cells["key"] + positive) & (weight > 0))
        if not len(kept):
            raise Undefined("No row has a group and all that is measured.")
        own = cells["key"] if key == x else cells.get("exact", np.full(len(people), np.nan))
        places = cells["key"] + 1j * np.nan_to_num(own)
        distinct, first, level = np.unique(places[kept], return_index=True, return_inverse=True)
        first_cells = kept[first]
        means = np.bincount(level, tally.sums[-1][kept]) / np.bincount(level, weight[kept])
        values = np.where(np.isnan(own[first_cells]), means, distinct.imag)
        order = np.lexsort((positive[kept], level, tally.group[kept]))
        kept = kept[order]
        return cls(
            tally=tally,
            group=tally.group[kept],
            level=level[order],
            positive=positive[kept],
            people=people[kept],
            weight=weight[kept],
            square=square[kept],
            values=values,
            key=key,
            key_values=distinct.real,
            is_single=~np.isnan(own[first_cells]),
            most_terms=table.most_terms,
        )

    async def sharpened(self, table: Table, x: str, label: str, levels: Ints) -> Self:
        """With each value of these levels as a level of its own, unless they are too many."""
        if self.is_single[levels].all():
            return self
        keys = np.union1d(self.key_values[levels], self.key_values[self.is_single]).tolist()
        try:
            return await self._counted(table, x, label, self.key, keys)
        except TooManyGroups:
            return self

    def single_bands(self, band: Ints) -> Mask:
        """For each band, whether it is one value."""
        return np.asarray((np.bincount(band) == 1) & (np.bincount(band, self.is_single) == 1))

    def total(self, values: Floats) -> Floats:
        """By group."""
        return np.bincount(self.group, values, len(self.tally.codes)).astype(np.float64)

    def bands(self, most: int) -> Ints:
        """For each level, one of up to `most` bands of about equal weight."""
        weight = np.bincount(self.level, self.weight)
        if len(weight) <= most:
            return np.arange(len(weight))
        return np.unique(((np.cumsum(weight) - weight / 2) / weight.sum() * most).astype(int), return_inverse=True)[1]

    def grid(self, band: Ints, values: Floats) -> Floats:
        """Totals by group and band."""
        width = int(band.max()) + 1
        cells = np.bincount(self.group * width + band[self.level], values, len(self.tally.codes) * width)
        return cells.reshape(-1, width).astype(np.float64)

    def affordable_bands(self, copies: int = 1) -> Ints:
        """The levels themselves, unless so many copies of a grid of them would be too large."""
        return self.bands(max(20, self.most_terms // copies // max(1, len(self.tally.codes))))

    def band_values(self, band: Ints) -> Floats:
        """Each band's mean value."""
        if band.max() + 1 == len(band):
            return self.values
        weight = np.bincount(self.level, self.weight)
        return np.asarray(np.bincount(band, weight * self.values) / np.bincount(band, weight))

    def layers(self, term: Ints, terms: int) -> Floats:
        """People, Σw and Σw², by term and group, given each cell's term."""
        groups = len(self.tally.codes)
        is_plain = np.array_equal(self.people, self.weight) and np.array_equal(self.people, self.square)
        moments = [self.people] if is_plain else [self.people, self.weight, self.square]
        totals = np.array([np.bincount(term * groups + self.group, moment, terms * groups) for moment in moments])
        return np.broadcast_to(totals.reshape(-1, terms, groups), (3, terms, groups))

    def quantile(self, share: float) -> float:
        """Of everyone."""
        totals = np.cumsum(np.bincount(self.level, self.weight))
        return float(self.values[np.searchsorted(totals, share * totals[-1])])
