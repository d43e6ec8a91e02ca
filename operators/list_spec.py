"""How a list of a panel is declared. A feature's are the `LISTS` of its `list_specs.py`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..ivihumans_addon.blender.pipeline.agents.roster import active_agent

FindOwner = Callable[[Any], Any]  # from the context to what holds a list, or None


class ListSpec(NamedTuple):
    noun: str  # one row, as a tooltip calls it
    find: FindOwner
    name: str
    active: str = ""
    blank: bool = False  # its rows start blank; other lists have operators that fill a row in


def of_active_agent(settings: FindOwner) -> FindOwner:
    return lambda context: (agent := active_agent(context)) and settings(agent)
