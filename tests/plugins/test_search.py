from itertools import product

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fairquality as fq
from support import ROOT, audit, one


def noise(rows, seed, columns=5, rate=0.3):
    random = np.random.default_rng(seed)
    shares = [0.55, 0.3, 0.13, 0.02]
    table = pl.DataFrame({f"c{i}": random.choice(list("abcd"), rows, p=shares) for i in range(columns)})
    return table.with_columns(u=random.random(rows)).with_columns(p=pl.col("u") < rate)


def planted(table, rate=0.7, **values):
    return table.with_columns(p=pl.when(**values).then(pl.col("u") < rate).otherwise("p"))


def search(table, **keys):
    return one(table, "worst_subgroup", by=[c for c in table.columns if c[0] == "c"], prediction="p", **keys)


def test_noise_gives_a_finding_in_under_one_audit_in_twenty():
    cases = [(rows, seed, rate) for rows, rate in ((300, 0.5), (3000, 0.03), (3000, 0.3)) for seed in range(40)]
    alarms = [search(noise(rows, seed, rate=rate), max=0).verdict == "fail" for rows, seed, rate in cases]
    assert np.mean(alarms) <= 0.05


@pytest.mark.parametrize("seed", range(10))
def test_it_recovers_a_planted_subgroup_and_nothing_else(seed):
    table = planted(noise(10_000, seed), c0="b", c2="a", c3="b")
    result = search(table, max=0.1)
    assert [group.key for group in result.groups] == [("b", "*", "a", "b", "*")]
    inside = table.select(pl.all_horizontal(pl.col("c0", "c3") == "b", pl.col("c2") == "a")).to_series()
    assert result.value == approx(table.filter(inside)["p"].mean() - table.filter(~inside)["p"].mean())
    assert result.interval[0] < 0.4 < result.interval[1]
    assert (result.verdict, result.groups[0].n) == ("fail", inside.sum())


def test_two_subgroups_are_listed_best_first_and_reach_page_one():
    table = planted(planted(noise(20_000, 1), 0.05, c1="c", c4="a"), 0.8, c0="b", c2="b")
    assert [g.key for g in search(table).groups] == [("b", "*", "b", "*", "*"), ("*", "c", "*", "*", "a")]
    report = fq.Report(fq.audit(table, sensitive=["c0", "c2"], prediction="p"))
    [finding] = [f for f in report.findings if "subgroup" in f.headline]
    assert "For c0 b and c2 b, the share of people who got the favourable decision is 80%" in finding.text


def test_a_wide_search_is_split_into_crossings_without_loss():
    table = planted(noise(210_000, 2, columns=10), c0="c", c4="b", c9="c")
    assert search(table).groups[0].key == ("c", "*", "*", "*", "b", "*", "*", "*", "*", "c")


def test_a_slight_gap_in_a_large_group_does_not_hide_a_wide_one():
    counts = pl.DataFrame({"c0": list("aabbcc"), "p": [1, 0] * 3, "n": [520_000, 480_000, 480_000, 520_000, 190, 10]})
    result = search(counts, count="n", max=0.1)
    assert (result.value, result.verdict, result.groups[0].key) == (approx(0.45), "fail", ("c",))


def test_a_limit_is_met_only_if_every_subgroup_of_the_stated_size_is_within_it():
    def verdict(seed, harm, **keys):
        random = np.random.default_rng(seed)
        people = np.array([49_500, 49_500, 500, 500])
        hits = random.binomial(people, [0.5, 0.46, 0.5, 0.46 - harm])
        table = {"c0": list("mfmf") * 2, "c1": list("aabb") * 2, "p": [1] * 4 + [0] * 4, "n": [*hits, *(people - hits)]}
        return search(pl.DataFrame(table), count="n", max=0.1, **keys).verdict

    assert "pass" not in {verdict(seed, 0.13) for seed in range(30)}
    assert {verdict(seed, 0, cover_rows=2000) for seed in range(5)} == {"pass"}


def test_a_row_that_lacks_one_column_still_counts_and_any_rate_works():
    table = planted(noise(4000, 3, columns=2), c0="b").with_columns(c1=pl.when(pl.col("c0") == "a").then("c1"), y=1)
    result = search(table, rate="fnr_parity", label="y")
    assert (result.groups[0].key, result.rows.left_out) == (("b", "*"), 0)
    assert result.groups[0].value == approx(1 - table.filter(c0="b")["p"].mean())
    with pytest.raises(fq.InputError, match="gini_balance is not a rate"):
        search(table, rate="gini_balance")


