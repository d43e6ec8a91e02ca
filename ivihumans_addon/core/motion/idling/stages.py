"""Lay one agent's episodes over its pose, as far as gestures and sources leave the body free."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...geometry import turned
from ...random_streams import shares_of
from ...world.bodies import SITTING_DOWN
from .. import rotations
from ..acting import Demands
from ..cues import CARRYING, Cue, Hold
from ..hands import fingers_of
from ..idle_episode import FADE
from ..performer import Performer
from ..pose import HANDS, LOWER_ARMS, Placement, Poses, mirrored
from ..props import Prop
from ..rotations import Z, about, inverse, multiply, rotate
from ..signals import ease, mix, window
from ..skeleton import ARM_PARTS, HAND_PARTS, Part
from ..sources import Posing
from ..speech.utterance import Utterance
from .arms import Arm, blend, joints_of, solve
from .asking import asked, fault_of, laps
from .habits import ARM, HABITS, Takes
from .idler import Idler, Shown

_ORDER = list(HABITS)
_SOLVED_AT = 12  # times a second
_SLOWLY = 1.1  # seconds in which a trunk or a leg comes and goes


class Idling:
    """`AgentStages` calls these in order. Shares of parts are (8, n), by `Part`."""

    def __init__(self, performer: Performer, body: Posing, demands: Demands) -> None:
        self._body, self._demands, self._idlers = body, demands, list[Idler]()
        episodes = list(performer.idles or asked(performer.cues))
        self.misses = [
            (each.cue, fault_of(each)) for each in episodes if each.cue and fault_of(each)
        ]
        episodes = [each for each in episodes if not fault_of(each)]
        if not performer.sitting:
            episodes += laps(performer.cues, float(shares_of(np.array([body.id]), 70)[0]))
        for episode in sorted(
            episodes, key=lambda each: (bool(each.cue), _ORDER.index(each.habit))
        ):
            if len(body.path.during(episode.start, episode.end)[1]):
                slow = HABITS[episode.habit].takes & (Takes.TRUNK | Takes.LEGS)
                fade = SITTING_DOWN if episode.habit == "LAP" else _SLOWLY if slow else FADE
                self._idlers.append(Idler(episode, body, demands, fade))
        self._held: list[tuple[Idler, Shown, Array, Array]] = []

    def holds(self) -> list[Hold]:
        """Of the hands that have a thing, and so make no gestures of speech."""
        return [
            Hold(Cue(CARRYING, each.start, each.end - each.start, side=side), each.start, each.end)
            for each in (idler.episode for idler in self._idlers)
            for side in range(2)
            if HABITS[each.habit].thing
            and ARM[side] in HABITS[each.habit].taken(each.side, each.around)
        ]

    def move_trunk(self, based: Array, speech: Sequence[Utterance]) -> None:
        """`based` is what sources have taken, to which all but asked poses give way."""
        for idler in self._idlers:
            habit, poses = HABITS[idler.episode.habit], idler.poses
            if not idler.episode.cue and idler.around.seat is None:
                takes = habit.taken(idler.side, idler.around)
                parts = [Part.TORSO, *(ARM_PARTS[s] for s in range(2) if ARM[s] in takes)]
                idler.weight *= 1 - based[parts if takes else [Part.HEAD], idler.rows].max(axis=0)
            for line in speech if habit.thing else ():
                idler.silent *= 1 - window(idler.times, line.start - 0.9, line.end + 0.9, 0.9)
            if habit.trunk:
                joints = [*range(6), *(joints_of(side)[0] for side in range(2))]
                angles, shift, share = (
                    poses.angles[joints],
                    poses.shift.copy(),
                    idler.weight[:, None],
                )
                idler.refresh()
                habit.trunk(idler)
                poses.angles[joints] = mix(angles, poses.angles[joints], share)
                poses.shift[:] = mix(shift, poses.shift, share)
        # A later glance covers an earlier one, and a gesture's covers them all.
        ranked = sorted(self._idlers, key=lambda idler: idler.episode.habit != "LOOK_ABOUT")
        self._demands.glances[:0] = [each for idler in ranked for each in idler.glances]

    def rest_arms(self, taken: Array, beats: Array) -> None:
        """Even asked poses give way to what is `taken`. `beats` is (2, n): an arm marks speech."""
        if not self._idlers:
            return
        body, busy = self._body, np.zeros((2, len(self._body.path.times)), bool)
        acted = Poses(body.poses.angles.copy(), body.poses.shift)
        for idler in self._idlers:
            habit = HABITS[idler.episode.habit]
            idler.refresh()
            for side, arm in habit.arms(idler).items() if habit.arms else ():
                self._rest(idler, side, arm)
                busy[side, idler.rows] = True
            self._held += [(idler, each, *each[1:3]) for each in idler.shown if each.hand is None]
            if habit.head:
                habit.head(idler)
        tables = [each for each in self._idlers if each.episode.habit == "AT_TABLE"]
        for side in range(2):
            share = np.minimum(taken[ARM_PARTS[side]] / 0.9, 1) * busy[side]
            for idler in (
                self._idlers if any(cue.gesture.low for cue in self._demands.seats) else ()
            ):
                if idler.episode.habit == "BAG_OFF" and idler.side == side:
                    share[idler.rows] *= 1 - idler.weight  # The bag goes down with it.
            fingers = np.maximum(share, taken[HAND_PARTS[side]])[:, None]
            shape = mix(
                body.poses.angles[fingers_of(side)], acted.angles[fingers_of(side)], fingers
            )
            for idler in tables:
                rows, goal = idler.rows, acted.rows(idler.rows)
                _keep_over_table(idler, goal, side, share[rows] * beats[side, rows])
                blend(body.physique, idler.poses, goal, side, share[rows], idler.around.ledge)
                share[rows] = 0
            if share.any():
                blend(body.physique, body.poses, acted, side, share, None)
            body.poses.angles[fingers_of(side)] = shape

    def _rest(self, idler: Idler, side: int, arm: Arm) -> None:
        goal = Poses(idler.poses.angles.copy(), idler.poses.shift)
        solve(idler.physique, goal, side, arm, max(1, round(self._body.path.rate / _SOLVED_AT)))
        shape = mirrored(arm.shape, side)
        goal.angles[fingers_of(side)] = shape[:, None] if shape.ndim == 2 else shape
        for shown in (each for each in idler.shown if each.hand == side):
            hand = Placement(idler.physique, goal)
            to_hand = inverse(hand.rotation(HANDS[side]))
            offset = rotate(to_hand, shown.position - hand.position(HANDS[side]))
            self._held.append((idler, shown, offset, multiply(to_hand, shown.rotation)))
        blend(idler.physique, idler.poses, goal, side, idler.weight, idler.around.ledge)

    def props(self, shown: slice) -> list[Prop]:
        """Over those rows of the finished pose that are `shown`."""
        path, props = self._body.path, []
        for idler, each, position, rotation in self._held:
            if each.hand is not None:
                hand = Placement(idler.physique, idler.poses)
                position = hand.point(HANDS[each.hand], position)
                rotation = multiply(hand.rotation(HANDS[each.hand]), rotation)
            put_away = each.hand is not None and each.lifted is None
            seen = idler.weight > (0.12 if put_away else -1)
            if each.lifted is not None:
                held = ease(each.lifted, 0, 0.2)
                position = mix(each.position, position, held[:, None])
                rotation = rotations.blend(each.rotation, rotation, held)
            rows = np.arange(len(path.times))[idler.rows]
            if (seen := seen & (rows >= shown.start) & (rows < shown.stop)).any():
                own = slice(int(seen.argmax()), len(seen) - int(seen[::-1].argmax()))
                facing, root = path.facing[rows], path.root[rows]
                position, rotation = (
                    root + turned(position, facing),
                    multiply(about(Z, facing), rotation),
                )
                first = int(rows[own.start]) - shown.start
                span = slice(first, first + own.stop - own.start)
                props.append(Prop(each.model, span, position[own], rotation[own]))
        return props


def _keep_over_table(idler: Idler, poses: Poses, side: int, share: Array) -> None:
    """A hand that gestures at a table is raised, by the elbow, until it is clear of the top."""
    assert idler.around.ledge
    if not share.any():
        return
    physique, placed = idler.physique, Placement(idler.physique, poses)
    elbow, palm = placed.position(LOWER_ARMS[side]), placed.point(HANDS[side], physique.palm(side))
    reach = physique.span(HANDS[side]) - physique.palm(side)[2]
    now, least = (
        np.clip((z - elbow[:, 2]) / reach, -1, 0.9)
        for z in (palm[:, 2], idler.around.ledge.top + 0.11)
    )
    short = np.logaddexp(0, 12 * (np.arcsin(least) - np.arcsin(now))) / 12
    poses.angles[LOWER_ARMS[side], :, 0] -= short * idler.weight * (share > 0)
