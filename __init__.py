"""IViHumans: virtual humans who know only what they have seen, heard or smelt.

Importing the package does not import bpy, so that the core also serves outside Blender.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .ivihumans_addon import api
    from .ivihumans_addon.core.net import client

__all__ = ["api", "client", "register", "unregister"]


def register() -> None:
    """Add the properties, operators, panels and tools to Blender. A second call does nothing."""
    from . import registration

    registration.register()


def unregister() -> None:
    """Remove all that `register` added. What scenes store stays in them."""
    from . import registration

    registration.unregister()


def __getattr__(name: str) -> ModuleType:
    if name == "api":
        return import_module(".ivihumans_addon.api", __name__)
    if name == "client":
        return import_module(".ivihumans_addon.core.net.client", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
