"""The plaza's paving, its fountain and what stands about in it."""

from itertools import pairwise
from math import cos, radians, sin
from random import Random

import bpy

from ... import api
from ..finishes import BLACK, BRASS, LAMPLIGHT, RED, TEAL, WALNUT, WHITE, YELLOW
from ..modelling import Finish, Model, Point, arc

HALF_WIDTH, NEAR, FAR = 46.0, -40.0, 30.0  # the fountain is at the origin
BASIN = 6.2  # its radius
_LAMPS = 14.5  # that of their ring

MARBLE = Finish("Marble", 0xF2EAD8, 0.45)
_PAVING = [Finish(f"Paving {n}", c, 0.85) for n, c in enumerate((0xD6C4A4, 0xCDB998, 0xDDCDB0))]
_INLAY = Finish("Inlay", 0xB9805E, 0.8)
_WATER = Finish("Water", 0x3FB4C8, 0.08)
_SPRAY = Finish("Spray", 0xD2F0FA, 0.15, alpha=0.75)
_LEAVES = [Finish(f"Leaves {n}", c, 0.8) for n, c in enumerate((0x5C9440, 0x74A848, 0x4A8040))]
_FLAGS = (RED, YELLOW, TEAL, WHITE)


def _round(radius: float, degrees: float) -> tuple[float, float, float]:
    return radius * cos(radians(degrees)), radius * sin(radians(degrees)), 0.0


