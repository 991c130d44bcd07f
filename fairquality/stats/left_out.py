"""Rows that a comparison had to leave out. They stand in the way of a pass only if chance did not spread them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from fairquality.needs.tally import Floats, Mask, divide
from fairquality.results.reasons import Reason
from fairquality.stats.estimates import Rates
from fairquality.stats.sums import Fraction, Sums
from fairquality.stats.totals import Totals

_ALPHA = 0.01
"""An audit makes several of these tests, and each can only hold back a pass."""


def more_often(lacking: Floats, size: Floats, by_over: float = 0) -> Mask:
    """The groups in which a larger share lacks something than among all others, beyond chance."""
    others = size.sum() - size
    if not (lacking.any() and others.all()):
        return np.zeros(len(size), dtype=bool)
    own, rest = divide(lacking, size).clip(0, 1), divide(lacking.sum() - lacking, others).clip(0, 1)
    alpha = _ALPHA / len(size)
    return Rates((), own, size, size).bounded(alpha).minus(Rates((), rest, others, others).bounded(alpha)).low > by_over


def _differ(pair: Sums) -> bool:
    both = pair.estimates(np.arange(2)).bounded(_ALPHA)
    return bool(both.take(0).minus(both.take(1)).size().low > 0)


@dataclass(frozen=True)
class LeftOut:
    counted: Totals
    """The groups' counts, before any adjustment."""
    with_ungrouped: Totals | None = None
    """The same, where a missing value is a group too."""

    @cached_property
    def lacking(self) -> Floats:
        """The people in each group who have no outcome."""
        return np.asarray((self.counted.size - self.counted.usable).clip(min=0).round())

    @property
    def share(self) -> float:
        rows = self.counted.rows
        return rows.left_out / max(1, rows.used + rows.left_out)

    @cached_property
    def uneven(self) -> Mask:
        # A bounded value that is no rate has no worst case to try. One point more of missing rows cannot move it far.
        is_bounded = all(np.isfinite(part.range).all() for part in self.counted.parts.values())
        slack = 0.01 if is_bounded and not self.counted.are_rates else 0
        uneven = more_often(self.lacking, self.counted.size.astype(float), slack)
        if lost := self.counted.lost:
            uneven |= more_often(np.nan_to_num(lost.p * lost.n), np.nan_to_num(lost.n))
        return uneven

    @property
    def _lacking_by_weight(self) -> Floats:
        """Each counts for as many people as it outweighs the usual row of its group."""
        if not (lost := self.counted.lost):
            return self.lacking
        weightless = (self.lacking - lost.a[0]).clip(min=0)
        return np.asarray(weightless + np.nan_to_num(divide(self.counted.usable * lost.p, 1 - lost.p)))

    @cached_property
    def _apart(self) -> dict[str | None, Sums]:
        """For each part in which the rows with no group stand apart: the sums of the other rows, and theirs."""
        whole = self.with_ungrouped
        if whole is None:
            return {}
        is_ungrouped = (whole.codes == [grouping.missing for grouping in whole.groupings]).any(axis=1)
        pairs = {name: part.pooled(is_ungrouped.astype(np.int64)) for name, part in whole.parts.items()}
        return {name: pair for name, pair in pairs.items() if pair.has_value.sum() == 2 and _differ(pair)}

    def _ungrouped(self, name: str | None) -> tuple[float, float]:
        """If they stand apart in this rate: those outside its numerator, and those in it."""
        if name not in self._apart:
            return 0, 0
        (people, weight, _), rate = self._apart[name].rows, self._apart[name].p[1]
        # With weights, a row counts for as many people as it outweighs the usual row.
        ungrouped = weight[1] * people[0] / weight[0]
        return ungrouped * (1 - rate), ungrouped * rate

    @property
    def reasons(self) -> list[Reason]:
        """How they are not spread by chance, if they are not."""
        reasons = []
        if self.uneven.any():
            reasons.append(Reason.of("uneven", compress(self.counted.keys, self.uneven)))
        if self._apart:
            reasons.append(Reason.of("ungrouped", rows=self.counted.ungrouped))
        return reasons

    def worst_cases(self, name: str | None, part: Fraction, chosen: Mask) -> Iterator[Fraction]:
        """The counts if those rows had gone against one of the chosen groups, and in favour of another."""
        lacking = self._lacking_by_weight * self.uneven.any()
        outside, inside = (lacking + people for people in self._ungrouped(name))
        people, p = part.b[0], np.nan_to_num(part.p)
        lowest, highest = divide(p * people, people + outside), divide(p * people + inside, people + inside)
        downs = [group for group in np.argsort(lowest) if chosen[group]][:2]
        ups = [group for group in np.argsort(-highest) if chosen[group]][:2]
        for down, up in ((down, up) for down in downs for up in ups if down != up):
            rate, added = p.copy(), np.zeros(len(p))
            rate[[down, up]], added[[down, up]] = (lowest[down], highest[up]), (outside[down], inside[up])
            precision = np.nan_to_num(divide(part.n, people), nan=1)
            yield Fraction.like(np.nan_to_num(rate), (people + added) * precision, people + added)
