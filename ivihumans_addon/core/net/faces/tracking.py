"""A face's parameters from the 478 landmarks of MediaPipe's mesh.

Landmarks are (478, 3) pixels: rightwards, downwards and away, in a picture that is not mirrored.
"""

from collections import deque

import numpy as np

from ...arrays import Array
from ...geometry import unit
from ...motion import rotations
from .codecs import Parameters, by_shape
from .cropping import Square

# Pairs are the person's own left and right.
_OUTER, _INNER, _IRIS = [263, 33], [362, 133], [473, 468]
_UPPER_LID, _LOWER_LID, _BROW, _INNER_BROW = [386, 159], [374, 145], [334, 105], [336, 107]
_CORNER, _TEMPLE = [291, 61], [454, 234]
_UPPER_LIP, _LOWER_LIP, _UNDER_NOSE, _FOREHEAD, _CHIN = 13, 14, 2, 10, 152
_CALIBRATION = 240  # the latest frames, whose median is taken for the face at rest
_FACING = 0.35  # radians of turn within which a frame tells how the face rests
_EYES_TO_MOUTH = 0.067 / 0.25  # of the square's side, on the built-in head
_STEADYING = 0.04  # seconds


def square_of(landmarks: Array) -> Square:
    left, right = (landmarks[_OUTER] + landmarks[_INNER]) / 2
    eyes, mouth = (left + right) / 2, landmarks[[_UPPER_LIP, *_CORNER]].mean(axis=0)
    side = np.linalg.norm((mouth - eyes)[:2]) / _EYES_TO_MOUTH
    across, down, _ = left - right
    return Square(eyes[0], eyes[1], float(side), np.arctan2(down, across))


def _in_head(landmarks: Array) -> tuple[Array, Array]:
    """The head's (3,) angles, and the points along its axes, in spans of the eyes' far corners."""
    points = landmarks[:, [0, 2, 1]] * (1, 1, -1)
    across = sum(points[left] - points[right] for left, right in (_OUTER, _TEMPLE))
    x = unit(np.asarray(across))
    up = points[_FOREHEAD] - points[[_UNDER_NOSE, _UPPER_LIP, *_CORNER]].mean(axis=0)
    z = unit(up - x * (up @ x))
    axes = np.column_stack([x, np.cross(z, x), z])
    span = np.linalg.norm(points[_OUTER[0]] - points[_OUTER[1]])
    return rotations.to_angles(rotations.from_matrix(axes)), points @ axes / span


def _measures(points: Array) -> dict[str, Array]:
    x, z = points[:, 0], points[:, 2]
    eye = (points[_OUTER] + points[_INNER]) / 2
    return {
        "lids": z[_UPPER_LID] - z[_LOWER_LID],
        "iris": (x[_IRIS] - eye[:, 0]).mean(),
        "brows": z[_BROW] - eye[:, 2],
        "inner brows": (z[_INNER_BROW] - eye[:, 2]).mean(),
        "between brows": x[_INNER_BROW[0]] - x[_INNER_BROW[1]],
        "jaw": z[_UNDER_NOSE] - z[_CHIN],
        "lips": z[_UPPER_LIP] - z[_LOWER_LIP],
        "width": x[_CORNER[0]] - x[_CORNER[1]],
        "corners": z[_CORNER] - z[_UPPER_LIP],
    }


def _past(value: Array | float, start: float, whole: float) -> Array:
    """0 until `start`, which keeps the landmarks' noise off the face, and 1 at `whole`."""
    return np.clip((np.asarray(value) - start) / (whole - start), 0, 1)


class Tracker:
    """Measures each frame afresh, against the face as it mostly is."""

    def __init__(self) -> None:
        self._resting: deque[dict[str, Array]] = deque(maxlen=_CALIBRATION)
        self._last: tuple[float, Array] | None = None

    def parameters(self, landmarks: Array, time: float) -> Parameters:
        head, points = _in_head(landmarks)
        now = _measures(points) | {"nod": head[0]}
        if abs(head[2]) < _FACING:
            self._resting.append(now)
        seen = self._resting or [now]
        rest = {name: np.median([each[name] for each in seen], axis=0) for name in now}
        change = {name: now[name] - rest[name] for name in now}
        weights = _weights(change, now["lids"] / np.maximum(rest["lids"], 0.05), now["lips"])
        # The far side of a face that is turned away is guessed, not seen.
        weights *= _past(abs(head[2]), 1.1, 0.5)
        angles = [change["nod"], head[1], head[2], 0.0, np.clip(7 * change["iris"], -0.6, 0.6)]
        values = np.append(angles, weights)
        if self._last:
            values += (self._last[1] - values) * np.exp(-(time - self._last[0]) / _STEADYING)
        self._last = time, values
        return Parameters(values[5:], values[:3], values[3:5])


def _weights(change: dict[str, Array], lids: Array, gap: Array) -> Array:
    parted = _past(gap, 0.035, 0.24)
    jaw = np.minimum(parted, _past(change["jaw"], -0.06, 0.12))
    smile = _past(change["corners"] + 0.6 * change["width"], 0.025, 0.15)
    paired = {
        "eyeBlink": _past(lids, 0.8, 0.3),
        "eyeWide": _past(lids, 1.15, 1.5),
        "browOuterUp": _past(change["brows"], 0.015, 0.07),
        "browDown": _past(change["brows"] + 0.5 * change["between brows"], -0.02, -0.07),
        "mouthSmile": smile,
        "cheekSquint": 0.5 * smile,
        "mouthFrown": _past(change["corners"], -0.025, -0.08) * (1 - parted) ** 4,
        "mouthStretch": _past(change["width"], 0.035, 0.18) * (1 - smile),
        "mouthLowerDown": np.minimum(2 * (parted - jaw), 1),
    }
    weights = {
        name + side: float(weight)
        for name, both in paired.items()
        for side, weight in zip(("Left", "Right"), np.broadcast_to(both, 2), strict=True)
    }
    weights["jawOpen"] = float(jaw)
    weights["browInnerUp"] = float(_past(change["inner brows"], 0.015, 0.07))
    weights["mouthPucker"] = float(_past(change["width"], -0.045, -0.16))
    return by_shape(weights)
