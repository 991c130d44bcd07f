"""Regular expressions are written for the default engine. This spells them for PostgreSQL and for Java."""

import re

from fairquality import Lacks

_CLASS = r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]"
_ESCAPE = r"\\[xu]\{\w+\}|\\x\w\w|\\u\w{4}|\\[pP](?:\{[^}]*\}|\w)|\\."
_TOKEN = re.compile(rf"{_CLASS}|{_ESCAPE}|\(\?P?<\w+>|\(\?[a-zA-Z-]*[:)]|.", re.DOTALL)
_OTHER_FLAGS = re.compile(r"\(\?[a-zA-Z-]*[^is?:-][a-zA-Z-]*[:)]")
_POSIX = {
    "alpha": "A-Za-z",
    "digit": "0-9",
    "alnum": "A-Za-z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "xdigit": "0-9A-Fa-f",
}


def _escape(token: str) -> str:
    # PostgreSQL reads on past two hexadecimal digits.
    code = re.fullmatch(r"\\[xu]\{?(\w+)\}?", token)
    return f"\\u{int(code[1], 16):04x}" if code and int(code[1], 16) < 0x10000 else token


def _class(token: str, engine: str) -> str:
    token = re.sub(r"\[:(\w+):\]", lambda name: _POSIX.get(name[1], name[0]), token)
    if re.search(r"\[|&&|--|~~", re.sub(r"\\.", "", token[1:])):
        raise Lacks(f"a pattern that {engine} can run, which has no nested classes")
    return re.sub(_ESCAPE, lambda found: _escape(found[0]), token)


def for_java(pattern: str) -> str:
    def spelled(token: str) -> str:
        if token.startswith("["):
            return _class(token, "Spark")
        return "(" if re.match(r"\(\?P?<", token) else r"\z" if token == "$" else _escape(token)

    tokens = _TOKEN.findall(pattern)
    if any(_OTHER_FLAGS.fullmatch(token) for token in tokens):
        raise Lacks("a pattern that Spark can run, whose only flags are i and s")
    if _repeats_a_repeat(tokens):
        raise Lacks(r"a pattern that Spark can run in time, which does not repeat a group such as (.*a) or (\w+)")
    return "(?Ud)" + "".join(map(spelled, tokens))  # Unicode classes, and only \n ends a line


def _repeats_a_repeat(tokens: list[str]) -> bool:
    """Java tries every way to share the text among such repeats. A separator that they cannot match leaves one way."""
    starts = []
    for index, token in enumerate(tokens):
        if token.startswith("(") and not re.fullmatch(r"\(\?[a-zA-Z-]*\)", token):
            starts.append(index)
        elif token == ")" and starts:
            body = tokens[starts.pop() + 1 : index]
            if tokens[index + 1 : index + 2] in (["*"], ["+"], ["{"]) and _is_ambiguous(body):
                return True
    return False


def _is_ambiguous(body: list[str]) -> bool:
    following = list(zip(body, [*body[1:], ""], strict=True))
    repeated = [token for token, after in following if after in ("*", "+")]
    separators = [
        token[-1]
        for token, after in following
        if re.fullmatch(r"\\\W|[^()\[.*+?|{}\\]", token) and after not in ("*", "?")
    ]

    def can_match(atom: str, character: str) -> bool:
        try:
            return bool(re.fullmatch(f"(?is){atom}", character))
        except re.error:
            return True

    is_separated = "|" not in body and any(not any(can_match(atom, each) for atom in repeated) for each in separators)
    return bool(repeated) and not is_separated


def for_postgres(pattern: str) -> str:
    """It has no flags inside a pattern, so they are spelled out."""
    flags, parts = [set[str]()], []
    for token in _TOKEN.findall(pattern):
        if re.search(r"(?<!\\)\\[pP]", token) or _OTHER_FLAGS.fullmatch(token):
            raise Lacks(r"a pattern that PostgreSQL can run, which has no \p class, and no flags but i and s")
        if found := re.fullmatch(r"\(\?([is]*)-?([is]*)([:)])", token):
            current = (flags[-1] | set(found[1])) - set(found[2])
            flags[-1:] = [flags[-1], current] if found[3] == ":" else [current]
            token = "(?:" if found[3] == ":" else ""
        elif token.startswith("("):
            flags.append(flags[-1])
            token = "("
        elif token == ")":
            flags.pop()
        elif token == ".":
            token = "." if "s" in flags[-1] else r"[^\n]"
        elif token.startswith("\\"):
            token = {r"\b": r"\y", r"\B": r"\Y", r"\z": r"\Z"}.get(token) or _escape(token)
        elif token.startswith("["):
            token = _class(token, "PostgreSQL")
            letters = re.findall(r"[^\W\d_](?:-[^\W\d_])?", re.sub(_ESCAPE, " ", token)) if "i" in flags[-1] else []
            token = token[:-1].removesuffix("-") + "".join(letters).swapcase() + ("-]" if token.endswith("-]") else "]")
        elif "i" in flags[-1] and len(token.swapcase()) == 1 and token.swapcase() != token:
            token = f"[{token}{token.swapcase()}]"
        parts.append(token)
    return "".join(parts)
