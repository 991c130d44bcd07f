"""Where the records of a text file or a sheet begin and end."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, takewhile, zip_longest
from typing import Any

import polars as pl

from fairquality.basics.errors import InputError
from fairquality.basics.text import LIKELY_MISSING, fold
from fairquality.catalog.model import Read
from fairquality.query.dates import date_format
from fairquality.query.numbers import decimal_marks

Row = Sequence[str]
SETTINGS = ("header_row", "first_row", "footer_rows", "names")
"""The keys of `read` that say where the table is."""
HEAD_ROWS = 150
_TOTALS = r"(grand |sub)?totals?|sum|summe|gesamt\w*|insgesamt|totale|totaal|totales|suma|somme"


@dataclass(frozen=True)
class Header:
    names: list[str]
    start: int
    """The index of the first row after the header."""
    read_as: dict[str, Any]
    doubted: Sequence[int] = ()
    """The indexes of the first records, if they look like further headers or units."""


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def extent(row: Row) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell.strip()), default=0)


def find_header(rows: Sequence[Row], read: Read) -> Header:
    """`rows` are the first ones of the file."""
    if not any(map(filled, rows)):
        raise InputError("The file is empty: there are no rows.")
    if read.header_row and (read.header_row > len(rows) or not filled(rows[read.header_row - 1])):
        raise InputError(f"`header_row` is {read.header_row}, but that row is empty or past the end.")
    if read.names and not read.header_row:
        start = next((i for i, row in enumerate(rows) if filled(row) > 1 or len(row) == len(read.names)), 0)
        start += list(map(fold, rows[start])) == list(map(fold, read.names))
        start = read.first_row - 1 if read.first_row else start
        return Header(list(read.names), start, {"header_row": None, "first_row": start + 1})
    at = read.header_row - 1 if read.header_row else _header_index(rows)
    if read.first_row and read.first_row <= at + 1:
        raise InputError(f"`first_row` is {read.first_row}, but the header is in row {at + 1}.")
    start = read.first_row - 1 if read.first_row else at + 1
    doubted = [] if read.first_row else _further_headers(rows, at)
    return Header(list(read.names or rows[at]), start, {"header_row": at + 1, "first_row": start + 1}, doubted)


def _header_index(rows: Sequence[Row]) -> int:
    used = [index for index, row in enumerate(rows) if filled(row)]
    tabular = [index for index in used if filled(rows[index]) > 1]
    if 2 * len(tabular) < len(used) and sum(len(rows[index]) > 1 for index in used) * 2 <= len(used):
        tabular = []  # one column, whatever a few of its cells hold
    at = used[0]
    if tabular:
        extents = Counter(extent(rows[index]) for index in tabular)
        width = max(extents, key=lambda size: (extents[size], size))
        at, wide = tabular[0], next(index for index in tabular if extent(rows[index]) >= width)
        if wide > at and (not filled(rows[wide - 1]) or _Fit.of(rows, wide).is_header):
            at = wide  # the rows above are a title with separators in it
        elif width == 2 and at and extent(rows[at - 1]) == 2 and rows[at][0].strip():
            at -= 1  # an unnamed index and one column
    if _Fit.of(rows, at).is_record:
        raise InputError(
            f"Row {at + 1} looks like a record, not a header. Give the column names with `read: {{names: [...]}}` "
            f"or --names, or confirm the header with `read: {{header_row: {at + 1}}}` or --header-row."
        )
    return at


def _further_headers(rows: Sequence[Row], at: int) -> list[int]:
    """The rows right under the header that fit none of their columns."""
    below = (index for index in range(at + 1, len(rows)) if filled(rows[index]))
    return list(takewhile(lambda index: _Fit.of(rows, index, rows[at]).is_second_header, islice(below, 5)))


def refuse_further_headers(header: Header, rows: Sequence[Row], records: pl.LazyFrame) -> None:
    """A sorted table can start with a record that is unlike the next ones, so all the records have their say."""
    if not header.doubted:
        return
    second, last = header.doubted[0], header.doubted[-1]
    cells = [(index, cell.strip()) for index, cell in enumerate(rows[second][: len(header.names)])]
    again = [pl.nth(index).str.strip_chars() == cell for index, cell in cells if cell not in ("", *LIKELY_MISSING)]
    if records.slice(last + 1 - header.start).filter(pl.any_horizontal(again)).head(1).collect().is_empty():
        raise InputError(
            f"Rows {header.start} and {second + 1} both look like headers. Say where the records begin, with "
            f"`read: {{first_row: {last + 2}}}` or --first-row ({second + 1} if it is a record). If it holds the "
            f"column names, give `read: {{header_row: {second + 1}}}` or --header-row."
        )


def _letters(cell: str) -> str:
    return "".join(filter(str.isalnum, cell)).lower()


def _typed(cell: str) -> bool:
    return bool(decimal_marks(cell) or date_format(cell))


@dataclass
class _Fit:
    """How a row's cells compare with the columns below them."""

    typed: int = 0  # a number or date above others
    odd: int = 0  # a word above numbers or dates
    dashes: int = 0  # a placeholder, as in a row of units
    words: int = 0  # a cell above text
    recurs: int = 0  # … that occurs again below
    novel: int = 0  # … that does not, though the values below repeat
    echoes: int = 0  # the column's name again
    blanks: int = 0

    @classmethod
    def of(cls, rows: Sequence[Row], index: int, header: Row = ()) -> "_Fit":
        fit = cls(blanks=len(rows[index]) - filled(rows[index]))
        if list(rows[index]) != list(header):  # a repeated header has an error of its own
            fit.echoes = sum(
                _letters(cell) == _letters(name) != "" for cell, name in zip(rows[index], header, strict=False)
            )
        below = [row[:200] for row in rows[index + 1 : index + 60] if row != rows[index] or not filled(row)]
        years = sum(bool(re.fullmatch(r"(19|20)\d\d", cell.strip())) for cell in rows[index])
        for cell, *column in zip_longest(rows[index][:200], *below, fillvalue=""):
            values = [value.strip() for value in column if value.strip() not in ("", *LIKELY_MISSING)]
            cell = cell.strip()
            fit.dashes += cell == "-" and cell not in column
            if cell in ("", "NaN", "nan", *LIKELY_MISSING) or not values:
                continue
            if sum(map(_typed, values)) > 0.6 * len(values):
                is_year = years and re.fullmatch(r"(19|20)\d\d", cell) and not re.fullmatch(r"\d{4}", values[-1])
                fit.typed += _typed(cell) and not is_year
                fit.odd += not _typed(cell)
            else:
                fit.words += 1
                fit.recurs += cell in values
                fit.novel += cell not in values and len(values) >= max(8, 2 * len(set(values)))
        return fit

    @property
    def is_header(self) -> bool:
        return not self.recurs and (self.odd > self.typed or (self.novel > 0 and not self.typed))

    @property
    def is_record(self) -> bool:
        if self.typed > self.odd:
            return self.novel <= self.recurs or self.typed > self.novel + self.odd
        return not self.odd and self.words > 1 and 2 * self.recurs > self.words

    @property
    def is_second_header(self) -> bool:
        signs = self.odd + self.novel + self.echoes
        is_one_unit = self.odd and (self.dashes or (self.blanks and not self.words))
        return not self.typed and not self.recurs and bool(signs >= 2 or is_one_unit)


