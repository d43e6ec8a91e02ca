"""The rays of one step: those of the schedule, and those aimed at what lies in a field.

An aimed ray reveals nothing by itself. It is cast like any other, and finds what it hits.
"""

import math
from typing import Any

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from .fields import (
    AREA,
    BLOCK,
    CONTACT,
    FRESH,
    LINGER,
    LONGEST_WAIT,
    RAYS,
    Frame,
    covers,
    frame_of,
    reach,
    reach_towards,
)
from .memory import slot_of
from .subjects import SPOTS

MIND, FIELD, AIM, SENDER = range(4)  # rows of `Rays.labels`

PERSON_SIZED = 1.0  # metres
PLAIN_TO_SEE = 0.04  # size over distance, below which a thing is tried ever more rarely
CROWDED = 32  # people about, above which each is tried only as often as the promise needs
SHORT_OF = 0.02  # metres by which a line of sight stops before its end, which may lie on a surface

# Across and up an agent's box: head, chest, either side, legs.
_BODY_SPOTS = np.array([[0.0, 0.93], [0.0, 0.65], [0.9, 0.8], [-0.9, 0.8], [0.0, 0.25]])


class Rays:
    """Room for rays, kept from step to step."""

    def __init__(self, room: int = 256) -> None:
        self.room = room
        self.origins = np.empty((room, 3))
        self.directions = np.empty((room, 3))
        self.lengths = np.empty(room)
        # Its mind, its field, the subject aimed at or -1, and its agent if agents can stop it.
        self.labels = np.empty((4, room), np.int32)

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array]:
        return self.origins, self.directions, self.lengths, self.labels


@lean_kernel
def sweep(
    minds: Array,
    agents: Array,
    eyes: Array,
    frames: Array,
    table: Array,
    outlines: Array,
    index: int,
    local: Array,
    count: int,
    origins: Array,
    directions: Array,
    lengths: Array,
    labels: Array,
) -> int:
    """Add one field's (c, 3) directions for each of the minds. Returns the count of rays."""
    if count + len(minds) * len(local) > len(lengths):
        return count + len(minds) * len(local)
    field = table[index]
    for mind in minds:
        cos, sin, level, rise = frame_of(field, frames, mind)
        for ray in range(len(local)):
            forward, left, up = local[ray, 0], local[ray, 1], local[ray, 2]
            ahead = forward * level - up * rise
            directions[count, 0] = ahead * cos - left * sin
            directions[count, 1] = ahead * sin + left * cos
            directions[count, 2] = forward * rise + up * level
            for axis in range(3):
                origins[count, axis] = eyes[mind, axis]
            lengths[count] = reach(field, outlines, forward, left)
            labels[MIND, count], labels[FIELD, count] = mind, index
            labels[AIM, count], labels[SENDER, count] = -1, agents[mind]
            count += 1
    return count


