"""The ground of the current scene, kept between calls and brought up to date when asked."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from time import perf_counter
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.navigation.building.ground import Ground
from ....core.navigation.network import locomotion_network
from ....core.navigation.probe import Probe
from ....core.navigation.routes import Router
from ....core.navigation.surface import Surface
from ....core.problems import AuthoringError
from ....core.world.scenario import Scenario
from ....core.world.scenery import Footing
from ...base import changes
from ...base.lifetimes import OPEN_FILE, Slot
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.units import in_metres, unit_scale
from ..scenery.footings import footing_of
from ..scenery.reading import SetReading, read_scenery
from ..scenery.render_view import rendered_objects
from .layout import read_layout


@dataclass(eq=False)
class Built:
    scenario: Scenario
    surface: Surface
    unit_scale: float
    probe: Probe | None = None  # the last one

    @cached_property
    def summary(self) -> str:
        kept = self.surface.kept
        parts = len(np.unique(self.surface.part[kept]))
        pieces = "all connected" if parts == 1 else f"in {parts} separate parts"
        return (
            f"{self.surface.areas[kept].sum():,.0f} m² of ground, {pieces}."
            if parts
            else "No ground."
        )

    @cached_property
    def router(self) -> Router:
        return Router(self.surface, self.scenario.routes)

    @cached_property
    def network(self) -> Any:
        """A `networkx.DiGraph`, in metres."""
        return locomotion_network(self.router, self.scenario)


@dataclass(eq=False)
class SceneGround:
    """What is kept for one scene."""

    scene_uid: int
    ground: Ground = field(default_factory=Ground)
    built: Built | None = None
    read_seconds: float = 0.0
    _failure: tuple[str, float] = ("", 0.0)  # its message, and the last change before it
    _reading: SetReading | None = None
    _outline: Any = None
    _frame: float = 0.0
    _moved: dict[int, Array | None] = field(default_factory=dict)

    def is_current(self, scene: bpy.types.Scene) -> bool:
        return self.built is not None and not (changes.pending.anything or self._played(scene))

    @property
    def problem(self) -> str:
        """Why the last build failed, until something changes."""
        return self._failure[0] if self._failure[1] == changes.pending.latest else ""

    def needs_reading(self, scene: bpy.types.Scene) -> bool:
        return changes.pending.scenery or self._played(scene)

    def _played(self, scene: bpy.types.Scene) -> bool:
        if self._reading is None or self._frame == scene.frame_current_final:
            return False
        return any(piece.animated for piece in self._reading.scenery.pieces)

    def reading(self, context: bpy.types.Context, afresh: bool = False) -> SetReading:
        """The set, read again only if more has happened than objects moving."""
        context.view_layer.update()
        pending, played = changes.pending, self._frame != context.scene.frame_current_final
        if self._reading and not (afresh or played or pending.anything):
            return self._reading
        outline = _outline(context)
        stale = afresh or played or pending.scenery or outline != self._outline
        if self._reading is None or stale or not self._follow_moves(self._reading):
            start = perf_counter()
            self._reading, self._moved = read_scenery(context), {}
            self.read_seconds = perf_counter() - start
        self._outline, self._frame = outline, context.scene.frame_current_final
        pending.clear()
        pending.anything = True  # until the surface is built from it
        return self._reading

    def _follow_moves(self, reading: SetReading) -> bool:
        """Returns whether that was all. It is not for an instancer, or what the viewport hides."""
        uids = changes.pending.moved
        objects = (
            {o.session_uid: o for o in bpy.data.objects if o.session_uid in uids} if uids else {}
        )
        for index, origin in enumerate(reading.origins if uids else ()):
            if origin.source in uids or origin.owner in uids:
                if origin.path or origin.owner not in objects:
                    return False
                matrix = in_metres(objects[origin.owner].matrix_world, reading.unit_scale)
                if (last := self.matrix(index)) is not None and not np.array_equal(matrix, last):
                    self._moved[index] = matrix
        return not (uids and reading.hidden)

    def matrix(self, piece: int) -> Array | None:
        """Where a piece of the last reading stands now."""
        assert self._reading
        read = self._reading.scenery.pieces[piece]
        return self._moved.get(piece, read.matrix) if read.present else None

    def surface_of(self, scenario: Scenario, headroom: float | None = None) -> Surface:
        """For a variation on the scenario that was built."""
        return self.ground.surface(scenario, self._moved, headroom=headroom)

    def building(self, context: bpy.types.Context) -> Iterator[float]:
        """Bring `built` up to date, yielding the share done."""
        reading = self.reading(context)
        if self.is_current(context.scene):
            return
        scenario = read_layout(context.scene, reading)
        as_of = changes.pending.latest
        try:
            for step in self.ground.building(scenario, self._moved):
                if isinstance(step, Surface):
                    self.built = Built(scenario, step, reading.unit_scale)
                    changes.pending.anything = changes.pending.latest != as_of
                else:
                    yield step
        except AuthoringError as error:
            self._failure = (str(error), as_of)
            raise


def _outline(context: bpy.types.Context) -> Any:
    """What can change the set with no update of an object to show for it."""
    shown = {
        # Blender reports no update of an object that is disabled in the viewport.
        obj.session_uid: (
            obj.hide_render,
            obj.visible_camera,
            obj.display_type,
            obj.instance_collection and obj.instance_collection.session_uid,
            obj.visible_get() or obj.matrix_basis.copy(),
        )
        for obj in rendered_objects(context.view_layer)
        if settings_of(obj).kind == "NONE"
    }
    contents = [(c.hide_render, len(c.objects)) for c in bpy.data.collections if _holds_scenery(c)]
    return unit_scale(context.scene), shown, contents


def _holds_scenery(collection: bpy.types.Collection) -> bool:
    return bool(collection.children) or any(
        settings_of(o).kind == "NONE" for o in collection.objects
    )


def has_ground(scene: bpy.types.Scene) -> bool:
    """Whether any is detected, marked or painted; it may still have no room for anyone."""
    marked = (footing_of(scene, obj) == "WALKABLE" for obj in scene.objects)
    return settings_of(scene).ground.detect or bool(markers(scene, "PAINT")) or any(marked)


_kept = OPEN_FILE.own(Slot[SceneGround | None](None))


def kept_ground(scene: bpy.types.Scene) -> SceneGround | None:
    """Without starting to keep one, so that drawing code may ask."""
    kept = _kept.value
    return kept if kept and kept.scene_uid == scene.session_uid else None


def scene_ground(scene: bpy.types.Scene) -> SceneGround:
    if (kept := kept_ground(scene)) is None:
        kept = _kept.value = SceneGround(scene.session_uid)
        changes.watch()
    return kept


def build(context: bpy.types.Context) -> Built:
    kept = scene_ground(context.scene)
    for _ in kept.building(context):
        pass
    assert kept.built
    return kept.built


def fixed_surface(context: bpy.types.Context) -> Surface:
    """The ground as it is when all that moves is out of the way."""
    kept = scene_ground(context.scene)
    reading = kept.reading(context)
    pieces = reading.scenery.pieces
    placed = {
        index: None if piece.animated and piece.footing != Footing.WALKABLE else kept.matrix(index)
        for index, piece in enumerate(pieces)
    }
    moved = {index: at for index, at in placed.items() if at is not pieces[index].matrix}
    return kept.ground.surface(read_layout(context.scene, reading), moved)
