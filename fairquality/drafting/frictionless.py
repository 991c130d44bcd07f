"""Column declarations from a Frictionless Table Schema."""

import json
from pathlib import Path
from typing import Any

from fairquality.errors import InputError

_TYPES = {"string": "text", "year": "integer", "datetime": "date"} | {
    t: t for t in ("integer", "number", "boolean", "date")
}
_CONSTRAINTS = {
    "minimum": "min",
    "maximum": "max",
    "minLength": "min_length",
    "maxLength": "max_length",
    "enum": "values",
}
_CONSTRAINTS |= {name: name for name in ("required", "unique", "pattern")}


def declarations(path: Path) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """The declarations by column, and what the schema says that they cannot."""
    try:
        return _converted(json.loads(path.read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a Frictionless Table Schema: JSON with a list of `fields`.") from None


def _converted(schema: dict[str, Any]) -> tuple[dict[str, dict[str, Any]], list[str]]:
    columns: dict[str, dict[str, Any]] = {}
    lost = []
    for field in schema["fields"]:
        name, constraints = field["name"], field.get("constraints", {})
        declared = {"type": _TYPES.get(field.get("type", "")), "values": _values(field.get("categories", []))}
        declared |= {_CONSTRAINTS[key]: value for key, value in constraints.items() if key in _CONSTRAINTS}
        declared["format"] = field.get("format") if "%" in field.get("format", "") else None
        declared["missing"] = [
            code for code in _values(field.get("missingValues", schema.get("missingValues", []))) if code
        ]
        declared["description"] = field.get("description")
        if "trueValues" in field or "falseValues" in field:
            declared |= {"type": "category", "values": field.get("trueValues", []) + field.get("falseValues", [])}
        columns[name] = {key: value for key, value in declared.items() if value is not None and value != []}
        lost += [f"{name}: {key}" for key in constraints if key not in _CONSTRAINTS]
    for name in _names(schema.get("primaryKey", [])):
        columns[name]["key"] = True
    for key in schema.get("foreignKeys", []):
        ours, theirs = _names(key["fields"]), _names(key["reference"]["fields"])
        if len(ours) == 1:
            columns[ours[0]]["references"] = f"{key['reference'].get('resource') or 'self'}.{theirs[0]}"
        else:
            lost.append(f"the foreign key {', '.join(ours)}")
    return columns, lost


def _values(items: list[Any]) -> list[Any]:
    return [item["value"] if isinstance(item, dict) else item for item in items]


def _names(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names
