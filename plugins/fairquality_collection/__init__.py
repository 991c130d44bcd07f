"""Selection bias: simulate the feedback loop, and choose what to label next.

The names here load on first use, so that the command line starts quickly.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairquality_collection.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        from importlib import import_module
        from importlib.util import find_spec

        if name.startswith("_") or find_spec(f"{__name__}.{name}"):
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.public"), name)
