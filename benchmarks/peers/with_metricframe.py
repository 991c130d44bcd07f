import sys

import pandas as pd
from fairlearn.metrics import MetricFrame
from sklearn.metrics import f1_score

frame = pd.read_parquet(sys.argv[1])
found = MetricFrame(
    metrics=f1_score,
    y_true=frame["label"],
    y_pred=frame["prediction"],
    sensitive_features=frame["race"],
    n_boot=1000,
    ci_quantiles=[0.025, 0.975],
    random_state=0,
)
print(found.by_group_ci)
