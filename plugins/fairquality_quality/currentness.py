"""Are the values recent enough? Ages count from the catalog's `as_of` day, so that an audit can be repeated."""

import math
from typing import Annotated

from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import about, all_of, stated

Days = Annotated[float, Field(ge=0)]
REFRESH = "Refresh the old records, or allow a greater age."


def _age(column: fq.Column) -> str:
    """In days, at the start of the `as_of` day."""
    if column.data.as_of is None:
        raise fq.Lacks("an `as_of` date")
    return f"(TIMESTAMP('{column.data.as_of}') - TIMESTAMP({column}))"


def _current(column: fq.Column) -> str:
    return f"{_age(column)} <= {stated(column).max_age!r}"


@fq.rule(enforces="max_age", **about("are recent enough", REFRESH))
def feature_currentness(column: fq.Column) -> str:
    """The share of dates that are no older than the column's declared `max_age`."""
    if stated(column).max_age is None:
        raise fq.Lacks("a column with a declared max_age")
    return _current(column)


@fq.rule(**about("are recent enough", REFRESH))
def record_currentness(table: fq.Table) -> str:
    """The share of records in which every date with a declared `max_age` is within it."""
    aged = [column for column in table.columns if stated(column).max_age is not None]
    if not aged:
        raise fq.Lacks("a column with a declared max_age")
    return all_of(map(_current, aged))


@fq.measure(**about(advice="Find out why updates were skipped."))
async def update_frequency(column: fq.Column, *, every: Annotated[float, Field(gt=0)]) -> fq.Value:
    """The share of periods of `every` days that hold an update, from the column's first date to the end of `as_of`."""
    if not column.named:
        raise fq.Lacks("the `column` with the time of each update")
    days_back = f"({_age(column)} + 1)"
    period = f"CASE WHEN {days_back} > 0 THEN CEIL({days_back} / {every!r}) END"
    tally = await column.tally(split=[period])
    used = round(tally.n[tally.split[0].is_not_null().to_numpy()].sum())
    periods = tally.split[0].drop_nulls().to_list()
    rows = tk.Rows(used=used, left_out=round(tally.n.sum()) - used)
    return fq.Value.ratio(len(periods), math.ceil(max(periods, default=0)), rows=rows)


@fq.rule(**about("came in time", "Find out what delays the late records."))
def update_timeliness(column: fq.Column, *, after: str, days: Days = 0) -> tk.Rule:
    """The share of records whose date in the check's column is at most `days` past their date in the column `after`.

    With `as_of`, a record that has no date yet is late once its time is up.
    """
    if not column.named:
        raise fq.Lacks("the `column` with the time of each update")
    start = column.column(after)
    in_time = f"TIMESTAMP({column}) - TIMESTAMP({start}) <= {days!r}"
    if column.data.as_of is None:
        return in_time
    return f"COALESCE({in_time}, FALSE)", f"{start} IS NOT NULL AND ({column} IS NOT NULL OR {_age(start)} > {days!r})"
