"""The two formats that the core provides, as a plugin like any other."""

from fairquality.register.decorators import report_format
from fairquality.reports.html import html_of
from fairquality.reports.page import Page
from fairquality.reports.report import Report


@report_format("html", pages=True)
def html(report: Report | Page) -> str:
    return html_of(report)


@report_format("json", pages=True)
def audit_file(report: Report | Page) -> str:
    return (report if isinstance(report, Page) else report.exact).model_dump_json(indent=1) + "\n"
