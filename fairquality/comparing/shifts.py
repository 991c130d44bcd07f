"""Tests of whether a result moved between two audits by more than chance would move it.

A gap's own value is a poor guide, since the smallest groups decide it. So each group is tested against the rest.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from fairquality.needs.tally import Floats
from fairquality.rates.rates import clopper_pearson
from fairquality.reports import wording as w
from fairquality.results import Key, Record, Result, name_of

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


@dataclass(frozen=True)
class AgainstRest(Test):
    keys: tuple[Key, ...]
    counts: tuple[tuple[float, float, float, float], ...]
    """By group: the old rate and its sample size, then the new."""
    ratios: bool
    hidden: frozenset[Key]

    @property
    def comparisons(self) -> int:  # type: ignore[override]
        return len(self.keys) if len(self.keys) > 2 else 1

    def _sides(self) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
        """For each audit: the groups' rates and sizes, then the rest's."""
        table = np.array(self.counts).T
        weight = table[1] + table[3]  # the same in both, or a new mix of groups would pass for a new rate
        others = weight.sum() - weight
        for p, n in (table[:2], table[2:]):
            rest = ((p @ weight - p * weight) / others).clip(0, 1)
            yield p, n, rest, others**2 / ((weight**2 / n).sum() - weight**2 / n)

    def _distance(self, side: tuple[Floats, Floats, Floats, Floats], alpha: float) -> tuple[Floats, Floats, Floats]:
        """Each group's distance from the rest, and MOVER's margins below and above it."""
        points = []
        for p, n in (side[:2], side[2:]):
            low, high = clopper_pearson(p, n, alpha)
            floor = np.minimum(0.5 / n, high)
            scaled = (
                np.log(np.maximum([low + 1e-300, p, high], [0 * p, floor, floor])) if self.ratios else [low, p, high]
            )
            points.append((scaled[1], scaled[1] - scaled[0], scaled[2] - scaled[1]))
        (own, own_down, own_up), (rest, rest_down, rest_up) = points
        down, up = np.hypot(own_down, rest_up), np.hypot(own_up, rest_down)
        size, inward, outward = np.abs(own - rest), np.where(own > rest, down, up), np.where(own > rest, up, down)
        return size, inward, np.maximum(outward, inward - 2 * size)

    def shift(self, alpha: float) -> Shift | None:
        before, after = self._sides()
        (old, old_in, old_out), (new, new_in, new_out) = (self._distance(side, alpha) for side in (before, after))
        for worse, moved, margin in (
            (True, new - old, np.hypot(new_in, old_out)),
            (False, old - new, np.hypot(old_in, new_out)),
        ):
            sure = np.flatnonzero(moved > margin)
            if len(sure):
                i = int(sure[np.abs(after[0] - before[0])[sure].argmax()])
                text = f"{name_of(self.keys[i])} moved {'away from' if worse else 'towards'} the other groups"
                if self.keys[i] not in self.hidden and len(set(self.keys) - self.hidden) > 1:
                    rates = [w.percent(side[which][i], 1) for which in (0, 2) for side in (before, after)]
                    text += ": its rate went from {} to {}, and theirs from {} to {}".format(*rates)
                return Shift(worse, text + ".")
        return None

    def detectable(self, alpha: float) -> tuple[float, float]:
        def variance(p: Floats, n: Floats) -> Floats:
            smoothed = (p * n + 2) / (n + 4)
            return np.asarray(smoothed * (1 - smoothed) / n)

        error = np.sqrt(sum(variance(*side[:2]) + variance(*side[2:]) for side in self._sides()))
        least = np.minimum(1, (_Z(POWER) - _Z(alpha / 2)) * error)
        sizes = np.array(self.counts)[:, 3]
        return float(least[sizes.argmax()]), float(least[sizes.argmin()])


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


def tests_of(old: Result, new: Result, record: Record) -> list[Test]:
    """`record` is the new result's."""
    meta, synthesis = record.measures[new.measure], record.syntheses.get(new.params.get("synthesis", ""))
    if synthesis:
        return list(_of_rates(old, new, synthesis.better == "higher", record.suppress_below))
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
    if meta.kind == "rule":
        return [
            Shares(((old.value, old.rows.used, new.value, new.rows.used),), "It misses its limit by more than before.")
        ]
    return []


def is_about_sizes(result: Result, record: Record) -> bool:
    """The groups' sizes vary from sample to sample, unlike a quality rule's faults, which are wrong in any."""
    return bool(result.by) and record.measures[result.measure].characteristic in ("coverage", "balance")


def _of_rates(old: Result, new: Result, ratios: bool, suppress_below: int) -> Iterator[Test]:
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

    before, after = parts(old), parts(new)
    hidden = frozenset(g.key for g in (*old.groups, *new.groups) if (g.size or 0) < suppress_below)
    for name in [name for name in after if name in before]:
        keys = tuple(key for key in after[name] if key in before[name])
        if len(keys) > 1:
            yield AgainstRest(keys, tuple((*before[name][key], *after[name][key]) for key in keys), ratios, hidden)
