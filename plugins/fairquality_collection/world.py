"""One repeat's rows: a biased initial set, and a stream of days at the population's true rate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk


@dataclass(frozen=True)
class World:
    initial: tk.Ints
    days: list[tk.Ints]
    reused: int
    """The draws that had to take a row again."""


def draw(
    group: tk.Ints,
    label: fq.Floats,
    initial_rates: Sequence[float],
    *,
    population_rate: float,
    initial_rows: int,
    daily_rows: int,
    days: int,
    random: np.random.Generator,
) -> World:
    """The groups' shares are those that undersampling each group to the population rate would leave."""
    rate = population_rate
    cells = [
        [random.permutation(np.flatnonzero((group == g) & (label == y))) for y in (0, 1)]
        for g in range(len(initial_rates))
    ]
    capacity = np.array([min(len(negatives) / (1 - rate), len(positives) / rate) for negatives, positives in cells])
    shares = capacity / capacity.sum()
    initial, stream, reused = [], [], 0
    for own, first, size, daily in zip(
        cells, initial_rates, _split(initial_rows, shares), _split(round(daily_rows * rate), shares), strict=True
    ):
        positives = round(size * first)
        for rows, wanted, each_day in zip(
            own, (size - positives, positives), (max(1, round(daily * (1 - rate) / rate)), daily), strict=True
        ):
            taken = min(wanted, len(rows) - max(1, len(rows) // 5))  # some must be left for the stream
            initial.append(np.resize(rows[:taken], wanted))
            stream.append(np.resize(rows[taken:], (days, each_day)))
            reused += wanted - taken + max(0, days * each_day - (len(rows) - taken))
    return World(np.concatenate(initial), list(np.concatenate(stream, axis=1)), reused)


def _split(total: int, shares: fq.Floats) -> list[int]:
    """In whole numbers, and at least one each."""
    return [max(1, int(part)) for part in np.diff(np.r_[0, np.cumsum(shares * total)].round())]
