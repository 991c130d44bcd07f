import gc
import json
import re
import shutil
import tracemalloc
import weakref
from html import unescape

import numpy as np
import pandas as pd
import polars as pl
import pytest

import fairquality as fq
from support import COMPAS, REGISTER, audit, selected

NAMES = ["<script>alert(1)</script>", "=1+1", "a|b", "\x1b[31m[red]{{7*7}}"]


def text_of(html):
    return " ".join(unescape(re.sub(r"<style>.*?</style>|<[^>]+>", " ", html, flags=re.S)).split())


@pytest.fixture(scope="module")
def compas(data):
    return fq.audit(data / "compas.csv", sensitive=["race", "sex"], favourable="negative", **COMPAS)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


def test_page_one(compas):
    html = compas.render("html")
    first = text_of(html[: html.index("</section>")])
    assert len(html.encode()) < 300_000
    assert "6,172 records" in first
    assert "when decile_score >= 5 is false" in first
    assert "African-American is worse off" in first
    assert "42% for African-American (1,346 of 3,175; 41% to 44%)" in first
    headlines = [finding.headline for finding in fq.Report(compas).findings]
    assert 3 <= len(headlines) <= 5
    assert headlines[0] == "Decisions differ by race"
    assert "Caution: some groups by race are far smaller than others" in headlines


@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_fits_and_asks_for_nothing(browser, compas, tmp_path, width):
    compas.save(tmp_path / "r.html")
    page, requests = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "r.html").as_uri())
    assert requests == [(tmp_path / "r.html").as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.locator("#summary svg circle").count() == 6


def test_a_dossier_with_a_wide_grid_fits_a_phone(browser):
    table = selected(**{f"A long name {index}": (5, 20) for index in range(8)}).with_columns(h=pl.lit("x"))
    page = browser.new_page(viewport={"width": 360, "height": 800})
    page.set_content(fq.audit(table, "eu-ai-act", sensitive=["h", "g"], prediction="p").render("html"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_page_one_prints_on_one_page(browser, compas):
    page = browser.new_page(viewport={"width": 680, "height": 800})  # A4 less its margins
    page.set_content(compas.render("html"))
    page.emulate_media(media="print")
    assert page.locator("#summary").bounding_box()["height"] < 1000


def test_group_names_stay_text(browser, cli, tmp_path):
    table = selected(**{name: (10 + 80 * (index % 2), 100) for index, name in enumerate(NAMES)})
    table.write_csv(tmp_path / "t.csv")
    done = cli("audit", "t.csv", "-s", "g", "--prediction", "p", "-o", "r.html")
    assert "\x1b" not in done.stdout
    assert r"\x1b[31m[red]{{7*7}}" in done.stdout
    page = browser.new_page()
    page.goto((tmp_path / "r.html").as_uri())
    assert page.locator("script").count() == 0
    assert all(name in page.inner_text("#summary") for name in NAMES[:3])


def test_a_small_groups_figures_are_withheld_but_judged():
    table = selected(A=(100, 500), B=(110, 500), Tiny=(3, 4))
    for synthesis in ("range", "ratio", "mean", "kmeans"):
        found = audit(table, "independence", by="g", prediction="p", synthesis=synthesis)
        page, [result] = text_of(found.render("html")), found.results
        assert "Tiny withheld" in page
        assert not re.search(r"3 of 4|75%|0\.75|0\.55\b", page)
        assert f"{result.value:.4g}" not in page  # it would give the small group's rate away
        assert json.loads(found.render("json"))["results"][0]["groups"][2]["n"] == 4
    shown = fq.audit(table, {"include": "default", "suppress_below": 0}, sensitive="g", prediction="p")
    assert "3 of 4" in shown.render("html")


def test_a_gap_that_a_small_group_does_not_set_is_shown():
    assert "0.7" in text_of(
        audit(selected(A=(10, 100), B=(80, 100), C=(2, 4)), "independence", by="g", prediction="p").render("html")
    )


def test_empty_cells_are_marked():
    table = {"a": ["x"] * 10 + ["y"] * 5, "b": ["p"] * 5 + ["q"] * 10}
    assert "x 5 5 y none 5" in text_of(audit(table, "min_completeness", by=["a", "b"]).render("html"))


def test_a_value_is_never_rounded_into_its_limit():
    table = pl.DataFrame({"v": np.arange(1_000_000)})
    assert "0.999999" in audit(table, "semantic_consistency", rule="v > 0", min=1).render("html")


def test_reports_hold_no_row_and_do_not_grow():
    def reports(rows):
        index = pl.int_range(rows, eager=True)
        table = pl.DataFrame(
            {
                "id": "person-" + index.cast(str),
                "g": index % 4,
                "p": index % 7 < 2 + 4 * (index % 4 == 0).cast(int),
            }
        )
        found = fq.audit(table, sensitive="g", prediction="p")
        return found.render("html") + found.render("json")

    small, large = reports(1000), reports(1_000_000)
    assert "person-" not in small + large
    assert len(large) == pytest.approx(len(small), rel=0.1)


def test_the_audit_file_is_strict_and_repeatable(tmp_path):
    random = np.random.default_rng(0)
    table = pl.DataFrame(
        {
            "g": random.integers(0, 5, 300_000),
            "p": random.integers(0, 2, 300_000),
            "w": random.random(300_000),
        }
    )
    texts = [fq.audit(table, sensitive="g", prediction="p", weight="w").render("json") for _ in range(3)]
    assert len({re.sub(r'"(created|seconds)": .*', "", text) for text in texts}) == 1
    json.loads(texts[0], parse_constant=pytest.fail)
    (tmp_path / "a.json").write_text(texts[0])
    assert fq.Audit.load(tmp_path / "a.json").render("json") == texts[0]


def test_the_python_api(compas):
    frame = compas.to_pandas()
    assert frame.loc[frame["id"] == "independence", "value"].iloc[0] == pytest.approx(0.5232, abs=1e-4)
    assert compas.verdict == "fail"
    assert compas._repr_html_().startswith("<iframe sandbox")


def test_a_failed_write_leaves_the_old_report_whole(tmp_path, monkeypatch):
    found, path = audit(selected(A=(1, 9), B=(2, 9)), "gini_balance", by="g"), tmp_path / "r.html"
    path.write_text("old")

    def killed(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", killed)
    with pytest.raises(KeyboardInterrupt):
        found.save(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("r.html", "old")]


def test_an_audit_keeps_no_table_and_memory_stays_flat():
    frame = pd.DataFrame({"g": ["A", "B"] * 50, "p": [1, 0, 0, 1] * 25})
    kept, reference = fq.audit(frame, sensitive="g", prediction="p"), weakref.ref(frame)
    table = pl.from_pandas(frame)
    del frame
    gc.collect()
    assert reference() is None
    assert kept.data.rows == 100

    def held_after(audits):
        for _ in range(audits):
            fq.audit(table, {"checks": [{"measure": "gini_balance", "by": "g"}]}, plugins=REGISTER)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        assert -held_after(50) + held_after(450) < 200_000
    finally:
        tracemalloc.stop()
