"""The left arm, hand and leg: cages of ten-sided sections that grow from the trunk."""

import numpy as np

from ...arrays import Array
from ..skeleton import BIND_ANGLES, FINGERS, INDEX, Skeleton, finger_joints, to_matrices
from .palettes import Paint
from .surface import Surface, along_chain, blend, bound_to, joined, tube, unit, vectors
from .tailoring import Stations, stations
from .trunk import Ring, Trunk

# Place along the limb; half the width and half the depth; the centre's shift out and back.
_ARM = np.array(
    [
        (0.32, 0.047, 0.052, 0.001, 0.0),
        (0.58, 0.042, 0.047, 0.0, 0.0),
        (0.85, 0.037, 0.039, 0.0, 0.001),
        (1.0, 0.036, 0.037, 0.0, 0.003),
        (1.16, 0.037, 0.040, 0.0, 0.001),
        (1.38, 0.034, 0.039, 0.0, 0.0),
        (1.7, 0.024, 0.030, 0.0, 0.0),
        (1.93, 0.019, 0.026, 0.0, 0.0),
    ]
)
_LEG = np.array(
    [
        (0.27, 0.080, 0.088, 0.002, 0.004),
        (0.45, 0.075, 0.081, 0.001, -0.002),
        (0.68, 0.064, 0.069, 0.0, -0.004),
        (0.88, 0.053, 0.056, -0.002, -0.004),
        (1.0, 0.050, 0.054, -0.003, -0.005),
        (1.12, 0.048, 0.051, -0.002, 0.003),
        (1.32, 0.052, 0.057, 0.0, 0.013),
        (1.58, 0.040, 0.044, 0.0, 0.010),
        (1.84, 0.029, 0.033, 0.0, 0.006),
        (2.06, 0.028, 0.034, 0.0, 0.005),
    ]
)
# Subdivision pulls a ring in towards its centre, so a cage is that much wider than its surface.
_TEN_SIDED, _FOUR_SIDED = 1.055, 1.35


def _sections(table: Array, at: Stations, girth: Array, joints: Array, first_angle: float) -> Array:
    """(r, 10, 3) in the zero pose."""
    width, depth, out, back = (np.interp(at.where, table[:, 0], c) for c in table.T[1:])
    width, depth = (
        _TEN_SIDED * np.maximum(radius * girth + at.ease, at.least * stretch)[:, None]
        for radius, stretch in ((width, 0.96), (depth, 1.04))
    )
    z = np.interp(at.where, (0, 1, 3), (*joints[:2, 2], 2 * joints[2, 2] - joints[1, 2]))
    around = np.radians(first_angle + 36 * np.arange(10))
    return vectors(
        joints[0, 0] + out[:, None] + width * np.sin(around),
        joints[0, 1] + back[:, None] - depth * np.cos(around),
        z[:, None],
    )


def _grown(
    root: Ring, rings: Array, weights: Array, paints: int | Array, cap: bool = False
) -> Surface:
    """A tube that hangs down from a ring."""
    weights = np.broadcast_to(weights, (*rings.shape[:2], weights.shape[-1]))
    return tube(
        np.concatenate([root.points[None], rings]),
        np.reshape(paints, (-1, 1)),
        np.concatenate([root.weights[None], weights]),
        caps=(False, cap),
    ).flipped()


def leg(trunk: Trunk, root: Ring) -> Surface:
    look = trunk.look
    names = ("left_upper_leg", "left_lower_leg", "left_foot")
    at = stations(_LEG[:, 0], trunk.cut.leg, 0.025)
    plump = np.interp(at.where, (0.3, 1, 2), (0.14, 0.1, 0.04)) * look.build
    girth = 1 + plump + look.curves * np.interp(at.where, (0.3, 1, 2), (0.06, -0.02, -0.06))
    rings = _sections(_LEG, at, girth, trunk.skeleton.joints[[INDEX[n] for n in names]], -54)
    rings[..., 0] = np.maximum(rings[..., 0], 0.003)  # heavy thighs meet, and do not cross
    handovers = ((-0.2, 0.42), (0.84, 1.16), (1.88, 2.08))
    weights = along_chain(at.where[:, None], ("hips", *names), handovers)
    return _grown(root, rings, weights, at.paints, cap=True)


def into_bind_pose(skeleton: Skeleton, points: Array) -> Array:
    """Points on the hanging left arm, raised with it into the A-pose."""
    joint = INDEX["left_upper_arm"]
    pivot = skeleton.joints[joint]
    return (points - pivot) @ to_matrices(BIND_ANGLES[joint]).T + pivot


