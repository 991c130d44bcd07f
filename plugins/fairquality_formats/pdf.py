"""PDF, printed from the HTML report."""

import logging
import re

import fairquality as fq
from fairquality import toolkit as tk

NOTICE = (
    "No font on the machine that made this PDF has some of the characters in it. Each is written as its Unicode "
    "number, such as [U+5973]. The HTML report shows them, and so will a PDF made where a suitable font is installed."
)


class _MissingCharacters(logging.Handler):
    """WeasyPrint draws a box for a character that no font has, and says so only in its log."""

    def __init__(self) -> None:
        super().__init__()
        self.found: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if code := re.search(r"\.notdef.*\(U\+(\w+)\)$", record.getMessage(), re.DOTALL):
            self.found.add(chr(int(code[1], 16)))


@fq.report_format("pdf", pages=True)
def pdf(report: fq.Report | fq.Page) -> bytes:
    html = tk.html_of(report)
    printed, missing = _printed(html)
    if not missing:
        return printed
    spelled = html.translate({ord(character): f"[U+{ord(character):04X}]" for character in missing})
    return _printed(spelled.replace("<body>", f'<body><p class="soft">{NOTICE}</p>', 1))[0]


def _printed(html: str) -> tuple[bytes, set[str]]:
    try:
        from weasyprint import HTML
        from weasyprint.urls import URLFetcher
    except (ImportError, OSError):
        raise fq.InputError("PDF needs WeasyPrint and the Pango library. In a clone: pip install '.[pdf]'") from None
    log, missing = logging.getLogger("weasyprint"), _MissingCharacters()
    level = log.level
    log.setLevel(min(log.getEffectiveLevel(), logging.WARNING))
    log.addHandler(missing)
    try:
        # A logo or a template must not make it read a file or a URL.
        page = HTML(string=html, url_fetcher=URLFetcher(allowed_protocols=["data"]))
        return bytes(page.write_pdf()), missing.found
    finally:
        log.removeHandler(missing)
        log.setLevel(level)
