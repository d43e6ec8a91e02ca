"""Choosing a velocity that keeps clear of where a car or a character is going to be.

Each is taken to keep its velocity. Of a fan of directions and paces, an agent takes the one nearest
to what it wants, counting against each how soon and how deeply it would end up in the way.
"""

import numpy as np

from ...arrays import Array, Record
from ...kernels import kernel, lean_kernel
from ...navigation.queries import UNTIMED, walk_line
from ...navigation.surface import Surface

HORIZON = 4.0  # seconds
# A box on the ground: its middle, the unit direction of its travel, its size, and m/s.
_FIELDS = ("x", "y", "way_x", "way_y", "half_length", "half_width", "speed", "bottom", "top")
PASSER = np.dtype([(name, np.float64) for name in _FIELDS])

_NOTICED = 2.5  # seconds off, at which a thing that was not seen is heard or felt
_TURNS = (0.0, 0.08, 0.16, 0.25, 0.35, 0.46, 0.58, 0.72, 0.9, 1.2, 1.57, 2.2, 3.14)  # either way
_PACES = (1.0, 0.75, 0.5, 0.25, 0.0, 1.35, 1.9)
_LAG = 0.3  # seconds that a change of velocity takes
_STROLL = 1.2  # m/s at which someone who stood steps aside
# Costs, beside that of 1 m/s of pace lost: of a square radian, so that a slight veer beats braking
# and a wide one does not; of 1 m/s gained; and of 1 m/s changed from the present velocity.
_VEERING, _HURRYING, _WAVERING = 1.4, 1.8, 0.5


@lean_kernel
def _slab(at: float, rate: float, low: float, high: float) -> tuple[float, float]:
    """From when to when a moving point is between two bounds."""
    if abs(rate) < 1e-9:
        return (0.0, HORIZON) if low < at < high else (HORIZON, 0.0)
    first, second = (low - at) / rate, (high - at) / rate
    return min(first, second), max(first, second)


@lean_kernel
def _danger(passer: Record, x: float, y: float, vx: float, vy: float, radius: float) -> float:
    """Of being hit, and less so of coming close or of cutting in just ahead of it."""
    way_x, way_y, speed = passer["way_x"], passer["way_y"], passer["speed"]
    dx, dy = x - passer["x"], y - passer["y"]
    along, aside = dx * way_x + dy * way_y, dy * way_x - dx * way_y
    closing, crossing = vx * way_x + vy * way_y - speed, vy * way_x - vx * way_y
    danger = 0.0
    for roomy in range(2):
        margin = radius + 0.2 + roomy * min(0.12 + 0.08 * speed, 0.8)
        length, width = passer["half_length"] + margin, passer["half_width"] + margin
        haste = max(speed - 1.5, 0.0)
        ahead, behind = (1.5, 0.5) if roomy else (0.3, 0.15)  # seconds
        back, front = -length - behind * haste, length + ahead * haste
        first, last = _slab(along, closing, back, front)
        enters, leaves = _slab(aside, crossing, -width, width)
        first, last = max(first, enters, 0.0), min(last, leaves, HORIZON)
        if first < last:
            middle = (first + last) / 2
            there, depth = along + closing * middle, width - abs(aside + crossing * middle)
            # Grazing the margin costs little, or it would be fled as if it were the thing itself.
            graze = min(min(depth, there - back, front - there) / (0.3 if roomy else 0.1), 1.0)
            weight = (2.5 if roomy else 10.0) * graze * (graze if roomy else 1.0)
            danger += weight * (1 - first / HORIZON) * (1 + depth / width + last - first)
    return danger


@lean_kernel
def _matters(passer: Record, here: Array, height: float, step: float, known: bool) -> bool:
    if passer["bottom"] > here[2] + height or passer["top"] < here[2] + step:
        return False
    away = np.hypot(here[0] - passer["x"], here[1] - passer["y"]) - passer["half_length"]
    return known or away < 0.5 + _NOTICED * passer["speed"]


@kernel
def dodge(
    surface: Surface,
    regions: Array,
    bodies: tuple[Array, Array, Array],
    wanted: Array,
    passers: Array,
    known: Array,
) -> Array:
    """(n, 2) velocities. `bodies` is positions, velocities and heights; `known` is (passers, n)."""
    position, velocity, height = bodies
    chosen, heeded = wanted.copy(), np.empty(len(passers), np.int64)
    for i in range(len(wanted)):
        x, y, want_x, want_y = position[i, 0], position[i, 1], wanted[i, 0], wanted[i, 1]
        count, danger = 0, 0.0
        for k in range(len(passers)):
            if _matters(passers[k], position[i], height[i], surface.step, known[k, i]):
                heeded[count] = k
                count += 1
                danger += _danger(passers[k], x, y, want_x, want_y, surface.radius)
        if danger == 0 or regions[i] < 0:
            continue
        speed, bearing = np.hypot(want_x, want_y), np.arctan2(want_y, want_x)
        best = danger + _WAVERING * np.hypot(want_x - velocity[i, 0], want_y - velocity[i, 1])
        for option in range(2 * len(_TURNS) * len(_PACES)):
            turn = _TURNS[option // 2 % len(_TURNS)] * (option % 2 * 2 - 1)
            pace = _PACES[option // 2 // len(_TURNS)] * (speed if speed > 0.6 else _STROLL)
            vx, vy = pace * np.cos(bearing + turn), pace * np.sin(bearing + turn)
            cost = max(speed - pace, _HURRYING * (pace - speed))
            cost += _VEERING * min(turn * turn, 1.5) * min(speed, pace, 1.0)
            cost += _WAVERING * np.hypot(vx - velocity[i, 0], vy - velocity[i, 1])
            if cost >= best:
                continue
            from_x, from_y = x + _LAG * (velocity[i, 0] - vx), y + _LAG * (velocity[i, 1] - vy)
            for k in heeded[:count]:
                cost += _danger(passers[k], from_x, from_y, vx, vy, surface.radius)
            if (
                cost < best
                and walk_line(surface, regions[i], x, y, vx / 2, vy / 2, UNTIMED)[1] == 1
            ):
                best, chosen[i, 0], chosen[i, 1] = cost, vx, vy
    return chosen
