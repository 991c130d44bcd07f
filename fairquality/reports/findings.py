"""The few things that a reader should know, in words. One disparity is one finding, however many metrics show it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from fairquality.register.entries import Metadata
from fairquality.reports import wording as w
from fairquality.results.model import SEVERITY, AuditFile, Group, Result, Verdict

_KINDS = ("outcomes", "other", "records", "coverage")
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


def findings(record: AuditFile) -> list[Finding]:
    """All of them, the weightiest first."""
    topics: dict[tuple[str, str, tuple[str, ...]], list[Result]] = defaultdict(list)
    for result in record.results:
        if result.verdict != "not_assessed" and (result.effect != "info" or _stands_out(result, record)):
            topics[_topic(result, record.measures[result.measure])].append(result)
    for results in topics.values():
        results.sort(key=lambda result: (_weight(result), not result.decides, result.value is None))
    # An intersection is no news when one of its columns already shows as much.
    for kind, name, by in [topic for topic in topics if len(topic[2]) > 1]:
        weight = _weight(topics[kind, name, by][0])
        single = (topics.get((kind, name, (column,))) for column in by)
        if host := next((results for results in single if results and _weight(results[0]) <= weight), None):
            host += topics.pop((kind, name, by))
    ranked = sorted(topics.items(), key=lambda topic: (_weight(topic[1][0]), _KINDS.index(topic[0][0])))
    return [_finding(kind, results, record) for (kind, _, _), results in ranked]


def _weight(result: Result) -> float:
    """What has no limit comes after what blocks a pass, and before good news."""
    return SEVERITY.index("pass") - 0.5 if result.effect == "info" else SEVERITY.index(result.effect)


def _stands_out(result: Result, record: AuditFile) -> bool:
    """A result with no limit is a finding if it shows a sizeable gap beyond doubt, or a reversal."""
    synthesis = record.syntheses.get(result.params.get("synthesis", ""))
    if result.headline or result.details.get("reversal"):
        return True
    if not (synthesis and result.interval and result.decides):
        return False
    return result.interval[1] < 0.8 if synthesis.better == "higher" else result.interval[0] > 0.05


def _topic(result: Result, meta: Metadata) -> tuple[str, str, tuple[str, ...]]:
    if result.verdict == "error" or result.is_stand_in:
        return "other", result.id, ()
    if meta.needs == "Counts" and meta.characteristic in ("coverage", "balance"):
        return "coverage", "", result.by
    if result.headline or (meta.characteristic == "fairness" and "synthesis" not in result.params):
        return "other", result.measure, ()
    if meta.characteristic == "fairness" and result.by:
        return "outcomes", "", result.by
    return ("records", "", result.by) if "synthesis" in result.params else ("other", result.measure, ())


def _finding(kind: str, results: list[Result], record: AuditFile) -> Finding:
    alike = [result for result in results if result.effect == results[0].effect]
    # Lead with a result that can be put in plain words.
    same_by = [result for result in alike if result.by == alike[0].by]
    lead = min(
        same_by,
        key=lambda r: (
            not r.details.get("reversal"),
            r.p_value is None,
            not r.decides,
            r.table is not None,
            r.value is None,
            not record.measures[r.measure].wording,
        ),
    )
    meta, verdict, by = record.measures[lead.measure], lead.effect, w.joined(lead.by)
    others = [result for result in alike if result is not lead]
    if kind == "other":
        headline, text = _other(lead, others, meta)
        return Finding(verdict, headline, text, "", meta.advice if verdict in ("fail", "info") else None, lead)
    judges_decisions = meta.needs != "Labels" and (record.data.prediction or not record.data.label)
    if kind == "coverage":
        headline = {
            "pass": "Coverage by {} meets its limits",
            "fail": "Some groups by {} are thin or absent",
            "info": "Caution: some groups by {} are far smaller than others",
        }.get(verdict, "Coverage by {} cannot be judged")
        sentences = [_sizes(lead), lead.summary, _against_limit(lead, meta.title)]
    else:
        what = "Records" if kind == "records" else "Decisions" if judges_decisions else "Recorded outcomes"
        what = "Scores" if kind == "outcomes" and "score" in lead.uses and "prediction" not in lead.uses else what
        headline = {
            "pass": f"No gap in {what.lower()} by {{}} is over its limit",
            "inconclusive": f"The data cannot show whether {what.lower()} differ too much by {{}}",
        }.get(verdict, f"{what} differ{' in quality' * (kind == 'records')} by {{}}")
        if lead.p_value is not None:
            headline = f"{what} differ by {{}}, probably by too much"
        figures = [*_contrast(lead, meta, record), _against_limit(lead, _gap_name(lead, meta)), w.real_gap(lead)]
        # The figures of a result that a tiny group leaves undecided are that group's luck.
        sentences = [*(figures if lead.decides or verdict == "info" else ()), lead.summary]
        if not lead.perfect_misses and any(result.perfect_misses for result in results):
            sentences.append(_PERFECT.format(w.joined(_titles((r for r in results if r.perfect_misses), record))))
    titles = _titles((result for result in others if result.measure != lead.measure), record)
    crossed = dict.fromkeys(f"by {w.joined(r.by)} together" for r in others if r.by != lead.by)
    also = "; ".join(filter(None, [w.joined(titles, 3), *crossed]))
    text = " ".join(filter(None, [*sentences, lead.reason]))
    return Finding(verdict, headline.format(by), text, also, meta.advice if verdict in ("fail", "info") else None, lead)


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
            [*list(news)[:2], *filter(None, [_against_limit(lead, meta.title) if lead.limit else None])]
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
    a, b, scope = (
        result.details.get("a"),
        result.details.get("b"),
        w.scope_of(result) or result.params.get("rule"),
    )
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
        f"In {result.table}, " * bool(result.table)
        + f"{w.named(result.by, shown[-1].key)} has {w.counted(shown[-1].n or 0, 'row')}; {least}."
    )


def event_of(result: Result, meta: Metadata, record: AuditFile) -> str:
    """What a group's rate is the share of."""
    return w.event_of(meta, favourable(record), result.details.get("worst"))


