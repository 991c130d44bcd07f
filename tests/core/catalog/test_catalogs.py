import json

import jsonschema
import pytest
import yaml

import fairquality as fq
from support import ROOT, selected

TABLE = selected(NO=(30, 60), SE=(10, 40)).with_columns(h=1)


def test_scalars_stay_text(write):
    catalog = write(
        "c.yaml",
        "data:\n  columns:\n    g: {values: [NO, SE, 01234]}\nchecks:\n- {measure: min_completeness, by: g}\n",
    )
    assert fq.audit(TABLE, catalog).results[0].details["absent"] == [["01234"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "checks:\n- id: a\n  measure: independance\n",
            "line 3: Unknown measure 'independance'. Did you mean 'independence'",
        ),
        ("checks:\n- measure: gini_balance\n  by: gg\n", "line 3: Unknown column 'gg'. Did you mean 'g'"),
        ("checks:\n- measure: independence\n  maxx: 0.1\n", "line 3: .*'maxx'. Did you mean 'max'"),
        ("checks:\n- measure: independence\n  synthesis: kmean\n", "line 3: .*Did you mean 'kmeans'"),
        (
            "checks:\n- measure: independence\n  synthesis: kmeans\n  k: one\n",
            "line 4: k: should be a valid integer",
        ),
        ("include: [default]\ndata:\n  favorable: negative\n", "line 3: .*Did you mean 'favourable'"),
        ("include: [default]\ndata:\n  columns:\n    g: {valeus: [a]}\n", "line 4: .*Did you mean 'values'"),
        ("include: [default]\ndata:\n  sensitive: [gg]\n", "line 3: Unknown column 'gg'"),
        ("include: [defualt]\n", "line 1: Unknown catalog 'defualt'. Did you mean 'default'"),
        ("title: a\ntitle: b\n", "line 2: the key 'title' is repeated"),
        ("checks: [\n", "line 2: not valid YAML"),
        ("include: [c.yaml]\n", "includes itself"),
        ("checks:\n- {measure: impact_ratio, min: 80}\n", "line 2: The limit 80 is outside"),
        ("checks:\n- {measure: impact_ratio, max: 0.8}\n", "should be `min`"),
        ("checks:\n- {measure: gini_balance, column: g}\n", "takes no `column`"),
        ("checks:\n- {id: a, max: 1}\n", "needs a `measure`"),
        ("title: " + "[" * 50 + "]" * 50, "nested deeper"),
        (
            "a: &a [x, x]\n"
            + "".join(f"{'a' * (i + 1)}: &{'a' * (i + 1)} [*{'a' * i}, *{'a' * i}]\n" for i in range(1, 40)),
            "aliases",
        ),
        ("- a\n", "not a catalog"),
    ],
)
def test_errors_give_the_place_and_the_nearest_name(write, text, message):
    with pytest.raises(fq.InputError, match=rf"c\.yaml.*{message}"):
        fq.audit(TABLE, write("c.yaml", text))


def test_a_catalog_never_loads_code(write, tmp_path):
    catalog = write("c.yaml", f"title: !!python/object/apply:os.mkdir ['{tmp_path}/made']\ninclude: default\n")
    with pytest.raises(fq.InputError):
        fq.audit(TABLE, catalog)
    assert not (tmp_path / "made").exists()


def test_includes_replace_and_amend_by_id(write):
    write(
        "sub/base.yaml",
        "include: default\ndata: {sensitive: g, prediction: h}\nchecks:\n- "
        "{id: independence, measure: independence, max: 0.9}\n",
    )
    catalog = write("sub/c.yaml", "include: [base.yaml, default]\nchecks:\n- {id: impact-ratio, min: 0.1}\n")
    results = {result.id: result for result in fq.audit(TABLE, catalog, prediction="p").results}
    assert (results["independence"].value, results["independence"].verdict) == (0.25, "pass")
    assert (results["impact-ratio"].limit.min, results["impact-ratio"].limit.source) == (
        0.1,
        "Set in c.yaml.",
    )


def test_fanning_out():
    checks = [{"id": "a", "measure": "gini_balance"}, {"id": "b", "measure": "attribute_completeness"}]
    results = fq.audit(TABLE, {"checks": checks}, sensitive=["p", "g"]).results
    assert [(r.id, r.by or r.column) for r in results] == [
        *[("a", by) for by in (("p",), ("g",), ("p", "g"))],
        *[("b", column) for column in "gph"],
    ]


def test_what_a_check_lacks():
    own = fq.audit(
        TABLE,
        {"checks": [{"measure": "separation_tpr", "by": "g"}, {"measure": "gini_balance", "by": "g"}]},
        prediction="p",
    )
    assert [(r.verdict, r.reason) for r in own.results] == [("error", "Needs a label."), ("info", None)]
    built_in = {r.id: r for r in fq.audit(TABLE, sensitive="g", prediction="p").results}
    assert (built_in["separation-tpr"].verdict, built_in["separation-tpr"].reason) == (
        "not_assessed",
        "Needs a label.",
    )


def test_the_default_catalog_says_where_each_limit_comes_from():
    limits = [r.limit for r in fq.audit(TABLE, sensitive="g", prediction="p", label="p").results if r.limit]
    assert len(limits) > 10
    assert not [limit for limit in limits if limit.source.startswith("Set ")]


def test_the_published_schemas_are_current_and_fit_real_files(cli):
    schemas = {kind: json.loads(cli("schema", kind).stdout) for kind in ("catalog", "audit")}
    for kind, schema in schemas.items():
        published = json.loads((ROOT / "docs" / "schemas" / f"{kind}.json").read_text())
        assert published["properties"].keys() == schema["properties"].keys(), "run `make docs`"
        assert {n: d["properties"].keys() for n, d in published["$defs"].items()} == {
            n: d["properties"].keys() for n, d in schema["$defs"].items()
        }
    for path in [*ROOT.glob("examples/*.yaml"), *ROOT.glob("measures_registry/catalogs/*.yaml")]:
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(path.read_text()), default=str)), schemas["catalog"])
    jsonschema.validate(json.loads(fq.audit(TABLE, sensitive="g", prediction="p").render("json")), schemas["audit"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"chekcs": []}, schemas["catalog"])
