"""Outlines of dragged objects where the take has them, until a bake moves them there itself."""

from typing import Any

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ....core.arrays import Array
from ....core.world.scenery import transformed
from ...base.drawing import Overlay, draw_lines
from ...base.properties import settings_of
from ...base.units import take_time
from ..rigs.armatures import parent_space
from ..runs.drags import CHANNELS, dragged_objects, values_at
from ..runs.run import live_run
from ..runs.takes import readable_take

# Of `Object.bound_box`.
_EDGES = [(i + a, (i + 1) % 4 + a) for a in (0, 4) for i in range(4)] + [
    (i, i + 4) for i in range(4)
]
_COLOUR = (1.0, 0.75, 0.3, 0.9)


def _draw(context: Any) -> None:
    scene, take = context.scene, readable_take(context.scene)
    if take is None or live_run() or not settings_of(scene).overlays.paths:
        return
    times = np.array([take_time(scene, take)])
    for obj, rows in dragged_objects(scene, take).values():
        if obj is None:
            continue
        basis = _basis(obj, values_at(rows, times)[0])
        if not np.allclose(basis, obj.matrix_basis, atol=0.02):
            move = parent_space(obj) @ basis @ np.linalg.pinv(np.array(obj.matrix_world))
            for part in (obj, *obj.children_recursive):
                corners = transformed(np.array(part.bound_box), move @ np.array(part.matrix_world))
                draw_lines(corners[_EDGES], _COLOUR)


def _basis(obj: Any, values: Array) -> Array:
    location, euler, quaternion, (angle, *axis), scale, _ = (
        values[c].tolist() for c in CHANNELS.values()
    )
    if obj.rotation_mode == "QUATERNION":
        turn = Quaternion(quaternion).normalized()
    elif obj.rotation_mode == "AXIS_ANGLE":
        turn = Quaternion(axis, angle)
    else:
        turn = Euler(euler, obj.rotation_mode)
    return np.array(Matrix.LocRotScale(location, turn, scale))


LAYERS = (Overlay(_draw),)
