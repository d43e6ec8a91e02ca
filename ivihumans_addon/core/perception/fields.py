"""The region that each sense covers, laid out for kernels."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.bodies import Bodies
from ..world.clock import STEPS_PER_SECOND
from ..world.senses import Method, Profile, Sense, Walls

RAYS, AREA, CONTACT = (int(method) for method in Method)
MUFFLE, BLOCK = int(Walls.MUFFLE), int(Walls.BLOCK)

# Every person-sized subject in a field is tried at least this often, in steps. What a ray found
# counts as perceived for a little longer than that.
LONGEST_WAIT = 20
LINGER = STEPS_PER_SECOND
FRESH = 8  # steps for which a still thing that was sensed is not tried again
LEAST_HEADROOM = 2.0  # metres up and down that even a short AREA sense covers

_FIELD = np.dtype(
    [
        ("method", np.int32),
        ("walls", np.int32),
        ("turn", np.int32),  # its place among its profile's senses
        ("frame", np.int32),  # index into an agent's frames
        ("sees", np.int32),  # whether it can tell that a place is empty
        ("hold", np.int32),  # steps after sensing for which a subject counts as perceived
        ("outline_start", np.int32),
        ("outline_count", np.int32),
        ("distance", np.float64),
        ("cos_half", np.float64),  # of the angle
        ("sin_half_vertical", np.float64),
        ("passing", np.float64),  # the share that gets through a wall
    ]
)
HEAD, LEVEL_HEAD, TORSO = range(3)
Frame = tuple[float, float, float, float]  # cosine and sine of yaw, then of pitch


def thinking_interval(profile: Profile) -> int:
    """In steps."""
    steps = round(STEPS_PER_SECOND / max(profile.thoughts_per_second, 1e-3))
    return min(max(steps, 1), STEPS_PER_SECOND // 2)


class Fields:
    """The senses of all profiles in one table. A field index is a row of it."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.senses = [sense for profile in profiles for sense in profile.senses]
        # The fields of profile p are first[p] up to first[p + 1].
        self.first = np.cumsum([0, *(len(p.senses) for p in profiles)]).astype(np.int32)
        self.outlines = np.array([x for sense in self.senses for x in sense.outline], np.float64)
        rows, outline_start = [], 0
        for profile in profiles:
            for turn, sense in enumerate(profile.senses):
                rows.append(_row(sense, turn, thinking_interval(profile), outline_start))
                outline_start += len(sense.outline)
        self.table = np.array(rows, _FIELD)


def _row(sense: Sense, turn: int, interval: int, outline_start: int) -> tuple[float, ...]:
    rays = sense.method == Method.RAYS
    walls = sense.walls if sense.method == Method.AREA else Walls.BLOCK
    return (
        sense.method,
        walls,
        turn,
        (HEAD if rays else LEVEL_HEAD) if sense.follows_head else TORSO,
        sense.shapes and walls == Walls.BLOCK and sense.method != Method.CONTACT,
        LINGER if walls == Walls.BLOCK else math.ceil(FRESH / interval) * interval - 1,
        outline_start,
        len(sense.outline),
        sense.distance,
        math.cos(sense.angle / 2) if sense.angle < math.tau - 1e-4 else -2.0,
        math.sin(sense.vertical_angle / 2),
        max(1 - sense.muffling, 1e-6),
    )


def frames_of(bodies: Bodies, agents: Array) -> Array:
    """(n, 3, 4) values of the agents' three `Frame`s."""
    frames = np.empty((len(agents), 3, 4))
    _frames(agents, bodies.heading, bodies.head, frames)
    return frames


@lean_kernel
def _frames(agents: Array, heading: Array, head: Array, frames: Array) -> None:
    for row, agent in enumerate(agents):
        for frame in range(3):
            yaw = heading[agent] + (0.0 if frame == TORSO else head[agent, 0])
            pitch = head[agent, 1] if frame == HEAD else 0.0
            frames[row, frame, 0], frames[row, frame, 1] = math.cos(yaw), math.sin(yaw)
            frames[row, frame, 2], frames[row, frame, 3] = math.cos(pitch), math.sin(pitch)


@lean_kernel
def frame_of(field: Any, frames: Array, row: int) -> Frame:
    frame = frames[row, field["frame"]]
    return frame[0], frame[1], frame[2], frame[3]


@lean_kernel
def reach(field: Any, outlines: Array, forward: float, left: float) -> float:
    """Metres that a field extends on a bearing."""
    count = field["outline_count"]
    if count == 0:
        return field["distance"]
    place = (math.atan2(left, forward) / math.tau + 1) * count
    before, start = int(place), field["outline_start"]
    here, there = outlines[start + before % count], outlines[start + (before + 1) % count]
    return field["distance"] * (here + (there - here) * (place - before))


@lean_kernel
def reach_towards(field: Any, outlines: Array, frame: Frame, x: float, y: float, z: float) -> float:
    """Metres that a field extends towards an offset from the eyes; -1 outside its angles."""
    cos, sin, flat, rise = frame
    ahead, left = x * cos + y * sin, y * cos - x * sin
    forward, up = ahead * flat + z * rise, z * flat - ahead * rise
    level = forward * forward + left * left
    if forward < field["cos_half"] * math.sqrt(level):
        return -1.0
    if field["method"] == RAYS and up * up > field["sin_half_vertical"] ** 2 * (level + up * up):
        return -1.0
    return reach(field, outlines, forward, left)


@lean_kernel
def covers(field: Any, outlines: Array, frame: Frame, x: float, y: float, z: float) -> bool:
    """Whether an offset from the eyes lies in a field. An AREA's shape is seen from above."""
    extent = reach_towards(field, outlines, frame, x, y, z)
    if field["method"] == RAYS:
        return math.sqrt(x * x + y * y + z * z) <= extent
    return math.sqrt(x * x + y * y) <= extent and abs(z) <= max(field["distance"], LEAST_HEADROOM)
