"""Rows themselves, for the few jobs that fit a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from fairquality.basics.errors import Lacks
from fairquality.needs.grouping import FEW, key_sql
from fairquality.needs.table import Column, Table
from fairquality.needs.tally import Floats, Ints, distinct_rows, keys_of
from fairquality.query.plan import together
from fairquality.results.model import Key

_MOST_VALUES = 100
_MOST_INPUTS = 2000
_RARE = 5


@dataclass(frozen=True)
class Records:
    features: dict[str, pl.Series]
    """By column: numbers (dates as days), or text without regard to spelling."""
    also: list[pl.Series]
    group: Ints
    """Each row's place in `keys`, or −1."""
    keys: list[Key]
    notes: tuple[str, ...] = ()
    """From `read_records`: cells that could not be read, and likely codes for missing."""

    @classmethod
    async def of(
        cls, table: Table, columns: Sequence[Column], also: Sequence[str] = (), *, rows: int | None = None
    ) -> Self:
        """With the values of the SQL in `also`, and groups by `table.by`. All rows in order, or a seeded sample."""
        if table.data.count:
            raise Lacks("a row for each record, not a `count` column")
        dataset = table.dataset
        groupings = await together(map(table.grouping, table.by))
        cells = [dataset.view.cell("key", c.name) if c.kind == "text" else dataset.bind(c.number) for c in columns]
        keys = [key_sql(dataset, column) for column in table.by]
        found = await table.fetch([*cells, *map(dataset.bind, also), *keys], rows)
        codes = np.zeros((len(found[0]), len(keys)), dtype=np.int64)
        for index, grouping in enumerate(groupings):
            code = grouping.encode(found[len(cells) + len(also) + index])
            codes[:, index] = np.where((code == grouping.missing) & (not table.keep_missing), -1, code)
        group, grouped = np.full(len(codes), -1), (codes >= 0).all(axis=1)
        distinct, group[grouped] = distinct_rows(codes[grouped])
        features = {column.name: series for column, series in zip(columns, found, strict=False)}
        return cls(features, found[len(cells) : len(cells) + len(also)], group, keys_of(groupings, distinct))

    def __len__(self) -> int:
        return len(self.group)

    def named(self, names: Sequence[str]) -> Self:
        """With the features under another table's spelling of their names."""
        return replace(self, features=dict(zip(names, self.features.values(), strict=True)))

    def take(self, rows: Ints) -> Self:
        features = {name: series.gather(rows) for name, series in self.features.items()}
        return replace(self, features=features, also=[s.gather(rows) for s in self.also], group=self.group[rows])


class Encoder:
    """Features as a matrix: numbers standardised, with a flag for a gap, and text as one column for each value.

    It leaves out columns that do not vary, identifiers, and values too rare to learn from.
    """

    def __init__(self, records: Records) -> None:
        self._scales: dict[str, tuple[float, float, bool]] = {}
        self._values: dict[str, list[str]] = {}
        for name, series in records.features.items():
            if series.n_unique() < 2:
                continue
            if series.dtype == pl.String:
                counts = series.fill_null("").alias("value").value_counts().filter(pl.col("count") >= _RARE)
                if values := counts.sort(-pl.col("count").cast(pl.Int64), "value")["value"][:_MOST_VALUES].to_list():
                    self._values[name] = values
            elif not _is_serial_number(x := series.drop_nulls().to_numpy()):
                self._scales[name] = x.mean(), x.std() or 1, series.has_nulls()
        self.columns = [name for name in records.features if name in self._scales or name in self._values]
        self.width = sum(1 + gaps for *_, gaps in self._scales.values()) + sum(map(len, self._values.values()))
        if not self.columns:
            raise Lacks("a column that a model can learn from")
        if self.width > _MOST_INPUTS:
            raise Lacks(f"at most {_MOST_INPUTS:,} model inputs, not {self.width:,}: `ignore` some columns")

    def __call__(self, records: Records) -> Floats:
        x, start = np.zeros((len(records), self.width)), 0
        for name, (mean, spread, gaps) in self._scales.items():
            series = records.features[name].cast(pl.Float64, strict=False)
            x[:, start] = (series.fill_null(mean).to_numpy() - mean) / spread
            if gaps:
                x[:, start + 1] = series.is_null().to_numpy()
            start += 1 + gaps
        for name, values in self._values.items():
            texts = records.features[name].cast(pl.String).fill_null("")
            codes = texts.replace_strict(values, range(len(values)), default=-1, return_dtype=pl.Int64).to_numpy()
            x[codes >= 0, start + codes[codes >= 0]] = 1
            start += len(values)
        return x


def _is_serial_number(x: Floats) -> bool:
    return bool(len(x) > FEW and np.ptp(x) < 2 * len(x) and (x == x.round()).all() and len(np.unique(x)) == len(x))
