"""The cage of the hanging left hand, placed from its wrist."""

from functools import cache

import numpy as np

from ...geometry import interpolated, unit, vectors
from ...motion.skeleton import FINGERS, INDEX, REFERENCE_HEIGHT, finger_joints, skeleton_of
from ..palettes import Paint
from .surface import Ring, SkinnedMesh, along_chain, blend, bound_to, grown, joined

_FOUR_SIDED = 1.42  # how much wider a square cage is than the finger that it is subdivided to


@cache
def hand(plump: float, light: bool) -> tuple[Ring, SkinnedMesh]:
    """The ring at which the arm ends, and the hand.

    A ring's first five points cross the back of the hand, from the thumb's side.
    """
    across = np.array([-1, -0.5, 0, 0.5, 1, 1, 0.5, 0, -0.5, -1])
    thick = np.array([0.75, 1, 1.05, 1, 0.7, -0.8, -1, -0.85, -0.95, -0.8]) * plump
    drop, half_width, half_thickness = np.array(
        [(0.014, 0.028, 0.019), (0.055, 0.041, 0.018), (0.084, 0.042, 0.014), (0.102, 0.041, 0.012)]
    ).T[..., None]
    rings = vectors(
        half_thickness * thick,
        half_width * across,
        -drop * (1 - 0.07 * across**2 - 0.03 * across),
    )
    weights = np.tile(bound_to("left_hand"), (4, 10, 1))
    weights[0] = blend(weights[0], bound_to("left_lower_arm"), 0.2)
    knuckles = np.array([bound_to(f"left_{finger}_proximal") for finger in FINGERS[1:]])
    webs = (knuckles[[0, 0, 1, 2, 3]] + knuckles[[0, 1, 2, 3, 3]]) / 2
    weights[3] = blend(weights[3], np.concatenate([webs, webs[::-1]]), 0.55)
    ball = ([0, 1, 1, 0], [0, 0, 9, 9])
    weights[ball] = blend(weights[ball], bound_to("left_thumb_metacarpal"), 0.35)

    wrist = Ring(rings[0], weights[0])
    palm = grown(wrist, rings[1:], weights[1:], Paint.SKIN)
    parts = [palm.only(np.arange(len(palm.quads)) != 9)]  # the opening for the thumb
    thumb = ([1, 1, 0, 0], [0, 9, 9, 0])
    parts.append(_finger(light, "thumb", Ring(rings[thumb], weights[thumb]), 0.0115 * plump))
    for place, (finger, radius) in enumerate(zip(FINGERS[1:], (96, 98, 93, 84), strict=True)):
        corners = [place + 1, 8 - place, 9 - place, place]
        root = Ring(rings[3, corners], weights[3, corners])
        parts.append(_finger(light, finger, root, radius * 1e-4 * plump))
    return wrist, joined(parts)


def _finger(light: bool, finger: str, root: Ring, radius: float) -> SkinnedMesh:
    """The root's corners go: back of the hand, palm, palm, back; the last two nearer the thumb."""
    names = finger_joints("left", finger)
    rows = [INDEX[name] for name in names]
    skeleton = skeleton_of(REFERENCE_HEIGHT)
    line = np.vstack([skeleton.joints[rows], skeleton.tips[rows[-1]]])
    line -= skeleton.joints[INDEX["left_hand"]]
    where = np.array([0.55, 1.0, 1.45, 2.0, 2.7, 3.08])
    if finger == "thumb":
        where = where[1:]
    if light:
        where = np.array([1.0, 2.0, 3.2])
    line = np.vstack([line, 2 * line[3] - line[2]])
    centres = interpolated(where, np.arange(5), line)
    along = unit(line[3] - line[0])
    back = unit(np.array([1.0, 0, 0]) - along * along[0])
    side = np.cross(back, along)
    corners = np.array([back + side, side - back, -back - side, back - side]) / np.sqrt(2)
    radii = _FOUR_SIDED * radius * np.interp(where, (0.5, 2, 2.7, 3.1), (1.05, 0.93, 0.88, 0.66))
    if finger == "thumb":
        radii[0] *= 1.2
    weights = along_chain(where[:, None], names, ((0.65, 1.35), (1.6, 2.4)))
    return grown(root, centres[:, None] + radii[:, None, None] * corners, weights, Paint.SKIN, True)
