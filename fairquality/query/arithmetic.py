"""Arithmetic as people do it, on expressions that are already bound: 1.10 + 2.20 is 3.30.

Numbers are doubles, so a computed value carries a rounding error of about 10⁻¹⁶ of the numbers that went into it.
Comparing and rounding allow for that error, and for no more.
"""

from collections.abc import Callable, Sequence

from sqlglot import exp

from fairquality.basics import limits
from fairquality.basics.errors import InputError

Node = exp.Expr
_ERROR = 1e-15
_LARGEST_POWER = 700
"""A double holds no greater power of e, and some engines raise on one."""
CURVES = (exp.Ln, exp.Exp, exp.Sqrt, exp.Pow)
_OPERATORS = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, *CURVES)


def number(value: float) -> Node:
    size = exp.Literal(this=repr(abs(float(value))), is_string=False)
    return exp.Paren(this=exp.Neg(this=size)) if value < 0 else size


def joined(operator: Callable[..., Node], left: Node, right: Node | float) -> Node:
    right = exp.Paren(this=right) if isinstance(right, Node) else number(right)
    return exp.Paren(this=operator(this=exp.Paren(this=left), expression=right))


def balanced(connect: Callable[..., Node], parts: Sequence[Node]) -> Node:
    """A shallow tree, since a chain over a thousand columns would overflow the parsers' stacks."""
    if len(parts) == 1:
        return parts[0]
    half = len(parts) // 2
    return exp.Paren(this=connect(this=balanced(connect, parts[:half]), expression=balanced(connect, parts[half:])))


def compared(comparison: Node) -> Node:
    """The comparison, where two values that differ only by rounding errors are equal."""
    if not comparison.find(*_OPERATORS):
        return comparison
    subject = comparison.this
    if isinstance(comparison, exp.Between):
        low, high = comparison.args["low"], comparison.args["high"]
        return balanced(exp.And, [_tolerant(exp.GTE, subject, low), _tolerant(exp.LTE, subject, high)])
    if isinstance(comparison, exp.In):
        _check_size(subject, len(comparison.expressions))
        return balanced(exp.Or, [_tolerant(exp.EQ, subject, item) for item in comparison.expressions])
    return _tolerant(type(comparison), subject, comparison.expression)


def _tolerant(operator: type[Node], left: Node, right: Node) -> Node:
    difference = joined(exp.Sub, _again(left), _again(right))
    error = _error_of(difference)
    if operator in (exp.EQ, exp.NEQ):
        return joined(exp.LTE if operator is exp.EQ else exp.GT, exp.Abs(this=difference), error)
    return joined(operator, difference, error if operator in (exp.GT, exp.LTE) else exp.Neg(this=error))


def floor(value: Node) -> Node:
    return exp.Floor(this=joined(exp.Add, value, _error_of(value)) if value.find(*_OPERATORS) else value)


def ceiling(value: Node) -> Node:
    return exp.Ceil(this=joined(exp.Sub, value, _error_of(value)) if value.find(*_OPERATORS) else value)


def rounded(value: Node, places: int) -> Node:
    """Halves go away from zero. Engines disagree on them, so the rule is spelled out."""
    scale = 10.0 ** min(15, places)
    size = floor(joined(exp.Add, joined(exp.Mul, exp.Abs(this=_again(value)), scale), 0.5))
    # A value too large to have such decimals is its own rounding, and its allowance would exceed a half.
    is_whole = joined(exp.GT, exp.Abs(this=_again(value)), 0.1 / _ERROR / scale)
    small = joined(exp.Div, joined(exp.Mul, exp.Sign(this=_again(value)), size), scale)
    return exp.Case(ifs=[exp.If(this=is_whole, true=value)], default=small)


