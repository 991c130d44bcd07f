"""What the core asks of an engine."""

import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import polars as pl

from fairquality.basics import limits
from fairquality.basics.errors import InputError
from fairquality.query.shapes import Content

Storage = Literal["text", "integer", "float", "boolean", "date"]
Facet = Literal["filled", "value", "integer", "text", "key", "number", "date", "span", "truth", "shape"]
STORED_AS: dict[Content, Storage] = {
    "text": "text",
    "number": "float",
    "span": "float",
    "date": "date",
    "truth": "boolean",
}


@dataclass(frozen=True)
class Cell:
    """One way to see a column. All but `filled` are null where the cell is missing or cannot be read that way.

    value: as stored. integer: a whole number, exactly. text: as typed. key: without regard to spelling.
    number: a finite double. date: seconds since 1970, UTC. span: a length of time or a time of day, in seconds.
    truth: 0/1, true/false, yes/no, T/F or Y/N, as a boolean. shape: see `shapes.py`.
    """

    facet: Facet
    column: str
    missing: tuple[str, ...] = ()
    decimal: str = "."
    sign: str | None = None
    """The currency or per cent sign that the column's numbers have."""
    formats: tuple[str, ...] = ()
    first_year: int = 1970
    """The first of the hundred years that two digits can mean."""


@dataclass(frozen=True)
class Window:
    """Among the rows that count and agree in `parts`: whether one came earlier, or else their people."""

    repeats: bool
    parts: tuple[str, ...]
    count: str | None


@dataclass(frozen=True)
class Lookup:
    """The `value` cell (else true) of a row of `other` whose `their_keys` are this row's `keys`. Null if none."""

    keys: tuple[str, ...]
    other: "Engine"
    their_keys: tuple[str, ...]
    value: str | None
    where: str | None = None
    """The rows of `other` that count."""


class Sum(NamedTuple):
    """The sum of `of` (else 1) over the rows where `when` holds (else all)."""

    when: str | None = None
    of: str | None = None


class Product(NamedTuple):
    """The sum, over a query's units, of one of a unit's sums times another. Without `right`, it counts the units in
    which `left` is not 0."""

    left: Sum
    right: Sum | None = None


Answer = list[pl.Series]
"""A series for each of a query's keys, then for each of its values."""


def frame_of(answer: Answer) -> pl.DataFrame:
    """With its columns named by position."""
    return pl.DataFrame({str(index): series for index, series in enumerate(answer)})


@dataclass(frozen=True)
class Query:
    """SELECT keys, values WHERE … GROUP BY keys, over cells. Awaiting it hands it to the planner."""

    engine: "Engine"
    keys: tuple[str, ...]
    values: tuple[Sum | Product | str, ...]
    where: str | None
    unit: str | None = None
    """The cell whose equal values are one unit. All values are then products."""
    among: str | None = None
    """A further condition, which need not take a scan of its own. Engines are given it as a key, or within `where`."""

    @property
    def sums(self) -> list[Sum]:
        """Those that its products are made of."""
        factors = (factor for value in self.values if isinstance(value, Product) for factor in value)
        return list(dict.fromkeys(filter(None, factors)))

    @property
    def expressions(self) -> list[object]:
        return [*self.keys, *self.values, self.unit]

    @property
    def additive(self) -> bool:
        return all(isinstance(value, Sum) for value in self.values)

    def __await__(self) -> Generator[list["Query"], list[Answer | Exception], Answer]:
        [answer] = yield [self]
        if isinstance(answer, Exception):
            raise answer
        return answer


class TooManyGroups(InputError):
    def __init__(self) -> None:
        super().__init__(
            f"Over the limit of {limits.GROUPS:,} groups. Group by fewer columns, give numbers `bins`, "
            "and leave identifiers out."
        )


@dataclass(eq=False)
class Engine(ABC):
    """One table, where it lives. It presents cells, and runs queries on them."""

    name: str
    storage: dict[str, Storage]
    read_as: dict[str, Any] = field(default_factory=dict)
    """How the table was read, for the audit file."""
    settings: tuple[str, ...] = ()
    """The keys of `read` that apply to it, beside those that apply to any table."""
    ambiguous: frozenset[str] = frozenset()
    """Names that several unequal columns share."""
    has_empty_records: bool | None = None
    decimals: frozenset[str] = frozenset()
    """Columns that were stored as numbers, and are held as text to keep all their digits."""
    durations: frozenset[str] = frozenset()
    """Columns that were stored as lengths of time, and are held as seconds."""
    cells: dict[str, Cell] = field(default_factory=dict)
    matches: dict[str, Window | Lookup] = field(default_factory=dict)
    _names: dict[Cell | Window | Lookup, str] = field(default_factory=dict)

    def name_of(self, cell: Cell | Window | Lookup) -> str:
        """The name by which SQL reads this cell. Users' column names never reach an engine's SQL."""
        name = self._names.setdefault(cell, f"cell_{len(self._names)}")
        if isinstance(cell, Cell):
            self.cells[name] = cell
        else:
            self.matches[name] = cell
        return name

    def matches_in(self, expressions: Iterable[object]) -> dict[str, Window | Lookup]:
        return {name: self.matches[name] for name in _names_in(expressions) if name in self.matches}

    def cells_in(self, expressions: Sequence[object]) -> list[str]:
        """The cells that the expressions read, their windows and lookups included."""
        inner = [
            (*m.parts, m.count) if isinstance(m, Window) else m.keys for m in self.matches_in(expressions).values()
        ]
        return [name for name in _names_in([*expressions, *inner]) if name in self.cells]

    @abstractmethod
    def aggregate(self, queries: Sequence[Query]) -> list[Answer]:
        """Run the queries, in one scan if it can. Raises TooManyGroups."""

    def counts(self, cells: Sequence[str]) -> dict[str, dict[str, int]]:
        """The records with each value of the first cell, and of the others if that takes no further scan."""
        [(values, records)] = self.aggregate([Query(self, (cells[0],), (Sum(),), None)])
        return {cells[0]: {value: n for value, n in zip(values, records, strict=True) if value is not None}}

    @abstractmethod
    def rows(self, values: Sequence[str], where: str | None, most: int | None) -> Answer:
        """The first rows, or all."""

    def variety(self, values: Sequence[str], rows: int, most: int) -> Answer:
        """What the first `rows` hold. An engine for which rows are dear may give only `most` distinct ones."""
        return self.rows(values, None, rows)

    @abstractmethod
    def sample(self, values: Sequence[str], where: str | None, most: int, of: int) -> Answer:
        """Up to `most` of the `of` rows, the same ones each time and in whatever order they are stored."""

    @abstractmethod
    def has_repeats(self, cell: str, one_in: int) -> bool:
        """Whether a value occurs twice, among the one in so many values that a hash picks."""

    @abstractmethod
    def derive(self, name: str, sql: str, content: Content) -> None:
        """Add a column that is worked out from cells. A date or a length of time is given as its seconds."""

    @abstractmethod
    def fingerprint(self) -> str:
        """A hash of the content, as "method:digest"."""


def _names_in(expressions: Iterable[object]) -> dict[str, None]:
    return dict.fromkeys(re.findall(r"\bcell_\d+\b", " ".join(map(str, expressions))))
