"""Reading senses and values from a scene, at the start of a run and as they change."""

from collections.abc import Sequence

import bpy

from ....core.world.senses import Sensing, Value
from ...base.properties import settings_of
from ...base.properties.senses import is_smart, sense_settings
from ..agents.roster import Member, casts
from ..scenery.reading import SetReading
from . import object_settings
from .profiles import profile_index, read_profile, read_sets
from .tagging import held_values


def _holders(reading: SetReading, scene: bpy.types.Scene) -> dict[bpy.types.Object, list[int]]:
    """The subjects for which each object holds values: an instanced one or a crowd has many."""
    holders: dict[bpy.types.Object, list[int]] = {}
    for subject, obj in enumerate(reading.thing_objects()):
        if obj is not None:
            holders.setdefault(obj, []).append(subject)
    first = len(reading.thing_uids)
    for cast in casts(scene):
        holders[cast.source] = list(range(first, first := first + len(cast.ids)))
    return holders


def read_sensing(
    context: bpy.types.Context, reading: SetReading, cast: Sequence[Member]
) -> Sensing:
    scene = context.scene
    sets = read_sets(scene)
    stored = {obj: profile_index(scene, obj) for obj in {member.source for member in cast}}
    # Only those in use, so that a half-made profile stops nothing.
    used = sorted(set(stored.values())) or [0]
    place = {obj: used.index(index) for obj, index in stored.items()}
    alone = {obj for obj in stored if settings_of(obj).kind == "AGENT"}
    return Sensing(
        sets=sets,
        profiles=tuple(read_profile(scene, index, bool(cast)) for index in used),
        values={
            (subject, name): value
            for obj, subjects in _holders(reading, scene).items()
            if is_smart(obj)
            for name, value in held_values(obj, sets).items()
            for subject in subjects
        },
        assigned={n: place[each.source] for n, each in enumerate(cast) if place[each.source]},
        principals=frozenset(n for n, each in enumerate(cast) if each.source in alone),
        memory_size=sense_settings(scene).memory_size,
    )


class PropertyWatch:
    """Follows keyframed values, and those that the author edits during a run."""

    def __init__(self, context: bpy.types.Context, reading: SetReading) -> None:
        self._sets = read_sets(context.scene)
        holders = _holders(reading, context.scene)
        smart = [obj for obj in holders if is_smart(obj)]
        self._subjects = {obj.session_uid: holders[obj] for obj in smart}
        self._held = {obj.session_uid: held_values(obj, self._sets) for obj in smart}
        self._names = {obj.session_uid: obj.name for obj in smart}
        self._keyed = [o.session_uid for o in smart if o.animation_data and sense_settings(o).holds]
        self._edits = object_settings.edits.value
        self.animated = bool(self._keyed)

    def changes(self) -> dict[tuple[int, str], Value | None]:
        """`Inputs.properties` since the last call, at the scene's current frame."""
        edited, self._edits = (
            self._edits != object_settings.edits.value,
            object_settings.edits.value,
        )
        changes: dict[tuple[int, str], Value | None] = {}
        for uid in self._subjects if edited else self._keyed:
            if (obj := self._find(uid)) is None:
                continue
            old, new = self._held[uid], held_values(obj, self._sets)
            self._held[uid] = new
            for name in sorted(old.keys() | new.keys()):
                if old.get(name) != new.get(name):
                    changes |= {(subject, name): new.get(name) for subject in self._subjects[uid]}
        return changes

    def _find(self, uid: int) -> bpy.types.Object | None:
        obj = bpy.data.objects.get(self._names[uid])
        if obj is None or obj.session_uid != uid:
            obj = next((each for each in bpy.data.objects if each.session_uid == uid), None)
        if obj is not None:
            self._names[uid] = obj.name
        return obj
