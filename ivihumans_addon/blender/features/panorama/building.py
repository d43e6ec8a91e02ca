"""A panorama's objects, made from its settings. What stands in the picture keeps its spot."""

import math
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.panorama.projection import Projection
from ....core.world.scenery import transformed
from ...base.changes import note_scenery_change
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.stamps import FULL_FIGURE
from ...base.units import in_metres, unit_scale, world_matrix
from .lighting import light_scene, relight
from .meshes import PictureMesh, cut_out, fill, grid_surface
from .settings import (
    PANORAMA_CHANGED,
    built_projection,
    note_built,
    panorama_settings,
    parts_of,
    projection_of,
    store_unbuilt,
)

_LENS = 20.0  # mm
_ON_FLOOR = 0.3  # metres above or below it
_SAME_PLACE = 0.001  # metres
_UNIT = "ivihumans_built_unit"  # on a panorama: the unit scale that it was built for
_OFF_FLOOR = "ivihumans_spots"  # on an object: where its points were put, and their true spots
_STANDING = ("AGENT", "KEY_LOCATION", "CANDIDATE")


@PANORAMA_CHANGED.connect
def refresh(obj: Any) -> None:
    """After a change to the settings of a panorama, or of one of its marks."""
    is_mark = panorama_settings(obj).role == "MARK"
    root = obj.parent if is_mark else obj
    image = root and panorama_settings(root).image
    if image and image.size[0] and root.users_scene:
        if is_mark:
            place_mark(obj)
        else:
            build(root.users_scene[0], root)


def new_part(root: Any, role: str, name: str, data: Any) -> Any:
    obj: Any = bpy.data.objects.new(name, data)
    panorama_settings(obj).role = role
    obj.parent, obj.lock_location = root, (True, True, True)
    root.users_collection[0].objects.link(obj)
    if role != "CAMERA":
        # The world gives the light, and the picture has its own shadows already.
        obj.visible_diffuse = obj.visible_shadow = obj.visible_glossy = False
        obj.display.show_shadows = False
        obj.hide_select = role != "MARK"
    return obj


def _part(root: Any, role: str) -> Any:
    """It is made again if it was deleted."""

    if found := parts_of(root, role):
        return found[0]
    name = f"{root.name} {role.title()}"
    if role == "CAMERA":
        data = bpy.data.cameras.new(name)
        data.lens, data.display_size = _LENS, 0.01  # Its frame would lie over the view from here.
        camera = new_part(root, role, name, data)
        camera.rotation_euler = (math.radians(83), 0, -math.pi / 2)
        camera[FULL_FIGURE] = True
        return camera
    obj = new_part(root, role, name, bpy.data.meshes.new(name))
    if role == "DOME":
        settings_of(obj).footing = "PASSABLE"
    return obj


def camera_of(root: Any) -> Any:
    if not parts_of(root, "CAMERA"):
        refresh(root)
    return _part(root, "CAMERA")


def build(scene: bpy.types.Scene, root: Any) -> None:
    before, projection, scale = built_projection(root), projection_of(root), unit_scale(scene)
    floor, dome, camera = (_part(root, role) for role in ("FLOOR", "DOME", "CAMERA"))
    materials = relight(root)
    grids = projection.floor_grid(), projection.dome_grid()
    for obj, grid, material in zip((floor, dome), grids, materials, strict=True):
        fill(obj, _within_picture(root, grid_surface(*grid)), scale, material)
    camera.location = (projection.eye / scale).tolist()
    camera.data.clip_start = 0.05 / scale
    camera.data.clip_end = 2 * (projection.reach + projection.camera_height) / scale
    for mark in parts_of(root, "MARK"):
        place_mark(mark)
    if before != projection or has_other_unit(scene, root):
        _keep_spots(scene, root, before, projection)
    root[_UNIT] = scale
    note_built(root, projection)
    light_scene(scene)
    note_scenery_change()


def has_other_unit(scene: bpy.types.Scene, root: Any) -> bool:
    """Whether the unit scale has changed since it was built."""
    return root.get(_UNIT, unit_scale(scene)) != unit_scale(scene)


