"""A body for the crowd: its full mesh, its light and coarse parts, and its table of poses."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.body.crowd.jointing import PARTS, part_matrices, parts_of_faces, tucked
from ...core.body.crowd.loops import Loops, Range, loops_of
from ...core.body.crowd.skins import Skin, figure_fit, joint_matrices, stiffened, turning_shares
from ...core.body.figure import Look, build_figure
from ...core.body.figure.look import Detail
from ...core.body.figure.surface import joined
from ...core.body.pose import Physique
from ..agents import Member
from ..bake.clips import ClipLibrary
from ..bake.performance import performer_of
from ..human.meshes import new_mesh
from .meshes import Sheet, new_object, thinned, write_influences

LIGHT_TRIANGLES = 5000
_COARSE_TRIANGLES = 900


@dataclass(frozen=True, eq=False)
class Model:
    """A body as it is read. Metres, facing -Y."""

    mesh: Any
    skin: Skin
    light: Sheet
    physique: Physique
    loops: list[Loops]  # one for each way of moving
    bones: Array  # (rows, b, 3, 4) through all of those


class Body(NamedTuple):
    whole: Any
    physique: Physique
    strides: list[Array]  # for each way of moving
    table: Array  # (ways, rows, columns, 3, 4): the neck, the parts and the bones
    shares: Array  # (columns, 2) of the turns of the head and the chest


def built_in_model(
    look: Look, models: Sequence[Member], scope: Range, library: ClipLibrary
) -> Model:
    full = build_figure(look)
    light = full if look.light else build_figure(replace(look, detail=Detail.LIGHT))
    surfaces = [joined([figure.body, figure.face]) for figure in (full, light)]
    fit = figure_fit(full.skeleton, surfaces[0].points)
    loops = [loops_of(performer_of(each, fit, look, [], library), scope) for each in models]
    surfaces = [stiffened(surface, full.skeleton, loops[0].poses) for surface in surfaces]
    skins = [Skin(surface.points, surface.weights) for surface in surfaces]
    meshes = [new_mesh("Body", surface, look, 1.0) for surface in surfaces]
    sheet = Sheet(meshes[1], skins[1])
    bpy.data.meshes.remove(meshes[1])
    bones = np.concatenate([joint_matrices(fit, each.poses) for each in loops])
    return Model(meshes[0], skins[0], sheet, fit.physique, loops, bones)


def body_of(model: Model, name: str, stock: Any, parts: Any) -> Body:
    """Its objects go in these two collections. Those of `parts` sort by name as the nodes count."""
    whole = new_object(name, model.mesh)
    stock.objects.link(whole)
    write_influences(model.mesh, model.skin)
    light, bones = model.light, model.bones
    maps = part_matrices(light.skin, light.triangles, bones)

    source = light.cut(name, np.ones(len(light.sizes), bool), light.skin.points)
    coarse = thinned(source.data, light.skin, _COARSE_TRIANGLES)
    bpy.data.batch_remove([source, source.data])
    for level, sheet in enumerate((light, coarse)):
        points = sheet.skin.points
        owners = parts_of_faces(sheet.skin, sheet.triangles, sheet.face_of_triangle, bones, maps)
        under = tucked(points, sheet.triangles)
        for part in range(PARTS):
            # A light part goes on for a face under its neighbours, which closes the seams.
            own = sheet.points_of(owners == part)
            faces = sheet.faces_at(own) if sheet is light else owners == part
            places = np.where(own[:, None], points, under)
            parts.objects.link(sheet.cut(f"{name} {level} {part:02}", faces, places))

    neck = np.zeros((len(bones), 1, 3, 4))
    neck[:, 0, :, 3] = np.concatenate([loops.neck for loops in model.loops])
    table = np.concatenate([neck, maps, bones], axis=1)
    by_way = table.reshape(len(model.loops), -1, *table.shape[1:]).astype(np.float32)
    strides = [loops.strides for loops in model.loops]
    return Body(whole, model.physique, strides, by_way, turning_shares(table))
