"""How well is the table described? These read the catalog's declarations, not the rows."""

from collections.abc import Callable, Iterable
from typing import Any

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import about, in_range, stated, well_formed

ABOUT: dict[str, Any] = about(advice="Declare more about the columns; `fairquality init` drafts it.") | {
    "target_entities": "the data dictionary: the catalog's column declarations",
    "stages": "data design",
    "method": "Count the declarations.",
}


def _share(columns: Iterable[fq.Column], has: Callable[[fq.Column], Any]) -> fq.Value:
    found = {column.name: bool(has(column)) for column in columns}
    without = [name for name, present in found.items() if not present]
    return fq.Value.ratio(len(found) - len(without), len(found), details={"without": without})


def _present(expected: Iterable[str], names: Iterable[str]) -> fq.Value:
    known, expected = set(map(tk.fold, names)), list(dict.fromkeys(expected))
    absent = [name for name in expected if tk.fold(name) not in known]
    return fq.Value.ratio(len(expected) - len(absent), len(expected), details={"without": absent})


def _some(columns: list[fq.Column], what: str) -> list[fq.Column]:
    if not columns:
        raise fq.Lacks(what)
    return columns


def _master(table: fq.Table) -> list[fq.Column]:
    columns = [c for c in table.columns if c.declared.key or c.declared.references or c.declared.values]
    return _some(columns, "a column with a declared key, reference or values")


@fq.measure(**ABOUT)
def accuracy_assurance(table: fq.Table) -> fq.Value:
    """The share of columns with a declared type, values, pattern or range by which accuracy can be measured."""
    return _share(table.columns, lambda column: well_formed(column) or in_range(column))


@fq.measure(**ABOUT)
def consistency_coverage(table: fq.Table) -> fq.Value:
    """The share of columns with a declared pattern, format, uniqueness, key or reference."""
    keys = ("pattern", "format", "unique", "key", "references")
    return _share(table.columns, lambda column: any(getattr(column.declared, key) for key in keys))


@fq.measure(**ABOUT)
def model_completeness(table: fq.Table, *, expected: fq.Texts = ()) -> fq.Value:
    """The share of the `expected` tables that were given: by default this one, and those that the catalog names."""
    referred = (c.declared.references.partition(".")[0] for c in table.columns if c.declared.references)
    return _present(expected or ["self", *table.data.tables, *referred], ["self", *table.others])


@fq.measure(**ABOUT)
def model_attributes_completeness(table: fq.Table, *, expected: fq.Texts = ()) -> fq.Value:
    """The share of the `expected` columns that the table has, or else the share of its columns that are declared."""
    names = [column.name for column in table.columns]
    return _present(expected, names) if expected else _present(names, table.data.columns)


@fq.measure(**ABOUT)
def metadata_completeness(table: fq.Table) -> fq.Value:
    """The share of columns with a declared `type` and `description`."""
    return _share(table.columns, lambda column: column.declared.type and column.declared.description)


@fq.measure(**ABOUT)
def update_requisition(table: fq.Table) -> fq.Value:
    """The share of date columns with a declared `max_age`."""
    dates = [column for column in table.columns if column.kind == "date"]
    return _share(_some(dates, "a column of dates"), lambda column: stated(column).max_age is not None)


@fq.measure(**ABOUT)
def format_precision(table: fq.Table) -> fq.Value:
    """Of the columns with a declared `precision`, the share whose declared and stored types can hold it."""

    def holds(column: fq.Column) -> bool:
        most = {"integer": 0, "float": 15, "boolean": -1, "date": -1}
        return all(
            (stated(column).precision or 0) <= most.get(kind or "", 100)
            for kind in (column.storage, column.declared.type)
        )

    precise = [column for column in table.columns if stated(column).precision is not None]
    return _share(_some(precise, "a column with a declared precision"), holds)


@fq.measure(**ABOUT)
def semantic_understandability(table: fq.Table) -> fq.Value:
    """The share of columns that name their `term` in a glossary or shared vocabulary."""
    return _share(table.columns, lambda column: stated(column).term)


@fq.measure(**ABOUT)
def master_data_understandability(table: fq.Table) -> fq.Value:
    """Of the master-data columns (keys, references and code lists), the share with a `description`."""
    return _share(_master(table), lambda column: column.declared.description)


@fq.measure(**ABOUT)
def linked_master_data(table: fq.Table) -> fq.Value:
    """Of the master-data columns, the share that link to a `term` or to the table that they reference."""
    return _share(_master(table), lambda column: stated(column).term or column.declared.references)
