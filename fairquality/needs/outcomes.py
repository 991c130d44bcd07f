"""Counts of labels and predictions by group. With a `weight` column they are sums of weights."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fairquality.basics import limits
from fairquality.basics.errors import InputError, Lacks, Undefined
from fairquality.basics.text import fold
from fairquality.needs.formulas import check_statistic, counted_cells
from fairquality.needs.grouping import Grouping, key_sql
from fairquality.needs.table import Need, Table
from fairquality.needs.tally import Floats, Tally
from fairquality.query.dataset import Definition
from fairquality.query.model import Sum
from fairquality.query.plan import together
from fairquality.register.entries import Measure
from fairquality.results.judging import Value
from fairquality.results.model import Group, Key


@dataclass(frozen=True)
class Crossing:
    """Groups against outcomes."""

    tally: Tally
    cubes: Mapping[str | None, Floats]
    """For each class, or None: people, Σw and Σw², by negative or positive for each outcome, by group."""
    conditions: Mapping[str | None, Sequence[str]]
    """For each of the cubes: the bound SQL of each outcome."""
    weight: str | None = None
    """The bound SQL of a row's weight."""

    @property
    def usable(self) -> Floats:
        """The people in each group who have the outcomes."""
        people: Floats = next(iter(self.cubes.values()))[0]
        return np.asarray(people.sum(axis=tuple(range(people.ndim - 1))))

    @property
    def weights(self) -> tuple[Floats, Floats] | None:
        """With a `weight` column: each group's people, Σw and Σw² that lack an outcome, and those in all."""
        if not self.tally.sums:
            return None
        everyone = np.array(list(map(self.tally.total, self.tally.sums)))
        known = by_cell(next(iter(self.cubes.values()))).sum(axis=1)
        lacks_any = (everyone[0] - known[0]).round() > 0
        return (everyone - known).clip(min=0) * lacks_any, everyone


@dataclass(frozen=True)
class Outcomes(Need):
    serves = ("measure", "rate", "statistic")
    grouped = True
    roles: ClassVar[tuple[str, ...]]

    cube: Floats
    crossing: Crossing = field(repr=False)

    @property
    def keys(self) -> list[Key]:
        return self.crossing.tally.keys

    @property
    def all(self) -> Floats:
        total: Floats = self.cube.sum(axis=tuple(range(self.cube.ndim - 1)))
        return total

    @classmethod
    async def cross(cls, table: Table) -> Crossing:
        return await _cross(table, cls.roles)

    @staticmethod
    async def split_by(table: Table, *conditions: str) -> Crossing:
        """For a subclass's `cross`, where each outcome is a condition of its own."""
        split = [table.dataset.bind(condition, "truth") for condition in conditions]
        return _two_valued(table, await table.tally_bound(table.by, split, _weights(table)), split)

    @classmethod
    async def gather(cls, table: Table) -> Self:
        crossing = await cls.cross(table)
        if None not in crossing.cubes:
            raise Lacks("outcomes with two values, not classes")
        if not crossing.usable.any():
            raise Undefined("No row has a group and the outcomes.")
        return cls(crossing.cubes[None][1], crossing)

    @classmethod
    def check_entry(cls, entry: Measure) -> None:
        """A function that needs parameters or a real table is checked when it runs."""
        if entry.meta.kind == "rate":
            with suppress(AttributeError, TypeError):
                cls.cells_of(entry, None, {})
        elif entry.meta.kind == "statistic":
            with suppress(AttributeError, TypeError):
                cls.try_statistic(entry, None, {})

    @classmethod
    def cells_of(cls, rate: Measure, crossing: Crossing | None, params: Mapping[str, Any]) -> dict[str | None, Floats]:
        """For each part of a rate: which cells its numerator counts, and which its denominator does."""
        return counted_cells(rate, cls._outcomes(crossing), cls._formula(rate, crossing, params))

    @classmethod
    def try_statistic(cls, statistic: Measure, crossing: Crossing | None, params: Mapping[str, Any]) -> None:
        check_statistic(statistic, cls._outcomes(crossing), cls._formula(statistic, crossing, params))

    @classmethod
    def _outcomes(cls, crossing: Crossing | None) -> int:
        return len(next(iter(crossing.conditions.values()))) if crossing else len(cls.roles)

    @classmethod
    def _formula(cls, entry: Measure, crossing: Any, params: Mapping[str, Any]) -> Callable[[Floats], Any]:
        return lambda cube: entry(cls(cube, crossing), **params)

    def describe(self, found: Value) -> Value:
        tally, usable = self.crossing.tally, self.crossing.usable.round().astype(int).tolist()
        each = {name: np.asarray(values).tolist() for name, values in found.each.items()}
        values = each.pop("value", [None] * len(usable))
        groups = [
            Group(
                key=key,
                n=usable[index],
                size=int(tally.size[index]),
                left_out=int(tally.size[index]) - usable[index],
                value=values[index] if values[index] is not None and np.isfinite(values[index]) else None,
                details={name: items[index] for name, items in each.items()},
            )
            for index, key in enumerate(self.keys)
        ]
        return replace(found, rows=found.rows or tally.rows(sum(usable)), groups=found.groups or groups)


def by_cell(cube: Floats) -> Floats:
    """With one axis for all combinations of outcomes."""
    return cube.reshape(3, math.prod(cube.shape[1:-1]), cube.shape[-1])


