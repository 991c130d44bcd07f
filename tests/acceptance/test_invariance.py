"""No result depends on the order of the rows, on an unrelated column, or on the format that holds the table."""

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import fairquality as fq
from support import REGISTER

ROWS = 1400
NUMBERS = [
    ["7", "12.5", "100", "1.250"],
    ["$9", "$100", "$1,200.50"],
    ["5%", "100%", "12.5%"],
    ["2,5", "100", "1.234,5"],
    ["1234567890123456789", "1234567890123456788", "50"],
    ["500", "25.000"],
]
DIRT = ["N/A", "?", "pending", "05", " 3 ", "€4", "1,5", "５０", "2024-01-31", None]
DATES = [["2024-01-31", "2024-03-01"], ["13/02/2024", "01/03/2024"], ["45300", "45400"], ["1 Mar 2024", "02/20/2024"]]
CATALOG = {
    "include": "default",
    "data": {"sensitive": "g", "prediction": "y", "columns": {"a": {"min": 6, "unique": True}}},
    "checks": [
        *(
            {"measure": "Con-I-6", "rule": rule, "min": 1}
            for rule in ("a <= b", "a = b", "a + 1 > 50", "d > '2024-02-15'")
        ),
        {"measure": "mean_parity", "outcome": "a"},
        {"measure": "format_consistency", "column": "d"},
    ],
}


@st.composite
def tables(draw):
    """In a sorted table, a long run of one kind of cell hides the others from the first rows."""
    random = np.random.default_rng(draw(st.integers(0, 1000)))

    def column(values):
        dirt = draw(st.lists(st.sampled_from(DIRT), max_size=2))
        share = draw(st.sampled_from([0.002, 0.1, 0.8])) if dirt else 0
        cells = [(dirt if is_dirty else values) for is_dirty in random.random(ROWS) < share]
        return pl.Series([each[random.integers(len(each))] for each in cells], dtype=pl.String)

    numbers = draw(st.sampled_from(NUMBERS))
    return pl.DataFrame(
        {
            "g": random.choice(["F", "M", "m "], ROWS),
            "y": random.choice(["Y", "N", "yes"], ROWS),
            "a": column(numbers),
            "b": column(numbers),
            "d": column(draw(st.sampled_from(DATES))),
        }
    )


def outcome(table, **keys):
    """The results that the other columns have no part in, or else the cause of the error."""
    try:
        found = fq.audit(table, CATALOG, plugins=REGISTER, **keys)
    except fq.InputError as error:
        return str(error).rpartition("check ")[2]
    kept = [r for r in found.all_results if r.id not in ("duplicates", "completeness-by-group") and r.column != "z"]
    return found.verdict, [(r.id, r.verdict, r.rows, r.value and float(f"{r.value:.9g}")) for r in kept]


@given(tables())
@settings(max_examples=15)
def test_the_order_of_rows_and_another_column_change_nothing(table):
    others = [table.sample(fraction=1, shuffle=True, seed=0), table.reverse(), table.sort("a", "b", "d")]
    others += [table.sort("a", "b", "d", descending=True), table.with_columns(z=pl.lit("1,2"))]
    others += [table.with_columns(z=pl.lit("13/01/2024"))]
    assert list(map(outcome, others)) == [outcome(table)] * len(others)


@given(tables())
@settings(max_examples=10)
def test_the_format_changes_nothing(tmp_path_factory, table):
    folder, table = tmp_path_factory.mktemp("formats"), table.sort("a")
    table.write_csv(folder / "t.csv")
    table.write_excel(folder / "t.xlsx")
    table.write_parquet(folder / "t.parquet")
    found = [outcome(path) for path in sorted(folder.iterdir())]
    if any("decimal mark" in str(each) for each in found):  # a file's separator can tell what a frame leaves open
        found = [outcome(path, read={"decimal": "."}) for path in sorted(folder.iterdir())]
    assert found == [found[0]] * 3


def test_a_sample_is_of_the_rows_and_not_of_their_order_or_format(tmp_path):
    @fq.measure()
    async def drawn(table: fq.Table) -> fq.Value:
        common, rare = await table.values(["NUMBER(common)", "NUMBER(rare)"], rows=2000)
        return fq.Value(common.mean(), details={"rows": len(rare), "rare": rare.mean()})

    random = np.random.default_rng(0)
    table = pl.DataFrame({"common": random.random(30_000) < 0.3, "rare": random.integers(0, 900, 30_000)}).cast(int)
    table.write_csv(tmp_path / "t.csv")
    first, *others = (
        fq.audit(each, {"checks": [{"measure": "drawn"}]}, plugins=[drawn]).results
        for each in (table, table.sort("rare"), table.reverse(), tmp_path / "t.csv")
    )
    assert others == [first] * 3
    assert (first[0].value, first[0].details) == (approx(0.3, abs=0.03), {"rows": 2000, "rare": approx(450, abs=20)})
