"""A pass is earned, and a fail is deserved. `benchmarks/verdicts.py` runs the simulations at full length."""

import numpy as np
import polars as pl
import pytest
from pytest import approx
from scipy.stats import fisher_exact

import fairquality as fq
from populations import settled_by_advice, verdicts
from support import REGISTER, audit, gap, one, selected, values

FAIR = selected(F=(1000, 2000), M=(1000, 2000))


def default(table, catalog=None, **keys):
    return fq.audit(table, catalog, plugins=REGISTER, **{"sensitive": "g", "prediction": "p"} | keys)


def said(found):
    return found.render("md")


def stacked(*tables):
    return pl.concat(tables, how="diagonal_relaxed")


# The default catalog


@pytest.mark.parametrize("rows", [300, 5000])
def test_a_fair_model_does_not_fail(rows):
    assert "fail" not in set(verdicts(8, rows))


def test_a_fair_model_passes_on_enough_rows():
    assert list(verdicts(12, 100_000)).count("pass") >= 10


def test_an_unfair_model_is_caught():
    assert set(verdicts(6, 20_000, {"sex F": 0.7})) == {"fail"}
    assert "pass" not in set(verdicts(6, 100_000, {"race F": 0.5}))


def test_the_rows_advised_mostly_settle_an_audit():
    assert np.mean(list(settled_by_advice(12, 3000))) >= 0.6


def test_a_pass_names_whom_it_does_not_cover_and_a_check_of_ones_own_covers_everyone():
    table = stacked(FAIR, selected(X=(4, 12)))
    found = default(table)
    assert (found.verdict, found.results[0].not_covered) == ("pass", (("X",),))
    assert "does not cover X" in said(found)
    found.assert_passed()
    assert gap(table, "impact_ratio", min=0.8).verdict == "inconclusive"


@pytest.mark.parametrize(("hired", "verdict"), [(3, "fail"), (19, "inconclusive"), (27, "pass")])
def test_a_small_group_can_fail_or_hold_back_the_audit(hired, verdict):
    assert default(stacked(FAIR, selected(X=(hired, 60)))).verdict == verdict


def test_an_intersection_can_fail_the_audit():
    cells = [selected(F=(2500, 5000), M=(2500, 5000)), selected(F=(20, 100), M=(50, 100)), selected(M=(500, 1000))]
    table = stacked(*(cell.with_columns(h=pl.lit(name)) for cell, name in zip(cells, "abb", strict=True)))
    failed = [result.by for result in default(table, sensitive=["g", "h"]).results if result.verdict == "fail"]
    assert failed == [("g", "h")]


@pytest.mark.parametrize(
    "groups", [{"A": (500, 1000), "B": (3, 6)}, {f"g{index}": (5, 10) for index in range(100)}], ids=["one", "none"]
)
def test_a_pass_needs_two_groups_that_were_judged(groups):
    assert default(selected(**groups)).verdict == "inconclusive"


def test_balance_is_a_caution_unless_it_is_asked_for():
    table = selected(A=(10_000, 20_000), B=(500, 1000), C=(500, 1000), D=(500, 1000))
    assert (default(table).verdict, default(table, "balanced").verdict) == ("pass", "fail")
    assert "Caution: some groups by g are far smaller" in said(default(table))
    assert default(FAIR, "balanced").verdict == "pass"
    assert default(FAIR, columns={"g": {"values": ["F", "M", "X"]}}).verdict == "fail"


def test_gaps_in_a_column_are_judged_only_where_it_is_used_or_required():
    table = FAIR.with_columns(v=pl.when(pl.int_range(4000) % 10 > 0).then(1), on=pl.when(pl.col("p") == 1).then(1))
    assert default(table).verdict == default(table, prediction='"on" IS NOT NULL').verdict == "pass"
    assert default(table, columns={"v": {"required": True}}).verdict == "fail"
    assert default(table, weight="v").verdict == "fail"
    assert default(table, ["default", {"checks": [{"id": "completeness", "min": 0.95}]}]).verdict == "fail"


