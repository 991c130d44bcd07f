"""Rates of decisions and of errors. Each returns the groups' numerators and denominators."""

from dataclasses import replace
from typing import Any

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk

Fraction = tuple[fq.Floats, fq.Floats]
PAPER = (
    "Simonetta, Paoletti and others, The use of Maximum Completeness to Estimate Bias in AI-based "
    "Recommendation Systems, 2022"
)
BIASED_LABELS = "It trusts the labels. If they record past bias, equal rates keep that bias."
ABOUT: dict[str, Any] = {
    "better": "lower",
    "target_entities": "decisions about records, by group",
    "stages": "data use",
    "method": "Count the outcomes in each group, then compare the groups' rates with a synthesis.",
    "advice": "Find out what drives the gap, and either justify it or change how decisions are made.",
}
ESTIMATE: dict[str, Any] = ABOUT | {
    "better": None,
    "method": "Estimate the figure in each group, then compare the groups' values with a synthesis.",
}
"""For these, `better` says which way a group's own value is better."""
INDEX: dict[str, Any] = ABOUT | {"characteristic": "fairness", "range": (0, None), "bare_estimate": True}
"""For a measure that compares the groups in its own way."""


@fq.rate(
    title="Impact ratio",
    aliases=["disparate_impact"],
    synthesis="ratio",
    function="favourable outcomes / all",
    wording={"event": "got the favourable outcome", "higher_is": "better"},
    references="29 CFR 1607.4(D), the four-fifths rule",
    misleads="When nearly everyone gets the favourable outcome, it stays near 1 even if one group is refused far "
    "more often.",
    **{**ABOUT, "better": "higher"},
)
def impact_ratio(c: fq.Decisions) -> Fraction:
    """Does each group get the favourable outcome about as often as the best-treated one?"""
    return c.favourable, c.all


@fq.rate(
    title="Equal decision rates",
    aliases=["demographic_parity"],
    function="predicted positive / all",
    wording={"event": "got the {positive} decision", "higher_is": "positive"},
    references=[PAPER, "ISO/IEC TR 24027, 7.5"],
    misleads="It ignores real differences between groups, so even a perfect prediction can miss it.",
    **ABOUT,
)
def independence(c: fq.Predictions) -> Fraction:
    """Is each group predicted positive equally often?"""
    return c.positive, c.all


@fq.rate(
    title="Equal true-positive rates",
    aliases=["equal_opportunity"],
    function="TP / (TP + FN)",
    wording={
        "event": "got the {positive} decision",
        "among": "whose true outcome was {positive}",
        "higher_is": "positive",
    },
    references=[PAPER, "ISO/IEC TR 24027, 7.4"],
    misleads=BIASED_LABELS,
    **ABOUT,
)
def separation_tpr(c: fq.Confusion) -> Fraction:
    """Are the truly positive found equally often in each group?"""
    return c.tp, c.tp + c.fn


@fq.rate(
    title="Equal false-positive rates",
    aliases=["predictive_equality"],
    function="FP / (FP + TN)",
    wording={
        "event": "got the {positive} decision",
        "among": "whose true outcome was {negative}",
        "higher_is": "positive",
    },
    references=[PAPER, "ISO/IEC TR 24027, 7.6"],
    misleads=BIASED_LABELS,
    **ABOUT,
)
def separation_fpr(c: fq.Confusion) -> Fraction:
    """Are the truly negative wrongly predicted positive equally often in each group?"""
    return c.fp, c.fp + c.tn


@fq.rate(
    title="Equally reliable positive decisions",
    aliases=["predictive_parity"],
    function="TP / (TP + FP)",
    wording={"event": "were judged rightly", "among": "who got the {positive} decision"},
    references=PAPER,
    misleads="Where the groups' true rates differ, an imperfect prediction cannot meet both this and equal error "
    "rates.",
    **ABOUT,
)
def sufficiency_ppv(c: fq.Confusion) -> Fraction:
    """Is a positive prediction right equally often in each group?"""
    return c.tp, c.tp + c.fp


