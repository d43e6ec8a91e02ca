"""The calls that keep and switch takes, and that say what of one is to be repeated."""

import bpy

from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.arguments import require_name
from ...base.properties import settings_of
from ...base.versions import claim
from ..agents.finding import require_agent
from .directing_settings import directing_settings
from .takes import active_entry, clear_take, required_take


def take_names() -> list[str]:
    """The names of the scene's takes."""
    return [entry.name for entry in settings_of(bpy.context.scene).takes]


def keep_take(name: str | None = None) -> str:
    """Keep the active take, which the next run would otherwise replace. Returns its name."""
    entry = active_entry(bpy.context.scene)
    if name is not None:
        require_name(name)
        if name != entry.name and name in take_names():
            raise AuthoringError(f"There is a take '{name}' already. Choose another name.")
        entry.name = name
    entry.keep = True
    return entry.name


def switch_take(name: str) -> Take:
    """Make a take the one that is shown, edited, repeated and baked."""
    _activate(name)
    return required_take(bpy.context.scene)


def remove_take(name: str) -> None:
    """Remove a take from the scene."""
    active = active_entry(bpy.context.scene).name
    _activate(name)
    clear_take(bpy.context.scene)
    if active != name:
        _activate(active)


def _activate(name: str) -> None:
    names = take_names()
    if name not in names:
        raise AuthoringError(f"There is no take {name!r}. There are: {', '.join(names) or 'none'}.")
    claim(bpy.context.scene)
    settings_of(bpy.context.scene).active_take = names.index(name)


def lock_agent(agent: bpy.types.Object, locked: bool = True) -> None:
    """While `locked`, an agent or a crowd repeats the active take, and the rest go round it."""
    claim(bpy.context.scene)
    directing_settings(require_agent(agent)).locked = locked
