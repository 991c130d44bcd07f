"""The `simulate` and `collect` commands."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import fairquality as fq
from fairquality.commands import (
    Force,
    Ignored,
    Missing,
    Outcome,
    Outputs,
    Plugins,
    Sensitive,
    check_outputs,
    progress_bar,
    say,
    with_read_options,
)

Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]


@with_read_options
def simulate(
    data: Annotated[str | None, Argument(metavar="[DATA]", help="A labelled table. Else a synthetic stand-in.")] = None,
    sensitive: Sensitive = None,
    label: Outcome = None,
    ignore: Ignored = None,
    where: Annotated[str | None, Option(metavar="CONDITION", help="Use only these rows.")] = None,
    missing: Missing = None,
    population_rate: Annotated[float | None, Option(metavar="RATE", help="Each group's true rate (0.1).")] = None,
    initial_rate: Annotated[list[str] | None, Option(metavar="GROUP=RATE", help="Observed at the start.")] = None,
    alert_rate: Annotated[list[float] | None, Option(metavar="RATE", help="The share labelled (0.05).")] = None,
    exploratory_rate: Annotated[list[float] | None, Option(metavar="RATE", help="Its exploring part (0.5).")] = None,
    label_noise: Annotated[list[float] | None, Option(metavar="RATE", help="The share of wrong labels (0).")] = None,
    strategy: Annotated[list[str] | None, Option(metavar="NAME", help="none, random, uncertainty, corrected.")] = None,
    model: Annotated[list[str] | None, Option(metavar="NAME", help="logistic (the default) or forest.")] = None,
    initial_rows: Annotated[int | None, Option(metavar="N", help="6,500 by default.")] = None,
    daily_rows: Annotated[int | None, Option(metavar="N", help="3,340 by default.")] = None,
    days: Annotated[int | None, Option(metavar="N", help="25 by default.")] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="10 by default.")] = None,
    seed: Seed = 0,
    workers: Annotated[int | None, Option(metavar="N", help="Processes. They do not change the result.")] = None,
    paper: Annotated[bool, Option("--paper", help="Run both of the paper's experiments, with both models.")] = False,
    output: Outputs = None,
    plugin: Plugins = None,
    force: Force = False,
    *,
    read: dict[str, Any],
) -> None:
    """Simulate a model that learns from what it chose to have labelled. Repeat an option to make a grid."""
    options = {
        name: value for name, value in locals().items() if name not in ("data", "paper", "output", "plugin", "force")
    }
    from fairquality_collection import paper as published
    from fairquality_collection import simulation

    check_outputs(output or [], ["csv", "html", "md", "pdf"], filter(None, [data, *(plugin or ())]))
    options |= {"initial_rate": _by_group(initial_rate or []), "read": read or None} | (
        {} if data else published.STAND_IN
    )
    with progress_bar("Simulating") as progress:
        run = published.experiments if paper else simulation.simulate
        found = run(data or published.stand_in(), plugins=plugin or (), progress=progress, **options)
    found = found if data else simulation.Simulation(found.table, ("The data is synthetic.", *found.notes))
    for path in output or ():
        found.save(path, force=force)
    say(*found.notes, found.page.conclusion, *(f"Wrote {path}" for path in output or ()))


def _by_group(given: list[str]) -> dict[str, list[str]]:
    rates: dict[str, list[str]] = {}
    for group, _, rate in (text.rpartition("=") for text in given):
        if not group:
            raise fq.InputError("Write --initial-rate GROUP=RATE, such as M=0.3.")
        rates.setdefault(group, []).append(rate)
    return rates


@with_read_options
def collect(
    labelled: Annotated[str, Argument(metavar="LABELLED", help="The rows labelled so far.")],
    pool: Annotated[str, Argument(metavar="POOL", help="The rows that could be labelled.")],
    label: Annotated[str, Option(metavar="OUTCOME", help="A column of 0/1, true/false or yes/no, or a condition.")],
    budget: Annotated[int, Option(metavar="N", help="The rows to pick. 0 gives only estimates and weights.")],
    id: Annotated[str, Option("--id", metavar="COLUMN", help="What tells rows apart, in both tables.")] = "id",
    sensitive: Sensitive = None,
    score: Annotated[str | None, Option(metavar="COLUMN", help="Your own scores. Else a model is fitted.")] = None,
    strategy: Annotated[str | None, Option(metavar="NAME", help="corrected with -s, else uncertainty.")] = None,
    exploratory_rate: Annotated[float, Option(metavar="RATE", help="The share of the budget that explores.")] = 0.5,
    model: Annotated[str, Option(metavar="NAME", help="logistic or forest.")] = "logistic",
    ignore: Ignored = None,
    missing: Missing = None,
    seed: Seed = 0,
    log: Annotated[Path, Option(metavar="FILE.json", help="Keep it from round to round.")] = Path(
        "collection-log.json"
    ),
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE.csv", help="The rows to label.")] = None,
    weights: Annotated[Path | None, Option(metavar="FILE.csv", help="Write the training weights.")] = None,
    plugin: Plugins = None,
    force: Force = False,
    *,
    read: dict[str, Any],
) -> None:
    """Choose the rows to label next, and estimate each group's true rate."""
    options: dict[str, Any] = {name: value for name, value in locals().items() if name != "plugin"}
    from fairquality import toolkit as tk
    from fairquality_collection import collecting

    if budget and not output:
        raise fq.InputError("Name a file for the rows to label, with -o FILE.csv.")
    check_outputs(list(filter(None, [output, weights])), ["csv"], plugin or ())
    with progress_bar("Choosing"):
        options["read"] = read or None
        found = collecting.collect(**options, plugins=plugin or ())
    w, alerts = tk.wording, int((found.picks["reason"] == "alert").sum())
    picked = f"Picked {w.counted(len(found.picks), 'row')} with {found.strategy}, {alerts:,} of them as alerts."
    say(*found.notes, f"{picked} The pool has no more." if len(found.picks) < budget else picked)
    if found.shifts:
        say("Log-odds were shifted: " + tk.listed((f"{name} {shift:+.2f}" for name, shift in found.shifts.items()), 20))
    elif found.strategy == "corrected":
        say("No score was shifted. That takes a gap between groups with 20 earlier labels of each kind, and scores.")
    for e in found.estimates:
        rate = f"unknown, since {e.reason}" if e.reason else f"{w.percent(e.rate, 1)} ({w.span(e.interval, w.percent)})"
        say(f"True rate of {e.group}: {rate}.")
    for path in filter(None, (output, weights, log) if len(found.picks) else [weights]):
        say(f"Wrote {path}")
