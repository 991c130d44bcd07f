"""Rows that a comparison had to leave out. They stand in the way of a pass only if chance did not spread them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairquality.basics.errors import listed
from fairquality.needs.tally import Floats, Mask, divide
from fairquality.results.model import Key, name_of
from fairquality.stats.fractions import Fraction, Fractions
from fairquality.stats.significance import surely_above

_ALPHA = 0.01
"""An audit makes several of these tests, and each can only hold back a pass."""


def more_often(lacking: Floats, size: Floats, by_over: float = 0) -> Mask:
    """The groups in which a larger share lacks something than among all others, beyond chance."""
    others = size.sum() - size
    if not (lacking.any() and others.all()):
        return np.zeros(len(size), dtype=bool)
    own, rest = divide(lacking, size).clip(0, 1), divide(lacking.sum() - lacking, others).clip(0, 1)
    return np.asarray(surely_above(own, size, rest, others, _ALPHA / len(size)) > by_over)


def uneven_reason(keys: Sequence[Key], uneven: Mask) -> str:
    names = listed(name_of(key) for key, is_uneven in zip(keys, uneven, strict=True) if is_uneven)
    return f"More rows of {names} than of others were left out, since a cell is missing or cannot be read."


def ungrouped_reason(people: int) -> str:
    return f"The {people:,} rows that have no group fared unlike the others."


@dataclass(frozen=True)
class LeftOut:
    counted: Fractions
    """The groups' counts, before any adjustment."""
    with_ungrouped: Fractions | None = None
    """The same, where a missing value is a group too."""

    @cached_property
    def lacking(self) -> Floats:
        """The people in each group who have no outcome."""
        return np.asarray((self.counted.size - self.counted.usable).clip(min=0).round())

    @property
    def share(self) -> float:
        rows = self.counted.rows
        return rows.left_out / (rows.used + rows.left_out)

    @cached_property
    def uneven(self) -> Mask:
        uneven = more_often(self.lacking, self.counted.size.astype(float))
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
    def _ungrouped(self) -> dict[str | None, tuple[float, float]]:
        """For each rate in which the rows with no group stand apart, those outside its numerator and those in it."""
        found = {}
        for name, part in self.counted.parts.items():
            if self.with_ungrouped is None or name not in self.with_ungrouped.parts:
                continue
            whole = self.with_ungrouped.parts[name]
            a, b = part.a.sum(axis=1), part.b.sum(axis=1)
            both = Fraction(
                np.stack([a, whole.a.sum(axis=1) - a], axis=1).clip(min=0),
                np.stack([b, whole.b.sum(axis=1) - b], axis=1).clip(min=0),
            )
            if both.b[0].round().all() and (surely_above(both.p, both.n, both.p[::-1], both.n[::-1], _ALPHA) > 0).any():
                # With weights, a row counts for as many people as it outweighs the usual row.
                people = both.b[1, 1] * both.b[0, 0] / both.b[1, 0]
                found[name] = people * (1 - both.p[1]), people * both.p[1]
        return found

    @property
    def reason(self) -> str | None:
        """How they are not spread by chance, if they are not."""
        reasons = []
        if self.uneven.any():
            reasons.append(uneven_reason(self.counted.keys, self.uneven))
        if self._ungrouped:
            reasons.append(ungrouped_reason(self.counted.ungrouped))
        return " ".join(reasons) or None

    def worst_cases(self, name: str | None, part: Fraction, chosen: Mask) -> Iterator[Fraction]:
        """The counts if those rows had gone against one of the chosen groups, and in favour of another."""
        lacking = self._lacking_by_weight * self.uneven.any()
        outside, inside = (lacking + people for people in self._ungrouped.get(name, (0, 0)))
        people, p = part.b[0], np.nan_to_num(part.p)
        lowest, highest = divide(p * people, people + outside), divide(p * people + inside, people + inside)
        downs = [group for group in np.argsort(lowest) if chosen[group]][:2]
        ups = [group for group in np.argsort(-highest) if chosen[group]][:2]
        for down, up in ((down, up) for down in downs for up in ups if down != up):
            rate, added = p.copy(), np.zeros(len(p))
            rate[[down, up]], added[[down, up]] = (lowest[down], highest[up]), (outside[down], inside[up])
            precision = np.nan_to_num(divide(part.n, people), nan=1)
            yield Fraction.of(np.nan_to_num(rate), (people + added) * precision, people + added)
