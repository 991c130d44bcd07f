"""How a column's cells become groups."""

import difflib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fairquality.basics.errors import InputError
from fairquality.basics.text import LIKELY_MISSING, fold, is_number, tidy
from fairquality.query import dates
from fairquality.query.dataset import Dataset
from fairquality.query.model import Answer
from fairquality.query.parsing import literal

MISSING = "(missing)"
FEW = 20
"""A column with more values than this is a category only if it is declared as one, or plainly is one."""


@dataclass
class Grouping:
    column: str
    sql: str
    names: list[str]
    """The groups in order: the declared ones, then others, then the missing one."""
    declared: int
    codes: dict[Any, int]
    """The group of each value of `sql`."""
    merged: dict[str, tuple[str, ...]] = field(default_factory=dict)
    exact: bool = False
    misspelt: dict[str, str] = field(default_factory=dict)
    """Rare names that are nearly a common one, with that one."""

    @property
    def missing(self) -> int:
        return len(self.names) - 1

    @cached_property
    def _by_spelling(self) -> dict[str, int]:
        return {name if self.exact else fold(name): code for code, name in enumerate(self.names)}

    def is_doubtful(self, name: str) -> bool:
        """Whether the group may be a fault in the data, of which nobody should collect more."""
        if self.declared:
            return name not in self.names[: self.declared]
        return name in (MISSING, *LIKELY_MISSING, *self.misspelt)

    def find(self, name: str) -> int | None:
        return self._by_spelling.get(name if self.exact else fold(name))

    def encode(self, values: pl.Series) -> NDArray[np.int64]:
        """Each value's group. A cell that fits no bin is missing."""
        values = values.cast(pl.String).fill_null("")
        codes = self.codes | {"": self.missing}
        return values.replace_strict(list(codes), list(codes.values()), default=-1, return_dtype=pl.Int64).to_numpy()

    def is_named(self, name: str) -> str:
        """SQL that is true for the rows of this group, false for those of another, and else null."""
        code = self.find(name)
        return self.holds(code) if code in self.codes.values() else f"({self.sql}) <> ({self.sql})"

    @property
    def one_spelling(self) -> str:
        """Like `sql`, but with one value for each group."""
        merged = (f"WHEN {self.holds(self.codes[texts[0]])} THEN {literal(texts[0])}" for texts in self.merged.values())
        return f"CASE {' '.join(merged)} ELSE {self.sql} END" if self.merged else self.sql

    def holds(self, code: int | None) -> str:
        """SQL for the rows of one group."""
        spellings = ", ".join(literal(value) for value, its in self.codes.items() if its == code)
        return f"({self.sql}) IS NULL" if code == self.missing else f"({self.sql}) IN ({spellings})"


def key_sql(dataset: Dataset, column: str) -> str:
    edges = dataset.view.declared(column).bins
    if not edges:
        return dataset.view.cell("text", column)
    has_dates = isinstance(edges[0], date)
    if not has_dates and dataset.view.kind(column) == "date":
        raise InputError(f"Column '{column}' holds dates, so its bins should be dates too, such as 2024-01-01.")
    number = dataset.view.cell("date" if has_dates else "number", column)
    places = (dates.seconds_of(str(edge)) if has_dates else edge for edge in edges)
    below = " ".join(f"WHEN {number} < {place!r} THEN '{code}'" for code, place in enumerate(places))
    return f"CASE {below} WHEN {number} IS NOT NULL THEN '{len(edges)}' END"


def grouping_of(dataset: Dataset, column: str, counts: Answer) -> Grouping:
    """`counts` has each value of the column's `key_sql`, and its people."""
    declared, sql = dataset.view.declared(column), key_sql(dataset, column)
    if declared.bins:
        edges = [str(edge) if isinstance(edge, date) else f"{edge:.12g}" for edge in declared.bins]
        bands = [f"<{edges[0]}", *(f"{low} to <{high}" for low, high in pairwise(edges)), f">={edges[-1]}"]
        return Grouping(column, sql, [*bands, MISSING], len(bands), {str(code): code for code in range(len(bands))})
    view, values = dataset.view, counts[0].drop_nulls()
    commas = view.is_text(column) and values.str.contains(r"^\s*-?\d*,\d+\s*$").any()
    commas = commas and view.kind(column) == "number" and view.decimal(column) == ","

    def shown(value: str) -> str:
        return value if declared.exact else tidy(value.replace(",", ".") if commas else value)

    def identity(value: str) -> str:
        return value if declared.exact else fold(shown(value))

    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for value, people in zip(counts[0].to_list(), counts[1].to_list(), strict=True):
        if value is not None and people:
            spellings[identity(value)][value] = people
    if not declared.values and declared.type != "category" and len(spellings) > FEW:
        _refuse_if_no_category(dataset, column, [seen.total() for seen in spellings.values()])
    names = {identity(value): value for value in declared.values}
    for key in sorted(
        spellings.keys() - names, key=lambda key: (0, float(key), key) if is_number(key) else (1, 0, key)
    ):
        tidied: Counter[str] = Counter()
        for value in sorted(spellings[key]):
            tidied[shown(value)] += spellings[key][value]
        names[key] = tidied.most_common(1)[0][0]
    codes = {value: code for code, key in enumerate(names) for value in spellings.get(key, ())}
    merged = {names[key]: tuple(sorted(spellings[key])) for key in names if len(spellings.get(key, ())) > 1}
    sizes = {names[key]: seen.total() for key, seen in spellings.items()}
    return Grouping(
        column=column,
        sql=sql,
        names=[*names.values(), MISSING],
        declared=len(declared.values),
        codes=codes,
        merged=merged,
        exact=declared.exact,
        misspelt={rare: usual for rare, usual in _misspelt(sizes).items() if rare not in declared.values},
    )


def _misspelt(sizes: dict[str, int]) -> dict[str, str]:
    """Names with digits are codes, which are meant to be alike."""
    words = sorted((name for name in sizes if not any(map(str.isdigit, name))), key=lambda name: (-sizes[name], name))
    found = {}
    for rare in words[-10 * FEW :]:
        common = {fold(name): name for name in words[:FEW] if sizes[name] >= 20 * sizes[rare]}
        letters = "".join(filter(str.isalpha, fold(rare)))
        alike = [name for name in common if name == letters or sorted(name) == sorted(letters)]
        if alike := alike or difflib.get_close_matches(fold(rare), common, n=1, cutoff=0.83):
            found[rare] = common[alike[0]]
    return found


def looks_like_identifier(sizes: list[int]) -> bool:
    return len(sizes) > FEW and 2 * sizes.count(1) > len(sizes)


def _refuse_if_no_category(dataset: Dataset, column: str, sizes: list[int]) -> None:
    category = f"`columns: {{{column}: {{type: category}}}}`"
    if dataset.view.kind(column) == "number":
        raise InputError(
            f"Column '{column}' holds {len(sizes):,} different numbers. Cut it into bands, with -s {column}:25,45 or "
            f"`columns: {{{column}: {{bins: [25, 45]}}}}`, or keep each number as a group with {category}."
        )
    if dataset.view.kind(column) == "date" and looks_like_identifier(sizes):
        raise InputError(
            f"Column '{column}' holds {len(sizes):,} different dates. Cut it into periods, with -s {column}:2024-01-01 "
            f"or `columns: {{{column}: {{bins: [2024-01-01]}}}}`, or derive its YEAR or MONTH."
        )
    if looks_like_identifier(sizes):
        raise InputError(
            f"Column '{column}' looks like an identifier: most of its {len(sizes):,} values occur once, and a report "
            f"would list them. If they really are groups, declare {category}."
        )
