"""Keys that a plugin adds to catalogs. It declares them as the fields of a subclass, each with a default."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fairquality.basics.validation import Model

if TYPE_CHECKING:
    from fairquality.register.register import Register


class ColumnKeys(Model):
    """Keys of a column's declaration. A measure reads them from `column.declared`."""


class CatalogKeys(Model):
    """Sections of a catalog. A measure reads them from `table.catalog`."""

    def unjudged(self, assessed: set[str], register: "Register") -> Iterator[tuple[str, str]]:
        """The name of each part that was given in vain, and why. `assessed` has the names of the measures that ran."""
        yield from ()
