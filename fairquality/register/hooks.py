"""The hooks that a plugin can implement. Each only returns entries.

A module needs no hook for what it defines with the decorators: `Defined` implements them for it.
"""

from collections.abc import Iterable
from typing import Any, Protocol

import pluggy

from fairquality.register.entries import CatalogFile, Format, Measure, Synthesis
from fairquality.register.standards import Standard

hookspec = pluggy.HookspecMarker("fairquality")
hookimpl = pluggy.HookimplMarker("fairquality")


class Hooks(Protocol):
    @hookspec
    def fairquality_measures(self) -> Iterable[Measure]:
        """Measures, rates and rules."""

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


class Defined:
    """Implements the hooks from a module's own objects."""

    def __init__(self, objects: Iterable[object]) -> None:
        self.objects = list(objects)

    def of(self, kind: type) -> list[Any]:
        return [entry for entry in self.objects if isinstance(entry, kind)]

    @hookimpl
    def fairquality_measures(self) -> list[Measure]:
        return self.of(Measure)

    @hookimpl
    def fairquality_syntheses(self) -> list[Synthesis]:
        return self.of(Synthesis)

    @hookimpl
    def fairquality_catalogs(self) -> list[CatalogFile]:
        return self.of(CatalogFile)

    @hookimpl
    def fairquality_formats(self) -> list[Format]:
        return self.of(Format)
