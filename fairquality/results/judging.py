"""What a measure returns, and the verdict that a limit gives it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, Literal

from fairquality.results.figures import Figure
from fairquality.results.model import (
    Census,
    Group,
    GroupKind,
    Interval,
    Key,
    Limit,
    Part,
    Quotient,
    Rows,
    Shortfall,
    Verdict,
)
from fairquality.results.reasons import Reason


@dataclass(frozen=True)
class Value:
    """A measure's number, with whatever else it has to say."""

    value: float | None
    interval: Interval | None = None
    by_chance: float | None = None
    reason: str | None = None
    """Why there is no value, or why the check cannot pass."""
    summary: str | None = None
    headline: str | None = None
    """Makes it a finding of its own, even without a limit. It should name no group."""
    figures: Sequence[Figure] = ()
    rows: Rows | None = None
    groups: Sequence[Group] = ()
    group_value: str | None = None
    """What a group's value is called, such as "mean pay"."""
    better: Literal["higher", "lower"] | None = None
    group_kind: GroupKind = "number"
    lists_all_groups: bool = True
    details: Mapping[str, Any] = field(default_factory=dict)
    """Anything else, as JSON. Reports print it, and read nothing in it."""
    unprinted: Sequence[str] = ()
    """The details that a figure or another field already shows."""
    rows_needed: Sequence[Shortfall] = ()
    """Rows to collect, which go into the report's plan."""
    ceiling: float | None = None
    """The greatest value that there could be, where it depends on the parameters."""
    reasons: Sequence[Reason] = ()
    """Further reasons, as codes."""
    quotient: Quotient | None = None
    census: Census | None = None
    part: str | None = None
    parts: Sequence[Part] = ()
    reversal: tuple[Key, Key] | None = None
    decides: bool = True
    """False if, being inconclusive, it does not block a pass."""
    not_covered: Sequence[Key] = ()
    p_value: float | None = None
    perfect_misses: bool = False
    each: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Details of the groups: for each name, one item for each group that the function was given."""

    @property
    def all_reasons(self) -> tuple[Reason, ...]:
        own = [Reason.of("other", text=self.reason)] if self.reason else []
        return (*own, *self.reasons)

    def because(self, *reasons: Reason) -> "Value":
        return replace(self, reasons=(*self.reasons, *reasons))

    @classmethod
    def of(cls, returned: "float | Value | None") -> "Value":
        return returned if isinstance(returned, Value) else cls(None if returned is None else float(returned))

    @classmethod
    def ratio(cls, a: float, b: float, *, complement: bool = False, **more: Any) -> "Value":
        """The standards' A / B, or 1 − A / B."""
        terms: dict[str, Any] = {
            "quotient": Quotient(a=_plain(a), b=_plain(b)),
            "details": {"a": a, "b": b, **more.pop("details", {})},
            "unprinted": ("a", "b", *more.pop("unprinted", ())),
        }
        if not b:
            more = {"reason": "There is nothing to assess (B is 0).", "rows": more.get("rows")}
            return cls(None, **more | terms)
        return cls((b - a) / b if complement else a / b, **more | terms)


def _plain(number: float) -> float:
    return int(number) if isinstance(number, Integral) else float(number)


def _at_most(a: float | None, b: float | None) -> bool:
    # A value exactly at its limit meets it, whatever floating point makes of it.
    return a is None or b is None or a <= b or math.isclose(a, b, rel_tol=1e-10, abs_tol=1e-15)


def judge_span(limit: Limit, low: float, high: float) -> Verdict:
    if _at_most(limit.min, low) and _at_most(high, limit.max):
        return "pass"
    return "inconclusive" if _at_most(limit.min, high) and _at_most(low, limit.max) else "fail"


def judge(limit: Limit | None, found: Value) -> Verdict:
    if limit is None:
        return "info"
    if found.value is None:
        return "inconclusive"
    span = found.interval if limit.judge == "interval" and found.interval else (found.value, found.value)
    verdict = judge_span(limit, *span)
    return "inconclusive" if verdict == "pass" and found.all_reasons else verdict
