"""The director of agents' own minds: their reactions, scripts and needs, in that order."""

from dataclasses import dataclass, field
from math import inf

import numpy as np

from ...actions.action import BodyPart, Control, State
from ...actions.actor import Actor, Thought
from ...actions.situation import Situation
from ...actions.smart_objects.legroom import no_room
from ...actions.tasks.seating import fit_of, seat_at_once, way_to
from ...arrays import Array
from ...world.clock import STEP
from ...world.conduct import Conduct
from ...world.stage import Inputs
from .intention import Engagement, Intention
from .needs import Life
from .reacting import Reactions
from .scripts import Reading

_ENGAGED, _SCRIPT, _LIFE = 999, 1000, 1001  # ranks, after those of any reactions


@dataclass(eq=False)
class _Mind:
    stack: list[Intention] = field(default_factory=list[Intention])
    action: int = -1  # that the top one has chosen
    insists: bool = False  # its next action is not to wait for one that another has given it
    was_cut: bool = False  # its last action was interrupted


class Behaviour:
    def __init__(self, situation: Situation, conduct: Conduct) -> None:
        self.situation, self._actions, self.conduct = situation, situation.actions, conduct
        self._actions.furnish(conduct)
        count, objects = len(situation.scenario.agents), self._actions.objects
        self._minds: dict[int, _Mind] = {}
        self._wake = np.full(count, inf)  # when each next thinks
        # For those who think when an action of theirs ends, how many had; otherwise -1.
        self._endings = np.full(count, -1, np.int64)
        self._paused = np.zeros(count, bool)  # absent, or in the charge of another director
        self._readings: dict[int, Reading] = {}
        self._verdicts: dict[tuple[object, ...], str | None] = {}
        self._reactions = Reactions(situation, self.intentions, self.push)
        own = [d.is_driven or d.pace != (1.0, 1.0) or d.knows_set for d in conduct.dispositions]
        driven = np.flatnonzero(np.array(own)[objects.assigned]).tolist()
        for agent in sorted({*driven, *conduct.scripts, *conduct.seated}):
            self._cast(self._actions.actor(agent))

    def intentions(self, agent: int) -> list[Intention]:
        """The last is the one that chooses."""
        return self._mind(agent).stack

    def _mind(self, agent: int) -> _Mind:
        return self._minds.setdefault(agent, _Mind())

    def _cast(self, actor: Actor) -> None:
        objects, situation, agent = actor.objects, self.situation, actor.index
        disposition, repeats = actor.disposition, situation.repeats(agent)
        stack = self.intentions(agent)
        actor.set_pace()
        for need in disposition.needs:
            level, rise_by = actor.draw(need.start), actor.draw(need.rise)
            if need.name not in actor.values and not repeats:
                objects.properties.set(agent, actor.subject, need.name, level)
            objects.properties.let_rise(actor.subject, need.name, rise_by / 60)
        for thing in self.conduct.objects if disposition.knows_set else ():
            objects.knowledge.tell(agent, thing, situation.stage.centres[thing], "knew of")
        if disposition.is_driven:
            stack.append(life := Life(actor, _LIFE))
            life.give_up_the_impossible(self._verdicts)
        if agent in self.conduct.scripts:
            script = self.conduct.scripts[agent]
            self._readings[agent] = Reading(actor, script, _SCRIPT, self._readings)
            stack.append(self._readings[agent])
            situation.claim(agent, Control.MIND)
        delay = situation.scenario.agents[agent].delay
        if agent in self.conduct.seated:
            delay = self._seat(actor, *self.conduct.seated[agent]) or delay
        self._wake[agent] = situation.time + delay

    def _seat(self, actor: Actor, thing: int, number: int) -> float:
        """Returns the seconds for which it stays, at least."""
        objects, offer = actor.objects, self.conduct.objects[thing].offers("SIT")
        assert offer is not None
        key, slot = objects.slots.key(thing, offer.slots[number]), offer.slots[number]
        if not objects.slots.is_free(key, actor.index):
            return 0.0
        if (fit := fit_of(actor, thing, slot)).cut_by >= 0:
            names = self.situation.names
            self.situation.report(no_room(names[thing], names[fit.cut_by]))
            return 0.0
        self.situation.claim(actor.index, Control.MIND)
        objects.knowledge.tell(actor.index, thing, self.situation.stage.centres[thing], "felt")
        if not self.situation.repeats(actor.index):
            way_in = way_to(actor, thing, fit, np.empty((0, 3)))
            seat_at_once(actor, key, fit, actor.position.copy() if way_in is None else way_in)
        own = self.situation.scenario.agents[actor.index].delay
        return own or (0.0 if actor.index in self.conduct.scripts else actor.about(offer.duration))

    def push(self, intention: Intention) -> None:
        """It interrupts whatever the agent is doing."""
        agent = intention.actor.index
        mind = self._mind(agent)
        self._interrupt(mind)
        mind.stack.append(intention)
        mind.insists, intention.actor.has_left = True, False
        self._wake[agent] = self.situation.time

    def engage(self, agent: int, engaged: bool) -> None:
        """While it is engaged, as in a game, its script and needs wait. It still reacts."""
        mind = self._mind(agent)
        if engaged == any(each.rank == _ENGAGED for each in mind.stack):
            return
        self.situation.claim(agent, Control.MIND)
        if not self.is_reacting(agent):
            self._interrupt(mind)
            self._wake[agent] = self.situation.time
        mind.stack[:] = [each for each in mind.stack if each.rank != _ENGAGED]
        if engaged:
            below = sum(each.rank > _ENGAGED for each in mind.stack)
            mind.stack.insert(below, Engagement(self._actions.actor(agent), _ENGAGED))

    def is_reacting(self, agent: int) -> bool:
        stack = self.intentions(agent)
        return bool(stack) and stack[-1].rank < _ENGAGED

    def _interrupt(self, mind: _Mind) -> None:
        if mind.action >= 0:
            self._actions.stop(mind.action)
            self._conclude(mind)

    def _conclude(self, mind: _Mind) -> None:
        action, mind.action = self._actions[mind.action], -1
        mind.was_cut = action.state == State.INTERRUPTED
        mind.stack[-1].ended(action)

    def step(self, inputs: Inputs) -> None:
        self._hand_over()
        self._reactions.step(~self._paused)
        ended = (self._endings >= 0) & (self._endings != self._actions.endings)
        due = (ended | (self._wake <= self.situation.time + 1e-9)) & ~self._paused
        for agent in np.flatnonzero(due).tolist():
            self._think(agent)

    def _hand_over(self) -> None:
        """Stop thinking for those that another director has taken, and start again after."""
        situation = self.situation
        paused = situation.outranked(Control.MIND) | ~situation.bodies.present
        for agent in np.flatnonzero(paused != self._paused).tolist():
            if not (mind := self._minds.get(agent)):
                continue
            if paused[agent]:
                self._interrupt(mind)
            else:
                self._take_back(self._actions.actor(agent))
        self._paused = paused

    def _take_back(self, actor: Actor) -> None:
        now, agent = self.situation.time, actor.index
        if self._actions.offers_to(agent):  # It lets that begin first.
            now += STEP
        else:  # A gesture of a take that is still playing may be its own.
            self._minds[agent].insists = actor.has_left_off
        actor.has_left = False
        if actor.seat:
            self.situation.claim(agent, Control.MIND)
        self._wake[agent] = max(self._wake[agent], now) if self._wake[agent] < inf else now

    def _think(self, agent: int) -> None:
        """Ask its intentions until one has an action under way, or wants time."""
        mind, actions = self._minds[agent], self._actions
        self._endings[agent] = -1
        while True:
            if mind.action >= 0:
                seconds = inf
                if not actions.status(mind.action).is_over:
                    seconds = mind.stack[-1].review(actions[mind.action])
                if not actions.status(mind.action).is_over:
                    return self._sleep(agent, seconds, until_an_end=True)
                self._conclude(mind)
            if not mind.insists and self._is_otherwise_occupied(agent, mind):
                return self._sleep(agent, inf, until_an_end=True)
            if not mind.stack or actions.actor(agent).has_left:
                self._let_be(actions.actor(agent))
                return self._sleep(agent, inf)
            choice, mind.insists = mind.stack[-1].choose(), False
            if choice is None:
                mind.stack.pop()
            elif isinstance(choice, int | float):
                return self._sleep(agent, choice)
            else:
                mind.action = actions.start(choice)

    def _is_otherwise_occupied(self, agent: int, mind: _Mind) -> bool:
        """By an action that it did not choose, such as another's joint one, which it lets end."""
        parts = ~BodyPart.EYES if mind.was_cut else BodyPart.LEGS
        return any(
            each.parts and each.parts & parts and each.rank >= Control.MIND
            for each in self._actions.of(agent)
            if not each.blends
        )

    def _let_be(self, actor: Actor) -> None:
        if not actor.has_left:
            actor.hold_thought(Thought(doing="sitting" if actor.seat else ""))
        self.situation.release(actor.index, Control.MIND)

    def _sleep(self, agent: int, seconds: float, until_an_end: bool = False) -> None:
        self._wake[agent] = self.situation.time + max(seconds, STEP / 2)
        if until_an_end:
            self._endings[agent] = self._actions.endings[agent]

    def records(self) -> dict[str, Array]:
        return {}
