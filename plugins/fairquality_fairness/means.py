"""Means of an outcome that is a number, such as pay, and of a regression's errors."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.rates import ESTIMATE

HEAVY_TAILS = "Its intervals assume that a group's mean is near normal, which a few extreme values can break."


@dataclass(frozen=True)
class Means(tk.Sums):
    """Its terms are 1, x and x², where x is a value less the `centre`."""

    is_linear = is_in_units = True

    centre: float
    variance: float
    """Everyone's."""
    borrowed: float
    """A small group often lacks the large values of a skewed column, and then looks both low and steady. So it borrows
    so many rows with everyone's variance: one if the column is normal, and more the heavier its tails are."""

    @cached_property
    def rows(self) -> fq.Floats:
        return self.layers[:, 0]

    def values(self) -> fq.Floats:
        return self.centre + tk.divide(self.layers[1, 1], self.layers[1, 0])

    def bounds(self, alpha: float) -> tuple[fq.Floats, fq.Floats]:
        from scipy.special import stdtrit

        people, weight, square = self.rows
        spread = _spread(self.layers)
        shortfall = (self.variance - spread / square) * self.borrowed * people / (self.borrowed + people)
        prior = square / people * np.fmax(self.variance, shortfall)
        freedom = np.maximum(self.n - 1, 1)
        error = np.sqrt((spread + prior) / weight**2 * np.maximum(self.n / freedom, 1))
        margin = -stdtrit(freedom, alpha / 2) * error
        return self.values() - margin, self.values() + margin

    @property
    def own_variance(self) -> fq.Floats:
        """Of each mean, from the group's own rows alone."""
        return tk.divide(_spread(self.layers), self.rows[1] ** 2)

    def within(self, stratum: tk.Ints) -> "Means":
        """Less each stratum's own mean, since what strata differ by says nothing of a gap within them."""
        strata = self.pooled(stratum)
        shift = np.nan_to_num(strata.p - self.centre)[stratum]
        ones, xs, squares = self.layers.transpose(1, 0, 2)
        layers = np.stack([ones, xs - shift * ones, squares - 2 * shift * xs + shift**2 * ones], axis=1)
        # The stratum's mean was fitted to these very rows.
        layers[2] *= np.nan_to_num(tk.divide(strata.n, strata.n - 1), nan=1).clip(max=2)[stratum]
        # A few rows that happen to agree within their strata must not look certain.
        doubt = _variance(self.layers) / max(1, np.nansum(strata.n))
        return replace(self, layers=layers, variance=_variance(layers) + doubt)


def _variance(layers: fq.Floats) -> float:
    """Of all groups together."""
    everyone = layers.sum(axis=2)
    return float(tk.divide(_spread(everyone), everyone[2, 0]))


def _spread(layers: fq.Floats) -> fq.Floats:
    """Σ w² (x − mean)²."""
    mean, (square, cross, second) = tk.divide(layers[1, 1], layers[1, 0]), layers[2]
    return np.asarray(np.maximum(second - 2 * mean * cross + mean**2 * square, 0))


async def means_of(table: fq.Table, value: str, phrase: str) -> tk.Totals:
    [centre] = await table.unstratified.select(f"AVG({value})")  # squares of large numbers would lose the variance
    w, centre = table.weight, float(f"{centre or 0:.12g}")
    x = f"({value} - ({centre!r}))"
    weights = ["1", w, f"{w} * {w}"] if table.has("weight") else ["1"]
    terms = [f"{weight} * {term}" for weight in weights for term in ("1", x, f"{x} * {x}")]
    terms.append(f"{x} * {x} * {x} * {x}")
    tally = await table.tally(sums=[f"CASE WHEN {w} > 0 AND {x} IS NOT NULL THEN {term} END" for term in terms])
    *moments, fourths = map(tally.total, tally.sums)
    layers = np.broadcast_to(np.reshape(moments, (len(weights), 3, len(tally.codes))), (3, 3, len(tally.codes)))
    everyone = layers.sum(axis=2)
    kurtosis = tk.divide(everyone[0, 0] * fourths.sum(), everyone[0, 2] ** 2)
    means = Means(layers, centre, _variance(layers), borrowed=float(np.fmax(1, (kurtosis - 1) / 2)))
    return tk.Totals.of(tally, means, [tk.Trait.of(table, x)], phrase=phrase)


def number_of(table: fq.Table, outcome: str | None) -> tuple[str, str]:
    """The SQL and the name of the check's `outcome`, else of the score, else of the `outcome` of `data`."""
    if not outcome and (table.data.score or table.data.baseline or not table.data.outcome):
        return table.score, "score"
    return table.numeric_outcome(outcome), table.column(outcome or str(table.data.outcome)).name


@tk.estimate(title="Equal means", function="a group's mean", misleads=HEAVY_TAILS, **ESTIMATE)
async def mean_parity(table: fq.Groups, *, outcome: str | None = None) -> tk.Totals:
    """Is the mean of the column `outcome`, else of the score, the same in each group? It is in that column's units."""
    value, name = number_of(table, outcome)
    return await means_of(table, value, f"mean {name}")


@tk.estimate(
    title="Equal errors",
    function="a group's mean error: |predicted − outcome|, its square, or its signed value",
    misleads="Groups with larger outcomes tend to have larger errors. " + HEAVY_TAILS,
    **ESTIMATE,
)
async def error_parity(
    table: fq.Groups,
    *,
    outcome: str | None = None,
    predicted: str | None = None,
    error: Literal["absolute", "squared", "signed"] = "absolute",
) -> tk.Totals:
    """Is the numeric `outcome` predicted equally well in each group, by the column `predicted`, else by the score?"""
    truth = table.numeric_outcome(outcome)
    miss = f"({table.column(predicted).number if predicted else table.score} - {truth})"
    value = {"absolute": f"ABS{miss}", "squared": f"{miss} * {miss}", "signed": miss}[error]
    totals = await means_of(table, value, f"mean {error} error")
    return totals if error == "signed" else replace(totals, better="lower")
