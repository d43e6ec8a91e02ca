"""Hug. Someone seated gets up for it, and an adult goes down on one knee to a small child."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Array
from ...geometry import level_distance
from ...motion.acting import Acting
from ...motion.cues import Gesture
from ...motion.embrace import ON_BACK, Arm, Embrace, fit_embrace, kneeling_drop
from ...motion.gaze import NECK_JOINTS
from ...motion.hands import OPEN, hand_turn
from ...motion.pose import FEET, LOWER_ARMS, SIGNS, UPPER_LEGS, Poses
from ...motion.signals import ease, mix
from ...motion.skeleton import ARM_PARTS, Part
from ...motion.touching import meet_eyes
from ..action import Setting
from ..meeting_spots import Formation
from ..parameters import Parameter
from ..tasks.meeting import MEETING, REFUSED, Meeting, Pair, heights_of
from ..verb import PARTNERS, Pin, Target, Verb

# What the run tells each one's pose.
_CLOSES = Parameter("closes", 1.0, "Closes", "When they are together", 0, 60, internal=True)
_APART = Parameter("apart", 0.4, "Apart", "Metres between their feet", 0, 10, internal=True)
_KNEELS = Parameter("kneels", 0, "Kneels", "1 if it does, -1 if the other", -1, 1, internal=True)
_ASIDE = 0.2  # of the way between them, to the right, so that their heads pass
_MUCH_TALLER = 0.5  # metres
_PARTING, _KNEELING = 0.95, 1.2  # seconds


def _embrace(body: Acting) -> Embrace:
    """Both fit it in the same order, so that they come to the same."""
    pair, kneels, apart = body.cue.pair, body.setting(_KNEELS), body.setting(_APART)
    order = 1 if pair.own.column < pair.other.column else -1
    bodies, kneeling = (body.physique, pair.other.performer.physique), (kneels > 0, kneels < 0)
    return fit_embrace(bodies[::order], kneeling[::order], apart, _ASIDE * apart)[::order][0]


def _kneel(body: Acting, down: Array) -> None:
    """The right knee goes to the ground, and the left out of the child's way."""
    physique, joints = body.physique, body.physique.skeleton.joints
    shin, hips = physique.span(FEET[1]), joints[list(UPPER_LEGS)].mean(axis=0)
    body.step(0, (0.5 * shin, -0.55 * shin, 0.75), ease(down, 0.0, 0.3))
    body.step(1, (0.0, 0.95 * shin + 0.13 * physique.size, 0.0), ease(down, 0.25, 0.7), pitch=1.15)
    sunk = ease(down, 0.25, 1.0)
    place = hips - np.outer(sunk, (0, 0, kneeling_drop(physique)))
    lean = np.outer(0.1 * sunk + 1.2 * sunk * (1 - sunk), (1, 0, 0))
    body.place_hips(place, lean, 0.5 * lean, ease(down, 0.15, 0.35))


def _reach_round(body: Acting, side: int, arm: Arm, spread: Array, wrapped: Array) -> None:
    """From wide open, the hand goes past the other's side and then in."""
    sign = SIGNS[side]
    shares = np.column_stack([ease(wrapped, 0.35, 1), ease(wrapped, 0, 0.7), wrapped])
    pats = np.sin(np.pi * np.clip((body.since - body.setting(_CLOSES) - 0.75) / 0.3, 0, 2)) ** 2
    place = mix(arm.wide, arm.palm, shares) - np.outer(0.03 * side * pats * wrapped, arm.facing)
    turned = ease(wrapped, 0.3, 1)[:, None]
    fingers = mix(np.array([0.35 * sign, -1, 0.15]), arm.fingers, turned)
    facing = mix(np.array([-sign, -0.3, 0.3]), arm.facing, turned)
    raised = Poses.zero(1)
    raised.angles[LOWER_ARMS[side], :, 0] = -0.5
    body.layer(raised, {ARM_PARTS[side]}, spread**2)
    twist = arm.twist * mix(0.55, 1.0, ease(wrapped, 0, 0.7))
    body.hand_goal(place, hand_turn(fingers, facing, side), spread, side, twist=twist)
    body.shape_hand(OPEN, spread * (1 - wrapped), side)
    body.shape_hand(ON_BACK, spread * wrapped, side)