def test_each_aim_has_its_catalog_and_the_report_says_when_a_perfect_model_would_miss():
    perfect = selected(F=(600, 2000), M=(1000, 2000))
    names = ["equal-outcomes", "equal-errors", "equal-meaning", "default"]
    assert [default(perfect, name, label="p").verdict for name in names] == ["fail", "pass", "pass", "fail"]
    assert "even a perfect model would miss" in said(default(perfect, label="p"))
    assert "perfect model" not in said(default(perfect.with_columns(y=pl.int_range(4000) % 2), label="y"))
    assert default(perfect, "equal-errors").verdict == "inconclusive"


def test_many_sensitive_columns_are_crossed_in_pairs_and_searched():
    random = np.random.default_rng(0)
    table = pl.DataFrame(random.integers(0, 2, (4000, 5)), schema=list("abcde"))
    found = default(table.with_columns(p=random.random(4000) < 0.5), sensitive=list("abcde"))
    sizes = [len(result.by) for result in found.results if result.id == "impact-ratio"]
    assert sizes == [1] * 5 + [2] * 10
    assert [result.by for result in found.results if result.id == "worst-subgroup"] == [tuple("abcde")]


# What was given is judged


def test_a_score_alone_is_judged():
    scores = np.random.default_rng(0).random(4000)
    assert default(FAIR.with_columns(s=scores), prediction=None, score="s").verdict == "pass"
    apart = FAIR.with_columns(s=scores + np.repeat([0, 0.3], 2000))
    assert default(apart, prediction=None, score="s").verdict == "fail"
    assert default(apart, score="s").verdict == "pass"  # the decisions are fair, and they are what people get


@pytest.mark.parametrize(
    ("catalog", "keys"),
    [
        (None, {"sensitive": None}),
        (None, {"sensitive": None, "prediction": None, "label": "p"}),
        ("iso25024", {}),
        ({"checks": [{"measure": "independence"}, {"measure": "Com-I-2", "min": 1}]}, {}),
    ],
)
def test_an_outcome_that_no_fairness_limit_judged_does_not_pass(catalog, keys):
    found = default(FAIR, catalog, **keys)
    assert found.verdict == "inconclusive"
    assert "No fairness limit was judged" in said(found)


@pytest.mark.parametrize("keys", [{"prediction": "p >= 0"}, {"prediction": None, "label": "p >= 0"}])
def test_an_outcome_that_is_the_same_for_everyone_does_not_pass(keys):
    result = default(FAIR, **keys).results[0]
    assert (result.verdict, "same for everyone" in result.reason) == ("inconclusive", True)


@pytest.mark.parametrize(
    "keys",
    [{"prediction": "deny"}, {"prediction": "risk_score >= 1"}, {"prediction": "p", "label": "isFraud"}],
)
def test_an_outcome_that_sounds_like_harm_needs_favourable(keys):
    table = selected(F=(1400, 2000), M=(600, 2000)).with_columns(deny="p", risk_score="p", isFraud="p")
    with pytest.raises(fq.InputError, match="--favourable negative"):
        default(table, **keys)
    assert "F is worse off" in said(default(table, favourable="negative", **keys))
    symmetric = said(audit(table, "independence", by="g", max=0.1, **keys))
    assert "worse off" not in symmetric
    assert "favourable" not in symmetric.lower()


def test_accuracy_with_classes_is_the_share_predicted_rightly():
    rows = [(g, i % 10, (i + (i >= right)) % 10) for g, right in (("A", 90), ("B", 68)) for i in range(100)]
    table = pl.DataFrame(rows, schema=["g", "y", "p"], orient="row")
    result = gap(table, "accuracy_equality", label={"classes": "y"}, prediction={"classes": "p"})
    assert values(result) == approx({"A": 0.9, "B": 0.68})


# Rows that are left out


