"""Seeded floor plans, and the exact shortest way through them by a visibility graph."""

import numpy as np
import shapely
from scipy.sparse.csgraph import dijkstra
from solids import Set, prism_mesh


def rectangle(x, y, width, depth, turn=0.0):
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (width / 2, depth / 2)
    c, s = np.cos(turn), np.sin(turn)
    return corners @ np.array([[c, s], [-s, c]]) + (x, y)


def floor_plan(seed, size=30.0, room=7.5, doors=(0.8, 0.8), furniture=2, turn=0.0):
    """Convex outlines, the floor's first: rooms with a door in most walls, and things at angles."""
    random = np.random.default_rng(seed)
    outlines = [rectangle(size / 2, size / 2, size, size)]
    for line in np.arange(room, size - 1, room):
        for start in np.arange(0, size - 1, room):
            for flip in (1, -1):
                width = random.uniform(*doors) if random.random() < 0.85 else 0
                door = start + random.uniform(1, room - 2)
                for a, b in ((start, door), (door + width, min(start + room, size))):
                    wall = rectangle(line, (a + b) / 2, 0.15, b - a)
                    outlines.append(wall[::flip, ::flip])
    for _ in range(round(furniture * (size / room) ** 2)):
        x, y = random.uniform(0, size, 2)
        outlines.append(rectangle(x, y, *random.uniform(0.4, 2.5, 2), random.uniform(0, np.pi)))
    c, s = np.cos(turn), np.sin(turn)
    return [outline @ np.array([[c, s], [-s, c]]) for outline in outlines]


def set_of(plan):
    built = Set()
    built.mesh([(x, y, 0) for x, y in plan[0]], [(0, 1, 2, 3)], footing=2)
    for outline in plan[1:]:
        built.mesh(*prism_mesh(outline, 0, 1.5))
    return built


class Oracle:
    def __init__(self, plan, radius):
        self.obstacles = shapely.union_all([shapely.Polygon(outline) for outline in plan[1:]])
        floor = shapely.Polygon(plan[0])
        self.walls = shapely.union(self.obstacles, floor.exterior)
        self.free = floor.difference(self.obstacles).buffer(-radius, quad_segs=4)
        self.roomy = self.free.buffer(1e-6, quad_segs=1)
        shapely.prepare(self.roomy)
        self._graph = None

    def points(self, random, count):
        low, high = np.reshape(self.free.bounds, (2, 2))
        points = random.uniform(low, high, (20 * count, 2))
        return points[shapely.contains_xy(self.free, *points.T)][:count]

    def connects(self, a, b):
        parts = shapely.get_parts(self.free)
        return bool((shapely.contains_xy(parts, *a) & shapely.contains_xy(parts, *b)).any())

    def _visible(self, starts, ends):
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(starts, ends), axis=1))
        return np.where(shapely.covers(self.roomy, lines), shapely.length(lines), np.inf)

    def _build(self):
        rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(self.free)))
        loops = [shapely.get_coordinates(ring)[:-1] for ring in rings]
        here = np.concatenate(loops)
        back, on = (np.concatenate([np.roll(p, k, axis=0) for p in loops]) - here for k in (1, -1))

        def cross(u, v):
            return u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0]

        # A shortest way bends only at reflex corners, and is tangent there.
        reflex = cross(back, on) > 0
        here, back, on = here[reflex], back[reflex], on[reflex]
        lines = here[None] - here[:, None]
        tangent = cross(lines, back[:, None]) * cross(lines, on[:, None]) >= -1e-12
        i, j = np.nonzero(np.triu(tangent & tangent.T, 1))
        lengths = np.zeros((len(here), len(here)))
        lengths[i, j] = np.nan_to_num(self._visible(here[i], here[j]), posinf=0)
        self._graph = here, dijkstra(lengths, directed=False)

    def shortest(self, a, b):
        if self._graph is None:
            self._build()
        corners, between = self._graph
        bent = self._visible(a, corners)[:, None] + between + self._visible(b, corners)
        return min(bent.min(), self._visible(a[None], b[None])[0])

    def clearance(self, path):
        return shapely.LineString(path[:, :2]).distance(self.walls)


def fair_optimum(exact, roomy, a, b):
    """The optimum; or that with 5 cm to spare, where it owes its lead to a gap with less."""
    shortest, spared = exact.shortest(a, b), roomy.shortest(a, b)
    return spared if spared > 1.03 * shortest else shortest
