"""The table as a measure sees it. Its methods take SQL over the table's columns, and only totals come back."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, TypeVar

import numpy as np
import polars as pl
from sqlglot import exp

from fairquality.basics.errors import InputError, Lacks, unknown
from fairquality.basics.text import FALSE, TRUE, fold
from fairquality.catalog.model import Catalog, Data, Declaration
from fairquality.needs.grouping import Grouping, grouping_of, key_sql
from fairquality.needs.tally import Tally, distinct_rows
from fairquality.query import dates
from fairquality.query.dataset import Dataset
from fairquality.query.model import Answer, Product, Query, Storage, Sum, TooManyGroups, frame_of
from fairquality.query.parsing import both, literal, parse, quoted
from fairquality.query.plan import together
from fairquality.query.shapes import Kind
from fairquality.register.entries import Measure
from fairquality.register.register import Register
from fairquality.results.judging import Value
from fairquality.results.model import Rows

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T", bound="Table")
Rule = str | tuple[str, str]
"""A condition, or a condition and the rows that it applies to."""


class AsksForModel(Exception):
    """The check reads a prediction or a score, and so should run on the baseline's table."""


class Need:
    """What a measure is a function of."""

    serves: ClassVar[tuple[str, ...]] = ("measure",)
    grouped: ClassVar[bool] = False
    per_column: ClassVar[bool] = False
    at_once: ClassVar[bool] = False
    """Without `by`, it runs once on all the sensitive columns, not on each as well."""
    counts_decisions: ClassVar[bool] = False
    """Whether it counts decisions alone, in which even a perfect model may show a gap."""

    @classmethod
    def check_entry(cls, entry: Measure) -> None:
        """Raise InputError, as an entry is defined, if its function does not suit its kind."""

    @classmethod
    async def gather(cls, table: "Table") -> Self:
        raise NotImplementedError

    def describe(self, found: Value) -> Value:
        """Add what the need knows, such as the rows used, to what the measure returned."""
        return found


