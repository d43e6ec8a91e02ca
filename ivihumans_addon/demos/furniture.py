"""Life-size seats, tables and lamps. Each stands on its origin, and a sitter would face -Y."""

from itertools import pairwise

from .finishes import BLACK, CHROME, GREEN, LAMPLIGHT, RED, TEAL, WHITE
from .modelling import Finish, Model, arc, rounded_outline

SEAT_HEIGHT = 0.46
TABLE_HEIGHT = 0.75
COUNTER_HEIGHT = 1.0


def _pedestal(model: Model, foot: float, height: float) -> None:
    model.lathe(CHROME, [(foot, 0), (foot, 0.015), (0.06, 0.06), (0.035, 0.12), (0.035, height)])


def _cushion(model: Model, finish: Finish, radius: float, top: float) -> None:
    model.cylinder(CHROME, radius + 0.005, (top - 0.1, top - 0.05))
    model.lathe(finish, [(radius, top - 0.05), (radius - 0.01, top - 0.015), (radius - 0.05, top)])


def stool(finish: Finish = RED) -> Model:
    model = Model()
    _pedestal(model, 0.19, 0.65)
    _cushion(model, finish, 0.19, 0.73)
    with model.at((0, 0, 0.26)):
        model.tube(CHROME, [(0, 0), *arc((0, 0), 0.16, 0, 360)], 0.012)
    return model


def chair(finish: Finish = RED) -> Model:
    model = Model()
    model.box(finish, (-0.21, 0.21), (-0.21, 0.2), (SEAT_HEIGHT - 0.07, SEAT_HEIGHT), 0.03)
    with model.at((0, 0.225, 0.74), turn=(-8, 0, 0)):
        model.box(finish, (-0.21, 0.21), (-0.025, 0.025), (-0.12, 0.12), 0.022)
        model.box(WHITE, (-0.05, 0.05), (-0.028, 0.028), (-0.115, 0.123))
    for x in (-0.18, 0.18):
        model.tube(CHROME, [(x * 1.15, -0.21, 0), (x, -0.16, 0.4)], 0.013)
        model.tube(CHROME, [(x * 1.15, 0.26, 0), (x, 0.2, 0.4), (x, 0.26, 0.8)], 0.013)
    return model


def round_table(radius: float = 0.42) -> Model:
    model = Model()
    _pedestal(model, 0.25, TABLE_HEIGHT - 0.05)
    model.cylinder(CHROME, radius, (TABLE_HEIGHT - 0.055, TABLE_HEIGHT - 0.003), 28)
    model.cylinder(WHITE, radius - 0.015, (TABLE_HEIGHT - 0.01, TABLE_HEIGHT), 28)
    return model


def table(length: float = 1.2, depth: float = 0.7) -> Model:
    model = Model()
    _pedestal(model, 0.22, TABLE_HEIGHT - 0.05)
    for finish, inset, z in ((CHROME, 0, (-0.055, -0.003)), (WHITE, 0.015, (-0.01, 0))):
        x, y = length / 2 - inset, depth / 2 - inset
        with model.at((0, 0, TABLE_HEIGHT)):
            model.prism(finish, rounded_outline((-x, x), (-y, y), 0.08), z)
    return model


def bench(length: float = 1.25) -> Model:
    """Half of a booth, 0.6 m deep, with a white stripe down its pleated back."""
    model, half = Model(), length / 2
    model.box(BLACK, (-half + 0.03, half - 0.03), (-0.22, 0.3), (0, 0.1))
    model.box(CHROME, (-half + 0.01, half - 0.01), (-0.26, 0.3), (0.1, 0.14))
    model.box(RED, (-half + 0.015, half - 0.015), (-0.25, 0.29), (0.14, 0.34))
    model.box(RED, (-half, half), (-0.3, 0.22), (0.32, SEAT_HEIGHT), 0.05)
    model.box(RED, (-half, half), (0.22, 0.3), (0.14, 1.02), 0.025)
    edges = [length * step / 7 - half for step in range(8)]
    with model.at((0, 0.15, SEAT_HEIGHT), turn=(-7, 0, 0)):
        for number, x in enumerate(pairwise(edges)):
            model.box(WHITE if number in (2, 3, 4) else RED, x, (-0.05, 0.07), (0, 0.54), 0.035)
    return model


def pendant_lamp(drop: float, finish: Finish = TEAL) -> Model:
    """It hangs `drop` below its origin."""
    model = Model()
    model.tube(BLACK, [(0, 0, 0), (0, 0, 0.2 - drop)], 0.006, sides=4)
    with model.at((0, 0, -drop)):
        model.lathe(finish, [(0.2, 0), (0.17, 0.08), (0.1, 0.14), (0.04, 0.16)])
        model.cylinder(CHROME, 0.035, (0.16, 0.23), 8)
        model.lathe(LAMPLIGHT, [(0.03, -0.075), (0.08, -0.05), (0.1, 0)], 12)
    return model


def potted_plant() -> Model:
    model = Model()
    model.lathe(WHITE, [(0.14, 0), (0.2, 0.3), (0.2, 0.42), (0.17, 0.42)])
    for leaf in range(15):
        length = 0.9 - 0.025 * leaf
        turn = (4 + 1.7 * leaf, 0, 137.5 * leaf)
        with model.at((0, 0, 0.38), turn, scale=(1, 0.2, length)):
            model.lathe(GREEN, [(0.015, 0), (0.06, 0.5), (0.045, 0.8), (0.003, 1)], 6)
    return model
