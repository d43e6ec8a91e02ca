"""Casting every sense's rays, and working out what they found."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.bodies import Bodies
from ..world.senses import Method
from .capsules import Capsules
from .caster import Caster
from .fields import (
    AREA,
    LONGEST_WAIT,
    MUFFLE,
    RAYS,
    Fields,
    frame_of,
    frames_of,
    reach_towards,
    thinking_interval,
)
from .memory import Memory, Sensed
from .property_values import Holdings
from .rays import AIM, FIELD, MIND, SENDER, SHORT_OF, Rays, aim, sweep
from .roster import Roster
from .schedule import scheduled
from .subjects import Subjects

CLEAR, OUT_OF_VIEW = -1, -2  # in place of the subject that stops a line of sight
_VOICES = 24  # of a crowd's murmur, that are tried in one thought


class Cast(NamedTuple):
    """The rays of the last step. The arrays are written over by the next."""

    origins: Array
    directions: Array
    labels: Array  # as in `Rays`
    subject: Array  # what stopped each, or -1
    distance: Array


class Sensors:
    def __init__(
        self, roster: Roster, fields: Fields, subjects: Subjects, holdings: Holdings, caster: Caster
    ) -> None:
        self.roster, self.fields, self.subjects = roster, fields, subjects
        self.holdings, self.caster = holdings, caster
        self.share = 1.0  # of the schedule's rays that are cast
        self.eyes, self.frames = np.empty((0, 3)), np.empty((0, 3, 4))
        self.cast: Cast | None = None
        self._capsules: Capsules | None = None
        self._rays = Rays()
        self._murmuring = np.zeros(0, bool)
        self._near = np.empty(len(subjects.size) + 2, np.int64)

    def sense(
        self,
        step: int,
        bodies: Bodies,
        active: Array,
        thinking: Array,
        targets: Array,
        memory: Memory,
        murmuring: Array,
    ) -> Sensed:
        """`murmuring` has a row for each agent, and the other arrays one for each mind."""
        self._murmuring = murmuring
        self.eyes = self.subjects.eyes[self.roster.agent]
        self.frames = frames_of(bodies, self.roster.agent)
        self._capsules = Capsules(bodies, self.subjects.eyes)
        while (count := self._lay(step, active, thinking, targets, memory)) > self._rays.room:
            self._rays = Rays(count + count // 2)
        origins, directions, lengths = (array[:count] for array in self._rays.arrays[:3])
        labels = self._rays.labels
        # People first: in a crowd they stop most long rays, which are then cheaper to cast.
        person, free = np.full(count, -1, np.int32), lengths.copy()
        senders, first_agent = labels[SENDER, :count], self.subjects.first_agent
        self._capsules.intercept(origins, directions, senders, first_agent, person, free)
        thing, distance, panes = self.caster.cast(origins, directions, free)
        subject, rays = np.where(thing < 0, person, thing), np.arange(count, dtype=np.int64)
        self.cast = Cast(origins, directions, labels[:, :count], subject, distance)
        if len(panes.ray):
            seen = self.fields.table["method"][labels[FIELD, panes.ray]] == RAYS
            stops = np.flatnonzero(~seen)
            stops = stops[np.argsort(-panes.distance[stops])]  # so that the nearest is written last
            subject[panes.ray[stops]] = panes.thing[stops]
            distance[panes.ray[stops]] = panes.distance[stops]
            rays = np.concatenate([rays, panes.ray[seen]])
            subject = np.concatenate([subject, panes.thing[seen]])
            distance = np.concatenate([distance, panes.distance[seen]])
        found = np.empty((4, len(rays)), np.int32)
        known = (self.fields.table, self.holdings.carry, self.subjects.known, lengths, labels)
        return Sensed(*found[:, : _resolve(*known, rays, subject, distance, found)])

    def sees_empty(self, minds: Array, points: Array, within: float) -> Array:
        """Whether each point is in that mind's view, with nothing before it or `within` past it."""
        return self.first_on_line(minds, points, within, panes_count=True) == CLEAR

    def first_on_line(
        self, minds: Array, points: Array, past: float = -SHORT_OF, panes_count: bool = False
    ) -> Array:
        """The subject that stops each mind's look at a point, or `CLEAR`, or `OUT_OF_VIEW`."""
        offsets = np.ascontiguousarray(points - self.eyes[minds], np.float64)
        away = np.linalg.norm(offsets, axis=1)
        view = (self.fields.table, self.fields.first, self.fields.outlines, self.frames)
        clear = np.zeros(len(minds), bool)
        _in_view(*view, self.roster.profile, minds.astype(np.int64), offsets, clear)
        stops, asked = np.where(clear, CLEAR, OUT_OF_VIEW), np.flatnonzero(clear & (away > 0))
        if len(asked) and self._capsules:
            origins, directions = self.eyes[minds[asked]], offsets[asked] / away[asked, None]
            lengths = np.maximum(away[asked] + past, 0.0)
            subject, distance, panes = self.caster.cast(origins, directions, lengths)
            if panes_count:
                # A pane at the point is something there; one before it is looked through.
                there = panes.distance > away[asked][panes.ray] - 0.3
                subject[panes.ray[there]] = panes.thing[there]
            senders = self.roster.agent[minds[asked]]
            first_agent = self.subjects.first_agent
            self._capsules.intercept(origins, directions, senders, first_agent, subject, distance)
            stops[asked] = subject
        return stops

    def _lay(
        self, step: int, active: Array, thinking: Array, targets: Array, memory: Memory
    ) -> int:
        roster, fields, subjects, carry = (
            self.roster,
            self.fields,
            self.subjects,
            self.holdings.carry,
        )
        thoughts, _ = roster.beat(step)
        rays, count = self._rays.arrays, 0
        for number, profile in enumerate(roster.profiles):
            if not len(minds := (active & (roster.profile == number)).nonzero()[0]):
                continue
            view = (minds, roster.agent, self.eyes, self.frames, fields.table, fields.outlines)
            interval, thinks = thinking_interval(profile), np.count_nonzero(thinking[minds])
            for index in range(fields.first[number], fields.first[number + 1]):
                sense = fields.senses[index]
                if sense.method == Method.RAYS:
                    count = sweep(*view, index, scheduled(sense, step, self.share), count, *rays)
                    # With fewer rays the schedule alone would not keep the one-second promise.
                    if not sense.aimed_rays and self.share == 1:
                        continue
                elif not (thinks and np.count_nonzero(carry[index])):
                    continue
                count = aim(
                    *(*view, index, step, interval, thoughts, thinking, targets, carry),
                    *(subjects.sought, *self._people(index, step, interval), subjects.anchor),
                    *(subjects.box, subjects.spheres, subjects.size, subjects.speed),
                    *(subjects.spots, memory.home, memory.subject, memory.traces),
                    *(self._near, count, *rays),
                )
        return count

    def _people(self, field: int, step: int, interval: int) -> tuple[Array, Array]:
        """Those whom a field may detect, from west to east, and how far east each is."""
        subjects, sense = self.subjects, self.fields.senses[field]
        if sense.shapes:
            return subjects.by_x, subjects.xs
        tried = self.holdings.carry[field][subjects.by_x].nonzero()[0]
        if len(tried) > _VOICES and "loudness" in sense.sets:
            # Many murmurs are tried in turns, or everyone would cast at everyone in each thought.
            people = subjects.by_x[tried]
            murmurs = self._murmuring[people - subjects.first_agent]
            every = min(np.count_nonzero(murmurs) // _VOICES + 1, max(LONGEST_WAIT // interval, 1))
            tried = tried[~murmurs | ((people + step // interval) % every == 0)]
        return subjects.by_x[tried], subjects.xs[tried]


@lean_kernel
def _resolve(
    table: Array,
    carry: Array,
    known: Array,
    lengths: Array,
    labels: Array,
    rays: Array,
    hit: Array,
    distance: Array,
    found: Array,
) -> int:
    """List what each ray's sense detects: rows of `Sensed`. Returns how many."""
    count = 0
    for row in range(len(rays)):
        ray, subject, away, muffled = rays[row], hit[row], distance[row], 0
        index = labels[FIELD, ray]
        field = table[index]
        if field["method"] == AREA:
            muffled = 1 if subject >= 0 and subject != labels[AIM, ray] else 0
            if muffled and field["walls"] != MUFFLE:
                continue
            subject = labels[AIM, ray]
            away = (lengths[ray] + SHORT_OF) / field["passing"] if muffled else 0.0
        if subject < 0 or not known[subject]:
            continue
        if carry[index, subject] > 0 and away <= carry[index, subject] + 1e-4:
            found[0, count], found[1, count] = labels[MIND, ray], index
            found[2, count], found[3, count] = subject, muffled
            count += 1
    return count


@lean_kernel
def _in_view(
    table: Array,
    first: Array,
    outlines: Array,
    frames: Array,
    profiles: Array,
    minds: Array,
    offsets: Array,
    result: Array,
) -> None:
    for row, mind in enumerate(minds):
        x, y, z = offsets[row, 0], offsets[row, 1], offsets[row, 2]
        for index in range(first[profiles[mind]], first[profiles[mind] + 1]):
            if table[index]["sees"]:
                frame = frame_of(table[index], frames, mind)
                extent = reach_towards(table[index], outlines, frame, x, y, z)
                result[row] |= math.sqrt(x * x + y * y + z * z) <= extent
