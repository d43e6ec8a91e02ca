"""Outlines of the ground that aids take, until a bake shows them."""

from typing import Any

import numpy as np

from ....core.arrays import Array
from ....core.geometry import turned, vectors
from ....core.take import Take
from ....core.world.aids import USUAL, WAYS, AidKind
from ...base.drawing import Overlay, draw_lines
from ...base.units import take_time, unit_scale
from ...pipeline.instances.records import baked_ids
from ...pipeline.runs.run import live_run
from ...pipeline.runs.takes import readable_take

_COLOUR = (0.4, 0.8, 1.0, 0.9)
_AROUND = np.radians(np.concatenate([np.linspace(-90, 90, 7), np.linspace(90, 270, 7), [-90]]))


def outlines(take: Take, time: float, but: Array) -> Array:
    """(n, 14, 2, 3) pairs of points, in metres, for all but the agents with those ids."""
    rows, tracks = take.records[WAYS], take.tracks
    rows = rows[(rows["time"] <= time + 1e-6) & (rows["time"] > time - 1.1)][::-1]
    rows = rows[np.unique(rows["agent"], return_index=True)[1]]
    now = int(tracks.rows(np.array(time)))
    shown = (tracks.posture[now, rows["agent"]] > 0) & (rows["parked"] == 0)
    rows = rows[shown & ~np.isin(np.array(take.ids)[rows["agent"]], but)]
    radii = np.array([USUAL[AidKind(kind)][0] for kind in rows["kind"]])[:, None]
    far = rows["reach"][:, None] * (np.arange(len(_AROUND)) % 14 < 7)
    ring = vectors(far + radii * np.cos(_AROUND), radii * np.sin(_AROUND), 0.03)
    ring = turned(ring, (tracks.heading[now, rows["agent"]] + rows["swing"])[:, None])
    ring += (tracks.root[now, rows["agent"]] + tracks.origin)[:, None]
    return np.stack([ring[:, :-1], ring[:, 1:]], axis=2)


def _draw(context: Any) -> None:
    scene, take = context.scene, readable_take(context.scene)
    if take and WAYS in take.records and not live_run():
        pairs = outlines(take, take_time(scene, take), baked_ids(scene))
        draw_lines(pairs / unit_scale(scene), _COLOUR)


LAYERS = (Overlay(_draw),)
