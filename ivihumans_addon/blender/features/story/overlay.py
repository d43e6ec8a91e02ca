"""Drawing the plan in force: candidate positions, their activations, and the chosen path."""

from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.story.journal import latest, plan_tables, table_of
from ...base.drawing import Overlay, draw_label, draw_lines, draw_triangles, ring, segments
from ...base.units import take_time, unit_scale
from ...base.versions import is_newer
from ...pipeline.runs.run import live_run
from ...pipeline.runs.takes import readable_take
from .settings import story_settings
from .viewer import director_of

_PATH = (1.0, 1.0, 1.0, 1.0)
_FORBIDDEN, _WEAK, _STRONG = (0.95, 0.1, 0.1), (0.2, 0.3, 0.9), (1.0, 0.9, 0.0)
_LIFT = np.array([0, 0, 0.04])
_RIM = ring((0, 0, 0), 1.0, 12)
_DISC = np.stack([0 * _RIM[1:], _RIM[:-1], _RIM[1:]], axis=1).reshape(-1, 3)


def shown_plan(scene: bpy.types.Scene) -> tuple[Array, Array] | None:
    """The rows of its candidates and of its ways: the live run's, or the take's at this frame."""
    if is_newer(scene) or not story_settings(scene).show_plan:
        return None
    if director := director_of(live_run()):
        return plan_tables(director.pacing.blocking.plans[-1:])
    if (take := readable_take(scene)) is None:
        return None
    time = take_time(scene, take)
    return latest(table_of(take, "candidates"), time), latest(table_of(take, "ways"), time)


def _draw(context: Any) -> None:
    if not (plan := shown_plan(context.scene)):
        return
    (candidates, ways), scale = plan, unit_scale(context.scene)
    activation = candidates["activation"]
    ramp = zip(_FORBIDDEN, _WEAK, _STRONG, strict=True)
    colours = [np.interp(activation, (-1e-6, 0, 1), channel) for channel in ramp]
    colours = np.column_stack([*colours, np.where(candidates["stop"] == 0, 0.95, 0.45)])
    radii = 0.07 + 0.07 * np.abs(activation)
    discs = (candidates["point"] + _LIFT)[:, None] + radii[:, None, None] * _DISC
    draw_triangles(discs / scale, colours.repeat(len(_DISC), axis=0))
    lines = [segments(ring(point, 0.24, 20)) for point in candidates["point"][candidates["chosen"]]]
    lines += [segments(ways["point"][ways["stop"] == stop]) for stop in np.unique(ways["stop"])]
    if lines:
        draw_lines((np.concatenate(lines) + 1.5 * _LIFT) / scale, _PATH, 3.0)


def _label(context: Any) -> None:
    if not (plan := shown_plan(context.scene)):
        return
    for row in plan[0][plan[0]["chosen"]]:
        where = (row["point"] + (0, 0, 0.3)) / unit_scale(context.scene)
        draw_label(where, f"{row['stop'] + 1}: {row['activation']:.2f}", _PATH)


LAYERS = (Overlay(_draw), Overlay(_label, pixels=True))
