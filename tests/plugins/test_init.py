"""`init` drafts a catalog that its own table passes, and carries a schema over without dropping anything."""

import json

import polars as pl
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import fairquality as fq
from fairquality_init.draft import draft
from support import REGISTER


def drafted(path, schema=None):
    """The draft's text, and the checks that the table then fails."""
    text = draft(path, {}, schema, [])
    path.with_suffix(".yaml").write_text(text, "utf-8")
    results = fq.audit(path, path.with_suffix(".yaml"), plugins=REGISTER).results
    assert "error" not in [result.verdict for result in results]
    return text, {(result.id, result.column) for result in results if result.verdict == "fail"}


def test_what_a_draft_guesses(cli, write, tmp_path):
    rows = (
        f"u{i}@example.org,{['NO', 'NA', 'a: b'][i % 3]},{20 + i},{'?' if i == 3 else i / 2},{i % 2},{'MF'[i % 2]}"
        for i in range(60)
    )
    write("t.csv", "\n".join(['email,"odd\nname",Age,pay,hired,gender', *rows]))
    text = cli("init", "t.csv").stdout
    data = yaml.safe_load(text)["data"]
    assert "@" not in text
    assert (data["sensitive"], data["prediction"], data["columns"]["Age"]["bins"]) == (
        ["gender", "Age"],
        "hired",
        [40, 59],
    )
    assert data["columns"]["odd\nname"]["values"] == ["NA", "NO", "a: b"]
    assert data["columns"]["pay"] == {"type": "number", "missing": ["?"]}
    assert "seen from 0 to 30" in text
    assert fq.audit(tmp_path / "t.csv", write("c.yaml", text)).verdict != "error"
    assert "may hold your edits" in cli("init", "t.csv", "-o", "c.yaml").stderr


def test_a_draft_from_a_frictionless_schema(cli, write, tmp_path):
    write("t.csv", "id,boss,day,code\n1,,31/01/2024,ab\n2,1,2024-01-31,-\n2,7,01/02/2024,abcd\n")
    fields = [
        {"name": "id", "type": "integer", "constraints": {"maximum": 1}},
        {"name": "boss", "type": "integer"},
        {"name": "day", "type": "date", "format": "%d/%m/%Y"},
        {"name": "code", "type": "string", "constraints": {"maxLength": 3, "required": True}},
    ]
    foreign = [{"fields": "boss", "reference": {"resource": "", "fields": "id"}}]
    write(
        "s.json", json.dumps({"fields": fields, "missingValues": ["", "-"], "primaryKey": "id", "foreignKeys": foreign})
    )
    cli("init", "t.csv", "--schema", "s.json", "-o", "c.yaml")
    failed = {
        (r.id, r.column): r.value
        for r in fq.audit(tmp_path / "t.csv", tmp_path / "c.yaml").results
        if r.verdict == "fail" and r.id != "completeness"
    }
    assert failed == {
        ("in-range", "id"): 1 / 3,
        ("keys", None): 1 / 3,
        ("references", "boss"): 1 / 2,
        ("formats", "day"): 2 / 3,
        ("valid", "code"): 1 / 2,
        ("required", "code"): 2 / 3,
    }


@pytest.mark.parametrize(
    ("cells", "remark"),
    [
        (["0.5244992154298812", "7.25", "1168.2335609446422"], "seen from 0.52 to 1200"),
        (["year 1"] * 5 + ["Year 1"] * 2 + ["year 2"] * 4, "would not fit the 2 cells spelled 'Year 1'"),
        ([*map(str, range(1000, 1037)), "A/5 21171", "PC 17599"], "`type: integer` would not fit 2 cells"),
        (["#NULO#"] * 5 + ["open"] * 5, "missing: ['#NULO#']"),
        (["999999.375", "9", "10", "11"], "does 999999.375 mean missing?"),
        (["02/03/26 23:00:00"] * 2, "day or the month first"),
    ],
)
def test_a_draft_passes_its_own_table_and_remarks_on_what_does_not_fit(write, cells, remark):
    text, failed = drafted(write("t.csv", "x,z\n" + "".join(f"{cell},1\n" for cell in cells)))
    assert (remark in text, failed) == (True, set())
    assert "missing" not in remark or "required" not in yaml.safe_load(text)["data"]["columns"]["x"]


CELLS = [
    "1",
    "1.0",
    "2",
    " 3",
    "0.1",
    "05",
    "$5",
    "5%",
    "a",
    "A",
    "b ",
    "?",
    " NA",
    "Y",
    "no",
    "2024-01-31",
    "9:30",
    "",
]


