"""The diner's shell and its street. The windows are in the west wall, and the kitchen is north."""

from collections.abc import Sequence
from itertools import pairwise, product

import bpy

from ..finishes import BLACK, CHROME, CREAM, GLASS, GREEN, NEON_RED, RED, STEEL, TEAL, WALNUT, WHITE
from ..modelling import UPRIGHT, Finish, Model, Span, arc, rounded_outline

WEST, EAST, SOUTH, NORTH = -4.4, 4.8, -1.6, 6.8
KITCHEN_END = 9.2
HEIGHT = 3.3
BOOTHS = (0.3, 2.2, 4.1)  # the y of each table, and of its window
ENTRANCE = (5.3, 6.6)  # y
KITCHEN_DOOR = (-1.9, -0.8)  # x
PASS = (0.1, 2.3)  # x
PASS_SILL = 1.15

_THICKNESS = 0.14
_TILE = 0.4
_DOOR_HEIGHT = 2.2
_DARK_TILE = Finish("Dark tile", 0x2C2E36, roughness=0.22)
_PALE_TILE = Finish("Pale tile", 0xEFEADC, roughness=0.22)
_CEILING = Finish("Ceiling", 0xC4EEEC, roughness=0.9, glow=0.15)
_QUARRY_TILE = Finish("Quarry tile", 0xA85C40, roughness=0.6)
_CONCRETE = Finish("Concrete", 0xCFC8BA, roughness=0.9)
_ASPHALT = Finish("Asphalt", 0x74767E, roughness=0.9)
_LAWN = Finish("Lawn", 0x86AE58, roughness=0.9)
_CAR_PAINT = Finish("Car paint", 0xF4B942, roughness=0.2)
_CAR_WINDOW = Finish("Car window", 0x38566A, roughness=0.1)

Opening = tuple[Span, Span]  # along the wall, and up it


def _chequers(model: Model, x: Span, y: Span, size: float) -> None:
    columns, rows = max(1, round((x[1] - x[0]) / size)), round((y[1] - y[0]) / size)
    width, depth = (x[1] - x[0]) / columns, (y[1] - y[0]) / rows
    for column, row in product(range(columns), range(rows)):
        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        tile = [(x[0] + (column + i) * width, y[0] + (row + j) * depth, 0) for i, j in corners]
        model.faces(_DARK_TILE if (column + row) % 2 else _PALE_TILE, tile, [range(4)])


def _between(whole: Span, gaps: Sequence[Span]) -> list[Span]:
    ends = [whole[0], *(end for gap in sorted(gaps) for end in gap), whole[1]]
    return [span for span in list(pairwise(ends))[::2] if span[1] > span[0]]


def _wall(length: Span, openings: Sequence[Opening] = ()) -> Model:
    """A wall along X, whose tiled face is on y = 0."""
    model, through = Model(), (0, _THICKNESS)
    for x in _between(length, [x for x, _ in openings]):
        model.box(CREAM, x, through, (0, HEIGHT))
    for x, z in openings:
        for solid in _between((0, HEIGHT), [z]):
            model.box(CREAM, x, through, solid)
        # The rails stand proud of the posts, since Cycles blackens faces that coincide.
        posts, rails = (-0.03, _THICKNESS + 0.015), (-0.035, _THICKNESS + 0.02)
        for side in x:
            model.box(CHROME, (side - 0.035, side + 0.035), posts, z)
        for edge in filter(None, z):
            model.box(CHROME, (x[0] - 0.04, x[1] + 0.04), rails, (edge - 0.03, edge + 0.04))
    for x in _between(length, [x for x, z in openings if z[0] == 0]):
        model.box(BLACK, x, (-0.02, 0), (0, 0.12))
        model.box(TEAL, x, (-0.012, 0), (0.12, 0.84))
        with model.at((0, -0.012, 0), UPRIGHT):
            _chequers(model, x, (0.84, 1.04), 0.1)
    model.box(TEAL, length, (-0.03, 0), (HEIGHT - 0.3, HEIGHT))
    model.tube(NEON_RED, [(x, -0.06, HEIGHT - 0.15) for x in length], 0.016)
    return model


def _window_wall() -> Model:
    windows = [((y - 0.8, y + 0.8), (1.08, 2.5)) for y in BOOTHS]
    model = _wall((SOUTH, NORTH), [*windows, (ENTRANCE, (0, _DOOR_HEIGHT))])
    for x, z in windows:
        model.box(CHROME, ((x[0] + x[1]) / 2 - 0.015, (x[0] + x[1]) / 2 + 0.015), (0.08, 0.11), z)
        for slat in range(6):
            with model.at((0, 0.02, z[1] - 0.07 - 0.065 * slat), (-40, 0, 0)):
                model.box(WHITE, (x[0] + 0.04, x[1] - 0.04), (-0.03, 0.03), (0, 0.004))
    return model


def _entrance_door() -> Model:
    """Hinged at its origin."""
    model, width = Model(), 1.2
    for x in ((0, 0.1), (width - 0.1, width)):
        model.box(RED, x, (0, 0.04), (0.02, 2.15))
    for z in ((0.02, 0.5), (2.03, 2.15)):
        model.box(RED, (0.1, width - 0.1), (0, 0.04), z)
    model.box(GLASS, (0.1, width - 0.1), (0.018, 0.022), (0.5, 2.03))
    model.tube(CHROME, [(0.05, -0.04, 1.0), (width - 0.05, -0.04, 1.0)], 0.018)
    return model


