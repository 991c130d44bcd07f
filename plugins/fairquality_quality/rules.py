"""Row rules."""

import fairquality as fq


@fq.rule(
    id="Com-I-2",
    characteristic="completeness",
    function="A / B: filled cells / records",
    wording={"event": "have a value", "higher_is": "better"},
    advice="Fill the gaps at their source, or record why they are there.",
)
def attribute_completeness(column: fq.Column) -> str:
    """The share of records that have a value in a column."""
    return f"{column} IS NOT NULL"


@fq.rule(
    id="Con-I-6",
    characteristic="consistency",
    function="A / B: records that obey the rule / records that it applies to",
    wording={"event": "obey the rule", "higher_is": "better"},
    advice="Correct the records that break the rule, or correct the rule.",
)
def semantic_consistency(table: fq.Table, *, rule: str) -> str:
    """The share of records that obey a rule."""
    return rule
