"""Avatars: agents that wait outside the scene for someone to join as them."""

from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.world.scenario import Scenario
from ...base.markers import markers, numbered_name
from ...base.units import world_matrix
from ...pipeline.agents.authoring import new_agent
from ...pipeline.agents.roster import agent_objects, casts
from .settings import net_settings


def add_avatar(
    name: str | None = None, location: Any = None, heading: float = 0.0
) -> bpy.types.Object:
    """With no location it comes in at the first key location, or else where the first agent is."""
    scene = bpy.context.scene
    if location is None:
        if not (known := [*markers(scene, "KEY_LOCATION"), *agent_objects(scene)]):
            raise AuthoringError("An avatar needs a place to come in. Add a key location.")
        bpy.context.view_layer.update()
        location = world_matrix(known[0]).translation
    obj = new_agent(scene, name or numbered_name(scene, "Avatar"), location, heading)
    net_settings(obj).avatar = True
    return obj


def avatar_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in markers(scene, "AGENT") if net_settings(obj).avatar]


def avatar_rows(scene: bpy.types.Scene, scenario: Scenario) -> list[int]:
    if not (avatars := avatar_objects(scene)):
        return []
    ids = {int(cast.ids[0]) for cast in casts(scene) if cast.source in avatars}
    return [row for row, agent in enumerate(scenario.agents) if agent.id in ids]
