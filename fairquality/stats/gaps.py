"""Applies a synthesis to the groups' estimates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from fairquality.basics import limits
from fairquality.basics.errors import InputError, Undefined
from fairquality.basics.validation import Model
from fairquality.needs.tally import Mask
from fairquality.register.entries import Synthesis
from fairquality.results.judging import Value, judge, judge_span
from fairquality.results.model import Estimate, Group, Interval, Limit, Part, Verdict, worst
from fairquality.results.reasons import Reason
from fairquality.stats.estimates import Estimates
from fairquality.stats.sums import Fraction, Sums
from fairquality.stats.totals import Totals


class Options(Model):
    """The parameters of every check that compares groups' estimates."""

    min_rows: int = Field(0, ge=0, description="Leave smaller groups out of the comparison.")
    min_share: float = Field(0, ge=0, lt=1, description="The same, as a share of all rows.")
    max_left_out: float = Field(0.2, ge=0, le=1, description="The check cannot pass if more rows are left out.")
    cover: float = Field(
        0, ge=0, le=0.5, description="A pass need not cover groups under this share, or intersections. They can fail."
    )


@dataclass(frozen=True)
class Gap:
    synthesis: Synthesis
    params: Mapping[str, Any]
    options: Options
    limit: Limit | None
    siblings: int = 1
    """How many results, such as strata, could each raise the same alarm."""

    def of(self, totals: Totals) -> Value:
        if len(totals.codes) > limits.RATES:
            raise InputError(f"{len(totals.codes):,} groups is over the limit of {limits.RATES:,} for comparing them.")
        compared = self.compared(totals)
        estimates = {name: self.estimates(totals, part, compared) for name, part in totals.parts.items()}
        found = {name: self._part(totals, name, estimates[name], compared) for name in estimates}
        defined = {name: value.value for name, value in found.items() if value.value is not None}
        widest = max(defined, key=lambda name: self._sign * defined[name], default=next(iter(found)))
        value = found[None] if list(found) == [None] else self._worst_of(found, widest)
        return replace(
            value,
            rows=totals.rows,
            by_chance=None if value.value is None else self._by_chance([estimates[name] for name in defined]),
            group_kind="share" if totals.are_rates else "number",
            group_value=totals.phrase,
            better=totals.better,
            figures=(*value.figures, *totals.figures),
        )

    def compared(self, totals: Totals) -> Mask:
        """The groups that the check does not ask to leave out."""
        return np.asarray((totals.size >= self.options.min_rows) & totals.reach(self.options.min_share))

    def estimates(self, totals: Totals, part: Sums, chosen: Mask) -> Estimates:
        return totals.estimates(part, chosen, parts=len(totals.parts) * self.siblings)

    def verdict(self, parts: list[Estimates], *, on_value: bool = False) -> Verdict:
        """What the limit would make of these estimates."""
        return worst(self._verdict(estimates, on_value) for estimates in parts)

    def _verdict(self, estimates: Estimates, on_value: bool) -> Verdict:
        assert self.limit
        try:
            if len(estimates.p) < 2 or on_value or self.limit.judge == "value" or not self.synthesis.interval:
                return judge(self.limit, Value(self._value(estimates).value))
            return judge_span(self.limit, *self.synthesis.interval(estimates, **self.params))
        except Undefined:
            return "inconclusive"

    @property
    def _sign(self) -> int:
        """1 if a larger value is a wider gap."""
        return -1 if self.synthesis.meta.better == "higher" else 1

    def _value(self, estimates: Estimates, phrase: str = "rate") -> Value:
        if len(estimates.p) < 2:
            raise Undefined(f"Fewer than two groups have a {phrase}.")
        value = Value.of(self.synthesis(estimates, **self.params))
        if value.value is None or not math.isfinite(value.value):
            raise Undefined(value.reason or "The synthesis has no finite value for these groups.")
        return value

    def _part(self, totals: Totals, name: str | None, estimates: Estimates, compared: Mask) -> Value:
        part, phrase = totals.parts[name], "rate" if totals.are_rates else "value"
        lacking = [totals.keys[index] for index in np.flatnonzero(compared & ~part.has_value)]
        reasons = (
            [Reason.of("undefined" if totals.phrase else "no_value", lacking, totals.phrase or phrase)]
            if lacking
            else []
        )
        if ((part.p < part.range[0] - 1e-9) | (part.p > part.range[1] + 1e-9)).any():
            raise InputError(f"A group's {totals.phrase} is outside the `range` that the measure declares.")
        try:
            value = self._value(estimates, phrase)
        except Undefined as why:
            return Value(None, reason=str(why), reasons=reasons, groups=_groups(totals, part, compared, {}))
        details, interval = dict(value.details), None
        if self.synthesis.interval:
            low, high = self.synthesis.interval(estimates, **self.params)
            interval = float(low), float(high)
        else:
            details["range"] = np.ptp(estimates.p)  # such a synthesis can be 0 while the groups are far apart
        groups = _groups(totals, part, compared, value.each)
        return replace(value, interval=interval, groups=groups, details=details).because(*reasons)

    def _widest(self, intervals: list[Interval | None]) -> Interval | None:
        """The interval of the worst of several gaps."""
        worse = max if self._sign > 0 else min
        known = list(filter(None, intervals))
        return (worse(low for low, _ in known), worse(high for _, high in known)) if known else None

    def _worst_of(self, parts: dict[str | None, Value], widest: str | None) -> Value:
        name, troubled = next(((name, part) for name, part in parts.items() if part.all_reasons), (None, Value(None)))
        value = replace(
            parts[widest],
            interval=self._widest([part.interval for part in parts.values()]),
            reason=None,
            reasons=[reason.model_copy(update={"part": name}) for reason in troubled.all_reasons],
            part=widest,
            parts=[_as_part(str(name), part) for name, part in parts.items()],
        )
        if any(part.value is None for part in parts.values()) and judge(self.limit, value) != "fail":
            return replace(value, value=None, interval=None)  # the worst could be the one that is unknown
        return value

    def _by_chance(self, parts: list[Estimates]) -> float | None:
        """The mean gap if all groups were alike."""
        random = np.random.default_rng(0)
        draws = int(np.clip(200_000 // len(parts[0].p) // len(parts) // self.siblings, 20, 400))
        gaps = np.full((len(parts), draws), np.nan)
        for row, estimates in zip(gaps, parts, strict=True):
            for index, alike in enumerate(estimates.alike(draws, random)):
                try:
                    drawn = self.synthesis.function(alike, **self.params)
                except Undefined:
                    continue
                row[index] = drawn.value if isinstance(drawn, Value) else drawn
        widest = np.fmax.reduce(self._sign * gaps)
        return float(self._sign * widest[np.isfinite(widest)].mean()) if np.isfinite(widest).any() else None


def _as_part(name: str, found: Value) -> Part:
    groups = (Estimate(value=g.value, n=g.effective_n or g.n, interval=g.interval) for g in found.groups)
    return Part(name=name, value=found.value, interval=found.interval, groups=tuple(groups))


def _groups(totals: Totals, part: Sums, compared: Mask, each: Mapping[str, Any]) -> list[Group]:
    known, people = part.has_value, part.rows[0]
    low, high = part.estimates(np.flatnonzero(known)).bounds()
    intervals = zip(low.tolist(), high.tolist(), strict=True)
    extras = (dict(zip(each, items, strict=True)) for items in zip(*each.values(), strict=True))
    return [
        Group(
            key=key,
            n=round(people[index]),
            count=round(part.a[0][index]) if isinstance(part, Fraction) else None,
            size=int(totals.size[index]),
            left_out=round(totals.size[index] - totals.usable[index]),
            effective_n=float(part.n[index]) if known[index] and part.n[index] != people[index] else None,
            value=float(part.p[index]) if known[index] else None,
            interval=next(intervals) if known[index] else None,
            excluded=not compared[index],
            details=next(extras, {}) if compared[index] and known[index] else {},
        )
        for index, key in enumerate(totals.keys)
    ]
