"""The live loop: pictures in, and the walls' new shape out, at each step of a run."""

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import replace
from math import ceil, inf
from typing import Any

import bpy
import numpy as np

from ....core.actions.logs import Row, table
from ....core.actions.situation import Situation
from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.whiteboard.history import FIELDS, RECORD, History, rows_of
from ....core.whiteboard.projected import Unlighter
from ....core.whiteboard.reading import Reader, require_walls
from ....core.whiteboard.steadying import Patches, SteadyWalls, places_changed
from ....core.world.clock import STEP
from ....core.world.scenery import Shape, transformed
from ....core.world.stage import Drawing, Inputs
from ...base.lifetimes import OPEN_FILE, Slot
from . import projector
from .pencil import View
from .settings import board_settings, masonry_of, recipe_of
from .solids import Site, joined, placed, prism, site_of
from .sources import PictureSource, open_source

_LASTING = 2.0  # seconds after which a patch's walls are no longer new
_CHANGE_EVERY = 3  # steps, as often as the ground is rebuilt
_SETTLE_EVERY = 24


class BoardWatch:
    """From a source to the patches that change. A bad picture leaves the walls as they are."""

    def __init__(self, scene: bpy.types.Scene, site: Site) -> None:
        self._scene, self._board, self._site = scene, board_settings(scene), site
        self.problem, self.pictures_read = "", 0
        self.source: PictureSource | None = None
        self.walls: SteadyWalls | None = None
        self._reader: Reader | None = None
        self._unlighter: Unlighter | None = None
        self._view = View(*self._board.pencil_view) if self._board.pencil_view[2] else None

    def step(self, time: float, lit: Array | None = None) -> Patches:
        """`lit` has the (n, 3) places in the world that the projector shows agents at."""
        known = self.walls is not None
        if self._unlighter and lit is not None:
            self._unlighter.show(time, self._site.shares(lit))
        try:
            self.source = self.source or open_source(self._scene, self._view)
            if (picture := self.source.news(max(time, 0.0))) is not None:
                self._read(picture, self.source.name, time, lit is not None)
                self.problem = ""
        except AuthoringError as error:
            self.problem = f"{error} The last good walls stay."
        except ReferenceError:
            self.problem = "The board's drawing has been deleted. The last good walls stay."
        if self.walls is None:
            return {}
        if not known:
            return dict(self.walls.patches)
        self.walls.step()
        return self.walls.changes() if round(time / STEP) % _CHANGE_EVERY == 0 else {}

    def _read(self, picture: Array, name: str, time: float, projected: bool) -> None:
        board, reader = self._board, self._reader
        if reader is None:
            reader = Reader(recipe_of(board, picture), picture)
        elif picture.shape != reader.picture_shape:
            reader = Reader(reader.recipe, picture, reader.shape)
        grey = reader.rectify(picture)
        if projected and self._unlighter:
            radius = projector.SPOT / self._site.width * grey.shape[1]
            grey = self._unlighter.clean(time, grey, radius)
        else:
            self._unlighter = Unlighter(grey, bool(reader.chalk))
        sketch = reader.read(picture, grey)
        require_walls(sketch, name)
        self._reader, self.pictures_read = reader, self.pictures_read + 1
        if self.walls:
            self.walls.see(sketch.walls)
        else:
            masonry = masonry_of(board, sketch.walls, self._site.width)
            self.walls = SteadyWalls(sketch.walls, masonry, ceil(board.steadiness / STEP - 1e-3))

    def close(self) -> None:
        if self.source:
            self.source.close()
            self.source = None


