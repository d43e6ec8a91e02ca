"""From a picture of a person to a face's message: tracked parameters, or the face cut out."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.net.faces.codecs import encode_parameters, encode_picture
from ...core.net.faces.cropping import Background, Square
from ...core.net.faces.pictures import SIDE
from ...core.net.faces.tracking import Tracker, square_of
from ...core.problems import AuthoringError
from ..footage import opencv

_FOLLOWING = 0.2  # of the way to the head's size, that the crop's goes in a frame

Coder = Callable[[Array, float], bytes | None]  # from an RGB picture and its time


def can_track() -> bool:
    return find_spec("mediapipe") is not None


def _landmarker() -> Callable[[Array], Array | None]:
    """What finds (478, 3) landmarks in an RGB picture."""
    solutions: Any = can_track() and getattr(import_module("mediapipe"), "solutions", None)
    if not solutions:
        raise AuthoringError(
            "Tracking a face needs MediaPipe 0.10.21, on Python 3.11. Install ivihumans with its "
            "extra, ivihumans[face], or use --kind video with --background."
        )
    mesh = solutions.face_mesh.FaceMesh(refine_landmarks=True)

    def find(picture: Array) -> Array | None:
        faces, (rows, columns, _) = mesh.process(picture).multi_face_landmarks, picture.shape
        points = [(each.x, each.y, each.z) for each in faces[0].landmark] if faces else None
        return np.array(points) * (columns, rows, columns) if points else None

    return find


def parameter_coder() -> Coder:
    find, tracker = _landmarker(), Tracker()

    def code(picture: Array, time: float) -> bytes | None:
        landmarks = find(picture)
        return None if landmarks is None else encode_parameters(tracker.parameters(landmarks, time))

    return code


def picture_coder(empty: Array | None) -> Coder:
    """Against a picture of the `empty` background, or else by landmarks."""
    background = None if empty is None else Background(empty)
    find, side = _landmarker() if empty is None else None, 0.0

    def code(picture: Array, _time: float) -> bytes | None:
        nonlocal side
        if empty is not None and picture.shape != empty.shape:
            sizes = (f"{each.shape[1]}x{each.shape[0]}" for each in (empty, picture))
            raise AuthoringError("The background is {}, but the video is {}.".format(*sizes))
        square = background and background.head_in(picture)
        if find and (landmarks := find(picture)) is not None:
            square = square_of(landmarks)
        if not square:
            return None
        # The size is slow to follow, since a jaw that drops or a turn only seems to change it.
        side += (square.side - side) * (_FOLLOWING if side else 1)
        return encode_picture(_cropped(picture, square._replace(side=side)))

    return code


def _cropped(picture: Array, square: Square) -> Array:
    cv2 = opencv()
    size = max(round(square.side), 2)
    turn = cv2.getRotationMatrix2D((square.x, square.y), np.degrees(square.roll), 1)
    turn[:, 2] += size / 2 - np.array(square[:2])
    upright = cv2.warpAffine(picture, turn, (size, size), borderMode=cv2.BORDER_REPLICATE)
    method = cv2.INTER_AREA if size > SIDE else cv2.INTER_CUBIC
    return cv2.resize(upright, (SIDE, SIDE), interpolation=method)
