"""The table against a declared population."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_coverage.common import ABOUT

Population = dict[str, Annotated[float, Field(ge=0)]]
ADVICE = "Collect more rows of the under-represented groups, or state whom the data speaks for."
COMMON: dict[str, Any] = ABOUT | {"characteristic": "representativeness", "advice": ADVICE}


class PopulationKeys(fq.ColumnKeys):
    population: Population = Field({}, description="Each value's share or count.")


def _shares(counts: fq.Counts, given: Mapping[str, float] | None) -> dict[str, tuple[str, float]]:
    """Each group's name and share, by its folded name."""
    population = given or (counts.declared[0].of(PopulationKeys).population if len(counts.by) == 1 else {})
    total = sum(population.values())
    if not total:
        raise fq.Lacks("a declared `population`")
    return {tk.fold(name): (name, size / total) for name, size in population.items()}


@fq.measure(
    title="Distance from the population",
    function="total variation distance: Σ |share in the table − share in the population| / 2",
    misleads="A small group can be wholly absent while the distance stays small. See each group's ratio.",
    enforces="population",
    **{**COMMON, "better": "lower"},
)
def representativeness(counts: fq.Counts, *, population: Population | None = None) -> fq.Value:
    """The share of rows that would have to change group for the table to match the population.

    `population` gives shares or counts, by group ("a / b" for an intersection). It defaults to the column's.
    """
    shares = _shares(counts, population)
    seen = {tk.fold(fq.name_of(key)): n / counts.n.sum() for key, n in zip(counts.keys, counts.n, strict=True)}
    expected = [shares.get(name, ("", 0.0))[1] for name in seen]
    absent = [name for folded, (name, share) in shares.items() if share and folded not in seen]
    ratios = [found / share if share else None for found, share in zip(seen.values(), expected, strict=True)]
    short = (counts.n / counts.n.sum() - expected).argmin()
    shortfall = (
        f"{fq.name_of(counts.keys[short])} is the most under-represented."
        if min(filter(None, ratios), default=1) < 1
        else None
    )
    return fq.Value(
        sum(max(0.0, float(found) - share) for found, share in zip(seen.values(), expected, strict=True)),
        summary=f"There are no rows of {tk.listed(absent)}." if absent else shortfall,
        each={"population": expected, "ratio": ratios},
    )


@fq.measure(**COMMON)
def representativeness_ratio(counts: fq.Counts, *, population: Population | None = None) -> fq.Value:
    """The share of the population's groups that occur in the table."""
    relevant = {folded: name for folded, (name, share) in _shares(counts, population).items() if share}
    absent = sorted(relevant[folded] for folded in relevant.keys() - {tk.fold(fq.name_of(key)) for key in counts.keys})
    return fq.Value.ratio(len(relevant) - len(absent), len(relevant), details={"absent_values": absent})
