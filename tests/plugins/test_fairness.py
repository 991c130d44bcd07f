import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fairquality as fq
from support import COMPAS, audit, gap, one, selected, values

SYNTHESES = ["range", "mean", "kmeans", "dbscan", "minmax", "vs_rest", "ratio"]
REFERENCE = {
    "independence": ((0.2970, 0.7505), [0.5232, 0.2480, 0.3922, 0.3119, 0.1080, 0.2821, 0.2806]),
    "separation_tpr": ((0.2380, 0.7551), [0.6613, 0.2880, 0.3863, 0.3866, 0.3757, 0.3837, 0.3387]),
    "separation_fpr": ((0.2084, 0.8025), [0.4130, 0.1985, 0.3045, 0.3045, 0.0991, 0.2195, 0.1739]),
    "sufficiency_ppv": ((0, 0.5437), [0.1540, 0.0639, 0.0869, 0, 0.0796, 0.0845, 0.7844]),
    "sufficiency_npv": ((0.0087, 0.5894), [0.3514, 0.1528, 0.2477, 0.2068, 0.2994, 0.3148, 0.6486]),
    "accuracy_equality": ((0, 0.4650), [0.1896, 0.0767, 0.1608, 0.1608, 0.1774, 0.1789, 0.7740]),
}


@pytest.mark.parametrize("measure", REFERENCE)
def test_compas_by_race(data, measure):
    checks = [{"measure": measure, "by": "race", "synthesis": name} for name in SYNTHESES]
    results = fq.audit(data / "compas.csv", {"checks": checks}, **COMPAS).results
    assert results[0].interval == approx(REFERENCE[measure][0], abs=5.1e-5)
    assert [result.value for result in results] == approx(REFERENCE[measure][1], abs=5.1e-5)


def test_compas_counts_and_clusters(data):
    found = {m: one(data / "compas.csv", m, by="race", **COMPAS).groups for m in ("separation_tpr", "separation_fpr")}
    cells = {t.key[0]: (t.count, f.count, t.n - t.count, f.n - f.count) for t, f in zip(*found.values(), strict=True)}
    assert cells == {
        "African-American": (1188, 641, 473, 873),
        "Caucasian": (414, 282, 408, 999),
        "Hispanic": (79, 62, 110, 258),
        "Other": (42, 28, 82, 191),
        "Asian": (5, 2, 3, 21),
        "Native American": (5, 3, 0, 3),
    }
    low, high = one(data / "compas.csv", "independence", by="race", synthesis="kmeans", **COMPAS).details["clusters"]
    assert (low["centre"], high["centre"]) == approx((0.26, 0.65), abs=0.005)
    assert high["groups"] == [["African-American"], ["Native American"]]


def test_propublicas_error_rates(data):
    keys = {"by": "race", "label": "two_year_recid", "prediction": "decile_score >= 5"}
    fpr, tpr = (values(one(data / "compas.csv", m, **keys)) for m in ("separation_fpr", "separation_tpr"))
    found = [rate for race in ("African-American", "Caucasian") for rate in (fpr[race], 1 - tpr[race])]
    assert found == approx([0.4485, 0.2799, 0.2345, 0.4772], abs=5e-5)


def test_favourable_changes_the_impact_ratio_alone(data):
    catalog = {"checks": [{"measure": m, "by": "race"} for m in ("impact_ratio", *REFERENCE)]}
    good, bad = (
        fq.audit(data / "compas.csv", catalog, favourable=f, **COMPAS).results for f in ("positive", "negative")
    )
    assert (good[0].value, bad[0].value) == approx((0.2806, 0.3427), abs=5e-5)
    assert [(r.value, r.groups) for r in good[1:]] == [(r.value, r.groups) for r in bad[1:]]


