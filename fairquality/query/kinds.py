"""Whether each part of a condition is text, a number, a date, a length of time or a truth."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlglot import exp

from fairquality.basics import limits
from fairquality.basics.errors import InputError, unknown
from fairquality.query import dates, numbers, spans
from fairquality.query.arithmetic import CURVES
from fairquality.query.parsing import excerpt, too_deep
from fairquality.query.shapes import Content
from fairquality.query.view import View

Node = exp.Expr
PLAIN: dict[type[Node], tuple[Content, Content]] = {
    exp.Not: ("truth", "truth"),
    exp.Length: ("text", "number"),
    **dict.fromkeys([exp.Mul, exp.Neg, exp.Abs], ("number", "number")),
    **dict.fromkeys([exp.Lower, exp.Upper, exp.DPipe], ("text", "text")),
}
"""Functions and operators whose arguments all have one kind: the arguments' kind, and the result's."""
ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
COMPARISONS = (exp.EQ, exp.NEQ, exp.In, *ORDERINGS)
PATTERNS = (exp.Like, exp.ILike, exp.RegexpLike)
AGGREGATES = (exp.Count, exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Quantile)
_DATE_PARTS = ("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "ISODOW", "HOUR", "MINUTE")
ADAPTING = (exp.Case, exp.Coalesce, exp.Trim)
"""Like a column, these are read as their use demands."""
MATCHING: dict[str, Content] = {"REPEATS": "truth", "ALIKE": "number", "FOUND": "truth", "AGREES": "truth"}
_FUNCTIONS: dict[str, Content] = {
    **dict.fromkeys(["NUMBER", "DOUBLE", "FLOAT", "DECIMAL"], "number"),
    **dict.fromkeys(["TEXT", "VARCHAR"], "text"),
    **dict.fromkeys(["DATE", "TIMESTAMP"], "date"),
    **dict.fromkeys(["TRUTH", "BOOLEAN", "OUTCOME"], "truth"),
    **MATCHING,
}
_ORDERED: tuple[Content, ...] = ("date", "span", "number")


@dataclass(frozen=True)
class Kinds:
    view: View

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

    def of(self, node: Node, depth: int = 0) -> Content:
        if depth > limits.CONDITION_DEPTH:
            raise too_deep()
        node = unwrapped(node)
        if isinstance(node, exp.Column):
            return self.view.content(self.name(node))
        if isinstance(node, exp.Literal | exp.Null):
            return "text" if node.is_string else "number"
        if type(node) in PLAIN:
            return PLAIN[type(node)][1]
        if isinstance(node, (*COMPARISONS, *PATTERNS, exp.And, exp.Or, exp.Is, exp.Boolean)):
            return "truth"
        if isinstance(node, exp.Add | exp.Sub):
            sides = [self.of(side, depth + 1) for side in (node.this, node.expression)]
            if "date" in sides:
                return "number" if sides == ["date", "date"] else "date"
            return "span" if "span" in sides else "number"
        if isinstance(node, exp.Min | exp.Max):
            return self.common([node.this], ordered=True, depth=depth + 1)
        if isinstance(node, exp.Case | exp.Coalesce):
            return self.common([node], depth=depth + 1)
        if isinstance(node, (exp.Div, exp.Mod, exp.Round, exp.Floor, exp.Ceil, *CURVES, *AGGREGATES)) or date_part(
            node
        ):
            return "number"
        if isinstance(node, exp.Substring | exp.Trim):
            return "text"
        if isinstance(node, exp.Interval):
            return "span"
        name = function_name(node)
        if name not in _FUNCTIONS:
            raise refused(node)
        return _FUNCTIONS[name]

    def common(self, nodes: Sequence[Node], *, ordered: bool = False, depth: int = 0) -> Content:
        """The kind in which these are compared. Columns and quoted values adapt to whatever else is there."""
        leaves = [leaf for node in nodes for leaf in _leaves(node, depth)]
        columns = [self.name(leaf) for leaf in leaves if isinstance(leaf, exp.Column)]
        quoted = {_content_of(leaf.name) for leaf in leaves if leaf.is_string}
        others = (leaf for leaf in leaves if not (isinstance(leaf, exp.Column | exp.Null) or leaf.is_string))
        if fixed := [self.of(leaf, depth) for leaf in others]:
            spanned = "span" in [*fixed, *quoted] or not self.view.engine.durations.isdisjoint(columns)
            has_days = any(isinstance(leaf, exp.Sub) for leaf in leaves) and "span" in map(self.view.content, columns)
            return "span" if fixed[0] in ("number", "span") and (spanned or has_days) else fixed[0]
        if ordered:
            return self._ordered(nodes[0], columns, quoted)
        kinds = set(map(self.view.content, columns))
        if "date" in kinds or (kinds, quoted) == ({"number"}, {"date"}):
            return "date"
        if "span" in kinds and kinds | quoted <= {"span", "number"}:
            return "span"
        if "number" in kinds and "text" not in kinds and quoted <= {"number"}:
            return "number"
        return "truth" if kinds == {"truth"} and not quoted else "text"

    def _ordered(self, node: Node, columns: list[str], quoted: set[Content]) -> Content:
        """As text, $100 is less than $50. So text is ordered only on request."""
        if columns and all(self.view.declared(column).type == "text" for column in columns):
            return "text"
        kinds = {*map(self.view.content, columns), *quoted}
        if "date" in kinds or "text" not in quoted:
            for kind in _ORDERED:
                if kind in kinds:
                    return kind
            cells = sum((self.view.shapes(column).contents for column in columns), Counter[Content]())
            if any(cells[kind] for kind in _ORDERED) or not cells["text"]:
                return max(reversed(_ORDERED), key=cells.__getitem__)
        raise InputError(
            f"{excerpt((node.parent or node).sql())} orders values that are not numbers, dates (YYYY-MM-DD) or lengths "
            "of time. To order them alphabetically, declare the column as `type: text`, or write TEXT(column)."
        )


def unwrapped(node: Node) -> Node:
    while isinstance(node, exp.Paren):
        node = node.this
    return node


def _leaves(node: Node, depth: int) -> Iterator[Node]:
    """The parts that can become the node's value."""
    if depth > limits.CONDITION_DEPTH:
        raise too_deep()
    node = unwrapped(node)
    if not isinstance(node, ADAPTING):
        yield node
        return
    for part in operands(node):
        yield from _leaves(part, depth + 1)


