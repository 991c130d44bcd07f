"""The standards' entries and the built-in catalogs. It is data, and itself a plugin."""

from functools import cache
from pathlib import Path

import yaml

import fairquality as fq
from fairquality import toolkit as tk
from measures_registry.declared import EvidenceSection, declared

HERE = Path(__file__).parent


@cache
def _entries() -> list[tk.Standard]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    files = (yaml.load(path.read_bytes(), loader) for path in sorted(HERE.glob("standards/*.yaml")))
    return [
        tk.Standard(standard=file["standard"], characteristic=characteristic, **entry)
        for file in files
        for characteristic, entries in file["characteristics"].items()
        for entry in entries
    ]


@fq.hookimpl
def fairquality_standards() -> list[tk.Standard]:
    return [entry for entry in _entries() if entry.source != "declared"]


@cache
def _declared() -> list[tk.Measure]:
    return [declared(entry) for entry in _entries() if entry.source == "declared"]


@fq.hookimpl
def fairquality_measures() -> list[tk.Measure]:
    return _declared()


@fq.hookimpl
def fairquality_catalogs() -> list[fq.CatalogFile]:
    paths = sorted(HERE.glob("catalogs/*.yaml"), key=lambda path: (path.stem != "default", path.stem))
    return list(map(fq.CatalogFile, paths))


@fq.hookimpl
def fairquality_keys() -> list[type[fq.CatalogKeys]]:
    return [EvidenceSection]