def _within_picture(root: Any, surface: PictureMesh) -> PictureMesh:
    """Past an edge of the picture its last pixels go on. A whole turn has no left or right edge."""
    settings = panorama_settings(root)
    margin = 2 / np.maximum(settings.image.size[:], 4)
    spots = np.clip(surface.spots, margin, 1 - margin)
    if settings.span > math.tau - 1e-3:
        spots[:, 0] = surface.spots[:, 0]
    return surface._replace(spots=spots)


def place_mark(obj: Any) -> None:
    """An empty goes to its spot. A mesh becomes a cut-out, with its origin in its middle."""
    root, mark = obj.parent, panorama_settings(obj).mark
    projection, scale = projection_of(root), unit_scale(root.users_scene[0])
    spots = np.array([spot.uv for spot in mark.spots], float)
    if not mark.use_distance:
        store_unbuilt(
            mark, distance=float(projection.floor_distance(np.array(mark.foot)).clip(0, 100))
        )
    distance = min(mark.distance, 0.98 * projection.reach)
    if obj.type == "MESH":
        surface = _within_picture(root, cut_out(projection, spots, distance, mark.thickness))
        front = surface.points[: len(surface.points) // 2]
        middle = (front.min(axis=0) + front.max(axis=0)) / 2
        material = _part(root, "DOME").active_material
        fill(obj, surface._replace(points=surface.points - middle), scale, material)
    else:
        middle = projection.at(spots[0], distance)
    obj.location = (middle / scale).tolist()
    note_scenery_change()


def _moved(owner: Any, index: int, points: Array, before: Projection, now: Projection) -> Array:
    """Points whose spots now show no floor go to its edge, and come back if they show it again."""
    key, spots = f"{_OFF_FLOOR}_{index}", before.spots(points)
    noted = np.reshape(list(owner.pop(key, ())), (-1, 4))
    if len(noted) == len(points) and np.allclose(noted[:, :2], points[:, :2], atol=_SAME_PLACE):
        spots = noted[:, 2:]
    points = now.on_floor(spots)
    if np.isinf(now.floor_distance(spots[:, 1])).any():
        owner[key] = np.column_stack([points[:, :2], spots]).ravel().tolist()
    return points


def _keep_spots(scene: bpy.types.Scene, root: Any, before: Projection, now: Projection) -> None:
    """Move paint, places and agents on the floor to where the same pixels of it now lie."""
    scale, floor = unit_scale(scene), _part(root, "FLOOR")
    to_old, to_world = (
        in_metres(world_matrix(root), 1.0) @ np.diag([1 / unit] * 3 + [1])
        for unit in (root.get(_UNIT, scale), scale)
    )

    for holder in (each for each in markers(scene, "PAINT") if each.parent == floor):
        own = in_metres(world_matrix(holder), 1.0)
        was_inside, inside = np.linalg.inv(to_old) @ own, np.linalg.inv(to_world) @ own
        for index, stroke in enumerate(settings_of(holder).strokes):
            old = transformed(np.array([point.co for point in stroke.points]), was_inside)
            new = _moved(holder, index, old, before, now)
            reaches = [np.hypot(*points[:, :2].T).mean() + 0.01 for points in (new, old)]
            stroke.radius *= reaches[0] / reaches[1]
            local = transformed(new, np.linalg.inv(inside))
            stroke.points.foreach_set("co", local.astype(np.float32).ravel())
    standing = {obj: world_matrix(obj).copy() for obj in markers(scene, *_STANDING)}
    for obj in sorted(standing, key=lambda obj: obj.parent in standing):
        point = transformed(np.array(standing[obj].translation), np.linalg.inv(to_old))
        distance = np.hypot(*point[:2])
        inside = distance < before.reach + _SAME_PLACE
        if inside and abs(point[2] - before.floor_height(distance)) < _ON_FLOOR:
            (point,) = _moved(obj, 0, point[None], before, now)
            standing[obj].translation = transformed(point, to_world).tolist()
            obj.matrix_world = standing[obj]
