"""One call with which a plugin's tests can hold a measure to the framework's rules."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from fairquality.audits.api import audit
from fairquality.basics.errors import InputError
from fairquality.register.entries import NOT_STATED, Measure, Metadata, Synthesis
from fairquality.register.register import Register
from fairquality.results.model import Result

_DATA = {"sensitive": ["group", "site"], "label": "label", "prediction": "prediction", "score": "score"}


def sample_table() -> pl.DataFrame:
    random = np.random.default_rng(0)
    score = random.random(300).round(3)
    columns = {
        "id": np.arange(300),
        "seen": np.datetime64("2024-01-01") + random.integers(0, 90, 300),
        "group": random.choice(["a", "b", "c"], 300, p=[0.6, 0.3, 0.1]),
        "site": random.choice(["x", "y"], 300),
        "amount": np.where(random.random(300) < 0.1, np.nan, random.normal(50, 10, 300).round(1)),
    }
    return pl.DataFrame(columns | {"score": score, "prediction": score > 0.5, "label": random.random(300) < score})


def check_measure(
    entry: Measure | Synthesis,
    check: Mapping[str, Any] | None = None,
    *,
    table: pl.DataFrame | None = None,
    catalog: Mapping[str, Any] | None = None,
    plugins: Iterable[object] = (),
    **data: Any,
) -> None:
    """Raise AssertionError unless the entry is described, stays in range, ignores row order, survives thin data, and
    has intervals that hold the truth often enough. An exception in the entry is shown with its own traceback.

    `check` holds its parameters. The built-in synthetic table has the columns id, seen, group, site, amount, score,
    label and prediction; give `table`, `data` keys,
    other `catalog` sections and `plugins` if the entry needs others.
    """
    meta = Metadata.model_validate(entry.meta.model_dump())
    _require(meta.description != NOT_STATED, "it has no docstring")
    is_synthesis = isinstance(entry, Synthesis)
    named = {"measure": "independence", "synthesis": meta.name} if is_synthesis else {"measure": meta.name}
    register = Register(plugins := list(plugins))
    known = register.syntheses if is_synthesis else register.measures
    if meta.name not in known or known[meta.name].function.__code__ != entry.function.__code__:
        register = Register([*plugins, entry])
    frame, data = (sample_table(), _DATA | data) if table is None else (table, data)
    trial = _Trial(register, named | dict(check or {}), dict(catalog or {}), {"unit": "none"} | data)

    results = trial.run(frame, "the table")
    _require(results[0].verdict != "error", f"on the table: {results[0].reason}")
    _require(any(result.value is not None for result in results), f"it has no value: {results[0].reason}")
    shuffled = trial.run(frame.sample(fraction=1, shuffle=True, seed=1), "shuffled rows")
    for before, after in zip(results, shuffled, strict=True):
        same = before.value == after.value or math.isclose(before.value or 0, after.value or math.inf, abs_tol=1e-9)
        _require(same, "its value depends on the order of the rows")
    trial.run(frame.with_columns(pl.col(list(data.get("sensitive", ()))).first()), "one group")
    trial.run(frame.head(1), "one row")
    trial.run(frame.with_columns(pl.when(False).then(pl.all()).name.keep(), kept=pl.lit("x")), "empty columns")
    if isinstance(entry, Measure) and meta.is_estimate:
        _require_coverage(trial.of_groups(frame, 40 if entry.is_slow else 400))
    elif first := next((result for result in results if result.interval), None):
        _require_coverage(trial.of_tables(frame, first, 100))


@dataclass(frozen=True)
class _Trial:
    """One check, to run on table after table. For coverage, the table is the population, and is sampled from."""

    register: Register
    check: dict[str, Any]
    catalog: dict[str, Any]
    data: dict[str, Any]

    def run(self, rows: pl.DataFrame, what: str, **changes: Any) -> list[Result]:
        catalog = self.catalog | {"checks": [self.check | {"id": "checked"} | changes]}
        try:
            found = audit(rows, catalog, plugins=self.register, traceback=True, **self.data)
        except InputError:
            raise
        except Exception as error:
            raise AssertionError(f"The entry does not conform: on {what}, it raised {error!r}") from error
        for result in found["checked"]:
            _require(result.verdict != "error" or result.has_reason("needs"), f"on {what}: {result.reason}")
            _require_inside(
                result.value, found.judged_by(result).range, f"on {what}, the value {result.value}", "range"
            )
            _require_inside(result.value, result.interval, f"on {what}, the value", "interval")
        return found["checked"]

    def of_groups(self, population: pl.DataFrame, groups: int) -> list[bool]:
        """Whether each of many groups of 80 rows has the population's value inside its interval."""
        [truth, *_] = self.run(population.with_columns(trial=pl.lit("all")), "the table", by="trial", synthesis="range")
        samples = _samples(population, groups, rows=80)
        [found, *_] = self.run(samples, "samples", by="trial", synthesis="range")
        truths = {part.name: part.groups[0].value for part in truth.parts} or {"": truth.groups[0].value}
        estimates: list[tuple[str, Any]] = [(part.name, part.groups) for part in found.parts] or [("", found.groups)]
        return [_holds(each.interval, truths.get(name)) for name, part in estimates for each in part if each.interval]

    def of_tables(self, population: pl.DataFrame, truth: Result, tables: int) -> list[bool]:
        """The same for the result itself, in samples as large as the table."""
        scope = {key: value for key, value in (("by", truth.by), ("column", truth.column)) if value}
        found = self.run(_samples(population, tables, len(population)), "samples", within="trial", **scope)
        return [_holds(result.interval, truth.value) for result in found if result.interval and result.is_stratum]


def _samples(population: pl.DataFrame, samples: int, rows: int) -> pl.DataFrame:
    drawn = population[np.random.default_rng(0).integers(0, len(population), samples * rows)]
    return drawn.with_columns(trial=pl.format("sample {}", pl.int_range(pl.len()) // rows))


def _holds(interval: tuple[float, float], truth: float | None) -> bool:
    return truth is None or interval[0] - 1e-9 <= truth <= interval[1] + 1e-9


def _require_coverage(held: list[bool]) -> None:
    from scipy.special import bdtr

    is_too_few = bool(held) and bdtr(sum(held), len(held), 0.95) < 0.002
    _require(not is_too_few, f"its 95% interval holds the true value in only {sum(held)} of {len(held)} samples")


def _require_inside(value: float | None, ends: tuple[float | None, float | None] | None, what: str, name: str) -> None:
    low, high = ends or (None, None)
    if value is not None:
        is_inside = (low is None or low - 1e-9 <= value) and (high is None or value <= high + 1e-9)
        _require(is_inside, f"{what} is outside its {name}")


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise AssertionError(f"The entry does not conform: {problem}")
