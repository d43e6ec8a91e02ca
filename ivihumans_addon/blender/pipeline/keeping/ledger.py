"""Track the bake's objects and their roles through renames, duplicates and appends."""

from typing import Any, NamedTuple

import bpy

from ....core.arrays import Array
from ...base.datablocks.aside import ASIDE
from ...base.datablocks.replacing import discard, held_by, with_groups
from ...base.datablocks.states import AS_MADE, as_made, record, state_of, stem
from ...base.stamps import AGENT, BAKED, ORIGINAL, ROLE, SOURCE
from ..agents.roster import FIRST_MEMBER, Member, source_ids
from ..rigs.settings import bake_settings
from .meshes import record_shape

PROP = "Prop"  # a generated prop's role is this, a slash and its name
HUMAN = ("Rig", "Body", "Face", "Part", PROP)  # the roles of an agent's armature and what it moves
_RELEASED = ""


class Key(NamedTuple):
    agent: int  # 0 for what is nobody's
    role: str
    original: Any = None


def key_of(obj: Any) -> Key:
    return Key(int(obj.get(AGENT, 0)), obj[ROLE], obj.get(ORIGINAL))


def data_of(obj: Any) -> list[Any]:
    """Its mesh, armature or camera and its shape keys, if the bake made them."""
    if not (obj.data and BAKED in obj.data):
        return []
    return list(filter(None, (obj.data, getattr(obj.data, "shape_keys", None))))


def give_role(obj: Any, role: str, member: Member | None = None, original: Any = None) -> None:
    obj[ROLE] = role
    if member:
        obj[AGENT], obj[SOURCE] = str(member.agent.id), member.source
    if original:
        obj[ORIGINAL] = original


def record_made(obj: Any, weights: dict[str, Array] | None = None) -> None:
    """Note how a new object stands, with all that was made for it, once it has its role.

    Its vertex groups are slow to read, so give them if they were just written.
    """
    trees = [each for each in held_by(obj) if isinstance(each, bpy.types.NodeTree)]
    record(obj, state_of(obj, weights))
    for block in (*data_of(obj), *(group for tree in trees for group in with_groups(tree))):
        record(block)
        if isinstance(block, bpy.types.Mesh):
            record_shape(block)


def made(scene: bpy.types.Scene, *kinds: str) -> list[Any]:
    """The bake's objects, also those that are set aside: all, or those whose roles begin so."""
    objects = [row.object for row in bake_settings(scene).made if row.object]
    return [o for o in objects if o.get(ROLE) and (not kinds or o[ROLE].split("/")[0] in kinds)]


def enlist(scene: bpy.types.Scene, objects: list[Any]) -> None:
    """Add these to the scene's list, and drop the rows of those that are gone."""
    rows, listed = bake_settings(scene).made, dict.fromkeys((*made(scene), *objects))
    rows.clear()
    for obj in listed:
        rows.add().object = obj


def release(obj: Any) -> None:
    """It is the artist's own from now on: no bake changes or removes it."""
    obj[ROLE] = _RELEASED
    for mark in (AGENT, SOURCE, ORIGINAL, AS_MADE):
        obj.pop(mark, None)


def take_stock(scene: bpy.types.Scene) -> list[Any]:
    """Bring the list in line with the scene. Returns the objects that have come into it.

    One that has a role but is not listed is appended, or a duplicate. If its role is free and its
    agent is here, it joins the bake.
    """
    here, ids = set(scene.objects), source_ids(scene)
    listed = made(scene)
    deleted = [obj for obj in listed if obj not in here and not obj.users_collection]
    listed = [obj for obj in listed if obj in here]
    bake_settings(scene).made.clear()
    discard(deleted)
    strangers = [obj for obj in here - set(listed) if obj.get(ROLE) and not obj.library]
    strangers = [obj for obj in strangers if not obj.override_library]
    for obj in (*listed, *strangers):
        if (source := obj.get(SOURCE)) in ids:  # an appended agent may have had to change its id
            obj[AGENT] = str(ids[source] + int(obj[AGENT]) // FIRST_MEMBER * FIRST_MEMBER)
        elif source and source not in here and not source.users_collection:
            del obj[SOURCE]  # or the deleted agent would stay in the file
    taken, joined = {key_of(obj) for obj in listed}, []
    for obj in sorted(strangers, key=_seniority):
        if key_of(obj) in taken:
            release(obj)
        elif AGENT not in obj or obj.get(SOURCE) in ids or ASIDE in obj:
            taken.add(key_of(obj))
            joined.append(obj)
    enlist(scene, listed + joined)
    return joined


def _seniority(obj: Any) -> tuple[bool, str]:
    return stem(obj.name) != as_made(obj).get("name"), obj.name
