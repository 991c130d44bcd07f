"""The holes in the data, in their most general form."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk

LISTED = 200
MOST_PATTERNS = 2_000_000
Pattern = tuple[tuple[int, int], ...]
"""Columns with their values, as places, in the order of the columns."""


@dataclass(frozen=True)
class Searched(fq.Need):
    grouped = at_once = True

    counts: fq.Counts
    keep_missing: bool
    groupings: list[Any]

    @classmethod
    async def gather(cls, table: fq.Table) -> Self:
        # A row that lacks one column still covers the patterns of the others.
        counts = await fq.Counts.gather(table.grouped_by(table.by, keep_missing=True))
        return cls(counts, table.keep_missing, await fq.together(map(table.grouping, table.by)))


def _uncovered(need: Searched, min_rows: int, depth: int) -> Iterator[tuple[Pattern, int]]:
    """Level by level. A pattern is tried only if all its parents are covered."""
    counts, tried = need.counts, 0
    values = [
        [c for c, name in enumerate(names) if need.keep_missing or name != tk.MISSING] for names in counts.domains
    ]
    if counts.n.sum() < min_rows:
        yield (), int(counts.n.sum())
        return
    covered: set[Pattern] = {()}
    for size in range(depth):
        people: dict[tuple[int, ...], dict[tuple[int, ...], float]] = {}
        parents, covered = covered, set()
        for parent in sorted(parents):
            for column in range(parent[-1][0] + 1 if parent else 0, len(values)):
                if (tried := tried + len(values[column])) > MOST_PATTERNS:
                    raise fq.Undefined(f"The search is over the limit of {MOST_PATTERNS:,} patterns. Set `depth`.")
                for pattern in ((*parent, (column, code)) for code in values[column]):
                    if not parents.issuperset(combinations(pattern, size)) or _is_impossible(counts, pattern):
                        continue
                    columns, codes = zip(*pattern, strict=True)
                    if columns not in people:
                        cells, place = tk.distinct_rows(counts.codes[:, columns])
                        people[columns] = dict(
                            zip(map(tuple, cells.tolist()), np.bincount(place, counts.n), strict=True)
                        )
                    if (n := round(people[columns].get(codes, 0))) < min_rows:
                        yield pattern, n
                    else:
                        covered.add(pattern)


def _is_impossible(counts: fq.Counts, pattern: Pattern) -> bool:
    fixed = dict(pattern)
    return any(all(v is None or fixed.get(column) in v for column, v in enumerate(rule)) for rule in counts.impossible)


@fq.measure(
    title="Uncovered patterns",
    characteristic="coverage",
    function="the number of patterns with fewer than `min_rows` rows, all of whose wider patterns have enough",
    better="lower",
    range=(0, None),
    target_entities="a data file's categorical columns",
    stages="data collection, data processing",
    method="Count the rows of each pattern, from one column upwards.",
    misleads="One missing value of one column is one pattern, however many combinations it empties.",
    advice="Collect the rows in the plan, or state that the data does not speak for those groups.",
)
def uncovered_patterns(
    need: Searched, *, min_rows: Annotated[int, Field(ge=1)] = 30, depth: Annotated[int, Field(ge=1)] | None = None
) -> fq.Value:
    """The most general patterns of values, of up to `depth` columns, that have too few rows."""
    counts = need.counts
    found = list(_uncovered(need, min_rows, depth or len(counts.by)))
    groups = []
    for pattern, n in islice(found, LISTED):
        codes = dict(pattern)
        key = tuple(names[codes[column]] if column in codes else "*" for column, names in enumerate(counts.domains))
        groups.append(fq.Group(key=key, n=n, size=n))
    names = [tk.wording.who(counts.by, group.key) for group in groups]
    dots = tuple(
        fq.Dot(name=name, value=g.n or 0, reveals=(g.key,)) for name, g in zip(names[:12], groups, strict=False)
    )

    def is_real(key: tk.Key) -> bool:
        return not any(name != "*" and each.is_doubtful(name) for each, name in zip(need.groupings, key, strict=True))

    needed = [tk.Shortfall(key=g.key, rows=min_rows - (g.n or 0)) for g in groups if is_real(g.key)]
    return fq.Value(
        len(found),
        summary=f"There are under {min_rows:,} rows with {tk.wording.first_of(names, 4)}."
        if found
        else f"Every pattern has {min_rows:,} rows or more.",
        groups=groups,
        figures=[fq.Dots(title="Rows of the widest uncovered patterns", items=dots, axis=(0, min_rows))],
        rows=tk.Rows(used=int(counts.n.sum()), left_out=counts.left_out),
        lists_all_groups=False,
        rows_needed=needed,
        details={"rows_needed": needed},
        unprinted=["rows_needed"],
    )
