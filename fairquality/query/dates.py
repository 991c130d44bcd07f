"""The ways in which text spells a date."""

import re
from datetime import UTC, datetime
from functools import cache

from fairquality.basics.text import is_number

_DAY_FIRST = [f"%d{mark}%m{mark}{year}" for mark in "/-." for year in ("%Y", "%y")]
_DATES = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", *_DAY_FIRST),
    *("%d %B %Y", "%d-%B-%Y", "%d-%B-%y", "%d %B %y", "%d%B%Y", "%B %d, %Y", "%B %d %Y", "%A, %B %d, %Y"),
]
_CLOCKS = ["%H:%M", "%H:%M:%S%.f", "%H:%M:%S%.f%#z", "%H:%M%#z", "%I:%M %p", "%I:%M:%S %p"]
_TIMES = ["", *(joint + clock for joint in (" ", "T", ", ") for clock in _CLOCKS)]
_PARTS = {
    **dict.fromkeys(["%d", "%m", "%H", "%I"], r"\d{1,2}"),
    **dict.fromkeys(["%y", "%M", "%S"], r"\d{2}"),
    **dict.fromkeys(["%B", "%b"], "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[A-Za-z]*"),
    **dict.fromkeys(["%A", "%a"], "[A-Za-z]{3,9}"),
    **dict.fromkeys(["%#z", "%z"], r"(?:Z|[-+]\d{2}:?(?:\d{2})?)"),
    "%Y": r"\d{4}",
    "%.f": r"(?:\.\d+)?",
    "%p": "[AaPp][Mm]",
}
SERIAL, SERIAL_OF_1970 = "spreadsheet day numbers", 25569
SERIAL_PATTERN = r"[1-7][0-9]{4}(?:\.[0-9]+)?"
DAY_IS_FIRST = r"^\s*(?:1[3-9]|[23]\d)[-/.]\d{1,2}[-/.]\d"
MONTH_IS_FIRST = r"^\s*\d{1,2}[-/.](?:1[3-9]|[23]\d)[-/.]\d"


def date_parts(form: str) -> list[str]:
    """A date format's codes, and the characters between them. Python's .%f is a fraction of a second too."""
    return re.findall(r"%[.#]?.?|.", form.replace(".%f", "%.f"))


@cache
def date_pattern(form: str) -> str:
    """A regular expression for the shape of a date format. Raises KeyError for a code that is not supported."""
    return "".join(_PARTS[part] if part.startswith("%") else re.escape(part) for part in date_parts(form))


def is_whole_date(form: str) -> bool:
    """Whether the format has a year, a month and a day, and only codes that are supported."""
    codes = {part for part in date_parts(form) if part.startswith("%")}
    return codes <= _PARTS.keys() and all(codes & each for each in ({"%Y", "%y"}, {"%m", "%b", "%B"}, {"%d"}))


def date_format(value: str) -> str | None:
    """The format of one value. Where day and month could swap, the day comes first."""
    value = value.strip()
    if len(value) > 50 or not re.search(r"\d", value) or (is_number(value) and len(value) != 8):
        return None
    for form in _DATES:
        if start := re.match(date_pattern(form) + r"(?!\d)", value):
            rest = value[start.end() :]
            return next((form + time for time in _TIMES if re.fullmatch(date_pattern(time), rest)), None)
    return None


def seconds_of(text: str) -> float | None:
    """Since 1970, for a date in a condition."""
    try:
        moment = datetime.fromisoformat(text.strip())
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def can_swap(form: str) -> bool:
    return form.startswith(tuple(_DAY_FIRST))


def month_first(form: str) -> str:
    return f"%m{form[2]}%d{form[5:]}" if can_swap(form) else form


ANY = f"(?:{'|'.join(map(date_pattern, _DATES))})(?:(?: |T|, )(?:{'|'.join(map(date_pattern, _CLOCKS))}))?"
"""All that could be a date."""
