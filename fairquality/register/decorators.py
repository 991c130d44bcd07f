"""Decorators that turn a function into an entry. They register nothing: a plugin holds what it defines."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, TypedDict, Unpack

from fairquality.basics.errors import InputError, located
from fairquality.basics.validation import validate
from fairquality.register.entries import FileSource, Format, Kind, Measure, Metadata, Question, Synthesis, question_of

Function = Callable[..., Any]
_EXAMPLE_NEEDS = {"measure": "fq.Counts", "estimate": "fq.Groups", "rule": "fq.Column"}


class About(TypedDict, total=False):
    """An entry's metadata. `Metadata` says what each key means, and a report calls what is left out "not stated"."""

    name: str
    id: str
    title: str
    aliases: str | Sequence[str]
    description: str
    characteristic: str
    question: Question
    function: str
    phrase: str
    range: tuple[float | None, float | None]
    better: Literal["higher", "lower"] | None
    target_entities: str
    stages: str
    method: str
    references: str | Sequence[str]
    version: str
    misleads: str
    advice: str | None
    wording: Mapping[str, str]
    enforces: str | Sequence[str]
    extremes_only: bool
    in_units: bool
    bare_estimate: bool


def measure(**about: Unpack[About]) -> Callable[[Function], Measure]:
    """A function of a need, such as `Counts`, that returns a number or a `Value`."""
    return lambda function: _measure(function, "measure", about)


def rate(*, synthesis: str = "range", **about: Unpack[About]) -> Callable[[Function], Measure]:
    """A function of outcome counts that returns each group's numerator and denominator."""
    usual = {"characteristic": "fairness", "range": (0, 1)}
    return lambda function: _measure(function, "rate", {**usual, **about}, synthesis=synthesis)


def statistic(*, synthesis: str = "range", **about: Unpack[About]) -> Callable[[Function], Measure]:
    """Any function of outcome counts, such as F1. The counts are arrays, and it returns an array like them."""
    return lambda function: _measure(
        function, "statistic", {"characteristic": "fairness", **about}, synthesis=synthesis
    )


def estimate(*, synthesis: str = "range", **about: Unpack[About]) -> Callable[[Function], Measure]:
    """An async function of `Groups` that returns `Totals`, for a kind of estimate with bounds of its own."""
    return lambda function: _measure(function, "estimate", {"characteristic": "fairness", **about}, synthesis=synthesis)


def rule(**about: Unpack[About]) -> Callable[[Function], Measure]:
    """A function of a `Column` or `Table` that returns a SQL condition. The value is the share that meets it."""
    return lambda function: _measure(function, "rule", {"better": "higher", "range": (0, 1), **about})


def synthesis(*, interval: Function | None = None, **about: Unpack[About]) -> Callable[[Function], Synthesis]:
    """A function of `Estimates` that returns a number or a `Value`. `interval` takes the same parameters."""
    return lambda function: Synthesis(_metadata(function, "synthesis", about), function, interval=interval)


def report_format(ending: str, *, pages: bool = False, register: bool = False) -> Callable[[Function], Format]:
    """A function of a `Report` (or, if asked, of a `Page` or `Register`) that returns a file's text or bytes."""
    return lambda function: Format(ending.lower().removeprefix("."), function, pages, register)


def source(*endings: str, signatures: Sequence[bytes] = ()) -> Callable[[Function], FileSource]:
    """A function of a path and the `read` settings that returns a frame. Files are known by ending or first bytes."""
    dotted = tuple("." + ending.lower().removeprefix(".") for ending in endings)
    return lambda function: FileSource(function.__name__, function, dotted, tuple(signatures))


def _measure(function: Function, kind: Kind, about: Mapping[str, Any], **defaults: Any) -> Measure:
    entry = Measure(_metadata(function, kind, about), function, defaults)
    if kind not in getattr(entry.need, "serves", ()):
        example = _EXAMPLE_NEEDS.get(kind, "fq.Confusion")
        raise InputError(f"The first parameter of {entry.name} should have a need as its type, such as {example}.")
    entry.need.check_entry(entry)
    return replace(entry, meta=entry.meta.model_copy(update={"needs": entry.need.__name__}))


def _metadata(function: Function, kind: Kind, about: Mapping[str, Any]) -> Metadata:
    name = about.get("name", function.__name__)
    given = {"id": name, "name": name, "kind": kind, "title": name.replace("_", " ").capitalize()}
    given["question"] = question_of(about.get("characteristic", ""))
    if description := inspect.getdoc(function):
        given["description"] = " ".join(description.split())
    with located(name):
        return validate(Metadata, {**given, **about})
