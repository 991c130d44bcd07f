"""Searches for what nobody thought to check: subgroups, holes in the data, and proxies."""

from fairquality_search.patterns import uncovered_patterns
from fairquality_search.proxies import proxy_strength
from fairquality_search.subgroups import worst_subgroup

__all__ = ["proxy_strength", "uncovered_patterns", "worst_subgroup"]
