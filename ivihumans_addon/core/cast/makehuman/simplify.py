"""Simplify a mesh by collapsing edges, keeping some of its points where they are.

The cost is Garland and Heckbert's: the squared distance to the planes that met at both ends.
"""

import numpy as np

from ...arrays import Array
from ...geometry import length, triangle_normals, unit
from ...motion.skeleton import REFERENCE_HEIGHT, skeleton_of
from .mesh import Mesh, summed

_FROM, _TO = [0, 1, 2, 1, 2, 0], [1, 2, 0, 0, 1, 2]  # a triangle's edges, both ways
_OUTLINE = 3.0  # how much more a border or a UV seam counts than the surface
_BENDING = 0.02  # how much an edge counts whose ends follow different joints


def simplified(
    mesh: Mesh, triangles: int, weights: Array, importance: Array | None = None
) -> tuple[Mesh, Array]:
    """About so many triangles, and which points of `mesh` they have.

    `weights` are (n, `JOINTS`), and `importance` is an (n,) factor on the error.
    """
    points, count = mesh.points, len(mesh.points)
    uvs = np.zeros((len(mesh.corners), 2)) if mesh.uvs is None else mesh.uvs
    # A wedge is a point with one of its UVs.
    _, first, wedges = np.unique(
        np.column_stack([mesh.corners, uvs]), axis=0, return_index=True, return_inverse=True
    )
    owners, faces = mesh.corners[first].astype(np.int64), wedges.ravel()[mesh.fans]
    quadrics = _quadrics(points, owners, faces)
    if importance is not None:
        quadrics *= importance[:, None]
    lifted = np.column_stack([points, np.ones(count)])
    squares = (lifted[:, :, None] * lifted[:, None]).reshape(count, 16)
    follows = weights @ skeleton_of(REFERENCE_HEIGHT).joints
    refused = np.zeros(0, np.int64)
    while len(faces) > triangles:
        corners = owners[faces]
        moves, onto = faces[:, _FROM].ravel(), faces[:, _TO].ravel()
        keys = owners[moves] * count + owners[onto]
        # A point may only go along an edge that all its wedges share, so that seams stay.
        pairs = np.unique(keys * len(owners) + moves) // len(owners)
        edges, shared = np.unique(pairs, return_counts=True)
        has = np.bincount(owners[np.unique(faces)], minlength=count)
        edges = edges[(shared == has[edges // count]) & ~np.isin(edges, refused)]
        if not len(edges):
            break
        start, end = np.divmod(edges, count)
        cost = np.einsum("ij,ij->i", quadrics[start] + quadrics[end], squares[end])
        span = length(points[start] - points[end])
        cost += span**2 * ((_BENDING * length(follows[start] - follows[end])) ** 2 + 1e-4 * span**2)
        cheap = np.argsort(cost, kind="stable")[: min(len(cost) // 5, len(faces) - triangles) + 1]
        goal = _apart(corners, start[cheap], end[cheap], count)

        before, after = triangle_normals(points[corners]), triangle_normals(points[goal[corners]])
        flips = _whole(goal[corners]) & (np.einsum("ij,ij->i", unit(before), unit(after)) < 0.3)
        guilty = corners[flips][goal[corners[flips]] != corners[flips]]
        refused = np.append(refused, guilty * count + goal[guilty])
        goal[guilty] = guilty

        gone = np.flatnonzero(goal != np.arange(count))
        np.add.at(quadrics, goal[gone], quadrics[gone])
        taken, renamed = goal[owners[moves]] == owners[onto], np.arange(len(owners))
        renamed[moves[taken]] = onto[taken]
        faces = renamed[faces]
        faces = faces[_whole(owners[faces])]
    uvs = None if mesh.uvs is None else mesh.uvs[first[faces.ravel()]]
    left = Mesh(points, owners[faces].ravel(), np.full(len(faces), 3, np.int64), uvs)
    return left.only(np.ones(len(faces), bool))


def _whole(corners: Array) -> Array:
    return (corners != np.roll(corners, 1, 1)).all(1)


def _apart(corners: Array, start: Array, end: Array, count: int) -> Array:
    """(n,) where each point goes: by the earliest of these edges, and one to a triangle."""
    goal, rank = np.arange(count, dtype=np.int64), np.full(count, len(start))
    movers, first = np.unique(start, return_index=True)
    rank[movers] = first
    for _ in range(3):
        ranks = rank[corners]
        beaten = np.zeros(count, bool)
        beaten[corners[ranks > ranks.min(1, keepdims=True)]] = True
        wins = (rank < len(start)) & ~beaten
        goal[wins] = end[rank[wins]]
        rank[corners[wins[corners].any(1)]] = len(start)
    return goal


def _quadrics(points: Array, owners: Array, faces: Array) -> Array:
    """(n, 16) from each triangle's plane, and one square to it along each border and seam."""
    corners = owners[faces]
    areas = triangle_normals(points[corners])
    one, other = faces.ravel().astype(np.int64), np.roll(faces, -1, 1).ravel()
    keys = np.minimum(one, other) * len(owners) + np.maximum(one, other)
    _, edge, uses = np.unique(keys, return_inverse=True, return_counts=True)
    lone = np.flatnonzero(uses[edge] == 1)
    one, other = owners[one[lone]], owners[other[lone]]
    along = points[other] - points[one]
    walls = np.cross(along, unit(areas[lone // 3])) * (_OUTLINE * length(along))[:, None]
    at = np.concatenate([corners.ravel(), one, other])
    sized = np.concatenate([np.repeat(areas, 3, 0), walls, walls])
    normals = unit(sized)
    planes = np.column_stack([normals, -np.einsum("ij,ij->i", normals, points[at])])
    outer = (planes[:, :, None] * planes[:, None]).reshape(-1, 16) * length(sized)[:, None]
    return summed(at, outer, len(points))
