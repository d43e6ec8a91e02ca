"""Cutting a skin into a few parts that each move by one matrix, so that they can be instanced.

Parts are found from the motion alone, by Lloyd's method: fit an affine map to each part, give each
face to the part whose map moves it most nearly as the skin does, and repeat.
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Array
from ..geometry import triangle_normals, unit
from .skins import Skin, stacked

PARTS = 16
_ROWS_TRIED, _HEAD_TURNS = 28, 10
_BLENDS_TRIED = 40
_ROUNDS = 2
_STIFFNESS = 0.012  # metres: a part thinner than this keeps its bones' shape that way
# Of the height: how far a part goes on past its seams, and how deep under its neighbours it ends.
_OVERLAP, _TUCK = 0.025, 0.007


def _homogeneous(points: Array) -> Array:
    return np.column_stack([points, np.ones(len(points))])


def _few(matrices: Array) -> Array:
    """The last row but one turns the head. It counts often, so that the head becomes a part."""
    spread = np.linspace(0, len(matrices) - 1, _ROWS_TRIED).astype(int)
    return matrices[[*spread, *[-2] * _HEAD_TURNS]]


def _errors(skin: Skin, triangles: Array, bones: Array, maps: Array) -> Array:
    """(t, m) the squared distances, summed over rows and corners, by which each map misses."""
    wanted, places, maps = skin.posed(bones), _homogeneous(skin.points), stacked(maps)
    each = maps.reshape(-1, 4, maps.shape[1])
    squares = (each @ each.transpose(0, 2, 1)).reshape(-1, 16)
    own = (places[:, :, None] * places[:, None]).reshape(-1, 16) @ squares.T
    shared = np.einsum("vma,va->vm", (wanted @ maps.T).reshape(len(places), -1, 4), places)
    return (own - 2 * shared + (wanted**2).sum(axis=1, keepdims=True))[triangles].sum(axis=1)


def _fitted(skin: Skin, triangles: Array, areas: Array) -> Array:
    """(4, b * 4) takes the bones' stacked matrices to the affine map that best fits some faces."""
    mass = np.bincount(triangles.ravel(), areas.repeat(3), len(skin.points))
    used = np.flatnonzero(mass)
    if not len(used):
        return np.eye(4, skin.terms.shape[1])
    mass, points, terms = mass[used] / mass.sum(), skin.points[used], skin.terms[used]
    centre = mass @ points
    weighted, usual = (points - centre).T * mass, np.kron(mass @ skin.weights[used], np.eye(3, 4))
    linear = np.linalg.solve(
        weighted @ (points - centre) + _STIFFNESS**2 * np.eye(3),
        weighted @ terms + _STIFFNESS**2 * usual,
    )
    return np.vstack([linear, mass @ terms - centre @ linear])


def part_matrices(skin: Skin, triangles: Array, bones: Array) -> Array:
    """(rows, `PARTS`, 3, 4), from the bones' (rows, b, 3, 4)."""
    few, areas = _few(bones), np.linalg.norm(triangle_normals(skin.points[triangles]), axis=1)
    spread = np.searchsorted(np.cumsum(areas), np.linspace(0, 0.999, _BLENDS_TRIED) * areas.sum())
    blends = np.einsum("cb,rbij->rcij", skin.weights[triangles[spread, 0]], few)
    errors = _errors(skin, triangles, few, np.concatenate([few, blends], axis=1))
    chosen, least = [], np.full((len(triangles), 1), np.inf)
    for _ in range(PARTS):
        chosen.append(int((areas @ np.minimum(errors, least)).argmin()))
        least = np.minimum(least, errors[:, chosen[-1:]])
    parts = errors[:, chosen].argmin(axis=1)

    def fitted(rows: Array) -> Array:
        owned = (parts == part for part in range(PARTS))
        mixes = np.vstack([_fitted(skin, triangles[own], areas[own]) for own in owned])
        return (mixes @ stacked(rows)).reshape(PARTS, 4, -1, 3).transpose(2, 0, 3, 1)

    for _ in range(_ROUNDS):
        parts = _errors(skin, triangles, few, fitted(few)).argmin(axis=1)
    return fitted(bones)


def parts_of_faces(skin: Skin, triangles: Array, faces: Array, bones: Array, maps: Array) -> Array:
    """(f,) the part that moves each face best. `faces` gives the face of each triangle."""
    errors = np.zeros((faces.max() + 1, PARTS))
    np.add.at(errors, faces, _errors(skin, triangles, _few(bones), _few(maps)))
    return errors.argmin(axis=1)


def part_points(
    skin: Skin, triangles: Array, pairs: Array, owned: list[Array], bones: Array, maps: Array
) -> Iterator[Array]:
    """(v, 3) for each part: the points that its map takes nearest to the skin's.

    `owned` masks each part's own points. Those that share a face with one, as (p, 2) `pairs` tells,
    are drawn in and under, to overlap the next part.
    """
    height, normals = np.ptp(skin.points[:, 2]), np.zeros_like(skin.points)
    np.add.at(normals, triangles, triangle_normals(skin.points[triangles])[:, None])
    under = Skin(skin.points - _TUCK * height * unit(normals), skin.weights)
    on_top, beneath = skin.posed(_few(bones)), under.posed(_few(bones))
    for own, part in zip(owned, stacked(_few(maps)).reshape(PARTS, 4, -1), strict=True):
        inside, outside = pairs[own[pairs[:, 0]] & ~own[pairs[:, 1]]].T
        undo, (points, sunk) = np.linalg.pinv(part[:3]), np.zeros((2, len(own), 3))
        points[own] = (on_top[own] - part[3]) @ undo
        for ends in (inside, outside):
            sunk[ends] = (beneath[ends] - part[3]) @ undo
        rim, which, counts = np.unique(outside, return_inverse=True, return_counts=True)
        seam = np.zeros((len(rim), 3))
        np.add.at(seam, which, sunk[inside] / counts[which, None])
        reach = np.linalg.norm(sunk[rim] - seam, axis=1, keepdims=True)
        points[rim] = seam + (sunk[rim] - seam) / np.maximum(reach / (_OVERLAP * height), 1)
        yield points
