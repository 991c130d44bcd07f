"""Column declarations as SQL conditions."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk


class QualityKeys(fq.ColumnKeys):
    precision: int | None = Field(None, ge=0, le=100, description="Digits after the decimal mark.")
    max_age: float | None = Field(None, ge=0, description="Days, counted back from `as_of`.")
    term: str | None = Field(None, description="The column's entry in a glossary or a shared vocabulary.")


def stated(column: fq.Column) -> QualityKeys:
    return column.declared.of(QualityKeys)


def about(event: str = "", advice: str = "", *, bad: bool = False) -> dict[str, Any]:
    """The metadata of a measure of a table's values. `bad` is for one that counts faults."""
    wording = {"wording": {"event": event, "higher_is": "worse" if bad else "better"}} if event else {}
    return wording | {
        "better": "lower" if bad else "higher",
        "range": (0, 1),
        "advice": advice or None,
        "target_entities": "a data file's records and items",
        "stages": "data collection, data processing, data use",
        "method": "Count over every record that has what the measure reads.",
    }


def all_of(conditions: Iterable[str]) -> str:
    return " AND ".join(f"({condition})" for condition in conditions)


def listing(parts: Iterable[object]) -> str:
    return ", ".join(map(str, parts))


def matches(column: fq.Column, pattern: str) -> str:
    return f"TEXT({column}) ~ {tk.literal(f'^(?:{pattern})$')}"


def one_of(column: fq.Column, values: Iterable[str]) -> str:
    """Text as typed, but 1.0 is 1 and TRUE is true."""
    texts = listing(map(tk.literal, values))
    if column.storage == "boolean":
        return f"TEXT({column}) IN ({texts.lower()})"
    has_digits = any(character.isdigit() for character in texts)
    return f"{column} IN ({texts})" if has_digits and column.kind == "number" else f"TEXT({column}) IN ({texts})"


def well_formed(column: fq.Column) -> list[str]:
    declared, length = column.declared, f"LENGTH(TEXT({column}))"
    types = {
        "integer": f"NUMBER({column}) = FLOOR(NUMBER({column}))",
        "number": f"NUMBER({column}) IS NOT NULL",
        "date": f"TIMESTAMP({column}) IS NOT NULL",
        "boolean": f"TRUTH({column}) IS NOT NULL",
    }
    conditions = [
        types.get(declared.type or ""),
        declared.values and one_of(column, declared.values),
        declared.pattern and matches(column, declared.pattern),
        declared.min_length is not None and f"{length} >= {declared.min_length}",
        declared.max_length is not None and f"{length} <= {declared.max_length}",
    ]
    return [condition for condition in conditions if isinstance(condition, str) and condition]


def in_range(column: fq.Column) -> list[str]:
    low, high, conditions = column.declared.min, column.declared.max, []
    if low is not None:
        conditions.append(
            f"TIMESTAMP({column}) >= '{low}'" if isinstance(low, date) else f"NUMBER({column}) >= {low!r}"
        )
    if high is not None:  # a last day includes its afternoon
        conditions.append(
            f"TIMESTAMP({column}) - 1 < '{high}'" if isinstance(high, date) else f"NUMBER({column}) <= {high!r}"
        )
    return conditions


def keys(table: fq.Table) -> list[fq.Column]:
    return [column for column in table.columns if column.declared.key]


def single_records(table: fq.Table) -> None:
    if table.data.count:
        raise fq.Lacks("a row for each record, not a `count` column")
