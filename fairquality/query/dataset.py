"""One table under one catalog: turns SQL over its columns into queries on the rows that count."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from sqlglot import exp

from fairquality.basics.errors import InputError, located
from fairquality.basics.text import fold
from fairquality.basics.validation import Location
from fairquality.catalog.model import Classes, Data
from fairquality.query import dates
from fairquality.query.arithmetic import balanced
from fairquality.query.binding import Binder, Mention
from fairquality.query.derivation import without_fall_through
from fairquality.query.harm import sounds_like_harm
from fairquality.query.model import Engine, Product, Query, Sum
from fairquality.query.parsing import both, parse, quoted
from fairquality.query.shapes import Kind
from fairquality.query.view import View
from fairquality.results.model import Unit


class Definition(NamedTuple):
    """A label or a prediction."""

    text: str
    column: str | None
    reads: Sequence[str]
    sql: str | None
    """True for positive, null for no outcome. None where there are classes."""
    mentions: Sequence[Mention] = ()
    tests_null: bool = False
    """Whether a missing cell gives an outcome, as in `hired_on IS NOT NULL`."""


class Dataset:
    def __init__(
        self,
        engine: Engine,
        data: Data,
        places: Mapping[Location, str | None],
        others: Mapping[str, View] | None = None,
    ) -> None:
        if data.read.counts and "counts" in engine.read_as:
            if data.count not in (None, "count"):
                raise InputError("`counts` makes the column that counts people, so leave `count` out.")
            data = data.model_copy(update={"count": "count"})
        self.engine = engine
        self.data = data
        self.view = View(engine, data, others)
        self.failures: dict[str, dict[str, set[str]]] = {}
        """For each rule: the conditions for the rows that break it, each with the strata in which it holds."""
        self.read_cells: dict[str, None] = {}
        """The cells that checks have asked for."""
        self._bound: dict[tuple[str, Kind | None, bool], str] = {}
        self._rules: dict[tuple[str, str | None], tuple[str | None, str | None]] = {}
        self.mentions: list[Mention] = []
        """The text values that any `where` or derived column names."""
        self._derived: dict[str, Definition] = {}
        self._declare(places)
        self._doubted: str | None = None
        self.outcomes: dict[str, Definition] = {}
        self.roles: dict[str, str] = {}
        for role in ("label", "prediction", "outcome", "score", "count", "weight"):
            with located(places.get(("data", role))):
                self._cast(role, getattr(data, role))
        with located(places.get(("data", "ignore"))):
            self.ignored = set(map(self.view.column, data.ignore))
        with located(places.get(("data", "impossible"))):
            self.impossible = [{self.view.column(c): v for c, v in rule.items()} for rule in data.impossible]
        with located(places.get(("data", "where"))):
            self.where = self.view.chosen = self._condition(data.where)
        self.among: str | None = None
        """A check's own `where`."""
        self.count = self.view.cell("number", self.roles["count"]) if data.count else None
        self.not_empty = self._not_empty()
        self.sensitive: tuple[str, ...] = ()
        with located(places.get(("data", "sensitive"))):
            self.sensitive = tuple(dict.fromkeys(map(self.view.column, data.sensitive)))
        self.compared_by = self.sensitive
        """The columns by which any check compares groups."""
        with located(places.get(("data", "unit"))):
            is_named = data.unit and (self.view.find(data.unit) or data.unit.lower() != "none")
            self.unit = self.view.column(str(data.unit)) if is_named else None
        self.units: list[Unit | None] = []
        """The unit, once it has been looked for."""
        self._whole: Dataset | None = None
        self._repeats: dict[str, bool] = {}

    def _declare(self, places: Mapping[Location, str | None]) -> None:
        """A derived column reads the others as they are declared, and can be declared in its turn."""
        declarations, derived = self.data.columns, {fold(name) for name in self.data.derive}

        def declare(names: Iterable[str]) -> None:
            for name in names:
                with located(places.get(("columns", name))):
                    self.view.declarations[self.view.column(name)] = declarations[name]
                    _check_format(declarations[name].format)

        declare(name for name in declarations if fold(name) not in derived)
        for new, sql in self.data.derive.items():
            with located(places.get(("data", "derive"))), located(f"derive.{new}"):
                self._derive(new, sql)
            declare(name for name in declarations if fold(name) == fold(new))

    def _derive(self, name: str, sql: str) -> None:
        binder, tree = Binder(self.view, loose=True), parse(sql)
        content = binder.kinds.of(tree)
        bound = binder.bind(
            parse(f"OUTCOME({sql}\n)") if content == "truth" else without_fall_through(tree), content
        ).sql()
        self.view.derive(name, bound, content, sources=list(map(binder.kinds.name, tree.find_all(exp.Column))))
        self._note(binder, bound)
        self._derived[name] = Definition(sql, None, self.view.sources[name], bound, binder.mentions)

    def _behind(self, columns: Iterable[str]) -> list[Definition]:
        """The definitions of those of the columns that are derived, and of those that they read in turn."""
        own = [self._derived[name] for name in columns if name in self._derived]
        return [each for definition in own for each in (definition, *self._behind(definition.reads))]

    def _condition(self, sql: str | None) -> str | None:
        if not sql:
            return None
        binder = Binder(self.view, loose=True)
        bound = binder.bind(parse(sql), "truth").sql()
        self._note(binder, bound)
        return bound

    def _note(self, binder: Binder, bound: str) -> None:
        self.mentions += binder.mentions
        self.read_cells |= dict.fromkeys(self.engine.cells_in([bound]))

    def _cast(self, role: str, given: Classes | str | None) -> None:
        if given and role in ("label", "prediction"):
            own = self._definition(given)
            mentions = [mention for each in (own, *self._behind(own.reads)) for mention in each.mentions]
            self.outcomes[role] = own._replace(mentions=mentions)
        elif isinstance(given, str):
            self.roles[role] = self.view.column(given)

    @property
    def whole(self) -> "Dataset":
        """As the audit sees it, without a check's own keys."""
        return self._whole or self

    @property
    def chosen(self) -> str | None:
        return both(self.where, self.among)

    def with_own(self, own: Mapping[str, Any], place: Callable[[str], str | None]) -> Self:
        """As one check sees it, which has a `where` or outcomes of its own."""
        narrow, changes = copy.copy(self), {key: value for key, value in own.items() if key != "where"}
        if own.keys() & {"prediction", "score"}:
            changes["baseline"] = False
        narrow._whole, narrow.data = self.whole, self.data.model_copy(update=changes)
        narrow.outcomes, narrow.roles = dict(self.outcomes), dict(self.roles)
        narrow.view, narrow._bound, narrow._rules = copy.copy(self.view), {}, {}
        for role in ("label", "prediction", "score"):
            with located(place(role)):
                narrow._cast(role, own.get(role))
        with located(place("where")):
            narrow.among = narrow.view.among = narrow._condition(own.get("where"))
        if "favourable" not in own:
            narrow._doubt_favourable(own)
        return narrow

    def _doubt_favourable(self, own: Mapping[str, Any]) -> None:
        """What the audit says is good for the person is about its own outcome, and not about any other."""
        data = self.whole.data
        roles = ["prediction", "score"] if "prediction" in self.outcomes else ["prediction", "score", "label"]
        role = next((role for role in roles if role in own), None)
        if role is None or own[role] == getattr(data, role) or not (data.prediction or data.score or data.label):
            return
        if data.favourable == "negative":
            self._doubted = self.outcomes[role].text if role in self.outcomes else self.roles[role]
        self.data = self.data.model_copy(update={"favourable": "positive"})
        self.data.model_fields_set.discard("favourable")

    def _columns_of(self, role: str) -> set[str]:
        if role in self.outcomes:
            return set(self.outcomes[role].reads)
        return {self.roles[role]} if role in self.roles else set()

    def has_repeats(self, column: str, one_in: int) -> bool:
        if column not in self._repeats:
            self._repeats[column] = self.engine.has_repeats(self.view.cell("value", column), one_in)
        return self._repeats[column]

    def _definition(self, given: Classes | str) -> Definition:
        if isinstance(given, Classes):
            return Definition(given.classes, name := self.view.column(given.classes), [name], None)
        column = self.view.find(given)
        if column is None and not set(given) & set("=<>()'\" "):
            self.view.column(given)  # it is meant as a name, so the error suggests one
        tree = None if column else parse(given)
        if isinstance(tree, exp.Column):
            column = self.view.column(tree.name)
        if column or tree is None:
            return Definition(given, column, [str(column)], f"TRUTH({quoted(str(column))})")
        binder = Binder(self.view, loose=True)
        binder.bind(tree, "truth")
        sql = f"OUTCOME({given}\n)"
        return Definition(given, None, list(binder.reads | binder.tested), sql, binder.mentions, binder.tests_null)

    @property
    def suggests_harm(self) -> str | None:
        """The outcome whose name suggests that positive is bad for the person, if nobody has said which is good."""
        if "favourable" in self.data.model_fields_set:
            return None
        roles = [role for role in ("prediction", "label") if role in self.outcomes] or self.roles.keys() & {"score"}
        names = []
        for role in roles:
            names.append(self.outcomes[role].text if role in self.outcomes else self.roles[role])
            names += [definition.text for definition in self._behind(sorted(self._columns_of(role)))]
        return self._doubted or sounds_like_harm(names)

    @property
    def used_columns(self) -> set[str]:
        """Those in which a gap leaves a row out of the audit, or breaks a declaration."""
        outcomes = (column for each in self.outcomes.values() if not each.tests_null for column in each.reads)
        required = (column for column, declared in self.view.declarations.items() if declared.required)
        return {*self.sensitive, *self.roles.values(), *outcomes, *required}

    def with_undecided(self) -> Self:
        """With the rows of which `where` is neither true nor false."""
        wider = copy.copy(self)
        wider.where, wider.among = (each and f"COALESCE({each}, TRUE)" for each in (self.where, self.among))
        wider._whole, wider.failures = self.whole, {}
        return wider

    def _not_empty(self) -> str | None:
        """The condition that leaves out wholly empty records. It reads every column, so it is avoided if it can be."""
        columns = self.view.stored_columns
        if len(columns) == 1 or self.engine.has_empty_records is False:
            return None
        blank = View(self.engine, Data.model_construct())  # declared codes are missing values, not empty cells
        if self.engine.has_empty_records is None:
            # One full column proves that there are none. A column of few values is the quickest to scan.
            first = self.engine.rows([blank.cell("text", column) for column in columns[:30]], None, 1000)
            likely = sorted(
                zip(first, columns, strict=False), key=lambda pair: (pair[0].null_count(), pair[0].n_unique())
            )
            for _, column in likely[:3]:
                gaps = Query(self.engine, (), (Sum(f"NOT {blank.cell('filled', column)}"),), None)
                if not self.engine.aggregate([gaps])[0][0].item():
                    return None
        return balanced(exp.Or, [exp.column(blank.cell("filled", column)) for column in columns]).sql()

    def bind(self, sql: str, want: Kind | None = None, *, aggregates: bool = False) -> str:
        key = sql, want, aggregates
        if key not in self._bound:
            self._bound[key] = Binder(self.view, aggregates=aggregates).bind(parse(sql), want).sql(copy=False)
        return self._bound[key]

    def rule(self, condition: str, among: str | None = None) -> tuple[str | None, str | None]:
        """SQL for the rows that meet a rule, and for those that it applies to. A dirty cell meets no rule."""
        if (condition, among) not in self._rules:
            self._rules[condition, among] = self._rule(condition, among)
        return self._rules[condition, among]

    def _rule(self, condition: str, among: str | None) -> tuple[str | None, str | None]:
        binder = Binder(self.view)
        bound = binder.bind(parse(condition), "truth")
        known = binder.known(bound)
        assessed = both(known.sql(copy=False) if known else None, among and self.bind(among, "truth"))
        return both(assessed, bound.sql(copy=False)), assessed

    def people(self, when: str | None = None, of: str | None = None) -> Sum:
        """A sum in which each record counts for as many people as it stands for."""
        return Sum(when, f"({of}) * {self.count}" if of and self.count else of or self.count)

    def query(
        self,
        keys: Iterable[str],
        values: Iterable[Sum | Product | str],
        where: str | None = None,
        *,
        unit: str | None = None,
    ) -> Query:
        query = Query(
            self.engine, tuple(keys), tuple(values), both(self.not_empty, self.where, where), unit, self.among
        )
        self.read_cells |= dict.fromkeys(self.engine.cells_in(query.expressions))
        return query


def _check_format(form: str | None) -> None:
    try:
        dates.date_pattern(form or "")
    except KeyError as error:
        raise InputError(f"The date format code {error} is not supported.") from None
