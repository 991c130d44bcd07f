import json

import numpy as np
import polars as pl
import pytest

import fairquality as fq
from fairquality.cli import demo
from support import COMPAS, REGISTER, ROOT, selected

PARITY = {"id": "parity", "measure": "independence", "by": "g", "max": 0.1}
FILLED = {"id": "filled", "measure": "attribute_completeness", "column": "g", "min": 0.99}
STORED = ROOT / "tests" / "stored"


def run(table, *checks, **keys):
    return fq.audit(table, {"checks": list(checks or [PARITY])}, prediction="p", plugins=REGISTER, **keys)


def worse(old, new):
    return " ".join(change.text for change in fq.diff(old, new).worse)


def halves_of_compas(data, trials, catalog):
    """For each trial: whether two random halves fail the gate, and whether a 15-point shift in one group does."""
    table = pl.read_csv(data / "compas.csv").filter(pl.sql_expr(COMPAS["where"]))
    table = table.select("race", "sex", y="two_year_recid", p=pl.col("decile_score") >= 5)
    for seed in range(trials):
        shuffled = table.sample(fraction=1, shuffle=True, seed=seed)
        old, new = shuffled[:3086], shuffled[3086:]
        # 15 points of the group is 15 / 42.4 of those in it who were predicted negative.
        raised = (pl.col("race") == "African-American") & pl.Series(np.random.default_rng(seed).random(3086) < 0.354)
        before, *after = (
            fq.audit(half, catalog, sensitive=["race", "sex"], label="y", prediction="p", plugins=REGISTER)
            for half in (old, new, new.with_columns(p=pl.col("p") | raised))
        )
        yield [bool(fq.diff(before, each).worse) for each in after]


def test_random_halves_of_compas_pass_and_a_shift_does_not(data):
    false_alarms, caught = np.mean(list(halves_of_compas(data, 20, "default")), axis=0)
    assert false_alarms <= 0.05
    assert caught >= 0.9


def test_a_widening_fails_and_a_narrowing_or_a_new_mix_does_not():
    near, far = run(selected(A=(500, 1000), B=(480, 1000))), run(selected(A=(500, 1000), B=(300, 1000)))
    assert "B moved away from the other groups: its rate went from 48.0% to 30.0%" in worse(near, far)
    assert [change.kind for change in fq.diff(far, near).changes] == ["better"]
    before = run(selected(A=(900, 1000), B=(500, 1000), C=(100, 1000)))
    assert not worse(before, run(selected(A=(90, 100), B=(500, 1000), C=(1000, 10_000))))


def test_a_ratio_can_worsen_while_the_difference_stays():
    ratio = {"measure": "impact_ratio", "by": "g"}
    old, new = selected(A=(1800, 2000), B=(1600, 2000)), selected(A=(400, 2000), B=(200, 2000))
    assert worse(run(old, ratio), run(new, ratio))
    assert not worse(run(old), run(new))


def test_the_stated_smallest_change_is_caught_about_nine_times_in_ten():
    random = np.random.default_rng(0)

    def drawn(rate):
        return run(selected(A=(random.binomial(800, 0.6), 800), B=(random.binomial(800, rate), 800)))

    [(least, _)] = fq.diff(drawn(0.5), drawn(0.5)).detectable.values()
    assert 0.78 <= np.mean([bool(worse(drawn(0.5), drawn(0.5 - least))) for _ in range(60)]) <= 0.98


def test_what_vanishes_or_newly_misses_a_limit_fails():
    table = selected(A=(50, 100), B=(50, 100), C=(5, 10))
    old = run(table, PARITY, FILLED)
    assert not fq.diff(old, old).changes
    assert worse(old, run(table, PARITY)) == "It has vanished."
    assert worse(old, run(table[:200], PARITY, FILLED)) == "Groups have vanished: C."
    gappy = run(table.with_columns(g=pl.when(pl.int_range(210) > 3).then("g")), PARITY, FILLED)
    assert "newly misses its limit" in worse(old, gappy)
    assert not worse(gappy, gappy)
    assert "another measure" in worse(
        old, run(table, PARITY | {"measure": "impact_ratio", "min": 0.1, "max": None}, FILLED)
    )


