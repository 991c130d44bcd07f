import sys

import pandera.polars as pa
import polars as pl

read = pl.read_csv if sys.argv[1].endswith(".csv") else pl.read_parquet
schema = pa.DataFrameSchema(
    {
        "race": pa.Column(),
        "sex": pa.Column(),
        "age": pa.Column(checks=pa.Check.in_range(18, 90)),
        "income": pa.Column(checks=pa.Check.in_range(0, 1_000_000)),
        "score": pa.Column(checks=pa.Check.in_range(0, 1), nullable=True),
        "plan": pa.Column(checks=pa.Check.isin(["basic", "plus", "premium"]), nullable=True),
        "postcode": pa.Column(checks=pa.Check.str_matches(r"^P\d{5}$"), nullable=True),
    }
)
try:
    schema.validate(read(sys.argv[1], columns=list(schema.columns)), lazy=True)
except pa.errors.SchemaErrors as errors:
    print(errors.error_counts)
