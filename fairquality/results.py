"""The audit file. Its JSON Schema is made from these models, and every report is made from them alone."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from fairquality.catalog.requirements import Front, Statement
from fairquality.figures import Figure
from fairquality.figures import Key as Key
from fairquality.register.entries import Metadata
from fairquality.validation import Model

Verdict = Literal["error", "fail", "inconclusive", "pass", "info", "not_assessed"]
Interval = tuple[float, float]
Status = Literal["measured", "declared", "missing"]
Identity = tuple[str, str | None, tuple[str, ...], str | None, tuple[tuple[str, str], ...]]
REQUIREMENT = "requirement"
"""The measure of a result that stands for a requirement with missing evidence."""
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


class Group(Model):
    key: Key
    n: int | None = Field(description="The rate's denominator, or the group's size.")
    value: float | None = None
    interval: Interval | None = None
    count: int | None = Field(None, description="The rate's numerator.")
    size: int | None = Field(None, description="The people in the group.")
    effective_n: float | None = Field(None, description="With weights, the plain sample that would be as precise.")
    details: dict[str, Any] = {}


class Rows(Model):
    used: int
    left_out: int


class Result(Model):
    id: str
    measure: str
    by: tuple[str, ...] = ()
    column: str | None = None
    within: dict[str, str] | None = None
    table: str | None = Field(None, description="The split, if it is not the audited table.")
    params: dict[str, Any] = {}
    value: float | None = None
    interval: Interval | None = None
    by_chance: float | None = None
    verdict: Verdict
    reason: str | None = None
    summary: str | None = Field(None, description="The measure's own sentence about the value.")
    headline: str | None = Field(None, description="Makes it a finding of its own, even without a limit.")
    limit: Limit | None = None
    rating: str | None = Field(None, description="The band of a quality measure's value.")
    rows: Rows
    groups: tuple[Group, ...] = ()
    details: dict[str, Any] = {}
    figures: tuple[Figure, ...] = ()

    @property
    def identity(self) -> Identity:
        """What makes it the same result in another audit."""
        name = self.id if self.measure != REQUIREMENT else f"{REQUIREMENT} {self.id}"
        return name, self.table, self.by, self.column, tuple((self.within or {}).items())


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


class BaselineRecord(Model):
    """The model whose predictions were audited in place of a real one's."""

    model: str
    columns: tuple[str, ...]
    rows: int


class About(Model):
    """The table that was audited."""

    name: str
    rows: int = Field(description="Records after `where`.")
    people: int = Field(description="What the records stand for, when a `count` column is given.")
    columns: tuple[str, ...]
    fingerprint: str
    read: dict[str, Any] = Field({}, description="How the file was read.")
    label: Outcome | None = None
    prediction: Outcome | None = None
    baseline: BaselineRecord | None = None
    merged: dict[str, dict[str, tuple[str, ...]]] = Field({}, description="Spellings by column and group.")
    notes: tuple[str, ...] = ()


class CatalogRecord(Model):
    names: tuple[str, ...]
    sha256: str
    resolved: dict[str, Any]
    optional: tuple[str, ...] = Field((), description="The ids of the checks from built-in catalogs.")


class Record(Model):
    """One audit."""

    format: Literal[1]
    verdict: Verdict
    title: str
    created: str
    seconds: float
    suppress_below: int
    data: About
    tables: dict[str, About] = Field({}, description="The second tables, by name.")
    catalog: CatalogRecord
    plugins: dict[str, str] = Field(description="Versions, by name.")
    measures: dict[str, Metadata]
    syntheses: dict[str, Metadata]
    results: tuple[Result, ...]
    requirements: tuple[Assessment, ...] = ()
    report: Front = Field(default_factory=Front)
