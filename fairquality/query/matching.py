"""SQL functions that relate a row to other rows. They must remember rows, so their memory grows with the table.

REPEATS(a, b, …)                     an earlier row has the same values
ALIKE(a, b, …)                       the people who have the same values
FOUND('table', a, 'x', …)            the table has a row whose x is this row's a, and so on
AGREES('table', a, 'x', …, b, 'y')   that row's y is this row's b; null if it has none
"""

from typing import TYPE_CHECKING

from sqlglot import exp

from fairquality.errors import InputError
from fairquality.query.model import Facet, Lookup, Window
from fairquality.query.view import Kind, View

if TYPE_CHECKING:
    from fairquality.query.binding import Binder

KINDS: dict[str, Kind] = {"REPEATS": "truth", "ALIKE": "number", "FOUND": "truth", "AGREES": "truth"}


def bind_matching(binder: "Binder", function: str, arguments: list[exp.Expr]) -> exp.Expr:
    """A missing value matches a missing value, so these leave no row out."""
    view = binder.view
    if function in ("REPEATS", "ALIKE") and arguments:
        parts = tuple(
            view.cell("value", binder.name(part)) if isinstance(part, exp.Column) else binder.aside(part).sql()
            for part in arguments
        )
        count = view.cell("number", view.column(view.data.count)) if view.data.count else None
        return exp.column(view.engine.name_of(Window(function == "REPEATS", parts, count)))
    ours, names = arguments[1::2], arguments[::2]
    well_formed = len(names) == len(ours) + 1 > 1 + (function == "AGREES") and all(name.is_string for name in names)
    if not (well_formed and all(isinstance(column, exp.Column) for column in ours)):
        raise InputError(f"Write {function}('table', column, 'its column', ...).")
    other = view.other(names[0].name)
    pairs = [
        _comparable(view, binder.name(column), other, other.column(name.name))
        for column, name in zip(ours, names[1:], strict=True)
    ]
    mine, theirs = pairs.pop() if function == "AGREES" else (None, None)
    keys, their_keys = zip(*pairs, strict=True)
    found = exp.column(view.engine.name_of(Lookup(keys, other.engine, their_keys, theirs)))
    if mine:
        return exp.Paren(this=exp.EQ(this=found, expression=exp.column(mine)))
    return exp.Coalesce(this=found, expressions=[exp.false()])


def _comparable(view: View, column: str, other: View, its: str) -> tuple[str, str]:
    """The cells in which two tables' columns are equal however each is stored. Long IDs must not become doubles."""
    kinds, storages = {view.kind(column), other.kind(its)}, {view.engine.storage[column], other.engine.storage[its]}
    facet: Facet = "text"
    if kinds == {"number"}:
        marks = (v.decimal(c) for v, c in ((view, column), (other, its)) if v.engine.storage[c] == "text")
        facet = "integer" if storages == {"integer"} else "number" if "," in marks else "key"
    elif kinds in ({"date"}, {"truth"}):
        facet = "date" if "date" in kinds else "truth"
    return view.cell(facet, column), other.cell(facet, its)
