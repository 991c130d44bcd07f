"""Takes the figures of small groups out of an audit, before any report sees it."""

import math
from typing import Any

from fairquality.results.model import AuditFile, Group, Key, Result, Rows, Shortfall, name_of
from fairquality.results.reasons import Reason


def withheld(record: AuditFile) -> AuditFile:
    results, held = (tuple(_result(result, record) for result in each) for each in (record.results, record.held))
    return record.model_copy(update={"results": results, "held": held})


def _result(result: Result, record: AuditFile) -> Result:
    def is_small(people: int | None) -> bool:
        return 0 < (people or 0) < record.suppress_below

    if result.unprinted:
        printed = {name: item for name, item in result.details.items() if name not in result.unprinted}
        result = result.model_copy(update={"details": printed})
    # A stratum is a group too.
    if result.within and is_small(result.rows.used + result.rows.left_out):
        everyone = {group.key for group in result.groups}
        hidden = _hidden(_without(result, everyone))
        return hidden.model_copy(update={"rows": Rows(used=0, left_out=0), "figures": (), "details": {}})
    small = {group.key for group in result.groups if is_small(_behind(group, result))}
    if not small:
        return result
    if result.value is not None and _gives_away(result, small, record):
        return _hidden(_without(result, small))
    # A small group that ties with an extreme may still be the one that a measure's own sentence names.
    valued = (name_of(group.key) for group in result.groups if group.key in small and group.value is not None)
    if result.group_kind != "size" and any(name in (result.summary or "") for name in valued):
        result = result.model_copy(update={"summary": None})
    return _without(result, small)


def _behind(group: Group, result: Result) -> int | None:
    """The people whom a group's figures are of. A mean of the one who has a value is that person's own."""
    if result.group_kind != "number" or not (group.n and group.size and group.people):
        return group.people
    return math.ceil(group.people * group.n / group.size)


def _without(result: Result, small: set[Key]) -> Result:
    """With nothing of these groups but their names."""
    figures = tuple(
        figure.model_copy(update={"items": tuple(item for item in figure.items if small.isdisjoint(item.reveals))})
        for figure in result.figures
        if small.isdisjoint(figure.reveals)
    )
    return result.with_reasons(
        [_reason(reason, small) for reason in result.reasons],
        groups=tuple(_blank(group) if group.key in small else group for group in result.groups),
        figures=figures,
        parts=(),
        reversal=result.reversal if small.isdisjoint(result.reversal or ()) else None,
        rows_needed=tuple(Shortfall(key=n.key, rows=None) if n.key in small else n for n in result.rows_needed),
        details=_scrubbed(result.details, small),
    )


def _reason(reason: Reason, small: set[Key]) -> Reason:
    if reason.code in ("no_value", "undefined"):  # that a group has no rate tells what all of its people got
        return reason.model_copy(update={"groups": ()})
    if reason.code == "more_rows" and not small.isdisjoint(reason.groups):  # and so do the rows that it needs
        return Reason.of("tiny", sorted(small))
    return reason


def _gives_away(result: Result, small: set[Key], record: AuditFile) -> bool:
    """Whether a small group's value could be worked out from the result's and the other groups'."""
    if result.group_kind == "size":
        return False
    values = {g.key: g.value for g in result.groups if g.value is not None and not g.excluded}
    shown = [value for key, value in values.items() if key not in small]
    hidden = [value for key, value in values.items() if key in small]
    if hidden and shown and record.judged_by(result).extremes_only:
        return min(hidden) < min(shown) or max(hidden) > max(shown)
    return bool(hidden)


def _hidden(result: Result) -> Result:
    """Without its value, and without the groups' details, which may be relative to a small group."""
    blank = dict.fromkeys(["value", "interval", "by_chance", "summary", "rating", "p_value", "quotient"])
    kept = {name: item for name, item in result.details.items() if not isinstance(item, int | float)}
    groups = tuple(group.model_copy(update={"details": {}}) for group in result.groups)
    return result.model_copy(update={**blank, "groups": groups, "details": kept, "withheld": True})


def _blank(group: Group) -> Group:
    return Group(key=group.key, n=None, excluded=group.excluded, withheld=True)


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
