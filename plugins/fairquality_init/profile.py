"""What one column seems to be. It declares only what all of the column's cells meet, and remarks on the rest."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Any

from fairquality import Column, InputError
from fairquality.toolkit import FALSE, FEW, LIKELY_MISSING, TRUE, Sum, Unreadable, fold, listed, literal, named_like

_COULD_BE_VALUES = ("na", "none", "unknown", "-", "missing")
_QUANTITIES = "age|amount|count|income|pay|price|salary|score|total|value"
_SENTINEL = r"-9+|9{3,}(\.\d+)?"


@dataclass
class Profile:
    name: str
    declaration: dict[str, Any] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    distinct: int = 0
    values: dict[str, int] = field(default_factory=dict)
    """The people with each value, if the values are few and repeat."""
    edges: list[float] = field(default_factory=list)
    """Where to cut a column of many numbers into thirds."""


async def profile(column: Column) -> Profile:
    found = Profile(column.name)
    rows, filled, found.distinct = await column.select(
        "COUNT(*)", f"COUNT(TEXT({column}))", f"COUNT(DISTINCT {column})"
    )
    if not filled:
        found.remarks.append("empty")
        return found
    text = f"TRIM(TEXT({column}))"
    codes = await _records_by(
        column, f"CASE WHEN {text} IN ({', '.join(map(literal, LIKELY_MISSING))}) THEN {text} END"
    )
    # Among words, NA may be Namibia and None an answer.
    sure = sorted(code for code in codes if column.kind != "text" or fold(code) not in _COULD_BE_VALUES)
    found.remarks += [f"does {code} mean missing?" for code in sorted(codes.keys() - set(sure))]
    filled -= sum(codes[code] for code in sure)
    spellings = await _records_by(column, f"TEXT({column})") if found.distinct <= 5 * FEW else {}
    spellings = {text: n for text, n in spellings.items() if fold(text) not in map(fold, sure)}
    found.values = _few_values(spellings)
    is_identifier = found.distinct == rows > FEW and not named_like(column.name, _QUANTITIES)
    try:
        if column.kind == "number":
            await _numbers(column, found, filled)
        elif column.kind == "date":
            await _dates(column, found, filled)
        else:
            _words(column, found, spellings)
    except Unreadable:
        raise
    except InputError as ambiguity:  # the rest of the draft is still of use
        found.remarks.append(str(ambiguity))
    if is_identifier and found.declaration.get("type") in ("integer", "text") and not await _repeats(column):
        found.declaration["unique"] = True
        found.remarks = [remark for remark in found.remarks if not remark.startswith("seen")]
    if sure:
        found.declaration["missing"] = sure
    if filled < rows:
        found.remarks.append(f"{rows - filled:,} missing")
    elif not any(remark.endswith("mean missing?") for remark in found.remarks):
        found.declaration["required"] = True
    return found


async def _records_by(column: Column, sql: str) -> dict[str, int]:
    texts, records = await column.dataset.query([column.dataset.bind(sql)], [Sum()])
    return {text: n for text, n in zip(texts, records, strict=True) if text}


async def _repeats(column: Column) -> bool:
    return bool(column.data.count or (await column.count(f"REPEATS({column})"))[0])


def _few_values(counts: dict[str, int]) -> dict[str, int]:
    """Under their commonest spellings. Values that do not repeat may be names, and are not listed."""
    spellings: dict[str, str] = {}
    merged: dict[str, int] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        name = spellings.setdefault(fold(text), text.strip())
        merged[name] = merged.get(name, 0) + counts[text]
    repeats = 2 * list(merged.values()).count(1) <= len(merged)
    return merged if len(merged) <= FEW and repeats else {}


def _words(column: Column, found: Profile, spellings: dict[str, int]) -> None:
    keys = set(map(fold, found.values))
    if keys and keys <= {*TRUE, *FALSE} and keys != {"f"}:
        found.declaration["type"] = "boolean"
    elif not found.values:
        # Declared text is ordered alphabetically, which would be wrong for any numbers, dates or times among it.
        holds = column.dataset.view.shapes(column.name).contents
        if not (holds["number"] or holds["date"] or holds["span"]):
            found.declaration["type"] = "text"
    elif odd := {text: n for text, n in spellings.items() if text not in found.values}:
        found.declaration["type"] = "category"
        found.remarks.append(
            f"`values: [{', '.join(sorted(found.values))}]` would not fit the {sum(odd.values()):,} cells "
            f"spelled {listed(map(repr, sorted(odd)))}"
        )
    else:
        found.declaration |= {"type": "category", "values": sorted(found.values)}


def _declare_type(found: Profile, kind: str, unfit: int) -> None:
    if unfit > 0:
        found.remarks.append(f"`type: {kind}` would not fit {unfit:,} cells; add it, and --failures lists them")
    else:
        found.declaration["type"] = kind


async def _numbers(column: Column, found: Profile, filled: int) -> None:
    number = f"NUMBER({column})"
    low, high, numbers, fractions, *thirds = await column.select(
        *(f"{function}({number})" for function in ("MIN", "MAX", "COUNT")),
        f"SUM({number} <> FLOOR({number}))",
        *(f"QUANTILE({number}, {q})" for q in (0.333, 0.667)),
    )
    _declare_type(found, "number" if fractions else "integer", filled - numbers)
    if low is None:
        return
    # Another sample of the same data will have other ends, so they are no requirement.
    found.remarks.append(f"seen from {_rounded(low, ROUND_FLOOR)} to {_rounded(high, ROUND_CEILING)}")
    ends = dict.fromkeys(f"{end:.12g}" for end in (low, high))
    found.remarks += [f"does {end} mean missing?" for end in ends if re.fullmatch(_SENTINEL, end)]
    edges = {float(f"{edge:.2g}") for edge in thirds}
    found.edges = sorted(int(edge) if edge.is_integer() else edge for edge in edges if low < edge <= high)


def _rounded(end: float, outwards: str) -> str:
    """To two digits, since the end itself is somebody's value."""
    return f"{float(Context(prec=2, rounding=outwards).create_decimal(repr(end))):.12g}"


async def _dates(column: Column, found: Profile, filled: int) -> None:
    dates, *ends = await column.select(*(f"{function}(TIMESTAMP({column}))" for function in ("COUNT", "MIN", "MAX")))
    _declare_type(found, "date", filled - dates)
    if dates:
        first, last = ((datetime.fromtimestamp(0, UTC) + timedelta(seconds=end)).year for end in ends)
        found.remarks.append(f"seen from {first} to {last}")
