"""A value is read one way: as a person would, whatever the order of the rows and whatever stands beside it."""

from datetime import date, timedelta
from decimal import Decimal

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import fairquality as fq
from support import audit, gap, one, values


def rule(table, sql, **keys):
    result = one(table, "semantic_consistency", rule=sql, **keys)
    return result.details["a"], result.details["b"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["$100,$50", "$9,$10"], (1, 2)),
        (["100%,50%", "9%,10%"], (1, 2)),
        (["05,07", "100,50"], (1, 2)),
        (["N/A,N/A"] * 1000 + ["100,50"], (0, 1001)),
        (["pending,pending"] * 1000 + ["100,50", "9,10"], (1, 1002)),
        (["17:00,9:00", "9:00,17:00", "9:00,10:00"], (2, 3)),
        (["１００,５０", "９,１０"], (1, 2)),
    ],
)
@pytest.mark.parametrize("sql", ["paid <= cap", "COALESCE(paid, cap) <= TRIM(cap)"])
def test_order_is_never_that_of_text(write, rows, sql, expected):
    for lines in (rows, rows[::-1]):
        assert (
            rule(write("t.csv", "\n".join(["paid,cap", *lines])), sql, read={"header_row": 1, "first_row": 2})
            == expected
        )


def test_words_are_ordered_only_on_request():
    table = {"a": ["B", "b", "C"], "b": ["C", "a", "D"]}
    for sql in ("a < b", "a >= 'B'", "a BETWEEN 'A' AND 'C'"):
        with pytest.raises(fq.InputError, match="type: text"):
            rule(table, sql)
    assert rule(table, "a < b", columns={"a": {"type": "text"}, "b": {"type": "text"}}) == (2, 3)
    assert rule(table, "TEXT(a) < b") == (2, 3)


@pytest.mark.parametrize(
    ("cells", "sql", "expected"),
    [
        (["$104000.00", "$61000.00", "$120,500.00", "$95000.00"], "v >= 90000", (3, 4)),
        (["1.234,50 €", "99,00 €", "-5,00 €"], "v > 100 OR v = -5", (2, 3)),
        (["USD 5", "USD 7", "0"], "v < 6", (2, 3)),
        (["($5.00)", "-$4", "$-3", "$2"], "v < 0", (3, 4)),
        (["$5", "$6", "€7"], "v > 0", (2, 3)),
        (["$5", "€7"], "v > 0", (0, 2)),
        (["5", "6", "$7"], "v > 0", (2, 3)),
        (["5%", "50%", "60 %", "0.5", "0"], "v < 10", (2, 5)),
        (["5%", "50%"], "v < '10%'", (1, 2)),
        (["1,00,000", "99,999.5"], "v >= 100000", (1, 2)),
        (["10²", "102"], "v = 102", (1, 2)),
    ],
)
def test_money_and_percentages(cells, sql, expected):
    assert rule({"v": cells}, sql) == expected


@pytest.mark.parametrize(
    ("sql", "message"), [("a <= b", r"\$ with €"), ("p >= 0.5", "'50%' or '0.5%'"), ("n > '5%'", "no % sign")]
)
def test_unlike_units_are_not_compared(sql, message):
    with pytest.raises(fq.InputError, match=message):
        rule({"a": ["$1"], "b": ["€2"], "p": ["45%"], "n": [0.1]}, sql)


def test_the_decimal_mark_is_judged_from_the_whole_column(write):
    rows = ["x;500"] * 1000 + ["y;25.000"]
    for lines in (rows, rows[::-1]):
        with pytest.raises(fq.InputError, match="decimal"):
            rule(write("t.csv", "\n".join(["k;v", *lines])), "v > 100")
        assert rule(write("t.csv", "\n".join(["k;v", *lines, "z;100,5"])), "v > 100") == (1002, 1002)


def test_one_slip_does_not_respell_a_column():
    with pytest.raises(fq.InputError, match="decimal"):
        rule({"v": ["1.250", "2.375", "1,5"]}, "v < 10")


