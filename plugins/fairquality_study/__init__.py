"""Bias before there is a model: a baseline to audit, and the study of completeness against unfairness."""
