import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.naive_bayes import GaussianNB

import fairquality as fq
from fairquality_collection import Log, Strategy, collect, simulate
from fairquality_collection.findings import summary
from fairquality_collection.paper import STAND_IN, experiments, stand_in
from support import REGISTER, ROOT, one, values

SMALL = {"initial_rows": 600, "daily_rows": 400, "days": 3, "repeats": 2} | STAND_IN
TABLE = stand_in(6000).with_row_index("id")
NOBODY = pl.DataFrame({"id": [-1], "y": [1], "g": ["a"]})


def test_the_feedback_loop_and_its_correction_on_the_fraud_data(data):
    keys = {"ignore": ["hour"], "alert_rate": 0.01, "strategy": ["none", "uncertainty", "corrected"], "seed": 1}
    table = simulate(data / "fraud.csv.gz", **STAND_IN, **keys).table
    assert table.filter(pl.col("day") > 20, strategy="none", group="M")["alert_share"].mean() > 0.85
    assert table["tfr"].to_numpy() == approx(0.1)
    none, theirs, ours = summary(table).rows(named=True)
    assert (none["caught"], theirs["caught"]) == approx((707, 583), rel=0.05)
    assert ours["gap"] <= theirs["gap"] / 2
    assert ours["worst_fnr"] <= theirs["worst_fnr"]
    assert ours["caught"] >= 0.95 * theirs["caught"]


def test_strategies_share_their_draws_and_workers_change_nothing():
    one_worker, two = (simulate(TABLE, **SMALL, workers=n, label_noise=[0, 0.2]).table for n in (1, 2))
    assert one_worker.equals(two)
    assert len(two) == 2 * 4 * 2 * 3 * 2
    first = two.filter(pl.col("strategy") != "corrected", day=1, label_noise=0)
    assert first.group_by("repeat", "group").agg(pl.col("fnr").n_unique())["fnr"].to_list() == [1] * 4
    # A fifth of the labels flipped turns an observed 0.05 into 0.05 × 0.8 + 0.95 × 0.2.
    noisy = two.filter(day=1, group="F", label_noise=0.2, strategy="random")
    assert noisy["ofr"].mean() == approx(0.23, abs=0.05)


def test_any_classifier_any_groups_and_a_strategy_of_ones_own():
    lowest = Strategy("lowest", lambda pool: np.argsort(np.argsort(pool.scores)) < pool.budget)
    keys = SMALL | {"sensitive": "channel", "model": [GaussianNB(), "forest"], "repeats": 1, "days": 2}
    found = simulate(TABLE, **keys, strategy=["corrected", "lowest"], plugins=[lowest], initial_rate={"ONLINE": 0.4})
    caught = dict(found.table.group_by("strategy").agg(pl.col("caught").sum()).rows())
    assert (found.table["group"].n_unique(), caught["lowest"] < caught["corrected"] / 5) == (4, True)
    assert "took a row again" in " ".join(simulate(TABLE, **SMALL | {"days": 20}, strategy="none").notes)
    with pytest.raises(fq.InputError, match="add up to the budget"):
        simulate(TABLE, **SMALL, strategy="all", plugins=[Strategy("all", lambda pool: pool.scores >= 0)])
    with pytest.raises(fq.InputError, match="groups are F, M"):
        simulate(TABLE, **SMALL, initial_rate={"X": 0.3})


def test_the_papers_experiments_and_the_command(cli, tmp_path):
    found = experiments(TABLE, **SMALL | {"repeats": 1}, model="logistic")
    sweep = found.table.filter(day=1, group="M", strategy="none", alert_rate=0.05).sort("initial_rate")
    assert (len(sweep), sweep["rpp"][0] < 0.02, sweep["rpp"][-1] > 0.5) == (11, True, True)
    assert "The first day against the initial rate of M" in found.page.render("html")
    done = cli("simulate", "--days", 2, "--repeats", 2, "--strategy", "none", "-o", "s.csv", "-o", "s.html")
    assert (done.returncode, "synthetic" in done.stdout) == (0, True)
    expected = "strategy repeat day group alert_rate alert_share ofr tfr rpp fpr fnr fdr for accuracy caught"
    assert set(expected.split()) <= set(pl.read_csv(tmp_path / "s.csv").columns)
    assert cli("simulate", "--alert-rate", 5).returncode == 2


def test_uncertainty_picks_the_second_row_of_a_pool_with_a_repeated_index():
    import pandas as pd

    pool = pd.DataFrame({"id": ["x", "y", "z"], "s": [0.9, 0.5, 0.1]}, index=[30, 10, 10])
    picks = collect(NOBODY, pool, budget=1, label="y", score="s", exploratory_rate=1).picks
    assert picks.select("id", "reason", "chance").rows() == [("y", "exploration", 1)]


@given(
    st.lists(st.sampled_from([0, 0.2, 0.5, 0.9, 1.0]), min_size=1, max_size=30),
    st.integers(0, 35),
    st.floats(0, 1),
    st.sampled_from(["none", "random", "uncertainty", "corrected"]),
)
def test_it_spends_the_budget_on_different_unlabelled_rows(scores, budget, share, strategy):
    pool = pl.DataFrame({"s": [0.5, *scores], "g": "a"}).with_columns(id=pl.int_range(pl.len()) - 1)
    keys = {"label": "y", "score": "s", "sensitive": "g", "strategy": strategy, "exploratory_rate": share}
    picks = collect(NOBODY, pool, budget=budget, **keys).picks
    assert picks["id"].n_unique() == len(picks) == min(budget, len(scores))
    assert "-1" not in picks["id"]


