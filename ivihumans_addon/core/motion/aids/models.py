"""The generated aids. Metres, on the ground and facing -Y, as their users do."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ...random_streams import random_stream
from ...world.aids import AidKind
from ..pose import Physique
from ..prop_models import Material, Point, PropModel, Solid, bent, box, lathe, pipe, sheet
from ..rotations import X, Y, about

HANDLE_AHEAD = 0.4  # metres from someone's root to what they push
BAR = 0.014  # the radius of a handle

_RUBBER, _BLACK = (
    Material("PLASTIC", (0.012, 0.012, 0.012), 0.75),
    Material("PLASTIC", (0.02, 0.02, 0.02), 0.4),
)
_STEEL, _GREY = (
    Material("METAL", (0.75, 0.76, 0.78), 0.28),
    Material("PLASTIC", (0.3, 0.3, 0.3), 0.45),
)
_CANVAS, _LINEN = Material("NYLON", (0.02, 0.02, 0.024), 0.85), Material("CLOTH", (0.7, 0.68, 0.6))
_BRIGHT = [(0.02, 0.05, 0.16), (0.3, 0.02, 0.02), (0.03, 0.03, 0.035), (0.02, 0.16, 0.17)]
_BRIGHT += [(0.32, 0.33, 0.35), (0.5, 0.3, 0.04), (0.06, 0.1, 0.04)]
_MUTED = [(0.03, 0.045, 0.09), (0.2, 0.2, 0.2), (0.11, 0.15, 0.11), (0.36, 0.28, 0.2)]


class Part(NamedTuple):
    """One with a radius is a wheel, which turns about its own X."""

    model: PropModel
    centre: Array
    radius: float = 0.0
    swivels: bool = False


class Chassis(NamedTuple):
    """The origin is its user's root; but under a suitcase's axle, and in a cane's handle."""

    body: PropModel
    parts: Sequence[Part]
    grip: Array  # (3,) the middle of the bar in the left hand. A cane's tip; a wheelchair's seat
    axles: tuple[float, float] = (0.0, 0.0)  # Y of the rear and of the front wheels
    rim: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)  # the left one's middle, radius


def _both(*left: Solid) -> list[Solid]:
    return [*left, *(each.scaled((-1, 1, 1)) for each in left)]


def _hoop(half: Iterable[Point], radius: float, material: Material, bend: float = 0.05) -> Solid:
    """A tube along these points on the left, across, and back along their mirror images."""
    left = np.array(list(half), float)
    return pipe(bent([*left, *left[::-1] * (-1, 1, 1)], bend), radius, material)


def _ring(radius: float, thickness: float, material: Material, x: float = 0.0) -> Solid:
    angles = np.linspace(-np.pi, np.pi, 9)
    profile = vectors(radius + thickness * np.cos(angles), x + thickness * np.sin(angles))
    return lathe(profile, material, 36 if radius > 0.1 else 18).moved(turn=about(Y, np.pi / 2))


def _spoked(radius: float, tyre: float, spokes: int, wire: float, metal: Material) -> list[Solid]:
    hub = pipe([(-0.022, 0, 0), (0.022, 0, 0)], 0.014 + 0.03 * radius, metal)
    solids = [_ring(radius - tyre, tyre, _RUBBER), _ring(radius - 2 * tyre, 0.7 * tyre, metal), hub]
    for k in range(spokes):
        spoke = pipe([(0.012 * (-1) ** k, 0, 0), (0, 0, radius - 2 * tyre)], wire, metal, 5)
        solids.append(spoke.moved(turn=about(X, 2 * np.pi * k / spokes)))
    return solids


def _caster(radius: float) -> list[Solid]:
    """Two wheels, with room for a stem between them."""
    return _both(*(each.moved((0.019, 0, 0)) for each in _spoked(radius, 0.011, 3, 0.007, _GREY)))


def _pair(
    name: str, solids: list[Solid], centre: Point, radius: float, swivels: bool
) -> list[Part]:
    """`name` has a gap for the side."""
    return [
        Part(
            PropModel(name.format(side), [each.scaled((sign, 1, 1)) for each in solids]),
            np.multiply(centre, (sign, 1, 1)),
            radius,
            swivels,
        )
        for side, sign in (("Left", 1), ("Right", -1))
    ]


