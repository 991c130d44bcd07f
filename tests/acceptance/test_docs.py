"""Each page's examples run in order, in a folder that holds the demo's table as hiring.csv."""

import re
import runpy
import shlex

import pytest

import fairquality as fq
from fairquality.cli import demo
from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.M | re.S)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if FENCE.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples(page, cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo.table().fill_nan(None).write_csv("hiring.csv")
    names = {"__name__": "__main__"}
    for language, title, code in FENCE.findall(page.read_text("utf-8")):
        if title:
            write(title, code)
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("fairquality"):
                    done = cli(*shlex.split(line, comments=True)[1:])
                    assert done.returncode in (0, 1, 3), (line, done.stdout, done.stderr)
        elif language == "yaml":
            assert fq.audit("hiring.csv", ["default", write("example.yaml", code)]).verdict != "error"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_measure_reference_is_current():
    generated = runpy.run_path(str(ROOT / "docs" / "generate.py"))["reference"]()
    assert (ROOT / "docs" / "measures.md").read_text("utf-8") == generated, "run `make docs`"
