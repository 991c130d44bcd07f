"""What a compliance catalog adds: requirements, people's answers to them, and who stands behind the report."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from fairquality.basics.validation import Model, Texts

EXCLUSIONS = "exclusions"
"""The declaration that says why groups were left out of a comparison."""
_PLACEHOLDERS = ("", "todo", "to do", "tbd", "tbc", "fixme", "xxx")


class Requirement(Model):
    """One clause of a law or policy, and the evidence that it needs. Checks are named by id."""

    id: str
    title: str
    clause: str | None = None
    text: str = ""
    checks: Texts = Field((), description="Each must be assessed.")
    any_of: Texts = Field((), description="One must be assessed, on one table at least.")
    optional: Texts = Field((), description="They count when they can be assessed.")
    declarations: dict[str, str] = Field({}, description="Questions to answer, by name.")
    dates: dict[str, str] = Field({}, description="Questions to answer with a date, by name.")
    tables: Texts = Field((), description="Second tables that must be given.")
    splits: bool = Field(False, description="Run its checks on each split too.")
    min_sensitive: int = Field(0, ge=0, description="The sensitive columns that must be named.")
    exclusions_under: float | None = Field(None, description="Only smaller shares may be left out, with a reason.")
    show: Literal["groups", "columns"] | None = Field(None, description="Print its results as tables.")

    @property
    def all_checks(self) -> tuple[str, ...]:
        return (*self.checks, *self.any_of, *self.optional)


class Statement(Model):
    """A person's answer. Plain text will do."""

    text: str | None = None
    by: str | None = None
    date: datetime.date | None = None

    @property
    def is_given(self) -> bool:
        return (self.text or "").strip(" \t\n.?…-<>[]").lower() not in _PLACEHOLDERS


def _as_mapping(value: Any) -> Any:
    return value if isinstance(value, dict | Statement) else {"text": None if value is None else str(value)}


Answer = Annotated[Statement, BeforeValidator(_as_mapping, json_schema_input_type=Statement | str | None)]


class Issuer(Model):
    """Who stands behind a report."""

    organisation: str | None = None
    evaluators: Texts = ()
    signatures: Texts = Field((), description="The roles that sign it.")
    notice: str | None = Field(None, description="What a reader must know, on page one.")