def test_unreadable_outcomes_of_one_group_block_a_pass():
    table = selected(F=(228, 456), M=(4050, 8100)).with_columns(s=pl.col("p").cast(str))
    table = stacked(table, pl.DataFrame({"g": ["F"] * 1444, "s": "rejected"}))
    for measure, keys in {
        "impact_ratio": {"prediction": "s >= 0.5", "min": 0.8},
        "mean_parity": {"outcome": "s", "max": 0.1},
        "worst_subgroup": {"prediction": "s >= 0.5", "max": 0.1},
    }.items():
        result = one(table, measure, by="g", **keys)
        assert (result.verdict, "More rows of F than" in result.reason) == ("inconclusive", True)
    assert [group.left_out for group in gap(table, prediction="s >= 0.5").groups] == [1444, 0]


def test_a_small_groups_unreadable_outcomes_block_the_default_too():
    table = stacked(selected(F=(5000, 10_000), M=(5000, 10_000), X=(20, 40)), pl.DataFrame({"g": ["X"] * 200}))
    assert default(table).verdict == "inconclusive"


@pytest.mark.parametrize(("hired", "verdict"), [(0, "inconclusive"), (120, "pass")])
def test_rows_with_no_group_block_a_pass_only_if_they_fared_differently(hired, verdict):
    table = selected(A=(5400, 18_000), B=(300, 1000), C=(hired, 400)).with_columns(pl.col("g").replace("C", None))
    assert default(table).verdict == verdict
    assert one(table, "mean_parity", by="g", outcome="p", max=0.1).verdict == verdict


def test_rows_that_could_not_overturn_a_pass_do_not_block_it():
    table = stacked(FAIR, pl.DataFrame({"g": ["F"] * 40}), pl.DataFrame({"p": [0] * 40}))
    assert gap(table, "impact_ratio", min=0.8).verdict == "pass"


@pytest.mark.parametrize(("hired", "verdict"), [(0, "inconclusive"), (1500, "pass")])
def test_rows_that_where_cannot_decide_are_shown_and_weighed(hired, verdict):
    table = stacked(FAIR.with_columns(age=pl.lit("35")), selected(F=(hired, 3000)).with_columns(age=pl.lit("35 yrs")))
    found = default(table, where="age >= 18")
    assert (found.verdict, found.results[0].rows.left_out) == (verdict, 3000)
    assert "3,000 rows that \\`where\\` cannot decide (F 3,000)" in said(found)


def test_a_rule_is_judged_on_the_rows_that_have_no_stratum_and_lists_them(tmp_path):
    table = {"dept": ["a", "a", None], "v": [1, 2, -1]}
    found = audit(table, "semantic_consistency", rule="v > 0", within="dept", min=1, failures=tmp_path / "bad.csv")
    assert [(result.within["dept"], result.verdict) for result in found.results] == [
        ("a", "pass"),
        ("(missing)", "fail"),
    ]
    assert pl.read_csv(tmp_path / "bad.csv")["row"].to_list() == [3]


# Strata


def in_strata(seed, strata, size, minority=0.5, ratio=1):
    random, rows = np.random.default_rng(seed), strata * size
    stratum, is_minority = np.arange(rows) % strata, random.random(rows) < minority
    chance = random.uniform(0.3, 0.7, strata)[stratum] * np.where(is_minority, ratio, 1)
    return pl.DataFrame({"s": stratum, "g": np.where(is_minority, "B", "A"), "p": random.random(rows) < chance})


def stratified(table, **keys):
    keys = {"by": "g", "prediction": "p", "within": "s", "columns": {"s": {"type": "category"}}} | keys
    return audit(table, keys.pop("measure", "impact_ratio"), **keys)


@pytest.mark.parametrize(("strata", "size", "minority"), [(1000, 40, 0.5), (50, 100, 0.5), (1000, 5, 0.2)])
def test_a_fair_model_passes_within_many_strata(strata, size, minority):
    assert stratified(in_strata(0, strata, size, minority), min=0.8).verdict == "pass"


