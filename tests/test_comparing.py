import json

import numpy as np
import polars as pl
import pytest

import fairquality as fq
from fairquality import demo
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
    assert audit.model_dump(mode="json", exclude_unset=True) == json.loads(stored.read_text("utf-8"))
    assert "Finance" in audit.render("html")
    again = fq.audit(demo.table(), stored.with_suffix(".yaml"))
    assert [(r.id, r.verdict, r.value) for r in again.results] == [
        (r.id, r.verdict, pytest.approx(r.value)) for r in audit.results
    ]
