"""Measure a character: the part of the body that a point is on, its width, and its file's unit."""

from enum import IntEnum

import numpy as np

from ...arrays import Array
from ...geometry import length, unit
from ...motion.pose import FEET, HANDS, LOWER_ARMS, LOWER_LEGS, TOES, UPPER_ARMS, UPPER_LEGS
from ...motion.rigs.fitting import Fit
from ...motion.skeleton import INDEX, REFERENCE_HEIGHT

_MOST_POINTS = 8000
_WITH_ARMS = 1.25  # a body's breadth, against the width that the simulation gives it
_LIKELY = (0.8, 2.6)  # metres
# What a file's heights may be in. The last three are from an exporter that converted twice.
_UNITS = {
    "centimetres": 0.01,
    "inches": 0.0254,
    "millimetres": 0.001,
    "decimetres": 0.1,
    "feet": 0.3048,
    "inches read as centimetres": 2.54,
    "decimetres read as centimetres": 10.0,
    "metres read as centimetres": 100.0,
}


class Zone(IntEnum):
    HEAD = 0
    TRUNK = 1
    ARM = 2
    HAND = 3
    LEG = 4
    FOOT = 5


def zones_of(fit: Fit, points: Array) -> tuple[Array, Array]:
    """The `Zone` of each of (n, 3) points at rest, and its metres from the nearest bone."""
    at = fit.pivots
    hips, neck = at[list(UPPER_LEGS)].mean(axis=0), at[INDEX["neck"]]
    crown = np.array([*at[INDEX["head"], :2], max(points[:, 2].max(), neck[2])])
    bones = [(Zone.HEAD, neck, crown)]
    for side in range(2):
        shoulder, elbow, wrist = (at[each[side]] for each in (UPPER_ARMS, LOWER_ARMS, HANDS))
        hip, knee, ankle, toes = (at[each[side]] for each in (UPPER_LEGS, LOWER_LEGS, FEET, TOES))
        fingertips = wrist + 0.35 * fit.physique.arm * unit(wrist - elbow)
        # Two lines down the trunk, so that its sides are not taken for the arms.
        bones += [(Zone.TRUNK, hip + 0.2 * (neck - hips), (shoulder + neck) / 2)]
        bones += [(Zone.ARM, shoulder, elbow), (Zone.ARM, elbow, wrist)]
        bones += [(Zone.HAND, wrist, fingertips), (Zone.FOOT, ankle, toes)]
        bones += [(Zone.LEG, hip, knee), (Zone.LEG, knee, ankle)]
    gaps = []
    for _, start, end in bones:
        offsets, way = points - start, end - start
        along = np.clip(offsets @ way / (way @ way + 1e-12), 0, 1)
        gaps.append(length(offsets - along[:, None] * way))
    return np.array([bone[0] for bone in bones])[np.argmin(gaps, axis=0)], np.min(gaps, axis=0)


def width_of(fit: Fit) -> float:
    """Metres of room that it needs with its arms hanging, however they rest. 0 with no mesh."""
    if not len(skin := fit.rig.skin):
        return 0.0
    points = fit.in_body(skin[:: len(skin) // _MOST_POINTS + 1])
    (zones, gaps), at = zones_of(fit, points), fit.pivots
    shoulders = length(at[UPPER_ARMS[0]] - at[UPPER_ARMS[1]]) / 2
    sleeves = np.percentile(np.append(gaps[zones == Zone.ARM], 0.0), 80)
    # A belly, a skirt, a rucksack or a hat may stand out further. Feet may merely rest apart.
    trunk = ~np.isin(zones, (Zone.ARM, Zone.HAND)) & (points[:, 2] > at[LOWER_LEGS[0], 2])
    out = length((points[trunk] - at[list(UPPER_LEGS)].mean(axis=0))[:, :2])
    return 2 * float(max(shoulders + sleeves, np.percentile(np.append(out, 0.0), 99))) / _WITH_ARMS


def likely_scale(height: float) -> tuple[float, str]:
    """The factor that makes someone of this height life-size, and a note of it, or none."""
    if _LIKELY[0] <= height <= _LIKELY[1]:
        return 1.0, ""
    name, factor = min(_UNITS.items(), key=lambda each: abs(np.log(each[1] * height / 1.6)))
    if _LIKELY[0] <= height * factor <= _LIKELY[1]:
        return factor, f"Scaled from {name}."
    return REFERENCE_HEIGHT / height, f"It was {height:.3g} m tall, so it was given a usual height."
