import sys

import polars as pl

job, path = sys.argv[1:]
table = pl.scan_csv(path) if path.endswith(".csv") else pl.scan_parquet(path)
rules = [
    *(pl.col(name).is_not_null() for name in ("race", "sex", "age", "income")),
    pl.col("age").is_between(18, 90),
    pl.col("income").is_between(0, 1_000_000),
    pl.col("score").is_between(0, 1),
    pl.col("plan").is_in(["basic", "plus", "premium"]),
    pl.col("postcode").str.contains(r"^P\d{5}$"),
]
queries = {
    "rules": lambda: table.select(rule.sum().alias(str(index)) for index, rule in enumerate(rules)),
    "duplicates": lambda: table.unique().select(pl.len()),
    "unique": lambda: table.select(pl.col("id").n_unique()),
    "wide": lambda: table.select(pl.all().is_not_null().sum()),
    "sites": lambda: table.group_by("site").agg(pl.col("p").mean()),
}
print(queries[job]().collect(engine="streaming"))