def _suitcase(height: float, colour: tuple[float, float, float]) -> Chassis:
    shell, top = Material("PLASTIC", colour, 0.35), 0.56 * height + 0.04
    tall = min(0.58, top - 0.25)
    middle, lid = 0.035 + tall / 2, 0.035 + tall
    solids = [
        box((0, 0.095, middle), (0.39, 0.23, tall), shell, 0.045),
        box((0, 0.115, middle), (0.394, 0.016, tall + 0.004), _CANVAS, 0.008).scaled((0.9, 1, 1)),
        box((0, 0.115, middle), (0.394, 0.016, tall - 0.06), _CANVAS, 0.008),
        *(
            box((x, 0.2, middle), (0.03, 0.032, tall - 0.12), shell, 0.012)
            for x in np.arange(-2, 3) * 0.062
        ),
        _hoop([(0.06, 0.075, lid - 0.005), (0.05, 0.075, lid + 0.028)], 0.008, _BLACK, 0.02),
        _hoop([(0.07, -0.012, top - 0.06), (0.07, -0.012, top)], BAR, _BLACK, 0.025),
        *_both(
            pipe([(0.07, -0.012, 0.1), (0.07, -0.012, lid + 0.02)], 0.017, _BLACK),
            pipe([(0.07, -0.012, lid), (0.07, -0.012, top - 0.05)], 0.009, _STEEL),
            box((0.155, 0.015, 0.075), (0.06, 0.085, 0.085), _BLACK, 0.025),
            box((0.13, 0.175, 0.022), (0.04, 0.03, 0.044), _BLACK, 0.01),
        ),
    ]
    wheels = _spoked(0.04, 0.011, 3, 0.006, _GREY)
    wheels = _pair("Suitcase {} Wheel", wheels, (0.185, 0, 0.04), 0.04, False)
    return Chassis(PropModel("Suitcase", solids), wheels, np.array([0, -0.012, top]))


def _pram(height: float, colour: tuple[float, float, float]) -> Chassis:
    cloth, top, y = Material("CLOTH", colour, 0.9), 0.3 + 0.42 * height, -HANDLE_AHEAD
    around = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    x, along = (np.sign(each) * abs(each) ** 0.55 for each in (np.cos(around), np.sin(around)))
    # Up the outside of the cot, over its rim, and down to the blanket.
    rings = [(0.01, 0.56), (0.8, 0.56), (0.9, 0.58), (0.97, 0.7), (1, 0.79), (0.98, 0.805)]
    rings += [(0.94, 0.79), (0.92, 0.73), (0.6, 0.75), (0.01, 0.76)]
    cot = np.array(
        [vectors(0.205 * w * x, -0.96 + 0.38 * w**0.5 * along * (w > 0.1), z) for w, z in rings]
    )
    across = np.linspace(0, np.pi, 15)
    bow = vectors(
        0.212 * np.sign(np.cos(across)) * abs(np.cos(across)) ** 0.6, 0.0, np.sin(across) ** 0.6
    )
    folds = np.linspace(-0.2, np.pi / 2, 9)[:, None]
    spans = (0.33 - 0.012 * (np.arange(9) % 2))[:, None] * bow[:, 2]
    hood = vectors(bow[:, 0], -1.015 - spans * np.sin(folds), 0.78 + spans * np.cos(folds))
    solids = [
        sheet(cot[:7], cloth, True),
        sheet(cot[6:], _LINEN, True),
        sheet(hood[::-1], cloth),
        *(pipe(rib, 0.006, _BLACK if k == 0 else cloth, 6) for k, rib in enumerate(hood[::2])),
        _hoop([(0.225, y - 0.09, top - 0.075), (0.225, y, top)], BAR, _BLACK, 0.04),
        pipe([(-0.25, -0.76, 0.14), (0.25, -0.76, 0.14)], 0.008, _STEEL),
        _hoop([(0.19, -1.16, 0.23), (0.17, -1.2, 0.23)], 0.011, _STEEL, 0.02),
        box((0, -0.94, 0.25), (0.34, 0.36, 0.11), _CANVAS, 0.035),
        *_both(
            pipe(
                bent(
                    [(0.225, y - 0.08, top - 0.067), (0.225, -0.88, 0.58), (0.19, -1.17, 0.22)], 0.1
                ),
                0.012,
                _STEEL,
            ),
            pipe([(0.225, -0.88, 0.58), (0.215, -0.76, 0.14)], 0.012, _STEEL),
            pipe([(0.19, -0.88, 0.58), (0.243, -0.88, 0.58)], 0.032, _BLACK, 14),
            pipe([(0.19, -1.17, 0.24), (0.19, -1.17, 0.09)], 0.009, _BLACK),
        ),
    ]
    rear = _spoked(0.14, 0.018, 5, 0.007, _GREY)
    wheels = _pair("Pram {} Wheel", rear, (0.26, -0.76, 0.14), 0.14, False)
    wheels += _pair("Pram {} Caster", _caster(0.09), (0.19, -1.17, 0.09), 0.09, True)
    return Chassis(PropModel("Pram", solids), wheels, np.array([0.15, y, top]), (-0.76, -1.17))


