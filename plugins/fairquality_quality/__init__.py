"""Data quality in the style of ISO/IEC 25024 and 5259-2. The standards' IDs and terms are in `measures_registry`."""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality import accuracy, completeness, consistency, currentness, labels, metadata, similarity, splits
from fairquality_quality.declarations import QualityKeys


@fq.hookimpl
def fairquality_measures() -> list[tk.Measure]:
    return tk.entries_in(
        [accuracy, completeness, consistency, currentness, labels, metadata, similarity, splits], tk.Measure
    )


@fq.hookimpl
def fairquality_keys() -> list[type[fq.ColumnKeys]]:
    return [QualityKeys]
