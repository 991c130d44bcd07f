"""On Spark 4 or later, where the rows stay with the executors."""

import os
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from sqlglot import exp

from fairquality import InputError
from fairquality.toolkit import LAKES, Answer, Opener, Read, Unreadable, lake_error, local, position, refuse_lakes
from fairquality_databases.dialect import Dialect
from fairquality_databases.patterns import for_java
from fairquality_databases.sql_cells import PLAIN_NUMBER, Stored, Type
from fairquality_databases.sql_engine import SqlEngine

# TIMESTAMPADD and its kin go by the session's time zone, even for a timestamp that has none. Intervals do not.
_EPOCH = "TIMESTAMP_NTZ '1970-01-01'"
_TYPES: dict[str, tuple[Type, str]] = {
    **dict.fromkeys(["byte", "short", "integer", "long"], ("integer", "CAST({} AS BIGINT)")),
    **dict.fromkeys(["array", "map", "struct"], ("text", "TO_JSON({})")),
    "float": ("float", "CAST(CAST({} AS STRING) AS DOUBLE)"),  # so that 0.7 stays 0.7
    "double": ("float", "{}"),
    "decimal": ("decimal", "{}"),
    "boolean": ("boolean", "{}"),
    "date": ("date", "{}"),
    "timestamp_ntz": ("timestamp", "{}"),
    "timestamp": ("timestamp", f"({_EPOCH} + INTERVAL '0.000001' SECOND * UNIX_MICROS({{}}))"),
    "daytimeinterval": ("float", "CAST(CAST(CAST({} AS INTERVAL DAY TO SECOND) AS DECIMAL(24, 6)) AS DOUBLE)"),
    "binary": ("text", "LOWER(HEX({}))"),
}


class SparkDialect(Dialect):
    name, double, string = "spark", "DOUBLE", "STRING"
    date_parts = {"ISODOW": "DAYOFWEEK_ISO"}

    def literal(self, text: str) -> str:
        # Spark would expand ${...} in quoted text, and its escapes depend on a setting.
        return f"'{text}'" if re.fullmatch(r"[\w ,.-]*", text) else f"CAST(X'{text.encode().hex()}' AS STRING)"

    def matches(self, x: str, pattern: str) -> str:
        return f"RLIKE({x}, {self.literal(for_java(pattern))})"

    def replace(self, x: str, pattern: str, by: str) -> str:
        return f"REGEXP_REPLACE({x}, {self.literal(for_java(pattern))}, {self.literal(by.replace(chr(92), '$'))})"

    def group(self, x: str, pattern: str, count: int, body: Callable[[list[str]], str]) -> str:
        groups = (f"REGEXP_EXTRACT({x}, {self.literal(for_java(pattern))}, {index + 1})" for index in range(count))
        return self.let(f"ARRAY({', '.join(groups)})", lambda found: body([f"{found}[{i}]" for i in range(count)]))

    def let(self, x: str, body: Callable[[str], str]) -> str:
        return f"TRANSFORM(ARRAY({x}), once -> {body('once')})[0]"

    def normalised(self, x: str) -> str:
        composed = f"JAVA_METHOD('com.ibm.icu.text.Normalizer', 'compose', {x}, TRUE)"  # Spark ships with ICU
        return f"CASE WHEN OCTET_LENGTH({x}) > LENGTH({x}) THEN {composed} ELSE {x} END"

    def cased(self, function: str, x: str) -> str:
        return f"{function}({x})"

    def parsed(self, x: str) -> str:
        number = f"TRY_CAST({x} AS DOUBLE)"
        return f"CASE WHEN {self.matches(x, PLAIN_NUMBER)} AND ABS({number}) < 1.79e308 THEN {number} END"

    def float_text(self, x: str) -> str:
        plain = self.replace(f"CAST(TRY_CAST(CAST({x} AS STRING) AS DECIMAL(38, 21)) AS STRING)", r"\.?0+$", "")
        other = f"REPLACE(CAST({x} AS STRING), 'Infinity', 'inf')"
        return f"CASE WHEN {x} = 0 THEN '0' WHEN ABS({x}) BETWEEN 1e-5 AND 1e16 THEN {plain} ELSE {other} END"

    def timestamp_text(self, x: str) -> str:
        text = f"CAST({x} AS STRING)"  # DATE_FORMAT would skip the hour that the session's zone lacks
        return f"RPAD(CASE WHEN LENGTH({text}) = 19 THEN CONCAT({text}, '.') ELSE {text} END, 26, '0')"

    def seconds(self, x: str) -> str:
        return f"(FLOOR(CAST(CAST({x} AS TIMESTAMP_NTZ) - {_EPOCH} AS DECIMAL(24, 6)) * 1000) / 1000D)"

    def timestamp(self, seconds: str) -> str:
        return f"({_EPOCH} + INTERVAL '0.001' SECOND * CAST(ROUND(({seconds}) * 1000) AS BIGINT))"

    def same(self, ours: list[str], theirs: list[str]) -> str:
        return " AND ".join(f"{a} <=> {b}" for a, b in zip(ours, theirs, strict=True))

    def own(self, node: exp.Expr, sql: Callable[[exp.Expr], str]) -> str | None:
        if isinstance(node, exp.Floor | exp.Ceil):  # they give a long, which large doubles overflow
            x = sql(node.this)
            return f"CASE WHEN ABS({x}) < 1e18 THEN CAST({node.key}({x}) AS DOUBLE) ELSE {x} END"
        return f"PERCENTILE({', '.join(map(sql, node.expressions))})" if isinstance(node, exp.Anonymous) else None


