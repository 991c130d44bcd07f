"""What one column seems to be."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any

from fairquality.needs.grouping import FEW
from fairquality.needs.table import Column
from fairquality.query.parsing import literal
from fairquality.text import FALSE, LIKELY_MISSING, TRUE, fold, named_like

_COULD_BE_VALUES = ("na", "none", "unknown", "-", "missing")
_QUANTITIES = "age|amount|count|income|pay|price|salary|score|total|value"
_SENTINELS = (-9999, -999, -99, -9, 999, 9999, 99999)


@dataclass
class Profile:
    name: str
    declaration: dict[str, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    values: dict[str, int] = field(default_factory=dict)
    """The people with each value, if the values are few and repeat."""
    edges: list[float] = field(default_factory=list)
    """Where to cut a column of many numbers into thirds."""


async def profile(column: Column) -> Profile:
    found, kind = Profile(column.name), column.kind
    is_code = f"TEXT({column}) IN ({', '.join(map(literal, LIKELY_MISSING))})"
    rows, filled, distinct = await column.select("COUNT(*)", f"COUNT(TEXT({column}))", f"COUNT(DISTINCT {column})")
    if not filled:
        found.remarks.append("empty")
        return found
    tally = await column.tally(split=[f"CASE WHEN {is_code} THEN TEXT({column}) END"])
    codes = {code: int(n) for code, n in zip(tally.split[0], tally.n, strict=True) if code}
    # Among words, NA may be Namibia and None an answer.
    sure = sorted(code for code in codes if kind != "text" or fold(code) not in _COULD_BE_VALUES)
    found.remarks += [f"does {code} mean missing?" for code in sorted(codes.keys() - set(sure))]
    filled -= sum(codes[code] for code in sure)
    if distinct <= 5 * FEW:
        tally = await column.tally(split=[f"TEXT({column})"])
        found.values = _few_values(
            {t: int(n) for t, n in zip(tally.split[0], tally.n, strict=True) if t and t not in sure}
        )
    is_identifier = distinct == rows > FEW and not named_like(column.name, _QUANTITIES)
    if kind == "number":
        await _numbers(column, found, filled, is_identifier)
    elif kind == "date":
        [first] = await column.select(f"MIN(DATE({column}))")
        found.declaration = {"type": "date"}
        if first is not None:
            year = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=first)).year
            found.declaration["min"] = f"{year:04}-01-01"
    elif found.values and set(map(fold, found.values)) <= {*TRUE, *FALSE}:
        found.declaration = {"type": "boolean"}
    else:
        found.declaration = {"type": "category", "values": sorted(found.values)} if found.values else {"type": "text"}
    if is_identifier and found.declaration["type"] in ("integer", "text"):
        found.declaration["unique"] = True
    found.declaration |= ({"missing": sure} if sure else {}) | ({"required": True} if filled == rows else {})
    found.remarks += [f"{rows - filled:,} missing"] * (filled < rows)
    return found


def _few_values(counts: dict[str, int]) -> dict[str, int]:
    """Under their commonest spellings. Values that do not repeat may be names, and are not listed."""
    spellings: dict[str, str] = {}
    merged: dict[str, int] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        name = spellings.setdefault(fold(text), text.strip())
        merged[name] = merged.get(name, 0) + counts[text]
    repeats = 2 * list(merged.values()).count(1) <= len(merged)
    return merged if len(merged) <= FEW and repeats else {}


async def _numbers(column: Column, found: Profile, filled: int, is_identifier: bool) -> None:
    number = f"NUMBER({column})"
    low, high, numbers, fractions, *thirds = await column.select(
        *(f"{function}({number})" for function in ("MIN", "MAX", "COUNT")),
        f"SUM({number} <> FLOOR({number}))",
        *(f"QUANTILE({number}, {q})" for q in (0.333, 0.667)),
    )
    found.declaration = {"type": "number" if fractions else "integer"}
    found.remarks += [f"{filled - numbers:,} cells are not numbers"] * (numbers < filled)
    if low is None or (is_identifier and not fractions):
        return
    found.declaration |= {"min": _plain(low), "max": _plain(high)}
    found.remarks += [f"does {_plain(end)} mean missing?" for end in (low, high) if end in _SENTINELS]
    found.edges = sorted({_plain(float(f"{edge:.2g}")) for edge in thirds})


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number
