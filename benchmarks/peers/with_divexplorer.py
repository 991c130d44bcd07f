import sys

import pandas as pd
from divexplorer import DivergenceExplorer

frame = pd.read_parquet(sys.argv[1]).drop(columns="site")
found = DivergenceExplorer(frame).get_pattern_divergence(min_support=0.01, boolean_outcomes=["p"])
print(found.sort_values("p_t", ascending=False).head())
