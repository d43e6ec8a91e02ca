"""The houses round the plaza, its bell tower, and the streets between them."""

from itertools import cycle
from random import Random

from ... import api
from ..finishes import BLACK, BRASS, RED, TEAL, WHITE, YELLOW
from ..modelling import UPRIGHT, Finish, Model, arc
from .square import FAR, HALF_WIDTH, MARBLE

_WALLS = [
    Finish(f"Stucco {number}", colour, 0.9)
    for number, colour in enumerate((0xEDB96A, 0xE08E6A, 0xF3DDB0, 0xD9A05C, 0xEBB6A0, 0xC9D2B4))
]
_BRICK = Finish("Brick", 0xC0704C, 0.9)
_TILES = Finish("Roof tiles", 0xB05434, 0.8)
_COPPER = Finish("Verdigris", 0x62B09A, 0.6)
_PANE = Finish("Window", 0x33424E, 0.15)
_SHADE = Finish("Doorway", 0x5A4234, 0.9)
_SHUTTERS = (Finish("Green shutter", 0x3F7460), Finish("Blue shutter", 0x4C7390))
_BAY, _ARCADE, _STOREY, _DEPTH = 3.0, 4.4, 3.1, 10.0


def raise_houses() -> None:
    random, walls = Random(3), cycle(_WALLS)
    for bays, at, turn in (
        ((4, 3, 4, 3), (-HALF_WIDTH, FAR), 0),
        ((3, 4, 3, 3), (HALF_WIDTH - 39, FAR), 0),
        ((4, 3, 5, 4, 3, 4), (-HALF_WIDTH, FAR - 69), 90),
        ((3, 5, 4, 3, 4, 4), (HALF_WIDTH, FAR), -90),
    ):
        row, along = Model(), 0.0
        for width in bays:
            with row.at((along, 0, 0)):
                _house(row, width, random.choice((2, 3, 3)), next(walls), random)
            along += width * _BAY
        api.set_footing(row.place("Houses", (*at, 0), turn), "BARRIER")
    api.set_footing(_tower().place("Bell tower", (1.5, FAR, 0)), "BARRIER")


def _arch(model: Model, finish: Finish, radius: float, height: float, proud: float) -> None:
    """On the wall y = 0, standing on the origin."""
    with model.at((0, 0, 0), UPRIGHT):
        outline = [(-radius, 0), (radius, 0), *arc((0, height - radius), radius, 0, 180, 8)]
        model.prism(finish, outline, (0, proud))


def _house(model: Model, bays: int, storeys: int, wall: Finish, random: Random) -> None:
    width, top = bays * _BAY, _ARCADE + storeys * _STOREY + random.uniform(0.2, 1.0)
    shutter, awning = random.choice(_SHUTTERS), random.choice((RED, TEAL, YELLOW, None))
    model.box(wall, (0, width), (0, _DEPTH), (0, top))
    model.box(MARBLE, (0, width), (-0.12, 0), (_ARCADE - 0.25, _ARCADE))
    model.box(MARBLE, (0, width), (-0.35, 0), (top - 0.35, top))
    with model.at((0, 0, top), (90, 0, 90)):
        model.prism(_TILES, [(-0.7, 0), (_DEPTH, 0), (_DEPTH / 2, 2.8)], (0, width))
    model.box(wall, (1, 1.8), (2, 2.8), (top, top + 3))
    for bay in range(bays):
        with model.at(((bay + 0.5) * _BAY, 0, 0)):
            _arch(model, MARBLE, 1.25, 3.8, 0.06)
            _arch(model, _SHADE, 1.02, 3.57, 0.08)
            for stripe, cloth in enumerate([*[awning, WHITE] * 3, awning] if awning else ()):
                x = 0.4 * stripe - 1.4
                edge = [(-0.1, 3.3), (-1.5, 2.7), (-1.5, 2.45)]
                corners = [(each, *at) for each in (x, x + 0.4) for at in edge]
                model.faces(cloth, corners, [(0, 1, 4, 3), (1, 2, 5, 4)])
            for storey in range(storeys):
                with model.at((0, 0, _ARCADE + 0.7 + storey * _STOREY)):
                    _window(model, shutter)


def _window(model: Model, shutter: Finish) -> None:
    model.box(MARBLE, (-0.58, 0.58), (-0.06, 0), (-0.1, 1.85))
    model.box(MARBLE, (-0.7, 0.7), (-0.2, 0), (-0.18, -0.06))
    for x in ((-0.45, -0.03), (0.03, 0.45)):
        model.box(_PANE, x, (-0.07, 0), (0, 1.7))
    for x in ((-1.0, -0.56), (0.56, 1.0)):
        model.box(shutter, x, (-0.1, 0), (0, 1.7))


def _tower() -> Model:
    model = Model()
    model.box(_BRICK, (-5.5, 5.5), (0.5, _DEPTH), (0, 8.5))
    model.box(MARBLE, (-5.5, 5.5), (0.3, _DEPTH), (8.5, 8.9))
    model.box(_BRICK, (-2.8, 2.8), (0, 5.6), (0, 19))
    for z in (7.2, 14.0, 18.6):
        model.box(MARBLE, (-3.05, 3.05), (-0.25, 5.85), (z, z + 0.45))
    with model.at((0, 2.8, 19), (0, 0, 45)):
        model.lathe(_COPPER, [(4.1, 0), (1.5, 2.2), (0.05, 6.5)], 4)
    _arch(model, MARBLE, 1.9, 6.0, 0.1)
    _arch(model, _SHADE, 1.55, 5.65, 0.12)
    for x in (-1.6, 0, 1.6):
        with model.at((x, 0, 14.9)):
            _arch(model, MARBLE, 0.7, 3.2, 0.05)
            _arch(model, _PANE, 0.52, 3.0, 0.07)
    with model.at((0, 0, 10.9), UPRIGHT):
        model.cylinder(BRASS, 1.9, (0, 0.1), 32)
        model.cylinder(WHITE, 1.68, (0, 0.12), 32)
        marks = [(30 * hour, 1.3, 1.55) for hour in range(12)]
        for turn, start, end in (*marks, (-130, -0.2, 0.9), (60, -0.2, 1.3)):
            with model.at((0, 0, 0), (0, 0, turn)):
                model.box(BLACK, (-0.06, 0.06), (start, end), (0.12, 0.15))
    return model
