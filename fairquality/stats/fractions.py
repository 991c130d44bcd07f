"""Each group's numerator and denominator, from a rate or a rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from fairquality.basics.errors import InputError, Undefined
from fairquality.needs.grouping import Grouping
from fairquality.needs.table import Rule, Table
from fairquality.needs.tally import Floats, Ints, Mask, divide, keys_of
from fairquality.register.entries import Measure
from fairquality.results.model import Key, Rows


@dataclass(frozen=True)
class Fraction:
    """Both arrays hold people, Σw and Σw², by group."""

    a: Floats
    b: Floats

    @classmethod
    def of(cls, p: Floats, n: Floats, people: Floats, hits: Floats | None = None) -> Self:
        """Rates that are as precise as plain samples of n would be."""
        return cls(np.array([p * people if hits is None else hits, p * n, p * n]), np.array([people, n, n]))

    @cached_property
    def p(self) -> Floats:
        """NaN where the denominator is empty."""
        return divide(self.a[1], self.b[1]).clip(max=1)

    @cached_property
    def n(self) -> Floats:
        """The smaller of Kish's effective size and the size that gives the linearised variance."""
        if np.array_equal(self.b[1], self.b[2]) and np.array_equal(self.a[1], self.a[2]):
            return np.asarray(self.b[1])
        p, square = self.p, self.b[1] ** 2
        spread = self.a[2] * (1 - p) ** 2 + (self.b[2] - self.a[2]) * p**2
        linearised = np.where((p > 0) & (p < 1), divide(p * (1 - p) * square, spread), np.nan)
        return np.asarray(np.fmin(divide(square, self.b[2]), linearised))


@dataclass(frozen=True)
class Fractions:
    groupings: Sequence[Grouping]
    codes: Ints
    """For each group, its place in each grouping's names."""
    size: Ints
    usable: Floats
    ungrouped: int
    parts: Mapping[str | None, Fraction]
    """One fraction, or several of which the worst is judged: two error rates, or one for each class."""
    lost: Fraction | None = None
    """With weights, the share of each group's weight that lacks an outcome."""

    @cached_property
    def keys(self) -> list[Key]:
        return keys_of(self.groupings, self.codes)

    def reach(self, share: float) -> Mask:
        """The groups that have this share of all rows, or more."""
        return np.asarray(self.size >= share * (self.size.sum() + self.ungrouped) * (1 - 1e-12))

    def weigh(self, share: float) -> Mask:
        """The groups that have this share of all rows or of all weight."""
        heavy = self.lost.b[1] >= share * self.lost.b[1].sum() if self.lost else False
        return self.reach(share) | heavy

    @property
    def rows(self) -> Rows:
        used = round(self.usable.sum())
        return Rows(used=used, left_out=self.ungrouped + int(self.size.sum()) - used)


async def fractions_of(table: Table, rate: Measure, **params: Any) -> Fractions:
    """A rate's numerators and denominators, by `table.by`."""
    if rate.meta.kind != "rate":
        raise InputError(f"{rate.name} is not a rate.")
    crossing = await rate.need.cross(table)
    tally, parts = crossing.tally, {}
    for category, cube in crossing.cubes.items():
        # A rate adds cells up, so the same function gives its sums of weights and of their squares.
        layers = [rate(rate.need(layer, crossing), **params) for layer in cube]
        layers = [layer if isinstance(layer, Mapping) else {None: layer} for layer in layers]
        for name in layers[0]:
            a, b = np.array([layer[name] for layer in layers], dtype=np.float64).transpose(1, 0, 2)
            if not ((a >= 0) & (a <= b * (1 + 1e-9))).all():
                raise Undefined("The rate's numerator is not a part of its denominator.")
            parts[", ".join(filter(None, [category, name])) or None] = Fraction(a, b)
    lost = Fraction(*weights) if (weights := crossing.weights) else None
    return Fractions(tally.groupings, tally.codes, tally.size, crossing.usable, tally.ungrouped, parts, lost)


async def of_rule(table: Table, rule: Rule) -> Fractions:
    tally = await table.tally_bound(table.by, [], list(map(table.dataset.people, table.bound(rule))))
    a, b = (np.tile(tally.total(sums), (3, 1)) for sums in tally.sums)
    return Fractions(tally.groupings, tally.codes, tally.size, b[0], tally.ungrouped, {None: Fraction(a, b)})