def _trolley(height: float, colour: tuple[float, float, float]) -> Chassis:
    plastic, top, y = Material("PLASTIC", colour, 0.35), 0.55 + 0.27 * height, -HANDLE_AHEAD
    # The basket's left side: low and high, at the back and at the front.
    side = np.array(
        [[(0.22, -0.62, 0.5), (0.26, -0.52, 0.95)], [(0.16, -1.26, 0.56), (0.19, -1.33, 0.91)]]
    )
    ends, flip = side.reshape(4, 3), np.array([-1, 1, 1])
    wires = [
        [high, low, low * flip, high * flip] for low, high in np.linspace(side[0], side[1], 17)
    ]
    wires += [ends[[1, 0, 2, 3]] * (share, 1, 1) for share in np.linspace(-0.8, 0.8, 9)]
    solids = [pipe(bent(line, 0.015), 0.0024, _STEEL, 4) for line in wires]
    for share in (0.0, 0.33, 0.66, 1.0):
        back, front = side[:, 0] + share * (side[:, 1] - side[:, 0])
        loop = [back * (0, 1, 1), back, front, front * flip, back * flip, back * (0, 1, 1)]
        solids.append(pipe(bent(loop, 0.02), 0.006 if share == 1 else 0.003, _STEEL, 6))
    solids += [
        _hoop([(0.25, -0.68, 0.15), (0.16, -1.27, 0.15)], 0.012, _STEEL),
        pipe([(-0.25, y, top), (0.25, y, top)], BAR, plastic),
        pipe([(-0.24, -0.74, 0.15), (0.24, -0.74, 0.15)], 0.008, _STEEL),
        box((0, -0.545, 0.84), (0.3, 0.012, 0.14), plastic),
        *_both(
            pipe(
                bent(
                    [
                        (0.25, -0.68, 0.15),
                        (0.235, -0.62, 0.5),
                        (0.26, -0.52, 0.95),
                        (0.255, y, top),
                    ],
                    0.06,
                ),
                0.012,
                _STEEL,
            ),
            pipe([(0.232, -0.62, 0.49), (0.18, -1.05, 0.53)], 0.008, _STEEL),
            box((0.255, y, top), (0.035, 0.05, 0.045), plastic, 0.012),
            box((0.185, -1.322, 0.91), (0.04, 0.04, 0.045), plastic, 0.012),
            pipe([(0.245, -0.71, 0.15), (0.245, -0.71, 0.06)], 0.009, _STEEL),
            pipe([(0.168, -1.21, 0.15), (0.168, -1.21, 0.06)], 0.009, _STEEL),
        ),
    ]
    wheels = _pair("Trolley Rear {} Caster", _caster(0.06), (0.245, -0.71, 0.06), 0.06, True)
    wheels += _pair("Trolley Front {} Caster", _caster(0.06), (0.168, -1.21, 0.06), 0.06, True)
    return Chassis(PropModel("Trolley", solids), wheels, np.array([0.16, y, top]), (-0.71, -1.21))


