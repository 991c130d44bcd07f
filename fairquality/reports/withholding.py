"""Takes the figures of small groups out of an audit, before any report sees it."""

import re
from typing import Any

from fairquality.results.model import AuditFile, Group, Key, Result, Rows, name_of


def withheld(record: AuditFile) -> AuditFile:
    results, held = (tuple(_result(result, record) for result in each) for each in (record.results, record.held))
    return record.model_copy(update={"results": results, "held": held})


def _result(result: Result, record: AuditFile) -> Result:
    def is_small(people: int | None) -> bool:
        return 0 < (people or 0) < record.suppress_below

    small = {group.key for group in result.groups if is_small(group.n if group.size is None else group.size)}
    # A stratum is a group too.
    if result.within and is_small(result.rows.used + result.rows.left_out):
        hidden = _hidden(result, [_blank(group) for group in result.groups], {})
        return hidden.model_copy(update={"rows": Rows(used=0, left_out=0), "figures": ()})
    if not small:
        return result
    # That a group has no rate tells what all of its people got.
    reason = result.reason and re.sub(r"No rate for .*?: no row", "No rate for some groups: no row", result.reason)
    figures = tuple(
        figure.model_copy(update={"items": tuple(item for item in figure.items if small.isdisjoint(item.reveals))})
        for figure in result.figures
        if small.isdisjoint(figure.reveals)
    )
    result = result.model_copy(update={"reason": reason, "figures": figures})
    groups = [_blank(group) if group.key in small else group for group in result.groups]
    details = _scrubbed(
        {key: item for key, item in result.details.items() if key not in ("parts", "rates_by_part", "range")}, small
    )
    if result.value is not None and _gives_away(result, small, record):
        return _hidden(result, [g if g.key in small else _without(g, "ratio") for g in groups], details)
    # A small group that ties with an extreme may still be the one that the sentence names.
    named = any(
        name_of(g.key) in (result.summary or "") for g in result.groups if g.key in small and g.value is not None
    )
    summary = None if named and record.measures[result.measure].needs != "Counts" else result.summary
    return result.model_copy(update={"groups": tuple(groups), "details": details, "summary": summary})


def _gives_away(result: Result, small: set[Key], record: AuditFile) -> bool:
    """Whether a small group's rate could be worked out from the value and the other groups' rates."""
    if record.measures[result.measure].needs == "Counts":
        return False
    rates = {g.key: g.value for g in result.groups if g.value is not None and not g.details.get("excluded")}
    shown = [rate for key, rate in rates.items() if key not in small]
    hidden = [rate for key, rate in rates.items() if key in small]
    judged = record.syntheses.get(result.params.get("synthesis", "")) or record.measures[result.measure]
    if hidden and shown and judged.extremes_only:
        return min(hidden) < min(shown) or max(hidden) > max(shown)
    return bool(hidden)


def _hidden(result: Result, groups: list[Group], details: dict[str, Any]) -> Result:
    kept = {key: item for key, item in details.items() if not isinstance(item, int | float)}
    blank = dict.fromkeys(["value", "interval", "by_chance", "summary", "rating", "p_value"])
    return result.model_copy(update={**blank, "groups": tuple(groups), "details": {**kept, "withheld": True}})


def _blank(group: Group) -> Group:
    excluded = {"excluded": True} if group.details.get("excluded") else {}
    return Group(key=group.key, n=None, details={"withheld": True, **excluded})


def _without(group: Group, detail: str) -> Group:
    return group.model_copy(update={"details": {k: v for k, v in group.details.items() if k != detail}})


def _scrubbed(item: Any, small: set[Key]) -> Any:
    """In details, a mapping whose `key` or `groups` names a small group loses its figures."""
    if isinstance(item, list):
        return [_scrubbed(part, small) for part in item]
    if not isinstance(item, dict):
        return item

    def is_small(key: Any) -> bool:
        return isinstance(key, list) and tuple(map(str, key)) in small

    if is_small(item.get("key")):
        return {"key": item["key"]}
    if isinstance(groups := item.get("groups"), list) and any(map(is_small, groups)):
        return {"groups": [key for key in groups if not is_small(key)]}
    return {name: _scrubbed(part, small) for name, part in item.items()}
