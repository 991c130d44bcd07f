"""From the value that a check found to the result that the audit file keeps."""

import json
import math
from dataclasses import replace
from typing import Any

import pydantic_core

from fairquality.audits.checks import ReadyCheck
from fairquality.basics.errors import InputError
from fairquality.catalog.model import Classes
from fairquality.needs.table import Table
from fairquality.results.judging import Value, judge, judge_span
from fairquality.results.model import Limit, Result, Rows, Verdict
from fairquality.results.reasons import Reason, worded


def result_of(
    prepared: ReadyCheck, table: Table, adjusted: dict[str, str] | None, found: Value, verdict: Verdict | None = None
) -> Result:
    if found.value is None or not math.isfinite(found.value):
        reason = found.reason if found.all_reasons else "The measure has no finite value here."
        found = replace(found, value=None, interval=None, reason=reason)
    limit = _limit_for(prepared, found)
    verdict = verdict or judge(limit, found)
    if verdict == "inconclusive" and not found.all_reasons:
        found = found.because(Reason.of("spans_limit"))
    if verdict == "inconclusive" and table.stratum and prepared.gap:
        found = replace(found, decides=False).because(Reason.of("stratum"))
    return Result(
        id=prepared.id,
        measure=prepared.measure.name,
        by=table.by,
        column=table.name or None,
        within=adjusted or {grouping.column: grouping.names[code] for grouping, code in table.stratum} or None,
        params=prepared.shown,
        own={key: value.classes if isinstance(value, Classes) else value for key, value in prepared.own.items()},
        title=prepared.check.title,
        owner=prepared.check.owner,
        severity=prepared.check.severity,
        verdict=verdict,
        uses=tuple(sorted(table.used)),
        favourable=table.favourable,
        reasons=found.all_reasons,
        reason=worded(found.all_reasons),
        limit=limit,
        rating=_rating(prepared, table, found.value),
        rows=found.rows or Rows(used=0, left_out=0),
        groups=tuple(g.model_copy(update={"details": _plain(g.details)}) if g.details else g for g in found.groups),
        details=_plain(dict(found.details)),
        **{name: getattr(found, name) for name in _AS_FOUND},
    )


_AS_FOUND = (
    *("value", "interval", "by_chance", "decides", "not_covered", "p_value", "perfect_misses", "reversal"),
    *("summary", "headline", "figures", "group_kind", "group_value", "lists_all_groups", "part", "parts"),
    *("quotient", "census", "rows_needed", "unprinted", "better"),
)


def _limit_for(prepared: ReadyCheck, found: Value) -> Limit | None:
    limit = prepared.limit
    if limit and limit.max is not None and found.ceiling is not None and limit.max > found.ceiling:
        raise InputError(f"The limit {limit.max:g} is outside the values of {prepared.measure.name}. Write 80% as 0.8.")
    if limit and limit.judge == "interval" and not (found.interval or prepared.gap):
        if prepared.check.judge and found.value is not None:
            raise InputError(f"{prepared.measure.name} has no interval, so it cannot have `judge: interval`.")
        return limit.model_copy(update={"judge": "value"})
    return limit


def _rating(prepared: ReadyCheck, table: Table, value: float | None) -> str | None:
    """Only a standard's share of good items, or of bad ones, has a rating."""
    meta = prepared.measure.meta
    if value is None or prepared.gap or not (meta.standard and meta.better and meta.range == (0, 1)):
        return None
    bands, good = table.catalog.bands, value if meta.better == "higher" else 1 - value
    reached = [name for name, low in bands.items() if judge_span(Limit(min=low), good, good) == "pass"]
    return max(reached, key=bands.__getitem__, default=None)


def _plain(details: dict[str, Any]) -> dict[str, Any]:
    """As strict JSON would give it back."""
    text = pydantic_core.to_json(details, inf_nan_mode="null", fallback=lambda value: value.tolist())
    return dict(json.loads(text))
