"""Writing files: whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fairquality.errors import InputError


def refuse_inputs(path: Path, inputs: Iterable[Path]) -> None:
    for other in filter(os.path.exists, inputs):  # unlike Path.exists, it does not raise on a long URL
        if (path.exists() and path.samefile(other)) or other.resolve() in path.resolve().parents:
            raise InputError(f"Will not write {path}: that would change an input. Choose another place.")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is complete."""
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a plain file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        if target.exists() and not private:
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or type(error).__name__}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
