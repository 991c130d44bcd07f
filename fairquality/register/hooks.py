"""The hooks that a plugin can implement. Each only returns entries.

A module needs no hook for the entries that it defines at its top level.
"""

from collections.abc import Iterable
from typing import Protocol

import pluggy

from fairquality.register.entries import Baseline, CatalogFile, Format, Measure, Synthesis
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

    @hookspec
    def fairquality_baselines(self) -> Iterable[Baseline]:
        """Models for `--baseline`."""
