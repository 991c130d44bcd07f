"""One real step: from the rows labelled so far and a pool, the rows to label next."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from filelock import FileLock
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_collection.learning import Learner
from fairquality_collection.log import Estimate, Log, Offered, Pick, Round
from fairquality_collection.strategy import Labelled, Picks, Strategy, pick, strategies
from fairquality_collection.tables import Scored, Tables

StrPath = str | os.PathLike[str]
_PICKS = {"id": pl.String, "score": pl.Float64, "reason": pl.String, "chance": pl.Float64, "group": pl.String}


class Options(tk.Model):
    budget: int = Field(ge=0)
    exploratory_rate: float = Field(ge=0, le=1)
    seed: int = Field(ge=0)


@dataclass(frozen=True)
class Collected:
    picks: pl.DataFrame
    """id, score, reason, chance and group, the highest score first."""
    weights: pl.DataFrame
    """id, chance and weight of each labelled row."""
    estimates: list[Estimate]
    strategy: str
    shifts: dict[str, float]
    """What the strategy added to each group's log-odds. Add the same when you decide with these scores."""
    notes: tuple[str, ...]


def collect(
    labelled: Any,
    pool: Any,
    *,
    budget: int,
    id: str = "id",
    label: str,
    score: str | None = None,
    sensitive: str | Sequence[str] | None = None,
    strategy: str | None = None,
    exploratory_rate: float = 0.5,
    model: Any = "logistic",
    seed: int = 0,
    log: StrPath | None = None,
    output: StrPath | None = None,
    weights: StrPath | None = None,
    force: bool = False,
    plugins: Iterable[object] = (),
    **data: Any,
) -> Collected:
    """Pick `budget` rows of the pool, by its `score` column or by a model fitted to the labelled rows.

    The `log` is read if it exists, and gains this round. `output` and `weights` are CSV files to write,
    which with `force` may replace tables. A round that picks nothing leaves `output` as it is.
    The other keywords are keys of a catalog's `data` section.
    """
    options = tk.validate(Options, {"budget": budget, "exploratory_rate": exploratory_rate, "seed": seed})
    by = (sensitive,) if isinstance(sensitive, str) else tuple(sensitive or ())
    chosen = strategies(fq.Register(plugins))[strategy or ("corrected" if by else "uncertainty")]
    if chosen.shifts and not by:
        raise fq.InputError(f"The strategy {chosen.name} needs a sensitive column.")
    _check_files([labelled, pool], [log, output, weights])
    tables, learner = Tables(id, {"sensitive": by, **data}), None if score else Learner(model, seed)
    with _locked(log):
        history = Log.load(log) if log and Path(log).expanduser().exists() else Log(sensitive=by)
        if list(map(tk.fold, history.sensitive)) != list(map(tk.fold, by)):
            raise fq.InputError(
                f"The log is by {tk.listed(history.sensitive) or 'no column'}. Keep to that, or start a new log."
            )
        known = tables.labelled(labelled, label, score)
        found, this = _choose(known, tables.scored(pool, known, score, learner), history, chosen, options)
        # The log comes last, so that rows are never spent on a file that could not be written.
        for path, frame in ((weights, found.weights), (output if this.picks else None, found.picks)):
            if path:
                inert = frame.with_columns(pl.col(pl.String).str.replace(tk.FORMULA, "'${0}"))
                fq.write_whole(path, inert.write_csv(), force=force)
        if log and this.picks:
            grown = history.model_copy(update={"rounds": (*history.rounds, this)})
            fq.write_whole(log, grown.model_dump_json() + "\n", force=True)  # it was just read as a log
    return found


