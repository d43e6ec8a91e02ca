"""The face's 52 ARKit shapes and its inborn features, as displacements in head space.

Left and right are the person's own. Each is a smooth field, so brows and a beard follow the skin.
"""

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ...motion.face_names import SHAPES
from ...motion.rotations import matrix_of_angles
from ...motion.signals import ease
from ..look import FEATURES
from .face import LID_RADIUS, MOUTH_WIDTH, Piece, lid_edges, mouth_line, over_eyeball
from .skull import EYE, MOUTH_LEVEL
from .surface import bell

_JAW_HINGE = np.array([0, 0.0, -0.025])


def _turned(points: Array, pivot: Array, angles: tuple[float, float, float]) -> Array:
    return (points - pivot) @ (matrix_of_angles(np.array(angles)) - np.eye(3)).T


def _moves(share: Array, millimetres: tuple[float, float, float]) -> Array:
    return share[:, None] * np.array(millimetres) * 1e-3


def _below_mouth(points: Array, face: Piece) -> Array:
    """1 on the jaw and 0 above it: a clean cut between the lips, a gradual one on the cheeks."""
    x, y, z = points.T
    beyond = np.maximum(np.abs(x) - 0.7 * MOUTH_WIDTH, 0)
    spread = 0.002 + 0.9 * beyond
    below = ease(z - mouth_line(x) - 0.3 * beyond, spread, -spread)
    parted = 0.5 - 0.5 * np.sign(face.lip) * np.sqrt(np.maximum(1 - (x / MOUTH_WIDTH) ** 2, 0))
    below += (parted - below) * ease(np.abs(face.lip), 0.0, 0.75)
    below *= ease(y, 0.02, -0.045) * (face.role == "skin")
    return np.where(np.isin(face.role, ("jaw", "tongue")), 1.0, below)


def _lids(points: Array, face: Piece, upper_share: float, lower_share: float) -> Array:
    """The left lids, each slid over the eyeball by a share of the gap between them."""
    x, y, z = points.T
    upper, lower = lid_edges(x)
    rise = -(upper - lower) * face.lid * np.where(face.lid > 0, upper_share, lower_share) * (x > 0)
    forward = over_eyeball(x, z + rise, LID_RADIUS + 0.0006) - y
    return vectors(
        0,
        np.where(forward < 0, forward, 0.6 * np.minimum(forward, np.abs(rise)))
        * ease(np.abs(rise), 0, 0.0008),
        rise,
    )


def _on_the_left(points: Array, face: Piece) -> dict[str, Array]:
    x = points[:, 0]
    skin = face.role == "skin"
    loose = skin * (1 - np.abs(face.lid))  # the lids' edges keep to the eyeball
    eyeball = ((face.role == "eye") & (x > 0))[:, None]
    below = _below_mouth(points, face)
    corner = skin * bell(points, (0.027, -0.08, MOUTH_LEVEL + 0.002), (0.019, 0.035, 0.018))
    lips = skin * bell(points, (0, -0.09, MOUTH_LEVEL), (0.034, 0.035, 0.017))
    half = skin * bell(points, (0.011, -0.09, MOUTH_LEVEL), (0.015, 0.03, 0.015))
    cheek = loose * bell(points, (0.04, -0.075, -0.028), (0.022, 0.03, 0.018))

    def brow(at: float, width: float) -> Array:
        return loose * bell(points, (at, -0.08, 0.025), (width, 0.04, 0.018))

    return {
        "browDown": _moves(brow(0.022, 0.022), (-2.5, -1, -6.5)),
        "browOuterUp": _moves(brow(0.048, 0.02), (0, 0.5, 8)),
        "cheekSquint": _moves(cheek, (0.5, -2, 4)) + _lids(points, face, 0, 0.15),
        "eyeBlink": _lids(points, face, 0.83, 0.2),
        "eyeLookDown": eyeball * _turned(points, EYE, (0.35, 0, 0))
        + _lids(points, face, 0.3, -0.08),
        "eyeLookUp": eyeball * _turned(points, EYE, (-0.3, 0, 0)) + _lids(points, face, -0.16, 0.1),
        "eyeLookIn": eyeball * _turned(points, EYE, (0, 0, -0.42)),
        "eyeLookOut": eyeball * _turned(points, EYE, (0, 0, 0.42)),
        "eyeSquint": _lids(points, face, 0.12, 0.3),
        "eyeWide": _lids(points, face, -0.22, -0.06),
        "jaw": _moves(below, (7, 0, 0)),
        "mouth": _moves(lips, (8, 0, 0)) + _moves(lips * x / MOUTH_WIDTH, (0, 3, 0)),
        "mouthDimple": _moves(corner, (3.5, 4, 0.5)),
        "mouthFrown": _moves(corner, (0.5, 0.5, -8)),
        "mouthLowerDown": _moves(half * below, (0, -0.5, -5)),
        "mouthPress": _moves(half * face.lip * np.abs(points[:, 2] - mouth_line(x)), (0, 0, -450))
        + _moves(half, (0.5, 1.2, 0)),
        "mouthSmile": _moves(corner, (6.5, 4, 8.5)) + _moves(cheek, (1, -2, 2.5)),
        "mouthStretch": _moves(corner, (7, 3, -3)),
        "mouthUpperUp": _moves(half * (1 - below), (0, -0.8, 4.2)),
        "noseSneer": _moves(
            loose * bell(points, (0.013, -0.09, -0.034), (0.012, 0.02, 0.016)), (0.5, 0, 4)
        ),
        "browInnerUp": _moves(brow(0.016, 0.016), (0, 0, 6.5)),
        "cheekPuff": _moves(
            skin * bell(points, (0.045, -0.06, -0.06), (0.022, 0.03, 0.022)), (8, -6, 0)
        ),
    }


