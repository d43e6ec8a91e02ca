"""Batched rays through Embree. Still scenery is built once; movers are cast in their own space."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.scenery import Piece, Shape, transformed
from ..world.stage import Stage
from .caster import MOST_PANES, NO_PANES, PAST_SURFACE, Hits, Panes, panes_before


class _Mesh:
    NOT_STATE = ("_scene",)

    def __init__(self, corners: Array) -> None:
        """(t, 3, 3) corners of triangles."""
        from embreex.mesh_construction import TriangleMesh  # pyright: ignore[reportMissingImports]
        from embreex.rtcore_scene import EmbreeScene  # pyright: ignore[reportMissingImports]

        self._scene = EmbreeScene(robust=True)
        TriangleMesh(self._scene, np.ascontiguousarray(corners, np.float32))

    def first(self, origins: Array, directions: Array, lengths: Array) -> tuple[Array, Array]:
        """The triangle that each ray hits, or -1, and how many `directions` away it is."""
        found = self._scene.run(
            origins.astype(np.float32, copy=False),
            directions.astype(np.float32, copy=False),
            dists=lengths.astype(np.float32),
            output=True,
        )
        return found["primID"], found["tfar"]

    def crossings(
        self, origins: Array, directions: Array, lengths: Array
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Rays, triangles and distances: of the first surfaces, then of the second, and so on."""
        triangle, distance = self.first(origins, directions, lengths)
        rays = np.arange(len(origins))
        for _ in range(MOST_PANES):
            hit = triangle >= 0
            if not hit.any():
                return
            rays, gone = rays[hit], distance[hit].astype(np.float64)
            yield rays, triangle[hit], gone
            gone = gone + PAST_SURFACE
            onward = origins[rays] + directions[rays] * gone[:, None]
            left = np.maximum(lengths[rays] - gone, 0.0)
            triangle, distance = self.first(onward, directions[rays], left)
            distance = distance + gone


class _Still:
    """Pieces merged into one mesh about their own middle, as Embree has only float32."""

    NOT_STATE = ("thing_of",)

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.origin = np.median([transformed(p.shape.box, p.matrix)[0] for p in pieces], axis=0)
        corners = [
            (transformed(p.shape.vertices, p.matrix) - self.origin).astype(np.float32)[
                p.shape.triangles
            ]
            for p in pieces
        ]
        self.mesh = _Mesh(np.concatenate(corners))
        # One more at the end, so that the -1 of a miss gives -1.
        things = np.array([*(piece.thing for piece in pieces), -1], np.int32)
        self.thing_of = np.repeat(things, [*map(len, corners), 1])

    def local(self, origins: Array) -> Array:
        local = np.empty(origins.shape, np.float32)
        _subtract(origins, self.origin, local)
        return local


class _Movers:
    """The moving pieces that share a shape."""

    def __init__(self, shape: Shape) -> None:
        self.mesh = _Mesh(shape.vertices[shape.triangles])
        self._middle = shape.box.mean(axis=0)
        self._corners = (shape.box - self._middle).T
        self.pieces: list[int] = []
        self._matrices: list[Array | None] = []

    def add(self, piece: int) -> None:
        self.pieces.append(piece)
        self._matrices = []

    def place(self, stage: Stage) -> None:
        matrices = [stage.seen[index] for index in self.pieces]
        same = len(matrices) == len(self._matrices)
        if same and all(new is old for new, old in zip(matrices, self._matrices, strict=True)):
            return
        self._matrices = matrices
        placed = [(i, m) for i, m in zip(self.pieces, matrices, strict=True) if m is not None]
        self.things = np.array([stage.scenery.pieces[i].thing for i, _ in placed], np.int32)
        stack = np.array([matrix for _, matrix in placed], np.float64).reshape(-1, 4, 4)
        linear, self.shifts = stack[:, :3, :3], stack[:, :3, 3].copy()
        radii = np.sqrt(((linear @ self._corners) ** 2).sum(axis=1).max(axis=1))
        self.spheres = np.column_stack([linear @ self._middle + self.shifts, radii + 1e-4])
        # A piece scaled flat has no inverse, and still hides things.
        left, scales, right = np.linalg.svd(linear)
        shrunk = right.transpose(0, 2, 1) / np.maximum(scales, 1e-5)[:, None, :]
        self.inverses = shrunk @ left.transpose(0, 2, 1)

    def near(self, origins: Array, directions: Array, lengths: Array) -> tuple[Array, ...]:
        """For each ray that comes near a piece: the ray, the thing, and the ray in its space."""
        room = len(origins)
        while True:
            pairs, local = np.empty((2, room), np.int64), np.empty((2, room, 3), np.float32)
            count = _localise(
                origins, directions, lengths, self.spheres, self.inverses, self.shifts, pairs, local
            )
            if count <= room:
                return pairs[0, :count], self.things[pairs[1, :count]], *local[:, :count]
            room = count