def test_another_columns_text_changes_nothing(write):
    assert rule(write("t.csv", 'v,w\n1.250,"1,2"\n'), "v = 1.25") == (1, 1)
    stored = pl.DataFrame({"v": [Decimal("1.250")], "w": ["1,2"]})
    assert rule(stored, "v = 1.25") == rule(stored, "v = 1.25 AND w = 1.2", read={"decimal": ","}) == (1, 1)
    with pytest.raises(fq.InputError, match="day_first"):
        rule({"a": ["01/02/2024"], "b": ["13/02/2024"]}, "a < b")


def test_a_workbooks_stored_numbers_are_never_respelled(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["v", 1.125, "1,5", "2,5", "1.125"])
    with pytest.raises(fq.InputError, match="decimal"):
        rule(path, "v < 10")
    assert rule(path, "v < 10", read={"decimal": ","}) == (3, 4)


cents = st.integers(-(10**11), 10**11).map(lambda n: Decimal(n) / 100)


@given(st.lists(st.tuples(cents, cents, st.sampled_from([-1, 0, 0, 1])), min_size=1, max_size=30))
def test_sums_of_money_against_exact_decimals(rows):
    columns = zip(*((str(a), str(b), str(a + b + Decimal(off) / 100)) for a, b, off in rows), strict=True)
    table, offs = dict(zip(("a", "b", "total"), map(list, columns), strict=True)), [row[2] for row in rows]
    for sql, holds in {
        "a + b = total": [0],
        "total - a - b = 0": [0],
        "a + b <> total": [-1, 1],
        "a + b < total": [1],
        "total - b BETWEEN a AND a + 0.01": [0, 1],
        "total - a - b IN (0.01, 0)": [0, 1],
    }.items():
        assert rule(table, sql)[0] == sum(off in holds for off in offs), sql


@pytest.mark.parametrize(
    ("value", "sql"),
    [
        (1.005, "ROUND(v, 2) = 1.01"),
        (0.29, "FLOOR(v * 100) = 29"),
        (0.07, "CEIL(v * 100) = 7"),
        (0.3, "v % 0.1 = 0"),
        (1e15 + 2, "ROUND(v, 2) = v AND v + 1 > v"),
        (1e-20, "v * 2 > v"),
    ],
)
def test_rounding(value, sql):
    assert rule({"v": [value]}, sql) == (1, 1)


@pytest.mark.parametrize("kind", [int, str])
def test_long_integers(kind):
    first = 1234567890123456789
    table = {"a": [kind(first)] * 3, "b": [kind(first + step) for step in range(3)]}
    found = [rule(table, sql)[0] for sql in ("a = b", "a < b", f"b IN ({first + 1})", "b - a = 2", "b % 2 = 0")]
    assert found == [1, 2, 1, 1, 1]


def test_lengths_of_time():
    waits = [timedelta(days) for days in (10, 12, 2, 7)]
    days = {"opened": [date(2024, 1, 1)] * 4, "closed": [date(2024, 1, 9)] * 4}
    for cells in (waits, [f"{wait.days} days 00:00:00" for wait in waits]):
        for sql, expected in {
            "wait > '5 days'": 3,
            "wait > INTERVAL '1 week'": 2,
            "wait <= '48 hours'": 1,
            "wait > closed - opened": 2,
            "opened + wait < closed": 2,
            "closed - opened > '7 days 12 hours'": 4,
        }.items():
            assert rule({"wait": cells} | days, sql) == (expected, 4), sql


@pytest.mark.parametrize("kind", [int, str])
def test_a_spreadsheets_day_numbers_are_dates_beside_a_date(kind):
    table = {"d": [kind(45967), kind(45843), kind(45000)]}  # 6 November 2025, 5 July 2025, 15 March 2023
    assert (rule(table, "d > '2025-07-05'"), rule(table, "d = '2025-07-05'")) == ((1, 3), (1, 3))


def test_a_late_date_format_is_read(write):
    assert rule(write("t.csv", "d\n" + "2024-01-05\n" * 2000 + "3 March 2024\n"), "d > '2024-01-01'") == (2001, 2001)


def test_equal_numbers_repeat_however_they_are_spelled():
    table = {"id": ["1001", "1001.0", "1001 ", "x", "y", str(2**60), str(2**60 + 1)]}
    assert one(table, "duplicate_values", columns={"id": {"type": "integer", "unique": True}}).details["a"] == 2
    assert one(table, "duplicate_keys", columns={"id": {"key": True}}).details["a"] == 2