@pytest.mark.parametrize("kind", ["csv", "parquet", "pandas", "polars", "lazy", "arrow"])
def test_missing_groups_are_left_out_from_every_source(kind, tmp_path):
    frame = pd.DataFrame({"g": ["F", "F", "M", "M", np.nan, None], "p": [1, 0, 1, 0, 0, 0]})
    frame.to_csv(tmp_path / "csv", index=False)
    frame.to_parquet(tmp_path / "parquet")
    polars = pl.from_pandas(frame)
    sources = {"pandas": frame, "polars": polars, "lazy": polars.lazy(), "arrow": pa.table(frame)}
    result = gap(sources.get(kind, tmp_path / kind))
    assert (result.value, result.rows.used, result.rows.left_out) == (0, 4, 2)
    assert values(result) == {"F": 0.5, "M": 0.5}


def test_opposite_groups():
    assert gap({"g": list("AABB"), "p": ["yes", "Yes ", "no", "NO"]}).value == 1


def test_an_outcome_with_other_values_is_an_error_that_shows_the_condition():
    with pytest.raises(fq.InputError, match=r"""hired, rejected.*"p" = 'hired'"""):
        gap({"g": list("AB"), "p": ["hired", "rejected"]})


@pytest.mark.parametrize(
    "condition",
    ["p = 'hird'", "p <> 'hird'", "p IN ('hired', 'hird')", "p LIKE 'hird%'", "lower(p) = 'hird'"],
)
def test_a_typo_in_an_outcome_is_an_error(condition):
    with pytest.raises(fq.InputError, match=r"hird.*hired, rejected"):
        gap({"g": list("AB"), "p": ["hired", "rejected"]}, prediction=condition)


def test_a_value_that_is_declared_or_filtered_out_is_no_typo():
    table = {"g": list("ABC"), "p": ["rejected", "rejected", "hired"]}
    assert gap(table, prediction="p = 'hired'", where="g <> 'C'").value == 0
    assert gap(table, prediction="p = 'waiting'", columns={"p": {"values": ["waiting"]}}).value == 0


def test_the_audit_states_what_counted_as_positive():
    table = {"g": list("AABB"), "o": ["Hired", "rejected", "waiting", None]}
    outcome = audit(table, "independence", by="g", prediction="o = 'hired'").data.prediction
    assert (outcome.positive.values, outcome.positive.rows) == (("Hired",), 1)
    assert (outcome.negative.values, outcome.negative.rows, outcome.left_out) == (
        ("rejected", "waiting"),
        2,
        1,
    )


def test_a_row_that_lacks_what_the_outcome_reads_has_none():
    table = {"g": list("AAAB"), "a": [1, 1, None, 0], "b": [0.0, float("nan"), 1.0, 0.0]}
    assert gap(table, prediction="a = 1 OR b > 0.5").rows.left_out == 2
    assert values(gap(table, prediction="a IS NULL")) == approx({"A": 1 / 3, "B": 0})


@pytest.mark.parametrize("measure", ["separation_tpr", "equalized_odds"])
def test_a_group_with_no_positives_has_no_rate(measure):
    result = gap({"g": list("AABB"), "p": [1, 0, 0, 0]}, measure, label="p", max=0.1)
    assert (result.value, result.verdict) == (None, "inconclusive")
    assert "B" in result.reason


def test_everyone_predicted_negative():
    table = {"g": list("AABB"), "p": [0] * 4, "y": [1, 0, 1, 0]}
    assert gap(table).value == 0
    assert gap(table, synthesis="ratio").value is None
    assert gap(table, "sufficiency_ppv", label="y").value is None
    assert "Inconclusive" in fq.audit(table, sensitive="g", label="y", prediction="p").render("html")


def test_a_rate_of_zero_gives_a_ratio_of_zero():
    table = selected(A=(0, 50), B=(1, 50))
    assert (gap(table, synthesis="ratio").value, gap(table).value) == (0, 0.02)


def test_a_group_of_one():
    group = gap(selected(A=(5, 10), B=(1, 1))).groups[1]
    assert (group.value, group.interval) == (1, approx((0.025, 1)))