def pave() -> None:
    """The pattern is a skin over a plain floor, so that the ground is quick to build."""
    floor = Model()
    floor.box(_PAVING[0], (-HALF_WIDTH, HALF_WIDTH), (NEAR, FAR), (-0.2, -0.002))
    api.set_walkable(floor.place("Floor"))
    pattern, random = Model(), Random(1)
    radii = [BASIN + 1.3 * ring for ring in range(44)]
    for ring, (inner, outer) in enumerate(pairwise(radii)):
        stones = 48 if ring < 8 else 96 if ring < 24 else 192
        for stone in range(stones):
            start, end = (360 * each / stones for each in (stone, stone + 1))
            corners = [_round(inner, start), _round(outer, start), _round(outer, end)]
            inlaid = ring % 6 == 2 or (ring > 2 and stone % (stones // 12) == 0)
            finish = _INLAY if inlaid else random.choice(_PAVING)
            pattern.faces(finish, [*corners, _round(inner, end)], [range(4)])
    api.set_footing(pattern.place("Paving"), "PASSABLE")


def build_fountain() -> None:
    stone = Model()
    rim = [(BASIN, 0), (BASIN, 0.12), (BASIN - 0.12, 0.18), (BASIN - 0.12, 0.55), (BASIN, 0.62)]
    stone.lathe(MARBLE, [*rim, (BASIN, 0.75), (BASIN - 0.55, 0.75), (BASIN - 0.55, 0.3)], 48)
    stone.cylinder(_WATER, BASIN - 0.5, (0.3, 0.6), 48)
    for foot, radius, top in ((0.6, 3.2, 3.0), (3.0, 1.7, 5.2)):
        stem, rise = radius / 4, top - foot
        outline = [(1.7, 0), (1.6, 0.14), (0.8, 0.24), (1.15, 0.42), (0.6, 0.62), (2.2, 0.72)]
        outline += [(3.5, 0.86), (4.0, 0.96), (4.0, 1.0), (3.7, 1.0), (3.7, 0.95)]
        stone.lathe(MARBLE, [(stem * r, foot + rise * z) for r, z in outline], 32)
        stone.cylinder(_WATER, 3.72 * stem, (top - 0.15, top - 0.03), 32)
    stone.lathe(MARBLE, [(0.5, 5.1), (0.22, 5.6), (0.42, 6.1), (0.14, 6.7), (0.24, 6.9)])
    with stone.at((0, 0, 7.2)):
        stone.ball(BRASS, 0.35, rings=6)
    fountain = stone.place("Fountain")
    api.set_footing(fountain, "BARRIER")
    api.tag(fountain, loudness=52, frequency=3000)

    spray = Model()
    for count, start, end, lift in (
        (8, (0.1, 7.4), (1.35, 5.2), 1.9),
        (16, (1.7, 5.15), (2.6, 3.0), 0.6),
        (28, (3.2, 2.95), (4.2, 0.6), 0.6),
    ):
        for jet in range(count):
            with spray.at((0, 0, 0), (0, 0, 360 * jet / count)):
                spray.tube(_SPRAY, _parabola(start, end, lift), 0.04, 5)
                with spray.at((end[0], 0, end[1] - 0.04)):
                    spray.lathe(_SPRAY, [(0.24, 0), (0.16, 0.1), (0.04, 0.22)], 6)
    api.set_footing(spray.place("Jets"), "PASSABLE")


def _parabola(start: Point, end: Point, lift: float, steps: int = 10) -> list[Point]:
    """In the XZ plane, `lift` above the straight line at its middle."""
    shares = [step / steps for step in range(steps + 1)]
    (x, z), (dx, dz) = start, (end[0] - start[0], end[1] - start[1])
    return [(x + dx * t, 0, z + dz * t + 4 * lift * t * (1 - t)) for t in shares]


def furnish() -> list[bpy.types.Object]:
    """Returns the benches."""
    lamp, trees = _lamp(), [_tree(Random(seed)) for seed in range(3)]
    bunting = _bunting(2 * _LAMPS * sin(radians(22.5)))
    for degrees in range(0, 226, 45):
        lamp.place("Lamp post", _round(_LAMPS, degrees))
        if degrees < 225:
            placed = bunting.place("Bunting", _round(_LAMPS, degrees), degrees + 112.5)
            api.set_footing(placed, "PASSABLE")
    spots = [(x, FAR - 6) for x in (-38, -28, -18, 18, 28, 38)]
    spots += [(side * (HALF_WIDTH - 7), y) for side in (-1, 1) for y in (-20, -9, 2, 13)]
    for number, (x, y) in enumerate(spots):
        trees[number % 3].place("Tree", (x, y, 0), 77 * number)
    for number, x in enumerate((-27, -22.5, -18, 19, 23.5, 28)):
        stall = _stall(_FLAGS[number % 3]).place("Stall", (x, 13 - abs(x) / 5, 0), -x)
        api.set_footing(stall, "BARRIER")
    bench = _bench()
    return [bench.place("Bench", _round(BASIN + 0.6, a), a + 90) for a in range(0, 360, 24)]


def _bench() -> Model:
    model = Model()
    model.box(WALNUT, (-0.95, 0.95), (-0.24, 0.22), (0.4, 0.45), 0.015)
    model.box(WALNUT, (-0.95, 0.95), (0.22, 0.27), (0.56, 0.86), 0.015)
    for x in (-0.85, 0.8):
        model.box(BLACK, (x, x + 0.05), (-0.2, 0.27), (0, 0.4))
        model.box(BLACK, (x, x + 0.05), (0.24, 0.29), (0.4, 0.8))
    return model


def _lamp() -> Model:
    model = Model()
    model.lathe(BLACK, [(0.2, 0), (0.18, 0.5), (0.08, 0.9), (0.05, 4.4), (0.16, 4.5)], 10)
    model.lathe(LAMPLIGHT, [(0.14, 4.5), (0.25, 5.0)], 6)
    model.lathe(BLACK, [(0.32, 5.0), (0.08, 5.22), (0.02, 5.45)], 6)
    return model


def _bunting(length: float) -> Model:
    model, string = Model(), _parabola((0, 4.35), (length, 4.35), -0.7, 24)
    model.tube(BLACK, string, 0.012, 3)
    for number, (start, end) in enumerate(pairwise(string)):
        tip = ((start[0] + end[0]) / 2, 0, start[2] - 0.5)
        model.faces(_FLAGS[number % 4], [start, end, tip], [range(3)])
    return model


def _tree(random: Random) -> Model:
    model = Model()
    model.lathe(MARBLE, [(0.9, 0), (1.0, 0.6), (0.85, 0.6)], 12)
    model.lathe(WALNUT, [(0.3, 0.5), (0.2, 1.5), (0.16, 4.5)], 8)
    for number in range(16):
        x, y, _ = _round(2.1 * (1 - number / 16) ** 0.5, 137.5 * number)
        size = random.uniform(1.0, 1.5)
        with model.at((x, y, 4.6 + 0.16 * number), (20 * number, 0, 0), (size, size, size)):
            model.ball(random.choice(_LEAVES), 1.0, rings=5, sides=8)
    return model


def _stall(colour: Finish) -> Model:
    model = Model()
    model.box(WALNUT, (-1.2, 1.2), (-0.5, 0.5), (0, 0.9), 0.03)
    for number, x in enumerate((-1.1, -0.35, 0.4)):
        model.box((YELLOW, RED, _LEAVES[1])[number], (x, x + 0.7), (-0.4, 0.4), (0.9, 1.05), 0.05)
    model.cylinder(WHITE, 0.03, (0.9, 3.2), 6)
    for number, (a, b) in enumerate(pairwise(arc((0, 0), 2.1, 0, 360))):
        cloth = [(0, 0, 3.3), (*a, 2.55), (*b, 2.55), (*b, 2.35), (*a, 2.35)]
        model.faces(WHITE if number % 2 else colour, cloth, [(0, 1, 2), (1, 4, 3, 2)])
    return model
