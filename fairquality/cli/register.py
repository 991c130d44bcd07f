"""Commands that show the register and the file formats."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

import fairquality as fq
from fairquality.commands import Plugins, check_outputs, say

Name = Annotated[str | None, Argument(metavar="[NAME]")]


def _register(plugins: Plugins) -> "fq.Register":
    from fairquality.register.register import failure_notes
    from fairquality.reports.terminal import wrapped

    register = fq.Register(plugins or ())
    for note in failure_notes(register.failures):
        typer.echo(wrapped(note), err=True)
    return register


def measures(
    name: Name = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE.jsonld", help="Write the register.")] = None,
    plugin: Plugins = None,
) -> None:
    """List the measures and syntheses, or show one in full."""
    from fairquality.register.entries import Described
    from fairquality.register.reference import facts
    from fairquality.reports.terminal import wrapped

    register = _register(plugin)
    if output:
        check_outputs([output], [entry.name for entry in register.formats if entry.register], plugin or ())
        fq.write_whole(output, register.formats[output.suffix[1:]].render(register))
        say(f"Wrote {output}")
        return
    entries: list[Described] = [*register.measures, *register.syntheses]
    if name:
        entries = [
            register.syntheses[name]
            if name in register.syntheses and name not in register.measures
            else register.measures[name]
        ]
    if as_json:
        records: list[Any] = [
            entry.meta.model_dump(mode="json") | {"parameters": entry.parameters.model_json_schema()["properties"]}
            for entry in entries
        ]
        typer.echo(json.dumps(records[0] if name else records, indent=1, ensure_ascii=False))
    elif name:
        typer.echo("\n".join(wrapped(text, f"{title:<17}") for title, text in facts(entries[0]).items()))
    else:
        shelves: dict[str, list[str]] = {}
        for meta in (entry.meta for entry in entries):
            text = meta.title if meta.id == meta.name else f"{meta.id}  {meta.title}"
            heading = "syntheses" if meta.kind == "synthesis" else meta.characteristic
            shelves.setdefault(heading, []).append(wrapped(text, f"  {meta.name:<30} "))
        typer.echo("\n".join(line for heading, lines in shelves.items() for line in (wrapped(heading), *lines)))


def catalogs(name: Name = None, plugin: Plugins = None) -> None:
    """List the built-in catalogs, or print one."""
    from fairquality.catalog.document import read_document
    from fairquality.reports.terminal import wrapped

    register = _register(plugin)
    if name:
        typer.echo(register.catalogs[name].path.read_text(encoding="utf-8"), nl=False)
        return
    for entry in register.catalogs:
        typer.echo(wrapped(read_document(entry.path).content.get("description") or "-", f"{entry.name:<15} "))


def schema(
    kind: Annotated[Literal["catalog", "audit"], Argument(metavar="catalog|audit")], plugin: Plugins = None
) -> None:
    """Print the JSON Schema of catalogs or of audit files."""
    from fairquality.catalog.extension import catalog_model
    from fairquality.results.model import AuditFile

    model = catalog_model(_register(plugin)) if kind == "catalog" else AuditFile
    content = {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}
    typer.echo(json.dumps(content, indent=1))


COMMANDS = (measures, catalogs, schema)
