"""Entries of a standard, each bound by name to the measure that computes it."""

from dataclasses import replace
from typing import Any, Literal

from fairquality.basics.validation import Model
from fairquality.register.entries import Measure, Metadata


class Standard(Model):
    """What a standard says of one measure."""

    standard: str
    id: str
    name: str
    title: str
    characteristic: str
    x: str = "A / B"
    a: str | None = None
    b: str | None = None
    better: Literal["higher", "lower"] | None = "higher"
    source: Literal["table", "table and rules", "metadata", "declared"]
    basis: Literal["corroborated", "interpreted"] = "interpreted"
    change: str | None = None
    """How and why our computation departs from the function."""
    computed_by: str | None = None
    """The measure's name, if it is not `name`."""

    @property
    def about(self) -> dict[str, Any]:
        """The entry as metadata."""
        terms = f", where A is {self.a} and B is {self.b}" if self.a else ""
        return self.model_dump(exclude={"x", "a", "b", "computed_by"}) | {"function": self.x + terms}

    def bound_to(self, measure: Measure) -> Measure:
        own = measure.meta.model_dump() | ({"aliases": ()} if self.computed_by else {})
        return replace(measure, meta=Metadata.model_validate(own | self.about))
