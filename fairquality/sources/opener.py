"""Chooses the engine for whatever the caller gave."""

from contextlib import ExitStack
from typing import Any

from fairquality.basics.errors import InputError, unknown
from fairquality.catalog.model import Read
from fairquality.query.model import Engine
from fairquality.register.register import Register
from fairquality.sources.arrays import WithArrays
from fairquality.sources.files import opened
from fairquality.sources.frame import Frame
from fairquality.sources.polars_engine import PolarsEngine


class Opener(ExitStack):
    """Opens tables for the length of one audit."""

    def __init__(self, register: Register) -> None:
        super().__init__()
        self._register = register
        self.engines: list[Engine] = []
        """Those opened so far. A second table is looked for where the first one lives."""

    def open(self, table: Any, read: Read) -> Engine:
        self.engines.append(self._engine(table, read))
        return self.engines[-1]

    def frame(self, table: Any, read: Read) -> Frame:
        """A file or a frame, as it is read on this machine."""
        if isinstance(table, WithArrays):
            return table.beside(None if table.table is None else self.frame(table.table, read))
        return self.enter_context(opened(table, read, self._register))

    def _engine(self, table: Any, read: Read) -> Engine:
        names = ["polars", *(connector.name for connector in self._register.connectors)]
        if read.engine and read.engine not in names:
            raise unknown("engine", read.engine, names)
        for connector in self._register.connectors:
            if isinstance(table, WithArrays) and connector.accepts(table.table, Read(), self):
                raise InputError(f"Arrays cannot be matched with rows on {connector.name}, which have no order.")
            if connector.accepts(table, read, self):
                return connector.open(table, read, self)
        if read.table and not any("table" in engine.settings for engine in self.engines):
            raise InputError("--from names a table in a database, so the data should be a postgresql:// URL.")
        if read.engine not in (None, "polars"):
            raise InputError(f"The engine {read.engine} cannot open this table.")
        return PolarsEngine(self.frame(table, read))
