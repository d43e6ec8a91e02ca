"""A backpack, a shoulder bag, a briefcase or a phone, fitted over the clothes."""

from dataclasses import replace

import numpy as np

from ....arrays import Array
from ....geometry import turned, unit, vectors
from ...generated import belongings
from ...generated.surface import (
    SkinnedMesh,
    both_sides,
    bound_to,
    curve,
    joined,
    mirrored,
    squared,
    swept,
    tube,
)
from ...look import Carries, Detail, Look
from ...model import Piece
from .laying import Outside
from .panels import Slot, piece_of


def _case(
    look: Look,
    centre: tuple[float, float, float],
    radii: tuple[float, float, float],
    slot: Slot,
    squareness: float = 0.7,
    soft: float = 0.5,
) -> SkinnedMesh:
    """A front and a back, sewn with piping to a gusset. `soft` is how far they bulge."""
    sides = {Detail.FULL: 40, Detail.LIGHT: 12, Detail.FAR: 8}[look.detail]
    around = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    x, z = squared(np.array([np.sin(around), np.cos(around)]), squareness)
    half = [(0.05, 1), (0.5, 1 - 0.12 * soft), (0.85, 1 - 0.5 * soft), (0.97, 0.97 - 0.75 * soft)]
    half = [(0.7, 1), (1, 0.9 - 0.75 * soft)] if look.light else [*half, (1, 0.9 - 0.75 * soft)]
    size, depth = np.array([*((s, -d) for s, d in half), *half[::-1]]).T[..., None]
    rings = vectors(size * x, depth, size * z) * radii + centre
    parts = [tube(rings, slot, caps=(True, True))]
    if not look.light and radii[1] > 0.01:
        for seam in rings[[len(half) - 2, len(half) + 1]]:
            loop = np.concatenate([seam, seam[:1]])
            parts.append(swept(loop, 0.0022, 0.0022, (0, 1, 0), Slot.LINING, sides=4))
    return joined(parts)


def _carried_by(joint: str, parts: list[SkinnedMesh]) -> SkinnedMesh:
    whole = joined(parts)
    return replace(whole, weights=np.tile(bound_to(joint), (len(whole.points), 1)))


