"""From a trigger to a response: whether the agent reacts, and what that interrupts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

from ...arrays import Array
from ...world.conduct import Response
from .actor import Activity, Actor
from .responses import be_caught, respond
from .smart_object_index import SmartObjectIndex
from .triggers import Trigger, Triggers

_SHOUT = 78.0  # decibels at one metre
_CARRIES = 12.0  # metres, to agents without senses
_PRESSING = (Response.FLEE, Response.CHASE, Response.LEAVE)  # these turn to a nearer subject


@dataclass(eq=False)
class _Telling:
    teller: int
    subject: int
    position: Array
    until: float
    told: set[int] = field(default_factory=set)


class Reactions:
    def __init__(
        self,
        commons: SmartObjectIndex,
        assigned: Array,
        actor_of: Callable[[int], Actor],
        push: Callable[[Actor, Activity], None],
    ) -> None:
        self._commons, self._actor_of, self._push = commons, actor_of, push
        self._triggers = Triggers(commons, assigned)
        self._spent: dict[tuple[Trigger, int, int], float] = {}  # until when
        self._tellings: list[_Telling] = []
        self._glances: dict[int, tuple[int, float]] = {}  # at what, and until when

    def step(self, free: Array) -> None:
        """`free` is who can react now."""
        situation = self._commons.situation
        for trigger, agent, subject in self._triggers.fired():
            if free[agent]:
                self._react(trigger, agent, subject)
        self._tellings = [each for each in self._tellings if each.until > situation.time]
        for telling in list(self._tellings):
            hearers = self._triggers.hearers(telling.teller, _CARRIES).tolist()
            for agent in [agent for agent in hearers if agent not in telling.told]:
                telling.told.add(agent)
                self._hear(agent, telling, bool(free[agent]))

    def turn_heads(self) -> None:
        """Last in a step, since what an agent is doing may turn its head too."""
        situation = self._commons.situation
        for agent, (subject, end) in list(self._glances.items()):
            situation.actions.look(agent, subject if situation.time < end else None, "reaction")
            if situation.time >= end:
                del self._glances[agent]

    def _hear(self, agent: int, telling: _Telling, free: bool) -> None:
        commons, subject = self._commons, telling.subject
        if subject == commons.situation.first_agent + agent:
            return
        if not self._actor_of(agent).perceives(subject):
            commons.knowledge.tell(agent, subject, telling.position, "was told of")
        for trigger in self._triggers.of(agent, subject) if free else ():
            self._react(trigger, agent, subject)

    def _react(self, trigger: Trigger, agent: int, subject: int) -> None:
        commons, reaction, now = self._commons, trigger.reaction, self._commons.situation.time
        key = (trigger, agent, subject)
        if subject in commons.caught or commons.props.held.get(agent) == subject:
            return
        actor = self._actor_of(agent)
        current = next((each for each in actor.stack if each.rank == trigger.rank), None)
        if current:
            if reaction.response in _PRESSING or current.subject == subject:
                current.subject, current.since = subject, now
            return
        if self._spent.get(key, -inf) > now or not (known := actor.knows(subject)):
            return
        glances = reaction.response == Response.WATCH and (actor.settled or actor.seat)
        in_passing = glances or reaction.response == Response.TELL
        if actor.stack and actor.stack[-1].rank < (0 if in_passing else trigger.rank):
            return
        reacts = reaction.chance >= 1 or actor.random.random() < reaction.chance
        if not reacts or reaction.response not in _PRESSING:
            self._spent[key] = now + reaction.again_after + reacts * reaction.seconds
        if not reacts:
            return
        commons.situation.log(agent, "reacted to", commons.situation.names[subject])
        if reaction.response == Response.TELL:
            actor.show("SAY", reaction.seconds, text=reaction.text, loudness=_SHOUT)
            self._tellings.append(_Telling(agent, subject, known.position, now + reaction.seconds))
        elif glances:
            self._glances[agent] = (subject, now + actor.about(reaction.seconds))
        else:
            activity = Activity(
                lambda: respond(actor, reaction, activity, self._catch), trigger.rank, subject, now
            )
            self._push(actor, activity)

    def _catch(self, subject: int) -> None:
        commons = self._commons
        commons.caught.add(subject)
        if (agent := subject - commons.situation.first_agent) >= 0:
            prey = self._actor_of(agent)
            self._push(prey, Activity(lambda: be_caught(prey), -1))
        self._triggers.exclude(subject)
