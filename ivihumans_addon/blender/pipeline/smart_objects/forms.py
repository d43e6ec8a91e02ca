"""Read the shapes of the scene's furniture."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ....core.actions.smart_objects.furniture_shapes import Form
from ....core.world.scenery import Piece, transformed
from ...base.units import world_matrix
from ..scenery.reading import SetReading


class Forms:
    """The shapes of the scene's objects, each with its children."""

    def __init__(self, reading: "SetReading") -> None:
        self.unit_scale, self._pieces = reading.unit_scale, dict[int, list[Piece]]()
        for piece, origin in zip(reading.scenery.pieces, reading.origins, strict=True):
            self._pieces.setdefault(origin.owner, []).append(piece)
        self._made: dict[tuple[Any, ...], Form | None] = {}

    def of(self, objects: Sequence[Any]) -> Form | None:
        if (key := tuple(objects)) not in self._made:
            family = dict.fromkeys(each for obj in key for each in (obj, *obj.children_recursive))
            own = [piece for each in family for piece in self._pieces.get(each.session_uid, ())]
            triangles = [transformed(p.shape.vertices[p.shape.triangles], p.matrix) for p in own]
            self._made[key] = Form.of(np.concatenate(triangles), grain_of(key[0])) if own else None
        return self._made[key]


def grain_of(obj: Any) -> float:
    """The heading of its own front."""
    axes = -np.array(world_matrix(obj))[:3, [1, 2, 0]].T
    level = [axis for axis in axes if np.hypot(*axis[:2]) > abs(axis[2])]
    return float(np.arctan2(level[0][1], level[0][0])) if level else 0.0
