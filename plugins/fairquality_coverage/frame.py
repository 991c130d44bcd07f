"""The frame-Gini index: how evenly the combinations that occur spread in every direction."""

import numpy as np

import fairquality as fq
from fairquality_coverage.common import ABOUT, BIAS_PAPER, possible


def _gini(eigenvalues: fq.Floats) -> float:
    p, m = eigenvalues / eigenvalues.sum(), len(eigenvalues)
    return float(np.clip(m / (m - 1) * (1 - p @ p), 0, 1))


@fq.measure(
    title="Frame-Gini",
    characteristic="coverage",
    function="m / (m − 1) × (1 − Σ p²), with p the shares of the m eigenvalues of WᵀW",
    references=BIAS_PAPER,
    misleads="It sees only linear dependence. Unless `scaled`, a complete grid scores under 1 when its domains "
    "differ in size.",
    **{
        **ABOUT,
        "method": "Number each column's values, take the distinct combinations as the rows of W, and centre it.",
    },
)
def frame_gini(counts: fq.Counts, *, scaled: bool = False) -> fq.Value:
    """How evenly the combinations that occur fill the space of the columns."""
    if len(counts.by) < 2:
        raise fq.Lacks("two or more columns in `by`")
    possible(counts)
    if len(counts.n) < 2:
        raise fq.Undefined("Only one combination occurs.")
    variances = np.array([(len(domain) ** 2 - 1) / 12 for domain in counts.domains])
    scale = np.where(variances > 0, variances, 1) if scaled else np.ones(len(variances))
    frame = (counts.codes - counts.codes.mean(axis=0)) / np.sqrt(scale)
    eigenvalues = np.linalg.eigvalsh(frame.T @ frame).clip(min=0)[::-1]
    details = {
        "eigenvalues": eigenvalues,
        "spread": np.ptp(eigenvalues),
        "complete_grid": _gini(variances / scale),
    }
    return fq.Value(_gini(eigenvalues), details=details)
