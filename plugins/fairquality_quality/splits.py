"""How does this table compare with another split of the same data?"""

from collections import Counter
from typing import Any

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import about, listing, single_records

ABOUT: dict[str, Any] = about(bad=True) | {
    "characteristic": "representativeness",
    "target_entities": "two splits of a data set",
}
MOST_VALUES = 1000


async def _cells(column: fq.Column) -> str:
    """SQL that sorts a column's values into cells: tenths for measurements and dates, else the values."""
    [distinct] = await column.select(f"COUNT(DISTINCT {column})")
    if column.kind == "truth":
        return f"NUMBER({column})"
    if column.kind == "text":
        if distinct > MOST_VALUES:
            raise fq.Lacks(f"a column of numbers, dates, or at most {MOST_VALUES:,} values")
        return f"LOWER(TRIM(TEXT({column})))"
    value = column.number
    edges = await column.select(*(f"QUANTILE({value}, {tenth / 10})" for tenth in range(11)))
    if distinct <= 20 or edges[0] is None:
        return value
    # A value that many rows share gets a cell of its own.
    tests = [
        f"{value} {op} {edge!r}" for edge in sorted(set(edges)) for op in ("<", "=")[: 1 + (edges.count(edge) > 1)]
    ]
    cases = " ".join(f"WHEN {test} THEN {index}" for index, test in enumerate([*tests, f"{value} IS NOT NULL"]))
    return f"CASE {cases} END"


@fq.measure(
    title="Shift between splits",
    function="total variation distance: Σ |share here − share there| / 2",
    misleads="Small tables differ by chance alone, so read it beside its level by chance.",
    **{**ABOUT, "advice": "Find out why the splits differ; results on one may not carry over to the other."},
)
async def distribution_shift(column: fq.Column, *, table: str = "test") -> fq.Value:
    """How differently a column is distributed in a second table. Missing is a value; numbers are cut in tenths."""
    other = column.other(table)
    if (
        column.name.lower() not in (c.name.lower() for c in other.columns)
        or column.declared.key
        or column.declared.unique
    ):
        raise fq.Lacks(f"a column that '{table}' has too, and that is no key")
    cells = await _cells(column)
    tallies = await fq.together(side.tally(split=[cells]) for side in (column, other))
    ours, theirs = (Counter(dict(zip(tally.split[0], tally.n, strict=True))) for tally in tallies)
    a, b = np.array([(ours[cell], theirs[cell]) for cell in sorted(ours | theirs, key=str)]).T
    pooled = (a + b) / (a.sum() + b.sum())
    chance = np.sqrt(pooled * (1 - pooled) * (1 / a.sum() + 1 / b.sum()) / (2 * np.pi)).sum()
    return fq.Value(float(np.abs(a / a.sum() - b / b.sum()).sum() / 2), by_chance=min(1, float(chance)))


@fq.rule(
    title="Rows that leak between splits",
    function="records that the other table has too / records",
    **ABOUT | about("are in the other table too", "Keep each case in one split only.", bad=True),
)
def split_leakage(data: fq.Table, *, table: str = "test", columns: fq.Texts = ()) -> str:
    """The share of records whose features, or `columns`, equal those of a record in a second table."""
    single_records(data)
    theirs = {column.name.lower() for column in data.other(table).columns}
    shared = list(map(data.column, columns)) or [column for column in data.features if column.name.lower() in theirs]
    if not shared:
        raise fq.Lacks(f"features that '{table}' has too")
    return f"FOUND({tk.literal(table)}, {listing(f'{column}, {tk.literal(column.name)}' for column in shared)})"
