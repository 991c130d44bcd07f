"""Can a table, and the decisions made from it, be trusted for every group in it?

The names here are the public API. They load on first use, so that the command line starts quickly.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairquality.public import *  # noqa: F403

__version__ = "0.3.0"


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        from importlib import import_module
        from importlib.util import find_spec

        if name != "__all__" and (name.startswith("_") or find_spec(f"fairquality.{name}")):
            raise AttributeError(name)  # `from fairquality.basics import limits` asks here before it imports
        public = import_module("fairquality.public")
        if name not in (*public.__all__, "__all__"):
            raise AttributeError(f"module 'fairquality' has no attribute '{name}'")
        globals()[name] = getattr(public, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
