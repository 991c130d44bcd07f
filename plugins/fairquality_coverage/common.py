"""What the coverage measures share."""

from typing import Any

import fairquality as fq

BIAS_PAPER = "Simonetta, Trenta, Paoletti and Vetrò, Metrics for Identifying Bias in Datasets, 2021"
COMPLETENESS_PAPER = (
    "Simonetta, Paoletti and others, The use of Maximum Completeness to Estimate Bias in AI-based "
    "Recommendation Systems, 2022"
)
ABOUT: dict[str, Any] = {
    "better": "higher",
    "range": (0, 1),
    "target_entities": "a data file's categorical columns",
    "stages": "data collection, data processing",
    "method": "Count the rows in each combination of values.",
    "advice": "Collect more rows of the thin groups, or state that the data does not speak for them.",
}


def possible(counts: fq.Counts) -> int:
    """K, if there is anything to cover: a table of men alone is not complete."""
    for column, domain, declared in zip(counts.by, counts.domains, counts.declared, strict=True):
        if len(domain) < 2 and not declared.values:
            raise fq.Undefined(f"Column '{column}' has one value. Declare the values that it should have.")
    return counts.possible
