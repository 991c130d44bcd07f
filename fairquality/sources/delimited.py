"""CSV and its relatives. Every cell is read as text, and no line is dropped or shifted.

Polars pads short lines and can misread stray quotes without a word. So it reads only a file whose every line
was first seen to be regular. Any other is rewritten by the strict `csv` module.
"""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode

import polars as pl

from fairquality.basics import limits
from fairquality.basics.errors import InputError
from fairquality.catalog.model import Read
from fairquality.sources import layout
from fairquality.sources.frame import Frame, check_width, position
from fairquality.sources.layout import Header, Row

_BLOCK = 1 << 16

_MARK = "\ufeff"
"""A byte order mark, which is left in the middle where two files were joined."""


@dataclass
class _Body:
    """The records under the header, in a file that is safe for Polars."""

    path: Path
    skip: int
    length: int
    tail: Sequence[tuple[int, Row]]
    has_empty_records: bool
    ragged: tuple[int, str] | None = None


@dataclass
class _Text:
    path: Path
    separator: str
    spaced: bool

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row, with the line on which it starts."""
        csv.field_size_limit(2**31 - 1)
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.reader(file, delimiter=self.separator, skipinitialspace=self.spaced, strict=True)
            line = 1
            try:
                for row in reader:
                    yield line, row
                    line = reader.line_num + 1
            except csv.Error:
                raise InputError(f"Line {line} is broken: a quote is left open, or has text after it.") from None


def read_delimited(path: Path, read: Read, scratch: Path, ending: str, encoding: str) -> Frame:
    """`path` is in UTF-8, whatever `encoding` it came in."""
    _check_line_length(path)
    with path.open(encoding="utf-8-sig") as file:
        lines = [line for line in file.readlines(_BLOCK) + list(islice(file, 5)) if line.strip()]
    if 100 * sum(line.count("\0") for line in lines) > sum(map(len, lines)):
        raise InputError("The file is not text. Give it the ending of its format, or name its `encoding`.")
    separator = read.separator or _separator(lines, ending)
    divided = [line for line in lines[len(lines) // 2 :] if separator in line]
    spaced = separator == " " or (bool(divided) and all(_is_spaced(line, separator) for line in divided))
    text = _Text(path, separator, spaced)
    numbered = list(islice(text.rows(), layout.HEAD_ROWS + max(read.header_row or 0, read.first_row or 0)))
    head = [row for _, row in numbered]
    check_width(max(map(len, head), default=0))
    if not read.names and _has_row_names(head, lines):
        head[0] = ["", *head[0]]
    header = layout.find_header(head, read)
    first_line = numbered[header.start][0] if header.start < len(head) else None
    keep = 5 + (read.footer_rows or 0)
    plain = _plain(text, header, first_line - 1, keep) if first_line else None
    body = plain or _rewritten(text, header, head, scratch / "rewritten.csv", keep)
    end = layout.find_end(body.tail, head, header, read)
    if body.ragged and (end is None or body.ragged[0] < end):
        raise InputError(body.ragged[1])
    schema = dict.fromkeys(map(position, range(len(header.names))), pl.String)
    frame = pl.LazyFrame(schema=schema)
    if body.length:
        frame = pl.scan_csv(
            body.path, has_header=False, separator=separator, skip_lines=body.skip, schema=schema, glob=False
        ).head(body.length if end is None else end)
    if plain and spaced:
        frame = frame.with_columns(pl.all().str.strip_chars_start(" "))
    layout.refuse_further_headers(header, head, frame)
    read_as = {"format": "text", "encoding": encoding.lower(), "separator": separator, **header.read_as}
    return Frame(frame, header.names, read_as, header.start + 1, body.has_empty_records, path.stat().st_size < 200e6)


def _check_line_length(path: Path) -> None:
    """A line of twice the limit must cross one of these points, and one under the limit is always let through."""
    with path.open("rb") as file:
        for start in range(0, path.stat().st_size - limits.LINE_LENGTH, limits.LINE_LENGTH):
            file.seek(start)
            if len(line := file.readline(limits.LINE_LENGTH)) == limits.LINE_LENGTH and b"\r" not in line:
                raise InputError(f"A line is over the limit of {limits.LINE_LENGTH:,} bytes.")


def _has_row_names(head: list[list[str]], lines: list[str]) -> bool:
    """R starts each record with a name of its own, in quotes, and gives that column no place in the header."""
    records = list(filter(layout.filled, head[1:]))
    return (
        bool(records)
        and all(len(row) == len(head[0]) + 1 for row in records)
        and any(row[-1] for row in records)
        and len({row[0] for row in records}) == len(records)
        and all(line.startswith('"') for line in lines[:2])
    )


def _separator(lines: list[str], ending: str) -> str:
    from clevercsv import Detector

    # A space divides cells only where the ending does not promise another separator.
    candidates = [",", ";", "\t", "|", *([] if ending in (".csv", ".tsv") else [" "])]
    sample = "".join(line[:5000].rstrip("\n").replace("\0", "") + "\n" for line in lines[:60])  # it refuses NUL
    dialect = Detector().detect(sample, delimiters=candidates) if sample else None
    return (dialect and dialect.delimiter) or ("\t" if ending == ".tsv" else ",")


def _is_spaced(line: str, separator: str) -> bool:
    outside_quotes = "_".join(line.rstrip().split('"')[::2]).rstrip(separator)
    return outside_quotes.count(separator) == outside_quotes.count(separator + " ")


def _plain(text: _Text, header: Header, skip: int, keep: int) -> _Body | None:
    """The file itself, if each line is one whole record."""
    mark, line, width = pl.escape_regex(text.separator), pl.col("line"), len(header.names)
    if text.separator == " ":
        return None
    cell = rf'[^"{mark}\r]*' if text.spaced else rf'(?:"(?:[^"\r]|"")*"|[^"{mark}\r]*)'
    if width <= 50:
        regular = line.str.contains(rf"^{cell}(?:{mark}{cell}){{{width - 1}}}$")
    else:  # a counted pattern that long would be slow
        marks = line.str.replace_all('"[^"]*"', "").str.count_matches(text.separator, literal=True)
        regular = line.str.contains(rf"^{cell}(?:{mark}{cell})*$") & (marks == width - 1)
    if width > 1:
        regular &= (line != text.separator.join(header.names)) & ~line.str.starts_with(_MARK)
    empty = line.str.contains(rf'^(?:[\s"{mark}]|NaN|nan)*$')
    try:
        lines = pl.scan_lines(text.path, glob=False).slice(skip)
        facts = lines.select(irregular=(~regular & (line != "")).any(), empties=empty.sum(), count=pl.len())
        irregular, empties, count = facts.collect(engine="streaming").row(0)
        starts_empty = lines.head(1).select(empty).collect().item()
    except (pl.exceptions.PolarsError, ValueError):
        return None
    if irregular or starts_empty:  # Polars takes the number of columns from the first line
        return None
    last = _last_lines(text.path)[-count:]
    rows = list(enumerate(csv.reader(last, delimiter=text.separator), start=count - len(last)))
    tail = [(index, row) for index, row in rows if "".join(row).strip()][-keep:]
    if len(tail) < keep and len(last) < count:
        return None
    length = count if width == 1 else max(index for index, row in rows if row) + 1
    return _Body(text.path, skip, length, tail, empties > count - length)


def _last_lines(path: Path) -> list[str]:
    with path.open("rb") as file:
        start = file.seek(max(0, path.stat().st_size - 16 * _BLOCK))
        return [line.decode() for line in file.readlines()[bool(start) :]]


def _rewritten(text: _Text, header: Header, head: list[list[str]], target: Path, keep: int) -> _Body:
    width = len(header.names)
    usual = mode([len(row) for row in head[header.start :] if layout.filled(row)] or [width])
    tail: deque[tuple[int, Row]] = deque(maxlen=keep)
    ragged, length = None, 0
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=text.separator, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for index, (line, row) in enumerate(islice(text.rows(), header.start, None)):
            row[:1] = [cell.removeprefix(_MARK) for cell in row[:1]]
            if "".join(row).strip():
                tail.append((index, row))
                if not ragged and (len(row) != width or row == header.names) and (fault := _fault(row, header, usual)):
                    ragged = index, f"Line {line} {fault}"
            if width == 1 or len(row) > 1 or layout.filled(row):
                length = index + 1
            writer.writerow(row if len(row) == width else (row + [""] * width)[:width])
    return _Body(target, 0, length, list(tail), True, ragged)


def _fault(row: Row, header: Header, usual: int) -> str | None:
    if row == header.names:
        return "repeats the header. Remove it from the file." if len(row) > 1 else None
    if layout.extent(header.names) <= len(row) == usual and layout.extent(row) <= len(header.names):
        return None  # every line differs from the header by a trailing separator
    return (
        f"has {len(row)} cells where the header has {len(header.names)}. Mend the line, "
        "or set `separator`, `header_row` or `footer_rows` under `read`."
    )