def _car() -> Model:
    model = Model()
    model.box(_CAR_PAINT, (-2.4, 2.4), (-0.9, 0.9), (0.28, 0.92), 0.2)
    model.box(CHROME, (-2.48, 2.48), (-0.86, 0.86), (0.3, 0.42), 0.05)
    model.box(WHITE, (-2.1, 0.9), (-0.91, 0.91), (0.64, 0.72))
    model.prism(WHITE, rounded_outline((-1.05, 0.55), (-0.76, 0.76), 0.2), (1.36, 1.43))
    with model.at((0, 0, 0), UPRIGHT):
        model.prism(
            _CAR_WINDOW, [(-1.45, 0.9), (0.95, 0.9), (0.5, 1.37), (-1, 1.37)], (-0.74, 0.74)
        )
        model.box(WHITE, (-0.28, -0.2), (0.9, 1.37), (-0.75, 0.75))
        for side in (-0.8, 0.8):
            fin = [(-2.3, 0.8), (-1.0, 0.8), (-2.5, 1.15)]
            model.prism(_CAR_PAINT, fin, (side - 0.04, side + 0.04))
            for axle in (-1.45, 1.5):
                with model.at((axle, 0.36, side)):
                    model.cylinder(BLACK, 0.36, (-0.12, 0.12))
                    model.cylinder(WHITE, 0.26, (-0.13, 0.13))
                    model.cylinder(CHROME, 0.16, (-0.15, 0.15))
    return model


def _tree() -> Model:
    model = Model()
    model.cylinder(WALNUT, 0.14, (0, 2.0), 8)
    for x, y, z, radius in ((0, 0, 3.0, 1.3), (0.8, 0.5, 2.3, 0.9), (-0.4, -0.9, 2.4, 1.0)):
        with model.at((x, y, z)):
            model.lathe(GREEN, [(r, h) for r, h in arc((0, 0), radius, -80, 80, 6)], 10)
    return model


def lay_floors() -> list[bpy.types.Object]:
    """All that people walk on."""
    dining, kitchen, pavement = Model(), Model(), Model()
    _chequers(dining, (WEST, EAST), (SOUTH, NORTH), _TILE)
    kitchen.box(_QUARRY_TILE, (-2.4, EAST), (NORTH, KITCHEN_END), (-0.1, 0))
    pavement.box(_CONCRETE, (WEST - 2.6, WEST), (-4, 14), (-0.12, 0))
    return [dining.place("Floor"), kitchen.place("Kitchen floor"), pavement.place("Pavement")]


def raise_walls() -> None:
    openings = [(KITCHEN_DOOR, (0, _DOOR_HEIGHT)), (PASS, (PASS_SILL, 2.0))]
    north = _wall((WEST - _THICKNESS, EAST), openings)
    north.box(STEEL, (PASS[0] - 0.06, PASS[1] + 0.06), (-0.22, 0.3), (PASS_SILL, PASS_SILL + 0.05))
    kitchen = Model()
    kitchen.box(WHITE, (-2.4, EAST), (KITCHEN_END, KITCHEN_END + _THICKNESS), (0, HEIGHT))
    kitchen.box(WHITE, (-2.4 - _THICKNESS, -2.4), (NORTH + _THICKNESS, KITCHEN_END), (0, HEIGHT))
    kitchen.box(TEAL, (-2.4, EAST), (KITCHEN_END - 0.01, KITCHEN_END), (0, 1.55))
    ceiling = Model()
    ceiling.box(_CEILING, (WEST - _THICKNESS, EAST), (SOUTH, NORTH), (HEIGHT, HEIGHT + 0.1))
    ceiling.box(_CEILING, (-2.4, EAST), (NORTH, KITCHEN_END), (HEIGHT, HEIGHT + 0.1))
    north.place("North wall", (0, NORTH, 0))
    _window_wall().place("West wall", (WEST, 0, 0), turn=90)
    kitchen.place("Kitchen walls")
    near = [
        _wall((-EAST, -WEST)).place("South wall", (0, SOUTH, 0), turn=180),
        _wall((-KITCHEN_END, -SOUTH)).place("East wall", (EAST, 0, 0), turn=-90),
        ceiling.place("Ceiling"),
    ]
    for obj in near:
        obj.hide_viewport = True  # They still render, and still stop people.


def hang_door() -> bpy.types.Object:
    return _entrance_door().place("Entrance door", (WEST - 0.09, ENTRANCE[1] - 0.05, 0), turn=-90)


def lay_street() -> None:
    street = Model()
    street.box(_ASPHALT, (-15, WEST - 2.6), (-20, 50), (-0.2, -0.12))
    street.box(_LAWN, (-70, -15), (-20, 70), (-0.2, -0.02))
    street.box(_LAWN, (WEST - 2.6, EAST), (14, 50), (-0.2, -0.02))
    for y in range(-18, 48, 3):
        street.box(WHITE, (-11.56, -11.44), (y, y + 1.4), (-0.12, -0.115))
    street.place("Street")
    _car().place("Car", (-8.2, 6.2, -0.12), turn=-90)
    tree = _tree()
    for number, y in enumerate(range(7, 34, 4)):
        tree.place("Tree", (-17 - 2 * (number % 2), y, 0), turn=70 * number)
