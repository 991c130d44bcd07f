"""How a text column spells its numbers and dates, judged from its values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

from fairquality.text import is_number

GROUPED = {
    ".": r"[-+]?[1-9]\d{0,2}(?:[,'’ \xa0\u202f]\d{3})+(?:\.\d+)?",
    ",": r"[-+]?[1-9]\d{0,2}(?:[.'’ \xa0\u202f]\d{3})+(?:,\d+)?",
}
"""Numbers with thousands marks, by decimal mark."""
COMMA_DECIMAL = r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?"
EITHER_MARK = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"


def decimal_marks(value: str) -> set[str]:
    """The decimal marks under which the value is a number."""
    value = value.strip().replace("−", "-")
    marks = {mark for mark, pattern in GROUPED.items() if re.fullmatch(pattern, value)}
    if is_number(value):
        marks |= {"."} if "." in value else {".", ","}
    return marks | {","} if re.fullmatch(COMMA_DECIMAL, value) else marks


def decimal_mark(values: Iterable[str]) -> str | None:
    """The mark that most of the telling values use."""
    telling = (decimal_marks(value) for value in values if "." in value or "," in value)
    votes = Counter(marks.pop() for marks in telling if len(marks) == 1)
    return max(sorted(votes, reverse=True), key=votes.__getitem__, default=None)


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
DAY_IS_FIRST = r"^\s*(?:1[3-9]|[23]\d)[-/.]\d{1,2}[-/.]\d"
MONTH_IS_FIRST = r"^\s*\d{1,2}[-/.](?:1[3-9]|[23]\d)[-/.]\d"


def date_parts(form: str) -> list[str]:
    """A date format's codes, and the characters between them."""
    return re.findall(r"%[.#]?.?|.", form)


@cache
def date_pattern(form: str) -> str:
    """A regular expression for the shape of a date format. Raises KeyError for a code that is not supported."""
    return "".join(_PARTS[part] if part.startswith("%") else re.escape(part) for part in date_parts(form))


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


def date_formats(values: Sequence[str]) -> list[str]:
    """The formats in use, the commonest first."""
    shapes = Counter(re.sub(r"\d", "1", value) for value in values)
    votes: Counter[str | None] = Counter()
    for shape, count in shapes.items():
        votes[date_format(shape)] += count
    return [form for form, _ in votes.most_common() if form]


def can_swap(form: str) -> bool:
    return form.startswith(tuple(_DAY_FIRST))


def month_first(form: str) -> str:
    return f"%m{form[2]}%d{form[5:]}" if can_swap(form) else form
