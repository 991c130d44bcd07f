"""Statistics of the confusion counts that are not a count of people within a count of people."""

from typing import Any

import numpy as np

import fairquality as fq
from fairquality_fairness.rates import BIASED_LABELS, ESTIMATE

SCORE: dict[str, Any] = ESTIMATE | {"better": "higher", "range": (0, 1)}


@fq.statistic(
    title="Equal F1 scores",
    phrase="F1 score",
    function="2 TP / (2 TP + FP + FN)",
    misleads="It follows the groups' true rates, even where the error rates are equal. " + BIASED_LABELS,
    **SCORE,
)
def f1_parity(c: fq.Confusion) -> fq.Floats:
    """Is each group's F1 score the same?"""
    return 2 * c.tp / (2 * c.tp + c.fp + c.fn)


@fq.statistic(
    title="Equal Matthews correlations",
    phrase="correlation of prediction and truth",
    function="(TP × TN − FP × FN) / √((TP + FP) (TP + FN) (TN + FP) (TN + FN))",
    misleads="It is undefined for a group with one label or one prediction. " + BIASED_LABELS,
    **{**SCORE, "range": (-1, 1)},
)
def mcc_parity(c: fq.Confusion) -> fq.Floats:
    """Do predictions and true outcomes go together equally well in each group?"""
    return np.asarray(
        (c.tp * c.tn - c.fp * c.fn) / np.sqrt((c.tp + c.fp) * (c.tp + c.fn) * (c.tn + c.fp) * (c.tn + c.fn))
    )


@fq.statistic(
    title="Equal balanced accuracy",
    phrase="balanced accuracy",
    function="(TP / (TP + FN) + TN / (TN + FP)) / 2",
    misleads="One group's false positives can offset another's false negatives. " + BIASED_LABELS,
    **SCORE,
)
def balanced_accuracy_parity(c: fq.Confusion) -> fq.Floats:
    """Is the mean of the two kinds of right decision, each as a share of its true class, the same in each group?"""
    return (c.tp / (c.tp + c.fn) + c.tn / (c.tn + c.fp)) / 2


@fq.statistic(
    title="Equal mix of errors",
    phrase="ratio of false negatives to false positives",
    function="FN / FP",
    misleads="It ignores how many errors there are, and it swings widely when false positives are few.",
    **{**ESTIMATE, "range": (0, None)},
)
def treatment_equality(c: fq.Confusion) -> fq.Floats:
    """Does each group have as many false negatives for each false positive?"""
    return c.fn / c.fp
