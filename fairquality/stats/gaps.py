"""Applies a synthesis to the groups' rates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from fairquality.basics import limits
from fairquality.basics.errors import InputError, Undefined, listed
from fairquality.basics.validation import Model
from fairquality.needs.tally import Mask
from fairquality.register.entries import Synthesis
from fairquality.results.judging import Value, judge, judge_span
from fairquality.results.model import Group, Interval, Limit, Verdict, name_of, worst
from fairquality.stats.fractions import Fraction, Fractions
from fairquality.stats.rates import ALPHA, Rates, clopper_pearson


class Options(Model):
    """The parameters of every check that compares groups' rates."""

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

    def of(self, fractions: Fractions) -> Value:
        if len(fractions.codes) > limits.RATES:
            raise InputError(
                f"{len(fractions.codes):,} groups is over the limit of {limits.RATES:,} for comparing rates."
            )
        compared = self.compared(fractions)
        rates = {name: self.rates(fractions, part, compared) for name, part in fractions.parts.items()}
        found = {name: self._part(fractions, name, rates[name], compared) for name in rates}
        defined = {name: value.value for name, value in found.items() if value.value is not None}
        widest = max(defined, key=lambda name: self._sign * defined[name], default=next(iter(found)))
        value = found[None] if list(found) == [None] else self._worst_of(found, widest)
        by_chance = None if value.value is None else self._by_chance([rates[name] for name in defined])
        return replace(value, rows=fractions.rows, by_chance=by_chance)

    def compared(self, fractions: Fractions) -> Mask:
        """The groups that the check does not ask to leave out."""
        return np.asarray((fractions.size >= self.options.min_rows) & fractions.reach(self.options.min_share))

    def rates(self, fractions: Fractions, part: Fraction, chosen: Mask) -> Rates:
        """Of the chosen groups that have a rate."""
        chosen = chosen & (part.b[1] > 0)
        return Rates(
            keys=[key for key, keep in zip(fractions.keys, chosen, strict=True) if keep],
            p=part.p[chosen],
            n=part.n[chosen],
            weight=part.b[1][chosen],
            unrated=[key for key, keep in zip(fractions.keys, chosen, strict=True) if not keep],
            parts=len(fractions.parts) * self.siblings,
        )

    def verdict(self, parts: list[Rates], *, on_value: bool = False) -> Verdict:
        """What the limit would make of these rates."""
        return worst(self._verdict(rates, on_value) for rates in parts)

    def _verdict(self, rates: Rates, on_value: bool) -> Verdict:
        assert self.limit
        try:
            if len(rates.p) < 2 or on_value or self.limit.judge == "value" or not self.synthesis.interval:
                return judge(self.limit, Value(self._value(rates).value))
            return judge_span(self.limit, *self.synthesis.interval(rates, **self.params))
        except Undefined:
            return "inconclusive"

    @property
    def _sign(self) -> int:
        """1 if a larger value is a wider gap."""
        return -1 if self.synthesis.meta.better == "higher" else 1

    def _value(self, rates: Rates) -> Value:
        if len(rates.p) < 2:
            raise Undefined("Fewer than two groups have a rate.")
        value = Value.of(self.synthesis(rates, **self.params))
        if value.value is None or not math.isfinite(value.value):
            raise Undefined(value.reason or "The synthesis has no finite value for these rates.")
        return value

    def _part(self, fractions: Fractions, name: str | None, rates: Rates, compared: Mask) -> Value:
        part = fractions.parts[name]
        lacking = [
            name_of(key) for key, lacks in zip(fractions.keys, compared & (part.b[1] <= 0), strict=True) if lacks
        ]
        reason = f"No rate for {listed(lacking)}: no row there counts towards it." if lacking else None
        try:
            value = self._value(rates)
        except Undefined as why:
            reason = " ".join(filter(None, [str(why), reason]))
            return Value(None, reason=reason, groups=_groups(fractions, part, compared, {}))
        details, interval = dict(value.details), None
        if self.synthesis.interval:
            low, high = self.synthesis.interval(rates, **self.params)
            interval = float(low), float(high)
        else:
            details["range"] = np.ptp(rates.p)  # such a synthesis can be 0 while the groups are far apart
        groups = _groups(fractions, part, compared, value.each)
        return replace(value, interval=interval, reason=reason or value.reason, groups=groups, details=details)

    def _widest(self, intervals: list[Interval | None]) -> Interval | None:
        """The interval of the worst of several gaps."""
        worse = max if self._sign > 0 else min
        known = list(filter(None, intervals))
        return (worse(low for low, _ in known), worse(high for _, high in known)) if known else None

    def _worst_of(self, parts: dict[str | None, Value], widest: str | None) -> Value:
        listing = [{"name": name, "value": p.value, "interval": p.interval} for name, p in parts.items()]
        rates = {str(name): [(g.value, g.effective_n or g.n) for g in p.groups] for name, p in parts.items()}
        value = replace(
            parts[widest],
            interval=self._widest([part.interval for part in parts.values()]),
            reason=next((f"{name}: {part.reason}" for name, part in parts.items() if part.reason), None),
            details={**parts[widest].details, "worst": widest, "parts": listing, "rates_by_part": rates},
        )
        if any(part.value is None for part in parts.values()) and judge(self.limit, value) != "fail":
            return replace(value, value=None, interval=None)  # the worst could be the one that is unknown
        return value

    def _by_chance(self, parts: list[Rates]) -> float | None:
        """The mean gap if all groups shared one rate."""
        random = np.random.default_rng(0)
        draws = int(np.clip(200_000 // len(parts[0].p) // len(parts) // self.siblings, 20, 400))
        gaps = np.full((len(parts), draws), np.nan)
        for row, rates in zip(gaps, parts, strict=True):
            for index, alike in enumerate(rates.alike(draws, random)):
                try:
                    drawn = self.synthesis.function(alike, **self.params)
                except Undefined:
                    continue
                row[index] = drawn.value if isinstance(drawn, Value) else drawn
        widest = np.fmax.reduce(self._sign * gaps)
        return float(self._sign * widest[np.isfinite(widest)].mean()) if np.isfinite(widest).any() else None


def _groups(fractions: Fractions, part: Fraction, compared: Mask, each: Mapping[str, Any]) -> list[Group]:
    rated = part.b[1] > 0
    intervals = zip(*(bound.tolist() for bound in clopper_pearson(part.p[rated], part.n[rated], ALPHA)), strict=True)
    extras = (dict(zip(each, items, strict=True)) for items in zip(*each.values(), strict=True))
    return [
        Group(
            key=key,
            n=round(part.b[0][index]),
            count=round(part.a[0][index]),
            size=int(fractions.size[index]),
            left_out=round(fractions.size[index] - fractions.usable[index]),
            effective_n=float(part.n[index]) if rated[index] and part.n[index] != part.b[0][index] else None,
            value=float(part.p[index]) if rated[index] else None,
            interval=next(intervals) if rated[index] else None,
            details={"excluded": True} if not compared[index] else next(extras, {}) if rated[index] else {},
        )
        for index, key in enumerate(fractions.keys)
    ]
