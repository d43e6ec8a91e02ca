"""Aiming and zooming the automatic camera, so that speaker and object stay in frame."""

from collections.abc import Sequence
from itertools import product
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import interpolated, wrapped
from ..motion.signals import smooth, widen
from ..take import Take
from ..world.clock import STEP
from .journal import table_of

_EASING = 0.9  # seconds by which a move of the camera anticipates, and lingers
_FILL = 0.88  # the share of the frame that what is shown may take
_NARROWEST, _WIDEST = 0.35, 1.8  # tangents of half the view across: 51 mm and 10 mm
# Spheres round a person from the thighs up: the share of the height, and metres.
_BODY = ((0.93, 0.22), (0.7, 0.42), (0.48, 0.25))
_FEET = (0.04, 0.25)
_CORNERS = np.array(list(product((False, True), repeat=3)))
_SPEAKER, _ADDRESSEE, _OBJECT = slice(0, 3), slice(3, 6), slice(6, 14)
# An addressee further than this from the speaker, or nearer the camera, is left out.
_ASIDE, _NEAREST = 0.6, 1.4


class Framing(NamedTuple):
    """A row for each time."""

    yaw: Array  # radians from +X
    pitch: Array  # radians upwards
    half_width: Array  # the tangent of half the view across


def frame_shot(take: Take, times: Array, eyes: Array, aspect: float, whole: bool) -> Framing | None:
    """One shot, from (n, 3) metres; None if nobody speaks.

    `aspect` is width over height. People are shown from the thighs up, or `whole`.
    """
    # It is worked out at the take's steps, so that the frame rate does not change it.
    first, last = ceil(times[0] / STEP - 1e-6), floor(times[-1] / STEP + 1e-6)
    steps = STEP * np.arange(first, max(first, last) + 1)
    spheres = _spheres(take, steps, (*_BODY[:2], _FEET) if whole else _BODY)
    if spheres is None:
        return None
    offsets = spheres[..., :3] - interpolated(steps, times, eyes)[:, None]
    distance = np.maximum(np.linalg.norm(offsets, axis=-1), 1e-6)
    size = np.arcsin(np.minimum(spheres[..., 3] / distance, 0.6))
    pitch, yaw = np.arcsin(offsets[..., 2] / distance), np.arctan2(offsets[..., 1], offsets[..., 0])
    aside = wrapped(yaw - yaw[:, :1])
    left_out = (np.abs(aside) > _ASIDE) | (distance < _NEAREST)
    size[:, _ADDRESSEE][left_out[:, _ADDRESSEE]] = np.nan
    yaw = np.unwrap(yaw[:, 0])[:, None] + aside

    def above(signals: Array) -> Array:
        """A smooth curve that is nowhere below any of them."""
        return smooth(widen(np.nanmax(signals, axis=1), _EASING / STEP), _EASING / STEP)

    pan, tilt = ((above(size + angle) - above(size - angle))[:, None] / 2 for angle in (yaw, pitch))
    # Each sphere's middle in the camera's own frame, then the angles to its far side.
    level, sideways = np.cos(pitch) * np.cos(yaw - pan), np.cos(pitch) * np.sin(yaw - pan)
    ahead = level * np.cos(tilt) + np.sin(pitch) * np.sin(tilt)
    upwards = np.sin(pitch) * np.cos(tilt) - level * np.sin(tilt)
    across, up = (
        np.tan(np.minimum(np.arctan2(np.abs(offset), ahead) + size, 1.4))
        for offset in (sideways, upwards)
    )
    needed = np.clip(np.maximum(across, aspect * up) / _FILL, _NARROWEST, _WIDEST)
    return Framing(*(np.interp(times, steps, each) for each in (*pan.T, *tilt.T, above(needed))))


def _spheres(take: Take, times: Array, body: Sequence[tuple[float, float]]) -> Array | None:
    """(n, 14, 4): round the speaker and the addressee, and at the object's corners; or NaN."""
    focus, tracks = table_of(take, "focus"), take.tracks
    focus = focus[np.isin(focus["speaker"], take.ids)]
    if not len(focus):
        return None
    # What is decided in a step shows from the next.
    focus = focus[np.maximum(np.searchsorted(focus["time"], times - STEP + 1e-6) - 1, 0)]
    spheres = np.full((len(times), _OBJECT.stop, 4), np.nan)
    spheres[:, _OBJECT, :3] = np.where(_CORNERS, focus["high"][:, None], focus["low"][:, None])
    spheres[:, _OBJECT, 3] = 0.05
    for role, slots in (("speaker", _SPEAKER), ("addressee", _ADDRESSEE)):
        for agent_id in set(focus[role].tolist()).intersection(take.ids):
            rows, column = focus[role] == agent_id, take.ids.index(agent_id)
            feet = tracks.root[tracks.rows(times[rows]), column] + tracks.origin
            for slot, (level, radius) in enumerate(body, slots.start):
                spheres[rows, slot, :3] = feet + np.array([0, 0, level * take.heights[column]])
                spheres[rows, slot, 3] = radius
    return spheres
