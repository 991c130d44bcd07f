"""The same job as a person would first write it: refit scikit-learn's default logistic regression each day."""

import sys

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

table = pd.read_csv(sys.argv[1]).drop(columns="hour")
y, men = table.pop("is_fraud").to_numpy(), (table.gender == "M").to_numpy()
x = StandardScaler().fit_transform(pd.get_dummies(table))
for repeat in range(10):
    random = np.random.default_rng(repeat)

    def rows(*sizes, random=random):
        cells = [(men == m) & (y == label) for m in (True, False) for label in (1, 0)]
        return np.concatenate([random.choice(np.flatnonzero(c), n) for c, n in zip(cells, sizes, strict=True)])

    labelled = rows(975, 2275, 162, 3088)
    for _ in range(25):
        today = rows(167, 1503, 167, 1503)
        scores = LogisticRegression().fit(x[labelled], y[labelled]).predict_proba(x[today])[:, 1]
        order = np.argsort(-scores)
        uncertain = order[83:][np.argsort(np.abs(scores[order[83:]] - 0.5))[:84]]
        labelled = np.r_[labelled, today[order[:83]], today[uncertain]]
        print([(scores[(y[today] == 1) & (men[today] == m)] < 0.5).mean() for m in (True, False)])
