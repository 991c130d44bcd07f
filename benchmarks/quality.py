"""Nine rules (four completeness, three ranges, a value set, a pattern), duplicates, and a wide table."""

import numpy as np
import polars as pl

from harness import HERE, compare, ours, peer, script, target
from tables import people_file, saved

ROWS = 10_000_000
PEERS = {
    "Pandera on Polars": ("pandera", "pandera[polars] pyarrow"),
    "pointblank": ("pointblank", "pointblank importlib_resources polars pandas pyarrow"),
    "Great Expectations": ("great_expectations", "great_expectations pyarrow"),
}


def run() -> None:
    for ending in ("parquet", "csv"):
        table = people_file(ROWS, ending)
        commands = {
            "fairquality": ours("audit", table, "-c", HERE / "catalogs" / "rules.yaml", "-o", "report.html"),
            "Bare Polars query": script("bare_quality", "rules", table),
            **{name: peer(*PEERS[name], table) for name in PEERS},
        }
        us, _, *peers = compare(f"Nine rules, {ROWS:,} {ending} rows", commands, repeats=3).values()
        if ending == "parquet":
            target("the speed-up over the fastest peer", min(p.seconds for p in peers) / us.seconds, at_least=2)
    wide = pl.DataFrame(np.random.default_rng(0).integers(0, 100, (20_000, 1000)))
    jobs = {
        "Duplicate records": ("duplicates", people_file(ROWS), "{measure: duplicate_records}"),
        "Uniqueness of one column": ("unique", people_file(ROWS), "{measure: duplicate_values, column: id}"),
        "Completeness of 1,000 columns of 20,000 rows": (
            "wide",
            saved("wide.parquet", lambda: wide),
            "{measure: Com-I-2}",
        ),
    }
    for title, (job, table, check) in jobs.items():
        catalog = saved(f"{job}.yaml", lambda check=check: f"checks: [{check}]")
        commands = {"fairquality": ours("audit", table, "-c", catalog, "-o", "report.html")}
        compare(title, commands | {"Bare Polars query": script("bare_quality", job, table)}, repeats=3)
