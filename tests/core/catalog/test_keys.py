"""Every key that a catalog accepts changes the audit, or the audit says that it could not."""

import re

import polars as pl
import pytest

import fairquality as fq
from fairquality.catalog.extension import catalog_model
from fairquality.catalog.model import Check, Read, SecondTable
from fairquality.catalog.requirements import Issuer, Requirement
from measures_registry.declared import Evidence
from support import REGISTER

TABLE = pl.DataFrame(
    {
        "g": ["A", "B"] * 1000,
        "p": [1, 1, 0, 0] * 500,
        "v": ["1.25", "2", "2", None] * 500,
        "word": ["abc", "ABC"] * 1000,
        "day": ["25/01/2024", "01/25/2024"] * 1000,
        "short": ["13/04/65", "13/04/15"] * 1000,
        "iso": "2024-01-01",
        "ok": 1,
    }
)
PASSES = {"id": "own", "measure": "attribute_completeness", "column": "ok", "min": 1}


def run(catalog, table=TABLE, **keys):
    return fq.audit(table, [{"checks": [PASSES]}, catalog], plugins=REGISTER, **keys)


def shown(audit):
    """What a reader sees, apart from the catalog's own hash and the time."""
    return re.sub(r'<h2 id="provenance">.*?</dl>', "", audit.render("html"), flags=re.DOTALL)


BROKEN = {
    "type": {"v": {"type": "integer"}},
    "values": {"word": {"values": ["abc"]}},
    "min": {"v": {"min": 2}},
    "max": {"v": {"max": 1.5}},
    "pattern": {"word": {"pattern": "[a-z]+"}},
    "precision": {"v": {"precision": 1}},
    "format": {"day": {"format": "%d/%m/%Y", "pattern": ".*"}},
    "min_length": {"v": {"min_length": 2}},
    "max_length": {"v": {"max_length": 2}},
    "max_age": {"iso": {"max_age": 1}},
    "required": {"v": {"required": True}},
    "key": {"p": {"key": True}},
    "unique": {"p": {"unique": True}},
    "references": {"p": {"references": "self.ok"}},
    "population": {"g": {"population": {"A": 9, "B": 1}}},
    "decimal": {"v": {"type": "number", "decimal": ","}},
    "missing": {"p": {"required": True, "missing": 0}},
}


@pytest.mark.parametrize("key", BROKEN)
@pytest.mark.parametrize("include", [[], ["default"], ["nyc-ll144"]], ids=str)
def test_a_broken_declaration_fails_in_every_catalog(key, include):
    assert run({"include": include, "data": {"columns": BROKEN[key], "as_of": "2025-01-01"}}).verdict == "fail"


@pytest.mark.parametrize("key", BROKEN)
def test_a_broken_declaration_of_a_second_table_fails(key):
    found = run({"data": {"as_of": "2025-01-01", "tables": {"t": {"columns": BROKEN[key]}}}}, tables={"t": TABLE})
    assert {result.table for result in found.results if result.verdict == "fail"} == {"t"}


def test_a_standards_lenient_limit_does_not_excuse_a_declaration_but_the_users_own_does():
    table, declared = {"v": [1] * 999 + ["x"]}, {"v": {"type": "integer"}}

    def failed(*catalog, **keys):
        found = fq.audit(table, catalog, columns=declared, plugins=REGISTER, **keys)
        return [(result.id, result.table) for result in found.results if result.verdict == "fail"]

    assert failed("iso25024") == [("valid", None)]
    assert failed("default", tables={"test": table}) == [("valid", None), ("valid", "test")]
    assert not failed("iso25024", {"checks": [{"id": "Acc-I-1", "min": 0.99}]})
    assert not failed("default", {"checks": [{"id": "valid", "min": 0.99}]}, tables={"test": table})


def test_declarations_that_hold_are_recorded_apart_from_the_catalogs_own_results():
    found = run({"data": {"columns": {"p": {"required": True}}}})
    assert ([result.id for result in found.results], [result.id for result in found.held]) == (["own"], ["required"])
    assert "1 check holds" in found.render("md")
    assert fq.audit(TABLE, {"data": {"columns": {"p": {"required": True}}}}).verdict == "pass"


