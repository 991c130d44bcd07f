"""Opens the audited table and its second tables, each under its own declarations."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fairquality.basics.errors import InputError, located
from fairquality.catalog.model import Data, SecondTable
from fairquality.catalog.resolve import Resolved
from fairquality.needs.table import Table
from fairquality.query.dataset import Dataset
from fairquality.sources.opener import Opener

SPLITS = ("train", "training", "validation", "valid", "test")


@contextmanager
def open_tables(main: Any, second: Mapping[str, Any], resolved: Resolved) -> Iterator[Table]:
    catalog, register = resolved.catalog, resolved.register
    if "self" in second:
        raise InputError("The name 'self' stands for the audited table. Choose another for the second table.")
    with Opener(register) as opener:
        first = opener.open(main, catalog.data.read)
        others: dict[str, Table] = {}
        for name, source in second.items():
            with located(f"Table '{name}'"):
                data = _data_of(name, catalog.data)
                others[name] = Table(Dataset(opener.open(source, data.read), data, {}), catalog, register, others)
        views = {name: table.dataset.view for name, table in others.items()}
        for view in views.values():
            view.others |= views
        yield Table(Dataset(first, catalog.data, resolved.places, views), catalog, register, others)


def is_split(name: str, data: Data) -> bool:
    split = data.tables.get(name, SecondTable()).split
    return name.lower() in SPLITS if split is None else split


def _data_of(name: str, data: Data) -> Data:
    """A split is read and declared like the audited table. Any other shares only its missing codes and its day."""
    own = data.tables.get(name, SecondTable())
    inherited = data if is_split(name, data) else type(data)(missing=data.missing, as_of=data.as_of)
    # The audited table's name in a database is not a split's.
    inherited = inherited.model_copy(update={"read": inherited.read.model_copy(update={"table": None})})
    return inherited.model_copy(update={key: getattr(own, key) for key in own.model_fields_set - {"split"}})
