"""Other published indices of fairness."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness.rates import INDEX

BARE: dict[str, Any] = INDEX | {"method": "Count the outcomes in each group."}
BENEFIT = "It is mostly the model's errors within groups, so read `between_groups` too. Equal errors for all give 0."
NEIGHBOUR_ROWS = 10_000


@fq.measure(
    title="Conditional demographic disparity",
    function="largest |Σ stratum's share of rows × (group's share of the unfavourable − its share of the favourable)|. "
    "A group above 0 is worse off",
    misleads="Strata that are themselves the result of bias explain it away. Small groups always score near 0.",
    **{**BARE, "range": (0, 1)},
)
async def conditional_disparity(table: fq.Groups, *, strata: fq.Texts = ()) -> fq.Value:
    """Does a group make up more of those refused than of those accepted, within the `strata` columns?

    A stratum in which all got one outcome is left out.
    """
    if {table.column(name).name for name in strata} & set(table.by):
        raise fq.Lacks("`strata` that are not in `by`")
    c = await fq.Decisions.gather(table.grouped_by([*strata, *table.by]))
    tally, depth = c.crossing.tally, len(strata)
    (_, stratum), (codes, group) = tk.distinct_rows(tally.codes[:, :depth]), tk.distinct_rows(tally.codes[:, depth:])
    refused, accepted = (
        tk.divide(side, np.bincount(stratum, side)[stratum]) for side in (c.unfavourable, c.favourable)
    )
    used = np.isfinite(refused + accepted)
    if not used.any() or len(codes) < 2:
        raise fq.Undefined("It needs two groups, and a stratum with both outcomes.")
    share = np.bincount(stratum, c.all * used)[stratum] / (c.all * used).sum()
    values, n, size = (
        np.bincount(group, x)
        for x in (np.nan_to_num(share * (refused - accepted)), c.crossing.usable * used, tally.size)
    )
    keys = {index: key[depth:] for index, key in zip(group.tolist(), tally.keys, strict=True)}
    groups = [
        fq.Group(key=keys[i], n=round(n[i]), size=round(size[i]), value=values[i] if n[i] else None)
        for i in range(len(codes))
    ]
    return fq.Value(
        float(np.abs(values).max()),
        reason=None if n.all() else "Some groups have no row that counts.",
        summary=f"{fq.name_of(keys[int(values.argmax())])} is the most over-represented among those refused.",
        groups=groups,
        rows=tally.rows(n.sum()),
        group_value="share of the refused less share of the accepted",
    )


def _entropy(benefit: fq.Floats, weight: fq.Floats, alpha: float) -> float:
    ratio, weight = benefit[weight > 0], weight[weight > 0]
    if not ratio.any() or (alpha <= 0 and not ratio.all()):
        raise fq.Undefined("It is unbounded, since benefits are 0.")
    ratio = ratio / np.average(ratio, weights=weight)
    logs = np.log(np.where(ratio > 0, ratio, 1))
    terms = -logs if alpha == 0 else ratio * logs if alpha == 1 else (ratio**alpha - 1) / (alpha * (alpha - 1))
    return max(0.0, float(np.average(terms, weights=weight)))


@fq.measure(
    title="Generalised entropy of benefits",
    function="mean of ((b / mean b)^α − 1) / (α (α − 1)), where b is 0 for FN, 2 for FP and 1 otherwise; 0 is equal",
    misleads=BENEFIT,
    **BARE,
)
def generalised_entropy(c: fq.Confusion, *, alpha: Annotated[float, Field(ge=-10, le=10)] = 2) -> fq.Value:
    """How unequally the model's errors fall on individuals. `between_groups` is the part that is due to groups."""
    benefits = tk.divide(c.tp + c.tn + 2 * c.fp, c.all)
    value = _entropy(np.arange(3.0), np.array([c.fn.sum(), (c.tp + c.tn).sum(), c.fp.sum()]), alpha)
    details = {"between_groups": _entropy(benefits, c.all, alpha)}
    return fq.Value(value, details=details, group_value="mean benefit", each={"value": benefits.tolist()})


@fq.measure(title="Theil index of benefits", function="generalised entropy with α = 1", misleads=BENEFIT, **BARE)
def theil_index(c: fq.Confusion) -> fq.Value:
    """How unequally the model's errors fall on individuals, with more weight on those who are missed."""
    return fq.Value.of(generalised_entropy(c, alpha=1))


@fq.measure(
    title="Differential fairness",
    function="ε: the largest |ln(rate a / rate b)| over pairs of groups and both outcomes; 0 is equal",
    misleads="Its smallest group usually decides it. Smoothing hides that, and does not mend it.",
    **BARE,
)
def differential_fairness(c: fq.Decisions, *, concentration: Annotated[float, Field(ge=0)] = 0) -> fq.Value:
    """By what factor, as a logarithm, can the group change the chance of an outcome?

    `concentration` adds that many imagined people to each group, half with each outcome.
    """
    rates = tk.divide(c.favourable + concentration / 2, (c.all + concentration) * (c.all > 0))
    known = rates[np.isfinite(rates)]
    if len(known) < 2:
        raise fq.Undefined("Fewer than two groups have a rate.")
    if not ((known > 0) & (known < 1)).all():
        raise fq.Undefined("It is unbounded, since some group has one outcome only. Set `concentration` to smooth it.")
    return fq.Value(
        float(max(np.ptp(np.log(known)), np.ptp(np.log1p(-known)))),
        reason="Some groups have no rate." if len(known) < len(rates) else None,
        each={"value": rates.tolist()},
        group_value="share with the favourable outcome",
    )


@fq.measure(
    title="Like cases are decided alike",
    function="1 − mean |a record's decision − the mean decision of its k nearest others|; 1 is consistent",
    misleads="It depends on which features count as likeness, and deciding the same for everyone scores 1.",
    **{
        **BARE,
        "better": "higher",
        "range": (0, 1),
        "method": f"Find neighbours among a seeded sample of up to {NEIGHBOUR_ROWS:,} records, on standardised "
        "features other than the sensitive columns. Sampling weights are not used.",
    },
)
async def neighbour_consistency(table: fq.Table, *, k: Annotated[int, Field(ge=1, le=100)] = 5) -> fq.Value:
    """Do records that are alike get the same prediction, or else the same label?"""
    from sklearn.neighbors import NearestNeighbors

    outcome = table.outcome("prediction" if table.has("prediction") else "label")
    features = [column for column in table.features if column.name not in {c.name for c in table.sensitive}]
    records = await fq.Records.of(table, features, [outcome], rows=NEIGHBOUR_ROWS)
    records = records.take(np.flatnonzero(records.also[0].is_not_null()))
    if len(records) <= k:
        raise fq.Undefined(f"It needs more than {k} records with an outcome.")
    # The sample is sorted by outcome too, which would break ties between neighbours in favour of agreement.
    records = records.take(np.random.default_rng(0).permutation(len(records)))
    y = records.also[0].cast(float).to_numpy()
    nearest = NearestNeighbors(n_neighbors=k).fit(fq.Encoder(records)(records)).kneighbors(return_distance=False)
    [everyone] = await table.count("TRUE")
    rows = tk.Rows(used=len(y), left_out=everyone - len(y))
    return fq.Value(float(1 - np.abs(y - y[nearest].mean(axis=1)).mean()), rows=rows)