class SparkEngine(SqlEngine):
    dialect = SparkDialect()
    row_hash = "XXHASH64({})"

    def run(self, sql: str) -> Answer:
        try:
            with _without_inference(self.session):
                return pl.DataFrame(self.session.sql(sql).toArrow()).get_columns()
        except Exception as error:
            if self._is_alive():
                raise
            raise Unreadable(f"The connection to Spark was lost ({type(error).__name__}).") from None

    def _as_column(self, sql: str) -> str:
        """A cell reads its column many times, and Spark would plan each copy until the driver's memory is gone."""
        name = f"derived_{len(self._derived)}"
        self.relation = f"(SELECT *, {sql} AS {name} FROM {self.relation} AS t)"
        return name

    def _is_alive(self) -> bool:
        with suppress(Exception):
            return bool(self.session.range(1).count())
        return False


@contextmanager
def _without_inference(session: Any) -> Iterator[None]:
    """On a join of a few dozen columns, Spark's search for implied filters exhausts the driver's memory."""
    setting = "spark.sql.constraintPropagation.enabled"
    before = session.conf.get(setting)
    session.conf.set(setting, "false")
    try:
        yield
    finally:
        session.conf.set(setting, before)


@contextmanager
def on_spark(table: Any, read: Read, opener: Opener) -> Iterator[SparkEngine]:
    with ExitStack() as stack:
        frame, name, read_as = (
            (table, "a Spark frame", {}) if hasattr(type(table), "sparkSession") else _load(table, read, opener, stack)
        )
        session, view = frame.sparkSession, f"fairquality_{uuid.uuid4().hex}"
        if int(session.version.partition(".")[0]) < 4:
            raise InputError(f"This is Spark {session.version}, and fairquality needs version 4 or later.")
        frame.toDF(*map(position, range(len(frame.columns)))).createTempView(view)
        columns = []
        for index, field in enumerate(frame.schema.fields):
            stored_as = field.dataType.typeName()
            kind, form = _TYPES.get(stored_as, ("text", "CAST({} AS STRING)"))
            columns.append((field.name, Stored(form.format(position(index)), kind, stored_as == "daytimeinterval")))
        try:
            yield SparkEngine(name, session, view, columns, read_as | {"engine": "Spark"})
        finally:
            with suppress(Exception):  # emptied first, since dropping it would also uncache the caller's frame
                session.sql(f"CREATE OR REPLACE TEMPORARY VIEW {view} AS SELECT 1")
                session.catalog.dropTempView(view)


def _load(table: Any, read: Read, opener: Opener, stack: ExitStack) -> tuple[Any, str, dict[str, Any]]:
    """Parquet and tables are read by Spark. Anything else is read here first, so that it means what it always does."""
    session, is_named = _session(), isinstance(table, str | os.PathLike)
    path = local(table) if is_named else None
    if path and (path.is_dir() or path.suffix.lower() == ".parquet" or not (path.exists() or table == "-")):
        name = re.sub(r"//[^/]*@|\?.*", "", str(table)).rstrip("/").rpartition("/")[2]
        if read.counts:
            raise InputError("`counts` needs a file that is read here. Leave out --engine spark.")
        if path.is_dir():
            refuse_lakes(path)
        elif not path.exists() and "/" in str(table):
            _refuse_remote_lakes(session, str(table))
        try:
            if path.exists() or "/" in str(table) or path.suffix.lower() == ".parquet":
                reader = session.read.option("mergeSchema", "true")  # else one file decides the columns
                return reader.parquet(_uri(path) if path.exists() else str(table)), name, {"format": "Parquet"}
            return session.table(table), name, {}
        except Exception as error:
            raise Unreadable(f"Spark finds no table or Parquet data at {name} ({type(error).__name__}).") from None
    source = opener.frame(table, read)
    if source.ambiguous:
        raise InputError("On Spark, each column needs a name of its own.")
    copy = Path(stack.enter_context(TemporaryDirectory(prefix="fairquality-"))) / "table.parquet"
    source.frame.select(source.columns.values()).sink_parquet(copy)
    return session.read.parquet(_uri(copy)).toDF(*source.columns), source.name, source.read_as


def _uri(path: Path) -> str:
    """A bare path would be looked for on the default file system, and taken for a pattern."""
    return "file://" + re.sub(r"[\[\]{}*?\\]", r"\\\g<0>", path.absolute().as_posix())


def _refuse_remote_lakes(session: Any, folder: str) -> None:
    for marker, kind in LAKES.items():
        try:
            session.read.text(f"{folder.rstrip('/')}/{marker}").inputFiles()
        except Exception:
            continue  # it is not there
        raise lake_error(kind)


def _session() -> Any:
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise InputError("Spark needs PySpark and Java. In a clone: pip install '.[spark]'") from None
    try:
        if active := SparkSession.getActiveSession():
            return active
        quiet = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.log.level": "OFF"}
        return SparkSession.builder.config(map=dict(quiet)).getOrCreate()
    except Exception as error:
        raise Unreadable(f"Spark did not start ({type(error).__name__}). It needs Java 17 or later.") from None
