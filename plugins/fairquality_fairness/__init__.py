"""Fairness: rates by group, which any synthesis turns into one number, and gaps in scores, means and distributions."""

from fairquality_fairness.distances import *  # noqa: F403
from fairquality_fairness.indices import *  # noqa: F403
from fairquality_fairness.numeric import *  # noqa: F403
from fairquality_fairness.rates import *  # noqa: F403
from fairquality_fairness.scores import *  # noqa: F403
