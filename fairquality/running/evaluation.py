"""Fans a check out over columns, groups and strata, and turns each outcome, good or bad, into a result."""

import inspect
import json
import math
import traceback
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pydantic_core

from fairquality import limits
from fairquality.errors import InputError, Lacks, Undefined, located
from fairquality.judging import Value, judge, judge_span
from fairquality.needs.table import AsksForModel, Rule, Table
from fairquality.query.dataset import both
from fairquality.query.plan import together
from fairquality.rates import fractions
from fairquality.results import Limit, Result, Rows, Verdict, name_of
from fairquality.running.checks import Prepared


async def evaluate(prepared: Prepared, table: Table) -> list[Result]:
    check, need, view = prepared.check, prepared.measure.need, table.dataset.view
    table = replace(table, keep_missing=prepared.keep_missing, named=bool(check.column))
    if prepared.lacks:
        return [_lacking(prepared, table, Lacks(prepared.lacks))]
    each_sensitive = check.by == ("*",) and not view.find("*")
    with located(prepared.place("by")):
        bys = [tuple(dict.fromkeys(map(view.column, () if each_sensitive else check.by or ())))]
    if each_sensitive or (need.grouped and not check.by):
        sensitive = table.dataset.sensitive
        bys = [(column,) for column in sensitive] + [sensitive] * (len(sensitive) > 1)
        bys = bys[-1:] if need.at_once else bys
    with located(prepared.place("column")):
        columns = list(map(view.column, check.column or ())) or list(view.columns if need.per_column else [""])
    with located(prepared.place("within")):
        within = tuple(dict.fromkeys(map(view.column, check.within or ())))
        if check.by and not each_sensitive and set(within) & set(bys[0]):
            raise InputError("A column cannot be in both `by` and `within`.")
    scopes = [replace(table, by=by, name=column) for column in columns for by in bys if not set(by) & set(within)]
    with located(prepared.place()):
        outcomes = await together(_stratified(prepared, scope, within) for scope in scopes)
    results = [result for outcome in outcomes if not isinstance(outcome, Lacks) for result in outcome]
    lacking = [(scope, outcome) for scope, outcome in zip(scopes, outcomes, strict=True) if isinstance(outcome, Lacks)]
    if check.column:  # these were asked for by name, so none is passed over
        return results + [_lacking(prepared, scope, lack) for scope, lack in lacking]
    scope, lack = lacking[0] if lacking else (table, Lacks("a sensitive column"))
    return results or [_lacking(prepared, scope if len(lacking) == 1 else table, lack)]


def _lacking(prepared: Prepared, table: Table, lack: Lacks) -> Result:
    awaits_evidence = prepared.measure.meta.source == "declared" and not prepared.limit
    verdict: Verdict = "not_assessed" if prepared.optional or awaits_evidence else "error"
    return _result(prepared, table, None, Value(None, reason=f"Needs {lack}."), verdict)


async def _stratified(prepared: Prepared, table: Table, within: tuple[str, ...]) -> list[Result] | Lacks:
    if not within:
        result = await _attempt(prepared, table)
        return result if isinstance(result, Lacks) else [result]
    strata = await table.tally(by=within)
    if len(strata.codes) > limits.STRATA:
        raise InputError(f"`within` gives {len(strata.codes):,} strata, over the limit of {limits.STRATA:,}.")
    scopes = [replace(table, stratum=tuple(zip(strata.groupings, row, strict=True))) for row in strata.codes.tolist()]
    tasks = [_attempt(prepared, scope) for scope in scopes]
    outcomes = await together(tasks + ([_attempt(prepared, table, within)] if prepared.gap else []))
    if not outcomes:
        return [_result(prepared, table, None, Value(None, reason="No row has a stratum."))]
    if all(isinstance(outcome, Lacks) for outcome in outcomes):
        return next(outcome for outcome in outcomes if isinstance(outcome, Lacks))
    return [
        _result(prepared, scope, None, Value(None, reason=f"Needs {outcome}."))
        if isinstance(outcome, Lacks)
        else outcome
        for scope, outcome in zip([*scopes, table], outcomes, strict=False)
    ]


async def _attempt(prepared: Prepared, table: Table, adjust_for: tuple[str, ...] = ()) -> Result | Lacks:
    result = partial(_result, prepared, table, dict.fromkeys(adjust_for, "*"))
    try:
        return result(await _compute(prepared, table, adjust_for))
    except Lacks as lack:
        return lack
    except Undefined as why:
        [everyone] = await table.count("TRUE")
        return result(Value(None, reason=str(why), rows=Rows(used=0, left_out=everyone)))
    except (InputError, AsksForModel):
        raise
    except (Exception, SystemExit) as error:
        # An exception's message may quote cells, so only its type and place are kept.
        frames = traceback.extract_tb(error.__traceback__)
        own = getattr(getattr(prepared.measure.function, "__code__", None), "co_filename", None)
        frame = next((frame for frame in reversed(frames) if frame.filename == own), frames[-1])
        reason = f"The measure raised {type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}."
        return result(Value(None, reason=reason), "error")


