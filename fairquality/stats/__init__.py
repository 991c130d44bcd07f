"""From each group's totals to its estimate, and from the estimates to one gap with its interval."""
