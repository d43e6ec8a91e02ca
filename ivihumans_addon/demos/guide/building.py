"""The museum's two galleries."""

from itertools import pairwise, product

import bpy

from ..finishes import BRASS, WALNUT
from ..furniture import potted_plant
from ..modelling import UPRIGHT, Finish, Model, Span, arc
from ..staging import add_downlight

WEST, DIVIDE, EAST, SOUTH, NORTH, HEIGHT = -5.5, 4.0, 9.5, -4.5, 4.5, 4.2
PLASTER = Finish("Plaster", 0xF4EEE0, roughness=0.7)
_ARCH = (0.0, 2.8)  # along the dividing wall
_SPRING = 2.2  # the height at which the arch begins to curve
_BLUE = Finish("Gallery blue", 0x2C5F73, roughness=0.8)
_RED = Finish("Gallery red", 0x8E3B34, roughness=0.8)
_OAKS = [
    Finish(f"Oak {n}", colour, 0.35) for n, colour in enumerate((0xC0935C, 0xB5854F, 0xCBA06A))
]
_CEILING = Finish("Ceiling", 0xC8DCD8, roughness=0.9, glow=0.12)
_DAYLIGHT = Finish("Skylight", 0xD8F4FF, glow=1.0)
_VELVET = Finish("Velvet", 0x9A2F3A, roughness=0.9)


def lay_floor() -> bpy.types.Object:
    """Squares of three boards, turned alternately."""
    floor, side = Model(), 0.75
    for column, row, board in product(range(20), range(12), range(3)):
        centre = (WEST + (column + 0.5) * side, SOUTH + (row + 0.5) * side, 0)
        x0, x1, y = (board / 3 - 0.5) * side, ((board + 1) / 3 - 0.5) * side, side / 2
        with floor.at(centre, (0, 0, 90 * ((column + row) % 2))):
            corners = [(x0, -y, 0), (x1, -y, 0), (x1, y, 0), (x0, y, 0)]
            floor.faces(_OAKS[(board + column * row) % 3], corners, [range(4)])
    return floor.place("Floor")


def _wall(model: Model, paint: Finish, x: Span, pilasters: tuple[float, ...] = ()) -> None:
    """Along X, facing -Y."""
    model.box(paint, x, (0, 0.15), (0, HEIGHT))
    for z, depth in (((0, 0.16), 0.045), ((0.16, 0.8), 0.015), ((0.8, 0.86), 0.04)):
        model.box(PLASTER, x, (-depth, 0), z)
    _cornice(model, x)
    for at in pilasters:
        model.box(PLASTER, (at - 0.17, at + 0.17), (-0.08, 0), (0, HEIGHT))
        model.box(PLASTER, (at - 0.21, at + 0.21), (-0.12, 0), (0, 0.88))
        model.box(BRASS, (at - 0.21, at + 0.21), (-0.12, 0), (HEIGHT - 0.55, HEIGHT - 0.4))


def _cornice(model: Model, x: Span) -> None:
    model.box(PLASTER, x, (-0.1, 0), (HEIGHT - 0.4, HEIGHT - 0.15))
    model.box(PLASTER, x, (-0.22, 0), (HEIGHT - 0.15, HEIGHT))


def _arched_wall(model: Model, paint: Finish, opening: Span) -> None:
    _wall(model, paint, (SOUTH, opening[0]))
    _wall(model, paint, (opening[1], NORTH))
    _cornice(model, opening)
    middle, radius = sum(opening) / 2, (opening[1] - opening[0]) / 2
    inner, outer = (arc((middle, _SPRING), r, 180, 0, 16) for r in (radius - 0.02, radius + 0.18))
    with model.at((0, 0, 0), UPRIGHT):
        for (a, b), (c, d) in zip(pairwise(inner), pairwise(outer), strict=True):
            model.prism(paint, [a, b, (b[0], HEIGHT), (a[0], HEIGHT)], (-0.15, 0))
            model.prism(PLASTER, [(a[0], a[1] - 0.01), (b[0], b[1] - 0.01), d, c], (-0.15, 0.06))
    for x in ((opening[0] - 0.18, opening[0] + 0.02), (opening[1] - 0.02, opening[1] + 0.18)):
        model.box(PLASTER, x, (-0.06, 0.15), (0, _SPRING))


def raise_walls() -> None:
    walls = Model()
    with walls.at((0, NORTH, 0)):
        _wall(walls, _BLUE, (WEST, DIVIDE), (-2.3, 2.5))
        _wall(walls, _RED, (DIVIDE, EAST))
    with walls.at((0, SOUTH, 0), (0, 0, 180)):
        _wall(walls, _BLUE, (-DIVIDE, -WEST), (-2.5, 2.3))
        _wall(walls, _RED, (-EAST, -DIVIDE))
    for x, turn, paint in ((WEST, 90, _BLUE), (EAST, -90, _RED)):
        with walls.at((x, 0, 0), (0, 0, turn)):
            _wall(walls, paint, (SOUTH, NORTH), (-3.3, -0.6, 3.3) if turn < 0 else (-1.5, 1.5))
    with walls.at((DIVIDE - 0.15, 0, 0), (0, 0, -90)):
        _arched_wall(walls, _BLUE, (-_ARCH[1], -_ARCH[0]))
    with walls.at((DIVIDE + 0.15, 0, 0), (0, 0, 90)):
        _arched_wall(walls, _RED, _ARCH)
    walls.place("Walls")

    ceiling = Model()
    ceiling.box(_CEILING, (WEST, EAST), (SOUTH, NORTH), (HEIGHT, HEIGHT + 0.1))
    for x, y in product((-3.9, -2.3, -0.7, 0.9, 2.5, 6.0, 7.6), (-2.4, -0.8, 0.8, 2.4)):
        ceiling.box(_DAYLIGHT, (x - 0.7, x + 0.7), (y - 0.7, y + 0.7), (HEIGHT - 0.02, HEIGHT))
    ceiling.place("Ceiling").hide_set(True)  # in the viewport only, to be seen into from above


def furnish() -> None:
    bench = Model()
    bench.box(_VELVET, (-0.8, 0.8), (-0.24, 0.24), (0.34, 0.46), 0.04)
    for x, y in product((-0.7, 0.7), (-0.17, 0.17)):
        bench.tube(WALNUT, [(x * 1.05, y, 0), (x, y, 0.36)], 0.028)
    bench.place("Bench", (WEST + 0.5, 0, 0), 90)
    bench.place("Bench", (6.9, SOUTH + 0.5, 0))
    plant = potted_plant()
    for x, y in ((WEST + 0.6, NORTH - 0.6), (3.25, NORTH - 0.6), (EAST - 0.6, NORTH - 0.6)):
        plant.place("Plant", (x, y, 0))

    sign = Model()
    with sign.at((0.1, NORTH - 0.01, 3.45), UPRIGHT):
        sign.text(BRASS, "HARBOUR MUSEUM", 0.3)
    sign.place("Lettering")


def light() -> None:
    for x, y in ((-3.0, 1.5), (1.0, 1.5), (-1.0, -2.0), (6.8, 1.5), (6.8, -2.0)):
        add_downlight("Skylight", (x, y, HEIGHT - 0.1), 2.5, 55, 0xFFF6E8)