@dataclass(frozen=True)
class Table(Need):
    serves: ClassVar[tuple[str, ...]] = ("measure", "rule")

    dataset: Dataset
    catalog: Catalog
    register: Register
    others: Mapping[str, "Table"] = field(default_factory=dict)
    """The second tables."""
    groupings: dict[str, Grouping] = field(default_factory=dict)
    tallies: dict[object, Tally] = field(default_factory=dict)
    """Like `groupings`, shared by all checks."""
    by: tuple[str, ...] = ()
    name: str = ""
    """The check's column, if it has one."""
    named: bool = False
    """Whether the check names its column, rather than running on each."""
    stratum: tuple[tuple[Grouping, int], ...] = ()
    keep_missing: bool = False
    kept_missing: tuple[str, ...] = ()
    """The columns in which a missing value is a group in any case: the strata."""
    siblings: int = 1
    """How many results, such as strata, could each raise the same alarm."""
    has_perfect_model: bool = False
    """Whether the label stands in for the prediction."""
    most_terms: int = 10_000_000
    """How many pairs of a number's level and a group may be held. A search allows fewer."""
    used: set[str] = field(default_factory=set)
    """The roles that the check has asked for."""

    @classmethod
    async def gather(cls, table: "Table") -> Self:
        return table._as(cls)

    def _as(self, kind: type[T], **changes: Any) -> T:
        return kind(**{f.name: getattr(self, f.name) for f in fields(Table)} | changes)

    @property
    def data(self) -> Data:
        """The catalog's `data` section."""
        return self.dataset.data

    @property
    def columns(self) -> list["Column"]:
        """The table's own, and the derived ones of which something is declared."""
        view = self.dataset.view
        return [
            self._as(Column, name=name)
            for name in view.columns
            if name not in view.sources or name in view.declarations
        ]

    def column(self, name: str) -> "Column":
        return self._as(Column, name=self.dataset.view.column(name))

    def other(self, name: str) -> "Table":
        """A second table, by the name that the caller gave it."""
        self.dataset.view.other(name)
        return self.others.get(name) or self._as(Table)

    @property
    def sensitive(self) -> list["Column"]:
        return list(map(self.column, self.dataset.sensitive))

    def reads(self, role: str) -> list["Column"]:
        """The columns of the "label", "prediction", "outcome", "score", "count" or "weight"."""
        outcome, column = self.dataset.outcomes.get(role), self.dataset.roles.get(role)
        return list(map(self.column, dict.fromkeys(outcome.reads if outcome else [column] if column else [])))

    @property
    def features(self) -> list["Column"]:
        """The columns that describe a record: not its outcomes, score, count, weight, keys or ignored columns."""
        roles = {c.name for role in (*self.dataset.outcomes, *self.dataset.roles) for c in self.reads(role)}
        for name, sources in reversed(self.dataset.view.sources.items()):  # or an outcome would leak into a model
            roles.update(sources if name in roles else ())
        left_out = roles | self.dataset.ignored | self.dataset.view.sources.keys()
        return [c for c in self.columns if not (c.name in left_out or c.declared.key or c.declared.unique)]

    def has(self, role: str) -> bool:
        """Whether there is a "label", "prediction", "outcome", "score", "count" or "weight"."""
        if self.data.baseline and role in ("prediction", "score"):
            raise AsksForModel
        is_given = role in self.dataset.outcomes or role in self.dataset.roles
        if is_given and role != "count":
            self.used.add(role)
        return is_given

    @property
    def favourable(self) -> Literal["positive", "negative"] | None:
        """Which outcome is good for the person: "positive", "negative", or None if that is in doubt."""
        return None if self.dataset.suggests_harm else self.data.favourable

    @property
    def has_both_outcomes(self) -> bool:
        """Whether there is a label to hold the prediction against."""
        kinds = [definition.sql is None for definition in self.dataset.outcomes.values()]
        return len(kinds) == 2 and kinds[0] == kinds[1]

    def declaring(self, keys: Sequence[str]) -> list[str]:
        """The columns for which one of these keys is declared."""
        declarations = self.dataset.view.declarations
        named = [name for name, declared in declarations.items() if any(map(declared.states, keys))]
        return [*named, *(name for rule in self.dataset.impossible for name in rule if "impossible" in keys)]

    @property
    def is_positive_favourable(self) -> bool:
        """For a measure that depends on it. It is not assumed for an outcome that sounds like harm."""
        if name := self.dataset.suggests_harm:
            raise InputError(
                f"The outcome `{name}` may mean harm, and the result depends on which side is good for the person. "
                "Give --favourable negative (or `favourable: negative`) if it is bad when true or high, else positive."
            )
        return self.data.favourable == "positive"

    @property
    def score(self) -> str:
        """SQL for the score."""
        if not self.has("score"):
            raise Lacks("a score")
        return self.reads("score")[0].number

    def numeric_outcome(self, column: str | None = None) -> str:
        """SQL for the true value that is a number: the column that a check names, or else the `outcome` of `data`."""
        if not (column or self.has("outcome")):
            raise Lacks("a numeric `outcome`")
        if column and self.column(column).name == self.dataset.roles.get("outcome"):
            self.has("outcome")
        return (self.column(column) if column else self.reads("outcome")[0]).number

    @property
    def weight(self) -> str:
        """SQL for a row's sampling weight."""
        return self.reads("weight")[0].number if self.has("weight") else "1"

    @property
    def unstratified(self) -> Self:
        """For a figure of the whole table, which all strata then share."""
        return replace(self, stratum=())

    def with_own(self, own: Mapping[str, Any], place: Callable[[str], str | None]) -> Self:
        """As a check sees it that has a `where` or outcomes of its own."""
        return replace(
            self, dataset=self.dataset.with_own(own, place), groupings={} if "where" in own else self.groupings
        )

    def grouped_by(self, by: Sequence[str], **changes: Any) -> Self:
        return replace(self, by=tuple(map(self.dataset.view.column, by)), **changes)

    def outcome(self, role: str) -> str:
        """SQL for the "label" or the "prediction": true if positive, false if negative, else null."""
        if not self.has(role):
            raise Lacks(f"a {role}")
        sql = self.dataset.outcomes[role].sql
        if sql is None:
            raise Lacks(f"a {role} with two values, not classes")
        return sql

    async def select(self, *aggregates: str) -> list[Any]:
        """The values of SQL aggregates over the records."""
        bound = [self.dataset.bind(sql, aggregates=True) for sql in aggregates]
        return [series.item() for series in await self.dataset.query([], bound, self.in_stratum)]

    async def count(self, *conditions: str) -> list[int]:
        """The people for whom each condition is true."""
        return await self._count(*(self.dataset.bind(sql, "truth") for sql in conditions))

    async def share(self, rule: Rule) -> Value:
        """A / B: the share that meets the rule, among the rows that have what it reads."""
        a, b, everyone = await self._count(*self.bound(rule), None)
        return Value.ratio(a, b, rows=Rows(used=b, left_out=everyone - b))

    async def empty_records(self) -> tuple[int, int]:
        """The wholly empty records, which all else leaves out, and all records, before `where`."""
        filled, records = await Query(self.dataset.engine, (), (Sum(self.dataset.not_empty), Sum()), None)
        return records.item() - filled.item(), records.item()

    async def sample(
        self, expressions: "Sequence[str | Column] | Mapping[str, str]", *, rows: int = 10_000, where: str | None = None
    ) -> "pd.DataFrame":
        """A last resort: a seeded sample of the records. Each expression is a column, named by its text."""
        named = (
            expressions.items() if isinstance(expressions, Mapping) else [(_title(each), each) for each in expressions]
        )
        found = await self.values([str(sql) for _, sql in named], rows=rows, where=where)
        return frame_of(found).to_pandas().set_axis([name for name, _ in named], axis="columns")

    async def values(self, expressions: Sequence[str], *, rows: int = 10_000, where: str | None = None) -> Answer:
        """The same sample as Polars series, which spares the import of pandas."""
        return await self.fetch(list(map(self.dataset.bind, expressions)), rows, where)

    async def fetch(self, bound: Sequence[str], most: int | None, where: str | None = None) -> Answer:
        dataset = self.dataset
        query = dataset.query([], [Sum()], both(self.in_stratum, where and dataset.bind(where, "truth")))
        dataset.read_cells |= dict.fromkeys(dataset.engine.cells_in(bound))
        rows = both(query.where, query.among)
        if most is None:
            return dataset.engine.rows(bound, rows, None)
        [records] = await query
        # Sorted, so that nothing can depend on the order of the rows.
        return frame_of(dataset.engine.sample(bound, rows, most, records.item())).sort(pl.all()).get_columns()

    def bound(self, rule: Rule) -> tuple[str | None, str | None]:
        return self.dataset.rule(rule) if isinstance(rule, str) else self.dataset.rule(*rule)

    async def _count(self, *conditions: str | None) -> list[int]:
        sums = await self.dataset.query([], map(self.dataset.people, conditions), self.in_stratum)
        return [round(series.item() or 0) for series in sums]

    @property
    def in_stratum(self) -> str | None:
        return both(*(grouping.holds(code) for grouping, code in self.stratum))

    async def grouping(self, column: str) -> Grouping:
        if column not in self.groupings:
            try:
                counts = await self.dataset.query([key_sql(self.dataset, column)], [self.dataset.people()])
            except TooManyGroups as error:
                raise InputError(f"Column '{column}': {error}") from None
            if column not in self.groupings:
                self.groupings[column] = grouping_of(self.dataset, column, counts)
        return self.groupings[column]

    async def tally(
        self, *, by: Sequence[str] | None = None, split: Sequence[str] = (), sums: Sequence[str] = ()
    ) -> Tally:
        """People by group and by the values of the `split` expressions, with the sums of the `sums` expressions."""
        bound = [self.dataset.people(of=self.dataset.bind(sql, "number")) for sql in sums]
        return await self.tally_bound(self.by if by is None else by, list(map(self.dataset.bind, split)), bound)

    async def tally_bound(self, by: Sequence[str], split: Sequence[str], sums: Sequence[Sum]) -> Tally:
        # A stratum is a key, not a filter, so that all strata share one query.
        keys = [*(key_sql(self.dataset, column) for column in by), *split, *(g.sql for g, _ in self.stratum)]
        query = self.dataset.query(keys, [self.dataset.people(), *sums])
        found: list[Any] = await together([*map(self.grouping, by), query])
        *groupings, answer = found
        # Many checks ask for the same counts.
        same = query, tuple(by), tuple(code for _, code in self.stratum), self.keep_missing, self.kept_missing
        if same not in self.tallies:
            self.tallies[same] = self._tally(groupings, answer, len(split))
        return self.tallies[same]

    async def tally_units(self, unit: str, products: Sequence[Product]) -> Tally:
        """By `by`. Spellings are merged before the rows are, or one person could be taken for two."""
        groupings = await together(map(self.grouping, self.by))
        keys = [grouping.one_spelling for grouping in (*groupings, *(grouping for grouping, _ in self.stratum))]
        answer = await self.dataset.query(keys, [Product(self.dataset.people()), *products], unit=unit)
        return self._tally(groupings, answer, 0)

    def _tally(self, groupings: list[Grouping], answer: Answer, splits: int) -> Tally:
        by = len(groupings)
        n, *totals = (
            series.fill_null(0).to_numpy().astype(np.float64) for series in answer[by + splits + len(self.stratum) :]
        )
        inside = n > 0
        for (grouping, code), series in zip(self.stratum, answer[by + splits :], strict=False):
            inside &= grouping.encode(series) == code
        codes = np.zeros((len(n), by), dtype=np.int64)
        grouped = inside.copy()
        for index, grouping in enumerate(groupings):
            codes[:, index] = grouping.encode(answer[index])
            keeps_missing = self.keep_missing or grouping.column in self.kept_missing
            grouped &= (codes[:, index] >= 0) & (keeps_missing | (codes[:, index] != grouping.missing))
        distinct, group = distinct_rows(codes[grouped])
        split = [series.filter(grouped) for series in answer[by : by + splits]]
        ungrouped = round(n[inside & ~grouped].sum())
        return Tally(groupings, distinct, group, split, n[grouped], [t[grouped] for t in totals], ungrouped)


