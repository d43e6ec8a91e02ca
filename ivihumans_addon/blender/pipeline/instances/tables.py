"""The attributes that the nodes read: of each person, and of each pose of each body."""

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Array
from ....core.cast.shading import TINTS
from ....core.motion.instances.courses import courses_of
from ....core.motion.instances.seats import Cued
from ....core.motion.instances.strides import Walkers
from ....core.motion.loops import Range
from ....core.random_streams import shares_of
from ....core.take import Take
from .bodies import Body
from .looks import Dressing
from .posing import AXES

Table = dict[str, Array]


def pose_table(bodies: Sequence[Body]) -> Table:
    """A point for each matrix, with the percentages that it takes of head and chest turns."""
    cells = np.concatenate([body.table.reshape(-1, 3, 4) for body in bodies])
    shares = [np.broadcast_to(b.shares, (*b.table.shape[:3], 2)).reshape(-1, 2) for b in bodies]
    head, chest = np.round(100 * np.concatenate(shares)).clip(-127, 127).astype(np.int8).T
    return {name: cells[..., axis] for axis, name in enumerate(AXES)} | {
        "head": head,
        "chest": chest,
    }


def people_and_courses(
    take: Take,
    dressing: Dressing,
    bodies: Sequence[Body],
    cues: Cued,
    scope: Range,
    life: Array | None,
) -> tuple[Table, Table]:
    ids, which, way = dressing.ids, dressing.body, dressing.ways[:, 0]

    def worn(values: Sequence[float]) -> Array:
        return np.array(values)[which]

    modelled = worn([body.height for body in bodies])
    scale = np.where(worn([role.scales for role in dressing.roles]), dressing.heights / modelled, 1)
    scale *= dressing.sizes
    strides = np.array([bodies[body].strides[own] for body, own in zip(which, way, strict=True)])
    size = worn([body.physique.size for body in bodies]) * scale
    lead, tempo = shares_of(ids, 3), shares_of(ids, 4)
    seats = None
    if scope.seat is not None:
        heights = [np.array([own or scope.seat for own in role.seats]) for role in dressing.roles]
        owns = [heights[body][own] for body, own in zip(which, dressing.ways, strict=True)]
        seats = scale[:, None] * owns
    heights = np.array(take.heights)[dressing.columns]
    walkers = Walkers(dressing.columns, size, strides * scale[:, None], heights, seats, ids, life)
    courses = courses_of(take.tracks, take.seconds, walkers, cues)

    ways, rows, widths = np.array([body.table.shape[:3] for body in bodies]).T
    starts = np.cumsum(ways * rows * widths) - ways * rows * widths
    if np.any(seat := courses.channels.pop("seat", 0)):
        shifts = (dressing.ways - way[:, None]) * (rows * widths)[which, None]
        courses.channels["shift"] = shifts[np.arange(len(ids)).repeat(courses.samples), seat]
    people = {
        "position": np.zeros((len(ids), 3)),
        "body": which,
        "scale": scale,
        "height": modelled * scale,
        # Where their poses are in that table, and their samples in the courses.
        "table": starts[which] + way * (rows * widths)[which],
        "width": widths[which],
        "start": np.cumsum(courses.samples) - courses.samples,
        "first": courses.first,
        "count": courses.samples,
        # How they play the loops that go by the clock.
        "lead": lead,
        "tempo": 0.88 + 0.24 * tempo,
    }
    if dressing.tints.any():
        people |= zip(TINTS, dressing.tints.transpose(1, 0, 2), strict=True)
    return people, courses.channels
