"""Finding plugins: installed ones by entry point, and those that the caller gives."""

import hashlib
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from fairquality.basics.errors import InputError
from fairquality.basics.files import local


@dataclass(frozen=True)
class Plugin:
    name: str
    version: str
    holder: Any = None
    """A module, an object with hooks, or a single entry."""
    failure: BaseException | None = None


def installed(group: str = "fairquality") -> list[Plugin]:
    plugins = []
    for point, version in _entry_points(group):
        try:
            plugins.append(Plugin(point.module, version, point.load()))
        except (Exception, SystemExit) as error:
            plugins.append(Plugin(point.module, version, failure=error))
    return plugins


@cache
def _entry_points(group: str) -> list[tuple[EntryPoint, str]]:
    points = sorted(entry_points(group=group), key=lambda point: point.value)
    versions = {dist: dist.version for dist in {point.dist for point in points} if dist}
    return [(point, versions[point.dist] if point.dist else "unknown") for point in points]


def given(plugins: Iterable[object]) -> list[Plugin]:
    return [_from_file(local(p)) if isinstance(p, str | os.PathLike) else _from_object(p) for p in plugins]


def _from_object(holder: object) -> Plugin:
    origin = getattr(getattr(holder, "function", holder), "__module__", "given")
    return Plugin(
        holder.__name__ if isinstance(holder, ModuleType) else origin,
        str(getattr(holder, "__version__", "unversioned")),
        holder,
    )


def _from_file(path: Path) -> Plugin:
    try:
        code = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the plugin {path}: {error.strerror}.") from None
    digest = hashlib.sha256(code).hexdigest()[:12]
    module = ModuleType(f"fairquality_plugin_{digest}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pydantic look a class's module up there
    try:
        exec(compile(code, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        return Plugin(path.name, f"sha256:{digest}", failure=error)
    return Plugin(path.name, f"sha256:{digest}", module)


def described(error: BaseException) -> str:
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
