"""Joint actions: each is offered to its other actors, and begins once all have accepted."""

from .action import Action, State
from .actor import Actions
from .claims import refusal
from .registry import verbs

_ANSWERING = 3.0  # seconds for which an offer to someone who is otherwise directed stays open


class Invitations:
    def __init__(self, actions: Actions) -> None:
        self._actions, self._situation = actions, actions.situation
        self._unanswered: dict[int, frozenset[int]] = {}  # the agents that each action waits for

    def make(self, action: Action) -> None:
        self._actions.update(action.id, state=State.OFFERED)
        self._unanswered[action.id] = frozenset(action.actors[1:])

    def cancel(self, action: int) -> None:
        self._unanswered.pop(action, None)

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
            actions.finish(number, State.REFUSED, f"'{situation.name_of(agent)}' refused.")
        elif len(asked) > 1:
            return
        elif reason := refusal(actions, action, action.agent):
            actions.finish(number, State.REFUSED, reason)
        else:
            self.cancel(number)
            actions.launch(number)

    def answer_the_rest(self) -> None:
        """By the verb's own rule. Whoever is directed by a higher decider is left to that."""
        situation, actions = self._situation, self._actions
        for action in map(actions.__getitem__, list(self._unanswered)):
            accepts = verbs()[action.verb].accepts
            for agent in sorted(self._unanswered.get(action.id, ())):
                if action.id not in self._unanswered:
                    break
                if not (reason := refusal(actions, action, agent)):
                    willing = accepts is None or accepts(actions.actor(agent), action)
                    self.answer(action.id, agent, willing)
                elif situation.time >= action.phases.approach + _ANSWERING:
                    actions.finish(action.id, State.REFUSED, reason)
