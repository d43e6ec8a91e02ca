"""A guest's puppets, from the latest postures and faces that its host has relayed."""

from collections.abc import Mapping

from ..net.faces.codecs import decode_face
from ..net.postures.codecs import decode_posture
from ..net.protocol import MessageKind
from .puppets import CLIENT, Puppet, body_parts

Key = tuple[int, MessageKind, frozenset[str]]  # the agent, and the parts that the sender holds


class Relayed:
    def __init__(self) -> None:
        self.puppets: dict[int, Puppet] = {}  # by agent
        self._seen: dict[Key, bytes] = {}

    def update(self, payloads: Mapping[Key, bytes], time: float) -> None:
        for agent in {key[0] for key in self._seen.keys() - payloads.keys()}:
            del self.puppets[agent]
            self._seen = {key: data for key, data in self._seen.items() if key[0] != agent}
        for key, data in payloads.items():
            if self._seen.get(key) is not data:
                self._seen[key], (agent, kind, parts) = data, key
                puppet = self.puppets.setdefault(agent, Puppet())
                if kind == MessageKind.FACE:
                    puppet.face.receive(decode_face(data), time)
                else:
                    by, posture = " ".join(sorted(parts)), decode_posture(data)
                    puppet.take_posture(by, body_parts(parts), CLIENT, posture, time)
        for puppet in self.puppets.values():
            puppet.face.advance(time)
            for drive in puppet.drives.values():
                drive.advance(time)
