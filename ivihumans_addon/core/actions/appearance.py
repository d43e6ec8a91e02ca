"""How shown actions look and sound to others."""

from typing import TYPE_CHECKING

from ..world.signs import Sign
from .action import Action, BodyPart
from .parameters import HAND, LOUDNESS, TEXT
from .registry import verbs

if TYPE_CHECKING:
    from .situation import Situation

_ARMS = BodyPart.LEFT_ARM | BodyPart.RIGHT_ARM


def sign_of(action: Action) -> Sign:
    verb, text = verbs()[action.verb], TEXT.of(action)
    point = None if action.points is None else action.points[0].tolist()
    return Sign(
        action.id,
        verb.name,
        verb.phrase or verb.label.lower(),
        action.subject,
        None if point is None else (point[0], point[1], point[2]),
        verb.seen_within,
        HAND.of(action) if verb.parts & _ARMS == BodyPart.RIGHT_ARM else -1,
        float(action.parameters.get(LOUDNESS.name, verb.loudness)),
        text,
        verb.calls or bool(text),
        verb.indicates,
    )


class Appearance:
    def __init__(self, situation: "Situation") -> None:
        self._situation = situation
        self._voices: dict[int, int] = {}  # the action that each agent is heard doing

    def begin(self, action: Action) -> None:
        situation, agent, sign = self._situation, action.agent, sign_of(action)
        situation.bodies.show(agent, sign)
        if sign.text:
            situation.log(agent, "said", sign.text)
        if sign.loudness:
            self._voices[agent] = action.id
            situation.tag(situation.first_agent + agent, "loudness", sign.loudness)

    def end(self, action: Action) -> None:
        self._situation.bodies.hide(action.agent, action.id)
        if self._voices.get(action.agent) == action.id:
            del self._voices[action.agent]
            key = (self._situation.first_agent + action.agent, "loudness")
            self._situation.tag(*key, self._situation.scenario.sensing.values.get(key))

    def step(self) -> None:
        """After every action has had its turn."""
