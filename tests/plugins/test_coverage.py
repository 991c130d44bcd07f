from itertools import product

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fairquality as fq
from support import COMPAS, one

GRID = pl.DataFrame(list(product(range(5), repeat=5)), schema=list("ABCDE"), orient="row")
BALANCE = ["max_completeness", "gini_balance", "shannon_balance", "simpson_balance", "imbalance_ratio"]


@pytest.mark.parametrize(
    ("table", "completeness", "gini"),
    [
        (GRID, 1, 1),
        (GRID.reverse().select(list("CEADB")), 1, 1),
        (GRID.filter(pl.col("A") != 0), 1, 0.993426),
        (GRID[10:], 0.9968, 0.999980),
        (GRID[615:], 0.8032, 0.993698),
        (GRID.with_columns(E=pl.sum_horizontal(*"ABCD") % 5), 0.2, 1),
        (GRID.with_columns(B="A"), 0.2, 0.9),
        (GRID.with_columns(pl.col("A").replace({0: 44, 1: 11, 2: 5, 3: 111, 4: 9999})), 1, 1),
    ],
)
def test_the_papers_case_study(table, completeness, gini):
    assert one(table, "min_completeness", by=table.columns).value == approx(completeness)
    assert one(table, "frame_gini", by=table.columns).value == approx(gini, abs=1e-6)


def test_a_declared_domain_shows_an_absent_value():
    table = GRID.filter(pl.col("A") != 0)
    assert one(table, "min_completeness", by=table.columns, columns={"A": {"values": range(5)}}).value == 0.8


def test_a_column_that_another_determines_is_named():
    details = one(GRID.with_columns(B=pl.col("A") % 2), "min_completeness", by=list("ABC")).details
    assert details["determined"] == [{"column": "B", "by": "A"}]


def test_frame_gini_of_a_complete_grid_with_unequal_domains():
    table = pl.DataFrame(list(product(range(6), range(2))), schema=["a", "b"], orient="row")
    plain = one(table, "frame_gini", by=["a", "b"])
    assert (plain.value, plain.details["complete_grid"]) == approx((0.2909, 0.2909), abs=1e-4)
    assert plain.details["eigenvalues"] == approx([35, 3])
    assert one(table, "frame_gini", by=["a", "b"], scaled=True).value == approx(1)


@pytest.mark.parametrize(
    ("by", "expected"),
    [("race", [0.3240, 0.7312, 0.6212, 0.3120, 0.0035]), ("sex", [0.6176, 0.6165, 0.7023, 0.4456, 0.2351])],
)
def test_compas_balance(data, by, expected):
    audit = fq.audit(data / "compas.csv", {"checks": [{"measure": m, "by": by} for m in BALANCE]}, **COMPAS)
    assert [result.value for result in audit.results] == approx(expected, abs=5e-5)


def test_compas_intersections(data):
    two = one(data / "compas.csv", "max_completeness", by=["race", "sex"], **COMPAS)
    assert two.value == approx(0.19586, abs=1e-5)
    assert [two.details[key] for key in ("largest", "b", "rows_to_add", "risk")] == [
        2626,
        31512,
        31512 - 6172,
        "high",
    ]
    assert sum(group.details["rows_to_add"] for group in two.groups) == 31512 - 6172
    three = {"by": ["race", "sex", "age_cat"], **COMPAS}
    assert one(data / "compas.csv", "max_completeness", **three).value == approx(0.10969, abs=1e-5)
    assert one(data / "compas.csv", "min_completeness", **three).value == 34 / 36


def test_max_completeness_shows_its_floor():
    result = one({"g": ["a"] * 999 + ["b"]}, "max_completeness", by="g")
    assert (result.value, result.details["floor"]) == (1000 / 1998, 0.5)


@pytest.mark.parametrize("measure", ["min_completeness", *BALANCE])
@pytest.mark.parametrize("cells", [["M", "M"], [None, ""]])
def test_one_value_or_none_is_undefined_not_perfect(measure, cells):
    result = one({"sex": cells, "x": [1, 2]}, measure, by="sex", min=0.1)
    assert (result.value, result.verdict) == (None, "inconclusive")
    assert result.reason


def test_a_declared_value_with_no_rows_is_named_and_rows_outside_are_left_out():
    table, columns = {"s": ["F", "M", "M", "other"]}, {"s": {"values": ["F", "M", "X"]}}
    result = one(table, "min_completeness", by="s", columns=columns)
    assert (result.value, result.details["absent"], result.rows.left_out) == (2 / 3, [["X"]], 1)
    assert one(table, "imbalance_ratio", by="s", columns=columns).value == 0


def test_keep_missing_makes_missing_a_value():
    table = {"a": ["x", "y", None], "b": ["p", "q", "q"]}
    assert one(table, "min_completeness", by=["a", "b"]).value == 2 / 4
    assert one(table, "min_completeness", by=["a", "b"], keep_missing=True).value == 3 / 6


def test_bins():
    table = {"age": ["24", "25", "45.9", "46", "abc", None], "x": range(6)}
    result = one(table, "min_completeness", by="age", columns={"age": {"bins": [25, 46, 90]}})
    assert [(group.key[0], group.n) for group in result.groups] == [
        ("<25", 1),
        ("25 to <46", 2),
        ("46 to <90", 1),
    ]
    assert (result.value, result.rows.left_out) == (3 / 4, 2)


def test_a_huge_grid_is_never_built():
    table = {name: range(50) for name in "abcdefg"}
    result = one(table, "min_completeness", by=list(table), columns={name: {"values": range(1000)} for name in table})
    assert (result.value, result.details["possible"]) == (50 / 10**21, 10**21)


cell = st.sampled_from("012")


@given(
    st.lists(st.tuples(cell, cell, cell), min_size=1),
    st.lists(st.dictionaries(st.sampled_from("abc"), cell, min_size=1), max_size=4),
)
def test_impossible_combinations_against_the_whole_grid(rows, impossible):
    def allowed(row):
        return not any(all(row["abc".index(c)] == v for c, v in rule.items()) for rule in impossible)

    grid = set(filter(allowed, product("012", repeat=3)))
    table = pl.DataFrame(rows, schema=list("abc"), orient="row")
    declared = {name: {"values": list("012")} for name in "abc"}
    result = one(table, "min_completeness", by=list("abc"), columns=declared, impossible=impossible)
    assert result.value == (len(grid & set(rows)) / len(grid) if grid & set(rows) else None)
    assert result.rows.left_out == sum(row not in grid for row in rows)
    if result.value:
        assert set(map(tuple, result.details["absent"])) == grid - set(rows)