def _cane(length: float) -> Chassis:
    wood, tip = Material("PLASTIC", (0.09, 0.035, 0.015), 0.3), np.array([0, -0.055, -length])
    handle = [(0, -0.055, -0.06), (0, -0.062, 0.004), (0, 0.045, 0), (0, 0.07, -0.02)]
    foot = [(0, 0), (0.017, 0), (0.018, 0.008), (0.012, 0.045), (0, 0.045)]
    solids = [
        pipe(bent(handle, 0.03), 0.0125, wood),
        pipe([0.98 * tip, handle[0]], 0.0095, wood),
        pipe([(0, -0.055, -0.075), handle[0]], 0.0125, Material("METAL", (0.8, 0.6, 0.25), 0.3)),
        lathe(foot, _RUBBER, 12).moved(tip),
    ]
    return Chassis(PropModel("Cane", solids), (), tip)


def _wheelchair(size: float, colour: tuple[float, float, float]) -> Chassis:
    paint = Material("METAL", colour, 0.35)
    frame = [(0.215, 0.15, 0.44), (0.215, -0.37, 0.44), (0.16, -0.44, 0.1), (0.15, -0.46, 0.085)]
    solids = [
        box((0, -0.105, 0.47), (0.42, 0.45, 0.06), _CANVAS, 0.025),
        box((0, 0, 0.2), (0.42, 0.035, 0.34), _CANVAS, 0.016).moved(
            (0, 0.155, 0.5), about(X, -0.12)
        ),
        box((0, -0.52, 0.082), (0.31, 0.17, 0.014), _BLACK, 0.006),
        pipe([(-0.27, 0.03, 0.305), (0.27, 0.03, 0.305)], 0.012, _BLACK),
        *_both(
            pipe(bent(frame, 0.07), 0.0135, paint),
            pipe(
                bent(
                    [
                        (0.215, 0.03, 0.305),
                        (0.215, 0.15, 0.44),
                        (0.215, 0.205, 0.92),
                        (0.215, 0.27, 0.92),
                    ],
                    0.04,
                ),
                0.0125,
                paint,
            ),
            pipe([(0.215, 0.24, 0.92), (0.215, 0.29, 0.92)], 0.016, _RUBBER),
            pipe(
                bent([(0.215, 0.03, 0.305), (0.2, -0.2, 0.2), (0.18, -0.415, 0.2)], 0.1),
                0.011,
                paint,
            ),
            pipe(
                bent([(0.19, -0.34, 0.2), (0.235, -0.37, 0.19), (0.235, -0.37, 0.065)], 0.02),
                0.01,
                _BLACK,
            ),
            box((0.235, 0.0, 0.55), (0.008, 0.28, 0.17), _BLACK, 0.004),
        ),
    ]
    wheel = [*_spoked(0.305, 0.013, 24, 0.0014, _STEEL), _ring(0.265, 0.009, _STEEL, 0.04)]
    stud = pipe([(0, 0, 0.275), (0.04, 0, 0.265)], 0.004, _STEEL, 5)
    wheel += [stud.moved(turn=about(X, k * np.pi / 3)) for k in range(6)]
    # A child's is smaller, and a tall person's is no wider.
    factors = np.array([min(size, 1.0), size, size])
    solids, wheel, caster = (
        [s.scaled(factors) for s in each] for each in (solids, wheel, _caster(0.065))
    )
    hub, front = factors * (0.28, 0.03, 0.305), factors * (0.235, -0.37, 0.065)
    wheels = _pair("Wheelchair {} Wheel", wheel, hub, hub[2], False)
    wheels += _pair("Wheelchair {} Caster", caster, front, front[2], True)
    rim = (0.32 * factors[0], hub[1], hub[2], 0.265 * size)
    seat = np.array([0, 0, 0.5 * size])
    return Chassis(PropModel("Wheelchair", solids), wheels, seat, (hub[1], front[1]), rim)


def chassis_of(kind: AidKind, physique: Physique, agent_id: int) -> Chassis:
    """To this person's measure, in a colour of their own."""
    height, colours = physique.skeleton.height, _MUTED if kind == AidKind.PRAM else _BRIGHT
    colour = colours[random_stream(agent_id, "aid").integers(len(colours))]
    if kind == AidKind.CANE:
        return _cane(0.485 * height)
    if kind == AidKind.WHEELCHAIR:
        return _wheelchair(float(np.clip(physique.size, 0.5, 1.08)), colour)
    if kind == AidKind.TROLLEY:
        return _trolley(height, _BRIGHT[1])
    return (_suitcase if kind == AidKind.SUITCASE else _pram)(height, colour)
