"""Audits against each other, and against their data."""
