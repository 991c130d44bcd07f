"""The HTML report: one file, with no script and no request."""

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup, escape

from fairquality.basics.errors import InputError
from fairquality.basics.text import printable
from fairquality.reports import charts, wording
from fairquality.reports.page import Page
from fairquality.reports.report import Report
from fairquality.results.model import name_of, worst

if TYPE_CHECKING:
    from jinja2 import Environment


def _safe_text(value: Any) -> Any:
    if isinstance(value, str) and not isinstance(value, Markup):
        return "\n".join(map(printable, value.split("\n")))
    return "" if value is None else value


def _prose(text: str) -> Markup:
    """A sentence in which `this` is code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(_safe_text(text)))))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_safe_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = _prose
    environment.globals |= {
        "w": wording,
        "charts": charts,
        "name_of": name_of,
        "worst": worst,
    }
    return environment


def html_of(report: Report | Page) -> str:
    if isinstance(report, Page):
        return _environment().get_template("page.html").render(title=report.title, page=report)
    names = {"title": report.audit.title, "report": report, "audit": report.audit, "grids": charts.grids(report.audit)}
    blocks = report.branding.blocks
    if blocks is None:
        return _environment().get_template("report.html").render(names)
    try:
        start = "" if re.search(r"{%-?\s*extends", blocks) else '{% extends "report.html" %}'
        return _environment().from_string(start + blocks).render(names)
    except InputError:
        raise
    except Exception as error:
        line = f", line {error.lineno}" if hasattr(error, "lineno") else ""
        raise InputError(f"{report.branding.template}{line}: {error}.") from None
