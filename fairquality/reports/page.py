"""A report that is not an audit's: a comparison, a study, a simulation."""

import os
from collections.abc import Iterable
from pathlib import Path

from fairquality.errors import InputError
from fairquality.figures import Figure
from fairquality.files import write_whole
from fairquality.register.register import Register
from fairquality.results import Verdict
from fairquality.validation import Model


class Section(Model):
    title: str
    text: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()


class Page(Model):
    title: str
    conclusion: str
    verdict: Verdict | None = None
    sections: tuple[Section, ...] = ()

    def render(self, ending: str, *, plugins: Iterable[object] = ()) -> str | bytes:
        name = ending.lower().removeprefix(".")
        formats = {entry.name: entry for entry in Register(plugins).formats if entry.pages}
        if name not in formats:
            raise InputError(f"This report cannot be written as .{name}. Use .{', .'.join(formats)}.")
        return formats[name].render(self)

    def save(self, path: str | os.PathLike[str], *, plugins: Iterable[object] = ()) -> None:
        """Write it, in the format that the file's ending names."""
        write_whole(Path(path), self.render(Path(path).suffix, plugins=plugins))