class Column(Table):
    """One column. In an f-string it gives its name as SQL. Without `column`, a check runs on each."""

    per_column = True

    def __str__(self) -> str:
        return quoted(self.name)

    @property
    def number(self) -> str:
        """SQL for it as a number. A date is its days since 1970."""
        return f"(TIMESTAMP({self}) - TIMESTAMP('1970-01-01'))" if self.kind == "date" else f"NUMBER({self})"

    @property
    def declared(self) -> Declaration:
        return self.dataset.view.declared(self.name)

    @property
    def kind(self) -> Kind:
        """As declared, else as stored, else as most of its cells read."""
        return self.dataset.view.kind(self.name)

    @property
    def storage(self) -> Storage:
        return self.dataset.engine.storage[self.name]

    async def among(self, groups: Sequence[str]) -> str:
        """SQL for the rows that are in these groups of the column, which may be bins."""
        if not (edges := self.declared.bins):
            if self.kind == "truth" and all(fold(name) in (*TRUE, *FALSE) for name in groups):
                return " OR ".join(f"NOT TRUTH({self})" if fold(name) in FALSE else f"TRUTH({self})" for name in groups)
            allowed = self.declared.values
            for name in groups:
                if allowed and fold(name) not in map(fold, allowed):
                    raise unknown(f"declared value of {self.name}", name, allowed)
            return f"OUTCOME({self} IN ({', '.join(map(literal, groups))}))"
        grouping, bands = await self.grouping(self.name), []
        value = self.number if isinstance(edges[0], float) else f"TIMESTAMP({self})"
        for name in groups:
            if (code := grouping.find(name)) is None:
                raise unknown(f"band of {self.name}", name, grouping.names[:-1])
            above = [f"{value} >= '{edge}'" for edge in edges[:code][-1:]]
            below = [f"{value} < '{edge}'" for edge in edges[code:][:1]]
            bands.append(" AND ".join([*above, *below]))
        return " OR ".join(f"({band})" for band in bands)

    @property
    def date_pattern(self) -> str | None:
        """A regular expression for its declared date format, else for its commonest one with any time of day."""
        if self.declared.format:
            return dates.date_pattern(self.declared.format)
        forms = self.dataset.view.shapes(self.name).date_formats
        if not forms or forms[0] == dates.SERIAL:
            return None
        return dates.date_pattern(re.split(",? ?T?%[HI]", forms[0])[0]) + "(?:[ T,].*)?"


def _title(expression: "str | Column") -> str:
    tree = parse(str(expression))
    return tree.name if isinstance(tree, exp.Column) else str(expression)


class Groups(Table):
    """The table, for a measure that makes its own tallies by the check's `by` columns."""

    serves = ("measure", "estimate")
    grouped = True