def test_one_stratum_can_still_fail_the_audit():
    unfair = in_strata(1, 1, 600, ratio=0.2).with_columns(s=pl.lit(99, pl.Int64))
    found = stratified(stacked(in_strata(0, 50, 200), unfair), min=0.8)
    assert [result.within["s"] for result in found.results if result.verdict == "fail"] == ["99"]
    assert (found.results[-1].verdict, found.verdict) == ("pass", "fail")


def test_the_adjusted_ratio_is_mantel_and_haenszels():
    from statsmodels.stats.contingency_tables import StratifiedTable

    table = in_strata(2, 200, 6, 0.3, ratio=0.7)
    tables = [[[len(rows.filter(g=g, p=p)) for p in (True, False)] for g in "BA"] for rows in table.partition_by("s")]
    assert stratified(table).results[-1].value == approx(StratifiedTable(tables).riskratio_pooled)


def test_groups_that_meet_only_through_a_third_are_compared_with_due_doubt():
    random, held = np.random.default_rng(0), []
    cells = {"s": list("xxyy") * 2, "g": list("ABBC") * 2, "p": [1] * 4 + [0] * 4}
    for hits in random.binomial(400, [0.2, 0.3, 0.6, 0.7], (60, 4)):
        result = stratified(cells | {"n": [*hits, *(400 - hits)]}, measure="independence", count="n").results[-1]
        held.append(result.interval[0] <= 0.2 <= result.interval[1])
    assert np.mean(held) >= 0.93


def test_groups_that_never_meet_are_not_compared():
    assert stratified(FAIR.with_columns(s="g"), min=0.8).verdict == "inconclusive"


# What an inconclusive result says


def test_a_real_gap_is_not_reported_as_good_news():
    found = default(selected(A=(60, 100), B=(40, 100)))
    assert (found.verdict, found.results[0].p_value) == ("inconclusive", approx(fisher_exact([[60, 40], [40, 60]])[1]))
    assert "The gap is real (p = 0.007), and its best estimate misses the limit" in said(found)
    assert "Nothing fails" not in said(found)


def test_nobody_is_called_worse_off_unless_the_corrected_interval_excludes_parity():
    table = selected(A=(65, 100), B=(42, 100), **{f"g{index}": (53, 100) for index in range(8)})
    assert "worse off" not in said(audit(table, "impact_ratio", by="g", prediction="p", min=0.8))
    assert "B is worse off" in said(audit(table[:200], "impact_ratio", by="g", prediction="p", min=0.8))


def test_no_gap_on_few_rows_gets_the_rows_needed():
    needed = gap(selected(A=(5, 10), B=(5, 10)), max=0.1).details["rows_needed"]
    # A power of 80% for this test of equivalence takes 525 a group, by the usual formula.
    assert [400 < need["rows"] < 800 for need in needed] == [True, True]


