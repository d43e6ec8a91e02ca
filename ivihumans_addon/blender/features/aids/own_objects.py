"""Measure the author's own aid: its handle, its wheels and the room that it takes."""

from typing import Any, NamedTuple

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ....core.arrays import Array
from ....core.geometry import turned
from ....core.motion.aids.models import HANDLE_AHEAD, Chassis, Part
from ....core.motion.prop_models import PropModel
from ....core.navigation.footprints import WIDEST
from ....core.problems import AuthoringError
from ....core.world.aids import USUAL, AidKind
from ...pipeline.cast.made_props import Copies
from ...pipeline.rigs.solid_parts import SolidPart, corners_of, solid_parts

_FRONTS = ("-Y", "+X", "+Y", "-X")
_MARGIN = 0.05  # metres kept from walls
_STRIDE = 0.6  # metres from the root that a toe reaches
_LONGEST = 2.5
# Metres: how high the handle, or a wheelchair's seat, can be for someone to use it.
_HEIGHTS = dict.fromkeys(AidKind, (0.6, 1.4)) | {AidKind.WHEELCHAIR: (0.25, 0.75)}


class Measured(NamedTuple):
    chassis: Chassis
    radius: float
    length: float


def measure(obj: Any, kind: AidKind, front: str, scale: float) -> Measured:
    parts, noun = solid_parts(obj), kind.name.lower()
    if not len(corners_of(parts)):
        raise AuthoringError(f"'{obj.name}' has no faces, so it cannot be a {noun}.", obj)
    yaw = np.arctan2(*parts[0].matrix[1::-1, 0]) + _FRONTS.index(front) * np.pi / 2
    parts = [part._replace(points=turned(part.points * scale, -yaw)) for part in parts]
    points = np.concatenate([part.points for part in parts])
    low, high = points.min(axis=0), points.max(axis=0)
    hubs = _hubs(parts, low[2]) if kind != AidKind.CANE else {}
    origin, grip, rim = _handle(kind, parts, points, hubs)
    least, most = _HEIGHTS[kind]
    if not least <= abs(grip[2]) <= most:
        raise AuthoringError(
            f"The {'seat' if kind == AidKind.WHEELCHAIR else 'handle'} of '{obj.name}' is "
            f"{abs(grip[2]):.2f} m high, and a {noun}'s is {least} to {most} m. Scale it, and "
            "stand it upright.",
            obj,
        )
    radius, length = USUAL[kind][:2]
    if kind != AidKind.CANE:
        radius = np.ceil(((high - low)[0] / 2 + _MARGIN) / 0.02) * 0.02
    if kind not in (AidKind.CANE, AidKind.SUITCASE):
        x, y, _ = (points - origin).T
        length = max(float((-y - np.sqrt(np.maximum(radius**2 - x**2, 0))).max()) + _MARGIN, 0.2)
    if radius > WIDEST or length > _LONGEST:
        raise AuthoringError(
            f"'{obj.name}' is {(high - low)[0]:.1f} m wide and {(high - low)[1]:.1f} m long. A "
            f"{noun} is at most 1.3 m by 2.3 m: scale it, or choose another Front.",
            obj,
        )

    def model(name: str, rows: list[int], at: Array) -> PropModel:
        to_own = np.eye(4)
        to_own[:3, :3], to_own[:3, 3] = turned(np.eye(3), -yaw).T, -at / scale
        placed = [(parts[row].source, to_own @ parts[row].matrix) for row in rows]
        return PropModel(name, (), Copies(placed))

    name = kind.name.title()
    body = model(name, [row for row in range(len(parts)) if row not in hubs], origin)
    wheels = [
        Part(model(f"{name} Wheel {number}", [row], hub), hub - origin, float(hub[2] - low[2]))
        for number, (row, hub) in enumerate(hubs.items(), 1)
    ]
    along = [wheel.centre[1] for wheel in wheels]
    if np.ptp(along or [0]) < 0.1:
        along = [high[1] - origin[1] - 0.1, low[1] - origin[1] + 0.1]
    chassis = Chassis(body, wheels, grip, (max(along), min(along)), rim)
    return Measured(chassis, round(float(radius), 2), round(length, 2))


def _hubs(parts: list[SolidPart], floor: float) -> dict[int, Array]:
    """The middle of each part that is round from the side, and on the floor or on such an axle."""
    round_ones: dict[int, tuple[Array, float]] = {}
    for row, points in enumerate(part.points for part in parts):
        if len(points):
            middle, (_, long, tall) = (
                (points.min(axis=0) + points.max(axis=0)) / 2,
                np.ptp(points, axis=0),
            )
            furthest = np.hypot(*(points - middle)[:, 1:].T).max()
            if abs(long - tall) < 0.1 * tall and furthest < 0.55 * tall:
                round_ones[row] = middle, middle[2] - tall / 2 - floor
    axles = [middle[1:] for middle, above in round_ones.values() if above < 0.03]
    return {
        row: middle
        for row, (middle, _) in round_ones.items()
        if any(np.hypot(*(middle[1:] - axle)) < 0.015 for axle in axles)
    }


def _handle(
    kind: AidKind, parts: list[SolidPart], points: Array, hubs: dict[int, Array]
) -> tuple[Array, Array, tuple[float, float, float, float]]:
    """A `Chassis`' origin among these points, and its grip and its rim from there."""
    low, high = points.min(axis=0), points.max(axis=0)
    x, floor, rim = (low[0] + high[0]) / 2, low[2], (0.0, 0.0, 0.0, 0.0)

    def middle(chosen: Array) -> Array:
        return (points[chosen].min(axis=0) + points[chosen].max(axis=0)) / 2

    top, foot = middle(points[:, 2] > high[2] - 0.03), points[:, 2] < floor + 0.03
    if kind == AidKind.CANE:
        return top, middle(foot) * (1, 1, 0) + floor * np.eye(3)[2] - top, rim
    if kind == AidKind.SUITCASE:  # It tips over its foremost wheels.
        y = min((hub[1] for hub in hubs.values()), default=points[foot, 1].min())
        return np.array([x, y, floor]), top - (x, y, floor), rim
    if kind != AidKind.WHEELCHAIR:
        upper = points[:, 2] > floor + 0.65 * (high[2] - floor)
        bar = upper & (points[:, 1] > points[upper, 1].max() - 0.035)
        # Where nothing overhangs, it is pushed at arm's length, to leave room for the feet.
        overhang = middle(bar)[1] - points[points[:, 2] < floor + 0.4, 1].max()
        ahead = np.clip(_STRIDE - overhang, HANDLE_AHEAD, 0.56)
        origin = np.array([x, middle(bar)[1] + ahead, floor])
        apart = np.clip(0.32 * np.ptp(points[bar, 0]), 0.08, 0.22)
        return origin, np.array([apart, -ahead, middle(bar)[2] - floor]), rim
    usual = np.array([x, high[1] - 0.3, floor + 0.3])
    _, y, z = max(hubs.values(), key=lambda hub: hub[2], default=usual)
    corners = corners_of(parts).reshape(-1, 3)
    tree: Any = BVHTree.FromPolygons(
        corners.tolist(), np.arange(len(corners)).reshape(-1, 3).tolist()
    )
    seat = tree.ray_cast(Vector((x, y - 0.18, high[2] + 1)), Vector((0, 0, -1)))[0]
    rim = (float(high[0] - x - 0.01), 0.03, float(z - floor), 0.87 * float(z - floor))
    return np.array([x, y - 0.03, floor]), np.array([0, 0, seat.z - floor if seat else 0.0]), rim