def test_diff_on_the_command_line_with_a_trend(cli, tmp_path):
    for name, hired in (("a", 490), ("b", 480), ("c", 300)):
        run(selected(A=(500, 1000), B=(hired, 1000))).save(tmp_path / f"{name}.json")
    same = cli("diff", "a.json", "b.json")
    assert (same.returncode, "smallest change that could be detected" in same.stdout) == (0, True)
    assert cli("diff", "a.json", "b.json", "c.json", "-o", "d.html", "-o", "d.md").returncode == 1
    assert 'class="lines"' in (tmp_path / "d.html").read_text("utf-8")
    assert "| parity (by g) | 0.02 (pass) | 0.2 (fail) |" in (tmp_path / "d.md").read_text("utf-8")
    assert cli("diff", "a.json").returncode == cli("diff", "a.json", "b.json", "-o", "b.json").returncode == 2


def test_verify_names_what_differs(cli, write, tmp_path):
    table = selected(A=(50, 100), B=(30, 100))
    table.write_csv(tmp_path / "t.csv")
    table[1:].write_csv(tmp_path / "other.csv")
    cli("audit", "t.csv", "-s", "g", "--prediction", "p", "-o", "a.json")
    text = (tmp_path / "a.json").read_text("utf-8")

    def verified(change=lambda record: None, data="t.csv"):
        change(record := json.loads(text))
        write("b.json", json.dumps(record))
        done = cli("verify", "b.json", data)
        return done.returncode, done.stdout

    assert verified()[0] == 0
    assert verified(data="absent.csv")[0] == 2
    for (status, said), words in (
        (verified(data="other.csv"), "The data differs"),
        (verified(lambda r: r["catalog"]["resolved"]["checks"][0].update(min=0.1)), "The catalog"),
        (verified(lambda r: r["plugins"].update(fairquality_fairness="0.0.1")), "fairquality_fairness was 0.0.1"),
        (
            verified(lambda r: r["results"][0].update(value=0.9)),
            "impact-ratio (by g) differs: value was 0.9, and is 0.6",
        ),
        (verified(lambda r: r["results"].pop(0)), "impact-ratio (by g) is new"),
        (verified(lambda r: r.update(verdict="pass")), "verdict was pass"),
    ):
        assert (status, words in said) == (1, True), said


@pytest.mark.parametrize("stored", sorted(STORED.glob("format-*.json")), ids=lambda path: path.stem)
def test_what_each_format_stored_still_opens_whole(stored):
    """These files are never rewritten. The table is the demo's, which is synthetic."""
    audit = fq.Audit.load(stored)
    assert holds_all_of(json.loads(audit.render("json")), json.loads(stored.read_text("utf-8")) | {"format": 2})
    assert [audit.render(entry.name) for entry in REGISTER.formats if entry.name != "pdf"]
    assert "Finance" in audit.render("html")
    again = fq.audit(demo.table(), stored.with_suffix(".yaml"))
    # This file's adjusted median weighs its strata by rows, and an audit weighs them by people.
    slack = {("format-2", "median"): 1e-3}
    assert [(r.id, r.verdict, r.value) for r in again.results] == [
        (r.id, r.verdict, pytest.approx(r.value, rel=slack.get((stored.stem, r.id)))) for r in audit.results
    ]
    assert {change.text for change in fq.diff(audit, again).changes} <= {"It is new."}


def holds_all_of(new, old):
    if isinstance(old, dict):
        return all(key in new and holds_all_of(new[key], old[key]) for key in old)
    return len(new) == len(old) and all(map(holds_all_of, new, old)) if isinstance(old, list) else new == old


def declining(seed, last, audits=8, people=1500):
    """Audits of two groups, whose true ratio falls evenly from 0.98 to `last`."""
    random = np.random.default_rng(seed)
    for ratio in np.linspace(0.98, last, audits):
        hits = random.binomial(people, [0.5, 0.5 * ratio])
        table = {"g": list("ABAB"), "p": [1, 1, 0, 0], "n": [*hits, *(people - hits)]}
        yield fq.audit(table, sensitive="g", prediction="p", count="n", plugins=REGISTER)


def test_a_slow_decline_fails_the_gate_and_a_steady_series_does_not():
    assert all(fq.diff(*declining(seed, 0.72)).worse for seed in range(3))
    assert not any(fq.diff(*declining(seed, 0.98)).worse for seed in range(8))


