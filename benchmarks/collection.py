"""The simulation beside a plain loop, and `collect` on a large pool."""

import polars as pl

from harness import DATA, WORK, compare, ours, script, target
from tables import people, people_file, saved

IGNORED = [part for name in ("score", "prediction", "postcode") for part in ("--ignore", name)]


def run() -> None:
    fraud = DATA / "fraud.csv.gz"
    options = "-s", "gender", "--label", "is_fraud", "--ignore", "hour", "--alert-rate", 0.05, "--repeats", 10
    commands = {
        "fairquality": ours("simulate", fraud, *options, "--strategy", "uncertainty", "-o", "sim.csv"),
        "A plain loop": script("plain_loop", fraud),
    }
    us, them = compare("Ten repeats of 25 days at 5% alerts", commands, repeats=2).values()
    target("the speed-up over a plain loop", them.seconds / us.seconds, at_least=5)
    labelled = saved("labelled.parquet", lambda: people(20_000, 100).filter(pl.col("income").is_not_null()))
    options = "--label", "label", "-s", "sex", "--budget", 1000, "-o", "next.csv"
    for title, more in (("fitting a model", IGNORED), ("with given scores", ["--score", "score"])):
        (WORK / "collection-log.json").unlink(missing_ok=True)
        command = ours("collect", labelled, people_file(1_000_000), *options, *more)
        compare(f"collect from a million rows, {title}", {"fairquality": command}, repeats=2)
