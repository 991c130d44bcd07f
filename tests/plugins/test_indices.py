"""The measures that other libraries have too, against those libraries."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from fairlearn.metrics import MetricFrame, false_negative_rate
from pytest import approx
from scipy import stats
from scipy.spatial.distance import jensenshannon
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_validate

import fairquality as fq
from support import audit, one, values


def people(rows=900, seed=0, shift=0.6):
    random = np.random.default_rng(seed)
    g, x = random.integers(0, 2, rows), random.normal(size=rows)
    s = 1 / (1 + np.exp(-x - shift * g))
    columns = {"g": g, "x": x, "s": s.round(2), "y": 1 * (random.random(rows) < s), "p": 1 * (s > 0.5)}
    return pd.DataFrame(columns | {"w": random.uniform(0.5, 3, rows), "k": random.integers(0, 3, rows)})


T = people()
A, B = (T[T.g == g] for g in (0, 1))


def by_g(measure, table=T, **keys):
    return one(table, measure, **{"by": "g", "label": "y", "prediction": "p", "score": "s"} | keys)


def test_against_aif360():
    from aif360.datasets import BinaryLabelDataset
    from aif360.metrics import BinaryLabelDatasetMetric, ClassificationMetric

    truth, predicted = (
        BinaryLabelDataset(df=T[["g"]].assign(y=T[c]), label_names=["y"], protected_attribute_names=["g"]) for c in "yp"
    )
    theirs = ClassificationMetric(truth, predicted, [{"g": 0}], [{"g": 1}])
    assert by_g("fnr_parity").value == approx(abs(theirs.false_negative_rate_difference()))
    assert by_g("fdr_parity").value == approx(abs(theirs.false_discovery_rate_difference()))
    assert by_g("for_parity").value == approx(abs(theirs.false_omission_rate_difference()))
    assert by_g("theil_index").value == approx(theirs.theil_index())
    entropy = by_g("generalised_entropy")
    assert entropy.value == approx(theirs.generalized_entropy_index())
    assert entropy.details["between_groups"] == approx(theirs.between_group_generalized_entropy_index())
    epsilon = BinaryLabelDatasetMetric(predicted).smoothed_empirical_differential_fairness()
    assert by_g("differential_fairness", concentration=1).value == approx(epsilon)
    shares = {g: (A, B)[g] for g in (0, 1)}
    assert values(by_g("conditional_disparity")) == approx(
        {str(g): (t.p == 0).sum() / (T.p == 0).sum() - t.p.sum() / T.p.sum() for g, t in shares.items()}
    )


def test_against_sagemaker_clarify():
    from smclarify.bias.metrics import posttraining, pretraining

    facet, y, p = T.g == 1, T.y == 1, T.p == 1
    assert by_g("js_divergence").value == approx(pretraining.JS(y, facet))
    assert by_g("total_variation").value == approx(pretraining.TVD(y, facet))
    assert by_g("kolmogorov_smirnov").value == approx(pretraining.KS(y, facet))
    assert by_g("kl_divergence").value == approx(max(pretraining.KL(y, side) for side in (facet, ~facet)))
    assert by_g("treatment_equality").value == approx(abs(posttraining.TE(T.x, facet, y, p)))
    assert values(by_g("conditional_disparity", strata="k"))["1"] == approx(posttraining.CDDPL(T.x, facet, p, T.k))


@pytest.mark.parametrize("weighted", [False, True])
def test_against_fairlearn_and_scikit_learn(weighted):
    def theirs(metric, truth, predicted):
        params = {"sample_weight": T.w} if weighted else None
        return MetricFrame(metrics=metric, y_true=truth, y_pred=predicted, sensitive_features=T.g, sample_params=params)

    def mean(_, value, sample_weight=None):
        return np.average(value, weights=sample_weight)

    cases = [
        ("fnr_parity", {}, theirs(false_negative_rate, T.y, T.p)),
        ("auc_parity", {}, theirs(metrics.roc_auc_score, T.y, T.s)),
        ("mean_parity", {"outcome": "x"}, theirs(mean, T.x, T.x)),
        ("calibration_parity", {}, theirs(mean, T.y, T.y - T.s)),
        ("error_parity", {"outcome": "x"}, theirs(metrics.mean_absolute_error, T.x, T.s)),
        ("error_parity", {"outcome": "x", "error": "squared"}, theirs(metrics.mean_squared_error, T.x, T.s)),
    ]
    for measure, keys, frame in cases:
        result = by_g(measure, weight="w" if weighted else None, **keys)
        assert list(values(result).values()) == approx(list(frame.by_group)), measure
        assert result.value == approx(frame.difference())


def test_distances_against_scipy():
    p, q = ([t.y.mean(), 1 - t.y.mean()] for t in (A, B))
    assert by_g("kl_divergence").value == approx(max(stats.entropy(p, q), stats.entropy(q, p)))
    assert by_g("js_divergence").value == approx(jensenshannon(p, q) ** 2)
    assert by_g("total_variation").value == by_g("kolmogorov_smirnov").value == approx(abs(p[0] - q[0]))
    assert by_g("kolmogorov_smirnov", outcome="x").value == approx(stats.ks_2samp(A.x, B.x).statistic)
    assert by_g("threshold_sweep").value == approx(stats.ks_2samp(A.s, B.s).statistic)
    shares = pd.crosstab(T.g, T.k, normalize="index").to_numpy()
    classes = one(T, "total_variation", by="g", label={"classes": "k"})
    assert classes.value == approx(np.abs(shares[0] - shares[1]).sum() / 2)


def test_a_label_that_one_group_lacks():
    table = pl.DataFrame({"g": list("AABB"), "y": [0, 1, 0, 0]})
    kl, tv, js = (one(table, m, by="g", label="y") for m in ("kl_divergence", "total_variation", "js_divergence"))
    assert (kl.value, tv.value, js.value) == (None, 0.5, approx(0.216, abs=5e-4))
    assert "unbounded" in kl.reason
    assert one(table, "differential_fairness", by="g", label="y").value is None
    with pytest.raises(fq.InputError, match="no interval"):
        one(table, "total_variation", by="g", label="y", max=0.1)


def test_worked_by_hand():
    # Stratum 1: A is 20 of the 22 refused and 80 of the 98 accepted. Stratum 2: 18 of 98, and 2 of 22.
    berkeley = pl.DataFrame(
        {"g": list("AAAABBBB"), "k": [1, 1, 2, 2] * 2, "p": [1, 0] * 4, "n": [80, 20, 2, 18, 18, 2, 20, 80]}
    )
    result = one(berkeley, "conditional_disparity", by="g", prediction="p", count="n", strata="k")
    assert values(result)["A"] == approx((20 / 22 - 80 / 98 + 18 / 98 - 2 / 22) / 2)
    errors = pl.DataFrame({"g": list("AABB"), "y": [1, 0] * 2, "p": [0, 1] * 2, "n": [8, 6, 5, 2]})
    assert one(errors, "treatment_equality", by="g", label="y", prediction="p", count="n").value == approx(
        5 / 2 - 8 / 6
    )
    assert one(errors[:3], "treatment_equality", by="g", label="y", prediction="p", count="n").value is None
    line = pl.DataFrame({"x": [0, 1, 10, 11, 20, 22], "p": [1, 1, 0, 0, 1, 0]})
    assert one(line, "neighbour_consistency", prediction="p", k=1).value == approx(4 / 6)


def test_the_scoring_rate_counts_people_of_no_group_in_the_median_and_no_tie_above_it():
    table = pl.DataFrame({"g": ["A", "A", "B", "B", None], "s": [3, 4, 1, 3, 9], "n": [1, 1, 1, 1, 3]})
    assert values(one(table, "scoring_rate", by="g", score="s")) == {"A": 0.5, "B": 0}
    assert values(one(table, "scoring_rate", by="g", score="s", count="n")) == {"A": 0, "B": 0}


def test_the_threshold_chart_and_a_large_table():
    [figure] = by_g("threshold_sweep").figures
    gaps, accuracy = (dict(zip(np.round(line.x, 2), line.y, strict=True)) for line in figure.items)
    assert (gaps[0.6], accuracy[0.6]) == approx(
        ((B.s >= 0.6).mean() - (A.s >= 0.6).mean(), ((T.s >= 0.6) == T.y).mean()), abs=1e-6
    )
    large = people(120_000).assign(s=lambda t: np.exp(8 * t.x))
    exact = [metrics.roc_auc_score(t.y, t.x) for _, t in large.groupby("g")]
    assert list(values(by_g("auc_parity", large)).values()) == approx(exact, abs=1e-3)


def test_counts_equal_their_expanded_rows():
    counted = T.groupby(["g", "s", "y", "p"], as_index=False).size()
    for measure in ("auc_parity", "calibration_parity", "mean_parity", "scoring_rate", "treatment_equality"):
        short, long = by_g(measure, counted, count="size"), by_g(measure)
        assert (short.value, *short.interval) == approx((long.value, *long.interval)), measure


@pytest.mark.parametrize("rows", [30, 400])
def test_the_intervals_hold_a_true_gap_of_zero(rows):
    checks = [
        {"measure": m, "by": "k"} for m in ("auc_parity", "calibration_parity", "mean_parity", "treatment_equality")
    ]
    table = people(rows * 150).assign(trial=np.repeat(range(150), rows))
    keys = {"label": "y", "prediction": "p", "score": "s", "columns": {"trial": {"type": "category"}}}
    for check in checks:
        results = audit(table, **check, within="trial", **keys).results
        assert np.mean([r.interval[0] == 0 for r in results if r.interval]) >= 0.94, check


def test_a_scorer_in_cross_validate_and_grid_search():
    from fairlearn.metrics import demographic_parity_difference

    x, folds = T[["g", "x"]], list(KFold(3).split(T))
    scorer = fq.Scorer({"measure": "demographic_parity", "by": "g"})
    found = cross_validate(LogisticRegression(), x, T.y, cv=folds, scoring=scorer, return_estimator=True)
    expected = [
        -demographic_parity_difference(T.y[rows], model.predict(x.iloc[rows]), sensitive_features=T.g[rows])
        for model, (_, rows) in zip(found["estimator"], folds, strict=True)
    ]
    assert list(found["test_score"]) == approx(expected)
    # The model need not see the groups, and the labels can be words.
    blind = fq.Scorer({"measure": "impact_ratio", "by": "g"}, groups=T[["g"]], positive="hired")
    labels = T.y.map({0: "refused", 1: "hired"})
    grid = GridSearchCV(LogisticRegression(), {"C": [1e-6, 1]}, scoring=blind, cv=3, n_jobs=2).fit(T[["s"]], labels)
    assert (grid.best_params_, grid.best_score_) == ({"C": 1e-6}, 1)


def test_a_sentence_does_not_give_a_small_groups_mean_away():
    table = pl.DataFrame({"g": ["Ann"] + ["Big"] * 9 + ["Other"] * 9, "pay": [71] * 10 + [20] * 9})
    found = audit(table, "mean_parity", by="g", outcome="pay", max=1)
    assert values(found.results[0])["Ann"] == 71
    assert "71 for Ann" not in found.render("html") + found.render("csv")
