"""Direct control during a run: postures and faces from clients, and captures played as streams."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from ..actions.action import Control
from ..actions.situation import Situation
from ..arrays import Array
from ..behaviour.remote_messages import Handover
from ..geometry import turned
from ..motion import rotations
from ..motion.gaze import NECK_JOINTS
from ..motion.live.capture import Capture
from ..motion.live.reference import REFERENCE, seen_from
from ..motion.pose import Placement
from ..motion.skeleton import REFERENCE_HEIGHT, Part
from ..navigation.locating import on_ground
from ..navigation.surface import Standing
from ..navigation.walkers import STANDING
from ..net.faces.codecs import Expression, Picture, decode_face
from ..net.faces.receiving import DrivenFace
from ..net.payloads import Payload
from ..net.postures.codecs import Codec, PostureMessage, decode_posture
from ..net.postures.reckoning import Sender
from ..net.protocol import MessageKind
from ..world.bodies import Posture
from ..world.stage import Inputs
from .puppets import CLIENT, FILE, LEGS, Drive, Puppet, body_parts
from .recording import MOST_PICTURE_BYTES, PerformedStep, Recording

_LONGEST_STEP = 0.3  # metres, which is less than a wall takes from the ground


@dataclass(frozen=True, eq=False)
class Stream:
    """A capture that an agent plays, through the same messages as a client would send."""

    agent: int
    capture: Capture
    parts: frozenset[Part]
    start: float = 0.0  # seconds
    loop: bool = False
    weight: float = 1.0
    codec: Codec = Codec.FLOATS

    @property
    def end(self) -> float:
        return inf if self.loop else self.start + self.capture.seconds


@dataclass(frozen=True)
class Emote:
    """A message from the host's own panel."""

    agent: int
    expression: Expression


