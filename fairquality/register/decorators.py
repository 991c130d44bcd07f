"""Decorators that turn a function into an entry. They register nothing: a plugin holds what it defines."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from fairquality.basics.errors import InputError, located
from fairquality.basics.validation import validate
from fairquality.register.entries import FileSource, Format, Measure, Metadata, Synthesis

Function = Callable[..., Any]


def measure(**about: Any) -> Callable[[Function], Measure]:
    """A function of a need, such as `Counts`, that returns a number or a `Value`."""
    return lambda function: _measure(function, "measure", about)


def rate(*, synthesis: str = "range", **about: Any) -> Callable[[Function], Measure]:
    """A function of outcome counts that returns each group's numerator and denominator."""
    about = {"characteristic": "fairness", "range": (0, 1)} | about
    return lambda function: _measure(function, "rate", about, synthesis=synthesis)


def rule(**about: Any) -> Callable[[Function], Measure]:
    """A function of a `Column` or `Table` that returns a SQL condition. The value is the share that meets it."""
    about = {"better": "higher", "range": (0, 1)} | about
    return lambda function: _measure(function, "rule", about)


def synthesis(*, interval: Function | None = None, **about: Any) -> Callable[[Function], Synthesis]:
    """A function of `Rates` that returns a number or a `Value`. `interval` takes the same parameters."""
    return lambda function: Synthesis(_metadata(function, "synthesis", about), function, interval=interval)


def report_format(ending: str, *, pages: bool = False, register: bool = False) -> Callable[[Function], Format]:
    """A function of a `Report` (or, if asked, of a `Page` or `Register`) that returns a file's text or bytes."""
    return lambda function: Format(ending.lower().removeprefix("."), function, pages, register)


def source(*endings: str, signatures: Sequence[bytes] = ()) -> Callable[[Function], FileSource]:
    """A function of a path and the `read` settings that returns a frame. Files are known by ending or first bytes."""
    dotted = tuple("." + ending.lower().removeprefix(".") for ending in endings)
    return lambda function: FileSource(function.__name__, function, dotted, tuple(signatures))


def _measure(function: Function, kind: str, about: dict[str, Any], **defaults: Any) -> Measure:
    entry = Measure(_metadata(function, kind, about), function, defaults)
    if kind not in getattr(entry.need, "serves", ()):
        example = {"measure": "fq.Counts", "rate": "fq.Confusion", "rule": "fq.Column"}[kind]
        raise InputError(f"The first parameter of {entry.name} should have a need as its type, such as {example}.")
    return replace(entry, meta=entry.meta.model_copy(update={"needs": entry.need.__name__}))


def _metadata(function: Function, kind: str, about: dict[str, Any]) -> Metadata:
    name = about.get("name", function.__name__)
    given = {"id": name, "name": name, "kind": kind, "title": name.replace("_", " ").capitalize()}
    if description := inspect.getdoc(function):
        given["description"] = " ".join(description.split())
    with located(name):
        return validate(Metadata, given | about)
