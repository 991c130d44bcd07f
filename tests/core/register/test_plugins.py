import json
import subprocess
import sys

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import fairquality as fq
from fairquality.audits.conformance import sample_table
from fairquality.register.hooks import Hooks
from fairquality.register.loading import installed
from fairquality.reports.terminal import summary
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
    rows = selected(A=(90, 180), B=(10, 40)).with_columns(
        y=pl.int_range(pl.len()) % 2, price=pl.int_range(pl.len()) * 5
    )
    lines = ("[[row]]\n" + "".join(f"{key} = {cell!r}\n" for key, cell in row.items()) for row in rows.to_dicts())
    (tmp_path / "t.toml").write_text("".join(lines))
    (tmp_path / "c.yaml").write_text(
        "data: {sensitive: g, label: y, prediction: p, columns: {price: {multiple_of: 10}}}\n"
        "checks: [{measure: informedness, max: 0.9}, {measure: majority}]"
    )
    site = {"PYTHONPATH": str(tmp_path / "site")}
    done = cli("audit", "t.toml", "-c", "c.yaml", "-o", "a.json", "-o", "with.html", **site)
    assert (done.returncode, "One group dominates the table" in done.stdout) == (1, True)
    record = json.loads((tmp_path / "a.json").read_text())
    assert record["plugins"]["fairquality_example"] == "1.0.0"
    assert record["measures"]["majority"]["target_entities"] == "not stated"
    found = {result["measure"]: (result["verdict"], result["value"]) for result in record["results"]}
    assert found == {"informedness": ("pass", 0), "majority": ("info", 180 / 220), "on_step": ("fail", 0.5)}
    assert "Share of the rows in each group" in (tmp_path / "with.html").read_text()
    assert ["multiple_of" in cli("schema", "catalog", **each).stdout for each in (site, {})] == [True, False]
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
    assert len(entries) == 7
    for entry in entries:
        keys = {"columns": {"id": {"multiple_of": 2}}, "plugins": [EXAMPLE]} if entry.name == "on_step" else {}
        fq.check_measure(entry, **keys)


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


def test_conformance_catches_an_interval_that_is_too_narrow_and_shows_a_traceback():
    @fq.measure(range=(0, 1))
    def overconfident(c: fq.Labels) -> fq.Value:
        """Its interval is one standard error to either side."""
        p = c.positive.sum() / c.all.sum()
        error = (p * (1 - p) / c.all.sum()) ** 0.5
        return fq.Value(p, (p - error, p + error))

    with pytest.raises(AssertionError, match="holds the true value in only"):
        fq.check_measure(overconfident)

    @fq.statistic()
    def broken(c: fq.Confusion):
        """It has a typo."""
        return c.true_positives / c.all

    with pytest.raises(AssertionError, match="true_positives") as caught:
        fq.check_measure(broken)
    assert isinstance(caught.value.__cause__, AttributeError)


def test_a_scikit_learn_metric_conforms():
    from sklearn.metrics import brier_score_loss

    fq.check_measure(fq.metric(brier_score_loss, of="score", better="lower"), {"by": "site"})


def test_the_switch_shows_a_plugins_own_traceback(write, tmp_path):
    plugin = write(
        "mine.py", "import fairquality as fq\n@fq.measure()\ndef broken(c: fq.Counts):\n    return {}['key']"
    )
    with pytest.raises(KeyError):
        fq.audit(TABLE, {"checks": [{"measure": "broken", "by": "g"}]}, plugins=[plugin], traceback=True)
    TABLE.write_csv(tmp_path / "t.csv")
    catalog = write("c.yaml", "checks: [{measure: broken, by: g}]")
    command = [sys.executable, "-m", "fairquality", "audit", tmp_path / "t.csv", "-c", catalog, "--plugin", plugin]
    done = subprocess.run([*command, "--traceback"], capture_output=True, text=True)
    assert (done.returncode, "return {}['key']" in done.stderr) == (2, True)


def test_a_sample_has_column_names():
    @fq.measure()
    async def names(table: fq.Table) -> fq.Value:
        plain, named = await table.sample([table.column("g"), "p", "p + 1"]), await table.sample({"twice": "2 * p"})
        return fq.Value(named["twice"].sum(), details={"names": list(plain)})

    result = one(TABLE, "names", plugins=[names])
    assert (result.value, result.details["names"]) == (80, ["g", "p", "p + 1"])


def test_a_plugins_section_is_validated_and_never_given_in_vain():
    class Budget(fq.CatalogKeys):
        budget: int | None = None

    @fq.measure()
    def spent(table: fq.Table) -> float:
        return table.catalog.budget

    def run(budget, measure):
        return fq.audit(TABLE, {"budget": budget, "checks": [{"measure": measure, "min": 1}]}, plugins=[Budget, spent])

    assert [run(5, measure).verdict for measure in ("spent", "complete_records")] == ["pass", "inconclusive"]
    with pytest.raises(fq.InputError, match="budget: should be a valid integer"):
        run("much", "spent")
    assert "differ in `budget`" in fq.diff(run(0, "spent"), run(5, "spent")).worse[0].text


def test_each_hook_has_a_built_in_implementer_and_is_in_the_manual():
    manual, built_in = (ROOT / "docs" / "plugins.md").read_text("utf-8"), [each.holder for each in installed()]
    for hook in (name for name in vars(Hooks) if name.startswith("fairquality_")):
        assert (f"`{hook}`" in manual, any(hasattr(holder, hook) for holder in built_in)) == (True, True), hook


OUR_WORDS = (
    "a b absent possible risk clusters rows_needed ratio withheld excluded worst parts each rate key groups reversal"
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(["A", "B", "C"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(OUR_WORDS.split()), inner, max_size=3),
)
DETAILS = st.fixed_dictionaries({}, optional=dict.fromkeys([*OUR_WORDS.split(), "", "<b>"], JSON))


def with_details(details):
    each = {name: [item] * 3 for name, item in details.items()}

    @fq.measure(characteristic="coverage")
    def anything(counts: fq.Counts) -> fq.Value:
        return fq.Value(1, details=details, each=each)

    @fq.synthesis()
    def any_gap(estimates: fq.Estimates) -> fq.Value:
        return fq.Value(1, details=details, each=each)

    checks = [{"measure": "anything", "max": 0}, {"measure": "independence", "synthesis": "any_gap"}]
    table = selected(A=(30, 60), B=(10, 40), C=(1, 2))
    return fq.audit(table, {"checks": checks}, sensitive="g", prediction="p", plugins=[anything, any_gap])


@given(DETAILS)
def test_any_details_leave_every_format_and_the_gate_as_they_were(details):
    found, plain = with_details(details), with_details({})
    assert all(found.render(entry.name) for entry in REGISTER.formats if entry.name != "pdf")
    assert summary(fq.Report(found)) == summary(fq.Report(plain))
    assert fq.diff(plain, found).changes == []


def test_any_details_reach_a_pdf(pango):
    assert with_details(dict.fromkeys(OUR_WORDS.split(), 100)).render("pdf").startswith(b"%PDF")
