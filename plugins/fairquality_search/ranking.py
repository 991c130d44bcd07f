"""Which subgroups are worth exact bounds: those with the most evidence, and those whose gap could be the widest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_search.cells import Subgroups

Families = Sequence[tuple[str | None, Subgroups]]
"""Each with the part of the measure that it is of."""


@dataclass(frozen=True)
class Found:
    part: str | None
    subgroups: Subgroups
    index: int
    alpha: float
    """The level of its bounds, which is corrected for the whole search."""

    @cached_property
    def sides(self) -> tuple[fq.Estimates, fq.Estimates]:
        """Its own estimate, and that of all other rows."""
        index = np.array([self.index])
        return self.subgroups.inside.estimates(index), self.subgroups.outside.estimates(index)

    @cached_property
    def _gap(self) -> tk.Bounded:
        inside, outside = (side.bounded(self.alpha) for side in self.sides)
        return inside.minus(outside).size()

    @property
    def gap(self) -> float:
        return float(self._gap.value[0])

    @property
    def low(self) -> float:
        return max(0.0, float(self._gap.low[0]))

    @property
    def high(self) -> float:
        return min(self.sides[0].widest, float(self._gap.high[0]))

    @property
    def evidence(self) -> float:
        return float(_evidence(self.subgroups)[self.index])


def _evidence(subgroups: Subgroups) -> fq.Floats:
    """For rates, the log-likelihood ratio of two against one. For other values, its normal counterpart."""
    from scipy.special import rel_entr

    inside, outside = subgroups.inside, subgroups.outside
    if not isinstance(inside, tk.Fraction):
        return (inside.p - outside.p) ** 2 / (1 / inside.n + 1 / outside.n)
    pooled = ((inside.p * inside.n + outside.p * outside.n) / (inside.n + outside.n)).clip(0, 1)
    sides = (side.n * (rel_entr(side.p, pooled) + rel_entr(1 - side.p, 1 - pooled)) for side in (inside, outside))
    return np.asarray(np.nan_to_num(sum(sides), posinf=0))


def leaders(families: Families, alpha: float) -> list[Found]:
    """Each family's best by evidence, the best first."""
    ranked = []
    for part, subgroups in families:
        if len(subgroups.codes):
            evidence = _evidence(subgroups).astype(np.float32)  # the last digits must not break a tie
            # Of two values that mirror each other, the smaller group is the news.
            best = int(np.lexsort((subgroups.size, -evidence))[0])
            ranked.append(((-evidence[best], len(subgroups.columns)), Found(part, subgroups, best, alpha)))
    ranked.sort(key=lambda row: row[0])
    return [found for _, found in ranked[: 50 if _are_rates(families) else 8]]


def widest(families: Families, alpha: float, side: int, min_rows: int = 0) -> list[Found]:
    """The subgroups whose gap has the greatest lower (−1) or upper (1) bound. A quick bound shortlists them."""
    shortlist, spreads = [], _spreads(families)
    for part, subgroups in families:
        if (large := subgroups.size >= min_rows).any():
            inside, outside = subgroups.inside, subgroups.outside
            error = np.hypot(*(_quick_error(sums, spreads.get(part)) for sums in (inside, outside)))
            bound = np.where(large, np.abs(inside.p - outside.p) + side * tk.deviate(alpha) * error, -np.inf)
            best = (int(index) for index in np.argsort(-bound)[:3] if large[index])
            shortlist += [(-bound[index], Found(part, subgroups, index, alpha)) for index in best]
    return [found for _, found in sorted(shortlist, key=lambda row: row[0])[:10]]


def _are_rates(families: Families) -> bool:
    return all(isinstance(subgroups.inside, tk.Fraction) for _, subgroups in families)


def _spreads(families: Families) -> dict[str | None, float]:
    """For each part that is not a rate, the standard error of a single row, from any large set of them."""
    large = {part: subgroups.outside for part, subgroups in families if len(subgroups.codes)}
    estimates = {part: sums.estimates(sums.n.argmax(axis=0, keepdims=True)) for part, sums in large.items()}
    return (
        {} if _are_rates(families) else {part: each.errors[0] * np.sqrt(each.n[0]) for part, each in estimates.items()}
    )


def _quick_error(sums: tk.Sums, spread: float | None) -> fq.Floats:
    return sums.estimates(np.arange(len(sums.p))).errors if spread is None else spread / np.sqrt(sums.n)
