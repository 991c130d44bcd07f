"""A report that is not an audit's: a comparison, a study, a simulation."""

from collections.abc import Iterable
from pathlib import Path

from fairquality.basics.errors import InputError
from fairquality.basics.files import StrPath, write_whole
from fairquality.basics.validation import Model
from fairquality.register.register import Register
from fairquality.results.figures import Figure
from fairquality.results.model import Verdict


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

    def save(self, path: StrPath, *, plugins: Iterable[object] = (), force: bool = False) -> None:
        """Write it, in the format that the file's ending names."""
        write_whole(path, self.render(Path(path).suffix, plugins=plugins), force=force)
