"""Two people come together for a joint action: they agree on a spot, walk to it and step in."""

from dataclasses import dataclass, field
from math import ceil, inf
from typing import ClassVar

import numpy as np

from ...arrays import Array
from ...geometry import ahead, length, level_distance, turn_between
from ...journeys.journeys import Status
from ...motion.signals import ease
from ...navigation.locating import on_ground
from ...navigation.walkers import AFOOT
from ...world.bodies import Posture
from ...world.clock import STEP
from ...world.smart import plain
from ..action import Action, Setting
from ..actor import Actor
from ..meeting_spots import Formation, Spot, choose_spot, shoulder_height, sits
from ..parameters import HAND, PATIENCE, SPEED, Parameter
from ..registry import verbs
from ..task import Next, Task
from .seating import is_low

WHERE = Parameter(
    "meet",
    "HALFWAY",
    "Meet",
    "Where they meet: halfway, there where the partner is, or here. Someone seated stays put",
    choices=("HALFWAY", "THERE", "HERE"),
)
REFUSED = Parameter("refused", False, "Refused", "The partner shakes its head instead, this once")
MEETING = (WHERE, REFUSED, PATIENCE, SPEED)  # every verb for two takes these
Pair = tuple[Actor, Actor]

_SHARES = {"HALFWAY": 0.5, "THERE": 0.0, "HERE": 1.0}  # of the way, that the partner comes
# In CMU's 18_01 and 19_01 the hands begin to rise with 0.6 m each to go, and meet 0.55 s later,
# which is 0.6 of the time that those last steps take.
_LAST_STEPS, _MEETS_AFTER = 0.6, 0.6
_CLEAR = 1.0  # metres apart, within which two who walk at each other would dodge
_TURNING = 2.2  # radians a second
_STALLED, _TRIES = 3.0, 5  # seconds after which another spot is chosen, and how often
OFFERING = 2.6  # seconds of an offer that is refused
LEVEL = 0.19  # of the height, from the shoulder down to a hand that is shaken


def refusing(verb: str) -> str:
    """The property of an agent who always refuses this verb."""
    return plain(f"refuses {verbs()[verb].label}")


