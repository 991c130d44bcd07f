"""A rate's counts in the cells of some columns, and the subgroups that can be added up from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

import fairquality as fq
from fairquality import toolkit as tk


class Subgroups(NamedTuple):
    """The subgroups that fix the same columns."""

    columns: tuple[int, ...]
    codes: tk.Ints
    inside: fq.Floats
    """The rate's numerator and denominator, each as people, Σw and Σw², by subgroup."""
    outside: fq.Floats
    size: fq.Floats


def fraction(counts: fq.Floats) -> tk.Fraction:
    return tk.Fraction(counts[0], counts[1])


@dataclass(frozen=True)
class Cells:
    columns: tuple[int, ...]
    """Places in `by`."""
    codes: tk.Ints
    """By column and cell."""
    missing: Sequence[int]
    """Each column's code that makes no subgroup, or −1."""
    counts: fq.Floats
    size: fq.Floats

    @cached_property
    def _layers(self) -> fq.Floats:
        """Without weights the three are equal, and one will do."""
        return self.counts if (self.counts[:, 0] != self.counts[:, 2]).any() else self.counts[:, :1]

    def subgroups(self, columns: Iterable[int]) -> Subgroups:
        """Those that have a rate, as the other rows do."""
        columns = tuple(columns)
        places = [self.columns.index(column) for column in columns]
        codes, place = tk.distinct_rows(self.codes[places].T)
        totals = np.array([[np.bincount(place, layer) for layer in side] for side in self._layers])
        inside = np.broadcast_to(totals, (2, 3, len(codes)))
        outside = (inside.sum(axis=2, keepdims=True) - inside).clip(min=0)
        kept = (inside[1, 0] > 0) & (outside[1, 0] > 0.5) & (codes != np.take(self.missing, places)).all(axis=1)
        return Subgroups(
            columns, codes[kept], inside[..., kept], outside[..., kept], np.bincount(place, self.size)[kept]
        )

    def without(self, columns: Sequence[int], codes: Sequence[int]) -> Self:
        kept: NDArray[np.bool_] = np.any(
            [self.codes[self.columns.index(column)] != code for column, code in zip(columns, codes, strict=True)],
            axis=0,
        )
        return replace(self, codes=self.codes[:, kept], counts=self.counts[..., kept], size=self.size[kept])
