"""The table as the catalog declares it: its columns' names, kinds and spellings, and the rows that count."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from fairquality.basics.errors import InputError, Lacks, unknown
from fairquality.basics.text import fold, is_number
from fairquality.catalog.model import Data, Declaration
from fairquality.query import dates
from fairquality.query.arithmetic import number
from fairquality.query.model import Cell, Engine, Facet, Query, Sum
from fairquality.query.parsing import both, literal
from fairquality.query.shapes import Content, Kind, Shapes

_KINDS: dict[str | None, Kind] = {
    **dict.fromkeys(["integer", "number", "float"], "number"),
    **dict.fromkeys(["text", "category"], "text"),
    "date": "date",
    "boolean": "truth",
}
_SCANS = 3
"""After so many scans for some columns' shapes, one more takes all the rest."""


class View:
    """How a column is read depends on all of its own cells, and on nothing else in the table."""

    def __init__(self, engine: Engine, data: Data, others: Mapping[str, "View"] | None = None) -> None:
        self.engine = engine
        self.others = dict(others or {})
        self.data = data
        self.columns = self.stored_columns = tuple(engine.storage)
        self.sources: dict[str, Sequence[str]] = {}
        """For each derived column, those that it is worked out from."""
        self.among: str | None = None
        """SQL for the rows that meet a check's own `where`."""
        self.declarations: dict[str, Declaration] = {}
        self.chosen: str | None = None
        """SQL for the rows that meet `where`."""
        self.consulted: set[str] = set()
        """The second tables that have been asked for."""
        self.spellings: dict[str, dict[str, Any]] = {}
        """What was inferred about numbers and dates, by column."""
        self._shapes: dict[str, Shapes] = {}
        self._scans = 0
        self._cells: dict[tuple[Facet, str, tuple[str, ...]], str] = {}
        self._respelled: dict[str, tuple[str, ...]] = {}
        self._by_folded: dict[str, list[str]] = {}
        for name in self.columns:
            self._by_folded.setdefault(fold(name), []).append(name)

    def derive(self, name: str, sql: str, content: Content, sources: Sequence[str]) -> None:
        if fold(name) in self._by_folded:
            raise InputError(f"The table has a column '{name}' already. Give the derived one another name.")
        self.engine.derive(name, sql, content)
        if content == "span":
            self.engine.durations |= {name}
        self.columns, self._by_folded[fold(name)], self.sources[name] = (*self.columns, name), [name], sources

    def is_given(self, column: str) -> str:
        """SQL for the rows that a rule on it applies to. A derived cell that its sources fail to give is dirty."""
        filled = self.cell("filled", column)
        if not self.sources.get(column):
            return filled
        return f"({filled} OR {both(*map(self.is_given, self.sources[column]))})"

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
        self.consulted.add(name)
        return self.others.get(name, self)

    def declared(self, column: str) -> Declaration:
        return self.declarations.get(column) or self.data.undeclared

    def cell(self, facet: Facet, column: str, *, without: tuple[str, ...] = ()) -> str:
        """The SQL name of one facet of a column. `without` are further codes for missing."""
        declared = self.declared(column)
        missing = declared.missing if column in self.sources else (*self.data.missing, *declared.missing)
        if missing and facet != "shape" and self.is_text(column):
            missing += self._other_spellings(column, missing)
        missing += without
        if (facet, column, missing) not in self._cells:
            is_spelled = facet == "number" and self.is_text(column)
            formats = self.date_formats(column) if facet == "date" and self.engine.storage[column] != "date" else ()
            cell = Cell(
                facet="text" if facet == "key" and declared.exact else facet,
                column=column,
                missing=missing,
                decimal=self.decimal(column) if is_spelled else ".",
                sign=self.sign(column) if is_spelled else None,
                formats=formats,
                first_year=self._first_year(column, formats),
            )
            self._cells[facet, column, missing] = self.engine.name_of(cell)
        return self._cells[facet, column, missing]

    def _other_spellings(self, column: str, codes: tuple[str, ...]) -> tuple[str, ...]:
        """The code -99 also stands for -99,0 among decimal commas, and 1900-01-01 for 01/01/1900 among dates."""
        if column not in self._respelled:
            self._respelled[column] = ()  # the search itself reads cells
            amounts = [float(code) for code in codes if is_number(code)]
            moments = [seconds for seconds in map(dates.seconds_of, codes) if seconds is not None]
            with suppress(InputError):  # an ambiguous column is refused by whatever reads its values
                if amounts and self.kind(column) == "number" and not self.shapes(column).has_only_plain_numbers:
                    self._respelled[column] = self._texts_of("number", column, amounts)
                elif moments and self.kind(column) == "date":
                    self._respelled[column] = self._texts_of("date", column, moments)
        return self._respelled[column]

    def _texts_of(self, facet: Facet, column: str, values: list[float]) -> tuple[str, ...]:
        among = " OR ".join(f"{self.cell(facet, column)} = {number(value).sql()}" for value in values)
        [(texts, _)] = self.engine.aggregate([Query(self.engine, (self.cell("text", column),), (Sum(),), among)])
        return tuple(sorted(texts))

    def is_text(self, column: str) -> bool:
        """Whether people or a locale spelled the cells. A decimal is held as text only to keep its zeros."""
        return self.engine.storage[column] == "text" and column not in self.engine.decimals

    def content(self, column: str) -> Content:
        """What the column holds: as declared, else as stored, else as most of its cells read."""
        if column in self.engine.durations:
            return "span"
        if declared := _KINDS.get(self.declared(column).type):
            return declared
        return self.shapes(column).content if self.is_text(column) else self._stored(column)

    def _stored(self, column: str) -> Kind:
        return "number" if column in self.engine.decimals else _KINDS[self.engine.storage[column]]

    def kind(self, column: str) -> Kind:
        """The same for measures, to which a stored length of time is its seconds."""
        content = self.content(column)
        if content == "span":
            return "number" if column in self.engine.durations else "text"
        return content

    def shapes(self, column: str) -> Shapes:
        if column not in self._shapes:
            self._scans += 1
            others = self.columns if self._scans > _SCANS else filter(self._is_measured, self.columns)
            likely = [other for other in others if self.is_text(other) and other not in (column, *self._shapes)]
            cells = {self.cell("shape", name): name for name in (column, *likely)}
            self._shapes |= {cells[cell]: Shapes(counts) for cell, counts in self.engine.counts(list(cells)).items()}
        return self._shapes[column]

    def _is_measured(self, column: str) -> bool:
        """Whether the catalog says that it will be read as a number or a date."""
        declared = self.declared(column)
        bounded = declared.bins or declared.min is not None or declared.max is not None
        roles = (self.data.outcome, self.data.score, self.data.count, self.data.weight)
        return bool(bounded or declared.type in ("integer", "number", "date") or column in roles)

    def may_be_long(self, column: str) -> bool:
        """Whether it may hold whole numbers that a double cannot tell apart."""
        if self.engine.storage[column] == "text":
            return self.shapes(column).has_long_integers
        return self.engine.storage[column] == "integer"

    def sign(self, column: str) -> str | None:
        sign = self.shapes(column).sign if self.is_text(column) else None
        if sign:
            self.spellings.setdefault(column, {})["sign"] = sign
        return sign

    def decimal(self, column: str) -> str:
        mark = self.declared(column).decimal or self.data.read.decimal or self._evident_decimal(column)
        if mark is None:
            raise InputError(
                f"In column '{column}', the mark in numbers such as 1,234 or 1.234 could be for decimals or "
                "for thousands. Name the decimal mark with the column's `decimal`, with `read: {decimal: ','}` "
                "or with --decimal."
            )
        if mark == ",":
            self.spellings.setdefault(column, {})["decimal"] = mark
        return mark

    def _evident_decimal(self, column: str) -> str | None:
        shapes = self.shapes(column)
        dots, commas = (shapes.marked(mark, telling=True) + shapes.grouped(mark) for mark in ".,")
        open_dots, open_commas = (shapes.marked(mark, telling=False) for mark in ".,")
        separator = self.engine.read_as.get("separator")
        if commas > dots:
            # One slip, such as 1,5, must not make thousands of every 1.250.
            is_slip = (separator != ";" and open_dots > commas) or (separator == "," and open_commas > commas)
            has_stored_numbers = self.engine.read_as.get("format") in ("workbook", "JSON") and dots + open_dots
            return None if is_slip or has_stored_numbers else ","
        if dots or not (open_dots or open_commas):
            return "."
        if open_dots and (shapes.sign not in (None, "%") or column == self.find(self.data.count or "")):
            return None  # money seldom has three decimals, and a count never
        return "." if separator == "," or (separator != ";" and not open_commas) else None

    def date_formats(self, column: str) -> tuple[str, ...]:
        forms, declared = self.shapes(column).date_formats, self.declared(column).format
        if declared:
            forms = [form for form in forms if form != dates.SERIAL]
        if any(map(dates.can_swap, forms)) and not self._day_first(column, forms):
            forms = list(map(dates.month_first, forms))
        self.spellings.setdefault(column, {})["dates"] = forms
        return tuple(dict.fromkeys([*filter(None, [declared]), *forms, "%Y-%m-%d"]))

    def _first_year(self, column: str, forms: tuple[str, ...]) -> int:
        short = [
            f"^\\s*{dates.date_pattern(form.partition('%y')[0])}[4-6][0-9]([^0-9]|$)" for form in forms if "%y" in form
        ]
        if not self.data.read.first_year and short and self._any(column, "|".join(short)):
            raise InputError(
                f"In column '{column}', a year such as 65 could be 1965 or 2065. Name the first year that two digits "
                "can mean, with `read: {first_year: 1930}` or --first-year."
            )
        return self.data.read.first_year or Cell.first_year

    def _day_first(self, column: str, forms: list[str]) -> bool:
        declared = self.declared(column).format or ""
        if declared.startswith(("%d", "%m")):
            return declared.startswith("%d")
        if self.data.read.day_first is not None:
            return self.data.read.day_first
        day, month = (self._any(column, pattern) for pattern in (dates.DAY_IS_FIRST, dates.MONTH_IS_FIRST))
        if day != month:
            return day
        if not day and all(form[2] == "." for form in forms if dates.can_swap(form)):
            return True
        raise InputError(
            f"In column '{column}', dates such as 01/02/2024 could have the day or the month first. Say which with "
            "the column's `format`, or for all columns with `read: {day_first: true}`, --day-first or --month-first."
        )

    def _any(self, column: str, pattern: str) -> bool:
        text = self.cell("text", column)
        return len(self.engine.rows([text], f"REGEXP_LIKE({text}, {literal(pattern)})", 1)[0]) > 0
