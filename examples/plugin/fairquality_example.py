"""One entry of each kind. Use it with --plugin, or install this folder with pip."""

import tomllib
from pathlib import Path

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


@fq.synthesis(better="lower", range=(0, None))
def spread(estimates: fq.Estimates) -> float:
    """The standard deviation of the groups' values."""
    return float(estimates.p.std())


@fq.statistic(better="higher", range=(-1, 1), phrase="informedness")
def informedness(c: fq.Confusion) -> fq.Floats:
    """Is the true-positive rate less the false-positive rate the same in each group?"""
    return c.tp / (c.tp + c.fn) - c.fp / (c.fp + c.tn)


class Step(fq.ColumnKeys):
    multiple_of: float | None = None


@fq.rule(characteristic="accuracy", enforces="multiple_of", wording={"event": "are a multiple of their step"})
def on_step(column: fq.Column) -> str:
    """Share of the values that are a multiple of the column's `multiple_of`."""
    if not column.declared.multiple_of:
        raise fq.Lacks("a column with a declared multiple_of")
    return f"{column} % {column.declared.multiple_of} = 0"


@fq.measure(characteristic="balance", better="lower", range=(0, 1))
def majority(counts: fq.Counts) -> fq.Value:
    """Share of the rows in the largest group. It is a finding if that is over two thirds."""
    shares = counts.n / counts.n.sum()
    dots = [
        fq.Dot(name=fq.name_of(key), value=share, reveals=[key]) for key, share in zip(counts.keys, shares, strict=True)
    ]
    return fq.Value(
        shares.max(),
        headline="One group dominates the table" if shares.max() > 2 / 3 else None,
        summary=f"The largest group has {shares.max():.0%} of the rows.",
        figures=[fq.Dots(title="Share of the rows in each group", items=dots, axis=(0, 1))],
    )


@fq.source(".toml")
def toml(path: Path, read: object) -> dict[str, list[object]]:
    """A TOML file with a [[row]] table for each record."""
    rows = tomllib.loads(path.read_text("utf-8"))["row"]
    return {name: [row.get(name) for row in rows] for name in dict.fromkeys(name for row in rows for name in row)}
