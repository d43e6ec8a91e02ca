"""Ray casts into the set, for the ground under feet and for what is over heads."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array
from ..world.bodies import Posture
from ..world.overhead import Reach
from ..world.scenery import Footing, Scenery, transformed
from ..world.tracks import Tracks

# From (..., 3) points to (...) heights of the first surface below each; NaN where there is none.
Heights = Callable[[Array], Array]

_DEPTH = 1.2  # metres below a point that are searched
_MARGIN = 3.0  # metres round the agents' ways in which scenery can matter


def no_heights(points: Array) -> Array:
    """Feet then follow the height of the root."""
    return np.full(points.shape[:-1], np.nan)


def solids_near(scenery: Scenery, tracks: Tracks) -> tuple[Heights, Reach | None]:
    """The fixed, solid scenery that these agents pass, in metres from the tracks' origin."""
    visited = tracks.root[tracks.posture != Posture.ABSENT]
    if not len(visited):
        return no_heights, None
    low, high = visited.min(axis=0) - _MARGIN, visited.max(axis=0) + _MARGIN
    return solids_within(scenery, tracks.origin, low, high)


def solids_within(
    scenery: Scenery, origin: Array, low: Array, high: Array
) -> tuple[Heights, Reach | None]:
    """That between two corners. All points are in metres from `origin`."""
    from embreex.mesh_construction import TriangleMesh
    from embreex.rtcore_scene import EmbreeScene

    triangles = [np.empty((0, 3, 3), np.float32)]
    for piece in scenery.pieces:
        if piece.animated or piece.footing == Footing.PASSABLE or not len(piece.shape.triangles):
            continue
        box = transformed(piece.shape.box, piece.matrix) - origin
        if (box.min(axis=0) <= high).all() and (box.max(axis=0) >= low).all():
            vertices = transformed(piece.shape.vertices, piece.matrix) - origin
            triangles.append(vertices.astype(np.float32)[piece.shape.triangles])
    if len(triangles) == 1:
        return no_heights, None
    scene = EmbreeScene(robust=True)
    TriangleMesh(scene, np.concatenate(triangles))

    def reach(origins: Array, directions: Array, lengths: Array) -> Array:
        rays = [np.array(each, np.float32, order="C") for each in (origins, directions, lengths)]
        return scene.run(*rays[:2], dists=rays[2], query="DISTANCE") if len(lengths) else lengths

    def heights(points: Array) -> Array:
        origins = np.ascontiguousarray(points.reshape(-1, 3), np.float32)
        down = np.tile(np.array([0, 0, -1], np.float32), (len(origins), 1))
        drop = reach(origins, down, np.full(len(origins), _DEPTH, np.float32))
        return np.where(drop < _DEPTH, origins[:, 2] - drop, np.nan).reshape(points.shape[:-1])

    return heights, reach