def test_a_trend_is_caught_where_the_ends_alone_are_within_chance():
    audits = [run(selected(A=(500, 1000), B=(hired, 1000))) for hired in (480, 500, 495, 490, 420, 410, 400, 420)]
    assert not fq.diff(audits[0], audits[-1]).worse
    assert "drifted, over 8 audits, away" in fq.diff(*audits).worse[0].text
    assert not fq.diff(*audits[::-1]).worse


def test_a_gap_that_grew_is_never_better_though_one_of_its_parts_shrank():
    def odds(tpr, fpr):
        cells = {"A": (80, 20, 2000, 8000), "B": (tpr, 100 - tpr, fpr, 10_000 - fpr)}
        table = {"g": list("AAAABBBB"), "y": [1, 1, 0, 0] * 2, "p": [1, 0] * 4, "n": [*cells["A"], *cells["B"]]}
        return run(table, {"measure": "equalized_odds", "by": "g", "max": 0.1}, label="y", count="n")

    assert "better" not in [change.kind for change in fq.diff(odds(79, 2600), odds(65, 2000)).changes]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"max": 0.5}, "loosened, from at most 0.1 to at most 0.5"),
        ({"max": None}, "was removed"),
        ({"judge": "value"}, "no longer the whole interval"),
        ({"min_rows": 200}, "`min_rows` rose from 0 to 200"),
        ({"max": 0.05}, None),
    ],
)
def test_a_loosened_limit_fails_the_gate(change, said):
    table = selected(A=(500, 1000), B=(500, 1000), C=(20, 100))
    text = worse(run(table), run(table, PARITY | change))
    assert said in text if said else not text


def test_a_declaration_that_is_met_is_better_and_one_that_is_widened_or_dropped_is_worse():
    def declared(top, **declaration):
        table = selected(A=(50, 100), B=(50, 100)).with_columns(v=pl.int_range(200) * top // 199)
        return run(table, columns={"v": declaration})

    broken = declared(20, max=10)
    assert not worse(broken, declared(10, max=10))
    assert "newly misses" in worse(declared(10, max=10), broken)
    assert "declaration was loosened" in worse(broken, declared(20, max=20))
    assert "vanished" in worse(broken, declared(20))


def test_a_new_miss_is_called_new_and_standing_failures_are_listed():
    def filled(share):
        table = selected(A=(100, 500), B=(400, 500)).with_columns(v=pl.when(pl.int_range(1000) < share).then(1))
        return run(table, PARITY, FILLED | {"column": "v", "min": 0.95})

    found = fq.diff(filled(981), filled(949))
    assert [change.text for change in found.worse] == ["It newly misses its limit, at least 0.95."]
    assert "Standing failures" in found.page.render("md")
    assert list(map(found.title_of, found.standing)) == ["parity (by g)"]


def test_an_audit_of_an_earlier_release_can_be_compared_with_todays():
    stored = STORED / "format-1.json"
    assert not fq.diff(fq.Audit.load(stored), fq.audit(demo.table(), stored.with_suffix(".yaml"))).worse


@pytest.mark.parametrize("change", [{"where": "region = 'n'"}, {"favourable": "negative"}, {"weight": "w"}])
def test_a_failure_is_not_mended_by_changing_who_counts_or_what_is_good(change):
    north = selected(A=(150, 1000), B=(150, 1000)).with_columns(region=pl.lit("n"), w=1000)
    south = selected(A=(10, 1000), B=(200, 1000)).with_columns(region=pl.lit("s"), w=1)
    table = pl.concat([north, south] if "weight" not in change else [north] * 4 + [south] * 4)
    old, new = (fq.audit(table, sensitive="g", prediction="p", **keys) for keys in ({}, change))
    assert (old.verdict, new.verdict != "fail") == ("fail", True)
    assert any(f"`{next(iter(change))}`" in each.text for each in fq.diff(old, new).worse)


@pytest.mark.parametrize(("was", "now"), [({"max": 70}, {"max": 700}), ({"values": [30, 40]}, {"values": [30, 40, 7]})])
def test_a_loosened_declaration_fails_the_gate(was, now):
    old, new = (fq.audit(pl.DataFrame({"age": [30, 40]}), columns={"age": each}) for each in (was, now))
    assert "loosened" in fq.diff(old, new).worse[0].text
    assert not fq.diff(new, old).worse
