"""Any file that no source knows is taken for text: JSON, or delimited cells."""

import re
import shutil
from functools import partial
from pathlib import Path

from fairquality.basics.errors import InputError
from fairquality.basics.text import encoding_of
from fairquality.catalog.model import Read
from fairquality.sources import layout
from fairquality.sources.delimited import read_delimited
from fairquality.sources.frame import Frame
from fairquality.sources.json_files import read_json


def read_text(path: Path, read: Read, scratch: Path) -> Frame:
    ending, encoding = path.suffix.lower(), (read.encoding or encoding_of(_telling_bytes(path))).lower()
    try:
        if encoding not in ("ascii", "utf-8", "utf-8-sig"):
            with path.open(encoding=encoding) as old, (path := scratch / "utf8").open("w", encoding="utf-8") as new:
                shutil.copyfileobj(old, new)
        with path.open(encoding="utf-8-sig") as file:
            is_json = ending in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', file.read(100))
        frame = read_json(path, encoding) if is_json else read_delimited(path, read, scratch, ending, encoding)
        frame.settings = ("encoding",) if is_json else ("encoding", "separator", *layout.SETTINGS)
        return frame
    except UnicodeError:
        raise InputError(
            f"The file is not text in {encoding}. Name its encoding with `read: {{encoding: ...}}` or --encoding."
        ) from None


def _telling_bytes(path: Path) -> bytes:
    """The first stretch that says something about the encoding."""
    with path.open("rb") as file:
        blocks = iter(partial(file.read, 1 << 16), b"")
        return next((b for b in blocks if not b.isascii() or b[:64].count(0) > 1), b"") + file.readline(1 << 16)
