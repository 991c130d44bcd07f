"""Rebuilds a parsed expression over the view's cells, from an allow-list. Each column is typed by its use."""

import math
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import polars as pl
from sqlglot import exp

from fairquality import limits
from fairquality.errors import InputError, unknown
from fairquality.query import matching
from fairquality.query.model import Facet
from fairquality.query.parsing import excerpt, too_deep
from fairquality.query.view import Kind, View
from fairquality.text import fold, is_number

Node = exp.Expr
DAY = 86400.0
_WORDS = {"text": "text", "number": "a number", "date": "a date", "truth": "a condition"}

# Functions and operators whose arguments all have one kind: (the arguments' kind, the result's).
_PLAIN: dict[type[Node], tuple[Kind, Kind]] = {
    exp.Not: ("truth", "truth"),
    exp.Length: ("text", "number"),
    **dict.fromkeys([exp.Mul, exp.Neg, exp.Abs, exp.Floor, exp.Ceil], ("number", "number")),
    **dict.fromkeys([exp.Lower, exp.Upper, exp.Trim, exp.DPipe], ("text", "text")),
}
_COMPARISONS = (exp.EQ, exp.NEQ, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.In, exp.Between)
_PATTERNS = (exp.Like, exp.ILike, exp.RegexpLike)
_AGGREGATES = (exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Quantile)
_READ_AS: dict[str, Kind] = {
    **dict.fromkeys(["NUMBER", "DOUBLE", "FLOAT", "DECIMAL"], "number"),
    **dict.fromkeys(["TEXT", "VARCHAR"], "text"),
    **dict.fromkeys(["DATE", "TIMESTAMP"], "date"),
    **dict.fromkeys(["TRUTH", "BOOLEAN"], "truth"),
}


class Mention(NamedTuple):
    """A text value that a condition names, and the SQL that finds it."""

    column: str
    text: str
    sql: str


