"""Which groups differ by more than chance would make them."""

from collections.abc import Iterator

import numpy as np

from fairquality.stats.estimates import Estimates


def surest_ends(estimates: Estimates) -> tuple[int, int]:
    """The groups that are most surely low and most surely high. The extremes are often just the smallest."""
    low, high = estimates.bounds()
    return int(high.argmin()), int(low.argmax())


def sure_pairs(estimates: Estimates, alpha: float) -> Iterator[tuple[int, int]]:
    """Each group that is surely under the most surely high one, or over the most surely low one, with that one."""
    if len(estimates.p) < 2:
        return
    low, high = surest_ends(estimates)
    each = estimates.bounded(alpha)
    for gap, other in ((each.take(high).minus(each), high), (each.minus(each.take(low)), low)):
        yield from ((group, other) for group in np.flatnonzero(gap.low > 0).tolist())
