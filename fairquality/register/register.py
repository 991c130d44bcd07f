"""Collects the plugins' entries, and finds them by name."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, Generic, TypeVar

import pluggy

from fairquality.basics.errors import InputError, unknown
from fairquality.register import loading
from fairquality.register.entries import (
    Baseline,
    CatalogFile,
    Connector,
    Described,
    FileSource,
    Format,
    Measure,
    Synthesis,
)
from fairquality.register.hooks import Hooks
from fairquality.register.keys import CatalogKeys, ColumnKeys
from fairquality.register.standards import Standard

E = TypeVar("E")


class Entries(Generic[E]):
    """Entries of one kind. Names, IDs and aliases all find an entry, in any letter case."""

    def __init__(self, what: str, entries: Iterable[tuple[Any, str]], failures: dict[str, str]) -> None:
        self._what = what
        self._failures = failures
        self._entries: dict[str, E] = {}
        self._names: dict[str, tuple[str, str, str]] = {}
        for entry, plugin in entries:
            self._add(entry, plugin)

    def _add(self, entry: Any, plugin: str) -> None:
        names = [entry.name]
        if isinstance(entry, Described):
            names += [entry.meta.id, *entry.meta.aliases]
            entry = replace(entry, meta=entry.meta.model_copy(update={"plugin": plugin}))
        for key, name in {name.lower(): name for name in names}.items():
            if key in self._names:
                raise InputError(
                    f"Two plugins provide a {self._what} named '{name}': {self._names[key][2]} and {plugin}. "
                    "Rename one."
                )
            self._names[key] = name, entry.name, plugin
        self._entries[entry.name] = entry

    def __getitem__(self, name: str) -> E:
        if name not in self:
            error = unknown(self._what, name, (spelling for spelling, *_ in self._names.values()))
            raise InputError(" ".join([str(error), *failure_notes(self._failures)]))
        return self._entries[self._names[name.strip().lower()][1]]

    def __contains__(self, name: str) -> bool:
        return name.strip().lower() in self._names

    def __iter__(self) -> Iterator[E]:
        return iter(self._entries.values())


def failure_notes(failures: dict[str, str]) -> list[str]:
    return [f"The plugin {name} failed to load ({why})." for name, why in failures.items()]


class Register:
    """The entries of all installed plugins, and of `plugins`: files, modules or single entries.

    With `traceback`, an exception in a plugin's code is raised as it is, and not turned into a message.
    """

    def __init__(self, plugins: Iterable[object] = (), *, traceback: bool = False) -> None:
        self.traceback = traceback
        self.failures: dict[str, str] = {}
        self.versions: dict[str, str] = {}
        self._manager = pluggy.PluginManager("fairquality")
        self._manager.add_hookspecs(Hooks)
        self._plugins: list[loading.Plugin] = []
        for plugin in loading.installed() + loading.given(plugins):
            self._load(plugin)
        self.measures: Entries[Measure] = self._measures()
        self.syntheses = self.shelf("synthesis", "fairquality_syntheses", Synthesis)
        self.catalogs = self.shelf("catalog", "fairquality_catalogs", CatalogFile)
        self.formats = self.shelf("report format", "fairquality_formats", Format)
        self.baselines = self.shelf("baseline", "fairquality_baselines", Baseline)
        self.file_sources = self.shelf("source", "fairquality_sources", FileSource)
        self.connectors = self.shelf("engine", "fairquality_sources", Connector)
        self.column_keys: dict[type[ColumnKeys], str] = dict(self._provided("fairquality_keys", ColumnKeys))
        self.catalog_keys: dict[type[CatalogKeys], str] = dict(self._provided("fairquality_keys", CatalogKeys))
        """Like `column_keys`, each with its plugin's name."""

    def shelf(self, what: str, hook: str, kind: type[E]) -> Entries[E]:
        """The entries of one kind, which have a `name`. A plugin can have a kind and a hook of its own."""
        return Entries(what, self._provided(hook, kind), self.failures)

    def _load(self, plugin: loading.Plugin) -> None:
        self.versions[plugin.name] = plugin.version
        if plugin.failure:
            self._fail(plugin, plugin.failure)
            return
        if any(plugin.holder is other.holder for other in self._plugins):
            return
        self._plugins.append(plugin)
        if any(name.startswith("fairquality_") for name in dir(plugin.holder)):
            try:
                self._manager.register(plugin.holder, str(len(self._plugins)))
            except pluggy.PluginValidationError as error:
                self._fail(plugin, error)

    def _fail(self, plugin: loading.Plugin, error: BaseException) -> None:
        if self.traceback:
            raise error
        self.failures[plugin.name] = loading.described(error)

    def _measures(self) -> Entries[Measure]:
        entries = self._provided("fairquality_measures", Measure)
        places = {measure.name: index for index, (measure, _) in enumerate(entries)}
        plain = list(entries)
        for standard, plugin in self._provided("fairquality_standards", Standard):
            place = places.get(standard.computed_by or standard.name)
            if place is None:
                self.failures[plugin] = f"no plugin provides {standard.computed_by or standard.name}"
            elif standard.computed_by:
                entries.append((standard.bound_to(plain[place][0]), plain[place][1]))
            else:
                entries[place] = standard.bound_to(plain[place][0]), plain[place][1]
        return Entries("measure", entries, self.failures)

    def _provided(self, hook: str, kind: type) -> list[tuple[Any, str]]:
        """The entries that plugins define or that their hooks give, each with its plugin's name."""
        found: dict[int, tuple[Any, str]] = {}  # an entry that one plugin imports from another is one entry
        for plugin in self._plugins:
            try:
                entries = self._returned(hook, plugin) + _defined(plugin.holder)
            except Exception as error:
                self._fail(plugin, error)
                continue
            for entry in entries:
                if _is_a(entry, kind):
                    found.setdefault(id(entry), (entry, plugin.name))
        return list(found.values())

    def _returned(self, hook: str, plugin: loading.Plugin) -> list[Any]:
        """The hook is called on one plugin at a time, since an exception would abort the call for all of them."""
        if not hasattr(plugin.holder, hook) or not hasattr(self._manager.hook, hook):
            return []
        others = self._manager.get_plugins() - {plugin.holder}
        return [entry for entries in self._manager.subset_hook_caller(hook, others)() for entry in entries]


def _defined(holder: object) -> list[Any]:
    """A single entry, or all that is at a module's top level."""
    return [holder, *getattr(holder, "__dict__", {}).values()]


def _is_a(entry: object, kind: type) -> bool:
    if kind in (ColumnKeys, CatalogKeys):  # these entries are classes
        return isinstance(entry, type) and issubclass(entry, kind) and entry is not kind
    return isinstance(entry, kind)
