"""Row rules, what the data means, and the SQL that a catalog may use."""

from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fairquality as fq
from fairquality import toolkit as tk
from support import audit, gap, one, values


def completeness(cells, **keys):
    return one({"v": cells, "filled": range(len(cells))}, "attribute_completeness", column="v", **keys).value


def rule(table, sql, **keys):
    result = one(table, "semantic_consistency", rule=sql, **keys)
    return result.details["a"], result.details["b"]


def test_what_is_missing():
    assert completeness(["x", "", " ", None]) == 1 / 4
    assert completeness([1.0, float("nan"), None]) == 1 / 3
    assert completeness([None, None]) == 0
    assert completeness(["x", " ?", "-9.0"], missing=["?", -9]) == 1 / 3
    assert completeness([1, -9], missing=["?", -9]) == 1 / 2


def test_na_is_a_value_until_declared_and_is_pointed_out(write):
    found = audit(write("t.csv", "country,n\nNA,1\nZA,2\n,3\n"), "Com-I-2", column="country")
    assert found.results[0].value == 2 / 3
    assert "'NA' (1)" in found.data.notes[0]


def test_wholly_empty_records_are_not_rows_except_in_one_column():
    assert audit({"a": ["x", None, " "], "b": [1, None, None]}, "attribute_completeness").data.rows == 1
    assert one({"a": ["x", None, " "]}, "attribute_completeness").value == 1 / 3


def test_a_rule_leaves_out_rows_that_lack_what_it_reads():
    result = one({"start": [1, 5, None], "end": [2, 3, 4]}, "semantic_consistency", rule='start <= "end"')
    assert (result.value, result.rows.left_out) == (1 / 2, 1)


def test_a_dirty_cell_breaks_a_rule_and_its_opposite():
    table = {"age": ["31", "abc", "inf", "40"]}
    assert rule(table, "age >= 18") == (2, 4)
    assert rule(table, "NOT age >= 18") == (0, 4)


TABLE = {
    "a": ["7", "10", "-2.5", None],
    "b": [2, 9, 0, 1],
    "t": ["Ab", "a.c", "it's", None],
    "d": ["2024-01-31", "2024-03-01 12:00", "2023-12-01", None],
    "e": [date(2024, 2, 1)] * 4,
    "f": ["yes", "No", "TRUE", None],
}


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("a > b", (2, 3)),
        ("b / 4 = 0.5", (1, 4)),
        ("a / b > 0", (2, 3)),
        ("a % 2 = 1", (1, 3)),
        ("-a * 2 + 1 = 6", (1, 3)),
        ("b - (b - 1) = 1", (4, 4)),
        ("ROUND(a) = -3 OR FLOOR(a) = 7 OR CEIL(ABS(a)) = 10", (3, 3)),
        ("a NOT BETWEEN -3 AND 7", (1, 3)),
        ("a NOT IN (7, -2.5)", (1, 3)),
        ("a = '7.0'", (1, 3)),
        ("t = 'ab'", (0, 3)),
        ("LOWER(t) = 'ab' OR t = 'it''s'", (2, 3)),
        ("t LIKE 'a.%'", (1, 3)),
        ("t NOT LIKE 'a_c'", (2, 3)),
        ("t ILIKE 'a%'", (2, 3)),
        (r"t ~ '^\w+$'", (1, 3)),
        (r"t !~ '^\w+$'", (2, 3)),
        ("LENGTH(TRIM(t) || 'x') = 3", (1, 3)),
        ("UPPER(SUBSTRING(t, 1, 1)) = 'A'", (2, 3)),
        ("d < e", (2, 3)),
        ("d >= '2024-01-31'", (2, 3)),
        ("d < DATE '2024-01-01'", (1, 3)),
        ("e - d = 1", (1, 3)),
        ("d + 1 = e", (1, 3)),
        ("f", (2, 3)),
        ("f = TRUE AND b > 0", (1, 3)),
        ("f IS NOT TRUE", (1, 3)),
        ("f = 1", (2, 3)),
        ("a IS NULL OR a > 0", (3, 4)),
        ("a IS NOT NULL AND a > 0", (2, 4)),
        ("COALESCE(a, 0) >= 0", (3, 4)),
        ("CASE WHEN b > 1 THEN b ELSE 0 END > 1", (2, 4)),
        ("CASE t WHEN 'Ab' THEN TRUE ELSE FALSE END", (1, 3)),
        ("CAST(b AS TEXT) LIKE '9'", (1, 4)),
        ("B > 1 -- any letter case", (2, 4)),
        (" AND ".join(["b >= 0"] * 1500), (4, 4)),
        ("(" * 30 + "b > 1" + ")" * 30, (2, 4)),
    ],
    ids=lambda value: str(value)[:40],
)
def test_sql(sql, expected):
    assert rule(TABLE, sql) == expected


