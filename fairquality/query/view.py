"""The table as the catalog declares it: its columns' names, kinds and spellings, and the rows that count."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from fairquality.catalog.model import Data, Declaration
from fairquality.errors import InputError, Lacks, unknown
from fairquality.query import spelling
from fairquality.query.model import Cell, Engine, Facet
from fairquality.query.parsing import literal
from fairquality.text import FALSE, LIKELY_MISSING, TRUE, fold

Kind = Literal["text", "number", "date", "truth"]
_KINDS: dict[str | None, Kind] = {
    **dict.fromkeys(["integer", "number", "float"], "number"),
    **dict.fromkeys(["text", "category"], "text"),
    "date": "date",
    "boolean": "truth",
}
_PEEK_ROWS = 1000


class View:
    def __init__(self, engine: Engine, data: Data, others: Mapping[str, "View"] | None = None) -> None:
        self.engine = engine
        self.others = dict(others or {})
        self.data = data
        self.columns = tuple(engine.storage)
        self.declarations: dict[str, Declaration] = {}
        self.spellings: dict[str, dict[str, Any]] = {}
        """What was inferred about numbers and dates, by column."""
        self._kinds: dict[str, Kind] = {}
        self._cells: dict[tuple[Facet, str], str] = {}
        self._by_folded: dict[str, list[str]] = {}
        for name in self.columns:
            self._by_folded.setdefault(fold(name), []).append(name)

    def find(self, name: str) -> str | None:
        """The column of this name. Letter case and outer spaces count only where they tell two apart."""
        if name in self.engine.ambiguous:
            raise InputError(f"Several columns are named '{name}', and they differ. Use '{name} (1)' or '{name} (2)'.")
        matches = [name] if name in self.engine.storage else self._by_folded.get(fold(name), [])
        return matches[0] if len(matches) == 1 else None

    def column(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            raise unknown("column", name, self.columns)
        return found

    def other(self, name: str) -> "View":
        if name != "self" and name not in self.others:
            raise Lacks(f"the table '{name}': give it with --table {name}=DATA")
        return self.others.get(name, self)

    def declared(self, column: str) -> Declaration:
        return self.declarations.get(column) or _UNDECLARED

    def cell(self, facet: Facet, column: str) -> str:
        """The SQL name of one facet of a column."""
        if (facet, column) not in self._cells:
            declared, as_text = self.declared(column), self.engine.storage[column] == "text"
            cell = Cell(
                "text" if facet == "key" and declared.exact else facet,
                column,
                (*self.data.missing, *declared.missing),
                self.decimal(column) if facet == "number" and as_text else None,
                self.date_formats(column) if facet == "date" and self.engine.storage[column] != "date" else (),
            )
            self._cells[facet, column] = self.engine.name_of(cell)
        return self._cells[facet, column]

    def kind(self, column: str) -> Kind:
        """What the column holds: as declared, else as stored, else as most of its first values read."""
        if column not in self._kinds:
            stated = self.declared(column).type or self.engine.storage[column].replace("text", "")
            self._kinds[column] = _KINDS.get(stated) or _kind_of(self.peek(column))
        return self._kinds[column]

    def peek(self, column: str) -> Sequence[str]:
        """The first values that are not missing."""
        values = self._head[column]
        if values is None:
            where = self.cell("filled", column)
            values = self._head[column] = self.engine.rows([self.cell("text", column)], where, _PEEK_ROWS)[0].to_list()
        return values

    def variety(self, column: str) -> tuple[int, int]:
        """A key that sorts first the columns that start with no gaps and few values."""
        values = self._head[column] or ()
        return -len(values), len(set(values))

    @cached_property
    def _head(self) -> dict[str, list[str] | None]:
        """None for a column that is too sparse at the top to judge."""
        rows = max(100, min(_PEEK_ROWS, 100_000 // len(self.columns)))
        head = self.engine.rows([self.cell("text", column) for column in self.columns], None, rows)
        return {
            column: None if len(cells) == rows and cells.count() < 20 else cells.drop_nulls().to_list()
            for column, cells in zip(self.columns, head, strict=True)
        }

    def decimal(self, column: str) -> str | None:
        """The decimal mark, or None if nothing seen so far has one."""
        values = self.peek(column)
        mark = self.data.read.decimal or spelling.decimal_mark(values)
        if mark is None and (open_ := [v for v in values if re.fullmatch(spelling.EITHER_MARK, v.strip())]):
            separator = self.engine.how.get("separator")
            usual = separator == "," or (separator != ";" and not any("," in value for value in open_))
            mark = self._file_decimal or ("." if usual else None)
            if mark is None:
                raise InputError(
                    f"In column '{column}', the mark in numbers such as 1,234 or 1.234 could be for decimals or "
                    "for thousands. Name the decimal mark with `read: {decimal: ','}` or --decimal."
                )
        if mark == ",":
            self.spellings.setdefault(column, {})["decimal"] = mark
        return mark

    @cached_property
    def _file_decimal(self) -> str | None:
        stored_as_text = (column for column in self.columns if self.engine.storage[column] == "text")
        return spelling.decimal_mark(value for column in stored_as_text for value in self._head[column] or ())

    def date_formats(self, column: str) -> tuple[str, ...]:
        forms = spelling.date_formats(self.peek(column))
        declared = self.declared(column).format
        if not (forms or declared) and self.declared(column).type == "date" and _are_serials(self.peek(column)):
            self.spellings.setdefault(column, {})["dates"] = [spelling.SERIAL]
            return (spelling.SERIAL,)
        if any(map(spelling.can_swap, forms)) and not self._day_first(column, forms):
            forms = list(map(spelling.month_first, forms))
        self.spellings.setdefault(column, {})["dates"] = forms
        return tuple(dict.fromkeys([*filter(None, [declared]), *forms, "%Y-%m-%d"]))

    def _day_first(self, column: str, forms: list[str]) -> bool:
        declared = self.declared(column).format or ""
        if declared.startswith(("%d", "%m")):
            return declared.startswith("%d")
        if self.data.read.day_first is not None:
            return self.data.read.day_first
        # A file may be sorted by date, so the whole column is searched; its other date columns speak last.
        for witness in [column, *(other for other in self.columns if other != column)]:
            if witness == column or (self.engine.storage[witness] == "text" and self.kind(witness) == "date"):
                day, month = (self._any(witness, p) for p in (spelling.DAY_IS_FIRST, spelling.MONTH_IS_FIRST))
                if day != month:
                    return day
                if day:
                    break
        if not day and all(form[2] == "." for form in forms if spelling.can_swap(form)):
            return True
        raise InputError(
            f"In column '{column}', dates such as 01/02/2024 could have the day or the month first. "
            "Say which with `read: {day_first: true}`, --day-first or --month-first."
        )

    def _any(self, column: str, pattern: str) -> bool:
        text = self.cell("text", column)
        return len(self.engine.rows([text], f"REGEXP_LIKE({text}, {literal(pattern)})", 1)[0]) > 0


_UNDECLARED = Declaration.model_construct()


def _are_serials(values: Sequence[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(r"[1-7]\d{4}(\.\d+)?", value)) for value in values) > len(values)


def _kind_of(values: Sequence[str]) -> Kind:
    counts = Counter(value.strip() for value in values if value.strip() not in LIKELY_MISSING)
    half = counts.total() / 2
    if any(re.fullmatch(r"0\d+", value) for value in counts):
        return "text"  # codes, such as 01234
    if sum(n for value, n in counts.items() if spelling.decimal_marks(value)) > half:
        return "number"
    if sum(n for value, n in counts.items() if value.lower() in (*TRUE, *FALSE)) > half:
        return "truth"
    shapes = Counter(re.sub(r"\d", "1", value) for value in counts.elements())
    return "date" if sum(n for shape, n in shapes.items() if spelling.date_format(shape)) > half else "text"
