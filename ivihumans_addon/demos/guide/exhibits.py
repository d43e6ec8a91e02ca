"""The museum's exhibits."""

from collections.abc import Sequence
from math import cos, exp, pi, sin

import bpy

from ... import api
from ..finishes import BLACK, BRASS, WALNUT
from ..modelling import UPRIGHT, Finish, Model, Point, arc
from .building import EAST, NORTH, PLASTER, SOUTH, WEST

_CLAY = Finish("Terracotta", 0xD2733A, roughness=0.55)
_STONE = Finish("Limestone", 0xD9C59A, roughness=0.8)
_SLATE = Finish("Slate", 0x4A4F58, roughness=0.8)
_PLINTH = 0.85  # metres high


def _paint(colour: int) -> Finish:
    return Finish(f"Oil {colour:06X}", colour, roughness=0.9)


def install() -> None:
    jar = _on_plinth(_amphora(), "Amphora", -3.5, -1.3)
    band = _band().place("Painted band")
    band.parent = jar
    orrery = _on_plinth(_orrery(), "Orrery", -3.7, 2.7)
    fossil = _on_plinth(_ammonite(), "Ammonite", 8.3, 1.4, -90)
    sunset = _seascape(2.6, 1.6, (0xF7C65A, 0xF29A4A, 0xD9655A, 0x7C4E7E), 0x24506E, ship=True)
    painting = sunset.place("Sunset", (0.1, NORTH, 2.05))
    for exhibit in (jar, orrery, fossil, painting):
        api.tag(exhibit, colour="material")
    api.set_front(fossil, "-Y")

    dawn = _seascape(1.3, 0.95, (0xFBE6C0, 0xD8E4D8, 0xA8CEDC, 0x7FB0D4), 0x3E8E94)
    night = _seascape(1.3, 0.95, (0x6A7FB0, 0x46588E, 0x2E3A6A, 0x1E2548), 0x16263E)
    mist = _seascape(1.8, 1.1, (0xEFE8D4, 0xD5DCC8, 0xB4C8B8, 0x93B0A8), 0x5E8478)
    for model, name, x, y, turn in (
        (dawn, "Dawn", -3.9, NORTH, 0),
        (night, "Night", WEST, 2.9, 90),
        (mist, "Mist", WEST, 0.0, 90),
        (dawn, "Morning", WEST, -2.9, 90),
        (night, "Moonrise", -0.1, SOUTH, 180),
        (dawn, "Low tide", 6.6, NORTH, 0),
        (night, "High tide", EAST, -1.4, -90),
    ):
        model.place(name, (x, y, 1.95), turn)


def _on_plinth(model: Model, name: str, x: float, y: float, turn: float = 0) -> bpy.types.Object:
    plinth = Model()
    for half, z in (
        (0.34, (0, 0.1)),
        (0.28, (0.1, _PLINTH - 0.06)),
        (0.33, (_PLINTH - 0.06, _PLINTH)),
    ):
        plinth.box(PLASTER, (-half, half), (-half, half), z, 0.01)
    plinth.box(BRASS, (-0.12, 0.12), (-0.286, -0.28), (0.6, 0.68))
    plinth.place(f"{name} plinth", (x, y, 0), turn)
    return model.place(name, (x, y, _PLINTH), turn)


def _amphora() -> Model:
    jar = Model()
    jar.lathe(BLACK, [(0.12, 0), (0.11, 0.03), (0.06, 0.06), (0.1, 0.14)], 28)
    belly = [(0.1, 0.14), (0.17, 0.26), (0.225, 0.4), (0.24, 0.5), (0.22, 0.59), (0.15, 0.67)]
    jar.lathe(_CLAY, [*belly, (0.085, 0.71), (0.075, 0.8), (0.09, 0.86)], 28)
    jar.lathe(BLACK, [(0.09, 0.86), (0.125, 0.88), (0.125, 0.91)], 28)
    for turn in (20, 200):
        with jar.at((0, 0, 0), (90, 0, turn)):
            jar.tube(
                BLACK, [(0.07, 0.81), *arc((0.14, 0.74), 0.085, 100, -10, 6), (0.18, 0.62)], 0.016
            )
    return jar


def _band() -> Model:
    band = Model()
    band.lathe(BLACK, [(0.23, 0.41), (0.244, 0.5), (0.228, 0.57)], 28)
    turns = [2 * pi * step / 120 for step in range(121)]
    wave = [(0.243 * cos(a), 0.243 * sin(a), 0.49 + 0.035 * sin(12 * a)) for a in turns]
    band.tube(PLASTER, wave, 0.008)
    return band


