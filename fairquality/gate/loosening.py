"""Changes to a catalog that make a check easier to pass. They fail the gate, until a new audit is accepted."""

import math
from typing import Any

from fairquality.basics.errors import listed
from fairquality.basics.text import fold
from fairquality.catalog.model import Catalog
from fairquality.reports import wording as w
from fairquality.results.model import AuditFile, Result
from fairquality.stats.gaps import Options


def loosening(old: Result, new: Result, before: AuditFile, after: AuditFile) -> str | None:
    if not old.limit or _is_the_releases(old, before, after):
        return None
    if not new.limit:
        return f"Its limit, {w.limit_of(old.limit)}, was removed."
    if (old.severity, new.severity) == ("fail", "warn"):
        return "It was loosened: it only warns now."
    if old.verdict == "fail" and new.verdict != "fail" and (changed := _own_keys_changed(old, new)):
        return f"It no longer fails, but its own {listed(changed)} has changed."
    if old.verdict == "fail" and new.verdict != "fail" and _is_rewritten(new.measure, before, after):
        return "It no longer fails, but its measure has been rewritten."
    (old_min, old_max), (new_min, new_max) = (_ends(result) for result in (old, new))
    if new_min < old_min or new_max > old_max:
        return f"Its limit was loosened, from {w.limit_of(old.limit)} to {w.limit_of(new.limit)}."
    if old.interval and (old.limit.judge, new.limit.judge) == ("interval", "value"):
        return "Its limit was loosened: the value is judged, and no longer the whole interval."
    for name, option in Options.model_fields.items():  # each lets more through as it rises
        was, now = (result.params.get(name, option.default) for result in (old, new))
        if new.synthesis and now > was:
            return f"It was loosened: `{name}` rose from {was:g} to {now:g}."
    keys = after.measures[new.measure].enforces
    was, now = _declared(before, old, keys), _declared(after, new, keys)
    for column, key in was:
        if column and _allows_more(key, was[column, key], now.get((column, key))):
            return f"Its declaration was loosened: the `{key}` of {column}."
    if (old.verdict, new.verdict) == ("fail", "pass") and was != now:
        return "It passes only now that the declaration has changed."
    if old.verdict == "fail" and new.verdict != "fail" and (changed := redefined(before, after)):
        return f"It no longer fails, but the audits differ in {listed(f'`{key}`' for key in changed)}."
    return None


def redefined(before: AuditFile, after: AuditFile) -> list[str]:
    """The changed keys that say who counts and what is good. A new prediction or score is a new model instead."""
    old, new = (
        record.catalog.resolved.get("data", {}) | {"unit": record.data.unit and record.data.unit.column}
        for record in (before, after)
    )
    defaults = dict.fromkeys(["where", "label", "outcome", "weight", "count", "unit", "missing", "derive"])
    defaults["favourable"] = "positive"
    changed = [key for key, usual in defaults.items() if (old.get(key) or usual) != (new.get(key) or usual)]
    was, now = before.catalog.resolved, after.catalog.resolved
    sections = sorted((was.keys() | now.keys()) - Catalog.model_fields.keys())  # those of plugins
    return changed + [key for key in sections if was.get(key) != now.get(key)]


def _is_rewritten(measure: str, before: AuditFile, after: AuditFile) -> bool:
    """Outside of a release: a plugin file's hash has changed, or the function has, under one version."""
    old, new = before.measures[measure], after.measures[measure]
    was, now = before.plugins.get(old.plugin, ""), after.plugins.get(new.plugin, "")
    return old.function != new.function if was == now else now.startswith("sha256:")


def _own_keys_changed(old: Result, new: Result) -> list[str]:
    return [f"`{key}`" for key in ("where", "label", "favourable") if old.own.get(key) != new.own.get(key)]


def _allows_more(key: str, was: Any, now: Any) -> bool:
    if key == "values":
        return bool(was) and not (now and set(now) <= set(was))
    if not key.startswith(("min", "max")) or was is None:
        return False
    if now is None or isinstance(was, str) != isinstance(now, str):
        return True
    return bool(now < was if key.startswith("min") else now > was)


def _ends(result: Result) -> tuple[float, float]:
    assert result.limit
    low, high = result.limit.min, result.limit.max
    return -math.inf if low is None else low, math.inf if high is None else high


def _is_the_releases(old: Result, before: AuditFile, after: AuditFile) -> bool:
    """Whether both audits took the check, untouched, from the same built-in catalogs."""
    is_untouched = all(
        old.id in each.catalog.optional and old.id not in each.catalog.amended for each in (before, after)
    )
    was_set = bool(old.limit and old.limit.is_users)
    is_upgrade = before.plugins != after.plugins and set(before.catalog.names) <= set(after.catalog.names)
    return is_untouched and is_upgrade and not was_set


def _declared(record: AuditFile, result: Result, keys: tuple[str, ...]) -> dict[tuple[str | None, str], Any]:
    data = record.catalog.resolved.get("data", {})
    names = [fold(name) for name in (result.column, *result.by) if name]
    columns = {name: each for name, each in data.get("columns", {}).items() if not names or fold(name) in names}
    stated = {(name, key): each[key] for name, each in sorted(columns.items()) for key in keys if key in each}
    return stated | {(None, key): data.get(key) for key in keys if key == "impossible"}