@pytest.mark.parametrize(
    "sql",
    [
        "b IN (SELECT 1 FROM read_csv('t.csv'))",
        "b IN other",
        "(SELECT 1) = 1",
        "EXISTS (SELECT 1)",
        "b > 0; DROP TABLE t",
        "random() > 0.5",
        "d < CURRENT_DATE",
        "SUM(b) > 0",
        "b = NULL",
        "b + 1",
        "b > 'x' + 1",
        "t ~ '(?=a)'",
        "nope > 1",
        "b >",
        "",
        "(" * 5000 + "b > 1" + ")" * 5000,
        "b" + " + 1" * 5000 + " > 0",
    ],
    ids=lambda value: value[:30],
)
def test_sql_that_is_refused(sql):
    with pytest.raises(fq.InputError):
        rule(TABLE, sql)


def test_float32_compares_as_written():
    assert rule(pl.DataFrame({"s": np.array([0.7, 0.6], dtype="float32")}), "s >= 0.7") == (1, 2)


def test_a_rule_by_group_is_a_rate():
    table = {"g": ["A"] * 100 + ["B"] * 100, "v": [1] * 160 + [None] * 40}
    result = one(table, "attribute_completeness", column="v", by="g", max=0.1)
    assert (values(result), result.verdict) == ({"A": 1, "B": 0.6}, "fail")
    assert one(table, "semantic_consistency", rule="v IS NOT NULL", by="g", synthesis="ratio").value == 0.6


def test_a_million_failing_rows_are_counted_exactly():
    assert rule(pl.DataFrame({"v": np.arange(1_000_000)}), "v < 10") == (10, 1_000_000)


def test_spellings_of_a_group_are_merged_and_listed():
    table = {"g": ["Zoë", "Zoe\u0308", " ｚoë ", "Al"], "p": [1, 1, 0, 0]}
    found = audit(table, "independence", by="g", prediction="p")
    assert values(found.results[0]) == {"Al": 0, "Zoë": 2 / 3}
    assert len(found.data.merged["g"]["Zoë"]) == 3
    assert len(gap(table, columns={"g": {"exact": True}}).groups) == 4


def test_codes_keep_their_zeros(write):
    assert set(values(gap(write("t.csv", "g,p\n01234,1\n1234,0\n")))) == {"01234", "1234"}


@pytest.mark.parametrize(
    ("cells", "groups"),
    [
        (pd.Series(["low", 7, "7"]), {"low", "7"}),
        (pd.cut(pd.Series([1, 5, None]), [0, 2, 9]), {"(0, 2]", "(2, 9]"}),
        (pd.Series([1, 2, None], dtype="Int64"), {"1", "2"}),
        (pd.Series([True, False, None]), {"True", "False"}),
        (pd.to_datetime(pd.Series(["2024-01-01", "2024-01-02", None])), {"2024-01-01", "2024-01-02"}),
    ],
)
def test_pandas_columns(cells, groups):
    assert set(values(gap(pd.DataFrame({"g": cells, "p": [1, 0, 1]})))) == groups


@pytest.mark.parametrize("name", ["*", "^a$", "a.b", 'x"y', "select", "Größe", "cell_0", "a b'c"])
def test_odd_column_names(name):
    table = pl.DataFrame({name: ["A", "A", "B", None], "p": [1, 0, 1, 1]})
    assert gap(table, by=name).value == 0.5
    assert one(table, "attribute_completeness", column=name).value == 0.75


def test_two_columns_with_one_name():
    frame = pd.DataFrame([["A", 1, 1, 1, 2], ["B", 0, 0, 3, 3]], columns=["g", "p", "p", "x", "x"])
    assert gap(frame).value == 1
    with pytest.raises(fq.InputError, match="Several columns are named 'x'"):
        rule(frame, "x > 0")
    assert rule(frame, '"x (2)" > 1') == (2, 2)


def test_many_numbers_need_bins_or_a_declaration():
    table = {"g": list(range(30)) * 2, "p": [1, 0] * 30}
    with pytest.raises(fq.InputError, match=r"bins.*type: category"):
        gap(table)
    assert len(gap(table, columns={"g": {"type": "category"}}).groups) == 30
    assert len(one(table, "independence", sensitive="g:10,20", prediction="p").groups) == 3


@pytest.mark.parametrize("keys", [{"by": "email"}, {"prediction": "email"}, {"prediction": "email = 'x'"}])
def test_an_identifier_is_refused_and_never_printed(keys):
    table = {"email": [f"user{i}@example.org" for i in range(40)], "g": ["A", "B"] * 20, "p": [1] * 40}
    with pytest.raises(fq.InputError) as error:
        gap(table, **keys)
    assert "@" not in str(error.value)


@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=4),
        min_size=1,
        max_size=8,
    )
)
def test_groups_and_conditions_agree_on_what_one_value_is(names):
    names = [f"x{name}x" for name in names]
    condition = "g = " + tk.literal(names[0])
    assert set(values(gap({"g": names}, prediction=condition)).values()) - {0} == {1}
