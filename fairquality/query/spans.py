"""Lengths of time and times of day, in seconds."""

import re

CELL = r"(?:(-?[0-9]{1,9}) days?(?:,? \+?|$))?(?:([0-9]{1,9}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?)?"
"""As pandas and PostgreSQL write them: 5 days, 5 days 09:30:00, or 9:30. Its groups are in `PARTS` of seconds."""
PARTS = (86400, 3600, 60, 1)
_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_WORDED = rf"(-?\d{{1,9}}(?:\.\d+)?) ?({'|'.join(_UNITS)})s?\s*"


def seconds_of(text: str) -> float | None:
    """For a value in a condition, which may also be in weeks, hours, minutes or seconds."""
    text = text.strip().lower()
    if re.fullmatch(f"(?:{_WORDED})+", text):
        return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_WORDED, text))
    if text and (found := re.fullmatch(CELL, text)):
        return sum(float(number or 0) * size for number, size in zip(found.groups(), PARTS, strict=True))
    return None
