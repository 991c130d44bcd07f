"""Are the values right, precise, credible and legible?"""

from typing import Annotated, Literal

from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_quality.declarations import (
    about,
    all_of,
    in_range,
    keys,
    listing,
    one_of,
    single_records,
    stated,
    well_formed,
)

CORRECT = "Correct the values at their source (--failures lists the rows), or correct the declaration."


@fq.rule(enforces=["type", "values", "pattern", "min_length", "max_length"], **about("have a valid value", CORRECT))
def syntactic_accuracy(column: fq.Column) -> str:
    """The share of values that fit the column's declared type, values, pattern and length."""
    if not well_formed(column):
        raise fq.Lacks("a column with a declared type, values or pattern")
    return all_of(well_formed(column))


@fq.rule(**about("agree with the trusted table", CORRECT))
async def semantic_accuracy(column: fq.Column, *, table: str = "trusted", key: fq.Texts = ()) -> tk.Rule:
    """The share of values that equal those of a trusted second table, in the records that it holds.

    Records are matched on `key`, else on the declared key.
    """
    other, on = column.other(table), list(map(column.column, key)) or keys(column)
    if not on:
        raise fq.Lacks("a `key`")
    if column.name in (c.name for c in on) or column.name.lower() not in (c.name.lower() for c in other.columns):
        raise fq.Lacks(f"a column that '{table}' has too, beside the key")
    theirs = [other.column(c.name) for c in on]
    [repeated] = await other.count(f"REPEATS({listing(theirs)}) AND {all_of(f'{c} IS NOT NULL' for c in theirs)}")
    if repeated:
        raise fq.Undefined(f"The key repeats in {repeated:,} rows of '{table}', so the true value is not known.")
    pairs = listing(f"{c}, {tk.literal(c.name)}" for c in [*on, column])
    agrees = f"AGREES({tk.literal(table)}, {pairs})"
    return agrees, all_of([f"{agrees} IS NOT NULL", *(f"{c} IS NOT NULL" for c in on)])


@fq.rule(**about("are outliers", "Look at the outliers: each is an error or a rare case.", bad=True))
async def outliers(
    column: fq.Column, *, method: Literal["iqr", "mad"] = "iqr", k: Annotated[float, Field(gt=0)] | None = None
) -> tk.Rule:
    """The share of numbers over k (1.5) interquartile ranges outside the quartiles.

    With the method mad, it is over k (3) scaled median absolute deviations from the median.
    """
    if column.kind != "number" or column.declared.values or column.declared.key:
        raise fq.Lacks("a column of measurements")
    single_records(column)
    number = f"NUMBER({column})"
    low, median, high = await column.select(*(f"QUANTILE({number}, {q})" for q in (0.25, 0.5, 0.75)))
    if median is None:
        raise fq.Undefined("The column holds no numbers.")
    reach = (k or 1.5) * (high - low)
    if method == "mad":
        [deviation] = await column.select(f"QUANTILE(ABS({number} - ({median!r})), 0.5)")
        low, high, reach = median, median, (k or 3) * 1.4826 * deviation
    if not reach:
        raise fq.Undefined("Most of the values are equal, so there is no spread to judge outliers by.")
    return f"{number} < {low - reach!r} OR {number} > {high + reach!r}", f"{number} IS NOT NULL"


@fq.rule(enforces=["min", "max"], **about("are in range", CORRECT))
def range_accuracy(column: fq.Column) -> str:
    """The share of values between the column's declared `min` and `max`."""
    if not in_range(column):
        raise fq.Lacks("a column with a declared min or max")
    return all_of(in_range(column))


@fq.rule(**about("have an acceptable value", CORRECT))
def feature_effectiveness(column: fq.Column) -> str:
    """The share of all records whose value is there, and meets everything declared for the column."""
    conditions = well_formed(column) + in_range(column)
    if not conditions:
        raise fq.Lacks("a column with a declared type, values or range")
    return f"COALESCE({all_of(conditions)}, FALSE)"


@fq.rule(enforces="precision", **about("have the declared precision", CORRECT))
def value_precision(column: fq.Column, *, digits: Literal["at_most", "exactly"] = "at_most") -> str:
    """The share of numbers with no more decimals than the declared `precision`, or with exactly as many as typed."""
    places, number = stated(column).precision, f"NUMBER({column})"
    if places is None:
        raise fq.Lacks("a column with a declared precision")
    if digits == "at_most":
        scaled = f"{number} * 1e{places}"
        return f"{scaled} = FLOOR({scaled} + 0.5)"
    if column.storage != "text":
        raise fq.Lacks("a column stored as text, since stored numbers lose their trailing zeros")
    ending = rf"[.,]\d{{{places}}}\s*$" if places else r"^[^.,]*$"
    return f"{number} IS NOT NULL AND TEXT({column}) ~ '{ending}'"


@fq.rule(**about("come from a trusted source", "Check the other sources, or leave their records out."))
def source_credibility(column: fq.Column, *, trusted: fq.Texts) -> str:
    """The share of records whose source, in the check's column, is on the `trusted` list."""
    if not (column.named and trusted):
        raise fq.Lacks("the `column` that names each record's source, and `trusted` sources")
    return one_of(column, trusted)


@fq.rule(**about("are written in known symbols", "Find where the text was decoded wrongly."))
def symbols_understandability(column: fq.Column, *, symbols: str | None = None) -> str:
    """The share of texts with no control characters and no marks of a wrong encoding.

    `symbols`, such as "A-Za-z0-9 ", lists the only characters that are known.
    """
    if column.kind != "text" and not column.named:
        raise fq.Lacks("a column of text")
    garbled = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffd]|[ÃÂ][\xa0-\xbf]|â€"
    return f"NOT TEXT({column}) ~ {tk.literal(f'[^{symbols}]' if symbols else garbled)}"
