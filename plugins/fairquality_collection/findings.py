"""A simulation's report: which strategy did best, at what cost, and the paper's figures."""

from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_collection.simulation import SETTINGS

LAST_DAYS = 5
MOST_DRAWN = 40
FIGURES = {
    "alert_share": "Share of the labelling",
    "ofr": "Observed rate (OFR) and true rate",
    "rpp": "Predicted positive (RPP)",
    "fpr": "False-positive rate",
    "fnr": "False-negative rate",
    "fdr": "False-discovery rate",
    "for": "False-omission rate",
    "accuracy": "Accuracy",
}


def summary(table: pl.DataFrame) -> pl.DataFrame:
    """For each setting and strategy, means over the repeats. Rates are of the last five days, and `caught` of all."""
    run, late = [*SETTINGS, "strategy"], pl.col("day") > pl.col("day").max() - LAST_DAYS
    groups = table.group_by(*run, "repeat", "group", maintain_order=True).agg(
        pl.col("fnr", "fpr").filter(late).mean(),
        pl.col("caught").sum(),
        caught_late=pl.col("caught").filter(late).sum(),
    )
    repeats = groups.group_by(*run, "repeat", maintain_order=True).agg(
        pl.col("caught", "caught_late").sum(),
        gap=pl.col("fnr").max() - pl.col("fnr").min(),
        worst_fnr=pl.col("fnr").max(),
        worst_fpr=pl.col("fpr").max(),
    )
    return repeats.group_by(run, maintain_order=True).agg(pl.exclude("repeat").mean())


def _setting(row: dict[str, Any]) -> str:
    noise = f", {row['label_noise']:.0%} wrong labels" if row["label_noise"] else ""
    rates = f"{100 * row['alert_rate']:g}% labelled, {row['exploratory_rate']:.0%} of it exploration"
    return f"{row['model']}, from {row['initial_rates']}, {rates}{noise}"


def _best(rows: pl.DataFrame) -> str:
    best, most = (
        rows.sort(key, maintain_order=True).row(0, named=True) for key in (["gap", "worst_fnr"], -pl.col("caught"))
    )
    if len(rows) == 1:
        return (
            f"With {best['strategy']}, the gap between groups in missed positives is {100 * best['gap']:.1f} points, "
            f"and {best['caught']:,.0f} are caught."
        )
    rival = f"against {most['caught']:,.0f} for {most['strategy']}, whose gap is {100 * most['gap']:.1f} points"
    return (
        f"The smallest gap between groups in missed positives is that of {best['strategy']}: "
        f"{100 * best['gap']:.1f} points. "
        f"It catches {best['caught']:,.0f}, {'which no other beats' if best['caught'] == most['caught'] else rival}. "
        f"In the worst-served groups it misses {best['worst_fnr']:.0%} of positives, "
        f"and flags {best['worst_fpr']:.1%} of negatives."
    )


def _lines(table: pl.DataFrame, x: str, x_label: str) -> Iterator[fq.Lines]:
    for name, title in FIGURES.items():
        value = (
            pl.col(name).mean().round(4).alias("y"),
            *(pl.col(name).quantile(q, "linear").round(4).alias(end) for q, end in ((0.05, "low"), (0.95, "high"))),
        )
        points = table.group_by("group", x).agg(*value, pl.col("tfr").mean()).sort("group", x)
        lines = [
            fq.Line(name=group, x=own[x].to_list(), **own.select("y", "low", "high").to_dict(as_series=False))
            for (group,), own in points.partition_by("group", as_dict=True).items()
        ]
        if name == "ofr":
            true = points.group_by(x).agg(pl.col("tfr").mean().round(4)).sort(x)
            lines.append(fq.Line(name="True rate", x=true[x].to_list(), y=true["tfr"].to_list()))
        yield fq.Lines(title=title, x_label=x_label, items=tuple(lines))


def _sweeps(table: pl.DataFrame) -> Iterator[fq.Section]:
    """The first day, against the initial rate of each group that has several."""
    first = table.filter(day=1, strategy=table["strategy"][0], label_noise=table["label_noise"][0])
    for (model, group), own in first.partition_by("model", "group", as_dict=True).items():
        if own["initial_rate"].n_unique() > 1:
            rates = own.select("initial_rates", swept="initial_rate").unique()
            figures = _lines(
                first.filter(model=model).join(rates, "initial_rates"), "swept", f"Initial rate of {group}"
            )
            yield fq.Section(
                title=f"The first day against the initial rate of {group}: {model}", figures=tuple(figures)
            )


def page_of(table: pl.DataFrame, notes: Sequence[str]) -> fq.Page:
    # One day alone is a point of a sweep, not a loop.
    loops = table.filter(pl.col("day").max().over(SETTINGS) == table["day"].max())
    settings, comparisons = summary(loops).partition_by(SETTINGS), []
    header = "Strategy", "Gap in FNR", "Worst FNR", "Worst FPR", "Caught"
    for rows in settings:
        cells = (
            (r["strategy"], *(f"{r[name]:.3f}" for name in ("gap", "worst_fnr", "worst_fpr")), f"{r['caught']:,.0f}")
            for r in rows.iter_rows(named=True)
        )
        title = f"{_setting(rows.row(0, named=True))}. {_best(rows)}"
        comparisons.append(fq.Listing(title=title, header=header, items=tuple(fq.Row(cells=row) for row in cells)))
    how = (
        f"Figures are means of {table['repeat'].n_unique()} repeats, and bands hold the middle 90% of them. "
        f"The tables' rates are of the last {LAST_DAYS} days, at a threshold of 0.5. Caught is of all days."
    )
    runs = loops.partition_by(*SETTINGS, "strategy")
    sections = [
        fq.Section(title="Strategies compared", text=(*notes, how), figures=tuple(comparisons)),
        *_sweeps(table),
        *(
            fq.Section(
                title=f"{run['strategy'][0]}: {_setting(run.row(0, named=True))}",
                figures=tuple(_lines(run, "day", "Day")),
            )
            for run in runs[:MOST_DRAWN]
        ),
        *[fq.Section(title="Not drawn", text=(f"The CSV has {len(runs) - MOST_DRAWN} more.",))]
        * (len(runs) > MOST_DRAWN),
    ]
    last = max(settings, key=len)
    more = f" The tables have {tk.wording.counted(len(settings) - 1, 'other setting')}." if len(settings) > 1 else ""
    conclusion = f"Setting: {_setting(last.row(0, named=True))}. {_best(last)}{more}"
    return fq.Page(title="Selection bias over time", conclusion=conclusion, sections=tuple(sections))
