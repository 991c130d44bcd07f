"""Is everything there?"""

from typing import Annotated

from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import about, all_of, one_of

FILL = "Fill the gaps at their source, or record why they are there."


@fq.rule(**about("have a value", FILL))
def attribute_completeness(column: fq.Column) -> str:
    """The share of records that have a value in a column."""
    return f"{column} IS NOT NULL"


@fq.rule(
    title="Required values",
    characteristic="completeness",
    function="filled cells / records, in a required or key column",
    enforces=["required", "key"],
    **about("have a value", FILL),
)
def required_values(column: fq.Column) -> str:
    """The share of records that have a value in a column that is declared `required` or `key`."""
    if not (column.declared.required or column.declared.key):
        raise fq.Lacks("a column declared as required")
    return f"{column} IS NOT NULL"


@fq.measure(**about(advice=FILL))
async def record_completeness(table: fq.Table, *, columns: fq.Texts = ()) -> fq.Value:
    """The share of a record's cells that are filled, on average. That is the share of all cells."""
    chosen = list(map(table.column, columns)) or table.columns
    records, *filled = await table.count("TRUE", *(f"{column} IS NOT NULL" for column in chosen))
    return fq.Value.ratio(sum(filled), records * len(chosen))


@fq.rule(**about("have no gap", FILL))
def complete_records(table: fq.Table, *, columns: fq.Texts = ()) -> str:
    """The share of records with a value in every column, or in all of `columns`."""
    return all_of(f"{column} IS NOT NULL" for column in list(map(table.column, columns)) or table.columns)


@fq.measure(**{**about(advice="Find where records were lost."), "range": (0, None)})
async def file_completeness(table: fq.Table, *, expected: Annotated[int, Field(ge=0)]) -> fq.Value:
    """The records, as a share of the `expected` number. It is over 1 if there are more."""
    [records] = await table.count("TRUE")
    return fq.Value.ratio(records, expected)


@fq.measure(**about(advice="Collect records with the absent values."))
async def values_completeness(column: fq.Column) -> fq.Value:
    """The share of a column's declared `values` that occur."""
    expected = column.declared.values
    if not expected:
        raise fq.Lacks("a column with declared values")
    tally = await column.tally(split=[f"CASE WHEN {one_of(column, expected)} THEN TEXT({column}) END"])
    seen = {text if column.declared.exact else tk.fold(text) for text in tally.split[0].drop_nulls()}
    absent = [value for value in expected if (value if column.declared.exact else tk.fold(value)) not in seen]
    return fq.Value.ratio(len(expected) - len(absent), len(expected), details={"absent_values": absent})


@fq.measure(**{**about(), "range": (0, None)})
async def value_occurrence(column: fq.Column, *, value: fq.Texts, expected: Annotated[int, Field(ge=0)]) -> fq.Value:
    """How often a `value` occurs in the check's column, as a share of the `expected` number of times."""
    if not (column.named and value):
        raise fq.Lacks("a `column` and a `value`")
    [found] = await column.count(one_of(column, value))
    return fq.Value.ratio(found, expected)


@fq.measure(**about(advice="Remove the empty records at their source."))
async def empty_records(table: fq.Table) -> fq.Value:
    """The share of the file's records that are not wholly empty."""
    empty, records = await table.empty_records()
    return fq.Value.ratio(empty, records, complement=True, rows=tk.Rows(used=records, left_out=0))