def favourable(record: AuditFile) -> str | None:
    if not record.data.knows_favourable:
        return None
    return str(record.catalog.resolved.get("data", {}).get("favourable", "positive"))


def _contrast(result: Result, meta: Metadata, record: AuditFile) -> list[str]:
    groups = [g for g in result.groups if g.value is not None and g.interval and not g.details.get("excluded")]
    if len(groups) < 2 or "synthesis" not in result.params:
        return []
    is_sure = _excludes_parity(result, record)
    low, high = _pair(groups, by_evidence=is_sure or result.verdict in ("fail", "info"))
    higher_is = meta.wording.higher_is if meta.wording and not result.details.get("worst") else None
    if higher_is in ("positive", "negative") and not favourable(record):
        higher_is = None
    higher_is_better = higher_is in ("better", favourable(record))
    first, second = (low, high) if higher_is_better or not higher_is else (high, low)
    strata = f" ({w.scope_of(result)})" if result.within or result.column or result.table else ""
    rates = f"{w.rate_of(result.by, first)}, against {w.rate_of(result.by, second)}"
    sentences = [f"The {event_of(result, meta, record)}{strata} is {rates}."]
    if higher_is and is_sure and result.verdict != "pass":
        return [f"The group {w.named(result.by, first.key)} is worse off.", *sentences]
    return sentences


def _excludes_parity(result: Result, record: AuditFile) -> bool:
    """The gap's interval allows for the number of groups, which the groups' own intervals do not."""
    if not result.interval:
        return False
    is_ratio = record.syntheses[result.params["synthesis"]].better == "higher"
    return result.interval[1] < 1 if is_ratio else result.interval[0] > 0


def _pair(groups: list[Group], by_evidence: bool) -> tuple[Group, Group]:
    """The two groups that most surely differ: the extremes are often just the smallest."""
    by_value = sorted(groups, key=lambda group: group.value or 0)
    low = min(groups, key=lambda group: (group.interval or (0, 1))[1])
    high = max(groups, key=lambda group: (group.interval or (0, 1))[0])
    return (low, high) if by_evidence and (low.value or 0) < (high.value or 0) else (by_value[0], by_value[-1])


def _gap_name(result: Result, meta: Metadata) -> str:
    names = {
        "range": "The widest gap between any two groups",
        "ratio": "The lowest rate of any group over the highest",
    }
    synthesis = result.params.get("synthesis")
    return names.get(synthesis or "", f"The gap ({synthesis})" if synthesis else meta.title)


def _against_limit(result: Result, name: str) -> str | None:
    if result.details.get("withheld"):
        return "The size of the gap is withheld, since it would reveal the figures of a very small group."
    if result.value is None:
        return None
    interval = f" ({w.span(result.interval, lambda bound: w.number(bound, digits=2))})" if result.interval else ""
    limit = f"the limit is {w.limit_of(result.limit)}" if result.limit else "no limit is set"
    subject = name if name.startswith("The ") else f"The score for “{name.lower()}”"
    return f"{subject} is {w.value_of(result, 2)}{interval}; {limit}."