def test_an_unreadable_reference_does_not_match_a_blank():
    keys = {"columns": {"d": {"references": "days.d"}}, "tables": {"days": {"d": ["2024-01-01", None], "n": [1, 2]}}}
    assert one({"d": ["2024-01-01", "1 Jan 2024", "soon"]}, "referential_integrity", **keys).value == 2 / 3


def test_a_tie_with_a_long_median_is_not_above_it():
    table = {"g": list("AABB"), "s": [1 / 3, 1 / 3, 1 / 3, 1.0]}
    assert values(one(table, "scoring_rate", by="g", score="s")) == {"A": 0, "B": 0.5}


@pytest.mark.parametrize("cells", ["NYYY", "ftTT"])
def test_single_letters_are_outcomes(cells):
    assert values(gap({"g": list("FFMM"), "p": list(cells)})) == {"F": 0.5, "M": 1}


@pytest.mark.parametrize(
    ("cells", "hint"),
    [
        ([1, 1, 2, 2], '"p" = 1 or "p" = 2'),
        ([1, 2, 3, 4], '"p" >= 2'),
        (["not hired"] * 9 + ["hired"] * 5, "\"p\" = 'hired'"),
    ],
)
def test_a_hint_splits_the_values(cells, hint):
    with pytest.raises(fq.InputError, match=f"such as {hint}"):
        gap({"g": ["A", "B"] * (len(cells) // 2), "p": cells})


def test_a_likely_misspelling_is_pointed_out():
    names = ["Male"] * 50 + ["Female"] * 50 + ["Male.", "Femlae", "Other"]
    [note] = audit({"g": names}, "gini_balance", by="g").data.notes
    assert "misspelling" in note
    assert ("'Male.' of 'Male'" in note, "'Femlae' of 'Female'" in note, "Other" in note) == (True, True, False)


@pytest.mark.parametrize("rare", [3, 30])
def test_free_text_is_never_repeated(rare):
    notes = ["nothing to report"] * 1000 + [f"HIV positive, case {index}" for index in range(rare)]
    table = pl.DataFrame({"note": notes}).with_columns(g=pl.int_range(pl.len()) % 2)
    said = fq.audit(table, sensitive="g", prediction="note LIKE '%HIV%'").render("json")
    said += fq.audit(table, sensitive="g", prediction="note <> 'nothing to report'").render("json")
    for outcome in ("note", "note = 'typo'"):
        with pytest.raises(fq.InputError) as error:
            fq.audit(table, sensitive="g", label=outcome)
        assert "nothing" not in str(error.value)
        said += str(error.value)
    assert "positive, case" not in said


def test_a_year_of_two_digits_that_could_be_in_either_century():
    assert rule({"d": ["13/04/85", "13/04/25"]}, "d < '2000-01-01'") == (1, 2)
    births = {"d": ["13/04/65", "13/04/85", "29/02/00"]}
    with pytest.raises(fq.InputError, match="first_year"):
        rule(births, "d < '2000-01-01'")
    assert rule(births, "d < '2000-01-01' OR d = '2000-02-29'", read={"first_year": 1930}) == (3, 3)


def test_a_value_in_where_that_no_row_has_is_pointed_out():
    found = audit({"g": ["F", "M", "X"]}, "gini_balance", by="g", where="g IN ('F', 'M', 'Z')")
    assert found.data.notes == ("A condition names 'Z', which no row of 'g' has.",)


@pytest.mark.parametrize(
    ("rows", "keys"),
    [
        (["7,5", "-99,0", "2,5"], {"missing": ["-99"]}),
        (["7,5", "9.999,00", "2,5"], {"missing": ["9999"]}),
        (["$7", "$9,999.00", "$2"], {"missing": ["9999"]}),
        (["2024-01-31 10:00:00", "1900-01-01 00:00:00", "2024-02-01 10:00:00"], {"missing": ["1900-01-01"]}),
        (["31/01/2024", "01/01/1900", "02/02/2024"], {"missing": ["1900-01-01"]}),
    ],
)
def test_a_code_for_missing_is_found_however_its_column_spells_it(write, rows, keys):
    table = write("t.csv", "\n".join(["id;x", *(f"r;{row}" for row in rows)]))
    assert one(table, "attribute_completeness", column="x", **keys).value == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("gross - COALESCE(less, 0) = net", (2, 3)),
        ("CASE WHEN less < 0 THEN FALSE ELSE TRUE END", (1, 2)),
        ("gross - COALESCE(NUMBER(less), 0) = net", (3, 3)),
    ],
)
def test_a_fallback_is_not_for_a_cell_that_cannot_be_read(sql, expected):
    table = pl.DataFrame({"gross": [100] * 3, "less": ["twelve", "5", None], "net": [100, 95, 100]})
    assert rule(table, sql) == expected


@pytest.mark.parametrize("sql", ["COALESCE(a, b) = c", "CASE WHEN a IS NULL THEN b ELSE a END = c"])
def test_long_ids_stay_exact_through_a_choice(write, sql):
    rows = ["a,b,c", ",123456789012345678,123456789012345679", "1,2,1", "1.5,1,1", ",7,7"]
    assert rule(write("t.csv", "\n".join(rows)), sql)[0] == 2


def test_a_cast_to_date_drops_the_time_of_day():
    table = pl.DataFrame({"a": ["2024-01-31 15:00", "1960-01-30 10:00"], "b": ["2024-01-31", "1960-01-30"]})
    assert rule(table, "CAST(a AS DATE) = b AND DATE(a) = b AND CAST(a AS TIMESTAMP) > b") == (2, 2)


def test_rounding_to_hundreds():
    assert rule(pl.DataFrame({"a": [1249, 1250, -1250], "b": [1200, 1300, -1300]}), "ROUND(a, -2) = b") == (3, 3)


@pytest.mark.parametrize(
    ("text", "sql", "message"),
    [
        ("a,b\n09:30,17:00\n10:00,10:30", "b - a >= 8", "'8 hours'"),
        ("a,b,c\n$10,€2,$12\n$1,€1,$2", "a + b = c", "mixes"),
        ("a,b\nx,€1.250\ny,€800", "b < 1000", "decimal mark"),
    ],
)
def test_a_unit_is_never_guessed(write, text, sql, message):
    with pytest.raises(fq.InputError, match=message):
        rule(write("t.csv", text), sql)


def test_a_workbook_keeps_its_times_and_its_tiny_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        hours, clock = (book.add_format({"num_format": form}) for form in ("[h]:mm", "hh:mm"))
        sheet.write_row(0, 0, ["worked", "start", "dose"])
        for row, (worked, start, dose) in enumerate([(41, 9.5, 1e-12), (7, 8, 5.0000000001), (24, 0, 0)], 1):
            sheet.write(row, 0, worked / 24, hours)
            sheet.write(row, 1, start / 24, clock)
            sheet.write(row, 2, dose)
    for sql in ("worked IN ('41 hours', '24 hours')", "start <= '09:00'", "dose > 0", "dose <= 5"):
        assert rule(tmp_path / "t.xlsx", sql) == (2, 3)


@pytest.mark.parametrize("cells", [[True, False], ["Y", "N"], ["Yes", "no"]])
def test_an_impossible_truth_is_found_in_any_spelling(cells):
    table = pl.DataFrame({"sex": ["Male", "Male"], "pregnant": cells})
    assert one(table, "impossible_combinations", impossible=[{"sex": "Male", "pregnant": "yes"}]).value == 0.5
    with pytest.raises(fq.InputError, match="Mael"):
        one(table, "impossible_combinations", impossible=[{"sex": "Mael"}], columns={"sex": {"values": ["Male", "F"]}})


@pytest.mark.parametrize("rows", [["Total,52,31", "A,30,20", "B,22,11"], ["A,30,20", "B,22,11", "All,52,31"]])
def test_a_total_is_not_counted_as_a_group(write, rows):
    with pytest.raises(fq.InputError, match="totals row"):
        fq.audit(write("t.csv", "\n".join(["g,yes,no", *rows])), read={"counts": ["yes", "no"]})


@pytest.mark.parametrize("sql", ["NULL", "w - NULL > 0", "FLOOR(", "CEIL() > 1", "b = 1e308 = 0 > w"])
def test_what_fuzzing_found_gives_an_answer_or_one_error(sql):
    try:
        result = one(pl.DataFrame({"w": ["1", "x"], "b": [True, False]}), "semantic_consistency", rule=sql)
    except fq.InputError:
        return
    assert result.verdict == "info"
