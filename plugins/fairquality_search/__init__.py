"""Searches for what nobody thought to check: subgroups, holes in the data, and proxies."""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_search import patterns, proxies, subgroups


@fq.hookimpl
def fairquality_measures() -> list[tk.Measure]:
    return tk.entries_in([patterns, proxies, subgroups], tk.Measure)
