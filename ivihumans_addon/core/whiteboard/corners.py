"""Proposing a board's corners: by its edges, by a frame drawn on it, or the whole picture's."""

from itertools import product

import numpy as np

from ..arrays import Array
from .blobs import END, ROW, START, find_blobs
from .filters import closed, sampled, shrunk
from .ink import grey_of, is_chalk
from .perspective import UNIT_SQUARE, cross, homography, mapped, signed_area
from .reading import Reader, Recipe

_SMALL = 400  # pixels along the picture in which edges are sought
_THICKEST = 28  # of those pixels, for a wall
_LEAST_EDGE = 5.0  # grey levels between the pixels on its two sides
_CANDIDATES = 4  # lines for each side
_LEAST_COVER = 0.75  # of each side, that must lie on an edge or on ink
_MARGIN = 0.025  # of a drawn frame's size, kept round it

# A line is (a, b, c) with a x + b y + c = 0 and a² + b² = 1.


def propose_corners(picture: Array) -> Array:
    """(4, 2) in shares of the picture's sides, clockwise from the top left."""
    grey, size = grey_of(picture, False), np.array(picture.shape[1::-1])
    # A painted picture or a plan from a program has one exact background, and no perspective.
    sample = grey[::4, ::4].ravel()
    if size.min() < 64 or np.bincount(sample).max() > 0.6 * len(sample):
        return UNIT_SQUARE.copy()
    factor = -(-int(size.max()) // _SMALL)
    small = shrunk(grey, min(factor, int(size.min()) // 16))
    rows, columns = small.shape
    if is_chalk(small[rows // 4 : -rows // 4, columns // 4 : -columns // 4]):
        small = ~small
    if (rough := _by_edges(small)) is not None:
        factor = len(grey) // rows
        return _sharpened(grey, rough * factor, 2 * factor + 2) / size
    framed = _by_frame(picture)
    return UNIT_SQUARE.copy() if framed is None else framed


def _meetings(lines: Array) -> Array:
    """(..., 4, 2) corners from the lines of the top, right, bottom and left sides."""
    lifted = np.cross(np.roll(lines, 1, axis=-2), lines)
    return lifted[..., :2] / np.where(lifted[..., 2:] == 0, 1e-12, lifted[..., 2:])


def _fitted(points: Array) -> Array:
    """The line through most of (n, 2) points."""
    near, line = points, np.zeros(3)
    for share in (0.8, 0.7, 0.6, 0.6, 0.6):
        middle = near.mean(axis=0)
        normal = np.linalg.eigh((near - middle).T @ (near - middle))[1][:, 0]
        line = np.append(normal, -normal @ middle)
        away = np.abs(points @ normal + line[2])
        near = points[away <= np.quantile(away, share) + 0.1]
    return line


def _by_edges(small: Array) -> Array | None:
    """The four straight edges round the picture's middle that best end where they meet."""
    plain = closed(small, 4)
    down, across = np.gradient(plain.astype(np.float32))
    size = np.array(plain.shape[::-1])
    sides = _edge_lines(across, down)
    if not all(sides):
        return None
    quads = _meetings(np.array(list(product(*sides))))
    within = (np.abs(quads / size - 0.5) < 0.55).all(axis=(1, 2))
    quads = quads[within & (signed_area(quads) > 0.1 * plain.size)]
    runs = np.roll(quads, -1, axis=1) - quads
    normals = np.flip(runs, -1) * np.array([1, -1]) / np.linalg.norm(runs, axis=-1, keepdims=True)
    along = np.concatenate([np.linspace(0.02, 0.98, 40), [-0.09, -0.06, -0.03, 1.03, 1.06, 1.09]])
    points = quads[:, :, None] + runs[:, :, None] * along[:, None]
    normals = normals[:, :, None]

    def stepping(grey: Array) -> Array:
        steps = sampled(grey, points + 1.5 * normals) - sampled(grey, points - 1.5 * normals)
        return np.abs(np.nan_to_num(steps)) > _LEAST_EDGE

    on_edge = stepping(plain)
    cover, overshoot = on_edge[..., :40].mean(axis=-1), on_edge[..., 40:].mean(axis=(1, 2))
    # A thick wall has edges too, but the same board on both sides.
    broad = closed(small, _THICKEST // 2)
    good = (cover.min(axis=1) >= _LEAST_COVER) & (stepping(broad).mean(axis=(1, 2)) > 0.45)
    return quads[good][(cover.mean(axis=1) - overshoot)[good].argmax()] if good.any() else None


def _edge_lines(across: Array, down: Array) -> list[list[Array]]:
    """The strongest lines above, right of, below and left of the middle, by Hough's voting."""
    strength = np.hypot(across, down)
    rows, columns = np.nonzero(2 * strength > max(_LEAST_EDGE, 8 * np.median(strength)))
    middle, reach = np.array(across.shape[::-1]) / 2, int(np.linalg.norm(across.shape)) // 2 + 2
    points = np.column_stack([columns, rows]) + 0.5
    facing = np.degrees(np.arctan2(down[rows, columns], across[rows, columns]))
    degrees = (np.round(facing).astype(np.int64)[:, None] + np.arange(-10, 11)) % 180
    normals = np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)
    offsets = ((points - middle)[:, None] * normals).sum(axis=-1)
    cells = degrees * reach + ((offsets + reach) // 2).astype(np.int64)
    free, sides = np.ones(len(points), bool), [[] for _ in range(4)]
    for _ in range(6 * _CANDIDATES):
        votes = np.bincount(cells[free].ravel(), minlength=1)
        if votes.max() < min(across.shape) / 5:
            break
        line = _fitted(points[free & (cells == votes.argmax()).any(axis=1)])
        for _ in range(2):
            on_line = (np.abs(points @ line[:2] + line[2]) < 2) & free
            line = _fitted(points[on_line])
        free &= np.abs(points @ line[:2] + line[2]) > 2.5
        outward = -line[:2] * np.sign(line[:2] @ middle + line[2])
        sides[round(np.arctan2(outward[0], -outward[1]) / (np.pi / 2)) % 4].append(line)
    return [side[:_CANDIDATES] for side in sides]


def _sharpened(grey: Array, rough: Array, reach: int) -> Array:
    """Each side refitted to the steepest step within `reach` pixels of it."""
    lines, offsets = [], np.arange(-reach, reach + 0.1, 0.5)
    for start, end in zip(rough, np.roll(rough, -1, axis=0), strict=True):
        normal = (end - start)[::-1] * (1, -1) / np.linalg.norm(end - start)
        points = start + np.linspace(0.04, 0.96, 80 * 5)[:, None] * (end - start)
        profiles = sampled(grey, points[:, None] + offsets[:, None] * normal)
        steps = np.nan_to_num(np.abs(np.diff(profiles.reshape(80, 5, -1).mean(axis=1))))
        peak = np.abs(np.arange(steps.shape[1]) - steps.argmax(axis=1)[:, None]) <= 4
        weights = np.maximum(steps - 0.3 * steps.max(axis=1, keepdims=True), 1e-9) * peak
        shifts = weights @ (offsets[:-1] + 0.25) / weights.sum(axis=1)
        lines.append(_fitted(points[2::5] + shifts[:, None] * normal))
    return _meetings(np.array(lines))


def _by_frame(picture: Array) -> Array | None:
    """Just outside four walls that enclose the drawing."""
    walls = Reader(Recipe(UNIT_SQUARE, offset=7), picture).read(picture).walls
    blobs, size = find_blobs(walls, 6), np.array(walls.shape[::-1])
    if not len(blobs.boxes) or blobs.extents.max() < size.max() / 4:
        return None
    runs = blobs.runs
    ink = np.stack([runs[:, [START, ROW]], runs[:, [END, ROW]]], axis=1) + np.array([0, 0.5])
    blobs.paint(walls, blobs.extents < size.max() / 25, 0)
    points = np.argwhere(walls)[:, ::-1] + 0.5
    rough = _broadest_quad(points)
    if signed_area(rough) < 0.05 * size.prod():
        return None
    lines = [_outer_line(points, *ends) for ends in zip(rough, np.roll(rough, -1, 0), strict=True)]
    if any(line is None for line in lines):
        return None
    to_square = homography(_meetings(np.array(lines)), UNIT_SQUARE)
    if (np.abs(mapped(ink, to_square) - 0.5) < 0.55).all(axis=-1).mean() < 0.8:
        return None
    widened = UNIT_SQUARE * (1 + 2 * _MARGIN) - _MARGIN
    return mapped(widened, np.linalg.inv(to_square)) / size


def _broadest_quad(points: Array) -> Array:
    """Four of the points that span the most, from the outermost along each diagonal."""
    quad = points[(points @ (UNIT_SQUARE - 0.5).T).argmax(axis=0)]
    for corner in [0, 1, 2, 3] * 2:
        before, after = quad[corner - 1], quad[(corner + 1) % 4]
        quad[corner] = points[cross(points - before, after - before).argmax()]
    return quad


def _outer_line(points: Array, start: Array, end: Array) -> Array | None:
    """Along the outermost ink beside a side, if that is there for most of its length."""
    length, stretches = np.linalg.norm(end - start), 40
    along = np.floor((points - start) @ (end - start) / length**2 * stretches)
    out = cross(points - start, end - start) / length
    near = np.flatnonzero((along >= 0) & (along < stretches) & (out > -0.08 * length))
    near = near[np.argsort(-out[near])]
    outermost = points[near[np.unique(along[near], return_index=True)[1]]]
    if len(outermost) < _LEAST_COVER * stretches:
        return None
    line = _fitted(outermost)
    straight = np.abs(outermost @ line[:2] + line[2]) < 0.02 * length
    return line if straight.sum() >= _LEAST_COVER * stretches else None
