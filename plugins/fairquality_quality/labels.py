"""Are the labels there, valid, consistent and varied?"""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import about, all_of, in_range, listing, well_formed

NEUTRAL: dict[str, Any] = about() | {"better": None}


def _label(table: fq.Table) -> str:
    """SQL for the label or class, null where there is none."""
    if table.has("label") and hasattr(table.data.label, "classes"):
        return f"LOWER(TRIM(TEXT({table.reads('label')[0]})))"
    return table.outcome("label")


async def _counts(table: fq.Table) -> tuple[dict[str, int], tk.Rows]:
    """The people with each label that is possible."""
    if table.has("label") and hasattr(table.data.label, "classes"):
        [column] = table.reads("label")
        tally = await table.tally(by=[column.name])
        counts = dict.fromkeys(column.declared.values, 0) | {
            k[0]: int(n) for k, n in zip(tally.keys, tally.size, strict=True)
        }
    else:
        label = table.outcome("label")
        counts = dict(zip(("positive", "negative"), await table.count(label, f"NOT {label}"), strict=True))
    [everyone], labelled = await table.count("TRUE"), sum(counts.values())
    if not labelled:
        raise fq.Undefined("No row has a label.")
    return counts, tk.Rows(used=labelled, left_out=everyone - labelled)


@fq.rule(**about("have a label", "Label the other records, or check that they are like the labelled ones."))
def label_completeness(table: fq.Table) -> str:
    """The share of records that have a label."""
    return f"COALESCE({_label(table)} IS NOT NULL, FALSE)"


@fq.rule(**about("have an acceptable label", "Correct the labels that are absent or invalid."))
def label_effectiveness(table: fq.Table) -> str:
    """The share of all records whose label is there, and meets everything declared for its columns."""
    declared = [condition for column in table.reads("label") for condition in well_formed(column) + in_range(column)]
    return f"COALESCE({all_of([f'{_label(table)} IS NOT NULL', *declared])}, FALSE)"


@fq.rule(**about("agree with their twins on the label", "Review the labels of records that are otherwise equal."))
def label_consistency(table: fq.Table, *, columns: fq.Texts = ()) -> tk.Rule:
    """Of the labelled records with twins in their features, or in `columns`, the share whose twins all agree."""
    label, features = _label(table), listing(list(map(table.column, columns)) or table.features)
    if not features:
        raise fq.Lacks("a column beside the label")
    twins = f"ALIKE({features}, {label} IS NULL)"
    return f"ALIKE({features}, {label}) = {twins}", f"{label} IS NOT NULL AND {twins} > 1"


@fq.measure(**about(advice="Collect more records of the rare labels.", bad=True))
async def label_distribution_balance(table: fq.Table) -> fq.Value:
    """The Jensen-Shannon divergence, in bits, of the labels' shares from equal shares."""
    counts, rows = await _counts(table)
    if len(counts) < 2:
        raise fq.Undefined("There is one class. Declare the values that the label should have.")
    p = np.array(list(counts.values())) / rows.used
    uniform = np.full(len(p), 1 / len(p))
    halves = (q[q > 0] @ np.log2(2 * q[q > 0] / (p + uniform)[q > 0]) / 2 for q in (p, uniform))
    return fq.Value(max(0.0, float(sum(halves))), rows=rows)


@fq.measure(**NEUTRAL)
async def label_richness(table: fq.Table) -> fq.Value:
    """The number of different labels, for each labelled record."""
    counts, rows = await _counts(table)
    return fq.Value.ratio(sum(map(bool, counts.values())), rows.used, rows=rows)


@fq.measure(**NEUTRAL)
async def label_abundance(table: fq.Table, *, label: str | None = None) -> fq.Value:
    """The share of labelled records that have the rarest label, or the `label` named: a class, positive or negative."""
    counts, rows = await _counts(table)
    matching = [name for name in counts if label is None or tk.fold(name) == tk.fold(label)]
    if not matching:
        raise fq.Lacks(f"a `label` among {tk.listed(counts)}")
    name = min(matching, key=counts.__getitem__)
    return fq.Value.ratio(counts[name], rows.used, rows=rows, details={"label": name})


@fq.measure(**about(advice="Collect more rows of the small categories.", bad=True))
def small_categories(counts: fq.Counts, *, min_rows: Annotated[int, Field(ge=1)] = 30) -> fq.Value:
    """The share of the possible categories that have fewer than `min_rows` rows."""
    return fq.Value.ratio(counts.possible - int((counts.n >= min_rows).sum()), counts.possible)
