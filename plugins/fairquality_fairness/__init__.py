"""Fairness: estimates by group, which any synthesis turns into one number, and other published indices."""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_fairness import distances, indices, means, medians, rates, scores, statistics


@fq.hookimpl
def fairquality_measures() -> list[tk.Measure]:
    return tk.entries_in([distances, indices, means, medians, rates, scores, statistics], tk.Measure)
