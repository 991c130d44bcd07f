"""From a measure of any kind that compares groups to the groups' totals."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from fairquality.basics.errors import InputError
from fairquality.needs.outcomes import Crossing, by_cell
from fairquality.needs.table import Rule, Table
from fairquality.needs.tally import Floats, Ints
from fairquality.query.parsing import both
from fairquality.register.entries import Measure
from fairquality.stats.drawn import Drawn
from fairquality.stats.estimates import Range
from fairquality.stats.sums import Fraction, Sums
from fairquality.stats.totals import Totals, Trait

Part = tuple[str | None, Sums, list[Trait]]


async def totals_of(table: Table, measure: Measure, **params: Any) -> Totals:
    """By `table.by`, as if all rows were independent."""
    if not measure.meta.is_estimate:
        raise InputError(f"{measure.name} is not a rate, or another measure that gives each group a value.")
    phrase = measure.meta.phrase or measure.name.replace("_", " ")
    if measure.meta.kind == "rate":
        return await fractions_of(table, measure, **params)
    if measure.meta.kind == "statistic":
        crossing = await measure.need.cross(table)
        return replace(_assembled(crossing, _statistics(measure, crossing, params)), phrase=phrase)
    totals: Totals = await measure(await measure.need.gather(table), **params)
    parts = {name: replace(part, range=_range_of(measure)) for name, part in totals.parts.items()}
    return replace(totals, parts=parts, phrase=totals.phrase or phrase)


async def fractions_of(table: Table, rate: Measure, **params: Any) -> Totals:
    """A rate's numerators and denominators, by `table.by`."""
    if rate.meta.kind != "rate":
        raise InputError(f"{rate.name} is not a rate.")
    crossing = await rate.need.cross(table)
    return _assembled(crossing, _rates(rate, crossing, params))


async def of_rule(table: Table, rule: Rule) -> Totals:
    met, assessed = table.bound(rule)
    tally = await table.tally_bound(table.by, [], list(map(table.dataset.people, (met, assessed))))
    a, b = (np.tile(tally.total(sums), (3, 1)) for sums in tally.sums)
    return Totals.of(tally, Fraction.of(a, b), [Trait(_one_if(met), assessed)])


def _assembled(crossing: Crossing, parts: Iterator[Part]) -> Totals:
    tally, found = crossing.tally, list(parts)
    return Totals(
        groupings=tally.groupings,
        codes=tally.codes,
        size=tally.size,
        usable=crossing.usable,
        ungrouped=tally.ungrouped,
        parts={name: sums for name, sums, _ in found},
        traits={name: traits for name, _, traits in found},
        lost=Fraction.of(*weights) if (weights := crossing.weights) else None,
    )


def _rates(rate: Measure, crossing: Crossing, params: dict[str, Any]) -> Iterator[Part]:
    counted = rate.need.cells_of(rate, crossing, params)
    for category, cube in crossing.cubes.items():
        for name, cells in counted.items():
            sums = Fraction(cells @ by_cell(cube))
            yield ", ".join(filter(None, [category, name])) or None, sums, [_share(crossing, category, *cells)]


def _statistics(statistic: Measure, crossing: Crossing, params: dict[str, Any]) -> Iterator[Part]:
    statistic.need.try_statistic(statistic, crossing, params)
    for category, cube in crossing.cubes.items():
        layers, shape = by_cell(cube), cube.shape[1:-1]

        def function(cells: Ints, weights: Floats, shape: tuple[int, ...] = shape) -> Floats:
            with np.errstate(all="ignore"):  # 0 / 0 is how a statistic says that it has no value
                values = statistic(statistic.need(weights.reshape(*shape, weights.shape[1]), crossing), **params)
            return np.asarray(values, dtype=np.float64)

        cells = np.arange(layers.shape[1])
        sums = Drawn(layers, function, cells, range=_range_of(statistic))
        # Which cells a statistic leans on is not known, so each of them is a trait, and so is each half's split.
        everyone, first_half = np.ones(len(cells)), cells < len(cells) / 2
        traits = [_share(crossing, category, cells == cell, everyone) for cell in cells]
        traits += [_share(crossing, category, half & (cells % 2 == 1), half) for half in (first_half, ~first_half)]
        yield category, sums, [*traits, _share(crossing, category, np.isin(cells, cells[[0, -1]]), everyone)]


def _share(crossing: Crossing, category: str | None, counted: Any, among: Any) -> Trait:
    """The share of some cells among others. Both are marked by 1 for a cell that is in them."""
    sides = [(f"NOT ({outcome})", outcome) for outcome in crossing.conditions[category]]
    cells = [both(*combination) for combination in product(*sides)]

    def any_of(chosen: Any) -> str:
        return " OR ".join(f"({cell})" for cell, is_in in zip(cells, chosen, strict=True) if is_in) or "FALSE"

    weight = crossing.weight
    return Trait(_one_if(any_of(counted)), both(any_of(among), weight and f"{weight} > 0"), weight)


def _one_if(condition: str | None) -> str:
    return f"CASE WHEN {condition} THEN 1.0 ELSE 0.0 END"


def _range_of(measure: Measure) -> Range:
    low, high = measure.meta.range
    return -math.inf if low is None else low, math.inf if high is None else high
