"""Numbers, limits and scopes in words, the same in every format."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from fairquality.basics.errors import listed
from fairquality.register.entries import Metadata
from fairquality.results.model import Group, Interval, Key, Limit, Result, Verdict, name_of

VERDICTS: dict[Verdict, str] = {
    "error": "Error",
    "fail": "Fail",
    "inconclusive": "Inconclusive",
    "pass": "Pass",
    "info": "No limit",
    "not_assessed": "Not assessed",
}
MARKS: dict[Verdict, str] = {
    "error": "!",
    "fail": "✕",
    "inconclusive": "?",
    "pass": "✓",
    "info": "·",
    "not_assessed": "–",
}
_SIDES = {
    "positive": ("favourable", "unfavourable"),
    "negative": ("unfavourable", "favourable"),
    None: ("positive", "negative"),
}


def verdict_of(verdict: Verdict, warns: bool = False) -> tuple[str, str]:
    """Its mark and its name. A warning is shown in place of any verdict that would not stop a reader."""
    return ("!", "Warning") if warns and verdict in ("pass", "info") else (MARKS[verdict], VERDICTS[verdict])


def number(value: float | None, unlike: Iterable[float | None] = (), digits: int = 4) -> str:
    """Rounded, but never into 1 or a limit that it is not."""
    if value is None:
        return "undefined"
    if isinstance(value, int) or abs(value) >= 10**digits - 0.5:
        return f"{round(value):,}" if abs(value) < 10**15 else f"about 1e{len(str(round(abs(value)))) - 1}"
    others = [other for other in (1, *unlike) if other is not None and abs(other - value) > 1e-10 * abs(other)]
    texts = (f"{value:.{places}g}" for places in range(digits, 13))
    return next((text for text in texts if float(text) not in others), repr(value))


def percent(share: float | None, places: int = 0) -> str:
    """Never 0% or 100% for what is not."""
    if share is None:
        return "undefined"
    texts = (f"{100 * share:.{more}f}" for more in range(places, 9))
    return next((text for text in texts if share in (0, 1) or float(text) not in (0, 100)), f"{100 * share:g}") + "%"


def span(interval: Interval | None, show: Any = number) -> str:
    return f"{show(interval[0])} to {show(interval[1])}" if interval else ""


def value_of(result: Result, digits: int = 4) -> str:
    if result.withheld:
        return "withheld"
    return number(result.value, (result.limit.min, result.limit.max) if result.limit else (), digits)


def limit_of(limit: Limit | None) -> str:
    bounds = (("at least", limit.min), ("at most", limit.max)) if limit else ()
    return " and ".join(f"{words} {bound:.12g}" for words, bound in bounds if bound is not None)


def scope_of(result: Result) -> str:
    """Such as "age, by race and sex, where dept is A"."""
    by = f"by {joined(result.by)}" if result.by else None
    return ", ".join(filter(None, [result.column, by, place_of(result)]))


def place_of(result: Result) -> str:
    """Its own rows and outcomes, its stratum and its split."""
    own = (
        f"where {sql}" if key == "where" else f"{key} {sql}"
        for key, sql in result.own.items()
        if key in ("where", *result.uses)
    )
    strata = (f"adjusted for {c}" if v == "*" else f"where {c} is {v}" for c, v in (result.within or {}).items())
    return ", ".join(filter(None, [*own, *strata, result.table and f"in {result.table}"]))


def title_of(result: Result) -> str:
    return qualified(result.title or result.id, scope_of(result))


def qualified(text: str, aside: str | None) -> str:
    return f"{text} ({aside})" if aside else text


def first_of(texts: Sequence[str], most: int) -> str:
    shown = "; ".join(texts[:most])
    return f"{shown}; and {len(texts) - most:,} more" if len(texts) > most else shown


def who(by: Sequence[str], key: Key) -> str:
    """A pattern in words, where "*" is any value."""
    return (
        " and ".join(f"{column} {value}" for column, value in zip(by, key, strict=False) if value != "*") or "everyone"
    )


def event_of(meta: Metadata, favourable: str | None, part: str | None = None, who: str = "people who") -> str:
    """What a rate is the share of."""
    if not meta.wording or part:
        return f"rate ({meta.title.lower()}{f': {_part(part)}' if part else ''})"
    names = _SIDES[favourable]
    among, event = (
        text.replace("{positive}", names[0]).replace("{negative}", names[1])
        for text in (meta.wording.among, meta.wording.event)
    )
    if meta.kind == "rule":
        return f"share of records that {event}"
    return f"share of {who} {event}" + (f", among those {among}" if among else "")


def joined(words: Iterable[str], most: int = 5) -> str:
    words = list(words)
    if len(words) > most:
        return listed(words, most)
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def named(by: Sequence[str], key: Key) -> str:
    """A group's name in a sentence. A code or a band, such as 3 or <25, makes sense only after its column."""
    if len(by) != len(key):
        return name_of(key)
    return name_of(value if value[:1].isalpha() else f"{column} {value}" for column, value in zip(by, key, strict=True))


