"""Derived columns, and checks with rows, outcomes and words of their own."""

import math
from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from junitparser import JUnitXml
from pytest import approx

import fairquality as fq
from support import audit, gap, one, selected, values


def funnel(rows=4000):
    """Women are screened like men, and then get an offer half as often."""
    random = np.random.default_rng(0)
    sex, is_screened = random.choice(["F", "M"], rows), random.random(rows) < 0.6
    has_offer = is_screened & (random.random(rows) < np.where(sex == "F", 0.25, 0.5))
    return pl.DataFrame(
        {"sex": sex, "stage": 1 + is_screened + has_offer.astype(int), "pay": random.integers(1, 99, rows)}
    )


FUNNEL = funnel()
STAGES = [
    {"id": "screen", "measure": "impact_ratio", "prediction": "stage >= 2", "min": 0.8},
    {"id": "offer", "measure": "impact_ratio", "where": "stage >= 2", "prediction": "stage >= 3", "min": 0.8},
]


def test_a_funnel_is_one_audit_in_one_scan(monkeypatch):
    scans, collect_all = [], pl.collect_all
    monkeypatch.setattr(pl, "collect_all", lambda plans, **more: scans.append(len(plans)) or collect_all(plans, **more))
    found = fq.audit(FUNNEL, {"checks": STAGES}, sensitive="sex")
    assert scans == [1, 1]  # the first looks at one column, for empty records
    expected = FUNNEL.filter(pl.col("stage") >= 2).group_by("sex").agg((pl.col("stage") == 3).mean())
    assert values(found["offer"][0]) == approx(dict(expected.rows()))
    assert [result.verdict for result in found.results] == ["pass", "fail"]
    assert fq.Report(found).findings[0].headline == "offer: decisions differ by sex"


@pytest.mark.parametrize(
    "measure", ["impact_ratio", "median_parity", "gini_balance", "worst_subgroup", "duplicate_records"]
)
def test_a_checks_own_keys_give_what_an_audit_of_its_own_would(measure):
    table = FUNNEL.with_columns(stage=pl.when(pl.col("pay") > 3).then("stage"))
    keys = {"where": "stage >= 2", "prediction": "stage >= 3", "score": "pay"}
    keys = {"where": keys["where"]} if measure in ("gini_balance", "duplicate_records") else keys
    own, alone = one(table, measure, params=keys, sensitive="sex"), one(table, measure, sensitive="sex", **keys)
    assert own.model_copy(update={"own": {}}) == alone


@pytest.mark.parametrize("measure", ["f1_parity", "median_parity", "mean_parity", "auc_parity", "worst_subgroup"])
def test_no_rows_give_no_value(measure):
    keys = {"label": "stage > 1", "prediction": "stage > 2", "score": "pay", "unit": "pay"}
    assert one(FUNNEL, measure, by="sex", params={"where": "stage > 5"}, max=0.1, **keys).verdict == "inconclusive"


def test_a_stage_that_nobody_reached_is_inconclusive_and_a_typo_is_named():
    assert fq.audit(FUNNEL, {"checks": [STAGES[1] | {"where": "stage > 5"}]}, sensitive="sex").verdict == "inconclusive"
    with pytest.raises(fq.InputError, match=r"check 1.*Did you mean 'stage'"):
        fq.audit(FUNNEL, {"checks": [STAGES[1] | {"where": "stag > 1"}]}, sensitive="sex")


def test_a_checks_own_outcome_does_not_judge_the_audits():
    assert fq.audit(FUNNEL, {"checks": STAGES[:1]}, sensitive="sex", prediction="stage = 3").verdict == "inconclusive"


def test_a_narrowed_check_excuses_no_row_from_a_declaration_and_lists_only_its_own(tmp_path):
    table, keys = {"k": [1, 1, 2], "g": list("abb")}, {"columns": {"k": {"unique": True}}}
    assert audit(table, "duplicate_values", params={"where": "g = 'b'"}, max=0, **keys).verdict == "fail"
    audit(table, "duplicate_values", params={"where": "g = 'b'"}, column="k", failures=tmp_path / "f.csv")
    assert pl.read_csv(tmp_path / "f.csv").is_empty()


