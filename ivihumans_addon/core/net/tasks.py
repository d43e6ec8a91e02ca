"""Turn a client's tasks into actions, with no more knowledge than its agent has."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..actions.action import Action, BodyPart, Control
from ..actions.aiming import aimed, target_kind
from ..actions.registry import check, verb_named
from ..actions.situation import Situation
from ..actions.tasks.walking import WAIST
from ..actions.verb import Target
from ..arrays import Array
from ..behaviour.directing.orders import LONGEST_GESTURE
from ..behaviour.directing.revision import FASTEST
from ..behaviour.remote_messages import Task
from ..navigation.locating import on_ground
from ..problems import AuthoringError
from ..world.smart import plain
from .forms import Message
from .protocol import Refusal

_ARMS_LENGTH = 0.6  # metres short of what it walks to by name
_TOLD = ("id", "verb", "seconds", "by", "share", "spread", "phases", "reason", "points")


def record_for(task: Message) -> Message:
    """The action that a task asks for, as `act` would have it."""
    match task["type"]:
        case "walk":
            way = task["direction"] and (*task["direction"][:2], 0.0)
            verb, place = ("WALK", way) if way else ("GO_TO", task["to"])
            return _record(verb, place, speed=task["speed"])
        case "stop":
            return _record("WAIT")
        case "use":
            return _record("USE", task["object"], name=task["action"]) | {
                "seconds": task["seconds"]
            }
        case "drop":
            return _record("DROP")
        case "say":
            return _record("SAY", text=task["text"])
        case "gesture":
            return _record(task["name"].upper(), task["at"])
        case _:
            return task["action"]


def _record(verb: str, place: str | Sequence[float] | None = None, **given: object) -> Message:
    target = {"subject": place} if isinstance(place, str | None) else {"points": [place]}
    return {"verb": verb, "parameters": {n: v for n, v in given.items() if v is not None}, **target}


def named_record(situation: Situation, action: Action) -> Message:
    """For a client: names stand for indices. Where a subject truly is, it is not told."""
    verb, data = verb_named(action.verb), action.to_data()
    record = {name: data[name] for name in _TOLD if name in data}
    public = {each.name for each in verb.parameters if not each.internal}
    if action.subject >= 0:
        record.pop("points", None)
        record["subject"] = situation.names[action.subject]
    return record | {
        "actors": [situation.name_of(agent) for agent in action.actors],
        "parameters": {name: each for name, each in action.parameters.items() if name in public},
        "state": action.state.name.lower(),
    }


class TaskReader:
    """Each method raises `Refusal` for what a client may not ask."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.subjects = {name: subject for subject, name in enumerate(situation.names)}

    def action(self, task: Task) -> Action:
        try:
            record = record_for(task.request)
            action = self._aimed(task, record, self._unaimed(task, record))
            if partners := (record.get("actors") or ())[1:]:
                action = replace(action, actors=(task.agent, *self._partners(task, partners)))
            check(action)
        except AuthoringError as error:
            raise Refusal(str(error)) from None
        return action

    def _unaimed(self, task: Task, record: Message) -> Action:
        verb, given = verb_named(record["verb"]), dict(record.get("parameters") or {})
        # A recording's name may be a path on the host's machine.
        barred = {each.name for each in verb.parameters if each.internal or each.source == "sound"}
        if not verb.listed or barred & given.keys():
            raise Refusal(f"A client cannot ask for that of {verb.label}.")
        actors, own = record.get("actors"), self._situation.name_of(task.agent)
        if actors and (actors[0] != own or len(actors) > len(verb.roles)):
            raise Refusal(f"The actors of {verb.label} are {', '.join(verb.roles)}: '{own}' first.")
        seconds = record.get("seconds") or 0.0
        if seconds > LONGEST_GESTURE and not verb.moves:
            raise Refusal(f"{verb.label} lasts at most {LONGEST_GESTURE} seconds.")
        if isinstance(speed := given.get("speed"), int | float) and speed > FASTEST:
            raise Refusal(f"A speed is at most {FASTEST:g} m/s.")
        if isinstance(text := given.get("text"), str):
            given["text"] = " ".join(text.split())
        given |= verb.taken_from({"directed": self._knows_all(task.agent, task.sees_all)})
        by, rank = task.by, Control.GUIDED
        return Action(verb.name, (task.agent,), seconds=seconds, parameters=given, by=by, rank=rank)

    def _aimed(self, task: Task, record: Message, action: Action) -> Action:
        situation, verb = self._situation, verb_named(action.verb)
        if (name := record.get("subject")) is None:
            if points := record.get("points"):
                target_kind(verb.name, "a point", Target.POINT | Target.CURVE | Target.DIRECTION)
                return replace(action, points=np.array(points, np.float64))
            if task.request["type"] == "gesture" and verb.needs_target:
                raise Refusal("Pointing needs something to point at.")
            return action
        believed, subject = self.place(task, name), self.subjects[name]
        if verb.name == "GO_TO":
            return replace(action, points=self._beside(task.agent, subject, believed)[None])
        if verb.name == "USE":
            self._require_offer(subject, str(action.parameters.get("name", "")))
        kind = Target.THING if subject < situation.first_agent else Target.AGENT
        if Target.POINT in verb.target and not self._knows_all(task.agent, task.sees_all):
            # Onlookers see whom a gesture is for. A gaze would follow the subject out of sight.
            names_it = kind in verb.target and not verb.task and BodyPart.EYES not in verb.parts
            return replace(action, subject=subject if names_it else -1, points=believed[None])
        return aimed(action, f"'{name}'", kind | Target.POINT, subject, believed[None])

    def _partners(self, task: Task, names: Sequence[str]) -> list[int]:
        for name in names:
            self.place(task, name)
            if name not in self._situation.agents:
                raise Refusal(f"'{name}' is no agent.")
        return [self._situation.agents[name] for name in names]

    def _require_offer(self, thing: int, wanted: str) -> None:
        name, smart = self._situation.names[thing], self._situation.actions.objects.smart.get(thing)
        if smart is None or not smart.actions:
            raise Refusal(f"'{name}' offers no action.")
        if wanted and all(plain(each.name) != plain(wanted) for each in smart.actions):
            raise Refusal(f"'{name}' offers no action '{wanted}'.")

    def _knows_all(self, agent: int, sees_all: bool) -> bool:
        """An agent whose senses are off does."""
        return bool(sees_all or self._situation.minds.roster.mind_of[agent] < 0)

    def where(self, agent: int, subject: int, sees_all: bool) -> Array | None:
        """As far as the agent knows."""
        if self._knows_all(agent, sees_all):
            position = self._situation.position_of(subject)
            return None if np.isnan(position[0]) else position.copy()
        known = self._situation.actions.actor(agent).knows(subject)
        return known.position if known else None

    def place(self, task: Task, name: str) -> Array:
        # One answer for what is not there and what is not perceived, or a mind could ask its way.
        subject = self.subjects.get(name)
        if subject is None or (point := self.where(task.agent, subject, task.sees_all)) is None:
            raise Refusal(f"It knows of no '{name}'.")
        return point

    def _beside(self, agent: int, subject: int, believed: Array) -> Array:
        situation = self._situation
        is_thing = subject < situation.first_agent
        gap = _ARMS_LENGTH + (situation.minds.subjects.size[subject] / 2 if is_thing else 0.3)
        back = (situation.bodies.position[agent] - believed) * (1, 1, 0)
        point = believed + back * min(gap / (np.linalg.norm(back) + 1e-9), 1.0) - WAIST
        surface = situation.obstacles.router(agent).surface
        (region,), (spot,) = on_ground(surface, point[None], gap + 1.0, 1.6)
        if region < 0:
            raise Refusal("No ground is near it.")
        return spot
