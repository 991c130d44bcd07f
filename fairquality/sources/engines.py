"""Chooses the engine for whatever the caller gave."""

import re
from contextlib import ExitStack
from typing import Any, Self

from fairquality.basics.errors import InputError
from fairquality.basics.files import local
from fairquality.catalog.model import Read
from fairquality.query.model import Engine
from fairquality.sources.files import opened
from fairquality.sources.polars_engine import PolarsEngine

_POSTGRES = re.compile(r"(?i)^postgres(?:ql)?(?:\+\w+)?://")


class Engines(ExitStack):
    """Opens tables for the length of one audit. The first decides where the others are looked for."""

    def __enter__(self) -> Self:
        self._connections: dict[str, Any] = {}
        self._on_spark = False
        return super().__enter__()

    def open(self, table: Any, read: Read) -> Engine:
        is_url = isinstance(table, str) and _POSTGRES.match(table)
        is_name = isinstance(table, str) and not (table == "-" or "://" in table or local(table).exists())
        if is_url or (is_name and self._connections):
            from fairquality.sources.postgres import PostgresEngine, connected

            url = _POSTGRES.sub("postgresql://", table) if is_url else next(iter(self._connections))
            if url not in self._connections:
                self._connections[url] = self.enter_context(connected(url))
            return PostgresEngine(self._connections[url], read.table if is_url else table, read.row_security)
        if read.table and not self._connections:
            raise InputError("--from names a table in a database, so the data should be a postgresql:// URL.")
        if self._on_spark or read.engine == "spark" or hasattr(type(table), "sparkSession"):
            from fairquality.sources.spark import on_spark

            self._on_spark = True
            return self.enter_context(on_spark(table, read))
        return PolarsEngine(self.enter_context(opened(table, read)))
