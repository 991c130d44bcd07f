"""The standards' entries and the built-in catalogs. It is data, and itself a plugin."""

from functools import cache
from pathlib import Path

import yaml

import fairquality as fq
from measures_registry.declared import declared

HERE = Path(__file__).parent


@cache
def _entries() -> list[fq.Standard]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    files = (yaml.load(path.read_bytes(), loader) for path in sorted(HERE.glob("standards/*.yaml")))
    return [
        fq.Standard(standard=file["standard"], characteristic=characteristic, **entry)
        for file in files
        for characteristic, entries in file["characteristics"].items()
        for entry in entries
    ]


@fq.hookimpl
def fairquality_standards() -> list[fq.Standard]:
    return [entry for entry in _entries() if entry.source != "declared"]


@cache
def _declared() -> list[fq.Measure]:
    return [declared(entry) for entry in _entries() if entry.source == "declared"]


@fq.hookimpl
def fairquality_measures() -> list[fq.Measure]:
    return _declared()


@fq.hookimpl
def fairquality_catalogs() -> list[fq.CatalogFile]:
    paths = sorted(HERE.glob("catalogs/*.yaml"), key=lambda path: (path.stem != "default", path.stem))
    return list(map(fq.CatalogFile, paths))
