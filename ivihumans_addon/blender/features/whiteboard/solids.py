"""Raising outlines into closed solids, and where on the floor they stand."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.whiteboard.outlines import Outlines, encloses
from ....core.world.scenery import Shape, transformed
from ...base.meshes import write_faces
from ...base.units import in_metres, unit_scale, world_matrix


def prism(outlines: Outlines) -> Shape:
    """In the board's space: x and y are shares of its sides, and z goes from 0 to 1."""
    corners = np.concatenate(outlines)
    sides, ends = np.arange(len(corners))[:, None] + [0, 1], np.cumsum(list(map(len, outlines)))
    sides[ends - 1, 1] = [0, *ends[:-1]]
    # Unlike Blender's polygon filling, this copes with outlines that touch, nest or cross.
    points, _, faces, *_ = delaunay_2d_cdt(corners.tolist(), sides.tolist(), [], 0, 1e-6, False)
    flat, caps = np.array([point[:] for point in points]), np.array(faces, np.int64).reshape(-1, 3)
    caps = caps[encloses(corners[sides], flat[caps].mean(axis=1))]
    used, caps = np.unique(caps, return_inverse=True)
    flat, caps, count = flat[used], caps.reshape(-1, 3), len(used)
    here, after = caps.ravel(), caps[:, [1, 2, 0]].ravel()
    rim = ~np.isin(here * count + after, after * count + here, kind="sort")
    here, after = here[rim], after[rim]
    walls = [(here, here + count, after + count), (here, after + count, after)]
    triangles = np.concatenate([caps, caps[:, ::-1] + count, *map(np.column_stack, walls)])
    vertices = np.column_stack([np.tile(flat, (2, 1)), np.arange(2 * count) >= count])
    return Shape(vertices.astype(np.float32), triangles.astype(np.int32))


def joined(shapes: Sequence[Shape]) -> Shape:
    starts = np.cumsum([0, *(len(shape.vertices) for shape in shapes[:-1])], dtype=np.int32)
    triangles = np.concatenate([shape.triangles for shape in shapes])
    triangles += np.repeat(starts, [len(shape.triangles) for shape in shapes])[:, None]
    return Shape(np.concatenate([shape.vertices for shape in shapes]), triangles)


def placed(shape: Shape, matrix: Array) -> Shape:
    return Shape(transformed(shape.vertices, matrix).astype(np.float32), shape.triangles)


def centred(width: float, depth: float, height: float) -> Array:
    """The matrix that lays the board round the origin, with its top to the north."""
    matrix = np.diag([width, -depth, height, 1.0])
    matrix[:2, 3] = -width / 2, depth / 2
    return matrix


def mesh_of(name: str, shape: Shape) -> Any:
    mesh: Any = bpy.data.meshes.new(name)
    write_faces(mesh, shape.vertices, shape.triangles)
    mesh.shade_flat()
    return mesh


def editable_mesh(name: str, shape: Shape) -> Any:
    """With a quad for each side and few faces for each top."""
    import bmesh

    mesh = mesh_of(name, shape)
    editing: Any = bmesh.new()
    editing.from_mesh(mesh)
    slanting = [
        edge
        for edge in editing.edges
        if edge.verts[0].co.z != edge.verts[1].co.z and edge.verts[0].co.xy != edge.verts[1].co.xy
    ]
    bmesh.ops.dissolve_edges(editing, edges=slanting)
    for face in editing.faces:
        # A sliver between three corners in a line has no direction of its own to be joined by.
        if len(face.verts) == 3:
            face.normal = (0, 0, 1 if face.verts[0].co.z else -1)
    level = [edge for edge in editing.edges if edge.verts[0].co.z == edge.verts[1].co.z]
    bmesh.ops.dissolve_limit(editing, angle_limit=0.1, edges=level, verts=[])
    editing.to_mesh(mesh)
    editing.free()
    return mesh


class Site(NamedTuple):
    """Matrices from the board's space."""

    to_walls: Array  # to the space of the walls' object
    to_world: Array  # to the world, in metres

    @property
    def width(self) -> float:
        return float(np.linalg.norm(self.to_world[:3, 0]))

    def shares(self, points: Array) -> Array:
        """(n, 2) on the board, of (n, 3) points of the world."""
        return transformed(points, np.linalg.pinv(self.to_world))[:, :2]


def is_built(scene: bpy.types.Scene, board: Any) -> bool:
    return all(obj and scene in obj.users_scene for obj in (board.floor, board.walls))


def site_of(scene: bpy.types.Scene, board: Any) -> Site:
    """By the floor's corners, so that the level may be moved, turned and scaled in any way."""
    if not is_built(scene, board):
        raise AuthoringError("The board has no level yet. Press Build in the Whiteboard panel.")
    floor, walls, scale = board.floor, board.walls, unit_scale(scene)
    if len(floor.data.vertices) != 4:
        raise AuthoringError(
            f"'{floor.name}' no longer has just the board's four corners. Build the level again."
        )
    corners = np.array([vertex.co for vertex in floor.data.vertices], np.float64)
    corners = transformed(corners, in_metres(world_matrix(floor), scale))
    of_walls = in_metres(world_matrix(walls), scale)
    to_world = np.eye(4)
    to_world[:3, :2], to_world[:3, 3] = (corners[[1, 3]] - corners[0]).T, corners[0]
    heights = np.empty((len(walls.data.vertices), 3), np.float32)
    walls.data.vertices.foreach_get("co", heights.ravel())
    rise = np.ptp(transformed(heights, of_walls)[:, 2]) if len(heights) else 0.0
    to_world[2, 2] = rise or board.wall_height
    return Site(np.linalg.pinv(of_walls) @ to_world, to_world)
