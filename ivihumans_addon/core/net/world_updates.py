"""Showing the world to guests: the set once, and then whatever changes near each."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from ..actions.action import Action
from ..actions.parameters import TEXT
from ..actions.situation import Situation
from ..arrays import Array
from ..world.scenery import Shape, transformed
from ..world.stage import Drawn
from . import protocol
from .forms import Message, written
from .link import Link
from .payloads import Payload
from .protocol import MessageKind

_TRIANGLES_AT_ONCE = 20_000
_GREY = (0.8, 0.8, 0.8, 1.0)
_AGENT_ROW = np.dtype([("agent", "<u4"), ("posture", "<u4"), ("values", "<f4", 8)])


class Display:
    """What all guests are shown from."""

    def __init__(
        self, situation: Situation, movable: Collection[int], colours: Sequence[Sequence[float]]
    ) -> None:
        """`colours` has red, green, blue and alpha for each piece, or is empty."""
        self.situation, self._movable, self._colours = situation, movable, colours
        self.step, self.time = 0, situation.time
        self._pieces = situation.scenario.scenery.pieces
        # A shape bears the number of its first piece. Each drawing has its own.
        first: dict[Shape, int] = {}
        self._shape_of = [
            index if isinstance(piece, Drawn) else first.setdefault(piece.shape, index)
            for index, piece in enumerate(self._pieces)
        ]
        # A deformation is shown only of a shape that no other piece has.
        self._unshared = {number for number, uses in Counter(self._shape_of).items() if uses == 1}
        self._deformed = dict(situation.stage.shapes)
        self._placed = dict(situation.stage.movers)
        self._centres = situation.stage.centres.copy()
        self._drawn = dict(situation.stage.drawings)
        self._rows: Array | None = None

    def advance(self, step: int, time: float) -> tuple[set[int], set[int], set[int]]:
        """Returns the things and the pieces that have moved, and the shapes that have changed."""
        stage = self.situation.stage
        self.step, self.time, self._rows = step, time, None
        pieces = {i for i, at in stage.movers.items() if self._placed.get(i, stage) is not at}
        shapes = {i for i, now in stage.drawings.items() if now.shape is not self._drawn[i].shape}
        deformed = {i for i, now in stage.shapes.items() if now is not self._deformed.get(i)}
        shapes, self._deformed = shapes | (deformed & self._unshared), dict(stage.shapes)
        things = set(np.flatnonzero(abs(stage.centres - self._centres).sum(axis=1) > 0).tolist())
        self._placed, self._drawn = dict(stage.movers), dict(stage.drawings)
        self._centres = stage.centres.copy()
        return things | {self._pieces[index].thing for index in pieces}, pieces, shapes

    @cached_property
    def world(self) -> str:
        scenario = self.situation.scenario
        agents = [{"name": a.name, "id": int(a.id), "height": a.height} for a in scenario.agents]
        objects = [
            {"name": each.name, "centre": each.centre.tolist(), "movable": index in self._movable}
            for index, each in enumerate(scenario.scenery.things)
        ]
        pieces = [
            {
                "object": piece.thing,
                "shape": self._shape_of[index],
                "colour": [round(c, 3) for c in (self._colours[index] if self._colours else _GREY)],
                "matrix": piece.matrix[:3].ravel().round(7).tolist(),
            }
            for index, piece in enumerate(self._pieces)
        ]
        return written({"type": "world", "agents": agents, "objects": objects, "pieces": pieces})

    def opening(self) -> Iterator[str | bytes | Message]:
        """The set as it stands, for one that has just joined."""
        yield self.world
        for shape in dict.fromkeys(self._shape_of):
            yield from self.shape(shape)
        yield self.places(self.situation.stage.movers)
        yield {"type": "ready"}

    def shape(self, number: int) -> Iterator[bytes]:
        stage = self.situation.stage
        shape = stage.shape(number) if number in self._unshared else self._pieces[number].shape
        if drawing := stage.drawings.get(number):
            shape = drawing.shape
        if shape is None or not len(shape.triangles):
            yield protocol.SHAPE_HEADER.pack(MessageKind.SHAPE, False, number, 0, 0)
            return
        for start in range(0, len(shape.triangles), _TRIANGLES_AT_ONCE):
            triangles = shape.triangles[start : start + _TRIANGLES_AT_ONCE]
            used, corners = np.unique(triangles.ravel(), return_inverse=True)
            counts = (len(used), len(triangles))
            yield (
                protocol.SHAPE_HEADER.pack(MessageKind.SHAPE, start > 0, number, *counts)
                + np.nan_to_num(shape.vertices[used]).astype("<f4").tobytes()
                + corners.astype("<u4").tobytes()
            )

    def places(self, pieces: Iterable[int]) -> bytes:
        rows = [protocol.PLACES_HEADER.pack(MessageKind.PLACES)]
        for piece in pieces:
            matrix = self.situation.stage.matrix(piece)
            values = [0.0] * 12 if matrix is None else matrix[:3].ravel().tolist()
            rows.append(protocol.PLACE_ROW.pack(piece, matrix is not None, *values))
        return b"".join(rows)

    def agents(self, shown: Array) -> bytes:
        if self._rows is None:
            bodies = self.situation.bodies
            self._rows = rows = np.zeros(len(bodies.ids), _AGENT_ROW)
            rows["agent"], rows["posture"] = np.arange(len(rows)), bodies.posture
            gait = (bodies.phase % 1, np.hypot(*bodies.velocity.T))
            rows["values"] = np.column_stack([bodies.position, bodies.heading, bodies.head, *gait])
        header = protocol.AGENTS_HEADER.pack(MessageKind.AGENTS, self.step, self.time)
        return header + self._rows[shown].tobytes()

    def gap(self, piece: int, matrix: Array | None, point: Array) -> float:
        """From a point to the piece's box, if the piece were at this matrix."""
        if matrix is None:
            return np.inf
        box = transformed(self._pieces[piece].shape.box, matrix)
        return float(np.linalg.norm(np.clip(point, box.min(axis=0), box.max(axis=0)) - point))


