"""Measures of selection bias, for a table of all the rows that could have been labelled."""

from typing import Any

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_collection.estimation import Sums, true_rates

ABOUT: dict[str, Any] = {
    "characteristic": "selection bias",
    "better": "lower",
    "range": (0, 1),
    "target_entities": "labels, by group",
    "stages": "data collection",
    "references": "Look and You Will Find It: Fairness-Aware Data Collection through Active Learning, 2023",
    "advice": "Spend part of the labelling on exploration; `fairquality collect` picks the rows.",
}


class Selected(fq.Labels):
    """`positive` are the rows that have a label."""

    @classmethod
    async def cross(cls, table: fq.Table) -> tk.Crossing:
        crossing = await cls.split_by(table, f"COALESCE({table.outcome('label')} IS NOT NULL, FALSE)")
        if not crossing.cubes[None][0, 0].any():
            raise fq.Lacks("the rows that were not labelled too")
        return crossing


@fq.rate(
    title="Equal scrutiny",
    function="rows with a label / all rows",
    method="Count the labelled rows in each group, then compare the groups' rates with a synthesis.",
    wording={"event": "were looked at and labelled"},
    misleads="Where few rows are labelled, the range is small even if the ratio is not.",
    **ABOUT,
)
def selection_rate_parity(c: Selected) -> tuple[fq.Floats, fq.Floats]:
    """Does each group get labelled equally often?"""
    return c.positive, c.all


@fq.measure(
    title="Observed against true rate",
    function="largest |a group's share of positive labels − its estimated true rate|. A group above 0 is over-recorded",
    method="Weigh the rows that were labelled at random by the inverse of their chance.",
    misleads="It trusts the chances, and assumes that each unlabelled row without one could have been drawn.",
    **ABOUT,
)
async def observed_rate_bias(table: fq.Groups, *, chance: str = "chance") -> fq.Value:
    """How far do the labels collected overstate or understate each group's true rate?

    The column `chance` has each labelled row's chance of having been picked. One without it counts as certain.
    """
    if tk.fold(chance) not in (tk.fold(column.name) for column in table.columns):
        raise fq.Lacks(f"a column '{chance}' with each labelled row's chance of being picked")
    y, p = table.outcome("label"), f"COALESCE({table.column(chance).number}, 1)"
    seen = f"{y} IS NOT NULL"
    drawn = f"{seen} AND {p} < 1"
    weighed = [
        f"CASE WHEN {drawn} AND {side} THEN {w} END"
        for side in (y, "TRUE")
        for w in ("1", f"1 / {p}", f"1 / {p} / {p}")
    ]
    tally = await table.tally(sums=[f"{p} < 0 OR {p} > 1", f"{p} = 0", seen, y, *weighed])
    wrong, unreachable, labelled, positive, *rest = map(tally.total, tally.sums)
    if wrong.any():
        raise fq.InputError(f"The column '{chance}' should hold chances from 0 to 1.")
    sample = tk.Fraction.of(np.array(rest[:3]), np.array(rest[3:]))
    sums = Sums(tally.size.astype(float), unreachable, labelled - sample.b[0], positive - sample.a[0], sample)
    observed = positive / np.maximum(labelled, 1)
    bias, most, least = observed - np.array(true_rates(sums))
    _, joint_most, joint_least = observed - np.array(true_rates(sums, 0.05 / max(1, len(bias))))
    known = np.isfinite(bias)
    groups = [
        fq.Group(key=key, n=round(labelled[i]), size=int(tally.size[i])).model_copy(
            update={"value": float(bias[i]), "interval": (float(least[i]), float(most[i]))} if known[i] else {}
        )
        for i, key in enumerate(tally.keys)
    ]
    rows = tally.rows(tally.size.sum())
    reason = (
        None
        if known.all() and known.any()
        else "Some groups have no estimate, since none of their rows was drawn at random."
    )
    if not known.any():
        return fq.Value(None, reason=reason, groups=groups, rows=rows)
    worst = int(np.nanargmax(np.abs(bias)))
    shares = (tk.wording.percent(share) for share in (observed[worst], observed[worst] - bias[worst]))
    return fq.Value(
        float(abs(bias[worst])),
        (max(0, np.nanmax(np.fmax(joint_least, -joint_most))), np.nanmax(np.fmax(most, -least))),
        reason=reason,
        summary="The labels of {} are {} positive, while its true rate is estimated at {}.".format(
            fq.name_of(tally.keys[worst]), *shares
        ),
        groups=groups,
        rows=rows,
        group_value="observed less estimated true rate",
    )
