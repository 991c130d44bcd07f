"""Combinatorial completeness."""

from itertools import islice, permutations

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_coverage.common import ABOUT, BIAS_PAPER, COMPLETENESS_PAPER, possible

LISTED = 200
HIGH_RISK = "That is a high risk: fairness is hard to measure for the small groups."


def _grid(counts: fq.Counts) -> dict[str, object]:
    return {
        "possible": counts.possible,
        "domains": {
            column: "declared" if declared.values or declared.bins else "the values seen"
            for column, declared in zip(counts.by, counts.declared, strict=True)
        },
        "absent": list(islice(counts.absent(), LISTED)),
    }


def _census(counts: fq.Counts) -> tk.Census:
    return tk.Census(possible=counts.possible, absent=tuple(islice(counts.absent(), LISTED)))


def _determined(counts: fq.Counts) -> list[dict[str, str]]:
    def distinct(a: int, b: int) -> int:
        return len(np.unique(counts.codes[:, a] * len(counts.domains[b]) + counts.codes[:, b]))

    alone = [distinct(a, a) for a in range(len(counts.by))]
    return [
        {"column": counts.by[b], "by": counts.by[a]}
        for a, b in permutations(range(len(counts.by)), 2)
        if alone[a] >= alone[b] > 1 and distinct(a, b) == alone[a]
    ]


@fq.measure(
    title="Every combination is present",
    characteristic="coverage",
    function="combinations present / combinations possible",
    references=BIAS_PAPER,
    misleads="One row is enough to count as present. It assumes that no column determines another.",
    **ABOUT,
)
def min_completeness(counts: fq.Counts) -> fq.Value:
    """The share of the possible combinations of values that occur at least once."""
    present, total = len(counts.n), possible(counts)
    details = {**_grid(counts), "determined": _determined(counts)}
    examples = ", ".join(map(fq.name_of, islice(counts.absent(), 4)))
    ending = ", and others." if total - present > 4 else "."
    summary = f"{present:,} of {total:,} possible groups occur. There are no rows of {examples}{ending}"
    return fq.Value.ratio(
        present, total, details=details, census=_census(counts), summary=summary if examples else None
    )


@fq.measure(
    title="Groups are as full as the largest",
    characteristic="coverage",
    function="rows / (combinations possible × rows in the largest combination)",
    references=COMPLETENESS_PAPER,
    misleads="It never falls below 1 / K, so a split of 999 to 1 scores 0.5. Read it with `imbalance_ratio`.",
    **ABOUT,
)
def max_completeness(counts: fq.Counts) -> fq.Value:
    """How near the table is to having as many rows of every combination as of the largest.

    A low value means that fairness cannot be measured well for some groups.
    """
    rows, largest, total = int(counts.n.sum()), int(counts.n.max()), possible(counts)
    value = rows / (total * largest)
    details = {
        **_grid(counts),
        "largest": largest,
        "rows_to_add": total * largest - rows,
        "floor": 1 / total,
        "risk": "high" if value < 0.33 else "low" if value > 0.66 else "medium",
    }
    is_thin = details["risk"] == "high"
    return fq.Value.ratio(
        rows,
        total * largest,
        details=details,
        census=_census(counts),
        each={"rows_to_add": largest - counts.n},
        headline="Some groups are far smaller than others" if is_thin else None,
        summary=HIGH_RISK if is_thin else None,
    )
