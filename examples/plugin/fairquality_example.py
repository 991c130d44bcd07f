"""One entry of each kind. Use it with --plugin, or install this folder with pip."""

import fairquality as fq


@fq.measure(characteristic="balance", better="lower", range=(0, 1))
def largest_share(counts: fq.Counts, *, top: int = 1) -> float:
    """Share of the rows in the largest groups."""
    return sum(sorted(counts.n)[-top:]) / counts.n.sum()


@fq.rate(function="FN / all", wording={"event": "were wrongly given the {negative} decision"})
def missed_share(c: fq.Confusion) -> tuple[fq.Floats, fq.Floats]:
    """Is each group wrongly predicted negative equally often?"""
    return c.fn, c.all


@fq.rule(characteristic="accuracy", wording={"event": "are zero or more", "higher_is": "better"})
def not_negative(column: fq.Column) -> str:
    """Share of the values that are zero or more."""
    if column.kind != "number":
        raise fq.Lacks("a column of numbers")
    return f"{column} >= 0"


@fq.synthesis(better="lower", range=(0, 0.5))
def spread(rates: fq.Rates) -> float:
    """The standard deviation of the groups' rates."""
    return float(rates.p.std())
