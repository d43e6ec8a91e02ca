"""The plain head on which a video of a face is shown. Features would only fight the picture's."""

from dataclasses import replace
from functools import cache

import numpy as np

from ..arrays import Array
from ..motion.signals import ease
from ..motion.skeleton import INDEX
from .generated.provider import as_piece
from .generated.skull import direction, on_skin
from .generated.surface import SkinnedMesh, sheet
from .look import Look
from .model import BodyModel, Piece, seam_of
from .palettes import Paint
from .shading import Stuff

_EYE = np.array([0.032, -0.066, 0])  # the left one, in head space
_SIDE = 0.25  # metres of the reference head that a picture spans
_CONTRAST, _BRIGHTEST = 1.6, 1.12  # The scene adds its own highlights, which wash features out.
_OVAL = np.array([0.0, -0.018, 0.066, 0.09])  # its middle's x and z, and its radii


@cache
def _head() -> SkinnedMesh:
    """In head space. It is finest in front, where the viewport colours each point."""
    around, up = np.linspace(-1, 1, 80, endpoint=False), np.linspace(-1, 1, 65)
    around, up = np.meshgrid(70 * around + 110 * around**5, 65 * up + 24.9 * up**5)
    points = on_skin(np.zeros(3), direction(around, up), featured=False)
    return sheet(points, Paint.SKIN, closed=True)


def video_head(look: Look, model: BodyModel) -> Piece:
    """What takes the place of the model's Face. Its UVs are in the picture, from its bottom left.

    A face that is one skin with the neck keeps that skin and its eyes. The picture is cast from
    the front; round the sides, the points keep to its plain border.
    """
    eye = model.skeleton.joints[INDEX["left_eye"]]
    size = eye[0] / _EYE[0]
    origin = (eye - size * _EYE) * (0, 1, 1)
    head = as_piece("Video", _head().at(_head().points * size + origin), look)
    body, *faces = model.meshes()
    if faces and seam_of(body, faces[0]).size:
        solid = np.array([each.stuff in (Stuff.SKIN, Stuff.EYE) for each in faces[0].shadings])
        own = faces[0].only(solid[faces[0].slots])
        head = replace(
            own, slots=0 * own.slots, shadings=head.shadings, paints=head.paints, shapes=None
        )
    x, y, z = ((head.points - origin) / size).T
    aside = np.copysign(np.abs(x) + np.maximum(y + 0.02, 0), x)
    places = np.clip(0.5 + np.column_stack([aside, z]) / _SIDE, 0.02, 0.98)
    return replace(head, uvs=places[head.corners], grain=None, attributes={})


def as_skin(picture: Array, look: Look) -> Array:
    """(s, s, 3) sRGB from 0 to 1, bottom row first: the face alone, fading into the look's skin."""
    places = ((np.arange(len(picture)) + 0.5) / len(picture) - 0.5) * _SIDE
    x, z = (np.stack(np.meshgrid(places, places), -1) - _OVAL[:2]).transpose(2, 0, 1)
    out = np.hypot(x / (_OVAL[2] * (1 - 0.22 * ease(z, 0, -_OVAL[3]))), z / _OVAL[3])
    skin, face = np.array(look.colours[Paint.SKIN]) ** (1 / 2.2), picture[::-1] / 255
    # The room's light is taken off, so that the face belongs to the neck below it.
    tint = face / np.maximum(np.median(face[out < 0.6], axis=0), 0.05)
    tint = (tint + 2 * tint.mean(axis=2, keepdims=True)) / 3  # or grey shadows turn green
    face = np.minimum(skin * np.minimum(tint, _BRIGHTEST) ** _CONTRAST, 1)
    return skin + (face - skin) * ease(out, 1.0, 0.78)[..., None]
