"""Every catalog, reader, format and command, and the Python API, on tables that nothing was tuned to."""

import gzip
import time

import numpy as np
import polars as pl

import fairquality as fq
from harness import HERE, Cost, cost, median, ours, script, target
from tables import people, people_file, saved

SIZES = (1000, 1_000_000, 10_000_000)
ROLES = "-s", "race", "-s", "sex", "--label", "label", "--prediction", "prediction"
PARITY = "data: {label: label, prediction: prediction}\nchecks: [{measure: equalized_odds, by: race, max: 0.1}]"


def heading(title: str, *columns: object) -> None:
    print(f"\n| {title} | {' | '.join(map(str, columns))} |\n|---|{'--:|' * len(columns)}")


def row(name: str, cells) -> None:
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def shown(us: Cost, bare: Cost | None = None) -> str:
    return f"{us.seconds:.2f} s" + (f" ({us.seconds / bare.seconds:.1f}x)" if bare else "")


def catalogs() -> None:
    heading("Catalog", *(f"{rows:,} rows" for rows in SIZES))
    bare = [median(script("bare_default", people_file(rows))) for rows in SIZES]
    found = {}
    for name in ("default", "discovery", "iso25024", "iso5259", "eu-ai-act", "nyc-ll144"):
        costs = [median(ours("audit", people_file(rows), "-c", name, *ROLES, "-o", "report.html")) for rows in SIZES]
        row(name, map(shown, costs, bare if name == "default" else [None] * len(SIZES)))
        found[name] = costs
    for rows, us, them in zip(SIZES, found["default"], bare, strict=True):
        target(f"the default catalog over its bare queries at {rows:,} rows", us.seconds / them.seconds, at_most=2)


def readers() -> None:
    heading("Reader, one check", *(f"{rows:,} rows" for rows in SIZES))
    catalog = saved("parity.yaml", lambda: PARITY)
    for ending, most in {
        "parquet": 1e7,
        "arrow": 1e7,
        "csv": 1e7,
        "csv.gz": 1e6,
        "jsonl": 1e6,
        "json": 1e6,
        "xlsx": 1e3,
    }.items():
        paths = [_file(rows, ending) for rows in SIZES if rows <= most]
        cells = [shown(median(ours("audit", path, "-c", catalog)), median(script("bare_read", path))) for path in paths]
        row(ending, cells + [""] * (len(SIZES) - len(cells)))


def _file(rows: int, ending: str):
    if ending == "csv.gz":
        return saved(f"people-{rows}.csv.gz", lambda: gzip.compress(people_file(rows, "csv").read_bytes(), 3))
    return people_file(rows, ending)


def commands() -> None:
    table = people_file(1_000_000)
    for name in ("old", "new"):
        cost(ours("audit", table, *ROLES, "-o", f"{name}.json"))
    random = np.random.default_rng(5)
    wide = saved("wide-people.parquet", lambda: people(50_000).hstack(pl.DataFrame(random.normal(size=(50_000, 500)))))
    many = saved("many.parquet", lambda: people(1_000_000, 4).with_columns(race=pl.format("r{}", pl.col("id") % 1000)))
    jobs = {
        "--help": ["--help"],
        **{name: [name] for name in ("demo", "measures", "catalogs")},
        "init, 1,000,000 rows": ["init", table],
        "audit --baseline, 1,000,000 rows": ["audit", table, *ROLES[:6], "--baseline"],
        "audit --score, 1,000,000 rows": ["audit", table, *ROLES, "--score", "score"],
        "audit, 512 columns of 50,000 rows": ["audit", wide, *ROLES, "-o", "report.html"],
        "audit, 2,000 groups in 1,000,000 rows": ["audit", many, *ROLES, "-o", "report.html"],
        "verify, 1,000,000 rows": ["verify", "new.json", table],
        "diff": ["diff", "old.json", "new.json", "-o", "diff.html"],
        "study": ["study", "old.json", "new.json", "-o", "study.html"],
        **{
            f"report .{e}": ["report", "new.json", "-o", f"out.{e}"]
            for e in ("html", "md", "xml", "csv", "jsonld", "pdf")
        },
    }
    heading("Command", "Time")
    costs = {name: median(ours(*arguments)) for name, arguments in jobs.items()}
    for name, found in costs.items():
        row(name, [shown(found)])
    target("the seconds of --help", costs["--help"].seconds, at_most=0.3)


def api() -> None:
    def seconds(work) -> float:
        times = []
        for _ in range(3):
            started = time.perf_counter()
            work()
            times.append(time.perf_counter() - started)
        return min(times)

    def bare(table):
        frame = table if isinstance(table, pl.DataFrame) else pl.from_pandas(table)
        return [frame.group_by(by, "label", "prediction").len() for by in ("race", "sex", "age_band")]

    heading("Python, 18 fairness checks", *(f"{rows:,} rows" for rows in SIZES))
    for kind, convert in (("Polars", lambda frame: frame), ("pandas", pl.DataFrame.to_pandas)):
        cells = []
        for table in (convert(pl.read_parquet(people_file(rows))) for rows in SIZES):
            us = seconds(lambda table=table: fq.audit(table, HERE / "catalogs" / "fairness.yaml"))
            cells.append(f"{us:.2f} s (bare {seconds(lambda table=table: bare(table)):.3f})")
        row(kind, cells)


def run() -> None:
    for part in (catalogs, readers, commands, api):
        part()