EVIDENCE = {"a": 1, "b": 2, "by": "Operations", "date": "2024-01-01", "source": "the log"}
UNMET = {
    "Data.sensitive": ({"data": {"sensitive": "g"}}, "No check compares the groups of g"),
    "Data.label": ({"data": {"label": "p"}}, "judged for the label"),
    "Data.prediction": ({"data": {"prediction": "p"}}, "judged for the prediction"),
    "Data.score": ({"data": {"score": "p"}}, "judged for the score"),
    "Data.baseline": (
        {"data": {"label": "p", "baseline": True, "ignore": ["day", "short"]}},
        "judged for the prediction",
    ),
    "Data.tables": ({"data": {"tables": {"t": {}}}}, "--table t=DATA"),
    "Data.as_of": ({"data": {"columns": {"iso": {"max_age": 1}}}}, "as_of"),
    "Data.count": ({"data": {"count": "ok", "columns": {"p": {"key": True}}}}, "not a `count` column"),
    "Data.columns": ({"data": {"columns": {"p": {"references": "absent.p"}}}}, "--table absent=DATA"),
    "Catalog.evidence": ({"evidence": {"Rec-D-1": EVIDENCE}}, "no check of that measure"),
    "Catalog.include": ({"include": "default", "checks": [{"id": "equalized-odds", "max": 0.05}]}, "Needs a sensitive"),
    **{
        f"Read.{key}": ({"data": {"read": {key: value}}}, f"`read` gives {key}")
        for key, value in {
            **dict.fromkeys(["header_row", "first_row", "footer_rows"], 1),
            "names": "a",
            "separator": ";",
            "encoding": "cp1252",
            "sheet": "a",
            "row_security": True,
        }.items()
    },
}


@pytest.mark.parametrize("key", UNMET)
def test_what_cannot_be_judged_is_named_and_does_not_pass(key):
    catalog, words = UNMET[key]
    found = run(catalog)
    assert found.verdict == "inconclusive"
    assert words in " ".join(result.reason or "" for result in found.results if result.verdict == "inconclusive")


@pytest.mark.parametrize("own", [{}, {"prediction": "p"}, {"sensitive": "g"}, {"read": {"sheet": "a"}}], ids=str)
def test_a_second_table_that_nothing_judges_does_not_pass(own):
    declared = {"columns": {"ok": {"required": True}}} if own else {}
    assert run({"data": {"tables": {"t": own | declared}}}, tables={"t": TABLE}).verdict == "inconclusive"


def test_a_second_tables_where_limits_what_can_be_referred_to():
    data = {"columns": {"p": {"references": "t.p"}}, "tables": {"t": {"where": "p = 1"}}}
    assert run({"data": data}, tables={"t": TABLE}).verdict == "fail"


PARITY = {"id": "own", "measure": "independence", "by": "g", "max": 0.1}
RATED = {"id": "own", "measure": "Com-I-2", "column": "v"}
NEEDS = {"id": "1", "title": "Whole", "checks": "own"}
DECIDED = {"prediction": "p"}


def declaring(**declaration):
    return {"data": {"columns": {"word": declaration}}}


def requiring(**keys):
    return {"requirements": [NEEDS | keys]}


