"""When two spellings are one value, and how bytes become text."""

import re
import unicodedata

TRUE = ("1", "true", "yes", "t", "y")
FALSE = ("0", "false", "no", "f", "n")
LIKELY_MISSING = (
    *("?", "-", "--", ".", "NA", "N/A", "n/a", "na", "n.a.", "#N/A", "<NA>", "\\N"),
    *("null", "NULL", "Null", "None", "none", "NaT", "unknown", "Unknown", "UNKNOWN", "missing", "Missing"),
    *("#NULL!", "#NULO#", "#NULO", "#NE#", "#ERROR"),
)
FORMULA = r"(?s)^\s*(?:[=@\t\r]|[-+](?:.*[^\d.,eE\s+-]|.*\d\s*[-+]))"
"""The start of a cell that a spreadsheet would run. Plain signed numbers are not."""
_PADDED_NUMBER = re.compile(r"(-?(?:0|[1-9]\d*))(?:\.0+|(\.\d*[1-9])0+)")


def tidy(text: str) -> str:
    """A value without outer spaces, in one Unicode form, and with 1.0 written as 1."""
    text = unicodedata.normalize("NFC", text.strip())
    number = _PADDED_NUMBER.fullmatch(text)
    return number[1] + (number[2] or "") if number else text


def fold(text: str) -> str:
    """What all spellings of one group or outcome have in common."""
    return tidy(unicodedata.normalize("NFKC", text)).lower()


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*", text, re.ASCII))


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot drive a terminal or reorder a line."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda c: ascii(c[0])[1:-1], text)


def inert(text: str) -> str:
    """A cell that a spreadsheet will show, and not run."""
    return f"'{printable(text)}" if re.match(FORMULA, text) else printable(text)


def encoding_of(sample: bytes) -> str:
    import chardet

    candidates = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    if re.search(rb"[\xc0-\xff]{3}", sample):  # a Cyrillic word. Without one, a lone ñ or € could pass for Russian
        candidates.append("cp1251")
    return chardet.detect(sample, include_encodings=candidates, max_bytes=len(sample) + 1)["encoding"] or "utf-8"


def words_of(name: str) -> list[str]:
    """The words of a name in snake, kebab or camel case, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]{2,}(?![a-z])|[^\W\d_][^\W\d_A-Z]*", name)]


def named_like(name: str, words: str) -> bool:
    return any(re.fullmatch(words, word) for word in words_of(name))
