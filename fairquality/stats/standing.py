"""What stands between a gap and its verdict: rows that were left out, and groups too small to judge."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fairquality.basics.errors import listed
from fairquality.needs.tally import Mask, divide
from fairquality.results.judging import Value, judge
from fairquality.results.model import Key, Shortfall
from fairquality.results.reasons import Reason
from fairquality.stats.bounds import ALPHA
from fairquality.stats.estimates import Estimates
from fairquality.stats.gaps import Gap
from fairquality.stats.left_out import LeftOut
from fairquality.stats.settling import Futures
from fairquality.stats.significance import sure_pairs, surest_ends
from fairquality.stats.sums import Fraction
from fairquality.stats.totals import Totals

_FEW, _RARE = 30, 5
_SUSPICION = ALPHA / 2
"""The groups of a column share the usual level with its intersections."""


@dataclass(frozen=True)
class Standing:
    """For a gap with a limit. A fail stands as it is, while a pass has to be earned."""

    gap: Gap
    totals: Totals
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
            value = replace(value, decides=False, not_covered=keys, reasons=[Reason.of("too_small", keys)])
            return value.because(Reason.of("others_pass")) if covered.any() else value
        value = value.because(*obstacle)
        is_open = value.value is not None and self.gap.verdict(self._estimates(self._compared)) == "inconclusive"
        return self._with_advice(self._with_significance(value)) if is_open and not obstacle else value

    @cached_property
    def _compared(self) -> Mask:
        return self.gap.compared(self.totals)

    def _estimates(self, chosen: Mask) -> list[Estimates]:
        return [self.gap.estimates(self.totals, part, chosen) for part in self.totals.parts.values()]

    def _keys(self, chosen: Mask) -> list[Key]:
        return [self.totals.keys[index] for index in np.flatnonzero(chosen)]

    @cached_property
    def _by_size(self) -> list[int]:
        """The compared groups, the largest first."""
        return [index for index in np.argsort(-self.totals.size, kind="stable").tolist() if self._compared[index]]

    def _largest(self, count: int) -> Mask:
        chosen = np.zeros(len(self._compared), dtype=bool)
        chosen[self._by_size[:count]] = True
        return chosen

    @cached_property
    def _required(self) -> Mask:
        """The groups that a pass has to cover."""
        if not self.gap.options.cover or self._compared.sum() < 2:
            return self._compared
        if len(self.totals.groupings) > 1:
            return self._largest(0)
        # Where nearly all groups are small, it covers half of the rows at least.
        people = np.cumsum(self.totals.size[self._by_size])
        large = self._compared & self.totals.weigh(self.gap.options.cover)
        required = large | self._largest(int(np.searchsorted(people, people[-1] / 2)) + 1)
        return required if required.sum() > 1 else self._largest(0)

    @cached_property
    def _covered(self) -> Mask:
        """As many of the largest groups as meet the limit together."""

        def is_open(count: int) -> bool:
            parts = self._estimates(self._largest(count))
            return any(len(estimates.p) < count for estimates in parts) or self.gap.verdict(parts) != "pass"

        least = max(2, int(self._required.sum()))
        passing = bisect_left(range(least, len(self._by_size) + 1), True, key=is_open) if self.gap.options.cover else 0
        return self._largest(least + passing - 1 if passing else 0)

    @cached_property
    def _suspect(self) -> Mask:
        """Groups that a pass need not cover, but whose gap is beyond chance and whose value misses the limit."""
        optional, suspect = self._compared & ~self._required, np.zeros(len(self._compared), dtype=bool)
        for part in self.totals.parts.values() if optional.any() else ():
            rated = np.flatnonzero(self._compared & part.has_value)
            estimates = self.gap.estimates(self.totals, part, self._compared)
            for group, other in sure_pairs(estimates, _SUSPICION / optional.sum() / estimates.parts):
                pair = np.isin(np.arange(len(suspect)), rated[[group, other]])
                is_news = (pair & optional & ~suspect).any() and suspect.sum() < _FEW
                if is_news and self.gap.verdict([self.gap.estimates(self.totals, part, pair)], on_value=True) == "fail":
                    suspect |= pair
        return suspect

    def _obstacle(self, covered: Mask) -> list[Reason]:
        """Why the rows that were left out keep these groups from passing, if they do."""
        left_out, most = self.left_out, self.gap.options.max_left_out
        is_optional = self.gap.options.cover and len(self.totals.groupings) > 1
        if left_out.share > most and not is_optional:
            return [Reason.of("many_left_out", share=left_out.share, most=most)]
        alone = np.nan_to_num(1 - divide(self.totals.usable, left_out.counted.usable))
        if (is_alone := (alone > 0.5) & (self._required | covered)).any() and not is_optional:
            return [Reason.of("lone_strata", self._keys(is_alone))]
        if not self.totals.are_rates:  # any other value has no ends that the rows left out could not cross
            return left_out.reasons if left_out.uneven.any() or self._fails_with_ungrouped else []
        if not left_out.reasons:
            return []
        touched = self._compared & (covered | self._required | left_out.uneven)
        if "fail" in self._worst_verdicts(touched) or "inconclusive" in self._worst_verdicts(covered):
            return [*left_out.reasons, Reason.of("could_overturn")]
        return []

    @property
    def _fails_with_ungrouped(self) -> bool:
        whole = self.left_out.with_ungrouped
        parts = (
            [self.gap.estimates(whole, part, self.gap.compared(whole)) for part in whole.parts.values()]
            if whole
            else []
        )
        return self.gap.verdict(parts) == "fail"

    def _worst_verdicts(self, chosen: Mask) -> Iterator[str]:
        for name, part in self._fractions.items():
            for case in self.left_out.worst_cases(name, part, chosen):
                yield self.gap.verdict([self.gap.estimates(self.totals, case, chosen)])

    @property
    def _fractions(self) -> dict[str | None, Fraction]:
        return {name: part for name, part in self.totals.parts.items() if isinstance(part, Fraction)}

    def _with_significance(self, value: Value) -> Value:
        """An undecided gap can still be real. The test is corrected for the pairs that it was chosen from."""
        parts, tests = self._estimates(self._compared), []
        for estimates in parts:
            groups = len(estimates.p)
            low, high = surest_ends(estimates) if groups > 1 else (0, 0)
            if low != high:
                tests.append(groups * (groups - 1) / 2 * estimates.parts * estimates.p_value(low, high))
        is_real = min(tests, default=1) < ALPHA
        if is_real and self.gap.verdict(parts, on_value=True) == "fail":
            return replace(value, p_value=float(f"{min(tests):.6g}"))
        return value

    def _rare_classes(self, chosen: Mask) -> list[str]:
        """Those of which nobody should collect more, if only they keep the check open."""
        parts = self._fractions
        rare = [name for name, part in parts.items() if name and part.a[0].sum() < _RARE and len(parts) > 2]
        others = [self.gap.estimates(self.totals, part, chosen) for name, part in parts.items() if name not in rare]
        return rare if rare and others and self.gap.verdict(others) == "pass" else []

    def _with_advice(self, value: Value) -> Value:
        needed = self._required | self._suspect
        parts, totals = self._estimates(needed), self.totals
        groups = dict(zip(self._keys(needed), totals.size[needed].tolist(), strict=True))
        doubtful = [key for key in groups if any(g.is_doubtful(v) for g, v in zip(totals.groupings, key, strict=True))]
        sizes = {key: size for key, size in groups.items() if key not in doubtful}
        if any(len(part.p) < len(groups) for part in parts) and self.gap.verdict(parts, on_value=True) != "fail":
            return value  # a group with no value gives nothing to plan from
        if rare := self._rare_classes(needed):
            return value.because(Reason.of("rare_classes", text=listed(rare)))
        futures = Futures(parts, sizes, lambda grown: self.gap.verdict(grown) != "inconclusive")
        plan, assumption = futures.rows_needed(), "the rates hold" if totals.are_rates else "the values hold"
        if not plan and not any(True for part in parts for _ in sure_pairs(part, ALPHA)):
            plan, assumption = replace(futures, alike=True).rows_needed(), "the groups are in truth treated alike"
        tiny = [key for key, size in sizes.items() if size < _FEW]
        if plan:
            shortest_first = sorted(plan, key=plan.__getitem__, reverse=True)
            advice = Reason.of("more_rows", shortest_first, assumption, rows=sum(plan.values()))
        elif doubtful:
            advice = Reason.of("doubtful", doubtful)
        else:
            advice = Reason.of("tiny", tiny) if tiny else Reason.of("too_close")
        rows_needed = [Shortfall(key=key, rows=rows) for key, rows in plan.items()]
        details, unprinted = {**value.details, "rows_needed": rows_needed}, (*value.unprinted, "rows_needed")
        return replace(value, rows_needed=rows_needed, details=details, unprinted=unprinted).because(advice)
