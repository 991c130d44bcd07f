"""Commands that hold an audit against another, or against its data."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

import fairquality as fq
from fairquality.basics.errors import listed
from fairquality.commands import (
    PAGE_ENDINGS,
    Data,
    Force,
    Outputs,
    Plugins,
    Tables,
    check_outputs,
    named_tables,
    progress_bar,
    say,
)

_SHOWN = 15


def _some(lines: list[str]) -> list[str]:
    shown = [f"  - {line}" for line in lines[:_SHOWN]]
    return [*shown, f"  and {len(lines) - _SHOWN:,} more"] if len(lines) > _SHOWN else shown


def diff(
    audit_files: Annotated[list[Path], Argument(metavar="OLD.json NEW.json")],
    output: Outputs = None,
    force: Force = False,
) -> None:
    """Exit 1 if the last audit is worse than the one before, beyond chance. Given more, a drift counts too."""
    check_outputs(output or [], PAGE_ENDINGS, audit_files)
    found = fq.diff(*map(fq.Audit.load, audit_files))
    for path in output or ():
        found.page.save(path, force=force)
    told: dict[str, list[str]] = {}
    for change in found.worse:
        told.setdefault(change.text, []).append(found.title_of(change.identity))
    say(found.conclusion, *_some([f"{listed(titles, 2)}: {text}" for text, titles in told.items()]))
    if found.standing:
        say("Standing failures:", *_some(list(map(found.title_of, found.standing))))
    for path in output or ():
        say(f"Wrote {path}")
    raise typer.Exit(bool(found.worse))


def verify(
    audit_file: Annotated[Path, Argument(metavar="AUDIT.json")],
    data: Data,
    table: Tables = None,
    plugin: Plugins = None,
) -> None:
    """Recompute an audit from its data, and exit 1 on any difference."""
    audit = fq.Audit.load(audit_file)
    with progress_bar("Recomputing"):
        differences = fq.verify(audit, data, tables=named_tables(table), plugins=plugin or ())
    if differences:
        say("The audit was not reproduced.", *_some(differences))
        raise typer.Exit(1)
    say(
        f"Reproduced: the data, the catalog, the plugins' versions and all {len(audit.results):,} results are the same."
    )


COMMANDS = (diff, verify)
