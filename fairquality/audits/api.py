"""Running an audit from Python, and the audit that comes back."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import PrivateAttr

from fairquality.basics.errors import InputError, located
from fairquality.basics.files import StrPath, local, refuse_inputs, write_whole
from fairquality.basics.text import is_number, printable
from fairquality.basics.validation import validate
from fairquality.catalog.resolve import CatalogLike, Resolved, resolve
from fairquality.needs.records import Records
from fairquality.needs.table import Column, Table
from fairquality.query import plan
from fairquality.register.entries import Format
from fairquality.register.register import Register
from fairquality.reports.branding import Branding
from fairquality.reports.report import Report
from fairquality.results.migration import from_format_1
from fairquality.results.model import FORMAT, AuditFile, Result

if TYPE_CHECKING:
    import pandas as pd

    from fairquality.audits.table_run import Progress


class Audit(AuditFile):
    """One run, with a result for each check. It holds no row, and no reference to the table."""

    _inputs: tuple[StrPath, ...] = PrivateAttr(())
    _formats: dict[str, Format] = PrivateAttr({})

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Open an audit file."""
        with located(os.fspath(path)):
            try:
                content = json.loads(local(path).read_bytes())
            except OSError as error:
                raise InputError(f"Cannot read it: {error.strerror}.") from None
            except (ValueError, RecursionError):
                content = None
            if not isinstance(content, dict) or not isinstance(content.get("format"), int):
                raise InputError("This is not an audit file. Make one with `fairquality audit DATA -o audit.json`.")
            if content["format"] > FORMAT:
                raise InputError(f"It has format {content['format']}, which needs a later release of fairquality.")
            try:
                content = from_format_1(content) if content["format"] == 1 else content
            except (KeyError, TypeError, AttributeError, ValueError):
                raise InputError("This audit file is damaged: a part of it is missing or has another form.") from None
            audit = validate(cls, content)
        audit._inputs = (local(path).absolute(),)
        return audit

    def render(self, ending: str, *, plugins: Iterable[object] = (), **branding: Any) -> str | bytes:
        """The report in one format, such as "html". It may be given an `organisation`, a `logo` and a `template`."""
        name = ending.lower().removeprefix(".")
        return (self._formats.get(name) or Register(plugins).formats[name]).render(
            Report(self, validate(Branding, branding))
        )

    def save(self, path: StrPath, *, plugins: Iterable[object] = (), force: bool = False, **branding: Any) -> None:
        """Write a report, in the format that the file's ending names. With `force`, it may replace a table."""
        refuse_inputs(path, [*self._inputs, *validate(Branding, branding).files])
        write_whole(path, self.render(Path(path).suffix, plugins=plugins, **branding), force=force)

    def assert_passed(self, *, allow_inconclusive: bool = False) -> None:
        """For tests: raise AssertionError, with the findings, where the command line would not exit 0."""
        __tracebackhide__ = True
        if self.verdict in ("error", "fail") or (self.verdict == "inconclusive" and not allow_inconclusive):
            report = Report(self)
            lines = [f"- {f.headline}. {f.text}" for f in report.findings if f.verdict not in ("pass", "info")]
            raise AssertionError("\n".join(map(printable, [report.conclusion, *lines])))

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each result."""
        import pandas as pd

        def row(result: Result) -> dict[str, Any]:
            low, high = result.interval or (None, None)
            limit = result.limit.model_dump(include={"min", "max"}) if result.limit else {"min": None, "max": None}
            main = result.model_dump(
                exclude={"groups", "details", "interval", "limit", "rows", "summary", "headline", "figures"}
            )
            return main | {"low": low, "high": high, **limit, **dict(result.rows)}

        return pd.DataFrame(map(row, self.results))

    def _repr_html_(self) -> str:
        page = escape(str(self.render("html")))
        return f'<iframe sandbox srcdoc="{page}" title="Audit" style="width:100%;height:44em;border:0"></iframe>'

    def __repr__(self) -> str:
        return f"<Audit of {self.data.name}: {self.verdict}, {len(self.results)} results>"

    __str__ = __repr__


def audit(
    table: Any,
    catalog: CatalogLike | Sequence[CatalogLike] | None = None,
    *,
    sensitive: str | Sequence[str] | None = None,
    tables: Mapping[str, Any] | None = None,
    failures: StrPath | None = None,
    force: bool = False,
    name: str | None = None,
    plugins: Iterable[object] | Register = (),
    progress: "Progress | None" = None,
    **data: Any,
) -> Audit:
    """Audit a file, a postgresql:// URL, or a pandas, Polars, Arrow or Spark frame.

    `catalog` is a built-in name, a file, a mapping, or a list of these. The other keywords are the keys of a
    catalog's `data` section, and override it. `tables` are second tables, by name. `failures` is a file for the
    rows that break a rule, which with `force` may replace a table. `name` is what reports call the table.
    Raises InputError if the audit cannot run.
    """
    from fairquality.audits.failures import check_ending
    from fairquality.audits.runner import Job, run_audit

    register = plugins if isinstance(plugins, Register) else Register(plugins)
    sources = [catalog] if isinstance(catalog, str | os.PathLike | Mapping) else list(catalog or ["default"])
    resolved = resolve(sources, _options(data, sensitive), register)
    tables = dict(tables or {})
    named = (p for p in [table, *tables.values(), *resolved.files] if isinstance(p, str | os.PathLike))
    inputs = [p if p == "-" else local(p).absolute() for p in named if "://" not in str(p)]
    if failures:
        check_ending(Path(failures))
        refuse_inputs(failures, inputs)
    job = Job(table, tables, name, Path(failures) if failures else None, force, progress)
    result = Audit.model_construct(**dict(run_audit(job, resolved, register)))
    result._inputs = tuple(inputs)
    result._formats = {entry.name: entry for entry in register.formats}
    return result


def read_records(
    table: Any,
    *,
    also: Callable[[Table], Sequence[str]] = lambda table: (),
    features: Callable[[Table], Sequence[Column]] = lambda table: table.features,
    sensitive: str | Sequence[str] | None = None,
    **data: Any,
) -> Records:
    """All of a table's rows, read as an audit would read them, and grouped by the sensitive columns.

    It is for a plugin's commands. `also` gives SQL for the values that are wanted beside the `features`.
    """
    from fairquality.audits import survey
    from fairquality.audits.notes import Notes
    from fairquality.audits.outcomes import outcome

    async def read(opened: Table) -> Records:
        await plan.together([survey.size(opened.dataset), outcome(opened, "label", None)])
        records = await Records.of(opened.grouped_by(opened.dataset.sensitive), features(opened), also(opened))
        await (notes := Notes(opened)).update()
        return replace(records, notes=notes.texts)

    with open_table(table, sensitive=sensitive, **data) as opened:
        return plan.run(read(opened))


def open_table(
    table: Any, *, sensitive: str | Sequence[str] | None = None, **data: Any
) -> AbstractContextManager[Table]:
    """A table as an audit would read it, for a plugin's command that makes queries of its own."""
    from fairquality.audits.tables import open_tables

    resolved = Resolved(Register())
    resolved.add({"data": _options(data, sensitive)})
    return open_tables(table, {}, resolved)


def _options(data: dict[str, Any], sensitive: str | Sequence[str] | None) -> dict[str, Any]:
    """The keywords as a `data` section. COLUMN:EDGE,EDGE is a column with bins."""
    options = {key: value for key, value in data.items() if value is not None}
    columns, names = dict(options.get("columns", {})), []
    for text in map(str, [sensitive] if isinstance(sensitive, str) else sensitive or ()):
        name, _, edges = text.rpartition(":")
        bins = re.split(r"\s*,\s*", edges)
        if name and all(map(is_number, bins)):
            columns[name] = {**columns.get(name, {}), "bins": bins}
        names.append(name if name in columns and all(map(is_number, bins)) else text)
    return options | ({"sensitive": names} if names else {}) | ({"columns": columns} if columns else {})
