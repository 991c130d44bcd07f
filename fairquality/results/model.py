"""The audit file. Its JSON Schema is made from these models, and every report is made from them alone."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import Field

from fairquality.basics.validation import Model
from fairquality.catalog.requirements import Issuer, Statement
from fairquality.register.entries import Metadata
from fairquality.results.figures import Figure
from fairquality.results.figures import Key as Key
from fairquality.results.reasons import Reason, worded

Verdict = Literal["error", "fail", "inconclusive", "pass", "info", "not_assessed"]
Interval = tuple[float, float]
Status = Literal["measured", "declared", "missing"]
Identity = tuple[str, str | None, tuple[str, ...], str | None, tuple[tuple[str, str], ...]]
GroupKind = Literal["share", "number", "size"]
FORMAT = 2
REQUIREMENT = "requirement"
"""The measure of a result that stands for a requirement with missing evidence."""
UNJUDGED = "unjudged"
"""The measure of a result that stands for something that was given, and that no check judged."""
SEVERITY: tuple[Verdict, ...] = ("error", "fail", "inconclusive", "pass", "info", "not_assessed")


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=SEVERITY.index, default="not_assessed")


def name_of(key: Iterable[str]) -> str:
    return " / ".join(key)


class Limit(Model):
    min: float | None = None
    max: float | None = None
    judge: Literal["interval", "value"] = "value"
    source: str | None = None
    is_users: bool = Field(False, description="Whether a user set it, and not a built-in catalog.")


class Group(Model):
    key: Key
    n: int | None = Field(description="The rate's denominator, or the group's size.")
    value: float | None = None
    interval: Interval | None = None
    count: int | None = Field(None, description="The rate's numerator.")
    size: int | None = Field(None, description="The people in the group.")
    units: int | None = Field(None, description="Where a person has several rows, how many people those rows are of.")
    left_out: int | None = Field(None, description="Those of them who lack what the measure reads.")
    effective_n: float | None = Field(None, description="With weights or units, the plain sample that is as precise.")
    excluded: bool = Field(False, description="Whether the check asks to leave it out of the comparison.")
    withheld: bool = Field(False, exclude=True, description="In a report: its figures were taken out.")
    details: dict[str, Any] = {}

    @property
    def people(self) -> int | None:
        return next((count for count in (self.units, self.size, self.n) if count is not None), None)


class Rows(Model):
    used: int
    left_out: int


class Quotient(Model):
    """The A and B of a standard's measure."""

    a: int | float
    b: int | float


class Shortfall(Model):
    """Rows to collect. In a key, * is any value."""

    key: Key
    rows: int | None


class Estimate(Model):
    """One group's value in one part."""

    value: float | None
    n: float | None = Field(description="Its effective sample size.")
    interval: Interval | None = None


class Part(Model):
    """One of several gaps of which the worst is judged."""

    name: str
    value: float | None = None
    interval: Interval | None = None
    groups: tuple[Estimate, ...] = Field((), description="In the order of the result's groups.")


class Census(Model):
    """The combinations that could occur."""

    possible: int
    absent: tuple[Key, ...] = Field(description="The first of those that no row has.")


