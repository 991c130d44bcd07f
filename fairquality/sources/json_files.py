"""JSON Lines, and JSON arrays of records."""

import glob
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from fairquality.basics.errors import InputError
from fairquality.sources.frame import Frame, check_width, position
from fairquality.sources.memory import typed


def read_json(path: Path, encoding: str) -> Frame:
    with path.open(encoding="utf-8-sig") as file:
        start = file.read(4096).lstrip()
    try:
        if start.startswith("["):
            frame = pl.read_json(path.read_bytes(), infer_schema_length=None).lazy()
        else:
            pattern = glob.escape(str(path))  # Polars takes any name for a pattern
            schema = pl.scan_ndjson(pattern, infer_schema_length=None).collect_schema()
            if all(dtype.is_nested() for dtype in schema.dtypes()) or pl.List(pl.Struct) in schema.dtypes():
                return _slowly(path, encoding)
            frame = pl.scan_ndjson(pattern, schema=dict.fromkeys(schema, pl.String))
            source = typed(frame, format="JSON", encoding=encoding)
            source.decimals = frozenset(position(i) for i, dtype in enumerate(schema.dtypes()) if dtype.is_numeric())
            return source
    except pl.exceptions.PolarsError:
        return _slowly(path, encoding)
    return typed(frame, format="JSON", encoding=encoding)


def _slowly(path: Path, encoding: str) -> Frame:
    """For what Polars refuses: mixed types, NaN, a wrapped array. It also knows the line of an error."""
    values = list(_values(path.read_text(encoding="utf-8-sig")))
    if len(values) == 1 and isinstance(whole := values[0], dict):
        arrays = [part for part in whole.values() if isinstance(part, list) and part and isinstance(part[0], dict)]
        by_column = all(isinstance(part, list | dict) for part in whole.values())
        values = arrays if len(arrays) == 1 else [None] if by_column else values
    records = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if not all(isinstance(record, dict) for record in records):
        raise InputError("The JSON should be an array of records, or one record on each line.")
    names = list(dict.fromkeys(name for record in records for name in record))
    check_width(len(names))

    def text(value: Any) -> str | None:
        return value if value is None or isinstance(value, str) else json.dumps(value)

    columns = {name: pl.Series([text(record.get(name)) for record in records], dtype=pl.String) for name in names}
    return typed(pl.LazyFrame(columns), format="JSON", encoding=encoding)


def _values(text: str) -> Iterator[Any]:
    decoder, space = json.JSONDecoder(), re.compile(r"\S")
    start = space.search(text)
    while start:
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            begins = text.count("\n", 0, start.start()) + 1
            line = getattr(error, "lineno", begins) if begins == 1 else begins
            raise InputError(f"Line {line} is not valid JSON.") from None
        yield value
        start = space.search(text, end)
