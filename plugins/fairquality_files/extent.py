"""Refuses a workbook that would exhaust memory. Its sheets are loaded as full grids, however few cells they have."""

import re
import zipfile
from functools import partial
from pathlib import Path
from typing import IO

from fairquality import InputError
from fairquality.toolkit import limits

_FILLED = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def check_extent(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return  # the older format cannot hold so many cells
    with zipfile.ZipFile(path) as book:
        if sum(part.file_size for part in book.infolist()) > limits.WORKBOOK_BYTES:
            raise InputError(f"Unpacked, it is over the limit of {limits.WORKBOOK_BYTES:,} bytes. Save it as CSV.")
        for part in (part for part in book.infolist() if re.search(r"worksheets/[^/]+\.xml$", part.filename)):
            with book.open(part) as sheet:
                column, row, filled = _furthest(sheet)
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(column)))
            if width * row > max(limits.EMPTY_CELLS, 20 * filled):
                raise InputError(
                    f"A sheet reaches to column {column.decode()} and row {row:,}, but only {filled:,} of its cells "
                    "are filled. Clear the stray cells outside the table, or save it as CSV."
                )


def _furthest(sheet: IO[bytes]) -> tuple[bytes, int, int]:
    """The last column and row with a filled cell, and the number of such cells."""
    column, row, filled, rest = b"", 0, 0, b""
    for block in iter(partial(sheet.read, 1 << 22), b""):
        text, _, rest = (rest[-4096:] + block).rpartition(b"<")
        rest = b"<" + rest
        if cells := _FILLED.findall(text):
            columns, rows = zip(*cells, strict=True)
            column = max({column, *columns}, key=lambda letters: (len(letters), letters))
            row, filled = max(row, *map(int, set(rows))), filled + len(cells)
    return column, row, filled
