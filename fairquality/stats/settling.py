"""How many more rows would settle an inconclusive check, four times in five."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairquality.needs.tally import Floats
from fairquality.results.model import Key
from fairquality.stats.estimates import Estimates

MOST_GROWTH = 150
"""Nobody is advised to collect more than so many times a group's rows."""
_DRAWS, _UNSETTLED = 14, 2
"""A plan is enough if all but two of fourteen futures settle. The next future then does with a chance of 12 in 15."""


@dataclass(frozen=True)
class Futures:
    """What the estimates might be once rows are added, since new rows bring new luck."""

    parts: list[Estimates]
    sizes: Mapping[Key, int]
    """The people in each group that may grow."""
    is_settled: Callable[[list[Estimates]], bool]
    alike: bool = False
    """Whether the new rows have everyone's value, and not their own group's."""

    def rows_needed(self) -> dict[Key, int]:
        """Raise the smallest groups to a common size. It is empty if nothing within reach would do."""
        low, high = min(self.sizes.values(), default=0), MOST_GROWTH * max(self.sizes.values(), default=0)
        if not low or not self._settles(self._plan(high)):
            return {}
        while high > 1.15 * low + 1:
            middle = math.isqrt(low * high) + 1
            low, high = (low, middle) if self._settles(self._plan(middle)) else (middle, high)
        plan = self._plan(high)
        # The verdict may not rest on the groups that are too small to catch up.
        others = {key: rows for key, rows in plan.items() if high < MOST_GROWTH * self.sizes[key]}
        plan = others if others != plan and self._settles(others) else plan
        return {key: _rounded_up(rows) for key, rows in plan.items()}

    def _plan(self, floor: int) -> dict[Key, int]:
        return {key: min(floor, MOST_GROWTH * size) - size for key, size in self.sizes.items() if size < floor}

    def _settles(self, plan: Mapping[Key, int]) -> bool:
        futures = [self._grown(part, luck, plan) for part, luck in zip(self.parts, self._luck, strict=True)]
        unsettled = 0
        for draw, future in enumerate(zip(*futures, strict=True)):
            unsettled += not self.is_settled(list(future))
            if unsettled > _UNSETTLED or draw + 1 - unsettled >= _DRAWS - _UNSETTLED:
                break
        return unsettled <= _UNSETTLED

    def _grown(self, estimates: Estimates, luck: Floats, plan: Mapping[Key, int]) -> list[Estimates]:
        growth = np.array([plan.get(key, 0) / self.sizes.get(key, 1) for key in estimates.keys])
        return estimates.grown(growth, luck, alike=self.alike)

    @cached_property
    def _luck(self) -> list[Floats]:
        """Evenly spread normal deviates, by draw and group, so that a few draws go a long way."""
        from scipy.special import ndtri

        random, deviates = np.random.default_rng(0), ndtri((np.arange(_DRAWS) + 0.5) / _DRAWS)
        return [random.permuted(np.tile(deviates, (len(part.p), 1)), axis=1).T for part in self.parts]


def _rounded_up(rows: int) -> int:
    """To two significant digits, since it is an estimate."""
    step = int(10 ** max(0, len(str(rows)) - 2))
    return math.ceil(rows / step) * step
