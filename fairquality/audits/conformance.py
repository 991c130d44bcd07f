"""One call with which a plugin's tests can hold a measure to the framework's rules."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from fairquality.audits.api import audit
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
    **data: Any,
) -> None:
    """Raise AssertionError unless the entry is described, stays in range, ignores row order and survives thin data.

    `check` holds its parameters. The built-in synthetic table has the columns id, seen, group, site, amount, score,
    label and prediction; give `table`, `data` keys and other `catalog` sections if the entry needs others.
    """
    meta = Metadata.model_validate(entry.meta.model_dump())
    _require(meta.description != NOT_STATED, "it has no docstring")
    is_synthesis = isinstance(entry, Synthesis)
    check = {
        **({"measure": "independence", "synthesis": meta.name} if is_synthesis else {"measure": meta.name}),
        **(check or {}),
    }
    register = Register()
    shelf = register.syntheses if is_synthesis else register.measures
    if meta.name not in shelf or shelf[meta.name].function is not entry.function:
        register = Register([entry])
    frame, data = (sample_table(), _DATA | data) if table is None else (table, data)

    def run(rows: pl.DataFrame, what: str) -> tuple[Result, ...]:
        results = audit(rows, {**(catalog or {}), "checks": [check]}, plugins=register, **data).results
        results = tuple(result for result in results if result.id == results[0].id)  # not those of the declarations
        for result in results:
            lacks = what != "the table" and (result.reason or "").startswith("Needs")
            _require(result.verdict != "error" or lacks, f"on {what}: {result.reason}")
            low, high = register.syntheses[result.params["synthesis"]].meta.range if result.synthesis else meta.range
            if result.value is not None:
                inside = (low is None or low - 1e-9 <= result.value) and (high is None or result.value <= high + 1e-9)
                _require(inside, f"on {what}, the value {result.value} is outside its range")
                low, high = result.interval or (result.value, result.value)
                _require(low - 1e-9 <= result.value <= high + 1e-9, f"on {what}, the value is outside its interval")
        return results

    results = run(frame, "the table")
    _require(any(result.value is not None for result in results), f"it has no value: {results[0].reason}")
    for before, after in zip(
        results, run(frame.sample(fraction=1, shuffle=True, seed=1), "shuffled rows"), strict=True
    ):
        same = before.value == after.value or math.isclose(before.value or 0, after.value or math.inf, abs_tol=1e-9)
        _require(same, "its value depends on the order of the rows")
    groups = list(data.get("sensitive", ()))
    run(frame.with_columns(pl.col(groups).first()), "one group")
    run(frame.head(1), "one row")
    run(frame.with_columns(pl.when(False).then(pl.all()).name.keep(), kept=pl.lit("x")), "empty columns")


def _require(holds: bool, problem: str) -> None:
    if not holds:
        raise AssertionError(f"The entry does not conform: {problem}")
