"""The scenery as it stands during a run, and the inputs that change it between steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .scenery import Piece, Scenery, Shape, transformed


@dataclass(frozen=True, eq=False)
class Drawn(Piece):
    """A piece that can change its shape during a run, as walls on a whiteboard do."""

    must_be_seen: bool = False  # otherwise everyone knows of a change at once


class Drawing(NamedTuple):
    """The shape of a `Drawn` piece, in the piece's own space. None where nothing is drawn."""

    shape: Shape | None
    lasting: Shape | None  # the part that has stood for a while, which nobody escapes through
    changes: Array = np.empty((0, 3))  # points, under a metre apart, where it has just changed


@dataclass(frozen=True, eq=False)
class Inputs:
    """What changed outside the simulation since its last step."""

    # Piece index to its new (4, 4) matrix, or to None while it is deleted or does not render.
    pieces: Mapping[int, Array | None] = field(default_factory=dict)
    # Thing without pieces to its new (3,) centre, or to None when it is deleted.
    centres: Mapping[int, Array | None] = field(default_factory=dict)
    # (thing index, property set) to the new value, or to None when it holds none.
    properties: Mapping[tuple[int, str], float | str | None] = field(default_factory=dict)
    # For the directors, each of which heeds the types that it knows.
    messages: tuple[object, ...] = ()
    # The index of a `Drawn` piece to its new shape.
    drawings: Mapping[int, Drawing] = field(default_factory=dict)
    # An animated piece that has deformed, and is among `pieces`, to its new shape.
    shapes: Mapping[int, Shape] = field(default_factory=dict)


NO_INPUTS = Inputs()  # those of most steps, which is told quickly


class Stage:
    """Where every piece and thing is now."""

    def __init__(self, scenery: Scenery) -> None:
        self.scenery = scenery
        # The pieces that are animated or have been moved, and their matrices now.
        self.movers: dict[int, Array | None] = {
            index: piece.matrix if piece.present else None
            for index, piece in enumerate(scenery.pieces)
            if piece.animated
        }
        # Chairs that are pulled out: (3,) metres by thing. They keep their places for slots and
        # for the ground, so only `seen` has them where the senses find them.
        self.shifts: dict[int, Array] = {}
        self.seen = dict(self.movers)
        self.just_shifted: set[int] = set()
        self._coming_shifts: dict[int, Array] = {}
        self.shapes: dict[int, Shape] = {}  # of the movers that have deformed
        self.drawings = {
            index: Drawing(piece.shape, None)
            for index, piece in enumerate(scenery.pieces)
            if isinstance(piece, Drawn)
        }
        # The changes of each drawing so far, as `Drawing.changes`, for whoever takes them away.
        self.redrawn: list[tuple[int, Array]] = []
        # (things, 3) metres; NaN for a thing that is gone.
        self.centres = np.array([thing.centre for thing in scenery.things]).reshape(-1, 3)
        self.pieces_of: list[list[int]] = [[] for _ in scenery.things]
        for index, piece in enumerate(scenery.pieces):
            self.pieces_of[piece.thing].append(index)

    def apply(self, inputs: Inputs) -> None:
        if inputs is NO_INPUTS and not (self._coming_shifts or self.just_shifted):
            return
        self.movers.update(inputs.pieces)
        self.seen.update(inputs.pieces)
        self.shifts.update(self._coming_shifts)
        self.just_shifted, self._coming_shifts = set(self._coming_shifts), {}
        moved = {self.scenery.pieces[index].thing for index in inputs.pieces}
        for thing in self.just_shifted | (moved & self.shifts.keys()):
            for index in self.pieces_of[thing]:
                if (matrix := self.matrix(index)) is not None:
                    self.seen[index] = matrix = matrix.copy()
                    matrix[:3, 3] += self.shifts[thing]
        self.shapes.update(inputs.shapes)
        self.drawings.update(inputs.drawings)
        self.redrawn += [(index, drawing.changes) for index, drawing in inputs.drawings.items()]
        for thing in moved:
            self.centres[thing] = self._centre(thing)
        for thing, centre in inputs.centres.items():
            self.centres[thing] = np.nan if centre is None else centre

    def shift(self, thing: int, offset: Array) -> None:
        """From the next step on, the senses find a thing so far from its place."""
        self._coming_shifts[thing] = offset

    def seen_centre(self, thing: int) -> Array:
        return self.centres[thing] + self.shifts.get(thing, 0.0)

    def _centre(self, thing: int) -> Array | float:
        if not len(corners := self.corners(thing)):
            return np.nan
        low, high = corners.min(axis=0), corners.max(axis=0)
        if not self.shapes or self.shapes.keys().isdisjoint(self.pieces_of[thing]):
            return (low + high) / 2
        # That of its first shape, as a swinging arm would make a walker's middle jump about.
        first = self._corners(thing, {})
        return np.clip((first.min(axis=0) + first.max(axis=0)) / 2, low, high)

    def shape(self, piece: int) -> Shape:
        return self.shapes.get(piece) or self.scenery.pieces[piece].shape

    def matrix(self, piece: int) -> Array | None:
        return self.movers.get(piece, self.scenery.pieces[piece].matrix)

    def as_drawn(self, piece: int) -> Piece | None:
        """A `Drawn` piece with the shape and the matrix that it has now, unless it is gone."""
        shape, matrix = self.drawings[piece].shape, self.matrix(piece)
        if shape is None or matrix is None:
            return None
        return replace(self.scenery.pieces[piece], shape=shape, matrix=matrix)

    def corners(self, thing: int) -> Array:
        """(n, 3) corners of the boxes of the thing's pieces; none when it is gone."""
        return self._corners(thing, self.shapes)

    def _corners(self, thing: int, shapes: Mapping[int, Shape]) -> Array:
        boxes = [
            transformed(shapes.get(index, self.scenery.pieces[index].shape).box, matrix)
            for index in self.pieces_of[thing]
            if (matrix := self.matrix(index)) is not None
        ]
        return np.concatenate(boxes) if boxes else np.empty((0, 3))
