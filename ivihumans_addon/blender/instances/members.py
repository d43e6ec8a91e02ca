"""Promoting, hiding and moving one person of a bake, without simulating again."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.problems import AuthoringError
from ...core.take import Take
from ...core.world.bodies import Posture
from ..agents import members
from ..bake.baking import Bake, remove_rig
from ..bake.cast import record_of
from ..markers import finite
from ..properties import settings_of
from ..takes import stored_take
from ..units import unit_scale
from ..versions import claim
from .records import crowds_in, has_bake, ids_in, instanced_ids, refresh_crowds
from .settings import Edit, edits_of, instance_settings

_GIRTH = 0.16  # of the height: the radius within which a ray meets someone


def _id_of(scene: bpy.types.Scene, member: Any) -> tuple[int, str]:
    found = [m.agent for m in members(scene) if member in (m.source, m.agent.name)]
    name = getattr(member, "name", member)
    if not found:
        raise AuthoringError(f"{name!r} is not an agent of this scene.")
    if len(found) > 1:
        raise AuthoringError(f"'{name}' is a crowd. Name one of it, as '{found[0].name}'.")
    return found[0].id, found[0].name


def list_member(scene: bpy.types.Scene, agent_id: int, title: str) -> Any:
    """Its entry in the list of edits, made active."""
    claim(scene)
    settings = instance_settings(scene)
    if str(agent_id) not in settings.edits:
        settings.edits.add().name = str(agent_id)
    settings.active_edit = settings.edits.find(str(agent_id))
    stored = settings.edits[settings.active_edit]
    stored.title = title
    return stored


def baked_take(scene: bpy.types.Scene, agent_id: int | None = None) -> Take:
    """The take, provided that the bake is of it: this agent's, or all of it."""
    crowds = [c for c in crowds_in(scene) if agent_id is None or agent_id in ids_in(c)][-1:]
    rig = agent_id is not None and record_of(scene, agent_id)
    take, current = stored_take(scene), settings_of(scene).take_id
    if take is None or any(each.take_id != current for each in ([rig] if rig else crowds)):
        raise AuthoringError("The bake is not of the current take. Bake again first.")
    return take


def edit_member(context: Any, agent_id: int, title: str, **changes: Any) -> None:
    """Store the changes, and bring the bake in line. If that is refused, nothing changes."""
    scene = context.scene
    before = edits_of(scene).get(agent_id, Edit())
    after = before._replace(**changes)
    rig, instanced = record_of(scene, agent_id), agent_id in instanced_ids(scene)
    if after.promoted and not before.promoted and rig:
        raise AuthoringError(f"Agent '{title}' has a rig already.")
    # Hiding takes a rig away, so one who is in no crowd bake gets it back on being shown.
    had_own = (rig or before.hidden) and not (instanced and (before.promoted or before.hidden))
    wants_rig = bool(has_bake(scene) and not after.hidden and (after.promoted or had_own))
    take = baked_take(scene, agent_id) if wants_rig and (after != before or not rig) else None

    stored = list_member(scene, agent_id, title)
    stored.promoted, stored.hidden, stored.offset = after
    try:
        if take:
            Bake(context, take, ids={agent_id}).run()
        elif not wants_rig:
            remove_rig(scene, agent_id)
    except AuthoringError:
        stored.promoted, stored.hidden, stored.offset = before
        raise
    refresh_crowds(scene)


def _edit(member: Any, **changes: Any) -> int:
    agent_id, title = _id_of(bpy.context.scene, member)
    edit_member(bpy.context, agent_id, title, **changes)
    return agent_id


def promote_member(member: Any) -> bpy.types.Object | None:
    """Give an instanced person, such as "Crowd.0042", a keyframed rig that looks the same.

    Returns the armature, or None if nothing is baked yet.
    """
    record = record_of(bpy.context.scene, _edit(member, promoted=True, hidden=False))
    return record and record.rig


def demote_member(member: Any) -> None:
    """Make a promoted person an instance again."""
    _edit(member, promoted=False)


def hide_member(member: Any, hidden: bool = True) -> None:
    """Leave a person out of this bake and of later ones, or bring them back."""
    _edit(member, hidden=bool(hidden))


def move_member(member: Any, offset: Sequence[float]) -> None:
    """Set how far a person's whole way is from where it was simulated, in Blender units."""
    metres = finite(offset, (3,), "A member's offset") * unit_scale(bpy.context.scene)
    _edit(member, offset=tuple(metres.tolist()))


def places_now(scene: bpy.types.Scene, take: Take) -> Array:
    """(a, 3) metres: where the bake has each agent of the take; NaN while absent."""
    tracks = take.tracks
    time = np.array([(scene.frame_current_final - take.timeline.frame_start)])
    time = time * scene.render.fps_base / scene.render.fps
    places = tracks.sample(tracks.root, time)[0] + tracks.origin
    places[tracks.posture[tracks.rows(time)[0]] == Posture.ABSENT] = np.nan
    edits = edits_of(scene)
    for column in np.flatnonzero(np.isin(take.ids, np.array(list(edits), np.int64))):
        places[column] += edits[take.ids[column]].offset
    return places


def member_on_ray(scene: bpy.types.Scene, take: Take, origin: Array, way: Array) -> int | None:
    """The column of the person that a ray points at, from metres and a unit vector."""
    feet, heights = places_now(scene, take) - origin, np.array(take.heights)
    hidden = [id_ for id_, edit in edits_of(scene).items() if edit.hidden]
    feet[np.isin(take.ids, np.array(hidden, np.int64))] = np.nan
    radius = _GIRTH * heights
    # The point of each upright axis that is nearest to the ray.
    along = feet @ way
    level = (along * way[2] - feet[:, 2]) / max(1 - way[2] ** 2, 1e-9)
    feet[:, 2] += level.clip(0.5 * radius, heights - 0.5 * radius)
    along = feet @ way
    misses = np.linalg.norm(feet - along[:, None] * way, axis=1) / radius
    met = np.flatnonzero((misses < 1) & (along > 0))
    # One who is grazed does not hide one who is met squarely just behind.
    return int(met[(along[met] + 3 * misses[met] ** 2).argmin()]) if len(met) else None
