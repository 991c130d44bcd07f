"""Needs: the types that a measure's first parameter can have. Each gathers itself from queries."""