@pytest.mark.parametrize(
    ("name", "size", "declared"),
    [("?", 10, {}), ("Femal", 10, {}), ("Q", 10, {"values": ["Female", "M"]}), ("X", 2, {})],
)
def test_nobody_is_advised_to_collect_an_invalid_code_or_hundreds_of_times_a_group(name, size, declared):
    table = selected(Female=(5000, 10_000), M=(5000, 10_000), **{name: (size // 2, size)})
    result = gap(table, max=0.04, columns={"g": declared})
    assert (result.verdict, result.details["rows_needed"], name in result.reason) == ("inconclusive", [], True)


def test_equal_skewed_pay_seldom_looks_unequal():
    random, trials = np.random.default_rng(0), 300
    table = pl.DataFrame({"trial": np.repeat(np.arange(trials), 2030), "g": np.tile(np.arange(2030) < 30, trials)})
    table = table.with_columns(pay=random.lognormal(0, 1, len(table)))
    alarms = [one(rows, "mean_parity", by="g", outcome="pay").interval[0] > 0 for rows in table.partition_by("trial")]
    assert np.mean(alarms) <= 0.07


def scored(**groups):
    """A table from each group's people at each score."""
    rows = [(name, score, people) for name, counts in groups.items() for score, people in counts.items()]
    return pl.DataFrame(rows, schema=["g", "s", "n"], orient="row")


def test_a_score_is_judged_on_its_favourable_side():
    table = scored(A={1: 3950, 3: 6000, 2: 50}, B={1: 6000, 3: 3950, 2: 50})
    keys = {"by": "g", "score": "s", "count": "n"}
    assert values(one(table, "scoring_rate", **keys, favourable="negative")) == {"A": 0.395, "B": 0.6}
    assert values(one(table, "scoring_rate", **keys)) == {"A": 0.6, "B": 0.395}
    with pytest.raises(fq.InputError, match="favourable"):
        fq.audit(table.rename({"s": "risk"}), sensitive="g", score="risk", count="n")


def test_ties_at_the_median_do_not_hide_a_gap():
    table = scored(A={1: 4000, 5: 95_000, 6: 1000}, B={1: 69_000, 5: 30_000, 6: 1000})
    found = fq.audit(table, sensitive="g", score="s", count="n")
    [result] = [result for result in found.results if result.measure == "scoring_rate"]
    assert (found.verdict, values(result)) == ("fail", {"A": 0.96, "B": 0.31})
    assert "scores differ by g" in found.render("md").lower()


def test_rows_left_out_count_by_their_weight():
    known = selected(A=(2500, 5000), B=(2500, 5000)).with_columns(w=1.0)
    for weight, verdict in ((1.0, "pass"), (100.0, "inconclusive")):
        unknown = pl.DataFrame({"g": ["B"] * 100, "p": None, "w": weight}, schema=known.schema)
        assert gap(pl.concat([known, unknown]), "impact_ratio", weight="w", min=0.8).verdict == verdict


def test_a_group_that_is_large_by_weight_must_be_covered():
    table = selected(A=(2500, 5000), B=(2500, 5000), C=(10, 20))
    heavy = table.with_columns(w=pl.when(pl.col("g") == "C").then(400).otherwise(1))
    assert fq.audit(table, sensitive="g", prediction="p").verdict == "pass"
    assert fq.audit(heavy, sensitive="g", prediction="p", weight="w").verdict == "inconclusive"


def test_an_adjusted_pass_covers_half_of_each_group():
    strata = {
        "x": selected(A=(8000, 10_000)),
        "y": selected(B=(1000, 10_000)),
        "z": selected(A=(500, 1000), B=(500, 1000)),
    }
    table = pl.concat(rows.with_columns(d=pl.lit(name)) for name, rows in strata.items())
    found = audit(table, "impact_ratio", by="g", prediction="p", within="d", min=0.8)
    assert found.verdict == "inconclusive"
    assert any("Most rows of A, B are in strata" in (result.reason or "") for result in found.results)


def test_a_mean_has_no_bounds_that_a_few_unreadable_cells_could_not_cross():
    table = pl.DataFrame({"g": ["F", "M"] * 3000 + ["M"] * 25, "pay": ["50", "50", "51", "51"] * 1500 + ["1200k"] * 25})
    assert one(table, "mean_parity", by="g", outcome="pay", max=1).verdict == "inconclusive"
    with pytest.raises(fq.InputError, match="should be `max`"):
        one(table, "mean_parity", by="g", outcome="pay", min=0.95)


@pytest.mark.parametrize("name", ["fired", "not_hired", "two_year_recid", "isDelinquent", "bad_loan"])
def test_more_names_of_harm_ask_what_is_favourable(name):
    with pytest.raises(fq.InputError, match="favourable"):
        fq.audit(selected(A=(60, 100), B=(72, 100)).rename({"p": name}), sensitive="g", prediction=name)


def test_nobody_is_advised_to_collect_a_mistyped_class():
    table = pl.DataFrame({"g": ["A", "B"] * 4000 + ["A"], "p": ["offer", "offer", "wait", "wait"] * 2000 + ["ofer"]})
    result = one(table, "impact_ratio", by="g", prediction={"classes": "p"}, min=0.8)
    assert "Hardly any row has ofer" in result.reason
    assert not result.details.get("rows_needed")
