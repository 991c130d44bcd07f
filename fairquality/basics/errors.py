"""The ways in which work stops short. Their messages are shown to users, so they never quote a row."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(Exception):
    """The data, a catalog or an option is wrong. The audit stops."""

    def __init__(self, message: str) -> None:
        super().__init__(without_secrets(message))


class Unreadable(InputError):
    """The table cannot be opened at all."""


class Undefined(Exception):
    """A measure has no value on this data. The message is the reason."""


class Lacks(Exception):
    """A check lacks something that its measure needs. The message names it: "a label"."""


def without_secrets(text: str) -> str:
    """Without the password of any URL in it, however the URL was mistyped, and whatever it was given as."""
    text = re.sub(r"(?<=\w):/+[^\s:/]*:.*@|(?<=\w):(?!\\)\S*@", ":***@", text)
    return re.sub(r"(?i)\b(password|pwd)\s*=\s*(?:'[^']*'|[^\s&;]+)", r"\1=***", text)


def unknown(what: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = {candidate.lower(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    if nearest:
        return InputError(f"Unknown {what} '{name}'. Did you mean '{names[nearest[0]]}'?")
    return InputError(f"Unknown {what} '{name}'. Known: {listed(names.values(), 12) or 'none'}.")


def listed(names: Iterable[object], most: int = 8) -> str:
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


@contextmanager
def located(place: str | None) -> Iterator[None]:
    """Put the file and line in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        if not place:
            raise
        error.args = (without_secrets(f"{place}: {error}"),)
        raise
