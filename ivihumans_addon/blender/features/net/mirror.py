"""The host's set, rebuilt in a scene of its own, so that a guest's file is left as it is."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....core.net.world import Mesh, World
from ...base.meshes import write_faces

MOST_PIECES = 20_000
_MARK = "ivihumans_mirror"


def _matrix(rows: Any) -> Matrix:
    return Matrix((rows[0:4], rows[4:8], rows[8:12], (0, 0, 0, 1)))


def _marked(data: Any) -> Any:
    data[_MARK] = True
    return data


def remove_mirrors(home_uid: int) -> None:
    """The windows that show one go back to the scene that they came from."""
    own = [scene for scene in bpy.data.scenes if _MARK not in scene]
    own = own or [bpy.data.scenes.new("Scene")]
    home = next((scene for scene in own if scene.session_uid == home_uid), own[0])
    for window in bpy.context.window_manager.windows:
        if _MARK in window.scene:
            window.scene = home
    data = bpy.data
    # What the guest has added itself is kept.
    for scene in (each for each in data.scenes if _MARK in each):
        for obj in (o for o in scene.objects if _MARK not in o and len(o.users_scene) == 1):
            home.collection.objects.link(obj)
    kinds = (data.objects, data.meshes, data.materials, data.scenes)
    data.batch_remove([each for kind in kinds for each in kind if _MARK in each])


class Mirror:
    """It keeps no reference to Blender's data, which an undo would leave dangling."""

    def __init__(self, world: "World", home_uid: int) -> None:
        remove_mirrors(home_uid)
        self._world, self._pieces = world, world.pieces[:MOST_PIECES]
        scene = _marked(bpy.data.scenes.new("Shared World"))
        self.scene_uid = scene.session_uid
        self._uids: list[int] = []  # of each piece's object
        self._shown: dict[int, Matrix] = {}  # where each movable piece was last put
        meshes, materials = {}, {}
        for piece in self._pieces:
            thing, colour = world.objects[piece["object"]], piece["colour"]
            if piece["shape"] not in meshes:
                meshes[piece["shape"]] = _marked(bpy.data.meshes.new(thing["name"]))
                meshes[piece["shape"]].materials.append(None)
                _fill(meshes[piece["shape"]], world.shapes[piece["shape"]])
            if colour not in materials:
                materials[colour] = _marked(bpy.data.materials.new("Shared"))
                materials[colour].diffuse_color = colour
            obj = _marked(bpy.data.objects.new(thing["name"], meshes[piece["shape"]]))
            obj.material_slots[0].link = "OBJECT"
            obj.material_slots[0].material = materials[colour]
            obj.lock_scale = (True,) * 3
            obj.lock_location = obj.lock_rotation = (not thing["movable"],) * 3
            scene.collection.objects.link(obj)
            self._uids.append(obj.session_uid)
        world.moved, world.reshaped = set(range(len(self._pieces))), set()
        self.update(set())
        for window in bpy.context.window_manager.windows:
            if window.scene.session_uid == home_uid:
                window.scene = scene

    @property
    def scene(self) -> Any:
        """None if the guest has deleted it."""
        return next((s for s in bpy.data.scenes if s.session_uid == self.scene_uid), None)

    def _objects(self, pieces: Any) -> dict[int, Any]:
        wanted = {self._uids[piece]: piece for piece in pieces if piece < len(self._uids)}
        objects = self.scene.objects if wanted else ()
        return {wanted[obj.session_uid]: obj for obj in objects if obj.session_uid in wanted}

    def name_of(self, obj: Any) -> str | None:
        """The host's name for one of these objects."""
        if obj is None or obj.session_uid not in self._uids:
            return None
        return self._thing(self._uids.index(obj.session_uid))["name"]

    def _thing(self, piece: int) -> Any:
        return self._world.objects[self._pieces[piece]["object"]]

    def update(self, dragged: set[int]) -> None:
        """Show what has changed, but for the pieces that the guest is dragging."""
        world = self._world
        for shape, obj in self._objects(world.reshaped).items():
            if obj.mode == "OBJECT":
                _fill(obj.data, world.shapes[shape])
        for piece, obj in self._objects(world.moved - dragged).items():
            place = world.places[piece]
            if obj.hide_viewport != (place is None):
                obj.hide_viewport = obj.hide_render = place is None
            if place is not None:
                obj.matrix_basis = _matrix(place)
            if self._thing(piece)["movable"]:
                self._shown[piece] = obj.matrix_basis.copy()
        world.moved, world.reshaped = world.moved & dragged, set()

    def drags(self) -> dict[int, tuple[str, list[float], list[float]]]:
        """The pieces that the guest has moved since the last call: name, position and rotation."""
        drags = {}
        for piece, obj in self._objects(self._shown).items():
            if obj.matrix_basis != self._shown[piece]:
                self._shown[piece], thing = obj.matrix_basis.copy(), self._thing(piece)
                move = obj.matrix_basis @ _matrix(self._pieces[piece]["matrix"]).inverted_safe()
                middle, turn = move @ Vector(thing["centre"]), move.to_quaternion().normalized()
                drags[piece] = (thing["name"], list(middle[:]), list(turn[:]))
                self._world.moved.add(piece)  # to be put where the host has it, afterwards
        return drags


def _fill(mesh: Any, shape: "Mesh") -> None:
    write_faces(mesh, np.reshape(shape.vertices, (-1, 3)), np.reshape(shape.triangles, (-1, 3)))
    mesh.validate()
    mesh.shade_flat()
