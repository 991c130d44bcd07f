"""Column declarations from a Frictionless Table Schema. Whatever they cannot say is listed, never dropped."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path
from typing import Any

from fairquality import InputError
from fairquality.toolkit import Declaration, dates, fold, local, validate

_CONSTRAINTS = {"minLength": "min_length", "maxLength": "max_length"} | {
    k: k for k in ("required", "unique", "pattern")
}
_DESCRIPTIVE = ("name", "title", "example", "rdfType", "$schema", "categoriesOrdered")
_TRUTHS = {"trueValues": ["true", "True", "TRUE", "1"], "falseValues": ["false", "False", "FALSE", "0"]}
_PATTERNS = {
    ("string", "email"): r"[^@\s]+@[^@\s.]+(?:\.[^@\s.]+)+",
    ("string", "uuid"): r"[0-9a-fA-F]{8}(?:-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}",
    ("string", "uri"): r"[A-Za-z][A-Za-z0-9+.-]*:\S*",
    ("time", "default"): r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[-+]\d\d:?\d\d)?",
    ("yearmonth", "default"): r"\d{4}-(?:0[1-9]|1[0-2])",
}
ReadsAsNumbers = Callable[[str, str], bool]
"""Whether a column's numbers can all be read with a decimal mark, whatever stands around them."""


def declarations(path: Path, reads: ReadsAsNumbers) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The declarations by column, and what the schema says that they cannot."""
    try:
        return _converted(json.loads(local(path).read_bytes()), reads)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a Frictionless Table Schema: JSON with a list of `fields`.") from None


def _converted(schema: dict[str, Any], reads: ReadsAsNumbers) -> tuple[dict[str, dict[str, Any]], list[str]]:
    columns: dict[str, dict[str, Any]] = {}
    lost, missing = [], schema.pop("missingValues", [])
    for each in schema.pop("fields"):
        converted = _Field({"missingValues": missing, **each, **each.get("constraints", {}), "constraints": None})
        converted.convert(reads)
        columns[each["name"]] = converted.declared
        lost += [f"{each['name']}: {key}" for key in converted.lost]
    for name in _names(schema.pop("primaryKey", [])):
        columns[name]["key"] = True
    for names in map(_names, schema.pop("uniqueKeys", [])):
        if len(names) == 1:
            columns[names[0]]["unique"] = True
        else:
            lost.append(f"uniqueKeys: {', '.join(names)}")
    for key in schema.pop("foreignKeys", []):
        ours, theirs = _names(key["fields"]), _names(key["reference"]["fields"])
        if len(ours) == 1:
            columns[ours[0]]["references"] = f"{key['reference'].get('resource') or 'self'}.{theirs[0]}"
        else:
            lost.append(f"foreignKeys: {', '.join(ours)}")
    return columns, [*lost, *(key for key in schema if key not in (*_DESCRIPTIVE, "description"))]


@dataclass
class _Field:
    left: dict[str, Any]
    """The field's keys and constraints. Each is taken out as it is carried over."""
    declared: dict[str, Any] = field(default_factory=dict)

    @property
    def lost(self) -> list[str]:
        keys = [key for key, value in self.left.items() if value is not None and key not in _DESCRIPTIVE]
        return [f"{key} {self.left[key]}" if key in ("type", "format") else key for key in keys]

    def convert(self, reads: ReadsAsNumbers) -> None:
        kind = self.left.get("type", "any")
        form = self.left.get("format", "default").removeprefix("fmt:")
        for key, ours in {**_CONSTRAINTS, "description": "description"}.items():
            self._carry(key, ours, self.left.get(key))
        self._carry("missingValues", "missing", [code for code in _values(self.left["missingValues"]) if code])
        if kind in ("integer", "number", "year"):
            self._number(kind, reads)
        elif kind in ("date", "datetime"):
            self._date(kind, form)
        elif kind == "boolean":
            self._boolean()
        elif kind in ("string", "any") and form == "default":
            self._done("type", "format", type="text" if kind == "string" else None)
        elif (kind, form) in _PATTERNS and "pattern" not in self.declared:
            self._done("type", "format", pattern=_PATTERNS[kind, form])
        for key in ("categories", "enum") if kind != "boolean" else ():
            values = list(dict.fromkeys(_values(self.left.get(key) or [])))
            if len({fold(str(value)) for value in values}) < len(values):
                self.declared["exact"] = True
            self._carry(key, "values", values)

    def _carry(self, key: str, ours: str, value: Any) -> None:
        if value not in (None, []):
            try:
                validate(Declaration, self.declared | {ours: value})
            except InputError:
                return
            self.declared[ours] = value
        self.left.pop(key, None)

    def _done(self, *keys: str, **declared: Any) -> None:
        self.left = {key: value for key, value in self.left.items() if key not in keys}
        self.declared = {key: value for key, value in declared.items() if value is not None} | self.declared

    def _number(self, kind: str, reads: ReadsAsNumbers) -> None:
        group = self.left.get("groupChar") or " "
        decimal = self.left.get("decimalChar") or ("," if group == "." else ".")
        if group not in ",.' " or decimal not in (".", ","):
            return
        if self.left.get("bareNumber") is False and not reads(self.left["name"], decimal):
            return
        is_spelled = kind == "number" or group in ",."
        spelling = ("type", "format", "groupChar", "decimalChar", "bareNumber")
        self._done(*spelling, type="number" if kind == "number" else "integer", decimal=decimal if is_spelled else None)
        for key, ours, step in (("Minimum", "min", 1), ("Maximum", "max", -1)):
            self._carry(key.lower(), ours, self.left.get(key.lower()))
            if kind != "number" and isinstance(bound := self.left.get(f"exclusive{key}"), int):
                self._carry(f"exclusive{key}", ours, bound + step)

    def _date(self, kind: str, form: str) -> None:
        own = {"default": "%Y-%m-%d" if kind == "date" else None, "any": None}.get(form, form)
        if own and not dates.is_whole_date(own):
            return
        self._done("type", "format", type="date", format=own)
        for key, ours in (("minimum", "min"), ("maximum", "max")):
            moment = _moment(str(self.left.get(key, "")), own)
            # A bound here is a whole day.
            if moment and (kind == "date" or (key == "minimum" and moment.time() == time() and not moment.utcoffset())):
                self._carry(key, ours, moment.date().isoformat())

    def _boolean(self) -> None:
        spellings = [str(value) for key, usual in _TRUTHS.items() for value in self.left.get(key, usual)]
        is_usual = self.left.keys().isdisjoint(_TRUTHS)
        pattern = "|".join(re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", spelling) for spelling in spellings)
        self._done("type", "format", *_TRUTHS, type="boolean" if is_usual else "category", pattern=pattern)


def _moment(text: str, form: str | None) -> datetime | None:
    """A bound is written as the field's values are, or else as in ISO 8601."""
    with suppress(ValueError):
        return datetime.strptime(text, form or "%Y-%m-%d")
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None


def _values(items: list[Any]) -> list[Any]:
    return [item["value"] if isinstance(item, dict) else item for item in items]


def _names(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names
