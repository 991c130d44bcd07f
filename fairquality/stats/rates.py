"""The groups' rates, as a synthesis sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fairquality.needs.tally import Floats
from fairquality.results.model import Key

ALPHA = 0.05


@dataclass(frozen=True)
class Rates:
    """Two or more groups, each with a rate."""

    keys: Sequence[Key]
    p: Floats
    n: Floats
    """The denominators. With weights, the sizes of plain samples that would be as precise."""
    weight: Floats
    """What each group counts for when groups are pooled."""
    unrated: Sequence[Key] = ()
    """The groups that were found but are not compared."""
    parts: int = 1
    """How many such sets of rates compete to be the worst."""
    widest: float = 1
    """The largest gap that there could be."""

    def bounds(self) -> tuple[Floats, Floats]:
        """Each rate's own 95% interval."""
        return self.at_level(ALPHA)

    def joint_bounds(self, comparisons: float) -> tuple[Floats, Floats]:
        """Wider intervals, for a claim that any one of so many comparisons could make."""
        return self.at_level(ALPHA / (comparisons * self.parts))

    def alike(self, draws: int, random: np.random.Generator) -> Iterator["Rates"]:
        """Draws of the rates that these groups would show if they all shared one."""
        n = np.maximum(self.n.round(), 1).astype(np.int64)
        pooled = min(1.0, float(np.average(self.p, weights=self.weight)))
        for p in random.binomial(n, pooled, (draws if 0 < pooled < 1 else 1, len(n))) / n:
            yield Rates(self.keys, p, self.n, self.weight)

    def at_level(self, alpha: float) -> tuple[Floats, Floats]:
        return clopper_pearson(self.p, self.n, alpha)


def clopper_pearson(p: Floats, n: Floats, alpha: float) -> tuple[Floats, Floats]:
    from scipy.special import betaincinv

    # Many groups share their counts, and the inverse is slow.
    distinct, place = np.unique(p * n + 1j * n, return_inverse=True)
    k, rest = distinct.real, np.maximum(distinct.imag - distinct.real, 0)
    low = np.where(k > 0, betaincinv(np.where(k > 0, k, 1), rest + 1, alpha / 2), 0)
    high = np.where(rest > 0, 1 - betaincinv(np.where(rest > 0, rest, 1), k + 1, alpha / 2), 1)
    return np.minimum(low[place], p), np.maximum(high[place], p)
