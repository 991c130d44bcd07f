"""Coverage and balance: are all groups, and all their combinations, there in comparable numbers?"""

from fairquality_coverage.balance import gini_balance, imbalance_ratio, shannon_balance, simpson_balance
from fairquality_coverage.completeness import max_completeness, min_completeness
from fairquality_coverage.frame import frame_gini
from fairquality_coverage.population import representativeness, representativeness_ratio

__all__ = [
    "frame_gini",
    "gini_balance",
    "imbalance_ratio",
    "max_completeness",
    "min_completeness",
    "representativeness",
    "representativeness_ratio",
    "shannon_balance",
    "simpson_balance",
]