def _cell(*index: int) -> Any:
    return property(lambda self: self.cube[index])


class Labels(Outcomes):
    """`positive`, `negative` and `all`, by group."""

    roles = ("label",)
    positive: Floats = _cell(1)
    negative: Floats = _cell(0)


class Predictions(Labels):
    """`positive`, `negative` and `all`, by group."""

    roles = ("prediction",)
    counts_decisions = True


class Decisions(Outcomes):
    """`favourable`, `unfavourable` and `all`, by group: of the prediction if there is one, else of the label."""

    roles = ("decision",)
    counts_decisions = True
    favourable: Floats = _cell(1)
    unfavourable: Floats = _cell(0)

    @classmethod
    async def cross(cls, table: Table) -> Crossing:
        if not (table.has("prediction") or table.has("label")):
            raise Lacks("a prediction or a label")
        crossing = await _cross(table, ("prediction" if table.has("prediction") else "label",))
        if None in crossing.cubes and not table.is_positive_favourable:
            [positive] = crossing.conditions[None]
            return replace(
                crossing, cubes={None: crossing.cubes[None][:, ::-1]}, conditions={None: [f"NOT ({positive})"]}
            )
        return crossing


class Confusion(Outcomes):
    """`tp`, `fp`, `fn`, `tn` and `all`, by group."""

    roles = ("label", "prediction")
    tp: Floats = _cell(1, 1)
    fp: Floats = _cell(0, 1)
    fn: Floats = _cell(1, 0)
    tn: Floats = _cell(0, 0)


async def class_tally(table: Table, roles: tuple[str, ...]) -> tuple[Tally, list[Grouping]]:
    """People by group and by class, with each outcome's classes."""
    columns = [str(definition.column) for definition in _definitions(table, roles)]
    tallying = table.tally_bound(table.by, [key_sql(table.dataset, column) for column in columns], _weights(table))
    found: list[Any] = await together([tallying, *map(table.grouping, columns)])
    return found[0], found[1:]


def class_names(groupings: Sequence[Grouping]) -> list[str]:
    """Of all the outcomes, in order, each as the first outcome that has it spells it."""
    names: dict[str, str] = {}
    for name in (name for grouping in groupings for name in grouping.names[:-1]):
        names.setdefault(fold(name), name)
    classes = [set(map(fold, grouping.names[:-1])) for grouping in groupings]
    if len(classes) == 2 and all(classes) and classes[0].isdisjoint(classes[1]):
        raise InputError(
            "The label and the prediction have no class in common. Is one in words and the other in codes?"
        )
    if len(names) > limits.CLASSES:
        raise InputError(f"The outcomes have {len(names):,} classes, over the limit of {limits.CLASSES}.")
    return sorted(names.values())


def _definitions(table: Table, roles: tuple[str, ...]) -> list[Definition]:
    if lacking := [f"a {role}" for role in roles if not table.has(role)]:
        raise Lacks(" and ".join(lacking))
    return [table.dataset.outcomes["label" if table.has_perfect_model else role] for role in roles]


async def _cross(table: Table, roles: tuple[str, ...]) -> Crossing:
    split = [table.dataset.bind(definition.sql) for definition in _definitions(table, roles) if definition.sql]
    if len(split) == len(roles):
        return _two_valued(table, await table.tally_bound(table.by, split, _weights(table)), split)
    if split:
        raise Lacks("a label and a prediction that both have classes, or both have two values")
    tally, groupings = await class_tally(table, roles)
    codes = [grouping.encode(series) for grouping, series in zip(groupings, tally.split, strict=True)]
    cubes: dict[str | None, Floats] = {}
    for name in class_names(groupings):
        truths = [
            np.where((code < 0) | (code == grouping.missing), -1, code == grouping.find(name))
            for grouping, code in zip(groupings, codes, strict=True)
        ]
        if any((truth == 1).any() for truth in truths):
            cubes[name] = _cube(tally, truths)
    if not cubes:
        raise Undefined("No row has a group and the outcomes.")
    conditions = {name: [grouping.is_named(str(name)) for grouping in groupings] for name in cubes}
    return Crossing(tally, cubes, conditions, _weight(table))


def _weights(table: Table) -> list[Sum]:
    w = _weight(table)
    return [table.dataset.people(f"{w} > 0", of) for of in (None, w, f"{w} * {w}")] if w else []


def _weight(table: Table) -> str | None:
    return table.dataset.view.cell("number", table.dataset.roles["weight"]) if table.has("weight") else None


def _two_valued(table: Table, tally: Tally, conditions: Sequence[str]) -> Crossing:
    cube = _cube(tally, [series.cast(pl.Int8).fill_null(-1).to_numpy() for series in tally.split])
    return Crossing(tally, {None: cube}, {None: conditions}, _weight(table))


def _cube(tally: Tally, truths: list[NDArray[Any]]) -> Floats:
    """`truths` has, for each outcome and cell, 1, 0, or −1 for none."""
    known = np.all([truth >= 0 for truth in truths], axis=0)
    cube = np.zeros((3, *[2] * len(truths), len(tally.codes)))
    index = (*(truth[known] for truth in truths), tally.group[known])
    for layer, moment in zip(cube, tally.sums or [tally.n] * 3, strict=True):
        np.add.at(layer, index, moment[known])
    return cube
