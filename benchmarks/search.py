"""The subgroup search, and one check with many groups."""

import numpy as np
import polars as pl

from harness import compare, ours, peer, script, target
from tables import saved

ROWS = 1_000_000


def categories(columns: int) -> pl.DataFrame:
    random = np.random.default_rng(3)
    values = pl.Series(list("abcdef"))
    table = pl.DataFrame({f"c{i}": values.gather(random.integers(0, 2 + i % 5, ROWS)) for i in range(columns)})
    planted = table.select((pl.col("c1") == "a") & (pl.col("c2") == "b") & (pl.col("c4") == "c")).to_series().to_numpy()
    return table.with_columns(p=1 * (random.random(ROWS) < 0.3 + 0.1 * planted), site=random.integers(0, 5000, ROWS))


def run() -> None:
    for columns in (5, 20):
        table = saved(f"categories-{columns}.parquet", lambda columns=columns: categories(columns))
        check = f"checks: [{{measure: worst_subgroup, by: {[f'c{i}' for i in range(columns)]}}}]"
        catalog = saved(f"search-{columns}.yaml", lambda check=check: check)
        commands = {"fairquality": ours("audit", table, "-c", catalog, "--prediction", "p", "-o", "report.html")}
        if columns == 5:
            commands["DivExplorer"] = peer("divexplorer", "divexplorer pyarrow", table)
        us, *them = compare(f"Subgroup search, {ROWS:,} rows, {columns} columns", commands, repeats=3).values()
        if them:
            target("the speed-up over DivExplorer", them[0].seconds / us.seconds, at_least=8)
    text = "data: {prediction: p, columns: {site: {type: category}}}\n"
    text += "checks: [{measure: independence, by: site, max: 0.1}]"
    commands = {
        "fairquality": ours("audit", table, "-c", saved("sites.yaml", lambda: text), "-o", "report.html"),
        "Bare Polars query": script("bare_quality", "sites", table),
    }
    compare("One check with 5,000 groups", commands, repeats=3)
