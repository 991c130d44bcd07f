"""SQL functions that relate a row to other rows. They must remember rows, so their memory grows with the table.

REPEATS(a, b, …)                     an earlier row has the same values
ALIKE(a, b, …)                       the people who have the same values
FOUND('table', a, 'x', …)            the table has a row whose x is this row's a, and so on
AGREES('table', a, 'x', …, b, 'y')   that row's y is this row's b; null if it has none
"""

from typing import TYPE_CHECKING

from sqlglot import exp

from fairquality.basics.errors import InputError
from fairquality.query.model import Facet, Lookup, Window
from fairquality.query.view import View

if TYPE_CHECKING:
    from fairquality.query.binding import Binder


def bind_matching(binder: "Binder", function: str, arguments: list[exp.Expr]) -> exp.Expr:
    """A missing value matches a missing value, so these leave no row out."""
    view = binder.view
    if function in ("REPEATS", "ALIKE") and arguments:
        parts: list[str] = []
        for part in arguments:
            if isinstance(part, exp.Column):
                parts += _identity(view, binder.kinds.name(part), alone=len(arguments) == 1)
            else:
                parts.append(binder.aside(part).sql())
        parts += filter(None, [view.among])  # the rows outside a check's own `where` are not its rows
        count = view.cell("number", view.column(view.data.count)) if view.data.count else None
        return exp.column(view.engine.name_of(Window(function == "REPEATS", tuple(parts), count)))
    ours, names = arguments[1::2], arguments[::2]
    well_formed = len(names) == len(ours) + 1 > 1 + (function == "AGREES") and all(name.is_string for name in names)
    if not (well_formed and all(isinstance(column, exp.Column) for column in ours)):
        raise InputError(f"Write {function}('table', column, 'its column', ...).")
    other = view.other(names[0].name)
    columns = [
        (binder.kinds.name(column), other.column(name.name)) for column, name in zip(ours, names[1:], strict=True)
    ]
    mine = theirs = None
    if function == "AGREES":
        column, its = columns.pop()
        facet = _shared_facets(view, column, other, its)[-1]
        mine, theirs = view.cell(facet, column), other.cell(facet, its)
    keys: list[str] = []
    their_keys: list[str] = []
    for column, its in columns:
        facets = _shared_facets(view, column, other, its)
        is_dirty = view.is_text(column) or other.is_text(its)
        keys += _read_as(view, column, facets, is_dirty)
        their_keys += _read_as(other, its, facets, is_dirty)
    # A record that `where` leaves out of the audit is still there to be referred to.
    where = None if other is view else other.chosen
    found = exp.column(view.engine.name_of(Lookup(tuple(keys), other.engine, tuple(their_keys), theirs, where)))
    if mine:
        both_known = f"{found} IS NOT NULL AND {view.cell('filled', binder.kinds.name(ours[-1]))}"
        return exp.condition(f"CASE WHEN {both_known} THEN COALESCE({found} = {mine}, FALSE) END")
    return exp.Coalesce(this=found, expressions=[exp.false()])


def _identity(view: View, column: str, *, alone: bool) -> list[str]:
    """SQL for what two equal values share. Among numbers that should be distinct, 1001.0 is 1001."""
    declared = view.declared(column)
    is_typed = alone or declared.key or declared.unique or declared.type
    if not (is_typed and view.is_text(column)):
        return [view.cell("value", column)]
    return _read_as(view, column, _shared_facets(view, column, view, column), is_dirty=True)


def _shared_facets(view: View, column: str, other: View, its: str) -> list[Facet]:
    """The facets in which two columns are equal however each is stored. Long IDs must not become doubles."""
    kinds, storages = {view.kind(column), other.kind(its)}, {view.engine.storage[column], other.engine.storage[its]}
    if storages == {"integer"}:
        return ["integer"]
    if kinds == {"number"}:
        texts = [(each, name) for each, name in ((view, column), (other, its)) if each.engine.storage[name] == "text"]
        is_long = "float" not in storages and any(each.may_be_long(name) for each, name in texts)
        return ["number", "integer"] if is_long else ["number"]
    if kinds == {"date"}:
        return ["date"]
    return ["truth"] if kinds == {"truth"} else ["text"]


def _read_as(view: View, column: str, facets: list[Facet], is_dirty: bool) -> list[str]:
    """A cell that cannot be read equals only the same text."""
    cells = [view.cell(facet, column) for facet in facets]
    if is_dirty and facets != ["text"]:
        cells.append(f"CASE WHEN {cells[0]} IS NULL THEN {view.cell('text', column)} END")
    return cells
