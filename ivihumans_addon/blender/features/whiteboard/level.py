"""Building the level that a picture shows: a floor, walls and marks."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.whiteboard.marks import Mark, marks_of
from ....core.whiteboard.outlines import Outlines, trace
from ....core.whiteboard.pens import Meaning
from ....core.whiteboard.perspective import UNIT_SQUARE, homography, mapped
from ....core.whiteboard.reading import Reader, Sketch, require_walls
from ....core.world.scenery import transformed
from ...base.markers import remove_marker
from ...base.materials import plain_material
from ...base.true_size import follow_unit_scale, keep_true_size, made_for
from ...base.units import unit_scale
from ...pipeline.scenery.footings import store_footing
from . import baking
from .pencil import View
from .settings import masonry_of, points_of, recipe_of
from .solids import centred, editable_mesh, placed, prism

WALL_COLOUR = (0.36, 0.42, 0.52, 1.0)
FLOOR_COLOUR = (0.8, 0.8, 0.77, 1.0)
_SIDES = (2.0, 500.0)  # metres that a level may measure
_MOST_CORNERS = 30_000
_MOST_MARKS = 200
_MARK_HEIGHTS = {Meaning.FOOD: 0.25, Meaning.DANGER: 0.25}  # metres; others lie flat


class Plan(NamedTuple):
    """A level that is not yet in the scene."""

    sketch: Sketch
    walls: Array  # the mask, thickened
    outlines: Outlines  # in shares of the board
    marks: list[Mark]
    width: float  # metres
    depth: float


def level_width(board: Any, aspect: float) -> float:
    """Metres, from the known length."""
    if not board.use_ruler:
        return board.length
    ends = mapped(points_of(board.ruler), homography(points_of(board.corners), UNIT_SQUARE))
    share = float(np.linalg.norm((ends[1] - ends[0]) / (1, aspect)))
    if not share > 1e-3:
        raise AuthoringError("The ruler has no length. Press Adjust, and drag its ends apart.")
    return board.length / share


def plan_level(board: Any, picture: Array, name: str) -> Plan:
    reader = Reader(recipe_of(board, picture), picture)
    sketch, width = reader.read(picture), level_width(board, reader.aspect)
    require_walls(sketch, name)
    depth = width / reader.aspect
    if min(width, depth) < _SIDES[0] or max(width, depth) > _SIDES[1]:
        raise AuthoringError(
            f"The level would measure {width:.3g} by {depth:.3g} m, and its sides must be from "
            f"{_SIDES[0]:g} to {_SIDES[1]:g} m. Change the Known Length."
        )
    masonry = masonry_of(board, sketch.walls, width)
    walls = masonry.walls(sketch.walls)
    outlines = [each / walls.shape[::-1] for each in trace(walls, masonry.tolerance)]
    marks = marks_of(sketch.marks, _MOST_MARKS + 1)
    if sum(map(len, outlines)) > _MOST_CORNERS or len(marks) > _MOST_MARKS or not outlines:
        raise AuthoringError(
            f"'{name}' reads as scattered specks, not as a drawing. Check the corners, turn Clean "
            "Up on, or raise Offset or Specks."
        )
    return Plan(sketch, walls, outlines, marks, width, depth)


def raise_level(scene: bpy.types.Scene, board: Any, plan: Plan, view: View | None) -> list[Any]:
    """In place of the last one, whose floor and walls keep their place and look.

    Returns the object of each mark.
    """
    follow_unit_scale(scene)
    is_new = not (board.floor and scene in board.floor.users_scene)
    scale = unit_scale(scene) if is_new else made_for(scene, board.floor)
    baking.clear_walls(scene)
    for part in board.parts:
        if part.object:
            mesh = part.object.data
            remove_marker(part.object)
            _drop(mesh)
    board.parts.clear()

    def laid(height: float) -> Array:
        return centred(plan.width / scale, plan.depth / scale, height / scale)

    mesh = bpy.data.meshes.new("Board Floor")
    corners = transformed(np.column_stack([UNIT_SQUARE, np.zeros(4)]), laid(1))
    mesh.from_pydata(corners.tolist(), [], [(3, 2, 1, 0)])
    floor = board.floor = _object(scene, board, None if is_new else board.floor, mesh, FLOOR_COLOUR)
    if is_new:
        keep_true_size(scene, floor)
    if view:
        board.pencil_view = view
        if is_new and view.upward == 1:
            floor.location.xy = view.left + view.width / 2, view.top - view.height / 2
    store_footing(scene, floor, "WALKABLE")
    mesh = editable_mesh("Board Walls", placed(prism(plan.outlines), laid(board.wall_height)))
    kept = board.walls if board.walls and scene in board.walls.users_scene else None
    board.walls = _on_floor(floor, _object(scene, board, kept, mesh, WALL_COLOUR))
    store_footing(scene, board.walls, "BARRIER")
    objects = []
    for mark in plan.marks:
        shape = placed(prism(mark.outlines), laid(_MARK_HEIGHTS.get(mark.meaning, 0.01)))
        middle = transformed(np.append(mark.middle, 0), laid(1))
        shape.vertices[:] -= middle
        name = mark.meaning.name.title()
        colour = (*(part**2.2 for part in getattr(board, f"{name.lower()}_colour")), 1.0)
        mesh = editable_mesh(name if mark.meaning in _MARK_HEIGHTS else f"{name} Mark", shape)
        obj = _on_floor(floor, _object(scene, board, None, mesh, colour))
        obj.location = middle.tolist()
        store_footing(scene, obj, "PASSABLE")
        board.parts.add().object = obj
        objects.append(obj)
    return objects


def _drop(mesh: Any) -> None:
    if mesh and not mesh.users:
        bpy.data.meshes.remove(mesh)


def _object(scene: bpy.types.Scene, board: Any, kept: Any, mesh: Any, colour: Any) -> Any:
    """A new object for a mesh, or the one that is kept."""
    name = mesh.name.partition(".")[0]
    if kept:
        old, kept.data = kept.data, mesh
        for material in old.materials:
            mesh.materials.append(material)
        _drop(old)
        mesh.name = name
        return kept
    mesh.materials.append(plain_material(name, colour))
    obj = bpy.data.objects.new(name, mesh)
    if board.floor and scene in board.floor.users_scene:
        board.floor.users_collection[0].objects.link(obj)
    else:
        home = bpy.data.collections.new("Whiteboard")
        scene.collection.children.link(home)
        home.objects.link(obj)
    return obj


def _on_floor(floor: Any, obj: Any) -> Any:
    obj.parent = floor
    obj.matrix_parent_inverse.identity()
    obj.matrix_basis.identity()
    return obj
