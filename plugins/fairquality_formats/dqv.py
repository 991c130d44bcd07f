"""The W3C Data Quality Vocabulary, as JSON-LD: the results of an audit, or the register."""

import json
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import fairquality as fq
from fairquality import toolkit as tk

OURS = "urn:fairquality:"
CONTEXT = {
    "dqv": "http://www.w3.org/ns/dqv#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "dcat": "http://www.w3.org/ns/dcat#",
    "dct": "http://purl.org/dc/terms/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "fq": OURS + "term:",
}
Node = dict[str, Any]


def _link(kind: str, name: str) -> Node:
    return {"@id": f"{OURS}{kind}:{quote(name, safe='')}"}


def _double(value: float | None) -> Node | None:
    return None if value is None else {"@type": "xsd:double", "@value": repr(float(value))}


def _metrics(measures: list[tk.Metadata]) -> Iterator[Node]:
    for name in dict.fromkeys(meta.characteristic for meta in measures):
        yield _link("dimension", name) | {"@type": "dqv:Dimension", "skos:prefLabel": name}
    for meta in measures:
        yield _link("measure", meta.name) | {
            "@type": "dqv:Metric",
            "skos:prefLabel": meta.title,
            "skos:notation": meta.id,
            "skos:definition": meta.description,
            "dqv:expectedDataType": {"@id": "xsd:double"},
            "dqv:inDimension": _link("dimension", meta.characteristic),
            **{f"fq:{key}": getattr(meta, key) for key in ("function", "standard", "basis", "source", "version")},
        }


def _measurements(audit: Any) -> Iterator[Node]:
    tables = {None: audit.data, **audit.tables}
    for about in tables.values():
        yield _link("data", about.fingerprint) | {"@type": "dcat:Dataset", "dct:title": about.name}
    for r in (result for result in audit.results if result.verdict != "not_assessed"):
        low, high = r.interval or (None, None)
        numbers = {"low": low, "high": high, **dict(r.quotient or {})}
        numbers |= r.limit.model_dump(include={"min", "max"}) if r.limit else {}
        yield {
            "@type": "dqv:QualityMeasurement",
            "dqv:isMeasurementOf": _link("measure", r.measure),
            "dqv:computedOn": _link("data", tables[r.table].fingerprint),
            "dqv:value": _double(r.value),
            "dct:created": {"@type": "xsd:dateTime", "@value": audit.created},
            "fq:check": r.id,
            "fq:by": list(r.by),
            "fq:within": r.within and json.dumps(r.within, ensure_ascii=False),
            "fq:parameters": json.dumps(r.params, ensure_ascii=False),
            **{f"fq:{key}": getattr(r, key) for key in ("column", "verdict", "reason", "title", "owner", "severity")},
            "fq:own": json.dumps(r.own, ensure_ascii=False) if r.own else None,
            **{f"fq:{key}": _double(number) for key, number in numbers.items()},
        }
    for requirement in audit.requirements:
        about = requirement.model_dump(include={"clause", "title", "status", "verdict"})
        yield (
            _link("requirement", requirement.id)
            | {"@type": "fq:Requirement"}
            | {f"fq:{k}": v for k, v in about.items()}
        )


@fq.report_format("jsonld", register=True)
def dqv(subject: fq.Report | fq.Register) -> str:
    if isinstance(subject, fq.Register):
        nodes = list(_metrics([entry.meta for entry in subject.measures]))
    else:
        nodes = [*_metrics(list(subject.audit.measures.values())), *_measurements(subject.audit)]
    graph = [{key: value for key, value in node.items() if value not in (None, [])} for node in nodes]
    return json.dumps({"@context": CONTEXT, "@graph": graph}, indent=1, ensure_ascii=False) + "\n"