@given(st.lists(st.tuples(*[st.sampled_from("ab")] * 3), min_size=6, max_size=40), st.integers(1, 6))
def test_uncovered_patterns_against_brute_force(rows, least):
    def size(pattern):
        return sum(all(p in ("*", v) for p, v in zip(pattern, row, strict=True)) for row in rows)

    def parents(pattern):
        return [(*pattern[:i], "*", *pattern[i + 1 :]) for i in range(3) if pattern[i] != "*"]

    expected = {
        p: size(p) for p in product("ab*", repeat=3) if size(p) < least and all(size(q) >= least for q in parents(p))
    }
    table, domains = pl.DataFrame(rows, schema=list("xyz"), orient="row"), {c: {"values": list("ab")} for c in "xyz"}
    result = one(table, "uncovered_patterns", by=list("xyz"), min_rows=least, columns=domains)
    assert ({group.key: group.n for group in result.groups}, result.value) == (expected, len(expected))


def test_the_plan_counts_each_row_once():
    table = pl.DataFrame({"x": list("aabb"), "y": list("cdcd"), "n": [100, 100, 30, 10]})
    checks = [
        {"measure": "uncovered_patterns", "by": ["x", "y"], "min_rows": 30},
        {"measure": "uncovered_patterns", "by": "x", "min_rows": 90},
    ]
    plan = fq.Report(fq.audit(table, {"checks": checks}, count="n")).plan
    assert plan == [("x b", 30), ("x b and y d", 20)]
    impossible = [{"x": "b", "y": "d"}]
    assert one(table, "uncovered_patterns", by=["x", "y"], count="n", impossible=impossible).value == 0


def test_adults_columns_reveal_sex(data):
    catalog = [ROOT / "examples" / "adult.yaml", {"checks": [{"id": "p", "measure": "proxy_strength", "by": "sex"}]}]
    result = fq.audit(data / "adult.data", catalog).results[-1]
    assert result.value == approx(0.93, abs=0.01)
    assert result.details["columns"][0]["column"] == "relationship"


def test_noise_and_identifiers_reveal_nothing_and_a_copy_reveals_all():
    table = noise(3000, 0).sort("c0").with_row_index().with_columns(name=pl.format("person {}", "index"))
    assert one(table, "proxy_strength", by="c0", ignore=["index"]).value == approx(0.5, abs=0.04)
    result = one(table.with_columns(twin="c0"), "proxy_strength", by="c0")
    assert result.value == approx(1, abs=0.001)
    assert "person " not in result.model_dump_json()


def test_a_baseline_is_out_of_fold_seeded_and_declared():
    table = noise(600, 0, columns=60).rename({"p": "y"}).drop("u")
    keys = {"by": "c0", "label": "y", "baseline": True, "ignore": ["c1"]}
    found = audit(table, "accuracy_equality", **keys)
    # In-sample, 240 inputs would fit these random labels far better than the majority's 70%.
    assert sum(group.count for group in found.results[0].groups) / 600 < 0.7
    assert found.data.baseline.columns == tuple(f"c{i}" for i in range(60) if i != 1)
    assert audit(table.reverse(), "accuracy_equality", **keys).results == found.results
    assert "These decisions are not real" in found.render("html")
    for wrong, message in (({"prediction": "y"}, "stands in for a model"), ({"label": None}, "needs a label")):
        with pytest.raises(fq.InputError, match=message):
            audit(table, "independence", **keys | wrong)


def test_a_baseline_learns_from_a_sample_while_quality_sees_every_row():
    table = noise(60_000, 0, columns=1).rename({"p": "y"})
    checks = [{"measure": "accuracy_equality", "by": "c0"}, {"measure": "label_parity", "by": "c0"}]
    modelled, whole = fq.audit(table, {"checks": checks}, label="y", baseline=True).results
    assert (modelled.rows.used, whole.rows.used) == (50_000, 60_000)
    assert min(group.value for group in modelled.groups) > 0.99


def test_the_study_of_six_data_sets(data, cli, tmp_path):
    import runpy

    from fairquality_study.study import attributes, correlations

    script = runpy.run_path(str(ROOT / "examples" / "reproduce_study.py"))
    audits = [script["audit"](data, name) for name in script["STUDY"]]
    found = attributes(audits)
    assert (len(found), found[0].column, found[0].risk) == (24, "race", "high")
    assert [found[0].gaps["independence", s][0] for s in ("kmeans", "dbscan", "minmax")] == approx(
        [0.3922, 0.3119, 0.1080], abs=1e-4
    )
    seen, chance, excess = correlations(found, "independence")
    assert max(seen, chance) < -0.5 < excess
    for index, each in enumerate(audits):
        each.save(tmp_path / f"{index}.json")
    assert cli("study", *tmp_path.glob("*.json"), "-o", "study.html").returncode == 0
    assert (tmp_path / "study.html").read_text("utf-8").count("<figure>") == 18
