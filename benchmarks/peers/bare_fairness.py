import sys

import polars as pl

table = pl.scan_parquet(sys.argv[1])
plans = [table.group_by(by, "label", "prediction").len() for by in ("race", "sex", "age_band")]
print(pl.collect_all(plans, engine="streaming"))
