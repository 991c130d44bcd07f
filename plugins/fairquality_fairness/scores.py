"""What a score does to each group, before any threshold makes it a decision."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.rates import ABOUT, BIASED_LABELS, ESTIMATE, INDEX, Fraction


class AgainstMedian(fq.Outcomes):
    """Those who score `better` than the median of everyone, with a group or without, and those `tied` with it."""

    roles = ("better", "tied")

    @property
    def tied(self) -> fq.Floats:
        return np.asarray(self.cube[0, 1])

    @property
    def better(self) -> fq.Floats:
        return np.asarray(self.cube[1, 0])

    @property
    def are_ties_better(self) -> bool:
        """Whether counting them so splits everyone much more evenly."""
        everyone = replace(self, cube=self.crossing.cubes[None][1])
        better, tied = (side.sum() / everyone.all.sum() for side in (everyone.better, everyone.tied))
        return bool(abs(better + tied - 0.5) < abs(better - 0.5) - 0.05)

    @classmethod
    async def cross(cls, table: fq.Table) -> tk.Crossing:
        score = table.score if table.is_positive_favourable else f"-({table.score})"
        everyone = table.unstratified
        if table.has("count") or table.has("weight"):
            tally = await everyone.tally(by=[], split=[score], sums=[table.weight])
            median = _median(tally.split[0].to_numpy(), tally.sums[0])
        else:
            [median] = await everyone.select(f"QUANTILE({score}, 0.5)")
        if median is None:
            raise fq.Undefined("No row has a score.")
        return await cls.split_by(table, f"{score} > {median!r}", f"{score} = {median!r}")


def _median(values: fq.Floats, weights: fq.Floats) -> float | None:
    """The lower median, which has the same rows above it as the usual one."""
    order = np.argsort(values)[: np.isfinite(values).sum()]
    totals = np.cumsum(weights[order])
    return float(values[order][np.searchsorted(totals, totals[-1] / 2)]) if len(order) else None


@fq.rate(
    title="Scoring rate",
    synthesis="ratio",
    function="scored better than the median of the whole sample / all",
    wording={"event": "scored better than the median", "higher_is": "better"},
    references="6 RCNY 5-300",
    misleads="It says nothing of the top of the ranking, where a few places may be given out.",
    **{**ABOUT, "better": "higher"},
)
def scoring_rate(c: AgainstMedian, *, ties: Literal["worse", "evenly"] = "worse") -> Fraction | dict[str, Fraction]:
    """Does each group score better than the median equally often? Higher is better, unless `favourable` is negative.

    A tie with the median is not better. With `ties: evenly` it is, if that splits everyone much nearer to half.
    """
    if ties == "evenly" and c.are_ties_better:
        return {"at the median or better": (c.better + c.tied, c.all)}
    return c.better, c.all


@dataclass(frozen=True)
class Areas(tk.Sums):
    """Areas under the ROC curve. Its terms are the score's levels among the negatives, and then among the positives."""

    is_single: NDArray[np.bool_]
    """For each level, whether it is one value. In any other, a tie may hide either order."""

    def _sides(self) -> tuple[fq.Floats, fq.Floats]:
        negatives, positives = np.split(self.layers, 2, axis=1)
        return negatives, positives

    @cached_property
    def _placements(self) -> tuple[fq.Floats, fq.Floats]:
        """For each level, the share of the positives above it, and the share of the negatives below it."""
        negatives, positives = (tk.divide(side[1], side[1].sum(axis=0)) for side in self._sides())
        return 1 - positives.cumsum(axis=0) + positives / 2, negatives.cumsum(axis=0) - negatives / 2

    def values(self) -> fq.Floats:
        positives = self._sides()[1][1]
        return tk.divide((positives * self._placements[1]).sum(axis=0), positives.sum(axis=0)).clip(0, 1)

    def bounds(self, alpha: float) -> tuple[fq.Floats, fq.Floats]:
        negatives, positives = (side[1][~self.is_single] / side[1].sum(axis=0) for side in self._sides())
        unknown = (negatives * positives).sum(axis=0) / 2
        low, high = tk.clopper_pearson(*self._as_rate, alpha)
        return low - unknown, high + unknown

    @cached_property
    def _as_rate(self) -> tuple[fq.Floats, fq.Floats]:
        """With the smaller of the sample sizes that DeLong's and Newcombe's variances imply."""
        auc, sides = self.values(), self._sides()
        delong = sum(
            tk.divide((side[2] * (placement - auc) ** 2).sum(axis=0), side[1].sum(axis=0) ** 2)
            for side, placement in zip(sides, self._placements, strict=True)
        )
        m, n = (tk.divide(side[1].sum(axis=0) ** 2, side[2].sum(axis=0)) for side in sides)
        newcombe = m * n / (1 + np.maximum((m + n) / 2 - 1, 0) * ((1 - auc) / (2 - auc) + auc / (1 + auc)))
        return auc, np.fmin(newcombe, tk.divide(auc * (1 - auc), delong * (delong > 1e-18)))


@tk.estimate(
    title="Equally good ranking",
    phrase="AUC",
    function="the area under a group's ROC curve",
    misleads="It ranks within each group, so it misses a score that is lower for a whole group.",
    **{**ESTIMATE, "range": (0, 1), "better": "higher"},
)
async def auc_parity(table: fq.Groups) -> tk.Totals:
    """Does the score put the truly positive above the truly negative equally well in each group?"""
    score, label = table.score, table.outcome("label")
    h = await tk.Histogram.of(table, score, label)
    band = h.affordable_bands(copies=2)
    bands = int(band.max()) + 1
    areas = Areas(h.layers(band[h.level] + bands * h.positive.astype(np.int64), 2 * bands), h.single_bands(band))
    traits = tk.binary_traits(label, f"{score} > {h.quantile(0.5)!r}")
    return tk.Totals.of(h.tally, areas, [tk.Trait.of(table, *trait) for trait in traits[2:]])


