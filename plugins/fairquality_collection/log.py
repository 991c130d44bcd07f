"""The record of what `collect` offered and picked. Labels are not in it: they come from the labelled table."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_collection.estimation import Sums, true_rates


class Pick(tk.Model):
    id: str
    score: float
    reason: Literal["alert", "exploration"]
    chance: float = Field(gt=0, le=1)
    group: str


class Offered(tk.Model):
    """One group's rows in one round's pool."""

    rows: int
    unreachable: int = Field(description="Those that had no chance of being picked.")
    labelled: int = Field(description="Those that had a label already.")
    positive: int = Field(description="The positives among these.")


class Round(tk.Model):
    created: str
    strategy: str
    seed: int
    offered: dict[str, Offered]
    picks: tuple[Pick, ...]


class Estimate(NamedTuple):
    group: str
    rate: float | None
    interval: tuple[float, float] | None
    reason: str | None


class Log(tk.Model):
    format: Literal[1] = 1
    sensitive: tuple[str, ...] = ()
    rounds: tuple[Round, ...] = ()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        try:
            content = json.loads(Path(path).expanduser().read_bytes())
        except OSError as error:
            raise fq.InputError(f"Cannot read {path}: {error.strerror}.") from None
        except (ValueError, RecursionError):
            content = None
        if not isinstance(content, dict) or "rounds" not in content:
            raise fq.InputError(f"{path} is not a collection log. It was left as it is.")
        if content.get("format") != 1:
            raise fq.InputError(f"{path} has a format that needs a later release of fairquality.")
        return tk.validate(cls, content, lambda _: str(path))

    @property
    def chances(self) -> dict[str, float]:
        """Of every row that was ever picked, by ID."""
        return {pick.id: pick.chance for each in self.rounds for pick in each.picks}

    def estimates(self, labels: Mapping[str, float]) -> list[Estimate]:
        """Each group's true rate among the rows offered, from the rounds whose picks all have a label by now."""
        names = sorted({name for each in self.rounds for name in each.offered})
        totals, drawn, waiting = np.zeros((4, len(names))), np.zeros((2, 3, len(names))), set()
        for each in self.rounds:
            for g, name in enumerate(names):
                picks, offered = [pick for pick in each.picks if pick.group == name], each.offered.get(name)
                if any(pick.id not in labels for pick in picks):
                    waiting.add(name)
                elif offered and not offered.unreachable:
                    y, w = np.array([(labels[pick.id], 1 / pick.chance) for pick in picks]).reshape(-1, 2).T
                    totals[:, g] += (
                        offered.rows,
                        0,
                        offered.labelled + (w == 1).sum(),
                        offered.positive + y[w == 1].sum(),
                    )
                    drawn[..., g] += [[(side * w**power)[w > 1].sum() for power in range(3)] for side in (y, 1)]
        rates = np.transpose(true_rates(Sums._make([*totals, tk.Fraction.of(*drawn)]))).tolist()
        return [
            Estimate(name, rate, (low, high), None)
            if np.isfinite(rate)
            else Estimate(
                name, None, None, "its picks have no label yet" if name in waiting else "none was drawn at random"
            )
            for name, (rate, low, high) in zip(names, rates, strict=True)
        ]