@given(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), st.randoms())
def test_any_draft_passes_its_own_table(tmp_path_factory, cells, random):
    path = tmp_path_factory.mktemp("draft") / "t.parquet"
    pl.DataFrame({"x": random.choices(cells, k=30), "z": range(30)}).write_parquet(path)
    assert drafted(path)[1] == set()


def test_another_split_is_not_held_to_the_ranges_that_were_seen(write):
    path = write("t.csv", "v,day\n" + "".join(f"{v}.5,2024-01-{v}\n" for v in range(10, 20)))
    drafted(path)
    assert (
        fq.audit(write("other.csv", "v,day\n3,2019-01-01\n90,2030-01-01\n"), path.with_suffix(".yaml")).verdict
        == "pass"
    )


@pytest.mark.parametrize("codes", [14, 30])
def test_codes_for_race_are_groups_and_are_never_binned(write, codes):
    rows = [f"{code},{int(index % 10 < (1 if code == 3 else 6))}\n" for code in range(codes) for index in range(200)]
    text, failed = drafted(write("t.csv", "race,approved\n" + "".join(rows)))
    assert ("bins" in text, failed) == (False, {("impact-ratio", None)})


@pytest.mark.parametrize("name", ["male", "minority", "raceethnicity"])
def test_more_names_are_guessed_to_be_sensitive(write, name):
    data = yaml.safe_load(drafted(write("t.csv", f"{name},deny\n" + "0,1\n1,0\n1,1\n0,0\n" * 3))[0])["data"]
    assert (data["sensitive"], data["prediction"], data["favourable"]) == ([name], "deny", "negative")


SCHEMAS = [
    ({"type": "string", "format": "email"}, "a@example.org", "a.example.org"),
    ({"type": "time"}, "09:30:00", "25:00:00"),
    ({"type": "integer", "groupChar": ".", "constraints": {"minimum": 1000}}, "1.001", "999"),
    ({"type": "number", "decimalChar": ",", "constraints": {"maximum": 2}}, "1,250", "2,5"),
    ({"type": "number", "bareNumber": False, "constraints": {"maximum": 10}}, "5%", "12%"),
    ({"type": "integer", "constraints": {"exclusiveMinimum": 0}}, "1", "0"),
    ({"type": "boolean", "trueValues": ["ja", "Ja"]}, "false", "true"),
    ({"type": "boolean"}, "TRUE", "yes"),
    ({"type": "date", "format": "fmt:%d/%m/%Y"}, "01/02/2024", "01/25/2024"),
    ({"type": "date"}, "2024-02-01", "1 Feb 2024"),
    ({"type": "datetime", "format": "%Y-%m-%d %H:%M:%S.%f"}, "2024-02-01 10:00:00.123456", "2024-02-01"),
    ({"type": "date", "format": "%d/%m/%Y", "constraints": {"minimum": "02/01/2024"}}, "15/01/2024", "01/01/2024"),
    ({"type": "string", "constraints": {"enum": ["a", "A"]}}, "A", "b"),
]


@pytest.mark.parametrize(("field", "valid", "invalid"), SCHEMAS, ids=lambda value: str(value)[:50])
def test_a_field_means_what_the_specification_says(write, field, valid, invalid):
    schema = write("s.json", json.dumps({"fields": [{"name": "x", **field}]}))
    text, failed = drafted(write("t.csv", f'x,z\n"{valid}",1\n"{valid}",2\n'), schema)
    assert ("Not carried over" in text, failed) == (False, set())
    assert drafted(write("t.csv", f'x,z\n"{valid}",1\n"{invalid}",2\n'), schema)[1]


def test_what_a_schema_says_is_enforced_or_listed(write):
    fields = [
        {"name": "a", "type": "geopoint"},
        {"name": "b", "type": "number", "bareNumber": False, "constraints": {"maximum": 9}},
        {"name": "c", "type": "date", "format": "%Y-%j", "somethingNew": 1},
    ]
    schema = write("s.json", json.dumps({"fields": fields, "uniqueKeys": [["a"], ["b", "c"]], "fieldsMatch": "equal"}))
    text, failed = drafted(write("t.csv", "a,b,c\n1,5 kg,2024-001\n1,6 kg,2024-002\n"), schema)
    assert failed == {("unique", "a")}
    for lost in (
        "a: type geopoint",
        "b: bareNumber",
        "b: maximum",
        "c: format %Y-%j",
        "c: somethingNew",
        "b, c",
        "fieldsMatch",
    ):
        assert lost in text


def test_a_negated_benefit_is_drafted_as_harm():
    table = pl.DataFrame({"sex": ["F", "M"] * 20, "not_hired": [0, 1, 1, 0] * 10})
    assert "favourable: negative" in draft(table, {}, None, [])