class Binder:
    """Binds one expression. With `loose`, text is compared without regard to spelling, as outcomes are."""

    def __init__(self, view: View, *, loose: bool = False, aggregates: bool = False) -> None:
        self.view = view
        self.loose = loose
        self.aggregates = aggregates
        self.reads: dict[str, None] = {}
        self.tests_null = False
        self.mentions: list[Mention] = []
        self.nested = False
        self._depth = 0

    def bind(self, node: Node, want: Kind | None = None) -> Node:
        self._depth += 1
        if self._depth > limits.CONDITION_DEPTH:
            raise too_deep()
        if isinstance(node, exp.Paren):
            bound: Node = exp.Paren(this=self.bind(node.this, want))
        elif isinstance(node, exp.Column):
            bound = self._column(self.name(node), want)
        elif isinstance(node, exp.Literal | exp.Null):
            bound = self._literal(node, want)
        else:
            kind = self.kind(node)
            bound = self._operation(node, kind)
            if (kind, want) == ("truth", "number"):
                bound = _as_number(bound)
            elif want and kind != want:
                raise self._mismatch(node, kind, want)
        self._depth -= 1
        return bound

    def aside(self, node: Node) -> Node:
        """Bind a part whose columns the whole does not need to have."""
        binder = Binder(self.view)
        binder.nested = True
        return binder.bind(node)

    def known(self, condition: Node) -> Node | None:
        """Where the row has what `condition`, as bound here, reads. None for everywhere."""
        if not self.reads:
            return None
        filled = balanced(exp.And, [self._cell("filled", column) for column in self.reads])
        decided = exp.Not(this=exp.Is(this=exp.Paren(this=condition.copy()), expression=exp.Null()))
        return exp.Paren(this=exp.Or(this=filled, expression=decided)) if self.tests_null else filled

    def kind(self, node: Node, depth: int = 0) -> Kind:
        if depth > limits.CONDITION_DEPTH:
            raise too_deep()
        node = node.unnest() if isinstance(node, exp.Paren) else node
        if isinstance(node, exp.Column):
            return self.view.kind(self.name(node))
        if isinstance(node, exp.Literal | exp.Null):
            return "text" if node.is_string else "number"
        if type(node) in _PLAIN:
            return _PLAIN[type(node)][1]
        if isinstance(node, (*_COMPARISONS, *_PATTERNS, exp.And, exp.Or, exp.Is, exp.Boolean)):
            return "truth"
        if isinstance(node, exp.Add | exp.Sub):
            dates = [self.kind(side, depth + 1) == "date" for side in (node.this, node.expression)]
            return "date" if sum(dates) == 1 else "number"
        if isinstance(node, exp.Case | exp.Coalesce | exp.Min | exp.Max):
            return self._common(_branches(node), depth + 1)
        if isinstance(node, (exp.Div, exp.Mod, exp.Round, *_AGGREGATES)):
            return "number"
        name = "TEXT" if isinstance(node, exp.Substring) else _function_name(node)
        if name == "OUTCOME" or name in matching.KINDS:
            return matching.KINDS.get(name, "truth")
        if name not in _READ_AS:
            raise _refused(node)
        return _READ_AS[name]

    def _common(self, nodes: Sequence[Node], depth: int = 0) -> Kind:
        """The kind in which these are compared. Columns and quoted values adapt to whatever else is there."""
        nodes = [node.unnest() if isinstance(node, exp.Paren) else node for node in nodes]
        texts = [node.name for node in nodes if node.is_string]
        for node in nodes:
            if not isinstance(node, exp.Column | exp.Null) and not node.is_string:
                return self.kind(node, depth)
        kinds = {self.kind(node) for node in nodes if isinstance(node, exp.Column)}
        if "date" in kinds:
            return "date"
        ordered = bool(nodes) and not isinstance(nodes[0].parent, exp.EQ | exp.NEQ | exp.In)
        if "number" in kinds and (ordered or "text" not in kinds) and all(map(is_number, texts)):
            return "number"
        return "truth" if kinds == {"truth"} and not texts else "text"

    def _operation(self, node: Node, kind: Kind) -> Node:
        if type(node) in _PLAIN:
            return self._rebuilt(node, _PLAIN[type(node)][0])
        if isinstance(node, exp.And | exp.Or):
            return balanced(type(node), [self.bind(part, "truth") for part in node.flatten(unnest=False)])
        if isinstance(node, _COMPARISONS):
            return self._comparison(node)
        if isinstance(node, _PATTERNS):
            return self._pattern(node)
        if isinstance(node, _AGGREGATES):
            return self._aggregate(node, kind)
        match node:
            case exp.Boolean():
                return node.copy()
            case exp.Is():
                return self._is(node)
            case exp.Add() | exp.Sub():
                return self._sum(node)
            case exp.Div() | exp.Mod():
                divisor = exp.Nullif(this=self.bind(node.expression, "number"), expression=_number(0))
                return type(node)(this=self.bind(node.this, "number"), expression=divisor)
            case exp.Round():
                return self._rounded(node)
            case exp.Substring():
                spans = {key: _whole(node.args[key]) for key in ("start", "length") if node.args.get(key)}
                if spans.get("start") and not int(spans["start"].name):
                    raise InputError("SUBSTRING counts from 1.")
                return exp.Substring(this=self.bind(node.this, "text"), **spans)
            case exp.Coalesce():
                self.tests_null = True
                return self._rebuilt(node, kind)
            case exp.Case():
                return self._case(node, kind)
            case exp.Anonymous() if node.name.upper() in matching.KINDS:
                if self.loose or self.nested:
                    raise _refused(node)
                return matching.bind_matching(self, node.name.upper(), node.expressions)
        [argument, *others] = node.expressions if isinstance(node, exp.Anonymous) and node.expressions else [node.this]
        if others or not isinstance(argument, Node):
            raise _refused(node)
        return self._outcome(argument) if _function_name(node) == "OUTCOME" else self.bind(argument, kind)

    def _rebuilt(self, node: Node, kind: Kind) -> Node:
        """The same operation on bound arguments."""
        arguments: dict[str, Any] = {}
        for key, value in node.args.items():
            if not value or key in ("safe", "binary", "is_nvl", "is_null", "big_int"):
                continue
            if key not in ("this", "expression", "expressions", "low", "high") or (
                isinstance(node, exp.Trim) and key != "this"
            ):
                raise _refused(node)
            many = isinstance(value, list)
            arguments[key] = [self.bind(item, kind) for item in value] if many else self.bind(value, kind)
        return type(node)(**arguments)

    def _comparison(self, node: Node) -> Node:
        if isinstance(node, exp.In) and not node.expressions:
            raise _refused(node)
        sides = list(node.iter_expressions())
        if any(isinstance(side, exp.Null) for side in sides):
            raise InputError(f"{excerpt(node.sql())} is never true. Write IS NULL or IS NOT NULL.")
        kind = self._common(sides)
        bound = self._rebuilt(node, kind)
        columns = list(node.find_all(exp.Column))
        if isinstance(node, exp.EQ | exp.NEQ | exp.In) and len(columns) == 1 and kind != "date":
            subject = next(side for side in sides if side.find(exp.Column))
            for side in filter(lambda side: side.is_string and self.loose, sides):
                found = exp.EQ(this=self.bind(subject, kind), expression=self.bind(side, kind))
                self.mentions.append(Mention(self.name(columns[0]), side.name, found.sql()))
        return bound

    def _pattern(self, node: Node) -> Node:
        if not node.expression.is_string or node.args.get("flag"):
            raise _refused(node)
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
            self.mentions.append(Mention(self.name(column), node.expression.name, bound.sql()))
        return exp.Not(this=bound) if node.args.get("negate") else bound

    def _is(self, node: exp.Is) -> Node:
        subject = node.this.unnest()
        bound: Node
        if isinstance(node.expression, exp.Boolean):
            same = exp.EQ(this=exp.Paren(this=self.bind(subject, "truth")), expression=node.expression.copy())
            bound = exp.Coalesce(this=same, expressions=[exp.false()])
        elif not isinstance(node.expression, exp.Null):
            raise _refused(node)
        elif isinstance(subject, exp.Column):
            self.tests_null = True
            bound = exp.Not(this=self._cell("filled", self.name(subject)))
        else:
            bound = exp.Is(this=self.bind(node.this), expression=exp.Null())
        return exp.Paren(this=exp.Not(this=exp.Paren(this=bound)) if node.args.get("negate") else bound)

    def _sum(self, node: Node) -> Node:
        """Dates are seconds inside, while a span between them is in days."""
        sides = (node.this, node.expression)
        dates = [self.kind(side) == "date" for side in sides]
        if dates[1] and dates[0] != isinstance(node, exp.Sub):
            raise _refused(node)
        left, right = (self.bind(side, "date" if date else "number") for side, date in zip(sides, dates, strict=True))
        if sum(dates) == 1:
            left, right = (
                b if date else _scaled(exp.Mul, b, DAY) for b, date in zip((left, right), dates, strict=True)
            )
        bound = type(node)(this=left, expression=right)
        return _scaled(exp.Div, bound, DAY) if all(dates) else bound

    def _rounded(self, node: exp.Round) -> Node:
        # Engines disagree on halves, so this spells out the rule people expect: away from zero.
        scale = 10.0 ** min(15, int(_whole(node.args.get("decimals") or exp.Literal.number(0)).name))
        value = self.bind(node.this, "number")
        size = exp.Add(this=_scaled(exp.Mul, exp.Abs(this=value.copy()), scale), expression=_number(0.5))
        return _scaled(exp.Div, exp.Mul(this=exp.Sign(this=value), expression=exp.Floor(this=size)), scale)

    def _case(self, node: exp.Case, kind: Kind) -> Node:
        subject, default = node.this, node.args.get("default")
        ifs = []
        for branch in node.args["ifs"]:
            test = exp.EQ(this=subject.copy(), expression=branch.this.copy()) if subject else branch.this
            ifs.append(exp.If(this=self.bind(test, "truth"), true=self.bind(branch.args["true"], kind)))
        return exp.Case(ifs=ifs, default=default and self.bind(default, kind))

    def _aggregate(self, node: Node, kind: Kind) -> Node:
        if not self.aggregates:
            raise _refused(node)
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

    def name(self, node: Node) -> str:
        assert isinstance(node, exp.Column)
        name = ".".join(part.name for part in node.parts)
        found = self.view.find(name)
        if found is None:
            raise InputError(
                f"{unknown('column', name, self.view.columns)} In a condition, text goes in 'single quotes' "
                'and odd column names in "double quotes".'
            )
        return found

    def _column(self, column: str, want: Kind | None) -> Node:
        self.reads[column] = None
        want = want or self.view.kind(column)
        if want == "number" and self.view.kind(column) == "truth":
            return _as_number(self._cell("truth", column))
        return self._cell("key" if want == "text" and self.loose else want, column)

    def _cell(self, facet: Facet, column: str) -> Node:
        return exp.column(self.view.cell(facet, column))

    def _is_loose(self, node: Node) -> bool:
        exact = (self.view.declared(self.name(column)).exact for column in node.find_all(exp.Column))
        return self.loose and not any(exact)

    def _literal(self, node: Node, want: Kind | None) -> Node:
        text = node.name
        if isinstance(node, exp.Null):
            return exp.Null()
        if want in ("number", None if node.is_number else "number") and is_number(text) and math.isfinite(float(text)):
            return _number(float(text))
        if want == "date" and node.is_string:
            try:
                moment = datetime.fromisoformat(text.strip())
            except ValueError:
                raise InputError(f"'{text}' is compared with a date. Write it as YYYY-MM-DD.") from None
            return _number(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
        if want in ("text", None) and node.is_string:
            around = node.find_ancestor(*_COMPARISONS) or node
            if not self._is_loose(around):
                return exp.Literal.string(text)
            return exp.Literal.string(fold(text).upper() if around.find(exp.Upper) else fold(text))
        raise self._mismatch(node, self.kind(node), want or "number")

    def _mismatch(self, node: Node, kind: Kind, want: Kind) -> InputError:
        return InputError(f"{excerpt(node.sql())} is {_WORDS[kind]}, where {_WORDS[want]} is needed.")


def balanced(connect: Callable[..., Node], parts: Sequence[Node]) -> Node:
    """A shallow tree, since a chain over a thousand columns would overflow the parsers' stacks."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return exp.Paren(this=connect(this=balanced(connect, parts[:half]), expression=balanced(connect, parts[half:])))


def _branches(node: Node) -> list[Node]:
    if isinstance(node, exp.Case):
        return [
            *(branch.args["true"] for branch in node.args["ifs"]),
            *filter(None, [node.args.get("default")]),
        ]
    return list(node.iter_expressions())


def _function_name(node: Node) -> str | None:
    if isinstance(node, exp.Cast):
        return None if node.to.expressions else str(node.to.this.name)
    return node.name.upper() if isinstance(node, exp.Anonymous) else "DATE" if isinstance(node, exp.Date) else None


def _refused(node: Node) -> InputError:
    return InputError(f"{excerpt(node.sql())} is not allowed in a condition. See the manual's list of SQL.")


def _number(value: float) -> Node:
    size = exp.Literal(this=repr(abs(float(value))), is_string=False)
    return exp.Paren(this=exp.Neg(this=size)) if value < 0 else size


def _whole(node: Node) -> Node:
    if not (isinstance(node, exp.Literal) and node.is_int):
        raise _refused(node.parent or node)
    return node.copy()


def _scaled(operator: Callable[..., Node], node: Node, factor: float) -> Node:
    return exp.Paren(this=operator(this=exp.Paren(this=node), expression=_number(factor)))


def _as_number(condition: Node) -> Node:
    return exp.Cast(this=exp.Cast(this=condition, to=exp.DataType.build("int")), to=exp.DataType.build("double"))
