"""Unit quaternions as (..., 4) arrays of w, x, y, z. Every function broadcasts."""

import numpy as np

from ..arrays import Array
from ..geometry import length, unit, vectors

IDENTITY = np.array([1.0, 0.0, 0.0, 0.0])
X, Y, Z = np.eye(3)


def multiply(first: Array, *others: Array) -> Array:
    for other in others:
        w, x, y, z = first[..., 0], first[..., 1], first[..., 2], first[..., 3]
        a, b, c, d = other[..., 0], other[..., 1], other[..., 2], other[..., 3]
        first = vectors(
            w * a - x * b - y * c - z * d,
            w * b + x * a + y * d - z * c,
            w * c - x * d + y * a + z * b,
            w * d + x * c - y * b + z * a,
        )
    return first


def inverse(rotation: Array) -> Array:
    return rotation * np.array([1.0, -1.0, -1.0, -1.0])


def rotate(rotation: Array, offsets: Array) -> Array:
    w, x, y, z = rotation[..., 0], rotation[..., 1], rotation[..., 2], rotation[..., 3]
    a, b, c = offsets[..., 0], offsets[..., 1], offsets[..., 2]
    p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return vectors(a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p)


def about(axis: Array, angle: Array | float) -> Array:
    half = 0.5 * np.asarray(angle)
    sine = np.sin(half)
    return vectors(np.cos(half), sine * axis[0], sine * axis[1], sine * axis[2])


def between(start: Array, end: Array) -> Array:
    """The shortest rotation from one unit vector to another."""
    x, y, z = start[..., 0], start[..., 1], start[..., 2]
    a, b, c = end[..., 0], end[..., 1], end[..., 2]
    cosine = x * a + y * b + z * c
    return unit(vectors(1 + 1e-9 + cosine, y * c - z * b, z * a - x * c, x * b - y * a))


def blend(start: Array, end: Array, share: Array) -> Array:
    side = np.where(np.einsum("...i,...i->...", start, end) < 0, -share, share)
    return unit(start * (1 - share)[..., None] + end * side[..., None])


def from_angles(angles: Array) -> Array:
    """From the skeleton's swing and twist."""
    x, y, twist = angles[..., 0], angles[..., 1], 0.5 * angles[..., 2]
    swing = np.maximum(np.sqrt(x * x + y * y), 1e-12)
    w, scale = np.cos(0.5 * swing), np.sin(0.5 * swing) / swing
    x, y, cos, sin = x * scale, y * scale, np.cos(twist), np.sin(twist)
    return vectors(w * cos, x * cos + y * sin, y * cos - x * sin, w * sin)


def to_angles(rotation: Array) -> Array:
    rotation = np.where(rotation[..., :1] < 0, -rotation, rotation)
    w, x, y, z = rotation[..., 0], rotation[..., 1], rotation[..., 2], rotation[..., 3]
    level = np.sqrt(w * w + z * z) + 1e-12
    tilt = np.sqrt(x * x + y * y) + 1e-12
    scale = 2 * np.arctan2(tilt, level) / (tilt * level)
    return vectors((x * w - y * z) * scale, (y * w + x * z) * scale, 2 * np.arctan2(z, w))


def to_matrix(rotation: Array) -> Array:
    return np.stack([rotate(rotation, axis) for axis in (X, Y, Z)], -1)


def matrix_of_angles(angles: Array) -> Array:
    return to_matrix(from_angles(angles))


def from_matrix(matrix: Array) -> Array:
    """From (..., 3, 3) rotations, whose columns may be scaled."""
    matrix = matrix / np.linalg.norm(matrix, axis=-2, keepdims=True)
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(matrix, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its components; the longest is the most precise.
    rows = np.stack(
        [
            vectors(1 + a + e + i, h - f, c - g, d - b),
            vectors(h - f, 1 + a - e - i, b + d, c + g),
            vectors(c - g, b + d, 1 - a + e - i, f + h),
            vectors(d - b, c + g, f + h, 1 - a - e + i),
        ],
        -2,
    )
    best = length(rows).argmax(-1)[..., None, None]
    return unit(np.take_along_axis(rows, best, -2)[..., 0, :])


def continuous(rotations: Array) -> Array:
    """(n, 4) rotations with signs chosen so that interpolation takes the short way."""
    turns = np.einsum("ni,ni->n", rotations[1:], rotations[:-1])
    signs = np.cumprod(np.where(np.append(rotations[0, 0], turns) < 0, -1.0, 1.0))
    return rotations * signs[:, None]


def to_euler(rotations: Array, order: str) -> Array:
    """(n, 4) rotations to (n, 3) Euler angles with no jumps. `order` is Blender's, as "XYZ"."""
    i, j, k = ("XYZ".index(axis) for axis in order)
    parity = 1.0 if (j - i) % 3 == 1 else -1.0
    w, first, second, third = (rotations[:, axis] for axis in (0, i + 1, j + 1, k + 1))
    third = third * parity
    a, b, c, d = w - second, first + third, second + w, third - first
    near, far = np.hypot(a, b), np.hypot(c, d)
    # The half sum and half difference of the outer angles. At gimbal lock one is undefined.
    halves, middle = [], []
    for x, y, radius in ((a, b, near), (c, d, far)):
        defined = radius > 1e-6
        defined[0] |= not defined.any()
        rows = np.arange(len(x))
        # A period of a half turn lets the radius pass through zero, where the angle would flip.
        half = np.unwrap(np.arctan2(y, x)[defined], period=np.pi)
        half = np.interp(rows, rows[defined], half)
        halves.append(half)
        middle.append(x * np.cos(half) + y * np.sin(half))
    angles = np.empty((len(rotations), 3))
    angles[:, i] = halves[0] - halves[1]
    angles[:, j] = np.unwrap(2 * np.arctan2(middle[1], middle[0])) - np.pi / 2
    angles[:, k] = (halves[0] + halves[1]) * parity
    return angles - 2 * np.pi * np.round(angles[0] / (2 * np.pi))
