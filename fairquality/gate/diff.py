"""The gate: did anything get worse between two audits, beyond chance?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from fairquality.basics.errors import InputError, listed
from fairquality.gate.loosening import loosening, redefined
from fairquality.gate.shifts import Shift, Test, is_about_sizes, tests_of, trends_of
from fairquality.reports import wording as w
from fairquality.reports.page import Page, Section
from fairquality.reports.withholding import withheld
from fairquality.results.figures import Line, Lines, Listing, Row
from fairquality.results.model import SEVERITY, AuditFile, Identity, Result, name_of
from fairquality.stats.gaps import Options

# Together they hold false alarms to 5%.
SHIFTS_ALPHA, GONE_ALPHA = 0.04, 0.01
Kind = Literal["worse", "warning", "better", "other"]
_SECTIONS: dict[Kind, str] = {
    "worse": "Worse",
    "warning": "Worse, in checks that only warn",
    "better": "Better",
    "other": "Other changes",
}
_MOST_ROWS = 100


class Change(NamedTuple):
    kind: Kind
    identity: Identity
    text: str


@dataclass(frozen=True)
class Diff:
    """The last audit against the one before it, against the first, and as the end of a trend."""

    audits: Sequence[AuditFile]

    @property
    def worse(self) -> list[Change]:
        """Any of these fails the gate."""
        return [change for change in self.changes if change.kind == "worse"]

    @cached_property
    def standing(self) -> list[Identity]:
        """The results that fail, but did not get worse. They do not fail the gate."""
        worse = {change.identity for change in self.worse}
        return [i for i, result in self._results[1].items() if result.effect == "fail" and i not in worse]

    @cached_property
    def changes(self) -> list[Change]:
        old, new = self._results
        return [
            change for identity in old | new for change in self._changes(identity, old.get(identity), new.get(identity))
        ]

    @cached_property
    def _results(self) -> list[dict[Identity, Result]]:
        return [{result.identity: result for result in audit.all_results} for audit in self.audits[-2:]]

    @cached_property
    def _tests(self) -> dict[Identity, list[Test]]:
        old, new = self._results
        return {i: tests_of(old[i], new[i], self.audits[-1]) for i in new if i in old and _same_check(old[i], new[i])}

    @cached_property
    def _long_tests(self) -> dict[Identity, list[Test]]:
        """The last audit against the first that has the result, and the trend through all of them."""
        history = [{result.identity: result for result in audit.results} for audit in self.audits]
        tests = {}
        for identity, new in history[-1].items():
            results = [each[identity] for each in history if identity in each and _same_check(each[identity], new)]
            if len(results := [result for result in results if result.value is not None]) > 2 and results[-1] is new:
                tests[identity] = [*tests_of(results[0], new, self.audits[-1]), *trends_of(results, self.audits[-1])]
        return tests

    @cached_property
    def _alpha(self) -> float:
        # Several checks may share their rates.
        distinct = {test for tests in (*self._tests.values(), *self._long_tests.values()) for test in tests}
        return SHIFTS_ALPHA / max(1, sum(test.comparisons for test in distinct))

    def _changes(self, identity: Identity, old: Result | None, new: Result | None) -> Iterator[Change]:
        if old and old.is_stand_in:
            yield from [] if new else [Change("better", identity, "What it lacked is no longer missing.")]
            return
        had_value = old is not None and old.value is not None
        if old and new is None and old.is_stratum and not old.decides:
            return  # a thin stratum comes and goes
        if new is None or (had_value and new.verdict in ("error", "not_assessed")):
            if old is not None and old.verdict != "not_assessed":
                yield Change(
                    "worse", identity, f"It is no longer assessed. {new.reason}" if new else "It has vanished."
                )
            return
        if old and not _same_check(old, new):
            yield Change(
                "worse", identity, "It has vanished: its id now stands for another measure or other parameters."
            )
            return
        found = self._gone(identity, old, new) if old else []
        if shift := self._shift(identity, old, new):
            found.insert(0, Change(_if_worse(new) if shift.worse else "better", identity, shift.text))
        if old and (loosened := loosening(old, new, *self.audits[-2:])):
            found.append(Change("worse", identity, loosened))
        elif old and w.limit_of(old.limit) != w.limit_of(new.limit):
            found.append(Change("other", identity, f"Its limit was {w.limit_of(old.limit) or 'not set'}."))
        if new.standing != (old.standing if old else None) and not any(change.kind == "worse" for change in found):
            kind, text = self._new_verdict(old, new)
            kind = _if_worse(new) if kind == "worse" and new.verdict != "error" else kind
            found += [Change(kind, identity, text)] if kind == "worse" or not found else []
        yield from found

    def _shift(self, identity: Identity, old: Result | None, new: Result) -> Shift | None:
        recent = [shift for test in self._tests.get(identity, ()) if (shift := test.shift(self._alpha))]
        long = [shift for test in self._long_tests.get(identity, ()) if (shift := test.shift(self._alpha))]
        since = [Shift(True, f"Since the first audit: {shift.text}") for shift in long if shift.worse]
        if worse := [shift for shift in (*recent, *since) if shift.worse]:
            return worse[0]
        # One group or one part can come closer while the result as a whole gets worse.
        return recent[0] if recent and old and self._has_improved(old, new) else None

    def _has_improved(self, old: Result, new: Result) -> bool:
        record = self.audits[-1]
        if redefined(*self.audits[-2:]):
            return False
        judged = record.judged_by(new)
        if old.value is None or new.value is None or SEVERITY.index(new.verdict) < SEVERITY.index(old.verdict):
            return False
        return new.value > old.value if judged.better == "higher" else new.value < old.value

    def _new_verdict(self, old: Result | None, new: Result) -> tuple[Kind, str]:
        """For a verdict that changed while no test found the result worse."""
        is_fact = not (new.interval or new.synthesis or is_about_sizes(new, self.audits[-1]))
        has_crossed = bool(
            old and old.verdict == "pass" and new.interval and new.limit and new.limit.judge == "interval"
        )
        if new.is_stand_in or new.verdict == "error":
            return "worse", str(new.reason)
        if new.verdict == "fail" and (is_fact or has_crossed):
            return "worse", f"It newly misses its limit, {w.limit_of(new.limit)}."
        if old is None:
            return "other", "It is new."
        if (
            old.value is not None
            and new.value is None
            and new.limit
            and new.decides
            and not (new.within or len(new.by) > 1)
        ):
            return "worse", f"It no longer has a value. {new.reason}"
        if new.verdict == "fail":
            return "other", f"It newly misses its limit, {w.limit_of(new.limit)}, but did not move beyond chance."
        return "other", "Its verdict changed." if is_fact else "Its verdict changed, but not beyond chance."

    def _gone(self, identity: Identity, old: Result, new: Result) -> list[Change]:
        """A thin cell of an intersection or a stratum comes and goes by chance. A column's own group must stay."""
        if not new.lists_all_groups:
            return []
        present = {group.key for group in new.groups} if new.groups or new.synthesis else None
        people = [result.rows.used + result.rows.left_out for result in (old, new)]
        gone = [group for group in old.groups if present is not None and group.key not in present]
        if len(old.by) > 1 or old.within:
            gone = [g for g in gone if (people[0] / sum(people)) ** (g.size or 0) < GONE_ALPHA / self._cells]
        return (
            [Change("worse", identity, f"Groups have vanished: {listed(name_of(g.key) for g in gone)}.")]
            if gone
            else []
        )

    @cached_property
    def _cells(self) -> int:
        thin = (r for r in self.audits[-2].results if len(r.by) > 1 or r.within)
        return len({(r.identity[1:], group.key) for r in thin for group in r.groups}) or 1

    @cached_property
    def detectable(self) -> dict[Identity, tuple[float, float]]:
        """The smallest shift that is caught nine times in ten, in the largest group's rate and the smallest's."""
        found = {
            i: [size for test in tests if (size := test.detectable(self._alpha))] for i, tests in self._tests.items()
        }
        return {identity: max(sizes) for identity, sizes in found.items() if sizes}

    @property
    def conclusion(self) -> str:
        worse = len({change.identity for change in self.worse})
        text = f"{w.counted(worse, 'result')} got worse." if worse else "Nothing got worse beyond chance."
        if warned := dict.fromkeys(self.title_of(c.identity) for c in self.changes if c.kind == "warning"):
            text = f"{text if worse else 'The gate passes.'} Worse, in checks that only warn: {listed(warned, 3)}."
        if changed := redefined(*self.audits[-2:]):
            text += f" The audits differ in {listed(f'`{key}`' for key in changed)}."
        if self.standing:
            text += f" {w.counted(len(self.standing), 'result fails', 'results fail')} without having got worse."
        if not self.detectable:
            return text
        best, worst = (_points(pick(size for size, _ in self.detectable.values())) for pick in (min, max))
        sizes = best if best == worst else f"{best} to {worst}, by check"
        return f"{text} The smallest change that could be detected in the largest group's rate is {sizes}."

    @cached_property
    def _shown(self) -> list[dict[Identity, Result]]:
        return [{result.identity: result for result in withheld(audit).all_results} for audit in self.audits]

    def title_of(self, identity: Identity) -> str:
        return w.title_of(self._results[1].get(identity) or self._results[0][identity])

    @cached_property
    def page(self) -> Page:
        def state(results: dict[Identity, Result], identity: Identity) -> str:
            result = results.get(identity)
            return f"{w.value_of(result, 3)} ({w.VERDICTS[result.verdict].lower()})" if result else "absent"

        sections = []
        for kind, title in _SECTIONS.items():
            rows = [
                (self.title_of(c.identity), *(state(shown, c.identity) for shown in self._shown[-2:]), c.text)
                for c in self.changes
                if c.kind == kind
            ]
            sections += [_listed(title, ("Result", "Before", "After", "What changed"), rows)] if rows else []
        if rows := [(self.title_of(i), *(state(shown, i) for shown in self._shown[-2:])) for i in self.standing]:
            sections.append(_listed("Standing failures", ("Result", "Before", "After"), rows))
        if len(self.audits) > 2:
            sections.append(Section(title="Trend", figures=tuple(self._trend())))
        rows = [(self.title_of(identity), *map(_points, sizes)) for identity, sizes in self.detectable.items()]
        if rows:
            sections.append(_listed("What could be detected", ("Result", "Largest group", "Smallest group"), rows))
        audits = (
            f"{n}. {a.data.name}, {w.counted(a.data.rows, 'record')}, {a.created[:10]}"
            for n, a in enumerate(self.audits, 1)
        )
        sections.append(Section(title="Audits", text=(*audits, *self._redefined())))
        verdict: Literal["fail", "pass"] = "fail" if self.worse else "pass"
        return Page(
            title=f"Changes: {self.audits[-1].title}",
            conclusion=self.conclusion,
            verdict=verdict,
            sections=tuple(sections),
        )

    def _redefined(self) -> list[str]:
        old, new = (audit.catalog.resolved.get("data", {}) for audit in self.audits[-2:])
        keys = [key for key in old | new if old.get(key) != new.get(key)]
        return [f"The last two audits differ in their `data` section: {listed(keys)}."] if keys else []

    def _trend(self) -> Iterator[Lines]:
        first = [change.identity for change in self.worse]
        first += [i for i, result in self._shown[-1].items() if result.limit and len(result.by) < 2]
        for identity in [
            i
            for i in dict.fromkeys([*first, *self._shown[-1]])
            if any(s.get(i) and s[i].value is not None for s in self._shown)
        ][:12]:
            results = [shown.get(identity) for shown in self._shown]
            low, high = zip(*((r and r.interval) or (None, None) for r in results), strict=True)
            values = tuple(result.value if result else None for result in results)
            line = Line(
                name="Value, with any 95% interval", x=tuple(range(1, len(results) + 1)), y=values, low=low, high=high
            )
            yield Lines(title=self.title_of(identity), x_label="Audit", items=(line,))


def diff(*audits: AuditFile) -> Diff:
    """Compare audits, the oldest first. `worse` is empty if the gate passes, and `page` is the report."""
    if len(audits) < 2:
        raise InputError("Give two or more audit files, the oldest first.")
    return Diff(audits)


def _if_worse(result: Result) -> Kind:
    """A check that only warns does not fail the gate either."""
    return "warning" if result.severity == "warn" else "worse"


def _same_check(old: Result, new: Result) -> bool:
    """A parameter that only one of them has may just be a default of another release."""
    shared = old.params.keys() & new.params.keys()
    if new.synthesis:
        shared -= Options.model_fields.keys()  # `loosening` judges these
    return old.measure == new.measure and all(old.params[key] == new.params[key] for key in shared)


def _points(shift: float) -> str:
    return "none" if shift >= 1 else f"{100 * shift:.2g} points"


def _listed(title: str, header: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> Section:
    caption = w.counted(len(rows), "row")
    if len(rows) > _MOST_ROWS:
        caption += f", of which the first {_MOST_ROWS} are shown"
    items = tuple(Row(cells=row) for row in rows[:_MOST_ROWS])
    return Section(title=title, figures=(Listing(title=caption, header=header, items=items),))
