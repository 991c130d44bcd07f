import os
import sys

os.environ["GX_ANALYTICS_ENABLED"] = "false"

import great_expectations as gx
import great_expectations.expectations as expect
import pandas as pd

columns = ["race", "sex", "age", "income", "score", "plan", "postcode"]
path = sys.argv[1]
frame = pd.read_csv(path, usecols=columns) if path.endswith(".csv") else pd.read_parquet(path, columns=columns)
asset = gx.get_context(mode="ephemeral").data_sources.add_pandas("p").add_dataframe_asset("a")
batch = asset.add_batch_definition_whole_dataframe("b").get_batch({"dataframe": frame})
expectations = [
    *(expect.ExpectColumnValuesToNotBeNull(column=name) for name in columns[:4]),
    expect.ExpectColumnValuesToBeBetween(column="age", min_value=18, max_value=90),
    expect.ExpectColumnValuesToBeBetween(column="income", min_value=0, max_value=1_000_000),
    expect.ExpectColumnValuesToBeBetween(column="score", min_value=0, max_value=1),
    expect.ExpectColumnValuesToBeInSet(column="plan", value_set=["basic", "plus", "premium"]),
    expect.ExpectColumnValuesToMatchRegex(column="postcode", regex=r"^P\d{5}$"),
]
print(batch.validate(gx.ExpectationSuite("rules", expectations=expectations)).statistics)
