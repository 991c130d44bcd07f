"""The groups' values with their bounds. Syntheses, chance, strata, the search and the gate all work on these."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from fairquality.needs.tally import Floats, Ints
from fairquality.results.model import Key
from fairquality.stats.bounds import ALPHA, Bounded, clopper_pearson, deviate

Range = tuple[float, float]
UNBOUNDED: Range = -math.inf, math.inf


@dataclass(frozen=True)
class Estimates(ABC):
    """Two or more groups, each with a rate, a mean or any other value."""

    keys: Sequence[Key]
    p: Floats
    """The values."""
    n: Floats
    """The rows behind them. With weights or units, the sizes of plain samples that would be as precise."""
    weight: Floats
    """What each group counts for when groups are pooled."""
    unrated: Sequence[Key] = ()
    """The groups that were found but are not compared."""
    parts: int = 1
    """How many such sets of estimates compete to be the worst."""
    range: Range = UNBOUNDED

    @abstractmethod
    def at_level(self, alpha: float) -> tuple[Floats, Floats]: ...

    def bounds(self) -> tuple[Floats, Floats]:
        """Each value's own 95% interval."""
        return self.at_level(ALPHA)

    def bounded(self, alpha: float = ALPHA) -> Bounded:
        return Bounded.between(self.p, *self.at_level(alpha))

    def jointly(self, comparisons: float) -> Bounded:
        """With wider margins, for a claim that any one of so many comparisons could make."""
        return self.bounded(ALPHA / (comparisons * self.parts))

    @property
    def widest(self) -> float:
        """The largest gap that there could be."""
        return self.range[1] - self.range[0]

    def take(self, index: Ints) -> Self:
        return replace(self, **self._taken(index))

    def _taken(self, index: Ints) -> dict[str, Any]:
        keys = [self.keys[place] for place in index.tolist()] if self.keys else []
        return {"keys": keys, "p": self.p[index], "n": self.n[index], "weight": self.weight[index]}

    def rest(self) -> "Estimates":
        """For each group, the estimate of all other rows."""
        value, n, weight = self._others()
        _, down, up = self.bounded()
        down, up = (np.sqrt(_without_own((self.weight * side) ** 2).clip(0)) / weight for side in (down, up))
        return Margins(self.keys, value, n, weight, parts=self.parts, range=self.range, down=down, up=up)

    def _others(self) -> tuple[Floats, Floats, Floats]:
        weight = _without_own(self.weight)
        value = (_without_own(self.p * self.weight) / weight).clip(*self.range)
        return value, weight**2 / _without_own(self.weight**2 / self.n), weight

    @property
    def pooled(self) -> float:
        return float(np.clip(np.average(self.p, weights=self.weight), *self.range))

    @property
    def errors(self) -> Floats:
        """Standard errors, as the bounds imply them."""
        low, high = self.bounds()
        return (high - low) / 2 / deviate(ALPHA)

    def _errors_if_alike(self) -> Floats:
        return self.errors

    def alike(self, draws: int, random: np.random.Generator) -> Iterator["Estimates"]:
        """Draws of the values that these groups would show if they did not differ."""
        errors = self._errors_if_alike()
        margin = errors * deviate(ALPHA)
        for p in random.normal(self.pooled, errors, (draws, len(errors))).clip(*self.range):
            yield Margins(self.keys, p, self.n, self.weight, range=self.range, down=margin, up=margin)

    def grown(self, growth: Floats, luck: Floats, *, alike: bool) -> list["Estimates"]:
        """For each row of normal deviates, the estimates once each group has grown by this share.

        New rows have their own group's value or, if `alike`, everyone's.
        """
        truth, (_, down, up) = self.pooled if alike else self.p, self.bounded()
        values = (self.p + growth * truth + luck * self.errors * np.sqrt(growth)) / (1 + growth)
        n, weight, root = self.n * (1 + growth), self.weight * (1 + growth), np.sqrt(1 + growth)
        return [
            Margins(self.keys, p, n, weight, self.unrated, self.parts, self.range, down=down / root, up=up / root)
            for p in values.clip(*self.range)
        ]

    def p_value(self, lower: int, higher: int) -> float:
        """The two-sided test that these two groups are alike."""
        own = self.take(np.array([lower, higher])).bounded()
        gap = own.take(1).minus(own.take(0))
        if gap.value <= 0 or gap.down == 0:
            return float(gap.value <= 0)
        return math.erfc(gap.value / gap.down * deviate(ALPHA) / math.sqrt(2))


