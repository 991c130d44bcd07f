"""A table that has been opened, with one usable name for each column."""

import copy
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from fairquality.basics import limits
from fairquality.basics.errors import InputError, unknown
from fairquality.basics.text import fold


@dataclass
class Frame:
    frame: pl.LazyFrame
    """Its columns are named by position, since Polars takes names such as `*` and `^a$` for patterns."""
    header: Sequence[str]
    read_as: dict[str, Any] = field(default_factory=dict)
    first_row: int = 1
    """The number by which people know the first record."""
    has_empty_records: bool | None = None
    parse_once: bool = False
    """Whether it is slow to read again, and small enough to hold."""
    decimals: frozenset[str] = frozenset()
    """The frame's columns that were stored as numbers, and are held as text."""
    durations: frozenset[str] = frozenset()
    """Those that were stored as lengths of time, and are held as seconds."""
    settings: tuple[str, ...] = ()
    """The keys of `read` that apply to its format."""
    name: str = "a data frame"
    fingerprint: Callable[[], str] = str
    columns: dict[str, str] = field(init=False, default_factory=dict)
    ambiguous: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        check_width(len(self.header))
        named: dict[str, list[str]] = defaultdict(list)
        for index, name in enumerate(map(str.strip, self.header)):
            unnamed = re.fullmatch(r"|Unnamed: \d+|__index_level_\d+__", name)
            if unnamed and len(self.header) > 1 and self._says_nothing(index):
                self.read_as.setdefault("unnamed_columns_left_out", []).append(index + 1)
            else:
                named[name or f"column {index + 1}"].append(position(index))
        equal = self._equal({name: twins for name, twins in named.items() if len(twins) > 1})
        for name, twins in named.items():
            if len(twins) == 1 or name in equal:
                self.columns[name] = twins[0]
                continue
            self.ambiguous |= {name}
            free = (f"{name} ({n})" for n in range(1, 2 * len(self.header)) if f"{name} ({n})" not in named)
            self.columns |= zip(free, twins, strict=False)
        if equal:
            self.read_as["equal_columns_read_once"] = equal
        if not self.columns:
            raise InputError("The table has no columns and no rows.")

    def _says_nothing(self, index: int) -> bool:
        """Whether an unnamed column is empty, or is a saved index of distinct whole numbers."""
        cells = pl.col(position(index)).cast(pl.String).str.strip_chars()
        filled = self.frame.select(cells).filter(pl.first() != "")
        if filled.head(1).collect().is_empty():
            return True
        is_index = pl.first().str.contains(r"^\d+$").all() & (pl.first().n_unique() == pl.len())
        could_be_index = index == 0 or self.header[index].startswith("__")
        return could_be_index and bool(filled.select(is_index).collect(engine="streaming").item())

    def counting(self, counts: Sequence[str]) -> "Frame":
        """With a record for each column that counts an outcome: its name as `outcome`, and its cell as `count`."""
        if not counts:
            return self
        folded = {fold(name): name for name in self.columns}
        for name in counts:
            if fold(name) not in folded:
                raise unknown("column", name, self.columns)
        counted = list(dict.fromkeys(folded[fold(name)] for name in counts))
        others = {name: inner for name, inner in self.columns.items() if name not in counted}
        if clash := {"outcome", "count"} & set(map(fold, others)):
            raise InputError(f"`counts` makes a column named '{min(clash)}', but the table has one already.")
        is_filled = pl.any_horizontal(pl.all().cast(pl.String).str.strip_chars() != "")
        frame = pl.concat(
            self.frame.filter(is_filled).select(
                *others.values(), outcome=pl.lit(name), count=pl.col(self.columns[name]).cast(pl.String)
            )
            for name in counted
        )
        source = copy.copy(self)
        source.frame, source.columns = frame, others | {"outcome": "outcome", "count": "count"}
        source.read_as = self.read_as | {"counts": counted}
        return source

    def beside(self, other: "Frame") -> "Frame":
        """With the columns of another frame of the same length."""
        inner = {name: f"given_{column}" for name, column in other.columns.items()}
        added = other.frame.select(pl.col(other.columns[name]).alias(column) for name, column in inner.items())
        joined = copy.copy(self)
        joined.frame, joined.columns = pl.concat([self.frame, added], how="horizontal"), self.columns | inner
        joined.decimals |= {f"given_{column}" for column in other.decimals}
        joined.durations |= {f"given_{column}" for column in other.durations}
        joined.has_empty_records = None if self.has_empty_records else self.has_empty_records
        joined.fingerprint = lambda: f"{self.fingerprint()} and {other.fingerprint()}"
        return joined

    def _equal(self, repeated: dict[str, list[str]]) -> list[str]:
        if not repeated:
            return []
        same = (
            pl.all_horizontal(pl.col(first).cast(pl.String).eq_missing(pl.col(o).cast(pl.String)) for o in others)
            .all()
            .alias(first)
            for first, *others in repeated.values()
        )
        verdicts = self.frame.select(same).collect(engine="streaming").row(0)
        return [name for name, is_same in zip(repeated, verdicts, strict=True) if is_same]


def position(index: int) -> str:
    return f"column_{index}"


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise InputError(f"The table has {columns:,} columns, over the limit of {limits.COLUMNS:,}.")
