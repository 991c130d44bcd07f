"""The few things that a reader should know, in words. One disparity is one finding, however many metrics show it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from fairquality.register.entries import Metadata
from fairquality.reports import wording as w
from fairquality.results.model import SEVERITY, AuditFile, Group, Result, Verdict

_KINDS = ("outcomes", "estimate", "other", "records", "coverage")
_HEADLINES = {
    "pass": "No gap in {subject} by {by} is over its limit",
    "inconclusive": "The data cannot show whether {subject} {differ} too much by {by}",
    "probable": "{Subject} {differ} by {by}, probably by too much",
    "gap": "{Subject} {differ}{respect} by {by}",
}
_COVERAGE = {
    "pass": "Coverage by {} meets its limits",
    "fail": "Some groups by {} are thin or absent",
    "info": "Caution: some groups by {} are far smaller than others",
}
_PERFECT = "The true outcomes differ so much that even a perfect model would miss the limit on {}."


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    headline: str
    text: str
    also: str
    """The other results that show the same thing."""
    advice: str | None
    result: Result
    claim: str | None = None
    """The headline without its groups, such as "decisions differ", where several findings can share it."""


def findings(record: AuditFile) -> list[Finding]:
    """All of them, the weightiest first."""
    topics: dict[tuple[str, str, tuple[str, ...]], list[Result]] = defaultdict(list)
    for result in record.results:
        if result.verdict != "not_assessed" and (result.effect != "info" or _stands_out(result, record)):
            kind, name, by = _topic(result, record.measures[result.measure])
            is_apart = result.own or result.title or result.owner or result.severity == "warn"
            topics[kind, f"check {result.id}" if is_apart else name, by].append(result)
    for results in topics.values():
        results.sort(key=lambda result: (_weight(result), not result.decides, result.value is None))
    # An intersection is no news when one of its columns already shows as much.
    for kind, name, by in [topic for topic in topics if len(topic[2]) > 1]:
        weight = _weight(topics[kind, name, by][0])
        single = (topics.get((kind, name, (column,))) for column in by)
        if host := next((results for results in single if results and _weight(results[0]) <= weight), None):
            host += topics.pop((kind, name, by))
    ranked = sorted(topics.items(), key=lambda topic: (_weight(topic[1][0]), _KINDS.index(topic[0][0])))
    return [_with_own_words(_finding(kind, results, record)) for (kind, _, _), results in ranked]


def _weight(result: Result) -> float:
    """What only warns or has no limit comes after what blocks a pass, and before good news."""
    if result.is_warning:
        return SEVERITY.index("pass") - 0.8 + SEVERITY.index(result.standing) / 10
    return SEVERITY.index("pass") - 0.5 if result.effect == "info" else SEVERITY.index(result.effect)


def _stands_out(result: Result, record: AuditFile) -> bool:
    """A result with no limit is a finding if it shows a sizeable gap beyond doubt, or a reversal."""
    synthesis = record.syntheses.get(result.synthesis or "")
    if result.headline or result.reversal or result.is_warning:
        return True
    if not (synthesis and result.interval and result.decides):
        return False
    if synthesis.better == "higher":
        return result.interval[1] < 0.8
    if result.group_kind == "share" or None not in record.measures[result.measure].range:
        return result.interval[0] > 0.05
    # An unbounded value has no points to count, so its gap is held against a quarter of one row's standard deviation.
    spreads = [
        (g.interval[1] - g.interval[0]) / 4 * (g.effective_n or g.n or 0) ** 0.5 for g in result.groups if g.interval
    ]
    return result.interval[0] > min(spreads, default=0) / 4


def _topic(result: Result, meta: Metadata) -> tuple[str, str, tuple[str, ...]]:
    if result.verdict == "error" or result.is_stand_in:
        return "other", result.id, ()
    if result.group_kind == "size" and meta.question == "representation" and not _has_own_words(result):
        return "coverage", "", result.by
    if result.headline and not result.synthesis:
        return "other", result.measure, ()
    if result.synthesis and result.group_value:
        return "estimate", result.group_value, result.by
    if result.synthesis:
        return "outcomes" if meta.question == "treatment" else "records", "", result.by
    return "other", result.measure, ()


def _has_own_words(result: Result) -> bool:
    """A measure of coverage shares the finding of its groups, unless it brings a finding and a figure of its own."""
    return bool(result.headline and result.figures)


def _finding(kind: str, results: list[Result], record: AuditFile) -> Finding:
    alike = [result for result in results if result.standing == results[0].standing]
    # Lead with a result that can be put in plain words.
    same_by = [result for result in alike if result.by == alike[0].by]
    lead = min(
        same_by,
        key=lambda r: (
            not r.reversal,
            r.p_value is None,
            not r.decides,
            r.table is not None,
            r.value is None,
            not record.measures[r.measure].wording,
        ),
    )
    meta, verdict, by = record.measures[lead.measure], lead.standing, w.joined(lead.by)
    others = [result for result in alike if result is not lead]
    if kind == "other":
        headline, text = _other(lead, others, meta)
        return Finding(verdict, headline, text, "", meta.advice if verdict in ("fail", "info") else None, lead)
    claim = None
    if kind == "coverage":
        headline = _COVERAGE.get(verdict, "Coverage by {} cannot be judged").format(by)
        sentences = [_sizes(lead), lead.summary, _against_limit(lead, f"The score for “{meta.title.lower()}”")]
    else:
        headline, claim = _gap_headline(kind, lead, record)
        figures = [*_contrast(lead, meta, record), _against_limit(lead, _gap_name(lead, record)), w.real_gap(lead)]
        # The figures of a result that a tiny group leaves undecided are that group's luck.
        sentences = [*(figures if lead.decides or verdict == "info" else ()), lead.summary, *w.caveats_of(lead)]
        if not lead.perfect_misses and any(result.perfect_misses for result in results):
            sentences.append(_PERFECT.format(w.joined(_titles((r for r in results if r.perfect_misses), record))))
    titles = _titles((result for result in others if result.measure != lead.measure), record)
    crossed = dict.fromkeys(f"by {w.joined(r.by)} together" for r in others if r.by != lead.by)
    also = "; ".join(filter(None, [w.joined(titles, 3), *crossed]))
    text = " ".join(filter(None, [*sentences, lead.reason]))
    return Finding(verdict, headline, text, also, meta.advice if verdict in ("fail", "info") else None, lead, claim)


def _with_own_words(finding: Finding) -> Finding:
    """With the check's title, its owner, and whether it only warns."""
    result, headline = finding.result, finding.headline
    if name := result.title or (result.id if result.own and not result.id.startswith(result.measure) else None):
        finding = replace(finding, headline=f"{name}: {headline[0].lower()}{headline[1:]}", claim=None)
    if result.is_warning:
        finding = replace(finding, verdict="info", headline=f"Warning: {finding.headline}", claim=None)
    return replace(finding, text=f"{finding.text} Owner: {result.owner}.") if result.owner else finding


