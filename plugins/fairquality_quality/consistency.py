"""Do the records agree with each other, with other tables and with the rules?"""

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import about, all_of, keys, listing, matches, single_records

MEND = "Correct the records that break the rule (--failures lists them), or correct the rule."
DUPLICATES = "Find out whether the repeated records are one case entered twice."


@fq.rule(**about("obey the rule", MEND))
def semantic_consistency(table: fq.Table, *, rule: str) -> str:
    """The share of records that obey a `rule`."""
    return rule


@fq.rule(**about("meet the requirement", MEND))
def regulatory_compliance(table: fq.Table, *, rule: str, regulation: str) -> str:
    """The share of records that obey a `rule` which you derive from a named `regulation`."""
    return rule


@fq.rule(
    enforces="references",
    **about("refer to a record that exists", "Add the records referred to, or correct the references."),
)
def referential_integrity(column: fq.Column) -> tk.Rule:
    """The share of references that are found in the table and column that the column `references`."""
    if not column.declared.references:
        raise fq.Lacks("a column with a declared reference")
    table, _, target = column.declared.references.partition(".")
    return f"FOUND({tk.literal(table)}, {column}, {tk.literal(target)})", f"{column} IS NOT NULL"


@fq.rule(enforces=["format", "pattern"], **about("have the column's format", "Write each column in one format."))
def format_consistency(column: fq.Column, *, declared_only: bool = False) -> str:
    """The share of values that match the declared `pattern` and `format`.

    Where neither is declared, dates are held to their commonest format, unless `declared_only` is set.
    """
    declared = column.declared
    conditions = [matches(column, declared.pattern)] if declared.pattern else []
    if declared.format:  # 01/25/2024 has the shape of %d/%m/%Y, but is no such date
        conditions.append(f"TIMESTAMP({column}) IS NOT NULL")
    if declared.format or not (conditions or declared_only or column.kind != "date"):
        shape = None if column.storage == "date" else column.date_pattern
        conditions.append(matches(column, shape) if shape else f"TIMESTAMP({column}) IS NOT NULL")
    if not conditions:
        raise fq.Lacks("a column with a declared format or pattern" + ("" if declared_only else ", or of dates"))
    return all_of(conditions)


@fq.rule(
    title="Impossible combinations",
    characteristic="consistency",
    function="records with a combination that is declared impossible / records",
    enforces="impossible",
    **about("have a combination that is declared impossible", MEND, bad=True),
)
async def impossible_combinations(table: fq.Table) -> str:
    """The share of records whose values are a combination that is declared `impossible`."""
    if not table.data.impossible:
        raise fq.Lacks("a combination declared as impossible")
    conditions = [
        all_of(await fq.together(table.column(name).among(values) for name, values in combination.items()))
        for combination in filter(None, table.data.impossible)
    ]
    return " OR ".join(f"COALESCE({condition}, FALSE)" for condition in conditions)


@fq.rule(enforces="unique", **about("repeat an earlier value", DUPLICATES, bad=True))
def duplicate_values(column: fq.Column) -> tk.Rule:
    """The share of values that repeat an earlier one, in a column that is declared `unique` or named by the check."""
    single_records(column)
    if not (column.named or column.declared.unique):
        raise fq.Lacks("a column declared as unique")
    return f"REPEATS({column})", f"{column} IS NOT NULL"


@fq.rule(
    title="Duplicate keys",
    characteristic="consistency",
    function="records whose key repeats an earlier one / records with a key",
    enforces="key",
    **about("repeat an earlier key", DUPLICATES, bad=True),
)
def duplicate_keys(table: fq.Table) -> tk.Rule:
    """The share of records whose `key` columns together repeat an earlier record's."""
    single_records(table)
    if not keys(table):
        raise fq.Lacks("a column declared as key")
    return f"REPEATS({listing(keys(table))})", all_of(f"{column} IS NOT NULL" for column in keys(table))


@fq.rule(**about("repeat an earlier record", DUPLICATES, bad=True))
def duplicate_records(table: fq.Table, *, columns: fq.Texts = ()) -> str:
    """The share of records that equal an earlier one in every column, or in `columns`. k equal rows count k − 1."""
    single_records(table)
    return f"REPEATS({listing(list(map(table.column, columns)) or table.columns)})"


@fq.measure(**about(advice=DUPLICATES, bad=True))
async def duplicate_space(table: fq.Table) -> fq.Value:
    """The share of the table's characters that are in repeated records."""
    single_records(table)
    lengths = [f"LENGTH(TEXT({column}))" for column in table.columns]
    tally = await table.tally(split=[f"REPEATS({listing(table.columns)})"], sums=lengths)
    repeated = tally.split[0].to_numpy()
    return fq.Value.ratio(round(sum(s[repeated].sum() for s in tally.sums)), round(sum(s.sum() for s in tally.sums)))


@fq.rule(**about("are singled out", "Coarsen or remove the columns that single people out.", bad=True))
def identifiability(table: fq.Table, *, columns: fq.Texts = ()) -> str:
    """The share of records that `columns`, else the sensitive columns, single out. Bins are not applied."""
    chosen = list(map(table.column, columns)) or table.sensitive
    if not chosen:
        raise fq.Lacks("`columns`, or sensitive columns")
    return f"ALIKE({listing(chosen)}) = 1"
