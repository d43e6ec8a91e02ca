"""Make and key the generated props of one agent. They are kept and retired with its body."""

from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ....core.arrays import Array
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
from ..rigs.duplicating import duplicate
from .finishing import finish_of, finish_parts
from .performance import Performance


class Copies(NamedTuple):
    """As a model's `piece`: the author's objects, each with its (4, 4) matrix in the model."""

    placed: list[tuple[Any, Array]]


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
    member, made, copies = performance.member, dict[str, Any](), []
    for prop, shown in joined(props_of(performer, motion), motion):
        name, role = f"{member.agent.name} {prop.model.name}", f"{PROP}/{prop.model.name}"
        piece, finish, mesh = (
            prop.model.piece or piece_of(prop.model),
            finish_of(member.source),
            None,
        )
        if not isinstance(piece, Copies):
            mesh = new_mesh(name, piece, finish, keyer.unit_scale)
            mesh[BAKED] = True
        obj = made[prop.model.name] = bpy.data.objects.new(name, mesh)
        obj[BAKED], obj.parent = True, made.get(prop.parent)
        obj.empty_display_size = 0.05 / keyer.unit_scale
        wings.objects.link(obj)
        give_role(obj, role, member)
        record_made(obj)
        if prop.parent:
            place, within = prop.position / keyer.unit_scale, 0.001 / keyer.unit_scale
            curves = keyer.curves("location", OBJECT_GROUP, place, within)
            curves += keyer.rotation("", obj.rotation_mode, OBJECT_GROUP, prop.rotation, 0.01)
        else:
            curves = keyer.placing(obj, prop.position, prop.rotation)
        performance.other_curves[obj] = curves + (hiding := keyer.visibility(shown))
        for number, (source, matrix) in enumerate(
            piece.placed if isinstance(piece, Copies) else ()
        ):
            copies.append(copy := _copy(source, matrix, obj, wings))
            copy.name = f"{member.agent.name} {source.name}"
            finish_parts([copy], finish)
            give_role(copy, f"{role}/{number}", member, source)
            record_made(copy)
            performance.other_curves[copy] = hiding
    performance.player.parts = [*performance.player.parts, *made.values(), *copies]


def _copy(source: Any, matrix: Array, parent: Any, wings: Any) -> Any:
    """It shares the source's data, and nothing but its parent moves it."""
    copy = duplicate([source], (), wings)[source]
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.parent, copy.parent_type, copy.instance_type = parent, "OBJECT", "NONE"
    copy.delta_location = copy.delta_rotation_euler = (0, 0, 0)
    copy.delta_scale, copy.delta_rotation_quaternion = (1, 1, 1), (1, 0, 0, 0)
    copy.matrix_parent_inverse, copy.matrix_basis = Matrix(matrix.tolist()), Matrix()
    return copy
