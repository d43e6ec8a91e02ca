"""The settings that an entry of a mix takes from its crowd, until it is given its own."""

from collections.abc import Callable
from typing import Any

from bpy.props import EnumProperty

from . import settings_of

SHARED = ("speed", "senses", "profile")


def followed_settings() -> Any:
    return EnumProperty(
        items=[(name, name.title(), "", 1 << k) for k, name in enumerate(SHARED)],
        options={"HIDDEN", "ENUM_FLAG"},
    )


def passed_to_mix(name: str) -> Callable[[Any, Any], None]:
    """The update of one of `SHARED`."""

    def update(group: Any, _context: Any) -> None:
        own = settings_of(group.id_data)
        if own.agent.in_mix:
            own.agent.follows -= {name}
        elif own.kind == "CROWD":
            for entry in group.id_data.children:
                agent = settings_of(entry).agent
                if agent.in_mix and name in agent.follows:
                    setattr(entry.path_resolve(group.path_from_id()), name, getattr(group, name))
                    agent.follows |= {name}

    return update
