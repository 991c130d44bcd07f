"""YAML as plain data: every scalar stays text, and every item remembers its line."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from fairquality.basics import limits
from fairquality.basics.errors import InputError
from fairquality.basics.text import encoding_of
from fairquality.basics.validation import Location

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass
class Document:
    name: str | None
    content: Any = None
    lines: dict[Location, int] = field(default_factory=dict)

    def place(self, path: Location) -> str | None:
        """The file and line of the item at `path`, or of the nearest one around it."""
        while path and path not in self.lines:
            path = path[:-1]
        return f"{self.name}, line {self.lines[path]}" if path else self.name


def read_document(path: Path, name: str | None = None) -> Document:
    document = Document(name or str(path))
    try:
        with path.open("rb") as file:
            raw = file.read(limits.CATALOG_BYTES + 1)
        if len(raw) > limits.CATALOG_BYTES:
            raise InputError(f"{document.name} is over the limit of {limits.CATALOG_BYTES:,} bytes.")
        text = raw.decode("ascii" if raw.isascii() and b"\0" not in raw else encoding_of(raw))
        _Builder(document, yaml.parse(text, _LOADER)).build()
    except OSError as error:
        raise InputError(f"Cannot read {document.name}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{document.name}, line {line}: not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, UnicodeError):
        raise InputError(f"{document.name} is not a text file.") from None
    return document


class _Builder:
    """Works from parser events, so that depth and aliases are bounded before anything is built."""

    def __init__(self, document: Document, events: Iterator[Any]) -> None:
        self.document = document
        self.events = events
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.items = 0

    def build(self) -> None:
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                if self.document.content:
                    raise self.error(event, "a second YAML document; a file holds one")
                self.document.content = self.node(event, ()) or None

    def error(self, event: Any, problem: str) -> InputError:
        return InputError(f"{self.document.name}, line {event.start_mark.line + 1}: {problem}.")

    def node(self, event: Any, path: Location) -> Any:
        if len(path) > limits.CATALOG_DEPTH:
            raise self.error(event, f"nested deeper than the limit of {limits.CATALOG_DEPTH}")
        self.document.lines.setdefault(path, event.start_mark.line + 1)
        before, size = self.items, 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(event, f"the alias *{event.anchor} has no finished anchor above it")
            value, size = self.anchors[event.anchor]
        elif isinstance(event, yaml.ScalarEvent):
            value = event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.node(item, (*path, index)) for index, item in enumerate(self.children())]
        else:
            value = self.mapping(path)
        self.items += size
        if self.items > limits.CATALOG_ITEMS:
            raise self.error(event, f"over the limit of {limits.CATALOG_ITEMS:,} items, aliases included")
        if event.anchor:
            self.anchors[event.anchor] = value, self.items - before
        return value

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, path: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        key: Any
        for key in self.children():
            if not hasattr(key, "value"):
                raise self.error(key, "a key should be plain text")
            if key.value in mapping:
                raise self.error(key, f"the key '{key.value}' is repeated")
            self.document.lines[(*path, key.value)] = key.start_mark.line + 1
            event = next(self.events)
            value = self.node(event, (*path, key.value))
            unset = isinstance(event, yaml.ScalarEvent) and not event.style and value in ("", "~", "null")
            mapping[key.value] = None if unset else value
        merged = mapping.pop("<<") if isinstance(mapping.get("<<"), dict) else {}
        return merged | mapping
