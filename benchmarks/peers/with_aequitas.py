import sys

import pandas as pd
from aequitas.bias import Bias
from aequitas.group import Group

frame = pd.read_parquet(sys.argv[1], columns=["race", "sex", "age_band", "label", "prediction"])
frame = frame.rename(columns={"label": "label_value", "prediction": "score"})
crosstabs, _ = Group().get_crosstabs(frame)
print(Bias().get_disparity_major_group(crosstabs, original_df=frame))
