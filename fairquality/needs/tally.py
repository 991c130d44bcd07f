"""Counts by group: the small table that nearly every measure is a function of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fairquality.needs.grouping import Grouping
from fairquality.results.model import Key, Rows

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def divide(a: Any, b: Any) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(np.divide(a, b, out=np.full(np.broadcast(a, b).shape, np.nan), where=np.asarray(b) > 0))


@dataclass(frozen=True)
class Tally:
    """A row of `group`, `split`, `n` and `sums` for each cell: one group, with one value of each split."""

    groupings: Sequence[Grouping]
    codes: Ints
    """For each group, its place in each `by` column's values."""
    group: Ints
    split: list[pl.Series]
    n: Floats
    sums: list[Floats]
    ungrouped: int
    """The people who lack a group."""

    @cached_property
    def keys(self) -> list[Key]:
        return keys_of(self.groupings, self.codes)

    @cached_property
    def size(self) -> Ints:
        return self.total(self.n).round().astype(np.int64)

    def rows(self, used: float) -> Rows:
        """If so many people were used, all the others were left out."""
        return Rows(used=round(used), left_out=self.ungrouped + int(self.size.sum()) - round(used))

    def total(self, values: NDArray[Any]) -> Floats:
        """Add the cells' values up by group."""
        return np.bincount(self.group, weights=values, minlength=len(self.codes)).astype(np.float64)


def keys_of(groupings: Sequence[Grouping], codes: Ints) -> list[Key]:
    return [tuple(g.names[code] for g, code in zip(groupings, row, strict=True)) for row in codes.tolist()]


def distinct_rows(codes: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in order, and each row's place among them. It is much faster than `np.unique` on an axis."""
    place, spans = np.zeros(len(codes), dtype=np.int64), codes.max(axis=0, initial=0) + 1
    if codes.size and prod(spans.tolist()) <= 4 * len(codes):  # counting beats sorting
        place = np.ravel_multi_index(tuple(codes.T), spans)
        present = np.bincount(place) > 0
        return np.transpose(np.unravel_index(np.flatnonzero(present), spans)), (np.cumsum(present) - 1)[place]
    for column in codes.T:
        if place.max(initial=0) > 2**40:
            place = np.unique(place, return_inverse=True)[1]
        place = place * (column.max(initial=0) + 1) + column
    _, first, place = np.unique(place, return_index=True, return_inverse=True)
    return codes[first], place
