"""Moving the host's objects for its guests. The run records that as it does any drag."""

from collections.abc import Mapping
from typing import Any

import bpy
from mathutils import Matrix

from ....core.arrays import Array
from ...base.units import world_matrix
from ...pipeline.scenery.animated import is_animated
from ...pipeline.scenery.reading import SetReading

_GREY = (0.8, 0.8, 0.8, 1.0)


class GuestMoves:
    def __init__(self, reading: "SetReading") -> None:
        self._reading = reading
        pairs = enumerate(zip(reading.scenery.things, reading.thing_objects(), strict=True))
        self._starts = {
            index: world_matrix(obj).copy()
            for index, (thing, obj) in pairs
            if thing.smart and obj and not obj.library and not is_animated(obj)
        }
        self.movable = set(self._starts)
        # For each that is held: the move that was last made, and the channels that it led to.
        self._pinned: dict[int, tuple[Array | None, Matrix]] = {}

    def __call__(self, moves: Mapping[int, Array | None]) -> None:
        objects, pinned = self._reading.thing_objects() if moves else [], {}
        for thing, move in moves.items():
            if (obj := objects[thing]) is None:
                continue
            made, basis = self._pinned.get(thing, (None, obj.matrix_basis))
            if move is not None and move is not made:
                in_units = Matrix(move.tolist())
                in_units.translation /= self._reading.unit_scale
                _set(obj, "matrix_world", in_units @ self._starts[thing])
            elif obj.matrix_basis != basis:  # The host's own drag gives way.
                _set(obj, "matrix_basis", basis)
            pinned[thing] = move, obj.matrix_basis.copy()
        self._pinned = pinned


def _set(obj: Any, matrix: str, value: Matrix) -> None:
    """With no jump of a whole turn, which the keys of a bake would play."""
    euler, quaternion = obj.rotation_euler.copy(), obj.rotation_quaternion.copy()
    setattr(obj, matrix, value)
    obj.rotation_euler.make_compatible(euler)
    if obj.rotation_quaternion.dot(quaternion) < 0:
        obj.rotation_quaternion.negate()


def piece_colours(reading: "SetReading") -> list[tuple[float, ...]]:
    """As the solid viewport shows them."""
    materials = {obj.session_uid: obj.active_material for obj in bpy.data.objects}
    shown = (materials.get(origin.source) for origin in reading.origins)
    return [tuple(material.diffuse_color) if material else _GREY for material in shown]