class Performers:
    def __init__(self, situation: Situation, streams: Sequence[Stream] = ()) -> None:
        self._situation, self._recording = situation, Recording()
        self._streams = {
            f"stream {number}": (each, Sender(each.codec, 0, each.capture.fingers, each.weight))
            for number, each in enumerate(streams)
        }
        self.puppets: dict[int, Puppet] = {}  # by agent
        self._halted: set[int] = set()
        self._looking: set[int] = set()

    def step(self, inputs: Inputs) -> None:
        if not (self._streams or self.puppets or inputs.messages):
            return
        time = self._situation.time
        postures = self._play(time) | self._read(inputs.messages, time)
        for (agent, by), (parts, priority, posture) in postures.items():
            self._puppet(agent).take_posture(by, parts, priority, posture, time)
        for agent, puppet in list(self.puppets.items()):
            self._perform(agent, puppet, time)
        self._halt_routes()

    def _puppet(self, agent: int) -> Puppet:
        return self.puppets.get(agent) or self.puppets.setdefault(agent, Puppet())

    def _play(
        self, time: float
    ) -> dict[tuple[int, str], tuple[frozenset[Part], int, PostureMessage]]:
        postures = {}
        for by, (stream, sender) in self._streams.items():
            if not stream.start - 1e-6 <= time < stream.end:
                self._let_go(stream.agent, by)
            elif data := sender.message(time, stream.capture.at(max(time - stream.start, 0))):
                postures[stream.agent, by] = stream.parts, FILE, decode_posture(data)
        return postures

    def _read(
        self, messages: Sequence[object], time: float
    ) -> dict[tuple[int, str], tuple[frozenset[Part], int, PostureMessage]]:
        """Faces are taken at once. Of each client's postures, only the latest counts."""
        postures, pictures = {}, {}
        for message in messages:
            if isinstance(message, Emote):
                self._puppet(message.agent).face.receive(message.expression, time)
            elif isinstance(message, Handover) and message.control != "direct":
                self._let_go(message.agent, f"client {message.by}")
                if message.control == "autonomous" and "face" in message.parts:
                    self._puppet(message.agent).face = DrivenFace()
            elif isinstance(message, Payload) and message.kind == MessageKind.POSTURE:
                posture = body_parts(message.parts), CLIENT, decode_posture(message.data)
                postures[message.agent, f"client {message.by}"] = posture
            elif isinstance(message, Payload):
                self._puppet(message.agent).face.receive(face := decode_face(message.data), time)
                if isinstance(face, Picture):
                    pictures[message.agent] = message.data
        for agent, data in pictures.items():
            if not self._recording.add_picture(
                PerformedStep(time, self._situation.step, agent), data
            ):
                most = MOST_PICTURE_BYTES >> 20
                self._situation.report(f"The take holds {most} MB of faces' video, and no more.")
        return postures

    def _let_go(self, agent: int, by: str) -> None:
        if agent in self.puppets:
            self.puppets[agent].drives.pop(by, None)

    def _perform(self, agent: int, puppet: Puppet, time: float) -> None:
        situation, drives = self._situation, puppet.drives.values()
        puppet.face.advance(time)
        follows = {drive: drive.advance(time) for drive in drives}
        heeded = situation.bodies.posture[agent] != Posture.ABSENT and not situation.repeats(agent)
        if heeded:
            self._recording.add(PerformedStep(time, situation.step, agent), puppet)
            if movers := [drive for drive in drives if drive.moves_hips]:
                self._follow(agent, follows[max(movers, key=_rank)])
        heads = [drive for drive in drives if Part.HEAD in drive.parts]
        if heeded and heads:
            self._look(agent, max(heads, key=_rank))
        elif agent in self._looking:
            self._looking.remove(agent)
            situation.actions.look(agent, None, "performer", Control.GUIDED)
        if not drives and puppet.face.is_idle:
            del self.puppets[agent]

    def _follow(self, agent: int, follow: Array) -> None:
        """Take the root along, where it is not walking already. Walls hold it back."""
        bodies, traffic = self._situation.bodies, self._situation.traffic
        if not follow.any() or traffic.modes[agent] != STANDING:
            return
        step = turned(follow * (1, 1, 0), bodies.heading[agent] + np.pi / 2)
        step *= bodies.height[agent] / REFERENCE_HEIGHT
        step /= max(float(np.hypot(*step[:2])) / _LONGEST_STEP, 1)
        (region,), (spot,) = on_ground(
            traffic.surface, bodies.position[[agent]] + step, 0.3, least=Standing.STRAY
        )
        if region >= 0:
            bodies.position[agent] = spot
        bodies.heading[agent] += follow[2]
        traffic.stand(agent)
        traffic.find_footing(np.array([agent]), self._situation.obstacles.open.surface)

    def _look(self, agent: int, drive: Drive) -> None:
        """The agent sees what the performer faces."""
        bodies = self._situation.bodies
        head = Placement(REFERENCE, seen_from(drive.pose, drive.root[None])).rotation(
            NECK_JOINTS[2]
        )
        way = turned(rotations.rotate(head, -rotations.Y)[0], np.pi / 2)
        point = bodies.eyes_of(agent) + 5 * turned(way, bodies.heading[agent])
        self._situation.actions.look(agent, point, "performer", Control.GUIDED)
        self._looking.add(agent)

    def _halt_routes(self) -> None:
        """A route waits while a stream has the legs. A client halts it by holding the tasks."""
        situation = self._situation
        wanted = {
            stream.agent
            for by, (stream, _) in self._streams.items()
            if stream.parts >= LEGS and by in self.puppets.get(stream.agent, Puppet()).drives
        }
        for agent in sorted(self._halted - wanted):
            situation.release(agent, Control.GUIDED)
        self._halted &= wanted
        for agent in sorted(wanted):
            if not situation.claims[agent] >> Control.GUIDED & 1:
                situation.claim(agent, Control.GUIDED)
                self._halted.add(agent)

    def records(self) -> dict[str, Array]:
        return self._recording.records()

    def drain(self) -> dict[str, Array]:
        return self._recording.drain()


def _rank(drive: Drive) -> tuple[int, float]:
    return drive.priority, drive.posture.weight