def _gap_headline(kind: str, lead: Result, record: AuditFile) -> tuple[str, str | None]:
    """And its claim, if it says that groups differ."""
    subject, differ = _subject(kind, lead, record), "differs" if kind == "estimate" else "differ"
    words = {"subject": subject, "Subject": subject[0].upper() + subject[1:], "differ": differ}
    words |= {"by": w.joined(lead.by), "respect": " in quality" if kind == "records" else ""}
    form = "probable" if lead.p_value is not None else lead.standing if lead.standing in _HEADLINES else "gap"
    return _HEADLINES[form].format_map(words), f"{subject} {differ}{words['respect']}" if form == "gap" else None


def _subject(kind: str, lead: Result, record: AuditFile) -> str:
    if kind == "estimate":
        return f"the {lead.group_value}"
    if kind == "records":
        return "records"
    roles = set(lead.uses) & {"prediction", "score", "label"}
    if not roles:  # the first release did not record them
        roles = {"prediction" if record.data.prediction or not record.data.label else "label"}
    return "decisions" if "prediction" in roles else "scores" if "score" in roles else "recorded outcomes"


def _titles(results: Iterable[Result], record: AuditFile) -> list[str]:
    return list(dict.fromkeys(record.measures[result.measure].title.lower() for result in results))


def _other(lead: Result, others: list[Result], meta: Metadata) -> tuple[str, str]:
    if lead.verdict == "error":
        return f"The check {lead.id} could not run", lead.reason or ""
    if lead.is_stand_in:
        return f"Not judged: {lead.id}", lead.reason or ""
    if lead.headline:
        news = dict.fromkeys(_share(result, meta) for result in [lead, *others] if result.headline)
        return lead.headline, " ".join(
            [
                *list(news)[:2],
                *filter(None, [_against_limit(lead, f"The score for “{meta.title.lower()}”") if lead.limit else None]),
            ]
        )
    ending = {"fail": "misses its limit", "pass": "meets its limit"}.get(lead.verdict, "cannot be judged")
    sign = -1 if meta.better == "lower" else 1
    results = sorted([lead, *others], key=lambda result: sign * (result.value or 0))
    told = {_share(result, meta): result for result in results}
    parts = list(told)[: 1 if lead.verdict == "pass" else 3]
    limits = dict.fromkeys(w.limit_of(told[part].limit) for part in parts if told[part].value is not None)
    if len(told) > len(parts):
        parts.append(f"So too for {w.counted(len(told) - len(parts), 'other')}.")
    limit = f"The limit is {', or '.join(limits)}." if any(limits) else None
    return f"{meta.title} {ending}", " ".join(filter(None, [*parts, limit]))


