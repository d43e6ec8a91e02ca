"""Operations on a piece's polygons: cut, extrude, subdivide, smooth, and find parts and borders.

Every piece here has UVs and a grain.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ....arrays import Array
from ...model import Piece
from ..mesh import Mesh, summed


def mesh_of(piece: Piece) -> Mesh:
    return Mesh(piece.points, piece.corners, piece.sizes, piece.uvs)


def face_means(piece: Piece, corner_values: Array) -> Array:
    sums = np.add.reduceat(corner_values, mesh_of(piece).starts)
    return (sums.T / piece.sizes.astype(np.float32)).T


def normals(piece: Piece) -> Array:
    return mesh_of(piece).normals(piece.points)


def _remapped(piece: Piece, change: Callable[[Array], Array]) -> Piece:
    """With one change made to both the UVs and the grain."""
    return replace(
        piece, uvs=change(cast(Array, piece.uvs)), grain=change(cast(Array, piece.grain))
    )


def joined(pieces: Sequence[Piece]) -> Piece:
    """Unlike `model.merged`, it leaves the slots' numbers alone."""
    starts = np.cumsum([0, *(len(piece.points) for piece in pieces)])
    names = ("points", "weights", "sizes", "slots", "uvs", "grain")
    return replace(
        pieces[0],
        corners=np.concatenate([p.corners + n for p, n in zip(pieces, starts, strict=False)]),
        **{name: np.concatenate([getattr(piece, name) for piece in pieces]) for name in names},
    )


def edges(piece: Piece) -> tuple[Array, Array, Array]:
    """(e, 2) points, (c,) the edge that leaves each corner, and (e,) the faces along each."""
    count, ends = len(piece.points), piece.corners[mesh_of(piece).following]
    keys = np.minimum(piece.corners, ends).astype(np.int64) * count
    keys += np.maximum(piece.corners, ends)
    keys, leaving, faces = np.unique(keys, return_inverse=True, return_counts=True)
    return np.column_stack(np.divmod(keys, count)), leaving, faces


def border(piece: Piece) -> Array:
    """(b,) the corners from which an open edge leaves."""
    _, leaving, faces = edges(piece)
    return np.flatnonzero(faces[leaving] == 1)


def parts(mesh: Mesh, nodes: Array) -> Array:
    """(f,) faces numbered alike where their (c,) nodes link them."""
    labels, starts = np.arange(nodes.max() + 1), mesh.starts
    while True:
        least = np.repeat(np.minimum.reduceat(labels[nodes], starts), mesh.sizes)
        if (least == labels[nodes]).all():
            return np.unique(least[starts], return_inverse=True)[1]
        np.minimum.at(labels, labels[nodes], least)
        labels = labels[labels[labels]]


def cut(piece: Piece, field: Array) -> Piece:
    """What is left where an (n,) field is not negative, with faces cut along its zero line."""
    if field.min(initial=0) >= 0:
        return piece
    mesh, inside = mesh_of(piece), field[piece.corners] >= 0
    after = mesh.following
    crossing = np.flatnonzero(inside != inside[after])
    near, far = piece.corners[crossing], piece.corners[after[crossing]]
    share = (field[near] / (field[near] - field[far])).clip(0.01, 0.99)[:, None]
    keys = np.minimum(near, far).astype(np.int64) * len(field) + np.maximum(near, far)
    _, first, new = np.unique(keys, return_index=True, return_inverse=True)
    # Each corner gives itself if it is inside, and then the crossing on the edge that leaves it.
    given = np.column_stack([inside, inside != inside[after]])
    corners = np.column_stack([piece.corners, piece.corners])
    corners[crossing, 1] = len(field) + new

    sources, seconds = np.nonzero(given)

    def of_points(values: Array) -> Array:
        between = values[near] + share * (values[far] - values[near])
        return np.concatenate([values, between[first].astype(values.dtype)])

    def of_corners(values: Array) -> Array:
        kept = values.take(sources, 0)
        kept[seconds == 1] += share * (values[after[crossing]] - values[crossing])
        return kept

    sizes = np.add.reduceat(given.sum(1), mesh.starts)
    return replace(
        _remapped(piece, of_corners),
        points=of_points(piece.points),
        weights=of_points(piece.weights),
        corners=corners[given],
        sizes=sizes,
    ).only(sizes > 0)


def ends_of(piece: Piece, leaving: Array) -> Array:
    """The distinct points of the edges that leave these corners."""
    return np.union1d(piece.corners[leaving], piece.corners[mesh_of(piece).following[leaving]])


