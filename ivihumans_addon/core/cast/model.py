"""`BodyModel`: a person as every provider of bodies gives one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array
from ..motion.skeleton import Skeleton
from .palettes import Paint
from .shading import Shading


@dataclass(frozen=True, eq=False)
class Piece:
    """A skinned mesh, in metres."""

    name: str
    points: Array  # (n, 3)
    corners: Array  # (c,) the points of each face in turn, counter-clockwise from outside
    sizes: Array  # (f,) corners in each face
    slots: Array  # (f,) index into `shadings` and `paints`
    shadings: tuple[Shading, ...]
    paints: tuple[Paint, ...]  # what each slot is. An artist's material follows it between bakes.
    weights: Array  # (n, `JOINTS`) float32; each row sums to 1
    uvs: Array | None = None  # (c, 2)
    shapes: Array | None = None  # (`SHAPES`, n, 3) float32 displacements
    attributes: Mapping[str, Array] = field(default_factory=dict[str, Array])  # (n,) or (n, 4) RGBA
    grain: Array | None = None  # (c, 2) metres across and along a cloth, for its weave and pattern

    def at(self, points: Array) -> "Piece":
        return replace(self, points=points)

    def only(self, kept: Array) -> "Piece":
        """The faces of a mask, without the points that only the others used."""
        kept_corners = np.repeat(kept, self.sizes)
        used, corners = np.unique(self.corners[kept_corners], return_inverse=True)
        return replace(
            self,
            points=self.points[used],
            corners=corners,
            sizes=self.sizes[kept],
            slots=self.slots[kept],
            weights=self.weights[used],
            uvs=None if self.uvs is None else self.uvs[kept_corners],
            grain=None if self.grain is None else self.grain[kept_corners],
            shapes=None if self.shapes is None else self.shapes[:, used],
            attributes={name: values[used] for name, values in self.attributes.items()},
        )

    def normals(self) -> Array:
        return summed_normals(self.points, self.corners, self.sizes)

    def triangles(self) -> tuple[Array, Array]:
        """(t, 3) indices into `corners`, as a fan for each face, and (t,) the face of each."""
        faces = np.repeat(np.arange(len(self.sizes)), self.sizes - 2)
        first = (np.cumsum(self.sizes) - self.sizes)[faces]
        second = np.arange(len(faces)) + 2 * faces + 1
        return np.column_stack([first, second, second + 1]), faces


@dataclass(frozen=True, eq=False)
class BodyModel:
    """In `BIND_ANGLES`, facing -Y, with the soles at z = 0 and the crown at the look's height."""

    skeleton: Skeleton  # the canonical joints, at this person's own positions
    pieces: tuple[Piece, ...]

    def whole(self) -> Piece:
        """Everything as one mesh, with a face that does not move."""
        return merged("Body", [replace(piece, shapes=None) for piece in self.pieces])

    def meshes(self) -> list[Piece]:
        """The Body, and the Face if any piece has shapes: apart, so that they need not hold all."""
        still = [piece for piece in self.pieces if piece.shapes is None]
        moving = [piece for piece in self.pieces if piece.shapes is not None]
        return [merged("Body", still), *([merged("Face", moving)] if moving else [])]


def summed_normals(points: Array, corners: Array, sizes: Array) -> Array:
    """(n, 3) the sum of the normals of the faces round each point, weighted by their areas."""
    ends = np.cumsum(sizes)
    following = np.arange(1, len(corners) + 1)
    following[ends - 1] -= sizes
    places = points[corners]
    faces = np.add.reduceat(np.cross(places, places[following]), ends - sizes)
    columns = np.repeat(faces, sizes, axis=0).T
    return np.column_stack([np.bincount(corners, c, len(points)) for c in columns])


def seam_of(first: Piece, second: Piece) -> Array:
    """(2, s) the points that they share, as each numbers them."""
    cells = [np.round(each.points * np.pi * 1e5).astype(np.int64) for each in (first, second)]
    keys = [(each[:, 0] << 42) + (each[:, 1] << 21) + each[:, 2] for each in cells]
    return np.array(np.intersect1d(keys[0], keys[1], return_indices=True)[1:])


def merged(name: str, pieces: Sequence[Piece]) -> Piece:
    """One piece, in which equal slots are one. What only some pieces have is zero on the rest."""
    starts = np.cumsum([0, *(len(piece.points) for piece in pieces)])
    numbers: dict[tuple[Shading, Paint], int] = {}
    slots: list[Array] = []
    for piece in pieces:
        renumbered = np.zeros(len(piece.shadings), np.int32)
        for slot in np.unique(piece.slots):
            key = piece.shadings[slot], piece.paints[slot]
            renumbered[slot] = numbers.setdefault(key, len(numbers))
        slots.append(renumbered[piece.slots])

    def filled(values: Sequence[Array | None], counts: Sequence[int]) -> Array | None:
        model = next((value for value in values if value is not None), None)
        if model is None:
            return None
        return np.concatenate(
            [
                np.zeros((count, *model.shape[1:]), model.dtype) if value is None else value
                for value, count in zip(values, counts, strict=True)
            ]
        )

    counts = np.diff(starts).tolist()
    shapes = filled([None if p.shapes is None else p.shapes.swapaxes(0, 1) for p in pieces], counts)
    names = dict.fromkeys(key for piece in pieces for key in piece.attributes)
    attributes = {key: filled([p.attributes.get(key) for p in pieces], counts) for key in names}
    return Piece(
        name,
        np.concatenate([piece.points for piece in pieces]),
        np.concatenate([p.corners + start for p, start in zip(pieces, starts, strict=False)]),
        np.concatenate([piece.sizes for piece in pieces]),
        np.concatenate(slots),
        tuple(shading for shading, _ in numbers),
        tuple(paint for _, paint in numbers),
        np.concatenate([piece.weights for piece in pieces]),
        filled([piece.uvs for piece in pieces], [len(piece.corners) for piece in pieces]),
        None if shapes is None else shapes.swapaxes(0, 1),
        {key: values for key, values in attributes.items() if values is not None},
        filled([piece.grain for piece in pieces], [len(piece.corners) for piece in pieces]),
    )
