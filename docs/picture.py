"""Draws the README's picture: page one of the demo's report. It needs Chromium on the PATH."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import fairquality as fq
from fairquality.cli import demo

if __name__ == "__main__":
    audit = fq.audit(demo.table(), demo.CATALOG, name="a synthetic hiring table")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 980, "height": 800})
        page.set_content(str(audit.render("html")))
        height = page.evaluate("document.querySelector('#summary').getBoundingClientRect().bottom")
        clip = {"x": 0, "y": 0, "width": 980, "height": height + 16}
        page.screenshot(path=Path(__file__).with_name("report.png"), full_page=True, clip=clip)
