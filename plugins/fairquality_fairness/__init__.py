"""Fairness: a rate for each group, which any synthesis turns into one number."""

from fairquality_fairness.rates import *  # noqa: F403
