"""The default engine: streaming Polars, on a file or a frame."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from fairquality.basics import limits
from fairquality.basics.errors import Lacks
from fairquality.query.merging import roll_up
from fairquality.query.model import STORED_AS, Answer, Engine, Lookup, Product, Query, Storage, Sum, TooManyGroups
from fairquality.query.shapes import Content
from fairquality.sources.frame import Frame
from fairquality.sources.polars_cells import cell

_BUCKETS = 1 << 20


def _storage(dtype: pl.DataType) -> Storage:
    if dtype.is_numeric():
        return "integer" if dtype.is_integer() else "float"
    return "boolean" if dtype == pl.Boolean else "date" if dtype.is_temporal() else "text"


class PolarsEngine(Engine):
    def __init__(self, source: Frame) -> None:
        self.source = source
        self.frame, self.columns = source.frame, dict(source.columns)
        """The source's, with the derived columns."""
        self.schema = source.frame.collect_schema()
        storage = {name: _storage(self.schema[inner]) for name, inner in source.columns.items()}
        super().__init__(
            name=source.name,
            storage=storage,
            read_as=source.read_as,
            settings=source.settings,
            ambiguous=source.ambiguous,
            has_empty_records=source.has_empty_records,
            decimals=frozenset(name for name, inner in source.columns.items() if inner in source.decimals),
            durations=frozenset(name for name, inner in source.columns.items() if inner in source.durations),
        )

    def aggregate(self, queries: Sequence[Query]) -> list[Answer]:
        plans = [self._aggregated(query).head(limits.GROUPS + 1) for query in queries]
        # Plans that share a scan queue rows for the slowest of them, without bound.
        flags = pl.QueryOptFlags(comm_subplan_elim=self.source.parse_once)
        frames = pl.collect_all(plans, engine="streaming", optimizations=flags)
        if any(len(frame) > limits.GROUPS for frame in frames):
            raise TooManyGroups
        return [self._finished(query, frame) for query, frame in zip(queries, frames, strict=True)]

    def counts(self, cells: Sequence[str]) -> dict[str, dict[str, int]]:
        stacked = self._view(cells, None).select(cells).unpivot().drop_nulls()
        found: dict[str, dict[str, int]] = {name: {} for name in cells}
        for name, value, records in stacked.group_by(pl.all()).len().collect(engine="streaming").iter_rows():
            found[name][value] = records
        return found

    def rows(self, values: Sequence[str], where: str | None, most: int | None) -> Answer:
        frame = self._view(values, where).slice(0, most).select(_named(map(pl.sql_expr, values), "value"))
        return frame.collect(engine="streaming").get_columns()

    def sample(self, values: Sequence[str], where: str | None, most: int, of: int) -> Answer:
        """The rows are put in an order of their own values' making, by way of buckets, and seeded places are drawn."""
        if of <= most:
            return self.rows(values, where, None)
        # Folding text is slow, so it waits until only the drawn buckets are left.
        late = [value for value in values if value in self.cells and self.cells[value].facet == "key"]
        early = [value for value in values if value not in late]
        hashed = pl.struct(_named(map(pl.sql_expr, early), "value")).hash(0) if early else pl.lit(0)
        frame = self._view(early, where).with_columns(bucket=hashed.mod(_BUCKETS))
        sizes = frame.group_by("bucket").len().sort("bucket").collect(engine="streaming")
        rows = sizes["len"].to_numpy()
        ends = rows.cumsum(dtype=np.int64)
        places = np.sort(np.random.default_rng(0).choice(ends[-1], most, replace=False))
        buckets = ends.searchsorted(places, "right")
        is_drawn = np.bincount(buckets, minlength=len(ends)) > 0
        # The places among the rows of the drawn buckets alone.
        places -= (rows * ~is_drawn).cumsum(dtype=np.int64)[buckets]
        drawn = frame.filter(pl.col("bucket").is_in(sizes["bucket"].filter(is_drawn).implode()))
        drawn = drawn.with_columns(self._cell(name).alias(name) for name in dict.fromkeys(late))
        drawn = drawn.select("bucket", *_named(map(pl.sql_expr, values), "value"))
        found = drawn.group_by(pl.all()).len().collect(engine="streaming").sort(pl.exclude("len"))
        return found.drop("bucket", "len")[
            found["len"].to_numpy().cumsum(dtype=np.int64).searchsorted(places, "right")
        ].get_columns()

    def has_repeats(self, cell: str, one_in: int) -> bool:
        values = self._view([cell], None).select(cell).drop_nulls()
        picked = values.filter(pl.first().hash() < 2**64 // one_in) if one_in > 1 else values
        return bool(picked.select(pl.first().n_unique() < pl.len()).collect(engine="streaming").item())

    def derive(self, name: str, sql: str, content: Content) -> None:
        value, inner = pl.sql_expr(sql), f"derived_{len(self.columns)}"
        if content == "date":
            value = (value * 1000).round().cast(pl.Int64, strict=False).cast(pl.Datetime("ms")).dt.cast_time_unit("us")
        self.frame = self._view([sql], None).select(*self.schema, value.alias(inner))
        self.schema, self.columns[name], self.storage[name] = self.frame.collect_schema(), inner, STORED_AS[content]

    def fingerprint(self) -> str:
        return self.source.fingerprint()

    def failing(self, rules: Mapping[str, str], where: str | None) -> pl.LazyFrame:
        """The rows for which any of the conditions holds, with their numbers and the conditions' names."""
        broken = [pl.when(pl.sql_expr(sql)).then(pl.lit(name)) for name, sql in rules.items()]
        own = {"row": pl.col("row"), "rules": pl.concat_str(broken or pl.lit(""), separator="; ", ignore_nulls=True)}
        for name in list(own):
            while name in self.source.columns:
                own["_" + name], name = own.pop(name), "_" + name
        frame = self._view(list(rules.values()), where, numbered=True)
        failed = frame.filter(pl.any_horizontal(name.is_not_null() for name in broken) if broken else False)
        numbers = [expression.alias(name) for name, expression in own.items()]
        return failed.select(*numbers, *(pl.col(inner).alias(name) for name, inner in self.source.columns.items()))

    def _view(self, expressions: Sequence[object], where: str | None, *, numbered: bool = False) -> pl.LazyFrame:
        """The rows that count, with the cells that the expressions read."""
        frame = self.frame.with_row_index("row", self.source.first_row) if numbered else self.frame
        frame = frame.with_columns(self._cell(name).alias(name) for name in self.cells_in([*expressions, where]))
        frame = frame.filter(pl.sql_expr(where)) if where else frame
        for name, match in self.matches_in(expressions).items():
            if isinstance(match, Lookup):
                keyed = frame.with_columns(key=_identity(match.keys))
                order: Any = "left" if numbered else "none"
                frame = keyed.join(_matched(match, name), "key", "left", nulls_equal=True, maintain_order=order)
            elif match.repeats:
                frame = frame.with_columns(_identity(match.parts).is_first_distinct().not_().alias(name))
            else:
                people = pl.col(match.count).sum() if match.count else pl.len().cast(pl.Float64)
                frame = frame.with_columns(people.over(_identity(match.parts)).alias(name))
        return frame

    def _raw(self, name: str) -> str:
        return self.columns[self.cells[name].column]

    def _cell(self, name: str, raw: str | None = None) -> pl.Expr:
        return cell(self.cells[name], pl.col(raw or self._raw(name)), self.schema[self._raw(name)])

    def _late(self, query: Query, key: str) -> bool:
        """Whether to group by the stored column, and clean only the few keys that come back."""
        return query.additive and key in self.cells and self.cells[key].facet in ("text", "key", "truth")

    def _aggregated(self, query: Query) -> pl.LazyFrame:
        frame = self._view(query.expressions, query.where)
        keys = (pl.col(self._raw(key)) if self._late(query, key) else pl.sql_expr(key) for key in query.keys)
        named = _named(keys, "key")
        if query.unit:
            frame = frame.group_by(*named, query.unit).agg(_named(map(_value, query.sums), "sum"))
            named = [pl.col(f"key_{index}") for index in range(len(named))]
        values = _named(
            (_product(v, query.sums) if isinstance(v, Product) else _value(v) for v in query.values), "value"
        )
        return frame.group_by(named).agg(values) if named else frame.select(values)

    def _finished(self, query: Query, frame: pl.DataFrame) -> Answer:
        late = {f"key_{index}": key for index, key in enumerate(query.keys) if self._late(query, key)}
        answer = frame.with_columns(self._cell(key, name).alias(name) for name, key in late.items()).get_columns()
        return roll_up(answer, len(query.keys)) if late else answer


def _identity(parts: Sequence[str]) -> pl.Expr:
    """Several values as 128 bits: a sixth of the memory, and a chance of 10⁻²¹ that two of a billion rows collide."""
    if len(parts) == 1:
        return pl.sql_expr(parts[0])
    whole = pl.struct(_named(map(pl.sql_expr, parts), "part"))
    return whole.hash(1).cast(pl.UInt128) * 2**64 + whole.hash(2).cast(pl.UInt128)


def _matched(lookup: Lookup, name: str) -> pl.LazyFrame:
    """The other table's keys, once each, with the value looked up."""
    if not isinstance(lookup.other, PolarsEngine):
        raise Lacks("a second table on the same engine, since rows are matched where they live")
    frame = lookup.other._view([*lookup.their_keys, lookup.value or ""], lookup.where)
    keyed = frame.with_columns(key=_identity(lookup.their_keys))
    if lookup.value is None:
        return keyed.select("key").unique().with_columns(pl.lit(True).alias(name))
    return keyed.group_by("key").agg(pl.col(lookup.value).min().alias(name))


def _named(expressions: Iterable[pl.Expr], stem: str) -> list[pl.Expr]:
    return [expression.alias(f"{stem}_{index}") for index, expression in enumerate(expressions)]


def _product(product: Product, sums: list[Sum]) -> pl.Expr:
    left, *right = (pl.col(f"sum_{sums.index(factor)}").cast(pl.Float64) for factor in product if factor)
    return (left * right[0] if right else (left != 0).cast(pl.Float64)).sum()


def _value(value: Sum | str) -> pl.Expr:
    if isinstance(value, str):
        return pl.sql_expr(value)
    # A constant would be summed once, not once for each row.
    when, of = (pl.sql_expr(part) if part else None for part in value)
    if when is not None and "cell_" not in str(value.when):
        return pl.when(when).then(_value(Sum(None, value.of))).otherwise(0)
    if of is None:
        return (pl.len() if when is None else when.sum()).cast(pl.Int64)
    if "cell_" not in str(value.of):
        return _value(Sum(value.when)) * of
    return (of if when is None else pl.when(when).then(of)).sum()
