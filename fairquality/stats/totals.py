"""All that a comparison needs to know of the groups: their sizes, and the sums behind their estimates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from fairquality.needs.grouping import Grouping
from fairquality.needs.table import Table
from fairquality.needs.tally import Floats, Ints, Mask, Tally, keys_of
from fairquality.results.figures import Figure
from fairquality.results.model import Key, Rows
from fairquality.stats.estimates import Estimates
from fairquality.stats.sums import Fraction, Sums


class Trait(NamedTuple):
    """A mean over some rows that an estimate rests on, as bound SQL. One person's rows may be alike in it."""

    value: str
    among: str | None
    weight: str | None = None

    @classmethod
    def of(cls, table: Table, value: str, among: str = "TRUE") -> Self:
        """From SQL over the table's columns."""
        bind, weight = table.dataset.bind, table.weight
        known = f"({value}) IS NOT NULL AND ({among}) AND {weight} > 0"
        return cls(bind(value, "number"), bind(known, "truth"), bind(weight) if table.has("weight") else None)


@dataclass(frozen=True)
class Totals:
    groupings: Sequence[Grouping]
    codes: Ints
    """For each group, its place in each grouping's names."""
    size: Ints
    usable: Floats
    """The people in each group who have what the measure reads."""
    ungrouped: int
    parts: Mapping[str | None, Sums]
    """One estimate, or several of which the worst is judged: two error rates, or one for each class."""
    traits: Mapping[str | None, Sequence[Trait]] = field(default_factory=dict)
    lost: Fraction | None = None
    """With weights, the share of each group's weight that lacks an outcome."""
    phrase: str | None = None
    """What a group's value is called, if it is not a rate."""
    better: Literal["higher", "lower"] | None = None
    """Which way it is better, where that depends on the parameters."""
    figures: Sequence[Figure] = ()

    @classmethod
    def of(cls, tally: Tally, sums: Sums, traits: Sequence[Trait], **more: Any) -> Self:
        """For a single estimate."""
        return cls(
            tally.groupings,
            tally.codes,
            tally.size,
            sums.rows[0],
            tally.ungrouped,
            {None: sums},
            {None: traits},
            **more,
        )

    @cached_property
    def keys(self) -> list[Key]:
        return keys_of(self.groupings, self.codes)

    @property
    def are_rates(self) -> bool:
        return all(isinstance(part, Fraction) for part in self.parts.values())

    def estimates(self, part: Sums, chosen: Mask, parts: int = 1) -> Estimates:
        """Of the chosen groups that have a value."""
        chosen = chosen & part.has_value
        keys, unrated = ([self.keys[index] for index in np.flatnonzero(side).tolist()] for side in (chosen, ~chosen))
        return part.estimates(np.flatnonzero(chosen), keys, unrated=unrated, parts=parts)

    def loosened(self, effects: Mapping[str | None, Floats]) -> Self:
        """With each part's variances multiplied by the groups' design effects."""
        parts = {name: part.loosened(effects[name]) if name in effects else part for name, part in self.parts.items()}
        return replace(self, parts=parts) if effects else self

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
