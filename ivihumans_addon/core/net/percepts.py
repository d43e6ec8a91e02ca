"""Percept messages for a remote mind: its own body, and what its senses have found."""

from collections import defaultdict, deque
from collections.abc import Iterable

import numpy as np

from ..actions.situation import Situation
from ..arrays import Array
from ..world.clock import STEP
from ..world.events import Event
from ..world.signs import HOLDING
from .forms import Message
from .protocol import POSTURES
from .remote import Remote
from .tasks import named_record

MOST_PERCEIVED = 64  # the nearest
_MOST_NEWS = 256  # events, or lines, between two percepts
_DIGITS = 4


def rounded(values: Array) -> list:
    return np.round(values.astype(np.float64), _DIGITS).tolist()


class Senses:
    """One agent's, for as long as one client holds it."""

    def __init__(self, situation: Situation, remote: Remote, agent: int) -> None:
        self._situation, self._remote, self._agent = situation, remote, agent
        self.name = situation.name_of(agent)
        minds = situation.minds
        self._mind = int(minds.roster.mind_of[agent])
        profile = minds.roster.profile[self._mind] if self._mind >= 0 else None
        self._fields = [] if profile is None else [*range(*minds.fields.first[profile:][:2])]
        self.names = [minds.fields.senses[field].name for field in self._fields]
        self._events: deque[Event] = deque(maxlen=_MOST_NEWS)
        self._heard: deque[Message] = deque(maxlen=_MOST_NEWS)
        self._observed: deque[Message] = deque(maxlen=_MOST_NEWS)

    def note(self, own_events: Iterable[Event]) -> None:
        """After each step. A line is heard whole, as soon as its words are made out."""
        names = self._situation.names
        self._events.extend(own_events)
        for each in self._situation.minds.observations(self._agent, only_new=True):
            self._observed.append(
                {
                    "who": names[each.actor],
                    "verb": each.verb,
                    "target": names[each.target] if each.target >= 0 else None,
                    "text": each.text,
                    "sense": each.sense,
                }
            )
            if each.text:
                self._heard.append({"from": names[each.actor], "text": each.text})

    def percepts(self, step: int, time: float) -> Message:
        """With what has happened since the last."""
        situation, agent = self._situation, self._agent
        bodies = situation.bodies
        carried = next((thing for thing in bodies.held[agent, ::-1].tolist() if thing >= 0), None)
        events = [
            {"time": round(event.time, _DIGITS), "kind": event.kind, "subject": event.subject}
            for event in self._events
        ]
        own = (each for each in situation.actions.of(agent) if each.parent < 0)
        heard, observed = list(self._heard), list(self._observed)
        self._observed.clear()
        self._events.clear()
        self._heard.clear()
        return {
            "type": "percepts",
            "step": step,
            "time": round(time, _DIGITS),
            "position": rounded(bodies.position[agent]),
            "heading": round(float(bodies.heading[agent]), _DIGITS),
            "head": rounded(bodies.head[agent]),
            "velocity": rounded(bodies.velocity[agent]),
            "posture": POSTURES[bodies.posture[agent]],
            "carrying": None if carried is None else situation.names[carried],
            "busy": self._remote.is_busy(agent),
            "actions": [named_record(situation, each) for each in own],
            "offers": [
                named_record(situation, each) for each in situation.actions.offers_to(agent)
            ],
            "perceived": self._perceived() if self._fields else [],
            "heard": heard,
            "observed": observed,
            "events": events,
        }

    def _perceived(self) -> list[Message]:
        situation, minds = self._situation, self._situation.minds
        subjects, traces = minds.memory.subject[self._mind], minds.memory.traces[self._mind]
        waited = situation.step - traces["sensed"][:, : len(self._fields)].astype(np.int64)
        sensing = (waited <= minds.fields.table["hold"][self._fields]) & (subjects >= 0)[:, None]
        slots = np.flatnonzero(sensing.any(axis=1))
        eyes = situation.bodies.eyes_of(self._agent)
        gaps = np.linalg.norm(traces["position"][slots] - eyes, axis=1)
        slots = slots[np.argsort(gaps, kind="stable")[:MOST_PERCEIVED]]
        subjects, sensing, traces = subjects[slots], sensing[slots], traces[slots]
        holdings = minds.holdings
        detected = sensing @ holdings.detects[self._fields]
        values = np.where(detected, holdings.values[:, subjects].T, np.nan)
        properties: list[Message] = [{} for _ in slots]
        words = list(holdings.words)
        for row, column in np.argwhere(np.isfinite(values)).tolist():
            kind, value = holdings.sets[column], float(values[row, column])
            properties[row][kind.name] = words[int(value)] if kind.text else round(value, _DIGITS)
        ages = rounded((situation.step - traces["last"]) * STEP)
        columns = (subjects.tolist(), rounded(traces["position"]), ages, sensing.tolist())
        doing: dict[int, list[str]] = defaultdict(list)
        holding: dict[int, list[str]] = defaultdict(list)
        for each in minds.observations(self._agent):
            if each.verb == HOLDING:
                holding[each.actor].append(situation.names[each.target])
            elif each.verb not in doing[each.actor]:
                doing[each.actor].append(each.verb)
        return [
            {
                "name": situation.names[subject],
                "is_agent": subject >= situation.first_agent,
                "position": position,
                "age": age,
                "senses": [name for name, on in zip(self.names, senses, strict=True) if on],
                "properties": held,
                "actions": self._actions(subject),
                "doing": doing[subject],
                "holding": holding[subject],
            }
            for subject, position, age, senses, held in zip(*columns, properties, strict=True)
        ]

    def _actions(self, subject: int) -> list[str]:
        smart = self._situation.actions.objects.smart.get(subject)
        return [action.name for action in smart.actions] if smart else []
