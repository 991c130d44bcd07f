"""The one guard that every writer uses. A file is written whole or not at all, and never over someone's table."""

import filecmp
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fairquality.basics.errors import InputError, without_secrets

StrPath = str | os.PathLike[str]
_DOCUMENTS = (".html", ".jsonld", ".md", ".pdf")
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xml")


def local(path: StrPath) -> Path:
    """With ~ as the home folder, as in a shell."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on ~nobody)


def refuse_inputs(path: StrPath, inputs: Iterable[StrPath]) -> None:
    """Not even `force` lets an input be changed. Standard input is `-`."""
    path = local(path)
    if without_secrets(str(path)) != str(path):
        raise InputError(f"Cannot write {path}: give a file, not a URL.")
    for other in inputs:
        with suppress(OSError, ValueError):  # what does not exist is not in danger
            known = os.fstat(0) if other == "-" else local(other).stat()
            if local(other).resolve() in path.resolve().parents or os.path.samestat(known, path.stat()):
                raise InputError(f"Will not write {path}: that would change an input. Choose another place.")


@contextmanager
def replacing(path: StrPath, *, force: bool = False, private: bool = False, is_data: bool = False) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is complete.

    A file that could be a table is replaced only if it begins as the new one does, which shows that fairquality
    wrote it. If the new one `is_data` that anyone might hold, the two must be equal.
    """
    refuse_inputs(path, ())
    target = local(path).resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a plain file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        if target.exists() and not private:
            shutil.copymode(target, draft)
        yield draft
        if not force and _could_be_table(target) and not _is_ours(target, draft, is_data):
            raise InputError(
                f"Will not write {path}: it could be a table, and is not an earlier file of this kind. "
                "Choose another name, or replace it with --force (`force=True`)."
            )
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or type(error).__name__}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: StrPath, content: str | bytes, *, force: bool = False, is_data: bool = False) -> None:
    with replacing(path, force=force, is_data=is_data) as draft:
        draft.write_bytes(content.encode(errors="backslashreplace") if isinstance(content, str) else content)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(1 << 20)


def _could_be_table(path: Path) -> bool:
    if not path.exists() or path.suffix.lower() in _DOCUMENTS or not (start := _start_of(path)):
        return False
    first, second, *_ = [*start.splitlines(), b""]
    has_columns = any(0 < first.count(mark) == second.count(mark) for mark in b",;\t|")
    return path.suffix.lower() in _TABLES or has_columns or b"\0" in start


def _is_ours(old: Path, new: Path, is_data: bool) -> bool:
    return filecmp.cmp(old, new, shallow=False) if is_data else _heading(old) == _heading(new)


def _heading(path: Path) -> object:
    """What all files of one kind have in common: their columns, their first two keys, or their root element."""
    start = _start_of(path)
    if start.startswith(b"PAR1"):
        import polars as pl

        with suppress(pl.exceptions.PolarsError), path.open("rb") as file:
            return list(pl.read_parquet_schema(file))
    if keys := re.match(rb'\{\s*("\w+"):\s*(?:\d+|"(?:[^"\\]|\\.)*"),\s*("\w+")', start):
        return keys.groups()
    if root := re.match(rb"(?:<\?xml[^>]*>)?\s*<(\w+)", start):
        return root.groups()
    return start.splitlines()[:1]
