"""The model that `--baseline` audits."""

import numpy as np

import fairquality as fq

FOLDS = 5


def _out_of_fold(x: fq.Floats, label: fq.Floats, weight: fq.Floats | None) -> fq.Floats:
    from sklearn.linear_model import LogisticRegression

    weight = np.ones(len(x)) if weight is None else np.nan_to_num(weight)
    known = np.isfinite(label) & (weight > 0)
    if min((label[known] == side).sum() for side in (0, 1)) < FOLDS:
        raise fq.Lacks(f"at least {FOLDS} positive and {FOLDS} negative labels")
    shuffled = np.random.default_rng(0).permutation(len(x))
    fold, scores = np.empty(len(x)), np.empty(len(x))
    fold[shuffled[np.lexsort((label[shuffled], known[shuffled]))]] = np.arange(len(x)) % FOLDS
    for index in range(FOLDS):
        seen = known & (fold != index)
        model = LogisticRegression(solver="newton-cholesky").fit(
            x[seen], label[seen], weight[seen] / weight[seen].mean()
        )
        scores[fold == index] = model.predict_proba(x[fold == index])[:, 1]
    return scores.round(6)  # the last digits depend on the number of threads


@fq.hookimpl
def fairquality_baselines() -> list[fq.Baseline]:
    return [fq.Baseline("logistic", f"a logistic regression's out-of-fold predictions ({FOLDS} folds)", _out_of_fold)]
