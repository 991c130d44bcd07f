"""JUnit XML. Only a result that meets its limit is a passed test; one that is undecided or unjudged is skipped."""

import re
from typing import NamedTuple

import fairquality as fq
from fairquality import toolkit as tk

w = tk.wording
TAGS = {"fail": "failure", "error": "error", "inconclusive": "skipped", "info": "skipped", "not_assessed": "skipped"}


class Case(NamedTuple):
    name: str
    verdict: "tk.Verdict"
    text: str
    warns: bool

    @property
    def tag(self) -> str | None:
        return "skipped" if self.warns and self.verdict == "pass" else TAGS.get(self.verdict)


def _case(result: fq.Result) -> Case:
    value = w.value_of(result) + (f" ({w.span(result.interval)})" if result.interval else "")
    limit = f"The limit is {w.limit_of(result.limit)}." if result.limit else None
    return Case(
        w.title_of(result),
        result.effect if result.is_warning else result.verdict,
        " ".join(
            filter(
                None,
                [
                    f"The value is {value}.",
                    limit,
                    w.real_gap(result),
                    result.reason,
                    result.summary,
                    *w.caveats_of(result),
                ],
            )
        ),
        result.is_warning,
    )


def _safe(text: str) -> str:
    return re.sub("[\ud800-\udfff\ufffe\uffff]", "\ufffd", tk.printable(text))  # XML cannot hold these


@fq.report_format("xml")
def junit(report: fq.Report) -> str:
    from xml.etree import ElementTree as ET

    suites = {name: [_case(r) for check in checks for r in check.results] for name, checks in report.sections.items()}
    if requirements := report.audit.requirements:
        suites["requirements"] = [
            Case(f"{r.clause or r.id} {r.title}", r.verdict, f"Evidence: {r.status}.", r.warns) for r in requirements
        ]

    def counts(cases: list[Case]) -> dict[str, str]:
        tags = [case.tag for case in cases]
        totals = {"failures": "failure", "errors": "error", "skipped": "skipped"}
        return {"tests": str(len(cases)), **{name: str(tags.count(tag)) for name, tag in totals.items()}}

    everything = [case for cases in suites.values() for case in cases]
    root = ET.Element("testsuites", counts(everything), name=_safe(report.audit.title))
    for name, cases in suites.items():
        suite = ET.SubElement(root, "testsuite", counts(cases), name=_safe(name))
        for case in cases:
            element = ET.SubElement(suite, "testcase", name=_safe(case.name), classname=_safe(f"fairquality.{name}"))
            if tag := case.tag:
                ET.SubElement(element, tag, message=_safe(f"{w.verdict_of(case.verdict, case.warns)[1]}. {case.text}"))
    ET.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ET.tostring(root, encoding="unicode") + "\n"
