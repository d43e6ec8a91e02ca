"""Choose a run's ray caster."""

from typing import Any, NamedTuple

import bpy

from ....core.perception.caster import Caster
from ....core.perception.embree import EmbreeCaster
from ....core.world.scenario import Scenario
from ....core.world.stage import Stage
from ...base.properties import settings_of
from ...base.properties.senses import sense_settings
from ..agents.roster import agent_objects
from ..scenery.reading import SetReading
from ..scenery.render_view import rendered_objects
from .scene_caster import SceneCaster

FEW_AGENTS = 5
SMALL_SET = 40  # objects
_SURFACES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


class Choice(NamedTuple):
    caster: str  # "SCENE" or "EMBREE"
    reason: str


def choose_caster(context: bpy.types.Context) -> Choice:
    """By counts alone, so that a scene gets the same caster on every machine."""
    if (chosen := sense_settings(context.scene).caster) != "AUTO":
        return Choice(chosen, "as chosen")
    agents = sum(map(_sensing_count, agent_objects(context.scene)))
    if agents > FEW_AGENTS:
        return Choice("EMBREE", f"over {FEW_AGENTS} agents with senses")
    objects = rendered_objects(context.view_layer)
    if sum(obj.type in _SURFACES for obj in objects) > SMALL_SET:
        return Choice("EMBREE", f"over {SMALL_SET} objects")
    if any(o.is_instancer or any(m.type == "NODES" for m in o.modifiers) for o in objects):
        return Choice("EMBREE", "the set has instancers")
    return Choice("SCENE", "a few agents in a small set")


def _sensing_count(obj: Any) -> int:
    settings = settings_of(obj)
    return settings.agent.senses * (len(obj.data.vertices) if settings.kind == "CROWD" else 1)


def make_caster(
    context: bpy.types.Context, reading: SetReading, scenario: Scenario, stage: Stage
) -> Caster:
    # Blender's objects stay where they are while agents open and carry them.
    handled = any(piece.handled for piece in scenario.scenery.pieces)
    if scenario.agents and not handled and choose_caster(context).caster == "SCENE":
        return SceneCaster(reading, stage)
    return EmbreeCaster(stage)
