"""A body for the crowd: its full mesh, its light and coarse parts, and its table of poses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.look import Detail, Look
from ....core.cast.rigid_parts import PARTS, part_matrices, part_points, parts_of_faces
from ....core.cast.skins import Skin, figure_fit, joint_matrices, stiffened, turning_shares
from ....core.motion.loops import Loops, Range, loops_of
from ....core.motion.pose import Physique
from ..agents.roster import Member
from ..cast.clips import ClipLibrary
from ..cast.performance import performer_of
from ..human.meshes import new_mesh
from ..human.providers import model_of
from .meshes import Sheet, new_object, thinned, triangle_count, write_influences

LIGHT_TRIANGLES = 5000
_COARSE_TRIANGLES, _FEWEST = 1000, 28  # for a body, and for a part


@dataclass(frozen=True, eq=False)
class SourceBody:
    """A body as it is read. Metres, facing -Y."""

    mesh: Any
    skin: Skin
    light: Sheet
    height: float  # as an agent's is stated
    physique: Physique
    loops: list[Loops]  # one for each way of moving
    bones: Array  # (rows, b, 3, 4) through all of those


class Body(NamedTuple):
    whole: Any
    height: float
    physique: Physique
    strides: list[Array]  # for each way of moving
    table: Array  # (ways, rows, columns, 3, 4): the neck, the parts and the bones
    shares: Array  # (columns, 2) of the turns of the head and the chest


def built_in_model(
    look: Look, ways: Sequence[tuple[Member, Range]], library: ClipLibrary
) -> SourceBody:
    full = model_of(look)
    light = full if look.light else model_of(replace(look, detail=Detail.LIGHT))
    surfaces = [full.whole(), light.whole()]
    fit = figure_fit(full.skeleton, surfaces[0].points)
    loops = [loops_of(performer_of(each, fit, look, [], library), scope) for each, scope in ways]
    surfaces = [stiffened(surface, full.skeleton, loops[0].poses) for surface in surfaces]
    skins = [Skin(surface.points, surface.weights) for surface in surfaces]
    meshes = [new_mesh("Body", surface, look.finish, 1.0) for surface in surfaces]
    sheet = Sheet(meshes[1], skins[1])
    bpy.data.meshes.remove(meshes[1])
    bones = np.concatenate([joint_matrices(fit, each.poses) for each in loops])
    return SourceBody(meshes[0], skins[0], sheet, look.height, fit.physique, loops, bones)


def body_of(model: SourceBody, name: str, stock: Any, parts: Any) -> Body:
    """Its objects go in these two collections. Those of `parts` sort by name as the nodes count."""
    whole = new_object(name, model.mesh)
    stock.objects.link(whole)
    write_influences(model.mesh, model.skin)
    light, bones = model.light, model.bones
    maps = part_matrices(light.skin, light.triangles, bones)

    owners = parts_of_faces(light.skin, light.triangles, light.face_of_triangle, bones, maps)
    owned = [light.points_of(owners == part) for part in range(PARTS)]
    places = part_points(light.skin, light.triangles, light.pairs(), owned, bones, maps)
    pieces = [
        light.cut(f"{name} 0 {part:02}", light.faces_at(owned[part]), points)
        for part, points in enumerate(places)
    ]
    for piece in pieces:
        parts.objects.link(piece)
    for part, mesh in enumerate(_coarse([piece.data for piece in pieces])):
        parts.objects.link(new_object(f"{name} 1 {part:02}", mesh))

    neck = np.zeros((len(bones), 1, 3, 4))
    neck[:, 0, :, 3] = np.concatenate([loops.neck for loops in model.loops])
    table = np.concatenate([neck, maps, bones], axis=1)
    by_way = table.reshape(len(model.loops), -1, *table.shape[1:]).astype(np.float32)
    strides = [loops.strides for loops in model.loops]
    return Body(whole, model.height, model.physique, strides, by_way, turning_shares(table))


def _coarse(meshes: list[Any]) -> list[Any]:
    """Large parts, and those with much detail such as the head, keep the most triangles."""
    areas = [sum(face.area for face in mesh.polygons) for mesh in meshes]
    claims = np.sqrt(np.multiply(areas, [triangle_count(mesh) for mesh in meshes]))
    return thinned(meshes, np.maximum(_COARSE_TRIANGLES * claims / claims.sum(), _FEWEST).tolist())
