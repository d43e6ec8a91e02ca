"""The things that make a room a diner."""

from ..finishes import (
    BLACK,
    BRASS,
    CHROME,
    COFFEE,
    GLASS,
    GREEN,
    LAMPLIGHT,
    NEON_AMBER,
    NEON_BLUE,
    NEON_RED,
    PASTRY,
    PINK,
    RED,
    STEEL,
    TEAL,
    WALNUT,
    WHITE,
    YELLOW,
)
from ..furniture import COUNTER_HEIGHT
from ..modelling import UPRIGHT, Finish, Model, Point, arc, rounded_outline


def counter(length: float) -> Model:
    """0.65 m deep, running along +X from its origin."""
    model = Model()
    layers = [
        (BLACK, 0.14, (0, 0.12)),
        (TEAL, 0.1, (0.12, 0.94)),
        *((CHROME, 0.092, (z, z + 0.035)) for z in (0.12, 0.66, 0.73, 0.8)),
        (CHROME, 0.0, (0.93, COUNTER_HEIGHT - 0.003)),
        (WHITE, 0.015, (0.95, COUNTER_HEIGHT)),
    ]
    for finish, inset, z in layers:
        outline = rounded_outline((inset, length - inset), (inset, 0.65 - inset), 0.3 - inset)
        model.prism(finish, outline, z)
    return model


def sideboard(length: float) -> Model:
    """Steel cupboards 0.9 m high, running along +X with their back on y = 0."""
    model = Model()
    model.box(BLACK, (0.02, length - 0.02), (-0.45, 0), (0, 0.86))
    model.box(STEEL, (0, length), (-0.52, 0), (0.86, 0.9))
    doors = round(length / 0.55)
    for door in range(doors):
        left, right = length * door / doors + 0.01, length * (door + 1) / doors - 0.01
        model.box(STEEL, (left, right), (-0.48, -0.45), (0.1, 0.84))
        model.box(CHROME, (left + 0.15, right - 0.15), (-0.51, -0.48), (0.74, 0.76))
    return model


def jukebox() -> Model:
    model = Model()

    def arch(radius: float, foot: float) -> list[Point]:
        return [(radius, foot), *arc((0, 1.08), radius, 0, 180, 14), (-radius, foot)]

    with model.at((0, 0, 0), UPRIGHT):
        model.prism(WALNUT, arch(0.47, 0), (-0.3, 0.25))
        model.prism(BLACK, arch(0.27, 0.14), (0.25, 0.26))
        with model.at((0, 0, 0.26)):
            model.tube(NEON_AMBER, arch(0.41, 0.12), 0.05, 8)
            model.tube(NEON_RED, arch(0.325, 0.12), 0.028)
            model.prism(LAMPLIGHT, arc((0, 1.06), 0.25, 0, 180), (0, 0.005))
            model.tube(
                NEON_BLUE, [(-0.22, 0.7), *arc((0, 0.42), 0.22, 180, 360), (0.22, 0.7)], 0.02
            )
            for bar in range(-3, 4):
                model.tube(BRASS, [(0.05 * bar, 0.24 + 0.012 * bar**2), (0.05 * bar, 0.72)], 0.01)
            model.box(CHROME, (-0.3, 0.3), (0.74, 1.02), (0, 0.05), 0.015)
            for column in range(5):
                x = 0.1 * column - 0.24
                model.box(WHITE, (x, x + 0.08), (0.87, 0.99), (0.05, 0.055))
                model.box(RED, (x + 0.01, x + 0.07), (0.78, 0.83), (0.05, 0.07))
            for x in (-0.39, 0.39):
                for y in (0.0, 1.0):
                    model.box(CHROME, (x - 0.09, x + 0.09), (y, y + 0.13), (-0.02, 0.07), 0.02)
            model.box(CHROME, (-0.07, 0.07), (1.37, 1.6), (-0.05, 0.07), 0.02)
        with model.at((0, 1.17, 0.267)):
            model.cylinder(BLACK, 0.1, (0, 0.005))
            model.cylinder(RED, 0.035, (0, 0.008), 8)
    return model


def _cup(model: Model) -> None:
    model.lathe(WHITE, [(0.04, 0), (0.07, 0.012)], 10)
    model.lathe(WHITE, [(0.03, 0.01), (0.045, 0.04), (0.045, 0.09)], 10)
    model.cylinder(COFFEE, 0.037, (0.09, 0.092), 10)
    model.tube(WHITE, [(0.04, 0, 0.08), (0.072, 0, 0.06), (0.04, 0, 0.03)], 0.007, 4)


def cup_of_coffee() -> Model:
    _cup(model := Model())
    return model


def coffee_machine() -> Model:
    model = Model()
    model.box(RED, (-0.32, 0.32), (-0.2, 0.2), (0, 0.05), 0.015)
    model.box(CHROME, (-0.3, 0.3), (0.04, 0.2), (0.05, 0.4))
    model.box(RED, (-0.32, 0.32), (-0.2, 0.2), (0.36, 0.56), 0.04)
    with model.at((0, -0.203, 0.46), UPRIGHT):
        model.text(WHITE, "COFFEE", 0.14)
    for x, z in ((-0.15, 0.05), (0.15, 0.05), (0.12, 0.56)):
        with model.at((x, -0.08, z)):
            model.lathe(COFFEE, [(0.06, 0), (0.095, 0.05), (0.085, 0.12), (0.05, 0.16)], 12)
            model.lathe(YELLOW, [(0.05, 0.16), (0.06, 0.2)], 12)
            model.tube(BLACK, [(0.05, 0, 0.18), (0.14, 0, 0.16), (0.13, 0, 0.06)], 0.01, 4)
    return model


