"""Finding the agent that a call or a button means."""

from typing import Any

import bpy

from ...core.problems import AuthoringError
from ...core.take import Take
from ..agents import Member, active_agent, members
from ..bake.authoring import agent_named
from ..bake.cast import members_shown_by
from ..properties import settings_of
from ..senses.stored import senses_of

Who = bpy.types.Object | str  # an agent's object, or its name; a crowd's member by name


def agent_object(agent: Any) -> bpy.types.Object:
    if not isinstance(agent, bpy.types.Object) or settings_of(agent).kind not in ("AGENT", "CROWD"):
        raise AuthoringError(f"{getattr(agent, 'name', agent)!r} is not an agent or a crowd.")
    return agent


def member_of(scene: bpy.types.Scene, who: Who) -> Member:
    agent_id = agent_named(scene, who).id
    return next(member for member in members(scene) if member.agent.id == agent_id)


def column_of(take: Take, member: Member) -> int:
    if member.agent.id not in take.ids:
        raise AuthoringError(f"Agent '{member.agent.name}' is not in the take. Simulate again.")
    return take.ids.index(member.agent.id)


def active_member(context: Any) -> Member:
    """The agent whose marker or baked body is active. Of a crowd, the one in the mind view."""
    active = active_agent(context) or context.view_layer.objects.active
    found = members_shown_by(context.scene, [active]) if active else []
    if not found:
        raise AuthoringError("No agent is selected. Select one, or its baked body.")
    return found[min(senses_of(found[0].source).member, len(found)) - 1]
