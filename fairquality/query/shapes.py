"""What a column of text holds, judged from the shapes of all its cells, so that their order cannot matter.

A cell's shape is the cell with every digit but a leading zero written as 1. A cell that could be no number, date,
length of time or truth has the shape `WORDS`. So even a billion cells have only a few shapes.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fairquality.basics.text import FALSE, TRUE, is_number
from fairquality.query import dates, numbers, spans

Kind = Literal["text", "number", "date", "truth"]
Content = Literal["text", "number", "date", "truth", "span"]
WORDS = "words"
LONGEST = 60
_TRUTHS = [word for word in (*TRUE, *FALSE) if word.isalpha()]
SHAPED = f"{numbers.ANY}|{dates.ANY}|{spans.CELL}|(?i:{'|'.join(_TRUTHS)})"


@dataclass(frozen=True)
class Shapes:
    counts: Mapping[str, int]
    """The cells of each shape. Likely codes for missing have none."""

    @cached_property
    def contents(self) -> Counter[Content]:
        found: Counter[Content] = Counter()
        for shape in sorted(self.counts):
            found[_content_of(shape)] += self.counts[shape]
        return found

    @cached_property
    def content(self) -> Content:
        """What most of the cells hold. Codes such as 01234 are text, and so is the F of a column of F and M."""
        if any(re.fullmatch("01+", shape) for shape in self.counts):
            return "text"
        content: Content = next(
            (each for each, cells in self.contents.items() if 2 * cells > self.contents.total()), "text"
        )
        has_letters = any(len(shape) == 1 and shape.isalpha() for shape in self.counts)
        return "text" if content == "truth" and has_letters and WORDS in self.counts else content

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {shape: cells for shape, cells in self.counts.items() if numbers.decimal_marks(shape)}

    @cached_property
    def sign(self) -> str | None:
        """The currency or per cent sign that most of the numbers have."""
        signs: Counter[str | None] = Counter()
        for shape, cells in self._numbers.items():
            signs[numbers.split_sign(shape)[0]] += cells
        return next((sign for sign, cells in signs.items() if 2 * cells > signs.total()), None)

    def marked(self, mark: str, *, telling: bool) -> int:
        """The numbers in which the mark must be the decimal mark, or else those in which it could be either."""
        fits = {mark} if telling else {".", ","}
        return sum(n for shape, n in self._numbers.items() if mark in shape and numbers.decimal_marks(shape) == fits)

    def grouped(self, mark: str) -> int:
        """The numbers whose thousands marks alone show that this is the decimal mark, as in 1,000,000."""
        return sum(
            n for shape, n in self._numbers.items() if mark not in shape and numbers.decimal_marks(shape) == {mark}
        )

    @property
    def has_only_plain_numbers(self) -> bool:
        """Whether no number has a sign, a comma or a dot that could mark thousands."""
        return all(map(is_number, self._numbers)) and not self.marked(".", telling=False)

    @property
    def has_long_integers(self) -> bool:
        return any(re.match(f"[-+]?[01]{{{numbers.LONG_DIGITS}}}", shape) for shape in self.counts)

    @cached_property
    def date_formats(self) -> list[str]:
        """The formats in use, the commonest first. Where day and month could swap, the day comes first."""
        votes: Counter[str | None] = Counter()
        for shape, cells in self.counts.items():
            votes[dates.SERIAL if re.fullmatch(r"1{5}(\.1+)?", shape) else dates.date_format(shape)] += cells
        # A few five-digit numbers among dates are more likely slips than a spreadsheet's day numbers.
        if 2 * votes[dates.SERIAL] <= votes.total():
            del votes[dates.SERIAL]
        return sorted(filter(None, votes), key=lambda form: (-votes[form], form))


def _content_of(shape: str) -> Content:
    if numbers.decimal_marks(shape):
        return "number"
    if shape.lower() in _TRUTHS:
        return "truth"
    if dates.date_format(shape):
        return "date"
    return "span" if re.fullmatch(spans.CELL, shape) else "text"
