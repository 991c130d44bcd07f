"""Typed tables: Polars, pandas and Arrow frames, and what is read into one."""

import hashlib
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from fairquality.basics.errors import InputError
from fairquality.sources.frame import Frame, check_width, position


def typed(frame: pl.LazyFrame, header: Sequence[str] | None = None, **read_as: Any) -> Frame:
    schema = frame.collect_schema()
    check_width(len(schema))
    columns = (_simple(pl.nth(index), dtype).alias(position(index)) for index, dtype in enumerate(schema.dtypes()))
    decimals, durations = (
        frozenset(position(index) for index, dtype in enumerate(schema.dtypes()) if dtype == kind)
        for kind in (pl.Decimal, pl.Duration)
    )
    return Frame(frame.select(columns), header or schema.names(), read_as, decimals=decimals, durations=durations)


def _simple(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    """Numbers, booleans, dates and text are all that measures know."""
    if dtype.is_integer() or dtype.is_float() or dtype in (pl.Boolean, pl.Date):
        return column
    if isinstance(dtype, pl.Datetime):
        return column.dt.convert_time_zone("UTC").dt.replace_time_zone(None) if dtype.time_zone else column
    if dtype == pl.Duration:
        return column.dt.total_milliseconds() / 1000
    if dtype == pl.Binary:
        return column.bin.encode("hex")
    if dtype.is_nested():
        encoded = pl.struct(column.alias("v")).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
        return pl.when(column.is_not_null()).then(encoded)
    if dtype == pl.Object:
        return column.map_elements(str, return_dtype=pl.String)
    return column.cast(pl.String)


def from_frame(table: Any, header: Sequence[str] | None = None) -> Frame:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(table, pandas.DataFrame):
        table, header = from_pandas(table)
    elif hasattr(table, "column_names") and hasattr(table, "rename_columns"):  # Arrow allows repeated names
        header = table.column_names
        table = pl.DataFrame(table.rename_columns([position(index) for index in range(len(header))]))
    elif isinstance(table, Mapping) or hasattr(table, "__arrow_c_stream__"):
        table = table if isinstance(table, pl.DataFrame) else pl.DataFrame(table, strict=False)
    elif not isinstance(table, pl.LazyFrame):
        raise InputError(f"Cannot audit a {type(table).__name__}. Give a path, or a pandas, Polars or Arrow frame.")
    source = typed(table.lazy(), header, format="frame")
    source.fingerprint = lambda: _fingerprint(source)
    return source


def from_pandas(table: Any) -> tuple[pl.DataFrame, list[str]]:
    check_width(table.shape[1])
    levels = [name for name in table.index.names if name is not None and name not in table.columns]
    columns = [table.index.get_level_values(name).to_series() for name in levels]
    columns += [table.iloc[:, index] for index in range(table.shape[1])]
    frame = pl.DataFrame({position(index): _from_series(series) for index, series in enumerate(columns)})
    return frame, [str(name) for name in [*levels, *table.columns]]


def _from_series(series: Any) -> pl.Series:
    if series.dtype == "category":
        names = _from_series(series.cat.categories.to_series())
        return names.gather(pl.Series(series.cat.codes.to_numpy()).cast(pl.Int64).replace(-1, None))
    if hasattr(series, "sparse"):
        series = series.sparse.to_dense()
    if series.dtype == object and sys.modules["pandas"].api.types.infer_dtype(series) != "string":
        cells = [cell.hex() if isinstance(cell, bytes | bytearray) else cell for cell in series]
        series = type(series)(cells, dtype=object)
    # An object column may mix types, and intervals and periods have no Polars type.
    return pl.Series(pl.from_pandas(series if series.dtype.kind in "biufMm" else series.astype("string")))


def _fingerprint(source: Frame) -> str:
    hashes = (pl.struct(pl.all()).hash(seed).reinterpret(signed=True).sum().alias(str(seed)) for seed in (1, 2))
    sums = source.frame.select(pl.len(), *hashes).collect(engine="streaming").row(0)
    return f"polars-{pl.__version__}-rows:{hashlib.sha256(repr((list(source.header), sums)).encode()).hexdigest()}"
