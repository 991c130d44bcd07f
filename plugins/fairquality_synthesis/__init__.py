"""Syntheses: ways to turn the groups' rates into one number."""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_synthesis import against_others, clusters, pairs


@fq.hookimpl
def fairquality_syntheses() -> list[tk.Synthesis]:
    return tk.entries_in([against_others, clusters, pairs], tk.Synthesis)
