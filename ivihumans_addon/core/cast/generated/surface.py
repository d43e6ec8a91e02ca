"""Skinned quad surfaces, and the few operations from which the figure is modelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ...motion.signals import ease
from ...motion.skeleton import INDEX, JOINTS, MIRROR


@dataclass(frozen=True, eq=False)
class SkinnedMesh:
    points: Array  # (n, 3) metres
    quads: Array  # (m, 4) counter-clockwise from outside
    paints: Array  # (m,) `Paint`
    weights: Array  # (n, joints) float32; each row sums to 1

    def at(self, points: Array) -> "SkinnedMesh":
        return replace(self, points=points)

    def flipped(self) -> "SkinnedMesh":
        return replace(self, quads=self.quads[:, ::-1])

    def only(self, kept: Array) -> "SkinnedMesh":
        """The quads of a mask, without the points that only the others used."""
        used, quads = np.unique(self.quads[kept], return_inverse=True)
        return SkinnedMesh(
            self.points[used], quads.reshape(-1, 4), self.paints[kept], self.weights[used]
        )


@dataclass(frozen=True, eq=False)
class Ring:
    """Where a limb joins on."""

    points: Array  # (k, 3)
    weights: Array  # (k, joints)


def bell(points: Array, centre: Sequence[float], radii: Sequence[float]) -> Array:
    """A Gaussian bump of height 1 over (..., 3) points."""
    return np.exp(-np.sum(((points - centre) / radii) ** 2, -1))


def squared(circle: Array, squareness: float) -> Array:
    """Coordinates on the unit circle or sphere, pushed out towards the square or the cube."""
    return np.sign(np.round(circle, 9)) * np.abs(circle) ** (1 - squareness)


def blend(start: Array, end: Array, share: float | Array) -> Array:
    """Between two arrays of vectors, by a share for each vector."""
    return start + (end - start) * np.asarray(share)[..., None]


def bound_to(joint: str) -> Array:
    weights = np.zeros(len(JOINTS), np.float32)
    weights[INDEX[joint]] = 1
    return weights


def along_chain(
    where: Array, joints: Sequence[str], handovers: Sequence[tuple[float, float]]
) -> Array:
    """Weights that pass from each joint to the next between the two ends of a handover."""
    weights = np.zeros((*np.shape(where), len(JOINTS)), np.float32)
    remaining = np.ones(np.shape(where))
    for joint, (start, end) in zip(joints, handovers, strict=False):
        passed = remaining * ease(where, start, end)
        weights[..., INDEX[joint]] = remaining - passed
        remaining = passed
    weights[..., INDEX[joints[-1]]] = remaining
    return weights


def sheet(
    rows: Array, paints: int | Array, weights: Array | None = None, *, closed: bool = False
) -> SkinnedMesh:
    """A (rows, columns, 3) grid, which faces whoever sees rows go up and columns go right.

    Paints broadcast over its quads and weights over its points. Unweighted, it follows the head.
    """
    height, width = rows.shape[:2]
    index = np.arange(height * width).reshape(height, width)
    if closed:
        index = np.concatenate([index, index[:, :1]], 1)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], -1)
    weights = bound_to("head") if weights is None else weights
    return SkinnedMesh(
        rows.reshape(-1, 3),
        quads.reshape(-1, 4),
        np.broadcast_to(paints, quads.shape[:2]).ravel(),
        np.broadcast_to(weights, (height, width, len(JOINTS)))
        .reshape(-1, len(JOINTS))
        .astype(np.float32),
    )


def tube(
    rings: Array,
    paints: int | Array,
    weights: Array | None = None,
    *,
    caps: tuple[bool, bool] = (False, False),
) -> SkinnedMesh:
    """A closed sheet. A cap needs an even number of points in a ring."""
    wall = sheet(rings, paints, weights, closed=True)
    count = rings.shape[1]
    first = np.arange(count // 2 - 1)
    cap = np.stack([first, first + 1, count - 2 - first, count - 1 - first], -1)
    quads, colours = [wall.quads], [wall.paints]
    if caps[0]:
        quads.append(cap[:, ::-1])
        colours.append(np.full(len(cap), wall.paints[0]))
    if caps[1]:
        quads.append(cap + len(wall.points) - count)
        colours.append(np.full(len(cap), wall.paints[-1]))
    return replace(wall, quads=np.concatenate(quads), paints=np.concatenate(colours))


def grown(
    root: Ring, rings: Array, weights: Array, paints: int | Array, cap: bool = False
) -> SkinnedMesh:
    """A tube that hangs down from a ring."""
    weights = np.broadcast_to(weights, (*rings.shape[:2], weights.shape[-1]))
    return tube(
        np.concatenate([root.points[None], rings]),
        np.reshape(paints, (-1, 1)),
        np.concatenate([root.weights[None], weights]),
        caps=(False, cap),
    ).flipped()


def swept(
    path: Array,
    widths: float | Array,
    depths: float | Array,
    outwards: Array | Sequence[float],
    paint: int,
    weights: Array | None = None,
    sides: int = 6,
    squareness: float = 0.0,
) -> SkinnedMesh:
    """An ellipse drawn along a path, with its depth towards `outwards`; the sizes are radii."""
    tangent = unit(np.gradient(path, axis=0))
    across = unit(np.cross(outwards, tangent))
    out = np.cross(tangent, across)
    angle = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    cos, sin = squared(np.array([np.cos(angle), np.sin(angle)]), squareness)
    rings = (
        path[:, None]
        + (across * np.reshape(widths, (-1, 1)))[:, None] * cos
        + (out * np.reshape(depths, (-1, 1)))[:, None] * sin
    )
    return tube(rings, paint, weights, caps=(True, True))


def curve(controls: Array | Sequence[Sequence[float]], count: int) -> Array:
    """Evenly spaced samples of the Bezier curve with these control points."""
    share = np.linspace(0, 1, count)[:, None, None]
    points = np.asarray(controls, float)[None]
    while points.shape[1] > 1:
        points = points[:, :-1] * (1 - share) + points[:, 1:] * share
    return points[:, 0]


def rounded(
    centre: Array | Sequence[float],
    radii: Array | Sequence[float],
    paint: int,
    weights: Array | None = None,
    *,
    squareness: float = 0.0,
    sides: int = 12,
) -> SkinnedMesh:
    """An ellipsoid, which becomes a box as `squareness` goes to 1."""
    around = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    up = np.linspace(-1.4, 1.4, sides // 2 + 1)[:, None]
    ball = vectors(np.sin(around) * np.cos(up), -np.cos(around) * np.cos(up), np.sin(up))
    return tube(squared(ball, squareness) * radii + centre, paint, weights, caps=(True, True))


def joined(parts: Sequence[SkinnedMesh]) -> SkinnedMesh:
    starts = np.cumsum([0, *(len(part.points) for part in parts)])
    return SkinnedMesh(
        np.concatenate([part.points for part in parts]),
        np.concatenate([part.quads + start for part, start in zip(parts, starts, strict=False)]),
        np.concatenate([part.paints for part in parts]),
        np.concatenate([part.weights for part in parts]),
    )


def mirrored(left: SkinnedMesh) -> SkinnedMesh:
    return SkinnedMesh(
        left.points * (-1, 1, 1), left.quads[:, ::-1], left.paints, left.weights[:, MIRROR]
    )


def both_sides(left: SkinnedMesh) -> SkinnedMesh:
    return joined([left, mirrored(left)])


def _means(values: Array, groups: Array) -> Array:
    """The mean of the rows in each group. Groups are numbered from 0, and none is empty."""
    counts = np.bincount(groups)
    order = np.argsort(groups, kind="stable")
    starts = np.cumsum(counts) - counts
    # Groups are small, so a pass for each rank is several times as quick as `reduceat`.
    sums = values[order[starts]]
    for rank in range(1, counts.max()):
        large = np.flatnonzero(counts > rank)
        sums[large] += values[order[starts[large] + rank]]
    return sums / counts[:, None].astype(values.dtype)


def welded(surface: SkinnedMesh) -> SkinnedMesh:
    """With the points that coincide made one."""
    # An irrational cell size keeps round measures off the cells' borders.
    cells = np.round(surface.points * np.pi * 1e5).astype(np.int64)
    keys = (cells[:, 0] << 42) + (cells[:, 1] << 21) + cells[:, 2]
    _, first, merged = np.unique(keys, return_index=True, return_inverse=True)
    return SkinnedMesh(
        surface.points[first],
        merged[surface.quads],
        surface.paints,
        _means(surface.weights, merged),
    )


def subdivided(cage: SkinnedMesh) -> SkinnedMesh:
    """One step of Catmull-Clark on a closed surface, weights included.

    The cage's own points come first in the result.
    """
    count, quads = len(cage.points), cage.quads
    values = np.concatenate([cage.points, cage.weights], 1, dtype=np.float32)
    starts, ends = quads.ravel(), np.roll(quads, -1, 1).ravel()
    keys, edge_of = np.unique(
        np.minimum(starts, ends) * count + np.maximum(starts, ends), return_inverse=True
    )
    centres = values[quads].mean(1)
    beside = np.repeat(centres, 4, 0)
    edges = (values[keys // count] + values[keys % count]) / 4 + _means(beside, edge_of) / 2
    valence = np.bincount(starts).astype(np.float32)[:, None]
    corners = (_means(beside + values[ends], starts) + (valence - 2) * values) / valence
    values = np.concatenate([corners, edges, centres])
    edge_of = edge_of.reshape(-1, 4) + count
    centre_of = np.repeat(np.arange(len(quads)), 4).reshape(-1, 4) + count + len(keys)
    finer = np.stack([quads, edge_of, centre_of, np.roll(edge_of, 1, 1)], -1).reshape(-1, 4)
    return SkinnedMesh(values[:, :3].astype(float), finer, np.repeat(cage.paints, 4), values[:, 3:])


def finished(cage: SkinnedMesh, light: bool) -> SkinnedMesh:
    """The smooth surface of a cage, or for the light version the cage shrunk on to it."""
    smooth = subdivided(cage)
    count = len(cage.points)
    if light:
        return SkinnedMesh(smooth.points[:count], cage.quads, cage.paints, smooth.weights[:count])
    return smooth
