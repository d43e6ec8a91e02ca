"""An earlier take's actions, for agents that repeat it.

They are kept for the new take and shown to others. They move nobody and change nothing, as the
take's tracks and logs do that.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import nan

from .action import Action, Phases, State
from .actor import Actor
from .claims import REPEATS
from .phases import ended
from .situation import Situation
from .task import Next, Task


@dataclass(eq=False)
class _ShowAgain(Task):
    def begin(self, actor: Actor) -> Next:
        actor.actions.announce(actor.run.id)
        return self.hold(actor)

    def hold(self, actor: Actor) -> Next:
        left = actor.action.phases.end - actor.time
        return self.wait(left, self.hold) if left > 1e-9 else True


class Repeats:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.coming: set[int] = set()  # gestures that have yet to be shown again
        self._recorded: dict[int, list[int]] = defaultdict(list)  # by agent

    def add(self, recorded: Iterable[Action], first: int) -> int:
        """Their ids count from `first`. Returns the next that is free."""
        actions, free = self._situation.actions, first
        for action in recorded:
            links = {name: getattr(action, name) for name in ("id", "parent", "after")}
            again = replace(action, **{n: first + i for n, i in links.items() if i >= 0})
            actions.log[again.id], free = again, max(free, again.id + 1)
            self._recorded[again.agent].append(again.id)
            if again.shown:
                self.coming.add(again.id)
                actions.scheduler.remind(again.id, again.phases.approach)
        return free

    def show(self, number: int) -> None:
        actions = self._situation.actions
        self.coming.remove(number)
        agent = actions.update(number, state=State.PERFORMING).agent
        actions.actor(agent).runs.append(number)
        actions.scheduler.add(number, agent, _ShowAgain())

    def stop(self, agent: int) -> None:
        """Its recorded actions end here, but for a gesture under way, which plays out."""
        actions, now = self._situation.actions, self._situation.time
        inherited: list[int] = []
        if actor := actions.actors.get(agent):
            actor.inherited = inherited
        for action in map(actions.__getitem__, self._recorded.pop(agent, ())):
            if action.parent < 0 and action.phases.approach < now and not action.phases.end < now:
                inherited.append(action.id)
            if action.id in actions.scheduler.runs:
                continue
            if action.phases.approach >= now:
                self.coming.discard(action.id)
                actions.update(action.id, state=State.REFUSED, reason=REPEATS, shown=False)
            elif not action.shown and not action.phases.end <= now:
                times = Phases(*(time if time < now else nan for time in action.phases))
                cut = replace(action, phases=times)
                actions.log[action.id] = ended(cut, now, State.INTERRUPTED, "")