def _names_total(cell: str, *, counts: bool) -> bool:
    return bool(re.fullmatch(f"{_TOTALS}|all|overall|alle" if counts else _TOTALS, fold(cell).rstrip(":")))


def _refuse_leading_total(records: Sequence[Row], header: Header) -> None:
    """Statistical offices put the total first, and it would count everyone twice."""
    first, *others = [row[0] if row else "" for row in records] or [""]
    if _names_total(first, counts=True) and first not in others:
        raise InputError(
            f"Row {header.start + 1} looks like a totals row. Leave it out with "
            f"`read: {{first_row: {header.start + 2}}}` or --first-row, or keep it with {header.start + 1}."
        )


def find_end(tail: Sequence[tuple[int, Row]], head: Sequence[Row], header: Header, read: Read) -> int | None:
    """How many records to keep, if there is a footer. `tail` has the last filled records, with their indexes."""
    if read.counts and not read.first_row:
        _refuse_leading_total(head[header.start :], header)
    if read.footer_rows is not None:
        if not read.footer_rows:
            return None
        header.read_as["footer_rows"] = read.footer_rows
        return tail[-read.footer_rows - 1][0] + 1 if len(tail) > read.footer_rows else 0
    if len(header.names) == 1:
        return None
    longest_footer = min(4, len(tail) - 1)
    for count in range(longest_footer, 0, -1):
        index, row = tail[-count]
        at, word = next((at, cell.strip()) for at, cell in enumerate(row) if cell.strip())
        above = [other[at].strip() for other in head[header.start :][:index] if len(other) > at]
        is_total = _names_total(word, counts=bool(read.counts)) and word not in above
        rest = [other for _, other in tail[-count:]]
        after_gap = index > tail[-count - 1][0] + 1 and len(header.names) > 2
        is_note = after_gap and " " in word and all(filled(other) == extent(other) == 1 for other in rest)
        if is_total or is_note:
            raise InputError(
                f"Row {header.start + index + 1} looks like {'a totals row' if is_total else 'a footnote'}. "
                f"Leave it out with `read: {{footer_rows: {count}}}` or --footer-rows, or keep it with 0."
            )
    return None
