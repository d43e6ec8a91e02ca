"""Joint actions: each is offered to its other actors, and begins once all have accepted."""

from ..world.smart import BUSY
from .action import Action, State
from .actor import Actions
from .claims import refusal
from .parameters import PATIENCE
from .registry import verbs
from .verb import PARTNERS

_ANSWERING = 3.0  # seconds for which an offer to someone who is otherwise directed stays open
_SAME_TIME = 0.5  # seconds after a greeting, in which its partner's offer of it is that same one


class Invitations:
    def __init__(self, actions: Actions) -> None:
        self._actions, self._situation = actions, actions.situation
        self._unanswered: dict[int, frozenset[int]] = {}  # the agents that each action waits for
        self._latest: dict[tuple[str, tuple[int, ...]], int] = {}  # by its verb and its actors
        self._waiting: set[int] = set()  # offers to someone who is busy

    def make(self, action: Action) -> None:
        self._actions.update(action.id, state=State.OFFERED)
        self._unanswered[action.id] = frozenset(action.actors[1:])

    def cancel(self, action: int) -> None:
        self._unanswered.pop(action, None)
        if action in self._waiting:
            self._waiting.remove(action)
            self._actions.gazes.aim(self._actions[action].agent, action, None)

    def to(self, agent: int) -> list[Action]:
        actions = self._actions
        return [actions[each] for each, asked in self._unanswered.items() if agent in asked]

    def answer(self, number: int, agent: int, accepts: bool) -> None:
        situation, asked = self._situation, self._unanswered.get(number, frozenset[int]())
        if agent not in asked:
            return
        actions, action = self._actions, self._actions[number]
        self._unanswered[number] = asked - {agent}
        if not accepts:
            situation.log(agent, "refused", situation.name_of(action.agent))
            subject = situation.first_agent + action.agent
            no = Action("SHAKE_HEAD", (agent,), subject)
            actions.start_part(number, no, blends=True)
            actions.finish(number, State.REFUSED, f"'{situation.name_of(agent)}' refused.")
        elif len(asked) > 1:
            return
        elif reason := refusal(actions, action, action.agent):
            actions.finish(number, State.REFUSED, reason)
        else:
            self.cancel(number)
            self._latest[action.verb, action.actors] = number
            actions.launch(number)

    def answer_the_rest(self) -> None:
        """By the verb's own rule. Whoever is directed by a higher decider is left to that."""
        situation, actions = self._situation, self._actions
        for action in map(actions.__getitem__, list(self._unanswered)):
            accepts = verbs()[action.verb].accepts
            if same := self._mirror(action):
                if same.state.is_over:
                    actions.finish(action.id, same.state, same.reason)
                continue
            for agent in sorted(self._unanswered.get(action.id, ())):
                if action.id not in self._unanswered:
                    break
                if reason := refusal(actions, action, agent):
                    if situation.time >= action.phases.approach + _ANSWERING:
                        actions.finish(action.id, State.REFUSED, reason)
                elif self._is_busy(agent, action.agent):
                    self._wait_for(action, agent)
                elif not self._is_engaged(action.agent):
                    willing = accepts is None or accepts(actions.actor(agent), action)
                    self.answer(action.id, agent, willing)

    def _mirror(self, offer: Action) -> Action | None:
        """Two who are each told to greet the other do so once."""
        number = self._latest.get((offer.verb, offer.actors[::-1]))
        if number is None or verbs()[offer.verb].roles != PARTNERS:
            return None
        same = self._actions[number]
        return None if same.phases.end + _SAME_TIME < offer.phases.approach else same

    def _is_engaged(self, agent: int) -> bool:
        return any(len(each.actors) > 1 for each in self._actions.of(agent))

    def _is_busy(self, agent: int, asker: int) -> bool:
        """Nobody is too busy for the one whom it is itself waiting for."""
        marked = self._actions.actor(agent).values.get(BUSY)
        return self._is_engaged(agent) or bool(
            marked and all(o.agent != agent for o in self.to(asker))
        )

    def _wait_for(self, offer: Action, agent: int) -> None:
        situation, actions, name = self._situation, self._actions, self._situation.name_of(agent)
        if situation.time >= offer.phases.approach + PATIENCE.of(offer):
            actions.finish(offer.id, State.REFUSED, f"'{name}' is busy.")
        elif offer.id not in self._waiting:
            self._waiting.add(offer.id)
            situation.log(offer.agent, "waited for", name)
            actions.actor(offer.agent).think(doing=f"waiting for {name}, who is busy")
            actions.gazes.aim(offer.agent, offer.id, situation.first_agent + agent)
