"""The measures that no table can answer. A person declares their A and B in the catalog's `evidence`."""

from collections.abc import Iterator
from datetime import date

from pydantic import AliasChoices, Field

import fairquality as fq
from fairquality import toolkit as tk


class Evidence(tk.Model):
    """A and B of a measure that cannot be computed from a table."""

    a: float = Field(ge=0, validation_alias=AliasChoices("a", "A"))
    b: float = Field(ge=0, validation_alias=AliasChoices("b", "B"))
    by: str = Field(description="Who declared them.")
    date: date
    source: str = Field(description="The record or document that they rest on.")


class EvidenceSection(fq.CatalogKeys):
    evidence: dict[str, Evidence] = Field({}, description="By the measure's ID or name.")

    def unjudged(self, assessed: set[str], register: fq.Register) -> Iterator[tuple[str, str]]:
        for key in self.evidence:
            if register.measures[key].meta.source != "declared":
                raise fq.InputError(f"{key} is computed from the table, so it takes no evidence.")
            if register.measures[key].name not in assessed:
                yield f"evidence.{key}", f"There is evidence for {key}, but no check of that measure."


def declared(entry: tk.Standard) -> tk.Measure:
    is_share = entry.x != "A − B"

    def from_evidence(table: fq.Table) -> fq.Value:
        names = entry.id.lower(), entry.name
        found = [
            evidence
            for key, evidence in table.catalog.of(EvidenceSection).evidence.items()
            if key.strip().lower() in names
        ]
        if not found:
            raise fq.Lacks("a declaration under `evidence`")
        if len(found) > 1 or (is_share and found[0].a > found[0].b):
            raise fq.InputError(f"The evidence for {entry.id} should be given once, with A no greater than B.")
        [evidence] = found
        summary = f"Declared, not measured: by {evidence.by} on {evidence.date}, from {evidence.source}."
        rows = tk.Rows(used=0, left_out=0)
        if is_share:
            return fq.Value.ratio(evidence.a, evidence.b, complement=entry.x == "1 − A / B", summary=summary, rows=rows)
        terms = tk.Quotient(a=evidence.a, b=evidence.b)
        return fq.Value(
            terms.a - terms.b, summary=summary, rows=rows, quotient=terms, details=dict(terms), unprinted=["a", "b"]
        )

    return fq.measure(
        **entry.about,
        description=f"Compares {entry.a} with {entry.b}, as a person declares them.",
        range=(0, 1) if is_share else (None, None),
        target_entities="the system and processes around the data",
        method="Declared, not measured.",
    )(from_evidence)
