"""The catalogs in examples/ and `init`, on the public data sets."""

import pytest

import fairquality as fq
from support import ROOT

FILES = {
    "compas.csv": ("compas", 6172),
    "adult.data": ("adult", 32561),
    "adult.test": ("adult", 16281),
    "german.csv": ("german", 1000),
    "german.data": ("german", 1000),
    "default of credit card clients.csv": ("credit-cards", 30000),
    "student-mat.csv": ("students", 395),
    "student-por.csv": ("students", 649),
    "catalonia.xlsx": ("catalonia", 858),
    "fraud.csv.gz": ("fraud", 186287),
    "ll144-tables.csv": ("impact-tables", 46),
}


@pytest.mark.parametrize("name", FILES)
def test_each_file(data, name):
    catalog, rows = FILES[name]
    found = fq.audit(data / name, ["iso25024", "iso5259", ROOT / "examples" / f"{catalog}.yaml"])
    assert (found.data.rows, [r.reason for r in found.results if r.verdict == "error"]) == (rows, [])
    assert "Provenance" in found.render("html")


def test_adults_known_figures(data):
    results = fq.audit(data / "adult.data", ["iso25024", ROOT / "examples" / "adult.yaml"]).results
    gaps = {r.column: r.details["b"] - r.details["a"] for r in results if r.id == "Com-I-2" and r.value < 1}
    assert gaps == {"workclass": 1836, "occupation": 1843, "native-country": 583}
    assert {r.id: r.details["a"] for r in results if r.id in ("duplicates", "Com-I-5")} == {
        "duplicates": 24,
        "Com-I-5": 0,
    }


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("adult.data", "names"),
        ("adult.test", "names"),
        ("german.data", "names"),
        ("default of credit card clients.csv", "header_row: 2"),
    ],
)
def test_ambiguous_files_are_not_guessed(data, name, setting):
    with pytest.raises(fq.InputError, match=setting):
        fq.audit(data / name)


@pytest.mark.parametrize("name", ["compas.csv", "german.csv", "student-mat.csv", "catalonia.xlsx", "fraud.csv.gz"])
def test_a_draft_runs_as_it_is_and_its_declarations_hold(cli, data, tmp_path, name):
    assert cli("init", data / name, "-o", "c.yaml").returncode == 0
    verdicts = {(r.id, r.verdict) for r in fq.audit(data / name, tmp_path / "c.yaml").results}
    assert {verdict for check, verdict in verdicts if check in ("valid", "required")} == {"pass"}
    assert "error" not in {verdict for _, verdict in verdicts}
