"""The rows that break a rule, written on request to a file of their own."""

from pathlib import Path

import polars as pl

from fairquality.basics.errors import InputError
from fairquality.basics.files import replacing
from fairquality.basics.text import FORMULA
from fairquality.query.dataset import Dataset
from fairquality.query.parsing import both
from fairquality.sources.polars_engine import PolarsEngine


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError("The file of failing rows should end in .csv or .parquet.")


def write_failures(dataset: Dataset, path: Path, force: bool) -> None:
    if not isinstance(dataset.engine, PolarsEngine):
        raise InputError("Failing rows can be written only from a file or a local frame.")
    if dataset.data.read.counts:
        raise InputError("Failing rows cannot be numbered once `counts` has made several records of each.")
    rules = {
        name: _any([f"({broken}) AND {_any(sorted(strata))}" for broken, strata in conditions.items()])
        for name, conditions in dataset.failures.items()
    }
    rows = dataset.engine.failing(rules, both(dataset.not_empty, dataset.chosen))
    with replacing(path, force=force, private=True) as draft:
        if path.suffix.lower() == ".parquet":
            rows.sink_parquet(draft)
            return
        names = pl.Series(rows.collect_schema().names()).str.replace(FORMULA, "'${0}")
        inert = rows.with_columns(pl.col(pl.String).str.replace(FORMULA, "'${0}"))
        inert.select(pl.nth(index).alias(name) for index, name in enumerate(names)).sink_csv(draft)


def _any(conditions: list[str]) -> str:
    half = len(conditions) // 2
    return f"({_any(conditions[:half])} OR {_any(conditions[half:])})" if half else f"({conditions[0]})"
