"""Bags and the phone, skinned to whatever carries them."""

from collections.abc import Callable

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ...motion.skeleton import INDEX, Skeleton
from ..look import Carries
from ..palettes import Paint
from .fitting import Fitting
from .limbs import into_bind_pose
from .surface import SkinnedMesh, both_sides, bound_to, curve, joined, mirrored, rounded, swept

# From the wrist of the hanging left arm: a case's handle, and the middle of a phone.
HANDLE = curve(
    [(-0.02, y, z) for y, z in ((-0.065, -0.16), (-0.08, -0.075), (0.08, -0.075), (0.065, -0.16))],
    9,
)
PALM = np.array([-0.026, -0.022, -0.098])


def _box(
    fitting: Fitting,
    centre: object,
    radii: tuple[float, float, float],
    paint: Paint,
    joint: str,
    squareness: float = 0.7,
) -> SkinnedMesh:
    sides = 8 if fitting.trunk.look.light else 16
    return rounded(
        np.asarray(centre), radii, paint, bound_to(joint), squareness=squareness, sides=sides
    )


def _backpack(fitting: Fitting) -> SkinnedMesh:
    trunk = fitting.trunk
    tall = float(trunk.level(0.36) - trunk.level(0))
    back = trunk.outline(np.array(0.7), 0.01, np.array(np.pi))[1]
    centre = vectors(0, back + 0.05, trunk.level(0.58))
    bag = _box(fitting, centre, (0.135, 0.072, tall), Paint.ACCENT, "chest", 0.5)
    pocket = _box(
        fitting,
        centre + np.array([0, 0.06, -0.07]),
        (0.098, 0.034, 0.08),
        Paint.LEATHER,
        "chest",
        0.6,
    )
    rays = backpack_strap(trunk.level, 9 if trunk.look.light else 19)
    return joined([bag, pocket, both_sides(fitting.band(*rays, 0.042, Paint.LEATHER))])


def backpack_strap(level: Callable[[Array], Array], count: int) -> tuple[Array, Array]:
    """Rays from inside the trunk: from low on the left ribs, up the chest, over the shoulder."""
    guide = curve(
        [
            (0.17, -0.02, 0.42),
            (0.13, -0.17, 0.45),
            (0.09, -0.2, 0.95),
            (0.11, 0.0, 1.25),
            (0.08, 0.13, 0.82),
        ],
        count,
    )
    guide[:, 2] = level(guide[:, 2])
    inside = vectors(0.07, 0.01, np.minimum(guide[:, 2], level(np.array(0.8))))
    return inside, guide - inside


def _shoulder_bag(fitting: Fitting) -> SkinnedMesh:
    """It rides behind the left hip, clear of the swinging arm, on a strap across the body."""
    trunk = fitting.trunk
    hip = trunk.outline(np.array(0.08), 0.04, np.array(2.68))
    bag = joined(
        [
            _box(fitting, (0, 0, 0), (0.105, 0.036, 0.088), Paint.LEATHER, "hips"),
            _box(fitting, (0, 0.008, 0.036), (0.109, 0.037, 0.056), Paint.LEATHER, "hips"),
            _box(fitting, (0, 0.044, -0.014), (0.012, 0.005, 0.014), Paint.INNER, "hips"),
        ]
    )
    cos, sin = np.cos(0.38), np.sin(0.38)
    bag = bag.at(bag.points @ np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)]) + hip)

    rays = shoulder_strap(trunk.level, 9 if trunk.look.light else 21)
    return joined([bag, fitting.band(*rays, 0.028, Paint.LEATHER)])


def shoulder_strap(level: Callable[[Array], Array], count: int) -> tuple[Array, Array]:
    """Rays from inside the trunk: from the left hip, over the right shoulder, down the back."""
    over = (-0.1, 0.015, 1.02)
    front = [(0.14, 0.1, 0.16), (0.24, -0.02, 0.2), (0.1, -0.22, 0.45), (-0.1, -0.14, 1.0), over]
    back = [over, (-0.1, 0.15, 1.0), (-0.02, 0.13, 0.55), (0.03, 0.12, 0.16)]
    guide = np.concatenate([curve(front, count), curve(back, count * 2 // 3)[1:]])
    inside = vectors(0.45 * guide[:, 0], 0.015, level(np.minimum(guide[:, 2], 0.82)))
    guide[:, 2] = level(guide[:, 2])
    return inside, guide - inside


def in_left_hand(skeleton: Skeleton, parts: list[SkinnedMesh]) -> SkinnedMesh:
    """The parts are placed from the wrist of the hanging arm."""
    whole = joined(parts)
    return whole.at(into_bind_pose(skeleton, whole.points + skeleton.joints[INDEX["left_hand"]]))


def _briefcase(fitting: Fitting) -> SkinnedMesh:
    handle = swept(HANDLE, 0.006, 0.008, (1, 0, 0), Paint.DARK, bound_to("left_hand"))
    case = _box(fitting, (-0.02, 0, -0.29), (0.036, 0.19, 0.14), Paint.LEATHER, "left_hand", 0.85)
    flap = _box(fitting, (-0.02, 0, -0.21), (0.04, 0.193, 0.063), Paint.LEATHER, "left_hand", 0.85)
    return in_left_hand(fitting.trunk.skeleton, [handle, case, flap])


def _phone(fitting: Fitting) -> SkinnedMesh:
    body = _box(fitting, PALM, (0.0045, 0.068, 0.034), Paint.DARK, "left_hand", 0.88)
    screen = _box(
        fitting, (-0.0295, -0.022, -0.098), (0.0015, 0.063, 0.031), Paint.SCREEN, "left_hand", 0.92
    )
    return mirrored(in_left_hand(fitting.trunk.skeleton, [body, screen]))


def belongings(fitting: Fitting) -> list[SkinnedMesh]:
    make = {
        Carries.BACKPACK: _backpack,
        Carries.SHOULDER_BAG: _shoulder_bag,
        Carries.BRIEFCASE: _briefcase,
        Carries.PHONE: _phone,
    }.get(fitting.trunk.look.carries)
    return [make(fitting)] if make else []
