"""Syntheses: ways to turn the groups' rates into one number."""

from fairquality_synthesis.against_others import minmax, reference, vs_rest
from fairquality_synthesis.clusters import dbscan, kmeans
from fairquality_synthesis.pairs import mean, ratio, value_range

__all__ = ["dbscan", "kmeans", "mean", "minmax", "ratio", "reference", "value_range", "vs_rest"]
