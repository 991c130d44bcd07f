import csv
import io
import json
import xml.etree.ElementTree as ET

import polars as pl
import pytest
from junitparser import Failure, JUnitXml, Skipped
from markdown_it import MarkdownIt
from pypdf import PdfReader
from rdflib import RDF, Graph, Namespace

import fairquality as fq
from fairquality.cli import demo
from support import REGISTER, selected

pytestmark = pytest.mark.usefixtures("pango")
DQV = Namespace("http://www.w3.org/ns/dqv#")
ENDINGS = ["html", "md", "pdf", "xml", "csv", "jsonld"]
NAMES = ["<script>alert(1)</script>", "=1+1", "a|b", "[x](http://example.com) *女性*\x1b[31m"]
CHECKS = {"checks": [{"id": "parity", "measure": "independence", "by": "g", "max": 0.1}]}


def text_of(audit, ending):
    made = audit.render(ending)
    return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(made)).pages) if ending == "pdf" else made


@pytest.fixture(scope="module")
def hiring():
    return fq.audit(demo.table(), demo.CATALOG)


@pytest.fixture(scope="module")
def odd():
    table = selected(**dict(zip(NAMES, [(5, 100), (50, 100), (95, 100), (50, 100)], strict=True)))
    checks = [*CHECKS["checks"], {"measure": "independence", "by": "h", "within": "g", "max": 0, "judge": "value"}]
    return fq.audit(table.with_columns(h=pl.int_range(400) % 2), {"title": "=cmd|x", "checks": checks}, prediction="p")


def test_names_stay_text_in_markdown(odd):
    page = MarkdownIt("commonmark").enable("table").render(odd.render("md"))
    assert not [tag for tag in ("<script", "<a ", "<em", "\x1b") if tag in page]
    assert "where g is a|b)</td>" in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page


def test_names_stay_text_in_csv_pdf_and_xml(odd):
    rows = list(csv.DictReader(io.StringIO(odd.render("csv").removeprefix("\ufeff"))))
    assert {row["group"]: row["value"] for row in rows}["'=1+1"] == "0.5"
    assert not [cell for row in rows for cell in row.values() if cell.startswith(("=", "@", "+"))]
    assert "<script>alert(1)</script>" in text_of(odd, "pdf").replace("\n", "")
    assert any("<script>" in case.get("name") for case in ET.fromstring(odd.render("xml")).iter("testcase"))


@pytest.mark.parametrize("ending", ENDINGS)
def test_small_groups_are_withheld_and_size_does_not_follow_rows(ending):
    def run(scale):
        table = pl.DataFrame({"g": list("AABBCC"), "p": [1, 0] * 3, "n": [500 * scale] * 4 + [1, 2]})
        return text_of(fq.audit(table, CHECKS, prediction="p", count="n"), ending)

    small, large = run(1), run(1000)
    assert len(large) < 1.1 * len(small)
    assert not [figure for figure in ("0.333", "33%", "0.1667", "0.167", "0.1666", "1 of 3 ·") if figure in small]


@pytest.mark.parametrize("ending", ENDINGS)
def test_every_format_comes_from_the_audit_file_alone(hiring, ending, tmp_path):
    hiring.save(tmp_path / "a.json")
    assert text_of(fq.Audit.load(tmp_path / "a.json"), ending) == text_of(hiring, ending)


def test_junit_in_a_real_parser(hiring):
    cases = [case for suite in JUnitXml.fromstring(hiring.render("xml").encode()) for case in suite]
    verdicts = [result.verdict for result in hiring.results]
    assert len(cases) == len(verdicts)
    assert sum(isinstance(r, Failure) for case in cases for r in case.result) == verdicts.count("fail")
    assert sum(not case.result for case in cases) == verdicts.count("pass")
    assert sum(
        isinstance(r, Skipped) and "Inconclusive" in r.message for c in cases for r in c.result
    ) == verdicts.count("inconclusive")


def test_dqv_in_rdflib(hiring, cli, tmp_path):
    graph = Graph().parse(data=hiring.render("jsonld"), format="json-ld")
    measurements = list(graph.subjects(RDF.type, DQV.QualityMeasurement))
    assert len(measurements) == sum(result.verdict != "not_assessed" for result in hiring.results)
    assert all((graph.value(m, DQV.isMeasurementOf), RDF.type, DQV.Metric) in graph for m in measurements)
    assert hiring.results[0].value in [value.toPython() for value in graph.objects(None, DQV.value)]
    assert cli("measures", "-o", "register.jsonld").returncode == 0
    register = Graph().parse(tmp_path / "register.jsonld", format="json-ld")
    assert len(set(register.subjects(DQV.inDimension, None))) == len(list(REGISTER.measures))
    assert isinstance(json.loads(hiring.render("jsonld"))["@context"], dict)


def test_the_pdf_has_page_numbers_and_contents_and_markdown_is_short(hiring):
    pages = [page.extract_text() for page in PdfReader(io.BytesIO(hiring.render("pdf"))).pages]
    assert "What to do next" in pages[0]
    assert all(f"Page {number} of {len(pages)}" in text for number, text in enumerate(pages, 1))
    [entry] = [line for line in pages[1].splitlines() if line.startswith("Provenance")]
    assert "Catalog hash" in pages[int(entry.split(".")[-1]) - 1]
    assert len(hiring.render("md")) < 6000


def test_a_template_a_logo_and_an_organisation(hiring, cli, write, tmp_path):
    hiring.save(tmp_path / "a.json")
    write("report.html", "{% block method %}<p>Ours: {{ audit.verdict }}</p>{{ super() }}{% endblock %}")
    write("logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    look = "--template", "report.html", "--logo", "logo.svg", "--organisation", "A & B"
    assert cli("report", "a.json", "-o", "out.html", *look).returncode == 0
    page = (tmp_path / "out.html").read_text("utf-8")
    assert all(part in page for part in ("Ours: fail", 'id="method"', "A &amp; B", "data:image/svg+xml;base64,"))
    assert "would change an input" in cli("report", "a.json", "-o", "report.html", *look).stderr
    write("report.html", "\n{% block method %}{% if %}")
    assert "report.html, line 2" in cli("report", "a.json", "-o", "out.html", *look).stderr
    assert (tmp_path / "out.html").read_text("utf-8") == page


def test_a_plugins_figures_are_drawn_without_it_and_withhold_small_groups(tmp_path):
    @fq.measure()
    def drawn(counts: fq.Counts) -> fq.Value:
        dots = [fq.Dot(name=f"dot {k[0]}", value=n, reveals=[k]) for k, n in zip(counts.keys, counts.n, strict=True)]
        return fq.Value(1, figures=[fq.Dots(title="Mine", items=dots)])

    audit = fq.audit(selected(A=(1, 9), B=(1, 2)), {"checks": [{"measure": "drawn", "by": "g"}]}, plugins=[drawn])
    audit.save(tmp_path / "a.json")
    page = fq.Audit.load(tmp_path / "a.json").render("html")
    assert ("dot A" in page, "dot B" in page) == (True, False)


def test_a_pdf_never_loses_a_character_that_no_font_has():
    unassigned = "\U0003fffd"
    text = text_of(fq.audit(selected(**{f"A{unassigned}": (5, 50), "B": (45, 50)}), CHECKS, prediction="p"), "pdf")
    assert ("A[U+3FFFD]" in text, "No font on the machine" in text) == (True, True)
