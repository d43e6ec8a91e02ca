"""Write what shown actions look and sound like into `Bodies`, where others' senses find it."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Array
from ..motion.cues import Grip
from ..world.bodies import RIGHT, SITTING_DOWN, Bodies
from ..world.signs import Sign
from .action import Action, BodyPart
from .low.sensed import footprint_of, line_of, sink
from .parameters import HAND, LOUDNESS, TEXT
from .registry import gesture_of, verbs
from .run_state import RunState
from .smart_objects.props import Props
from .verb import Verb

# Shares of the height.
_SHOULDER, _ARM = 0.12, 0.35  # below the eyes; from the shoulder to the palm
_LEAST_SHOWN = 0.7  # seconds, or a quick gesture would fall between two of an onlooker's thoughts
_STRETCH = 0.3  # of a gesture's time, in which the hand goes out, and again in which it comes back


def shows(verb: Verb) -> bool:
    """Whether others can see or hear it being done."""
    return verb.gesture is not None and bool(verb.seen_within or verb.loudness)


def phrase_of(verb: Verb) -> str:
    return verb.phrase or verb.label.lower()


def sign_of(action: Action) -> Sign:
    verb, text = verbs()[action.verb], TEXT.of(action)
    point = None if action.points is None else action.points[0].tolist()
    speaks = BodyPart.VOICE in verb.parts
    return Sign(
        action.id,
        verb.name,
        phrase_of(verb),
        action.subject,
        None if point is None else (point[0], point[1], point[2]),
        verb.seen_within,
        HAND.of(action) if HAND in verb.parameters else -1,
        float(action.parameters.get(LOUDNESS.name, verb.loudness)),
        text,
        verb.calls or bool(text),
        verb.indicates,
        link=verb.link,
        background=speaks and not (text or verb.calls or verb.seen_within),
    )


def seats(action: Action) -> bool:
    return action.shown and action.points is not None and gesture_of(action).seats


def seat_of(action: Action, ground: float) -> float:
    """Metres from the ground up to the seat of an action that `seats`."""
    assert action.points is not None
    return float(action.points[0, 2] - ground)


class Appearance:
    def __init__(self, situation: RunState, actions: Mapping[int, Action], props: Props) -> None:
        self._situation, self._actions, self._props = situation, actions, props
        self._reaching: dict[int, tuple[int, int]] = {}  # by action: the agent and the hand
        self._gripping: set[int] = set()  # gestures that have yet to take hold or to let go
        self._carried: dict[tuple[int, int], int] = {}  # by agent and hand: a thing taken so
        self._lingering: dict[tuple[int, int], float] = {}  # by agent and action: until when
        self._sitting: dict[int, float] = {}  # recorded sittings, and when each is risen from
        self._low: set[int] = set()

    @property
    def low(self) -> list[Action]:
        """The low postures that are shown now."""
        return [self._actions[number] for number in self._low]

    def begin(self, action: Action) -> None:
        situation, agent, sign = self._situation, action.agent, sign_of(action)
        bodies, verb = situation.bodies, verbs()[action.verb]
        bodies.show(agent, sign)
        if sign.text:
            situation.log(agent, "said", sign.text)
        if sign.hand >= 0 and verb.aims and action.points is not None and not verb.calls:
            self._reaching[action.id] = agent, sign.hand
        # What a task takes or puts down is the business of `Props`, which also moves it.
        if gesture_of(action).grip == Grip.HOLDS:
            self._take(action)
        elif action.blends and gesture_of(action).grip:
            self._gripping.add(action.id)
        elif gesture_of(action).low:
            self._low.add(action.id)
            situation.traffic.occupy(agent, footprint_of(action, bodies.height[agent]))
        elif seats(action) and situation.repeats(agent):
            long_ago = action.phases.perform < situation.time - SITTING_DOWN
            bodies.sit(agent, seat_of(action, bodies.position[agent, 2]), at_once=long_ago)
            self._sitting[action.id] = action.phases.end - SITTING_DOWN

    def end(self, action: Action) -> None:
        bodies = self._situation.bodies
        if action.phases.perform + _LEAST_SHOWN <= self._situation.time:
            bodies.hide(action.agent, action.id)
        else:
            self._lingering[action.agent, action.id] = action.phases.perform + _LEAST_SHOWN
        if hand := self._reaching.pop(action.id, None):
            bodies.hands[hand] = np.nan
        if gesture_of(action).grip == Grip.HOLDS:
            self._let_go(action)
        self._gripping.discard(action.id)
        self._sitting.pop(action.id, None)
        if action.id in self._low:
            self._low.remove(action.id)
            bodies.sunk[action.agent], bodies.berth[action.agent] = 0.0, np.nan
            self._situation.traffic.occupy(action.agent, None)

    def step(self) -> None:
        """After every action has had its turn."""
        situation = self._situation
        bodies, time, actions = situation.bodies, situation.time, self._actions
        for key in [key for key, until in self._lingering.items() if until <= time]:
            del self._lingering[key]
            bodies.hide(*key)
        for action in self.low:
            if sink(bodies, action, time):
                bodies.berth[action.agent] = line_of(action, bodies)
        for number, (agent, side) in self._reaching.items():
            bodies.hands[agent, side] = np.nan
            bodies.hands[agent, side] = _hand_at(actions[number], side, bodies, time)
        for action in map(actions.__getitem__, sorted(self._gripping)):
            if 2 * time >= action.phases.perform + action.phases.end:
                self._gripping.remove(action.id)
                takes = gesture_of(action).grip == Grip.TAKES
                (self._take if takes else self._let_go)(action)
        for hand, thing in self._carried.items():
            situation.stage.shift(thing, bodies.palm(*hand) - situation.stage.centres[thing])
        for number in [number for number, rises in self._sitting.items() if rises <= time]:
            del self._sitting[number]
            if situation.repeats(agent := actions[number].agent):
                bodies.rise(agent)

    def _take(self, action: Action) -> None:
        situation, hand, thing = self._situation, (action.agent, HAND.of(action)), action.subject
        if not 0 <= thing < situation.first_agent or situation.bodies.held[hand] == thing:
            return
        for other in [other for other, held in self._carried.items() if held == thing]:
            del self._carried[other]
            situation.bodies.held[other] = -1
        props, agent = self._props, action.agent
        if not situation.repeats(agent) and gesture_of(action).grip == Grip.TAKES:
            # A smart object is then carried like any other, so that scripts and needs know of it.
            if thing in props.portable and hand[1] == RIGHT and agent not in props.held:
                situation.stage.shift(thing, np.zeros(3))
                props.hold(agent, thing)
                return
            for other in [other for other, held in props.held.items() if held == thing]:
                props.let_go(other)
        self._carried[hand] = situation.bodies.held[hand] = thing

    def _let_go(self, action: Action) -> None:
        """A thing that was only carried goes back to its place, and a dropped one to the floor."""
        situation, hand = self._situation, (action.agent, HAND.of(action))
        bodies, gesture = situation.bodies, gesture_of(action)
        props, place = self._props, action.point_at(situation.time)
        if (thing := self._carried.pop(hand, None)) is None:
            alone = action.parent < 0 and gesture.reaches and not situation.repeats(hand[0])
            if alone and hand[1] == RIGHT and hand[0] in props.held and place is not None:
                props.rest(action.agent, place)
            return
        bodies.held[hand], rests = -1, bodies.palm(*hand) if place is None else place.copy()
        if gesture.grip == Grip.RELEASES and not gesture.reaches:
            rests[2] = bodies.position[action.agent, 2]
        shift = rests - situation.stage.centres[thing]
        situation.stage.shift(thing, shift * (gesture.grip != Grip.HOLDS))


def _hand_at(action: Action, side: int, bodies: Bodies, time: float) -> Array:
    """(3,) on the way from where it carries things to its target, or towards that if it points."""
    agent, (_, start, _, end) = action.agent, action.phases
    rest, goal, height = bodies.palm(agent, side), action.point_at(time), bodies.height[agent]
    if goal is None or end <= start:
        return rest
    if verbs()[action.verb].indicates:
        shoulder = bodies.eyes_of(agent) - (0, 0, _SHOULDER * height)
        way = goal - shoulder
        goal = shoulder + way * min(_ARM * height / (np.linalg.norm(way) + 1e-9), 1.0)
    out = min(time - start, end - time) / (_STRETCH * (end - start))
    return rest + (goal - rest) * min(max(out, 0.0), 1.0)
