"""The distinct pairs of a truth and a prediction or score, with their counts by group."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairquality.basics.errors import InputError
from fairquality.basics.text import fold
from fairquality.catalog.model import Classes
from fairquality.needs.histogram import Histogram, levels_of
from fairquality.needs.outcomes import Confusion, by_cell, class_names, class_tally
from fairquality.needs.table import Table
from fairquality.needs.tally import Floats, Ints, Tally
from fairquality.query.parsing import literal
from fairquality.query.plan import together

_MOST_TERMS = 20_000_000


@dataclass(frozen=True)
class Cells:
    tally: Tally
    truth: NDArray[Any]
    predicted: NDArray[Any]
    layers: Floats
    """People, Σw and Σw², by cell and group."""
    traits: list[tuple[str, str]]
    """SQL for values in which one person's rows may be alike, each with the rows that it is of."""


async def outcome_cells(table: Table, of: str, outcome: str | None) -> Cells:
    """`of` is "prediction" or "score". The truth is the numeric column `outcome`, or else the label."""
    if outcome:
        return await _of_numbers(table, table.numeric_outcome(outcome), table.score)
    if of == "score":
        return await _of_scores(table)
    if isinstance(table.data.label, Classes):
        return await _of_classes(table)
    crossing = await Confusion.cross(table)
    label, prediction = table.outcome("label"), table.outcome("prediction")
    layers = by_cell(crossing.cubes[None])
    return Cells(
        crossing.tally, np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), layers, binary_traits(label, prediction)
    )


def binary_traits(truth: str, guess: str) -> list[tuple[str, str]]:
    both_known = f"{truth} IS NOT NULL AND ({guess}) IS NOT NULL"
    overall = [(f"({value})", both_known) for value in (truth, guess, f"({truth}) = ({guess})")]
    return [*overall, (f"({guess})", truth), (f"({guess})", f"NOT {truth}")]


async def _of_scores(table: Table) -> Cells:
    score, label = table.score, table.outcome("label")
    h = await Histogram.of(table, score, label)
    band = h.affordable_bands(copies=2)
    present, term = np.unique(2 * band[h.level] + h.positive.astype(np.int64), return_inverse=True)
    traits = [*binary_traits(label, f"{score} > {h.quantile(0.5)!r}"), (f"ABS({score} - ({label}))", "TRUE")]
    return Cells(h.tally, present % 2, h.band_values(band)[present // 2], h.layers(term, len(present)), traits)


async def _of_classes(table: Table) -> Cells:
    await Confusion.cross(table)  # it says what is lacking
    tally, groupings = await class_tally(table, ("label", "prediction"))
    names = class_names(groupings)
    places = {fold(name): place for place, name in enumerate(names)}
    truth, predicted = (
        np.array([*(places[fold(name)] for name in grouping.names[:-1]), -1])[grouping.encode(series)]
        for grouping, series in zip(groupings, tally.split, strict=True)
    )
    known = (truth >= 0) & (predicted >= 0)
    layers = _layers(
        tally, tally.sums or [tally.n] * 3, known, (truth * len(names) + predicted)[known], len(names) ** 2
    )
    label, prediction = (f"LOWER(TRIM(TEXT({table.reads(role)[0]})))" for role in ("label", "prediction"))
    traits = [(f"({label} = {prediction})", "TRUE"), (f"({label} = LOWER({literal(names[0])}))", "TRUE")]
    return Cells(tally, np.repeat(_classes(names), len(names)), np.tile(_classes(names), len(names)), layers, traits)


def _classes(names: list[str]) -> NDArray[Any]:
    """Whole numbers stay numbers, since a weighted kappa goes by their order."""
    return np.array(list(map(int, names)) if all(name.removeprefix("-").isdecimal() for name in names) else names)


async def _of_numbers(table: Table, truth: str, predicted: str) -> Cells:
    """Past the exact size, levels are of the truth and of the error, so that small errors are not rounded away."""
    error, w = f"({predicted} - {truth})", table.weight
    keys = await together([levels_of(table, truth, most=40), levels_of(table, error, most=250)])
    moments = [f"{w} > 0", w, f"{w} * {w}"]
    tally = await table.tally(split=keys, sums=[*moments, f"{w} * {truth}", f"{w} * {predicted}"])
    first, second = (series.cast(float).to_numpy() for series in tally.split)
    known = np.isfinite(first + second) & (tally.sums[1] > 0)
    present, term = np.unique((first + 1j * second)[known], return_inverse=True)
    if len(present) * len(tally.codes) > _MOST_TERMS:
        raise InputError(f"{len(tally.codes):,} groups are too many for a metric of {len(present):,} distinct rows.")
    weight = np.bincount(term, tally.sums[1][known])
    truths, predictions = (np.bincount(term, sums[known]) / weight for sums in tally.sums[3:])
    layers = _layers(tally, tally.sums[:3], known, term, len(present))
    traits = [(value, f"{error} IS NOT NULL") for value in (truth, error, f"ABS{error}")]
    return Cells(tally, truths, predictions, layers, traits)


def _layers(tally: Tally, moments: list[Floats], known: NDArray[np.bool_], term: Ints, terms: int) -> Floats:
    groups = len(tally.codes)
    place = term * groups + tally.group[known]
    totals = [np.bincount(place, moment[known], terms * groups) for moment in moments]
    return np.array(totals, dtype=np.float64).reshape(3, terms, groups)
