"""Give roles to the objects of a bake that was saved before there were roles."""

from collections.abc import Iterator
from typing import Any

import bpy

from ...base.datablocks.states import stem
from ...base.stamps import AGENT, BAKED, IDS, LOOK, ROLE
from ..agents.roster import Member, members
from ..human.materials import record_older_materials
from ..instances.settings import instance_settings
from ..keeping.ledger import give_role
from ..rigs.armatures import parts_of
from ..rigs.settings import bake_settings

_COLLIDER, _VIDEO, _CAMERA = "ivihumans_collider", "ivihumans_video", "ivihumans_story_camera"


def cast_older_bake(scene: bpy.types.Scene) -> list[Any]:
    """Returns the objects that had none. Those left over are the artist's duplicates."""
    older: list[Any] = [o for o in scene.objects if BAKED in o and ROLE not in o and not o.library]
    if not older:
        return []
    record_older_materials()
    older.sort(key=lambda obj: (obj.name != stem(obj.name), obj.name))
    everyone = members(scene)
    by_name = {member.agent.name: member for member in everyone}
    owners = dict(_humans(scene, older, everyone))
    crowds = [record.object for record in instance_settings(scene).crowds]
    shots = {marker.camera: marker.name for marker in scene.timeline_markers}
    shown = {obj.data[IDS] for obj in crowds if obj and IDS in obj.data}
    for number, obj in enumerate(older):
        if _VIDEO in obj and obj.parent in owners:
            give_role(obj, "Video", owners[obj.parent])
        elif _CAMERA in obj and shots.get(obj, "").startswith("Story: shot "):
            give_role(obj, f"Camera/{shots[obj].rpartition(' ')[2]}")
        elif _COLLIDER in obj:
            words = stem(obj.name).split(" ")[:-1]
            cut = next((n for n in range(len(words), 0, -1) if " ".join(words[:n]) in by_name), 0)
            give_role(obj, f"Collider/{' '.join(words[cut:])}", by_name.get(" ".join(words[:cut])))
        elif obj.type == "MESH" and IDS in obj.data:
            first = int.from_bytes(obj.data[IDS][:8], "little")
            member = next((each for each in everyone if each.agent.id == first), None)
            if obj in crowds or (member and obj.data[IDS] not in shown):
                shown.add(obj.data[IDS])
                give_role(obj, f"Crowd/older {number}", member)
    for obj in older:
        for mark in (_COLLIDER, _VIDEO):
            obj.pop(mark, None)
    return [obj for obj in older if ROLE in obj]


def _humans(
    scene: bpy.types.Scene, older: list[Any], everyone: list[Member]
) -> Iterator[tuple[Any, Member | None]]:
    """Each armature with its agent: by the scene's records, or by name if it was appended."""
    records = {int(each.name): each for each in bake_settings(scene).baked if each.rig}
    by_id = {member.agent.id: member for member in everyone}
    rigs = {each.rig: (id_, each.character, each.look) for id_, each in records.items()}
    named = {stem(o.name): o for o in reversed(older) if o.type == "ARMATURE" and o not in rigs}
    for member in everyone:
        name = member.agent.name
        rig = named.get(f"{name} Rig") or named.get(f"{stem(name)} Rig")
        if rig and rig not in rigs and member.agent.id not in records:
            own = member.character
            rigs[rig] = member.agent.id, None if BAKED in rig.data else own, ""
    for rig, (id_, character, look) in rigs.items():
        if rig not in older:
            continue
        member, roles = by_id.get(id_), {("Rig", character): rig}
        originals = parts_of(character, scene.objects) if character else []
        for part in (o for o in older if o in rig.children_recursive and _VIDEO not in o):
            if character:
                alike = [o for o in originals if part.name.endswith(f" {o.name}")]
                alike += [o for o in originals if o.data and o.data == part.data]
                roles.setdefault(("Part", next(iter(alike), part)), part)
            elif part.type == "MESH":
                key = part.data.shape_keys
                roles.setdefault(("Face" if key and BAKED in key else "Body", None), part)
        for (role, original), obj in roles.items():
            give_role(obj, role, member, None if original == obj else original)
            obj[AGENT], obj[LOOK] = str(id_), look
        yield rig, member
