"""Workbooks. Every cell is read as text, since typing by the first rows would turn later dirty cells into nulls."""

from datetime import datetime
from pathlib import Path

import fastexcel
import polars as pl

from fairquality import InputError
from fairquality.toolkit import Frame, Read, check_width, layout, listed, position, unknown
from fairquality_files.extent import check_extent


def read_workbook(path: Path, read: Read) -> Frame:
    check_extent(path)
    try:
        book = fastexcel.read_excel(path.read_bytes())
        name, sheet = _chosen(book, read.sheet)
        grid = _cells(book, name, sheet)
        if read.decimal == ",":
            grid = _with_decimal_commas(grid, book, name)
    except fastexcel.FastExcelError as error:
        raise InputError(f"Cannot read it as a workbook ({type(error).__name__}). Is it damaged or locked?") from None
    head = _rows(grid.head(layout.HEAD_ROWS + max(read.header_row or 0, read.first_row or 0)))
    header = layout.find_header(head, read)
    if len(header.names) != grid.width:
        raise InputError(f"`names` has {len(header.names)} names, but the sheet has {grid.width} columns.")
    body = grid.slice(header.start)
    filled = body.with_row_index().filter(pl.any_horizontal(pl.exclude("index").str.strip_chars() != ""))
    last = filled.tail(5 + (read.footer_rows or 0))
    end = layout.find_end(list(zip(last["index"], _rows(last.drop("index")), strict=True)), head, header, read)
    layout.refuse_further_headers(header, head, body.lazy())
    read_as = {"format": "workbook", "sheet": name, **header.read_as}
    return Frame(
        body.slice(0, end).lazy(), header.names, read_as, header.start + 1, settings=("sheet", *layout.SETTINGS)
    )


def _rows(grid: pl.DataFrame) -> list[list[str]]:
    return [[cell or "" for cell in row] for row in grid.rows()]


def _chosen(book: fastexcel.ExcelReader, wanted: str | None) -> tuple[str, fastexcel.ExcelSheet]:
    names = book.sheet_names
    if wanted is not None:
        names = [name for name in names if name.strip().lower() == wanted.strip().lower()]
        if not names:
            raise unknown("sheet", wanted, book.sheet_names)
    sheets = {name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string") for name in names}
    used = [name for name, sheet in sheets.items() if sheet.height and (wanted or sheet.visible == "visible")]
    # Beside a table, a sheet with a few lines in one column holds notes.
    tables = [name for name in used if sheets[name].height > 1 and (sheets[name].width > 1 or sheets[name].height > 20)]
    if len(tables or used) > 1:
        raise InputError(
            f"Several sheets hold data: {listed(tables or used)}. Choose one with `read: {{sheet: NAME}}` or --sheet."
        )
    if not used:
        raise InputError("The workbook is empty: there are no rows.")
    [name] = tables or used
    return name, sheets[name]


def _cells(book: fastexcel.ExcelReader, name: str, sheet: fastexcel.ExcelSheet) -> pl.DataFrame:
    check_width(sheet.width)
    batch, errors = sheet.to_arrow_with_errors()
    columns = [_with_clocks(cells).str.strip_suffix(" 00:00:00") for cells in pl.DataFrame(batch)]
    # The library gives null for an error cell. It is a dirty cell, not a missing one.
    faulty: dict[tuple[int, str], list[int]] = {}
    for error in errors.errors if errors else ():
        row, column = error.offset_position
        faulty.setdefault((column, "#N/A" if "Error(NA)" in error.detail else "#ERROR"), []).append(row)
    for (column, text), rows in faulty.items():
        columns[column] = columns[column].scatter(rows, text)
    # It also cuts numbers to nine decimals, so that nothing shows that 0 was 1e-12.
    numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    for index, exact in enumerate(series.round_sig_figs(15) for series in numbers):
        cut = (columns[index].cast(pl.Float64, strict=False).round_sig_figs(15) != exact).fill_null(False)
        columns[index] = exact.cast(pl.String).zip_with(cut, columns[index])
    return pl.DataFrame({position(index): cells for index, cells in enumerate(columns)})


def _with_clocks(cells: pl.Series) -> pl.Series:
    """The library gives a time of day, or a length of time, as a moment just after the spreadsheets' first day."""
    if not cells.str.contains(r"^(?:1899-12-3|1900-.* (?:0[1-9]|[12]|00:[1-5]))").any():
        return cells
    moments = cells.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", strict=False)
    if (moments.dt.year() > 1900).any():
        return cells
    # Spreadsheets count a 29 February in 1900.
    leap_days = (moments >= datetime(1900, 3, 1)).cast(pl.Int64)
    seconds = (moments - datetime(1899, 12, 31)).dt.total_seconds() + 86400 * leap_days
    clocks = (seconds // 3600).cast(pl.String).str.zfill(2) + moments.dt.to_string(":%M:%S")
    return clocks.zip_with(moments.is_not_null(), cells)


def _with_decimal_commas(grid: pl.DataFrame, book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    """Stored numbers, spelled like the sheet's text, so that 1.125 is not taken for a thousand and more."""
    # Only a stored number or truth can be loaded as a boolean.
    stored = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
    return pl.DataFrame(
        [
            cells.str.replace(".", ",", literal=True).zip_with(truths.is_not_null(), cells)
            for cells, truths in zip(grid, stored, strict=True)
        ]
    )