def remainder(value: Node, divisor: Node) -> Node:
    """In doubles, 0.3 % 0.1 is just under 0.1."""
    rest = exp.Mod(this=exp.Paren(this=value), expression=divisor)
    short = joined(exp.Sub, exp.Abs(this=_again(divisor)), exp.Abs(this=_again(rest)))
    is_none = joined(exp.LTE, exp.Least(this=short, expressions=[exp.Abs(this=_again(rest))]), _error_of(value))
    known = exp.Not(this=exp.Is(this=exp.Paren(this=_again(rest)), expression=exp.Null()))
    return exp.Case(ifs=[exp.If(this=joined(exp.And, known, is_none), true=number(0))], default=rest)


def where_defined(curve: Node) -> Node:
    """Outside its domain it has no value, as a division by zero has none. The engines would raise, or give NaN."""
    x = curve.this
    if isinstance(curve, exp.Ln | exp.Sqrt):
        curve.set("this", _only_if(joined(exp.GT if isinstance(curve, exp.Ln) else exp.GTE, _again(x), 0), x))
        return curve
    if isinstance(curve, exp.Exp):
        is_tiny = joined(exp.LT, _again(x), -_LARGEST_POWER)
        curve.set("this", _only_if(joined(exp.LTE, exp.Abs(this=_again(x)), _LARGEST_POWER), x))
        return exp.Case(ifs=[exp.If(this=is_tiny, true=number(0))], default=curve)
    power = curve.expression
    is_real = joined(exp.Or, joined(exp.GT, _again(x), 0), joined(exp.EQ, _again(power), exp.Floor(this=_again(power))))
    size = joined(exp.Mul, _again(power), where_defined(exp.Ln(this=exp.Abs(this=_again(x)))))
    is_tiny = joined(exp.And, _again(is_real), joined(exp.LT, _again(size), -_LARGEST_POWER))
    is_zero = joined(exp.And, joined(exp.EQ, _again(x), 0), joined(exp.GTE, _again(power), 0))
    is_defined = joined(exp.Or, is_zero, joined(exp.And, is_real, joined(exp.LTE, exp.Abs(this=size), _LARGEST_POWER)))
    value = exp.Pow(this=_only_if(is_defined, x), expression=power)
    return exp.Case(ifs=[exp.If(this=is_tiny, true=number(0))], default=value)


def _only_if(condition: Node, value: Node) -> Node:
    return exp.Case(ifs=[exp.If(this=condition, true=value)])


def date_part(part: str, seconds: Node) -> Node:
    moment = exp.cast(exp.cast(joined(exp.Mul, seconds, 1e6), "bigint"), "timestamp")
    return exp.cast(exp.Extract(this=exp.var(part), expression=moment), "double")


def _error_of(value: Node) -> Node:
    """Never so much that whole numbers are confused."""
    return exp.Least(this=joined(exp.Mul, _magnitude(value), _ERROR), expressions=[number(0.25)])


def _magnitude(value: Node) -> Node:
    """What the value would be if nothing in it cancelled."""
    match value:
        case exp.Paren() | exp.Neg() | exp.Abs():
            return _magnitude(value.this)
        case exp.Add() | exp.Sub():
            return joined(exp.Add, _magnitude(value.this), _magnitude(value.expression))
        case exp.Mul():
            return joined(exp.Mul, _magnitude(value.this), _magnitude(value.expression))
        case exp.Div():
            return joined(exp.Div, _magnitude(value.this), exp.Abs(this=_again(value.expression)))
        case exp.Case() if isinstance(rest := value.args.get("default"), exp.Mod):
            return _magnitude(rest.this)
    return exp.Abs(this=_again(value))


def _again(value: Node) -> Node:
    _check_size(value, 1)
    return value.copy()


def _check_size(value: Node, copies: int) -> None:
    """Each level of rounding repeats what is inside it, so a short condition could grow without bound."""
    if copies * sum(1 for _ in value.walk()) > limits.CONDITION_PARTS:
        raise InputError("A condition nests too much rounding and arithmetic. Split it into several checks.")