def arm(trunk: Trunk, armhole: Ring) -> Surface:
    look, skeleton = trunk.look, trunk.skeleton
    names = ("left_upper_arm", "left_lower_arm", "left_hand")
    at = stations(_ARM[:, 0], trunk.cut.arm, 0.03)
    girth = 1 + np.interp(at.where, (0.3, 2), (1, 0.4)) * (0.16 * look.build - 0.17 * look.curves)
    rings = _sections(_ARM, at, girth, skeleton.joints[[INDEX[n] for n in names]], 18)
    weights = along_chain(at.where[:, None], names, ((0.8, 1.2), (1.8, 2.14)))
    weights = np.repeat(weights, 10, 1)
    hand = _hand(trunk, Ring(rings[-1], weights[-1]))
    rings = into_bind_pose(skeleton, rings)

    # The deltoid: halfway from the armhole to the arm, and rounded over the top of the joint.
    deltoid = (armhole.points + rings[0]) / 2
    over = np.maximum(np.sin(np.radians(18 + 36 * np.arange(10))) + 0.5, 0) / 1.5
    deltoid += unit(deltoid - deltoid.mean(0)) * (0.002 + 0.011 * over[:, None])
    deltoid[:, 0] += 0.006 * over
    shared = blend(armhole.weights, weights[0], 0.62)
    sleeve = _grown(
        armhole,
        np.concatenate([deltoid[None], rings]),
        np.concatenate([shared[None], weights]),
        np.array([at.paints[0], *at.paints]),
    )
    return joined([sleeve, hand.at(into_bind_pose(skeleton, hand.points))])


def _hand(trunk: Trunk, wrist: Ring) -> Surface:
    """A ring's first five points cross the back of the hand, from the thumb's side."""
    skeleton, look = trunk.skeleton, trunk.look
    plump = 1 + 0.06 * look.build - 0.12 * look.curves
    across = np.array([-1, -0.5, 0, 0.5, 1, 1, 0.5, 0, -0.5, -1])
    thick = np.array([0.75, 1, 1.05, 1, 0.7, -0.8, -1, -0.85, -0.95, -0.8]) * plump
    drop, half_width, half_thickness = np.array(
        [(0.014, 0.028, 0.019), (0.055, 0.041, 0.018), (0.084, 0.042, 0.014), (0.102, 0.041, 0.012)]
    ).T[..., None]
    rings = skeleton.joints[INDEX["left_hand"]] + vectors(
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

    palm = _grown(wrist, rings, weights, Paint.SKIN)
    parts = [palm.only(np.arange(len(palm.quads)) != 19)]  # the opening for the thumb
    thumb = ([1, 1, 0, 0], [0, 9, 9, 0])
    parts.append(_finger(trunk, "thumb", Ring(rings[thumb], weights[thumb]), 0.0115 * plump))
    for place, (finger, radius) in enumerate(zip(FINGERS[1:], (96, 98, 93, 84), strict=True)):
        corners = [place + 1, 8 - place, 9 - place, place]
        root = Ring(rings[3, corners], weights[3, corners])
        parts.append(_finger(trunk, finger, root, radius * 1e-4 * plump))
    return joined(parts)


def _finger(trunk: Trunk, finger: str, root: Ring, radius: float) -> Surface:
    """The root's corners go: back of the hand, palm, palm, back; the last two nearer the thumb."""
    names = finger_joints("left", finger)
    rows = [INDEX[name] for name in names]
    line = np.vstack([trunk.skeleton.joints[rows], trunk.skeleton.tips[rows[-1]]])
    where = np.array([0.55, 1.0, 1.45, 2.0, 2.7, 3.08])
    if finger == "thumb":
        where = where[1:]
    if trunk.look.light:
        where = np.array([1.0, 2.0, 3.2])
    line = np.vstack([line, 2 * line[3] - line[2]])
    centres = np.stack([np.interp(where, np.arange(5), axis) for axis in line.T], -1)
    along = unit(line[3] - line[0])
    back = unit(np.array([1.0, 0, 0]) - along * along[0])
    side = np.cross(back, along)
    corners = np.array([back + side, side - back, -back - side, back - side]) / np.sqrt(2)
    radii = _FOUR_SIDED * radius * np.interp(where, (0.5, 2, 2.7, 3.1), (1.05, 0.93, 0.88, 0.66))
    if finger == "thumb":
        radii[0] *= 1.2
    weights = along_chain(where[:, None], names, ((0.65, 1.35), (1.6, 2.4)))
    return _grown(
        root, centres[:, None] + radii[:, None, None] * corners, weights, Paint.SKIN, True
    )
