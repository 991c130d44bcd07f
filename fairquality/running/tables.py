"""Opens the audited table and its second tables, each under its own declarations."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from fairquality.catalog.model import Data, Second
from fairquality.catalog.resolve import Resolved
from fairquality.engines.polars_engine import PolarsEngine
from fairquality.errors import InputError, located
from fairquality.needs.table import Table
from fairquality.query.dataset import Dataset
from fairquality.query.model import Engine
from fairquality.reading.opening import opened
from fairquality.register.register import Register

SPLITS = ("train", "training", "validation", "valid", "test")


@contextmanager
def open_engine(source: Any, data: Data) -> Iterator[Engine]:
    with opened(source, data.read) as table:
        yield PolarsEngine(table)


@contextmanager
def open_tables(main: Any, second: Mapping[str, Any], resolved: Resolved, register: Register) -> Iterator[Table]:
    catalog = resolved.catalog
    if "self" in second:
        raise InputError("The name 'self' stands for the audited table. Choose another for the second table.")
    with ExitStack() as stack:

        def engine(source: Any, data: Data) -> Engine:
            return stack.enter_context(open_engine(source, data))

        first = engine(main, catalog.data)
        others: dict[str, Table] = {}
        for name, source in second.items():
            with located(f"Table '{name}'"):
                data = _data_of(name, catalog.data)
                others[name] = Table(Dataset(engine(source, data), data, {}), catalog, register, others)
        views = {name: table.dataset.view for name, table in others.items()}
        for view in views.values():
            view.others |= views
        yield Table(Dataset(first, catalog.data, resolved.places, views), catalog, register, others)


def is_split(name: str, data: Data) -> bool:
    split = data.tables.get(name, Second()).split
    return name.lower() in SPLITS if split is None else split


def _data_of(name: str, data: Data) -> Data:
    """A split is read and declared like the audited table. Any other shares only its missing codes."""
    own = data.tables.get(name, Second())
    inherited = data if is_split(name, data) else Data(missing=data.missing)
    return inherited.model_copy(update={key: getattr(own, key) for key in own.model_fields_set - {"split"}})
