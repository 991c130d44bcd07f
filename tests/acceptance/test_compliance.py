import polars as pl
import pytest
import yaml
from pytest import approx

import fairquality as fq
from fairquality.cli import demo
from support import ROOT, selected

ANSWERS = {
    "data-source": "Our applicant tracking system.",
    "data-explanation": "Historical data.",
    "audit-date": "2026-03-01",
    "distribution-date": {"text": "2025-01-15", "by": "HR"},
}


def status(audit):
    return {requirement.id: requirement.status for requirement in audit.requirements}


def test_all_46_published_ratios(data):
    checked = 0
    for [name], rows in pl.read_csv(data / "ll144-tables.csv", infer_schema=False).group_by("table"):
        people, hits = pl.col("people").cast(int), pl.col("selected_or_above_median").cast(int)
        table = pl.concat([rows.select("category", p=1, n=hits), rows.select("category", p=0, n=people - hits)])
        [result, *_] = fq.audit(table, "nyc-ll144", sensitive="category", prediction="p", count="n").results
        ratios = {group.key[0]: group.details["ratio"] for group in result.groups}
        for category, printed in rows.select("category", "printed_impact_ratio").rows():
            assert ratios[category] == approx(float(printed), abs=0.51 * 10 ** (2 - len(printed))), (name, category)
            checked += 1
    assert checked == 46


@pytest.mark.parametrize(("hired", "verdict"), [(45, "fail"), (48, "pass"), (51, "pass")])
def test_the_four_fifths_boundary(hired, verdict):
    check = {"measure": "impact_ratio", "by": "g", "min": 0.8, "judge": "value"}
    assert fq.audit(selected(A=(60, 100), B=(hired, 100)), {"checks": [check]}, prediction="p").verdict == verdict


APPLICANTS = pl.DataFrame(
    [
        *(("F", "A", 1, 40), ("F", "A", 0, 60), ("M", "A", 1, 50), ("M", "A", 0, 50)),
        *(("F", "B", 1, 30), ("F", "B", 0, 70), ("M", "C", 1, 3), ("Unknown", "A", 0, 7)),
    ],
    schema=["sex", "race", "hired", "n"],
    orient="row",
)


def ll144(catalog=None, **keys):
    keys = {"sensitive": ["sex", "race"], "prediction": "hired", "count": "n"} | keys
    return fq.audit(APPLICANTS, ["nyc-ll144", catalog or {}], **keys)


def test_the_ll144_summary_has_three_tables_small_counts_and_unknowns():
    audit = ll144({"declarations": ANSWERS})
    assert (audit.verdict, list(status(audit).values())) == ("info", ["measured", "declared", "declared"])
    text = audit.render("md")
    assert text.count("| Category |") == 3
    assert "by sex. People of unknown category: 7." in text
    assert "| C | 3 | 3 | 100.0% | 1.000 |" in text
    assert "| B | 100 | 30 | 30.0% | 0.300 |" in text
    assert "2025-01-15 (HR)" in text
    assert ll144().verdict == ll144({"declarations": ANSWERS}, sensitive="sex").verdict == "inconclusive"
    assert status(ll144({"declarations": ANSWERS | {"audit-date": "last spring"}}))["dates"] == "missing"


def test_an_exclusion_needs_its_reason_and_stays_under_two_per_cent():
    def excluding(share, **more):
        return ll144({"checks": [{"id": "selection", "min_share": share}], "declarations": ANSWERS | more})

    assert excluding(0.02).verdict == "inconclusive"
    audit = excluding(0.02, exclusions="Three people.")
    assert audit.verdict == "info"
    assert "| C | 3 | 3 | 100.0% | left out |" in audit.render("md")
    assert f"| B | 100 | 30 | 30.0% | {0.3 / (90 / 207):.3f} |" in audit.render("md")
    assert status(excluding(0.33, exclusions="Too awkward."))["rates"] == "missing"


def test_scoring_rates_need_no_decision():
    audit = fq.audit(
        demo.table(), ["nyc-ll144", {"declarations": ANSWERS}], sensitive=["gender", "region"], score="score"
    )
    assert (audit.verdict, audit.render("md").count("Scored better than the median")) == ("info", 3)


