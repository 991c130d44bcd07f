"""PostgreSQL and Spark beside their own bare queries. Run it under `.ci/postgres`."""

import os
import time

import polars as pl
import psycopg
from pyspark.sql import SparkSession

import fairquality as fq
from harness import HERE
from survey import heading, row
from tables import people_file

ROWS = 1_000_000
BARE = {
    "fairness": "SELECT race, sex, age_band, label, prediction, COUNT(*) FROM people GROUP BY 1, 2, 3, 4, 5",
    "rules": "SELECT COUNT(race), COUNT(sex), COUNT(age), COUNT(income), "
    + ", ".join(
        f"COUNT(*) FILTER (WHERE {rule})"
        for rule in (
            *("age BETWEEN 18 AND 90", "income BETWEEN 0 AND 1000000", "score BETWEEN 0 AND 1"),
            *("plan IN ('basic', 'plus', 'premium')", "REGEXP_LIKE(postcode, '^P[0-9]{5}$')"),
        )
    )
    + " FROM people",
}


def seconds(work, *arguments, **keys) -> float:
    work(*arguments, **keys)
    started = time.perf_counter()
    work(*arguments, **keys)
    return time.perf_counter() - started


def timed(name: str, bare, table, **keys) -> None:
    costs = (
        (seconds(fq.audit, table, HERE / "catalogs" / f"{job}.yaml", **keys), seconds(bare, sql))
        for job, sql in BARE.items()
    )
    row(name, (f"{us:.1f} s (bare {them:.1f})" for us, them in costs))


def run() -> None:
    heading(f"{ROWS:,} rows, from Python", "18 fairness checks", "Nine rules")
    table = pl.read_parquet(people_file(ROWS))
    if url := os.environ.get("FAIRQUALITY_POSTGRES"):
        types = {pl.String: "text", pl.Int64: "bigint", pl.Float64: "float8"}
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(
                f"CREATE TABLE people ({', '.join(f'{c} {types[t.base_type()]}' for c, t in table.schema.items())})"
            )
            with connection.cursor().copy("COPY people FROM STDIN (FORMAT csv, HEADER)") as copy:
                copy.write(table.write_csv())
            connection.execute("VACUUM ANALYZE people")
            timed("PostgreSQL", connection.execute, url, read={"table": "people"})
            connection.execute("DROP TABLE people")
    session = SparkSession.builder.config("spark.log.level", "OFF").config("spark.ui.enabled", "false").getOrCreate()
    frame = session.read.parquet(str(people_file(ROWS)))
    frame.createTempView("people")
    timed("Spark, local", lambda sql: session.sql(sql).collect(), frame)
