"""Fans a check out over columns, groups and strata, and turns each outcome, good or bad, into a result."""

import traceback
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path

from fairquality.audits.checks import ReadyCheck
from fairquality.audits.recording import result_of
from fairquality.audits.values import compute
from fairquality.basics import limits
from fairquality.basics.errors import InputError, Lacks, Undefined, located
from fairquality.needs.table import AsksForModel, Table
from fairquality.query.plan import together
from fairquality.results.judging import Value
from fairquality.results.model import Result, Rows, Verdict
from fairquality.results.reasons import Reason


async def evaluate(prepared: ReadyCheck, table: Table) -> list[Result]:
    check, need, view = prepared.check, prepared.measure.need, table.dataset.view
    table = replace(table, keep_missing=prepared.keep_missing, named=bool(check.column), used=set())
    if prepared.lacks:
        return [_lacking(prepared, table, Lacks(prepared.lacks))]
    with located(prepared.place("by")):
        bys = _groupings(prepared, table)
    with located(prepared.place("column")):
        columns = list(map(view.column, check.column or ())) or (
            [each.name for each in table.columns] if need.per_column else [""]
        )
    with located(prepared.place("within")):
        within = tuple(dict.fromkeys(map(view.column, check.within or ())))
        if check.by and check.by != ("*",) and set(within) & set(bys[0]):
            raise InputError("A column cannot be in both `by` and `within`.")
    intersections = sum(len(by) > 1 for by in bys) if prepared.gap and prepared.gap.options.cover else 1
    scopes = [
        replace(table, by=by, name=column, siblings=intersections if len(by) > 1 else 1)
        for column in columns
        for by in bys
        if not set(by) & set(within)
    ]
    with located(prepared.place()):
        outcomes = await together(_stratified(_on(prepared, scope), scope, within) for scope in scopes)
    results = [result for outcome in outcomes if not isinstance(outcome, Lacks) for result in outcome]
    lacking = [(scope, outcome) for scope, outcome in zip(scopes, outcomes, strict=True) if isinstance(outcome, Lacks)]
    with located(prepared.place()):
        _check_own_outcomes(prepared, results)
    # What was asked for by name, or declared, is never passed over.
    results += [
        _lacking(prepared, scope, lack) for scope, lack in lacking if check.column or _is_declared(prepared, scope)
    ]
    scope, lack = lacking[0] if lacking else (table, Lacks("a sensitive column"))
    return results or [_lacking(prepared, scope if len(lacking) == 1 else table, lack)]


def _check_own_outcomes(prepared: ReadyCheck, results: list[Result]) -> None:
    """Or the audit's own outcome would be measured under the name of the check's."""
    given = [role for role in ("prediction", "score", "label") if role in prepared.own]
    if given and any(r.value is not None for r in results) and not any(set(r.uses) & set(given) for r in results):
        raise InputError(f"{prepared.measure.name} does not read the check's own {given[0]}. Leave it out.")


def _groupings(prepared: ReadyCheck, table: Table) -> list[tuple[str, ...]]:
    """Without `by`: each sensitive column, each pair, and three together. More would leave nearly every cell empty."""
    by, view, sensitive = prepared.check.by, table.dataset.view, table.dataset.sensitive
    if not ((by == ("*",) and not view.find("*")) or (prepared.measure.need.grouped and not by)):
        return [tuple(dict.fromkeys(map(view.column, by or ())))]
    if prepared.measure.need.at_once:
        return [sensitive] if sensitive else []
    sizes = (1, 2, 3) if len(sensitive) == 3 else (1, 2)
    return [columns for size in sizes for columns in combinations(sensitive, size)]


def _on(prepared: ReadyCheck, scope: Table) -> ReadyCheck:
    """The check, without its limit where `limit_only_for` does not reach."""
    match prepared.check.limit_only_for:
        case "single_columns":
            has_limit = len(scope.by) < 2
        case "used_columns":
            has_limit = scope.name in scope.dataset.used_columns
        case "score_alone":
            has_limit = "prediction" not in scope.dataset.outcomes
        case None:
            has_limit = True
    return (
        prepared if has_limit else replace(prepared, limit=None, gap=prepared.gap and replace(prepared.gap, limit=None))
    )


def _is_declared(prepared: ReadyCheck, scope: Table) -> bool:
    """Whether the check is there to hold this scope to a declaration."""
    declaring = scope.declaring(prepared.measure.meta.enforces) if prepared.limit and not prepared.gap else []
    if prepared.measure.need.grouped:
        return len(scope.by) == 1 and scope.by[0] in declaring
    return scope.name in declaring if prepared.measure.need.per_column else bool(declaring)


def _lacking(prepared: ReadyCheck, table: Table, lack: Lacks) -> Result:
    verdict: Verdict = "not_assessed"
    has_limit = prepared.check.has_limit
    if not prepared.optional and (has_limit or prepared.measure.meta.source != "declared"):
        verdict = "error"
    elif (prepared.is_users and has_limit) or _is_declared(prepared, table):
        verdict = "inconclusive"
    return result_of(prepared, replace(table, used=set()), None, _needing(lack), verdict)


def _needing(lack: Lacks) -> Value:
    return Value(None, reasons=[Reason.of("needs", text=str(lack))])


async def _stratified(prepared: ReadyCheck, table: Table, within: tuple[str, ...]) -> list[Result] | Lacks:
    if not within:
        result = await _attempt(prepared, table)
        return result if isinstance(result, Lacks) else [result]
    strata = await replace(table, keep_missing=True).tally(by=within)
    if len(strata.codes) > limits.STRATA + 1:
        raise InputError(f"`within` gives {len(strata.codes):,} strata, over the limit of {limits.STRATA:,}.")
    siblings = table.siblings * len(strata.codes)
    scopes = [
        replace(table, stratum=tuple(zip(strata.groupings, row, strict=True)), siblings=siblings)
        for row in strata.codes.tolist()
    ]
    tasks = [_attempt(prepared, scope) for scope in scopes]
    outcomes = await together(tasks + ([_attempt(prepared, table, within)] if prepared.gap else []))
    if all(isinstance(outcome, Lacks) for outcome in outcomes):
        return next((outcome for outcome in outcomes if isinstance(outcome, Lacks)), Lacks("rows"))
    return [
        result_of(prepared, scope, None, _needing(outcome)) if isinstance(outcome, Lacks) else outcome
        for scope, outcome in zip([*scopes, table], outcomes, strict=False)
    ]


async def _attempt(prepared: ReadyCheck, table: Table, adjust_for: tuple[str, ...] = ()) -> Result | Lacks:
    result = partial(result_of, prepared, table, dict.fromkeys(adjust_for, "*"))
    try:
        return result(await compute(prepared, table, adjust_for))
    except Lacks as lack:
        return lack
    except Undefined as why:
        [everyone] = await table.count("TRUE")
        return result(Value(None, reason=str(why), rows=Rows(used=0, left_out=everyone)))
    except (InputError, AsksForModel):
        raise
    except (Exception, SystemExit) as error:
        if table.register.traceback:
            raise
        # An exception's message may quote cells, so only its type and place are kept.
        frames = traceback.extract_tb(error.__traceback__)
        own = getattr(getattr(prepared.measure.function, "__code__", None), "co_filename", None)
        frame = next((frame for frame in reversed(frames) if frame.filename == own), frames[-1])
        reason = f"The measure raised {type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}."
        reason += " --traceback shows more."
        return result(Value(None, reason=reason), "error")
