"""The decider that reacts: from a trigger to an action, and what that interrupts."""

from collections.abc import Callable
from math import inf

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
        self.actor.objects.journal.note(self.actor.index, "renew", subject, self.rank)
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
            actor.objects.journal.note(actor.index, "calm", -1, self.rank)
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
    def __init__(
        self,
        situation: Situation,
        intentions: Callable[[int], list[Intention]],
        push: Callable[[Intention], None],
    ) -> None:
        self._situation, self._intentions, self._push = situation, intentions, push
        self._objects = situation.actions.objects
        self._triggers = Triggers(self._objects, self._objects.assigned)
        self._spent: dict[tuple[Trigger, int, int], float] = {}  # until when
        self._excluded: set[int] = set()
        for what, handler in (("react", self._begin), ("renew", self._renew), ("calm", self._end)):
            self._objects.journal.on(what, handler)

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
        stack, key = self._intentions(agent), (trigger, agent, subject)
        if current := self._response(agent, trigger.rank):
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
        self._begin(agent, subject, trigger.rank, verb.name, bool(reacts), not in_passing)
        if not reacts:
            return
        situation.log(agent, "reacted to", situation.names[subject])
        if glances:
            seconds = actor.about(reaction.seconds)
            glance = Action(verb.when_busy, (agent,), subject, seconds=seconds, by=REACTION)
            situation.actions.start(glance)
        elif in_passing:
            situation.actions.start(action_of(reaction, actor, subject))

    def _begin(
        self, agent: int, subject: int, rank: int, verb: str, reacts: bool, moves: bool
    ) -> None:
        """What lasts of a reaction: the pause before the next, and its hold on the legs."""
        actor = self._situation.actions.actor(agent)
        self._objects.journal.note(agent, "react", subject, rank, verb, reacts, moves)
        for trigger in self._triggers.all:
            reaction = trigger.reaction
            if trigger.agents[agent] and (trigger.rank, reaction.verb) == (rank, verb):
                if not reacts or not verbs()[verb].urgent:
                    pause = reaction.again_after + reacts * reaction.seconds
                    self._spent[trigger, agent, subject] = actor.time + pause
                if reacts and moves:
                    self._push(Response(actor, reaction, rank, subject))

    def _response(self, agent: int, rank: int) -> Response | None:
        responses = (each for each in self._intentions(agent) if isinstance(each, Response))
        return next((each for each in responses if each.rank == rank), None)

    def _renew(self, agent: int, subject: int, rank: int) -> None:
        if response := self._response(agent, rank):
            response.renew(subject)

    def _end(self, agent: int, _subject: int, rank: int) -> None:
        if response := self._response(agent, rank):
            self._intentions(agent).remove(response)
