"""Pose driven agents while a run goes on, from the present moment alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...world.bodies import Posture
from ...world.clock import STEPS_PER_SECOND
from ..animate import animate
from ..cues import SITTING, Cue
from ..mixer import Layer
from ..performer import Performer
from ..pose import Physique, Poses
from ..sources import MotionSource, Posing
from ..steady import steady_tracks
from .reference import REFERENCE

_SEATED = Cue(SITTING, -1e3, 1e9)


class Moment(NamedTuple):
    """One agent, as in `Bodies`."""

    posture: int
    speed: float
    phase: float
    head: Array
    layers: list[Layer]  # of one row each, for the reference body: what its drivers say


@dataclass(frozen=True, eq=False)
class _Drivers(MotionSource):
    layers: list[Layer]

    def override(self, body: Posing) -> Iterator[Layer]:
        count, size = len(body.path.times), body.physique.leg / REFERENCE.leg
        for layer in self.layers:
            poses, weight = Poses(layer.poses.angles, layer.poses.shift * size), layer.weight
            yield replace(layer, poses=poses, rows=slice(None), weight=weight.repeat(count))


def poses_now(physiques: Sequence[Physique], moments: Sequence[Moment], time: float) -> list[Poses]:
    """One row for each. What no driver has is left to the generated gait."""
    speeds = np.array([each.speed * (each.posture == Posture.ON_FOOT) for each in moments])
    phases = np.array([each.phase for each in moments])
    heights = np.array([each.skeleton.height for each in physiques])
    tracks = steady_tracks(speeds, phases, heights, now=time)
    tracks.head[:] = [each.head for each in moments]
    cast = [
        Performer(
            1,
            physique,
            sources=(_Drivers(each.layers),),
            cues=(_SEATED,) * (each.posture == Posture.SEATED),
        )
        for physique, each in zip(physiques, moments, strict=True)
    ]
    motions = animate(tracks, dict(enumerate(cast)), 1, STEPS_PER_SECOND, start=time)
    return [motion.poses for motion in motions.values()]
