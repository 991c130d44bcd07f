"""Opens whatever the caller gave, for the length of one audit."""

import gzip
import hashlib
import os
import re
import shutil
import signal
import sys
import zipfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import polars as pl

from fairquality.basics.errors import InputError, Unreadable, located
from fairquality.basics.files import local
from fairquality.basics.text import encoding_of
from fairquality.catalog.model import Read
from fairquality.sources.delimited import read_delimited
from fairquality.sources.frame import Frame
from fairquality.sources.json_files import read_json
from fairquality.sources.memory import from_frame, typed
from fairquality.sources.parquet import files_in, read_parquet
from fairquality.sources.statistical import READERS, read_statistical


@contextmanager
def opened(table: Any, read: Read) -> Iterator[Frame]:
    if not isinstance(table, str | os.PathLike):
        yield from_frame(table).counting(read.counts)
        return
    if re.search(r"://|^\w\w+:/", os.fspath(table)):
        raise InputError("Give a file, a folder, or a postgresql:// URL as text. Other URLs need --engine spark.")
    if re.search(r"(?i)\b(password|host|dbname)\s*=.*\s\w+=|\bpassword\s*=", os.fspath(table)):
        raise InputError("Give a database as a postgresql:// URL.")  # and do not repeat the password as a file's name
    path, abandoned = local(table), Event()
    name = "standard input" if table == "-" else path.name
    with TemporaryDirectory(prefix="fairquality-") as folder, ThreadPoolExecutor(1) as background:
        try:
            with located(name if table == "-" else str(path)), _unreadable_as_input_error():
                path = _rereadable(path, Path(folder))
                files = files_in(path) if path.is_dir() else [path]
                digest = background.submit(_sha256, files, abandoned)
                source = _read(path, files, read, Path(folder)).counting(read.counts)
            source.name, source.fingerprint = name, digest.result
            yield source
        finally:
            abandoned.set()


@contextmanager
def _unreadable_as_input_error() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, pl.exceptions.PolarsError) as error:
        # A library's message may quote cells.
        why = getattr(error, "strerror", None) or f"it is damaged or in another format ({type(error).__name__})"
        raise Unreadable(f"Cannot read it: {why}.") from None


def _rereadable(path: Path, scratch: Path) -> Path:
    """A pipe can be read only once."""
    if str(path) != "-" and not path.is_fifo():
        return path
    if hasattr(signal, "siginterrupt"):  # Polars asks for reads to resume after Ctrl-C, which would then wait for ever
        signal.siginterrupt(signal.SIGINT, True)
    with (
        sys.stdin.buffer if str(path) == "-" else path.open("rb") as pipe,
        (scratch / "input.csv").open("wb") as copy,
    ):
        shutil.copyfileobj(pipe, copy)
    return scratch / "input.csv"


def _read(path: Path, files: list[Path], read: Read, scratch: Path) -> Frame:
    with files[0].open("rb") as file:
        magic = file.read(8)
    if magic.startswith(b"PAR1") or path.is_dir() or path.suffix.lower() == ".parquet":
        return read_parquet(files, partitioned=path.is_dir())
    if magic.startswith(b"\x1f\x8b"):
        unpacked = scratch / "unpacked" / path.name.lower().removesuffix(".gz")
        if unpacked.parent.exists():
            raise InputError("It is packed twice. Unpack it once.")
        unpacked.parent.mkdir()
        with gzip.open(path) as packed, unpacked.open("wb") as copy:
            shutil.copyfileobj(packed, copy, 1 << 20)
        return _read(unpacked, [unpacked], read, scratch)
    if magic.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from fairquality.sources.sheets import read_workbook

        return read_workbook(path, read)
    if magic.startswith(b"ARROW1"):
        return typed(pl.scan_ipc(path, glob=False), format="Arrow")
    if magic.startswith(b"\xff\xff\xff\xff"):
        return typed(pl.read_ipc_stream(path.read_bytes()).lazy(), format="Arrow")
    if path.suffix.lower() in READERS:
        return read_statistical(path)
    return _read_text(path, read, scratch)


def _read_text(path: Path, read: Read, scratch: Path) -> Frame:
    ending, encoding = path.suffix.lower(), (read.encoding or encoding_of(_telling_bytes(path))).lower()
    try:
        if encoding not in ("ascii", "utf-8", "utf-8-sig"):
            with path.open(encoding=encoding) as old, (path := scratch / "utf8").open("w", encoding="utf-8") as new:
                shutil.copyfileobj(old, new)
        with path.open(encoding="utf-8-sig") as file:
            is_json = ending in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', file.read(100))
        return read_json(path, encoding) if is_json else read_delimited(path, read, scratch, ending, encoding)
    except UnicodeError:
        raise InputError(
            f"The file is not text in {encoding}. Name its encoding with `read: {{encoding: ...}}` or --encoding."
        ) from None


def _telling_bytes(path: Path) -> bytes:
    """The first stretch that says something about the encoding."""
    with path.open("rb") as file:
        blocks = iter(partial(file.read, 1 << 16), b"")
        return next((b for b in blocks if not b.isascii() or b[:64].count(0) > 1), b"") + file.readline(1 << 16)


def _sha256(files: list[Path], abandoned: Event) -> str:
    digest, block = hashlib.sha256(), memoryview(bytearray(1 << 20))
    for path in files:
        with path.open("rb") as file:
            while not abandoned.is_set() and (size := file.readinto(block)):
                digest.update(block[:size])
    return f"sha256:{digest.hexdigest()}"