async def _compute(prepared: Prepared, table: Table, adjust_for: tuple[str, ...]) -> Value:
    gap = prepared.gap
    if gap is None:
        is_rule = prepared.measure.meta.kind == "rule"
        return await table.share(await _rule(prepared, table)) if is_rule else await _measured(prepared, table)
    if not adjust_for:
        return gap.of(await _fractions(prepared, table))
    finer = replace(table, by=adjust_for + table.by)
    by_stratum, pooled = await together([_fractions(prepared, finer), _fractions(prepared, table)])
    adjusted = gap.of(fractions.standardised(by_stratum, len(adjust_for)))
    return _with_reversal(adjusted, pooled, adjust_for)


async def _measured(prepared: Prepared, table: Table) -> Value:
    need = await prepared.measure.need.gather(table)
    try:
        returned = await _awaited(prepared.measure(need, **prepared.params))
    except Undefined as why:
        returned = Value(None, reason=str(why))
    found: Value = need.describe(Value.of(returned))
    if found.rows is None:
        [everyone] = await table.count("TRUE")
        found = replace(found, rows=Rows(used=everyone, left_out=0))
    return found


async def _rule(prepared: Prepared, table: Table) -> Rule:
    measure = prepared.measure
    rule: Rule = await _awaited(measure(await measure.need.gather(table), **prepared.params))
    met, assessed = table.bound(rule)
    if not table.stratum:
        broken = met if measure.meta.better == "lower" else both(assessed, f"NOT COALESCE({met}, FALSE)")
        table.dataset.failures[prepared.id + (f" ({table.name})" if table.name else "")] = str(broken)
    return rule


async def _fractions(prepared: Prepared, table: Table) -> fractions.Fractions:
    measure = prepared.measure
    if measure.meta.kind == "rate":
        return await fractions.fractions_of(table, measure, **prepared.params)
    return await fractions.of_rule(table, await _rule(prepared, table))


async def _awaited(returned: Any) -> Any:
    return await returned if inspect.isawaitable(returned) else returned


def _with_reversal(adjusted: Value, pooled: fractions.Fractions, strata: tuple[str, ...]) -> Value:
    """Say so if the order of the two groups that are furthest apart, pooled or adjusted, turns round."""
    before = dict(zip(pooled.keys, pooled.parts[adjusted.details.get("worst")].p.tolist(), strict=True))
    after = {g.key: g.value for g in adjusted.groups if g.value is not None and not g.details.get("excluded")}
    for rates in (before, after) if adjusted.value is not None else ():
        low, high = sorted(
            (min(after, key=rates.__getitem__), max(after, key=rates.__getitem__)), key=before.__getitem__
        )
        if before[high] - before[low] > 1e-9 and after[low] - after[high] > 1e-9:
            summary = (
                f"Adjusting for {' and '.join(strata)} reverses who is ahead: {name_of(low)} has a lower rate than "
                f"{name_of(high)} when all rows are pooled, and a higher one once adjusted."
            )
            return replace(adjusted, summary=summary, details={**adjusted.details, "reversal": True})
    return adjusted


def _result(
    prepared: Prepared,
    table: Table,
    adjusted: dict[str, str] | None,
    found: Value,
    verdict: Verdict | None = None,
) -> Result:
    if found.value is None or not math.isfinite(found.value):
        found = replace(
            found, value=None, interval=None, reason=found.reason or "The measure has no finite value here."
        )
    limit = prepared.limit
    if limit and limit.judge == "interval" and not (found.interval or prepared.gap):
        if prepared.check.judge and found.value is not None:
            raise InputError(f"{prepared.measure.name} has no interval, so it cannot have `judge: interval`.")
        limit = limit.model_copy(update={"judge": "value"})
    verdict = verdict or judge(limit, found)
    return Result(
        id=prepared.id,
        measure=prepared.measure.name,
        by=table.by,
        column=table.name or None,
        within=adjusted or {grouping.column: grouping.names[code] for grouping, code in table.stratum} or None,
        params=prepared.shown,
        value=found.value,
        interval=found.interval,
        by_chance=found.by_chance,
        verdict=verdict,
        reason=found.reason or ("The interval spans the limit." if verdict == "inconclusive" else None),
        summary=found.summary,
        headline=found.headline,
        figures=tuple(found.figures),
        limit=limit,
        rating=_rating(prepared, table, found.value),
        rows=found.rows or Rows(used=0, left_out=0),
        groups=tuple(g.model_copy(update={"details": _plain(g.details)}) if g.details else g for g in found.groups),
        details=_plain(dict(found.details)),
    )


def _rating(prepared: Prepared, table: Table, value: float | None) -> str | None:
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
