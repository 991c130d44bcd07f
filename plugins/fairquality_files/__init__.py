"""Workbooks and statistical files. Their libraries load only when such a file is read."""

from pathlib import Path

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_files.statistical import READERS, read_statistical


@fq.source(signatures=[b"PK\x03\x04", b"\xd0\xcf\x11\xe0"])
def workbook(path: Path, read: tk.Read) -> tk.Frame:
    from fairquality_files.sheets import read_workbook

    return read_workbook(path, read)


@fq.source(*READERS)
def statistical_file(path: Path, read: tk.Read) -> tk.Frame:
    return read_statistical(path)


@fq.hookimpl
def fairquality_sources() -> list[tk.FileSource]:
    return [workbook, statistical_file]
