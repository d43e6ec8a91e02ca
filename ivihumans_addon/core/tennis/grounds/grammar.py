"""The axiom and the productions of the court. Only the plants' buds take time."""

from collections.abc import Iterator

import numpy as np

from ..court import (
    BASELINE,
    DOUBLES_LINE,
    END_FENCE,
    FENCE_X,
    FENCE_Y,
    NET_POST,
    POST,
    SERVICE_LINE,
    SIDE_FENCE,
    SIDELINE,
    STAND,
    net_height,
)
from .lsystem import LSystem, Module, Production
from .lsystem import module as m
from .turtle import Mesh, meshes_of

Word = Iterator[Module]

GROWN = 9.0  # the L-system's time at which every plant has its size
STAGES = 13  # at which the plants' shape is taken
SEAT = (STAND[0], STAND[1] + 0.42, STAND[2] + 0.45)  # the middle of the referee's
# As a picker shows them.
COLOURS = {
    "Court": 0x3565A8,
    "Surround": 0x4C8A5C,
    "Line": 0xFAFAF5,
    "Net": 0x20242A,
    "Frame": 0x1E4A36,
    "Screen": 0x2F6A50,
    "Wood": 0xE0C898,
    "Soil": 0x5A4030,
    "Bark": 0x6A4C34,
    "Leaf": 0x4E9A3C,
    "Young Leaf": 0x8CC44C,
    "Pink Petal": 0xF27CA8,
    "Yellow Petal": 0xFFD23C,
    "Racket": 0xE0382C,
    "Ball": 0xE4F52C,
}
_LINE, _PAINT = 0.05, (0.0, 0.004)  # the width of a line, and its heights
_MESH = 0.1  # metres between the net's strings
_PUSH, _POP = m("["), m("]")


def _half() -> Word:
    """The half at +X."""
    yield from (m("part", "Surface"), m("box", "Court", (0, BASELINE), _both(DOUBLES_LINE), _SKIN))
    for y in (SIDELINE, DOUBLES_LINE):
        for side in (-1, 1):
            yield m("box", "Line", (0, BASELINE - 0.1), (side * y, side * (y - _LINE)), _PAINT)
    yield m("box", "Line", (BASELINE - 0.1, BASELINE), _both(DOUBLES_LINE), _PAINT)
    yield m("box", "Line", (SERVICE_LINE - _LINE, SERVICE_LINE), _both(SIDELINE - _LINE), _PAINT)
    yield m("box", "Line", (0, SERVICE_LINE - _LINE), _both(_LINE / 2), _PAINT)
    yield m("box", "Line", (BASELINE - 0.2, BASELINE - 0.1), _both(_LINE / 2), _PAINT)
    yield from (m("part", "Net"), m("strings", 0.0), m("cords", 0.05))
    yield m("rod", "Line", (0, 0, net_height(0) - 0.03), (0, POST, NET_POST - 0.03), 0.035)
    yield m("box", "Line", _both(0.008), (0, 0.025), (0, net_height(0)))
    yield m("box", "Frame", _both(0.04), (POST, POST + 0.08), (0, NET_POST + 0.04))
    yield from (_PUSH, m("move", FENCE_X, -FENCE_Y, 0), m("roll", 90))
    yield from (m("fence", 2 * FENCE_Y, END_FENCE), _POP)
    yield from (_PUSH, m("move", FENCE_X, FENCE_Y, 0), m("roll", 180))
    yield from (m("fence", 2 * FENCE_X, SIDE_FENCE), _POP)


_SKIN = (0.0, 0.002)


def _both(half: float) -> tuple[float, float]:
    return -half, half


def _strings(y: float) -> Word:
    for each in np.arange(y, min(y + 8 * _MESH, POST) - 1e-6, _MESH):
        yield m("rod", "Net", (0, each, 0), (0, each, net_height(each) - 0.03), 0.005)
    yield m("strings", y + 8 * _MESH)


def _cords(z: float) -> Word:
    yield from (m("rod", "Net", (0, 0, z), (0, POST, z), 0.005), m("cords", z + _MESH))


def _fence(left: float, height: float) -> Word:
    """One bay along X, with a bed outside it, which is at -Y."""
    bay = left / round(left / 3.05)
    yield from (m("part", "Fence"), m("box", "Frame", _both(0.04), (-0.08, 0), (0, height + 0.05)))
    yield m("box", "Screen", (0, bay), (-0.05, -0.02), (0, height))
    yield from (m("part", "Beds"), m("box", "Soil", (0, bay), (-2.0, -0.1), (-0.1, 0.02)))
    for share in (0.25, 0.75):
        yield from (_PUSH, m("part", "Plants"), m("move", share * bay, -1.1, 0), m("seed"), _POP)
    yield from (m("move", bay, 0, 0), m("fence", left - bay, height))


