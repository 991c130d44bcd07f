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
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

import polars as pl

from fairquality.basics.errors import InputError, Unreadable, located
from fairquality.basics.files import local
from fairquality.catalog.model import Read
from fairquality.register.register import Register
from fairquality.sources.frame import Frame
from fairquality.sources.memory import from_frame
from fairquality.sources.parquet import files_in
from fairquality.sources.text_files import read_text

_DAMAGE = OSError, EOFError, zlib.error, zipfile.BadZipFile, pl.exceptions.PolarsError


@contextmanager
def opened(table: Any, read: Read, register: Register) -> Iterator[Frame]:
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
                source = _read(path, read, Path(folder), register).counting(read.counts)
            source.name, source.fingerprint = name, digest.result
            yield source
        finally:
            abandoned.set()


@contextmanager
def _unreadable_as_input_error() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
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


def _read(path: Path, read: Read, scratch: Path, register: Register) -> Frame:
    with (files_in(path)[0] if path.is_dir() else path).open("rb") as file:
        start = file.read(64)
    if start.startswith(b"\x1f\x8b") and not path.is_dir():
        return _read(_unpacked(path, scratch), read, scratch, register)
    ending = ".parquet" if path.is_dir() else path.suffix.lower()
    fitting = [source for source in register.file_sources if ending in source.endings]
    fitting += [source for source in register.file_sources if start.startswith(source.signatures)]
    if not fitting:
        return read_text(path, read, scratch)
    try:
        table = fitting[0].read(path, read)
    except (InputError, *_DAMAGE):
        raise
    except Exception as error:
        if register.traceback:
            raise
        why = f"the source {fitting[0].name} raised {type(error).__name__}"  # its message may quote cells
        raise Unreadable(f"Cannot read it: {why}. --traceback shows where.") from None
    if not isinstance(table, Frame):
        table = from_frame(table)
        table.read_as["format"] = fitting[0].name
    return table


def _unpacked(path: Path, scratch: Path) -> Path:
    unpacked = scratch / "unpacked" / path.name.lower().removesuffix(".gz")
    if unpacked.parent.exists():
        raise InputError("It is packed twice. Unpack it once.")
    unpacked.parent.mkdir()
    with gzip.open(path) as packed, unpacked.open("wb") as copy:
        shutil.copyfileobj(packed, copy, 1 << 20)
    return unpacked


def _sha256(files: list[Path], abandoned: Event) -> str:
    digest, block = hashlib.sha256(), memoryview(bytearray(1 << 20))
    for path in files:
        with path.open("rb") as file:
            while not abandoned.is_set() and (size := file.readinto(block)):
                digest.update(block[:size])
    return f"sha256:{digest.hexdigest()}"
