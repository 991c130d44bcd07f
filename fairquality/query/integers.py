"""Comparisons of whole numbers that are too long for a double, such as 19-digit IDs."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from sqlglot import exp

from fairquality.query import numbers
from fairquality.query.kinds import COMPARISONS, function_name, operands

if TYPE_CHECKING:
    from fairquality.query.binding import Binder

Node = exp.Expr
_EXACT = (exp.Add, exp.Sub, exp.Mod, exp.Neg, exp.Abs, exp.Paren, exp.Column, exp.Literal)


def exactly(comparison: Node, binder: "Binder") -> Node | None:
    """The comparison on exact integers, if it may need them. It is null where a cell is no whole number."""
    view = binder.view
    parts = [part for side in comparison.iter_expressions() for part in _values_in(side)]
    columns = [binder.kinds.name(part) for part in parts if isinstance(part, exp.Column)]
    literals = [part.name for part in parts if isinstance(part, exp.Literal)]
    if not (
        all(map(_stays_whole, parts))
        and all(re.fullmatch("-?[0-9]{1,36}", text) for text in literals)
        and all(view.engine.storage[column] in ("integer", "text") for column in columns)
    ):
        return None
    has_long_literal = any(len(text) >= numbers.LONG_DIGITS for text in literals)
    is_against_short_literals = len(columns) == 1 and not comparison.find(exp.Mod)
    if not has_long_literal and (is_against_short_literals or not any(map(view.may_be_long, columns))):
        return None
    return _exact(comparison, binder)


def _values_in(node: Node) -> Iterator[Node]:
    yield node
    if not isinstance(node, (exp.Column, *COMPARISONS)):
        for part in operands(node):
            yield from _values_in(part)


def _stays_whole(node: Node) -> bool:
    if isinstance(node, exp.Coalesce):
        return all(isinstance(part, exp.Column) for part in list(node.iter_expressions())[:-1])
    is_read_as_number = isinstance(node, exp.Anonymous) and function_name(node) == "NUMBER"
    return isinstance(node, (*_EXACT, exp.Case)) or is_read_as_number


def _exact(node: Node, binder: "Binder") -> Node:
    def exact(part: Node) -> Node:
        return _exact(part, binder)

    match node:
        case exp.Column():
            return exp.column(binder.view.cell("integer", binder.kinds.name(node)))
        case exp.Literal():
            return exp.Var(this=f"CAST('{int(node.name)}' AS HUGEINT)")
        case exp.Anonymous():
            return exp.Paren(this=exact(node.expressions[0]))
        case exp.Mod():
            divisor = exp.Nullif(this=exact(node.expression), expression=exact(exp.Literal.number(0)))
            return exp.Mod(this=exact(node.this), expression=divisor)
        case exp.Coalesce():  # a cell that is no whole number is not missing
            *columns, last = node.iter_expressions()
            filled = (exp.column(binder.view.cell("filled", binder.kinds.name(column))) for column in columns)
            ifs = [exp.If(this=test, true=exact(column)) for test, column in zip(filled, columns, strict=True)]
            return exp.Case(ifs=ifs, default=exact(last)) if ifs else exact(last)
        case exp.Case():
            return binder.case(node, exact)
    copy = node.copy()
    exp.replace_children(copy, exact)
    return copy