def _orrery() -> Model:
    model = Model()
    model.lathe(WALNUT, [(0.24, 0), (0.24, 0.05), (0.18, 0.09)], 24)
    model.cylinder(BRASS, 0.02, (0.09, 0.45))
    _ball(model, BRASS, (0, 0, 0.5), 0.09)
    for number, colour in enumerate((0xC9B79C, 0x3F86C9, 0xC8553A, 0xE0B978)):
        reach, angle, level = 0.15 + 0.065 * number, 2.3 * number, 0.33 - 0.05 * number
        x, y = reach * cos(angle), reach * sin(angle)
        model.tube(BRASS, [(0, 0, level), (x, y, level), (x, y, 0.5)], 0.007)
        _ball(model, _paint(colour), (x, y, 0.5), 0.025 + 0.007 * number)
    for tilt in (0, 65):
        with model.at((0, 0, 0.5), (tilt, 0, 30)):
            model.tube(BRASS, arc((0, 0), 0.41, 0, 360, 36), 0.009)
    return model


def _ball(model: Model, finish: Finish, centre: Point, radius: float) -> None:
    with model.at(centre):
        model.lathe(finish, [(x, z) for x, z in arc((0, 0), radius, -88, 88, 8)])


def _ammonite() -> Model:
    """A logarithmic spiral of ribs."""
    model = Model()
    model.box(_SLATE, (-0.28, 0.28), (-0.14, 0.14), (0, 0.1), 0.03)
    for rib in range(120):
        angle, size = -0.155 * rib - 0.9, 0.37 * exp(-0.0155 * rib)
        with model.at((size * cos(angle), 0, 0.55 + size * sin(angle)), (0, -angle * 180 / pi, 0)):
            girth, thick = 0.32 * size, 0.11 * size
            ridge = [(0.82 * girth, -thick), (girth, -0.3 * thick), (girth, 0.3 * thick)]
            model.lathe(_STONE, [*ridge, (0.82 * girth, thick)], 10)
    return model


def _seascape(
    width: float, height: float, skies: tuple[int, ...], sea: int, ship: bool = False
) -> Model:
    """Centred on its origin, on a wall at y = 0."""
    model, x, y = Model(), width / 2, height / 2
    horizon = -0.3 * y

    def flat(colour: int, outline: Sequence[Point], layer: int) -> None:
        corners = [(*point, 0.03 + 0.002 * layer) for point in outline]
        model.faces(_paint(colour), corners, [range(len(corners))])

    def stripe(colour: int, left: float, right: float, low: float, high: float, layer: int) -> None:
        flat(colour, [(left, low), (right, low), (right, high), (left, high)], layer)

    with model.at((0, 0, 0), UPRIGHT):
        for side in (-1, 1):
            model.box(BRASS, (-x - 0.1, x + 0.1), (side * y, side * (y + 0.1)), (0, 0.08), 0.02)
            model.box(BRASS, (side * x, side * (x + 0.1)), (-y - 0.02, y + 0.02), (0, 0.078), 0.02)
        step = (y - horizon) / len(skies)
        for number, colour in enumerate(skies):
            stripe(colour, -x, x, horizon + number * step, horizon + (number + 1) * step, 0)
        flat(0xFFF3CF, arc((0.45 * x, horizon + 0.12 * y), 0.27 * y, 0, 360, 24)[:-1], 1)
        stripe(sea, -x, x, -y, horizon, 2)
        for number in range(5):
            half, level = (0.2 - 0.03 * number) * x, horizon - (0.08 + 0.12 * number) * y
            stripe(skies[0], 0.45 * x - half, 0.45 * x + half, level, level + 0.03 * y, 3)
        if ship:
            flat(0x2A1A1E, [(-0.85, -0.42), (-0.2, -0.42), (-0.02, -0.24), (-0.95, -0.27)], 4)
            stripe(0x2A1A1E, -0.52, -0.5, -0.3, 0.55, 4)
            flat(0xFBEFD8, [(-0.48, -0.2), (-0.08, -0.19), (-0.25, 0.2), (-0.48, 0.52)], 4)
            flat(0xEBD3B0, [(-0.88, -0.2), (-0.54, -0.2), (-0.54, 0.4)], 4)
    return model
