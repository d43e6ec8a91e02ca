"""Find an agent by its object or its name."""

from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.world.scenario import Agent
from ...base.properties import settings_of
from .roster import Member, members

Object = bpy.types.Object


def agent_named(scene: bpy.types.Scene, agent: Object | str) -> Agent:
    """From an agent's object, or from the name of any agent or member of a crowd."""
    found = [m.agent for m in members(scene) if agent in (m.source, m.agent.name)]
    name = getattr(agent, "name", agent)
    if not found:
        raise AuthoringError(f"{name!r} is not an agent of this scene.")
    if len(found) > 1:
        raise AuthoringError(f"'{name}' is a crowd. Name one of it, as '{found[0].name}'.")
    return found[0]


Who = bpy.types.Object | str  # an agent's object, or its name; a crowd's member by name


def require_agent(agent: Any) -> bpy.types.Object:
    if not isinstance(agent, bpy.types.Object) or settings_of(agent).kind not in ("AGENT", "CROWD"):
        raise AuthoringError(f"{getattr(agent, 'name', agent)!r} is not an agent or a crowd.")
    return agent


def member_of(scene: bpy.types.Scene, who: Who) -> Member:
    agent_id = agent_named(scene, who).id
    return next(member for member in members(scene) if member.agent.id == agent_id)
