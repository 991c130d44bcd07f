"""The two formats that the core provides, as a plugin like any other."""

from fairquality.register.decorators import report_format
from fairquality.reports.report import Report


@report_format("html")
def html(report: Report) -> str:
    from fairquality.reports.html import page

    return page(report)


@report_format("json")
def audit_file(report: Report) -> str:
    return report.exact.model_dump_json(indent=1) + "\n"
