"""Tries a formula of outcome counts on made-up counts, to learn whether its intervals would be right."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fairquality.basics.errors import InputError
from fairquality.needs.tally import Floats
from fairquality.register.entries import Measure

Formula = Callable[[Floats], Any]


def counted_cells(rate: Measure, outcomes: int, formula: Formula) -> dict[str | None, Floats]:
    """For each part of a rate, a row for its numerator and one for its denominator, with 1 for each cell counted."""
    cells = 2**outcomes
    # A group of one person for each cell, and then a group that mixes them.
    counts = np.c_[np.eye(cells), np.arange(2, cells + 2) ** 2]
    with np.errstate(all="ignore"):
        returned = formula(counts.reshape(*[2] * outcomes, -1))
    found = {}
    for name, pair in (returned if isinstance(returned, Mapping) else {None: returned}).items():
        if not _are_people_within_people(pair, counts[:, -1]):
            raise InputError(
                f"{rate.name} is not a count of people within a count of people, so a rate's interval would be wrong "
                "for it. Use @fq.statistic, and return the value itself."
            )
        found[name] = np.array(pair, dtype=np.float64)[:, :-1]
    return found


def _are_people_within_people(pair: Any, mixed: Floats) -> bool:
    if not isinstance(pair, tuple | list) or [np.shape(side) for side in pair] != [(len(mixed) + 1,)] * 2:
        return False
    alone, together = np.array(pair)[:, :-1], np.array(pair)[:, -1]
    counts_once = np.isin(alone, (0, 1)).all() and np.array_equal(alone @ mixed, together)
    return bool(counts_once and (alone[0] <= alone[1]).all())


def check_statistic(statistic: Measure, outcomes: int, formula: Formula) -> None:
    shares = np.arange(2, 2**outcomes + 2) ** 2.0
    with np.errstate(all="ignore"):
        values = formula(np.outer(shares, [1e6, 3e6]).reshape(*[2] * outcomes, -1))
        beside_another = formula(1e6 * np.c_[shares, shares[::-1]].reshape(*[2] * outcomes, -1))
    if np.shape(values) != (2,):
        raise InputError(
            f"{statistic.name} should return one value for each group, as an array like the counts. "
            "For a numerator and a denominator, use @fq.rate."
        )
    if not np.isclose(values[0], values[1], rtol=1e-3, equal_nan=True):
        raise InputError(
            f"{statistic.name} changes with the size of a group, so groups could not be compared by it. "
            "Divide it by a count, such as c.all."
        )
    if not np.isclose(values[0], beside_another[0], equal_nan=True):
        raise InputError(f"{statistic.name} reads other groups' counts. Leave comparing them to the synthesis.")