@lean_kernel
def aim(
    minds: Array,
    agents: Array,
    eyes: Array,
    frames: Array,
    table: Array,
    outlines: Array,
    index: int,
    step: int,
    interval: int,
    thoughts: Array,
    thinking: Array,
    targets: Array,
    carry: Array,
    sought: Array,
    by_x: Array,
    xs: Array,
    anchor: Array,
    box: Array,
    spheres: Array,
    size: Array,
    speed: Array,
    spots: Array,
    home: Array,
    held: Array,
    traces: Array,
    near: Array,
    count: int,
    origins: Array,
    directions: Array,
    lengths: Array,
    labels: Array,
) -> int:
    """Add one field's rays at subjects. Returns the count of rays, even past the room.

    `near` is working space, with room for every subject and two more.
    """
    field, first_agent = table[index], len(spots)
    method, far = field["method"], field["distance"]
    slowest = max(LONGEST_WAIT // interval, 1)
    for mind in minds:
        me, frame = first_agent + agents[mind], frame_of(field, frames, mind)
        x, y, _ = eye = eyes[mind, 0], eyes[mind, 1], eyes[mind, 2]
        # Between thoughts the eyes only keep track of an attention target that may move.
        target = targets[mind]
        moves = target >= first_agent or (target >= 0 and speed[target] > 0)
        tracked = listed = int(method == RAYS and moves)
        near[0], crowded = target, False
        if thinking[mind]:
            west, east = _place_of(xs, x - far - 1), _place_of(xs, x + far + 1)
            crowded = east - west > CROWDED
            listed = _list_near(field, frame, eye, sought, spheres, near, listed)
            listed = _list_near(field, frame, eye, by_x[west:east], spheres, near, listed)
        for place in range(listed):
            subject, turn, z = near[place], int(thoughts[mind]), eye[2]
            if (
                subject == me
                or carry[index, subject] <= 0
                or (method != AREA and not size[subject])
            ):
                continue
            unsensed = LINGER + 1  # steps
            slot = slot_of(home, held, mind, subject) if subject < first_agent else -1
            if slot >= 0:
                unsensed = step - traces[mind, slot]["sensed"][field["turn"]]
            if place < tracked:
                turn = step
            elif unsensed < FRESH and speed[subject] == 0:
                continue
            elif method == RAYS:
                gap, every = (spheres[subject, 0] - x) ** 2 + (spheres[subject, 1] - y) ** 2, 1
                if subject >= first_agent:
                    every = slowest if crowded else 1
                elif size[subject] < PERSON_SIZED and unsensed > LINGER:  # not yet spotted
                    every = int(min(gap * (PLAIN_TO_SEE / size[subject]) ** 2, 1e6)) + 1
                turn, wait = divmod(turn + subject, every)
                if wait:
                    continue
            if method == CONTACT:
                z = min(max(anchor[subject, 2], box[me, 0, 2] + 0.15), box[me, 1, 2])
                dx, dy, dz = _feel(anchor, box, subject, x, y, z, turn)
            else:
                dx, dy, dz = _spot(field, outlines, frame, eye, anchor, box, spots, subject, turn)
            away = math.sqrt(dx * dx + dy * dy + dz * dz)
            if math.isnan(away) or (method == AREA and away > carry[index, subject]):
                continue
            if away < 1e-9:
                dz, away = 1e-9, 1e-9
            if method == AREA:
                length = max(away - SHORT_OF, 0.0) if field["walls"] else 0.0
            else:
                length = reach_towards(field, outlines, frame, dx, dy, dz)
                length = min(length, away + SHORT_OF) if method == RAYS else length
            if length < 0:
                continue
            if count < len(lengths):
                origins[count, 0], origins[count, 1], origins[count, 2] = x, y, z
                directions[count, 0], directions[count, 1] = dx / away, dy / away
                directions[count, 2], lengths[count] = dz / away, length
                labels[MIND, count], labels[FIELD, count], labels[AIM, count] = mind, index, subject
                labels[SENDER, count] = -1 if method == AREA else agents[mind]
            count += 1
    return count


@lean_kernel
def _list_near(
    field: Any,
    frame: Frame,
    eye: tuple[float, float, float],
    subjects: Array,
    spheres: Array,
    near: Array,
    count: int,
) -> int:
    """Add the subjects whose spheres may touch a field. It has no branch, as most do not."""
    cos, sin, level, rise = frame
    far, cos_half = field["distance"], max(field["cos_half"], 0.0)
    sin_half = math.sqrt(1 - cos_half**2) if field["cos_half"] >= 0 else 0.0
    for place in range(len(subjects)):
        subject = np.uint32(subjects[place])  # unsigned, which spares numba a check
        x, y = spheres[subject, 0] - eye[0], spheres[subject, 1] - eye[1]
        forward = (x * cos + y * sin) * level + (spheres[subject, 2] - eye[2]) * rise
        outside, radius = (
            abs(y * cos - x * sin) * cos_half - forward * sin_half,
            spheres[subject, 3],
        )
        near[np.uint32(count)] = subject
        count += (x * x + y * y <= (far + radius) ** 2) & (outside <= radius)
    return count


@lean_kernel
def _place_of(ordered: Array, value: float) -> int:
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    return low


@lean_kernel
def _spot(
    field: Any,
    outlines: Array,
    frame: Frame,
    eye: tuple[float, float, float],
    anchor: Array,
    box: Array,
    spots: Array,
    subject: int,
    turn: int,
) -> tuple[float, float, float]:
    """From the eye to a point of the subject in the field, another on each turn; NaN for none."""
    x, y, z = anchor[subject, 0] - eye[0], anchor[subject, 1] - eye[1], anchor[subject, 2] - eye[2]
    by_middle = field["method"] == AREA and (field["walls"] != BLOCK or turn % 2 == 0)
    if by_middle and covers(field, outlines, frame, x, y, z):
        return x, y, z
    person = subject >= len(spots)
    choices = len(_BODY_SPOTS) if person else SPOTS
    across = (box[subject, 1, 0] - box[subject, 0, 0]) / 2 / max(math.sqrt(x * x + y * y), 1e-9)
    # Every other turn starts from the top, which is what shows over a counter or a crowd.
    start = 0 if turn % 2 == 0 else 1 + (turn // 2) % (choices - 1)
    for attempt in range(start, start + choices):
        choice = attempt - choices if attempt >= choices else attempt
        if person:
            side, level = _BODY_SPOTS[choice, 0] * across, _BODY_SPOTS[choice, 1]
            dx, dy = x - y * side, y + x * side
            dz = box[subject, 0, 2] * (1 - level) + box[subject, 1, 2] * level - eye[2]
        else:
            dx, dy = spots[subject, choice, 0] - eye[0], spots[subject, choice, 1] - eye[1]
            dz = spots[subject, choice, 2] - eye[2]
        if covers(field, outlines, frame, dx, dy, dz):
            return dx, dy, dz
    return math.nan, math.nan, math.nan


@lean_kernel
def _feel(
    anchor: Array, box: Array, subject: int, x: float, y: float, z: float, turn: int
) -> tuple[float, float, float]:
    """Towards the nearest part of the subject's box, or all about from inside it."""
    dx = _towards(x, box[subject, 0, 0], box[subject, 1, 0], anchor[subject, 0])
    dy = _towards(y, box[subject, 0, 1], box[subject, 1, 1], anchor[subject, 1])
    dz = _towards(z, box[subject, 0, 2], box[subject, 1, 2], anchor[subject, 2])
    if dx == 0 and dy == 0 and dz == 0:
        return math.cos(2.4 * turn), math.sin(2.4 * turn), 0.0
    return dx, dy, dz


@lean_kernel
def _towards(at: float, low: float, high: float, middle: float) -> float:
    # A little inside the box, whose corners a rounded shape does not fill.
    return min(max(at, min(low + 0.2, middle)), max(high - 0.2, middle)) - at
