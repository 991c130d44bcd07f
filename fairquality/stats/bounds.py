"""Values with margins, and the arithmetic on them: the method of variance estimates recovery (MOVER)."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from fairquality.needs.tally import Floats

ALPHA = 0.05
_FEW = 10


class Bounded(NamedTuple):
    value: Floats
    down: Floats
    up: Floats

    @classmethod
    def between(cls, value: Floats, low: Floats, high: Floats) -> "Bounded":
        return cls(value, value - low, high - value)

    @property
    def low(self) -> Floats:
        return self.value - self.down

    @property
    def high(self) -> Floats:
        return self.value + self.up

    def take(self, index: Any) -> "Bounded":
        return Bounded(self.value[index], self.down[index], self.up[index])

    def minus(self, other: "Bounded") -> "Bounded":
        """The difference from an independent value."""
        return Bounded(self.value - other.value, np.hypot(self.down, other.up), np.hypot(self.up, other.down))

    def size(self) -> "Bounded":
        """The absolute value. Its lower bound is under 0 where the sign is in doubt."""
        value, is_positive = np.abs(self.value), self.value > 0
        inward, outward = np.where(is_positive, self.down, self.up), np.where(is_positive, self.up, self.down)
        return Bounded(value, inward, np.maximum(outward, inward - 2 * value))


def deviate(alpha: float) -> float:
    """The standard errors in half of a normal interval."""
    return -NormalDist().inv_cdf(alpha / 2)


def clopper_pearson(p: Floats, n: Floats, alpha: float) -> tuple[Floats, Floats]:
    from scipy.special import betaincinv

    # Many groups share their counts, and the inverse is slow.
    counts, place = p * n + 1j * n, np.arange(len(p))
    distinct, place = np.unique(counts, return_inverse=True) if len(p) > _FEW else (counts, place)
    k, rest = distinct.real, np.maximum(distinct.imag - distinct.real, 0)
    low = np.where(k > 0, betaincinv(np.where(k > 0, k, 1), rest + 1, alpha / 2), 0)
    high = np.where(rest > 0, 1 - betaincinv(np.where(rest > 0, rest, 1), k + 1, alpha / 2), 1)
    return np.minimum(low[place], p), np.maximum(high[place], p)
