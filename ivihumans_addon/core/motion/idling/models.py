"""The things that idlers use. Each lies on its origin, to be used by someone who faces -Y."""

from functools import cache

import numpy as np

from ..prop_models import Material, PropModel, bent, box, lathe, pipe
from ..rotations import X, Y, about

PHONE_SIZE = (0.07, 0.145, 0.008)
CUP_RADIUS, CUP_HEIGHT = 0.036, 0.105
PAGE = (0.135, 0.2)
LAPTOP_SIZE = (0.31, 0.215, 0.014)
_DARK = Material("PLASTIC", (0.015, 0.015, 0.018), 0.35)
_SCREEN = Material("SCREEN", (0.35, 0.45, 0.6), 0.15)
_PAPER = Material("PLASTIC", (0.8, 0.78, 0.72), 0.8)
_COLOURS = ((0.3, 0.03, 0.03), (0.03, 0.08, 0.22), (0.04, 0.16, 0.1), (0.55, 0.35, 0.08))


@cache
def phone() -> PropModel:
    screen = box((0, 0, PHONE_SIZE[2]), (0.064, 0.137, 0.001), _SCREEN)
    return PropModel("Phone", [box((0, 0, PHONE_SIZE[2] / 2), PHONE_SIZE, _DARK, 0.004), screen])


@cache
def cup(colour: int) -> PropModel:
    """A beaker of coffee in a sleeve."""
    top, rim = CUP_HEIGHT, CUP_RADIUS + 0.005
    wall = [(0, 0), (0.029, 0), (rim, top), (rim - 0.003, top), (rim - 0.005, top - 0.018)]
    sleeve = Material("PLASTIC", _COLOURS[colour % len(_COLOURS)], 0.7)
    coffee = Material("PLASTIC", (0.06, 0.025, 0.01), 0.15)
    solids = [
        lathe(wall, _PAPER),
        lathe([(0.033, 0.028), (0.0385, 0.075)], sleeve),
        lathe([wall[-1], (0, top - 0.018)], coffee),
    ]
    return PropModel("Cup", solids)


@cache
def book(colour: int) -> PropModel:
    """Open, with its spine along Y."""
    (wide, tall), cover = PAGE, Material("PLASTIC", _COLOURS[colour % len(_COLOURS)], 0.6)
    ink = Material("PLASTIC", (0.3, 0.3, 0.3), 0.8)
    half = [
        box((wide / 2, 0, 0.001), (wide + 0.004, tall + 0.006, 0.002), cover, 0.001),
        box((wide / 2, 0, 0.007), (wide, tall, 0.01), _PAPER, 0.002),
    ]
    for y in np.linspace(-0.08, 0.08, 12):
        half.append(pipe(bent([(0.016, y, 0.0115), (wide - 0.016, y, 0.0115)], 0), 0.0012, ink, 4))
    half = [solid.moved(turn=about(Y, -0.12)) for solid in half]
    return PropModel("Book", [*half, *(solid.scaled((-1, 1, 1)) for solid in half)])


@cache
def laptop() -> PropModel:
    (wide, deep, thick), shell = LAPTOP_SIZE, Material("METAL", (0.55, 0.56, 0.58), 0.4)
    lid = [
        box((0, -0.003, deep / 2), (wide, 0.006, deep), shell),
        box((0, 0, deep / 2 + 0.003), (wide - 0.016, 0.001, deep - 0.024), _SCREEN),
    ]
    solids = [
        box((0, 0, thick / 2), LAPTOP_SIZE, shell, 0.005),
        box((0, -0.035, thick), (wide - 0.04, 0.11, 0.002), _DARK),
        *(solid.moved((0, -deep / 2, thick), about(X, 0.3)) for solid in lid),
    ]
    return PropModel("Laptop", solids)