def _without_own(values: Floats) -> Floats:
    return np.asarray(values.sum() - values)


@dataclass(frozen=True)
class Margins(Estimates):
    """Values of which only the 95% margins are known. They are stretched as a normal interval would be."""

    down: Floats = field(kw_only=True)
    up: Floats = field(kw_only=True)

    def at_level(self, alpha: float) -> tuple[Floats, Floats]:
        stretch = deviate(alpha) / deviate(ALPHA)
        return (self.p - stretch * self.down).clip(*self.range), (self.p + stretch * self.up).clip(*self.range)

    def _taken(self, index: Ints) -> dict[str, Any]:
        return super()._taken(index) | {"down": self.down[index], "up": self.up[index]}


@dataclass(frozen=True)
class Rates(Estimates):
    """Shares of people, for which the bounds, the draws and the test are exact."""

    range: Range = 0, 1

    def at_level(self, alpha: float) -> tuple[Floats, Floats]:
        return clopper_pearson(self.p, self.n, alpha)

    def rest(self) -> "Rates":
        return Rates(self.keys, *self._others(), parts=self.parts)

    @property
    def errors(self) -> Floats:
        smoothed = (self.p * self.n + 2) / (self.n + 4)
        return np.asarray(np.sqrt(smoothed * (1 - smoothed) / self.n))

    def alike(self, draws: int, random: np.random.Generator) -> Iterator["Rates"]:
        n, pooled = np.maximum(self.n.round(), 1).astype(np.int64), self.pooled
        for p in random.binomial(n, pooled, (draws if 0 < pooled < 1 else 1, len(n))) / n:
            yield Rates(self.keys, p, self.n, self.weight)

    def grown(self, growth: Floats, luck: Floats, *, alike: bool) -> list[Estimates]:
        added, n, weight = self.n * growth, self.n * (1 + growth), self.weight * (1 + growth)
        truth = self.pooled if alike else self.p
        hits = (added * truth + luck * np.sqrt(added * truth * (1 - truth))).clip(0, added)
        values = ((self.p * self.n + hits) / n).clip(0, 1)
        return [Rates(self.keys, p, n, weight, self.unrated, self.parts) for p in values]

    def p_value(self, lower: int, higher: int) -> float:
        pair = [lower, higher]
        (a, b), (m, n) = (self.p * self.n)[pair].round(), self.n[pair].round()
        return _fisher(int(a), int(m), int(b), int(n)) if m and n else 1


def _fisher(a: int, m: int, b: int, n: int) -> float:
    """Fisher's exact two-sided test of a in m against b in n."""
    from scipy.special import gammaln  # scipy.stats would take longer to import than an audit takes

    hits, centre, reach = a + b, (a + b) * m // (m + n), 20 * int(np.sqrt(min(m, n))) + 20
    k = np.arange(max(0, hits - n, centre - reach), min(hits, m, centre + reach) + 1)

    def log_chance(k: Floats) -> Floats:
        return np.asarray(-gammaln([k + 1, m - k + 1, hits - k + 1, n - hits + k + 1]).sum(axis=0))

    logs, seen = log_chance(k.astype(float)), log_chance(np.array([float(a)]))
    chances = np.exp(logs - logs.max())
    return float(chances[logs <= seen + 1e-7].sum() / chances.sum())
