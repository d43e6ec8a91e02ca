"""Plan how each object is taken and put down, and aim the hands' cues to suit its shape."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ....core.actions.smart_objects.moved_things import handled_objects, placed_at
from ....core.arrays import Array
from ....core.geometry import turned
from ....core.motion.cues import CARRYING, Cue, Grip, Hold, holds_of
from ....core.motion.graspable import Graspable, GripKind, graspable
from ....core.motion.grips import Touch, set_down, take_hold
from ....core.motion.heights import Heights
from ....core.motion.pose import SIGNS
from ....core.motion.prop_models import Material, box
from ....core.motion.rotations import Z, about, multiply
from ....core.take import Take
from ....core.world.clock import STEP
from ..rigs.solid_parts import corners_of, solid_parts, whole_box
from ..smart_objects.grip_settings import grip_settings
from .cues import ReadCue

_AT_ONCE = 0.2  # seconds between one's letting go and another's taking, in a handing over
_PUT_DOWN, _FALLEN = 2 * STEP, 0.8  # seconds until a run has the thing at rest
_FOREVER = 1e6


class Handling(NamedTuple):
    """One hold of an object."""

    thing: Graspable  # its middle is in metres from the tracks' origin
    taken: Touch
    left: Touch | None  # where it comes to rest, or is handed over; none if it never is
    falls: bool  # it is let go on the way there
    settled: float  # seconds, from when it is there


class _Turn(NamedTuple):
    column: int
    hold: Hold
    release: Cue | None
    by_run: bool


def graspable_of(obj: Any, scale: float, origin: Array) -> Graspable:
    parts, chosen = solid_parts(obj), grip_settings(obj).grip
    if not len(corners := corners_of(parts) * scale):  # An empty stands for something small.
        cube = box(parts[0].matrix[:3, 3] * scale, (0.03,) * 3, Material("", (0, 0, 0)))
        corners = cube.points[cube.quads[:, :3]]
    return graspable(corners - origin, None if chosen == "AUTO" else GripKind[chosen])


def with_grasps(
    cues: dict[int, list[ReadCue]],
    take: Take,
    scale: float,
    ground: Heights,
    has_one_hand: Callable[[int], bool],
) -> dict[int, list[ReadCue]]:
    """Each that takes hold of an object gets its `handling`, and a second hand its own cue."""
    turns: dict[Any, list[_Turn]] = {}
    for column, own in cues.items():
        reads = {read.cue: read for read in own}
        for hold in (each for each in holds_of(list(reads)) if reads[each.cue].prop):
            ends = (c for c in reads if c.gesture.grip == Grip.RELEASES and c.side == hold.cue.side)
            release = next((cue for cue in ends if cue.middle == hold.end), None)
            read = reads[hold.cue]
            turns.setdefault(read.prop, []).append(_Turn(column, hold, release, read.placed))
    changed, plans = dict[Cue, Cue](), dict[Cue, Handling]()
    helping = {column: list[ReadCue]() for column in cues}
    for obj, own in turns.items():
        own.sort(key=lambda turn: turn.hold.start)
        for (column, hold, release, _), plan in zip(
            own, _Object(obj, take, scale, ground).plan(own, has_one_hand), strict=True
        ):
            mass = plan.thing.mass / len(plan.taken.grasp.hands)
            plans[hold.cue], changed[hold.cue] = (
                plan,
                replace(_aimed(hold.cue, plan.taken), mass=mass),
            )
            if release and plan.left and not plan.falls:
                changed[release] = _aimed(release, plan.left)
            for side in plan.taken.grasp.hands.keys() - {hold.cue.side}:
                seconds = min(hold.end - hold.start, _FOREVER)
                other = Cue(CARRYING, hold.start, seconds, side=side, mass=mass, touch=plan.taken)
                helping[column].append(
                    ReadCue(replace(other, priority=hold.cue.priority), None, None, False)
                )
    return {
        column: [replace(r, cue=changed.get(r.cue, r.cue), handling=plans.get(r.cue)) for r in own]
        + helping[column]
        for column, own in cues.items()
    }


def _aimed(cue: Cue, touch: Touch) -> Cue:
    if cue.target is None or not cue.gesture.reaches:
        return replace(cue, touch=touch)
    return replace(
        cue, touch=touch, target=cue.target - cue.target_at(cue.middle) + touch.palm(cue.side)
    )


class _Object:
    def __init__(self, obj: Any, take: Take, scale: float, ground: Heights) -> None:
        self._take, self._ground = take, ground
        self._thing = graspable_of(obj, scale, take.tracks.origin)
        self._moved = [t for t, name in handled_objects(take.records).items() if name == obj.name]
        self._box = whole_box(obj) * scale - take.tracks.origin  # by which a run puts it down

    def _simulated(self, time: float) -> Array:
        """Its middle, where the run has it."""
        shifts = (placed_at(self._take.records, t, np.array([time])).shift[0] for t in self._moved)
        return self._thing.middle + sum(shifts)

    def _body(self, column: int, time: float) -> tuple[Array, float]:
        tracks = self._take.tracks
        row = int(tracks.rows(np.array(time)))
        return tracks.root[row, column].astype(float), float(
            tracks.heading[row, column]
        ) + np.pi / 2

    def _facing(self, column: int, time: float, point: Array) -> float:
        """The yaw of an arm that goes out to this point."""
        root, yaw = self._body(column, time)
        left, back, _ = turned(point - root, -yaw)
        return yaw + 0.6 * float(np.arctan2(left, max(0.2 - back, 0.2)))

    def plan(self, turns: list[_Turn], has_one_hand: Callable[[int], bool]) -> list[Handling]:
        thing, plans = self._thing, []
        offset, lies, given, free_from = np.zeros(3), thing.turn, None, -np.inf
        for number, (column, hold, release, by_run) in enumerate(turns):
            cue, side, middle = hold.cue, hold.cue.side, self._simulated(hold.start - STEP) + offset
            if given is not None:
                middle = given
            elif cue.target is not None and (hold.start < free_from or len(cue.target) > 1):
                middle = cue.target_at(cue.middle)  # in a hand, or on the move
            yaw = self._facing(column, hold.start, middle)
            thing = self._thing.for_one_hand() if has_one_hand(column) else self._thing
            taken = take_hold(thing, middle, lies, yaw, side)
            following = turns[number + 1] if number + 1 < len(turns) else None
            given, free_from = None, hold.end
            if hold.end == np.inf:
                plans.append(Handling(thing, taken, None, False, np.inf))
                continue
            target = None if not release or release.target is None else release.target_at(hold.end)
            settled = hold.end + (_FALLEN if target is None else _PUT_DOWN)
            if target is not None and following and abs(following.hold.start - hold.end) < _AT_ONCE:
                theirs = following.hold.cue.target
                given = target if theirs is None else (target + theirs[len(theirs) // 2]) / 2
                left = Touch(taken.grasp, given, about(Z, self._body(column, hold.end)[1]))
                settled = free_from = min(hold.end, following.hold.start)
            else:
                surface = self._surface(column, hold, target, by_run, settled)
                left = set_down(
                    thing, taken.grasp, surface, self._facing(column, hold.end, surface)
                )
                offset = left.middle - self._simulated(settled)
            lies = multiply(left.turn, left.grasp.turn)
            plans.append(Handling(thing, taken, left, target is None, settled))
        return plans

    def _surface(
        self, column: int, hold: Hold, target: Array | None, by_run: bool, settled: float
    ) -> Array:
        """The point that it comes to rest on."""
        if by_run and self._moved:
            return self._simulated(settled) + (self._box[0, 2] - self._thing.middle[2]) * Z
        if target is not None:
            return target - np.ptp(self._box[:, 2]) / 2 * Z
        root, yaw = self._body(column, hold.end)
        under = root + turned(np.array([0.22 * SIGNS[hold.cue.side], -0.4, 0.95]), yaw)
        return np.append(under[:2], np.nan_to_num(self._ground(under[None]), nan=root[2]))
