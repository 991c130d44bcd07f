"""One audit, from a table and a resolved catalog to its record."""

import hashlib
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from fairquality.audits import requirements, unjudged
from fairquality.audits.checks import ReadyCheck, prepare
from fairquality.audits.failures import write_failures
from fairquality.audits.table_run import Measured, Progress, measure
from fairquality.audits.tables import is_split, open_tables
from fairquality.audits.unjudged import Given
from fairquality.catalog.resolve import Resolved
from fairquality.needs.table import Table
from fairquality.query import plan
from fairquality.register.register import Register, failure_notes
from fairquality.results.model import AuditFile, CatalogRecord, worst


@dataclass(frozen=True)
class Job:
    table: Any
    second: Mapping[str, Any]
    name: str | None
    failures: Path | None = None
    force: bool = False
    progress: Progress | None = None


def run_audit(job: Job, resolved: Resolved, register: Register) -> AuditFile:
    started, catalog = time.perf_counter(), resolved.catalog
    checks = [prepare(check, resolved, register) for check in catalog.checks]
    if job.progress:
        job.progress(0, len(checks))
    if any(check.gap for check in checks):  # intervals need this slow import, and the scan leaves Python idle
        Thread(target=import_module, args=["scipy.special"]).start()
    with open_tables(job.table, job.second, resolved) as table:
        table.dataset.engine.name = job.name or table.dataset.engine.name
        second = (_on_second(name, other, checks) for name, other in table.others.items())
        main, *others = plan.run(
            plan.together([measure(table, checks, checks, resolved.places, job.progress), *second])
        )
        if job.failures:
            write_failures(table.dataset, job.failures, job.force)
    about, results = main.about, [result for each in (main, *others) for result in each.results]
    held = [result for each in (main, *others) for result in each.held]
    measures = {result.measure: register.measures[result.measure].meta for result in (*results, *held)}
    given = Given(table, [*results, *held], measures, resolved.places)
    notes = [*given.notes(), *failure_notes(register.failures)]
    assessments, gaps = requirements.assess(catalog, results, measures, list(job.second), about.undecided_rows)
    if catalog.has_limits:
        results += [each.result for each in given.unjudged()]
    else:  # the catalog only measures, so there is no pass to withhold
        notes += [each.reason for each in given.unjudged()]
    results += gaps
    verdict = worst(result.effect for result in results)
    stand_ins = {meta.name: meta for meta in (unjudged.META, requirements.META)}
    content = catalog.model_dump(mode="json", exclude_unset=True) | {"bands": catalog.bands}
    return AuditFile(
        format=2,
        verdict="info" if verdict == "not_assessed" else verdict,
        title=catalog.title or f"Audit of {about.name}",
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=round(time.perf_counter() - started, 3),
        suppress_below=catalog.suppress_below,
        data=about.model_copy(update={"notes": (*about.notes, *notes)}),
        tables={name: each.about for name, each in zip(job.second, others, strict=True)},
        catalog=CatalogRecord(
            names=tuple(resolved.names),
            sha256=catalog_hash(content),
            resolved=content,
            optional=tuple(sorted(resolved.optional)),
            amended=tuple(sorted(resolved.amended)),
        ),
        plugins=register.versions,
        measures=measures | {result.measure: stand_ins[result.measure] for result in results if result.is_stand_in},
        syntheses={check.gap.synthesis.name: check.gap.synthesis.meta for check in checks if check.gap},
        results=tuple(results),
        held=tuple(held),
        requirements=tuple(assessments),
        report=catalog.report,
    )


def catalog_hash(content: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


async def _on_second(name: str, table: Table, checks: list[ReadyCheck]) -> Measured:
    """Its declarations, and on a split the checks that requirements repeat."""
    catalog = table.catalog
    repeated = {check for each in catalog.requirements if each.splits for check in each.all_checks}
    running = [check for check in checks if check.id in repeated and is_split(name, catalog.data)]
    about, results, held = await measure(table, checks, running)
    results, held = ([result.model_copy(update={"table": name}) for result in each] for each in (results, held))
    return Measured(about, results, held)
