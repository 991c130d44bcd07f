"""The search for the conjunction of values whose rate departs most from the other rows'."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import comb, prod
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_search.cells import Cells, Subgroups, fraction

ALPHA = 0.05
LISTED = 5
MOST_COMBINATIONS = 20_000
_FEW_CELLS = 200_000
_BLOCK_CELLS = 40_000


class Searched(fq.Groups):
    at_once = True


@dataclass(frozen=True)
class Found:
    part: str | None
    subgroups: Subgroups
    index: int
    evidence: float
    gap: float
    low: float
    high: float
    """With `low`, the bounds of the gap's size, corrected for the whole search."""


def _evidence(inside: tk.Fraction, outside: tk.Fraction) -> fq.Floats:
    """The log-likelihood ratio of two rates against one."""
    from scipy.special import rel_entr

    pooled = (inside.p * inside.n + outside.p * outside.n) / (inside.n + outside.n)
    sides = (side.n * (rel_entr(side.p, pooled) + rel_entr(1 - side.p, 1 - pooled)) for side in (inside, outside))
    return np.asarray(np.nan_to_num(sum(sides), posinf=0))


def _found(part: str | None, subgroups: Subgroups, index: int, alpha: float) -> Found:
    """The bounds are MOVER's, from exact bounds that hold for all subgroups at once."""
    both = fraction(np.stack([subgroups.inside[..., index], subgroups.outside[..., index]], axis=-1))
    low, high = tk.clopper_pearson(both.p, both.n, alpha)
    gap, down, up = both.p[0] - both.p[1], both.p - low, high - both.p
    least, most = gap - np.hypot(down[0], up[1]), gap + np.hypot(up[0], down[1])
    evidence = _evidence(*(fraction(side[..., [index]]) for side in (subgroups.inside, subgroups.outside)))
    return Found(part, subgroups, index, float(evidence[0]), gap, max(0, least, -most), min(1, max(most, -least)))


Families = Sequence[tuple[str | None, Subgroups]]


def _leaders(families: Families, alpha: float) -> list[Found]:
    """Each family's best by evidence, the best first."""
    leaders = []
    for part, subgroups in families:
        if len(subgroups.codes):
            evidence = _evidence(fraction(subgroups.inside), fraction(subgroups.outside))
            # Of two values that mirror each other, the smaller group is the news.
            best = np.lexsort((subgroups.size, -evidence.round(8)))[0]
            leaders.append((-evidence[best].round(8), len(subgroups.columns), part, subgroups, int(best)))
    return [_found(*row[2:], alpha) for row in sorted(leaders, key=lambda row: row[:2])[:50]]


def _widest(families: Families, alpha: float, side: int, min_rows: int = 0) -> list[Found]:
    """The subgroups whose gap has the greatest lower (−1) or upper (1) bound. A quick bound shortlists them."""
    from scipy.special import ndtri

    shortlist = []
    for part, subgroups in families:
        if (large := subgroups.size >= min_rows).any():
            both = fraction(subgroups.inside), fraction(subgroups.outside)
            smoothed = [(each.p * each.n + 2) / (each.n + 4) for each in both]
            error = np.sqrt(sum(p * (1 - p) / each.n for p, each in zip(smoothed, both, strict=True)))
            bound = np.where(large, np.abs(both[0].p - both[1].p) - side * ndtri(alpha / 2) * error, -np.inf)
            shortlist += [
                (-bound[index], part, subgroups, int(index)) for index in np.argsort(-bound)[:3] if large[index]
            ]
    return [_found(*row[1:], alpha) for row in sorted(shortlist, key=lambda row: row[0])[:10]]


def _subsets(columns: Sequence[int], depth: int) -> Iterator[tuple[int, ...]]:
    return (subset for size in range(1, depth + 1) for subset in combinations(columns, size))


def _crossings(sizes: Sequence[int], people: int, depth: int) -> list[tuple[int, ...]]:
    """Sets of columns with few cells each, such that any `depth` columns are together in one."""
    if min(prod(sizes), people) <= _FEW_CELLS:
        return [tuple(range(len(sizes)))]
    blocks: list[list[int]] = []
    for column in np.argsort(sizes, kind="stable").tolist():
        if not blocks or prod(sizes[c] for c in [*blocks[-1], column]) ** depth > _BLOCK_CELLS:
            blocks.append([])
        blocks[-1].append(column)
    return [
        tuple(sorted(c for block in chosen for c in block)) for chosen in combinations(blocks, min(depth, len(blocks)))
    ]


