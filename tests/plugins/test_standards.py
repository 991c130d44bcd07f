"""Every computed entry, on one small table whose values were worked out by hand."""

import csv
import math
from collections import Counter

import numpy as np
import polars as pl
import pytest
from pytest import approx

import fairquality as fq
from support import REGISTER, audit, one, values

TABLE = """\
id,age,sex,code,price,made,sent,shop,y
1,31,F,AB1,1.5,2024-01-01,2024-01-02,s1,1
2,abc,M,AB2,2.25,2024-01-03,2024-01-09,s2,0
3,40,m,x,3.125,2024-01-20,,s9,0
4,200,,CafÃ©,4,2024-01-21,21 Jan 2024,,
,,,,,,,,
3,40,m,x,3.125,2024-01-20,,s9,0
5,40,m,x,3.125,2024-01-20,,s9,1
"""
DATA = {
    "label": "y",
    "sensitive": "sex",
    "as_of": "2024-01-28",
    "columns": {
        "id": {"key": True, "description": "The order"},
        "age": {"type": "integer", "min": 18, "max": 100, "description": "In years", "term": "schema:age"},
        "sex": {"values": ["F", "M", "X"], "population": {"F": 50, "M": 49, "X": 1}},
        "code": {"pattern": r"AB\d"},
        "price": {"type": "number", "precision": 2},
        "made": {"type": "date", "max_age": 8},
        "shop": {"references": "shops.name", "required": True},
    },
    "tables": {
        "shops": {"name": ["s1", "s2", "s2"]},
        "trusted": {"id": [1.0, 2.0, 3.0, 9.0], "age": [31, 30, None, 1]},
    },
}
LENGTHS = [len(line.replace(",", "")) for line in TABLE.splitlines()[1:]]
WORKED = {
    "Acc-I-1": [({"column": "age"}, 5 / 6), ({"column": "sex"}, 2 / 5), ({"column": "code"}, 2 / 6)],
    "Acc-I-2": [({"column": "age"}, 1 / 2)],
    "Acc-I-3": [({}, 5 / 9)],
    "Acc-I-4": [
        ({"column": "price"}, 0),
        ({"column": "price", "k": 0.5}, 2 / 6),
        ({"column": "price", "method": "mad", "k": 2}, 1 / 6),
    ],
    "Acc-I-7": [({}, 4 / 6)],
    "Com-I-1": [({}, 48 / 54)],
    "Com-I-2": [({"column": "sent"}, 3 / 6)],
    "Com-I-3": [({"expected": 8}, 6 / 8)],
    "Com-I-4": [({}, 2 / 3)],
    "Com-I-5": [({}, 6 / 7)],
    "Com-I-6": [({}, 1), ({"expected": ["shops", "staff"]}, 1 / 2)],
    "Com-I-7": [({}, 7 / 9), ({"expected": ["age", "height"]}, 1 / 2)],
    "Com-I-8": [({}, 1 / 9)],
    "Con-I-1": [({}, 2 / 5)],
    "Con-I-2": [({"column": "code"}, 2 / 6), ({"column": "sent"}, 2 / 3)],
    "Con-I-3": [({"column": "shop"}, 2 / 5)],
    "Con-I-5": [({}, 3 / 9)],
    "Con-I-6": [({"rule": "made < sent"}, 2 / 3)],
    "Cre-I-2": [({"column": "shop", "trusted": ["s1", "s9"]}, 4 / 5)],
    "Cur-I-1": [({"column": "made", "every": 7}, 2 / 4)],
    "Cur-I-2": [
        ({"column": "sent", "after": "made", "days": 1}, 2 / 6),
        ({"column": "sent", "after": "made", "days": 9}, 1),
    ],
    "Cur-I-3": [({}, 1 / 2)],
    "Cmp-I-1": [({"rule": "age >= 35", "regulation": "a policy"}, 4 / 6)],
    "Eff-D-4": [({}, LENGTHS[2] / sum(LENGTHS))],
    "Pre-I-1": [({}, 3 / 6), ({"digits": "exactly"}, 1 / 6)],
    "Pre-D-1": [({}, 1)],
    "Und-I-1": [({"column": "code"}, 5 / 6), ({"column": "code", "symbols": "a-z"}, 3 / 6)],
    "Und-I-2": [({}, 1 / 9)],
    "Und-I-3": [({}, 1 / 3)],
    "Und-D-3": [({}, 1 / 3)],
    "Com-ML-1": [({}, 48 / 54)],
    "Com-ML-2": [({"column": "shop", "value": "s9", "expected": 4}, 3 / 4)],
    "Com-ML-3": [({"column": "y"}, 5 / 6)],
    "Com-ML-4": [({}, 2 / 6)],
    "Com-ML-5": [({}, 5 / 6)],
    "Con-ML-1": [({}, 1 / 6)],
    "Con-ML-2": [({}, 0), ({"params": {"columns": ["id"]}}, 1)],
    "Con-ML-3": [({"column": "made"}, 1)],
    "Con-ML-4": [({"rule": "price < 3"}, 2 / 6)],
    "Cur-ML-1": [({}, 4 / 6)],
    "Cur-ML-2": [({}, 4 / 6)],
    "Tml-ML-1": [({"column": "sent", "after": "made", "days": 6}, 3 / 6)],
    "Bal-ML-7": [({}, 1 - 1 / 4)],
    "Bal-ML-8": [({}, sum(p * math.log2(p / m) for p, m in [(0.4, 0.45), (0.5, 0.45), (0.6, 0.55), (0.5, 0.55)]) / 2)],
    "Div-ML-1": [({}, 2 / 5)],
    "Div-ML-2": [({}, 2 / 5), ({"params": {"label": "negative"}}, 3 / 5)],
    "Div-ML-3": [({"min_rows": 2}, 2 / 3)],
    "Eft-ML-1": [({"column": "age"}, 4 / 6), ({"column": "sex"}, 2 / 6)],
    "Eft-ML-2": [({"min_rows": 1}, 1 / 3)],
    "Eft-ML-3": [({}, 5 / 6)],
    "Idn-ML-1": [({"params": {"columns": ["age", "sex"]}}, 3 / 6)],
    "Rep-ML-1": [({}, 2 / 3)],
    "required_values": [({"column": "shop"}, 5 / 6)],
    "duplicate_keys": [({}, 1 / 6)],
    "representativeness": [({}, 0.8 - 0.49)],
}
SAMPLED = {"Sim-ML-1", "Sim-ML-2", "Sim-ML-3"}


