"""Why a result has no value, or cannot pass. A reason is a code with its groups and numbers, worded when shown."""

from collections.abc import Iterable
from typing import Self

from pydantic import Field, field_validator

from fairquality.basics.errors import listed
from fairquality.basics.validation import Model
from fairquality.results.figures import Key

_SENTENCES = {
    "other": "{text}",
    "needs": "Needs {text}.",
    "no_value": "No {text} for {groups}: no row there counts towards it.",
    "undefined": "The {text} is undefined for {groups}: the rows there are missing, or too much alike.",
    "spans_limit": "The interval spans the limit.",
    "stratum": "A stratum can only fail: the adjusted result decides.",
    "too_small": "There are too few rows to judge {groups}, which does not block a pass.",
    "others_pass": "The other groups meet the limit.",
    "many_left_out": "{share:.0%} of the rows were left out, more than `max_left_out` ({most:.0%}).",
    "lone_strata": "Most rows of {groups} are in strata that hold a single group, where nobody can be compared.",
    "uneven": "More rows of {groups} than of others were left out, since a cell is missing or cannot be read.",
    "ungrouped": "The {rows:,.0f} rows that have no group fared unlike the others.",
    "could_overturn": "Those rows could overturn a pass.",
    "undecided": "`where` cannot decide {rows:,.0f} rows, since a cell is missing or cannot be read, and with them "
    "this check does not pass. Mend those cells, or say in `where` what becomes of them.",
    "constant": "The {text} is the same for everyone, so no group can differ. Is it meant?",
    "rare_classes": "Hardly any row has {text}. If that is a slip, mend those cells.",
    "more_rows": "Too few rows of {groups}: about {rows:,.0f} more would settle it four times in five, if {text}.",
    "doubtful": "{groups} may not be a real group. Mend those cells, or declare them under `missing`.",
    "tiny": "{groups}: far too few rows to judge. Merge small groups, or set `min_rows`.",
    "too_close": "The value is too close to its limit for more rows to settle it.",
}


class Reason(Model):
    code: str = Field(json_schema_extra={"enum": list(_SENTENCES)})
    groups: tuple[Key, ...] = ()
    numbers: dict[str, float] = {}
    text: str = Field("", description="What the sentence speaks of. For the code `other`, the whole sentence.")
    part: str | None = Field(None, description="The class or the rate that it is about, where there are several.")

    @field_validator("code")
    @classmethod
    def _known(cls, code: str) -> str:
        if code not in _SENTENCES:
            raise ValueError(f"'{code}' is not the code of a reason")
        return code

    @classmethod
    def of(cls, code: str, groups: Iterable[Key] = (), text: str = "", **numbers: float) -> Self:
        return cls(code=code, groups=tuple(groups), text=text, numbers=numbers)

    def __str__(self) -> str:
        groups = listed(" / ".join(key) for key in self.groups) or "some groups"
        numbers = dict.fromkeys(["share", "most", "rows"], float("nan")) | self.numbers
        sentence = _SENTENCES[self.code].format_map(numbers | {"groups": groups, "text": self.text})
        return f"{self.part}: {sentence}" if self.part else sentence


def worded(reasons: Iterable[Reason]) -> str | None:
    return " ".join(map(str, reasons)) or None
