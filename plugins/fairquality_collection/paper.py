"""Both experiments of the paper, with both models."""

from typing import Any

import numpy as np
import polars as pl

from fairquality_collection.simulation import Simulation, simulate

STAND_IN = {"sensitive": "gender", "label": "is_fraud"}


def stand_in(rows: int = 100_000) -> pl.DataFrame:
    """Synthetic card payments, a tenth of them frauds in each gender. No row describes a real person."""
    random = np.random.default_rng(0)
    fraud = random.random(rows) < 0.1
    online = random.random(rows) < np.where(fraud, 0.6, 0.25)
    return pl.DataFrame(
        {
            "gender": random.choice(["F", "M"], rows),
            "age": random.integers(18, 90, rows),
            "channel": np.where(online, "online", random.choice(["shop", "fuel", "travel"], rows)),
            "log_amount": random.normal(3.5 + 1.7 * fraud, 1).round(2),
            "is_fraud": fraud,
        }
    )


def experiments(table: Any, **options: Any) -> Simulation:
    """The sweep of the initial rate, the alert rates without exploration, and exploration at 5% alerts."""
    options["model"] = options.get("model") or ["logistic", "forest"]
    exploring = {
        "strategy": ["random", "uncertainty", "corrected"],
        "exploratory_rate": [0.1, 0.25, 0.5],
        "alert_rate": 0.05,
    }
    plain: dict[str, Any] = {"strategy": "none", "alert_rate": [0.01, 0.05, 0.1]}
    loops = simulate(table, **options | plain)
    first = dict(loops.table.select("group", "initial_rate").unique().rows())
    swept = first | {max(sorted(first), key=first.__getitem__): [tenth / 10 for tenth in range(11) if tenth != 3]}
    others: list[dict[str, Any]] = [
        exploring,
        {"strategy": "none", "alert_rate": 0.05, "initial_rate": swept, "days": 1},
    ]
    return Simulation(
        pl.concat([loops.table, *(simulate(table, **options | each).table for each in others)]), loops.notes
    )
