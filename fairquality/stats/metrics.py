"""A scikit-learn metric as a measure. It is called on a group's distinct cells, with their counts as weights."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, Unpack

import numpy as np

from fairquality.basics import limits
from fairquality.basics.errors import InputError, Undefined
from fairquality.needs.cells import Cells, outcome_cells
from fairquality.needs.table import Groups, Table
from fairquality.needs.tally import Floats, Ints
from fairquality.register.decorators import About, estimate
from fairquality.register.entries import Measure
from fairquality.stats.drawn import Drawn
from fairquality.stats.totals import Totals, Trait

_DRAWS = 120
_FEW_CELLS = 36
_NEED_VARIETY = {
    "matthews_corrcoef": ("truth", "predicted"),
    **dict.fromkeys(["r2_score", "explained_variance_score", "balanced_accuracy_score"], ("truth",)),
}
"""Where one of these is the same in all rows, the metric has no value, though scikit-learn makes one up in silence."""


def metric(
    function: Callable[..., Any],
    /,
    *,
    of: Literal["prediction", "score"] = "prediction",
    synthesis: str = "range",
    **about: Unpack[About],
) -> Measure:
    """A measure from a function of `y_true`, `y_pred` or `y_score`, and `sample_weight`.

    The truth is the label or, for a regression, the numeric `outcome`. Fix other arguments with `functools.partial`.
    """
    origin = getattr(function, "func", function)
    name = about.get("name") or getattr(origin, "__name__", "")
    parameters = inspect.signature(function).parameters.values()
    if not any(each.name == "sample_weight" or each.kind is each.VAR_KEYWORD for each in parameters):
        raise InputError(f"{name} should take `sample_weight`, since it is given each distinct row once.")
    if of not in ("prediction", "score"):
        raise InputError(f'`of` should be "prediction" or "score", not {of!r}.')

    async def totals(table: Groups, *, outcome: str | None = None) -> Totals:
        if len((await table.tally()).codes) > limits.METRIC_GROUPS:
            raise InputError(f"Over the limit of {limits.METRIC_GROUPS:,} groups for {name}, which is called for each.")
        is_regression = "regression" in getattr(origin, "__module__", "") or not table.data.label
        cells = await outcome_cells(table, of, outcome or (table.data.outcome if is_regression else None))
        call = _Call(function, cells, pads_labels=of == "score" and cells.truth.dtype.kind == "i")
        call.try_out(name, traceback=table.register.traceback)
        return Totals.of(cells.tally, Drawn(cells.layers, call, _extremes(cells), _DRAWS), _traits(table, cells))

    totals.__module__ = getattr(origin, "__module__", __name__)
    totals.__doc__ = (inspect.getdoc(origin) or "").partition("\n\n")[0] or None
    usual: About = {"name": name, "function": f"{getattr(origin, '__name__', name)} of the truth and the {of}"}
    usual.update(about)
    return replace(estimate(synthesis=synthesis, **usual)(totals), is_slow=True)


@dataclass(frozen=True)
class _Call:
    function: Callable[..., Any]
    cells: Cells
    pads_labels: bool
    """Whether to show it both labels, as log-loss needs even for a group that has only one."""

    def __call__(self, chosen: Ints, weights: Floats) -> Floats:
        from sklearn import config_context
        from sklearn.exceptions import UndefinedMetricWarning

        with warnings.catch_warnings(), config_context(assume_finite=True), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            warnings.simplefilter("error", UndefinedMetricWarning)  # it would go on with a made-up 0
            return np.array([self._unless_undefined(chosen, case, UndefinedMetricWarning) for case in weights.T])

    def _unless_undefined(self, chosen: Ints, weights: Floats, undefined: type[Warning]) -> float:
        try:
            return self._value(chosen, weights) if (weights > 0).any() else np.nan
        except (undefined, ValueError, ZeroDivisionError):
            return np.nan

    def _value(self, chosen: Ints, weights: Floats) -> float:
        present, weights = chosen[weights > 0], weights[weights > 0]
        truth, predicted = self.cells.truth[present], self.cells.predicted[present]
        varying = _NEED_VARIETY.get(getattr(getattr(self.function, "func", self.function), "__name__", ""), ())
        if any(len(np.unique(getattr(self.cells, side)[present])) < 2 for side in varying):
            return np.nan
        if self.pads_labels and truth.min() == truth.max():
            truth, predicted, weights = np.r_[truth, 1 - truth[0]], np.r_[predicted, predicted[0]], np.r_[weights, 0]
        return float(self.function(truth, predicted, sample_weight=weights))

    def try_out(self, name: str, *, traceback: bool) -> None:
        """A metric that does not suit the table should say so, and not be undefined or wrong for every group."""
        if not self.cells.layers[1].any():
            raise Undefined("No row has a group and the outcomes.")
        cells = np.unique(np.linspace(0, len(self.cells.truth) - 1, 200).astype(np.int64))
        copies = 10 * (1 + (3 * np.arange(len(cells)) ** 2 + 1) % 7)
        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("ignore")
                weighted, tripled = (self._value(cells, scale * copies.astype(np.float64)) for scale in (1.0, 3.0))
                repeated = self._value(np.repeat(cells, copies), np.ones(copies.sum()))
        except ValueError:
            if traceback:
                raise
            raise InputError(  # its own message may quote cells
                f'{name} refuses these outcomes. With classes it may need `average`, and a score needs of="score". '
                "--traceback shows its own message."
            ) from None
        if not np.isclose(weighted, repeated, rtol=1e-6, equal_nan=True):
            raise InputError(
                f"{name} gives another value for a row of weight 2 than for two rows. Pass `sample_weight` on."
            )
        if not np.isclose(weighted, tripled, rtol=0.05, atol=1e-9, equal_nan=True):
            raise InputError(f"{name} changes with the size of a group, so groups could not be compared by it.")


def _extremes(cells: Cells) -> Ints:
    """Any of a few cells. Of many, those with the largest and the smallest errors, and those at either end."""
    if len(cells.truth) <= _FEW_CELLS or cells.truth.dtype.kind == "U":
        return np.arange(len(cells.truth))
    error, size = cells.predicted - cells.truth, cells.predicted + cells.truth
    return np.unique([error.argmin(), error.argmax(), np.abs(error).argmin(), size.argmin(), size.argmax()])


def _traits(table: Table, cells: Cells) -> list[Trait]:
    return [Trait.of(table, value, among) for value, among in cells.traits]
