"""The range of estimates that are not rates, under the same rules as the range of rates."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.rates import ABOUT

Bounds = Callable[[float], tuple[fq.Floats, fq.Floats]]
"""From a level α to each group's lower and upper bound."""
Share = Annotated[float, Field(ge=0, le=1)]
GAP: dict[str, Any] = ABOUT | {
    "characteristic": "fairness",
    "range": (0, None),
    "extremes_only": True,
    "method": "Estimate the figure in each group, then take the highest less the lowest.",
}


@dataclass(frozen=True)
class _Estimates(fq.Rates):
    limits: Bounds = field(kw_only=True)

    def at_level(self, alpha: float) -> tuple[fq.Floats, fq.Floats]:
        return self.limits(alpha)


def exact_bounds(p: fq.Floats, n: fq.Floats) -> Bounds:
    return partial(tk.clopper_pearson, np.nan_to_num(p), np.nan_to_num(n))


def gap(
    table: fq.Table, tally: tk.Tally, each: str, n: fq.Floats, values: fq.Floats, bounds: Bounds, max_left_out: float
) -> fq.Value:
    """`n` is the people behind each value, which is NaN for a group that has none. `each` names the value."""
    known, (low, high) = np.isfinite(values), bounds(0.05)
    groups = [
        fq.Group(
            key=key,
            n=round(n[i]),
            size=int(tally.size[i]),
            left_out=round(tally.size[i] - n[i]),
            value=values[i] if known[i] else None,
            interval=(low[i], high[i]) if known[i] else None,
        )
        for i, key in enumerate(tally.keys)
    ]
    rows = tally.rows(n.sum())
    everyone = rows.used + rows.left_out
    if known.sum() < 2:
        return fq.Value(None, reason=f"Fewer than two groups have a {each}.", groups=groups, rows=rows)

    def limits(alpha: float) -> tuple[fq.Floats, fq.Floats]:
        low, high = bounds(alpha)
        return low[known], high[known]

    estimates = _Estimates([], values[known], n[known], n[known], parts=table.siblings, widest=np.inf, limits=limits)
    interval = table.register.syntheses["range"].interval
    assert interval
    lowest, highest = (groups[int(index)] for index in (np.nanargmin(values), np.nanargmax(values)))
    ends = (f"{tk.wording.number(group.value, digits=3)} for {fq.name_of(group.key)}" for group in (lowest, highest))
    reason = None
    if not known.all():
        reason = f"Some groups have no {each}."
    elif rows.left_out > max_left_out * everyone:
        reason = f"{rows.left_out / everyone:.0%} of the rows were left out, more than `max_left_out`."
    return fq.Value(
        float(np.ptp(values[known])),
        interval(estimates),
        reason=reason,
        summary=f"The {each} runs from {' to '.join(ends)}.",
        groups=groups,
        rows=rows,
        details={"each": each},
    )