@pytest.mark.parametrize(("entry", "keys", "expected"), [(e, *case) for e, cases in WORKED.items() for case in cases])
def test_worked_values(write, entry, keys, expected):
    result = one(write("t.csv", TABLE), entry, **DATA, **keys)
    assert result.value == approx(expected), result.reason


def test_the_register_holds_both_standards_and_each_computed_entry_is_tested():
    entries = [measure.meta for measure in REGISTER.measures if measure.meta.standard]
    counts = Counter((meta.standard, meta.source == "declared") for meta in entries)
    assert counts == {
        ("ISO/IEC 25024", False): 30,
        ("ISO/IEC 25024", True): 33,
        ("ISO/IEC 5259-2", False): 25,
        ("ISO/IEC 5259-2", True): 4,
    }
    assert {meta.id for meta in entries if meta.source != "declared"} <= WORKED.keys() | SAMPLED
    assert all(REGISTER.measures[meta.id] is REGISTER.measures[meta.name] for meta in entries)


def test_similarity():
    corners = {"a": [1, 1, -1, -1] * 2, "b": [2, -2, 2, -2] * 2}
    assert one(corners, "Sim-ML-1").value == 1 - 4 / 8
    assert one(corners, "Sim-ML-2").value == approx(4 / 5 - 1 / 5)
    assert one(corners | {"c": [5 * a for a in corners["a"]]}, "Sim-ML-3").value == 2 / 3


def test_a_sample_is_bounded_and_the_same_each_time():
    table = pl.DataFrame(np.random.default_rng(0).normal(size=(20_000, 3)))
    first, second = (one(table, "Sim-ML-2") for _ in range(2))
    assert (first.rows.used, first.value) == (5000, second.value)


def test_a_missing_cell_equals_a_missing_cell_among_duplicates():
    assert one({"a": [1, 2, 2], "b": [None, "k", "k"]}, "Con-ML-1").details == {"a": 1, "b": 3}
    assert one({"a": [1, 1, 1], "b": [None, " ", "k"]}, "Con-ML-1").details == {"a": 1, "b": 3}


def test_long_identifiers_stay_apart():
    ids = {"id": [str(2**60), str(2**60 + 1)]}
    assert one(ids, "Con-I-3", column="id").value == 0
    assert one(ids, "Con-I-1", columns={"id": {"references": "t.id"}}, tables={"t": {"id": [2**60]}}).value == 1 / 2


@pytest.mark.parametrize("entry", [e for e in WORKED if REGISTER.measures[e].meta.kind == "rule"])
def test_every_rule_runs_by_group(write, entry):
    path, keys = write("t.csv", TABLE), DATA | WORKED[entry][0][0]
    overall, grouped = one(path, entry, **keys), one(path, entry, **keys, by="sex", keep_missing=True)
    assert [sum(g.count for g in grouped.groups), sum(g.n for g in grouped.groups)] == [
        overall.details[k] for k in "ab"
    ]


