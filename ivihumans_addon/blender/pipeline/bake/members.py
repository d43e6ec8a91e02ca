"""Promoting, hiding and moving one person of a bake, without simulating again."""

import warnings
from collections.abc import Sequence
from typing import Any

import bpy

from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.arguments import finite
from ...base.listing import Field, RowListing
from ...base.properties import settings_of
from ...base.units import unit_scale
from ...base.versions import claim
from ..agents.finding import agent_named
from ..agents.roster import members
from ..cast.players import record_of
from ..instances.records import crowds_in, has_bake, ids_in, instanced_ids, refresh_crowds
from ..instances.settings import Edit, edits_of, instance_settings
from ..instances.ways import fitted_ways
from ..runs.takes import stored_take
from .baking import Bake, remove_rig


def baked_take(scene: bpy.types.Scene, agent_id: int | None = None) -> Take:
    """The take, provided that the bake is of it: this agent's, or all of it."""
    crowds = [c for c in crowds_in(scene) if agent_id is None or agent_id in ids_in(c)][-1:]
    rig = agent_id is not None and record_of(scene, agent_id)
    take, current = stored_take(scene), settings_of(scene).take_id
    if take is None or any(each.take_id != current for each in ([rig] if rig else crowds)):
        raise AuthoringError("The bake is not of the current take. Bake again first.")
    return take


def _store(scene: bpy.types.Scene, agent_id: int, title: str, edit: Edit) -> None:
    """Only those who differ from the simulation are listed."""
    settings, key = instance_settings(scene), str(agent_id)
    if edit == Edit():
        if key in settings.edits:
            settings.edits.remove(settings.edits.find(key))
        settings.active_edit = max(min(settings.active_edit, len(settings.edits) - 1), 0)
        return
    stored = settings.edits.get(key) or settings.edits.add()
    stored.name, stored.title = key, title
    stored.promoted, stored.hidden, stored.offset = edit
    settings.active_edit = settings.edits.find(key)


def _apply(context: Any, agent_id: int, title: str, after: Edit) -> None:
    """Store an edit, and bring the bake in line with it. If that is refused, nothing changes."""
    scene = context.scene
    claim(scene)
    before = edits_of(scene).get(agent_id, Edit())
    rig, instanced = record_of(scene, agent_id), agent_id in instanced_ids(scene)
    if after.promoted and not before.promoted and rig:
        raise AuthoringError(f"Agent '{title}' has a rig already.")
    if any(after.offset) and not after.hidden and after != before:
        after = _with_room(context, agent_id, title, before, after, instanced and not rig)
    # Without an instance to fall back on, someone who is shown needs a rig.
    has_own = (rig and not before.promoted) or (not instanced and (rig or before.hidden))
    wants_rig = has_bake(scene) and not after.hidden and (after.promoted or has_own)
    take = baked_take(scene, agent_id) if wants_rig and (after != before or not rig) else None
    _store(scene, agent_id, title, after)
    try:
        if take and agent_id in take.ids:
            Bake(context, take, ids={agent_id}).run()
        elif not wants_rig:
            for note in remove_rig(scene, agent_id):
                warnings.warn(note, stacklevel=4)
    except AuthoringError:
        _store(scene, agent_id, title, before)
        raise
    refresh_crowds(scene)


def _with_room(
    context: Any, agent_id: int, title: str, before: Edit, after: Edit, is_instance: bool
) -> Edit:
    """Refuses a move to where there is no room. An instance whose way must bend is promoted."""
    if (take := stored_take(context.scene)) is None:
        return after
    ways = fitted_ways(context, take, edits_of(context.scene) | {agent_id: after})
    if agent_id in ways.faults and after.offset != before.offset:
        raise AuthoringError(ways.faults[agent_id])
    if agent_id in ways.bent and before.promoted and not after.promoted:
        raise AuthoringError(f"Agent '{title}' needs a rig to go round what is in its new way.")
    return after._replace(promoted=True) if agent_id in ways.bent and is_instance else after


def _edit(member: Any, **changes: Any) -> int:
    scene = bpy.context.scene
    agent = agent_named(scene, member)
    edit = edits_of(scene).get(agent.id, Edit())._replace(**changes)
    _apply(bpy.context, agent.id, agent.name, edit)
    return agent.id


def restore_member(context: Any, agent_id: int) -> None:
    """Drop every edit of someone, who may have been deleted since."""
    scene = context.scene
    if names := [member.agent.name for member in members(scene) if member.agent.id == agent_id]:
        _apply(context, agent_id, names[0], Edit())
    else:
        _store(scene, agent_id, "", Edit())
        remove_rig(scene, agent_id)
        refresh_crowds(scene)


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
    """Leave a person out of this bake and later ones. With `hidden` false they come back."""
    _edit(member, hidden=bool(hidden))


def move_member(member: Any, offset: Sequence[float]) -> None:
    """Shift a person's whole way by an `offset` from where it was simulated, in Blender units."""
    _edit(member, offset=_in_metres(offset))


def _in_metres(offset: Sequence[float]) -> tuple[float, ...]:
    metres = finite(offset, (3,), "A member's offset") * unit_scale(bpy.context.scene)
    return tuple(metres.tolist())


def _edits() -> Any:
    """The people who have been promoted, hidden or moved. Removing an edit puts one back."""
    return instance_settings(bpy.context.scene).edits


def _change_edit(stored: Any, member: Any = None, **changes: Any) -> None:
    scene, agent_id = bpy.context.scene, int(stored.name)
    if member not in (None, stored.title):
        raise AuthoringError(f"This edit is of '{stored.title}'. Remove it, and edit the other.")
    for name, to in changes.items():
        changes[name] = _in_metres(to) if name == "offset" else bool(to)
    _apply(bpy.context, agent_id, stored.title, edits_of(scene)[agent_id]._replace(**changes))


member_edits = RowListing(
    find=_edits,
    noun="edit",
    add=move_member,
    fields={
        "member": Field(lambda stored: stored.title),
        "offset": Field(lambda e: tuple(axis / unit_scale(e.id_data) for axis in e.offset)),
        "promoted": Field(lambda stored: stored.promoted),
        "hidden": Field(lambda stored: stored.hidden),
    },
    setter=_change_edit,
    remover=lambda stored: restore_member(bpy.context, int(stored.name)),
    in_order=False,
)
