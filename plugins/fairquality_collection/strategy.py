"""What a strategy is, and the one step that both the simulation and `collect` take with it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import fairquality as fq
from fairquality import toolkit as tk

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Pool:
    """The unlabelled rows, in a seeded random order, so that a tie favours nobody."""

    scores: fq.Floats
    """With the strategy's shifts."""
    unshifted: fq.Floats
    """The model's own, which say where it is unsure."""
    group: tk.Ints
    """−1 where it is not known."""
    budget: int
    exploration: int
    """The part of the budget that is for exploration."""

    @cached_property
    def alerts(self) -> Mask:
        """The highest scores, which get the rest of the budget."""
        return top(self.scores, self.budget - self.exploration)


@dataclass(frozen=True)
class Labelled:
    """All that a real user would know: never a true rate, or a label that was not bought."""

    label: fq.Floats
    group: tk.Ints
    chance: fq.Floats
    """With which it was picked. NaN for a row that was labelled before the log began."""
    scores: Callable[[], fq.Floats]
    """The model's, out of sample where it could know these rows by heart."""


@dataclass(frozen=True)
class Strategy:
    name: str
    chances: Callable[[Pool], fq.Floats | Mask]
    """Each row's chance of being labelled. They add up to the budget."""
    shifts: Callable[[Labelled], Mapping[int, float]] | None = None
    """What to add to each group's log-odds, before anything is picked or predicted."""
    explores: bool = True


class Picks(NamedTuple):
    rows: tk.Ints
    is_alert: Mask
    chances: fq.Floats
    """Of every row in the pool."""


def strategies(register: fq.Register) -> "tk.Entries[Strategy]":
    return register.shelf("strategy", "fairquality_strategies", Strategy)


def top(values: fq.Floats, count: int) -> Mask:
    """The highest values. Of equal ones, the first."""
    if count <= 0:
        return np.zeros(len(values), dtype=bool)
    edge = np.partition(values, -count)[-count]
    chosen: Mask = values > edge
    chosen[np.flatnonzero(values == edge)[: count - chosen.sum()]] = True
    return chosen


def shifted(scores: fq.Floats, group: tk.Ints, shifts: Mapping[int, float]) -> fq.Floats:
    if not shifts:
        return scores
    factor = np.ones(len(scores))
    for g, shift in shifts.items():
        factor[group == g] = np.exp(shift)
    return scores * factor / (scores * factor + (1 - scores))


def pick(
    strategy: Strategy,
    scores: fq.Floats,
    group: tk.Ints,
    shifts: Mapping[int, float],
    budget: int,
    exploratory_rate: float,
    random: np.random.Generator,
) -> Picks:
    """Exactly `budget` different rows, each with the chance that the strategy gives it (systematic sampling)."""
    order, start, budget = random.permutation(len(scores)), random.random(), min(budget, len(scores))
    pool = Pool(
        shifted(scores, group, shifts)[order],
        scores[order],
        group[order],
        budget,
        int(budget * exploratory_rate + 0.5) * strategy.explores,
    )
    chances = np.asarray(strategy.chances(pool), dtype=float)
    if chances.shape != order.shape or not (
        ((chances >= 0) & (chances <= 1)).all() and np.isclose(chances.sum(), budget)
    ):
        raise fq.InputError(f"The strategy {strategy.name} should give chances from 0 to 1 that add up to the budget.")
    certain, others = np.flatnonzero(chances == 1), np.flatnonzero((chances > 0) & (chances < 1))
    others = others[np.argsort(pool.group[others], kind="stable")]  # so each group gets its share of the draws
    drawn = np.searchsorted(np.cumsum(chances[others]), start + np.arange(budget - len(certain)), "right")
    rows = np.r_[certain, others[drawn.clip(max=len(others) - 1)]]
    in_order = np.empty_like(chances)
    in_order[order] = chances
    return Picks(order[rows], pool.alerts[rows], in_order)