def test_a_parameter_keeps_a_name_that_checks_have_too():
    assert one({"y": [1, 0, 0]}, "label_abundance", params={"label": "negative"}, label="y").value == approx(2 / 3)


def test_a_warning_is_shown_with_its_title_and_owner_and_fails_nothing():
    own = {"title": "Offers", "owner": "Recruiting", "severity": "warn"}
    strict, lenient = (
        fq.audit(FUNNEL, {"checks": [STAGES[0], STAGES[1] | keys]}, sensitive="sex") for keys in ({}, own)
    )
    assert (lenient.verdict, lenient["offer"][0].verdict) == ("pass", "fail")
    for text in ("1 check gives a warning: Offers.", "Warning: Offers: decisions differ by sex", "Owner: Recruiting."):
        assert text in lenient.render("html")
    assert JUnitXml.fromstring(lenient.render("xml").encode()).failures == 0
    assert "only warns" in fq.diff(strict, lenient).worse[0].text


def test_a_derived_column_is_usable_wherever_a_column_is():
    derive = {"twice": "pay * 2", "band": "CASE WHEN twice < 100 THEN 'Low' ELSE 'High' END", "hired": "stage = 3"}
    found = one(FUNNEL, "mean_parity", by="band", outcome="twice", where="hired", derive=derive)
    hired = FUNNEL.filter(stage=3)["pay"]
    assert values(found) == approx(
        {"Low": 2 * hired.filter(hired < 50).mean(), "High": 2 * hired.filter(hired >= 50).mean()}
    )
    declared = fq.audit(FUNNEL, sensitive="sex", prediction="hired", derive=derive, columns={"twice": {"max": 100}})
    assert declared["in-range"][0].value == approx((FUNNEL["pay"] <= 50).mean())
    assert fq.verify(declared, FUNNEL) == []
    with pytest.raises(fq.InputError, match="has a column 'Pay' already"):
        fq.audit(FUNNEL, derive={"Pay": "1"})


def test_a_derived_cell_is_dirty_or_missing_as_its_sources_are():
    table = {"a": ["1", "abc", None, "200"], "b": [1, 1, 1, 1]}
    rules = (
        one(table, "semantic_consistency", rule=rule, derive={"c": "a + b"}) for rule in ("c < 100", "a + b < 100")
    )
    assert [result.details for result in rules] == [{"a": 1, "b": 3}] * 2


def derived(sql, **columns):
    found = one(columns | {"g": ["a"]}, "mean_parity", by="g", outcome="new", derive={"new": sql})
    return found.groups[0].value


@given(st.floats(-50, 50).map(lambda x: round(x, 1)), st.sampled_from([-2, -0.5, 0, 0.5, 3, 400]))
def test_curves_have_no_value_outside_their_domain(x, power):
    functions = {
        "LN(x)": math.log,
        "SQRT(x)": math.sqrt,
        "EXP(x)": math.exp,
        f"POWER(x, {power})": lambda x: math.pow(x, power),
    }
    for sql, function in functions.items():
        try:
            expected = function(x)
        except (ValueError, OverflowError):
            expected = None
        if expected is None or expected == 0 or 1e-70 < abs(expected) < 1e70:
            assert derived(sql, x=[x]) == (expected and approx(expected)), sql


@given(st.datetimes(datetime(1950, 1, 1), datetime(2050, 1, 1)).map(lambda moment: moment.replace(microsecond=0)))
def test_parts_of_dates(moment):
    parts = "YEAR(d) * 1e8 + MONTH(d) * 1e6 + DAY(d) * 1e4 + HOUR(d) * 100 + DATE_PART('minute', d)"
    assert derived(parts, d=[moment.isoformat()]) == int(f"{moment:%Y%m%d%H%M}")
    week = "QUARTER(d) * 1000 + EXTRACT(WEEK FROM d) * 10 + EXTRACT(ISODOW FROM d)"
    assert derived(week, d=[moment]) == (moment.month + 2) // 3 * 1000 + int(f"{moment:%V%u}")


