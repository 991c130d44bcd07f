"""What commands share, a plugin's included. It is public, and quick to import."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, echo

from fairquality.basics.errors import InputError, unknown
from fairquality.basics.files import refuse_inputs
from fairquality.basics.text import printable

Data = Annotated[str, Argument(metavar="DATA", help="A file, a Parquet folder, a postgresql:// URL, or -.")]
Outputs = Annotated[
    list[Path] | None, Option("-o", "--output", metavar="FILE", help="A report; its ending picks the format.")
]
Catalogs = Annotated[list[str] | None, Option("-c", "--catalog", metavar="CATALOG", help="A file or a built-in name.")]
Plugins = Annotated[list[Path] | None, Option("--plugin", metavar="FILE.py", help="A file of your own measures.")]
Tables = Annotated[list[str] | None, Option("--table", metavar="NAME=DATA", help="A second table.")]
Sensitive = Annotated[
    list[str] | None, Option("-s", "--sensitive", metavar="COLUMN[:EDGE,EDGE]", help="A column that forms groups.")
]
Outcome = Annotated[
    str | None, Option(metavar="OUTCOME", help="A column of 0/1, true/false or yes/no, or a SQL condition.")
]
Ignored = Annotated[list[str] | None, Option("--ignore", metavar="COLUMN", help="A column that no model may use.")]
Missing = Annotated[list[str] | None, Option(metavar="CODE", help="A value that means missing.")]
Force = Annotated[bool, Option("--force", help="Replace a file even if it could be a table.")]
_KEYS = {"relation": "table"}
PAGE_ENDINGS = ("html", "json", "md", "pdf")


def say(*lines: str) -> None:
    """Print lines that may hold users' text."""
    echo("\n".join(map(printable, lines)))


def check_outputs(outputs: Sequence[Path], endings: Sequence[str], inputs: Iterable[str | Path]) -> None:
    """Refuse before the work is done, not after."""
    paths = list(inputs)
    for path in outputs:
        refuse_inputs(path, paths)
        if not path.suffix:
            raise InputError(f"{path} needs an ending that names its format, such as .html.")
        if path.suffix[1:].lower() not in endings:
            raise unknown("report format", path.suffix[1:], endings)


def named_tables(given: list[str] | None) -> dict[str, str]:
    tables = {name.strip(): path for name, _, path in (text.partition("=") for text in given or ())}
    if not all([*tables, *tables.values()]) or len(tables) < len(given or ()):
        raise InputError("Write --table NAME=DATA, with a different name for each.")
    return tables


def _read_options(
    header_row: Annotated[int | None, Option(metavar="N", help="The row of the column names, from 1.")] = None,
    first_row: Annotated[int | None, Option(metavar="N", help="The row of the first record.")] = None,
    footer_rows: Annotated[int | None, Option(metavar="N", help="Rows at the end that are not records.")] = None,
    names: Annotated[str | None, Option(metavar="A,B", help="Column names, for a file with no header.")] = None,
    counts: Annotated[str | None, Option(metavar="A,B", help="Columns that each count one outcome.")] = None,
    separator: Annotated[str | None, Option(metavar="CHAR", help="One character, or tab or space.")] = None,
    decimal: Annotated[str | None, Option(metavar="CHAR", help="The decimal mark.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as cp1252.")] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    day_first: Annotated[bool | None, Option("--day-first/--month-first", help="How to read 01/02/2024.")] = None,
    first_year: Annotated[int | None, Option(metavar="YEAR", help="The first that two digits can mean.")] = None,
    relation: Annotated[str | None, Option("--from", metavar="SCHEMA.TABLE", help="The table in a database.")] = None,
    row_security: Annotated[
        bool | None, Option("--row-security", help="Audit only the rows that the role may see.")
    ] = None,
    engine: Annotated[str | None, Option(metavar="polars|spark", help="What runs the queries on a file.")] = None,
) -> None:
    """The keys of a catalog's `read` section."""


def with_read_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command an option for each `read` setting. It receives those that were set as `read`."""
    options = inspect.signature(_read_options).parameters

    @wraps(command)
    def wrapper(**given: Any) -> None:
        read = {_KEYS.get(name, name): value for name in options if (value := given.pop(name)) is not None}
        command(**given, read=read | {key: read[key].split(",") for key in ("names", "counts") if key in read})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "read"]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *options.values())]
    vars(wrapper)["__signature__"] = inspect.Signature(parameters)
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper


@contextmanager
def progress_bar(work: str) -> Iterator[Callable[[int, int], None]]:
    """A function to tell how much is done, out of how much. It draws only on a terminal, and leaves no trace."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn(work), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(work, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total if done else None)
