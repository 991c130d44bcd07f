"""CSV that is safe to open in a spreadsheet: a row for each result, each of its groups, and each requirement."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import fairquality as fq
from fairquality import toolkit as tk

COLUMNS = (
    *("kind", "id", "measure", "table", "by", "column", "within", "group"),
    *("value", "low", "high", "by_chance", "n", "count", "left_out", "min", "max", "verdict", "note"),
    *("title", "owner", "severity", "own"),
)


def _rows(report: fq.Report) -> Iterator[dict[str, Any]]:
    def figures(of: fq.Result | fq.Group) -> dict[str, Any]:
        return {"value": of.value} | dict(zip(("low", "high"), of.interval or (), strict=False))

    for r in report.audit.results:
        scope = r.model_dump(include={"id", "measure", "table", "column"})
        scope |= {"by": fq.name_of(r.by), "within": tk.wording.detail(r.within or {})}
        note = " ".join(
            filter(None, ["Withheld." if r.withheld else None, r.reason, r.summary, *tk.wording.caveats_of(r)])
        )
        limit = r.limit.model_dump(include={"min", "max"}) if r.limit else {}
        own = r.model_dump(include={"title", "owner", "severity"}) | {"own": tk.wording.detail(r.own)}
        rows = {"n": r.rows.used, "left_out": r.rows.left_out, "by_chance": r.by_chance}
        yield {"kind": "result", **scope, **figures(r), **rows, **limit, "verdict": r.verdict, "note": note, **own}
        for g in r.groups:
            note = " ".join(word for word in ("withheld", "excluded") if getattr(g, word))
            yield {
                "kind": "group",
                **scope,
                **figures(g),
                "group": fq.name_of(g.key),
                "n": g.n,
                "count": g.count,
                "note": note,
            }
    for requirement in report.audit.requirements:
        note = f"{requirement.title}: {requirement.status}"
        yield {"kind": "requirement", "id": requirement.id, "verdict": requirement.verdict, "note": note}


@fq.report_format("csv")
def spreadsheet(report: fq.Report) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for row in _rows(report):
        writer.writerow({name: tk.inert(cell) if isinstance(cell, str) else cell for name, cell in row.items()})
    return "\ufeff" + text.getvalue()  # without the mark, Excel does not take it for UTF-8
