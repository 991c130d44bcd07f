"""Gaps in an outcome that is a number, such as pay."""

from typing import Literal

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.estimates import GAP, Share, gap

HEAVY_TAILS = "Its intervals assume that a group's mean is near normal, which a few extreme values can break."


async def _gap_in_means(table: fq.Table, value: str, each: str, max_left_out: float) -> fq.Value:
    from scipy.special import stdtrit

    [centre] = await table.select(f"AVG({value})")  # squares of large numbers would lose the variance
    w, centre = table.weight, float(f"{centre or 0:.12g}")
    x = f"({value} - ({centre!r}))"
    terms = "1", w, f"{w} * {x}", f"{w} * {w}", f"{w} * {w} * {x}", f"{w} * {w} * {x} * {x}"
    sums = [*terms, f"{x} * {x}", f"{x} * {x} * {x} * {x}"]
    tally = await table.tally(sums=[f"CASE WHEN {w} > 0 AND {x} IS NOT NULL THEN {term} END" for term in sums])
    n, weight, total, square, cross, second, squares, fourths = map(tally.total, tally.sums)
    mean, size = tk.divide(total, weight), tk.divide(weight**2, square)
    spread = np.maximum(second - 2 * mean * cross + mean**2 * square, 0)
    # A small group often lacks the large values of a skewed column, and then looks both low and steady. So it borrows
    # rows with everyone's variance: one if the column is normal, and more the heavier its tails are.
    pooled = tk.divide(total.sum(), weight.sum())
    everyones = tk.divide((second - 2 * pooled * cross + pooled**2 * square).sum().clip(0), square.sum())
    borrowed = np.fmax(1, (tk.divide(n.sum() * fourths.sum(), squares.sum() ** 2) - 1) / 2)
    own, row = tk.divide(spread, square), tk.divide(square, n)
    prior = row * np.fmax(everyones, (everyones - own) * tk.divide(borrowed * n, borrowed + n))
    freedom = np.maximum(np.nan_to_num(size) - 1, 1)
    error = np.sqrt(tk.divide(spread + prior, weight**2) * size / freedom)

    def bounds(alpha: float) -> tuple[fq.Floats, fq.Floats]:
        margin = -stdtrit(freedom, alpha / 2) * error
        return centre + mean - margin, centre + mean + margin

    return gap(table, tally, each, n, centre + mean, bounds, max_left_out)


@fq.measure(title="Equal means", function="highest group mean − lowest group mean", misleads=HEAVY_TAILS, **GAP)
async def mean_parity(table: fq.Groups, *, outcome: str | None = None, max_left_out: Share = 0.2) -> fq.Value:
    """Is the mean of the column `outcome`, else of the score, the same in each group? It is in that column's units."""
    value = table.column(outcome).number if outcome else table.score
    return await _gap_in_means(table, value, f"mean {outcome or 'score'}", max_left_out)


@fq.measure(
    title="Equal errors",
    function="highest − lowest group mean of the error: |predicted − outcome|, its square, or its signed value",
    misleads="Groups with larger outcomes tend to have larger errors. " + HEAVY_TAILS,
    **GAP,
)
async def error_parity(
    table: fq.Groups,
    *,
    outcome: str,
    predicted: str | None = None,
    error: Literal["absolute", "squared", "signed"] = "absolute",
    max_left_out: Share = 0.2,
) -> fq.Value:
    """Is the column `outcome` predicted equally well in each group, by the column `predicted`, else by the score?"""
    miss = f"({table.column(predicted).number if predicted else table.score} - {table.column(outcome).number})"
    value = {"absolute": f"ABS{miss}", "squared": f"{miss} * {miss}", "signed": miss}[error]
    return await _gap_in_means(table, value, f"mean {error} error", max_left_out)