@contextmanager
def _locked(log: StrPath | None) -> Iterator[None]:
    """A second run waits for the first, or one of their rounds would be lost."""
    if not log:
        yield
        return
    path = Path(log).expanduser().resolve()
    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire()
    except OSError as error:
        raise fq.InputError(f"Cannot write beside {log}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def _choose(
    known: fq.Records, scored: Scored, history: Log, chosen: Strategy, options: Options
) -> tuple[Collected, Round]:
    ids, y, chances = known.also[0].to_list(), known.also[1].cast(float).to_numpy(), history.chances
    chance = np.array([chances.get(each, np.nan) for each in ids], dtype=float)
    offered, scores, own_scores = scored
    shifts = chosen.shifts(Labelled(y, known.group, chance, own_scores)) if chosen.shifts and own_scores else {}
    by_name = {tk.fold(fq.name_of(known.keys[g])): shift for g, shift in shifts.items()}
    in_pool = {g: by_name[name] for g, key in enumerate(offered.keys) if (name := tk.fold(fq.name_of(key))) in by_name}
    earlier = offered.also[0].replace_strict(ids, y, default=np.nan, return_dtype=pl.Float64).to_numpy()
    free = np.flatnonzero(np.isnan(earlier) & ~offered.also[0].is_in(list(chances)).to_numpy())
    random = np.random.default_rng([options.seed, len(history.rounds)])
    picks = pick(chosen, scores[free], offered.group[free], in_pool, options.budget, options.exploratory_rate, random)
    this = _round(offered, scores, earlier, free, picks, history, chosen.name, options.seed)
    estimates = history.estimates(dict(zip(ids, y.tolist(), strict=True)))
    found = Collected(
        pl.DataFrame([dict(each) for each in this.picks], _PICKS),
        pl.DataFrame({"id": known.also[0], "chance": chance, "weight": _weights(known, y, estimates)}).fill_nan(None),
        estimates,
        chosen.name,
        {fq.name_of(known.keys[g]): shift for g, shift in shifts.items()},
        (*(f"Labelled rows: {note}" for note in known.notes), *(f"Pool: {note}" for note in offered.notes)),
    )
    return found, this


def _names(records: fq.Records) -> list[str]:
    """By group. The last is for the rows whose group is −1."""
    return [*(fq.name_of(key) or "all" for key in records.keys), tk.MISSING]


def _weights(known: fq.Records, y: fq.Floats, estimates: list[Estimate]) -> fq.Floats:
    """They give each group's labels its estimated true rate. A group with no estimate inside 0 to 1 keeps 1."""
    rates, names, weights = {tk.fold(e.group): e.rate for e in estimates}, _names(known), np.ones(len(y))
    for g, name in enumerate(names):
        own, rate = known.group % len(names) == g, rates.get(tk.fold(name))
        if rate and rate < 1 and 0 < y[own].sum() < own.sum():
            weights[own] = np.where(y[own], rate / y[own].mean(), (1 - rate) / (1 - y[own].mean()))
    return weights


def _check_files(tables: list[Any], written: list[StrPath | None]) -> None:
    paths = [Path(path) for path in written if path]
    for path in paths:
        tk.refuse_inputs(path, [table for table in tables if isinstance(table, str | os.PathLike)])
    if len({path.expanduser().resolve() for path in paths}) < len(paths):
        raise fq.InputError("The log, the picks and the weights each need a file of their own.")


def _round(
    pool: fq.Records,
    scores: fq.Floats,
    earlier: fq.Floats,
    free: tk.Ints,
    picks: Picks,
    log: Log,
    strategy: str,
    seed: int,
) -> Round:
    spelled = {tk.fold(name): name for each in log.rounds for name in each.offered}
    names = [spelled.get(tk.fold(name), name) for name in _names(pool)]
    group, has_label = pool.group % len(names), ~np.isnan(earlier)
    parts = free, free[picks.chances == 0], has_label, earlier == 1
    counts = np.array([np.bincount(group[rows], minlength=len(names)) for rows in parts]).T.tolist()
    chosen = (
        Pick(
            id=pool.also[0][int(row)],
            score=scores[row],
            reason="alert" if is_alert else "exploration",
            chance=chance,
            group=names[group[row]],
        )
        for row, is_alert, chance in zip(free[picks.rows], picks.is_alert, picks.chances[picks.rows], strict=True)
    )
    return Round(
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        strategy=strategy,
        seed=seed,
        offered={
            name: Offered(rows=rows + labelled, unreachable=unreachable, labelled=labelled, positive=positive)
            for name, (rows, unreachable, labelled, positive) in zip(names, counts, strict=True)
            if rows + labelled
        },
        picks=tuple(sorted(chosen, key=lambda each: (-each.score, each.id))),
    )
