"""Watching the set during a run, for what is animated, dragged, hidden or deleted."""

from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ..units import in_metres
from .animated import deforms, is_animated
from .deformation import Deformation
from .reading import SetReading, origin_of


class Movers:
    def __init__(self, context: bpy.types.Context, reading: SetReading) -> None:
        self._reading = reading
        objects = {obj.session_uid: obj for obj in bpy.data.objects}
        self._pieces: dict[int, list[int]] = {}
        # What deforms, or moves inside its instancer, which only the depsgraph can place.
        self._inner = {}
        self._deformations: dict[int, Deformation] = {}
        for index, origin in enumerate(reading.origins):
            piece, source = reading.scenery.pieces[index], objects.get(origin.source)
            if piece.animated and source and deforms(source):
                self._inner[origin] = index
                self._deformations[index] = Deformation(piece.matrix)
            elif origin.source != origin.owner and is_animated(source):
                self._inner[origin] = index
            else:
                self._pieces.setdefault(origin.owner, []).append(index)
        self._instanced = any(origin.path for origin in self._inner)
        with_pieces = {piece.thing for piece in reading.scenery.pieces}
        self._bare = {uid: i for i, uid in enumerate(reading.thing_uids) if i not in with_pieces}
        self._state = _object_state(context)
        self._first = self._matrices(*self._state[:2], np.zeros_like(self._state[2]))
        self._last = dict.fromkeys(self._first) | self._matrices(*self._state)
        self._inner_last: dict[int, Array | None] = {
            index: reading.scenery.pieces[index].matrix for index in self._inner.values()
        }
        if self._deformations:
            self._inner_matrices(context)  # which takes their rest poses

    def _matrices(self, uids: Array, matrices: Array, hidden: Array) -> dict[int, Array]:
        return {
            uid: matrix
            for uid, matrix, gone in zip(uids.tolist(), matrices, hidden.tolist(), strict=True)
            if uid in self._bare or (uid in self._pieces and not gone)
        }

    def changes(
        self, context: bpy.types.Context
    ) -> tuple[dict[int, Array | None], dict[int, Array | None]]:
        """Since the last call: the pieces and the centres of `Inputs`."""
        pieces, centres, scale = self._inner_changes(context), {}, self._reading.unit_scale
        state = _object_state(context)
        if all(map(np.array_equal, state, self._state)):
            return pieces, centres
        self._state, now = state, self._matrices(*state)
        for uid, last in self._last.items():
            matrix = now.get(uid)
            if matrix is last or np.array_equal(matrix, last):  # pyright: ignore[reportArgumentType]
                continue
            self._last[uid] = matrix
            placed = None if matrix is None else in_metres(matrix.T, scale)
            if uid in self._bare:
                centres[self._bare[uid]] = None if placed is None else placed[:3, 3]
            for index in self._pieces.get(uid, ()):
                pieces[index] = None if placed is None else self._carried(index, uid, placed)
        return pieces, centres

    def _carried(self, index: int, uid: int, placed: Array) -> Array:
        if not self._reading.origins[index].path:
            return placed
        first = in_metres(self._first[uid].T, self._reading.unit_scale)
        return placed @ np.linalg.pinv(first) @ self._reading.scenery.pieces[index].matrix

    def _inner_changes(self, context: bpy.types.Context) -> dict[int, Array | None]:
        if not self._inner:
            return {}
        now = self._inner_matrices(context)
        last, self._inner_last = self._inner_last, now
        return {i: at for i, at in now.items() if not np.array_equal(at, last[i])}  # pyright: ignore[reportArgumentType]

    def _inner_matrices(self, context: bpy.types.Context) -> dict[int, Array | None]:
        now: dict[int, Array | None] = dict.fromkeys(self._inner_last)
        depsgraph = context.evaluated_depsgraph_get()
        if self._instanced:
            for instance in depsgraph.object_instances:
                if instance.is_instance and origin_of(instance) in self._inner:
                    index = self._inner[origin_of(instance)]
                    now[index] = self._placed(index, instance.object, instance.matrix_world)
        # Not from the instances, which leave out what the viewport hides.
        own = {origin.owner: index for origin, index in self._inner.items() if not origin.path}
        for obj in context.scene.objects if own else ():
            if obj.session_uid in own and not obj.hide_render:
                index, evaluated = own[obj.session_uid], obj.evaluated_get(depsgraph)
                now[index] = self._placed(index, evaluated, evaluated.matrix_world)
        return now

    def _placed(self, index: int, evaluated: Any, matrix: Any) -> Array:
        placed = in_metres(matrix, self._reading.unit_scale)
        deformation = self._deformations.get(index)
        return deformation.matrix(evaluated.data, placed) if deformation else placed


def _object_state(context: bpy.types.Context) -> tuple[Array, Array, Array]:
    """Of every object: its `session_uid`, its transposed matrix, and whether it does not render."""
    objects = context.scene.objects
    count = len(objects)
    state = np.empty(count, np.int32), np.empty((count, 4, 4), np.float32), np.empty(count, bool)
    for name, values in zip(("session_uid", "matrix_world", "hide_render"), state, strict=True):
        objects.foreach_get(name, values.ravel())
    return state
