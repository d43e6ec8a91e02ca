"""Seeded buildings of several storeys, with every kind of stair, and people to climb them."""

from typing import NamedTuple

import numpy as np
from experiments import scattered
from ivihumans.ivihumans_addon.core.world.layout import KeyLocation
from ivihumans.ivihumans_addon.core.world.scenario import Agent, Scenario
from ivihumans.ivihumans_addon.core.world.scenery import Footing
from solids import Set, box_mesh, placed, prism_mesh

KINDS = ("straight", "L", "switchback", "winder", "spiral", "ramp", "switchback ramp")
STEPS, GOING, SLAB = 16, 0.28, 0.15
HALF = (10.0, 5.5)  # of a storey's sides


class Tread(NamedTuple):
    corners: list  # complex: near right, far right, far left, near left
    near: float  # steps up, at each edge
    far: float


class _Turtle:
    """Lays treads along a line, starting along +X."""

    def __init__(self, width):
        self.width, self.at, self.way, self.level, self.treads = width, 0j, 1 + 0j, 0.0, []

    def _lay(self, at, way, rise, sloped=False):
        near, far = (1j * each * self.width / 2 for each in (self.way, way))
        corners = [self.at - near, at - far, at + far, self.at + near]
        self.treads.append(Tread(corners, self.level + rise * (not sloped), self.level + rise))
        self.at, self.way, self.level = at, way, self.level + rise

    def flight(self, steps, going=GOING, rise=1, sloped=False):
        for _ in range(steps):
            self._lay(self.at + going * self.way, self.way, rise, sloped)

    def turn(self, quarters, steps, newel, rise=1):
        pivot = self.at + 1j * self.way * (self.width / 2 + newel)
        by = np.exp(0.5j * np.pi * quarters / steps)
        for _ in range(steps):
            self._lay(pivot + (self.at - pivot) * by, self.way * by, rise)


def _treads(kind, width, random):
    turtle, newel = _Turtle(width), random.uniform(0.03, 0.3)
    first, ramp = int(random.integers(5, 10)), {"going": 0.42, "sloped": True}
    if kind in ("straight", "ramp"):
        turtle.flight(STEPS, **ramp if kind == "ramp" else {})
    elif kind == "spiral":
        turtle.turn(4, STEPS, newel + 0.1)
        turtle.flight(1, width + newel + 0.1, rise=0)
    elif kind == "winder":
        turtle.flight(5)
        turtle.turn(2, 6, newel)
        turtle.flight(5)
    else:
        first, options = first if kind == "L" else 8, ramp if "ramp" in kind else {}
        turtle.flight(first, **options)
        turtle.turn(1 if kind == "L" else 2, 4, newel, rise=0)
        turtle.flight(STEPS - first, **options)
    return turtle.treads


def _prism(corners, bottoms, tops):
    vertices, faces = prism_mesh([(each.real, each.imag) for each in corners], 0, 0)
    return np.column_stack([np.array(vertices)[:, :2], [*bottoms, *tops]]), faces


def _add_storey(built, level, rise, side, kind, matrix, random, stacked):
    """A stair in one half of the building, and the floor that it leads to. Returns its traits."""
    width = random.choice([0.65, 0.8, 0.9, 1.1, 1.4, 2.0, 2.8])
    rails, open_treads = random.random(2) < (0.5, 1 if stacked else 0.5)
    treads = _treads(kind, width, random)
    corners = np.array([tread.corners for tread in treads])
    corners = (corners.conj() if random.random() < 0.5 else corners) * 1j ** random.integers(4)
    ends = [complex(pick(corners.real), pick(corners.imag)) for pick in (np.min, np.max)]
    shift = 5.0 * side - sum(ends) / 2
    for tread, outline in zip(treads, corners + shift, strict=True):
        tops = level + rise * np.array([tread.near, tread.far, tread.far, tread.near])
        solid = not open_treads and tread.far < STEPS - 3
        built.mesh(*_prism(outline, [level] * 4 if solid else tops - 0.05, tops), matrix=matrix)
        for a, b, across in ((0, 1, 3), (3, 2, 0)) if rails else ():
            out = 0.03 * (outline[a] - outline[across]) / width
            rail, feet = [*outline[[a, b]], *outline[[b, a]] + out], tops[[a, b, b, a]]
            built.mesh(*_prism(rail, feet, feet + 0.95), matrix=matrix, footing=Footing.OBSTACLE)
    (low, high), (x, y), top = np.add(ends, shift), HALF, level + rise * STEPS
    for (x0, y0), (x1, y1) in (
        ((-x, -y), (low.real, y)),
        ((high.real, -y), (x, y)),
        ((low.real, -y), (high.real, low.imag)),
        ((low.real, high.imag), (high.real, y)),
    ):
        built.mesh(*box_mesh((x0, y0, top - SLAB), (x1, y1, top)), matrix=matrix)
    return f"{kind}, {width} m{', rails' * int(rails)}{', open' * int(open_treads)}"


def building(seed, most=30):
    """A scenario in which everyone has an exit on another storey, and its stairs in words.

    By the seed, they go up, down or both ways.
    """
    random, built = np.random.default_rng(seed), Set(Footing.DETECTED)
    matrix = placed(*random.uniform(-3, 3, 2), turn=random.choice([0, random.uniform(0, np.pi)]))
    storeys, rise = int(random.integers(2, 5)), random.uniform(0.17, 0.2)
    built.floor(np.negative(HALF), HALF, matrix=matrix)
    kinds = [KINDS[seed % len(KINDS)], *random.choice(KINDS, storeys - 2)]
    # In a stairwell, each flight lies over the same one below.
    stacked, stairs = kinds[0] != "spiral" and random.random() < 0.4, []
    for k, kind in enumerate(kinds):
        side, kind = (1, kinds[0]) if stacked else ((-1) ** k, kind)
        own = np.random.default_rng((seed, 0 if stacked else k))
        stairs.append(_add_storey(built, k * STEPS * rise, rise, side, kind, matrix, own, stacked))

    def spot(x, y, storey):
        return (matrix @ (x, y, storey * STEPS * rise, 1))[:3]

    places = [
        KeyLocation(
            f"Exit {k}", spot(random.uniform(-9, 9), random.choice([-4.8, 4.8]), k), 0.6, True
        )
        for k in range(storeys)
    ]
    top, count = storeys - 1, int(random.integers(most // 2, most + 1))
    flows = [[(0, top)], [(top, 0)], [(0, top), (top, 0)]][seed % 3]
    agents = []
    for k, (x, y) in enumerate(scattered((-1.2, -4), (1.2, 4), count, seed)):
        start, goal = flows[k % len(flows)]
        traits = {"speed": random.uniform(1.0, 1.6), "route": (goal,), "senses": False}
        agents.append(Agent(k + 1, f"A{k}", spot(x, y, start), random.uniform(0, 6), **traits))
    return Scenario(built.scenery, key_locations=tuple(places), agents=tuple(agents)), stairs
