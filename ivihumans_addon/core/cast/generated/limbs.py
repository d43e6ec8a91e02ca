"""The left arm and leg: cages of ten-sided sections that grow from the trunk."""

import numpy as np

from ...arrays import Array
from ...geometry import unit, vectors
from ...motion.rotations import matrix_of_angles
from ...motion.skeleton import BIND_ANGLES, INDEX, Skeleton
from ..palettes import Paint
from .hands import hand
from .surface import Ring, SkinnedMesh, along_chain, blend, grown, joined
from .tailoring import Stations, stations
from .trunk import Trunk

# Place along the limb; half the width and half the depth; the centre's shift out and back.
_ARM = np.array(
    [
        (0.32, 0.045, 0.051, -0.001, 0.0),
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
_TEN_SIDED = 1.055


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


def leg(trunk: Trunk, root: Ring) -> SkinnedMesh:
    look = trunk.look
    names = ("left_upper_leg", "left_lower_leg", "left_foot")
    at = stations(_LEG[:, 0], trunk.cut.leg, 0.025)
    plump = np.interp(at.where, (0.3, 1, 2), (0.14, 0.1, 0.04)) * look.build
    girth = 1 + plump + look.curves * np.interp(at.where, (0.3, 1, 2), (0.09, 0.03, -0.04))
    rings = _sections(_LEG, at, girth, trunk.skeleton.joints[[INDEX[n] for n in names]], -54)
    rings[..., 0] = np.maximum(rings[..., 0], 0.003)  # heavy thighs meet, and do not cross
    handovers = ((-0.2, 0.42), (0.84, 1.16), (1.88, 2.08))
    weights = along_chain(at.where[:, None], ("hips", *names), handovers)
    return grown(root, rings, weights, at.paints, cap=True)


def into_bind_pose(skeleton: Skeleton, points: Array) -> Array:
    """Points on the hanging left arm, raised with it into the A-pose."""
    joint = INDEX["left_upper_arm"]
    pivot = skeleton.joints[joint]
    return (points - pivot) @ matrix_of_angles(BIND_ANGLES[joint]).T + pivot


def arm(trunk: Trunk, armhole: Ring) -> SkinnedMesh:
    look, skeleton = trunk.look, trunk.skeleton
    names = ("left_upper_arm", "left_lower_arm", "left_hand")
    at = stations(_ARM[:, 0], trunk.cut.arm, 0.03)
    girth = 1 + np.interp(at.where, (0.3, 2), (1, 0.4)) * (0.16 * look.build - 0.11 * look.curves)
    rings = _sections(_ARM, at, girth, skeleton.joints[[INDEX[n] for n in names]], 18)
    weights = along_chain(at.where[:, None], names, ((0.8, 1.2), (1.8, 2.14)))
    weights = np.repeat(weights, 10, 1)
    wrist, palm = hand(round((1 + 0.06 * look.build - 0.12 * look.curves) * 20) / 20, look.light)
    joint = skeleton.joints[INDEX["left_hand"]]
    rings = into_bind_pose(skeleton, np.concatenate([rings, wrist.points[None] + joint]))

    # The deltoid: halfway from the armhole to the arm, and rounded over the top of the joint.
    deltoid = (armhole.points + rings[0]) / 2
    over = np.maximum(np.sin(np.radians(18 + 36 * np.arange(10))) + 0.5, 0) / 1.5
    deltoid += unit(deltoid - deltoid.mean(0)) * (0.002 + 0.005 * over[:, None])
    deltoid[:, 0] += 0.003 * over
    shared = blend(armhole.weights, weights[0], 0.62)
    sleeve = grown(
        armhole,
        np.concatenate([deltoid[None], rings]),
        np.concatenate([shared[None], weights, wrist.weights[None]]),
        np.array([at.paints[0], *at.paints, Paint.SKIN]),
    )
    return joined([sleeve, palm.at(into_bind_pose(skeleton, palm.points + joint))])
