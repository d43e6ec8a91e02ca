"""The body of a posed person, built-in or the author's own, and its mesh in a pose."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.look import Look
from ....core.cast.model import merged, seam_of
from ....core.cast.skins import Skin, figure_fit, joint_matrices
from ....core.geometry import turned
from ....core.motion.face_names import SHAPES
from ....core.motion.pose import Poses
from ....core.motion.rigs.fitting import Fit
from ....core.motion.rotations import rotate
from ....core.motion.skeleton import JOINTS
from ....core.stills.moment import RATE, Moment
from ...base.datablocks.mesh_layers import MeshLayer, write_layer
from ...base.stamps import BAKED
from ...base.units import unit_scale
from ...pipeline.agents.roster import Member
from ...pipeline.cast.made_props import piece_of
from ...pipeline.human.meshes import new_mesh
from ...pipeline.human.providers import model_of
from ...pipeline.instances.characters import RestingCharacter
from ...pipeline.rigs.settings import bake_settings


class StillBody(NamedTuple):
    fit: Fit
    at_rest: Callable[[dict[str, float]], tuple[Any, Skin]]  # a new mesh, with this face
    moves: Callable[[Poses], Array]  # (rows, bones, 3, 4)


def body_of(scene: bpy.types.Scene, member: Member, look: Look) -> StillBody:
    if member.character:
        height = look.height if bake_settings(member.source).match_height else None
        character = RestingCharacter(scene, member, height, member.size)

        def dressed(_face: dict[str, float]) -> tuple[Any, Skin]:
            mesh, skin = character.bare()
            character.dress(mesh)
            return mesh, skin

        return StillBody(character.fit, dressed, character.moves)
    model = model_of(look)
    meshes = model.meshes()
    fit = figure_fit(model.skeleton, np.concatenate([each.points for each in meshes]))

    def at_rest(face: dict[str, float]) -> tuple[Any, Skin]:
        weights = np.array([face.get(name, 0.0) for name in SHAPES], np.float32)
        moves = (0 if m.shapes is None else np.tensordot(weights, m.shapes, 1) for m in meshes)
        shaped = [
            replace(m.at(m.points + by), shapes=None) for m, by in zip(meshes, moves, strict=True)
        ]
        whole = merged("Person", shaped)
        if len(meshes) == 2:  # The face is welded to the neck.
            rows, (neck, chin) = np.arange(len(whole.points)), seam_of(*meshes)
            rows[len(meshes[0].points) + chin] = neck
            whole = replace(whole, corners=rows[whole.corners]).only(whole.sizes > 0)
        return new_mesh("Person", whole, look.finish, 1.0), Skin(whole.points, whole.weights)

    return StillBody(fit, at_rest, lambda poses: joint_matrices(fit, poses, len(JOINTS)))


def posed_mesh(scene: bpy.types.Scene, body: StillBody, moment: Moment, look: Look) -> Any:
    """With its props. Cycles blurs it by its attribute `velocity`."""
    mesh, skin = body.at_rest(moment.face)
    rows = []
    for row, matrices in enumerate(body.moves(moment.poses)):
        blended = (skin.weights @ matrices.reshape(-1, 12)).reshape(-1, 3, 4)
        points = np.einsum("nab,nb->na", blended[..., :3], skin.points) + blended[..., 3]
        rows.append(moment.root[row] + turned(points, moment.yaw[row]))
    places = [np.array(rows)]
    pieces = [(model.piece or piece_of(model), at, turn) for model, at, turn in moment.props]
    places += [at[:, None] + rotate(turn[:, None], piece.points) for piece, at, turn in pieces]
    if pieces:
        _join(mesh, [new_mesh("Prop", piece, look.finish, 1.0) for piece, _, _ in pieces])
    now, later = np.concatenate(places, axis=1) / unit_scale(scene)
    write_layer(mesh, "position", MeshLayer("FLOAT_VECTOR", "POINT", now))
    write_layer(mesh, "velocity", MeshLayer("FLOAT_VECTOR", "POINT", (later - now) * RATE))
    mesh.pop(BAKED, None)
    mesh.update()
    return mesh


def _join(mesh: Any, others: list[Any]) -> None:
    import bmesh

    whole = bmesh.new()
    whole.from_mesh(mesh)
    for other in others:
        first = len(whole.faces)
        whole.from_mesh(other)
        whole.faces.ensure_lookup_table()
        for face in whole.faces[first:]:
            face.material_index += len(mesh.materials)
        for material in other.materials:
            mesh.materials.append(material)
    whole.to_mesh(mesh)
    whole.free()
    bpy.data.batch_remove(others)