class Result(Model):
    id: str
    measure: str
    by: tuple[str, ...] = ()
    column: str | None = None
    within: dict[str, str] | None = None
    table: str | None = Field(None, description="The split, if it is not the audited table.")
    params: dict[str, Any] = {}
    own: dict[str, str] = Field({}, description="The keys of `data` that the check sets for itself.")
    title: str | None = None
    owner: str | None = None
    severity: Literal["fail", "warn"] = Field("fail", description="A warning leaves the audit's verdict alone.")
    value: float | None = None
    interval: Interval | None = None
    by_chance: float | None = None
    verdict: Verdict
    decides: bool = Field(True, description="False for an inconclusive result that does not block a pass.")
    not_covered: tuple[Key, ...] = Field((), description="The groups of such a result that were too small to judge.")
    p_value: float | None = Field(None, description="Of an undecided gap that is real, and whose value misses.")
    perfect_misses: bool = Field(False, description="Whether a perfect model would miss the limit.")
    uses: tuple[str, ...] = Field((), description="Which of the label, prediction, score and weight it read.")
    favourable: Literal["positive", "negative"] | None = Field(None, description="The good outcome, if it is known.")
    reversal: tuple[Key, Key] | None = Field(None, description="The lower and higher when pooled, which strata swap.")
    reasons: tuple[Reason, ...] = ()
    reason: str | None = Field(None, description="The reasons, in words.")
    summary: str | None = Field(None, description="The measure's own sentence about the value.")
    headline: str | None = Field(None, description="Makes it a finding of its own, even without a limit.")
    limit: Limit | None = None
    rating: str | None = Field(None, description="The band of a quality measure's value.")
    rows: Rows
    groups: tuple[Group, ...] = ()
    group_kind: GroupKind = Field("number", description="Whether a group's value is a rate, a number or its size.")
    group_value: str | None = Field(None, description="What a group's value is called, such as mean pay.")
    better: Literal["higher", "lower"] | None = Field(None, description="For a group, if the measure does not say.")
    lists_all_groups: bool = True
    part: str | None = Field(None, description="The worst of the `parts`, whose groups are listed.")
    parts: tuple[Part, ...] = ()
    quotient: Quotient | None = None
    census: Census | None = None
    rows_needed: tuple[Shortfall, ...] = ()
    withheld: bool = Field(False, exclude=True, description="In a report: its value was taken out.")
    details: dict[str, Any] = Field({}, description="The measure's own. Reports print them, and read nothing in them.")
    unprinted: tuple[str, ...] = Field((), description="The details that a figure or another field already shows.")
    figures: tuple[Figure, ...] = ()

    @property
    def identity(self) -> Identity:
        """What makes it the same result in another audit."""
        name = f"{self.measure} {self.id}" if self.is_stand_in else self.id
        return name, self.table, self.by, self.column, tuple((self.within or {}).items())

    @property
    def is_stratum(self) -> bool:
        return bool(self.within) and "*" not in (self.within or {}).values()

    @property
    def is_stand_in(self) -> bool:
        """Whether it stands for something that is missing, and not for a check."""
        return self.measure in (REQUIREMENT, UNJUDGED)

    @property
    def effect(self) -> Verdict:
        """What it counts as in the audit's verdict."""
        return "info" if self.is_warning else self.standing

    @property
    def is_warning(self) -> bool:
        return self.severity == "warn" and self.standing in ("fail", "inconclusive")

    @property
    def standing(self) -> Verdict:
        """The same, if it were not a warning."""
        if self.decides:
            return self.verdict
        compared = sum(not group.excluded for group in self.groups)
        return "pass" if 0 < len(self.not_covered) < compared else "info"

    @property
    def synthesis(self) -> str | None:
        """The name of the synthesis, for a result that compares groups through one."""
        name = self.params.get("synthesis")
        return name if isinstance(name, str) else None

    def has_reason(self, code: str) -> bool:
        return any(reason.code == code for reason in self.reasons)

    def with_reasons(self, reasons: Sequence[Reason], **changes: Any) -> Self:
        return self.model_copy(update={"reasons": tuple(reasons), "reason": worded(reasons), **changes})

    def held_back(self, reason: Reason) -> Self:
        """The result, where something outside the check keeps it from passing."""
        return self.with_reasons([reason], verdict="inconclusive", decides=True, not_covered=())

    @classmethod
    def stand_in(cls, name: str, measure: str, why: str) -> Self:
        """For something that is missing, and not for a check."""
        result = cls(id=name, measure=measure, verdict="inconclusive", rows=Rows(used=0, left_out=0))
        return result.with_reasons([Reason.of("other", text=why)])


