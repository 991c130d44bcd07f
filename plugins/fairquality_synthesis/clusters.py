"""Syntheses over clusters of groups that are treated alike. In one dimension both are exact, and need no seed."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

import fairquality as fq
from fairquality_synthesis.pairs import GAP, PAPER, mean_difference


def _between_clusters(estimates: fq.Estimates, order: NDArray[np.intp], starts: Sequence[int]) -> fq.Value:
    """A cluster is a run of the values in `order`."""
    spans = list(zip(starts, [*starts[1:], len(order)], strict=True))
    centres = np.add.reduceat(estimates.p[order], starts) / [end - start for start, end in spans]
    members, number = order.tolist(), [0] * len(order)
    clusters = []
    for centre, (start, end) in zip(centres.tolist(), spans, strict=True):
        clusters.append({"centre": centre, "groups": [estimates.keys[index] for index in members[start:end]]})
        for index in members[start:end]:
            number[index] = len(clusters)
    details = {"clusters": clusters}
    return fq.Value(mean_difference(centres), details=details, each={"cluster": number})


def _best_runs(p: fq.Floats, k: int) -> list[int]:
    """Where the k runs with the least squared error start, by dynamic programming over sorted values."""
    sums, size = np.r_[0, np.cumsum(p)], len(p)
    # With the sum of squares fixed, the least error is the greatest Σ (a run's sum)² / its length.
    gain, choices = np.r_[-np.inf, sums[1:] ** 2 / np.arange(1, size + 1)], []
    for runs in range(2, k + 1):
        best, start = np.full(size + 1, -np.inf), np.zeros(size + 1, dtype=int)
        # The best start never falls as the end rises, so each half searches only its side.
        pending = [(size if runs == k else runs, size, runs - 1, size - 1)]
        while pending:
            first, last, low, high = pending.pop()
            end = (first + last) // 2
            starts = np.arange(low, min(high, end - 1) + 1)
            gains = gain[starts] + (sums[end] - sums[starts]) ** 2 / (end - starts)
            start[end], best[end] = starts[gains.argmax()], gains.max()
            halves = (first, end - 1, low, start[end]), (end + 1, last, start[end], high)
            pending += [half for half in halves if half[0] <= half[1]]
        gain = best
        choices.append(start)
    found = [size]
    for start in reversed(choices):
        found.append(int(start[found[-1]]))
    return [0, *reversed(found[1:])]


@fq.synthesis(
    title="K-means",
    function="mean gap between the centres of the best k clusters of values",
    misleads="It finds k clusters even where the groups differ only by chance.",
    references=PAPER,
    **GAP,
)
def kmeans(estimates: fq.Estimates, *, k: Annotated[int, Field(ge=2, le=20)] = 2) -> fq.Value:
    """The gap between clusters of groups, for a given number of clusters."""
    order = estimates.p.argsort(kind="stable")
    p = estimates.p[order]
    return _between_clusters(estimates, order, _best_runs(p, min(k, 1 + int(np.count_nonzero(p[1:] - p[:-1])))))


@fq.synthesis(
    title="DBSCAN",
    function="mean gap between the means of dense clusters of values; a lone value is its own cluster",
    misleads="It is 0 when a chain of near values spans a wide range.",
    references=PAPER,
    **GAP,
)
def dbscan(
    estimates: fq.Estimates, *, eps: Annotated[float, Field(gt=0)] = 0.1, min_samples: Annotated[int, Field(ge=1)] = 2
) -> fq.Value:
    """The gap between clusters of groups whose values lie within `eps` of each other."""
    order, reach = estimates.p.argsort(kind="stable"), eps + 1e-12  # values exactly eps apart are neighbours
    p = estimates.p[order]
    cores = p[p.searchsorted(p + reach, "right") - p.searchsorted(p - reach) >= min_samples]
    label = -1 - np.arange(len(p))
    if len(cores):
        cluster = np.cumsum(np.diff(cores, prepend=cores[0]) > reach)
        lowest = cores.searchsorted(p - reach).clip(max=len(cores) - 1)
        label = np.where(np.abs(cores[lowest] - p) <= reach, cluster[lowest], label)
    return _between_clusters(estimates, order, [0, *(np.flatnonzero(np.diff(label)) + 1).tolist()])