def test_a_group_with_no_outcomes_is_listed_and_stops_a_pass():
    table = pl.concat(
        [selected(A=(2500, 5000), B=(2500, 5000)), pl.DataFrame({"g": ["C"], "p": [None]})],
        how="vertical_relaxed",
    )
    result = gap(table, max=0.1, judge="value")
    assert (values(result)["C"], result.verdict) == (None, "inconclusive")
    assert gap(table.with_columns(p=pl.when(pl.col("g") == "A").then(0).otherwise("p")), max=0.1).verdict == "fail"


def test_a_small_group_is_dropped_only_on_request_and_is_then_listed():
    table = selected(A=(0, 50), B=(0, 50), C=(2, 2))
    assert gap(table, max=0.1).verdict != "pass"
    for request in ({"min_rows": 3}, {"min_share": 0.02}):
        result = gap(table, max=0.1, **request)
        assert (result.verdict, result.groups[2].value, result.groups[2].excluded) == (
            "pass",
            1,
            True,
        )


def test_the_rows_needed_do_settle_an_inconclusive_check():
    result = gap(selected(A=(4, 40), B=(6, 40)), max=0.1)
    [more] = {need["rows"] for need in result.details["rows_needed"]}
    assert result.verdict == "inconclusive"
    assert f"{2 * more:,} more" in result.reason
    for n, verdict in ((40 + more, "pass"), (40 + more / 4, "inconclusive")):
        n = round(n / 20) * 20
        assert gap(selected(A=(n // 10, n), B=(n * 3 // 20, n)), max=0.1).verdict == verdict


def test_too_many_rows_left_out_stop_a_pass():
    table = pl.concat([selected(A=(1000, 2000), B=(1000, 2000)), selected(C=(750, 1500))]).with_columns(
        pl.col("g").replace("C", None)
    )
    assert gap(table, max=0.1).verdict == "inconclusive"
    assert gap(table, max=0.1, max_left_out=0.3).verdict == "pass"


def test_equalized_odds_gaps_do_not_cancel():
    cells = {"A": (8, 2, 1, 9), "B": (6, 4, 3, 7)}
    rows = [
        (g, y, p, n) for g, ns in cells.items() for (y, p), n in zip([(1, 1), (1, 0), (0, 1), (0, 0)], ns, strict=True)
    ]
    table = pl.DataFrame(rows, schema=["g", "y", "p", "n"], orient="row")
    assert gap(table, "equalized_odds", label="y", count="n").value == approx(0.2)


def test_weights():
    table = {
        "g": list("AAAA"),
        "y": ["ok", "ok", "bad", "bad"],
        "p": ["ok", "bad", "bad", "bad"],
        "w": [3, 1, 1, 1],
    }
    assert values(gap(table, "separation_tpr", label="y = 'ok'", prediction="p = 'ok'", weight="w")) == {"A": 0.75}


@pytest.mark.parametrize(
    "bad",
    [
        {"count": [1, -1]},
        {"count": [1, 1.5]},
        {"count": [1, None]},
        {"weight": [1, -2]},
        {"weight": ["1", "x"]},
    ],
)
def test_bad_counts_and_weights_are_errors(bad):
    [(role, cells)] = bad.items()
    with pytest.raises(fq.InputError, match=f"The {role} column 'n'"):
        gap({"g": list("AB"), "p": [1, 0], "n": cells}, **{role: "n"})


@given(
    st.lists(st.tuples(st.sampled_from("ABC"), st.booleans(), st.booleans(), st.integers(0, 30)), min_size=1).filter(
        lambda rows: any(r[3] for r in rows)
    )
)
def test_counts_give_what_the_expanded_rows_give(rows):
    table = pl.DataFrame(rows, schema=["g", "y", "p", "n"], orient="row")
    expanded = pl.DataFrame([row[:3] for row in rows for _ in range(row[3])], schema=["g", "y", "p"], orient="row")
    catalog = {"checks": [{"measure": m, "by": "g"} for m in ("equalized_odds", "impact_ratio", "gini_balance")]}
    keys = {"label": "y", "prediction": "p"}
    assert fq.audit(table, catalog, count="n", **keys).results == fq.audit(expanded, catalog, **keys).results


@pytest.mark.parametrize(("k", "verdict"), [(45, "fail"), (48, "pass"), (51, "pass")])
def test_a_value_at_its_limit_meets_it(k, verdict):
    assert gap(selected(A=(60, 100), B=(k, 100)), "impact_ratio", min=0.8, judge="value").verdict == verdict


def test_classes():
    result = gap({"g": list("AAAABBBB"), "p": list("xxyzxyyy")}, prediction={"classes": "p"})
    assert {part.name: part.value for part in result.parts} == {
        "x": 0.25,
        "y": 0.5,
        "z": 0.25,
    }
    assert (result.value, result.part) == (0.5, "y")


def test_number_codes_are_groups():
    assert values(gap({"g": [1, 1.0, 2, 2], "p": [1, 1, 1, 0]})) == {"1": 1, "2": 0.5}


def test_adjusting_for_strata_can_reverse_who_is_ahead():
    strata = {
        "x": selected(A=(80, 100), B=(18, 20)),
        "y": selected(A=(2, 20), B=(20, 100)),
        "z": selected(A=(1, 7)),
    }
    table = pl.concat(part.with_columns(dept=pl.lit(name)) for name, part in strata.items())
    x, y, z, adjusted = audit(table, "independence", by="g", prediction="p", within="dept").results
    assert (x.within, x.value, y.value, z.value) == ({"dept": "x"}, approx(0.1), approx(0.1), None)
    assert (adjusted.within, adjusted.rows.left_out) == ({"dept": "*"}, 7)
    assert values(adjusted) == approx({"A": 0.45, "B": 0.55})
    assert adjusted.reversal == (("B",), ("A",))


def test_by_chance_is_the_mean_gap_under_one_rate():
    # For two large groups the gap is half-normal, with mean √(2 / π) standard errors.
    assert gap(selected(A=(300, 1000), B=(700, 1000))).by_chance == approx(np.sqrt(2 / np.pi * 0.5 / 1000), rel=0.1)


@given(st.integers(0, 10**6), st.booleans())
def test_agreement_with_fairlearn_and_scikit_learn(seed, weighted):
    from fairlearn import metrics as fairlearn
    from sklearn import metrics as sklearn

    random = np.random.default_rng(seed)
    g, y, p = random.choice(list("ABC"), 300), random.integers(0, 2, 300), random.integers(0, 2, 300)
    w = random.uniform(0.1, 5, 300) if weighted else np.ones(300)
    table, keys = {"g": g, "y": y, "p": p, "w": w}, {"label": "y", "weight": "w" if weighted else None}
    for ours, theirs in {
        "independence": fairlearn.demographic_parity_difference,
        "impact_ratio": fairlearn.demographic_parity_ratio,
        "equalized_odds": fairlearn.equalized_odds_difference,
        "separation_fpr": fairlearn.false_positive_rate_difference,
    }.items():
        assert gap(table, ours, **keys).value == approx(theirs(y, p, sensitive_features=g, sample_weight=w))
    for ours, theirs in {
        "separation_tpr": sklearn.recall_score,
        "sufficiency_ppv": sklearn.precision_score,
        "sufficiency_npv": lambda y, p, **more: sklearn.precision_score(1 - y, 1 - p, **more),
        "accuracy_equality": sklearn.accuracy_score,
    }.items():
        expected = {name: theirs(y[g == name], p[g == name], sample_weight=w[g == name]) for name in "ABC"}
        assert values(gap(table, ours, **keys)) == approx(expected)
