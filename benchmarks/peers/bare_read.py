"""One group-by on a file of any format."""

import sys
from pathlib import Path

import polars as pl

path = Path(sys.argv[1])
readers = {
    ".csv": pl.scan_csv,
    ".gz": pl.scan_csv,
    ".arrow": pl.scan_ipc,
    ".jsonl": pl.scan_ndjson,
    ".json": pl.read_json,
    ".xlsx": pl.read_excel,
}
table = readers.get(path.suffix, pl.scan_parquet)(path).lazy()
print(table.group_by("race", "label", "prediction").len().collect(engine="streaming"))
