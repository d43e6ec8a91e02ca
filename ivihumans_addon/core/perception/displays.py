"""An index of what bodies visibly or audibly do and hold, laid out in arrays for the senses."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..world.bodies import CARRYING_PLACE, EYE_LEVEL, LEFT, RIGHT, Bodies
from ..world.signs import HOLDING, Sign

PLACES = 6  # for each agent: what its two hands hold, and its latest four signs
_HELD_SEEN_WITHIN = 20.0  # metres
# Shares of the height: ahead, aside and up.
_RAISED_HAND = (0.1, 0.19, 0.97)
_FACE = (0.0, 0.0, EYE_LEVEL)

_CELL = np.dtype(
    [
        ("serial", np.int64),  # new for each display, and -1 in an empty cell
        ("at", np.int64),
        ("hand", np.int64),
        ("spot", np.float64, 3),  # ahead of the eyes, to their left and above, in heights
        ("seen_within", np.float64),
        ("loudness", np.float64),
        ("calls", np.bool_),
        ("indicates", np.bool_),
    ]
)


class Voice(NamedTuple):
    loudness: float  # decibels at one metre; 0 once it has fallen silent
    background: bool


class Displays:
    """A display is one sign, or one held thing. Its cell is `agent * PLACES + place`."""

    def __init__(self, agent_count: int) -> None:
        self.cells = np.zeros(agent_count * PLACES, _CELL)
        self.cells["serial"] = -1
        self.signs: dict[int, Sign] = {}  # by cell
        self.showing = np.zeros(agent_count, bool)
        self.calling: set[int] = set()  # agents with a sign that draws a glance
        self.murmuring = np.zeros(agent_count, bool)  # its only sound is in the background
        self.revision = 0  # rises whenever any display changes
        self._revised = np.zeros(agent_count, np.int64)
        self._held = np.full((agent_count, 2), -1, np.int64)
        self._voices: dict[int, Voice] = {}
        self._serials = 0

    def update(self, bodies: Bodies) -> dict[int, Voice]:
        """Returns the voices that have changed, by agent."""
        voices: dict[int, Voice] = {}
        # As bytes, which is the quickest way to tell that nothing has changed.
        same_held = bodies.held.tobytes() == self._held.tobytes()
        if same_held and bodies.revised.tobytes() == self._revised.tobytes():
            return voices
        changed = bodies.revised != self._revised
        if not same_held:
            changed |= (bodies.held != self._held).any(axis=1)
        for agent in changed.nonzero()[0].tolist():
            self._revised[agent], self._held[agent] = bodies.revised[agent], bodies.held[agent]
            signs = bodies.doing.get(agent, ())
            self._list(agent, signs)
            sounds = [sign for sign in signs if sign.loudness > 0]
            loudness = max((sign.loudness for sign in sounds), default=0.0)
            voice = Voice(loudness, all(sign.background for sign in sounds))
            before = self._voices.get(agent, Voice(0.0, True))
            if voice != before:
                self._voices[agent] = voice
                voices[agent] = voice if sounds else Voice(0.0, before.background)
                self.murmuring[agent] = bool(sounds) and voice.background
        return voices

    def spots(self, cells: Array, bodies: Bodies, eyes: Array) -> Array:
        """(n, 3) metres: what must be in view for each display to be made out."""
        agents, rows = cells // PLACES, self.cells[cells]
        ahead, left, up = (rows["spot"] * bodies.height[agents, None]).T
        cos, sin = np.cos(bodies.heading[agents]), np.sin(bodies.heading[agents])
        offsets = np.stack([ahead * cos - left * sin, ahead * sin + left * cos, up], axis=1)
        goals = bodies.hands[agents, rows["hand"]]
        at_goal = (rows["hand"] >= 0) & ~np.isnan(goals[:, 0])
        return np.where(at_goal[:, None], goals, eyes[agents] + offsets)

    def _list(self, agent: int, signs: tuple[Sign, ...]) -> None:
        wanted = [sign for sign in signs if not sign.background][2 - PLACES :] + [
            Sign(-1 - side, HOLDING, "hold", thing, seen_within=_HELD_SEEN_WITHIN, hand=side)
            for side in (LEFT, RIGHT)
            if (thing := int(self._held[agent, side])) >= 0
        ]
        if not (wanted or self.showing[agent]):
            return
        self.revision += 1
        self.showing[agent] = bool(wanted)
        calls = any(sign.calls or sign.indicates for sign in wanted)
        (self.calling.add if calls else self.calling.discard)(agent)
        coming, free = {_identity(sign): sign for sign in wanted}, []
        for cell in range(agent * PLACES, (agent + 1) * PLACES):
            old = self.signs.pop(cell, None)
            if old and (sign := coming.pop(_identity(old), None)):
                self._fill(cell, sign, self.cells["serial"][cell])
            else:
                self.cells["serial"][cell] = -1
                free.append(cell)
        for cell, sign in zip(free, coming.values(), strict=False):
            self._fill(cell, sign, self._serials)
            self._serials += 1

    def _fill(self, cell: int, sign: Sign, serial: int) -> None:
        by_hand = CARRYING_PLACE if sign.verb == HOLDING else _RAISED_HAND
        ahead, aside, up = by_hand if sign.hand >= 0 else _FACE
        spot = (ahead, aside if sign.hand == LEFT else -aside, up - EYE_LEVEL)
        self.signs[cell] = sign
        self.cells[cell] = (
            *(serial, sign.at, sign.hand, spot),
            *(sign.seen_within, sign.loudness, sign.calls, sign.indicates),
        )


def _identity(sign: Sign) -> tuple[int, int, str]:
    """A sign that differs in any of these is news to those who have perceived it."""
    return sign.action, sign.at, sign.text