def test_bins_on_dates():
    days = [date(2023, 12, 1) + timedelta(days=day) for day in range(100)]
    table = selected(A=(31, 100)).with_columns(day=pl.Series([f"{day:%d/%m/%Y}" for day in days]))
    found = fq.audit(table, sensitive="day:2024-01-01,2024-02-01", prediction="p")["impact-ratio"][0]
    assert values(found) == {"<2024-01-01": 1, "2024-01-01 to <2024-02-01": 0, ">=2024-02-01": 0}
    with pytest.raises(fq.InputError, match="bins should be dates"):
        gap(table, by="day", columns={"day": {"bins": [2024]}})


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("CASE WHEN x > 5 THEN 2 ELSE 1 END", {"1": 1, "2": 1}),
        ("CASE x WHEN 9 THEN 'Top' ELSE 'Rest' END", {"Rest": 1, "Top": 1}),
        ("CASE WHEN x > 5 THEN 2 WHEN x IS NULL THEN 0 ELSE 1 END", {"0": 1, "1": 1, "2": 1}),
        ("CASE WHEN k = 3 THEN 3 WHEN x > 5 THEN 2 ELSE 1 END", {"1": 1, "2": 1, "3": 1}),
        ("YEAR(d) || '-Q' || QUARTER(d)", {"2024-Q2": 3}),
    ],
)
def test_a_blank_does_not_fall_through_to_else(sql, expected):
    table = {"x": [1, 9, None], "k": [1, 2, 3], "d": [date(2024, 5, 1)] * 3}
    found = one(table, "gini_balance", by="new", derive={"new": sql})
    assert {group.key[0]: group.n for group in found.groups} == expected


def test_what_is_favourable_is_asked_again_for_another_outcome():
    table = FUNNEL.with_columns(rejected=pl.col("stage") < 3, picked=pl.col("stage") == 3, word=pl.lit("yes"))

    def run(own, **data):
        return fq.audit(table, {"checks": [STAGES[0] | {"prediction": own}]}, sensitive="sex", **data)

    for prediction, data in (
        ("rejected", {"prediction": "stage >= 2", "favourable": "positive"}),
        ("picked", {"prediction": "rejected", "favourable": "negative"}),
        ("stage = 3", {"prediction": "stage < 2", "favourable": "negative"}),
        ("final", {"derive": {"final": "NOT NOT rejected"}}),
    ):
        with pytest.raises(fq.InputError, match="which side is good"):
            run(prediction, **data)
    assert run("stage < 3", favourable="negative").results[0].value == run("picked").results[0].value
    with pytest.raises(fq.InputError, match="names 'yse'"):
        run("said", derive={"said": "word = 'yse'"})


def test_a_checks_own_outcome_that_it_does_not_read_is_an_error():
    with pytest.raises(fq.InputError, match="does not read the check's own score"):
        one(FUNNEL, "impact_ratio", params={"score": "pay"}, by="sex", prediction="stage > 1")


def test_a_warning_is_called_one_everywhere():
    def run(table):
        catalog = {
            "checks": [STAGES[1] | {"severity": "warn"}],
            "requirements": [{"id": "1", "title": "Fair", "checks": "offer"}],
        }
        return fq.audit(table, catalog, sensitive="sex")

    found = run(FUNNEL)
    for ending in ("html", "md", "xml"):
        text = found.render(ending)
        assert ("Warning" in text, "No limit" in text, "Inconclusive" in text) == (True, False, False)
    changes = fq.diff(run(FUNNEL.with_columns(pl.col("sex").shuffle(0))), found)
    assert (changes.worse, "only warn: offer" in changes.conclusion) == ([], True)
