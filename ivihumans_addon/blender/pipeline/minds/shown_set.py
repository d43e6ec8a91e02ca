"""The set as the overlays need it: to cast rays again, and to tint objects."""

from functools import cached_property
from typing import Any

import bpy
import gpu
import numpy as np
from mathutils import Matrix

from ....core.perception.embree import EmbreeCaster
from ....core.take import Take
from ....core.world.scenery import Shape
from ....core.world.stage import Stage
from ...base.drawing import Colour, Drawable, redraw_viewports
from ...base.lifetimes import OPEN_FILE, Slot
from ...base.properties import settings_of
from ..compiling import compile_progress
from ..runs.run import live_run
from ..scenery.movers import Movers
from ..scenery.reading import read_scenery
from .moment import recollection_of, shown_take

_MOST_TINTS = 2000  # kept on the GPU


class ShownSet:
    def __init__(self, stage: Stage, key: object, movers: Movers | None = None) -> None:
        self.stage, self.key, self.movers = stage, key, movers
        self.things = {thing.name: index for index, thing in enumerate(stage.scenery.things)}
        self._tints: dict[tuple[Shape, tuple[float, ...]], Drawable] = {}

    def follow_renaming(self, take: Take) -> None:
        """Give `things` the take's names for smart objects that still stand where they did."""
        known, things = set(take.subjects), self.stage.scenery.things
        strangers = [n for n, thing in enumerate(things) if thing.smart and thing.name not in known]
        for subject, centre in recollection_of(take).smart if strangers else ():
            gaps = np.linalg.norm(self.stage.centres[strangers] - centre, axis=1)
            if take.subjects[subject] not in self.things and gaps.min() < 0.01:
                self.things[take.subjects[subject]] = strangers[gaps.argmin()]

    @cached_property
    def caster(self) -> EmbreeCaster:
        return EmbreeCaster(self.stage)

    def tint(self, thing: int, colour: Colour, offset: Colour = (0, 0, 0)) -> None:
        """Draw a thing's surfaces, moved by an offset. The GPU's matrix must be in metres."""
        stack: Any = gpu.matrix
        if len(self._tints) > _MOST_TINTS:
            self._tints.clear()
        for index in self.stage.pieces_of[thing]:
            shape = self.stage.shape(index)
            key = (shape, tuple(round(float(part), 2) for part in colour))
            if key not in self._tints:
                self._tints[key] = Drawable(shape.vertices[shape.triangles], key[1])
            if (matrix := self.stage.matrix(index)) is not None:
                with stack.push_pop():
                    stack.translate(tuple(offset))
                    stack.multiply_matrix(Matrix(matrix.tolist()))
                    self._tints[key].draw()


_shown = OPEN_FILE.own(Slot[ShownSet | None](None))


def shown_set(context: bpy.types.Context) -> ShownSet | None:
    """None until it has been read, which a draw handler may not do, and so leaves to a timer."""
    if (run := live_run()) and run.scene_uid == context.scene.session_uid:
        if _shown.value is None or _shown.value.stage is not run.simulation.stage:
            _shown.value = ShownSet(run.simulation.stage, None)
        return _shown.value
    if _shown.value and _shown.value.movers and _shown.value.key == _key(context.scene):
        _shown.value.stage.apply(_shown.value.movers.changes(context))
        return _shown.value
    if not run and not bpy.app.timers.is_registered(_read):
        bpy.app.timers.register(_read)
    return None


def _key(scene: bpy.types.Scene) -> object:
    return scene.session_uid, settings_of(scene).take_id, len(scene.objects)


@OPEN_FILE.timer
def _read() -> float | None:
    if bpy.app.is_job_running("RENDER") or compile_progress():
        return 1.0
    context = bpy.context
    reading = read_scenery(context)
    _shown.value = ShownSet(Stage(reading.scenery), _key(context.scene), Movers(context, reading))
    if take := shown_take(context.scene):
        _shown.value.follow_renaming(take)
    redraw_viewports()
    return None