def _share(result: Result, meta: Metadata) -> str:
    a, b = (result.quotient.a, result.quotient.b) if result.quotient else (None, None)
    scope = w.scope_of(result) or w.detail(result.params["rule"]) if "rule" in result.params else w.scope_of(result)
    if result.value is None or result.summary:
        value = (
            f"The value is {w.value_of(result, 3)}."
            if result.limit and result.value is not None and not result.headline
            else None
        )
        text = " ".join(filter(None, [result.summary, value, result.reason])) or "The value is withheld."
    elif meta.wording and b:
        text = f"{w.number(a)} of {w.number(b)} records {meta.wording.event} ({w.percent(result.value, 1)})."
    else:
        text = f"The value is {w.value_of(result, 3)}" + (f" (A {w.number(a)}, B {w.number(b)})." if b else ".")
    return f"{scope[0].upper() + scope[1:] if scope.startswith('by ') else scope}: {text}" if scope else text


def _sizes(result: Result) -> str | None:
    shown = sorted((group for group in result.groups if group.n), key=lambda group: group.n or 0)
    tiny = [w.named(result.by, group.key) for group in result.groups if group.n is None]
    if not shown or len(result.groups) < 2:
        return None
    least = (
        f"{w.joined(tiny, 3)}: too few to show" if tiny else f"{w.named(result.by, shown[0].key)} has {shown[0].n:,}"
    )
    return (
        f"In {result.table}, " if result.table else ""
    ) + f"{w.named(result.by, shown[-1].key)} has {w.counted(shown[-1].n or 0, 'row')}; {least}."


def _contrast(result: Result, meta: Metadata, record: AuditFile) -> list[str]:
    groups = [g for g in result.groups if g.value is not None and g.interval and not g.excluded]
    if len(groups) < 2 or not result.synthesis:
        return []
    is_sure = _excludes_parity(result, record)
    low, high = _pair(groups, by_evidence=is_sure or result.verdict in ("fail", "info"))
    higher_is = _higher_is(result, meta)
    first, second = (high, low) if higher_is == "worse" else (low, high)
    what = w.group_value_of(result, meta)
    if result.within or result.column or result.table or result.own:
        what = w.qualified(what, w.scope_of(result))
    sentences = [f"The {what} is {w.estimate_of(result, first)}, against {w.estimate_of(result, second)}."]
    if higher_is and is_sure and result.verdict != "pass":
        return [f"The group {w.named(result.by, first.key)} is worse off.", *sentences]
    return sentences


def _higher_is(result: Result, meta: Metadata) -> str | None:
    """Whether a higher value is "better" or "worse" for a group, if that is known."""
    if result.group_value:
        return {"higher": "better", "lower": "worse", None: None}[result.better or meta.better]
    stated = meta.wording.higher_is if meta.wording and not result.part else None
    if stated not in ("positive", "negative"):
        return stated
    return result.favourable and ("better" if stated == result.favourable else "worse")


def _excludes_parity(result: Result, record: AuditFile) -> bool:
    """The gap's interval allows for the number of groups, which the groups' own intervals do not."""
    if not result.interval:
        return False
    is_ratio = record.judged_by(result).better == "higher"
    return result.interval[1] < 1 if is_ratio else result.interval[0] > 0


def _pair(groups: list[Group], by_evidence: bool) -> tuple[Group, Group]:
    """The two groups that most surely differ: the extremes are often just the smallest."""
    by_value = sorted(groups, key=lambda group: group.value or 0)
    low = min(groups, key=lambda group: (group.interval or (0, 1))[1])
    high = max(groups, key=lambda group: (group.interval or (0, 1))[0])
    return (low, high) if by_evidence and (low.value or 0) < (high.value or 0) else (by_value[0], by_value[-1])


def _gap_name(result: Result, record: AuditFile) -> str:
    phrase = record.judged_by(result).phrase or f"The gap ({result.synthesis})"
    return phrase.replace("{value}", "rate" if result.group_kind == "share" else "value")


def _against_limit(result: Result, subject: str) -> str | None:
    if result.withheld:
        return "The size of the gap is withheld, since it would reveal the figures of a very small group."
    if result.value is None:
        return None
    interval = f" ({w.span(result.interval, lambda bound: w.number(bound, digits=2))})" if result.interval else ""
    limit = f"the limit is {w.limit_of(result.limit)}" if result.limit else "no limit is set"
    return f"{subject} is {w.value_of(result, 2)}{interval}; {limit}."
