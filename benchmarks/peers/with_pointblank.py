import sys

import pointblank as pb
import polars as pl

read = pl.read_csv if sys.argv[1].endswith(".csv") else pl.read_parquet
table = read(sys.argv[1], columns=["race", "sex", "age", "income", "score", "plan", "postcode"])
validation = (
    pb.Validate(table)
    .col_vals_not_null(["race", "sex", "age", "income"])
    .col_vals_between("age", 18, 90, na_pass=True)
    .col_vals_between("income", 0, 1_000_000, na_pass=True)
    .col_vals_between("score", 0, 1, na_pass=True)
    .col_vals_in_set("plan", ["basic", "plus", "premium"])
    .col_vals_regex("postcode", r"^P\d{5}$")
    .interrogate(collect_extracts=False, collect_tbl_checked=False)
)
print(validation.n_failed())
