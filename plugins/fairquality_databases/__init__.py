"""PostgreSQL and Spark, where the queries run beside the data. An engine's code loads only when it is used."""

import re
from typing import Any

import fairquality as fq
from fairquality import toolkit as tk

_URL = re.compile(r"(?i)^postgres(?:ql)?(?:\+\w+)?://")


def _earlier(opener: tk.Opener, key: str, value: str) -> list[Any]:
    return [engine for engine in opener.engines if engine.read_as.get(key) == value]


def _is_in_postgres(table: Any, read: tk.Read, opener: tk.Opener) -> bool:
    if not isinstance(table, str):
        return False
    is_name = not (table == "-" or "://" in table or tk.local(table).exists())
    return bool(_URL.match(table) or (is_name and _earlier(opener, "format", "PostgreSQL")))


def _on_postgres(table: str, read: tk.Read, opener: tk.Opener) -> tk.Engine:
    from fairquality_databases.postgres import PostgresEngine, connected

    connections = {engine.url: engine.session for engine in _earlier(opener, "format", "PostgreSQL")}
    if _URL.match(table):
        url, name = _URL.sub("postgresql://", table), read.table
    else:
        url, name = next(iter(connections)), table
    connection = connections[url] if url in connections else opener.enter_context(connected(url))
    return PostgresEngine(url, connection, name, read.row_security)


def _is_for_spark(table: Any, read: tk.Read, opener: tk.Opener) -> bool:
    return read.engine == "spark" or hasattr(type(table), "sparkSession") or bool(_earlier(opener, "engine", "Spark"))


def _on_spark(table: Any, read: tk.Read, opener: tk.Opener) -> tk.Engine:
    from fairquality_databases.spark import on_spark

    return opener.enter_context(on_spark(table, read, opener))


@fq.hookimpl
def fairquality_sources() -> list[tk.Connector]:
    return [tk.Connector("postgres", _is_in_postgres, _on_postgres), tk.Connector("spark", _is_for_spark, _on_spark)]