def test_shift_and_leakage_between_splits():
    train = {"v": ["a"] * 6 + ["b"] * 4, "x": range(10)}
    test = {"test": {"v": ["a", "b", "b", None], "x": ["0", "1", "7.0", "3"]}}
    assert one(train, "distribution_shift", column="v", tables=test).value == approx(0.35)
    assert one(train, "split_leakage", tables=test).value == 2 / 10
    assert one({"x": range(1000)}, "distribution_shift", tables={"test": {"x": range(500, 1500)}}).value == approx(
        0.5, abs=0.002
    )


def test_representativeness_of_an_intersection():
    table = {"a": list("xxxy"), "b": list("ppqq")}
    result = one(table, "representativeness", by=["a", "b"], population={"x / p": 0.25, "x / q": 0.25, "y / p": 0.5})
    assert (result.value, values(result)["x / p"]) == (0.5, 0.5)


EVIDENCE = {"a": 1, "b": 4, "by": "The security team", "date": "2024-05-01", "source": "test report 7"}


def test_declared_measures():
    catalog = {
        "include": "iso25024",
        "evidence": {"Cnf-I-1": EVIDENCE, "non_vulnerability": EVIDENCE, "Eff-D-3": EVIDENCE | {"a": 9}},
    }
    found = fq.audit({"x": [1, 2]}, catalog)
    results = {result.id: result for result in found.results}
    assert len(results) == 63
    assert [results[name].value for name in ("Cnf-I-1", "Cnf-D-1", "Eff-D-3")] == [0.25, 0.75, 5]
    assert results["Rec-D-1"].verdict == one({"x": [1]}, "Rec-D-1").verdict == "not_assessed"
    assert "Declared, not measured: by The security team on 2024-05-01, from test report 7" in found.render("html")


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"Cnf-I-9": EVIDENCE}, "Did you mean"),
        ({"Com-I-2": EVIDENCE}, "takes no evidence"),
        ({"Cnf-I-1": EVIDENCE | {"a": 5}}, "no greater than B"),
        ({"Cnf-I-1": {"a": 1, "b": 2}}, "by: Field required"),
    ],
)
def test_bad_evidence(evidence, message):
    with pytest.raises(fq.InputError, match=message):
        fq.audit({"x": [1]}, {"include": "iso25024", "evidence": evidence})


def test_ages_need_an_explicit_day():
    assert "as_of" in one({"d": ["2024-01-01"]}, "Cur-ML-1", columns={"d": {"max_age": 1}}).reason


def test_ratings_and_departures_from_the_standard():
    table, checks = {"v": [1, 1, 2, 3, None], "w": range(5)}, [{"id": "c", "measure": m} for m in ("Com-I-1",)]
    assert fq.audit(table, {"checks": checks}).results[0].rating == "fair"
    checks += [{"measure": "Con-I-3", "column": "v"}, {"measure": "gini_balance", "by": "v"}]
    found = fq.audit(table, {"checks": checks, "bands": {"fine": 0.9, "weak": 0}, "changes": {"c": "We need it so."}})
    assert [result.rating for result in found.results] == ["fine", "weak", None]
    changed, added = found.render("html").split("Changed measures")[1].split("Added measures")
    assert "We need it so." in changed
    assert "gini_balance" in added


def test_failing_rows_are_written_with_their_numbers_and_rules(cli, write, tmp_path):
    write("t.csv", "A title\nname,age,row\nAl,31,a\n=1+1,-4,b\n,,\n,abc,c\nAl,31,a\nBo,,d\n")
    write(
        "c.yaml",
        "checks:\n- {id: adult, measure: Con-I-6, rule: age >= 18}\n- {id: twice, measure: Con-ML-1}\n- "
        "{id: named, measure: Com-I-2, column: name}\n",
    )
    cli("audit", "t.csv", "-c", "c.yaml", "--failures", "bad.csv")
    with (tmp_path / "bad.csv").open() as file:
        rows = [[row[name] for name in ("_row", "rules", "name", "age")] for row in csv.DictReader(file)]
    assert rows == [["4", "adult", "'=1+1", "-4"], ["6", "adult; named (name)", "", "abc"], ["7", "twice", "Al", "31"]]
    assert (tmp_path / "bad.csv").stat().st_mode & 0o077 == 0
    with pytest.raises(fq.InputError, match="would change an input"):
        audit(tmp_path / "t.csv", "Com-I-2", failures=tmp_path / "t.csv")
