"""What this plugin adds to the register."""

from fairquality_collection.measures import observed_rate_bias, selection_rate_parity
from fairquality_collection.strategies import corrected, none, random, uncertainty

__all__ = ["corrected", "none", "observed_rate_bias", "random", "selection_rate_parity", "uncertainty"]
