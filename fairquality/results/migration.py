"""Brings the audit files of earlier releases to the present format. Nothing that they hold is dropped."""

import re
from typing import Any

from fairquality.register.entries import question_of

Json = dict[str, Any]
_PHRASES = {
    "range": "The widest gap between any two groups",
    "ratio": "The lowest {value} of any group over the highest",
}
_TYPED = ("a", "b", "rows_needed", "reversal", "rates_by_part", "rate", "each", "columns", "worst", "parts")


def from_format_1(old: Json) -> Json:
    """Format 1 kept in `details` and in sentences what format 2 has fields for."""
    return old | {
        "format": 2,
        "measures": {name: _metadata(meta) for name, meta in old["measures"].items()},
        "syntheses": {name: _metadata(meta) for name, meta in old["syntheses"].items()},
        "results": [_result(result, old) for result in old["results"]],
        "held": [_result(result, old) for result in old.get("held", ())],
    }


def _metadata(meta: Json) -> Json:
    phrase = _PHRASES.get(meta["name"]) if meta["kind"] == "synthesis" else None
    return meta | {"question": question_of(meta.get("characteristic", "")), "phrase": phrase}


def _result(result: Json, audit: Json) -> Json:
    meta, details = audit["measures"][result["measure"]], result.get("details", {})
    # Any key could mean anything to another plugin's measure.
    is_ours = meta.get("plugin", "").removeprefix("fairquality_") in ("coverage", "fairness", "search", "collection")
    is_gap = "synthesis" in result.get("params", {})
    new = result | {
        "favourable": _favourable(audit),
        "reasons": _reasons(result.get("reason")),
        "groups": [group | {"excluded": _is_excluded(group)} for group in result.get("groups", ())],
    }
    if limit := result.get("limit"):
        new["limit"] = limit | {"is_users": (limit.get("source") or "").startswith("Set ")}
    if meta.get("needs") == "Counts":
        new |= {"group_kind": "size", "lists_all_groups": "groups_not_listed" not in details}
    elif meta.get("needs") == "Labels" and not result.get("uses"):
        new["uses"] = ["label"]
    if all(isinstance(details.get(term), int | float) for term in "ab"):
        new |= {"quotient": {"a": details["a"], "b": details["b"]}, "unprinted": ["a", "b"]}
    return new | _from_details(details, is_gap) if is_ours or is_gap else new


def _from_details(details: Json, is_gap: bool) -> Json:
    new = {
        "unprinted": [name for name in _TYPED if name in details],
        "rows_needed": details.get("rows_needed", ()),
        "group_value": details.get("each"),
        "part": details.get("worst"),
        "parts": [_part(part, details) for part in details.get("parts", ())],
    }
    if is_gap or "rate" in details:
        new["group_kind"] = "share"
    if not is_gap and ("rate" in details or "rows_needed" in details):
        new["lists_all_groups"] = False
    if details.get("reversal"):
        new["headline"] = "Adjusting for the strata reverses who is ahead"
    if "absent" in details:
        new["census"] = {"possible": details["possible"], "absent": details["absent"]}
    return new


def _part(part: Json, details: Json) -> Json:
    rates = details.get("rates_by_part", {}).get(part["name"], ())
    return part | {"groups": [{"value": value, "n": n} for value, n in rates]}


def _is_excluded(group: Json) -> bool:
    return group.get("details", {}).get("excluded") is True


def _favourable(audit: Json) -> str | None:
    declared = audit["catalog"]["resolved"].get("data", {}).get("favourable", "positive")
    return declared if audit["data"].get("knows_favourable", True) else None


def _reasons(sentences: str | None) -> list[Json]:
    """The two that reports treat apart get their codes. The others keep their words."""
    if needs := re.fullmatch(r"(?s)Needs (.*)\.", sentences or ""):
        return [{"code": "needs", "text": needs[1]}]
    reasons: list[Json] = []
    pieces = re.split(r"(?s)No rate for (.*?): no row there counts towards it\.", sentences or "")
    for index, piece in enumerate(pieces):
        if index % 2:
            reasons.append({"code": "no_value", "text": "rate", "groups": [[piece]]})
        elif piece.strip():
            reasons.append({"code": "other", "text": piece.strip()})
    return reasons