def _stand() -> Word:
    (x, y, z), seat = STAND, SEAT[2]
    yield from (_PUSH, m("move", x, y, 0), m("part", "Stand"))
    yield m("box", "Wood", _both(0.5), (-0.45, 0.7), (z - 0.05, z))
    yield m("part", "Chair")
    for side in (-0.45, 0.45):
        yield m("rod", "Wood", (1.3 * side, -0.55, 0), (side, -0.4, z - 0.05), 0.035)
        yield m("rod", "Wood", (1.3 * side, 0.85, 0), (side, 0.65, z - 0.05), 0.035)
        yield m("rod", "Wood", (1.15 * side, -0.47, z / 2), (1.15 * side, 0.75, z / 2), 0.025)
        yield m("rod", "Wood", (0.55 * side, 0.62, z), (0.55 * side, 0.66, seat + 0.5), 0.025)
    yield m("box", "Line", _both(0.27), (0.27, 0.64), (seat - 0.04, seat))
    yield from (m("box", "Line", _both(0.27), (0.62, 0.66), (seat + 0.15, seat + 0.5)), _POP)


def _fork(vigour: float, petal: str, branches: int, spread: float) -> Word:
    yield from (m("stem", "Bark", 0.55 * vigour, 0.045 * vigour**2), m("roll", 137.5))
    for number in range(branches):
        yield from (m("roll", 360 / branches), _PUSH, m("pitch", spread * (0.6 + 0.3 * number)))
        yield from (m("bud", vigour * (0.8 - 0.04 * number), petal), _POP)
        yield from (_PUSH, m("roll", 60), m("pitch", 65), m("leaf", "Leaf", 0.42, 0.26), _POP)


def _rosette(finish: str, count: int, length: float, spread: float) -> Word:
    for _ in range(count):
        yield from (m("roll", 360 / count), _PUSH, m("pitch", spread))
        yield from (m("leaf", finish, length, 0.65 * length), _POP)


def _tip(vigour: float, finish: str, count: int, length: float) -> Word:
    yield from (m("stem", "Leaf", 0.5 * vigour, 0.012), *_rosette(finish, count, length, 55))


def _sown(vigour: float, petal: str, turn: float) -> Production:
    return Production("seed", lambda: (m("roll", turn), m("germ", vigour, petal)))


def _is_strong(vigour: float, _petal: str) -> bool:
    return vigour > 0.55


def _is_spent(vigour: float, _petal: str) -> bool:
    return vigour <= 0.55


COURT = LSystem(
    axiom=(
        *(m("part", "Surface"), m("box", "Surround", _both(FENCE_X), _both(FENCE_Y), (-0.1, 0))),
        *(_PUSH, m("half"), _POP, _PUSH, m("roll", 180), m("half"), _POP, m("stand")),
    ),
    productions=(
        Production("half", _half),
        Production("stand", _stand),
        Production("strings", _strings, lambda y: y < POST - 1e-6),
        Production("cords", _cords, lambda z: z < net_height(0) - 0.05),
        Production("fence", _fence, lambda left, *_: left > 1),
        *(_sown(1.0, "Pink Petal", 0), _sown(0.9, "Yellow Petal", 50)),
        *(_sown(1.25, "Young Leaf", 110), _sown(1.1, "Pink Petal", 200)),
        Production("germ", lambda vigour, petal: _fork(vigour, petal, 3, 30)),
        Production("germ", lambda vigour, petal: [m("germ", vigour, petal)], weight=0.5),
        Production("bud", lambda vigour, petal: _fork(vigour, petal, 2, 34), _is_strong, 3),
        Production("bud", lambda vigour, petal: _fork(vigour, petal, 3, 30), _is_strong),
        Production("bud", lambda vigour, petal: _tip(vigour, petal, 5, 0.17), _is_spent),
        Production("bud", lambda vigour, _: _tip(vigour, "Leaf", 3, 0.34), _is_spent),
    ),
    lifetimes={"germ": 0.5, "bud": 1.1},
)


def court_meshes(seed: int) -> dict[str, Mesh]:
    """Each part, at `STAGES` even times from sowing until the plants are grown."""
    return meshes_of(COURT.derive(GROWN, seed), np.linspace(0, GROWN, STAGES))
