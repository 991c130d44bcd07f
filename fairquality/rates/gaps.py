"""Applies a synthesis to the groups' rates, and says what stands in the way of a verdict."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from fairquality import limits
from fairquality.errors import InputError, Undefined, listed
from fairquality.judging import Value, judge, judge_span
from fairquality.rates.fractions import Fraction, Fractions
from fairquality.rates.rates import ALPHA, Rates, clopper_pearson
from fairquality.rates.settling import rows_to_settle
from fairquality.register.entries import Synthesis
from fairquality.results import Group, Interval, Limit, name_of
from fairquality.validation import Model


class Options(Model):
    """The parameters of every check that compares groups' rates."""

    min_rows: int = Field(0, ge=0, description="Leave smaller groups out of the comparison.")
    min_share: float = Field(0, ge=0, lt=1, description="The same, as a share of all rows.")
    max_left_out: float = Field(0.2, ge=0, le=1, description="The check cannot pass if more rows are left out.")


@dataclass(frozen=True)
class Gap:
    synthesis: Synthesis
    params: Mapping[str, Any]
    options: Options
    limit: Limit | None

    def of(self, fractions: Fractions) -> Value:
        if len(fractions.codes) > limits.RATES:
            raise InputError(
                f"{len(fractions.codes):,} groups is over the limit of {limits.RATES:,} for comparing rates."
            )
        everyone = fractions.size.sum() + fractions.ungrouped
        too_small = (fractions.size < self.options.min_rows) | (
            fractions.size < self.options.min_share * everyone * (1 - 1e-12)
        )
        found = {name: self._part(fractions, part, too_small) for name, part in fractions.parts.items()}
        sign = -1 if self.synthesis.meta.better == "higher" else 1
        defined = {name: value.value for name, (value, _) in found.items() if value.value is not None}
        worst = max(defined, key=lambda name: sign * defined[name], default=next(iter(found)))
        value, rates = found[worst]
        all_rates = [rates for _, rates in found.values() if rates]
        if len(found) > 1 or worst is not None:
            value = self._worst_of({name: part for name, (part, _) in found.items()}, worst)
        value = replace(value, rows=fractions.rows)
        if value.value is None or rates is None:
            return value
        share = fractions.rows.left_out / everyone
        if share > self.options.max_left_out and not value.reason:
            why = f"{share:.0%} of the rows were left out, more than `max_left_out` ({self.options.max_left_out:.0%})."
            value = replace(value, reason=why)
        value = replace(value, by_chance=self._by_chance(all_rates, sign))
        return (
            self._with_settlement(value, all_rates, fractions) if judge(self.limit, value) == "inconclusive" else value
        )

    def _part(self, fractions: Fractions, part: Fraction, too_small: Any) -> tuple[Value, Rates | None]:
        rated = part.b[1] > 0
        compared = rated & ~too_small
        keys = [key for key, keep in zip(fractions.keys, compared, strict=True) if keep]
        others = [key for key, keep in zip(fractions.keys, compared, strict=True) if not keep]
        rates = Rates(keys, part.p[compared], part.n[compared], part.b[1][compared], others, len(fractions.parts))
        lacking = [name_of(key) for key, lacks in zip(fractions.keys, ~rated & ~too_small, strict=True) if lacks]
        reason = f"No rate for {listed(lacking)}: no row there counts towards it." if lacking else None
        try:
            if len(keys) < 2:
                raise Undefined(f"Fewer than two groups have a rate. {reason or ''}".strip())
            value = Value.of(self.synthesis(rates, **self.params))
            if value.value is None or not math.isfinite(value.value):
                raise Undefined(value.reason or "The synthesis has no finite value for these rates.")
        except Undefined as why:
            return Value(None, reason=str(why), groups=_groups(fractions, part, too_small, {})), None
        details = dict(value.details)
        if not self.synthesis.interval:
            details["range"] = np.ptp(rates.p)  # such a synthesis can be 0 while the groups are far apart
        groups = _groups(fractions, part, too_small, value.each)
        interval = self._interval(rates)
        return replace(value, interval=interval, reason=reason or value.reason, groups=groups, details=details), rates

    def _interval(self, rates: Rates) -> Interval | None:
        if not self.synthesis.interval:
            return None
        low, high = self.synthesis.interval(rates, **self.params)
        return float(low), float(high)

    def _widest(self, intervals: list[Interval | None]) -> Interval | None:
        """The interval of the worst of several gaps."""
        worse = min if self.synthesis.meta.better == "higher" else max
        known = list(filter(None, intervals))
        return (worse(low for low, _ in known), worse(high for _, high in known)) if known else None

    def _worst_of(self, parts: dict[str | None, Value], worst: str | None) -> Value:
        listing = [{"name": name, "value": p.value, "interval": p.interval} for name, p in parts.items()]
        rates = {str(name): [(g.value, g.effective_n or g.n) for g in p.groups] for name, p in parts.items()}
        value = replace(
            parts[worst],
            interval=self._widest([part.interval for part in parts.values()]),
            reason=next((f"{name}: {part.reason}" for name, part in parts.items() if part.reason), None),
            details={**parts[worst].details, "worst": worst, "parts": listing, "rates_by_part": rates},
        )
        if any(part.value is None for part in parts.values()) and judge(self.limit, value) != "fail":
            return replace(value, value=None, interval=None)  # the worst could be the one that is unknown
        return value

    def _by_chance(self, parts: list[Rates], sign: int) -> float | None:
        """The mean gap if all groups shared one rate."""
        random = np.random.default_rng(0)
        draws = int(np.clip(200_000 // len(parts[0].p) // len(parts), 20, 400))
        gaps = np.full((len(parts), draws), np.nan)
        for row, rates in zip(gaps, parts, strict=True):
            for index, alike in enumerate(rates.alike(draws, random)):
                try:
                    drawn = self.synthesis.function(alike, **self.params)
                except Undefined:
                    continue
                row[index] = drawn.value if isinstance(drawn, Value) else drawn
        worst = np.fmax.reduce(sign * gaps)
        return float(sign * worst[np.isfinite(worst)].mean()) if np.isfinite(worst).any() else None

    def _with_settlement(self, value: Value, parts: list[Rates], fractions: Fractions) -> Value:
        limit = self.limit
        if not (limit and value.interval and limit.judge == "interval"):
            return value
        if judge_span(limit, *value.interval) != "inconclusive":
            return value

        def settled(grown: list[Rates]) -> bool:
            interval = self._widest(list(map(self._interval, grown)))
            return interval is not None and judge_span(limit, *interval) != "inconclusive"

        needed = rows_to_settle(parts, dict(zip(fractions.keys, fractions.size.tolist(), strict=True)), settled)
        if needed:
            names = listed(map(name_of, sorted(needed, key=needed.__getitem__, reverse=True)))
            why = f"Too few rows of {names}: about {sum(needed.values()):,} more would settle it, if the rates hold."
        else:
            why = "The value is too close to its limit for more rows to settle it."
        details = {
            **value.details,
            "rows_needed": [{"key": key, "rows": rows} for key, rows in needed.items()],
        }
        return replace(value, reason=" ".join(filter(None, [value.reason, why])), details=details)


def _groups(fractions: Fractions, part: Fraction, too_small: Any, each: Mapping[str, Any]) -> list[Group]:
    rated = part.b[1] > 0
    intervals = zip(*(bound.tolist() for bound in clopper_pearson(part.p[rated], part.n[rated], ALPHA)), strict=True)
    extras = (dict(zip(each, items, strict=True)) for items in zip(*each.values(), strict=True))
    return [
        Group(
            key=key,
            n=round(part.b[0][index]),
            count=round(part.a[0][index]),
            size=int(fractions.size[index]),
            effective_n=float(part.n[index]) if rated[index] and part.n[index] != part.b[0][index] else None,
            value=float(part.p[index]) if rated[index] else None,
            interval=next(intervals) if rated[index] else None,
            details={"excluded": True} if too_small[index] else next(extras, {}) if rated[index] else {},
        )
        for index, key in enumerate(fractions.keys)
    ]
