"""The model that is retrained as labels come in."""

from typing import Any

import numpy as np

import fairquality as fq

MODELS = ("logistic", "forest")


class Learner:
    def __init__(self, model: Any, seed: int) -> None:
        """`model` is a name, or a scikit-learn classifier, which is left as it is."""
        from sklearn.base import clone
        from sklearn.linear_model import LogisticRegression

        self._kind = model
        if model == "logistic":  # a day adds few rows, so yesterday's solution is a step or two from today's
            model = LogisticRegression(solver="newton-cholesky", warm_start=True)
        elif model == "forest":
            from sklearn.ensemble import RandomForestClassifier

            model = RandomForestClassifier(oob_score=True)
        elif not hasattr(model, "predict_proba"):
            raise fq.InputError(f"The model should be {' or '.join(MODELS)}, or a classifier with `predict_proba`.")
        unseeded = [key for key, value in model.get_params().items() if key.endswith("random_state") and value is None]
        self._model = clone(model).set_params(**dict.fromkeys(unseeded, seed))

    def fit(self, x: fq.Floats, label: fq.Floats) -> None:
        if len(np.unique(label)) < 2:
            raise fq.InputError("A model needs both positive and negative labels to learn from.")
        self._x, self._label = x, label
        self._model.fit(x, label)

    def scores(self, x: fq.Floats) -> fq.Floats:
        return np.asarray(self._model.predict_proba(x)[:, 1])

    def own_scores(self) -> fq.Floats:
        """Of the rows that it was fitted to. A flexible model knows those by heart, so they are held out."""
        from sklearn.model_selection import cross_val_predict

        if self._kind == "logistic":
            return self.scores(self._x)
        if self._kind == "forest":
            return np.asarray(self._model.oob_decision_function_[:, 1])
        folds = np.arange(len(self._label)) % 3
        splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(3)]
        return np.asarray(cross_val_predict(self._model, self._x, self._label, cv=splits, method="predict_proba")[:, 1])


def encoder_of(records: fq.Records) -> fq.Encoder:
    try:
        return fq.Encoder(records)
    except fq.Lacks as lack:
        raise fq.InputError(f"The labelled rows need {lack}.") from None
