"""The two tables that `collect` reads. In both, the IDs come first in `also`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import fairquality as fq
from fairquality import toolkit as tk
from fairquality_collection.learning import Learner, encoder_of

_CHUNK = 20_000
Scored = tuple[fq.Records, fq.Floats, Callable[[], fq.Floats] | None]
"""The pool, its scores, and a way to the labelled rows' scores if they all have one."""


@dataclass(frozen=True)
class Tables:
    id: str
    data: dict[str, Any]

    def labelled(self, table: Any, label: str, score: str | None) -> fq.Records:
        """The rows that have a label, with their features, or else with the user's score if the table has it."""

        def features(opened: fq.Table) -> list[fq.Column]:
            if score:
                return [column for column in opened.columns if tk.fold(column.name) == tk.fold(score)]
            return [column for column in opened.features if column.name != opened.column(self.id).name]

        records = self._read(table, lambda opened: [opened.outcome("label")], features, label=label)
        return records.take(np.flatnonzero(records.also[1].is_not_null()))

    def scored(self, pool: Any, known: fq.Records, score: str | None, learner: Learner | None) -> Scored:
        if learner is None:
            offered = self._read(pool, lambda opened: [opened.column(str(score)).number], lambda _: [], ignore=None)
            scores = offered.also[1].to_numpy()
            if not _are_probabilities(scores):
                raise fq.InputError(
                    f"The column '{score}' should hold a probability from 0 to 1 in every row of the pool."
                )
            own = [series.cast(float, strict=False).to_numpy() for series in known.features.values()]
            return offered, scores, (lambda: own[0]) if own and _are_probabilities(own[0]) else None
        encoder = encoder_of(known)
        learner.fit(encoder(known), known.also[1].cast(float).to_numpy())
        offered = self._read(pool, lambda _: [], lambda opened: _same_features(opened, encoder.columns), ignore=None)
        offered = offered.named(encoder.columns)
        for name, cells in offered.features.items():
            if cells.count() and cells.dtype.is_numeric() != known.features[name].dtype.is_numeric():
                raise fq.InputError(
                    f"Column '{name}' holds numbers in one table and text in the other. Mend it, or --ignore it."
                )
        chunks = np.array_split(np.arange(len(offered)), 1 + len(offered) // _CHUNK)
        return (
            offered,
            np.concatenate([learner.scores(encoder(offered.take(rows))) for rows in chunks]),
            learner.own_scores,
        )

    def _read(
        self,
        table: Any,
        also: Callable[[fq.Table], Sequence[str]],
        features: Callable[[fq.Table], Sequence[fq.Column]],
        **data: Any,
    ) -> fq.Records:
        records = fq.read_records(
            table, also=lambda t: [f"TRIM(TEXT({t.column(self.id)}))", *also(t)], features=features, **self.data | data
        )
        if faults := len(records) - records.also[0].drop_nulls().n_unique():
            raise fq.InputError(
                f"The column '{self.id}' should tell rows apart, but {faults:,} have no ID or a repeated one."
            )
        return records


def _same_features(pool: fq.Table, names: Sequence[str]) -> list[fq.Column]:
    has = {tk.fold(column.name) for column in pool.columns}
    if lacking := [name for name in names if tk.fold(name) not in has]:
        raise fq.InputError(f"The pool lacks {tk.listed(lacking)}, which the model would learn from. Use --ignore.")
    return list(map(pool.column, names))


def _are_probabilities(scores: fq.Floats) -> bool:
    return bool(((scores >= 0) & (scores <= 1)).all())