@dataclass(frozen=True)
class Excesses(tk.Sums):
    """Observed less expected shares. Its terms are being positive, 1, and the chance that a row's score gives it."""

    is_linear = True

    @cached_property
    def rows(self) -> fq.Floats:
        return self.layers[:, 1]

    def values(self) -> fq.Floats:
        return tk.divide(self.layers[1, 0] - self.layers[1, 2], self.layers[1, 1])

    def bounds(self, alpha: float) -> tuple[fq.Floats, fq.Floats]:
        low, high = tk.Fraction(self.layers[:, :2]).bounds(alpha)
        expected = self.layers[1, 2] / self.layers[1, 1]
        return low - expected, high - expected


@tk.estimate(
    title="Equal calibration",
    phrase="share of positives that the score fails to predict",
    function="a group's observed less expected share of positives. Above 0, it is under-scored",
    misleads="Errors at low and high scores can cancel, so look at the curves. " + BIASED_LABELS,
    **{**ESTIMATE, "range": (-1, 1)},
)
async def calibration_parity(table: fq.Groups) -> tk.Totals:
    """Does a given score mean the same in each group?

    A score from 0 to 1 is itself the expected share. Any other expects what everyone with that score shows.
    """
    label = table.outcome("label")
    h = await tk.Histogram.of(table, table.score, label)
    expected = h.values
    if not 0 <= h.values[0] <= h.values[-1] <= 1:
        band = h.bands(int(np.clip(h.people.sum() // 100, 10, 200)))
        expected = (np.bincount(band[h.level], h.weight * h.positive) / np.bincount(band[h.level], h.weight))[band]
    terms = h.positive, 1, expected[h.level]
    layers = np.array([[h.total(moment * term) for term in terms] for moment in (h.people, h.weight, h.square)])
    traits = [tk.Trait.of(table, f"({label})", f"{table.score} IS NOT NULL")]
    return tk.Totals.of(h.tally, Excesses(layers), traits, figures=[_curves(h, table)] if len(table.by) == 1 else [])


def _curves(h: tk.Histogram, table: fq.Table) -> fq.Lines:
    band = h.bands(10)
    people, weight, hits, scores = (
        h.grid(band, x) for x in (h.people, h.weight, h.weight * h.positive, h.weight * h.values[h.level])
    )
    lines = []
    for index in np.argsort(-people.sum(axis=1), kind="stable")[:8]:
        if (shown := people[index] >= max(10, table.catalog.suppress_below)).any():
            x, y = ((sums[index, shown] / weight[index, shown]).round(6).tolist() for sums in (scores, hits))
            lines.append(fq.Line(name=fq.name_of(h.tally.keys[index]), x=x, y=y))
    title = f"Share truly positive, by {fq.name_of(table.by)} (points of 10 or more people)"
    return fq.Lines(title=title, x_label="Score", items=tuple(lines))


@fq.measure(
    title="Gap at each threshold",
    function="the largest, over thresholds, of the highest less the lowest share of a group at or above it",
    misleads="Small groups give wide gaps by chance. Set `min_rows`, and judge a chosen threshold with `independence`.",
    **{**INDEX, "range": (0, 1)},
)
async def threshold_sweep(table: fq.Groups, *, min_rows: Annotated[int, Field(ge=0)] = 0) -> fq.Value:
    """How the gap in decisions, and the accuracy, move with the threshold. Up to 100 thresholds are tried."""
    h = await tk.Histogram.of(table, table.score, table.outcome("label") if table.has("label") else "TRUE")
    band, people = h.bands(100), h.total(h.people)
    compared = people >= max(1, min_rows)
    if compared.sum() < 2:
        raise fq.Undefined("Fewer than two groups are large enough to compare.")
    above, found = (h.grid(band, x)[:, ::-1].cumsum(axis=1)[:, ::-1] for x in (h.weight, h.weight * h.positive))
    gaps = np.ptp(above[compared] / above[compared, :1], axis=0)
    # Rounded, since a threshold is some row's score.
    thresholds = [float(f"{x:.3g}") for x in h.values[np.unique(band, return_index=True)[1]]]
    lines = [fq.Line(name="Gap in decisions", x=thresholds, y=gaps.round(6).tolist())]
    if table.has("label"):
        selected, right = above.sum(axis=0), found.sum(axis=0)
        accuracy = (right + (selected[0] - right[0]) - (selected - right)) / selected[0]
        lines.append(fq.Line(name="Accuracy", x=thresholds, y=accuracy.round(6).tolist()))
    keys = [key for key, keep in zip(h.tally.keys, compared, strict=True) if keep]
    title = f"Gap by {tk.wording.joined(table.by)}, against the threshold"
    return fq.Value(
        float(gaps.max()),
        summary=f"The gap is widest at a threshold of about {thresholds[int(gaps.argmax())]:.2g}.",
        figures=[fq.Lines(title=title, x_label="Threshold", items=tuple(lines), reveals=tuple(keys))],
        groups=[
            fq.Group(key=key, n=round(n), size=size, left_out=round(size - n), excluded=not keep)
            for key, n, size, keep in zip(h.tally.keys, people, h.tally.size.tolist(), compared, strict=True)
        ],
        rows=h.tally.rows(people.sum()),
    )