@dataclass(eq=False)
class Meeting(Task):
    """A verb's task says how the two stand, and what comes of their touch.

    The last steps are placed and not steered, so that the moment of the touch is known beforehand.
    """

    event: ClassVar[str]  # logged for both as they touch
    seated: ClassVar[bool] = True  # it can be done from a seat

    spot: Spot | None = None
    refused: bool = False
    tries: int = 0
    parts: list[int] = field(default_factory=list[int])
    ways: dict[int, list[Array]] = field(default_factory=dict[int, list[Array]])  # rows, by agent
    start: float = inf  # of the gestures
    touched: bool = False

    # What a verb changes.

    def formation(self, pair: Pair) -> Formation:
        """The captured handshake has the feet 0.83 m apart."""
        height, shoulders = heights_of(pair).mean(), list(map(shoulder_height, pair))
        bowing = 0.2 * abs(shoulders[0] - shoulders[1])  # room for the higher one to lean into
        return Formation(0.48 * height + bowing, -0.04 * height, stretch=1.5)

    def level(self, pair: Pair) -> float:
        """Metres up to where the hands meet."""
        shoulders = np.array([shoulder_height(each) for each in pair])
        easy = shoulders - LEVEL * heights_of(pair)
        return float(min(easy.mean(), shoulders.min()))

    def touch_after(self, pair: Pair) -> float:
        """Seconds into the gestures."""
        raise NotImplementedError

    def seconds(self, pair: Pair) -> float:
        return OFFERING if self.refused else max(pair[0].action.seconds, self.touch_after(pair) + 1)

    def settings(self, pair: Pair, who: int) -> dict[str, Setting]:
        """Of one's gesture."""
        return {}

    def step_in(self, pair: Pair) -> float:
        """Lay the last steps. Returns the seconds until the gestures begin."""
        assert self.spot
        seconds = max(map(self.step_to, pair, self.spot.stances))
        return max(_MEETS_AFTER * seconds, seconds - 0.45) - self.touch_after(pair)

    def show(self, pair: Pair) -> None:
        assert self.spot
        action, hands = pair[0].action, self.spot.hands[None]
        for who, (one, other) in enumerate((pair, pair[::-1])):
            settings = self.settings(pair, who) | ({REFUSED.name: True} if self.refused else {})
            verb, seconds, at = action.verb, self.seconds(pair), None
            if HAND in verbs()[verb].parameters:
                settings = {HAND.name: HAND.of(action)} | settings
            if who and self.refused:
                verb, seconds, at, hands, settings = "SHAKE_HEAD", 1.4, one.time + 0.7, None, {}
            self.parts.append(
                one.show(verb, seconds, hands, subject=other.subject, at=at, **settings)
            )

    def touch(self, pair: Pair) -> bool:
        for one, other in (pair, pair[::-1]):
            one.objects.log(one.index, self.event, other.subject)
        pair[0].release()
        return True

    # Its steps.

    def begin(self, actor: Actor) -> Next:
        pair, action = pair_of(actor), actor.action
        self.refused = REFUSED.of(action) or bool(pair[1].values.get(refusing(action.verb)))
        if not self.seated and (wheeled := [each for each in pair if sits(each) and not each.seat]):
            return actor.fail(f"'{wheeled[0].name}' cannot stand up for it.")
        for one, other in (pair, pair[::-1]):
            one.look(other.subject)
            one.be_sent_to(other.subject)
            one.situation.journeys.halt(one.index)
        pair[1].think(doing=f"meeting {actor.name}")
        willing = pair[: 1 if self.refused else 2]
        return self._rise(actor, [e for e in willing if e.seat and (is_low(e) or not self.seated)])

    def _rise(self, actor: Actor, sitters: list[Actor]) -> Next:
        for each in sitters:
            self.parts.append(
                actor.actions.start_part(actor.run.id, Action("STAND_UP", (each.index,)))
            )
        return self.agree(actor)

    def agree(self, actor: Actor) -> Next:
        pair, journeys = pair_of(actor), actor.situation.journeys
        riding = Posture.RIDING in actor.situation.bodies.posture[list(actor.action.actors)]
        if riding or not all(actor.actions.status(each).is_over for each in self.parts):
            return self.wait(0.0, self.agree)
        self.parts, self.tries = [], self.tries + 1
        formation = (Meeting if self.refused else type(self)).formation(self, pair)
        share = 0.0 if self.refused else _SHARES[WHERE.of(actor.action)]
        stuck = self.refused and sits(actor) and not sits(pair[1])  # nobody comes over to say no
        self.spot = choose_spot(pair, formation, self.level(pair), share)
        if stuck and self.spot and level_distance(self.spot.stances[1], pair[1].position) > 0.1:
            self.spot = None
        if not self.spot and (sitters := [each for each in pair if each.seat]):
            return self._rise(actor, sitters[:1])
        if not self.spot or self.tries > _TRIES:
            return actor.fail(f"It cannot get near enough to '{pair[1].name}'.")
        for each, stance in zip(pair, self.short_of(pair), strict=True):
            if not sits(each):
                journeys.send(each.index, stance[:3], 0.05, float(stance[3]))
        return self.approach(actor)

    def short_of(self, pair: Pair) -> Array:
        """(2, 4) where each waits for the other, if they are to end up very near."""
        assert self.spot
        stances = self.spot.stances.copy()
        facing = np.cos(stances[0, 3] - stances[1, 3]) < -0.9 and not any(map(sits, pair))
        if facing and (apart := level_distance(*stances)) < 0.7:
            back = stances[:, :3] - (_CLEAR - apart) / 2 * ahead(stances[:, 3])
            regions, back = on_ground(pair[0].situation.obstacles.true.surface, back, 0.3)
            stances[regions >= 0, :3] = back[regions >= 0]
        return stances

    def approach(self, actor: Actor) -> Next:
        assert self.spot
        pair, journeys = pair_of(actor), actor.situation.journeys
        if all(map(_is_near, pair, self.spot.stances)):
            self.start = actor.time + self.step_in(pair)
            return self.act(actor)
        for each, stance in zip(pair, self.spot.stances, strict=True):
            gave_up = not journeys.is_going(each.index) and not _is_near(each, stance)
            held_up = journeys.status[each.index] == Status.HELD_UP
            if gave_up or held_up or journeys.stalled(each.index) > _STALLED:
                return self.wait(2.0, self.agree)
        return self.wait(0.0, self.approach)

    def step_to(self, actor: Actor, stance: Array, wait: float = 0.0) -> float:
        """Add steps to a (4,) stance, after `wait` seconds. Returns when, from now, they end."""
        if sits(actor):
            return 0.0
        bodies, agent, velocity = actor.situation.bodies, actor.index, np.zeros(4)
        if agent not in self.ways:
            self.ways[agent] = [np.append(actor.position, actor.heading)]
            velocity[:2] = bodies.velocity[agent]
            actor.situation.journeys.lift(agent, avoided=True)
        rows = self.ways[agent]
        rows += [rows[-1]] * (round(wait / STEP) + 1 - len(rows))
        way = stance - rows[-1]
        way[3], far = turn_between(rows[-1][3], stance[3]), float(length(way[:2]))
        onward = max(float(velocity[:2] @ way[:2]) / max(far, 1e-6), 0.0)
        seconds = min(2 * far / max(onward, 1e-6), 1.3 * np.sqrt(far) + 0.15 * (far > 0.02))
        count = ceil(max(seconds, 0.25 * float(length(velocity)), abs(way[3]) / _TURNING) / STEP)
        share = np.linspace(0, 1, count + 1)[1:, None]
        # It sets out as it was going, and ends at rest, without going past.
        carried = velocity * min(count * STEP, 3 * far / max(onward, 1e-6))
        rows += list(rows[-1] + way * ease(share) + carried * share * (1 - share) ** 2)
        return (len(rows) - 1) * STEP

    def act(self, actor: Actor) -> Next:
        pair, bodies = pair_of(actor), actor.situation.bodies
        for agent, rows in self.ways.items():
            before = rows.pop(0) if len(rows) > 1 else rows[0]
            bodies.position[agent], bodies.heading[agent] = rows[0][:3], rows[0][3]
            bodies.velocity[agent] = (rows[0] - before)[:2] / STEP
        if not self.parts and not self.touched and actor.time >= self.start - 1e-6:
            self.start = actor.time
            actor.perform()
            self.show(pair)
        since = actor.time - self.start + 1e-6
        if not self.touched and since >= (1.0 if self.refused else self.touch_after(pair)):
            self.touched = True
            if self.refused:
                pair[1].objects.log(pair[1].index, "refused", actor.subject)
            elif not self.touch(pair):
                return False
        if since < self.seconds(pair) or any(len(rows) > 1 for rows in self.ways.values()):
            return self.wait(0.0, self.act)
        return actor.refuse(f"'{pair[1].name}' refused.") if self.refused else self.part(actor)

    def part(self, actor: Actor) -> Next:
        return True

    def close(self, actor: Actor) -> None:
        situation, partner = actor.situation, pair_of(actor)[1]
        for part in self.parts:
            actor.actions.stop(part)
        self.stand(actor)
        if not self.touched:
            situation.journeys.halt(partner.index)
        partner.think(doing="")

    def stand(self, actor: Actor) -> None:
        """Give those whom it has placed back to the traffic."""
        for agent in self.ways:
            if actor.situation.bodies.posture[agent] == Posture.ON_FOOT:
                actor.situation.journeys.put_back(agent)
        self.ways = {}


def pair_of(actor: Actor) -> Pair:
    partner = actor.actions.actor(actor.action.actors[1])
    partner.run = actor.run
    return actor, partner


def heights_of(pair: Pair) -> Array:
    return pair[0].situation.bodies.height[[each.index for each in pair]]


def _is_near(actor: Actor, stance: Array) -> bool:
    """Whether only a few steps are left, straight across free ground."""
    situation, here = actor.situation, actor.position
    if sits(actor):
        return True
    if length(stance[:3] - here) > _LAST_STEPS or situation.traffic.modes[actor.index] not in AFOOT:
        return False
    line = np.linspace(here, stance[:3], 4)
    return bool((on_ground(situation.obstacles.true.surface, line, 0.05)[0] >= 0).all())
