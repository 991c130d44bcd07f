"""From each group's numerator and denominator to one gap, with its interval and its level by chance."""
