"""Markdown, short enough for a pull request."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import fairquality as fq
from fairquality import toolkit as tk

w = tk.wording
ROWS = 15
CELL = 3000


def _text(text: str) -> str:
    """Nothing in it is markup, a link or a mention."""
    short = tk.printable(" ".join((text if len(text) <= CELL else text[:CELL] + "…").split()))
    plain = re.sub(
        r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+]|(?<=www)\.|:(?=//|\w+:)", r"\\\g<0>", escape(short, False)
    )
    return plain.replace("@", "@&#8203;")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], most: int = ROWS) -> str:
    rows = list(rows)
    lines = [map(_text, header), ["---"] * len(header), *(map(_text, row) for row in rows[:most])]
    more = f"\n\nAnd {len(rows) - most:,} more." if len(rows) > most else ""
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + more


def _listing(listing: fq.Listing, most: int) -> Iterator[str]:
    yield _text(listing.title)
    yield _table(listing.header, (row.cells for row in listing.items), most)


def _verdict(verdict: "tk.Verdict", warns: bool = False) -> str:
    return " ".join(w.verdict_of(verdict, warns))


def _of_page(page: fq.Page) -> Iterator[str]:
    yield f"## {_text(page.title)}"
    yield (f"**{_verdict(page.verdict)}.** " if page.verdict else "") + _text(page.conclusion)
    for section in page.sections:
        listings = [figure for figure in section.figures if isinstance(figure, fq.Listing)]
        if listings or not section.figures:
            yield f"### {_text(section.title)}"
            yield from map(_text, section.text)
            yield from (block for listing in listings for block in _listing(listing, ROWS))


def _of_report(report: fq.Report) -> Iterator[str]:
    audit = report.audit
    yield f"## {_text(audit.title)}"
    yield f"**{_verdict(audit.verdict, audit.only_warns)}.** {_text(report.conclusion)}"
    yield "\n".join(f"- {name}: {_text(text)}" for name, text in report.subject.items())
    yield from map(_text, filter(None, [audit.report.notice]))
    yield from (f"**{w.MARKS[f.verdict]} {_text(f.headline)}.** {_text(f.text)}" for f in report.findings)
    if audit.requirements:
        rows = ((r.clause or r.id, r.title, r.status, _verdict(r.verdict, r.warns)) for r in audit.requirements)
        yield _table(("Clause", "Requirement", "Evidence", "Verdict"), rows, 40)
    if published := [r for r in audit.requirements if r.show == "groups"]:
        items = ((r, item) for r in audit.requirements for item in r.evidence if item.kind == "declaration")
        yield "\n".join(f"- {_text(item.asks)} {_text(report.dossier.describe(r, item))}" for r, item in items)
        yield from (block for r in published for table in report.dossier.tables(r) for block in _listing(table, 60))
    if shown := [r for verdict in ("error", "fail", "inconclusive") for r in audit.results if r.effect == verdict]:
        cells = (
            (_verdict(r.verdict), w.title_of(r), w.value_of(r, 3), w.span(r.interval), w.limit_of(r.limit))
            for r in shown
        )
        yield _table(("Verdict", "Check", "Value", "95% interval", "Limit"), cells)
    for title, lines in (
        ("Not assessed", report.unassessed_in_brief),
        ("Notes", audit.data.notes),
        ("Next", report.next_steps),
    ):
        yield from [f"**{title}**", "\n".join(f"- {_text(line)}" for line in lines[:5])] if lines else []


@fq.report_format("md", pages=True)
def markdown(report: fq.Report | fq.Page) -> str:
    return "\n\n".join(filter(None, _of_page(report) if isinstance(report, fq.Page) else _of_report(report))) + "\n"
