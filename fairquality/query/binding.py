"""Rebuilds a parsed expression over the view's cells, from an allow-list. Each column is typed by its use."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import polars as pl
import sqlglot
from sqlglot import exp

from fairquality.basics import limits
from fairquality.basics.errors import InputError
from fairquality.basics.text import fold
from fairquality.query import arithmetic, dates, integers, matching, numbers, spans
from fairquality.query.arithmetic import balanced, joined, number
from fairquality.query.kinds import (
    ADAPTING,
    AGGREGATES,
    COMPARISONS,
    MATCHING,
    ORDERINGS,
    PATTERNS,
    PLAIN,
    Kinds,
    date_part,
    function_name,
    refused,
    unwrapped,
)
from fairquality.query.model import Facet
from fairquality.query.parsing import excerpt, too_deep
from fairquality.query.shapes import Content
from fairquality.query.view import View

Node = exp.Expr
DAY = 86400.0
_WORDS = {"text": "text", "number": "a number", "date": "a date", "span": "a length of time", "truth": "a condition"}


class Mention(NamedTuple):
    """A text value that a condition names, and the SQL that finds it."""

    column: str
    text: str
    sql: str
    is_pattern: bool = False


class Binder:
    """Binds one expression. With `loose`, text is compared without regard to spelling, as outcomes are."""

    def __init__(self, view: View, *, loose: bool = False, aggregates: bool = False) -> None:
        self.view = view
        self.kinds = Kinds(view)
        self.loose = loose
        self.aggregates = aggregates
        self.reads: dict[str, None] = {}
        self.tested: dict[str, None] = {}
        """The columns that are only asked whether they are filled."""
        self.tests_null = False
        self.mentions: list[Mention] = []
        self.nested = False
        self._dirt: list[Node] = []
        """For each cell read so far: that it is filled, but cannot be read as its use demands."""
        self._depth = 0

    def bind(self, node: Node, want: Content | None = None) -> Node:
        self._depth += 1
        if self._depth > limits.CONDITION_DEPTH:
            raise too_deep()
        if isinstance(node, exp.Paren):
            bound: Node = exp.Paren(this=self.bind(node.this, want))
        elif isinstance(node, exp.Column):
            bound = self._column(node, want)
        elif isinstance(node, exp.Literal | exp.Null):
            bound = self._literal(node, want)
        else:
            kind = want if want and isinstance(node, ADAPTING) else self.kinds.of(node)
            bound = self._converted(node, self._operation(node, kind), kind, want or kind)
        self._depth -= 1
        return bound

    def _converted(self, node: Node, bound: Node, kind: Content, want: Content) -> Node:
        if (kind, want) == ("truth", "number"):
            return _as_number(bound)
        if (kind, want) == ("number", "span"):
            is_in_days = any(self.kinds.of(part.this) == "date" for part in node.find_all(exp.Sub))
            return joined(exp.Mul, bound, DAY) if is_in_days else bound
        if want == "text" and date_part(node):
            return exp.cast(exp.cast(bound, "bigint"), "text")
        if kind == want or (kind, want) == ("span", "number"):
            return bound
        raise self._mismatch(node, kind, want)

    def aside(self, node: Node) -> Node:
        """Bind a part whose columns the whole does not need to have."""
        binder = Binder(self.view)
        binder.nested = True
        return binder.bind(node)

    def known(self, condition: Node) -> Node | None:
        """Where the row has what `condition`, as bound here, reads. None for everywhere."""
        if not self.reads:
            return None
        filled = balanced(exp.And, [sqlglot.condition(self.view.is_given(column)) for column in self.reads])
        decided = exp.Not(this=exp.Is(this=exp.Paren(this=condition.copy()), expression=exp.Null()))
        return exp.Paren(this=exp.Or(this=filled, expression=decided)) if self.tests_null else filled

    def _operation(self, node: Node, kind: Content) -> Node:
        if type(node) in PLAIN:
            return self._rebuilt(node, PLAIN[type(node)][0])
        if isinstance(node, exp.And | exp.Or):
            return balanced(type(node), [self.bind(part, "truth") for part in node.flatten(unnest=False)])
        if isinstance(node, COMPARISONS):
            return self._comparison(node)
        if isinstance(node, PATTERNS):
            return self._pattern(node)
        if isinstance(node, AGGREGATES):
            return self._aggregate(node, kind)
        if part := date_part(node):
            return arithmetic.date_part(part[0], self.bind(part[1], "date"))
        match node:
            case exp.Ln() | exp.Exp() | exp.Sqrt() | exp.Pow():
                return arithmetic.where_defined(self._rebuilt(node, "number"))
            case exp.Boolean():
                return node.copy()
            case exp.Is():
                return self._is(node)
            case exp.Add() | exp.Sub():
                return self._sum(node, kind)
            case exp.Div() | exp.Mod():
                value = self.bind(node.this, "number")
                divisor = exp.Nullif(this=self.bind(node.expression, "number"), expression=number(0))
                is_division = isinstance(node, exp.Div)
                return exp.Div(this=value, expression=divisor) if is_division else arithmetic.remainder(value, divisor)
            case exp.Round():
                places = _signed(node.args.get("decimals") or exp.Literal.number(0))
                return arithmetic.rounded(self.bind(node.this, "number"), places)
            case exp.Floor() | exp.Ceil():
                value = self._rebuilt(node, "number").this
                return arithmetic.floor(value) if isinstance(node, exp.Floor) else arithmetic.ceiling(value)
            case exp.Trim():
                trimmed = self._rebuilt(node, kind)
                return trimmed if kind == "text" else exp.Paren(this=trimmed.this)  # only text has outer spaces
            case exp.Interval():
                return self._literal(exp.Literal.string(f"{node.name} {node.text('unit')}"), "span")
            case exp.Substring():
                ends = {key: _whole(node.args[key]) for key in ("start", "length") if node.args.get(key)}
                if not (ends.get("start") and int(ends["start"].name)):
                    raise InputError("SUBSTRING needs a start, and counts from 1.")
                return exp.Substring(this=self.bind(node.this, "text"), **ends)
            case exp.Coalesce():
                self.tests_null = True
                start = len(self._dirt)
                bound = self._rebuilt(node, kind)
                return bound if isinstance(node.this, exp.Predicate) else self._unless_dirty(bound, start)
            case exp.Case():
                return self.case(node, lambda value: self._as_asked(value, kind))
            case exp.Anonymous() if node.name.upper() in MATCHING:
                if self.loose or self.nested:
                    raise refused(node)
                return matching.bind_matching(self, node.name.upper(), node.expressions)
        [argument, *others] = node.expressions if isinstance(node, exp.Anonymous) and node.expressions else [node.this]
        if others or not isinstance(argument, Node):
            raise refused(node)
        if (name := function_name(node)) == "OUTCOME":
            return self._outcome(argument)
        bound = self._as_asked(argument, kind)
        # As in SQL, a cast to DATE drops the time of day.
        return joined(exp.Mul, exp.Floor(this=joined(exp.Div, bound, DAY)), DAY) if name == "DATE" else bound

    def _as_asked(self, node: Node, want: Content | None = None) -> Node:
        """For where the condition itself says that a dirty cell is null, as NUMBER(x) and IS NULL do."""
        start = len(self._dirt)
        bound = self.bind(node, want)
        del self._dirt[start:]
        return bound

    def _unless_dirty(self, bound: Node, start: int) -> Node:
        """A fallback is for a missing cell. One that cannot be read leaves the whole undecided."""
        dirt = {test.sql(): test.copy() for test in self._dirt[start:]}
        if not dirt:
            return bound
        is_clean = exp.Not(this=exp.Paren(this=balanced(exp.Or, list(dirt.values()))))
        return exp.Case(ifs=[exp.If(this=is_clean, true=bound)])

    def _rebuilt(self, node: Node, kind: Content) -> Node:
        """The same operation on bound arguments."""
        if not isinstance(node, exp.Distinct) and not node.this:
            raise refused(node)
        arguments: dict[str, Any] = {}
        for key, value in node.args.items():
            if not value or key in ("safe", "binary", "is_nvl", "is_null", "big_int"):
                continue
            if key not in ("this", "expression", "expressions", "low", "high") or (
                isinstance(node, exp.Trim) and key != "this"
            ):
                raise refused(node)
            many = isinstance(value, list)
            arguments[key] = [self.bind(item, kind) for item in value] if many else self.bind(value, kind)
        return type(node)(**arguments)

    def _comparison(self, node: Node) -> Node:
        if isinstance(node, exp.In) and not node.expressions:
            raise refused(node)
        sides = list(node.iter_expressions())
        if any(isinstance(side, exp.Null) for side in sides):
            raise InputError(f"{excerpt(node.sql())} is never true. Write IS NULL or IS NOT NULL.")
        kind = self.kinds.common(sides, ordered=isinstance(node, ORDERINGS))
        bound = self._rebuilt(node, kind)
        if kind in ("number", "span"):
            bound = arithmetic.compared(bound)
        if kind == "number":
            self._check_signs(node, list(map(unwrapped, sides)))
            exact = integers.exactly(node, self)
            bound = exp.Coalesce(this=exact, expressions=[bound]) if exact else bound
        columns = list(node.find_all(exp.Column))
        if isinstance(node, exp.EQ | exp.NEQ | exp.In) and len(columns) == 1 and kind != "date":
            subject = next(side for side in sides if side.find(exp.Column))
            for side in filter(lambda side: side.is_string and self.loose, sides):
                found = exp.EQ(this=self.bind(subject, kind), expression=self.bind(side, kind))
                self.mentions.append(Mention(self.kinds.name(columns[0]), side.name, found.sql()))
        return exp.Paren(this=bound) if isinstance(node.parent, COMPARISONS) else bound

    def _check_signs(self, node: Node, sides: list[Node]) -> None:
        """Dollars are not euros, and in a column of percentages 0.5 could be a half or a two-hundredth."""
        signs = {self.view.sign(self.kinds.name(side)) for side in sides if isinstance(side, exp.Column)} - {None}
        written = {numbers.split_sign(side.name)[0] for side in sides if side.is_string} - {None}
        if len(signs | written) > 1:
            raise InputError(f"{excerpt(node.sql())} compares {' with '.join(sorted(map(str, signs | written)))}.")
        is_plain_sum = node.find(exp.Add, exp.Sub) and not node.find(exp.Mul, exp.Div, exp.Case, exp.Anonymous)
        summed = node.find_all(exp.Column) if is_plain_sum else ()
        names = [name for name in map(self.kinds.name, summed) if self.view.kind(name) == "number"]
        if len(mixed := set(map(self.view.sign, names)) - {None}) > 1:
            raise InputError(f"{excerpt(node.sql())} mixes {' with '.join(sorted(map(str, mixed)))}.")
        if written == {"%"} and not signs:
            raise InputError(f"{excerpt(node.sql())} compares a percentage with cells that have no % sign.")
        for side in sides if signs == {"%"} else ():
            if isinstance(side, exp.Literal) and side.is_number and 0 < (share := float(side.name)) < 1:
                raise InputError(
                    f"{excerpt(node.sql())} compares cells such as 45% with {side.name}. "
                    f"Write '{100 * share:g}%' or '{side.name}%', in quotes."
                )

    def _pattern(self, node: Node) -> Node:
        if not node.expression.is_string or node.args.get("flag"):
            raise refused(node)
        pattern, subject = node.expression.name, self.bind(node.this, "text")
        if not isinstance(node, exp.RegexpLike):
            wild = {"%": ".*", "_": "."}
            pattern = "(?s)^" + "".join(wild.get(c) or pl.escape_regex(c) for c in pattern) + "$"
        if isinstance(node, exp.ILike) or self._is_loose(node.this):
            pattern = "(?i)" + pattern
        try:
            pl.Series([""]).str.contains(pattern)
        except pl.exceptions.PolarsError:
            raise InputError(
                f"{excerpt(node.expression.name)} is not a regular expression that can run here. "
                "Look-around and back-references are not supported."
            ) from None
        bound: Node = exp.RegexpLike(this=subject, expression=exp.Literal.string(pattern))
        if self.loose and (column := node.this.find(exp.Column)):
            self.mentions.append(Mention(self.kinds.name(column), node.expression.name, bound.sql(), is_pattern=True))
        return exp.Not(this=bound) if node.args.get("negate") else bound

    def _is(self, node: exp.Is) -> Node:
        subject = unwrapped(node.this)
        bound: Node
        if isinstance(node.expression, exp.Boolean):
            same = exp.EQ(this=exp.Paren(this=self._as_asked(subject, "truth")), expression=node.expression.copy())
            bound = exp.Coalesce(this=same, expressions=[exp.false()])
        elif not isinstance(node.expression, exp.Null):
            raise refused(node)
        elif isinstance(subject, exp.Column):
            self.tests_null = True
            self.tested[self.kinds.name(subject)] = None
            bound = exp.Not(this=self._cell("filled", self.kinds.name(subject)))
        else:
            bound = exp.Is(this=self._as_asked(node.this), expression=exp.Null())
        return exp.Paren(this=exp.Not(this=exp.Paren(this=bound)) if node.args.get("negate") else bound)

    def _sum(self, node: Node, kind: Content) -> Node:
        """Dates are seconds inside. A plain number beside a date is in days, as is one date less another."""
        sides = [node.this, node.expression]
        is_date = [self.kinds.of(side) == "date" for side in sides]
        if is_date[1] and is_date[0] != isinstance(node, exp.Sub):
            raise refused(node)
        if not any(is_date):
            return type(node)(this=self.bind(sides[0], kind), expression=self.bind(sides[1], kind))
        left, right = (self._moment_or_seconds(side) for side in sides)
        bound = type(node)(this=left, expression=right)
        return joined(exp.Div, bound, DAY) if all(is_date) else bound

    def _moment_or_seconds(self, node: Node) -> Node:
        kind = self.kinds.common([node]) if not node.is_string or spans.seconds_of(node.name) is None else "span"
        return self.bind(node, kind) if kind in ("date", "span") else joined(exp.Mul, self.bind(node, "number"), DAY)

    def case(self, node: exp.Case, bind_value: Callable[[Node], Node]) -> Node:
        subject, default = node.this, node.args.get("default")
        start, ifs = len(self._dirt), []
        for branch in node.args["ifs"]:
            test = exp.EQ(this=subject.copy(), expression=branch.this.copy()) if subject else branch.this
            ifs.append(exp.If(this=self.bind(test, "truth"), true=bind_value(branch.args["true"])))
        bound = exp.Case(ifs=ifs, default=default and bind_value(default))
        return self._unless_dirty(bound, start) if default or len(ifs) > 1 else bound

    def _aggregate(self, node: Node, kind: Content) -> Node:
        if not self.aggregates:
            raise refused(node)
        if isinstance(node, exp.Quantile):
            arguments = [self.bind(node.this, "number"), node.args["quantile"].copy()]
            return exp.Anonymous(this="QUANTILE_CONT", expressions=arguments)
        if not isinstance(node, exp.Count):
            return self._rebuilt(node, kind)
        if isinstance(node.this, exp.Distinct):
            return exp.Count(this=self._rebuilt(node.this, "text"))
        return exp.Count(this=exp.Star() if isinstance(node.this, exp.Star) else self.bind(node.this))

    def _outcome(self, node: Node) -> Node:
        inner = Binder(self.view, loose=True)
        condition = inner.bind(node, "truth")
        self.mentions += inner.mentions
        null_spreads = not node.find(exp.And, exp.Or, exp.Between, exp.In, exp.Case, exp.Is, exp.Coalesce)
        known = None if null_spreads else inner.known(condition)
        return exp.Case(ifs=[exp.If(this=known, true=condition)]) if known else condition

    def _column(self, node: Node, want: Content | None) -> Node:
        column = self.kinds.name(node)
        self.reads[column] = None
        want = want or self.view.kind(column)
        if want == "number" and self.view.kind(column) == "truth":
            return _as_number(self._cell("truth", column))
        if want == "span" and self.view.kind(column) == "number":
            want = "number"
        if want == "text":
            return self._cell("key" if self.loose and _is_compared(node) else want, column)
        if self.view.is_text(column):
            is_null = exp.Is(this=self._cell(want, column), expression=exp.Null())
            self._dirt.append(joined(exp.And, self._cell("filled", column), is_null))
        return self._cell(want, column)

    def _cell(self, facet: Facet, column: str) -> Node:
        return exp.column(self.view.cell(facet, column))

    def _is_loose(self, node: Node) -> bool:
        exact = (self.view.declared(self.kinds.name(column)).exact for column in node.find_all(exp.Column))
        return self.loose and not any(exact)

    def _literal(self, node: Node, want: Content | None) -> Node:
        text = node.name
        if isinstance(node, exp.Null):
            return exp.cast(exp.Null(), {"truth": "boolean", "text": "text"}.get(want or "", "double"))
        if want == "span" and node.is_number and float(text) and not self._has_stored_span(node):
            raise InputError(f"{text} stands beside a length of time. Give its unit, in quotes: '{text} hours'.")
        if want == "span" and (seconds := spans.seconds_of(text)) is not None:
            return number(seconds)
        if (want in ("number", "span") or (not want and node.is_number)) and "." in numbers.decimal_marks(text):
            value = float(re.sub(r"[^-+\d.eE]", "", numbers.split_sign(text)[1]))
            if math.isfinite(value):
                return number(value)
        if want == "date" and node.is_string:
            if (seconds := dates.seconds_of(text)) is None:
                raise InputError(f"'{text}' is compared with a date. Write it as YYYY-MM-DD.")
            return number(seconds)
        if want in ("text", None) and node.is_string:
            around = node.find_ancestor(*COMPARISONS) or node
            if not (self._is_loose(around) and _is_compared(node)):
                return exp.Literal.string(text)
            return exp.Literal.string(fold(text).upper() if around.find(exp.Upper) else fold(text))
        raise self._mismatch(node, self.kinds.of(node), want or "number")

    def _has_stored_span(self, node: Node) -> bool:
        columns = (node.find_ancestor(*COMPARISONS) or node.root()).find_all(exp.Column)
        return not self.view.engine.durations.isdisjoint(map(self.kinds.name, columns))

    def _mismatch(self, node: Node, kind: Content, want: Content) -> InputError:
        return InputError(f"{excerpt(node.sql())} is {_WORDS[kind]}, where {_WORDS[want]} is needed.")


def _is_compared(node: Node) -> bool:
    """Text that only becomes a derived column's value keeps its spelling."""
    return node.find_ancestor(*COMPARISONS, *PATTERNS) is not None


def _whole(node: Node) -> Node:
    if not (isinstance(node, exp.Literal) and node.is_int):
        raise refused(node.parent or node)
    return node.copy()


def _signed(node: Node) -> int:
    return -min(15, int(_whole(node.this).name)) if isinstance(node, exp.Neg) else int(_whole(node).name)


def _as_number(condition: Node) -> Node:
    return exp.Cast(this=exp.Cast(this=condition, to=exp.DataType.build("int")), to=exp.DataType.build("double"))
