"""Aiming and zooming the automatic camera, so that speaker and object stay in frame."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..body.signals import smooth, widen
from ..take import Take
from .journal import table_of

_EASING = 0.9  # seconds by which a move of the camera anticipates, and lingers
_FILL = 0.88  # the share of the frame that what is shown may take
_NARROWEST, _WIDEST = 0.3, 1.3  # tangents of half the view across: 60 mm and 14 mm
# Spheres round a speaker from the knees up: the share of the height, and metres.
_BODY = ((0.93, 0.22), (0.7, 0.42), (0.42, 0.25))
_BEHIND = 1.0  # radians from the speaker, beyond which an addressee is left out


class Framing(NamedTuple):
    """A row for each time."""

    yaw: Array  # radians from +X
    pitch: Array  # radians upwards
    half_width: Array  # the tangent of half the view across


def frame_shot(take: Take, times: Array, eyes: Array, aspect: float) -> Framing | None:
    """For one shot, from (n, 3) metres. `aspect` is width over height. None if nobody speaks."""
    spheres = _spheres(take, times)
    if spheres is None:
        return None
    offsets = spheres[..., :3] - eyes[:, None]
    distance = np.maximum(np.linalg.norm(offsets, axis=-1), 1e-6)
    size = np.arcsin(np.minimum(spheres[..., 3] / distance, 0.6))
    pitch = np.arcsin(offsets[..., 2] / distance)
    lead = np.unwrap(np.arctan2(offsets[:, 0, 1], offsets[:, 0, 0]))[:, None]
    aside = np.angle((offsets[..., 0] + 1j * offsets[..., 1]) * np.exp(-1j * lead))
    aside[:, -2:] = np.where(
        (np.abs(aside[:, -2:]) < _BEHIND) & (distance[:, -2:] > 1.4), aside[:, -2:], np.nan
    )
    pitch[np.isnan(aside)] = np.nan
    reach = _EASING * take.fps if len(times) < 2 else _EASING / (times[1] - times[0])

    def above(signal: Array) -> Array:
        return smooth(widen(np.nanmax(signal, axis=1), reach), reach)

    yaw = (above(lead + aside + size) - above(size - lead - aside)) / 2
    tilt = (above(pitch + size) - above(size - pitch)) / 2
    # Each sphere's middle in the camera's own frame, then the angles to its far side.
    turn, up = lead + aside - yaw[:, None], tilt[:, None]
    level = np.cos(pitch) * np.cos(turn)
    ahead = level * np.cos(up) + np.sin(pitch) * np.sin(up)
    across = np.arctan2(np.abs(np.cos(pitch) * np.sin(turn)), ahead) + size
    upward = np.arctan2(np.abs(np.sin(pitch) * np.cos(up) - level * np.sin(up)), ahead) + size
    needed = np.maximum(np.tan(np.minimum(across, 1.4)), aspect * np.tan(np.minimum(upward, 1.4)))
    return Framing(
        yaw, tilt, above(np.clip(needed / _FILL, _NARROWEST, _WIDEST * max(aspect / 1.5, 1)))
    )


def _spheres(take: Take, times: Array) -> Array | None:
    """(n, 6, 4): the speaker's, the object's, then the addressee's; NaN where there is none."""
    focus, tracks = table_of(take, "focus"), take.tracks
    focus = focus[np.isin(focus["speaker"], take.ids)]
    if not len(focus):
        return None
    focus = focus[np.maximum(np.searchsorted(focus["time"], times + 1e-6) - 1, 0)]
    spheres = np.full((len(times), 6, 4), np.nan)
    spheres[:, 3] = np.column_stack([focus["centre"], focus["radius"]])
    for role, slots in (("speaker", (0, 1, 2)), ("addressee", (4, 5))):
        for agent_id in set(focus[role].tolist()).intersection(take.ids):
            rows, column = focus[role] == agent_id, take.ids.index(agent_id)
            feet = tracks.root[tracks.rows(times[rows]), column] + tracks.origin
            for slot, (level, radius) in zip(slots, _BODY, strict=False):
                spheres[rows, slot, :3] = feet + np.array([0, 0, level * take.heights[column]])
                spheres[rows, slot, 3] = radius
    return spheres
