"""One audit, from a table and a resolved catalog to its record."""

import hashlib
import json
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from fairquality.catalog.resolve import Resolved
from fairquality.errors import InputError, located
from fairquality.needs.table import AsksForModel, Table
from fairquality.query import plan
from fairquality.register.register import Register, failure_notes
from fairquality.results import About, CatalogRecord, Record, Result, worst
from fairquality.running import requirements, survey
from fairquality.running.baseline import predicted
from fairquality.running.checks import Prepared, prepare
from fairquality.running.evaluation import evaluate
from fairquality.running.failures import write_failures
from fairquality.running.notes import Notes
from fairquality.running.outcomes import outcome
from fairquality.running.tables import is_split, open_tables
from fairquality.validation import Location

Progress = Callable[[int, int], None]
"""Is told the checks done, and the checks in all."""


@dataclass(frozen=True)
class Job:
    table: Any
    second: Mapping[str, Any]
    name: str | None
    failures: Path | None
    progress: Progress


def run_audit(job: Job, resolved: Resolved, register: Register) -> Record:
    started, catalog = time.perf_counter(), resolved.catalog
    checks = [prepare(check, resolved, register) for check in catalog.checks]
    for key in catalog.evidence:
        with located(resolved.places["evidence", key]):
            if register.measures[key].meta.source != "declared":
                raise InputError(f"{key} is computed from the table, so it takes no evidence.")
    job.progress(0, len(checks))
    if any(check.gap for check in checks):  # intervals need this slow import, and the scan leaves Python idle
        Thread(target=import_module, args=["scipy.special"]).start()
    with open_tables(job.table, job.second, resolved, register) as table:
        table.dataset.engine.name = job.name or table.dataset.engine.name
        on_splits = {
            name for requirement in catalog.requirements if requirement.splits for name in requirement.all_checks
        }
        repeated = [check for check in checks if check.id in on_splits]
        tasks = [
            _measure(other, repeated if is_split(name, catalog.data) else [], {}, lambda *_: None)
            for name, other in table.others.items()
        ]
        (about, results), *second = plan.run(
            plan.together([_measure(table, checks, resolved.places, job.progress), *tasks])
        )
        if job.failures:
            write_failures(table.dataset, job.failures)
    content = catalog.model_dump(mode="json", exclude_unset=True) | {"bands": catalog.bands}
    results += [
        r.model_copy(update={"table": name}) for name, (_, own) in zip(job.second, second, strict=True) for r in own
    ]
    measures = {check.measure.name: check.measure.meta for check in checks}
    assessments, gaps = requirements.assess(catalog, results, measures, list(job.second))
    results += gaps
    verdict = worst(result.verdict for result in results)
    return Record(
        format=1,
        verdict="info" if verdict == "not_assessed" else verdict,
        title=catalog.title or f"Audit of {about.name}",
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=round(time.perf_counter() - started, 3),
        suppress_below=catalog.suppress_below,
        data=about.model_copy(update={"notes": (*about.notes, *failure_notes(register.failures))}),
        tables={name: about for name, (about, _) in zip(job.second, second, strict=True)},
        catalog=CatalogRecord(
            names=tuple(resolved.names),
            sha256=catalog_hash(content),
            resolved=content,
            optional=tuple(sorted(resolved.optional)),
        ),
        plugins=register.versions,
        measures=measures | ({requirements.META.name: requirements.META} if gaps else {}),
        syntheses={check.gap.synthesis.name: check.gap.synthesis.meta for check in checks if check.gap},
        results=tuple(results),
        requirements=tuple(assessments),
        report=catalog.report,
    )


def catalog_hash(content: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


async def _measure(
    table: Table, checks: list[Prepared], places: Mapping[Location, str | None], progress: Progress
) -> tuple[About, list[Result]]:
    dataset, engine, done = table.dataset, table.dataset.engine, 0
    notes, modelled, baseline = Notes(table), table, None
    if table.data.baseline and checks:
        await plan.together([survey.size(dataset), outcome(table, "label", places.get(("data", "label")))])
        modelled, baseline = await predicted(table)

    async def counted(check: Prepared) -> list[Result]:
        nonlocal done
        try:
            results = await evaluate(check, table)
        except AsksForModel:
            results = await evaluate(check, modelled)
        progress(done := done + 1, len(checks))
        return results

    roles = {"label": table, "prediction": modelled}
    outcomes = (outcome(its, role, places.get(("data", role))) for role, its in roles.items())
    # The notes start last, when the checks have said which columns they read, and so share their scan.
    found: list[Any] = await plan.together([survey.size(dataset), *outcomes, *map(counted, checks), notes.update()])
    (rows, people), label, prediction, *results, _ = found
    await notes.update()
    about = About(
        name=engine.name,
        rows=rows,
        people=people,
        columns=dataset.view.columns,
        fingerprint=engine.fingerprint(),
        read=engine.how | ({"columns": dataset.view.spellings} if dataset.view.spellings else {}),
        label=label,
        prediction=prediction,
        baseline=baseline,
        merged={column: grouping.merged for column, grouping in table.groupings.items() if grouping.merged},
        notes=notes.texts,
    )
    return about, [result for of_check in results for result in of_check]
