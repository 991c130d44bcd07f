"""The command."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import fairquality as fq
from fairquality.commands import Catalogs, progress_bar, say, with_read_options


@with_read_options
def init(
    data: Annotated[str | None, Argument(metavar="[DATA]", help="A file, a folder of Parquet files, or -.")] = None,
    catalog: Catalogs = None,
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE", help="Else it is printed.")] = None,
    schema: Annotated[Path | None, Option(metavar="FILE.json", help="Start from a Frictionless Table Schema.")] = None,
    *,
    read: dict[str, Any],
) -> None:
    """Draft a commented catalog from a table, with the questions of any -c catalog."""
    from fairquality_init.draft import draft

    if schema and not data:
        raise fq.InputError("Give the table that the schema describes, too.")
    if not (data or catalog):
        raise fq.InputError("Give a table to draft from, a catalog with -c, or both.")
    if output and output.expanduser().exists():
        raise fq.InputError(f"{output} exists, and may hold your edits. Remove it, or choose another name.")
    with progress_bar("Profiling"):
        text = draft(data, read, schema, catalog or [])
    if not output:
        typer.echo(text)
        return
    fq.write_whole(output, text)
    shown = data if data and "://" not in data else "DATA"  # a URL may hold a password
    say(f"Wrote {output}. Review it, then: fairquality audit {shown} -c {output}")
