"""Bounds for any function of the counts of cells, from seeded draws of those counts.

Each cell is drawn as Gamma(count). The lower bound is that of the draws with one more row, of weight Exponential(1), in
the cell that lowers the value most, and the upper bound likewise. For a plain rate that is Clopper and Pearson's.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from fairquality.needs.tally import Floats, Ints
from fairquality.stats.bounds import ALPHA, deviate
from fairquality.stats.sums import Sums

CellFunction = Callable[[Ints, Floats], Floats]
"""From some cells, and their weights with a column for each case, to each case's value or NaN."""
_MANY_DRAWS = 2000
"""So many give the 95% bounds as their own quantiles. Fewer give them through their first three moments."""


class _Tail(NamedTuple):
    """The upper end of some draws."""

    bound: float
    spread: float
    skew: float

    @classmethod
    def of(cls, draws: Floats) -> "_Tail":
        mean, spread = draws.mean(), draws.std()
        skew = float(np.clip(np.mean((draws - mean) ** 3) / spread**3, 0, 2)) if spread > 1e-50 else 0.0
        if len(draws) >= _MANY_DRAWS:
            return cls(float(np.quantile(draws, 1 - ALPHA / 2)), spread, skew)
        fitted = mean + spread * _skewed(deviate(ALPHA) * (1 + 4 / len(draws)), skew)  # the moments are unsure too
        return cls(min(fitted, draws.max()), spread, skew)

    def at_level(self, alpha: float) -> float:
        """Tails too far out for the draws to reach are fitted."""
        return self.bound + self.spread * (_skewed(deviate(alpha), self.skew) - _skewed(deviate(ALPHA), self.skew))


def _skewed(z: float, skew: float) -> float:
    """Cornish and Fisher's quantile."""
    return z + skew * (z**2 - 1) / 6


@dataclass(frozen=True)
class Drawn(Sums):
    """Its terms are the cells."""

    function: CellFunction
    extremes: Ints
    """The cells in which one more row could move the value most, whether or not a group has any."""
    draws: int = 4000
    _tails: dict[bytes, tuple[_Tail, _Tail]] = field(default_factory=dict)
    """By a group's sums, since many groups share them, and a check asks for one group's bounds many times."""

    def values(self) -> Floats:
        return self.function(np.arange(self.layers.shape[1]), self.layers[1].clip(min=0))

    def bounds(self, alpha: float) -> tuple[Floats, Floats]:
        tails = [self._tails_of(self.layers[1:, :, group]) for group in range(self.layers.shape[2])]
        low = np.array([-lower.at_level(alpha) for lower, _ in tails])
        return low, np.array([upper.at_level(alpha) for _, upper in tails])

    def _tails_of(self, sums: Floats) -> tuple[_Tail, _Tail]:
        present = np.flatnonzero(sums[0] > 0)
        key = present.tobytes() + sums[:, present].astype(np.float32).tobytes()
        if key not in self._tails:
            cells = np.union1d(present, self.extremes)
            weights, squares = sums[:, cells].clip(min=0)
            self._tails[key] = self._drawn(cells, weights, squares, seed=zlib.crc32(key))
        return self._tails[key]

    def _drawn(self, cells: Ints, weights: Floats, squares: Floats, seed: int) -> tuple[_Tail, _Tail]:
        random, usual_row = np.random.default_rng(seed), squares.sum() / weights.sum()
        row = np.divide(squares, weights, out=np.full(len(cells), usual_row), where=(weights > 0) & (squares > 0))
        drawn = random.standard_gamma((weights / row)[:, None], (len(cells), self.draws)) * row[:, None]
        extra = random.standard_exponential(self.draws) * usual_row
        candidates = np.searchsorted(cells, self.extremes)
        is_candidate = np.arange(len(cells))[:, None] == candidates
        moved = self.function(cells, weights[:, None] + usual_row * is_candidate)

        def tail(sign: int) -> _Tail:
            widened = drawn.copy()
            widened[candidates[np.nan_to_num(sign * moved, nan=-np.inf).argmax()]] += extra
            values = sign * self.function(cells, widened)
            return _Tail.of(values[np.isfinite(values)])

        return tail(-1), tail(1)