# For each key: a catalog without it, and what is added to that.
SHOWN = {
    "Catalog.title": ({}, {"title": "Ours"}),
    "Catalog.description": ({}, {"description": "Ours"}),
    "Catalog.checks": ({}, {"checks": [RATED]}),
    "Catalog.sources": ({}, {"sources": {"own": "Our policy"}}),
    "Catalog.changes": ({}, {"changes": {"own": "We need it so"}}),
    "Catalog.requirements": ({}, requiring()),
    "Catalog.declarations": (requiring(declarations={"a": "Why?"}), {"declarations": {"a": "Because"}}),
    "Catalog.bands": ({"checks": [RATED]}, {"bands": {"fine": 0}}),
    "Catalog.suppress_below": ({}, {"suppress_below": 0}),
    **{f"Issuer.{key}": ({}, {"report": {key: "Ours"}}) for key in Issuer.model_fields},
    **{
        f"Evidence.{key}": (
            {"checks": [{"measure": "Rec-D-1"}], "evidence": {"Rec-D-1": EVIDENCE}},
            {"evidence": {"Rec-D-1": EVIDENCE | {key: value}}},
        )
        for key, value in {"a": 2, "b": 3, "by": "Us", "date": "2025-01-01", "source": "a test"}.items()
    },
    "Data.where": ({}, {"data": {"where": "p = 1"}}),
    "Data.favourable": ({}, {"data": {"favourable": "negative"}}),
    "Data.outcome": ({}, {"data": {"outcome": "ok"}}),
    "Data.unit": ({"checks": [PARITY], "data": DECIDED}, {"data": {"unit": "word"}}),
    "Data.derive": ({}, {"data": {"derive": {"twice": "2 * p"}}}),
    "Data.weight": ({}, {"data": {"weight": "ok"}}),
    "Data.missing": ({}, {"data": {"missing": 1}}),
    "Data.impossible": ({}, {"data": {"impossible": [{"g": "a", "p": 1}]}}),
    "Data.ignore": ({"checks": [{"measure": "Sim-ML-3"}]}, {"data": {"ignore": "v"}}),
    "SecondTable.split": (
        {"data": {"columns": {"v": {"required": True}}}},
        {"data": {"tables": {"test": {"split": False}}}},
    ),
    "Read.decimal": ({"data": {"where": "v > 1"}}, {"data": {"read": {"decimal": ","}}}),
    "Read.day_first": (
        {"data": {"where": "day > '2024-01-01'", "sensitive": "g", "read": {"day_first": True}}},
        {"data": {"read": {"day_first": False}}},
    ),
    "Read.first_year": (
        {"data": {"where": "short > '2000-01-01'", "read": {"first_year": 1970}}},
        {"data": {"read": {"first_year": 1930}}},
    ),
    "Read.counts": ({"checks": [RATED]}, {"data": {"read": {"counts": ["p"]}}}),
    "Declaration.bins": (
        {"checks": [PARITY | {"by": "v"}], "data": DECIDED},
        {"data": {"columns": {"v": {"bins": [2]}}}},
    ),
    "Declaration.exact": ({"checks": [PARITY | {"by": "word"}], "data": DECIDED}, declaring(exact=True)),
    "Declaration.description": (
        {"checks": [{"measure": "Com-I-8"}], **declaring(type="text")},
        declaring(description="x"),
    ),
    "Declaration.term": ({"checks": [{"measure": "Und-I-2"}]}, declaring(term="x")),
    **{
        f"Check.{key}": ({"checks": [check], "data": DECIDED}, {"checks": [check | {key: value}]})
        for key, (check, value) in {
            "id": (PASSES, "other"),
            "measure": (PARITY, "label_parity"),
            "by": (PARITY, "v"),
            "column": (PASSES, "v"),
            "within": (PARITY, "v"),
            "where": (PARITY, "word = 'abc' AND v > 1"),
            "label": (PARITY | {"measure": "label_parity"}, "p"),
            "prediction": (PARITY, "v > 1.5"),
            "score": (PARITY | {"measure": "mean_parity"}, "v"),
            "favourable": (PARITY, "negative"),
            "title": (PARITY, "Ours"),
            "owner": (PARITY, "Finance"),
            "severity": (PASSES | {"column": "v"}, "warn"),
            "min": (PASSES, 0.5),
            "max": (PARITY, 0.2),
            "judge": (PARITY, "value"),
            "limit_only_for": (PASSES, "used_columns"),
        }.items()
    },
    **{
        f"Requirement.{key}": (requiring(), requiring(**{key: value}))
        for key, value in {
            **dict.fromkeys(["id", "title", "clause", "text", "tables"], "other"),
            **dict.fromkeys(["any_of", "optional"], "own"),
            **{key: {"a": "When?"} for key in ("declarations", "dates")},
            "checks": [],
            "splits": True,
            "min_sensitive": 1,
            "show": "columns",
        }.items()
    },
    "Requirement.exclusions_under": (
        {"checks": [PARITY | {"by": "v", "min_rows": 600}], "data": DECIDED, **requiring()},
        requiring(exclusions_under=0.02),
    ),
}


@pytest.mark.parametrize("key", SHOWN)
def test_any_other_key_changes_the_report(key):
    base, added = SHOWN[key]
    tables = {"test": TABLE} if key.endswith(("split", "splits")) else {}
    before, after = (
        fq.audit(TABLE, [{"checks": [PASSES]}, *each], tables=tables, plugins=REGISTER)
        for each in ([base], [base, added])
    )
    assert shown(before) != shown(after)


def test_no_key_is_left_untested():
    catalog = catalog_model(REGISTER)
    data = type(catalog().data)
    models = catalog, data, SecondTable, Read, type(data.undeclared), Check, Evidence, Requirement, Issuer
    keys = {f"{model.__name__}.{key}" for model in models for key in model.model_fields}
    sections = {"Catalog.data", "Catalog.report", "Data.read"}
    as_in_data = {f"SecondTable.{key}" for key in data.model_fields}
    in_test_engines = {"Read.table", "Read.engine"}
    tested = {*SHOWN, *UNMET, *(f"Declaration.{key}" for key in BROKEN)}
    assert keys - tested - sections - as_in_data - in_test_engines == set()
