"""Six metrics by three attributes with intervals, from a file to HTML."""

from harness import HERE, compare, ours, peer, script, target
from tables import people_file


def run() -> None:
    for rows, speed_up in ((10_000, 2), (10_000_000, 5)):
        table = people_file(rows)
        commands = {
            "fairquality": ours("audit", table, "-c", HERE / "catalogs" / "fairness.yaml", "-o", "report.html"),
            "Bare Polars group-bys": script("bare_fairness", table),
            "Aequitas, no intervals or report": peer("aequitas", "aequitas pyarrow", table),
        }
        if rows == 10_000:
            commands["Fairlearn, 100 resamples"] = peer("fairlearn", "fairlearn pyarrow", table)
        us, _, aequitas, *_ = compare(f"Fairness, {rows:,} Parquet rows", commands).values()
        target(f"the speed-up over Aequitas at {rows:,} rows", aequitas.seconds / us.seconds, at_least=speed_up)
    target("the share of Aequitas's memory", us.megabytes / aequitas.megabytes, at_most=0.2)
