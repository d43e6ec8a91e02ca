"""Scenery for the core, with no Blender."""

import numpy as np
from ivihumans.ivihumans_addon.core.world.scenery import Footing, Piece, Scenery, Shape, Thing


def prism_mesh(outline, bottom, top):
    """Vertices and faces of a convex outline, counter-clockwise, raised."""
    n = len(outline)
    vertices = [(x, y, z) for z in (bottom, top) for x, y in outline]
    sides = [(i, (i + 1) % n, (i + 1) % n + n, i + n) for i in range(n)]
    return vertices, [tuple(range(n))[::-1], tuple(range(n, 2 * n)), *sides]


def box_mesh(low, high):
    (x0, y0, z0), (x1, y1, z1) = low, high
    return prism_mesh([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], z0, z1)


def placed(x=0.0, y=0.0, z=0.0, turn=0.0):
    c, s = np.cos(turn), np.sin(turn)
    return np.array([[c, -s, 0, x], [s, c, 0, y], [0, 0, 1, z], [0, 0, 0, 1.0]])


class Set:
    """Each method adds one thing of one piece, and returns the index of both."""

    def __init__(self, footing=Footing.OBSTACLE):
        self.footing, self.things, self.pieces = footing, [], []

    def mesh(self, vertices, faces, name=None, matrix=None, smart=False, **traits):
        triangles = [(f[0], f[i], f[i + 1]) for f in faces for i in range(1, len(f) - 1)]
        shape = Shape(np.array(vertices, np.float32), np.array(triangles, np.int32))
        matrix = placed() if matrix is None else matrix
        index = len(self.things)
        centre = matrix[:3, :3] @ shape.box.mean(axis=0) + matrix[:3, 3]
        self.things.append(Thing(name or f"Thing {index}", centre, smart))
        self.pieces.append(Piece(index, shape, matrix, **{"footing": self.footing, **traits}))
        return index

    def box(self, low, high, **options):
        return self.mesh(*box_mesh(low, high), **options)

    def floor(self, low, high, z=0.0, **options):
        (x0, y0), (x1, y1) = low, high
        corners = [(x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z)]
        return self.mesh(corners, [(0, 1, 2, 3)], **{"footing": Footing.WALKABLE, **options})

    def wall(self, low, high, **options):
        return self.box((*low, 0), (*high, 2.5), **options)

    def pillar(self, x, y, radius, **options):
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        outline = [(x + radius * np.cos(a), y + radius * np.sin(a)) for a in angles]
        return self.mesh(*prism_mesh(outline, 0, 2.5), **options)

    def stairs(self, x, y0, y1, count, rise=0.18, going=0.28, thickness=None, **options):
        """Up along +X; solid, or open treads of a thickness."""
        for i in range(count):
            top = rise * (i + 1)
            low = (x + i * going, y0, top - thickness if thickness else 0)
            self.box(low, (x + (i + 1) * going, y1, top), **options)

    @property
    def scenery(self):
        return Scenery(tuple(self.things), tuple(self.pieces))
