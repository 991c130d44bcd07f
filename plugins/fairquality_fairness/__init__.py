"""Fairness: rates by group, which any synthesis turns into one number, and gaps in scores, means and distributions."""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness import distances, indices, numeric, rates, scores


@fq.hookimpl
def fairquality_measures() -> list[tk.Measure]:
    return tk.entries_in([distances, indices, numeric, rates, scores], tk.Measure)
