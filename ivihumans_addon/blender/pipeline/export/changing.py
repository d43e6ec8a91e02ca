"""Record what modifiers, Geometry Nodes and instances do over the frames, as plain meshes.

A surface that keeps its faces gets a shape key for each of its forms. Otherwise each form is a part
that shows at its own frames, as does each instance.
"""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ...base.background import note
from ...base.datablocks.mesh_layers import array_of
from ...base.restoring import set_until_exit
from ..scenery.animated import is_simulated
from ..scenery.shapes import vertices_of
from .meshes import Part, Solid, has_own_faces, instances_of, mesh_of
from .sampling import shape_keys_of

MOST_VERTICES = 4_000_000  # of all forms together
MOST_PARTS = 1_000  # forms and instances, of one object
_PROBES = 8  # frames at which motion is looked for
_COMPARED = 20_000  # vertices of a mesh, at most

Recording = tuple[Solid | None, list[Part]]


def record_changes(context: Any, objects: list[Any], frames: range) -> dict[Any, Recording]:
    """Of those that change by more than their shape keys. It ends at the first frame."""
    if not (candidates := list(filter(_may_change, objects))):
        return {}
    changing = set(filter(is_simulated, candidates))
    changing |= _changing(context, set(candidates) - changing, frames)
    recorder = _Recorder([obj for obj in candidates if obj in changing], frames)
    for row, frame in enumerate(frames if changing else ()):
        context.scene.frame_set(frame)
        recorder.record(context, row)
    context.scene.frame_set(frames[0])
    return {obj: recorder.finished(obj) for obj in recorder.shown}


def _may_change(obj: Any) -> bool:
    kinds = {each.type for each in obj.modifiers if each.show_render} - {"ARMATURE"}
    return bool(obj.is_instancer or kinds)


def _changing(context: Any, still: set[Any], frames: range) -> set[Any]:
    changing = set()
    with ExitStack() as stack:
        for obj in filter(shape_keys_of, still):
            set_until_exit(stack, obj, "show_only_shape_key", True)
        first = _looks(context, still)
        # Unevenly spaced, lest they all fall on one phase of a cycle.
        shares = np.append(np.arange(1, _PROBES) * 0.618 % 1, 1)
        for row in np.unique(np.rint(shares * (len(frames) - 1))).tolist():
            if still := still - changing:
                context.scene.frame_set(frames[int(row)])
                for obj, now in _looks(context, still).items():
                    if now.shape != first[obj].shape or not np.allclose(now, first[obj], atol=1e-3):
                        changing.add(obj)
    return changing


def _looks(context: Any, objects: set[Any]) -> dict[Any, Array]:
    """Some of each one's vertices, and of those and the matrices of its instances, in one row."""
    parts: dict[Any, list[Array]] = {obj: [np.empty(0)] for obj in objects}
    read = set()
    for each in context.evaluated_depsgraph_get().object_instances if objects else ():
        seen = each.object
        if (owner := (each.parent if each.is_instance else seen).original) not in objects:
            continue
        if seen.type == "MESH" and (owner, seen.data.as_pointer()) not in read:
            read.add((owner, seen.data.as_pointer()))
            points = vertices_of(seen.data)
            parts[owner].append(points[:: len(points) // _COMPARED + 1].ravel())
        if each.is_instance:
            inside = each.parent.matrix_world.inverted_safe() @ each.matrix_world
            parts[owner].append(np.array(inside).ravel())
    return {obj: np.concatenate(own) for obj, own in parts.items()}


class _Recorder:
    def __init__(self, objects: list[Any], frames: range) -> None:
        self._frames, self._forms = frames, dict[Any, Any]()
        self._vertices = 0
        # For each object, by an instance's id (None for itself) and a form: its matrix by row.
        self.shown: dict[Any, dict[tuple[Any, Any], dict[int, Array]]] = {o: {} for o in objects}

    def record(self, context: Any, row: int) -> None:
        known, over = {}, []
        for owner, id_, seen, inside in self._showing(context):
            if (address := seen.data.as_pointer()) not in known or id_ is None:
                known[address] = self._form(owner, seen)
            if known[address]:
                self.shown[owner].setdefault((id_, known[address]), {})[row] = inside
        for owner, own in self.shown.items():
            over += [owner] * (len(own) > MOST_PARTS)
        while self._vertices - sum(map(self._weight, over)) > MOST_VERTICES:
            over.append(max(self.shown.keys() - over, key=self._weight))
        for owner in over:
            self._give_up(owner)

    def _showing(self, context: Any) -> Iterator[tuple[Any, Any, Any, Array]]:
        for obj in filter(has_own_faces, self.shown):
            yield obj, None, obj.evaluated_get(context.evaluated_depsgraph_get()), np.eye(4)
        yield from instances_of(context, self.shown)

    def _form(self, owner: Any, seen: Any) -> Any:
        mesh = seen.to_mesh()
        arrays = (vertices_of(mesh), _corners(mesh)) if mesh else ()
        key = (
            owner,
            seen.original,
            hashlib.sha1(b"".join(each.tobytes() for each in arrays)).digest(),
        )
        seen.to_mesh_clear()
        if key not in self._forms:
            form = self._forms[key] = mesh_of(seen)
            self._vertices += len(form.vertices) if form else 0
        return self._forms[key]

    def _weight(self, owner: Any) -> int:
        return sum(len(form.vertices) for form in {form for _, form in self.shown[owner]})

    def _give_up(self, owner: Any) -> None:
        self._vertices -= self._weight(owner)
        bpy.data.batch_remove([*{form for _, form in self.shown.pop(owner)}])
        note(
            f"'{owner.name}' has too many forms or instances to export their motion, so it is as "
            f"at frame {self._frames[0]}. Shorten the frame range, or make it simpler."
        )

    def finished(self, owner: Any) -> Recording:
        count, parts = len(self._frames), dict[tuple[Any, Any], Part]()
        for key, own in self.shown[owner].items():
            rows = np.array(list(own))
            # While it does not show, it waits where it last did or first will.
            held = np.maximum(np.searchsorted(rows, np.arange(count), "right") - 1, 0)
            shown = np.isin(np.arange(count), rows)
            parts[key] = Part(key[1], np.array(list(own.values()))[held], shown)
        forms = [part for (id_, _), part in parts.items() if id_ is None]
        whole = sum(part.shown.sum() for part in forms) == count
        if not whole or len({_corners(part.mesh).tobytes() for part in forms}) > 1:
            return None, list(parts.values())
        shapes = {
            f"Frame {self._frames[int(shown.argmax())]}": (vertices_of(mesh), 1.0 * shown)
            for mesh, _, shown in forms[1:]
        }
        instances = [part for (id_, _), part in parts.items() if id_ is not None]
        return Solid(forms[0].mesh.copy(), shapes), instances


def _corners(mesh: Any) -> Array:
    corners = array_of(mesh.loops, "vertex_index", 1, np.int32)
    return np.append(corners, len(mesh.vertices))
