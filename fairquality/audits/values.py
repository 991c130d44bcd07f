"""The value of one check on one scope, and what stands in the way of its pass."""

import inspect
import math
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from fairquality.audits.checks import ReadyCheck
from fairquality.basics.errors import Undefined
from fairquality.needs.table import Rule, Table
from fairquality.needs.units import with_units
from fairquality.query.parsing import both
from fairquality.query.plan import together
from fairquality.results.judging import Value, judge
from fairquality.results.model import Key, Rows
from fairquality.results.reasons import Reason
from fairquality.stats import gathering
from fairquality.stats.bounds import ALPHA
from fairquality.stats.clustering import adjusted_for_strata, design_effects
from fairquality.stats.gaps import Gap
from fairquality.stats.left_out import LeftOut, more_often
from fairquality.stats.significance import sure_pairs
from fairquality.stats.standing import Standing
from fairquality.stats.totals import Totals


async def compute(prepared: ReadyCheck, table: Table, adjust_for: tuple[str, ...] = ()) -> Value:
    found = await _value(prepared, table, adjust_for)
    if prepared.gap or prepared.measure.meta.question == "treatment":
        return replace(found, groups=await with_units(table, found.groups))
    return found


async def _value(prepared: ReadyCheck, table: Table, adjust_for: tuple[str, ...]) -> Value:
    if prepared.gap:
        return await _compared(prepared, replace(prepared.gap, siblings=table.siblings), table, adjust_for)
    if prepared.measure.meta.kind == "rule":
        return await table.share(await _rule(prepared, table))
    found = await _measured(prepared, table)
    compares_groups = bool(table.by) and prepared.measure.meta.question == "treatment"
    if compares_groups and judge(prepared.limit, found) == "pass":
        return found.because(*await _left_out_reasons(prepared, table, found))
    return found


async def _measured(prepared: ReadyCheck, table: Table) -> Value:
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


async def _left_out_reasons(prepared: ReadyCheck, table: Table, found: Value) -> list[Reason]:
    """For a measure that compares groups in its own way, and so has no ends that the rows left out could not cross."""
    groups = [group for group in found.groups if group.left_out is not None]
    lacking, size = (np.array([getattr(group, name) for group in groups], float) for name in ("left_out", "size"))
    is_bounded = prepared.measure.meta.range[1] is not None  # else one row left out could be of any size
    if (uneven := more_often(lacking, size, by_over=0.01 * is_bounded)).any():
        return [Reason.of("uneven", (group.key for group in compress(groups, uneven)))]
    ungrouped = found.rows.used + found.rows.left_out - round(size.sum()) if groups and found.rows else 0
    if ungrouped and judge(prepared.limit, await _measured(prepared, replace(table, keep_missing=True))) == "fail":
        return [Reason.of("ungrouped", rows=ungrouped)]
    return []


async def _compared(prepared: ReadyCheck, gap: Gap, table: Table, adjust_for: tuple[str, ...]) -> Value:
    is_open_to_doubt = gap.limit is not None and not table.stratum
    scopes = {"pooled": table}
    if adjust_for:
        scopes["by stratum"] = replace(table, by=adjust_for + table.by, kept_missing=adjust_for)
    if is_open_to_doubt and prepared.measure.need.counts_decisions and table.has_both_outcomes:
        scopes["perfect"] = replace(scopes.get("by stratum", table), has_perfect_model=True, used=set())
    counts = dict(zip(scopes, await together(_totals(prepared, scope) for scope in scopes.values()), strict=True))
    pooled = counts.pop("pooled")
    if adjust_for:
        counts = {name: await adjusted_for_strata(table, pooled, scopes[name], each) for name, each in counts.items()}
    else:
        effects = await design_effects(table, pooled)
        counts = {name: each.loosened(effects) for name, each in (counts | {"pooled": pooled}).items()}
    judged = counts["by stratum" if adjust_for else "pooled"]
    found = gap.of(judged)
    if is_open_to_doubt:
        whole = await _totals(prepared, replace(table, keep_missing=True)) if pooled.ungrouped else None
        found = Standing(gap, judged, LeftOut(pooled, whole)).of(found)
    found = replace(found, reversal=_reversal(found, pooled)) if adjust_for else found
    if "perfect" in counts and _surely_misses(gap, counts["perfect"]):
        found = replace(found, perfect_misses=True)
    return found


def _surely_misses(gap: Gap, counts: Totals) -> bool:
    """Whether two groups that differ beyond chance are further apart than the limit allows."""
    compared = gap.compared(counts)
    for part in counts.parts.values():
        estimates = gap.estimates(counts, part, compared)
        sure = [index for pair in sure_pairs(estimates, ALPHA / max(1, len(estimates.p))) for index in pair]
        chosen = np.isin(np.arange(len(compared)), np.flatnonzero(compared & part.has_value)[sure])
        if gap.verdict([gap.estimates(counts, part, chosen)], on_value=True) == "fail":
            return True
    return False


async def _rule(prepared: ReadyCheck, table: Table) -> Rule:
    measure = prepared.measure
    rule: Rule = await _awaited(measure(await measure.need.gather(table), **prepared.params))
    met, assessed = table.bound(rule)
    broken = met if measure.meta.better == "lower" else both(assessed, f"NOT COALESCE({met}, FALSE)")
    name = prepared.id + (f" ({table.name})" if table.name else "")
    # A rule can differ from one stratum to the next, as the fences of outliers do.
    table.dataset.failures.setdefault(name, {}).setdefault(str(broken), set()).add(
        both(table.in_stratum, table.dataset.among) or "TRUE"
    )
    return rule


async def _totals(prepared: ReadyCheck, table: Table) -> Totals:
    measure = prepared.measure
    if measure.meta.is_estimate:
        return await gathering.totals_of(table, measure, **prepared.params)
    return await gathering.of_rule(table, await _rule(prepared, table))


async def _awaited(returned: Any) -> Any:
    return await returned if inspect.isawaitable(returned) else returned


def _reversal(adjusted: Value, pooled: Totals) -> tuple[Key, Key] | None:
    """The two groups that are furthest apart, pooled or adjusted, if a sure gap turns round by a standard error."""
    if adjusted.value is None:
        return None
    raw = pooled.estimates(pooled.parts[adjusted.part], np.ones(len(pooled.keys), dtype=bool))
    before, places = dict(zip(raw.keys, raw.p.tolist(), strict=True)), {key: i for i, key in enumerate(raw.keys)}
    after = {g.key: g.value for g in adjusted.groups if g.value is not None and not g.excluded and g.key in before}
    errors = {g.key: (g.interval[1] - g.interval[0]) / 4 for g in adjusted.groups if g.interval}
    for values in (before, after) if after else ():
        ends = min(after, key=values.__getitem__), max(after, key=values.__getitem__)
        low, high = sorted(ends, key=before.__getitem__)
        has_turned = after[low] - after[high] > math.hypot(errors[low], errors[high])
        if has_turned and raw.p_value(places[low], places[high]) < ALPHA:
            return low, high
    return None
