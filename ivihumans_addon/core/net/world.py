"""A guest's copy of the host's world. It needs only the standard library."""

import math
from array import array
from collections.abc import Iterator
from struct import Struct
from typing import Any, NamedTuple

from . import protocol
from .forms import Message
from .payloads import read_payload
from .protocol import POSTURES, Breach, MessageKind

MOST_TRIANGLES = 20_000_000


class Figure(NamedTuple):
    """An agent, in metres and radians."""

    posture: str
    position: tuple[float, float, float]
    heading: float
    head: tuple[float, float]
    phase: float
    speed: float


class Mesh(NamedTuple):
    vertices: array  # three floats each
    triangles: array  # three indices each


class World:
    def __init__(self) -> None:
        self.ready = False  # the whole set has arrived
        self.cast: tuple[Message, ...] = ()
        self.objects: tuple[Message, ...] = ()
        self.pieces: tuple[Message, ...] = ()
        self.company: tuple[Message, ...] = ()
        self.step, self.time = -1, 0.0
        self.rows: list[tuple[Any, ...]] = []  # `AGENT_ROW`s of those in range
        self.shapes: dict[int, Mesh] = {}
        # The top three rows of each piece's matrix; None while it is gone.
        self.places: list[tuple[float, ...] | None] = []
        # The latest posture and face, by agent, kind and parts.
        self.payloads: dict[tuple[int, MessageKind, frozenset[str]], bytes] = {}
        self.speech: dict[str, tuple[str, float]] = {}  # by agent: its line, and until when
        # For whoever shows the world to empty.
        self.moved: set[int] = set()
        self.reshaped: set[int] = set()
        self._triangles = 0

    @property
    def agents(self) -> dict[str, Figure]:
        """Those that are present and in range, by name."""
        return {
            self.cast[agent]["name"]: Figure(POSTURES[posture], (x, y, z), turn, (yaw, tilt), *gait)
            for agent, posture, x, y, z, turn, yaw, tilt, *gait in self.rows
        }

    def note(self, message: Message) -> None:
        match message["type"]:
            case "world":
                self._begin(message)
            case "ready":
                if any(piece["shape"] not in self.shapes for piece in self.pieces):
                    raise Breach("A piece has no shape.")
                self.ready = True
            case "said" if any(each["name"] == message["agent"] for each in self.cast):
                self.speech[message["agent"]] = (message["text"], self.time + message["seconds"])
            case "company":
                self.company = message["clients"]
            case "undriven" if type(agent := message.get("agent")) is int:
                self.payloads = {k: v for k, v in self.payloads.items() if k[0] != agent}

    def _begin(self, world: Message) -> None:
        if self.cast or self.pieces or self.ready:
            raise Breach("The world was sent twice.")
        if any(piece["object"] >= len(world["objects"]) for piece in world["pieces"]):
            raise Breach("A piece belongs to no object.")
        self.cast, self.objects, self.pieces = world["agents"], world["objects"], world["pieces"]
        self.places = [piece["matrix"] for piece in self.pieces]

    def note_binary(self, data: bytes) -> None:
        kind = data[0] if data else None
        if kind == MessageKind.AGENTS:
            _, step, time = _header(protocol.AGENTS_HEADER, data)
            rows = list(_rows(protocol.AGENT_ROW, data[protocol.AGENTS_HEADER.size :]))
            known = all(row[0] < len(self.cast) and row[1] < len(POSTURES) for row in rows)
            if not (known and math.isfinite(time)):
                raise Breach("An agent's row is out of range.")
            self.step, self.time, self.rows = step, time, rows
        elif kind == MessageKind.PLACES:
            for row in _rows(protocol.PLACE_ROW, data[protocol.PLACES_HEADER.size :]):
                if row[0] >= len(self.places):
                    raise Breach("There is no such piece.")
                self.places[row[0]] = row[2:] if row[1] else None
                self.moved.add(row[0])
        elif kind == MessageKind.SHAPE:
            self._add_shape(data)
        elif kind in protocol.LARGEST_PAYLOAD:
            _, mask, agent = _header(protocol.RELAY_HEADER, data)
            kind, payload = read_payload(data[:1] + data[protocol.RELAY_HEADER.size :])
            if agent >= len(self.cast):
                raise Breach("There is no such agent.")
            self.payloads[agent, kind, protocol.parts_in(mask)] = payload

    def _add_shape(self, data: bytes) -> None:
        _, continues, shape, points, faces = _header(protocol.SHAPE_HEADER, data)
        body = data[protocol.SHAPE_HEADER.size :]
        if len(body) != 12 * (points + faces) or points > 3 * faces or shape >= len(self.pieces):
            raise Breach("A shape has the wrong size or number.")
        vertices, triangles = array("f", body[: 12 * points]), array("I", body[12 * points :])
        if not math.isfinite(sum(vertices)) or max(triangles, default=-1) >= points:
            raise Breach("A shape is malformed.")
        if not continues and (old := self.shapes.pop(shape, None)):
            self._triangles -= len(old.triangles) // 3
        self._triangles += faces
        if self._triangles > MOST_TRIANGLES:
            raise Breach(f"The set has over {MOST_TRIANGLES:,} triangles.")
        mesh = self.shapes.setdefault(shape, Mesh(array("f"), array("I")))
        first = len(mesh.vertices) // 3
        mesh.vertices.extend(vertices)
        mesh.triangles.extend((first + each for each in triangles) if first else triangles)
        self.reshaped.add(shape)


def _header(layout: Struct, data: bytes) -> tuple[Any, ...]:
    if len(data) < layout.size:
        raise Breach("A binary message is cut short.")
    return layout.unpack_from(data)


def _rows(layout: Struct, data: bytes) -> Iterator[tuple[Any, ...]]:
    if len(data) % layout.size:
        raise Breach("A binary message is cut short.")
    for row in layout.iter_unpack(data):
        if not math.isfinite(sum(row)):
            raise Breach("A number is not finite.")
        yield row
