from itertools import combinations, permutations

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binomtest

import fairquality as fq
from support import REGISTER, audit, gap, selected

counts = st.lists(
    st.integers(1, 60).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n))), min_size=2, max_size=9
)


def rates(p, n):
    n = np.broadcast_to(n, len(p)).astype(float)
    return fq.Rates([(str(index),) for index in range(len(p))], np.asarray(p, dtype=float), n, n)


def mean_gap(centres):
    return np.mean([abs(a - b) for a, b in combinations(centres, 2)]) if len(centres) > 1 else 0


@given(counts)
def test_the_ranges_interval_against_every_pair(groups):
    def bounds(level):
        return [binomtest(k, n).proportion_ci(level, "exact") for k, n in groups]

    p, pairs = [k / n for k, n in groups], list(permutations(range(len(groups)), 2))
    near, far = bounds(1 - 0.05 / (len(pairs) / 2)), bounds(0.95)
    low = max(p[i] - p[j] - np.hypot(p[i] - near[i].low, near[j].high - p[j]) for i, j in pairs)
    high = max(p[i] - p[j] + np.hypot(far[i].high - p[i], p[j] - far[j].low) for i, j in pairs)
    result = gap(selected(**{f"g{index}": group for index, group in enumerate(groups)}))
    assert result.interval == approx((max(0, low), min(1, high)), abs=1e-7)


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_kmeans_against_scikit_learn(seed, k):
    from sklearn.cluster import KMeans

    p = np.random.default_rng(seed).random(10)
    centres = KMeans(k, n_init=60, random_state=0).fit(p[:, None]).cluster_centers_[:, 0]
    assert REGISTER.syntheses["kmeans"](rates(p, 10), k=k).value == approx(mean_gap(centres))


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_dbscan_against_scikit_learn(seed, least):
    from sklearn.cluster import DBSCAN

    p = np.sort(np.random.default_rng(seed).random(12))
    labels = DBSCAN(0.07, min_samples=least).fit_predict(p[:, None])
    centres = [p[labels == label].mean() for label in set(labels) - {-1}] + list(p[labels == -1])
    assert REGISTER.syntheses["dbscan"](rates(p, 10), eps=0.07, min_samples=least).value == approx(mean_gap(centres))


def test_a_chain_of_rates_exactly_eps_apart_is_one_cluster_shown_beside_the_range():
    result = gap(selected(A=(6, 10), B=(7, 10), C=(8, 10), D=(9, 10)), synthesis="dbscan")
    assert (result.value, result.details["range"]) == (0, approx(0.3))


def test_reference():
    table = selected(A=(2, 10), B=(5, 10), C=(9, 10))
    assert gap(table, synthesis="reference", group="b").value == approx(0.4)
    assert "A, B, C" in gap(table, synthesis="reference", group="Z").reason


@pytest.mark.parametrize("name", ["kmeans", "dbscan", "minmax"])
def test_a_limit_without_an_interval_must_be_asked_for(name):
    table = selected(A=(2, 10), B=(9, 10))
    with pytest.raises(fq.InputError, match=r"no interval.*judge: value"):
        gap(table, synthesis=name, max=0.1)
    assert gap(table, synthesis=name, max=0.1, judge="value").verdict == ("pass" if name == "minmax" else "fail")


SCENARIOS = {
    "four equal groups of 50": ([0.3] * 4, [50] * 4),
    "two large groups": ([0.3, 0.4], [2000, 3000]),
    "rare outcomes in small groups": ([0.02, 0.02, 0.05], [20, 200, 40]),
    "uneven sizes": ([0.58, 0.33, 0.28, 0.2, 0.23, 0.73], [3175, 2103, 509, 343, 31, 11]),
    "twelve equal groups": ([0.5] * 12, [400] * 12),
    "two camps": ([0.2, 0.2, 0.2, 0.6, 0.6, 0.6], [1000] * 6),
}


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("name", ["range", "ratio", "mean", "vs_rest", "reference"])
def test_interval_coverage(name, scenario):
    synthesis, (p, n) = REGISTER.syntheses[name], SCENARIOS[scenario]
    params = {"group": ("0",)} if name == "reference" else {}
    truth = fq.Value.of(synthesis(rates(p, n), **params)).value
    draws = np.random.default_rng(1).binomial(n, p, (1000, len(p))) / n
    intervals = [synthesis.interval(rates(draw, n), **params) for draw in draws if draw.any()]
    coverage = np.mean([low - 1e-12 <= truth <= high + 1e-12 for low, high in intervals])
    assert coverage >= 0.936  # 95%, less two standard errors of the simulation
    if (name, scenario) == ("range", "four equal groups of 50"):
        assert coverage == approx(0.97, abs=0.015)


def _held(trials, measure, truth, **keys):
    """Each trial is a stratum, so that one audit runs them all."""
    results = audit(
        trials,
        measure,
        by="g",
        prediction="p",
        within="trial",
        columns={"trial": {"type": "category"}},
        **keys,
    ).results
    return np.mean([result.interval[0] <= truth <= result.interval[1] for result in results[:-1]])


def test_coverage_when_weights_depend_on_the_outcome():
    # Rates of 0.5 and 0.3, with positives sampled twenty times less often, and weighted back.
    random, size = np.random.default_rng(2), 300 * 400
    g = random.integers(0, 2, size)
    rate = np.where(g, 0.3, 0.5)
    p = random.random(size) < rate / (rate + 20 * (1 - rate))
    table = pl.DataFrame({"trial": np.arange(size) % 300, "g": g, "p": p, "w": np.where(p, 20.0, 1.0)})
    assert _held(table, "independence", 0.2, weight="w") >= 0.925


def test_coverage_of_the_worse_of_two_gaps():
    random, size = np.random.default_rng(3), 300 * 600
    g, y = random.integers(0, 3, size), random.integers(0, 2, size)
    p = random.random(size) < np.where(y, 0.7, 0.2) + 0.15 * (g == 0)
    table = pl.DataFrame({"trial": np.arange(size) % 300, "g": g, "y": y, "p": p})
    assert _held(table, "equalized_odds", 0.15, label="y") >= 0.925


def test_coverage_of_the_adjusted_gap():
    random, held = np.random.default_rng(4), []
    n, p = np.array([200, 30, 40, 210]), np.array([0.7, 0.2, 0.8, 0.3])
    for k in random.binomial(n, p, (150, 4)):
        table = {"g": list("AABB") * 2, "s": list("xyxy") * 2, "p": [1] * 4 + [0] * 4, "n": [*k, *(n - k)]}
        low, high = audit(table, "independence", by="g", prediction="p", count="n", within="s").results[-1].interval
        held.append(low <= 0.1 <= high)
    assert np.mean(held) >= 0.92