class View:
    """One guest's. What it is spared, by distance or congestion, it gets when that has passed."""

    def __init__(self, display: Display, link: Link) -> None:
        self._display, self._link = display, link
        self._queue = display.opening()
        self.radius = 0.0  # metres; 0 for no limit
        self.centre: Array | None = None  # or else its agent
        self.agent: int | None = None
        self.moved: set[int] = set()
        self.reshaped: set[int] = set()
        self.step: int | None = None  # that it has been shown
        self._placed = dict(display.situation.stage.movers)
        self._relayed: dict[tuple[str, MessageKind], Payload] = {}

    def _focus(self) -> Array | None:
        if not self.radius:
            return None
        if self.centre is None and self.agent is not None:
            return self._display.situation.bodies.position[self.agent]
        return self.centre

    def _in_range(self) -> Array:
        bodies, focus = self._display.situation.bodies, self._focus()
        if focus is None:
            return bodies.present
        return bodies.present & (((bodies.position - focus) ** 2).sum(axis=1) <= self.radius**2)

    def overhear(self, lines: Sequence[Action]) -> None:
        situation = self._display.situation
        for line in lines if self.step is not None else ():
            if self._in_range()[line.agent]:
                name = situation.name_of(line.agent)
                said = {"agent": name, "text": TEXT.of(line), "seconds": line.seconds}
                self._link.send({"type": "said", **said})

    def update(self, payloads: Mapping[tuple[str, MessageKind], Payload]) -> None:
        """`payloads` has the latest of each kind from each client."""
        link, display = self._link, self._display
        while not link.is_congested and (message := next(self._queue, None)) is not None:
            link.send(message)
        if link.is_congested or self.step == display.step:
            return
        self.step = display.step
        self._queue = (each for shape in sorted(self.reshaped) for each in display.shape(shape))
        self.reshaped = set()
        if near := [piece for piece in self.moved if self._is_near(piece)]:
            self.moved.difference_update(near)
            self._placed |= {piece: display.situation.stage.matrix(piece) for piece in near}
            link.send(display.places(near))
        shown = self._in_range()
        self._relay(payloads, shown)
        link.send(display.agents(shown))

    def _is_near(self, piece: int) -> bool:
        """Where it is, or where the guest last saw it."""
        if (focus := self._focus()) is None:
            return True
        display, stage = self._display, self._display.situation.stage
        places = stage.matrix(piece), self._placed.get(piece, stage.scenery.pieces[piece].matrix)
        return any(display.gap(piece, matrix, focus) <= self.radius for matrix in places)

    def _relay(self, payloads: Mapping[tuple[str, MessageKind], Payload], shown: Array) -> None:
        def source(payload: Payload | None) -> object:
            return payload and (payload.agent, payload.parts)

        ended = {p.agent for k, p in self._relayed.items() if source(payloads.get(k)) != source(p)}
        for agent in ended:
            self._link.send({"type": "undriven", "agent": agent})
        self._relayed = {k: p for k, p in self._relayed.items() if p.agent not in ended}
        for key, payload in payloads.items():
            if shown[payload.agent] and self._relayed.get(key) is not payload:
                self._relayed[key] = payload
                mask = protocol.mask_of(payload.parts)
                header = protocol.RELAY_HEADER.pack(payload.kind, mask, payload.agent)
                self._link.send(header + payload.data)
