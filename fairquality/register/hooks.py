"""The hooks that a plugin can implement. Each only returns entries.

A module needs no hook for the entries that it defines at its top level.
"""

from collections.abc import Iterable
from types import ModuleType
from typing import Protocol, TypeVar

import pluggy

from fairquality.register.entries import Baseline, CatalogFile, Connector, FileSource, Format, Measure, Synthesis
from fairquality.register.keys import CatalogKeys, ColumnKeys
from fairquality.register.standards import Standard

Entry = TypeVar("Entry")
hookspec = pluggy.HookspecMarker("fairquality")
hookimpl = pluggy.HookimplMarker("fairquality")


class Hooks(Protocol):
    @hookspec
    def fairquality_measures(self) -> Iterable[Measure]:
        """Measures of every kind."""

    @hookspec
    def fairquality_standards(self) -> Iterable[Standard]:
        """Entries of standards, which give measures their IDs, or second names."""

    @hookspec
    def fairquality_syntheses(self) -> Iterable[Synthesis]:
        """Syntheses."""

    @hookspec
    def fairquality_catalogs(self) -> Iterable[CatalogFile]:
        """Catalogs that users can name."""

    @hookspec
    def fairquality_formats(self) -> Iterable[Format]:
        """Report formats."""

    @hookspec
    def fairquality_baselines(self) -> Iterable[Baseline]:
        """Models for `--baseline`."""

    @hookspec
    def fairquality_sources(self) -> Iterable[FileSource | Connector]:
        """Kinds of file, and places where tables live."""

    @hookspec
    def fairquality_keys(self) -> Iterable[type[ColumnKeys] | type[CatalogKeys]]:
        """Keys of a column's declaration, and sections of a catalog."""


def entries_in(modules: Iterable[ModuleType], kind: type[Entry]) -> list[Entry]:
    """For a hook of a plugin that has several modules."""
    return [entry for module in modules for entry in vars(module).values() if isinstance(entry, kind)]
