"""Tests of whether a result moved between two audits by more than chance would move it.

A gap's own value is a poor guide, since the smallest groups decide it. So each group is tested against the rest.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from fairquality.needs.tally import Mask
from fairquality.reports import wording as w
from fairquality.results.model import AuditFile, Estimate, Interval, Key, Result, name_of
from fairquality.stats.bounds import ALPHA, Bounded, deviate
from fairquality.stats.estimates import Estimates, Margins, Rates

_ROUNDING = 1e-9
POWER = 0.9


class Shift(NamedTuple):
    worse: bool
    text: str


class Test(ABC):
    comparisons: int = 1

    @abstractmethod
    def shift(self, alpha: float) -> Shift | None:
        """The move, if it is beyond chance when each comparison has this level."""

    def detectable(self, alpha: float) -> tuple[float, float] | None:
        """The smallest shift of a rate that is caught nine times in ten, in the largest group and in the smallest."""
        return None


class Point(NamedTuple):
    """One group in one audit."""

    value: float
    n: float
    interval: Interval | None


Sides = tuple[Estimates, Estimates]
"""In one audit: the groups, and for each the rest."""


@dataclass(frozen=True)
class AgainstRest(Test):
    """From the first of the audits to the last."""

    keys: tuple[Key, ...]
    points: tuple[tuple[Point, ...], ...]
    """By audit and group."""
    are_rates: bool
    ratios: bool
    hidden: frozenset[Key]

    @property
    def comparisons(self) -> int:  # type: ignore[override]
        return len(self.keys) if len(self.keys) > 2 else 1

    def _sides(self) -> Iterator[Sides]:
        # The weights are the same in all audits, or a new mix of groups would pass for a new value.
        weight = np.array([[point.n for point in points] for points in self.points], dtype=np.float64).sum(axis=0)
        for points in self.points:
            p, n = np.array([(point.value, point.n) for point in points], dtype=np.float64).T
            own: Estimates = Rates(self.keys, p, n, weight)
            if not self.are_rates:
                low, high = np.array([point.interval for point in points]).T
                own = Margins(self.keys, p, n, weight, down=p - low, up=high - p)
            yield own, own.rest()

    def _difference(self, sides: Sides, alpha: float) -> Bounded:
        """Each group less the rest."""
        own, rest = (self._logarithm(side, alpha) if self.ratios else side.bounded(alpha) for side in sides)
        return own.minus(rest)

    def _logarithm(self, side: Estimates, alpha: float) -> Bounded:
        low, high = side.at_level(alpha)
        floor = (np.minimum(0.5 / side.n, high) if self.are_rates else 0.01 * high).clip(min=1e-300)
        return Bounded.between(*np.log([np.maximum(side.p, floor), low.clip(min=1e-300), np.maximum(high, floor)]))

    def shift(self, alpha: float) -> Shift | None:
        old, new = (self._difference(sides, alpha).size() for sides in self._sides())
        growth = new.minus(old)
        if (growth.low > _ROUNDING).any():
            return Shift(True, self._moved(growth.low > _ROUNDING, "moved away from"))
        if (growth.high < -_ROUNDING).any():
            return Shift(False, self._moved(growth.high < -_ROUNDING, "moved towards"))
        return None

    def _moved(self, sure: Mask, verb: str) -> str:
        before, *_, after = self._sides()
        index = int(np.where(sure, np.abs(after[0].p - before[0].p), -1).argmax())
        text = f"{name_of(self.keys[index])} {verb} the other groups"
        if self.keys[index] in self.hidden or len(set(self.keys) - self.hidden) < 2:
            return text + "."
        values = [float(sides[which].p[index]) for which in (0, 1) for sides in (before, after)]
        shown = [w.percent(value, 1) if self.are_rates else w.number(value) for value in values]
        noun = "rate" if self.are_rates else "value"
        return f"{text}: its {noun} went from {shown[0]} to {shown[1]}, and theirs from {shown[2]} to {shown[3]}."

    def detectable(self, alpha: float) -> tuple[float, float] | None:
        if not self.are_rates:
            return None
        error = np.sqrt(sum(side.errors**2 for sides in self._sides() for side in sides))
        least = np.minimum(1, (NormalDist().inv_cdf(POWER) + deviate(alpha)) * error)
        sizes = np.array([point.n for point in self.points[-1]])
        return float(least[sizes.argmax()]), float(least[sizes.argmin()])


class Trend(AgainstRest):
    """A slow drift, of which no single step is beyond chance: a line through each group's difference from the rest."""

    def shift(self, alpha: float) -> Shift | None:
        sides = list(self._sides())
        difference, down, up = np.array([self._difference(side, alpha) for side in sides]).transpose(1, 0, 2)
        weight = np.array([1 / (1 / own.n + 1 / rest.n) for own, rest in sides])
        weight /= weight.sum(axis=0)
        time = np.arange(len(sides))[:, None]
        time = time - (weight * time).sum(axis=0)
        # The line's value at either end is a weighted sum of the audits' differences.
        first, last = (weight * (1 + time * time[end] / (weight * time**2).sum(axis=0)) for end in (0, -1))
        outward = [end * np.sign((end * difference).sum(axis=0)) for end in (first, last)]
        growth = outward[1] - outward[0]
        margin = np.sqrt(((growth * np.where(growth > 0, down, up)) ** 2).sum(axis=0))
        sure = (growth * difference).sum(axis=0) > margin + _ROUNDING
        return Shift(True, self._moved(sure, f"drifted, over {len(sides)} audits, away from")) if sure.any() else None

    def detectable(self, alpha: float) -> None:
        return None


