"""The few operations that each SQL engine spells in its own way. Arguments and results are SQL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

from sqlglot import exp, parse_one

SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


class Dialect(ABC):
    name: str
    """As sqlglot knows it."""
    double: str
    string: str
    date_parts: Mapping[str, str] = {}
    """The parts of a date that it names otherwise than the default engine."""

    @abstractmethod
    def literal(self, text: str) -> str: ...

    @abstractmethod
    def matches(self, x: str, pattern: str) -> str:
        """`pattern` is text, in the syntax of the default engine."""

    @abstractmethod
    def replace(self, x: str, pattern: str, by: str) -> str:
        """Every match. `by` may name groups as \\1."""

    @abstractmethod
    def group(self, x: str, pattern: str, count: int, body: Callable[[list[str]], str]) -> str:
        """`body` of the first `count` groups of a match. They are null or empty if there is none."""

    @abstractmethod
    def let(self, x: str, body: Callable[[str], str]) -> str:
        """`body` of a value that is computed once."""

    @abstractmethod
    def normalised(self, x: str) -> str:
        """In Unicode form NFKC."""

    @abstractmethod
    def cased(self, function: str, x: str) -> str:
        """LOWER or UPPER, for all of Unicode."""

    @abstractmethod
    def parsed(self, x: str) -> str:
        """Text that is a plain number, as a double. Null for any other text, and past a double's range."""

    @abstractmethod
    def float_text(self, x: str) -> str:
        """With no exponent and no trailing zeros."""

    @abstractmethod
    def timestamp_text(self, x: str) -> str:
        """With six digits of a second."""

    @abstractmethod
    def seconds(self, x: str) -> str:
        """Of a date or a timestamp, since 1970."""

    @abstractmethod
    def timestamp(self, seconds: str) -> str:
        """So long after 1970, to the millisecond, with no zone."""

    @abstractmethod
    def same(self, ours: list[str], theirs: list[str]) -> str:
        """A join on equal values, where null equals null."""

    @abstractmethod
    def own(self, node: exp.Expr, sql: Callable[[exp.Expr], str]) -> str | None:
        """A node that sqlglot would not give the default engine's meaning, if this is one."""

    def fits(self, x: str, pattern: str) -> str:
        """Whether all of it matches one of the core's own patterns, which need no knowledge of letters past ASCII."""
        return self.matches(x, f"^(?:{pattern})$")

    def typed(self, x: str, content: str) -> str:
        """A computed value, in the type that a stored one would have."""
        return f"CAST({x} AS {self.double})" if content in ("number", "span") else x

    def trimmed(self, x: str) -> str:
        return f"BTRIM({x}, {self.literal(SPACES)})"

    def among(self, x: str, texts: list[str]) -> str:
        return f"{x} IN ({', '.join(map(self.literal, texts))})"

    def together(self, parts: list[str]) -> str:
        """Many values as a key to partition by."""
        return ", ".join(parts)

    def translate(self, bound: str, cells: Mapping[str, str] | None = None) -> str:
        """The shared SQL in this dialect, with any `cells` written out in place of their names."""
        tree = exp.Paren(this=parse_one(bound))
        for column in list(tree.find_all(exp.Column)) if cells else ():
            column.replace(exp.Var(this=f"({(cells or {})[column.name]})"))
        return self._sql(tree)

    def _sql(self, tree: exp.Expr) -> str:
        def translated(node: exp.Expr) -> exp.Expr:
            text = self.own(node, self._sql) or self._common(node)
            return exp.Var(this=f"({text})") if text else node

        return tree.transform(translated).sql(self.name, copy=False)

    def _common(self, node: exp.Expr) -> str | None:
        match node:
            case exp.Cast() if node.this.is_string:  # a long integer
                return f"CAST('{node.this.name}' AS DECIMAL(38, 0))"
            case exp.Literal() if node.is_string:
                return self.literal(node.name)
            case exp.Literal() if not node.name.isdigit():  # else it is a decimal
                return f"CAST('{node.name}' AS {self.double})"
            case exp.RegexpLike():
                return self.matches(self._sql(node.this), node.expression.name)
            case exp.Trim():
                return self.trimmed(self._sql(node.this))
            case exp.Lower() | exp.Upper():
                return self.cased(node.key.upper(), self._sql(node.this))
            case exp.Extract():
                moment = self.timestamp(self._sql(node.expression.this.this.this.this))
                return f"EXTRACT({self.date_parts.get(node.name, node.name)} FROM {moment})"
            case exp.Length():
                return f"CAST(LENGTH({self._sql(node.this)}) AS {self.double})"
        return None
