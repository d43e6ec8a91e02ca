"""One agent's rays and fields, worked out again for display. A take stores none of them."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import ahead
from ..world.bodies import Bodies
from ..world.senses import Method, Profile, Sense, Walls
from .capsules import Capsules
from .caster import Caster, solid_distance
from .fields import Fields, frames_of
from .rays import SENDER, Rays, sweep
from .schedule import scheduled


class Replayed(NamedTuple):
    ends: Array  # (n, 3) metres; the rays start at the eyes
    subject: Array  # (n,) what each hit, or -1


def replay_rays(
    profile: Profile,
    bodies: Bodies,
    agent: int,
    step: int,
    share: float,
    caster: Caster,
    first_agent: int,
) -> Replayed:
    """The rays of the schedule in one step."""
    fields, agents = Fields([profile]), np.array([agent], np.int32)
    view = (
        np.zeros(1, np.int64),
        agents,
        bodies.eyes[agents],
        frames_of(bodies, agents),
        fields.table,
        fields.outlines,
    )
    senses = enumerate(profile.senses)
    lines = {n: scheduled(sense, step, share) for n, sense in senses if sense.method == Method.RAYS}
    rays, count = Rays(sum(map(len, lines.values()))), 0
    for index, local in lines.items():
        count = sweep(*view, index, local, count, *rays.arrays)
    origins, directions, lengths, labels = rays.arrays
    subject, distance, _ = caster.cast(origins, directions, lengths)
    capsules = Capsules(bodies, bodies.eyes)
    capsules.intercept(origins, directions, labels[SENDER], first_agent, subject, distance)
    return Replayed(origins + directions * distance[:, None], subject)


def field_rim(sense: Sense, bodies: Bodies, agent: int, caster: Caster | None) -> Array:
    """(n, 3) points round a field, on the ground. Walls at eye level cut it, if they stop it."""
    bearings = np.linspace(-0.5, 0.5, 181) * sense.angle
    reach = np.full(len(bearings), sense.distance)
    if sense.outline:
        given = np.linspace(0, 2 * np.pi, len(sense.outline), endpoint=False)
        reach *= np.interp(bearings, given, sense.outline, period=2 * np.pi)
    bearings += bodies.heading[agent] + sense.follows_head * bodies.head[agent, 0]
    ways = ahead(bearings)
    if caster and (sense.method != Method.AREA or sense.walls == Walls.BLOCK):
        hits = caster.cast(np.tile(bodies.eyes[agent], (len(ways), 1)), ways, reach)
        reach = hits.distance if sense.method == Method.RAYS else solid_distance(hits)
    return np.append(bodies.eyes[agent, :2], bodies.position[agent, 2]) + ways * reach[:, None]
