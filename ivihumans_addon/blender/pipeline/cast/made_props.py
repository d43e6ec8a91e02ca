"""Make and key the generated props of one agent. They are kept and retired with its body."""

from typing import Any

import bpy
import numpy as np

from ....core.cast.model import Piece
from ....core.cast.palettes import Paint
from ....core.cast.shading import Shading, Stuff
from ....core.motion.performer import Animation, Performer
from ....core.motion.prop_models import PropModel
from ....core.motion.props import joined, props_of
from ...base.stamps import BAKED
from ..human.meshes import new_mesh
from ..keeping.ledger import PROP, give_role, record_made
from ..rigs.channels import OBJECT_GROUP, Keyer
from .finishing import finish_of
from .performance import Performance


def piece_of(model: PropModel) -> Piece:
    solids, materials = model.solids, list(dict.fromkeys(s.material for s in model.solids))
    starts = np.cumsum([0, *(len(solid.points) for solid in solids)])
    quads = np.concatenate([s.quads + start for s, start in zip(solids, starts, strict=False)])
    return Piece(
        model.name,
        np.concatenate([solid.points for solid in solids]),
        quads.ravel(),
        np.full(len(quads), 4),
        np.concatenate([np.full(len(s.quads), materials.index(s.material)) for s in solids]),
        tuple(Shading(Stuff[stuff], colour, roughness) for stuff, colour, roughness in materials),
        (Paint.ACCENT,) * len(materials),
        np.zeros((starts[-1], 0), np.float32),
    )


def add_props(
    keyer: Keyer, performance: Performance, performer: Performer, motion: Animation, wings: Any
) -> None:
    """The new objects wait in the collection `wings`, as parts of the player."""
    member, made = performance.member, dict[str, Any]()
    for prop, shown in joined(props_of(performer, motion), motion):
        name = f"{member.agent.name} {prop.model.name}"
        piece = prop.model.piece or piece_of(prop.model)
        mesh = new_mesh(name, piece, finish_of(member.source), keyer.unit_scale)
        obj = made[prop.model.name] = bpy.data.objects.new(name, mesh)
        obj[BAKED] = mesh[BAKED] = True
        obj.parent = made.get(prop.parent)
        wings.objects.link(obj)
        give_role(obj, f"{PROP}/{prop.model.name}", member)
        record_made(obj)
        if prop.parent:
            place, within = prop.position / keyer.unit_scale, 0.001 / keyer.unit_scale
            curves = keyer.curves("location", OBJECT_GROUP, place, within)
            curves += keyer.rotation("", obj.rotation_mode, OBJECT_GROUP, prop.rotation, 0.01)
        else:
            curves = keyer.placing(obj, prop.position, prop.rotation)
        performance.other_curves[obj] = curves + keyer.visibility(shown)
    performance.player.parts = [*performance.player.parts, *made.values()]
