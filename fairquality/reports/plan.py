"""One plan of rows to collect, from all the results that ask for some."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from fairquality.reports.wording import who
from fairquality.results.model import AuditFile

Pattern = frozenset[tuple[str, str]]


class Step(NamedTuple):
    who: str
    rows: int | None
    """None if the number would reveal a small group's size."""


def collection_plan(record: AuditFile) -> list[Step]:
    """Rows of a narrow group also count towards each wider one. The widest groups come first."""
    needs: dict[Pattern, int] = {}
    names: dict[Pattern, str] = {}
    for result in record.results:
        asked = () if result.within or result.table or result.own else result.rows_needed
        # A value that nearly touches its limit asks for millions, which is no plan.
        within_reach = sum(need.rows or 0 for need in asked) <= max(10_000, 3 * record.data.people)
        for need in asked if within_reach else ():
            pattern = frozenset(pair for pair in zip(result.by, need.key, strict=True) if pair[1] != "*")
            needs[pattern] = max(need.rows or 0, needs.get(pattern, 0))
            names[pattern] = who(result.by, need.key) if pattern else "any group"
    planned: Counter[Pattern] = Counter()
    steps = {}
    for pattern in sorted(needs, key=len, reverse=True):
        rows = max(0, needs[pattern] - planned[pattern])
        if rows or not needs[pattern]:
            steps[pattern] = Step(names[pattern], rows or None)
        for size in range(min(len(pattern), 4)):
            planned.update(dict.fromkeys(map(frozenset, combinations(pattern, size)), rows))
    return [steps[p] for p in sorted(steps, key=lambda p: (len(p), -(steps[p].rows or 0), steps[p].who))]
