"""Whether two rates differ by more than chance would make them."""

from collections.abc import Iterator

import numpy as np

from fairquality.needs.tally import Floats
from fairquality.stats.rates import ALPHA, Rates, clopper_pearson


def surely_above(p: Floats, m: Floats, q: Floats, n: Floats, alpha: float) -> Floats:
    """Positive where the rate p, of m people, is above q, of n, at this two-sided level (by MOVER)."""
    (low, _), (_, high) = clopper_pearson(p, m, alpha), clopper_pearson(q, n, alpha)
    return np.asarray(p - q - np.hypot(p - low, high - q))


def surest_ends(rates: Rates) -> tuple[int, int]:
    """The groups that are most surely low and most surely high. The extremes are often just the smallest."""
    low, high = rates.at_level(ALPHA)
    return int(high.argmin()), int(low.argmax())


def fisher(a: int, m: int, b: int, n: int) -> float:
    """Fisher's exact two-sided test of a in m against b in n."""
    from scipy.special import gammaln  # scipy.stats would take longer to import than an audit takes

    hits, centre, reach = a + b, (a + b) * m // (m + n), 20 * int(np.sqrt(min(m, n))) + 20
    k = np.arange(max(0, hits - n, centre - reach), min(hits, m, centre + reach) + 1)

    def log_chance(k: Floats) -> Floats:
        return np.asarray(-gammaln([k + 1, m - k + 1, hits - k + 1, n - hits + k + 1]).sum(axis=0))

    logs, seen = log_chance(k.astype(float)), log_chance(np.array([float(a)]))
    chances = np.exp(logs - logs.max())
    return float(chances[logs <= seen + 1e-7].sum() / chances.sum())


def sure_pairs(rates: Rates, alpha: float) -> Iterator[tuple[int, int]]:
    """Each group that is surely under the most surely high one, or over the most surely low one, with that one."""
    if len(rates.p) < 2:
        return
    low, high = surest_ends(rates)
    under = surely_above(rates.p[[high]], rates.n[[high]], rates.p, rates.n, alpha)
    over = surely_above(rates.p, rates.n, rates.p[[low]], rates.n[[low]], alpha)
    for sure, other in ((under, high), (over, low)):
        yield from ((group, other) for group in np.flatnonzero(sure > 0).tolist())
