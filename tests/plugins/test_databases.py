"""PostgreSQL and Spark, through the exported suite and beyond it."""

import os
import shutil
import sys
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import fairquality as fq
from fairquality_databases.conformance import ROWS, RULES, check_engine, differences, dirty
from support import one

pytestmark = pytest.mark.xdist_group("engines")


class Postgres:
    def __init__(self, url):
        import psycopg

        self.url, self.connection = url, psycopg.connect(url, autocommit=True, client_encoding="utf8")
        self.connection.execute("DROP SCHEMA IF EXISTS conformance CASCADE; CREATE SCHEMA conformance")

    def put(self, name, table):
        types = {pl.String: "text", pl.Int64: "int8", pl.Int32: "int4", pl.Float64: "float8", pl.Float32: "float4"}
        types |= {pl.Boolean: "bool", pl.Date: "date", pl.Datetime: "timestamptz", pl.Decimal: "numeric(10, 2)"}
        types |= {pl.Duration: "interval"}
        columns = (f'"{c.replace(chr(34), chr(34) * 2)}" {types[t.base_type()]}' for c, t in table.schema.items())
        self.connection.execute(
            f"DROP TABLE IF EXISTS conformance.{name}; CREATE TABLE conformance.{name} ({', '.join(columns)})"
        )
        with self.connection.cursor().copy(f"COPY conformance.{name} FROM STDIN") as copy:
            for row in table.iter_rows():
                copy.write_row(row)
        return f"conformance.{name}"

    def audit(self, table, catalog, tables=(), **data):
        others = {name: self.put(name, rows) for name, rows in dict(tables).items()}
        return fq.audit(self.url, catalog, tables=others, read={"table": self.put("main", table)}, **data)


class Spark:
    def __init__(self, session, folder):
        self.session, self.folder = session, folder

    def put(self, table):
        from pyspark.sql.functions import expr

        path = self.folder / f"{len(list(self.folder.iterdir()))}.parquet"
        table.select(pl.nth(index).alias(f"c{index}") for index in range(table.width)).write_parquet(path)
        frame = self.session.read.parquet(str(path))
        for index, dtype in enumerate(table.dtypes):
            if dtype == pl.Duration:  # Parquet holds it as microseconds
                frame = frame.withColumn(f"c{index}", expr(f"MAKE_DT_INTERVAL(0, 0, 0, c{index} / 1000000)"))
        return frame.toDF(*table.columns)

    def audit(self, table, catalog, tables=(), **data):
        return fq.audit(self.put(table), catalog, tables={n: self.put(t) for n, t in dict(tables).items()}, **data)