def shapes(face: Piece) -> Array:
    """(shapes, n, 3) float32 displacements, in the order of `SHAPES`."""
    points = face.surface.points
    flip = np.array([-1, 1, 1])
    left = _on_the_left(points, face)
    right = {name: move * flip for name, move in _on_the_left(points * flip, face).items()}
    moves = {name + "Left": move for name, move in left.items()}
    moves |= {name + "Right": move for name, move in right.items()}
    moves |= {name: left[name] + right[name] for name in ("browInnerUp", "cheekPuff")}

    below = _below_mouth(points, face)
    skin = face.role == "skin"
    lips = skin * bell(points, (0, -0.09, MOUTH_LEVEL), (0.036, 0.035, 0.017))
    centre = skin * bell(points, (0, -0.09, MOUTH_LEVEL), (0.02, 0.03, 0.014))
    inwards = lips * points[:, 0] / MOUTH_WIDTH
    upper, lower = np.maximum(face.lip, 0) * centre, np.maximum(-face.lip, 0) * centre
    drop = _turned(points, _JAW_HINGE, (0.22, 0, 0))
    sealed = skin * np.maximum(ease(np.abs(face.lip), 0.0, 0.9), ease(lips, 0.3, 0.9))
    moves |= {
        "jawOpen": below[:, None] * drop,
        # As in ARKit, this brings the lips together again over an open jaw.
        "mouthClose": (sealed * (0.3 - below))[:, None] * drop,
        "jawForward": _moves(below, (0, -6, 0)),
        "mouthFunnel": _moves(inwards, (-8, 0, 0))
        + _moves(lips, (0, -4, 0))
        + _moves(centre * (1 - 2 * below), (0, -1, 4)),
        "mouthPucker": _moves(inwards, (-14, 0, 0)) + _moves(lips, (0, -8, 0)),
        "mouthRollLower": _moves(lower, (0, 4, 1.5)),
        "mouthRollUpper": _moves(upper, (0, 3.5, -1.5)),
        "mouthShrugLower": _moves(lips * below, (0, -2.5, 2.5)),
        "mouthShrugUpper": _moves(lips * (1 - below), (0, -1.5, 2.5)),
        "tongueOut": _moves((face.role == "tongue") * 1.0, (0, -26, 5)),
    }
    stacked = np.array([moves[name] for name in SHAPES], np.float32)
    stacked[np.linalg.norm(stacked, axis=-1) < 2e-5] = 0  # so that exporters can store it sparsely
    return stacked


def features(points: Array) -> Array:
    """(features, n, 3) displacements by `FEATURES`. They leave the eyes alone, so lids shut."""
    x, _, z = points.T
    half = np.abs(points) * (1, 0, 0) + points * (0, 1, 1)
    side = np.tanh(x / 0.015)
    low = ease(z, -0.012, -0.035)
    nose = bell(points, (0, -0.104, -0.034), (0.018, 0.017, 0.018)) * ease(z, -0.008, -0.02)
    mouth = bell(points, (0, -0.09, MOUTH_LEVEL), (0.036, 0.03, 0.014)) * low
    lips = bell(points, (0, -0.093, MOUTH_LEVEL), (0.03, 0.012, 0.011)) * low
    # The crease from the nose's wing past the mouth, with the cheek sagging over it.
    outside = np.abs(x) - (0.021 + 0.45 * (-0.04 - z))
    fold = (
        outside
        / 0.006
        * bell(vectors(outside, points[:, 1], z), (0, -0.08, -0.058), (0.007, 0.03, 0.02))
    )
    jowls = bell(half, (0.045, -0.055, -0.085), (0.02, 0.03, 0.02))
    hollows = bell(half, (0.052, -0.06, -0.042), (0.02, 0.03, 0.016))
    moves = {
        "years": _moves(fold * low, (0, -4, 0))
        + _moves(jowls * low, (0, -1, -4))
        + _moves((jowls - hollows) * side * low, (3, 0, 0)),
        "jaw": _moves(
            side * low * bell(half, (0.045, -0.035, -0.092), (0.04, 0.05, 0.03)), (6, 0, 0)
        ),
        "chin": _moves(low * bell(points, (0, -0.07, -0.115), (0.045, 0.05, 0.03)), (0, -2.5, -5)),
        "cheeks": _moves(
            side * low * bell(half, (0.055, -0.05, -0.055), (0.03, 0.04, 0.035)), (4, 0, 0)
        ),
        "nose_length": _moves(nose, (0, -3.5, -1.2)),
        "nose_width": _moves(nose * x / 0.012, (4, 0, 0)),
        "mouth_width": _moves(mouth * x / MOUTH_WIDTH, (3.5, 0, 0)),
        "lips": _moves(lips * (z - mouth_line(x)), (0, 0, 330)) + _moves(lips, (0, -0.8, 0)),
    }
    return np.array([moves[name] for name in FEATURES])
