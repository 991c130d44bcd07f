"""Catalogs, their includes and the caller's options, merged into the one catalog that runs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from fairquality.basics import limits
from fairquality.basics.errors import InputError, located, unknown
from fairquality.basics.files import local
from fairquality.basics.validation import Location, validate
from fairquality.catalog.document import Document, read_document
from fairquality.catalog.extension import catalog_model
from fairquality.catalog.model import Catalog, Check
from fairquality.catalog.requirements import EXCLUSIONS, Requirement
from fairquality.register.register import Register

DECLARATIONS = "declarations"
"""The built-in catalog whose checks hold a table to what is declared of it."""
CatalogLike = str | os.PathLike[str] | Mapping[str, Any]


@dataclass
class Resolved:
    """One catalog with no includes, and where each part of it was written."""

    register: Register
    content: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, Check] = field(default_factory=dict)
    requirements: dict[str, Requirement] = field(default_factory=dict)
    places: dict[Location, str | None] = field(default_factory=dict)
    optional: set[str] = field(default_factory=set)
    """The ids of checks from built-in catalogs, which are not assessed when they lack something."""
    amended: set[str] = field(default_factory=set)
    """Those of them that the user changed, and so expects to run."""
    own_limits: set[str] = field(default_factory=set)
    """The ids of the checks whose limit a user set."""
    names: list[str] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)

    @cached_property
    def built_ins(self) -> dict[str, Path]:
        return {entry.name: entry.path for entry in self.register.catalogs}

    @cached_property
    def catalog(self) -> Catalog:
        lists = {"checks": list(self.checks.values()), "requirements": list(self.requirements.values())}
        catalog = validate(
            catalog_model(self.register),
            self.content | {key: items for key, items in lists.items() if items},
            self.places.get,
        )
        answerable = {EXCLUSIONS, *self.checks}
        for requirement in catalog.requirements:
            answerable |= {*requirement.declarations, *requirement.dates, *requirement.tables}
            for name in set(requirement.all_checks) - self.checks.keys():
                with located(self.places["requirements", requirement.id]):
                    raise unknown("check", name, self.checks)
        for name in catalog.declarations.keys() - answerable:
            with located(self.places["declarations", name]):
                raise unknown("declaration", name, answerable)
        return catalog

    def add(self, source: CatalogLike, folder: Path = Path(), parents: tuple[Path, ...] = ()) -> None:
        if isinstance(source, Mapping):
            self._add_document(Document(None, dict(source)), folder, parents, built_in=False)
            return
        name = os.fspath(source)
        built_in = isinstance(source, str) and name in self.built_ins
        path = self.built_ins[name] if built_in else folder / local(name)
        if not path.exists() and not path.suffix:
            raise unknown("catalog", name, self.built_ins)
        if path.resolve() in parents:
            raise InputError(f"{path} includes itself.")
        if path.resolve() in self.files:
            return  # adding it again would undo the changes made to it since
        if len(self.files) >= limits.CATALOG_FILES:
            raise InputError(f"Over the limit of {limits.CATALOG_FILES} included catalogs.")
        self.files.append(path.resolve())
        self.names.append(name if built_in else path.name)
        document = read_document(path, f"the {name} catalog" if built_in else None)
        self._add_document(document, path.parent, (*parents, path.resolve()), built_in)

    def _add_document(self, document: Document, folder: Path, parents: tuple[Path, ...], built_in: bool) -> None:
        if not isinstance(document.content, dict):
            raise InputError(f"{document.name} is not a catalog: it should hold keys such as `checks`.")
        catalog = validate(catalog_model(self.register), _without_empty_sections(document.content), document.place)
        for index, included in enumerate(catalog.include):
            with located(document.place(("include", index))):
                self.add(included, folder, parents)
        content = catalog.model_dump(exclude_unset=True, exclude={"include", "checks", "sources", "requirements"})
        if built_in:
            content.pop("description", None)
        self.content = _merged(self.content, content) | {key: content[key] for key in ["bands"] if key in content}
        self.places |= {(section,): document.place((section,)) for section in catalog.model_fields_set}
        self.places |= {("declarations", name): document.place(("declarations", name)) for name in catalog.declarations}
        for index, requirement in enumerate(catalog.requirements):
            self.requirements[requirement.id] = requirement
            self.places["requirements", requirement.id] = document.place(("requirements", index))
        for key in catalog.data.model_fields_set:
            self.places["data", key] = document.place(("data", key))
        for column in catalog.data.columns:
            self.places["columns", column] = document.place(("data", "columns", column))
        for index, check in enumerate(catalog.checks):
            place = document.place(("checks", index)) or f"check {index + 1}"
            with located(place):
                name = self._add_check(check, built_in)
            self.places["checks", name] = place
            for key in check.model_fields_set:
                self.places["checks", name, key] = document.place(("checks", index, key)) or place
            if check.measure or {"min", "max"} & check.model_fields_set:
                origin = f"Set in {Path(document.name).name}." if document.name else "Set by the caller."
                self.content.setdefault("sources", {})[name] = origin
                (self.own_limits.discard if built_in else self.own_limits.add)(name)
        for section in ("sources", "changes"):
            for name in getattr(catalog, section).keys() - self.checks.keys():
                with located(document.place((section, name))):
                    raise unknown("check", name, self.checks)
        self.content["sources"] = self.content.get("sources", {}) | catalog.sources

    def _add_check(self, check: Check, built_in: bool) -> str:
        name = check.id or self._fresh_id(check)
        if check.measure is None:  # it amends the check with this id
            if check.id is None:
                raise InputError("A check needs a `measure`.")
            if name not in self.checks:
                raise InputError(f"{unknown('check', name, self.checks)} A new check needs a `measure`.")
            changes = {key: value for key, value in check if key in check.model_fields_set}
            if {"min", "max"} & changes.keys() and self.checks[name].limit_only_for:
                changes.setdefault("limit_only_for", None)  # a new limit is meant for all of the check's results
            self.checks[name] = self.checks[name].model_copy(update=changes)
            if not built_in and name in self.optional:
                self.amended.add(name)
        else:
            self.checks[name] = check.model_copy(update={"id": name})
            (self.optional.add if built_in else self.optional.discard)(name)
            self.amended.discard(name)
        return name

    def _fresh_id(self, check: Check) -> str:
        name = stem = "-".join([check.measure or "check", *(check.column or ()), *(check.by or ())])
        number = 1
        while name in self.checks:
            name = f"{stem}-{(number := number + 1)}"
        return name


def resolve(sources: Sequence[CatalogLike], options: Mapping[str, Any], register: Register) -> Resolved:
    """Merge the catalogs in order. `options` override their `data` section."""
    resolved = Resolved(register)
    for source in [*sources, {"data": dict(options)}]:
        resolved.add(source)
    if not (resolved.checks or resolved.requirements) and resolved.content.get("data", {}).get("columns"):
        resolved = resolve([DECLARATIONS, *sources], options, register)
    if not (resolved.checks or resolved.requirements):
        raise InputError("The catalog has no checks. Add some under `checks`, or add `include: [default]`.")
    return resolved


def _without_empty_sections(content: dict[str, Any]) -> dict[str, Any]:
    """A heading with nothing under it, as when its lines are commented out, says nothing."""
    kept = {key: value for key, value in content.items() if value is not None}
    if isinstance(kept.get("data"), dict):
        kept["data"] = {key: value for key, value in kept["data"].items() if value is not None}
    return kept


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    both = {key for key in new if isinstance(new[key], dict) and isinstance(old.get(key), dict)}
    return old | new | {key: _merged(old[key], new[key]) for key in both}
