"""Parquet files and folders."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from fairquality.basics.errors import InputError
from fairquality.sources.frame import Frame
from fairquality.sources.memory import typed

LAKES = {"_delta_log": "Delta Lake", "metadata/*.metadata.json": "Iceberg", ".hoodie": "Hudi"}
"""What marks a folder as a table whose files include the rows that were replaced or deleted."""


def lake_error(kind: str) -> InputError:
    return InputError(
        f"This is part of a {kind} table, whose files also hold rows that were replaced or deleted. "
        "Open it with that format's own library, and audit the frame or an export."
    )


def refuse_lakes(folder: Path) -> None:
    for marker, kind in LAKES.items():
        if any(folder.rglob(marker)) or any(any(above.glob(marker)) for above in folder.resolve().parents):
            raise lake_error(kind)


def files_in(folder: Path) -> list[Path]:
    refuse_lakes(folder)
    shown = (path for path in folder.rglob("*") if not any(part[0] in "._" for part in path.relative_to(folder).parts))
    if files := sorted(filter(Path.is_file, shown)):
        return files
    raise InputError("The folder holds no Parquet files.")


def read_parquet(files: list[Path], *, partitioned: bool) -> Frame:
    """Parts that were written at different times may have wider types, or more columns."""
    alike: dict[str, list[Path]] = defaultdict(list)
    for path in files:
        alike[str(pl.scan_parquet(path, glob=False).collect_schema()) if len(files) > 1 else ""].append(path)
    parts = [pl.scan_parquet(paths, glob=False, hive_partitioning=partitioned) for paths in alike.values()]
    return typed(pl.concat(parts, how="diagonal_relaxed") if len(parts) > 1 else parts[0], format="Parquet")
