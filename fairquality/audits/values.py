"""The value of one check on one scope, and what stands in the way of its pass."""

import inspect
from dataclasses import replace
from typing import Any

import numpy as np

from fairquality.audits.checks import ReadyCheck
from fairquality.basics.errors import Undefined
from fairquality.needs.outcomes import Decisions, Predictions
from fairquality.needs.table import Rule, Table
from fairquality.query.dataset import both
from fairquality.query.plan import together
from fairquality.results.judging import Value, judge
from fairquality.results.model import Rows, name_of
from fairquality.stats import fractions, strata
from fairquality.stats.fractions import Fractions
from fairquality.stats.gaps import Gap
from fairquality.stats.left_out import LeftOut, more_often, uneven_reason, ungrouped_reason
from fairquality.stats.rates import ALPHA
from fairquality.stats.significance import sure_pairs
from fairquality.stats.standing import Standing

_PERFECT = "The true outcomes differ so much between these groups that even a perfect model would miss this limit."


async def compute(prepared: ReadyCheck, table: Table, adjust_for: tuple[str, ...] = ()) -> Value:
    if prepared.gap:
        return await _compared(prepared, replace(prepared.gap, siblings=table.siblings), table, adjust_for)
    if prepared.measure.meta.kind == "rule":
        return await table.share(await _rule(prepared, table))
    found = await _measured(prepared, table)
    compares_groups = bool(table.by) and prepared.measure.meta.characteristic == "fairness"
    if compares_groups and judge(prepared.limit, found) == "pass":
        return replace(found, reason=await _left_out_reason(prepared, table, found))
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


async def _left_out_reason(prepared: ReadyCheck, table: Table, found: Value) -> str | None:
    """Unlike a rate, any other value has no bounds that the rows left out could not cross."""
    groups = [group for group in found.groups if group.left_out is not None]
    lacking, size = (np.array([getattr(group, name) for group in groups], float) for name in ("left_out", "size"))
    is_bounded = prepared.measure.meta.range[1] is not None  # else one row left out could be of any size
    if (uneven := more_often(lacking, size, by_over=0.01 * is_bounded)).any():
        return uneven_reason([group.key for group in groups], uneven)
    ungrouped = found.rows.used + found.rows.left_out - round(size.sum()) if groups and found.rows else 0
    if ungrouped and judge(prepared.limit, await _measured(prepared, replace(table, keep_missing=True))) == "fail":
        return ungrouped_reason(ungrouped)
    return None


async def _compared(prepared: ReadyCheck, gap: Gap, table: Table, adjust_for: tuple[str, ...]) -> Value:
    is_open_to_doubt = gap.limit is not None and not table.stratum
    scopes = {"pooled": table}
    if adjust_for:
        scopes["by stratum"] = replace(table, by=adjust_for + table.by, kept_missing=adjust_for)
    if is_open_to_doubt and prepared.measure.need in (Decisions, Predictions) and table.has_both_outcomes:
        scopes["perfect"] = replace(scopes.get("by stratum", table), has_perfect_model=True, used=set())
    counts = dict(zip(scopes, await together(_fractions(prepared, scope) for scope in scopes.values()), strict=True))
    pooled = counts.pop("pooled")
    if adjust_for:
        counts = {name: strata.adjusted(each, len(adjust_for)) for name, each in counts.items()}
    judged = counts.get("by stratum", pooled)
    found = gap.of(judged)
    if is_open_to_doubt:
        whole = await _fractions(prepared, replace(table, keep_missing=True)) if pooled.ungrouped else None
        found = Standing(gap, judged, LeftOut(pooled, whole)).of(found)
    found = _with_reversal(found, pooled, adjust_for) if adjust_for else found
    if "perfect" in counts and _surely_misses(gap, counts["perfect"]):
        found = replace(found, summary=" ".join(filter(None, [found.summary, _PERFECT])), perfect_misses=True)
    return found


def _surely_misses(gap: Gap, counts: Fractions) -> bool:
    """Whether two groups that differ beyond chance are further apart than the limit allows."""
    compared = gap.compared(counts)
    for part in counts.parts.values():
        rates = gap.rates(counts, part, compared)
        sure = [index for pair in sure_pairs(rates, ALPHA / max(1, len(rates.p))) for index in pair]
        chosen = np.isin(np.arange(len(compared)), np.flatnonzero(compared & (part.b[1] > 0))[sure])
        if gap.verdict([gap.rates(counts, part, chosen)], on_value=True) == "fail":
            return True
    return False


async def _rule(prepared: ReadyCheck, table: Table) -> Rule:
    measure = prepared.measure
    rule: Rule = await _awaited(measure(await measure.need.gather(table), **prepared.params))
    met, assessed = table.bound(rule)
    broken = met if measure.meta.better == "lower" else both(assessed, f"NOT COALESCE({met}, FALSE)")
    name = prepared.id + (f" ({table.name})" if table.name else "")
    # A rule can differ from one stratum to the next, as the fences of outliers do.
    table.dataset.failures.setdefault(name, {}).setdefault(str(broken), set()).add(table.in_stratum or "TRUE")
    return rule


async def _fractions(prepared: ReadyCheck, table: Table) -> Fractions:
    measure = prepared.measure
    if measure.meta.kind == "rate":
        return await fractions.fractions_of(table, measure, **prepared.params)
    return await fractions.of_rule(table, await _rule(prepared, table))


async def _awaited(returned: Any) -> Any:
    return await returned if inspect.isawaitable(returned) else returned


def _with_reversal(adjusted: Value, pooled: Fractions, within: tuple[str, ...]) -> Value:
    """Say so if the order of the two groups that are furthest apart, pooled or adjusted, turns round."""
    before = dict(zip(pooled.keys, pooled.parts[adjusted.details.get("worst")].p.tolist(), strict=True))
    after = {g.key: g.value for g in adjusted.groups if g.value is not None and not g.details.get("excluded")}
    for rates in (before, after) if adjusted.value is not None else ():
        low, high = sorted(
            (min(after, key=rates.__getitem__), max(after, key=rates.__getitem__)), key=before.__getitem__
        )
        if before[high] - before[low] > 1e-9 and after[low] - after[high] > 1e-9:
            summary = (
                f"Adjusting for {' and '.join(within)} reverses who is ahead: {name_of(low)} has a lower rate than "
                f"{name_of(high)} when all rows are pooled, and a higher one once adjusted."
            )
            return replace(adjusted, summary=summary, details={**adjusted.details, "reversal": True})
    return adjusted