def _pose(body: Acting) -> None:
    cue, pair, since = body.cue, body.cue.pair, body.since
    if not pair or not len(since):
        return
    embrace, closes, kneels = _embrace(body), body.setting(_CLOSES), body.setting(_KNEELS)
    parts = cue.duration - _PARTING - _KNEELING * bool(kneels)
    taken = not body.setting(REFUSED) and parts > closes
    # They lean in only once their feet are down, or their knees would meet.
    near = taken * ease(since, closes - 0.25, closes + 0.5) * ease(since, parts + 0.1, parts - 0.6)
    wrapped = (
        taken * ease(since, closes - 0.4, closes + 0.5) * ease(since, parts + 0.2, parts - 0.6)
    )
    apart = level_distance(*(each.moving(body.times).root for each in (pair.own, pair.other)))
    close = ease(apart - body.setting(_APART), 0.5, 0.1) * body.fade(0.3) * (kneels <= 0)
    back = 0.06 * body.physique.size + max(embrace.pose.shift[0, 1], 0.0)
    body.move_hips((0, back, 0), (0.08, 0, 0), close * (1 - near))
    spread = body.fade(0.65)
    if kneels:
        down = np.clip(
            np.minimum(since - closes + _PARTING + _KNEELING, cue.duration - since), 0, None
        )
        down = np.minimum(down / _KNEELING, 1) * taken
        spread = ease(down, 0.5, 1) if kneels > 0 else ease(down, 0.6, 1)
        if kneels > 0:
            _kneel(body, down)
    body.layer(embrace.pose, {Part.TORSO}, near, above=1)
    body.brace(near)
    if taken and embrace.overlap > 0.02:
        body.miss("the two are too bulky to hug without passing through each other")
    for side, arm in enumerate(embrace.arms):
        _reach_round(body, side, arm, spread, wrapped)
    meet_eyes(body, body.fade(0.15) * (1 - ease(near, 0.0, 0.5)))

    def lay_head(poses: Poses) -> None:
        head = slice(NECK_JOINTS[0], NECK_JOINTS[-1] + 1)
        share = ease(near, 0.0, 0.7)[:, None]
        poses.angles[head] = mix(poses.angles[head], embrace.pose.angles[head], share)

    body.finish(lay_head)
    body.smile(0.7 * body.fade() * (taken or ease(since, 1.6, 1.0)))
    body.shape_face(dict.fromkeys(("eyeBlinkLeft", "eyeBlinkRight"), 0.9 * ease(wrapped, 0.8, 1)))


@dataclass(eq=False)
class Hug(Meeting):
    event, seated = "hugged", False
    closes: float = 1.0

    def formation(self, pair: Pair) -> Formation:
        widths = pair[0].situation.bodies.width[[each.index for each in pair]]
        apart = float(max(0.255 * heights_of(pair).mean(), 0.8 * widths.mean()))
        return Formation(apart, -_ASIDE * apart)

    def _kneeler(self, pair: Pair) -> int:
        heights = heights_of(pair)
        kneels = np.ptp(heights) > _MUCH_TALLER and not self.refused
        return int(heights.argmax()) if kneels else -1

    def touch_after(self, pair: Pair) -> float:
        return self.closes

    def seconds(self, pair: Pair) -> float:
        if self.refused:
            return super().seconds(pair)
        rising = _KNEELING * (self._kneeler(pair) >= 0)
        return self.closes + max(pair[0].action.seconds, 1.3) + _PARTING + rising

    def settings(self, pair: Pair, who: int) -> dict[str, Setting]:
        kneeler = self._kneeler(pair)
        kneels = 0 if kneeler < 0 else 1 if kneeler == who else -1
        apart = self.formation(pair).ahead
        return {_CLOSES.name: self.closes, _APART.name: apart, _KNEELS.name: kneels}

    def step_in(self, pair: Pair) -> float:
        """A child waits until the adult is down. Whoever stands steps back again at the end."""
        assert self.spot
        kneeler, stances, waiting = self._kneeler(pair), self.spot.stances, self.short_of(pair)
        if self.refused:
            return super().step_in(pair)
        wait = 0.0
        if kneeler >= 0:
            self.step_to(pair[1 - kneeler], waiting[1 - kneeler])
            wait = self.step_to(pair[kneeler], stances[kneeler]) + _KNEELING + 0.15
        standing = [who for who in range(2) if who != kneeler]
        arrival = max(self.step_to(pair[who], stances[who], wait) for who in standing)
        self.closes = max(arrival, wait + _PARTING)
        parts = self.seconds(pair) - _PARTING - _KNEELING * (kneeler >= 0)
        for who in standing:
            back = waiting[who] + (stances[who] - waiting[who]) * (0.3 if kneeler < 0 else 0.0)
            self.step_to(pair[who], back, parts)
        return 0.0


VERB = Verb(
    "HUG",
    "Hug",
    "Meet another agent, and hug. Its seconds are those for which they hold each other",
    target=Target.AGENT,
    needs_target=True,
    parameters=(*MEETING, _CLOSES, _APART, _KNEELS),
    seconds=2.6,
    release=0.6,
    roles=PARTNERS,
    link="",
    seen_within=30.0,
    gesture=Gesture(_pose, paired=True),
    task=Hug,
    pin=Pin.ARRIVAL,
    doing="hugging",
)
