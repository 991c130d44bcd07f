"""An estimate's sums in the cells of some columns, and the subgroups that can be added up from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

import fairquality as fq
from fairquality import toolkit as tk


class Subgroups(NamedTuple):
    """The subgroups that fix the same columns."""

    columns: tuple[int, ...]
    codes: tk.Ints
    inside: tk.Sums
    outside: tk.Sums
    size: fq.Floats


@dataclass(frozen=True)
class Cells:
    columns: tuple[int, ...]
    """Places in `by`."""
    codes: tk.Ints
    """By column and cell."""
    missing: Sequence[int]
    """Each column's code that makes no subgroup, or −1."""
    sums: tk.Sums
    size: fq.Floats

    def subgroups(self, columns: Iterable[int]) -> Subgroups:
        """Those that have a value, as the other rows do."""
        columns = tuple(columns)
        places = [self.columns.index(column) for column in columns]
        codes, place = tk.distinct_rows(self.codes[places].T)
        inside = self.sums.pooled(place)
        outside = inside.rest()
        kept = inside.has_value & outside.has_value & (outside.rows[0] > 0.5)
        kept &= (codes != np.take(self.missing, places)).all(axis=1)
        return Subgroups(
            columns, codes[kept], inside.take(kept), outside.take(kept), np.bincount(place, self.size)[kept]
        )

    def without(self, columns: Sequence[int], codes: Sequence[int]) -> Self:
        kept: NDArray[np.bool_] = np.any(
            [self.codes[self.columns.index(column)] != code for column, code in zip(columns, codes, strict=True)],
            axis=0,
        )
        return replace(self, codes=self.codes[:, kept], sums=self.sums.take(kept), size=self.size[kept])
