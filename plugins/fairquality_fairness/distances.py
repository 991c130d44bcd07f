"""Distances between the groups' distributions of labels. The value is that of the two furthest groups."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.rates import INDEX

MOST_GROUPS = 5000
NOISY = "Small groups are far apart by chance alone."
DISTANCE: dict[str, Any] = INDEX | {
    "target_entities": "labels, by group",
    "method": "Count the labels in each group, and compare each pair of groups.",
    "advice": "Find out whether the labels record past bias.",
}


@dataclass(frozen=True)
class Distributions(fq.Need):
    grouped = True

    tally: tk.Tally
    people: fq.Floats
    weights: fq.Floats
    """By group and label."""

    @classmethod
    async def gather(cls, table: fq.Table) -> Self:
        crossing = await fq.Labels.cross(table)
        columns = crossing.cubes[None][1] if None in crossing.cubes else [c[1, 1] for c in crossing.cubes.values()]
        return cls(crossing.tally, crossing.usable, np.array(columns).T)

    def furthest(self, distance: Callable[[fq.Floats, fq.Floats], fq.Floats]) -> fq.Value:
        """`distance` is from one group's shares to each row of all groups'."""
        known = np.flatnonzero(self.weights.sum(axis=1) > 0)
        if len(known) > MOST_GROUPS:
            raise fq.InputError(f"{len(known):,} groups is over the limit of {MOST_GROUPS:,} for distances.")
        if len(known) < 2:
            return self._described(fq.Value(None, reason="Fewer than two groups have a label."), {})
        shares = self.weights[known] / self.weights[known].sum(axis=1, keepdims=True)
        furthest = np.array([distance(own, shares).max() for own in shares]).clip(min=0)
        first = int(furthest.argmax())
        pair = (fq.name_of(self.tally.keys[known[i]]) for i in (first, distance(shares[first], shares).argmax()))
        if np.isinf(furthest[first]):
            return self._described(
                fq.Value(None, reason="It is unbounded: one group has a label that another lacks."), {}
            )
        found = fq.Value(
            float(furthest[first]),
            reason="Some groups have no label." if len(known) < len(self.weights) else None,
            summary=f"The furthest groups are {' and '.join(pair)}." if furthest[first] else None,
        )
        return self._described(found, dict(zip(known.tolist(), furthest.tolist(), strict=True)))

    def _described(self, found: fq.Value, values: dict[int, float]) -> fq.Value:
        sizes = self.tally.size.tolist()
        groups = [
            fq.Group(
                key=key,
                n=round(self.people[i]),
                size=sizes[i],
                left_out=round(sizes[i] - self.people[i]),
                value=values.get(i),
            )
            for i, key in enumerate(self.tally.keys)
        ]
        rows = self.tally.rows(self.people.sum())
        return replace(found, groups=groups, rows=rows, group_value="distance to the furthest group")


def _kl(p: fq.Floats, q: fq.Floats) -> fq.Floats:
    from scipy.special import rel_entr

    return np.asarray(rel_entr(p, q).sum(axis=-1))


@fq.measure(
    title="Kullback-Leibler divergence of labels",
    function="largest Σ p ln(p / q) over ordered pairs of groups, in nats; never negative",
    misleads="It is unbounded when one group lacks a label. " + NOISY,
    **DISTANCE,
)
def kl_divergence(labels: Distributions) -> fq.Value:
    """How surprising one group's labels are to someone who expects another's."""
    return labels.furthest(_kl)


@fq.measure(
    title="Jensen-Shannon divergence of labels",
    function="largest (KL(p‖m) + KL(q‖m)) / 2 over pairs of groups, where m = (p + q) / 2, in nats",
    misleads="It grows with the square of a gap, so a gap of 10 points gives only about 0.005. " + NOISY,
    **{**DISTANCE, "range": (0, 0.6932)},
)
def js_divergence(labels: Distributions) -> fq.Value:
    """A symmetric, bounded divergence between two groups' labels."""
    return labels.furthest(lambda p, q: (_kl(p, (p + q) / 2) + _kl(q, (p + q) / 2)) / 2)


@fq.measure(
    title="Total variation of labels",
    function="largest Σ |p − q| / 2 over pairs of groups",
    misleads=NOISY,
    **{**DISTANCE, "range": (0, 1)},
)
def total_variation(labels: Distributions) -> fq.Value:
    """The share of one group's labels that would have to change to match another's."""
    return labels.furthest(lambda p, q: np.abs(p - q).sum(axis=1) / 2)


@fq.measure(
    title="Kolmogorov-Smirnov distance",
    function="largest |p − q| over labels and pairs of groups; with `outcome`, between cumulative shares",
    misleads=NOISY,
    **{**DISTANCE, "range": (0, 1)},
)
async def kolmogorov_smirnov(table: fq.Groups, *, outcome: str | None = None) -> fq.Value:
    """The widest gap between two groups' shares of a label, or below any value of the numeric column `outcome`."""
    if outcome is None:
        return (await Distributions.gather(table)).furthest(lambda p, q: np.abs(p - q).max(axis=1))
    h = await tk.Histogram.of(table, table.column(outcome).number)
    band = h.bands(max(10, 200_000_000 // len(h.tally.codes) ** 2))  # bounds the work over all pairs
    numbers = Distributions(h.tally, h.total(h.people), h.grid(band, h.weight))
    return numbers.furthest(lambda p, q: np.abs((p - q).cumsum(axis=1)).max(axis=1))
