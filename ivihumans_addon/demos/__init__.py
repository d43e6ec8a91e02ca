"""Scenes to learn from, one to a folder. Its `scene.py` has `build()`, which fills an empty scene.

Its `__init__.py`, which imports nothing, has its `NUMBER` in the menu and a `SUMMARY`. One that
`NEEDS` other features is offered only while they are there.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from ..core.discovery import subpackages


def _is_usable(demo: ModuleType) -> bool:
    needs = getattr(demo, "NEEDS", ())
    return all(find_spec(f"..blender.features.{name}", __name__) for name in needs)


_FOUND = sorted(map(import_module, subpackages(__name__)), key=lambda demo: demo.NUMBER)
DEMOS = {demo.__name__.rpartition(".")[2]: demo for demo in _FOUND if _is_usable(demo)}


def build(name: str) -> None:
    import_module(f".{name}.scene", __name__).build()
