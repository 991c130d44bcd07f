import sys

import pandas as pd
from fairlearn.metrics import MetricFrame, false_positive_rate, selection_rate, true_positive_rate
from sklearn.metrics import accuracy_score, precision_score

frame = pd.read_parquet(sys.argv[1])
metrics = {
    "selection": selection_rate,
    "tpr": true_positive_rate,
    "fpr": false_positive_rate,
    "ppv": precision_score,
    "npv": lambda y, p: precision_score(y, p, pos_label=0),
    "accuracy": accuracy_score,
}
for by in ("race", "sex", "age_band"):
    found = MetricFrame(
        metrics=metrics,
        y_true=frame["label"],
        y_pred=frame["prediction"],
        sensitive_features=frame[by],
        n_boot=100,
        ci_quantiles=[0.025, 0.975],
        random_state=0,
    )
    print(found.difference_ci())
