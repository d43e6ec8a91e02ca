"""The set: every triangle that shows in a render, and the objects that they belong to."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from ..arrays import Array


class Footing(IntEnum):
    """What a piece of scenery is to someone walking."""

    OBSTACLE = 0  # in the way; ground only where it is painted
    DETECTED = 1  # ground where it could be stood on, unless that is a stray island
    WALKABLE = 2  # ground where it could be stood on, by the author's word
    PASSABLE = 3  # walked through
    BARRIER = 4  # in the way however low, and never ground


@dataclass(frozen=True, eq=False)
class Shape:
    """A mesh in its own space, shared by the pieces that instance it."""

    vertices: Array  # (v, 3) float32
    triangles: Array  # (t, 3) int32
    # Where materials let sight through any of it: its opaque part, and its clear part.
    parts: "tuple[Shape, ...] | None" = None

    @cached_property
    def box(self) -> Array:
        """(8, 3) corners of the bounding box."""
        ends = np.stack([self.vertices.min(axis=0), self.vertices.max(axis=0)]).astype(np.float64)
        return np.array([[x, y, z] for x in ends[:, 0] for y in ends[:, 1] for z in ends[:, 2]])


@dataclass(frozen=True, eq=False)
class Piece:
    """One placed shape. An object with instances has many."""

    thing: int  # index into `Scenery.things`
    shape: Shape
    matrix: Array  # (4, 4) float64, from the shape's space to the world in metres
    footing: Footing = Footing.OBSTACLE
    see_through: bool = False  # all of it, whatever `Shape.parts` says
    animated: bool = False  # expected to move; any other piece may still be dragged in a run
    present: bool = True  # false for an animated piece that does not render yet
    in_viewport: bool = True  # false where `scene.ray_cast` would not meet it as it is here
    handled: bool = False  # agents may move it in a run, while Blender's object stays put

    def in_sight(self, shape: Shape | None = None) -> list[tuple[Shape, bool]]:
        """The parts of its shape, or of one that it has taken, and whether each is see-through."""
        shape = shape or self.shape
        if self.see_through or shape.parts is None:
            return [(shape, self.see_through)]
        parts = zip(shape.parts, (False, True), strict=True)
        return [(part, clear) for part, clear in parts if len(part.triangles)]


@dataclass(frozen=True, eq=False)
class Thing:
    """An object as agents know it. A smart object may have no pieces: a sound from an empty."""

    name: str
    centre: Array  # (3,) float64, metres: the middle of its pieces at the start
    smart: bool = False


@dataclass(frozen=True, eq=False)
class Scenery:
    things: tuple[Thing, ...] = ()
    pieces: tuple[Piece, ...] = ()


def transformed(points: Array, matrix: Array) -> Array:
    """(..., 3) points through a (4, 4) matrix."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]
