"""A body for the crowd: its full mesh, its light and coarse parts, and its table of poses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.colourways import dyeable
from ....core.cast.look import Detail, Kind, Look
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
    middle: Any = None  # the light mesh uncut, where the full one is too heavy for hundreds
    coarse: Sheet | None = None  # without one, the light parts are thinned


class Body(NamedTuple):
    whole: Any
    middle: Any  # stands for the whole at some distance
    height: float
    physique: Physique
    strides: list[Array]  # for each way of moving
    table: Array  # (ways, rows, columns, 3, 4): the neck, the parts and the bones
    shares: Array  # (columns, 2) of the turns of the head and the chest


def built_in_model(
    look: Look, ways: Sequence[tuple[Member, Range]], library: ClipLibrary
) -> SourceBody:
    realistic = look.kind == Kind.REALISTIC
    details = (look.detail, Detail.LIGHT, *[Detail.FAR] * realistic)
    models = {detail: model_of(replace(look, detail=detail)) for detail in set(details)}
    surfaces, skeleton = [models[each].whole() for each in details], models[look.detail].skeleton
    fit = figure_fit(skeleton, surfaces[0].points)
    loops = [loops_of(performer_of(each, fit, look, [], library), scope) for each, scope in ways]
    surfaces = [stiffened(surface, skeleton, loops[0].poses) for surface in surfaces]
    if realistic:
        surfaces = [dyeable(surface, look) for surface in surfaces]
    skins = [Skin(surface.points, surface.weights) for surface in surfaces]
    meshes = [new_mesh("Body", surface, look.finish, 1.0) for surface in surfaces]
    light, *coarse = map(Sheet, meshes[1:], skins[1:])
    middle = meshes.pop(1) if realistic and not look.light else None
    bpy.data.batch_remove(meshes[1:])
    bones = np.concatenate([joint_matrices(fit, each.poses) for each in loops])
    return SourceBody(
        meshes[0], skins[0], light, look.height, fit.physique, loops, bones, middle, *coarse
    )


def body_of(model: SourceBody, name: str, stock: Any, parts: Any) -> Body:
    """Its objects go in these two collections. Those of `parts` sort by name as the nodes count."""
    light, bones = model.light, model.bones
    whole = middle = _skinned(name, model.mesh, model.skin, stock)
    if model.middle:
        middle = _skinned(f"{name} Light", model.middle, light.skin, stock)
    maps = part_matrices(light.skin, light.triangles, bones)
    pieces = _cut(f"{name} 0", light, bones, maps)
    if model.coarse:
        pieces += _cut(f"{name} 1", model.coarse, bones, maps)
    else:
        thin = _coarse([piece.data for piece in pieces])
        pieces += [new_object(f"{name} 1 {part:02}", mesh) for part, mesh in enumerate(thin)]
    for piece in pieces:
        parts.objects.link(piece)

    neck = np.zeros((len(bones), 1, 3, 4))
    neck[:, 0, :, 3] = np.concatenate([loops.neck for loops in model.loops])
    table = np.concatenate([neck, maps, bones], axis=1)
    by_way = table.reshape(len(model.loops), -1, *table.shape[1:]).astype(np.float32)
    strides = [loops.strides for loops in model.loops]
    shares = turning_shares(table)
    return Body(whole, middle, model.height, model.physique, strides, by_way, shares)


def _skinned(name: str, mesh: Any, skin: Skin, stock: Any) -> Any:
    write_influences(mesh, skin)
    stock.objects.link(obj := new_object(name, mesh))
    return obj


def _cut(name: str, sheet: Sheet, bones: Array, maps: Array) -> list[Any]:
    owners = parts_of_faces(sheet.skin, sheet.triangles, sheet.face_of_triangle, bones, maps)
    owned = [sheet.points_of(owners == part) for part in range(PARTS)]
    places = part_points(sheet.skin, sheet.triangles, sheet.pairs(), owned, bones, maps)
    return [
        sheet.cut(f"{name} {part:02}", sheet.faces_at(owned[part]), points)
        for part, points in enumerate(places)
    ]


def _coarse(meshes: list[Any]) -> list[Any]:
    """Large parts, and those with much detail such as the head, keep the most triangles."""
    areas = [sum(face.area for face in mesh.polygons) for mesh in meshes]
    claims = np.sqrt(np.multiply(areas, [triangle_count(mesh) for mesh in meshes]))
    return thinned(meshes, np.maximum(_COARSE_TRIANGLES * claims / claims.sum(), _FEWEST).tolist())
