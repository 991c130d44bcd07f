"""What stands between a gap and its verdict: rows that were left out, and groups too small to judge."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairquality.basics.errors import listed
from fairquality.needs.tally import Mask
from fairquality.results.judging import Value, judge
from fairquality.results.model import Key, name_of
from fairquality.stats.fractions import Fractions
from fairquality.stats.gaps import Gap
from fairquality.stats.left_out import LeftOut
from fairquality.stats.rates import ALPHA, Rates
from fairquality.stats.settling import Futures
from fairquality.stats.significance import fisher, sure_pairs, surest_ends

_FEW, _RARE = 30, 5
_SUSPICION = ALPHA / 2
"""The groups of a column share the usual level with its intersections."""


@dataclass(frozen=True)
class Standing:
    """For a gap with a limit. A fail stands as it is, while a pass has to be earned."""

    gap: Gap
    fractions: Fractions
    left_out: LeftOut

    def of(self, value: Value) -> Value:
        verdict = judge(self.gap.limit, value)
        if verdict == "fail":
            return value
        covered = self._compared if verdict == "pass" else self._covered
        obstacle = self._obstacle(covered)
        if verdict == "pass" and not obstacle:
            return value
        uncovered = self._compared & ~covered
        if uncovered.any() and not (obstacle or (uncovered & (self._required | self._suspect)).any()):
            keys = self._keys(uncovered)
            reason = f"There are too few rows to judge {listed(map(name_of, keys))}, which does not block a pass."
            reason += " The other groups meet the limit." if covered.any() else ""
            return replace(value, decides=False, not_covered=keys, reason=reason)
        value = replace(value, reason=_sentences(value.reason, obstacle))
        is_open = value.value is not None and self.gap.verdict(self._rates(self._compared)) == "inconclusive"
        return self._with_advice(self._with_significance(value)) if is_open and not obstacle else value

    @cached_property
    def _compared(self) -> Mask:
        return self.gap.compared(self.fractions)

    def _rates(self, chosen: Mask) -> list[Rates]:
        return [self.gap.rates(self.fractions, part, chosen) for part in self.fractions.parts.values()]

    def _keys(self, chosen: Mask) -> list[Key]:
        return [self.fractions.keys[index] for index in np.flatnonzero(chosen)]

    @cached_property
    def _by_size(self) -> list[int]:
        """The compared groups, the largest first."""
        return [index for index in np.argsort(-self.fractions.size, kind="stable").tolist() if self._compared[index]]

    def _largest(self, count: int) -> Mask:
        chosen = np.zeros(len(self._compared), dtype=bool)
        chosen[self._by_size[:count]] = True
        return chosen

    @cached_property
    def _required(self) -> Mask:
        """The groups that a pass has to cover."""
        if not self.gap.options.cover or self._compared.sum() < 2:
            return self._compared
        if len(self.fractions.groupings) > 1:
            return self._largest(0)
        # Where nearly all groups are small, it covers half of the rows at least.
        people = np.cumsum(self.fractions.size[self._by_size])
        large = self._compared & self.fractions.weigh(self.gap.options.cover)
        required = large | self._largest(int(np.searchsorted(people, people[-1] / 2)) + 1)
        return required if required.sum() > 1 else self._largest(0)

    @cached_property
    def _covered(self) -> Mask:
        """As many of the largest groups as meet the limit together."""

        def is_open(count: int) -> bool:
            parts = self._rates(self._largest(count))
            return any(len(rates.p) < count for rates in parts) or self.gap.verdict(parts) != "pass"

        least = max(2, int(self._required.sum()))
        passing = bisect_left(range(least, len(self._by_size) + 1), True, key=is_open) if self.gap.options.cover else 0
        return self._largest(least + passing - 1 if passing else 0)

    @cached_property
    def _suspect(self) -> Mask:
        """Groups that a pass need not cover, but whose gap is beyond chance and whose value misses the limit."""
        optional, suspect = self._compared & ~self._required, np.zeros(len(self._compared), dtype=bool)
        for part in self.fractions.parts.values() if optional.any() else ():
            rated = np.flatnonzero(self._compared & (part.b[1] > 0))
            rates = self.gap.rates(self.fractions, part, self._compared)
            for group, other in sure_pairs(rates, _SUSPICION / optional.sum() / rates.parts):
                pair = np.isin(np.arange(len(suspect)), rated[[group, other]])
                is_news = (pair & optional & ~suspect).any() and suspect.sum() < _FEW
                if is_news and self.gap.verdict([self.gap.rates(self.fractions, part, pair)], on_value=True) == "fail":
                    suspect |= pair
        return suspect

    def _obstacle(self, covered: Mask) -> str | None:
        """Why the rows that were left out keep these groups from passing, if they do."""
        left_out, most = self.left_out, self.gap.options.max_left_out
        is_optional = self.gap.options.cover and len(self.fractions.groupings) > 1
        if left_out.share > most and not is_optional:
            return f"{left_out.share:.0%} of the rows were left out, more than `max_left_out` ({most:.0%})."
        if 2 * self.fractions.usable.sum() < left_out.counted.usable.sum() and not is_optional:
            share = 1 - self.fractions.usable.sum() / left_out.counted.usable.sum()
            return f"{share:.1%} of the rows are in strata that hold a single group, where nobody can be compared."
        if not left_out.reason:
            return None
        touched = self._compared & (covered | self._required | left_out.uneven)
        if "fail" in self._worst_verdicts(touched) or "inconclusive" in self._worst_verdicts(covered):
            return f"{left_out.reason} Those rows could overturn a pass."
        return None

    def _worst_verdicts(self, chosen: Mask) -> Iterator[str]:
        for name, part in self.fractions.parts.items():
            for case in self.left_out.worst_cases(name, part, chosen):
                yield self.gap.verdict([self.gap.rates(self.fractions, case, chosen)])

    def _with_significance(self, value: Value) -> Value:
        """An undecided gap can still be real. Fisher's test is corrected for the pairs that it was chosen from."""
        parts, tests = self._rates(self._compared), []
        for rates in parts:
            low, high = surest_ends(rates) if len(rates.p) > 1 else (0, 0)
            (a, b), (m, n) = (rates.p * rates.n)[[low, high]].round(), rates.n[[low, high]].round()
            if low != high and m and n:
                pairs = len(rates.p) * (len(rates.p) - 1) / 2 * rates.parts
                tests.append(pairs * fisher(int(a), int(m), int(b), int(n)))
        is_real = min(tests, default=1) < ALPHA
        if is_real and self.gap.verdict(parts, on_value=True) == "fail":
            return replace(value, p_value=float(f"{min(tests):.6g}"))
        return value

    def _rare_classes(self, chosen: Mask) -> list[str]:
        """Those of which nobody should collect more, if only they keep the check open."""
        parts = self.fractions.parts
        rare = [name for name, part in parts.items() if name and part.a[0].sum() < _RARE and len(parts) > 2]
        others = [self.gap.rates(self.fractions, part, chosen) for name, part in parts.items() if name not in rare]
        return rare if rare and others and self.gap.verdict(others) == "pass" else []

    def _with_advice(self, value: Value) -> Value:
        needed = self._required | self._suspect
        parts, fractions = self._rates(needed), self.fractions
        groups = dict(zip(self._keys(needed), fractions.size[needed].tolist(), strict=True))
        doubtful = [
            key for key in groups if any(g.is_doubtful(v) for g, v in zip(fractions.groupings, key, strict=True))
        ]
        sizes = {key: size for key, size in groups.items() if key not in doubtful}
        if any(len(rates.p) < len(groups) for rates in parts) and self.gap.verdict(parts, on_value=True) != "fail":
            return value  # a group with no rate gives nothing to plan from
        if rare := self._rare_classes(needed):
            advice = f"Hardly any row has {listed(rare)}. If that is a slip, mend those cells."
            return replace(value, reason=_sentences(value.reason, advice))
        futures = Futures(parts, sizes, lambda grown: self.gap.verdict(grown) != "inconclusive")
        plan, assumption = futures.rows_needed(), "the rates hold"
        if not plan and not any(True for rates in parts for _ in sure_pairs(rates, ALPHA)):
            plan, assumption = replace(futures, alike=True).rows_needed(), "the groups are in truth treated alike"
        tiny = [name_of(key) for key, size in sizes.items() if size < _FEW]
        if plan:
            names = listed(map(name_of, sorted(plan, key=plan.__getitem__, reverse=True)))
            advice = (
                f"Too few rows of {names}: about {sum(plan.values()):,} more would settle it four times in five, "
                f"if {assumption}."
            )
        elif doubtful:
            names = listed(map(name_of, doubtful))
            advice = f"{names} may not be a real group. Mend those cells, or declare them under `missing`."
        elif tiny:
            advice = f"{listed(tiny)}: far too few rows to judge. Merge small groups, or set `min_rows`."
        else:
            advice = "The value is too close to its limit for more rows to settle it."
        details = {**value.details, "rows_needed": [{"key": key, "rows": rows} for key, rows in plan.items()]}
        return replace(value, reason=_sentences(value.reason, advice), details=details)


def _sentences(*texts: str | None) -> str | None:
    return " ".join(filter(None, texts)) or None
