"""The sizes of the groups, and the combinations that are possible."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import prod
from typing import Self

import numpy as np

from fairquality.basics.errors import InputError, Undefined
from fairquality.catalog.model import Declaration
from fairquality.needs.grouping import Grouping
from fairquality.needs.table import Need, Table
from fairquality.needs.tally import Ints
from fairquality.results.judging import Value
from fairquality.results.model import Group, Key, Rows

Pattern = tuple[frozenset[int] | None, ...]
"""For each column, the values that it matches, or None for any."""
_LISTED = 5000


@dataclass(frozen=True)
class Counts(Need):
    """The combinations of the `by` columns that occur. Rows outside a declared domain are left out."""

    grouped = True

    by: tuple[str, ...]
    n: Ints
    """The people in each group."""
    codes: Ints
    """For each group, the place of its value in each column's domain."""
    domains: list[list[str]]
    """Each column's declared values or bins, else the values seen, in order."""
    declared: list[Declaration]
    left_out: int
    impossible: tuple[Pattern, ...] = ()

    @classmethod
    async def gather(cls, table: Table) -> Self:
        tally = await table.tally()
        codes, domains, patterns = tally.codes.copy(), [], _patterns(table, tally.groupings)
        places = []
        for index, grouping in enumerate(tally.groupings):
            domain = list(range(grouping.declared or grouping.missing))
            if (codes[:, index] == grouping.missing).any():
                domain.append(grouping.missing)
            places.append(np.full(len(grouping.names), -1))
            places[-1][domain] = range(len(domain))
            codes[:, index] = places[-1][codes[:, index]]
            domains.append([grouping.names[code] for code in domain])
        impossible = tuple(
            tuple(v if v is None else frozenset(p[list(v)].tolist()) - {-1} for v, p in zip(rule, places, strict=True))
            for rule in patterns
        )
        inside = (codes >= 0).all(axis=1)
        for rule in impossible:
            inside &= ~np.all([np.isin(codes[:, i], list(v)) for i, v in enumerate(rule) if v is not None], axis=0)
        if not inside.any():
            raise Undefined(f"No row has a value of {' and '.join(table.by)} that can be counted.")
        left_out = tally.ungrouped + int(tally.size[~inside].sum())
        declared = [table.column(name).declared for name in table.by]
        return cls(table.by, tally.size[inside], codes[inside], domains, declared, left_out, impossible)

    def key(self, codes: Sequence[int]) -> Key:
        return tuple(domain[code] for domain, code in zip(self.domains, codes, strict=True))

    @cached_property
    def keys(self) -> list[Key]:
        return list(map(self.key, self.codes.tolist()))

    @cached_property
    def possible(self) -> int:
        """K: the product of the domains' sizes, less the impossible combinations. The grid is never built."""

        @cache
        def count(depth: int, rules: tuple[Pattern, ...]) -> int:
            if not rules:
                return prod(map(len, self.domains[depth:]))
            if depth == len(self.domains):
                return 0
            return sum(count(depth + 1, _still(rules, depth, code)) for code in range(len(self.domains[depth])))

        return count(0, self.impossible)

    def absent(self) -> Iterator[Key]:
        """The possible combinations that no row has, in order."""
        present = set(map(tuple, self.codes.tolist()))

        def walk(start: tuple[int, ...], rules: tuple[Pattern, ...]) -> Iterator[Key]:
            depth = len(start)
            if any(all(values is None for values in rule[depth:]) for rule in rules):
                return
            if depth == len(self.domains):
                yield from [] if start in present else [self.key(start)]
                return
            for code in range(len(self.domains[depth])):
                yield from walk((*start, code), _still(rules, depth, code))

        return walk((), self.impossible)

    def describe(self, found: Value) -> Value:
        total, order = int(self.n.sum()), np.argsort(self.n, kind="stable")
        shown = np.sort(order if len(order) <= _LISTED else np.r_[order[: _LISTED // 2], order[-_LISTED // 2 :]])
        groups = [
            Group(
                key=self.key(self.codes[index]),
                n=self.n[index].item(),
                size=self.n[index].item(),
                value=self.n[index].item() / total,
                details={name: values[index] for name, values in found.each.items()},
            )
            for index in shown
        ]
        unlisted = {"groups_not_listed": len(order) - _LISTED} if len(order) > _LISTED else {}
        return replace(
            found,
            rows=found.rows or Rows(used=total, left_out=self.left_out),
            groups=found.groups or groups,
            group_kind=found.group_kind if found.groups else "size",
            lists_all_groups=not unlisted,
            details={**found.details, **unlisted},
        )


def _still(rules: tuple[Pattern, ...], depth: int, code: int) -> tuple[Pattern, ...]:
    """The patterns that still match once this column has this value."""
    return tuple(rule for rule in rules if (values := rule[depth]) is None or code in values)


def _patterns(table: Table, groupings: Sequence[Grouping]) -> list[Pattern]:
    def codes(grouping: Grouping, names: Sequence[str]) -> frozenset[int]:
        found = {name: grouping.find(name) for name in names}
        for name, code in found.items():
            if code is None and grouping.declared:
                raise InputError(f"`impossible` names '{name}', which is not a declared value of '{grouping.column}'.")
        return frozenset(code for code in found.values() if code is not None)

    return [
        tuple(codes(g, rule[g.column]) if g.column in rule else None for g in groupings)
        for rule in table.dataset.impossible
        if rule and set(rule) <= set(table.by)
    ]
