"""The measures that no table can answer. A person declares their A and B in the catalog's `evidence`."""

import fairquality as fq


def declared(entry: fq.Standard) -> fq.Measure:
    is_share = entry.x != "A − B"

    def from_evidence(table: fq.Table) -> fq.Value:
        names = entry.id.lower(), entry.name
        found = [evidence for key, evidence in table.catalog.evidence.items() if key.strip().lower() in names]
        if not found:
            raise fq.Lacks("a declaration under `evidence`")
        if len(found) > 1 or (is_share and found[0].a > found[0].b):
            raise fq.InputError(f"The evidence for {entry.id} should be given once, with A no greater than B.")
        [evidence] = found
        summary = f"Declared, not measured: by {evidence.by} on {evidence.date}, from {evidence.source}."
        rows = fq.Rows(used=0, left_out=0)
        if is_share:
            return fq.Value.ratio(evidence.a, evidence.b, complement=entry.x == "1 − A / B", summary=summary, rows=rows)
        return fq.Value(evidence.a - evidence.b, summary=summary, rows=rows, details={"a": evidence.a, "b": evidence.b})

    return fq.measure(
        **entry.about,
        description=f"Compares {entry.a} with {entry.b}, as a person declares them.",
        range=(0, 1) if is_share else (None, None),
        target_entities="the system and processes around the data",
        method="Declared, not measured.",
    )(from_evidence)