def operands(node: Node) -> list[Node]:
    """The node's own parts, without the conditions of a CASE."""
    if not isinstance(node, exp.Case):
        return list(node.iter_expressions())
    values = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
    return list(filter(None, values))


def _content_of(text: str) -> Content:
    if "." in numbers.decimal_marks(text):
        return "number"
    if dates.seconds_of(text) is not None:
        return "date"
    return "text" if spans.seconds_of(text) is None else "span"


def date_part(node: Node) -> tuple[str, Node] | None:
    """The part and the date, of YEAR(x) or of EXTRACT(YEAR FROM x)."""
    if isinstance(node, exp.Extract):
        if node.name.upper() not in _DATE_PARTS:
            raise InputError(f"{excerpt(node.sql())} names no known part of a date: {', '.join(_DATE_PARTS)}.")
        return node.name.upper(), node.expression
    name = node.name.upper() if isinstance(node, exp.Anonymous) else node.key.upper()
    arguments = list(node.iter_expressions())
    return (name, arguments[0]) if name in _DATE_PARTS and len(arguments) == 1 else None


def function_name(node: Node) -> str:
    if isinstance(node, exp.Cast):
        return "" if node.to.expressions else getattr(node.to.this, "name", "")
    if isinstance(node, exp.Anonymous):
        return node.name.upper()
    return node.key.upper() if isinstance(node, exp.Date | exp.Timestamp) else ""


def refused(node: Node) -> InputError:
    return InputError(f"{excerpt(node.sql())} is not allowed in a condition. See the manual's list of SQL.")
