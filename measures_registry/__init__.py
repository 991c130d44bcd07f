"""The built-in catalogs, as a plugin."""

from pathlib import Path

import fairquality as fq

HERE = Path(__file__).parent


@fq.hookimpl
def fairquality_catalogs() -> list[fq.CatalogFile]:
    return [fq.CatalogFile(path) for path in sorted(HERE.glob("catalogs/*.yaml"))]
