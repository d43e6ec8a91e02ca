"""Watching the set during a run, for what is animated, dragged, hidden or deleted."""

from functools import cache, partial
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.navigation.grass import is_grass
from ....core.world.scenery import Shape
from ....core.world.stage import Inputs
from ...base.units import in_metres
from .animated import deforms, is_animated, moving_particles, turning_dials
from .deformation import Deformation
from .newcomers import SPECK, Newcomers, Placed
from .particles import is_weather
from .reading import Origin, SetReading, origin_of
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
        deforming, moving, emits = cache(deforms), cache(is_animated), cache(moving_particles)
        spares: dict[int, list[int]] = {}
        for index, origin in enumerate(reading.origins):
            piece = reading.scenery.pieces[index]
            source, owner = objects.get(origin.source), objects.get(origin.owner)
            if origin.is_spare:
                spares.setdefault(origin.owner, []).append(index)
            elif piece.animated and source and deforming(source):
                self._inner[origin] = index
                self._deformations[index] = Deformation(piece.matrix)
            elif (
                piece.animated
                and source != owner
                and (moving(source) or deforming(owner) or emits(owner))
            ):
                self._inner[origin] = index
            else:
                self._pieces.setdefault(origin.owner, []).append(index)
        sources = {reading.origins[index].source for index in self._deformations}
        self._fades = {uid: now for uid in sources if (now := _fade(objects[uid]))}
        self._newcomers = {uid: Newcomers(own) for uid, own in spares.items()}
        self._known = {origin for origin in reading.origins if origin.owner in spares}
        self._worn: dict[int, Shape] = {}  # by each spare piece
        self._instanced = bool(spares) or any(origin.path for origin in self._inner)
        with_pieces = {piece.thing for piece in reading.scenery.pieces}
        self._bare = {uid: i for i, uid in enumerate(reading.thing_uids) if i not in with_pieces}
        self._state = _object_state(context)
        self._first = self._matrices(*self._state[:2], np.zeros_like(self._state[2]))
        self._last = dict.fromkeys(self._first) | self._matrices(*self._state)
        self._inner_last: dict[int, Array | None] = {
            index: piece.matrix if (piece := reading.scenery.pieces[index]).present else None
            for index in self._inner.values()
        }
        # As if they showed, so that the first changes say that they do not.
        self._inner_last |= {index: np.eye(4) for own in spares.values() for index in own}
        if self._deformations:
            self._inner_matrices(context, False)  # which takes their rest poses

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
        if not self._inner_last:
            return {}
        self._follow_fades(context.scene)
        now = self._inner_matrices(context, True)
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

    def _inner_matrices(
        self, context: bpy.types.Context, welcomes: bool
    ) -> dict[int, Array | None]:
        now: dict[int, Array | None] = dict.fromkeys(self._inner_last)
        depsgraph, self._vertices = context.evaluated_depsgraph_get(), {}
        new: dict[int, dict[Any, Placed]] = {uid: {} for uid in self._newcomers if welcomes}
        read: dict[int, Shape | None] = {}
        for instance in depsgraph.object_instances if self._instanced else ():
            if not instance.is_instance:
                continue
            if (origin := origin_of(instance)) in self._inner:
                index = self._inner[origin]
                now[index] = self._placed(index, instance.object, instance.matrix_world)
            elif origin.owner in new and (placed := self._newcomer(instance, origin, read)):
                new[origin.owner][origin] = placed
        for uid, own in new.items():
            for index, (shape, now[index]) in self._newcomers[uid].place(own).items():
                if self._worn.get(index) is not shape:
                    self._shapes[index] = self._worn[index] = shape
        # Not from the instances, which leave out what the viewport hides.
        own = {origin.owner: index for origin, index in self._inner.items() if not origin.path}
        for obj in context.scene.objects if own else ():
            if obj.session_uid in own and not obj.hide_render:
                index, evaluated = own[obj.session_uid], obj.evaluated_get(depsgraph)
                now[index] = self._placed(index, evaluated, evaluated.matrix_world)
        return now

    def _newcomer(self, instance: Any, origin: Origin, read: dict[int, Any]) -> Placed | None:
        """`read` has this step's shapes, by the mesh's address."""
        evaluated, matrix, system = instance.object, instance.matrix_world, instance.particle_system
        if evaluated.type != "MESH" or instance.parent.hide_render or not evaluated.visible_camera:
            return None
        if origin in self._known or (system and is_weather(system)):
            return None
        if (address := evaluated.data.as_pointer()) not in read:
            read[address] = self._meshes.read(evaluated, evaluated.data, matrix, False)
        shape, placed = read[address], in_metres(matrix, self._reading.unit_scale)
        if shape is None or not np.abs(placed[:3, :3] @ np.ptp(shape.box, axis=0)).max() > SPECK:
            return None
        return None if is_grass(shape, placed) else (shape, placed)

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
    return [np.array(owner.path_resolve(path)).tolist() for owner, path in turning_dials(obj)]


def _object_state(context: bpy.types.Context) -> tuple[Array, Array, Array]:
    """Of every object: its `session_uid`, its transposed matrix, and whether it does not render."""
    objects = context.scene.objects
    count = len(objects)
    state = np.empty(count, np.int32), np.empty((count, 4, 4), np.float32), np.empty(count, bool)
    for name, values in zip(("session_uid", "matrix_world", "hide_render"), state, strict=True):
        objects.foreach_get(name, values.ravel())
    return state