def test_the_estimate_is_unbiased_and_its_interval_covers(tmp_path):
    random = np.random.default_rng(0)
    s = random.beta(1, 6, 3000)
    pool = pl.DataFrame({"id": range(3000), "s": s, "g": random.choice(["a", "b"], 3000, p=[0.75, 0.25])})
    labels = dict(zip(map(str, range(3000)), 1.0 * (random.random(3000) < s), strict=True))
    truth = pool.with_columns(y=pl.Series(labels.values())).group_by("g").mean().sort("g")["y"].to_numpy()
    rates, covered = [], []
    for seed in range(150):
        keys = {"label": "y", "score": "s", "sensitive": "g", "seed": seed, "log": tmp_path / f"{seed}.json"}
        collect(NOBODY, pool, budget=1000, **keys)
        estimates = Log.load(keys["log"]).estimates(labels)
        rates.append([e.rate for e in estimates])
        covered += [e.interval[0] <= true <= e.interval[1] for e, true in zip(estimates, truth, strict=True)]
    assert (np.abs(np.mean(rates, axis=0) - truth) < 3 * np.std(rates, axis=0) / 150**0.5).all()
    assert np.mean(covered) >= 0.94


def test_two_rounds_on_the_command_line(cli, write, tmp_path):
    start = TABLE[:2000].filter((pl.col("gender") == "F") | pl.col("is_fraud") | (pl.col("id") % 4 == 0))
    start.write_csv(tmp_path / "labelled.csv")
    TABLE[2000:].drop("is_fraud").write_csv(tmp_path / "pool.csv")
    command = "collect", "labelled.csv", "pool.csv", "--label", "is_fraud", "-s", "gender", "--exploratory-rate", 1
    assert "Log-odds were shifted: F +" in cli(*command, "--budget", 1500, "-o", "first.csv").stdout
    assert "have no label yet" in cli(*command, "--budget", 10, "-o", "second.csv").stdout
    first, second = (pl.read_csv(tmp_path / f"{name}.csv")["id"] for name in ("first", "second"))
    assert not set(first) & set(second)
    labelled = pl.concat([start, TABLE[first]])
    labelled.write_csv(tmp_path / "labelled.csv")
    assert "True rate of M: " in cli(*command, "--budget", 0, "--weights", "w.csv").stdout
    men = labelled.with_columns(pl.read_csv(tmp_path / "w.csv")["weight"]).filter(gender="M")
    [_, estimate] = Log.load(tmp_path / "collection-log.json").estimates(
        {str(i): y for i, y in labelled.select("id", "is_fraud").rows()}
    )
    assert np.average(men["is_fraud"], weights=men["weight"]) == approx(estimate.rate)
    assert estimate.interval[0] < 0.1 < estimate.interval[1] < men["is_fraud"].mean()
    write("collection-log.json", "{}")
    assert "not a collection log" in cli(*command, "--budget", 5, "-o", "third.csv").stderr
    assert cli(*command, "--budget", 5, "-o", "pool.csv", "--log", "new.json").returncode == 2


def test_cells_that_a_model_cannot_read_are_never_passed_over():
    def run(amount):
        return collect(TABLE[:500], TABLE[500:600].with_columns(log_amount=amount), budget=5, label="is_fraud")

    text = pl.col("log_amount").cast(str)
    [note] = run(pl.when(pl.col("id") == 500).then(pl.lit("lots")).otherwise(text)).notes
    assert note == "Pool: In column 'log_amount', 1 filled cells cannot be read as a number."
    with pytest.raises(fq.InputError, match="numbers in one table and text in the other"):
        run(text + " units")


def test_without_random_picks_there_is_no_estimate(tmp_path):
    pool = pl.DataFrame({"id": range(10), "s": np.linspace(0, 1, 10)})
    collect(NOBODY, pool, budget=4, label="y", score="s", log=tmp_path / "log.json")
    [estimate] = Log.load(tmp_path / "log.json").estimates(dict.fromkeys(map(str, range(10)), 1))
    assert (estimate.rate, estimate.reason) == (None, "none was drawn at random")


def test_a_stored_log_still_opens_whole():
    path = ROOT / "tests" / "stored" / "log-1.json"
    log = Log.load(path)
    assert log.model_dump(mode="json") == json.loads(path.read_text("utf-8"))
    # One certain positive, and one drawn negative that stands for the other nine rows.
    assert log.estimates({"9": 1, log.rounds[0].picks[1].id: 0})[0].rate == approx(0.1)


def test_the_measures_of_selection_bias():
    rows = [("a", 1, 1.0, 20), ("a", 1, 0.1, 1), ("a", 0, 0.1, 17), ("a", None, None, 162)]
    rows += [("b", 1, 0.1, 2), ("b", 0, 0.1, 18), ("b", None, None, 180)]
    table, keys = pl.DataFrame(rows, ["g", "y", "chance", "n"], orient="row"), {"by": "g", "label": "y", "count": "n"}
    assert values(one(table, "selection_rate_parity", **keys)) == approx({"a": 38 / 200, "b": 20 / 200})
    bias = one(table, "observed_rate_bias", **keys, max=0.1)
    assert (values(bias), bias.verdict) == (approx({"a": 21 / 38 - (20 + 180 / 18) / 200, "b": 0}), "fail")
    assert one(table.with_columns(chance=1), "observed_rate_bias", **keys).value is None
    dossier = fq.audit(table, "eu-ai-act", sensitive="g", label="y", count="n", plugins=REGISTER)
    [bias_clause] = [r for r in dossier.requirements if r.id == "10(2)(f)"]
    assert {"scrutiny", "observed-bias"} <= {item.name for item in bias_clause.evidence}
