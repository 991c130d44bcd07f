"""Runs checks on one table, and describes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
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
from fairquality.results.model import Result, TableRecord

Progress = Callable[[int, int], None]
"""Is told the checks done, and the checks in all."""


class Measured(NamedTuple):
    about: TableRecord
    results: list[Result]
    held: list[Result]
    """The passes of checks that were added for the declarations."""


@dataclass
class _Run:
    table: Table
    modelled: Table
    """The table with a baseline's predictions, for the checks that ask for them."""
    checks: list[ReadyCheck]
    progress: Progress | None = None
    done: int = field(default=0, init=False)

    async def results(self) -> list[Result]:
        return [result for of_check in await together(map(self._evaluate, self.checks)) for result in of_check]

    async def _evaluate(self, check: ReadyCheck) -> list[Result]:
        try:
            results = await evaluate(check, self.table)
        except AsksForModel:
            results = await evaluate(check, self.modelled)
        self.done += 1
        if self.progress:
            self.progress(self.done, len(self.checks))
        return results


async def measure(
    table: Table,
    catalogs_checks: list[ReadyCheck],
    running: list[ReadyCheck],
    places: Mapping[Location, str | None] = {},
    progress: Progress | None = None,
) -> Measured:
    """Run some or all of the catalog's checks, and whatever else the table's declarations need."""
    added = enforcing(catalogs_checks, table, running=running)
    checks = [*running, *added]
    dataset, engine = table.dataset, table.dataset.engine
    named = (dataset.view.find(name) for check in checks for name in check.check.by or ())
    dataset.compared_by = tuple(dict.fromkeys([*dataset.sensitive, *filter(None, named)]))
    notes, modelled, baseline = Notes(table), table, None
    if table.data.baseline and running:
        await together([survey.size(dataset), outcome(table, "label", places.get(("data", "label")))])
        modelled, baseline = await predicted(table)

    async def again(wider: Table, ids: set[str]) -> list[Result]:
        with_model = (await predicted(wider))[0] if baseline else wider
        return await _Run(wider, with_model, [check for check in checks if check.id in ids]).results()

    found: list[Any] = await together(
        [
            survey.size(dataset),
            undecided.people(table),
            outcome(table, "label", places.get(("data", "label"))),
            outcome(modelled, "prediction", places.get(("data", "prediction"))),
            _Run(table, modelled, checks, progress).results(),
            notes.check_where(),
            notes.update(),  # last, when the checks have said which columns they read, so as to share their scan
        ]
    )
    (rows, people), left_open, label, prediction, results, *_ = found
    open_rows, results = await undecided.weigh(table, left_open, results, again) if left_open else (None, results)
    await notes.update()
    about = TableRecord(
        name=engine.name,
        rows=rows,
        people=people,
        columns=dataset.view.columns,
        fingerprint=engine.fingerprint(),
        read=engine.read_as | ({"columns": dataset.view.spellings} if dataset.view.spellings else {}),
        undecided=open_rows,
        knows_favourable=not dataset.suggests_harm,
        label=label,
        prediction=prediction,
        unit=next(iter(modelled.dataset.units or dataset.units), None),
        baseline=baseline,
        merged={column: grouping.merged for column, grouping in table.groupings.items() if grouping.merged},
        notes=notes.texts,
    )
    measured, own_ids = Measured(about, [], []), {check.id for check in running}
    for result in without_idle_passes(results, about):
        is_held = result.verdict == "pass" and result.id not in own_ids
        (measured.held if is_held else measured.results).append(result)
    return measured
