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

from fairquality.needs.tally import Floats, Mask
from fairquality.reports import wording as w
from fairquality.results.model import AuditFile, Key, Result, name_of
from fairquality.stats.rates import clopper_pearson

_Z = NormalDist().inv_cdf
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


Side = tuple[Floats, Floats, Floats, Floats]
"""In one audit: the groups' rates and sizes, then the rest's."""


@dataclass(frozen=True)
class AgainstRest(Test):
    """From the first of the audits to the last."""

    keys: tuple[Key, ...]
    counts: tuple[tuple[tuple[float, float], ...], ...]
    """By audit and group: the rate, and its sample size."""
    ratios: bool
    hidden: frozenset[Key]

    @property
    def comparisons(self) -> int:  # type: ignore[override]
        return len(self.keys) if len(self.keys) > 2 else 1

    def _sides(self) -> Iterator[Side]:
        table = np.array(self.counts).transpose(0, 2, 1)
        weight = table[:, 1].sum(axis=0)  # the same in all, or a new mix of groups would pass for a new rate
        others = weight.sum() - weight
        for p, n in table:
            rest = ((p @ weight - p * weight) / others).clip(0, 1)
            yield p, n, rest, others**2 / ((weight**2 / n).sum() - weight**2 / n)

    def _difference(self, side: Side, alpha: float) -> tuple[Floats, Floats, Floats]:
        """Each group less the rest, and MOVER's margins below and above that."""
        points = []
        for p, n in (side[:2], side[2:]):
            low, high = clopper_pearson(p, n, alpha)
            floor = np.minimum(0.5 / n, high)
            scaled = (
                np.log(np.maximum([low + 1e-300, p, high], [0 * p, floor, floor])) if self.ratios else [low, p, high]
            )
            points.append((scaled[1], scaled[1] - scaled[0], scaled[2] - scaled[1]))
        (own, own_down, own_up), (rest, rest_down, rest_up) = points
        return own - rest, np.hypot(own_down, rest_up), np.hypot(own_up, rest_down)

    def _distance(self, side: Side, alpha: float) -> tuple[Floats, Floats, Floats]:
        """Each group's distance from the rest, and the margins towards the rest and away from it."""
        difference, down, up = self._difference(side, alpha)
        size, inward, outward = (
            np.abs(difference),
            np.where(difference > 0, down, up),
            np.where(difference > 0, up, down),
        )
        return size, inward, np.maximum(outward, inward - 2 * size)

    def shift(self, alpha: float) -> Shift | None:
        before, after = self._sides()
        (old, old_in, old_out), (new, new_in, new_out) = (self._distance(side, alpha) for side in (before, after))
        if (apart := new - old > np.hypot(new_in, old_out)).any():
            return Shift(True, self._moved(apart, "moved away from"))
        if (closer := old - new > np.hypot(old_in, new_out)).any():
            return Shift(False, self._moved(closer, "moved towards"))
        return None

    def _moved(self, sure: Mask, how: str) -> str:
        before, *_, after = self._sides()
        index = int(np.where(sure, np.abs(after[0] - before[0]), -1).argmax())
        text = f"{name_of(self.keys[index])} {how} the other groups"
        if self.keys[index] not in self.hidden and len(set(self.keys) - self.hidden) > 1:
            rates = [w.percent(side[which][index], 1) for which in (0, 2) for side in (before, after)]
            text += ": its rate went from {} to {}, and theirs from {} to {}".format(*rates)
        return text + "."

    def detectable(self, alpha: float) -> tuple[float, float] | None:
        def variance(p: Floats, n: Floats) -> Floats:
            smoothed = (p * n + 2) / (n + 4)
            return np.asarray(smoothed * (1 - smoothed) / n)

        error = np.sqrt(sum(variance(*side[:2]) + variance(*side[2:]) for side in self._sides()))
        least = np.minimum(1, (_Z(POWER) - _Z(alpha / 2)) * error)
        sizes = np.array(self.counts)[-1, :, 1]
        return float(least[sizes.argmax()]), float(least[sizes.argmin()])


class Trend(AgainstRest):
    """A slow drift, of which no single step is beyond chance: a line through each group's difference from the rest."""

    def shift(self, alpha: float) -> Shift | None:
        sides = list(self._sides())
        difference, down, up = np.array([self._difference(side, alpha) for side in sides]).transpose(1, 0, 2)
        weight = np.array([1 / (1 / n + 1 / rest) for _, n, _, rest in sides])
        weight /= weight.sum(axis=0)
        time = np.arange(len(sides))[:, None]
        time = time - (weight * time).sum(axis=0)
        # The line's value at either end is a weighted sum of the audits' differences.
        first, last = (weight * (1 + time * time[end] / (weight * time**2).sum(axis=0)) for end in (0, -1))
        outward = [end * np.sign((end * difference).sum(axis=0)) for end in (first, last)]
        growth = outward[1] - outward[0]
        margin = np.sqrt(((growth * np.where(growth > 0, down, up)) ** 2).sum(axis=0))
        sure = (growth * difference).sum(axis=0) > margin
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
        (p_low, p_high), (q_low, q_high) = clopper_pearson(p, m, alpha), clopper_pearson(q, n, alpha)
        margin = np.where(q > p, np.hypot(q - q_low, p_high - p), np.hypot(q_high - q, p - p_low))
        return Shift(True, self.text) if (np.abs(q - p) > margin).any() else None


@dataclass(frozen=True)
class Intervals(Test):
    """For a value that has only its 95% interval, whose wider half is stretched to the level asked for."""

    rise: float
    margin: float
    lower_is_better: bool

    def shift(self, alpha: float) -> Shift | None:
        if abs(self.rise) <= self.margin * _Z(alpha / 2) / _Z(0.025):
            return None
        return Shift((self.rise > 0) == self.lower_is_better, "It moved by more than its intervals allow.")


def tests_of(old: Result, new: Result, record: AuditFile) -> list[Test]:
    """`record` is the new result's."""
    meta, synthesis = record.measures[new.measure], record.syntheses.get(new.params.get("synthesis", ""))
    if synthesis:
        return list(_of_rates(AgainstRest, [old, new], record))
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
    return list(_of_rates(Trend, results, record)) if "synthesis" in results[-1].params else []


def is_about_sizes(result: Result, record: AuditFile) -> bool:
    """The groups' sizes vary from sample to sample, unlike a quality rule's faults, which are wrong in any."""
    return bool(result.by) and record.measures[result.measure].characteristic in ("coverage", "balance")


def _of_rates(test: type[AgainstRest], results: Sequence[Result], record: AuditFile) -> Iterator[Test]:
    def parts(result: Result) -> dict[str, dict[Key, tuple[float, float]]]:
        own = {"": [(g.value, g.effective_n or g.n) for g in result.groups]}
        return {
            name: {
                g.key: (p, n)
                for g, (p, n) in zip(result.groups, rates, strict=True)
                if n and not g.details.get("excluded")
            }
            for name, rates in result.details.get("rates_by_part", own).items()
        }

    ratios = record.syntheses[results[-1].params["synthesis"]].better == "higher"
    hidden = frozenset(g.key for result in results for g in result.groups if (g.size or 0) < record.suppress_below)
    by_audit = list(map(parts, results))
    for name in by_audit[-1]:
        rates = [each.get(name, {}) for each in by_audit]
        keys = tuple(key for key in rates[-1] if all(key in each for each in rates))
        if len(keys) > 1:
            yield test(keys, tuple(tuple(each[key] for key in keys) for each in rates), ratios, hidden)
