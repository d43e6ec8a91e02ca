"""Watching the set during a run, for what is animated, dragged, hidden or deleted."""

from functools import cache, partial
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.world.scenery import Shape
from ....core.world.stage import Inputs
from ...base.units import in_metres
from .animated import deforms, fading_sockets, is_animated
from .deformation import Deformation
from .reading import SetReading, origin_of
from .shapes import ShapeReader, vertices_of


class Movers:
    def __init__(self, context: bpy.types.Context, reading: SetReading) -> None:
        self._reading = reading
        objects = {obj.session_uid: obj for obj in bpy.data.objects}
        self._pieces: dict[int, list[int]] = {}
        # What deforms, or moves inside its instancer, which only the depsgraph can place.
        self._inner = {}
        self._deformations: dict[int, Deformation] = {}
        self._meshes, self._shapes = ShapeReader(context.scene), dict[int, Shape]()
        self._vertices: dict[int, Array] = {}  # in this step, by the mesh's address
        deforming, moving = cache(deforms), cache(is_animated)
        for index, origin in enumerate(reading.origins):
            piece = reading.scenery.pieces[index]
            source, owner = objects.get(origin.source), objects.get(origin.owner)
            if piece.animated and source and deforming(source):
                self._inner[origin] = index
                self._deformations[index] = Deformation(piece.matrix)
            elif piece.animated and source != owner and (moving(source) or deforming(owner)):
                self._inner[origin] = index
            else:
                self._pieces.setdefault(origin.owner, []).append(index)
        sources = {reading.origins[index].source for index in self._deformations}
        self._fades = {uid: now for uid in sources if (now := _fade(objects[uid]))}
        self._instanced = any(origin.path for origin in self._inner)
        with_pieces = {piece.thing for piece in reading.scenery.pieces}
        self._bare = {uid: i for i, uid in enumerate(reading.thing_uids) if i not in with_pieces}
        self._state = _object_state(context)
        self._first = self._matrices(*self._state[:2], np.zeros_like(self._state[2]))
        self._last = dict.fromkeys(self._first) | self._matrices(*self._state)
        self._inner_last: dict[int, Array | None] = {
            index: piece.matrix if (piece := reading.scenery.pieces[index]).present else None
            for index in self._inner.values()
        }
        if self._deformations:
            self._inner_matrices(context)  # which takes their rest poses

    def _matrices(self, uids: Array, matrices: Array, hidden: Array) -> dict[int, Array]:
        return {
            uid: matrix
            for uid, matrix, gone in zip(uids.tolist(), matrices, hidden.tolist(), strict=True)
            if uid in self._bare or (uid in self._pieces and not gone)
        }

    def changes(self, context: bpy.types.Context) -> Inputs:
        """Since the last call: the pieces, their shapes and the centres."""
        pieces, centres, scale = self._inner_changes(context), {}, self._reading.unit_scale
        inputs, self._shapes = Inputs(pieces, centres, shapes=self._shapes), {}
        state = _object_state(context)
        if all(map(np.array_equal, state, self._state)):
            return inputs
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
        return inputs

    def _carried(self, index: int, uid: int, placed: Array) -> Array:
        if not self._reading.origins[index].path:
            return placed
        first = in_metres(self._first[uid].T, self._reading.unit_scale)
        return placed @ np.linalg.pinv(first) @ self._reading.scenery.pieces[index].matrix

    def _inner_changes(self, context: bpy.types.Context) -> dict[int, Array | None]:
        if not self._inner:
            return {}
        self._follow_fades(context.scene)
        now = self._inner_matrices(context)
        last, self._inner_last = self._inner_last, now
        same = {i for i, at in now.items() if np.array_equal(at, last[i])}  # pyright: ignore[reportArgumentType]
        return {i: at for i, at in now.items() if i not in same or i in self._shapes}

    def _follow_fades(self, scene: bpy.types.Scene) -> None:
        for obj in bpy.data.objects if self._fades else ():
            uid = obj.session_uid
            if uid in self._fades and (now := _fade(obj)) != self._fades[uid]:
                self._fades[uid], self._meshes = now, ShapeReader(scene)
                for index, deformation in self._deformations.items():
                    if self._reading.origins[index].source == uid:
                        deformation.renew()

    def _inner_matrices(self, context: bpy.types.Context) -> dict[int, Array | None]:
        now: dict[int, Array | None] = dict.fromkeys(self._inner_last)
        depsgraph, self._vertices = context.evaluated_depsgraph_get(), {}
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

    def _placed(self, index: int, evaluated: Any, matrix: Any) -> Array | None:
        placed, mesh = in_metres(matrix, self._reading.unit_scale), evaluated.data
        if index not in self._deformations or evaluated.type != "MESH" or mesh.is_editmode:
            return placed
        if (address := mesh.as_pointer()) not in self._vertices:
            self._vertices[address] = vertices_of(mesh)
        read = partial(self._meshes.read, evaluated, mesh, matrix, index in self._reading.plain)
        placed, shape = self._deformations[index].follow(self._vertices[address], placed, read)
        if shape:
            self._shapes[index] = shape
        return placed


def _fade(obj: bpy.types.Object) -> list[Any]:
    return [np.array(socket.default_value).tolist() for socket in fading_sockets(obj)]


def _object_state(context: bpy.types.Context) -> tuple[Array, Array, Array]:
    """Of every object: its `session_uid`, its transposed matrix, and whether it does not render."""
    objects = context.scene.objects
    count = len(objects)
    state = np.empty(count, np.int32), np.empty((count, 4, 4), np.float32), np.empty(count, bool)
    for name, values in zip(("session_uid", "matrix_world", "hide_render"), state, strict=True):
        objects.foreach_get(name, values.ravel())
    return state
