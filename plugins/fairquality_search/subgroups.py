"""The search for the conjunction of values whose rate, or other estimate, departs most from the other rows'."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb, prod
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_search import ranking
from fairquality_search.cells import Cells, Subgroups
from fairquality_search.ranking import Found

LISTED = 5
MOST_COMBINATIONS = 20_000
_FEW_CELLS = 200_000
_MOST_TERMS = 2_000_000


class Searched(fq.Groups):
    at_once = True


def _subsets(columns: Sequence[int], depth: int) -> Iterator[tuple[int, ...]]:
    return (subset for size in range(1, depth + 1) for subset in combinations(columns, size))


def _crossings(sizes: Sequence[int], people: int, depth: int, few_cells: int) -> list[tuple[int, ...]]:
    """Sets of columns with few cells each, such that any `depth` columns are together in one."""
    if min(prod(sizes), people) <= few_cells:
        return [tuple(range(len(sizes)))]
    blocks: list[list[int]] = []
    for column in np.argsort(sizes, kind="stable").tolist():
        if not blocks or prod(sizes[c] for c in [*blocks[-1], column]) ** depth > few_cells / 5:
            blocks.append([])
        blocks[-1].append(column)
    return [
        tuple(sorted(c for block in chosen for c in block)) for chosen in combinations(blocks, min(depth, len(blocks)))
    ]


@dataclass(frozen=True)
class Search:
    table: fq.Table
    measure: tk.Measure
    params: Mapping[str, Any]
    least_effects: Mapping[str | None, fq.Floats]
    """The design effects of the whole table. A cell's own would miss that one person's rows can be in several."""
    depth: int
    sizes: list[int]
    """The number of values in each column."""

    @property
    def _few_cells(self) -> int:
        """Other estimates have many more sums than a rate has."""
        return _FEW_CELLS if self.measure.meta.kind in ("rate", "statistic") else _FEW_CELLS // 50

    async def cells(self, columns: tuple[int, ...]) -> dict[str | None, Cells]:
        # A row that lacks one column still belongs to the subgroups of the others.
        table = self.table.grouped_by([self.table.by[column] for column in columns], keep_missing=True)
        found = await tk.totals_of(table, self.measure, **self.params)
        effects = await tk.design_effects(table, found, are_cells=True)
        found = found.loosened({name: np.maximum(own, self.least_effects[name]) for name, own in effects.items()})
        missing = [-1 if self.table.keep_missing else grouping.missing for grouping in found.groupings]
        codes, size = np.ascontiguousarray(found.codes.T), found.size.astype(float)
        return {name: Cells(columns, codes, missing, sums, size) for name, sums in found.parts.items()}

    async def families(self, people: int) -> list[tuple[str | None, Subgroups]]:
        crossings = _crossings(self.sizes, people, self.depth, self._few_cells)
        homes = {subset: columns for columns in crossings for subset in _subsets(columns, self.depth)}
        each = replace(self, table=replace(self.table, most_terms=self.table.most_terms // len(crossings)))
        cells = dict(zip(crossings, await fq.together(map(each.cells, crossings)), strict=True))
        return [(part, c.subgroups(subset)) for subset, home in homes.items() for part, c in cells[home].items()]

    async def distinct(self, leaders: list[Found], people: int, alpha: float) -> list[Found]:
        """The best, then those that still stand out once the rows of the better ones are set aside."""
        chosen, columns = leaders[:1], set(leaders[0].subgroups.columns)
        for leader in (leader for leader in leaders if leader.low > 0):
            if min(people, prod(self.sizes[c] for c in columns | set(leader.subgroups.columns))) <= self._few_cells:
                columns |= set(leader.subgroups.columns)
        part = chosen[0].part
        everyone = rest = (await self.cells(tuple(sorted(columns))))[part]
        while chosen[0].low > 0 and len(chosen) < LISTED:
            rest = rest.without(chosen[-1].subgroups.columns, chosen[-1].subgroups.codes[chosen[-1].index].tolist())
            ranked = ranking.leaders([(part, rest.subgroups(s)) for s in _subsets(rest.columns, self.depth)], alpha)
            if not ranked or ranked[0].low <= 0:
                break
            best, whole = ranked[0], everyone.subgroups(ranked[0].subgroups.columns)
            index = (whole.codes == best.subgroups.codes[best.index]).all(axis=1).argmax()
            chosen.append(Found(part, whole, int(index), alpha))
        return [chosen[0], *sorted((found for found in chosen[1:] if found.low > 0), key=lambda found: -found.evidence)]


@fq.measure(
    title="Worst subgroup",
    characteristic="fairness",
    function="|value of the subgroup with the strongest evidence − value of all other rows|",
    better="lower",
    range=(0, None),
    target_entities="decisions about records, by conjunctions of values",
    stages="data use",
    method="Rank every conjunction by its likelihood ratio, with bounds corrected for their number (Bonferroni).",
    misleads="It searches only the columns given, and a column that is a fair ground for the decision will come first.",
    advice="Find out why this subgroup is treated differently, and add it to the catalog as a check.",
)
async def worst_subgroup(
    table: Searched,
    *,
    rate: str | None = None,
    params: dict[str, Any] | None = None,
    depth: Annotated[int, Field(ge=1, le=6)] = 3,
    cover_rows: Annotated[int, Field(ge=1)] = 30,
) -> fq.Value:
    """Which conjunction of up to `depth` values departs most surely from everyone else?

    `rate` is any measure that gives each group a value, and `params` are its own. By default it is `independence`, or
    `label_parity` where there is no prediction.
    A limit is met only if every subgroup of `cover_rows` or more is within it. Smaller ones can still fail.
    """
    measure = table.register.measures[rate or ("independence" if table.has("prediction") else "label_parity")]
    if sum(comb(len(table.by), size) for size in range(1, depth + 1)) > MOST_COMBINATIONS:
        raise fq.InputError(f"The search is over the limit of {MOST_COMBINATIONS:,} sets of columns. Lower `depth`.")
    params = dict(tk.validate(measure.parameters, params or {}))
    table, whole = replace(table, most_terms=_MOST_TERMS), replace(table, by=())
    found: list[Any] = await fq.together([tk.totals_of(whole, measure, **params), *map(table.grouping, table.by)])
    everyone, names = found[0], [grouping.names for grouping in found[1:]]
    sizes, people = [len(values) - 1 or 1 for values in names], int(everyone.size.sum())
    search = Search(table, measure, params, await tk.design_effects(whole, everyone), depth, sizes)
    families = await search.families(people)
    searched = sum(len(subgroups.codes) for _, subgroups in families)
    if not searched:
        raise fq.Undefined("No subgroup has a value to compare with the other rows'.")
    alpha = tk.ALPHA / searched / table.siblings
    leaders = ranking.leaders(families, alpha)
    surest = max(ranking.widest(families, alpha, -1), key=lambda each: each.low)
    # A large group's slight gap has the most evidence, but must not hide a smaller group's that is surely wider.
    chosen = await search.distinct([surest, *leaders] if surest.low > leaders[0].high else leaders, people, alpha)
    first, groups = chosen[0], [_group(each, names) for each in chosen]
    # Only the truly widest subgroup matters to the far bound, so it needs no correction.
    covered = ranking.widest(families, tk.ALPHA, 1, cover_rows)
    far = max((each.high for each in covered), default=first.high if not everyone.are_rates else 1)
    event = everyone.phrase or tk.wording.event_of(measure.meta, table.favourable, first.part)
    is_sure = first.low > 0
    summary = (
        _sentence(table.by, groups[0], event)
        if is_sure
        else f"None of the {searched:,} subgroups stands out beyond chance."
    )
    is_news = len(first.subgroups.columns) > 1 or table.by[first.subgroups.columns[0]] not in table.dataset.sensitive
    return fq.Value(
        first.gap,
        (min(first.gap, max(first.low, surest.low)), max(far, first.gap, first.high if is_sure else 0)),
        reason=None if covered or everyone.are_rates else f"No subgroup has {cover_rows:,} rows.",
        reasons=await _left_out(search) if everyone.rows.left_out else (),
        summary=f"{summary} The upper bound covers each of {cover_rows:,} rows or more.",
        headline="A subgroup stands out from everyone else" if first.low > 0.01 and is_news else None,
        groups=groups,
        group_value=event,
        group_kind="share" if everyone.are_rates else "number",
        lists_all_groups=False,
        ceiling=first.sides[0].widest,
        rows=everyone.rows,
        details={"rate": measure.name, "subgroups_searched": searched, "beyond_chance": is_sure},
        unprinted=["rate"],
    )


def _sentence(by: Sequence[str], group: fq.Group, event: str) -> str:
    w, others = tk.wording, group.details["others"]
    if group.count is None:
        own, rest = f"{w.number(group.value, digits=3)} ({w.counted(group.n or 0, 'row')})", w.number(others, digits=3)
    else:
        own, rest = f"{w.percent(group.value)} ({group.count:,} of {group.n:,})", w.percent(others)
    return f"For {w.who(by, group.key)}, the {event} is {own}, against {rest} for everyone else."


async def _left_out(search: Search) -> list[tk.Reason]:
    """Why the rows with no outcome keep the search from passing: they could all be of one subgroup."""
    tables = (search.table.grouped_by([column]) for column in search.table.by)
    by_column = await fq.together(tk.totals_of(table, search.measure, **search.params) for table in tables)
    return next(filter(None, (tk.LeftOut(totals).reasons for totals in by_column)), [])


def _group(found: Found, names: list[list[str]]) -> fq.Group:
    subgroups, index, (own, others) = found.subgroups, found.index, found.sides
    codes = dict(zip(subgroups.columns, subgroups.codes[index].tolist(), strict=True))
    [low], [high] = own.bounds()
    return fq.Group(
        key=tuple(values[codes[column]] if column in codes else "*" for column, values in enumerate(names)),
        n=round(subgroups.inside.rows[0, index]),
        count=round(subgroups.inside.a[0, index]) if isinstance(subgroups.inside, tk.Fraction) else None,
        size=round(subgroups.size[index]),
        value=own.p[0],
        interval=(low, high),
        details={"others": float(others.p[0])},
    )
