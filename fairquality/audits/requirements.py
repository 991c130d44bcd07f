"""Sets each requirement against its evidence. While any is missing, the audit cannot pass."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from fairquality.basics.errors import listed
from fairquality.catalog.model import Catalog
from fairquality.catalog.requirements import EXCLUSIONS, Requirement
from fairquality.register.entries import Metadata
from fairquality.results.model import REQUIREMENT, Assessment, Item, Result, Status, name_of, worst

META = Metadata(
    id=REQUIREMENT,
    name=REQUIREMENT,
    kind="measure",
    title="Requirement",
    description="Stands among the results for a requirement whose evidence is missing.",
    plugin="fairquality",
)


def assess(
    catalog: Catalog, results: Sequence[Result], measures: Mapping[str, Metadata], tables: Sequence[str], undecided: int
) -> tuple[list[Assessment], list[Result]]:
    """Each requirement's standing, and an inconclusive result for each that lacks evidence."""
    of_check: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        of_check[result.id].append(result)
    evidence, found, gaps = _Evidence(catalog, of_check, measures, tables, undecided), [], []
    for requirement in catalog.requirements:
        items = tuple(evidence.items(requirement))
        statuses = {item.status for item in items}
        status: Status = next((s for s in ("missing", "measured", "declared") if s in statuses), "missing")
        own = [r for name in requirement.all_checks for r in evidence.results(requirement, name)]
        if "missing" in statuses:
            reason = f"Evidence is missing: {listed(item.name for item in items if item.status == 'missing')}."
            gaps.append(Result.stand_in(requirement.id, REQUIREMENT, reason))
        verdict = worst(
            [*(r.effect for r in own), "inconclusive" if "missing" in statuses else "info" if items else "not_assessed"]
        )
        about = requirement.model_dump(include={"id", "clause", "title", "text", "show", "splits"})
        found.append(
            Assessment(**about, status=status, verdict=verdict, warns=any(r.is_warning for r in own), evidence=items)
        )
    return found, gaps


@dataclass(frozen=True)
class _Evidence:
    catalog: Catalog
    of_check: Mapping[str, list[Result]]
    measures: Mapping[str, Metadata]
    tables: Sequence[str]
    undecided: int
    """The people whom `where` cannot decide, and who are in no group's share."""

    def results(self, requirement: Requirement, check: str) -> list[Result]:
        return [result for result in self.of_check[check] if requirement.splits or not result.table]

    def items(self, requirement: Requirement) -> Iterator[Item]:
        for name in requirement.tables:
            given = name.lower() in map(str.lower, self.tables)
            present = Item(name=name, kind="table", status="measured", asks=f"The {name} set")
            yield present if given else self._in_place(present, f"Give it with --table {name}=DATA.")
        if len(self.catalog.data.sensitive) < requirement.min_sensitive:
            asks = f"At least {requirement.min_sensitive} sensitive columns"
            yield Item(name="sensitive", kind="table", status="missing", asks=asks, note="Name them with -s.")
        checks = {name: self._check(requirement, name) for name in requirement.all_checks}
        yield from (checks[name] for name in requirement.checks)
        alternatives = [checks[name] for name in requirement.any_of]
        yield from [item for item in alternatives if item.status != "missing"] or alternatives
        yield from (checks[name] for name in requirement.optional if checks[name].status != "missing")
        for name, question in requirement.declarations.items():
            yield self._declared(Item(name=name, kind="declaration", status="missing", asks=question))
        for name, question in requirement.dates.items():
            item = self._declared(Item(name=name, kind="declaration", status="missing", asks=question))
            wrong = {"status": "missing", "note": "Write the date as YYYY-MM-DD."}
            yield item if item.statement is None or _is_date(item.statement.text) else item.model_copy(update=wrong)
        if requirement.exclusions_under is not None:
            yield from self._exclusions(requirement, requirement.exclusions_under)

    def _declared(self, item: Item) -> Item:
        statement = self.catalog.declarations.get(item.name)
        given = statement and statement.is_given
        return item.model_copy(update={"status": "declared", "statement": statement}) if given else item

    def _in_place(self, item: Item, why: str | None) -> Item:
        """What cannot be had is missing, unless a declaration under its name says why it does not apply."""
        return self._declared(item.model_copy(update={"status": "missing", "note": why}))

    def _check(self, requirement: Requirement, name: str) -> Item:
        results = self.results(requirement, name)
        meta = self.measures[results[0].measure]
        status: Status = "declared" if meta.source == "declared" else "measured"
        item = Item(name=name, kind="check", status=status, asks=meta.title)
        valued = {result.table for result in results if result.value is not None}
        lacking = [result for result in results if result.table not in valued]
        if not lacking or (valued and name not in requirement.checks):
            return item
        return self._in_place(
            item, (f"In {lacking[0].table}: " if lacking[0].table else "") + (lacking[0].reason or "")
        )

    def _exclusions(self, requirement: Requirement, most: float) -> Iterator[Item]:
        shares = {
            name_of(group.key): (group.size or 0) / (result.rows.used + result.rows.left_out - self.undecided)
            for name in requirement.all_checks
            for result in self.results(requirement, name)
            for group in result.groups
            if group.excluded
        }
        item = Item(name=EXCLUSIONS, kind="declaration", status="missing", asks=f"Why are {listed(shares)} left out?")
        if large := [name for name, share in shares.items() if share >= most * (1 - 1e-12)]:
            yield item.model_copy(
                update={"note": f"Only groups under {most:.0%} may be left out, not {listed(large)}."}
            )
        elif shares:
            yield self._declared(item)


def _is_date(text: str | None) -> bool:
    try:
        return bool(date.fromisoformat((text or "").strip()))
    except ValueError:
        return False
