"""Working memory, and the one subject in it that an agent looks at."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Array
from ..kernels import lean_kernel
from ..world.bodies import Bodies
from ..world.clock import STEPS_PER_SECOND
from ..world.senses import Combination
from .appraisal import Appraisal
from .memory import Memory
from .property_values import NEVER
from .roster import Roster

BORED = 0.3  # interest at which a look ends
CURIOUS = 0.65  # interest needed to begin one
STAYING_POWER = 1.25  # how much better another must be to push a subject out of working memory
DISTRACTION = 1.6  # and to draw the eyes away from it
SHORTEST_LOOK = 12  # steps
WATCHING_THE_WAY = 24  # steps for which a walker looks ahead after a look
WALKING = 0.3  # m/s
OVER_THE_SHOULDER = math.cos(math.radians(95))  # from the heading; a walker looks no farther round

_TEMPER = np.dtype(
    [("capacity", np.int32), ("wearing", np.float64), ("recovery", np.float64), ("plain", np.int32)]
)
_FOCUS = np.dtype([(name, np.int32) for name in ("slot", "since", "ahead_until")])


class Thought(NamedTuple):
    """Working memory after thinking, best first: (thinkers, capacity), -1 where it is empty."""

    item: Array  # rows of the `Appraisal`
    subject: Array


class Attention:
    def __init__(self, roster: Roster, memory: Memory) -> None:
        self._roster, self._memory = roster, memory
        tempers = [
            (
                max(profile.capacity, 0),
                math.log(1 / BORED) / max(profile.attention_span * STEPS_PER_SECOND, 1.0),
                1 / max(profile.recovery * STEPS_PER_SECOND, 1.0),
                profile.combination == Combination.SELECTION,
            )
            for profile in roster.profiles
        ]
        self._tempers = np.array(tempers, _TEMPER)
        width = max(1, self._tempers["capacity"].max(initial=0))
        self.working = np.full((len(roster), width), -1, np.int32)
        self.target = np.full(len(roster), -1, np.int32)
        self._focus = np.zeros(len(roster), _FOCUS)
        self._focus["since"] = NEVER

    def think(self, step: int, thinkers: Array, appraisal: Appraisal, bodies: Bodies) -> Thought:
        width = self.working.shape[1]
        items = np.full((len(thinkers), width), -1, np.int64)
        roster = self._roster
        _think(
            *(step, thinkers, roster.agent, roster.profile, self._tempers, appraisal.starts),
            *(appraisal.slot, appraisal.subject, appraisal.merit, appraisal.onset),
            *(bodies.position, bodies.velocity, bodies.heading, self._memory.traces),
            *(self._focus, self.target, self.working, items, np.empty(width)),
        )
        return Thought(items, self.working[thinkers])

    def follow(self, target: Array, gaze: Array) -> None:
        """Write each agent's target, and where the agent believes it to be."""
        memory = self._memory
        mine = (self._roster.agent, self.target, self._focus, memory.subject, memory.traces)
        _follow(*mine, target, gaze)


@lean_kernel
def _follow(
    agents: Array,
    targets: Array,
    focuses: Array,
    held: Array,
    traces: Array,
    target: Array,
    gaze: Array,
) -> None:
    for mind, agent in enumerate(agents):
        target[agent], slot = targets[mind], focuses[mind]["slot"]
        for axis in range(3):
            if targets[mind] < 0:
                gaze[agent, axis] = math.nan
            elif held[mind, slot] == targets[mind]:
                gaze[agent, axis] = traces[mind, slot]["position"][axis]


@lean_kernel
def _think(
    step: int,
    thinkers: Array,
    agents: Array,
    profiles: Array,
    tempers: Array,
    starts: Array,
    slots: Array,
    subjects: Array,
    merit: Array,
    onset: Array,
    position: Array,
    velocity: Array,
    heading: Array,
    traces: Array,
    focuses: Array,
    targets: Array,
    working: Array,
    items: Array,
    ranks: Array,
) -> None:
    for row, mind in enumerate(thinkers):
        temper, focus, agent = tempers[profiles[mind]], focuses[mind], agents[mind]
        filled = 0
        for item in range(starts[row], starts[row + 1]):
            trace, looked_at = traces[mind, slots[item]], subjects[item] == targets[mind]
            interest = _renew(trace, temper, step, looked_at, onset[item])
            rank = merit[item] if temper["plain"] else merit[item] * interest
            for place in range(0 if temper["plain"] else temper["capacity"]):
                if working[mind, place] == subjects[item]:
                    rank *= STAYING_POWER * (DISTRACTION if looked_at else 1.0)
            # An insertion sort that keeps only the best.
            place = filled
            while rank > 0 and place > 0 and ranks[place - 1] < rank:
                if place < temper["capacity"]:
                    ranks[place], items[row, place] = ranks[place - 1], items[row, place - 1]
                place -= 1
            if rank > 0 and place < temper["capacity"]:
                ranks[place], items[row, place] = rank, item
                filled = min(filled + 1, temper["capacity"])

        walking = velocity[agent, 0] ** 2 + velocity[agent, 1] ** 2 > WALKING**2
        cos, sin = math.cos(heading[agent]), math.sin(heading[agent])
        best, most, startled = -1, 0.0, False
        for place in range(working.shape[1]):
            item = items[row, place]
            working[mind, place] = subjects[item] if item >= 0 else -1
            if item < 0:
                continue
            trace, looked_at = traces[mind, slots[item]], subjects[item] == targets[mind]
            x, y = (
                trace["position"][0] - position[agent, 0],
                trace["position"][1] - position[agent, 1],
            )
            behind = x * cos + y * sin < OVER_THE_SHOULDER * math.sqrt(x * x + y * y)
            changing = step - onset[item] <= 2 * SHORTEST_LOOK
            busy = walking and (behind or step < focus["ahead_until"]) and not changing
            if busy or trace["interest"] < (BORED if looked_at else CURIOUS):
                continue
            pull = merit[item] * trace["interest"] * (DISTRACTION if looked_at else 1.0)
            if pull > most:
                best, most, startled = item, pull, changing

        chosen = subjects[best] if best >= 0 else -1
        settled = step - focus["since"] >= SHORTEST_LOOK or starts[row] == starts[row + 1]
        if chosen != targets[mind] and (settled or targets[mind] < 0):
            if walking and targets[mind] >= 0 and not startled:
                chosen, focus["ahead_until"] = -1, step + WATCHING_THE_WAY
            targets[mind], focus["since"] = chosen, step
        if best >= 0 and subjects[best] == targets[mind]:
            focus["slot"] = slots[best]


@lean_kernel
def _renew(trace: Any, temper: Any, step: int, looked_at: bool, onset: int) -> float:
    """Interest wears off during a look. It comes back slowly after, and at once on a change."""
    steps = step - trace["weighed"]
    if onset > trace["weighed"]:
        trace["interest"] = 1.0
    elif looked_at:
        trace["interest"] *= math.exp(-steps * temper["wearing"])
    elif trace["interest"] < 1:
        trace["interest"] = 1 - (1 - trace["interest"]) * math.exp(-steps * temper["recovery"])
    trace["weighed"] = step
    return trace["interest"]
