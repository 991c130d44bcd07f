"""The feedback loop: a model picks what gets labelled, and is retrained each day on what it picked."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import polars as pl
from pydantic import BeforeValidator, Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_collection.learning import Learner, encoder_of
from fairquality_collection.strategy import Labelled, Strategy, pick, shifted, strategies
from fairquality_collection.world import draw

SETTINGS = ("model", "initial_rates", "label_noise", "alert_rate", "exploratory_rate")
MOST_GROUPS = 100
MOST_CELLS = 1_000_000_000
Rate = Annotated[float, Field(ge=0, le=1)]
_Many = BeforeValidator(lambda value: list(dict.fromkeys(value)) if isinstance(value, list | tuple) else [value])
Rates = Annotated[tuple[Rate, ...], _Many, Field(min_length=1)]


class Settings(tk.Model):
    """The defaults are the paper's. Each list adds a dimension to the grid."""

    population_rate: float = Field(0.1, gt=0, lt=1)
    initial_rate: dict[str, Rates] = {}
    alert_rate: Annotated[tuple[Annotated[float, Field(gt=0, le=1)], ...], _Many] = (0.05,)
    exploratory_rate: Rates = (0.5,)
    label_noise: Rates = (0,)
    strategy: Annotated[tuple[str, ...], _Many] = ("none", "random", "uncertainty", "corrected")
    model: Annotated[tuple[Any, ...], _Many] = ("logistic",)
    initial_rows: int = Field(6500, ge=10, le=10_000_000)
    daily_rows: int = Field(3340, ge=10, le=10_000_000)
    days: int = Field(25, ge=1, le=10_000)
    repeats: int = Field(10, ge=1, le=10_000)
    seed: int = Field(0, ge=0)
    workers: int | None = Field(None, ge=1)


class Run(NamedTuple):
    model: Any
    initial: tuple[float, ...]
    label_noise: float
    alert_rate: float
    exploratory_rate: float
    strategy: Strategy
    repeat: int


@dataclass(frozen=True)
class Population:
    x: fq.Floats
    label: fq.Floats
    group: tk.Ints
    names: list[str]
    features: list[str]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Simulation:
    table: pl.DataFrame
    """A row for each setting, strategy, repeat, day and group."""
    notes: tuple[str, ...]

    @cached_property
    def page(self) -> fq.Page:
        from fairquality_collection.findings import page_of

        return page_of(self.table, self.notes)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """The table as .csv, or the report as .html, .md or .pdf."""
        if Path(path).suffix.lower() != ".csv":
            return self.page.save(path, force=force)
        texts = (
            pl.col(c).replace({text: tk.inert(text) for text in self.table[c].unique()})
            for c in ("group", "initial_rates")
        )
        return fq.write_whole(path, self.table.with_columns(texts).write_csv(), force=force)


def simulate(
    table: Any,
    *,
    plugins: Iterable[object] = (),
    progress: Callable[[int, int], None] = lambda done, total: None,
    **options: Any,
) -> Simulation:
    """Run the loop on a labelled table. `options` are `Settings`, and keys of a catalog's `data` section."""
    from joblib import Parallel, delayed

    given = {key: value for key, value in options.items() if value is not None}
    settings = tk.validate(Settings, {key: value for key, value in given.items() if key in Settings.model_fields})
    shelf = strategies(fq.Register(plugins))
    chosen = [shelf[name] for name in settings.strategy]
    for model in settings.model:
        Learner(model, 0)
    people, left_out = _population(
        table, {key: value for key, value in given.items() if key not in Settings.model_fields}
    )
    grid = product(
        settings.model,
        product(*_initial_rates(settings, people.names)),
        *(settings.label_noise, settings.alert_rate, settings.exploratory_rate),
        *(chosen, range(1, settings.repeats + 1)),
    )
    runs = [Run(*each) for each in grid]
    if len(runs) * settings.days * max(settings.daily_rows, 1000) > 10 * MOST_CELLS:
        raise fq.InputError(f"The grid is over the limit of {10 * MOST_CELLS:,} simulated rows.")
    workers = settings.workers or (-1 if len(runs) * settings.days > 100 else 1)  # workers take seconds to start
    frames, reused = [], 0
    for frame, again in Parallel(workers, return_as="generator")(delayed(_run)(people, settings, run) for run in runs):
        frames.append(frame)
        reused = max(reused, again)
        progress(len(frames), len(runs))
    notes = [
        f"The model learns from {tk.wording.joined(people.features, 30)}. It starts with {settings.initial_rows:,} "
        f"rows, and about {settings.daily_rows:,} arrive each day. "
        f"In each group, {settings.population_rate:.0%} are truly positive.",
        *([f"The table ran out of rows, so up to {reused:,} draws in a repeat took a row again."] if reused else []),
        *([f"{left_out:,} rows with no label or no group were left out."] if left_out else []),
        *people.notes,
    ]
    return Simulation(pl.concat(frames), tuple(notes))


