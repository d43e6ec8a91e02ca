"""The crowd bakes that a scene holds: who is in them, who of those shows, and removing them."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ...base.keyframes.curves import unrendered
from ...base.keyframes.layering import cover
from ...base.objects import in_scene
from ...base.properties import settings_of
from ...base.restoring import set_until_exit
from ...base.stamps import IDS
from ..cast.players import give_back
from ..keeping.ledger import made
from ..keeping.renewing import retire
from ..rigs.settings import bake_settings
from .meshes import write
from .settings import edits_of, instance_settings


def crowds_in(scene: bpy.types.Scene) -> list[Any]:
    """The records of those whose object is still there, oldest first."""
    return [crowd for crowd in instance_settings(scene).crowds if in_scene(scene, crowd.object)]


def ids_in(crowd: Any) -> Array:
    return np.frombuffer(crowd.object.data.get(IDS, b""), np.int64)


def _joined(arrays: Sequence[Any]) -> Array:
    return np.concatenate([np.empty(0, np.int64), *(np.asarray(a, np.int64) for a in arrays)])


def _rigs_in(scene: bpy.types.Scene) -> list[Any]:
    return [record for record in bake_settings(scene).baked if in_scene(scene, record.rig)]


def instanced_ids(scene: bpy.types.Scene) -> Array:
    return _joined([ids_in(crowd) for crowd in crowds_in(scene)])


def has_bake(scene: bpy.types.Scene) -> bool:
    return bool(bake_settings(scene).baked or instance_settings(scene).crowds)


def baked_takes(scene: bpy.types.Scene) -> set[str]:
    """The ids of the takes that the bake is of: several, if only some agents were baked again."""
    return {record.take_id for record in (*_rigs_in(scene), *crowds_in(scene))}


def baked_ids(scene: bpy.types.Scene) -> Array:
    """The agents whose bake, of either kind, is of the scene's current take, and the hidden."""
    current = settings_of(scene).take_id or None
    crowds = [ids_in(crowd) for crowd in crowds_in(scene) if crowd.take_id == current]
    rigs = [int(record.name) for record in _rigs_in(scene) if record.take_id == current]
    hidden = [id_ for id_, edit in edits_of(scene).items() if edit.hidden and (crowds or rigs)]
    return _joined([*crowds, rigs, hidden])


def is_baked(scene: bpy.types.Scene, agent_id: int) -> bool:
    return agent_id in baked_ids(scene)


@contextmanager
def crowds_asleep(scene: bpy.types.Scene) -> Iterator[None]:
    """For stepping through frames without paying for the crowd bakes at each."""
    with ExitStack() as stack:
        for modifier in (each for crowd in crowds_in(scene) for each in crowd.object.modifiers):
            set_until_exit(stack, modifier, "show_viewport", False)
        yield


def _borrowed(scene: bpy.types.Scene) -> set[Any]:
    return {each.object for record in bake_settings(scene).baked for each in record.borrowed}


def refresh_crowds(scene: bpy.types.Scene) -> None:
    """Show each person once, with the author's edits, and keep their characters out of renders."""
    edits = edits_of(scene)
    rigs = [int(record.name) for record in _rigs_in(scene)]
    elsewhere = _joined([rigs, [id_ for id_, edit in edits.items() if edit.hidden]])
    borrowed = _borrowed(scene)
    for crowd in reversed(crowds_in(scene)):
        ids, mesh = ids_in(crowd), crowd.object.data
        if len(ids) != len(mesh.vertices):  # the author has been at it in Edit Mode
            continue
        offsets = np.zeros((len(ids), 3))
        for row in np.flatnonzero(np.isin(ids, _joined([list(edits)]))):
            offsets[row] = edits[int(ids[row])].offset
        write(mesh, "shown", ~np.isin(ids, elsewhere), "BOOLEAN")
        write(mesh, "offset", offsets)
        mesh.update()
        elsewhere = _joined([elsewhere, ids])
        for obj in {each.object for each in crowd.originals} - borrowed - {None}:
            cover(obj, unrendered(scene.frame_start), insist=True)


def forget_crowds(scene: bpy.types.Scene, ids: Sequence[int] | None = None) -> list[Any]:
    """Drop all their records, or of those that hold nobody but these agents.

    Returns the objects, also those set aside, that no record has now.
    """
    crowds, borrowed = instance_settings(scene).crowds, _borrowed(scene)
    for index in reversed(range(len(crowds))):
        crowd = crowds[index]
        if ids is None or not crowd.object or np.isin(ids_in(crowd), _joined([ids])).all():
            for obj in {each.object for each in crowd.originals} - borrowed - {None}:
                give_back(obj)
            crowds.remove(index)
    return _unrecorded(scene)


def _unrecorded(scene: bpy.types.Scene) -> list[Any]:
    recorded = {crowd.object for crowd in instance_settings(scene).crowds}
    return [obj for obj in made(scene, "Crowd") if obj not in recorded]


def retire_crowds(scene: bpy.types.Scene) -> None:
    """Those that no record has."""
    retire(scene, _unrecorded(scene))
