"""Counts of labels and predictions by group. With a `weight` column they are sums of weights."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from fairquality.basics import limits
from fairquality.basics.errors import InputError, Lacks, Undefined
from fairquality.basics.text import fold
from fairquality.needs.grouping import key_sql
from fairquality.needs.table import Need, Table
from fairquality.needs.tally import Floats, Tally
from fairquality.query.model import Sum
from fairquality.query.plan import together
from fairquality.results.judging import Value
from fairquality.results.model import Group, Key


@dataclass(frozen=True)
class Crossing:
    """Groups against outcomes."""

    tally: Tally
    cubes: Mapping[str | None, Floats]
    """For each class, or None: people, Σw and Σw², by negative or positive for each outcome, by group."""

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
        known = next(iter(self.cubes.values())).reshape(3, -1, everyone.shape[1]).sum(axis=1)
        lacks_any = (everyone[0] - known[0]).round() > 0
        return (everyone - known).clip(min=0) * lacks_any, everyone


@dataclass(frozen=True)
class Outcomes(Need):
    serves = ("measure", "rate")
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
        return _two_valued(await table.tally_bound(table.by, split, _weights(table)))

    @classmethod
    async def gather(cls, table: Table) -> Self:
        crossing = await cls.cross(table)
        if None not in crossing.cubes:
            raise Lacks("outcomes with two values, not classes")
        if not crossing.usable.any():
            raise Undefined("No row has a group and the outcomes.")
        return cls(crossing.cubes[None][1], crossing)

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


class Decisions(Outcomes):
    """`favourable`, `unfavourable` and `all`, by group: of the prediction if there is one, else of the label."""

    favourable: Floats = _cell(1)
    unfavourable: Floats = _cell(0)

    @classmethod
    async def cross(cls, table: Table) -> Crossing:
        if not (table.has("prediction") or table.has("label")):
            raise Lacks("a prediction or a label")
        crossing = await _cross(table, ("prediction" if table.has("prediction") else "label",))
        if None in crossing.cubes and not table.is_positive_favourable:
            return replace(crossing, cubes={None: crossing.cubes[None][:, ::-1]})
        return crossing


class Confusion(Outcomes):
    """`tp`, `fp`, `fn`, `tn` and `all`, by group."""

    roles = ("label", "prediction")
    tp: Floats = _cell(1, 1)
    fp: Floats = _cell(0, 1)
    fn: Floats = _cell(1, 0)
    tn: Floats = _cell(0, 0)


async def _cross(table: Table, roles: tuple[str, ...]) -> Crossing:
    dataset = table.dataset
    if lacking := [f"a {role}" for role in roles if not table.has(role)]:
        raise Lacks(" and ".join(lacking))
    definitions = [dataset.outcomes["label" if table.has_perfect_model else role] for role in roles]
    multiclass = [str(d.column) for d in definitions if d.sql is None]
    if multiclass and len(multiclass) < len(roles):
        raise Lacks("a label and a prediction that both have classes, or both have two values")
    split = [dataset.bind(d.sql) if d.sql else key_sql(dataset, str(d.column)) for d in definitions]
    tallying = table.tally_bound(table.by, split, _weights(table))
    found: list[Any] = await together([tallying, *map(table.grouping, multiclass)])
    tally, *groupings = found
    if not groupings:
        return _two_valued(tally)
    names = {fold(name): name for grouping in reversed(groupings) for name in grouping.names[:-1]}
    if len(names) > limits.CLASSES:
        raise InputError(f"The outcomes have {len(names):,} classes, over the limit of {limits.CLASSES}.")
    codes = [grouping.encode(series) for grouping, series in zip(groupings, tally.split, strict=True)]
    cubes: dict[str | None, Floats] = {}
    for name in sorted(names.values()):
        truths = [
            np.where((code < 0) | (code == grouping.missing), -1, code == grouping.find(name))
            for grouping, code in zip(groupings, codes, strict=True)
        ]
        if any((truth == 1).any() for truth in truths):
            cubes[name] = _cube(tally, truths)
    if not cubes:
        raise Undefined("No row has a group and the outcomes.")
    return Crossing(tally, cubes)


def _weights(table: Table) -> list[Sum]:
    if not table.has("weight"):
        return []
    dataset = table.dataset
    w = dataset.view.cell("number", dataset.roles["weight"])
    return [dataset.people(f"{w} > 0", of) for of in (None, w, f"{w} * {w}")]


def _two_valued(tally: Tally) -> Crossing:
    return Crossing(tally, {None: _cube(tally, [s.cast(pl.Int8).fill_null(-1).to_numpy() for s in tally.split])})


def _cube(tally: Tally, truths: list[NDArray[Any]]) -> Floats:
    """`truths` has, for each outcome and cell, 1, 0, or −1 for none."""
    known = np.all([truth >= 0 for truth in truths], axis=0)
    cube = np.zeros((3, *[2] * len(truths), len(tally.codes)))
    index = (*(truth[known] for truth in truths), tally.group[known])
    for layer, moment in zip(cube, tally.sums or [tally.n] * 3, strict=True):
        np.add.at(layer, index, moment[known])
    return cube