def _population(table: Any, data: Mapping[str, Any]) -> tuple[Population, int]:
    everyone = fq.read_records(table, also=lambda opened: [opened.outcome("label")], **data)
    records = everyone.take(np.flatnonzero(everyone.also[0].is_not_null().to_numpy() & (everyone.group >= 0)))
    label, names = records.also[0].cast(float).to_numpy(), [fq.name_of(key) or "all" for key in records.keys]
    if len(names) > MOST_GROUPS:
        raise fq.InputError(f"{len(names):,} groups is over the limit of {MOST_GROUPS} for a simulation.")
    counts = np.bincount(2 * records.group + label.astype(int), minlength=2 * len(names)).reshape(-1, 2)
    if thin := [name for name, own in zip(names, counts, strict=True) if own.min() < 2] or ([] if names else ["all"]):
        raise fq.InputError(
            f"Each group needs two positive and two negative rows, unlike {tk.listed(thin)}. Use --where."
        )
    encoder = encoder_of(records)
    if len(records) * encoder.width > MOST_CELLS:
        raise fq.InputError(f"The table is over the limit of {MOST_CELLS:,} model inputs in all. Simulate on a sample.")
    return Population(encoder(records), label, records.group, names, encoder.columns, records.notes), len(
        everyone
    ) - len(records)


def _initial_rates(settings: Settings, names: Sequence[str]) -> list[tuple[float, ...]]:
    folded = [tk.fold(name) for name in names]
    given = {tk.fold(name): rates for name, rates in settings.initial_rate.items()}
    if unknown := [name for name in settings.initial_rate if tk.fold(name) not in folded]:
        raise fq.InputError(f"There is no group {tk.listed(unknown)}. The groups are {tk.listed(names)}.")
    if given:
        return [given.get(name, (settings.population_rate,)) for name in folded]
    watched = next((name for name in folded if name in ("m", "male", "man", "men")), folded[0])
    return [(0.3,) if name == watched else (0.05,) for name in folded]


def _run(people: Population, settings: Settings, run: Run) -> tuple[pl.DataFrame, int]:
    from sklearn import config_context
    from threadpoolctl import threadpool_limits

    # Every strategy gets the same draws, and one thread gives the same sums in any worker.
    random = np.random.default_rng([settings.seed, run.repeat])
    sizes = settings.model_dump(include={"population_rate", "initial_rows", "daily_rows", "days"})
    world = draw(people.group, people.label, run.initial, **sizes, random=random)
    learner = Learner(run.model, int(random.integers(2**31)))
    with threadpool_limits(1), config_context(assume_finite=True):
        days = list(_days(people, run, learner, world.initial, world.days, random))
    each, first = (
        len(people.names),
        ", ".join(f"{n}={rate:g}" for n, rate in zip(people.names, run.initial, strict=True)),
    )
    model = run.model if isinstance(run.model, str) else " ".join(repr(run.model).split())
    columns = {
        "strategy": run.strategy.name,
        "repeat": run.repeat,
        "day": np.repeat(np.arange(1, len(days) + 1), each),
        "group": people.names * len(days),
        **dict(
            zip(SETTINGS, (model, first, float(run.label_noise), run.alert_rate, run.exploratory_rate), strict=True)
        ),
        "initial_rate": np.tile(run.initial, len(days)),
        "population_rate": settings.population_rate,
        **{name: np.concatenate([day[name] for day in days]) for name in days[0]},
    }
    return pl.DataFrame(columns).fill_nan(None), world.reused


def _days(
    people: Population, run: Run, learner: Learner, initial: tk.Ints, stream: list[tk.Ints], random: np.random.Generator
) -> Iterator[dict[str, Any]]:
    def observed(rows: tk.Ints) -> fq.Floats:
        return np.asarray(np.abs(people.label[rows] - (random.random(len(rows)) < run.label_noise)))

    x, group, label, chance = people.x[initial], people.group[initial], observed(initial), np.full(len(initial), np.nan)
    for today in stream:
        learner.fit(x, label)
        shifts = run.strategy.shifts(Labelled(label, group, chance, learner.own_scores)) if run.strategy.shifts else {}
        truth, its = people.label[today].astype(int), people.group[today]
        scores = learner.scores(people.x[today])
        picks = pick(
            run.strategy, scores, its, shifts, max(1, round(run.alert_rate * len(today))), run.exploratory_rate, random
        )
        x, group = np.r_[x, people.x[today[picks.rows]]], np.r_[group, its[picks.rows]]
        label, chance = np.r_[label, observed(today)[picks.rows]], np.r_[chance, picks.chances[picks.rows]]
        each = len(people.names)
        tn, fp, fn, tp = (
            np.bincount(4 * its + 2 * truth + (shifted(scores, its, shifts) >= 0.5), minlength=4 * each)
            .reshape(-1, 4)
            .T
        )
        everyone = tn + fp + fn + tp
        with np.errstate(invalid="ignore"):  # 0 / 0 stays undefined
            figures = {
                "alert_share": np.bincount(its[picks.rows], minlength=each) / len(picks.rows),
                "ofr": np.bincount(group, label, each) / np.bincount(group, minlength=each),
                "tfr": (tp + fn) / everyone,
                "rpp": (tp + fp) / everyone,
                "fpr": fp / (fp + tn),
                "fnr": fn / (fn + tp),
                "fdr": fp / (fp + tp),
                "for": fn / (fn + tn),
                "accuracy": (tp + tn) / everyone,
                "caught": np.bincount(its[picks.rows], truth[picks.rows], each).astype(int),
            }
        yield figures
