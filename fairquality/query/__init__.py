"""Queries: SQL over a cleaned, typed view of the table, written once for every engine."""
