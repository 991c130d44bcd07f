"""Runs checks on one table, and describes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

from fairquality.audits import survey, undecided
from fairquality.audits.baseline import predicted
from fairquality.audits.checks import ReadyCheck
from fairquality.audits.declarations import enforcing
from fairquality.audits.evaluation import evaluate
from fairquality.audits.notes import Notes
from fairquality.audits.outcomes import outcome
from fairquality.audits.unjudged import without_idle_passes
from fairquality.basics.validation import Location
from fairquality.needs.table import AsksForModel, Table
from fairquality.query.plan import together
from fairquality.results.model import Outcome, Result, TableRecord, Undecided

Progress = Callable[[int, int], None]
"""Is told the checks done, and the checks in all."""


class Measured(NamedTuple):
    about: TableRecord
    results: list[Result]
    held: list[Result]
    """The passes of checks that were added for the declarations."""


@dataclass(frozen=True)
class _Scope:
    """The checks that see the same rows and outcomes."""

    table: Table
    modelled: Table
    """The table with a baseline's predictions, for the checks that ask for them."""
    checks: list[ReadyCheck]
    place: Callable[[str], str | None]
    """Where each key of `data` was written."""


class _Found(NamedTuple):
    label: Outcome | None
    prediction: Outcome | None
    undecided: Undecided | None
    results: list[Result]


async def measure(
    table: Table,
    catalogs_checks: list[ReadyCheck],
    running: list[ReadyCheck],
    places: Mapping[Location, str | None] = {},
    progress: Progress | None = None,
) -> Measured:
    """Run some or all of the catalog's checks, and whatever else the table's declarations need."""
    checks = [*running, *enforcing(catalogs_checks, table, running=running)]
    dataset, engine, done = table.dataset, table.dataset.engine, count(1)
    named = (dataset.view.find(name) for check in checks for name in check.check.by or ())
    dataset.compared_by = tuple(dict.fromkeys([*dataset.sensitive, *filter(None, named)]))
    notes, modelled, baseline = Notes(table), table, None
    if table.data.baseline and running:
        await together([survey.size(dataset), outcome(table, "label", places.get(("data", "label")))])
        modelled, baseline = await predicted(table)

    def tick() -> None:
        if progress:
            progress(next(done), len(checks))

    shared = _Scope(
        table, modelled, [check for check in checks if not check.own], lambda key: places.get(("data", key))
    )
    scopes = [shared, *(_own_scope(shared, check) for check in checks if check.own)]
    # The notes come last, when the checks have said which columns they read, so as to share their scan.
    tasks = [survey.size(dataset), together(_run(scope, tick) for scope in scopes), notes.check_where(), notes.update()]
    found: list[Any] = await together(tasks)
    (rows, people), [main, *others], *_ = found
    await notes.update()
    groupings = {column: each for scope in reversed(scopes) for column, each in scope.table.groupings.items()}
    table.groupings.update(groupings)
    about = TableRecord(
        name=engine.name,
        rows=rows,
        people=people,
        columns=dataset.view.stored_columns,
        fingerprint=engine.fingerprint(),
        read=engine.read_as | ({"columns": dataset.view.spellings} if dataset.view.spellings else {}),
        undecided=main.undecided,
        knows_favourable=not dataset.suggests_harm,
        label=main.label,
        prediction=main.prediction,
        unit=next(iter(modelled.dataset.units or dataset.units), None),
        baseline=baseline,
        merged={column: grouping.merged for column, grouping in groupings.items() if grouping.merged},
        notes=notes.texts,
    )
    order = {name: place for place, name in enumerate(dict.fromkeys(check.id for check in checks))}
    measured, listed = Measured(about, [], []), {(check.id, bool(check.own)) for check in running}
    for result in sorted((r for each in (main, *others) for r in each.results), key=lambda result: order[result.id]):
        is_held = result.verdict == "pass" and (result.id, bool(result.own)) not in listed
        (measured.held if is_held else measured.results).append(result)
    return measured


def _own_scope(shared: _Scope, check: ReadyCheck) -> _Scope:
    table = shared.table.with_own(check.own, check.place)
    has_model = shared.modelled is not shared.table and table.data.baseline
    return _Scope(table, shared.modelled.with_own(check.own, check.place) if has_model else table, [check], check.place)


async def _run(scope: _Scope, tick: Callable[[], None]) -> _Found:
    async def again(wider: Table, ids: set[str]) -> list[Result]:
        modelled = wider if scope.modelled is scope.table else (await predicted(wider))[0]
        checks = [check for check in scope.checks if check.id in ids]
        return await _results(replace(scope, table=wider, modelled=modelled, checks=checks), lambda: None)

    found: list[Any] = await together(
        [
            undecided.people(scope.table),
            outcome(scope.table, "label", scope.place("label")),
            outcome(scope.modelled, "prediction", scope.place("prediction")),
            _results(scope, tick),
        ]
    )
    left_open, label, prediction, results = found
    open_rows, results = await undecided.weigh(scope.table, left_open, results, again) if left_open else (None, results)
    return _Found(label, prediction, open_rows, without_idle_passes(results, label, prediction))


async def _results(scope: _Scope, tick: Callable[[], None]) -> list[Result]:
    async def of_check(check: ReadyCheck) -> list[Result]:
        try:
            results = await evaluate(check, scope.table)
        except AsksForModel:
            results = await evaluate(check, scope.modelled)
        tick()
        return results

    return [result for results in await together(map(of_check, scope.checks)) for result in results]
