"""How well the other columns give a sensitive one away."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

import fairquality as fq
from fairquality import toolkit as tk

ROWS = 20_000
FOLDS = 3
LEAST = 20
MOST_GROUPS = 10


def _banded(series: pl.Series) -> pl.Series:
    """Many numbers as 20 bands, so that a link need not be a straight line."""
    if series.dtype == pl.String or series.n_unique() <= 20:
        return series.cast(pl.String)
    return (series.rank("min").cast(pl.Int64) * 20 // (len(series) + 1)).cast(pl.String)


def _auc(member: fq.Floats, fold: tk.Ints, predict: Callable[[int], fq.Floats]) -> float:
    """The mean over folds and, by their size, over groups. Pooled folds would put a useless column under 0.5."""
    aucs = []
    for index in range(FOLDS):
        ranks = pl.DataFrame(predict(index), orient="row").select(pl.all().rank()).to_numpy()
        truth = member[fold == index]
        n = truth.sum(axis=0)
        aucs.append(((ranks * truth).sum(axis=0) - n * (n + 1) / 2) / (n * (len(truth) - n)))
    return float(np.average(np.mean(aucs, axis=0), weights=member.sum(axis=0)))


def _alone(series: pl.Series, member: fq.Floats, fold: tk.Ints) -> float:
    codes = series.fill_null("").rank("dense").to_numpy()

    def predict(index: int) -> fq.Floats:
        seen, width = fold != index, int(codes.max()) + 1
        hits = np.array([np.bincount(codes[seen], column, width) for column in member[seen].T]).T
        shares = (hits + member[seen].mean(axis=0)) / (np.bincount(codes[seen], minlength=width)[:, None] + 1)
        return np.asarray(shares.round(12)[codes[~seen]])

    return _auc(member, fold, predict)


def _together(records: fq.Records, member: fq.Floats, fold: tk.Ints) -> float:
    from sklearn.linear_model import LogisticRegression

    x, model = fq.Encoder(records)(records), LogisticRegression(solver="newton-cholesky", tol=1e-3)

    def predict(index: int) -> fq.Floats:
        seen = fold != index
        train, test = x[seen], x[~seen]
        return np.array([model.fit(train, y[seen]).decision_function(test) for y in member.T]).T

    return _auc(member, fold, predict)


@fq.measure(
    title="Proxies",
    characteristic="fairness",
    function="out-of-fold AUC of the other columns for each group against the rest, averaged by size; 0.5 is chance",
    better="lower",
    range=(0, 1),
    target_entities="a data file's features",
    stages="data processing, data use",
    method=f"On a seeded sample of up to {ROWS:,} records, fit each column's shares by value, and a logistic "
    f"regression on all. The {MOST_GROUPS} largest groups of {LEAST} or more are predicted. Weights are not used.",
    misleads="A stronger model may find more. A proxy can carry bias, but does not show that it does.",
    advice="Removing the sensitive column will not hide it from a model. Check the decisions by group instead.",
)
async def proxy_strength(table: fq.Groups) -> fq.Value:
    """How well the features, each alone and all together, reveal the group."""
    features = [column for column in table.features if column.name not in table.by]
    records, [everyone] = await fq.Records.of(table, features, rows=ROWS), await table.count("TRUE")
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(records.group >= 0))
    records = records.take(shuffled[np.argsort(records.group[shuffled], kind="stable")])
    sizes = np.bincount(records.group, minlength=1)
    targets = [g for g in np.argsort(-sizes, kind="stable")[:MOST_GROUPS] if LEAST <= sizes[g] <= len(records) - LEAST]
    if not targets:
        raise fq.Undefined(f"It needs a group of {LEAST} rows, and as many others.")
    member = (records.group[:, None] == targets[: 1 if len(sizes) == 2 else None]).astype(float)
    banded = replace(records, features={name: _banded(series) for name, series in records.features.items()})
    fold = np.arange(len(records)) % FOLDS
    alone = {name: _alone(series, member, fold) for name, series in banded.features.items()}
    ranked = sorted(alone, key=alone.__getitem__, reverse=True)
    # Bands find curves, while the numbers themselves keep their precision. Only the strongest columns get both.
    extra = {f"{n} (bands)": banded.features[n] for n in ranked[:15] if records.features[n].dtype != pl.String}
    value = _together(replace(records, features={n: records.features[n] for n in ranked[:100]} | extra), member, fold)
    dots = [fq.Dot(name="All together", value=value), *(fq.Dot(name=name, value=alone[name]) for name in ranked[:10])]
    return fq.Value(
        value,
        summary=f"Together the other columns reveal it with an AUC of {value:.2f}, where 0.5 is chance and 1 is "
        f"certainty. The strongest alone is {ranked[0]} ({alone[ranked[0]]:.2f}).",
        headline="Other columns reveal a sensitive one" if value >= 0.8 else None,
        figures=[
            fq.Dots(
                title=f"How well columns reveal {tk.wording.joined(table.by)} (AUC)", items=tuple(dots), axis=(0.5, 1)
            )
        ],
        rows=tk.Rows(used=len(records), left_out=everyone - len(records)),
        details={"columns": [{"column": name, "auc": alone[name]} for name in ranked]},
        unprinted=["columns"],
    )
