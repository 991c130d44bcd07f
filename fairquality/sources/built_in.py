"""The binary formats that the core reads, as a plugin like any other."""

from pathlib import Path

import polars as pl

from fairquality.catalog.model import Read
from fairquality.register.decorators import source
from fairquality.sources.frame import Frame
from fairquality.sources.memory import typed
from fairquality.sources.parquet import files_in, read_parquet


@source(".parquet", signatures=[b"PAR1"])
def parquet(path: Path, read: Read) -> Frame:
    return read_parquet(files_in(path) if path.is_dir() else [path], partitioned=path.is_dir())


@source(signatures=[b"ARROW1"])
def arrow(path: Path, read: Read) -> Frame:
    return typed(pl.scan_ipc(path, glob=False), format="Arrow")


@source(signatures=[b"\xff\xff\xff\xff"])
def arrow_stream(path: Path, read: Read) -> Frame:
    return typed(pl.read_ipc_stream(path.read_bytes()).lazy(), format="Arrow")
