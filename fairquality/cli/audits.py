"""Commands that make an audit or render one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import fairquality as fq
from fairquality.basics.errors import InputError
from fairquality.basics.files import local, write_whole
from fairquality.basics.text import printable
from fairquality.commands import (
    Catalogs,
    Data,
    Force,
    Ignored,
    Missing,
    Outcome,
    Outputs,
    Plugins,
    Sensitive,
    Tables,
    check_outputs,
    named_tables,
    progress_bar,
    with_read_options,
)

STATUS = {"error": 2, "fail": 1, "inconclusive": 3}
Organisation = Annotated[str | None, Option(metavar="NAME", help="Shown on the report.")]
Logo = Annotated[Path | None, Option(metavar="FILE", help="A PNG, JPEG or SVG for the report.")]
Template = Annotated[Path | None, Option(metavar="FILE.html", help="Jinja2 blocks that replace the report's own.")]


def demo(
    output: Outputs = None,
    save_table: Annotated[Path | None, Option(metavar="FILE.csv", help="Also write the table.")] = None,
    force: Force = False,
) -> None:
    """Audit a built-in synthetic hiring table that has faults planted in it."""
    from fairquality.cli import demo as hiring

    register, outputs = fq.Register(), output or [Path("fairquality-demo.html")]
    check_outputs(outputs, _endings(register), [])
    result = fq.audit(hiring.table(), hiring.CATALOG, name="a synthetic hiring table", plugins=register)
    if save_table:
        write_whole(save_table, hiring.table().fill_nan(None).write_csv(), force=force, is_data=True)
    _deliver(result, outputs, force=force)
    typer.echo(
        "\nNow try your own data:\n  fairquality audit data.csv -s sex --prediction 'score >= 0.5' -o report.html"
    )


@with_read_options
def audit(
    data: Data,
    catalog: Catalogs = None,
    output: Outputs = None,
    sensitive: Sensitive = None,
    label: Outcome = None,
    prediction: Outcome = None,
    favourable: Annotated[
        str | None, Option(metavar="positive|negative", help="Which outcome is good for the person.")
    ] = None,
    outcome: Annotated[str | None, Option(metavar="COLUMN", help="The true value, where it is a number.")] = None,
    score: Annotated[
        str | None, Option(metavar="COLUMN", help="The model's score, or the number that it predicts.")
    ] = None,
    baseline: Annotated[bool, Option("--baseline", help="Audit the predictions of a simple model.")] = False,
    ignore: Ignored = None,
    count: Annotated[str | None, Option(metavar="COLUMN", help="How many people each row stands for.")] = None,
    weight: Annotated[str | None, Option(metavar="COLUMN", help="A sampling weight.")] = None,
    unit: Annotated[str | None, Option(metavar="COLUMN|none", help="Rows with one value here are one person.")] = None,
    where: Annotated[str | None, Option(metavar="CONDITION", help="Audit only these rows.")] = None,
    missing: Missing = None,
    as_of: Annotated[str | None, Option(metavar="YYYY-MM-DD", help="The day from which ages are counted.")] = None,
    table: Tables = None,
    failures: Annotated[Path | None, Option(metavar="FILE", help="Write the rows that break a rule.")] = None,
    plugin: Plugins = None,
    organisation: Organisation = None,
    logo: Logo = None,
    template: Template = None,
    traceback: Annotated[bool, Option("--traceback", help="Show where a plugin raised. It may quote cells.")] = False,
    allow_inconclusive: Annotated[bool, Option("--allow-inconclusive", help="Exit 0 instead of 3.")] = False,
    force: Force = False,
    *,
    read: dict[str, Any],
) -> None:
    """Run a catalog of checks on a table."""
    register = fq.Register(plugin or (), traceback=traceback)
    tables = named_tables(table)
    check_outputs(output or [], _endings(register), [data, *tables.values(), *(catalog or ()), *(plugin or ())])
    if failures and local(failures).resolve() in (local(path).resolve() for path in output or ()):
        raise InputError("The failing rows need a file of their own.")
    with progress_bar("Auditing") as progress:
        result = fq.audit(
            data,
            catalog,
            plugins=register,
            progress=progress,
            sensitive=sensitive,
            label=label,
            prediction=prediction,
            favourable=favourable,
            outcome=outcome,
            score=score,
            unit=unit,
            baseline=baseline or None,
            ignore=ignore,
            count=count,
            weight=weight,
            where=where,
            missing=missing,
            as_of=as_of,
            tables=tables,
            failures=failures,
            force=force,
            read=read or None,
        )
    _deliver(result, output or [], force=force, organisation=organisation, logo=logo, template=template)
    excused = allow_inconclusive and result.verdict == "inconclusive"
    raise typer.Exit(0 if excused else STATUS.get(result.verdict, 0))


def report(
    audit_file: Annotated[Path, Argument(metavar="AUDIT.json")],
    output: Outputs = None,
    plugin: Plugins = None,
    organisation: Organisation = None,
    logo: Logo = None,
    template: Template = None,
    force: Force = False,
) -> None:
    """Render an audit file again, without the data or the plugins."""
    check_outputs(output or [], _endings(fq.Register(plugin or ())), [audit_file, *(plugin or ())])
    _deliver(
        fq.Audit.load(audit_file),
        output or [],
        plugins=plugin or (),
        force=force,
        organisation=organisation,
        logo=logo,
        template=template,
    )


def _endings(register: "fq.Register") -> list[str]:
    return [entry.name for entry in register.formats]


def _deliver(result: "fq.Audit", outputs: Sequence[Path], **how: Any) -> None:
    from fairquality.reports.terminal import summary

    for path in outputs:
        result.save(path, **how)
    typer.echo(summary(fq.Report(result)))
    for path in outputs:
        typer.echo(f"Wrote {printable(str(path))}")


COMMANDS = (demo, audit, report)
