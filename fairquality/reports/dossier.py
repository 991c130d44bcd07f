"""A compliance catalog's requirements, as a report shows them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from fairquality.reports import wording as w
from fairquality.results.figures import Listing, Row
from fairquality.results.model import SEVERITY, Assessment, AuditFile, Group, Item, Result, name_of

_MOST_ROWS = 500


@dataclass(frozen=True)
class Dossier:
    audit: AuditFile

    @property
    def standing(self) -> str:
        counts = Counter(requirement.status for requirement in self.audit.requirements)
        return ", ".join(f"{counts[s]} {s}" for s in ("measured", "declared", "missing") if counts[s])

    @property
    def open(self) -> list[Assessment]:
        """Those that need evidence that is not there."""
        return [r for r in self.audit.requirements if any(item.status == "missing" for item in r.evidence)]

    @property
    def published(self) -> list[Result]:
        """The ratios that a requirement prints group by group."""
        shown = ((r, item) for r in self.audit.requirements if r.show == "groups" for item in r.evidence)
        return [result for r, item in shown for result in self.results(r, item) if self._has_ratios(result)]

    def _has_ratios(self, result: Result) -> bool:
        """Whether it sets the lowest group against the highest, as a share."""
        synthesis = self.audit.syntheses.get(result.synthesis or "")
        return bool(synthesis and synthesis.better == "higher" and synthesis.extremes_only)

    def results(self, requirement: Assessment, item: Item) -> list[Result]:
        own = (r for r in self.audit.results if r.id == item.name and (requirement.splits or not r.table))
        return [result for result in own if result.verdict != "not_assessed"] if item.kind == "check" else []

    def describe(self, requirement: Assessment, item: Item) -> str:
        """What one piece of evidence says."""
        if item.statement:
            who = " on ".join(map(str, filter(None, [item.statement.by, item.statement.date])))
            in_place = "" if item.kind == "declaration" else "Not measured. In its place: "
            wrong = item.note if item.status == "missing" else None
            return " ".join(filter(None, [in_place + str(item.statement.text), who and f"({who})", wrong]))
        if item.status == "missing":
            return item.note or f"Answer it under `declarations`, as {item.name}."
        if item.kind == "table":
            table = next(about for name, about in self.audit.tables.items() if name.lower() == item.name.lower())
            return f"{table.name}, {w.counted(table.rows, 'record')}."
        results = sorted(self.results(requirement, item), key=lambda result: SEVERITY.index(result.effect))
        limit = w.limit_of(results[0].limit)
        shown = [w.qualified(w.value_of(result, 3), w.scope_of(result)) for result in results]
        return w.first_of(shown, 4) + (f". Limit: {limit}." if limit else ".")

    def tables(self, requirement: Assessment) -> list[Listing]:
        results = [result for item in requirement.evidence for result in self.results(requirement, item)]
        if requirement.show == "groups":
            return [self._groups(result) for result in results if result.groups]
        return list(self._columns(results)) if requirement.show else []

    def _groups(self, result: Result) -> Listing:
        rows = [
            (name_of(g.key), *["withheld"] * 4)
            if g.n is None
            else (
                name_of(g.key),
                w.number(g.n),
                w.number(g.count) if g.count is not None else "",
                w.number(g.value) if result.group_kind == "number" else w.percent(g.value, 1),
                "left out" if g.excluded else _ratio(g, result),
            )
            for g in result.groups[:_MOST_ROWS]
        ]
        title = f"{self.audit.measures[result.measure].title}, {w.scope_of(result)}."
        if all(group.size is not None for group in result.groups):
            known, used = (sum(getattr(g, size) or 0 for g in result.groups) for size in ("size", "n"))
            undecided = 0 if result.is_stratum else self.audit.about(result).undecided_rows
            title += f" People of unknown category: {result.rows.used + result.rows.left_out - undecided - known:,}."
            if known > used:
                title += f" Of known category, but with no outcome: {known - used:,}."
        if len(result.groups) > _MOST_ROWS:
            title += f" The first {_MOST_ROWS} groups."
        has_ratios = self._has_ratios(result)
        counted = self.audit.measures[result.measure].wording
        header = "Category", "People", counted.event.capitalize() if counted and "{" not in counted.event else "Counted"
        return Listing(
            title=title,
            header=(*header, "Rate", "Impact ratio")[: 5 if has_ratios else 4],
            items=tuple(Row(cells=row[: 5 if has_ratios else 4]) for row in rows),
        )

    def _columns(self, results: list[Result]) -> Iterator[Listing]:
        cells: dict[str, dict[str, str]] = {}
        for result in (result for result in results if result.column and not (result.by or result.within)):
            heading = self.audit.measures[result.measure].title + (f" in {result.table}" if result.table else "")
            cells.setdefault(str(result.column), {})[heading] = w.value_of(result, 3)
        header = list(dict.fromkeys(heading for row in cells.values() for heading in row))
        declared = self.audit.catalog.resolved.get("data", {}).get("columns", {})
        rows = (
            Row(cells=(name, w.detail(declared.get(name, {})), *(row.get(heading, "") for heading in header)))
            for name, row in list(cells.items())[:_MOST_ROWS]
        )
        yield Listing(title="Columns", header=("Column", "Declared", *header), items=tuple(rows))


def _ratio(group: Group, result: Result) -> str:
    highest = max((other.value or 0 for other in result.groups if not other.excluded), default=0)
    if result.withheld or group.value is None or highest <= 0:
        return "withheld" if result.withheld else "undefined"
    ratio = group.value / highest
    # Rounding must not carry a ratio up to four fifths, or to parity.
    texts = (f"{ratio:.{places}f}" for places in range(3, 12))
    return next(
        (text for text in texts if float(text) not in (0.8, 1) or abs(float(text) - ratio) < 1e-11), repr(ratio)
    )
