"""Data quality in the style of ISO/IEC 25024 and 5259-2. The standards' IDs and terms are in `measures_registry`."""

import fairquality as fq
from fairquality_quality import accuracy, completeness, consistency, currentness, labels, metadata, similarity, splits


@fq.hookimpl
def fairquality_measures() -> list[fq.Measure]:
    modules = accuracy, completeness, consistency, currentness, labels, metadata, similarity, splits
    return [entry for module in modules for entry in vars(module).values() if isinstance(entry, fq.Measure)]
