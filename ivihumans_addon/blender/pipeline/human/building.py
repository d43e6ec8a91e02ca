"""Building the built-in human for an agent."""

from typing import Unpack

import bpy

from ....core.cast.look import Look
from ....core.cast.model import seam_normals
from ....core.cast.variety import draw_look
from ...base.keywords import stores
from ...base.stamps import BAKED
from ...base.versions import claim
from ..agents.finding import require_agent
from ..agents.look_settings import LookKeywords, LookSettings, chosen_traits, store_look
from .armature import new_armature
from .meshes import new_skinned
from .providers import model_of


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
    """Returns the armature. The Body and any Face follow it into the collection."""
    model = model_of(look)
    rig, pieces = new_armature(name, model.skeleton, unit_scale), model.meshes()
    parts = [new_skinned(f"{name} {p.name}", p, look.finish, rig, unit_scale) for p in pieces]
    seam = seam_normals(*pieces) if len(pieces) == 2 else None
    for part, normals in zip(parts, seam or (), strict=False):
        part.data.normals_split_custom_set_from_vertices(normals.tolist())
    for obj in (rig, *parts):
        obj[BAKED] = obj.data[BAKED] = True
        collection.objects.link(obj)
    return rig
