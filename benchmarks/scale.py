"""Memory and time as the rows grow, and what hashing the data adds. It writes about 10 GB."""

import sys

import polars as pl

from harness import HERE, WORK, cost, median, ours, target
from survey import PARITY, heading, row
from tables import people, people_file, saved

PART = 5_000_000
CATALOGS = "-c", HERE / "catalogs" / "rules.yaml", "-c", HERE / "catalogs" / "fairness.yaml"
REMEMBERING = {
    "Duplicate records": "{measure: duplicate_records}",
    "Uniqueness of a column": "{measure: duplicate_values, column: id}",
    "A join to a table as large": "{measure: referential_integrity, column: id}",
}
UNHASHED = (
    "import fairquality.reading.opening as o; o._sha256 = lambda *_: ''; from fairquality.cli import main; main()"
)


def folder(rows: int):
    for part in range(rows // PART):
        saved(f"parts-{rows}/{part:02}.parquet", lambda part=part: people(PART, part))
    return WORK / f"parts-{rows}"


def csv(rows: int):
    path = WORK / f"parts-{rows}.csv"
    if not path.exists():
        pl.scan_parquet(folder(rows)).sink_csv(path)
    return path


def run() -> None:
    sizes = 10_000_000, 100_000_000
    heading("Job", *(f"{rows:,} rows" for rows in sizes))
    for name, make in (("Parquet folder", folder), ("CSV", csv)):
        small, large = (median(ours("audit", make(rows), *CATALOGS, "-o", "report.html")) for rows in sizes)
        row(
            f"Nine rules and 18 fairness checks, {name}",
            (f"{c.seconds:.1f} s, {c.megabytes:,} MB" for c in (small, large)),
        )
        target(f"the MB for 100 million rows from {name}", large.megabytes, at_most=1000)
        target("its time over that of 10 million", large.seconds / small.seconds, at_most=11)
    for name, check in REMEMBERING.items():
        text = f"data: {{columns: {{id: {{references: other.id}}}}}}\nchecks: [{check}]"
        catalog = saved(f"{name}.yaml", lambda text=text: text)
        second = (["--table", f"other={folder(rows)}"] * ("join" in name) for rows in sizes)
        costs = (
            cost(ours("audit", folder(rows), "-c", catalog, *more)) for rows, more in zip(sizes, second, strict=True)
        )
        row(name, (f"{c.seconds:.1f} s, {c.megabytes:,} MB" for c in costs))
    for ending in ("parquet", "csv", "arrow"):
        arguments = (
            "audit",
            people_file(sizes[0], ending),
            "-c",
            saved("parity.yaml", lambda: PARITY),
            "--allow-inconclusive",
        )
        hashed, unhashed = median(ours(*arguments)), median([sys.executable, "-c", UNHASHED, *arguments])
        target(f"one check on {ending} over the same without its hash", hashed.seconds / unhashed.seconds, at_most=2)
