"""SQL text to a tree, within the limits. What the tree may hold is decided in `binding`."""

from functools import lru_cache

import sqlglot
from sqlglot import exp

from fairquality.basics import limits
from fairquality.basics.errors import InputError


def quoted(name: str) -> str:
    """A column's name, for use in SQL."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    """A text value, for use in SQL."""
    return "'" + text.replace("'", "''") + "'"


def both(*conditions: str | None) -> str | None:
    return " AND ".join(f"({condition})" for condition in conditions if condition) or None


def excerpt(sql: str) -> str:
    return f"`{sql if len(sql) <= 80 else sql[:77] + '...'}`"


@lru_cache(maxsize=256)
def parse(sql: str) -> exp.Expr:
    """The tree is shared: do not change it."""
    if len(sql) > limits.CONDITION_LENGTH:
        raise InputError(f"A condition is over the limit of {limits.CONDITION_LENGTH:,} characters.")
    try:
        tree = sqlglot.parse_one(sql, read="postgres", into=exp.Condition)
    except RecursionError:
        raise too_deep() from None
    except (sqlglot.errors.SqlglotError, ValueError, IndexError):
        raise InputError(
            f"{excerpt(sql)} is not a SQL condition. Put text in 'single quotes' and odd column names "
            'in "double quotes".'
        ) from None
    return tree


def too_deep() -> InputError:
    return InputError(f"A condition is nested deeper than the limit of {limits.CONDITION_DEPTH}.")
