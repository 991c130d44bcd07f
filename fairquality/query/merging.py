"""Answers many queries with few: one fine grouping, from which the coarser sums are rolled up."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from fairquality.query.model import Answer, Engine, Product, Query, Sum, frame_of
from fairquality.query.parsing import both

_PROBE_ROWS = 20_000
_FEW_CELLS = 2_500
_FEW_SUMS = 200


def answer_together(engine: Engine, batch: Sequence[Query]) -> list[Answer]:
    plain = list(map(_without_among, batch))
    answers = zip(batch, plain, _merged(engine, plain), strict=True)
    return [
        _where_true(answer, len(query.keys)) if asked.keys != query.keys else answer for query, asked, answer in answers
    ]


def _without_among(query: Query) -> Query:
    """As a key, the condition can share a grouping with queries on other rows."""
    if query.among is None:
        return query
    if query.additive and not query.engine.matches_in(query.expressions):
        return replace(query, keys=(*query.keys, query.among), among=None)
    return replace(query, where=both(query.where, query.among), among=None)


def _where_true(answer: Answer, key: int) -> Answer:
    """Without this key, and without the rows in which it is not true."""
    kept = [series.filter(answer[key].fill_null(False)) for series in (*answer[:key], *answer[key + 1 :])]
    return kept if key else roll_up(kept, 0)


def _shape(query: Query) -> Query:
    """A shape with values is merged only with its like. What remembers rows stays apart, so that the rest streams."""
    matches = tuple(query.engine.matches_in(query.expressions))
    return replace(query, values=matches if query.additive else (*matches, "not additive"))


def _merged(engine: Engine, batch: Sequence[Query]) -> list[Answer]:
    shapes = list(map(_shape, batch))
    hosts = {shape: shape for shape in shapes}
    totals = sum(len(query.values) for query in batch if not query.keys)
    for where in {shape.where: None for shape in hosts}:
        sums = [s for s in hosts if s.where == where and not s.values and (s.keys or totals <= _FEW_SUMS)]
        hosts |= _finest(engine, sums)
    values: dict[Query, dict[Any, None]] = defaultdict(dict)
    for query, shape in zip(batch, shapes, strict=True):
        values[hosts[shape]] |= dict.fromkeys(query.values)
    merged = [replace(host, keys=tuple(dict.fromkeys(host.keys)), values=tuple(v)) for host, v in values.items()]
    found = {}
    for host, query, answer in zip(values, merged, engine.aggregate(merged), strict=True):
        split = len(query.keys)
        found[host] = (
            dict(zip(query.keys, answer[:split], strict=True)),
            dict(zip(query.values, answer[split:], strict=True)),
        )
    return [_part(query, *found[hosts[shape]]) for query, shape in zip(batch, shapes, strict=True)]


def _finest(engine: Engine, shapes: list[Query]) -> dict[Query, Query]:
    """For each grouping, the one that it is rolled up from. Groupings are crossed while the cells stay few."""
    keys = list(dict.fromkeys(key for shape in shapes for key in shape.keys))
    if len(shapes) < 2 or not keys:
        return {}
    probe = frame_of(engine.variety(keys, _PROBE_ROWS, 2 * _FEW_CELLS))
    column_of = dict(zip(keys, probe.columns, strict=True))

    def few(crossed: set[str]) -> bool:
        return len(crossed) <= 12 and probe.n_unique([column_of[key] for key in crossed]) <= _FEW_CELLS

    crossings: list[set[str]] = []
    homes = {}
    for shape in sorted(shapes, key=lambda shape: -len(shape.keys)):
        own = set(shape.keys)
        home = next((c for c in reversed(crossings) if own <= c and (own or few(c))), None)
        if home is None and own and crossings and few(crossings[-1] | own):
            home = crossings[-1]
        if home is None:
            crossings.append(home := set())
        home |= own
        homes[shape] = home
    return {shape: replace(shape, keys=tuple(sorted(home))) for shape, home in homes.items()}


def _part(query: Query, keys: dict[str, pl.Series], values: dict[Any, pl.Series]) -> Answer:
    answer = [keys[key] for key in query.keys] + [values[value] for value in query.values]
    answer = answer if len(set(query.keys)) == len(keys) else roll_up(answer, len(query.keys))
    totals = zip(query.values, answer[len(query.keys) :], strict=True)
    return answer[: len(query.keys)] + [_steady(series) if _adds(value) else series for value, series in totals]


def roll_up(answer: Answer, keys: int) -> Answer:
    """Add up the rows that agree in the first `keys` series."""
    if not keys:
        return [pl.Series([series.sum()]) for series in answer]
    frame = frame_of(answer)
    return frame.group_by(frame.columns[:keys]).sum().get_columns()


def _adds(value: Sum | Product | str) -> bool:
    return not isinstance(value, str) or "SUM(" in value or "AVG(" in value


def _steady(values: pl.Series) -> pl.Series:
    """The last digits of a sum of fractions depend on the order in which threads add, so they are dropped."""
    return values.zip_with(values == values.floor(), values.round_sig_figs(12)) if values.dtype.is_float() else values
