"""Cells as SQL. They mean what those of `polars_cells` mean, and the conformance suite holds them to it."""

import re
from dataclasses import dataclass
from typing import Literal

from fairquality.toolkit import (
    FALSE,
    LIKELY_MISSING,
    TRUE,
    Cell,
    Storage,
    dates,
    fold,
    is_number,
    numbers,
    shapes,
    spans,
)
from fairquality_databases.dialect import Dialect

Type = Literal["text", "decimal", "integer", "float", "boolean", "date", "timestamp"]
PLAIN_NUMBER = f"^{numbers.PLAIN}$"
_MONTHS = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
]


@dataclass(frozen=True)
class Stored:
    """A column, as SQL. A timestamp is in UTC, and has no zone."""

    sql: str
    type: Type
    is_duration: bool = False
    """Whether it is the seconds of a length of time."""

    @property
    def storage(self) -> Storage:
        # A decimal keeps its trailing zeros, as text does.
        return "text" if self.type == "decimal" else "date" if self.type == "timestamp" else self.type


@dataclass(frozen=True)
class Cells:
    d: Dialect
    wanted: Cell
    stored: Stored

    @property
    def sql(self) -> str:
        facet, raw = self.wanted.facet, self.stored.sql
        if facet == "filled":
            return self._filled
        seen = raw if facet == "value" else getattr(self, f"_{facet}")
        return f"CASE WHEN {self._filled} THEN {seen} END"

    @property
    def _filled(self) -> str:
        d, raw, codes = self.d, self.stored.sql, [fold(code) for code in self.wanted.missing]
        tests = [f"{raw} IS NOT NULL"]
        if self.stored.type == "float":
            tests.append(f"{raw} <> CAST('NaN' AS {d.double})")
        elif self.stored.type == "decimal":
            tests.append(f"{self._text} <> 'NaN'")
        elif self.stored.type == "text":  # most cells start with a visible ASCII character, and trimming is slow
            plain, trimmed = (f"NOT {d.among(x, ['', 'NaN', 'nan'])}" for x in (raw, d.trimmed(raw)))
            tests.append(f"CASE WHEN {raw} >= '!' AND {raw} < '~' THEN {plain} ELSE {trimmed} END")
        if self.stored.type in ("integer", "float"):
            if values := [f"CAST('{float(code)!r}' AS {d.double})" for code in codes if is_number(code)]:
                tests.append(f"CAST({raw} AS {d.double}) NOT IN ({', '.join(values)})")
        elif codes:
            tests.append(f"NOT {d.among(self._key, codes)}")
        return f"({' AND '.join(tests)})"

    @property
    def _text(self) -> str:
        d, raw = self.d, self.stored.sql
        match self.stored.type:
            case "text":
                return raw
            case "float":
                return d.float_text(raw)
            case "timestamp":
                return d.replace(d.timestamp_text(raw), r"( 00:00:00)?\.0+$", "")
        return f"CAST({raw} AS {d.string})"

    @property
    def _key(self) -> str:
        """The same as `text.fold`."""
        d = self.d
        tidy = d.cased("LOWER", d.trimmed(d.normalised(self._text)))
        return d.replace(tidy, r"^(-?(?:0|[1-9][0-9]*))(?:\.0+|(\.[0-9]*[1-9])0+)$", r"\1\2")

    @property
    def _number(self) -> str:
        d, raw, mark = self.d, self.stored.sql, self.wanted.decimal
        match self.stored.type:
            case "boolean":
                return f"CAST(CAST({raw} AS INT) AS {d.double})"
            case "integer" | "decimal":
                return f"CAST({raw} AS {d.double})"
            case "float":
                return f"CASE WHEN ABS({raw}) < CAST('Infinity' AS {d.double}) THEN {raw} END"

        def plain(x: str) -> str:
            return f"CASE WHEN POSITION('.' IN {x}) = 0 THEN {dotted(x)} END" if mark == "," else d.parsed(x)

        def dotted(x: str) -> str:
            return d.parsed(f"REPLACE({x}, ',', '.')")

        def untidy(x: str) -> str:
            digits = d.replace(x, f"[^-0-9{mark}]", "")
            return f"COALESCE({plain(x)}, CASE WHEN {d.fits(x, numbers.GROUPED[mark])} THEN {plain(digits)} END)"

        if not (sign := self.wanted.sign):
            return f"COALESCE({plain(self._text)}, {d.let(self._narrow, untidy)})"
        bare = d.replace(d.replace(self._narrow, numbers.around(re.escape(sign)), r"\1\2"), numbers.BRACKETED, r"-\1")
        number = d.let(bare, untidy)
        return f"CASE WHEN {d.fits(self._narrow, numbers.PERCENTAGE)} THEN {number} END" if sign == "%" else number

    @property
    def _narrow(self) -> str:
        d, text = self.d, self.d.trimmed(self._text)
        narrow = text
        for wide, usual in numbers.WIDE.items():
            narrow = f"REPLACE({narrow}, {d.literal(wide)}, {d.literal(usual)})"
        return f"CASE WHEN {d.fits(text, '[ -~]*')} THEN {text} ELSE {narrow} END"

    @property
    def _integer(self) -> str:
        if self.stored.type == "integer":
            return f"CAST({self.stored.sql} AS DECIMAL(38, 0))"
        return self.d.group(
            self._narrow, f"^{numbers.WHOLE}$", 1, lambda found: f"CAST(NULLIF({found[0]}, '') AS DECIMAL(38, 0))"
        )

    @property
    def _span(self) -> str:
        d, text = self.d, self.d.trimmed(self._text)

        def seconds(groups: list[str]) -> str:
            parts = zip(groups, spans.PARTS, strict=True)
            return " + ".join(f"COALESCE(CAST(NULLIF({group}, '') AS {d.double}), 0) * {size}" for group, size in parts)

        return f"CASE WHEN {d.fits(text, spans.CELL)} THEN {d.group(text, f'^{spans.CELL}$', 4, seconds)} END"

    @property
    def _shape(self) -> str:
        d = self.d

        def shape(x: str) -> str:
            ones = d.replace(x, "[0-9]", "1")
            with_zero = d.replace(d.replace(ones, "^([^1]*)1", r"\1#"), "#", "0")
            return (
                f"CASE WHEN {d.among(x, list(LIKELY_MISSING))} THEN NULL "
                f"WHEN LENGTH({x}) > {shapes.LONGEST} OR NOT {d.fits(x, shapes.SHAPED)} THEN '{shapes.WORDS}' "
                f"WHEN {d.fits(x, '[^0-9]*0.*')} THEN {with_zero} ELSE {ones} END"
            )

        return d.let(self._narrow, shape)

    @property
    def _truth(self) -> str:
        d, raw = self.d, self.stored.sql
        if self.stored.type == "boolean":
            return raw
        if self.stored.type in ("integer", "float"):
            return f"CASE WHEN {raw} IN (0, 1) THEN {raw} = 1 END"
        pairs = [*((text, "TRUE") for text in (*TRUE, "1,0")), *((text, "FALSE") for text in (*FALSE, "0,0"))]
        return f"CASE {self._key} {' '.join(f'WHEN {d.literal(text)} THEN {truth}' for text, truth in pairs)} END"

    @property
    def _date(self) -> str:
        if self.stored.storage == "date":
            return self.d.seconds(self.stored.sql)
        text = self.d.trimmed(self._text)
        moments = (_moment(self.d, text, form, self.wanted.first_year) for form in self.wanted.formats)
        return f"COALESCE({', '.join(moments)})"