def group_number(result: Result) -> Callable[[float | None], str]:
    """How the groups' values are shown."""
    return percent if result.group_kind == "share" else partial(number, digits=3)


def group_value_of(result: Result, meta: Metadata) -> str:
    """What a group's value is."""
    if result.group_value:
        return qualified(result.group_value, _part(result.part))
    who = "cases that" if any(group.units for group in result.groups) else "people who"
    return event_of(meta, result.favourable, result.part, who) if result.synthesis else "value of each group"


def _part(name: str | None) -> str | None:
    """A class that is a code makes no sense alone."""
    return f"class {name}" if name and not name[0].isalpha() else name


def estimate_of(result: Result, group: Group) -> str:
    """Such as "42% for F (21 of 50; 28% to 57%)"."""
    show = group_number(result)
    return f"{show(group.value)} for {named(result.by, group.key)} ({_size_of(group)}; {span(group.interval, show)})"


def _size_of(group: Group) -> str:
    return counted(group.n or 0, "row") if group.count is None else f"{group.count:,} of {group.n:,}"


def figures_of(group: Group, show: Any) -> str:
    extras = (
        f"{name.replace('_', ' ')} {number(item, digits=2) if isinstance(item, float) else detail(item)}"
        for name, item in group.details.items()
        if not group.excluded
    )
    excluded = "not compared" if group.excluded else None
    left_out = f"{group.left_out:,} left out" if group.left_out else None
    return " · ".join(filter(None, [_size_of(group), span(group.interval, show), *extras, left_out, excluded]))


def columns_of(results: list[Result]) -> dict[str, list[str]]:
    """The columns of a table of results, without those that none of them fills."""

    def cells(result: Result) -> dict[str, str]:
        ran = bool(result.rows.used or result.rows.left_out)
        return {
            "Value": value_of(result) if result.verdict not in ("not_assessed", "error") else "",
            "Rating": result.rating or "",
            "95% interval": span(result.interval),
            "By chance": "" if result.by_chance is None else number(result.by_chance, digits=2),
            "A": number(result.quotient.a) if result.quotient else "",
            "B": number(result.quotient.b) if result.quotient else "",
            "Rows used": f"{result.rows.used:,}" if ran else "",
            "Left out": f"{result.rows.left_out:,}" if ran else "",
        }

    rows = list(map(cells, results))
    return {name: [row[name] for row in rows] for name in rows[0] if any(row[name] for row in rows)}


def real_gap(result: Result) -> str | None:
    if result.p_value is None:
        return None
    size = "< 0.001" if result.p_value < 0.001 else f"= {result.p_value:.3f}"
    return f"The gap is real (p {size}), and its best estimate misses the limit."


def caveats_of(result: Result) -> list[str]:
    """What changes how a gap should be read."""
    sentences = []
    if result.reversal:
        low, high = (named(result.by, key) for key in result.reversal)
        noun = "rate" if result.group_kind == "share" else result.group_value
        sentences.append(
            f"Adjusting for {' and '.join(result.within or ())} reverses who is ahead: {low} has a lower {noun} than "
            f"{high} when all rows are pooled, and a higher one once adjusted."
        )
    if result.favourable and "prediction" in result.own and "prediction" in result.uses:
        answer = "true" if result.favourable == "positive" else "false"
        sentences.append(f"Here it is good for the person when {result.own['prediction']} is {answer}.")
    if result.is_warning:
        sentences.append("This check only warns, and does not change the audit's verdict.")
    if result.perfect_misses and not result.summary:
        sentences.append(
            "The true outcomes differ so much between these groups that even a perfect model would miss this limit."
        )
    return sentences


def remarks_of(result: Result) -> str:
    """The reason, the measure's own sentence, and the details that no chart or column shows."""
    parts = [f"{part.name} {qualified(number(part.value), span(part.interval))}" for part in result.parts]
    details = detail({name: item for name, item in result.details.items() if item != []})
    sentences = [real_gap(result), result.reason, result.summary, *caveats_of(result)]
    sentences += [f"The gap in each: {first_of(parts, 12)}."] if parts else []
    return " ".join(filter(None, [*sentences, details and f"{details[0].upper()}{details[1:]}."]))


def merged(groups: dict[str, tuple[str, ...]]) -> str:
    return listed((f"{name} ({listed(map(repr, spellings), 5)})" for name, spellings in groups.items()), 20)


def versions(plugins: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in plugins.items())


def detail(item: Any) -> str:
    """Any JSON value, briefly."""
    if isinstance(item, dict):
        return "; ".join(f"{name.replace('_', ' ')}: {detail(part)}" for name, part in item.items())
    if isinstance(item, list):
        parts = (
            name_of(map(str, p)) if isinstance(p, list) else f"({detail(p)})" if isinstance(p, dict) else detail(p)
            for p in item
        )
        return listed(parts, 12) or "none"
    if isinstance(item, bool):
        return "yes" if item else "no"
    if isinstance(item, str):
        return item if any(map(str.isalnum, item)) else repr(item)
    return number(item)
