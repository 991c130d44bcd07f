"""How many more rows would settle an inconclusive check, if the rates stayed as they are."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from fairquality.rates.rates import Rates
from fairquality.results import Key

_MOST = 1e9


def rows_to_settle(
    parts: list[Rates], sizes: Mapping[Key, int], settled: Callable[[list[Rates]], bool]
) -> dict[Key, int]:
    """Raise the smallest groups to a common floor: the two extreme groups if that is enough, else all of them."""
    extremes = {rates.keys[int(index)] for rates in parts for index in (rates.p.argmin(), rates.p.argmax())}
    plans = [_plan(parts, sizes, settled, chosen) for chosen in (extremes, set(sizes))[: 1 + (len(sizes) > 2)]]
    return min(filter(None, plans), key=lambda plan: sum(plan.values()), default={})


def _plan(
    parts: list[Rates], sizes: Mapping[Key, int], settled: Callable[[list[Rates]], bool], chosen: set[Key]
) -> dict[Key, int]:
    masks = [np.array([key in chosen for key in rates.keys]) for rates in parts]

    def grown(floor: float) -> list[Rates]:
        return [replace(r, n=np.maximum(r.n, floor * mask)) for r, mask in zip(parts, masks, strict=True)]

    low, high = 1.0, _MOST
    if not settled(grown(high)):
        return {}
    while high > 1.04 * low:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if settled(grown(middle)) else (middle, high)
    needed: dict[Key, int] = {}
    for before, after in zip(parts, grown(high), strict=True):
        for key, growth in zip(before.keys, (after.n / before.n - 1).tolist(), strict=True):
            if growth > 0:
                needed[key] = max(needed.get(key, 0), _rounded_up(growth * sizes[key]))
    return needed


def _rounded_up(rows: float) -> int:
    """To two significant digits, since it is an estimate."""
    step = int(10 ** max(0, math.floor(math.log10(rows)) - 1))
    return math.ceil(rows / step) * step