@pytest.fixture(scope="module")
def postgres():
    pytest.importorskip("psycopg")
    if not (url := os.environ.get("FAIRQUALITY_POSTGRES")):
        pytest.skip("set FAIRQUALITY_POSTGRES to the URL of a database that the tests may write to")
    return Postgres(url)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    pyspark = pytest.importorskip("pyspark")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")
    from pyspark.sql import SparkSession

    os.environ |= {
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.ui.enabled": "false",
        "spark.log.level": "OFF",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "America/New_York",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    session = SparkSession.builder.config(map=settings).getOrCreate()
    yield Spark(session, tmp_path_factory.mktemp("spark"))
    session.stop()


@pytest.fixture(params=["postgres", "spark"])
def engine(request):
    return request.getfixturevalue(request.param)


def test_every_measure_gives_the_same_result(engine):
    check_engine(engine.audit)


def test_an_evident_unit_is_found(engine):
    table = dirty().select("site", "label").with_row_index("customer_id").cast({"customer_id": pl.Int64})
    found = engine.audit(pl.concat([table] * 3), "default", sensitive="site", label="label")
    assert found.data.unit.people == len(table)


def test_large_counts_weights_classes_and_a_baseline(engine):
    table = dirty().select("Größe", "site", "label", "decision", "chance", "a.b", n=pl.lit(2**31 - 1, pl.Int32))
    checks = [{"measure": m, "by": "Größe"} for m in ("accuracy_equality", "attribute_completeness", "gini_balance")]
    keys = {"label": "label", "prediction": "decision = 'no'", "where": "site = 'X'"}
    assert differences(engine.audit, table, {"checks": checks}, count="n", weight="chance", **keys) == []
    assert (
        differences(
            engine.audit, table, {"checks": [{"measure": "label_parity", "by": "site"}]}, label={"classes": "a.b"}
        )
        == []
    )
    assert differences(engine.audit, table, {"checks": checks[:1]}, label="label", baseline=True) == []


def test_what_comes_back_does_not_grow_with_the_rows(engine, monkeypatch):
    from fairquality_databases.postgres import PostgresEngine
    from fairquality_databases.spark import SparkEngine

    kind, sizes = PostgresEngine if isinstance(engine, Postgres) else SparkEngine, []
    run = kind.run

    def measured(self, *sql, **more):
        answer = run(self, *sql, **more)
        sizes[-1] += sum(series.estimated_size() for series in answer)
        return answer

    monkeypatch.setattr(kind, "run", measured)
    for rows in (2000, 100_000):
        sizes.append(0)
        engine.audit(
            dirty(rows).select("site", "label", "flag"), "default", sensitive="site", label="label", prediction="flag"
        )
    assert 0 < sizes[1] < 1.05 * sizes[0] < 30_000


def test_what_an_engine_cannot_do_is_named(engine):
    check = {"measure": "semantic_consistency", "rule": "code ~ '[a-z&&[^x]]'"}
    lacking, fine = engine.audit(dirty(), {"checks": [check, {"measure": "Com-I-2", "column": "code"}]}).results
    assert (lacking.verdict, "no nested classes" in lacking.reason, fine.verdict) == ("error", True, "info")
    with pytest.raises(fq.InputError, match="only from a file or a local frame"):
        engine.audit(dirty(), "default", failures="never.csv")


def test_spark_by_path_and_by_table_name(spark, write):
    path, read = write("t.csv", "g;p\nA;1\nA;0\nB;1\nB;1\n"), {"engine": "spark"}
    assert one(path, "independence", by="g", prediction="p", read=read).value == 0.5
    frame = spark.put(pl.read_csv(path, separator=";")).cache()
    frame.createOrReplaceTempView("people")
    assert one("people", "independence", by="g", prediction="p", read=read).value == 0.5
    assert one(frame, "independence", by="g", prediction="p").value == 0.5
    assert frame.storageLevel.useMemory
    with pytest.raises(fq.InputError, match="finds no table"):
        fq.audit("nobody", read=read)


def test_postgres_sees_one_read_only_snapshot_and_names_a_lost_connection(postgres):
    def meddling(sql):
        @fq.measure()
        async def meddle(table: fq.Table) -> float:
            postgres.connection.execute(sql)
            return (await table.count('"select" > 0'))[0]

        return postgres.audit(dirty(), {"checks": [{"measure": "meddle"}]}, plugins=[meddle]).results[0].value

    assert meddling("DELETE FROM conformance.main") == ROWS + 5
    others = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
    others += "WHERE state = 'idle in transaction' AND datname = current_database()"
    with pytest.raises(fq.InputError, match="connection to PostgreSQL was lost"):
        meddling(others)


def test_a_database_that_knows_only_ascii_is_right_or_says_so(postgres):
    postgres.connection.execute("DROP DATABASE IF EXISTS conformance_ascii WITH (FORCE)")
    postgres.connection.execute("CREATE DATABASE conformance_ascii ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0")
    engine = Postgres(postgres.url.rpartition("/")[0] + "/conformance_ascii")
    keys = {"sensitive": ["Größe", "site"], "label": "label", "prediction": "score > 0.5"}
    rules = [{"measure": "semantic_consistency", "rule": rule} for rule in RULES]
    table = dirty().select("Größe", "site", "label", "score", "typed_date", "stored_date", "moment", "comma")
    plain = {"measure": "semantic_consistency", "rule": "LENGTH(comma) = 3 AND SUBSTRING(comma, 2, 1) ~ '[,.]'"}
    assert differences(engine.audit, table, {"include": "default", "checks": [rules[6], plain]}, **keys) == []
    results = engine.audit(dirty(), {"checks": rules[2:6]}).results
    assert all(r.verdict == "error" and "not ASCII" in r.reason for r in results)
    with pytest.raises(fq.InputError, match="not ASCII"):
        engine.audit(dirty(), "default", label="decision = 'Sí'")


def test_postgres_on_the_command_line_shows_no_password(postgres, cli, tmp_path):
    import psycopg

    postgres.put("main", dirty())
    where = psycopg.conninfo.conninfo_to_dict(postgres.url)
    options = "--from", "conformance.main", "-s", "site", "--label", "label"
    done = [cli("audit", postgres.url, *options, "-o", "a.json"), cli("verify", "a.json", postgres.url)]
    done += [cli("init", postgres.url, "--from", "conformance.main", "-o", "c.yaml")]
    assert [each.returncode for each in done] == [1, 0, 0]
    texts = [each.stdout + each.stderr for each in done] + [
        (tmp_path / n).read_text("utf-8") for n in ("a.json", "c.yaml")
    ]
    assert where["password"] not in "".join(texts)
    server = f"{where['host']}:{where['port']}/{where['dbname']}"
    for url, said in (
        (f"postgresql://{where['user']}:s3cret@{server}", "was not accepted"),
        (f"postgresql://{where['user']}:s3cret%zz@{server}", "Cannot connect"),
        (f"mysql://{where['user']}:s3cret@{server}", "postgresql:// URL"),
        (f"host={where['host']} password=s3cret", "postgresql:// URL"),
    ):
        refused = cli("audit", url, *options)
        assert (refused.returncode, said in refused.stderr, "s3cret" in refused.stderr) == (2, True, False), url
    assert "Did you mean 'conformance.main'" in cli("audit", postgres.url, "--from", "conformance.main; DROP").stderr


@pytest.mark.parametrize(
    ("module", "data", "read"), [("psycopg", "postgresql:///x", {}), ("pyspark.sql", "t", {"engine": "spark"})]
)
def test_a_missing_extra_is_one_clear_error(module, data, read, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(fq.InputError, match="pip install"):
        fq.audit(data, read=read)


def test_times_around_a_change_of_clocks(engine):
    moments = [datetime(2024, month, day, hour, 30) for month, day in ((3, 10), (7, 1), (11, 3)) for hour in range(9)]
    table = pl.DataFrame({"plain": moments}).with_columns(zoned=pl.col("plain").dt.replace_time_zone("UTC"))
    table = table.with_columns(typed=pl.col("plain").cast(str), day=pl.col("plain").dt.date())
    rules = [
        "zoned = plain",
        "plain = typed",
        "zoned - day < 0.1",
        "TEXT(zoned) LIKE '% 02:30:00'",
        "day = '2024-07-01'",
    ]
    table = table.drop("plain").with_columns(plain="zoned") if isinstance(engine, Postgres) else table
    assert differences(engine.audit, table, {"checks": [{"measure": "Con-I-6", "rule": rule} for rule in rules]}) == []


def test_spark_takes_a_local_path_as_it_is(spark, tmp_path):
    pl.DataFrame({"v": [1, None]}).write_parquet(path := tmp_path / "x[1] {a}.parquet")
    settings = spark.session.conf
    settings.set("fs.defaultFS", "nowhere://elsewhere")
    try:
        assert one(path, "Com-I-2", read={"engine": "spark"}).value == 0.5
    finally:
        settings.unset("fs.defaultFS")
    (tmp_path / "_delta_log").mkdir()
    (tmp_path / "_delta_log" / "0.json").write_text("{}")
    for lake in (tmp_path, tmp_path.as_uri()):
        with pytest.raises(fq.InputError, match="Delta"):
            fq.audit(lake, read={"engine": "spark"})


def test_spark_refuses_a_pattern_that_would_stall_and_an_old_version(spark, monkeypatch):
    rules = ["v ~ '^(.*a){12}$'", r"v ~ '^(\w+\s?)+$'", r"v ~ '^\w+(\.\w+)*!$'"]
    table, checks = pl.DataFrame({"v": ["a" * 60 + "!"]}), [{"measure": "Con-I-6", "rule": rule} for rule in rules]
    assert [result.value for result in spark.audit(table, {"checks": checks}).results] == [None, None, 1]
    monkeypatch.setattr(spark.session, "version", "3.5.1")  # it is cached on the session
    with pytest.raises(fq.InputError, match=r"Spark 3\.5\.1"):
        spark.audit(table, "default")


def test_postgres_gives_no_verdict_on_the_part_that_a_role_may_see(postgres):
    postgres.put("main", pl.DataFrame({"v": range(300)}))
    postgres.connection.execute(
        "DROP ROLE IF EXISTS part; CREATE ROLE part; GRANT USAGE ON SCHEMA conformance TO part; "
        "GRANT SELECT ON conformance.main TO part; ALTER TABLE conformance.main ENABLE ROW LEVEL SECURITY; "
        "CREATE POLICY some_rows ON conformance.main USING (v < 200)"
    )
    url, read = postgres.url + "?options=-c%20role%3Dpart", {"table": "conformance.main"}
    with pytest.raises(fq.InputError, match="--row-security"):
        fq.audit(url, read=read)
    found = fq.audit(url, read=read | {"row_security": True})
    assert (found.data.rows, "row-level security" in found.data.notes[0]) == (200, True)


def test_postgres_money_a_wide_table_and_an_unpopulated_view(postgres):
    postgres.connection.execute(
        "CREATE TABLE conformance.paid AS SELECT CAST(v AS money) AS v FROM (VALUES (1000.5), (50)) AS t (v); "
        "CREATE MATERIALIZED VIEW conformance.later AS SELECT 1 AS v WITH NO DATA"
    )
    assert one(postgres.url, "Con-I-6", rule="v > 100", read={"table": "conformance.paid"}).value == 0.5
    with pytest.raises(fq.InputError, match="REFRESH"):
        fq.audit(postgres.url, read={"table": "conformance.later"})
    wide = pl.DataFrame({f"c{index}": pl.Series([1, 1, None, index % 2], dtype=pl.Int32) for index in range(1000)})
    assert differences(postgres.audit, wide, "default") == []


def test_a_sample_does_not_depend_on_the_order_of_the_rows(engine):
    table = pl.DataFrame(np.random.default_rng(0).integers(0, 40, (6000, 2)), schema=["a", "b"])
    first, second = (engine.audit(each, {"checks": [{"measure": "Sim-ML-2"}]}) for each in (table, table.sort("a")))
    assert (first.results[0].rows.used, first.results) == (5000, second.results)
