import json
import subprocess
import sys

import polars as pl
import pytest
from pytest import approx

import fairquality as fq
from fairquality.audits.conformance import sample_table
from support import REGISTER, ROOT, audit, gap, one, selected, values

EXAMPLE = ROOT / "examples" / "plugin" / "fairquality_example.py"
TABLE = selected(A=(30, 60), B=(10, 40)).with_columns(y=1)


def test_the_four_kinds_of_entry_from_a_file():
    keys = {"plugins": fq.Register([EXAMPLE]), "label": "y"}
    assert one(TABLE, "largest_share", by="g", **keys).value == 0.6
    missed = gap(TABLE, "missed_share", synthesis="ratio", **keys)
    assert values(missed) == {"A": 0.5, "B": 0.75}
    assert missed.interval[0] < 2 / 3 < missed.interval[1]
    assert [result.column for result in audit(TABLE, "not_negative", **keys).results] == ["p", "y"]
    assert gap(TABLE, synthesis="spread", **keys).value == approx(0.125)
    with pytest.raises(fq.InputError, match="top: should be a valid integer"):
        one(TABLE, "largest_share", by="g", top="many", **keys)


def test_an_installed_plugin_is_found_by_its_entry_point(cli, tmp_path):
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
    ]
    subprocess.run([*install, "--target", tmp_path / "site", EXAMPLE.parent], check=True)
    TABLE.write_csv(tmp_path / "t.csv")
    (tmp_path / "c.yaml").write_text("checks: [{measure: largest_share, by: g, max: 0.5}]")
    done = cli("audit", "t.csv", "-c", "c.yaml", "-o", "a.json", "-o", "with.html", PYTHONPATH=str(tmp_path / "site"))
    assert done.returncode == 1
    record = json.loads((tmp_path / "a.json").read_text())
    assert record["plugins"]["fairquality_example"] == "1.0.0"
    assert record["measures"]["largest_share"]["target_entities"] == "not stated"
    assert cli("report", "a.json", "-o", "without.html").returncode == 0
    assert (tmp_path / "with.html").read_bytes() == (tmp_path / "without.html").read_bytes()


def test_a_measure_that_raises_is_an_error_result_that_quotes_nothing():
    @fq.measure()
    def broken(counts: fq.Counts) -> float:
        raise KeyError("secret cell")

    found = fq.audit(
        TABLE, {"checks": [{"measure": m, "by": "g"} for m in ("broken", "gini_balance")]}, plugins=[broken]
    )
    assert [result.verdict for result in found.results] == ["error", "info"]
    assert "KeyError" in found.results[0].reason
    assert "secret" not in found.render("json")


def test_nan_is_undefined():
    @fq.measure()
    def nothing(counts: fq.Counts) -> float:
        return float("nan")

    result = one(TABLE, "nothing", by="g", min=0, plugins=[nothing])
    assert (result.value, result.verdict) == (None, "inconclusive")


def test_a_measure_can_ask_for_aggregates_in_several_rounds():
    @fq.measure()
    async def above_mean(column: fq.Column) -> fq.Value:
        [mean] = await column.select(f"AVG({column})")
        return await column.share(f"{column} > {mean}")

    assert one({"v": [1, 2, 9, None]}, "above_mean", plugins=[above_mean]).value == 1 / 3


def test_two_entries_with_one_name_are_an_error_that_names_both(write):
    plugin = write("mine.py", EXAMPLE.read_text().replace("largest_share", "demographic_parity"))
    with pytest.raises(fq.InputError, match=r"fairquality_fairness and mine\.py"):
        fq.Register([plugin])


@pytest.mark.parametrize(
    "code",
    [
        "import nowhere",
        "def (",
        "import fairquality as fq\n@fq.hookimpl\ndef fairquality_measures():\n    1 / 0",
    ],
)
def test_a_broken_plugin_is_named_and_stops_only_what_needs_it(write, code):
    plugins = [write("broken.py", code)]
    assert "broken.py failed to load" in audit(TABLE, "gini_balance", by="g", plugins=plugins).data.notes[0]
    with pytest.raises(fq.InputError, match=r"broken\.py failed to load"):
        audit(TABLE, "its_measure", plugins=plugins)


def test_registers_share_no_state():
    assert "largest_share" in fq.Register([EXAMPLE]).measures
    assert "largest_share" not in fq.Register().measures


def test_all_checks_share_one_scan(monkeypatch):
    import polars as pl

    scans, collect_all = [], pl.collect_all
    monkeypatch.setattr(pl, "collect_all", lambda plans, **more: scans.append(len(plans)) or collect_all(plans, **more))
    fq.audit(TABLE, sensitive=["g", "y"], label="y", prediction="p")
    # A look at one column for empty records; then one grouping for all the sums, and the search for duplicates.
    assert scans == [1, 2]


NEEDS = {
    "error_parity": {"outcome": "amount"},
    "reference": {"group": "a", "by": "group"},
    "semantic_accuracy": {"table": "test", "column": "amount"},
    "source_credibility": {"column": "site", "trusted": "x"},
    "value_occurrence": {"column": "site", "value": "x", "expected": 100},
    "file_completeness": {"expected": 100},
    "update_frequency": {"column": "seen", "every": 7},
    "regulatory_compliance": {"rule": "amount > 40", "regulation": "a policy"},
    **{name: {"rule": "amount > 40"} for name in ("semantic_consistency", "ml_semantic_consistency")},
    **{name: {"column": "seen", "after": "seen"} for name in ("update_timeliness", "item_timeliness")},
}
COLUMNS = {
    "id": {"key": True, "unique": True, "references": "test.id"},
    "group": {"values": list("abc"), "population": {"a": 1, "b": 1}},
    "amount": {"type": "number", "min": 30, "precision": 1},
    "seen": {"type": "date", "max_age": 30},
}
EVIDENCE = {"a": 1, "b": 2, "by": "a test", "date": "2024-01-01", "source": "nothing"}


@pytest.mark.parametrize("entry", [*REGISTER.measures, *REGISTER.syntheses], ids=lambda entry: entry.name)
def test_every_built_in_conforms(entry):
    catalog = {"evidence": {entry.name: EVIDENCE}} if entry.meta.source == "declared" else {}
    second = {"test": sample_table()[:200]}
    if entry.meta.characteristic == "selection bias":
        table = sample_table().with_columns(label=pl.when(pl.col("score") > 0.3).then("label"), chance=0.7)
        fq.check_measure(entry, table=table, label="label", sensitive=["group"])
        return
    declared = {"columns": COLUMNS, "as_of": "2024-04-01", "impossible": [{"group": "c", "site": "x"}]}
    fq.check_measure(entry, NEEDS.get(entry.name), catalog=catalog, tables=second, **declared)


def test_the_example_conforms():
    register = fq.Register([EXAMPLE])
    entries = [e for e in (*register.measures, *register.syntheses) if e.meta.plugin == EXAMPLE.name]
    assert len(entries) == 4
    for entry in entries:
        fq.check_measure(entry)


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        (lambda counts: counts.n.sum(), "outside its range"),
        (lambda counts: counts.n[1] / 1000, "on one group"),
    ],
)
def test_conformance_catches_faults(formula, problem):
    @fq.measure(range=(0, 1))
    def faulty(counts: fq.Counts) -> float:
        """It is wrong on purpose."""
        return formula(counts)

    with pytest.raises(AssertionError, match=problem):
        fq.check_measure(faulty)