@dataclass(frozen=True)
class Search:
    table: fq.Table
    rate: tk.Measure
    depth: int
    sizes: list[int]
    """The number of values in each column."""

    async def cells(self, columns: tuple[int, ...]) -> dict[str | None, Cells]:
        # A row that lacks one column still belongs to the subgroups of the others.
        table = self.table.grouped_by([self.table.by[column] for column in columns], keep_missing=True)
        found = await fq.fractions_of(table, self.rate)
        missing = [-1 if self.table.keep_missing else grouping.missing for grouping in found.groupings]
        codes, size = np.ascontiguousarray(found.codes.T), found.size.astype(float)
        return {name: Cells(columns, codes, missing, np.array([f.a, f.b]), size) for name, f in found.parts.items()}

    async def families(self, people: int) -> list[tuple[str | None, Subgroups]]:
        crossings = _crossings(self.sizes, people, self.depth)
        homes = {subset: columns for columns in crossings for subset in _subsets(columns, self.depth)}
        cells = dict(zip(crossings, await fq.together(map(self.cells, crossings)), strict=True))
        return [(part, c.subgroups(subset)) for subset, home in homes.items() for part, c in cells[home].items()]

    async def distinct(self, leaders: list[Found], people: int, alpha: float) -> list[Found]:
        """The best, then those that still stand out once the rows of the better ones are set aside."""
        chosen, columns = leaders[:1], set(leaders[0].subgroups.columns)
        for leader in (leader for leader in leaders if leader.low > 0):
            if min(people, prod(self.sizes[c] for c in columns | set(leader.subgroups.columns))) <= _FEW_CELLS:
                columns |= set(leader.subgroups.columns)
        part = chosen[0].part
        everyone = rest = (await self.cells(tuple(sorted(columns))))[part]
        while chosen[0].low > 0 and len(chosen) < LISTED:
            rest = rest.without(chosen[-1].subgroups.columns, chosen[-1].subgroups.codes[chosen[-1].index].tolist())
            ranked = _leaders([(part, rest.subgroups(s)) for s in _subsets(rest.columns, self.depth)], alpha)
            if not ranked or ranked[0].low <= 0:
                break
            best, whole = ranked[0], everyone.subgroups(ranked[0].subgroups.columns)
            index = (whole.codes == best.subgroups.codes[best.index]).all(axis=1).argmax()
            chosen.append(_found(part, whole, int(index), alpha))
        return [chosen[0], *sorted((found for found in chosen[1:] if found.low > 0), key=lambda found: -found.evidence)]


@fq.measure(
    title="Worst subgroup",
    characteristic="fairness",
    function="|rate of the subgroup with the strongest evidence − rate of all other rows|",
    better="lower",
    range=(0, 1),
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
    depth: Annotated[int, Field(ge=1, le=6)] = 3,
    cover_rows: Annotated[int, Field(ge=1)] = 30,
) -> fq.Value:
    """Which conjunction of up to `depth` values departs most surely from everyone else?

    `rate` is any registered rate: by default `independence`, or `label_parity` where there is no prediction.
    A limit is met only if every subgroup of `cover_rows` or more is within it. Smaller ones can still fail.
    """
    measure = table.register.measures[rate or ("independence" if table.has("prediction") else "label_parity")]
    if sum(comb(len(table.by), size) for size in range(1, depth + 1)) > MOST_COMBINATIONS:
        raise fq.InputError(f"The search is over the limit of {MOST_COMBINATIONS:,} sets of columns. Lower `depth`.")
    found: list[Any] = await fq.together(
        [fq.fractions_of(table.grouped_by([]), measure), *map(table.grouping, table.by)]
    )
    everyone, names = found[0], [grouping.names for grouping in found[1:]]
    search, people = Search(table, measure, depth, [len(values) - 1 or 1 for values in names]), int(everyone.size.sum())
    families = await search.families(people)
    searched = sum(len(subgroups.codes) for _, subgroups in families)
    if not searched:
        raise fq.Undefined("No subgroup has a rate to compare with the other rows'.")
    alpha = ALPHA / searched / table.siblings
    leaders, surest = _leaders(families, alpha), max(_widest(families, alpha, -1), key=lambda each: each.low)
    # A large group's slight gap has the most evidence, but must not hide a smaller group's that is surely wider.
    leaders = [surest, *leaders] if surest.low > leaders[0].high else leaders
    chosen = await search.distinct(leaders, people, alpha)
    # Only the truly widest subgroup matters to the far bound, so it needs no correction.
    far = max((each.high for each in _widest(families, ALPHA, 1, cover_rows)), default=1)
    first, groups = chosen[0], [_group(each, names) for each in chosen]
    rest = tk.wording.percent(groups[0].details["others"])
    event = tk.wording.event_of(measure.meta, table.favourable, first.part)
    summary = (
        f"For {tk.wording.who(table.by, groups[0].key)}, the {event} is {tk.wording.percent(groups[0].value)} "
        f"({groups[0].count:,} of {groups[0].n:,}), against {rest} for everyone else."
    )
    nothing = f"None of the {searched:,} subgroups stands out beyond chance."
    is_news = len(first.subgroups.columns) > 1 or table.by[first.subgroups.columns[0]] not in table.dataset.sensitive
    return fq.Value(
        abs(first.gap),
        (min(abs(first.gap), max(first.low, surest.low)), max(far, abs(first.gap), first.high if first.low > 0 else 0)),
        reason=await _left_out(table, measure) if everyone.rows.left_out else None,
        summary=f"{summary if first.low > 0 else nothing} The upper bound covers each of {cover_rows:,} rows or more.",
        headline="A subgroup stands out from everyone else" if first.low > 0.01 and is_news else None,
        groups=groups,
        rows=everyone.rows,
        details={"rate": measure.name, "each": event, "subgroups_searched": searched, "beyond_chance": first.low > 0},
    )


async def _left_out(table: fq.Table, rate: tk.Measure) -> str | None:
    """Why the rows with no outcome keep the search from passing: they could all be of one subgroup."""
    by_column = await fq.together(fq.fractions_of(table.grouped_by([column]), rate) for column in table.by)
    return next(filter(None, (tk.LeftOut(counts).reason for counts in by_column)), None)


def _group(found: Found, names: list[list[str]]) -> fq.Group:
    subgroups, index = found.subgroups, found.index
    codes = dict(zip(subgroups.columns, subgroups.codes[index].tolist(), strict=True))
    own = fraction(subgroups.inside[..., [index]])
    low, high = tk.clopper_pearson(own.p, own.n, ALPHA)
    return fq.Group(
        key=tuple(values[codes[column]] if column in codes else "*" for column, values in enumerate(names)),
        n=round(own.b[0, 0]),
        count=round(own.a[0, 0]),
        size=round(subgroups.size[index]),
        value=own.p[0],
        interval=(low[0], high[0]),
        details={"others": float(own.p[0] - found.gap)},
    )
