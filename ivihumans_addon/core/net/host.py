"""A simulation that is being served: it hears the clients between steps, and tells them after."""

from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..actions.parameters import TEXT
from ..actions.situation import Director, Situation
from ..problems import AuthoringError
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.events import Event
from . import protocol
from .agent_claims import Holds, Participant
from .forms import Message, read
from .objects import Mover, SharedObjects
from .payloads import read_payload
from .protocol import MOST_HELD, Breach, Close, Refusal
from .remote import Remote
from .requests import REQUESTS, TASKS
from .server import Peer, Server
from .world_updates import Display, View

_MOST_UNREAD = 256  # messages of a mind in lockstep that are sent ahead of its turn
_FOR_GUESTS = ("watch", "grab", "move", "let_go")


class Stepped(Protocol):
    """As much of a `Simulation` as a host reads."""

    situation: Situation
    directors: list[Director]
    events: list[Event]
    steps_done: int

    @property
    def time(self) -> float: ...


@dataclass(frozen=True)
class Pacing:
    lockstep: bool = False  # the world waits for each mind's answer
    wait_for: int = 0  # clients that hold an agent or watch, before the first step


class Host:
    """Call `poll` often. Step only when `may_step`, with `messages` among the step's inputs."""

    def __init__(
        self,
        server: Server,
        simulation: Stepped,
        pacing: Pacing,
        movable: Collection[int] = (),
        mover: Mover = lambda _moves: None,
        colours: Sequence[Sequence[float]] = (),
    ) -> None:
        self.server, self._simulation, self.pacing = server, simulation, pacing
        self._situation = situation = simulation.situation
        self._remote = remote = next(d for d in simulation.directors if isinstance(d, Remote))
        remote.meet(simulation.directors)
        self.holds = Holds(situation, remote)
        self.objects = SharedObjects(situation, movable, mover)
        self._display = Display(situation, self.objects.movable, colours)
        self.participants: dict[str, Participant] = {}
        self.notes: deque[str] = deque(maxlen=100)  # who came and went, and why
        self.has_begun = False
        self._events_before, self._told = len(simulation.events), len(situation.actions.begun)
        self._company_changed = False

    def poll(self) -> None:
        if self._display.step != self._simulation.steps_done:
            self._after_step()
        for peer in self.server.poll():
            self._welcome(peer)
        self._hear_all()
        self.has_begun |= self.arrived >= self.pacing.wait_for
        if self.has_begun and self._send_percepts():
            self._hear_all()  # what was sent ahead of a turn, which no socket will wake us for
        company = {"type": "company", "clients": self.clients()} if self._company_changed else None
        self._company_changed = False
        for who in self._everyone:
            if company and who.view:
                who.peer.link.send(company)
            if who.view:
                who.view.update(self.holds.payloads)
        self.server.flush()

    @property
    def arrived(self) -> int:
        """A guest counts once it has been shown the world."""
        return sum(
            bool(who.view.step is not None if who.view else who.hold)
            for who in self.participants.values()
        )

    @property
    def thinking(self) -> list[str]:
        """The clients that lockstep waits for."""
        return [who.name for who in self.holds.holders if who.hold and who.hold.turn]

    @property
    def in_real_time(self) -> bool:
        """Lockstep runs as fast as it can, unless someone takes part without turns."""
        timely = (who.view or (who.hold and not who.hold.every) for who in self._everyone)
        return not self.pacing.lockstep or any(timely)

    @property
    def _everyone(self) -> list[Participant]:
        return list(self.participants.values())

    def may_step(self) -> bool:
        """Straight after a poll, and before the step."""
        if not self.has_begun or self.thinking:
            return False
        self.objects.before_step()
        return True

    def messages(self) -> list[object]:
        self._events_before = len(self._simulation.events)
        for who in self._everyone:
            who.waiting = 0
        return self.holds.messages()

    def set_control(self, name: str, control: str) -> None:
        """The host's own say over a client's agent."""
        try:
            self.holds.set_control(self._named(name), control)
        except Refusal as refusal:
            raise AuthoringError(str(refusal)) from None
        self._company_changed = True

    def drop(self, name: str) -> None:
        who = self._named(name)
        who.peer.drop(Close.DROPPED, "The host has dropped this client.")
        self._part_with(who)

    def _named(self, name: str) -> Participant:
        if name not in self.participants:
            raise AuthoringError(f"No client is called '{name}'.")
        return self.participants[name]

    def _welcome(self, peer: Peer) -> None:
        view = View(self._display, peer.link) if peer.role == "guest" else None
        self.participants[peer.name] = Participant(peer, view)
        self.notes.append(f"'{peer.name}' has joined.")
        self._company_changed = True
        peer.link.send(
            {
                "type": "welcome",
                "protocol": protocol.VERSION,
                "name": peer.name,
                "lockstep": self.pacing.lockstep,
                "steps_per_second": STEPS_PER_SECOND,
                "patience": self.server.patience,
            }
        )

    def _part_with(self, who: Participant) -> None:
        if who.hold:
            self.holds.release(who)
        for name in self.objects.held_by(who.name):
            self.objects.let_go(name, who.name)
        code, reason = who.peer.link.ending or (Close.DONE, "")
        why = "." if code in (Close.DONE, 1001, 1005) else f": {reason!a}"
        self.notes.append(f"'{who.name}' has left{why}")
        del self.participants[who.name]
        self.server.forget(who.peer)
        self._company_changed = True

    def _is_heard(self, who: Participant) -> bool:
        """In lockstep a mind acts, and leaves, only in a turn, and so at a fixed step."""
        hold = who.hold
        return not (self.pacing.lockstep and self.has_begun and hold and hold.every) or bool(
            hold.turn
        )

    def _hear_all(self) -> None:
        server = self.server
        for who in self._everyone:
            peer, inbox = who.peer, who.peer.link.inbox
            try:
                while inbox and self._is_heard(who):
                    self._hear(who, inbox.popleft())
                if len(inbox) > _MOST_UNREAD:
                    raise Breach("Too much was sent ahead of its turn.", Close.TOO_FAST)
                if who.hold and who.hold.turn and server.clock - who.hold.turn[1] > server.patience:
                    raise Breach(f"Its turn took over {server.patience:g} s.", Close.STALLED)
            except Breach as breach:
                peer.drop(breach.code, str(breach))
            if peer.link.ending and self._is_heard(who):
                self._part_with(who)

    def _hear(self, who: Participant, data: str | bytes) -> None:
        request: Message = {}
        try:
            if isinstance(data, bytes):
                kind, payload = read_payload(data)
                request = {"type": kind.name.lower()}
                self.holds.perform(who, kind, payload)
            elif (request := read(data, REQUESTS))["type"] in TASKS:
                self.holds.set_task(who, request)
            else:
                self._grant(who, request)
                self._answer(who, request, "done")
        except Refusal as refusal:
            self._answer(who, request, "refused", str(refusal))

    def _grant(self, who: Participant, request: Message) -> None:
        kind, hold, view = request["type"], who.hold, who.view
        if kind in _FOR_GUESTS and not view:
            raise Refusal("That is only for guests.")
        match kind:
            case "done" if hold and hold.turn and hold.turn[0] == request["step"]:
                hold.turn = None
            case "take":
                self.holds.take(who, request)
            case "control":
                self.holds.set_control(who, request["control"])
            case "release":
                self.holds.release(who)
            case "watch" if view:
                view.step = None if view.step is None else -1  # so that it is shown again
                view.radius = request["radius"] or 0.0
                view.centre = None if request["centre"] is None else np.array(request["centre"])
            case "grab":
                if len(self.objects.held_by(who.name)) >= MOST_HELD:
                    raise Refusal(f"A guest holds at most {MOST_HELD} objects.")
                self.objects.grab(request["object"], who.name)
            case "move":
                pose = (request["position"], request["rotation"])
                self.objects.move(request["object"], who.name, *pose)
            case "let_go":
                self.objects.let_go(request["object"], who.name)
        self._company_changed |= kind not in ("done", "move", "watch")

    def _answer(
        self,
        who: Participant,
        request: Message,
        outcome: str,
        reason: str = "",
        action: Message | None = None,
    ) -> None:
        if request.get("id") is not None or reason:
            result = {"request": request["type"], "outcome": outcome, "reason": reason}
            result |= {"action": action} if action else {}
            who.peer.link.send({"type": "result", "id": request.get("id"), **result})

    def clients(self) -> list[Message]:
        return [
            {
                "name": who.name,
                "role": who.peer.role,
                "agent": who.hold and who.hold.senses.name,
                "control": who.hold and who.hold.control,
                "objects": self.objects.held_by(who.name),
            }
            for who in self._everyone
        ]

    def _after_step(self) -> None:
        simulation, situation = self._simulation, self._situation
        things, pieces, shapes = self._display.advance(simulation.steps_done, simulation.time)
        self.objects.after_step(things)
        for task, outcome, reason, action in self._remote.outcomes:
            if who := self.participants.get(task.by):
                self._answer(who, task.request, outcome, reason, action)
        self._remote.outcomes.clear()
        actions = situation.actions
        begun, self._told = actions.begun[self._told :], len(actions.begun)
        lines = [actions[each] for each in begun if TEXT.of(actions[each])]
        events = defaultdict(list)
        for event in simulation.events[self._events_before :]:
            events[event.agent].append(event)
        for who in self._everyone:
            if self.pacing.lockstep:
                who.peer.allow(STEP)
            if who.hold and who.hold.every:
                who.hold.senses.note(events[who.hold.senses.name])
            if who.view:
                who.view.moved |= pieces
                who.view.reshaped |= shapes
                who.view.overhear(lines)

    def _send_percepts(self) -> bool:
        """Returns whether any turn has begun."""
        step, lockstep, begun = self._simulation.steps_done, self.pacing.lockstep, False
        for who in self.holds.holders:
            hold, link = who.hold, who.peer.link
            if hold and hold.every and step >= hold.next_turn:
                hold.next_turn = step + hold.every
                if lockstep:
                    hold.turn, begun = (step, self.server.clock), True
                if lockstep or not link.is_congested:
                    link.send(hold.senses.percepts(step, self._simulation.time))
        return begun
