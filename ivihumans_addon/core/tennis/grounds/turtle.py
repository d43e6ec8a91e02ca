"""A word of the L-system as meshes. The turtle heads along its own Z; angles are in degrees.

| `[`, `]` | Saves and restores the turtle |
| `part(name)` | What follows goes in that mesh |
| `move(x, y, z)` | Moves, along its own axes |
| `roll(angle)`, `pitch(angle)` | Turns about its Z, or its X |
| `box(finish, x, y, z)` | A box between three pairs of bounds |
| `rod(finish, start, end, radius)` | A rod between two points |
| `stem(finish, length, radius)` | Grows from nothing, and carries the turtle to its end |
| `leaf(finish, length, width)` | Grows from nothing |
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ...arrays import Array
from ...geometry import unit
from ...motion.rotations import X, Z, about, between, rotate, to_matrix
from ...motion.signals import ease
from .lsystem import Module

GROWING = 2.0  # units of the L-system's time in which a stem or a leaf comes to its size

_BOX = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_RING = np.array([(1.0, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])
_TUBE = tuple((i, (i + 1) % 4, 4 + (i + 1) % 4, 4 + i) for i in range(4))
_LEAF = np.array([(0, 0, 0), (0.5, -0.15, 0.5), (0, 0.1, 1), (-0.5, -0.15, 0.5)])


@dataclass(eq=False)
class Mesh:
    """Its faces are the same at every time. What is not yet born has no size."""

    pieces: list[Array] = field(default_factory=list)
    faces: list[tuple[int, ...]] = field(default_factory=list)
    finishes: list[str] = field(default_factory=list)  # of each face
    count: int = 0

    @property
    def vertices(self) -> Array:
        """(times, v, 3) metres."""
        return np.concatenate(self.pieces, axis=1)

    def add(self, finish: str, vertices: Array, faces: Sequence[Sequence[int]]) -> None:
        self.faces += [tuple(self.count + index for index in face) for face in faces]
        self.finishes += [finish] * len(faces)
        self.pieces.append(vertices)
        self.count += vertices.shape[1]


def meshes_of(word: Sequence[Module], times: Array) -> dict[str, Mesh]:
    """By part. The word must be that of the last time."""
    meshes: dict[str, Mesh] = defaultdict(Mesh)
    part, place, axes, saved = "", np.zeros((len(times), 1, 3)), np.eye(3), []
    grown = cache(lambda birth: ease(times, birth, birth + GROWING)[:, None, None])
    for symbol, values, birth in word:
        size = grown(birth) if symbol in ("stem", "leaf") else 1.0
        points, faces = None, ()
        match symbol:
            case "[":
                saved.append((part, place, axes))
            case "]":
                part, place, axes = saved.pop()
            case "part":
                (part,) = values
            case "move":
                place = place + axes @ values
            case "roll" | "pitch":
                axes = axes @ _turn(symbol, values[0])
            case "box":
                xs, ys, zs = map(sorted, values[1:])
                points, faces = np.array([(x, y, z) for x in xs for y in ys for z in zs]), _BOX
            case "rod":
                start, end = np.array(values[1:3], float)
                ring = values[3] * rotate(between(Z, unit(end - start)), _RING)
                points, faces = np.concatenate([start + ring, end + ring]), _TUBE
            case "stem":
                ring = values[2] * _RING
                points, faces = np.concatenate([ring, 0.8 * ring + values[1] * Z]), _TUBE
            case "leaf":
                points, faces = _LEAF * (values[2], values[2], values[1]), ((0, 1, 2), (0, 2, 3))
        if points is not None:
            meshes[part].add(values[0], place + size * (points @ axes.T), faces)
        if symbol == "stem":
            place = place + size * values[1] * axes[:, 2]
    return dict(meshes)


@cache
def _turn(symbol: str, degrees: float) -> Array:
    return to_matrix(about(Z if symbol == "roll" else X, np.radians(degrees)))
