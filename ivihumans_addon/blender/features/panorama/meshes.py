"""The surfaces that carry a panorama's picture, each with its spots as UVs."""

from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Vector
from mathutils.geometry import delaunay_2d_cdt

from ....core.arrays import Array
from ....core.panorama.projection import Projection
from ....core.problems import AuthoringError
from ...base.meshes import write_faces

_FINENESS = np.radians(2.0)  # between the vertices of a cut-out, so that the picture lies true


class PictureMesh(NamedTuple):
    points: Array  # (n, 3) metres
    spots: Array  # (n, 2)
    faces: Array  # (f, 3 or 4)


def grid_surface(points: Array, spots: Array) -> PictureMesh:
    index = np.arange(points.shape[0] * points.shape[1]).reshape(points.shape[:2])
    faces = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], -1)
    return PictureMesh(points.reshape(-1, 3), spots.reshape(-1, 2), faces.reshape(-1, 4))


def cut_out(
    projection: Projection, outline: Array, distance: float, thickness: float
) -> PictureMesh:
    """A solid whose sides run along the camera's rays, so that it shows as the outline alone."""
    rim = _rim(projection, outline)
    step = _FINENESS / projection.span * np.array([1, projection.aspect])
    ranges = (np.arange(*bounds) for bounds in zip(rim.min(0), rim.max(0), step, strict=True))
    inner = np.stack(np.meshgrid(*ranges), -1).reshape(-1, 2) + step / 2
    corners = [Vector(spot) for spot in (*rim, *inner)]
    x, y = rim.T
    anticlockwise = x @ np.roll(y, -1) >= y @ np.roll(x, -1)
    loop = list(range(len(rim)))[:: 1 if anticlockwise else -1]
    spots, _, triangles, *_ = delaunay_2d_cdt(corners, [], [loop], 1, 1e-6)
    if not triangles:
        raise AuthoringError("The outline encloses nothing. Go round the object.")
    used, front = np.unique(triangles, return_inverse=True)
    spots, front, count = np.array(spots, float)[used], front.reshape(-1, 3), len(used)
    edges = {
        (a, b) for face in front.tolist() for a, b in zip(face, face[1:] + face[:1], strict=True)
    }
    border = sorted((a, b) for a, b in edges if (b, a) not in edges)
    sides = [face for a, b in border for face in ((b, a, a + count), (b, a + count, b + count))]
    # Its back stops at the floor, so that its bounds are those of what shows.
    back = np.clip(projection.floor_distance(spots[:, 1]), distance + 0.01, distance + thickness)
    points = np.concatenate([projection.at(spots, distance), projection.at(spots, back)])
    faces = np.concatenate([front, sides, front[:, ::-1] + count])
    return PictureMesh(points, np.tile(spots, (2, 1)), faces)


def _rim(projection: Projection, outline: Array) -> Array:
    """Spots along edges that are straight as the camera sees them, unbroken at the seam."""
    rays = projection.at(outline, 1.0) - projection.eye
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    along = [
        np.linspace(a, b, int(np.linalg.norm(b - a) / _FINENESS) + 1, endpoint=False)
        for a, b in zip(rays, np.roll(rays, -1, axis=0), strict=True)
    ]
    rim = projection.spots(projection.eye + np.concatenate(along))
    rim[:, 0] = np.unwrap(rim[:, 0], period=2 * np.pi / projection.span)
    return rim


def fill(obj: Any, surface: PictureMesh, scale: float, material: bpy.types.Material) -> None:
    """In place of the object's mesh. `scale` is the metres in a unit."""
    mesh: Any = obj.data
    if mesh.users > 1 or mesh.is_editmode:
        mesh = obj.data = bpy.data.meshes.new(obj.name)
    write_faces(mesh, surface.points / scale, surface.faces)
    uvs = surface.spots[surface.faces].astype(np.float32)
    mesh.uv_layers.new(name="Picture").uv.foreach_set("vector", uvs.ravel())
    mesh.materials.clear()
    mesh.materials.append(material)
