"""A group's true rate, from labels that were picked with known chances."""

from typing import NamedTuple

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk


class Sums(NamedTuple):
    """By group. The drawn rows are those labelled with a chance under 1, and w is 1 / chance."""

    rows: fq.Floats
    unreachable: fq.Floats
    """The rows with no chance at all."""
    certain: fq.Floats
    certain_positive: fq.Floats
    drawn: tk.Fraction
    """Positives over all, as people, Σw and Σw²."""


def true_rates(sums: Sums, alpha: float = 0.05) -> tuple[fq.Floats, fq.Floats, fq.Floats]:
    """The rates and their bounds, or NaN where some rows could not have been seen.

    The certain rows are known. The others are estimated from those drawn, by Hájek's form of the Horvitz-Thompson
    estimator, with exact bounds on its effective sample size.
    """
    others, p, n = sums.rows - sums.certain, np.nan_to_num(sums.drawn.p), np.nan_to_num(sums.drawn.n)
    known = (sums.rows > 0) & (sums.unreachable == 0) & ((n > 0) | (others == 0))
    value, low, high = (
        np.where(known, (sums.certain_positive + others * share) / np.maximum(sums.rows, 1), np.nan)
        for share in (p, *tk.clopper_pearson(p, n, alpha))
    )
    return value, low, high
