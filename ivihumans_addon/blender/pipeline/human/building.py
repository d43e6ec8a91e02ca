"""Building the built-in human for an agent."""

from typing import Any, Unpack

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.look import Look
from ....core.cast.model import seam_of
from ....core.cast.variety import draw_look
from ....core.problems import AuthoringError
from ...base.datablocks.mesh_layers import array_of
from ...base.keywords import stores
from ...base.stamps import BAKED
from ...base.versions import claim
from ..agents.finding import require_agent
from ..agents.look_settings import (
    LookKeywords,
    LookSettings,
    chosen_traits,
    look_settings,
    packs_of,
    store_look,
)
from ..agents.people_packs import usable_packs
from ..agents.roster import agent_objects
from .armature import new_armature
from .meshes import new_skinned
from .providers import model_of


@stores(LookSettings)
def set_look(agent: bpy.types.Object, **traits: Unpack[LookKeywords]) -> None:
    """Set traits of an agent's or a crowd's built-in humans. None lets a trait vary again.

    A varied `age` is from 19 to 77, unless `children` or `seniors` is set. A briefcase or a phone
    takes up a hand, so it appears only when set. Colours are linear. A `kind` of None is the one
    that a new agent gets.
    """
    require_agent(agent)
    claim(bpy.context.scene)
    store_look(agent, traits)


def use_installed_packs() -> None:
    """Make the scene's realistic people from the packs that are installed now.

    Their clothes and hair may change. Until then, each keeps to the packs that they began with.
    """
    claim(bpy.context.scene)
    if not (packs := usable_packs()):
        raise AuthoringError("No realistic people are installed. Press Get People.")
    for obj in agent_objects(bpy.context.scene):
        if not obj.library:
            look_settings(obj).packs = "/".join(packs) if packs_of(obj) else ""
            obj.update_tag()


def look_of(source: bpy.types.Object, agent_id: int, height: float | None = None) -> Look:
    return draw_look(agent_id, height, chosen_traits(source))


def build_look(
    name: str, look: Look, collection: bpy.types.Collection, unit_scale: float
) -> dict[Any, dict[str, Array]]:
    """The armature, the Body and any Face, each with its vertex groups."""
    model = model_of(look)
    rig, pieces = new_armature(name, model.skeleton, unit_scale), model.meshes()
    parts = dict(new_skinned(f"{name} {p.name}", p, look.finish, rig, unit_scale) for p in pieces)
    if len(pieces) == 2 and (seam := seam_of(*pieces)).size:
        # Only the Face gets custom normals: on the larger Body they slow every frame.
        body, face = (part.data for part in parts)
        normals = np.zeros_like(pieces[1].points)
        normals[seam[1]] = array_of(body.vertex_normals, "vector", 3)[seam[0]]
        face.normals_split_custom_set_from_vertices(normals.tolist())
    objects: dict[Any, dict[str, Array]] = {rig: {}, **parts}
    for obj in objects:
        obj[BAKED] = obj.data[BAKED] = True
        collection.objects.link(obj)
    return objects