@dataclass(frozen=True)
class Shares(Test):
    """A fact about the table got worse. That is beyond chance if one of the shares behind it moved."""

    counts: tuple[tuple[float, float, float, float], ...]
    text: str

    @property
    def comparisons(self) -> int:  # type: ignore[override]
        return len(self.counts)

    def shift(self, alpha: float) -> Shift | None:
        p, m, q, n = np.array(self.counts).T
        change = Rates((), q, n, n).bounded(alpha).minus(Rates((), p, m, m).bounded(alpha))
        return Shift(True, self.text) if (change.size().low > 0).any() else None


@dataclass(frozen=True)
class Intervals(Test):
    """For a value that has only its 95% interval, whose wider half is stretched to the level asked for."""

    rise: float
    margin: float
    lower_is_better: bool

    def shift(self, alpha: float) -> Shift | None:
        if abs(self.rise) <= self.margin * deviate(alpha) / deviate(ALPHA):
            return None
        return Shift((self.rise > 0) == self.lower_is_better, "It moved by more than its intervals allow.")


def tests_of(old: Result, new: Result, record: AuditFile) -> list[Test]:
    """`record` is the new result's."""
    meta = record.measures[new.measure]
    if new.synthesis:
        return list(_of_groups(AgainstRest, [old, new], record))
    if old.value is None or new.value is None or not meta.better:
        return []
    if old.interval and new.interval:
        halves = (
            max(r.interval[1] - r.value, r.value - r.interval[0])
            for r in (old, new)
            if r.interval and r.value is not None
        )
        return [Intervals(new.value - old.value, math.hypot(*halves), meta.better == "lower")]
    if new.verdict != "fail" or (new.value - old.value) * (1 if meta.better == "lower" else -1) <= 0:
        return []
    if is_about_sizes(new, record):
        before, after = ({group.key: group.n or 0 for group in result.groups} for result in (old, new))
        m, n = old.rows.used, new.rows.used
        exact = not any("*" in key for key in before | after)
        keys = [key for key in before | after if exact or (key in before and key in after)]
        counts = tuple((before.get(key, 0) / m, m, after.get(key, 0) / n, n) for key in keys)
        return [Shares(counts, "It misses its limit, and the groups' shares have moved.")] if counts else []
    if meta.kind == "rule" and old.verdict == "fail":
        counts = ((old.value, old.rows.used, new.value, new.rows.used),)
        return [Shares(counts, "It misses its limit by more than before.")]
    return []


def trends_of(results: Sequence[Result], record: AuditFile) -> list[Test]:
    """`record` is the last result's."""
    return list(_of_groups(Trend, results, record)) if results[-1].synthesis else []


def is_about_sizes(result: Result, record: AuditFile) -> bool:
    """The groups' sizes vary from sample to sample, unlike a quality rule's faults, which are wrong in any."""
    return bool(result.by) and record.measures[result.measure].question == "representation"


def _of_groups(test: type[AgainstRest], results: Sequence[Result], record: AuditFile) -> Iterator[Test]:
    ratios, are_rates = record.judged_by(results[-1]).better == "higher", results[-1].group_kind == "share"
    hidden = frozenset(g.key for result in results for g in result.groups if (g.people or 0) < record.suppress_below)
    by_audit = [_points(result, are_rates) for result in results]
    for name in by_audit[-1]:
        points = [each.get(name, {}) for each in by_audit]
        keys = tuple(key for key in points[-1] if all(key in each for each in points))
        if len(keys) > 1:
            yield test(keys, tuple(tuple(each[key] for key in keys) for each in points), are_rates, ratios, hidden)


def _points(result: Result, are_rates: bool) -> dict[str, dict[Key, Point]]:
    """By part and group. A rate needs no interval, and without it checks that share their rates are one test."""
    own = tuple(Estimate(value=g.value, n=g.effective_n or g.n, interval=g.interval) for g in result.groups)
    parts = {part.name: part.groups for part in result.parts if part.groups} or {"": own}
    return {
        name: {
            group.key: Point(found.value, found.n, None if are_rates else found.interval)
            for group, found in zip(result.groups, estimates, strict=True)
            if found.value is not None and found.n and (are_rates or found.interval) and not group.excluded
        }
        for name, estimates in parts.items()
    }
