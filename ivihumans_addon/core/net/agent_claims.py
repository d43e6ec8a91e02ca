"""Track which client holds which agent, and its requests since the last step."""

from collections import deque
from dataclasses import dataclass, field

from ..actions.situation import Situation
from ..behaviour.remote_messages import Handover, Signal, Task
from .forms import Message
from .payloads import Payload
from .percepts import Senses
from .protocol import PARTS, MessageKind, Refusal
from .remote import Remote
from .server import Peer
from .world_updates import View

USUAL_EVERY = 6  # steps between a mind's percepts
MOST_WAITING = 64  # requests of one client, for one step
_LATEST_PAYLOADS = 8  # of one kind from one client, for one step
_BODY = frozenset(PARTS[:8])


@dataclass(eq=False)
class Hold:
    agent: int
    parts: frozenset[str]
    control: str
    every: int
    senses: Senses
    next_turn: int = 0  # the step of its next percepts
    turn: tuple[int, float] | None = None  # in lockstep: the step that it thinks of, and since when
    fresh: dict[MessageKind, deque[Payload]] = field(default_factory=dict)


@dataclass(eq=False)
class Participant:
    peer: Peer
    view: View | None  # of a guest
    hold: Hold | None = None
    waiting: int = 0  # requests for the next step

    @property
    def name(self) -> str:
        return self.peer.name


class Holds:
    def __init__(self, situation: Situation, remote: Remote) -> None:
        self._situation, self._remote = situation, remote
        self.holders: list[Participant] = []
        self.payloads: dict[tuple[str, MessageKind], Payload] = {}  # the latest of each
        self._due: list[Handover | Task | Signal] = []

    def _rival(self, agent: int, parts: frozenset[str]) -> Participant | None:
        holds = ((each, each.hold) for each in self.holders if each.hold)
        return next((each for each, h in holds if h.agent == agent and h.parts & parts), None)

    def take(self, who: Participant, request: Message) -> None:
        if who.hold:
            raise Refusal(f"You hold '{who.hold.senses.name}'. Release it first.")
        name, parts = request["agent"], frozenset(request["parts"] or PARTS)
        agent = self._free_avatar(who, parts) if name is None else self._situation.agents.get(name)
        if agent is None:
            raise Refusal(f"There is no agent '{name}'." if name else "No avatar is free.")
        if rival := self._rival(agent, parts):
            raise Refusal(f"Agent '{name}' is held by '{rival.name}'.")
        every = request["every"]
        every = (0 if who.view else USUAL_EVERY) if every is None else every
        hold = Hold(agent, parts, "autonomous", every, Senses(self._situation, self._remote, agent))
        self._require(who, hold, request["control"] or "guided")
        who.hold = hold
        self.holders.append(who)
        self._switch(who, hold, request["control"] or "guided")

    def _free_avatar(self, who: Participant, parts: frozenset[str]) -> int | None:
        remote = self._remote
        unheld = (agent for agent in remote.avatars if not self._rival(agent, parts))
        return next((a for a in unheld if not remote.why_not(a, who.name, "tasks" in parts)), None)

    def set_control(self, who: Participant, control: str) -> None:
        hold = self._hold_of(who)
        if control != hold.control:
            self._require(who, hold, control)
            self._switch(who, hold, control)

    def release(self, who: Participant) -> None:
        hold = self._hold_of(who)
        who.hold = None
        self.holders.remove(who)
        self._switch(who, hold, "autonomous")

    def _hold_of(self, who: Participant) -> Hold:
        if not who.hold:
            raise Refusal("You hold no agent.")
        return who.hold

    def _require(self, who: Participant, hold: Hold, control: str) -> None:
        guides = "tasks" in hold.parts and control != "autonomous"
        if fault := self._remote.why_not(hold.agent, who.name, guides):
            raise Refusal(fault)
        self._count(who)

    def _count(self, who: Participant) -> None:
        if who.waiting >= MOST_WAITING:
            raise Refusal(f"{MOST_WAITING} of your requests wait for the next step.")
        who.waiting += 1

    def _switch(self, who: Participant, hold: Hold, control: str) -> None:
        hold.control = control
        self._due.append(Handover(hold.agent, who.name, control, hold.parts))
        for kind in (MessageKind.POSTURE, MessageKind.FACE):
            if not _may_send(hold, kind):
                hold.fresh.pop(kind, None)
                self.payloads.pop((who.name, kind), None)
        held = who.hold
        if who.view:
            who.view.agent = held and held.agent
        who.peer.link.send(
            {
                "type": "holding",
                "agent": held and held.senses.name,
                "control": control,
                "parts": [part for part in PARTS if held and part in held.parts],
                "senses": held.senses.names if held else [],
            }
        )

    def set_task(self, who: Participant, request: Message) -> None:
        hold = self._hold_of(who)
        if "tasks" not in hold.parts or hold.control == "autonomous":
            raise Refusal('A task needs the part "tasks", under guided or direct control.')
        self._count(who)
        if request["type"] == "signal":
            values = tuple(map(float, request["values"] or ()))
            self._due.append(Signal(hold.agent, who.name, request["name"], values))
        self._due.append(Task(hold.agent, who.name, request, who.view is not None))

    def perform(self, who: Participant, kind: MessageKind, data: bytes) -> None:
        hold = self._hold_of(who)
        if not _may_send(hold, kind):
            raise Refusal(
                "A posture needs a part of the body, under direct control."
                if kind == MessageKind.POSTURE
                else 'A face needs the part "face", under guided or direct control.'
            )
        payload = self.payloads[who.name, kind] = Payload(
            hold.agent, who.name, kind, hold.parts, data
        )
        hold.fresh.setdefault(kind, deque(maxlen=_LATEST_PAYLOADS)).append(payload)

    def messages(self) -> list[object]:
        """For the next step, in an order that does not depend on which client was quicker."""
        self._due.sort(key=lambda message: message.agent)
        messages: list[object] = list(self._due)
        self._due = []
        for who in sorted(self.holders, key=lambda each: each.name):
            while who.hold and who.hold.fresh:
                messages += who.hold.fresh.pop(min(who.hold.fresh))
        return messages


def _may_send(hold: Hold, kind: MessageKind) -> bool:
    if kind == MessageKind.POSTURE:
        return hold.control == "direct" and bool(hold.parts & _BODY)
    return hold.control != "autonomous" and "face" in hold.parts