@fq.rate(
    title="Equally reliable negative decisions",
    function="TN / (TN + FN)",
    wording={"event": "were judged rightly", "among": "who got the {negative} decision"},
    references=PAPER,
    misleads="Where positives are rare, it is near 1 in every group, whatever the prediction.",
    **ABOUT,
)
def sufficiency_npv(c: fq.Confusion) -> Fraction:
    """Is a negative prediction right equally often in each group?"""
    return c.tn, c.tn + c.fn


class Agreement(fq.Confusion):
    """With classes, a prediction is right only if it is the label's own class, which `tp` then counts."""

    @classmethod
    async def cross(cls, table: fq.Table) -> tk.Crossing:
        crossing = await super().cross(table)
        if None in crossing.cubes:
            return crossing
        cubes = np.array(list(crossing.cubes.values()))
        cube = np.zeros(cubes.shape[1:])
        cube[:, 1] = cubes[:, :, 1].sum(axis=0)  # each row has one label, and is predicted to have it or not
        agrees = " OR ".join(f"(({label}) AND ({prediction}))" for label, prediction in crossing.conditions.values())
        label, prediction = next(iter(crossing.conditions.values()))
        is_known = f"({label}) IS NOT NULL AND ({prediction}) IS NOT NULL"
        return replace(crossing, cubes={None: cube}, conditions={None: [f"CASE WHEN {is_known} THEN TRUE END", agrees]})


@fq.rate(
    title="Equal accuracy",
    function="(TP + TN) / all",
    wording={"event": "were judged rightly", "higher_is": "better"},
    references=PAPER,
    misleads="One group's false positives can offset another's false negatives.",
    **ABOUT,
)
def accuracy_equality(c: Agreement) -> Fraction:
    """Is the prediction right equally often in each group?"""
    return c.tp + c.tn, c.all


@fq.rate(
    title="Equal error rates",
    function="the worse of TP / (TP + FN) and FP / (FP + TN)",
    references="ISO/IEC TR 24027, 7.3",
    misleads=BIASED_LABELS,
    **ABOUT,
)
def equalized_odds(c: fq.Confusion) -> dict[str, Fraction]:
    """Are both kinds of error equally common in each group? The worse of the two gaps is judged."""
    return {"true-positive rate": separation_tpr(c), "false-positive rate": separation_fpr(c)}


@fq.rate(
    title="Equal recorded outcomes",
    function="labelled positive / all",
    wording={"event": "had the {positive} true outcome", "higher_is": "positive"},
    misleads="A gap may be real, or may come from who was looked at and how outcomes were recorded.",
    **{**ABOUT, "target_entities": "labels, by group", "advice": "Find out whether the labels record past bias."},
)
def label_parity(c: fq.Labels) -> Fraction:
    """Is each group labelled positive equally often? It needs no prediction."""
    return c.positive, c.all


@fq.rate(
    title="Equal false-negative rates",
    function="FN / (TP + FN)",
    wording={
        "event": "got the {negative} decision",
        "among": "whose true outcome was {positive}",
        "higher_is": "negative",
    },
    misleads="Its range equals that of `separation_tpr`, but its ratio does not. " + BIASED_LABELS,
    **ABOUT,
)
def fnr_parity(c: fq.Confusion) -> Fraction:
    """Are the truly positive missed equally often in each group?"""
    return c.fn, c.tp + c.fn


@fq.rate(
    title="Equal false-discovery rates",
    function="FP / (TP + FP)",
    wording={"event": "were judged wrongly", "among": "who got the {positive} decision"},
    misleads="It follows the groups' true rates, even where the error rates are equal.",
    **ABOUT,
)
def fdr_parity(c: fq.Confusion) -> Fraction:
    """Is a positive prediction wrong equally often in each group?"""
    return c.fp, c.tp + c.fp


@fq.rate(
    title="Equal false-omission rates",
    function="FN / (TN + FN)",
    wording={"event": "were judged wrongly", "among": "who got the {negative} decision"},
    misleads="Where positives are rare, it is near 0 in every group, whatever the prediction.",
    **ABOUT,
)
def for_parity(c: fq.Confusion) -> Fraction:
    """Is a negative prediction wrong equally often in each group?"""
    return c.fn, c.tn + c.fn