def _moment(d: Dialect, text: str, form: str, first_year: int) -> str:
    """Seconds since 1970. The engines' own parsers raise on a wrong date, or guess, so the parts are read here."""
    if form == dates.SERIAL:
        seconds_of_days = f"FLOOR(({d.parsed(text)} - {dates.SERIAL_OF_1970}) * 86400 + 0.5)"
        return f"CASE WHEN {d.fits(text, dates.SERIAL_PATTERN)} THEN CAST({seconds_of_days} AS {d.double}) END"
    parts = dates.date_parts(form)
    codes = [part for part in parts if part.startswith("%")]
    pattern = "".join(f"({dates.date_pattern(p)})" if p in codes else dates.date_pattern(p) for p in parts)

    def seconds(groups: list[str]) -> str:
        found = {code: f"NULLIF({group}, '')" for code, group in zip(codes, groups, strict=True)}

        def whole(code: str, default: str = "0") -> str:
            return f"CAST({found[code]} AS INT)" if code in found else default

        year = whole("%Y", f"({whole('%y', 'NULL')} + {2000 - first_year}) % 100 + {first_year}")
        month = whole("%m", "CAST(NULL AS INT)")
        if name := found.get("%B") or found.get("%b"):
            names = (f"WHEN '{text}' THEN {n}" for n, full in enumerate(_MONTHS, 1) for text in {full: 0, full[:3]: 0})
            month = f"CASE LOWER({name}) {' '.join(names)} END"
        day, minute, second = whole("%d", "CAST(NULL AS INT)"), whole("%M"), whole("%S")
        afternoon = f"CASE WHEN LOWER({found['%p']}) = 'pm' THEN 12 ELSE 0 END" if "%p" in found else "0"
        hour = whole("%H", f"CASE WHEN {whole('%I', '12')} BETWEEN 1 AND 12 THEN {whole('%I')} % 12 + {afternoon} END")
        first = f"MAKE_DATE({year}, {month}, 1)"
        terms = [d.seconds(first), f"({day} - 1) * 86400 + ({hour}) * 3600 + {minute} * 60 + {second}"]
        if fraction := found.get("%.f"):
            terms.append(f"COALESCE(CAST(SUBSTRING({fraction}, 1, 4) AS {d.double}), 0)")
        if zone := found.get("%#z") or found.get("%z"):
            digits = f"CAST(RPAD(REPLACE(SUBSTRING(NULLIF({zone}, 'Z'), 2), ':', ''), 4, '0') AS INT)"
            sign = f"CASE WHEN SUBSTRING({zone}, 1, 1) = '-' THEN 60 ELSE -60 END"
            terms.append(f"COALESCE({sign} * (FLOOR({digits} / 100) * 60 + {digits} % 100), 0)")
        valid = f"{year} > 0 AND {month} BETWEEN 1 AND 12 AND {hour} < 24 AND {minute} < 60 AND {second} < 61"
        in_month = f"{day} > 0 AND EXTRACT(MONTH FROM {first} + ({day} - 1)) = {month}"
        return f"CASE WHEN {valid} THEN CASE WHEN {in_month} THEN {' + '.join(terms)} END END"

    return d.group(text, f"^{pattern}$", len(codes), seconds)
