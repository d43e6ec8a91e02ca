"""The decider that reacts: from a trigger to an action, and what that interrupts."""

from math import inf
from typing import TYPE_CHECKING

from ...actions.action import REACTION, Action, State
from ...actions.actor import Actor, Thought
from ...actions.aiming import with_aim
from ...actions.registry import verbs
from ...actions.situation import Situation
from ...actions.verb import Target
from ...arrays import Array
from ...world.conduct import Reaction
from .intention import Intention
from .triggers import Trigger, Triggers

if TYPE_CHECKING:
    from .director import Behaviour

_STALE = 3.0  # seconds after which an urgent reaction that was interrupted is not taken up again


def action_of(reaction: Reaction, actor: Actor, subject: int) -> Action:
    """It is aimed at what set it off, if its verb can be."""
    verb = verbs()[reaction.verb]
    kind = Target.AGENT if subject >= actor.situation.first_agent else Target.THING
    given = {"text": reaction.text, "name": reaction.text, "speed": reaction.speed}
    settings = {name: value for name, value in given.items() if value}
    keeps = any(each.name == "distance" and not each.internal for each in verb.parameters)
    settings |= {"wariness": reaction.distance} | ({"distance": reaction.keep} if keeps else {})
    settings |= {"directed": False, "alarmed": True}
    parameters = verb.taken_from({**settings, **reaction.parameters})
    aim = subject if verb.urgent or kind in verb.target else -1
    if verb.usage and not verb.needs_target and not _offers(actor, subject, verb.name):
        aim = -1  # for the nearest thing that does
    action = Action(verb.name, (actor.index,), aim, None, reaction.seconds, parameters, by=REACTION)
    return with_aim(action, reaction.aim)


def _offers(actor: Actor, subject: int, verb: str) -> bool:
    smart = actor.objects.smart.get(subject)
    return bool(smart and (verb == "USE" or smart.offers(verb)))


class Response(Intention):
    """A reaction that takes the legs, and so interrupts what the agent was doing."""

    def __init__(self, actor: Actor, reaction: Reaction, rank: int, subject: int) -> None:
        super().__init__(actor, rank)
        self.reaction, self.subject = reaction, subject
        self._since = actor.time  # when the subject was last perceived to call for it
        self._action, self._is_over = -1, False

    def renew(self, subject: int) -> None:
        self.subject, self._since = subject, self.actor.time
        if (
            self._action >= 0
            and not self.reaction.aim
            and self.actor.actions[self._action].subject >= 0
        ):
            self.actor.actions.aim(self._action, subject)

    def choose(self) -> Action | None:
        actor, reaction, verb = self.actor, self.reaction, verbs()[self.reaction.verb]
        fades = verb.urgent and verb.needs_target
        if self._is_over or (fades and actor.time - self._since > max(reaction.seconds, _STALE)):
            return None
        self.take_charge()
        name, action = actor.situation.names[self.subject], action_of(reaction, actor, self.subject)
        doing = verb.doing or verb.label.lower()
        doing += (
            f" {name}"
            if action.subject == self.subject and Target.SUBJECT & verb.target
            else f" because of {name}"
        )
        reason = actor.objects.knowledge.source(actor.index, self.subject)
        actor.hold_thought(Thought(reaction.trigger.name, reason, doing))
        return action

    def review(self, action: Action) -> float:
        self._action = action.id
        return inf

    def ended(self, action: Action) -> None:
        self._action = -1
        self._is_over = action.state != State.INTERRUPTED and not self.actor.has_left


class Reactions:
    def __init__(self, situation: Situation, behaviour: "Behaviour") -> None:
        self._situation, self._behaviour = situation, behaviour
        self._objects = situation.actions.objects
        self._triggers = Triggers(self._objects, self._objects.assigned)
        self._spent: dict[tuple[Trigger, int, int], float] = {}  # until when
        self._excluded: set[int] = set()

    def step(self, free: Array) -> None:
        """`free` is who can react now."""
        for subject in sorted(self._objects.caught - self._excluded):
            self._excluded.add(subject)
            self._triggers.exclude(subject)
        for trigger, agent, subject in self._triggers.fired():
            if free[agent]:
                self._react(trigger, agent, subject)
        for agent, subject in self._objects.knowledge.news:  # which grows as they pass it on
            for trigger in self._triggers.of(agent, subject) if free[agent] else ():
                self._react(trigger, agent, subject)

    def _react(self, trigger: Trigger, agent: int, subject: int) -> None:
        situation, reaction, now = self._situation, trigger.reaction, self._situation.time
        actor, verb = situation.actions.actor(agent), verbs()[reaction.verb]
        if {subject, actor.subject} & self._objects.caught or actor.held == subject:
            return
        stack, key = self._behaviour.intentions(agent), (trigger, agent, subject)
        current = next((each for each in stack if each.rank == trigger.rank), None)
        if isinstance(current, Response):
            if verb.urgent or current.subject == subject:
                current.renew(subject)
            return
        if self._spent.get(key, -inf) > now or not actor.knows(subject):
            return
        glances = verb.when_busy and (actor.settled or actor.seat)
        in_passing = glances or not verb.moves
        if not in_passing and stack and stack[-1].rank < trigger.rank:
            return
        reacts = reaction.chance >= 1 or actor.random.random() < reaction.chance
        if not reacts or not verb.urgent:
            self._spent[key] = now + reaction.again_after + reacts * reaction.seconds
        if not reacts:
            return
        situation.log(agent, "reacted to", situation.names[subject])
        if glances:
            seconds = actor.about(reaction.seconds)
            glance = Action(verb.when_busy, (agent,), subject, seconds=seconds, by=REACTION)
            situation.actions.start(glance)
        elif in_passing:
            situation.actions.start(action_of(reaction, actor, subject))
        else:
            self._behaviour.push(Response(actor, reaction, trigger.rank, subject))
