"""Every kind of estimate: its values against other libraries, and all that a rate gets."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import MetricFrame
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom
from sklearn import metrics

import fairquality as fq
from support import REGISTER, audit, one, values

OUTCOMES = {"label": "y", "prediction": "p", "score": "s"}
KINDS = {
    "f1_parity": {},
    "mcc_parity": {},
    "balanced_accuracy_parity": {},
    "auc_parity": {},
    "mean_parity": {"outcome": "pay"},
    "median_parity": {"outcome": "pay"},
}


def people(rows=3000, seed=0, harm=0.0):
    """The harm falls on group c, whose scores are noisier and whose pay is lower."""
    random = np.random.default_rng(seed)
    g, skill = random.choice(list("abc"), rows, p=[0.5, 0.3, 0.2]), random.normal(size=rows)
    noise = random.normal(size=rows) * np.where(g == "c", 0.7 + 4 * harm, 0.7)
    s = (1 / (1 + np.exp(-skill - noise))).clip(0.001, 0.999).round(3)
    pay = (random.lognormal(10, 0.4, rows) * np.where(g == "c", 1 - harm, 1)).round()
    columns = {"g": g, "y": 1 * (skill > 0.2), "p": 1 * (s > 0.55), "s": s, "pay": pay}
    return pd.DataFrame(columns | {"site": random.choice(list("xyz"), rows), "w": random.uniform(0.5, 3, rows)})


T = people()


def by_g(measure, table=T, **keys):
    return one(table, measure, **{"by": "g", **OUTCOMES, **KINDS.get(measure, {}), **keys})


def theirs(metric, truth, predicted, weighted=False, groups=T.g):
    params = {"sample_weight": T.w} if weighted else None
    frame = MetricFrame(metrics=metric, y_true=truth, y_pred=predicted, sensitive_features=groups, sample_params=params)
    return frame.by_group.to_dict()


SCIKIT = {
    "prediction": "accuracy_score precision_score recall_score f1_score matthews_corrcoef cohen_kappa_score",
    "score": "log_loss brier_score_loss roc_auc_score average_precision_score",
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("of", "name"), [(of, name) for of, names in SCIKIT.items() for name in names.split()])
def test_a_scikit_learn_metric_equals_fairlearns(of, name, weighted):
    function, table = getattr(metrics, name), T[T.g != "a"]
    entry = fq.metric(function, of=of)
    result = by_g(name, table, plugins=[entry], weight="w" if weighted else None)
    expected = theirs(function, T.y, T.p if of == "prediction" else T.s, weighted)
    assert values(result) == approx({group: expected[group] for group in "bc"})
    assert all(group.interval[0] < group.value < group.interval[1] for group in result.groups)


def test_metrics_of_a_regression_and_of_classes():
    table = T.assign(guess=T.pay * (0.8 + T.s / 2), other=np.where(T.p, T.site, "x"))[:600]
    entry = fq.metric(metrics.r2_score, of="score")
    found = one(table, "r2_score", by="g", outcome="pay", score="guess", plugins=[entry])
    assert values(found) == approx(theirs(metrics.r2_score, table.pay, table.guess, groups=table.g))
    macro = partial(metrics.f1_score, average="macro")
    classes = {"label": {"classes": "site"}, "prediction": {"classes": "other"}}
    found = one(table, "macro", by="g", plugins=[fq.metric(macro, name="macro")], **classes)
    assert values(found) == approx(theirs(macro, table.site, table.other, groups=table.g))


def test_a_metric_with_nothing_to_divide_by_is_undefined_and_not_zero():
    table = T[:300].assign(p=lambda t: t.p.where(t.g != "c", 0))
    result = by_g("precision_score", table, max=1, plugins=[fq.metric(metrics.precision_score)])
    assert (values(result)["c"], result.verdict) == (None, "inconclusive")


@pytest.mark.parametrize("weighted", [False, True])
def test_the_built_in_statistics_equal_scikit_learns(weighted):
    pairs = {
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "balanced_accuracy": metrics.balanced_accuracy_score,
    }
    for name, function in pairs.items():
        found = by_g(f"{name}_parity", weight="w" if weighted else None)
        assert values(found) == approx(theirs(function, T.y, T.p, weighted))


@given(st.lists(st.tuples(st.sampled_from("ab"), st.integers(-5, 30), st.integers(1, 4)), min_size=1, max_size=40))
def test_a_median_and_its_bounds_are_order_statistics(rows):
    table = pd.DataFrame(rows, columns=["g", "x", "n"])
    for group in one(table, "median_parity", by="g", outcome="x", count="n").groups:
        own = table[table.g == group.key[0]]
        x = np.sort(np.repeat(own.x, own.n))
        assert group.value == np.median(x)
        if (rank := int((binom.cdf(np.arange(len(x)), len(x), 0.5) <= 0.025).sum())) > 1:
            assert group.interval == (x[rank - 1], x[-rank])


@pytest.mark.parametrize(("rows", "groups"), [(150_000, 3), (60_000, 400)])
def test_medians_stay_exact_in_a_large_table_and_among_many_groups(rows, groups):
    random = np.random.default_rng(0)
    table = pd.DataFrame({"g": random.integers(0, groups, rows).astype(str), "x": random.lognormal(10, 1, rows)})
    found = one(table, "median_parity", by="g", outcome="x", columns={"g": {"type": "category"}})
    assert values(found) == approx(table.groupby("g").x.median().to_dict(), rel=1e-11)


def test_a_statistic_that_is_a_rate_gets_the_rates_own_bounds():
    @fq.statistic()
    def recall(c: fq.Confusion):
        return c.tp / (c.tp + c.fn)

    drawn, exact = by_g("recall", T[:200], plugins=[recall]), by_g("separation_tpr", T[:200])
    for ours, its in zip(drawn.groups, exact.groups, strict=True):
        assert ours.interval == approx(its.interval, abs=0.02)


@pytest.mark.parametrize(
    "formula",
    [
        lambda c: (2 * c.tp, 2 * c.tp + c.fp + c.fn),
        lambda c: (c.tp * c.tn, c.all**2),
        lambda c: (c.fp, c.tp),
        lambda c: (c.tp + 1, c.all + 2),
        lambda c: c.tp / c.all,
    ],
)
def test_a_rate_refuses_what_is_not_people_within_people(formula):
    def wrong(c: fq.Confusion):
        return formula(c)

    def wrong_with_a_parameter(c: fq.Confusion, *, needed: int):
        return formula(c)

    with pytest.raises(fq.InputError, match=r"fq\.statistic"):
        fq.rate()(wrong)
    with pytest.raises(fq.InputError, match=r"fq\.statistic"):
        by_g("late", needed=1, plugins=[fq.rate(name="late")(wrong_with_a_parameter)])


def test_what_grows_with_a_group_is_refused():
    def cost(c: fq.Confusion):
        return 5 * c.fn + c.fp

    with pytest.raises(fq.InputError, match="size of a group"):
        fq.statistic()(cost)
    errors = fq.metric(partial(metrics.zero_one_loss, normalize=False))
    with pytest.raises(fq.InputError, match="size of a group"):
        by_g("zero_one_loss", plugins=[errors])


@pytest.mark.parametrize("measure", KINDS)
def test_every_kind_takes_every_synthesis_and_min_rows(measure):
    own = np.array(list(values(by_g(measure)).values()))
    expected = {"range": np.ptp(own), "ratio": own.min() / own.max(), "mean": np.ptp(own) * 2 / 3}
    for synthesis in REGISTER.syntheses:
        result = by_g(measure, synthesis=synthesis.name, **({"group": "a"} if synthesis.name == "reference" else {}))
        assert result.value == approx(expected.get(synthesis.name, result.value))
        assert (result.by_chance is not None, bool(result.interval)) == (True, bool(synthesis.interval))
    assert by_g(measure, min_rows=700).value == approx(abs(own[0] - own[1]))


@pytest.mark.parametrize("measure", KINDS)
def test_the_rest_is_the_estimate_of_all_other_rows(measure):
    apart = [by_g(measure, T.assign(g=T.g == group)).value for group in "abc"]
    assert by_g(measure, synthesis="vs_rest").value == approx(max(apart))


@pytest.mark.parametrize("measure", KINDS)
def test_the_gap_by_chance_is_that_of_shuffled_groups(measure):
    random = np.random.default_rng(0)
    table = pd.concat(T.assign(g=random.permutation(T.g), trial=trial) for trial in range(30))
    gaps = audit(
        table, measure, by="g", within="trial", columns={"trial": {"type": "category"}}, **OUTCOMES, **KINDS[measure]
    )
    assert by_g(measure).by_chance == approx(np.mean([result.value for result in gaps.results[:30]]), rel=0.3)


@pytest.mark.parametrize("measure", KINDS)
def test_strata_take_away_a_gap_that_they_explain_and_keep_one_that_they_do_not(measure):
    # Group c stands for a hard site, where few of one sex work.
    table = people(30_000, harm=0.4).rename(columns={"g": "kind"})
    is_first = np.random.default_rng(1).random(len(table)) < np.where(table.kind == "c", 0.85, 0.2)
    table = table.assign(g=np.where(is_first, "f", "m"))

    def adjusted(by, within):
        return audit(table, measure, by=by, within=within, **OUTCOMES, **KINDS[measure]).results[-1]

    assert (by_g(measure, table).interval[0] > 0, adjusted("g", "kind").interval[0]) == (True, 0)
    assert adjusted("kind", "site").value == approx(by_g(measure, table, by="kind").value, rel=0.03)


def test_two_groups_means_are_weighted_as_mantel_and_haenszel_would():
    table = T[T.g != "c"]
    means, sizes = (table.groupby(["site", "g"]).pay.agg(how).unstack() for how in ("mean", "size"))
    expected = np.average(means.a - means.b, weights=sizes.a * sizes.b / (sizes.a + sizes.b))
    assert audit(table, "mean_parity", by="g", outcome="pay", within="site").results[-1].value == approx(abs(expected))


@pytest.mark.parametrize("measure", KINDS)
def test_the_search_finds_a_planted_subgroup_and_nothing_in_noise(measure):
    def search(table):
        return one(
            table, "worst_subgroup", by=["g", "site"], rate=measure, params={"params": KINDS[measure]}, **OUTCOMES
        )

    fair, harmed = people(12_000), people(12_000, harm=0.5)
    found = search(pd.concat([fair[fair.site != "y"], harmed[harmed.site == "y"]]))
    assert (found.groups[0].key, found.interval[0] > 0, search(fair).interval[0]) == (("c", "y"), True, 0)


@pytest.mark.parametrize("measure", KINDS)
def test_the_gate_and_the_report(measure):
    limit = 2000 if "outcome" in KINDS[measure] else 0.1
    fair, again, harmed = (
        audit(people(6000, seed, harm), measure, by="g", max=limit, **OUTCOMES, **KINDS[measure])
        for seed, harm in ((0, 0), (1, 0), (2, 0.5))
    )
    assert (fq.diff(fair, again).worse, len(fq.diff(fair, harmed).worse), harmed.verdict) == ([], 1, "fail")
    page = harmed.render("html")
    assert f"The {harmed.results[0].group_value} differs by g" in page
    assert page.count("<circle") >= 3


def test_rows_left_out_unevenly_keep_a_mean_from_passing():
    table = T.assign(pay=T.pay.where((T.g != "c") | (T.pay > 16_000)))
    assert [by_g("mean_parity", each, max=9000).verdict for each in (T, table)] == ["pass", "inconclusive"]


def test_a_limit_is_held_to_the_range_of_the_values():
    for measure, keys in (("f1_parity", {}), ("worst_subgroup", {"rate": "f1_parity"})):
        with pytest.raises(fq.InputError, match="Write 80%"):
            by_g(measure, max=10, **keys)
    assert "under 0" in by_g("mean_parity", T.assign(pay=T.pay - 1e6), synthesis="ratio").reason


def graded(grades, rows, seed=0, spread=0.03, women=0.5):
    random = np.random.default_rng(seed)
    grade, g = random.integers(0, grades, rows), np.where(random.random(rows) < women, "f", "m")
    return pd.DataFrame(
        {"grade": grade, "g": g, "pay": 20_000 * (1 + 4 * grade / grades) * random.lognormal(0, spread, rows)}
    )


def adjusted_pay(table, measure, **keys):
    keys |= {"by": "g", "outcome": "pay", "within": "grade", "columns": {"grade": {"type": "category"}}}
    return audit(table, measure, synthesis="ratio", **keys).results[-1]


@pytest.mark.parametrize("measure", ["mean_parity", "median_parity"])
def test_adjusted_pay_passes_when_fair_and_fails_when_the_gap_avoids_the_middle(measure):
    table = graded(5, 3000)
    fair = adjusted_pay(table, measure, min=0.98)
    assert (fair.verdict, fair.reversal) == ("pass", None)
    unfair = table.assign(pay=table.pay * np.where((table.g == "f") & (table.grade != 2), 0.9, 1))
    assert adjusted_pay(unfair, measure, min=0.95).value == approx(0.92, abs=0.01)


@pytest.mark.parametrize("measure", ["mean_parity", "median_parity"])
def test_many_small_skewed_strata_of_unequal_groups_show_no_gap(measure):
    results = [adjusted_pay(graded(60, 600, seed, spread=0.7, women=0.15), measure) for seed in range(40)]
    assert np.mean([result.interval[1] == 1 for result in results]) >= 0.9
    assert np.mean([result.groups[0].value / result.groups[1].value for result in results]) == approx(1, abs=0.04)


def test_a_group_whose_scores_lie_close_together_keeps_its_auc():
    table = people(120_000).assign(s=lambda t: t.s + np.random.default_rng(0).random(len(t)) / 1e3)
    table = table.assign(s=table.s.where(table.g != "c", 0.5 + table.s / 1e7))
    expected = theirs(metrics.roc_auc_score, table.y, table.s, groups=table.g)
    assert values(by_g("auc_parity", table)) == approx(expected, abs=1e-3)
    assert by_g("worst_subgroup", table[:5000].query("g != 'b'"), rate="auc_parity").interval[0] == 0


def test_a_metric_that_ignores_its_weights_is_refused():
    def accuracy(truth, predicted, sample_weight=None):
        return metrics.accuracy_score(truth, predicted)

    with pytest.raises(fq.InputError, match="Pass `sample_weight` on"):
        by_g("accuracy", plugins=[fq.metric(accuracy)])


def test_what_scikit_learn_makes_up_is_undefined():
    table = T[T.g != "a"].assign(y=lambda t: t.y.where(t.g != "c", 1))
    assert values(by_g("matthews_corrcoef", table, plugins=[fq.metric(metrics.matthews_corrcoef)]))["c"] is None


def test_a_regression_beside_a_classifier_is_neither_mistaken_for_it_nor_passed_over():
    table, data = T[:400].assign(guess=T.pay + 7), {"label": "y", "prediction": "p", "outcome": "pay", "score": "guess"}
    plugins = [fq.metric(metrics.mean_absolute_error)]
    error, other = (
        fq.audit(table, {"checks": [{"measure": measure, "by": "g", "max": 0.9}]}, plugins=plugins, **data)
        for measure in ("mean_absolute_error", "f1_parity")
    )
    assert (values(error.results[0])["a"], other.verdict) == (approx(7), "inconclusive")


def test_more_that_would_give_a_wrong_interval_is_refused():
    def relative(c: fq.Confusion):
        return c.tp / c.all / (c.tp.sum() / c.all.sum())

    def odds(c: fq.Confusion):
        return c.tp / c.fp

    with pytest.raises(fq.InputError, match="other groups"):
        fq.statistic()(relative)
    with pytest.raises(fq.InputError, match="outside the `range`"):
        by_g("odds", plugins=[fq.statistic(range=(0, 1))(odds)])
    with pytest.raises(fq.InputError, match="no class in common"):
        by_g("f1_parity", label={"classes": "site"}, prediction={"classes": "p"})


def test_a_rewritten_measure_cannot_slip_a_failure_past_the_gate():
    table = T[T.g != "a"].assign(p=lambda t: t.p.where(t.g != "c", 1))
    old, new = (
        audit(table, "m", by="g", max=0.21, plugins=[fq.metric(function, name="m")], **OUTCOMES)
        for function in (metrics.precision_score, metrics.recall_score)
    )
    assert (old.verdict, new.verdict != "fail", "rewritten" in fq.diff(old, new).worse[0].text) == ("fail", True, True)


def test_pay_in_steps_gives_no_false_gap_in_adjusted_medians():
    def steps(seed):
        table = graded(3, 120, seed, spread=0)
        return table.assign(pay=table.pay + 4000 * (np.random.default_rng(seed + 99).random(120) < 0.45))

    assert sum(adjusted_pay(steps(seed), "median_parity").interval[1] < 1 for seed in range(40)) <= 3


def test_monthly_copies_leave_an_adjusted_median_as_it_was():
    table = graded(40, 500, spread=0.5, women=0.15).assign(employee_id=range(1, 501))
    once, monthly = (adjusted_pay(pd.concat([table] * copies), "median_parity") for copies in (1, 12))
    assert (monthly.value, *monthly.interval) == approx((once.value, *once.interval), abs=0.01)


@pytest.mark.parametrize("measure", ["mean_parity", "median_parity"])
def test_a_few_compared_people_earn_no_pass_and_are_not_shown(measure):
    pairs = pd.DataFrame({"grade": [0, 0, 1, 1], "g": list("fmfm"), "pay": [20_000, 20_000, 60_000, 60_000]})
    apart = pd.DataFrame(
        {"grade": [0] * 30 + [1] * 61, "g": ["f"] * 31 + ["m"] * 60, "pay": [20_000] * 30 + [61_234] * 61}
    )
    assert [adjusted_pay(table, measure, min=0.95).verdict for table in (pairs, apart)] == ["inconclusive"] * 2
    lone = apart.assign(pay=apart.pay.where(apart.g == "f", 70_000))
    assert "61,234" not in audit(lone, measure, by="g", outcome="pay", within="grade", max=1).render("html")