class LiveBoard:
    """The walls of one run. It is also the director that records them."""

    def __init__(self, scene: bpy.types.Scene, piece: int) -> None:
        self.site, self.piece = site_of(scene, board_settings(scene)), piece
        self._by_sight = board_settings(scene).must_be_seen
        self.watch, self.changes = BoardWatch(scene, self.site), 0  # so far
        self._patches: Patches = {}
        self._solids: dict[int, Shape] = {}
        self._lasting: dict[int, Shape] = {}
        self._shape: Shape | None = None
        self._lasting_shape: Shape | None = None
        self._changed_at: dict[int, float] = {}  # of the patches that are new
        self._corners: list[Row] = []  # of the walls that change in this step

    def join(self, run: Any) -> None:
        """It is the `running_board` until that run closes."""
        _running.value = self
        run.on_close(_running.clear)
        run.on_close(self.watch.close)

    def direct(self, situation: Situation) -> "LiveBoard":
        """The walls are everyone's: while anyone repeats a take, they are as it had them."""
        self._situation, everyone = situation, range(len(situation.scenario.agents))
        self._log = situation.logs.declare(RECORD, FIELDS, self._add_corner, everyone)
        self._live_from = self._log.until if self._log.coming else -inf
        return self

    def _add_corner(self, *row: Any) -> None:
        self._corners.append(row)

    def step(self, inputs: Inputs) -> None:
        if self.watch.problem and self._situation.time >= self._live_from:
            self._situation.report(self.watch.problem)

    def records(self) -> Mapping[str, Array]:
        return {}

    def add_to(self, inputs: Inputs, time: float) -> Inputs:
        self._log.feed(time)
        if time >= self._live_from:
            bodies, source, first = self._situation.bodies, self.watch.source, not self.watch.walls
            projected = projector.is_open() and not (source and source.repeatable)
            changed = self.watch.step(time, bodies.position[bodies.present] if projected else None)
            if first and changed:
                changed = {patch: [] for patch in self._patches} | changed
            for row in rows_of(changed):
                self._log.add(*row, time=time)
        corners, self._corners = self._corners, []
        drawing = self._redraw(time, History.of(table(FIELDS, corners)).at(time) if corners else {})
        return replace(inputs, drawings={self.piece: drawing}) if drawing else inputs

    def _redraw(self, time: float, changed: Patches) -> Drawing | None:
        first = not self.changes
        places = places_changed(self._patches, changed if self._by_sight else {})
        if changed:
            self.changes += 1
            self._patches |= changed
        for patch, outlines in changed.items():
            self._solids.pop(patch, None)
            if outlines:
                self._solids[patch] = placed(prism(outlines), self.site.to_walls)
            self._changed_at[patch] = -inf if first else time
        settles = (first and changed) or round(time / STEP) % _SETTLE_EVERY == 0
        if not (settles and self._settle(time)) and not changed:
            return None
        if changed:
            self._shape = _whole(self._solids)
        points = np.column_stack([places, np.full(len(places), 0.5)])
        return Drawing(self._shape, self._lasting_shape, transformed(points, self.site.to_walls))

    def _settle(self, time: float) -> bool:
        """Returns whether any walls have come to be lasting."""
        settled = [patch for patch, since in self._changed_at.items() if time - since >= _LASTING]
        for patch in settled:
            del self._changed_at[patch]
            self._lasting.pop(patch, None)
            if patch in self._solids:
                self._lasting[patch] = self._solids[patch]
        if settled:
            self._lasting_shape = _whole(self._lasting)
        return bool(settled)


def foreseen(scene: bpy.types.Scene, time: float) -> object:
    """All that the walls at this time of a run come from, but for a camera's picture."""
    board, drawn = board_settings(scene), None
    if board.source != "CAMERA":
        with suppress(AuthoringError), closing(open_source(scene)) as source:
            if (picture := source.news(max(time, 0.0))) is not None:
                drawn = picture[::4, ::4], recipe_of(board, picture)
    walls = board.thickness, board.gap, board.steadiness, board.must_be_seen
    return site_of(scene, board), walls, drawn


def _whole(solids: dict[int, Shape]) -> Shape | None:
    return joined([solids[patch] for patch in sorted(solids)]) if solids else None


_running = OPEN_FILE.own(Slot[LiveBoard | None](None))


def running_board() -> LiveBoard | None:
    return _running.value
