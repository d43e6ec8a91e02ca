"""Baking what the author dragged during a run, as keys on the objects themselves."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.motion.keys import Keys, reduce_channels
from ....core.take import Take, Timeline
from ...base.keyframes.curves import Curve
from ...base.keyframes.layering import cover, uncover, value_before, written_curves
from ...base.units import take_timeline
from ..runs.directing_settings import directing_settings
from ..runs.drags import CHANNELS, dragged_objects, values_at

_GROUP = "Dragged"
_TOLERANCE = 0.001


def is_keyed_as_dragged(obj: Any) -> bool:
    return any(curve.group and curve.group.name == _GROUP for curve in written_curves(obj))


def unkey_drags(scene: bpy.types.Scene) -> None:
    for entry in directing_settings(scene).dragged:
        if entry.object and is_keyed_as_dragged(entry.object):
            uncover(entry.object)


def key_drags(scene: bpy.types.Scene, take: Take) -> list[str]:
    unkey_drags(scene)
    clock, notes = take_timeline(scene, take), []
    for name, (obj, rows) in dragged_objects(scene, take).items():
        if obj is None:
            notes.append(f"'{name}' was dragged in the take, but is no longer in the scene.")
        elif obj.library:
            notes.append(f"'{obj.name}' was dragged, but is linked. Make an override of it.")
        elif written_curves(obj):
            notes.append(f"'{obj.name}' was dragged, but agents move it too. Only that is baked.")
        else:
            cover(obj, list(_curves(obj, rows, clock, take.seconds)))
    return notes


def _curves(obj: Any, rows: Array, clock: Timeline, seconds: float) -> Iterator[Curve]:
    times = np.arange(round(seconds * clock.fps) + 1) / clock.fps
    frames, values = clock.frame_start + np.arange(len(times)), values_at(rows, times)
    for path, columns in CHANNELS.items():
        samples = values[:, columns]
        if np.allclose(samples, value_before(obj, path), rtol=0, atol=1e-6):
            continue
        if path == "hide_render":
            hidden = Keys.steps(frames, samples[:, 0] > 0.999)
            yield from (Curve(each, 0, _GROUP, hidden) for each in (path, "hide_viewport"))
            continue
        within = _TOLERANCE / (clock.unit_scale if path == "location" else 1)
        for index, keys in enumerate(reduce_channels(frames, samples.T, within, 1)):
            yield Curve(path, index, _GROUP, keys)
