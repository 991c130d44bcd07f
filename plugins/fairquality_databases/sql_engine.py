"""What PostgreSQL and Spark share: the planner's queries as SQL statements."""

import hashlib
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from fairquality import InputError, Lacks
from fairquality.toolkit import (
    STORED_AS,
    Answer,
    Content,
    Engine,
    Lookup,
    Product,
    Query,
    Sum,
    TooManyGroups,
    Window,
    check_width,
    limits,
)
from fairquality_databases.dialect import Dialect
from fairquality_databases.sql_cells import Cells, Stored

_WIDE = 800
"""PostgreSQL takes 1,664 values in a row, so more than half as many are handled in parts."""


class SqlEngine(Engine):
    dialect: Dialect
    row_hash: str
    """A function of any number of values that gives 64 bits."""

    def __init__(
        self, name: str, session: Any, relation: str, columns: list[tuple[str, Stored]], read_as: dict[str, Any]
    ):
        check_width(len(columns))
        self.session, self.relation, self.stored = session, relation, dict(columns)
        self._derived: dict[str, Stored] = {}
        if not columns or len(self.stored) < len(columns):
            raise InputError(f"{name} should have columns, each with a name of its own.")
        super().__init__(
            name=name,
            storage={column: stored.storage for column, stored in columns},
            read_as=read_as,
            decimals=frozenset(column for column, stored in columns if stored.type == "decimal"),
            durations=frozenset(column for column, stored in columns if stored.is_duration),
        )

    @abstractmethod
    def run(self, sql: str) -> Answer: ...

    def aggregate(self, queries: Sequence[Query]) -> list[Answer]:
        return list(map(self._aggregated, queries))

    def rows(self, values: Sequence[str], where: str | None, most: int | None) -> Answer:
        return self.run(self._select(values, where) + ("" if most is None else f" LIMIT {most}"))

    def variety(self, values: Sequence[str], rows: int, most: int) -> Answer:
        return self.run(f"SELECT DISTINCT * FROM ({self._select(values, None)} LIMIT {rows}) AS head LIMIT {most}")

    def sample(self, values: Sequence[str], where: str | None, most: int, of: int) -> Answer:
        if of <= most:
            return self.rows(values, where, None)
        # Equal rows are numbered, so that each has a hash of its own.
        names = ", ".join(f"value_{index}" for index in range(len(values)))
        numbered = f"SELECT *, ROW_NUMBER() OVER (PARTITION BY {names} ORDER BY 1) AS nth"
        order = self.row_hash.format(f"{names}, nth")
        rows = f"({numbered} FROM ({self._select(values, where)}) AS everyone) AS numbered"
        return self.run(f"SELECT {names} FROM {rows} ORDER BY {order} LIMIT {most}")

    def has_repeats(self, cell: str, one_in: int) -> bool:
        picked = f" WHERE {self.row_hash.format(cell)} % {one_in} = 0" if one_in > 1 else ""
        sql = f"SELECT COUNT(DISTINCT {cell}) < COUNT({cell}) AS repeats FROM {self._view([cell], None)}{picked}"
        return bool(self.run(sql)[0].item())

    def derive(self, name: str, sql: str, content: Content) -> None:
        value = self.dialect.translate(sql, self._cells_in([sql]))
        if content == "date":
            self._derived[name] = Stored(self._as_column(self.dialect.timestamp(value)), "timestamp")
        else:
            column = self._as_column(self.dialect.typed(value, content))
            self._derived[name] = Stored(column, STORED_AS[content], content == "span")
        self.storage[name] = STORED_AS[content]

    def _as_column(self, sql: str) -> str:
        """What a query writes wherever it reads a derived value."""
        return sql

    def fingerprint(self) -> str:
        values = [f"{stored.sql}, {stored.sql} IS NULL" for stored in self.stored.values()]
        if len(values) > _WIDE:
            values = [self.row_hash.format(", ".join(values[at : at + _WIDE])) for at in range(0, len(values), _WIDE)]
        row = self.row_hash.format(", ".join(values))
        total = f"CAST(SUM(CAST({row} AS DECIMAL(38, 0))) AS {self.dialect.string})"
        sums = [series.item() for series in self.run(f"SELECT COUNT(*) AS n, {total} AS h FROM {self.relation} AS t")]
        return f"{self.dialect.name}-rows:{hashlib.sha256(repr((list(self.stored), sums)).encode()).hexdigest()}"

    def _aggregated(self, query: Query) -> Answer:
        keys = [f"key_{index}" for index in range(len(query.keys))]
        named = [f"{self.dialect.translate(sql)} AS {key}" for sql, key in zip(query.keys, keys, strict=True)]
        keyed = f"SELECT {', '.join(['*', *named])} FROM {self._view(query.expressions, query.where)}"
        if query.unit:
            sums = (f"{self._value(value)} AS sum_{index}" for index, value in enumerate(query.sums))
            keyed = (
                f"SELECT {', '.join([*keys, *sums])} FROM ({keyed}) AS keyed GROUP BY {', '.join([*keys, query.unit])}"
            )
        totals = (self._product(v, query.sums) if isinstance(v, Product) else self._value(v) for v in query.values)
        values = [f"{sql} AS value_{index}" for index, sql in enumerate(totals)]
        grouping = f" GROUP BY {', '.join(keys)} LIMIT {limits.GROUPS + 1}" if keys else ""
        answer = self.run(f"SELECT {', '.join([*keys, *values])} FROM ({keyed}) AS keyed{grouping}")
        if len(answer[0]) > limits.GROUPS:
            raise TooManyGroups
        return answer

    def _product(self, product: Product, sums: list[Sum]) -> str:
        left, *right = (f"CAST(sum_{sums.index(factor)} AS {self.dialect.double})" for factor in product if factor)
        return f"COALESCE(SUM({left} * {right[0]}), 0)" if right else f"COUNT(NULLIF({left}, 0))"

    def _value(self, value: Sum | str) -> str:
        if isinstance(value, str):
            return self.dialect.translate(value)
        when, of = (part and self.dialect.translate(part) for part in value)
        among = f" FILTER (WHERE {when})" if when else ""
        return f"COALESCE(SUM(CAST({of} AS {self.dialect.double})){among}, 0)" if of else f"COUNT(*){among}"

    def _select(self, values: Sequence[str], where: str | None) -> str:
        named = (f"{self.dialect.translate(sql)} AS value_{index}" for index, sql in enumerate(values))
        return f"SELECT {', '.join(named) or '1 AS one'} FROM {self._view(values, where)}"

    def _view(self, expressions: Sequence[object], where: str | None) -> str:
        """The rows that count, with the cells that the expressions read."""
        cells = (f"{sql} AS {name}" for name, sql in self._cells_in(expressions).items())
        # The condition's cells are not selected, since PostgreSQL allows only so many columns.
        among = f" WHERE {self.dialect.translate(where, self._cells_in([where]))}" if where else ""
        view = f"(SELECT {', '.join(cells) or '1 AS one'} FROM {self.relation} AS t{among}) AS v"
        for name, match in self.matches_in(expressions).items():
            if isinstance(match, Lookup):
                view = f"(SELECT v.*, o.found AS {name} FROM {view} LEFT JOIN {self._joined(match)}) AS v"
            else:
                view = f"(SELECT *, {self._window(match)} AS {name} FROM {view}) AS v"
        return view

    def _cells_in(self, expressions: Sequence[object]) -> dict[str, str]:
        wanted = {name: self.cells[name] for name in self.cells_in(expressions)}
        stored = self.stored | self._derived
        return {name: Cells(self.dialect, cell, stored[cell.column]).sql for name, cell in wanted.items()}

    def _window(self, window: Window) -> str:
        each = list(map(self.dialect.translate, window.parts))
        parts = self.dialect.together(each) if len(each) > _WIDE else ", ".join(each)
        if window.repeats:
            return f"ROW_NUMBER() OVER (PARTITION BY {parts} ORDER BY 1) > 1"
        people = f"SUM({window.count})" if window.count else "COUNT(*)"
        return f"CAST({people} OVER (PARTITION BY {parts}) AS {self.dialect.double})"

    def _joined(self, lookup: Lookup) -> str:
        other = lookup.other
        if not (isinstance(other, SqlEngine) and other.session is self.session):
            raise Lacks("a second table on the same engine, since rows are matched where they live")
        is_truth = lookup.value and other.cells[lookup.value].facet == "truth"
        found = f"{'BOOL_AND' if is_truth else 'MIN'}({lookup.value})" if lookup.value else "TRUE"
        view = other._view([*lookup.their_keys, lookup.value or ""], lookup.where)
        names = [f"their_{index}" for index in range(len(lookup.keys))]
        keys = (f"{self.dialect.translate(key)} AS {name}" for key, name in zip(lookup.their_keys, names, strict=True))
        keyed = f"SELECT *, {', '.join(keys)} FROM {view}"
        on = self.dialect.same(list(map(self.dialect.translate, lookup.keys)), [f"o.{name}" for name in names])
        listing = ", ".join(names)
        return f"(SELECT {listing}, {found} AS found FROM ({keyed}) AS keyed GROUP BY {listing}) AS o ON {on}"
