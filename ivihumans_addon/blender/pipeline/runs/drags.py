"""Record and replay what the author drags, turns, scales or hides during a run."""

from itertools import chain, count
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.take import Take
from ....core.world.clock import STEP
from ..scenery.animated import moves_itself
from ..scenery.reading import SetReading
from .directing_settings import directing_settings

RECORD = "drags/rows"
# An object's own channels, and their columns in a row's values.
CHANNELS = {
    "location": slice(0, 3),
    "rotation_euler": slice(3, 6),
    "rotation_quaternion": slice(6, 10),
    "rotation_axis_angle": slice(10, 14),
    "scale": slice(14, 17),
    "hide_render": slice(17, 18),
}
_WIDTH = 18
_PAUSE = 0.3  # seconds between two moves, past which the object stood still


def dragged_objects(scene: bpy.types.Scene, take: Take) -> dict[str, tuple[Any, Array]]:
    """By name in the take: the object, or None if it is deleted, and its rows in order."""
    rows, known = take.records.get(RECORD), directing_settings(scene).dragged
    if rows is None:
        return {}
    found = {}
    for name in np.unique(rows["object"]).tolist():
        obj = known[name].object if name in known else None
        present = obj is not None and scene in obj.users_scene
        found[name] = (obj if present else None, rows[rows["object"] == name])
    return found


def values_at(rows: Array, times: Array) -> Array:
    """(n, 18) channels of one object."""
    return np.stack([np.interp(times, rows["seconds"], column) for column in rows["values"].T], 1)


class Drags:
    """Objects are given by `session_uid`. Values are rows of `CHANNELS`."""

    def __init__(
        self, scene: bpy.types.Scene, reading: "SetReading", past: Take | None, until: float
    ) -> None:
        """What the past has dragged before `until` moves so again, unless it is taken hold of."""
        shown = {origin.owner for origin in reading.origins} | set(reading.thing_uids)
        self._watched = set()
        for obj in (obj for obj in scene.objects if obj.session_uid in shown):
            while obj and obj.session_uid not in self._watched:
                self._watched.add(obj.session_uid)
                obj = obj.parent
        self._watched -= {obj.session_uid for obj in scene.objects if moves_itself(obj)}
        self._uids, self._values = _read(scene)
        self._first = dict(zip(self._uids.tolist(), self._values.copy(), strict=True))
        self._logs: dict[int, list[tuple[float, Array]]] = {}
        self._due: dict[int, list[tuple[float, Array]]] = {}  # the next one last
        for obj, rows in dragged_objects(scene, past).values() if past else ():
            rows = rows[rows["seconds"] < until]
            if obj and obj.session_uid in self._watched and len(rows) > 1:
                first, *later = zip(rows["seconds"].tolist(), rows["values"], strict=True)
                self._logs[obj.session_uid], self._due[obj.session_uid] = [first], later[::-1]
        self._changed = {uid: log[0][1] for uid, log in self._logs.items()}

    @property
    def repeats(self) -> bool:
        return bool(self._due)

    @property
    def repeated(self) -> set[int]:
        """The objects that move as they did in the past, until they are taken hold of."""
        return set(self._due)

    def step(self, context: bpy.types.Context, time: float) -> None:
        """Note what the author has changed since the last step, and repeat what is due."""
        uids, values = _read(context.scene)
        if not np.array_equal(uids, self._uids):
            last = dict(zip(self._uids.tolist(), self._values, strict=True))
            pairs = zip(uids.tolist(), values, strict=True)
            self._values = np.reshape([last.get(uid, now) for uid, now in pairs], values.shape)
        for row in np.flatnonzero((values != self._values).any(axis=1)).tolist():
            if (uid := int(uids[row])) in self._watched:
                self._due.pop(uid, None)
                self._note(uid, time, values[row].copy())
        self._uids, self._values = uids, values
        for uid, due in self._due.items():
            while due and due[-1][0] <= time + STEP / 2:
                self._logs[uid].append(due.pop())
                self._changed[uid] = self._logs[uid][-1][1]
        if self._changed:
            _write(context.scene, self._changed)
            self._changed = {}
            self._uids, self._values = _read(context.scene)
        context.view_layer.update()

    def _note(self, uid: int, time: float, values: Array) -> None:
        log = self._logs.setdefault(uid, [(time - STEP, self._first[uid])])
        if time - log[-1][0] > _PAUSE:
            log.append((time - STEP, log[-1][1]))
        log.append((time, values))

    def put_back(self, scene: bpy.types.Scene) -> None:
        _write(scene, {uid: self._first[uid] for uid in self._logs})

    def records(self, scene: bpy.types.Scene) -> dict[str, Array]:
        """It also has the scene remember which objects these were."""
        objects = [obj for obj in scene.objects if obj.session_uid in self._logs]
        logs = {_name_for(scene, obj): self._logs[obj.session_uid] for obj in objects}
        if not logs:
            return {}
        name_type = f"U{max(map(len, logs))}"
        kind = np.dtype([("object", name_type), ("seconds", "f8"), ("values", "f4", _WIDTH)])
        return {RECORD: np.array([(name, *row) for name in logs for row in logs[name]], kind)}


def _name_for(scene: bpy.types.Scene, obj: bpy.types.Object) -> str:
    known = directing_settings(scene).dragged
    entry = next((entry for entry in known if entry.object == obj), None)
    if entry is None:
        names = chain([obj.name], (f"{obj.name} ({number})" for number in count(2)))
        name = next(name for name in names if name not in known)
        entry = known.add()
        entry.name, entry.object = name, obj
    return entry.name


def _read(scene: bpy.types.Scene) -> tuple[Array, Array]:
    objects = scene.objects
    uids = np.empty(len(objects), np.int32)
    values = np.empty((len(uids), _WIDTH), np.float32)
    objects.foreach_get("session_uid", uids)
    for name, columns in CHANNELS.items():
        channel = np.empty(values[:, columns].shape, bool if name == "hide_render" else np.float32)
        objects.foreach_get(name, channel.ravel())
        values[:, columns] = channel
    return uids, values


def _write(scene: bpy.types.Scene, values: dict[int, Array]) -> None:
    for obj in [obj for obj in scene.objects if obj.session_uid in values] if values else ():
        for name, columns in CHANNELS.items():
            value = values[obj.session_uid][columns].tolist()
            if np.ravel(getattr(obj, name)).tolist() != value:
                setattr(obj, name, bool(value[0]) if name == "hide_render" else value)
