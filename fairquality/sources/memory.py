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
    elif isinstance(table, Mapping):
        table = _from_columns(table)
    elif not isinstance(table, pl.DataFrame | pl.LazyFrame):
        table, header = _from_arrow(table)
    source = typed(table.lazy(), header, format="frame")
    source.fingerprint = lambda: _fingerprint(source)
    return source


def _from_columns(columns: Mapping[Any, Any]) -> pl.DataFrame:
    try:
        return pl.DataFrame(columns, strict=False)
    except pl.exceptions.ShapeError:
        raise InputError("The lengths of the columns disagree.") from None


def _from_arrow(table: Any) -> tuple[pl.DataFrame, list[str]]:
    """Anything with the Arrow stream interface. It is read once, and may repeat a name."""
    import pyarrow as pa

    try:
        whole = pa.RecordBatchReader.from_stream(table).read_all()
    except (TypeError, pa.ArrowException):
        raise InputError(
            f"Cannot audit a {type(table).__name__}. Give a path, a pandas or Polars frame, or a table with the Arrow "
            "stream interface."
        ) from None
    return pl.DataFrame(whole.rename_columns(list(map(position, range(whole.num_columns))))), whole.column_names


def from_pandas(table: Any) -> tuple[pl.DataFrame, list[str]]:
    check_width(table.shape[1])
    levels = [name for name in table.index.names if name is not None and name not in table.columns]
    columns = [table.index.get_level_values(name).to_series() for name in levels]
    columns += [table.iloc[:, index] for index in range(table.shape[1])]
    frame = pl.DataFrame({position(index): from_series(series) for index, series in enumerate(columns)})
    return frame, [str(name) for name in [*levels, *table.columns]]


def from_series(series: Any) -> pl.Series:
    if series.dtype == "category":
        names = from_series(series.cat.categories.to_series())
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
