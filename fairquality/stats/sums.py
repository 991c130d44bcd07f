"""What a group's estimate is worked out from: sums over its rows, which add up when groups are pooled."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from fairquality.needs.tally import Floats, Ints, Mask, divide
from fairquality.results.model import Key
from fairquality.stats.bounds import clopper_pearson
from fairquality.stats.estimates import UNBOUNDED, Estimates, Range, Rates


@dataclass(frozen=True)
class Sums(ABC):
    """A kind of estimate is a subclass, which says what its terms are, and gives `values` and `bounds` from them."""

    is_linear: ClassVar[bool] = False
    """Whether the value of pooled groups is the weighted mean of their values."""
    is_in_units: ClassVar[bool] = False
    """Whether it is a level of a number, which each stratum may shift as a whole."""

    layers: Floats
    """Σ t, Σ w t and Σ w² t, by term t and by group. w is a row's weight, and a term is often 1 for one kind of row."""
    range: Range = field(default=UNBOUNDED, kw_only=True)
    offset: Floats | None = field(default=None, kw_only=True)
    """How far the adjustment for strata moves each group."""

    @abstractmethod
    def values(self) -> Floats:
        """NaN where a group has none."""

    @abstractmethod
    def bounds(self, alpha: float) -> tuple[Floats, Floats]:
        """They are asked only of groups that have a value."""

    @cached_property
    def rows(self) -> Floats:
        """The people, Σw and Σw² behind each value."""
        return np.asarray(self.layers.sum(axis=1))

    @cached_property
    def p(self) -> Floats:
        values = np.where(self.rows[1] > 0, self.values(), np.nan)
        values = np.where(np.isfinite(values), values, np.nan)
        return values if self.offset is None else (values + self.offset).clip(*self.range)

    @cached_property
    def n(self) -> Floats:
        """Kish's effective size."""
        return divide(self.rows[1] ** 2, self.rows[2])

    @cached_property
    def has_value(self) -> Mask:
        return np.isfinite(self.p)

    def estimates(self, index: Ints, keys: Sequence[Key] = (), **more: Any) -> Estimates:
        """Of the groups at these places, which have a value."""
        chosen = self.take(index)
        return _Summed(keys, self.p[index], self.n[index], self.rows[1][index], range=self.range, sums=chosen, **more)

    def take(self, index: Ints | Mask) -> Self:
        offset = None if self.offset is None else self.offset[index]
        chosen = replace(self, layers=self.layers[..., index], offset=offset)
        if "p" in vars(self):  # values can be dear
            vars(chosen)["p"] = self.p[index]
        return chosen

    def pooled(self, into: Ints, factor: Floats | None = None) -> Self:
        """Each group is added to the one that `into` names, with its rows' weights multiplied by `factor`."""
        layers = self.layers if factor is None else self.layers * np.array([factor > 0, factor, factor**2])[:, None]
        distinct = layers[:1] if factor is None and self._has_equal_layers else layers
        terms, groups = layers.shape[1], int(into.max(initial=-1)) + 1
        place = (np.arange(terms)[:, None] * groups + into).ravel()
        totals = np.array([np.bincount(place, layer.ravel(), terms * groups) for layer in distinct], dtype=np.float64)
        return replace(self, layers=np.broadcast_to(totals.reshape(len(distinct), terms, groups), (3, terms, groups)))

    @cached_property
    def _has_equal_layers(self) -> bool:
        return all(np.array_equal(self.layers[0], layer) for layer in self.layers[1:])

    def everyone(self) -> Self:
        return replace(self, layers=self.layers.sum(axis=2, keepdims=True), offset=None)

    def rest(self) -> Self:
        """For each group, the sums of all the others."""
        return replace(self, layers=self.layers.sum(axis=2, keepdims=True) - self.layers)

    def loosened(self, factor: Floats) -> Self:
        """With each group's variance multiplied by the factor."""
        return replace(self, layers=np.array([*self.layers[:2], self.layers[2] * factor]))

    def beside(self, stratum: Ints, group: Ints, shares: Floats, other: int) -> Floats:
        """Where these are cells: each group's value in the mix of strata in which it meets the other group.

        `shares` has each group's share of each stratum.
        """
        return self.pooled(group, shares[stratum, other]).p

    def within(self, stratum: Ints) -> "Sums":
        """Where these are cells: the sums whose bounds are as wide as those of the adjusted values should be."""
        return self

    def moved_to(self, values: Floats) -> "Sums":
        """As precise, but around other values."""
        return replace(self, offset=values - self.p)


@dataclass(frozen=True)
class _Summed(Estimates):
    sums: Sums = field(kw_only=True)

    def at_level(self, alpha: float) -> tuple[Floats, Floats]:
        if not len(self.p):
            return self.p, self.p
        offset = 0 if self.sums.offset is None else self.sums.offset
        low, high = ((bound + offset).clip(*self.range) for bound in self.sums.bounds(alpha))
        return np.minimum(low, self.p), np.maximum(high, self.p)

    def _taken(self, index: Ints) -> dict[str, Any]:
        return super()._taken(index) | {"sums": self.sums.take(index)}

    def rest(self) -> Estimates:
        rest = self.sums.rest()
        if self.sums.offset is not None or not rest.has_value.all():
            return super().rest()
        return rest.estimates(np.arange(len(self.p)), self.keys, parts=self.parts)

    def _errors_if_alike(self) -> Floats:
        everyone = self.sums.everyone()
        if not everyone.has_value.all():
            return self.errors
        return np.asarray(everyone.estimates(np.arange(1)).errors * np.sqrt(everyone.n / self.n))


@dataclass(frozen=True)
class Fraction(Sums):
    """A rate. Its two terms are the numerator and the denominator."""

    is_linear = True

    range: Range = field(default=(0, 1), kw_only=True)

    @classmethod
    def of(cls, a: Floats, b: Floats) -> Self:
        """Both hold people, Σw and Σw², by group."""
        return cls(np.stack([a, b], axis=1))

    @classmethod
    def like(cls, p: Floats, n: Floats, people: Floats, hits: Floats | None = None) -> Self:
        """Rates that are as precise as plain samples of n would be."""
        return cls.of(np.array([p * people if hits is None else hits, p * n, p * n]), np.array([people, n, n]))

    @property
    def a(self) -> Floats:
        return self.layers[:, 0]

    @property
    def b(self) -> Floats:
        return self.layers[:, 1]

    @cached_property
    def rows(self) -> Floats:
        return self.b

    def values(self) -> Floats:
        return divide(self.a[1], self.b[1]).clip(0, 1)

    def bounds(self, alpha: float) -> tuple[Floats, Floats]:
        return clopper_pearson(self.p, self.n, alpha)

    @cached_property
    def n(self) -> Floats:
        """The smaller of Kish's effective size and the size that gives the linearised variance."""
        if np.array_equal(self.layers[1], self.layers[2]):
            return np.asarray(self.b[1])
        p, square = self.p, self.b[1] ** 2
        spread = self.a[2] * (1 - p) ** 2 + (self.b[2] - self.a[2]) * p**2
        linearised = np.where((p > 0) & (p < 1), divide(p * (1 - p) * square, spread), np.nan)
        return np.asarray(np.fmin(divide(square, self.b[2]), linearised))

    def estimates(self, index: Ints, keys: Sequence[Key] = (), **more: Any) -> Rates:
        return Rates(keys, self.p[index], self.n[index], self.b[1][index], **more)

    def moved_to(self, values: Floats) -> "Fraction":
        return Fraction.like(np.nan_to_num(values).clip(0, 1).round(12), np.nan_to_num(self.n), self.b[0], self.a[0])
