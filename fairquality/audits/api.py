"""Running an audit from Python, and the audit that comes back."""

import copy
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

from fairquality.audits import frames
from fairquality.basics.errors import InputError, located, unknown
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
from fairquality.sources.arrays import set_apart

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

    def __getitem__(self, check: str) -> list[Result]:
        """The results of the check with this id."""
        found = [result for result in self.all_results if result.id == check]
        if not found:
            raise KeyError(str(unknown("check", str(check), (result.id for result in self.all_results))))
        return found

    def __contains__(self, check: object) -> bool:
        return any(result.id == check for result in self.all_results)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each result."""
        return frames.of_results(self.results)

    def groups(self) -> "pd.DataFrame":
        """A row for each result and group."""
        return frames.of_groups(self.results)

    def metrics(self) -> dict[str, float]:
        """Each value and bound under a flat name, for an experiment tracker. Small groups' figures are withheld."""
        return frames.flat(Report(self).audit)

    def __getstate__(self) -> dict[str, Any]:
        """A plugin's functions cannot be pickled. They are found again when a report is rendered."""
        state = super().__getstate__()
        return state | {"__pydantic_private__": state["__pydantic_private__"] | {"_formats": {}}}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AuditFile) and dict(self) == dict(other)

    def _repr_html_(self) -> str:
        page = escape(str(self.render("html")))
        return f'<iframe sandbox srcdoc="{page}" title="Audit" style="width:100%;height:44em;border:0"></iframe>'

    def __repr__(self) -> str:
        return f"<Audit of {self.data.name}: {self.verdict}, {len(self.results)} results>"

    __str__ = __repr__


def audit(
    table: Any = None,
    catalog: CatalogLike | Sequence[CatalogLike] | None = None,
    *,
    sensitive: Any = None,
    tables: Mapping[str, Any] | None = None,
    failures: StrPath | None = None,
    force: bool = False,
    name: str | None = None,
    plugins: Iterable[object] | Register = (),
    traceback: bool = False,
    progress: "Progress | None" = None,
    **data: Any,
) -> Audit:
    """Audit a file, a postgresql:// URL, or a pandas, Polars, Arrow or Spark frame.

    `catalog` is a built-in name, a file, a mapping, or a list of these. The other keywords are the keys of a
    catalog's `data` section, and override it. `tables` are second tables, by name. `failures` is a file for the
    rows that break a rule, which with `force` may replace a table. `name` is what reports call the table.
    `sensitive`, `label`, `prediction` and the like can be arrays or Series, which need no table. With `traceback`, an
    exception in a plugin is raised as it is. Raises InputError if the audit cannot run.
    """
    from fairquality.audits.failures import check_ending
    from fairquality.audits.runner import Job, run_audit

    register = copy.copy(plugins) if isinstance(plugins, Register) else Register(plugins, traceback=traceback)
    register.traceback |= traceback
    given, data = set_apart(table, data | {"sensitive": sensitive})
    sources = [catalog] if isinstance(catalog, str | os.PathLike | Mapping) else list(catalog or ["default"])
    resolved = resolve(sources, _options(data), register)
    tables = dict(tables or {})
    named = (p for p in [table, *tables.values(), *resolved.files] if isinstance(p, str | os.PathLike))
    inputs = [p if p == "-" else local(p).absolute() for p in named if "://" not in str(p)]
    if failures:
        check_ending(Path(failures))
        refuse_inputs(failures, inputs)
    job = Job(given, tables, name, Path(failures) if failures else None, force, progress)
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
    resolved.add({"data": _options(data | {"sensitive": sensitive})})
    return open_tables(table, {}, resolved)


def _options(data: dict[str, Any]) -> dict[str, Any]:
    """The keywords as a `data` section. COLUMN:EDGE,EDGE is a column with bins."""
    options = {key: value for key, value in data.items() if value is not None}
    columns, sensitive, names = dict(options.get("columns", {})), options.pop("sensitive", ()), []
    for text in map(str, [sensitive] if isinstance(sensitive, str) else sensitive):
        name, _, edges = text.rpartition(":")
        bins = re.split(r"\s*,\s*", edges)
        if name and all(is_number(edge) or re.fullmatch(r"\d{4}-\d\d-\d\d", edge) for edge in bins):
            columns[name] = {**columns.get(name, {}), "bins": bins}
            names.append(name)
        else:
            names.append(text)
    return options | ({"sensitive": names} if names else {}) | ({"columns": columns} if columns else {})