POLICY = {
    "checks": [{"id": "filled", "measure": "attribute_completeness", "column": "x", "min": 1}],
    "requirements": [
        {"id": "1", "title": "Complete", "checks": "filled", "splits": True, "tables": "test"},
        {"id": "2", "title": "Owned", "declarations": {"owner": "Who owns it?"}},
    ],
}


def test_a_policy_of_ones_own_cannot_pass_while_evidence_is_missing():
    full, gappy = pl.DataFrame({"x": [1, 2], "y": [1, 2]}), pl.DataFrame({"x": [1, None], "y": [1, 2]})

    def run(answers, **tables):
        return fq.audit(full, POLICY | {"declarations": answers}, tables=tables)

    assert run({"owner": "Finance"}, test=full).verdict == "pass"
    assert [(r.table, r.verdict) for r in run({"owner": "Finance"}, test=gappy).results] == [
        (None, "pass"),
        ("test", "fail"),
    ]
    assert run({"owner": "Finance"}).verdict == "inconclusive"
    assert run({"owner": "Finance", "test": "We cross-validate."}).verdict == "pass"
    for empty in (None, " ", "TODO", "tbd.", "?", {"by": "me"}):
        audit = run({"owner": empty}, test=full)
        assert (audit.verdict, audit.results[-1].verdict, status(audit)["2"]) == (
            "inconclusive",
            "inconclusive",
            "missing",
        )
    with pytest.raises(fq.InputError, match="Did you mean 'owner'"):
        run({"ownr": "Finance"})
    with pytest.raises(AssertionError, match="evidence is missing for 2 of 2 requirements"):
        run({}).assert_passed()
    run({}).assert_passed(allow_inconclusive=True)


def test_init_drafts_the_questions_and_answers_settle_them(cli, tmp_path):
    demo.table().fill_nan(None).write_csv(tmp_path / "t.csv")
    assert "design-choices:" in cli("init", "-c", "eu-ai-act").stdout
    assert cli("init", "t.csv", "-c", "eu-ai-act", "-o", "c.yaml").returncode == 0
    drafted = fq.audit(tmp_path / "t.csv", tmp_path / "c.yaml")
    assert drafted.verdict != "error"
    assert set(status(drafted).values()) == {"missing"}
    questions = yaml.safe_load((tmp_path / "c.yaml").read_text("utf-8"))["declarations"]
    answered = fq.audit(
        tmp_path / "t.csv", [tmp_path / "c.yaml", {"declarations": dict.fromkeys(questions, "2026-01-01")}]
    )
    assert [name for name, found in status(answered).items() if found == "missing"] == [
        "10(1)",
        "10(3)",
        "10(4)",
        "IV-2(g)",
    ]


def test_a_dossier_for_adult_from_one_catalog(data):
    audit = fq.audit(
        data / "adult.data", ROOT / "examples" / "adult-eu-ai-act.yaml", tables={"test": data / "adult.test"}
    )
    occupation = {
        r.table: r.rows.used - r.details["a"]
        for r in audit.results
        if (r.id, r.column) == ("completeness", "occupation")
    }
    assert occupation == {None: 1843, "test": 966}
    assert (audit.verdict, status(audit)["10(1)"], status(audit)["10(2)(a)"]) == ("fail", "measured", "missing")
    assert "Article 4a(1)" in audit.render("html")


@pytest.mark.parametrize("name", ["iso25024", "iso5259", "eu-ai-act", "nyc-ll144"])
def test_each_has_the_parts_of_a_signed_report_and_claims_nothing(name):
    catalog = [name, {"report": {"evaluators": ["The data team"]}}]
    page = fq.audit(demo.table()[:500], catalog, sensitive="gender", label="qualified").render("html")
    assert all(f'id="{part}"' in page for part in ("requirements", "overview", "limitations", "signatures"))
    assert "The data team" in page
    assert not [word for word in ("certified", "lawful", "conformant") if word in page.lower()]