def _strap(outside: Outside, rays: tuple[Array, Array], width: float, end: Array) -> SkinnedMesh:
    """Pulled taut over the cloth that these rays find, and ending at a bag."""
    origins, directions = rays
    path, weights = outside.cast(origins, directions, 0.016 if outside.figure.look.light else 0.005)
    ways = unit(directions)
    for _ in range(len(path) // 3):
        slack = np.sum(((path[:-2] + path[2:]) / 2 - path[1:-1]) * ways[1:-1], 1, keepdims=True)
        path[1:-1] += np.maximum(slack, 0) * ways[1:-1]
    path[[0, -1]] = end
    # It lies flat on the cloth, which the rays do not meet squarely.
    beside = unit(np.cross(ways, np.gradient(path, axis=0))) * width / 2
    one, other = (outside.cast(origins + side * beside, directions, 0)[0] for side in (1, -1))
    tilt = np.clip(np.sum((one - other) * ways, 1, keepdims=True) / width, -1, 1)
    normals = unit(ways - tilt * unit(beside))
    sides = 4 if outside.figure.look.light else 8
    return swept(path, width / 2, 0.003, normals, Slot.TRIM, weights[:, None], sides, 0.7)


def _backpack(outside: Outside) -> SkinnedMesh:
    figure, look = outside.figure, outside.figure.look
    tall = 0.19 + 0.03 * look.throw("bag size")
    wide, deep = 0.135 + 0.015 * look.throw("bag size"), 0.055 + 0.02 * look.throw("bag load")
    parts = [
        _case(look, (0, 0, 0), (wide, deep, tall), Slot.PLAIN, 0.5, 0.75),
        _case(look, (0, deep, -0.38 * tall), (0.78 * wide, 0.03, 0.45 * tall), Slot.PLAIN, 0.65),
    ]
    if not look.light:
        handle = curve([(-0.03, 0, 0), (-0.04, 0, 0.06), (0.04, 0, 0.06), (0.03, 0, 0)], 9)
        zip_ = vectors(np.linspace(-0.6, 0.6, 5) * wide, deep + 0.028, -0.16 * tall)
        parts += [
            swept(handle + np.array([0, -0.02, tall - 0.01]), 0.002, 0.008, (0, 1, 0), Slot.TRIM),
            swept(zip_, 0.003, 0.003, (0, 1, 0), Slot.FRAME, sides=4),
            _case(look, (0.05, deep + 0.033, -0.24 * tall), (0.004, 0.002, 0.015), Slot.METAL),
        ]
    bag = _carried_by("chest", parts)
    x, y, z = bag.points.T
    rise = z / tall
    # What is in it sinks to the bottom, and it leans on the shoulder blades.
    x, y = x * (1 - 0.1 * rise), (y + deep) * (1 - 0.22 * rise)
    middle = float(figure.level(0.87)) - tall
    shares = figure.share(vectors(0, 0, middle + tall * np.linspace(-0.8, 0.8, 5)))
    back = outside.facing(1, np.array([[0.0], [0.07]]), shares, -0.012)[0][..., 1].max(0)
    lean = float(np.clip(np.polyfit(np.linspace(-0.8, 0.8, 5), back, 1)[0], -0.02, 0.02))
    start = (back - lean * np.linspace(-0.8, 0.8, 5)).max()
    bag = bag.at(vectors(x, y + start + lean * rise, z + middle))
    ends = np.array([(0.8 * wide, 0.02 - lean, -0.7 * tall), (0.05, 0.02 + lean, 0.85 * tall)])
    rays = belongings.backpack_strap(figure.level, 10 if look.light else 25)
    strap = _strap(outside, rays, 0.042, ends + np.array([0, start, middle]))
    return joined([bag, both_sides(strap)])


def _satchel(look: Look, wide: float, deep: float, tall: float) -> list[SkinnedMesh]:
    """With a flap and a clasp towards +Y."""
    parts = [_case(look, (0, 0, 0), (wide, deep, tall), Slot.PLAIN, 0.8, 0.3)]
    if not look.light:
        flap = (wide + 0.001, 0.6 * deep, 0.6 * tall)
        parts.append(_case(look, (0, 0.5 * deep, 0.42 * tall), flap, Slot.PLAIN, 0.8, 0.12))
        for x in (-0.55 * wide, 0.55 * wide) if wide > 0.13 else (0,):
            parts.append(
                _case(look, (x, 1.1 * deep, -0.16 * tall), (0.01, 0.003, 0.014), Slot.METAL)
            )
    return parts


def _shoulder_bag(outside: Outside) -> SkinnedMesh:
    """It rides behind the left hip, clear of the swinging arm, on a strap across the body."""
    figure, look = outside.figure, outside.figure.look
    size = 0.5 * look.throw("bag size") + 0.6 * (1 - look.curves)
    wide, deep, tall = 0.1 + 0.05 * size, 0.03, 0.075 + 0.04 * size
    bag, way = _carried_by("hips", _satchel(look, wide, deep, tall)), np.array([0.5, 0.866, 0])
    inside = vectors(0.01, figure.axis[1], figure.level(np.array([0.0, 0.1, 0.2])))
    hip = max(outside.cast(inside, way, deep - 0.004)[0], key=lambda point: point @ way)
    hip[2] = figure.level(0.22) - tall

    def placed(points: Array) -> Array:
        return turned(points, -np.pi / 6) + hip

    ends = placed(np.array([(0.95 * wide, 0, 0.7 * tall), (-0.8 * wide, 0, 0.9 * tall)]))
    rays = belongings.shoulder_strap(figure.level, 10 if look.light else 25)
    return joined([bag.at(placed(bag.points)), _strap(outside, rays, 0.022 + 0.016 * size, ends)])


def _briefcase(outside: Outside) -> SkinnedMesh:
    figure = outside.figure
    case = joined(_satchel(figure.look, 0.19, 0.036, 0.135))
    case = case.at(turned(case.points, -np.pi / 2) + np.array([-0.02, 0, -0.29]))
    handle = swept(belongings.HANDLE, 0.006, 0.008, (1, 0, 0), Slot.TRIM)
    return belongings.in_left_hand(figure.skeleton, [_carried_by("left_hand", [case, handle])])


def _phone(outside: Outside) -> SkinnedMesh:
    look = outside.figure.look
    body = _case(look, (0, 0, 0), (0.07, 0.004, 0.034), Slot.FRAME, 0.87, 0.1)
    screen = _case(look, (0, 0.0035, 0), (0.066, 0.001, 0.031), Slot.SCREEN, 0.9, 0)
    phone = _carried_by("left_hand", [body, screen])
    phone = phone.at(turned(phone.points, np.pi / 2) + belongings.PALM)
    return mirrored(belongings.in_left_hand(outside.figure.skeleton, [phone]))


def carried(outside: Outside) -> Piece:
    make = {
        Carries.BACKPACK: _backpack,
        Carries.SHOULDER_BAG: _shoulder_bag,
        Carries.BRIEFCASE: _briefcase,
        Carries.PHONE: _phone,
    }
    return piece_of(make[outside.figure.look.carries](outside))
