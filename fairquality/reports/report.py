"""An audit, ready to render. Every format is a function of this."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

from fairquality.basics.errors import listed
from fairquality.register.entries import Metadata, Question
from fairquality.reports import scope
from fairquality.reports import wording as w
from fairquality.reports.branding import Branding
from fairquality.reports.dossier import Dossier
from fairquality.reports.findings import Finding, findings
from fairquality.reports.plan import Step, collection_plan
from fairquality.reports.withholding import withheld
from fairquality.results.model import REQUIREMENT, SEVERITY, AuditFile, Outcome, Result, Verdict, worst

_QUESTIONS = get_args(Question)
_BASICS = ("a label", "a prediction", "a label and a prediction", "a prediction or a label", "a sensitive column")
"""Page one says if a check lacks one of these."""


@dataclass(frozen=True)
class CheckResults:
    id: str
    meta: Metadata
    synthesis: Metadata | None
    results: list[Result]

    @property
    def assessed(self) -> bool:
        return any(result.verdict != "not_assessed" for result in self.results)


class Report:
    def __init__(self, record: AuditFile, branding: Branding | None = None) -> None:
        self.branding = branding or Branding()
        self.exact = record
        """With the figures of small groups. Only the audit file should use it."""

    @cached_property
    def audit(self) -> AuditFile:
        """With the figures of small groups withheld. Missing evidence is told through `requirements` alone."""
        record = withheld(self.exact)
        return record.model_copy(update={"results": tuple(r for r in record.results if r.measure != REQUIREMENT)})

    @cached_property
    def dossier(self) -> Dossier:
        return Dossier(self.audit)

    @property
    def organisation(self) -> str | None:
        return self.branding.organisation or self.audit.report.organisation

    @cached_property
    def verdicts(self) -> dict[Verdict, int]:
        counts = Counter(result.verdict for result in self.audit.results)
        return {verdict: counts[verdict] for verdict in SEVERITY if counts[verdict]}

    @cached_property
    def tally(self) -> str:
        """Such as "3 pass, 1 undecided but not blocking, 20 no limit"."""
        return _tally(self.audit.results)

    @cached_property
    def all_findings(self) -> list[Finding]:
        return findings(self.audit)

    @property
    def findings(self) -> list[Finding]:
        """Up to five problems; good news only to make up three."""
        problems = sum(finding.verdict != "pass" for finding in self.all_findings)
        return self.all_findings[: min(5, max(3, problems))]

    @cached_property
    def conclusion(self) -> str:
        warnings = dict.fromkeys(result.title or result.id for result in self.audit.results if result.is_warning)
        if not warnings:
            return self._conclusion
        lead = self._conclusion if self.audit.verdict != "info" else "Nothing fails the audit."
        return f"{lead} {w.counted(len(warnings), 'check gives', 'checks give')} a warning: {w.joined(warnings, 3)}."

    @property
    def _conclusion(self) -> str:
        counts, verdict = Counter(r.effect for r in self.audit.results if not r.is_stand_in), self.audit.verdict
        judged = counts["fail"] + counts["inconclusive"] + counts["pass"]
        of_all = f"of {w.counted(judged, 'result')} with a limit"
        because = self._causes(verdict)
        skipped = f", and {counts['not_assessed']:,} could not be assessed" if "not_assessed" in counts else ""
        required = w.counted(len(self.audit.requirements), "requirement")
        lacking = f"evidence is missing for {len(self.dossier.open)} of {required}"
        also = f"; and {lacking}" if self.dossier.open else ""
        match verdict:
            case "error":
                return f"The audit is incomplete, so do not rely on it: {because}."
            case "fail":
                return f"The data fails on {counts['fail']:,} {of_all}: {because}{also}."
            case "inconclusive":
                doubts = (
                    [f"{counts['inconclusive']:,} {of_all} cannot be decided on this data"]
                    if "inconclusive" in counts
                    else []
                )
                return self._open([*doubts, *([lacking] if self.dossier.open else [])])
            case "pass" if self.not_covered:
                return (
                    f"The limits are met, but this pass does not cover {w.joined(self.not_covered, 6)}: too few rows."
                )
            case "pass" if any(result.is_warning for result in self.audit.results):
                return f"Every result that could fail the audit ({judged:,}) meets its limit{skipped}."
            case "pass":
                return f"Every result with a limit ({judged:,}) meets it{skipped}."
        if published := self.dossier.published:
            values = w.joined((f"{w.value_of(result, 3)} {w.scope_of(result)}" for result in published), 6)
            return f"The lowest rate of any group over the highest is {values}. Nothing passes or fails."
        return f"No result was judged against a limit, so this audit neither passes nor fails{skipped}."

    def _causes(self, verdict: Verdict) -> str:
        """ "Decisions differ by sex and by race" is one cause."""
        causes: dict[str, list[str]] = defaultdict(list)
        for finding in (finding for finding in self.all_findings if finding.verdict == verdict):
            if finding.claim:
                causes[finding.claim].append(f"by {w.joined(finding.result.by)}")
            else:
                has_name = finding.result.title or finding.result.own
                causes.setdefault(
                    finding.headline if has_name else finding.headline[0].lower() + finding.headline[1:], []
                )
        return w.joined((f"{claim} {w.joined(dict.fromkeys(by), 3)}".strip() for claim, by in causes.items()), 3)

    def _open(self, doubts: list[str]) -> str:
        """The conclusion of an inconclusive audit, which must not read as good news."""
        results = self.audit.results
        if unjudged := [result.id for result in results if result.is_stand_in]:
            doubts = [f"nothing judged what was given as {w.joined(unjudged)}", *doubts]
        if real := dict.fromkeys(f"by {w.joined(result.by)}" for result in results if result.p_value is not None):
            return (
                f"The gap {w.joined(real, 3)} is real and its best estimate misses the limit, "
                f"but there are too few rows to be sure of that. In all, {'; and '.join(doubts)}."
            )
        return f"This is not a pass: {'; and '.join(doubts)}."

    @cached_property
    def not_covered(self) -> list[str]:
        return scope.not_covered(self.audit)

    @cached_property
    def subject(self) -> dict[str, str]:
        """What data, which decision, and which outcome is favourable."""
        data, declared = self.audit.data, self.audit.catalog.resolved.get("data", {})
        size = w.counted(data.rows, "record") + (f" for {data.people:,} people" if data.people != data.rows else "")
        facts = {"Data": f"{data.name}, {size}" + (f" where {declared['where']}" if declared.get("where") else "")}
        if declared.get("as_of"):
            facts["Data"] += f", as of {declared['as_of']}"
        if unit := data.unit:
            facts["People"] = f"{unit.people:,}, by {unit.column}. Intervals allow for a person's rows being alike"
            if unit.placeholders:
                facts["People"] += f". Each row with {listed(unit.placeholders)} there counts as another person"
            if unit.is_guessed:
                facts["People"] += ". That column was guessed: name another with --unit, or give --unit none"
        if undecided := scope.undecided(self.audit):
            facts["Left out"] = undecided
        if splits := dict.fromkeys(result.table for result in self.audit.results if result.table):
            tables = self.audit.tables
            facts["Splits"] = "; ".join(
                f"{name}: {tables[name].name}, {w.counted(tables[name].rows, 'record')}" for name in splits
            )
        if held := dict.fromkeys(self.audit.measures[result.measure].title.lower() for result in self.audit.held):
            facts["Declarations"] = f"{w.counted(len(self.audit.held), 'check holds', 'checks hold')}: {w.joined(held)}"
        if self.audit.requirements:
            facts["Requirements"] = self.dossier.standing
        if derived := declared.get("derive"):
            facts["Derived"] = w.first_of([f"{name} is {sql}" for name, sql in derived.items()], 4)
        if declared.get("sensitive"):
            facts["Groups"] = "by " + w.joined(declared["sensitive"], 12)
        for title, outcome in (("Decision", data.prediction), ("True outcome", data.label)):
            if outcome:
                facts[title] = _outcome(outcome)
        if declared.get("outcome"):
            facts["True value"] = declared["outcome"] + (
                f", predicted by {declared['score']}" if declared.get("score") else ""
            )
        if data.baseline:
            facts["Baseline"] = (
                f"These decisions are not real. They come from {data.baseline.model} on {data.baseline.rows:,} "
                f"records, from {w.joined(data.baseline.columns, 40)}."
            )
        favourable = declared.get("favourable", "positive")
        if (main := data.prediction or data.label) and not main.classes and data.knows_favourable:
            answer = "true" if favourable == "positive" else "false"
            facts["Favourable"] = f"{favourable}: it is good for the person when {main.definition} is {answer}"
        elif not main and data.knows_favourable and any("score" in result.uses for result in self.audit.results):
            height = "high" if favourable == "positive" else "low"
            facts["Favourable"] = f"{favourable}: a {height} score is good for the person"
        return facts

    @cached_property
    def unassessed(self) -> list[str]:
        """What the audit cannot speak for, and why."""
        return (
            self._without_value("error", "inconclusive", "info") + self._undecided + self._without_value("not_assessed")
        )

    @cached_property
    def unassessed_in_brief(self) -> list[str]:
        """For page one: checks that merely lack a declaration share a line."""
        skipped = self._without_value("not_assessed")
        outcomes = self._without_value("not_assessed", lacking=_BASICS)
        if len(skipped) <= 3:
            return self.unassessed
        others = "Other checks lack a declaration, a parameter or evidence; the report's limitations list them."
        return [*(line for line in self.unassessed if line not in skipped), *outcomes, others]

    def _without_value(self, *verdicts: Verdict, lacking: tuple[str, ...] = ()) -> list[str]:
        why: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
        for result, shown in zip(self.exact.results, self.audit.results, strict=False):  # requirements come last
            if result.value is None and result.verdict in verdicts and result.decides and not result.is_stand_in:
                meta = self.audit.measures[result.measure]
                if not lacking or any(reason.text in lacking for reason in result.reasons):
                    why[shown.reason or ""][meta.title.lower()] |= dict.fromkeys(filter(None, [result.column]))
        lines = []
        for reason, titles in why.items():
            named = (f"{title} of {w.joined(columns, 3)}" if columns else title for title, columns in titles.items())
            lines.append(f"{_capital(w.joined(named, 3))}: {reason}")
        return lines

    @property
    def _undecided(self) -> list[str]:
        lines = []
        if undecided := [r for r in self.exact.results if r.effect == "inconclusive" and r.value is not None]:
            titles = dict.fromkeys(self.audit.measures[result.measure].title.lower() for result in undecided)
            count = w.counted(len(undecided), "result is", "results are")
            lines.append(f"{count} too uncertain to pass or fail, for {w.joined(titles, 3)}.")
        if self.not_covered:
            lines.append(f"Too few rows to show that the limits hold for {w.joined(self.not_covered, 20)}.")
        return lines

    @cached_property
    def plan(self) -> list[Step]:
        """The rows to collect."""
        return collection_plan(self.audit)

    @property
    def pictured(self) -> Result | None:
        """The result that page one draws."""
        results = [*(finding.result for finding in self.all_findings), *self.audit.results]
        return next((r for r in results if r.synthesis and any(g.interval for g in r.groups)), None)

    @cached_property
    def next_steps(self) -> list[str]:
        steps = ["Mend the checks that could not run, and audit again."] if "error" in self.verdicts else []
        if lacking := [requirement.clause or requirement.id for requirement in self.dossier.open]:
            steps.append(f"Supply the missing evidence for {w.joined(lacking, 4)}.")
        if any(result.is_stand_in for result in self.audit.results):
            steps.append("Have what was given judged, or leave it out.")
        steps += dict.fromkeys(finding.advice for finding in self.findings if finding.advice)
        if self.plan:
            groups = [f"{step.who} ({step.rows:,})" if step.rows else step.who for step in self.plan]
            steps.append(f"Collect at least so many more rows: {w.first_of(groups, 3)}.")
        if not steps and self.audit.verdict == "inconclusive":
            steps.append("Remove the cause that each undecided finding names, and audit again.")
        if "not_assessed" in self.verdicts and not self.audit.requirements:
            steps.append("Supply what the checks that were not assessed need, if they matter to you.")
        if self.audit.report.signatures and not steps:
            steps.append("Have it signed, on the last page.")
        return steps or ["Check that the limits suit this use, and audit again when the data or the decisions change."]

    @cached_property
    def overview(self) -> dict[str, tuple[Verdict, bool, str, str | None]]:
        """Each characteristic's worst verdict, whether it warns, its counts of verdicts, and its lowest rating."""
        found = {}
        for name, checks in self.sections.items():
            results = [result for check in checks for result in check.results]
            rated = [
                (r.value if c.meta.better == "higher" else 1 - r.value, r.rating)
                for c in checks
                for r in c.results
                if r.rating and r.value is not None
            ]
            verdict, warns = worst(result.effect for result in results), any(result.is_warning for result in results)
            found[name] = verdict, warns, _tally(results), min(rated)[1] if rated else None
        return found

    @cached_property
    def departures(self) -> tuple[list[Metadata], list[tuple[str, str]]]:
        """The measures that were added to a standard's, and the rationale of each change to one of its own."""
        used = {
            r.measure: self.audit.measures[r.measure]
            for r in self.audit.results
            if r.verdict != "not_assessed" and not r.is_stand_in
        }
        changed = [(f"{meta.id} {meta.title}", meta.change) for meta in used.values() if meta.change]
        changed += [(f"Check {name}", why) for name, why in self.audit.catalog.resolved.get("changes", {}).items()]
        has_standard = any(meta.standard for meta in used.values())
        return [meta for meta in used.values() if has_standard and not meta.standard], changed

    @cached_property
    def sections(self) -> dict[str, list[CheckResults]]:
        """The results by characteristic and check."""
        checks: dict[str, CheckResults] = {}
        for result in self.audit.results:
            synthesis = self.audit.syntheses.get(result.synthesis or "")
            meta = self.audit.measures[result.measure]
            checks.setdefault(result.id, CheckResults(result.id, meta, synthesis, [])).results.append(result)
        sections: dict[str, list[CheckResults]] = {}
        for check in sorted(checks.values(), key=lambda check: _QUESTIONS.index(check.meta.question)):
            sections.setdefault(check.meta.characteristic, []).append(check)
        return sections


def _tally(results: Iterable[Result]) -> str:
    ordered = sorted(results, key=lambda result: (SEVERITY.index(result.verdict), not result.decides))
    return ", ".join(f"{count:,} {name}" for name, count in Counter(map(_counted_as, ordered)).items())


def _counted_as(result: Result) -> str:
    if result.is_warning:
        return "warning"
    return w.VERDICTS[result.verdict].lower() if result.decides else "undecided but not blocking"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _outcome(outcome: Outcome) -> str:
    if not (outcome.positive and outcome.negative):
        return f"{outcome.definition}, with the classes {w.joined(outcome.classes, 8)}"
    sides = (
        f"{name} for {side.rows:,}" + (f" ({listed(side.values, 5)})" if side.values else "")
        for name, side in (("positive", outcome.positive), ("negative", outcome.negative))
    )
    unknown = f", unknown for {outcome.left_out:,}" if outcome.left_out else ""
    return f"{outcome.definition}: {', '.join(sides)}{unknown}"
