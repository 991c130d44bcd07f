"""Comparisons of whole numbers that are too long for a double, such as 19-digit IDs."""

import re

from sqlglot import exp

from fairquality.query import numbers
from fairquality.query.kinds import COMPARISONS, Kinds

Node = exp.Expr
_EXACT = (*COMPARISONS, exp.Add, exp.Sub, exp.Mod, exp.Neg, exp.Abs, exp.Paren)


def exactly(comparison: Node, kinds: Kinds) -> Node | None:
    """The comparison on exact integers, if it may need them. It is null where a cell is no whole number."""
    view = kinds.view
    parts = list(comparison.walk(prune=lambda node: isinstance(node, exp.Column)))
    columns = [kinds.name(part) for part in parts if isinstance(part, exp.Column)]
    literals = [part.name for part in parts if isinstance(part, exp.Literal)]
    if not (
        all(isinstance(part, (*_EXACT, exp.Column, exp.Literal)) for part in parts)
        and not any(isinstance(part, COMPARISONS) for part in parts[1:])
        and all(re.fullmatch("-?[0-9]{1,36}", text) for text in literals)
        and all(view.engine.storage[column] in ("integer", "text") for column in columns)
    ):
        return None
    has_long_literal = any(len(text) >= numbers.LONG_DIGITS for text in literals)
    is_against_short_literals = len(columns) == 1 and not comparison.find(exp.Mod)
    if not has_long_literal and (is_against_short_literals or not any(map(view.may_be_long, columns))):
        return None

    def exact(node: Node) -> Node:
        if isinstance(node, exp.Column):
            return exp.column(view.cell("integer", kinds.name(node)))
        if isinstance(node, exp.Literal):
            return exp.Var(this=f"CAST('{int(node.name)}' AS HUGEINT)")
        return node

    bound = comparison.transform(exact)
    for remainder in list(bound.find_all(exp.Mod)):
        remainder.set("expression", exp.Nullif(this=remainder.expression, expression=exact(exp.Literal.number(0))))
    return bound