def extruded(piece: Piece, leaving: Array, rows: Array, weights: Array, slots: Array) -> Piece:
    """Open edges carried on through (k, `ends_of`, 3) rows. Slots broadcast over (k, edges)."""
    roots, pairs = ends_of(piece, leaving), np.array([leaving, mesh_of(piece).following[leaving]])
    count = len(rows) * len(roots)
    index = np.vstack([roots, len(piece.points) + np.arange(count).reshape(len(rows), -1)])
    columns = np.searchsorted(roots, piece.corners[pairs])
    steps = np.diff(np.concatenate([piece.points[None, roots], rows]), axis=0)
    gone = np.cumsum(np.pad(np.linalg.norm(steps, axis=2), ((1, 0), (0, 0))), 0)

    def quads(values: Array) -> Array:
        """From (k + 1, 2, edges, ...) at the ends of the edges."""
        four = [values[:-1, 1], values[:-1, 0], values[1:, 0], values[1:, 1]]
        return np.stack(four, 2).reshape(-1, *values.shape[3:])

    def carried_on(values: Array) -> Array:
        onwards = values[pairs] - gone[:, columns, None] * (0, 1)
        return np.concatenate([values, quads(onwards).astype(values.dtype)])

    return replace(
        _remapped(piece, carried_on),
        points=np.concatenate([piece.points, rows.reshape(count, 3)]),
        weights=np.concatenate([piece.weights, weights.reshape(count, piece.weights.shape[1])]),
        corners=np.concatenate([piece.corners, quads(index[:, columns])]),
        sizes=np.append(piece.sizes, np.full(len(rows) * len(leaving), 4)),
        slots=np.append(piece.slots, np.broadcast_to(slots, (len(rows), len(leaving)))),
    )


def subdivided(piece: Piece) -> Piece:
    """One step of Catmull-Clark. Weights and UVs are interpolated; border points stay put."""
    mesh, (ends, leaving, faces) = mesh_of(piece), edges(piece)
    points, count, after = piece.points, len(piece.points), mesh.following
    before, face = np.argsort(after), np.repeat(np.arange(len(piece.sizes)), piece.sizes)
    centres, middles = face_means(piece, points[piece.corners]), points[ends].mean(1)
    beside = summed(leaving, centres[face], len(ends))
    on_edges = np.where(faces[:, None] == 2, middles / 2 + beside / 4, middles)
    valence = np.bincount(piece.corners, minlength=count)[:, None]
    around = summed(piece.corners, centres[face] + points[piece.corners[after]], count) / valence
    moved = (around + (valence - 2) * points) / valence
    rim = ends[faces != 2].ravel()
    moved[rim] = points[rim]

    def of_corners(values: Array) -> Array:
        halves, centre = (values + values[after]) / 2, face_means(piece, values)[face]
        return np.stack([values, halves, centre, halves[before]], 1).reshape(-1, 2)

    on_edge, weights = leaving + count, piece.weights
    quads = np.column_stack([piece.corners, on_edge, face + count + len(ends), on_edge[before]])
    diagonals = piece.corners[np.array([mesh.starts, mesh.starts + 2])]
    return replace(
        _remapped(piece, of_corners),
        points=np.concatenate([moved, on_edges, centres]),
        weights=np.concatenate(
            [weights, *((weights[a] + weights[b]) / 2 for a, b in (ends.T, diagonals))]
        ),
        corners=quads.ravel(),
        sizes=np.full(len(quads), 4),
        slots=piece.slots[face],
    )


def smoothed(piece: Piece, amount: Array, passes: int) -> Piece:
    """Each point moved by an (n,) share towards its neighbours. Border points stay put."""
    ends, _, faces = edges(piece)
    here, there = np.concatenate([ends, ends[:, ::-1]]).T
    points, count = piece.points, len(piece.points)
    valence, amount = np.bincount(here, minlength=count)[:, None], amount[:, None].copy()
    amount[ends[faces == 1]] = 0
    for _ in range(passes):
        points = points + amount * (summed(here, points[there], count) / valence - points)
    return piece.at(points)


def nearest(points: Array, among: Array) -> Array:
    """(n,) for each point, the index of the nearest."""
    centre = among.mean(0)
    places = np.vstack([(among - centre).T, ((among - centre) ** 2).sum(1) / -2]).astype(np.float32)
    lifted = np.column_stack([points - centre, np.ones(len(points))]).astype(np.float32)
    batches = np.array_split(lifted, len(points) * len(among) // 100_000 + 1)
    return np.concatenate([(batch @ places).argmax(1) for batch in batches])


def means_by(groups: Array, values: Array) -> Array:
    """Each of (m, k) rows replaced by the mean of its group."""
    sums = summed(groups, values, groups.max() + 1)
    return sums[groups] / np.bincount(groups)[groups, None]
