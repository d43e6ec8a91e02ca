"""The path probe: the route between two points, or where it breaks."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length_of
from .routes import Router
from .search import IN_REGION


class Probe(NamedTuple):
    message: str
    ways: list[Array]  # (n, 3) each: the route, or how far each end gets
    gap: Array | None = None  # (2, 3): the two sides of the break


def probe(router: Router, start: Array, goal: Array) -> Probe:
    ends = router.ends(start, goal)
    if ends is None:
        which = "start" if router.ends(start, start) is None else "goal"
        return Probe(f"The {which} is off the ground.", [], np.array([start, goal]))
    path = router.path(start, goal)
    if path is not None:
        return Probe(f"The route is {length_of(path):.1f} m long.", [path])
    parts = router.surface.part[ends[:, IN_REGION].astype(int)]
    if parts[0] == parts[1]:
        way = router.nearest_approach(ends)
        gap = np.array([way[-1], ends[1, :3]])
        return Probe("No route: one-way paint or an escalator bars the way.", [way], gap)
    gap = _narrowest_gap(router, parts, ends[:, :3].mean(axis=0))
    ways = [router.path(end[:3], side) for end, side in zip(ends, gap, strict=True)]
    width, rise = np.linalg.norm((gap[1] - gap[0])[:2]), abs(gap[1, 2] - gap[0, 2])
    step = f" and {rise:.2f} m in height" if rise > router.surface.step else ""
    message = f"No route: the ground breaks for {width:.2f} m{step} at the red line."
    return Probe(message, [way for way in ways if way is not None], gap)


def _narrowest_gap(router: Router, parts: Array, between: Array) -> Array:
    """(2, 3): where two parts come closest; of equal places, the one nearest a point."""
    surface = router.surface
    boxes = []
    for part in parts:
        regions = surface.regions[surface.part == part]
        corners = [regions[name] for name in ("x0", "y0", "z", "x1", "y1", "top")]
        boxes.append(np.stack(corners, axis=1).reshape(-1, 2, 3))
    # Of a large part, only what lies nearest the other one.
    for side in (0, 1):
        low, high = boxes[1 - side][:, 0].min(axis=0), boxes[1 - side][:, 1].max(axis=0)
        apart = np.maximum(np.maximum(low - boxes[side][:, 1], boxes[side][:, 0] - high), 0)
        order = np.linalg.norm(apart, axis=1) + 1e-3 * np.linalg.norm(
            boxes[side][:, 0] - between, axis=1
        )
        boxes[side] = boxes[side][np.argsort(order)[:1200]]
    one, two = boxes[0][:, None], boxes[1][None]
    shared = np.maximum(one[:, :, 0], two[:, :, 0]), np.minimum(one[:, :, 1], two[:, :, 1])
    meeting = np.clip(between, np.minimum(*shared), np.maximum(*shared))
    sides = np.stack([np.clip(meeting, box[:, :, 0], box[:, :, 1]) for box in (one, two)], axis=2)
    sides = sides.reshape(-1, 2, 3)
    widths = np.linalg.norm(sides[:, 0] - sides[:, 1], axis=1)
    return sides[np.argmin(widths + 1e-3 * np.linalg.norm(sides[:, 0] - between, axis=1))]
