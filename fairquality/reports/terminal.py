"""The short summary for a terminal."""

import shutil
import textwrap

import typer

from fairquality.basics.text import printable
from fairquality.reports import wording as w
from fairquality.reports.report import Report
from fairquality.results.model import Verdict

_COLOURS: dict[Verdict, str] = {"error": "red", "fail": "red", "inconclusive": "yellow", "pass": "green"}


def wrapped(text: str, first: str = "", indent: int | None = None) -> str:
    width = min(100, max(40, shutil.get_terminal_size().columns))
    later = " " * (len(first) if indent is None else indent)
    return textwrap.fill(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
        break_long_words=False,
    )


def summary(report: Report) -> str:
    def loud(text: str, verdict: Verdict) -> str:
        return typer.style(wrapped(text, indent=2), bold=True, fg=_COLOURS.get(verdict))

    audit = report.audit
    lines = [typer.style(wrapped(audit.title), bold=True)]
    lines += [wrapped(text, f"  {name:<14}") for name, text in report.subject.items()]
    lines += [
        "",
        loud(f"{w.verdict_of(audit.verdict, audit.only_warns)[1].upper()}. {report.conclusion}", audit.verdict),
    ]
    for finding in report.findings:
        lines += [
            "",
            loud(f"{w.MARKS[finding.verdict]} {finding.headline}", finding.verdict),
            wrapped(finding.text, "  "),
        ]
    lines += ["", wrapped(audit.report.notice)] if audit.report.notice else []
    unjudged = [
        f"{w.title_of(r)}: {w.value_of(r)}" for r in audit.results if r.verdict == "info" and len(audit.results) <= 20
    ]
    for title, items in (
        ("Without a limit", unjudged),
        ("Not assessed", report.unassessed_in_brief),
        ("Notes", audit.data.notes),
        ("Next", report.next_steps),
    ):
        shown = list(items[: 20 if items is unjudged else 5])
        if len(items) > len(shown):
            shown.append(f"and {len(items) - len(shown):,} more in the report")
        lines += ["", typer.style(title, bold=True), *(wrapped(item, "  - ") for item in shown)] if items else []
    return "\n".join([*lines, "", f"Results: {report.tally}"])
