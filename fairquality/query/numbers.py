"""The ways in which text spells a number: its decimal mark, its thousands marks, and a currency or per cent sign."""

import re

from fairquality.basics.text import is_number

WIDE = dict(zip("０１２３４５６７８９．，－＋％＄￥−", "0123456789.,-+%$¥-", strict=True))
"""Full-width characters and the minus sign, with their usual forms."""
SPACE = "(?: |\xa0|\u202f)"
PLAIN = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?"
COMMA_DECIMAL = r"[-+]?[0-9]*,[0-9]+(?:[eE][-+]?[0-9]{1,3})?"
GROUPED = {
    ".": rf"[-+]?[1-9][0-9]{{0,2}}(?:(?:(?:,|'|’|{SPACE})[0-9]{{3}})+|(?:,[0-9]{{2}})+,[0-9]{{3}})(?:\.[0-9]+)?",
    ",": rf"[-+]?[1-9][0-9]{{0,2}}(?:(?:\.|'|’|{SPACE})[0-9]{{3}})+(?:,[0-9]+)?",
}
"""Numbers with thousands marks, by decimal mark. India groups by two above the thousands."""
BRACKETED = r"^\((.*)\)$"
"""How accountants write a negative amount."""
_CURRENCIES = "USD EUR GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK HUF BRL MXN ZAR kr zł Kč"
_SIGN = "|".join([r"[A-Z]{0,2}\$", *"€£¥₹₽₩₪₺₫₴₦฿%", *_CURRENCIES.split()])
_BARE = "|".join([PLAIN, COMMA_DECIMAL, *GROUPED.values()])
ANY = rf"[-+(]?(?:(?:{_SIGN}){SPACE}*\(?)?(?:{_BARE})(?:{SPACE}*(?:{_SIGN}))?\)?"
"""All that could be a number, however its column spells them."""
PERCENTAGE = r".*%.*|[0.,]+"
WHOLE = r"\+?(-?[0-9]{1,36})(?:\.0{1,2}|\.0{4,})?"
"""A whole number that the engines can hold without rounding. Three zeros after a dot could be thousands."""
LONG_DIGITS = 15
"""From this many digits, a double may not tell two whole numbers apart."""


def narrow(text: str) -> str:
    return text.strip().translate(str.maketrans(WIDE))


def around(sign: str) -> str:
    """A pattern for a sign before or after a number. Its two groups hold a minus or brackets, which should stay."""
    return rf"^([-+(]?)(?:{sign}){SPACE}*|{SPACE}*(?:{sign})(\)?)$"


def split_sign(text: str) -> tuple[str | None, str]:
    """The currency or per cent sign, and the number without it."""
    text = narrow(text)
    bare = re.sub(around(_SIGN), r"\1\2", text, count=1)
    sign = re.search(_SIGN, text) if bare != text else None
    return (sign[0], re.sub(BRACKETED, r"-\1", bare)) if sign else (None, text)


def decimal_marks(text: str) -> set[str]:
    """The decimal marks under which the text is a number."""
    _, bare = split_sign(text)
    marks = {mark for mark, pattern in GROUPED.items() if re.fullmatch(pattern, bare)}
    if is_number(bare):
        marks |= {"."} if "." in bare else {".", ","}
    if re.fullmatch(COMMA_DECIMAL, bare):
        marks.add(",")
    return marks
