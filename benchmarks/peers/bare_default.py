"""The queries that the default catalog needs, and nothing else."""

import sys

import polars as pl

table = pl.scan_parquet(sys.argv[1])
gaps = pl.all().is_null()
plans = [
    table.group_by("race", "sex", "label", "prediction").agg(pl.len(), incomplete=pl.any_horizontal(gaps).sum()),
    table.select(gaps.sum()),
    table.unique().select(pl.len()),
]
print(pl.collect_all(plans, engine="streaming"))