class EmbreeCaster:
    """Casts against the stage as it stands: all its pieces, or only those listed."""

    def __init__(self, stage: Stage, pieces: Collection[int] | None = None) -> None:
        self._stage = stage
        self._pieces = set(range(len(stage.scenery.pieces)) if pieces is None else pieces)
        self._drawn = sorted(self._pieces & stage.drawings.keys())
        self._pieces -= stage.drawings.keys()
        # For each drawn piece: the shape and the matrix that its mesh was built from.
        self._drawings: dict[int, tuple[Shape | None, Array | None, _Still | None]] = {}
        self._still: dict[bool, _Still | None] = {}  # by whether it is see-through
        self._movers: dict[tuple[Shape, bool], _Movers] = {}
        self._moving: set[int] = set()
        self._shapes: dict[int, Shape] = {}  # of each mover, as it is cast at

    def cast(self, origins: Array, directions: Array, lengths: Array) -> Hits:
        self._follow_stage()
        if opaque := self._still[False]:
            triangle, away = opaque.mesh.first(opaque.local(origins), directions, lengths)
            thing, distance = opaque.thing_of[triangle], away.astype(np.float64)
        else:
            thing, distance = np.full(len(origins), -1, np.int32), lengths.copy()
        panes = [NO_PANES]
        for drawn in self._drawn_meshes(see_through=False):
            triangle, away = drawn.mesh.first(drawn.local(origins), directions, distance)
            hit = triangle >= 0
            thing[hit], distance[hit] = drawn.thing_of[0], away[hit]
        for clear in filter(None, (self._still[True], *self._drawn_meshes(see_through=True))):
            crossings = clear.mesh.crossings(clear.local(origins), directions, distance)
            panes += [Panes(rays, clear.thing_of[hit], away) for rays, hit, away in crossings]
        for (_, see_through), movers in self._movers.items():
            movers.place(self._stage)
            rays, things, starts, ways = movers.near(origins, directions, distance)
            if not len(rays):
                continue
            if see_through:
                crossings = movers.mesh.crossings(starts, ways, distance[rays])
                panes += [Panes(rays[pairs], things[pairs], away) for pairs, _, away in crossings]
                continue
            triangle, away = movers.mesh.first(starts, ways, distance[rays])
            # Farthest first, so that where a ray hits several the nearest is written last.
            hit = np.flatnonzero(triangle >= 0)
            hit = hit[np.argsort(-away[hit])]
            thing[rays[hit]], distance[rays[hit]] = things[hit], away[hit]
        return Hits(thing, distance, panes_before(distance, panes))

    def _drawn_meshes(self, see_through: bool) -> Iterator[_Still]:
        stage = self._stage
        for index in self._drawn:
            if stage.scenery.pieces[index].see_through != see_through:
                continue
            shape, matrix = stage.drawings[index].shape, stage.matrix(index)
            built = self._drawings.get(index)
            if built is None or built[0] is not shape or built[1] is not matrix:
                piece = stage.as_drawn(index)
                built = self._drawings[index] = (shape, matrix, piece and _Still([piece]))
            if built[2]:
                yield built[2]

    def _follow_stage(self) -> None:
        pieces = self._stage.scenery.pieces
        if len(self._moving) != len(self._stage.seen):
            for index in sorted((self._stage.seen.keys() - self._moving) & self._pieces):
                self._add_mover(index, self._stage.shape(index))
                for _, see_through in pieces[index].in_sight():
                    self._still.pop(see_through, None)
            self._moving = set(self._stage.seen)
        for index, shape in self._stage.shapes.items():
            if self._shapes.get(index, shape) is not shape:
                self._remove_mover(index)
                self._add_mover(index, shape)
        for see_through in (False, True):
            if see_through not in self._still:
                still = [pieces[index] for index in sorted(self._pieces - self._moving)]
                still = [
                    piece if part is piece.shape else replace(piece, shape=part)
                    for piece in still
                    for part, clear in piece.in_sight()
                    if clear == see_through
                ]
                self._still[see_through] = _Still(still) if still else None

    def _add_mover(self, index: int, shape: Shape) -> None:
        self._shapes[index] = shape
        for key in self._stage.scenery.pieces[index].in_sight(shape):
            if key not in self._movers:
                self._movers[key] = _Movers(key[0])
            self._movers[key].add(index)

    def _remove_mover(self, index: int) -> None:
        for key in self._stage.scenery.pieces[index].in_sight(self._shapes[index]):
            self._movers[key].pieces.remove(index)
            if not self._movers[key].pieces:
                del self._movers[key]


@lean_kernel
def _subtract(points: Array, origin: Array, result: Array) -> None:
    # Several times as fast as numpy, which is slow along an axis of three.
    for index in range(len(points)):
        for axis in range(3):
            result[index, axis] = points[index, axis] - origin[axis]


@lean_kernel
def _localise(
    origins: Array,
    directions: Array,
    lengths: Array,
    spheres: Array,
    inverses: Array,
    shifts: Array,
    pairs: Array,
    local: Array,
) -> int:
    """List the rays that meet each piece's sphere. Returns how many, even past the room."""
    count = first = 0
    while first < len(origins):
        # Rays come in runs from one eye, and most pieces are too far from it for the whole run.
        x, y, z = origins[first, 0], origins[first, 1], origins[first, 2]
        end, longest = first, 0.0
        while end < len(origins) and (
            end == first or (origins[end, 0] == x and origins[end, 1] == y and origins[end, 2] == z)
        ):
            longest = max(longest, lengths[end])
            end += 1
        for piece in range(len(spheres)):
            dx, dy, dz = spheres[piece, 0] - x, spheres[piece, 1] - y, spheres[piece, 2] - z
            squared, radius = dx * dx + dy * dy + dz * dz, spheres[piece, 3]
            if squared > (longest + radius) ** 2:
                continue
            for ray in range(first, end):
                along = dx * directions[ray, 0] + dy * directions[ray, 1] + dz * directions[ray, 2]
                nearest = min(max(along, 0.0), lengths[ray])
                if squared + nearest * (nearest - 2 * along) > radius * radius:
                    continue
                if count < pairs.shape[1]:
                    pairs[0, count], pairs[1, count] = ray, piece
                    for axis in range(3):
                        start = way = 0.0
                        for other in range(3):
                            share = inverses[piece, axis, other]
                            start += share * (origins[ray, other] - shifts[piece, other])
                            way += share * directions[ray, other]
                        local[0, count, axis], local[1, count, axis] = start, way
                count += 1
        first = end
    return count
