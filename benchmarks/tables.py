"""Seeded synthetic tables, made once and kept in the work folder."""

from pathlib import Path

import numpy as np
import polars as pl

from harness import WORK


def people(rows: int, seed: int = 0) -> pl.DataFrame:
    random = np.random.default_rng(seed)

    def choose(names: list[str], p: list[float] | None = None) -> pl.Series:
        return pl.Series(names).gather(random.choice(len(names), rows, p=p))

    skill = random.normal(size=rows)
    score = (1 / (1 + np.exp(-skill - random.normal(size=rows)))).round(4)
    frame = pl.DataFrame(
        {
            "id": np.arange(rows) + seed * rows,
            "race": choose(["White", "Black", "Hispanic", "Asian", "Other"], [0.5, 0.25, 0.15, 0.09, 0.01]),
            "sex": choose(["Female", "Male"]),
            "age_band": choose(["under 25", "25 to 45", "over 45"]),
            "region": choose([f"region {number}" for number in range(10)]),
            "plan": choose(["basic", "plus", "premium", "trial"]),
            "age": random.integers(17, 91, rows),
            "income": pl.Series(
                np.where(random.random(rows) < 0.02, np.nan, random.lognormal(10, 1, rows).round(2))
            ).fill_nan(None),
            "postcode": random.integers(0, 90_000, rows),
            "score": score,
            "label": (skill > 0.3).astype(int),
            "prediction": (score > 0.55).astype(int),
        }
    )
    return frame.with_columns(postcode="P" + pl.col("postcode").cast(str).str.zfill(5))


def saved(name: str, make) -> Path:
    """The file of this name, written from `make()` if it is not there yet."""
    path = WORK / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        made = make()
        if isinstance(made, str | bytes):
            path.write_bytes(made.encode() if isinstance(made, str) else made)
        else:
            endings = {
                ".parquet": "parquet",
                ".csv": "csv",
                ".arrow": "ipc",
                ".jsonl": "ndjson",
                ".json": "json",
                ".xlsx": "excel",
            }
            getattr(made, f"write_{endings[path.suffix]}")(path)
    return path


def people_file(rows: int, ending: str = "parquet") -> Path:
    return saved(f"people-{rows}.{ending}", lambda: people(rows))