class Item(Model):
    """One piece of a requirement's evidence."""

    name: str
    kind: Literal["check", "declaration", "table"]
    status: Status
    asks: str
    statement: Statement | None = None
    note: str | None = Field(None, description="Why it is not measured.")


class Assessment(Model):
    """A requirement, and how it stands."""

    id: str
    clause: str | None
    title: str
    text: str
    status: Status
    verdict: Verdict
    warns: bool = Field(False, description="Whether one of its checks gives a warning.")
    evidence: tuple[Item, ...]
    splits: bool
    show: Literal["groups", "columns"] | None


class Side(Model):
    rows: int
    values: tuple[str, ...] = ()


class Outcome(Model):
    """What counted as positive and as negative, or the classes."""

    definition: str
    positive: Side | None = None
    negative: Side | None = None
    classes: tuple[str, ...] = ()
    left_out: int = 0

    @property
    def is_constant(self) -> bool:
        if self.positive and self.negative:
            return not (self.positive.rows and self.negative.rows)
        return len(self.classes) < 2


class Undecided(Model):
    """The people of whom `where` is neither true nor false. They are left out."""

    rows: int
    groups: dict[str, dict[str, int]] = Field(description="By sensitive column and group.")


class BaselineRecord(Model):
    """The model whose predictions were audited in place of a real one's."""

    model: str
    columns: tuple[str, ...]
    rows: int


class Unit(Model):
    """The column whose equal values are one person."""

    column: str
    people: int
    is_guessed: bool
    placeholders: tuple[str, ...] = Field((), description="Its values that name nobody, such as N/A.")


class TableRecord(Model):
    """The table that was audited."""

    name: str
    rows: int = Field(description="Records after `where`.")
    people: int = Field(description="What the records stand for, when a `count` column is given.")
    columns: tuple[str, ...]
    fingerprint: str
    read: dict[str, Any] = Field({}, description="How the file was read.")
    undecided: Undecided | None = None
    knows_favourable: bool = Field(True, description="False if an outcome's name suggests harm, and nobody has said.")
    label: Outcome | None = None
    prediction: Outcome | None = None
    unit: Unit | None = None
    baseline: BaselineRecord | None = None
    merged: dict[str, dict[str, tuple[str, ...]]] = Field({}, description="Spellings by column and group.")
    notes: tuple[str, ...] = ()

    @property
    def undecided_rows(self) -> int:
        return self.undecided.rows if self.undecided else 0


class CatalogRecord(Model):
    names: tuple[str, ...]
    sha256: str
    resolved: dict[str, Any]
    optional: tuple[str, ...] = Field((), description="The ids of the checks from built-in catalogs.")
    amended: tuple[str, ...] = Field((), description="Those of them that the user changed.")


class AuditFile(Model):
    """One audit."""

    format: Literal[2]
    verdict: Verdict
    title: str
    created: str
    seconds: float
    suppress_below: int
    data: TableRecord
    tables: dict[str, TableRecord] = Field({}, description="The second tables, by name.")
    catalog: CatalogRecord
    plugins: dict[str, str] = Field(description="Versions, by name.")
    measures: dict[str, Metadata]
    syntheses: dict[str, Metadata]
    results: tuple[Result, ...]
    held: tuple[Result, ...] = Field((), description="Declarations that the catalog has no check for, and that hold.")
    requirements: tuple[Assessment, ...] = ()
    report: Issuer = Field(default_factory=Issuer)

    @property
    def all_results(self) -> tuple[Result, ...]:
        return (*self.results, *self.held)

    @property
    def only_warns(self) -> bool:
        """Whether its warnings are all that it has to say."""
        return self.verdict == "info" and any(result.is_warning for result in self.results)

    def judged_by(self, result: Result) -> Metadata:
        """The synthesis that gave a result its value, or else its measure."""
        return self.syntheses.get(result.synthesis or "") or self.measures[result.measure]

    def about(self, result: Result) -> TableRecord:
        """The table that a result is of."""
        return self.tables[result.table] if result.table else self.data
