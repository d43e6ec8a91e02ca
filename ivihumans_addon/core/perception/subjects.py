"""The true position of every subject. Only ray casting reads it; agents know what rays find."""

from dataclasses import replace

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.bodies import EYE_LEVEL, Bodies
from ..world.clock import STEP
from ..world.scenery import Piece, transformed
from ..world.stage import Inputs, Stage

SPOTS = 16  # points on a thing's surface at which rays are aimed
_DRAWN = 128  # points from which the spots are picked
_MOST_PIECES = 32  # of one thing that get spots


class Subjects:
    """Arrays with a row for each thing, then each agent. Positions are NaN for one that is gone."""

    def __init__(self, stage: Stage, agent_count: int) -> None:
        self.stage = stage
        things = stage.scenery.things
        self.first_agent = len(things)
        count = len(things) + agent_count
        self.smart = np.array([thing.smart for thing in things], bool)
        self.anchor = np.full((count, 3), np.nan)  # a thing's middle; an agent's eyes
        self.box = np.full((count, 2, 3), np.nan)
        self.spheres = np.full((count, 4), np.nan)  # round the box: the middle, and the radius
        self.size = np.zeros(count)  # the longest side of the box; 0 with no pieces
        self.speed = np.zeros(count)
        self.frame = np.full(count, -1, np.int64)  # what an agent rides in, as in `Bodies`
        self.spots = np.zeros((len(things), SPOTS, 3))
        self.sought = np.empty(0, np.int32)  # the things that are smart or may move
        self.known = np.arange(count) >= len(things)  # those things, and the agents
        self.by_x = np.empty(0, np.int32)  # the present agents as subjects, from west to east
        self.xs = np.empty(0)
        self.eyes = np.zeros((agent_count, 3))  # of the absent too
        self._spots_on: dict[int, tuple[Array, Array]] = {}
        self._movers = -1

    def update(self, bodies: Bodies, inputs: Inputs) -> None:
        pieces = self.stage.scenery.pieces
        moved = {pieces[index].thing for index in inputs.pieces} | inputs.centres.keys()
        moved |= self.stage.just_shifted
        if self._movers != len(self.stage.seen):
            self._movers = len(self.stage.seen)
            moving = {pieces[index].thing for index in self.stage.seen}
            self._seek(moving.union(np.flatnonzero(self.smart).tolist()))
        self.speed[: self.first_agent] = 0.0
        for index in inputs.shapes:
            self._spots_on.pop(pieces[index].thing, None)
        for thing in moved:
            before = self.box[thing].copy()
            self._place(thing)
            # By its box's sides, so that turning on the spot counts as moving too.
            travel = np.linalg.norm(self.box[thing] - before, axis=1).max()
            self.speed[thing] = travel / STEP if np.isfinite(travel) else 0.0
        rows, present = slice(self.first_agent, None), bodies.present
        placed = (self.anchor[rows], self.box[rows], self.spheres[rows], self.speed[rows])
        self.eyes = bodies.eyes
        body = (bodies.position, self.eyes, bodies.velocity, bodies.height, bodies.width)
        _place_agents(body, present, *placed)
        self.size[rows], self.frame[rows] = bodies.height, bodies.frame
        agents = np.flatnonzero(present)
        agents = agents[np.argsort(self.eyes[agents, 0], kind="stable")]
        self.by_x = (agents + self.first_agent).astype(np.int32)
        self.xs = self.eyes[agents, 0]

    def place_of(self, subject: int) -> Array:
        """Its `anchor`, even if it is plain scenery."""
        return self.anchor[subject] if self.known[subject] else self.stage.seen_centre(subject)

    def _seek(self, things: set[int]) -> None:
        for thing in things.difference(self.sought.tolist()):
            self._place(thing)
            self.known[thing] = True
        self.sought = np.flatnonzero(self.known[: self.first_agent]).astype(np.int32)

    def _place(self, thing: int) -> None:
        stage = self.stage
        corners = stage.corners(thing) + stage.shifts.get(thing, 0.0)
        self.anchor[thing] = self.box[thing] = self.spots[thing] = centre = stage.seen_centre(thing)
        self.spheres[thing] = *centre, 0.0
        if not len(corners):
            return
        self.box[thing] = corners.min(axis=0), corners.max(axis=0)
        sides = self.box[thing, 1] - self.box[thing, 0]
        self.spheres[thing] = *self.box[thing].mean(axis=0), np.linalg.norm(sides) / 2
        self.size[thing] = sides.max()
        if thing not in self._spots_on:
            indices = stage.pieces_of[thing]
            indices = indices[:: -(-len(indices) // _MOST_PIECES)]
            shaped = [replace(stage.scenery.pieces[i], shape=stage.shape(i)) for i in indices]
            which, local = _spread_spots(shaped)
            self._spots_on[thing] = np.array(indices)[which], local
        owners, local = self._spots_on[thing]
        for index in set(owners.tolist()):
            if (matrix := stage.seen.get(index, stage.matrix(index))) is not None:
                self.spots[thing, owners == index] = transformed(local[owners == index], matrix)


def _spread_spots(pieces: list[Piece]) -> tuple[Array, Array]:
    """Points far apart on the pieces' surfaces: the piece of each, and its place in that space."""
    random = np.random.default_rng(0)
    local, placed = [], []
    count = max(SPOTS, _DRAWN // len(pieces))
    for piece in pieces:
        triangles = piece.shape.triangles
        corners = piece.shape.vertices[triangles[:: max(1, len(triangles) // 2000)]].astype(float)
        sides = (corners[:, 1:] - corners[:, :1]) @ piece.matrix[:3, :3].T
        areas = np.cumsum(np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) + 1e-12)
        chosen = corners[np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])]
        # Kept off the edges, which a ray only grazes.
        weights = 0.05 + 0.85 * random.dirichlet(np.ones(3), count)
        local.append(np.einsum("nc,ncx->nx", weights, chosen))
        placed.append(transformed(local[-1], piece.matrix))
    points = np.concatenate(placed)
    picked = [int(np.argmax(points[:, 2]))]  # the top is the likeliest to show
    gaps = np.full(len(points), np.inf)
    while len(picked) < SPOTS:
        gaps = np.minimum(gaps, ((points - points[picked[-1]]) ** 2).sum(axis=1))
        picked.append(int(np.argmax(gaps)))
    return np.array(picked) // count, np.concatenate(local)[picked]


@lean_kernel
def _place_agents(
    body: tuple[Array, ...], present: Array, anchor: Array, box: Array, spheres: Array, speed: Array
) -> None:
    position, eyes, velocity, height, width = body
    for agent in range(len(position)):
        gone = 0.0 if present[agent] else np.nan
        for axis in range(2):
            at = anchor[agent, axis] = spheres[agent, axis] = eyes[agent, axis] + gone
            box[agent, 0, axis], box[agent, 1, axis] = at - width[agent] / 2, at + width[agent] / 2
        anchor[agent, 2] = eyes[agent, 2] + gone
        ground = box[agent, 0, 2] = position[agent, 2] + gone
        top = box[agent, 1, 2] = anchor[agent, 2] + (1 - EYE_LEVEL) * height[agent]
        spheres[agent, 2], spheres[agent, 3] = (ground + top) / 2, (top - ground) / 2
        speed[agent] = (velocity[agent, 0] ** 2 + velocity[agent, 1] ** 2) ** 0.5