def pie_stand(filling: Finish) -> Model:
    model = Model()
    model.lathe(CHROME, [(0.1, 0), (0.025, 0.03), (0.025, 0.11), (0.21, 0.13), (0.21, 0.14)])
    model.lathe(PASTRY, [(0.14, 0.14), (0.175, 0.19), (0.165, 0.205)])
    model.cylinder(filling, 0.145, (0.2, 0.208))
    for turn in (0, 90):
        with model.at((0, 0, 0.208), (0, 0, turn)):
            for y, reach in ((-0.08, 0.13), (0, 0.15), (0.08, 0.13)):
                model.tube(PASTRY, [(-reach, y), (reach, y)], 0.012, 4)
    model.lathe(GLASS, [(0.2, 0.141), (0.2, 0.27), (0.16, 0.34), (0.08, 0.375), (0.02, 0.38)])
    model.lathe(CHROME, [(0.01, 0.38), (0.025, 0.41), (0.01, 0.43)], 8)
    return model


def plate() -> Model:
    model = Model()
    model.lathe(WHITE, [(0.09, 0), (0.15, 0.015)])
    return model


def burger(on_plate: bool = True) -> Model:
    model = plate() if on_plate else Model()
    with model.at((-0.035, 0, 0.015)):
        model.cylinder(PASTRY, 0.062, (0, 0.022), 10)
        model.cylinder(COFFEE, 0.066, (0.022, 0.042), 10)
        model.cylinder(GREEN, 0.072, (0.042, 0.05), 7)
        model.lathe(PASTRY, [(0.065, 0.05), (0.055, 0.08), (0.025, 0.095)], 10)
    for fry in range(7):
        with model.at((0.08, 0.012 * fry - 0.04, 0.022 + 0.008 * (fry % 3)), (0, 0, 50 * fry)):
            model.box(YELLOW, (-0.04, 0.04), (-0.006, 0.006), (-0.006, 0.006))
    return model


def milkshake() -> Model:
    model = Model()
    model.lathe(PINK, [(0.04, 0), (0.012, 0.02), (0.03, 0.06), (0.048, 0.18)], 10)
    model.lathe(WHITE, [(0.048, 0.18), (0.035, 0.215), (0.008, 0.24)], 10)
    model.tube(RED, [(0.01, 0, 0.2), (0.04, 0, 0.31)], 0.005, 4)
    return model


def condiments() -> Model:
    model = Model()
    model.box(CHROME, (-0.05, 0.05), (-0.045, 0.045), (0, 0.14), 0.012)
    model.box(WHITE, (-0.035, 0.035), (-0.048, 0.048), (0.02, 0.12))
    for finish, x in ((RED, 0.1), (YELLOW, -0.1)):
        with model.at((x, 0, 0)):
            model.lathe(finish, [(0.03, 0), (0.03, 0.14), (0.01, 0.16), (0.004, 0.21)], 8)
    return model


def till() -> Model:
    model = Model()
    model.box(BLACK, (-0.2, 0.2), (-0.19, 0.19), (0, 0.09), 0.01)
    with model.at((0, 0, 0), (90, 0, 90)):
        model.prism(
            BRASS,
            [(-0.16, 0.09), *arc((-0.08, 0.09), 0.25, 0, 90, 6), (-0.16, 0.34)],
            (-0.18, 0.18),
        )
    model.box(WHITE, (-0.13, 0.13), (-0.15, -0.1), (0.34, 0.43))
    with model.at((0, -0.152, 0.385), UPRIGHT):
        model.text(BLACK, "$1.25", 0.08)
    return model


def gumball_machine() -> Model:
    model = Model()
    model.lathe(BLACK, [(0.17, 0), (0.03, 0.05), (0.02, 0.7)], 12)
    model.lathe(RED, [(0.12, 0.7), (0.085, 0.92)], 12)
    model.lathe(GLASS, [(r, z + 1.04) for r, z in arc((0, 0), 0.15, -55, 65, 6)], 12)
    model.lathe(RED, [(0.08, 1.17), (0.02, 1.21)], 12)
    for ball in range(24):
        with model.at((0, 0, 0.97 + 0.005 * ball), (0, 0, 137.5 * ball)), model.at((0.09, 0, 0)):
            finish = (RED, YELLOW, TEAL, WHITE)[ball % 4]
            model.lathe(finish, [(0.012, -0.028), (0.03, -0.01), (0.03, 0.01), (0.012, 0.028)], 6)
    return model


def crockery_shelves(length: float) -> Model:
    """Two shelves running along +X, with their back on y = 0."""
    model = Model()
    for z in (0, 0.36):
        model.box(CHROME, (0, length), (-0.24, 0), (z - 0.03, z))
    for place in range(int(length / 0.17)):
        with model.at((0.1 + 0.17 * place, -0.12, 0)):
            _cup(model)
    for place in range(int(length / 0.26)):
        with model.at((0.14 + 0.26 * place, -0.12, 0.36)):
            model.cylinder((RED, WHITE, YELLOW, TEAL)[place % 4], 0.075, (0, 0.17), 10)
            model.cylinder(CHROME, 0.08, (0.17, 0.2), 10)
    return model


def griddle() -> Model:
    model = sideboard(2.2)
    model.box(BLACK, (0.1, 1.4), (-0.48, -0.04), (0.9, 0.93))
    for patty in range(4):
        with model.at((0.3 + 0.28 * patty, -0.28, 0.93)):
            model.cylinder(WALNUT, 0.065, (0, 0.025), 10)
    with model.at((1.8, -0.26, 0.9)):
        model.lathe(CHROME, [(0.17, 0), (0.17, 0.28), (0.02, 0.32), (0.025, 0.35)])
    return model
