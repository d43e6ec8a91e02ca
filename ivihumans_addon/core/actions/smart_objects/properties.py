"""The properties of objects and agents: as they are, and as they were when last perceived."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable

from ...world.conduct import MOST_NEED, Conduct
from ...world.senses import Value
from ...world.smart import Values, plain
from ...world.stage import Inputs
from ..run_state import RunState
from .journal import Journal

_MOMENT = 1.5  # seconds for which an event can be perceived


class Properties:
    def __init__(self, situation: RunState, conduct: Conduct, journal: Journal) -> None:
        self._situation, self._journal = situation, journal
        sensing = situation.scenario.sensing
        self.sets = {plain(each.name): each.name for each in sensing.sets}
        self.on_change: Callable[[int, str], None] = lambda _subject, _name: None
        # A thing's dictionary is replaced, never changed, so that its history can share it.
        self.values: dict[int, dict[str, Value]] = defaultdict(dict)
        for (subject, name), value in {**sensing.values, **conduct.states}.items():
            self.values[subject][plain(name)] = plain(value) if isinstance(value, str) else value
        self._history: dict[int, tuple[list[int], list[Values]]] = {}
        self._rises: dict[int, dict[str, float]] = {}  # of each agent's needs, in a second
        self._risen_by: dict[int, float] = {}
        self._moments: dict[tuple[int, str], float] = {}

    def let_rise(self, subject: int, name: str, rise: float) -> None:
        self._rises.setdefault(subject, {})[name] = rise
        self._risen_by[subject] = self._situation.time

    def of(self, subject: int) -> Values:
        values = self.values[subject]
        if subject in self._rises:
            now = self._situation.time
            elapsed, self._risen_by[subject] = now - self._risen_by[subject], now
            for name, rise in self._rises[subject].items():
                level = values.get(name, 0.0)
                level = 0.0 if isinstance(level, str) else max(level, 0.0)
                values[name] = min(level + rise * elapsed, MOST_NEED)
        return values

    def as_of(self, thing: int, step: int) -> Values:
        if thing not in self._history:
            return self.values[thing]
        steps, past = self._history[thing]
        return past[bisect_right(steps, step)]

    def set(self, agent: int, subject: int, name: str, value: Value) -> None:
        """A change that an agent makes. The senses get it too, if it is from a property set."""
        self._journal.note(agent, "set", subject, name, value)
        self.put(subject, name, value)
        if name in self.sets:
            self._situation.tag(subject, self.sets[name], value)

    def put(self, subject: int, name: str, value: Value) -> None:
        old = self.of(subject)
        if old.get(name, 0.0) == value:
            return
        self.values[subject] = new = {**old, name: value}
        if subject < self._situation.first_agent:
            steps, past = self._history.setdefault(subject, ([], [old]))
            steps.append(self._situation.step)
            past.append(new)
        self.on_change(subject, name)

    def flash(self, subject: int, event: str) -> None:
        """Show an event as a property that is 1 for a moment."""
        self.put(subject, event, 1.0)
        self._moments[subject, event] = self._situation.time + _MOMENT

    def step(self, inputs: Inputs) -> None:
        situation = self._situation
        for (subject, name), value in inputs.properties.items():
            new = plain(value) if isinstance(value, str) else value or 0.0
            if situation.step and new and self.values[subject].get(plain(name)) != new:
                self.flash(subject, "changed")
            self.put(subject, plain(name), new)
        for subject, (loudness, background) in situation.minds.voices.items():
            if loudness and not background:
                self.flash(subject, "changed")
            own = situation.scenario.sensing.values.get((subject, "loudness"), 0.0)
            self.put(subject, "loudness", loudness or own)
            self.put(subject, "speaking", float(loudness > 0))
        for key in [key for key, end in self._moments.items() if end <= situation.time]:
            del self._moments[key]
            self.put(*key, 0.0)
