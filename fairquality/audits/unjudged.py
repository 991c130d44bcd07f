"""What the user gave or declared, and no check judged. While there is any, the audit cannot pass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from typing import NamedTuple

from fairquality.basics.errors import listed, located
from fairquality.basics.validation import Location
from fairquality.catalog.model import Catalog, Classes, SecondTable
from fairquality.needs.table import Table
from fairquality.register.entries import Metadata
from fairquality.results.model import UNJUDGED, Outcome, Result
from fairquality.results.reasons import Reason

META = Metadata(
    id=UNJUDGED,
    name=UNJUDGED,
    kind="measure",
    title="Not judged",
    description="Stands among the results for something that was given or declared, and that no check judged.",
    characteristic="scope",
    plugin="fairquality",
)
_OUTCOMES = ("prediction", "score", "label", "outcome")
_ANYWHERE = ("decimal", "day_first", "first_year", "engine")
"""The keys of `read` that apply to every source."""


class Unjudged(NamedTuple):
    name: str
    reason: str

    @property
    def result(self) -> Result:
        return Result.stand_in(self.name, UNJUDGED, self.reason)


def without_idle_passes(results: list[Result], label: Outcome | None, prediction: Outcome | None) -> list[Result]:
    """Where everyone has the same outcome, no comparison of groups can fail, so none has passed."""
    for role, outcome in (("prediction", prediction), ("label", label)):
        if outcome and outcome.is_constant:
            reason = Reason.of("constant", text=f"{role}, {outcome.definition},")
            results = [
                r.held_back(reason) if r.by and r.effect == "pass" and _subject(r.uses) == role else r for r in results
            ]
    return results


def _subject(roles: Sequence[str]) -> str | None:
    """The outcome that is under judgement: a label is so only where there is no model."""
    return next((role for role in _OUTCOMES if role in roles), None)


@dataclass(frozen=True)
class Given:
    """Sets all that the catalog says of the tables against the results."""

    table: Table
    results: Sequence[Result]
    measures: Mapping[str, Metadata]
    places: Mapping[Location, str | None]

    @property
    def _catalog(self) -> Catalog:
        return self.table.catalog

    def _assessed(self, table: str | None = None) -> list[Result]:
        return [r for r in self.results if r.table == table and r.verdict != "not_assessed"]

    def unjudged(self) -> Iterator[Unjudged]:
        yield from self._outcomes(self.table, None, {role for role in _OUTCOMES if self._has(self.table, role)})
        if self.table.data.outcome and (self.table.data.label or self._has(self.table, "prediction")):
            yield from self._outcomes(self.table, None, {"outcome"})  # a regression beside a classifier
        yield from self._sensitive(self.table, None)
        yield from self._reading(self.table, self._catalog.data.read.model_fields_set, "read")
        yield from self._tables()
        yield from self._sections()

    def _sections(self) -> Iterator[Unjudged]:
        """Those that plugins own."""
        register = self.table.register
        assessed = [register.measures[result.measure] for result in self._assessed()]
        for keys, plugin in register.catalog_keys.items():
            for section in sorted(keys.model_fields.keys() & self._catalog.model_fields_set):
                with located(self.places.get((section,))):
                    parts = list(keys.unjudged(self._catalog.of(keys), {each.name for each in assessed}, register))
                yield from starmap(Unjudged, parts)
                is_used = any(each.meta.plugin == plugin for each in assessed)
                if getattr(self._catalog, section) and not (parts or is_used):
                    yield Unjudged(section, f"The catalog has `{section}`, but no check of {plugin} ran.")

    def notes(self) -> Iterator[str]:
        """What only serves other things, and had nothing to serve."""
        data, used = (
            self._catalog.data,
            {role for result in self.results for role in result.uses if role not in result.own},
        )
        subject = _subject([role for role in _OUTCOMES if self._has(self.table, role)])
        for role in ("label", "outcome", "score", "weight"):
            if getattr(data, role) and role not in used and role != subject and not (role == "label" and data.baseline):
                yield f"No check uses the {role}."
        idle = ((r.id, role) for r in self._assessed() for role in _OUTCOMES if role in r.own and role not in r.uses)
        yield from (f"The check {name} does not use its own {role}." for name, role in dict.fromkeys(idle))
        if self.table.dataset.unit and "unit" not in used:
            yield "No check uses the unit."
        is_two_sided = not isinstance(data.prediction or data.label, Classes) and subject is not None
        if "favourable" in data.model_fields_set and not (is_two_sided or any(result.own for result in self.results)):
            yield "`favourable` has no effect, since there is no outcome with two values."

    @staticmethod
    def _has(table: Table, role: str) -> bool:
        return bool(getattr(table.data, role) or (role == "prediction" and table.data.baseline))

    def _outcomes(self, table: Table, name: str | None, given: set[str]) -> Iterator[Unjudged]:
        role = _subject(list(given))
        using = [result for result in self._assessed(name) if role in result.uses and role not in result.own]
        fairness = [r for r in using if r.by or self.measures[r.measure].question == "treatment"]
        # Without groups or a model, a label is there to have its quality judged.
        judging = using if role == "label" and not table.dataset.sensitive else fairness
        if role is None or any(result.effect != "info" or result.is_warning for result in judging):
            return
        if fairness and not self._catalog.has_limits:
            return  # the catalog asks only for measurements, and has them
        if any(result.limit for result in fairness):
            remedy = "No two groups have enough rows to be judged."
        elif table.dataset.compared_by or fairness:
            remedy = "Add a check with a limit, such as impact_ratio, or add the catalog `default`."
        else:
            remedy = "Name the columns that form groups, with -s or `sensitive`."
        where = f" of table '{name}'" if name else ""
        yield Unjudged(_key(name, role), f"No fairness limit was judged for the {role}{where}. {remedy}")

    def _sensitive(self, table: Table, name: str | None) -> Iterator[Unjudged]:
        results = self._assessed(name)
        grouped = {column for result in results for column in (*result.by, *(result.within or ()))}
        if idle := [column for column in table.dataset.sensitive if column not in grouped]:
            reason = f"No check compares the groups of {listed(idle)}. Add one, or add the catalog `default`."
            yield Unjudged(_key(name, "sensitive"), reason)

    def _reading(self, table: Table, given: set[str], name: str) -> Iterator[Unjudged]:
        engine = table.dataset.engine
        fitting = {*_ANYWHERE, *engine.read_as.keys() & {"counts"}, *engine.settings}
        if idle := sorted(key for key in given - fitting if getattr(table.data.read, key) not in (None, ())):
            yield Unjudged(name, f"`read` gives {listed(idle)}, which cannot apply to {engine.name}. Leave it out.")

    def _tables(self) -> Iterator[Unjudged]:
        data, others = self._catalog.data, self.table.others
        for name in sorted(data.tables.keys() - others.keys() - self._catalog.declarations.keys()):
            yield Unjudged(_key(name), f"The catalog describes the table '{name}'. Give it with --table {name}=DATA.")
        consulted = {name for table in (self.table, *others.values()) for name in table.dataset.view.consulted}
        consulted |= {name.lower() for requirement in self._catalog.requirements for name in requirement.tables}
        for name, table in others.items():
            own = data.tables.get(name, SecondTable())
            if not (self._assessed(name) or consulted & {name, name.lower()}):
                yield Unjudged(_key(name), f"The table '{name}' was given, but no check reads it.")
            yield from self._outcomes(table, name, {role for role in _OUTCOMES if getattr(own, role)})
            yield from self._sensitive(table, name) if own.sensitive else ()
            yield from self._reading(table, own.read.model_fields_set, _key(name, "read"))


def _key(table: str | None, key: str | None = None) -> str:
    """Where it stands in the catalog's `data` section."""
    return ".".join(filter(None, [table and f"tables.{table}", key]))
