"""Building the built-in human for an agent."""

from typing import Any, Unpack

import bpy

from ....core.cast.generated.assembly import build_figure
from ....core.cast.generated.surface import joined
from ....core.cast.look import Look
from ....core.cast.variety import draw_look
from ...base.keywords import stores
from ...base.stamps import BAKED
from ...base.versions import claim
from ..agents.finding import require_agent
from ..agents.look_settings import LookKeywords, LookSettings, chosen_traits, store_look
from .armature import new_armature
from .meshes import add_shapes, new_skinned


@stores(LookSettings)
def set_look(agent: bpy.types.Object, **traits: Unpack[LookKeywords]) -> None:
    """Set traits of an agent's or a crowd's built-in humans. None lets a trait vary again.

    A varied `age` is from 19 to 77. A briefcase or a phone takes up a hand, so it appears only when
    set. Colours are linear.
    """
    require_agent(agent)
    claim(bpy.context.scene)
    store_look(agent, traits)


def look_of(source: bpy.types.Object, agent_id: int, height: float | None = None) -> Look:
    return draw_look(agent_id, height, chosen_traits(source))


def build_look(
    name: str, look: Look, collection: bpy.types.Collection, unit_scale: float
) -> bpy.types.Object:
    figure = build_figure(look)
    rig = new_armature(name, figure.skeleton, unit_scale)
    body = joined([figure.body, figure.face]) if figure.shapes is None else figure.body
    objects: list[Any] = [rig, new_skinned(f"{name} Body", body, look, rig, unit_scale)]
    if figure.shapes is not None:
        face: Any = new_skinned(f"{name} Face", figure.face, look, rig, unit_scale)
        add_shapes(face, figure.face, figure.shapes, unit_scale)
        face.data.shape_keys[BAKED] = True
        objects.append(face)
    for obj in objects:
        obj[BAKED] = obj.data[BAKED] = True
        collection.objects.link(obj)
    return rig
