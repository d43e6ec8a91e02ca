"""The objects that play the agents, and what a bake remembers of each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import bpy

from ....core.cast.look import Look
from ...base.datablocks.states import AS_MADE, as_made
from ...base.keyframes.layering import SHELVED, uncover, value_before
from ...base.objects import in_scene
from ...base.stamps import BAKED, LOOK, ORIGINAL
from ..agents.roster import Member, members
from ..human.building import build_look
from ..keeping.ledger import HUMAN, Key, give_role, key_of, made, record_made
from ..rigs.settings import bake_settings

Object = bpy.types.Object
_ROLES = ("Rig", "Body", "Face")  # a person whose face does not move has no Face


@dataclass(eq=False)
class Player:
    """The objects that take one agent's keys."""

    rig: Any
    parts: list[Any]
    character: Any = None  # the author's armature that `rig` is, or copies
    look: str = ""  # a digest of the built-in human's


def record_of(scene: bpy.types.Scene, agent_id: int) -> Any:
    """What the last bake made for an agent, if its armature is still there."""
    record = bake_settings(scene).baked.get(str(agent_id))
    return record if record and in_scene(scene, record.rig) else None


@dataclass(eq=False)
class Casting:
    """Makes the players of one bake. New objects wait in the collection `wings`."""

    scene: bpy.types.Scene
    wings: Any
    unit_scale: float
    _last: dict[Key, Any] = field(init=False)

    def __post_init__(self) -> None:
        self._last = {key_of(obj): obj for obj in made(self.scene, *HUMAN)}

    def built_in(self, member: Member, look: Look) -> Player:
        """The last bake's human if it still looks right, or a new one."""
        digest = look.digest(self.unit_scale)
        last: list[Any] = [self._last.get(Key(member.agent.id, role)) for role in _ROLES]
        own = [obj for obj in last if obj and obj.get(LOOK, "").startswith(digest)]
        # The mark ends in the number of objects, so that one which was deleted is missed.
        mark = f"{digest} {len(own)}"
        is_whole = own and all(obj[LOOK] == mark and AS_MADE in obj for obj in own)
        if is_whole and _plays_as_made(own[0]) and all(part.parent for part in own[1:]):
            return Player(own[0], own[1:], look=mark)
        built = build_look(member.agent.name, look, self.wings, self.unit_scale)
        rig, *parts = built
        rig.name = f"{member.agent.name} Rig"
        mark = f"{digest} {1 + len(parts)}"
        for obj, role in zip((rig, *parts), _ROLES, strict=False):
            obj[LOOK] = mark
            give_role(obj, role, member)
            record_made(obj, built[obj])
        for obj, old in zip((rig, *parts), last, strict=False):
            if old:
                _anticipate(obj, old)
        if last[0]:
            rig.scale = last[0].scale  # the steps are fitted to it
        return Player(rig, parts, look=mark)

    def copy(self, member: Member, player: Player, originals: list[Any]) -> Player:
        """Take in a new copy of a character, whose parts are copies of `originals`."""
        for number, obj in enumerate((player.rig, *player.parts)):
            original = obj.get(ORIGINAL) or (player.character, *originals)[number]
            for owner in filter(None, (obj, getattr(obj.data, "shape_keys", None))):
                if BAKED in owner:
                    owner.pop(SHELVED, None)
            give_role(obj, "Part" if number else "Rig", member, original)
        for obj in (player.rig, *player.parts):
            record_made(obj)
            if last := self._last.get(key_of(obj)):
                _anticipate(obj, last)
        return player


def _plays_as_made(rig: Any) -> bool:
    """Keys that were worked out on it would otherwise undo the artist's offset, or lack a bone."""
    offsets = (rig.parent, *rig.delta_location, *rig.delta_rotation_euler)
    rest = {path for path in as_made(rig.data) if path.startswith("rest[")}
    return not any(offsets) and rest <= {f'rest["{bone.name}"]' for bone in rig.data.bones}


def _anticipate(fresh: Any, last: Any) -> None:
    """Give it the artist's settings that its keys depend on, as those go on the last bake's."""
    base, pairs = as_made(last), [(fresh, last)]
    for name in ("hide_render", "hide_viewport"):
        if (hidden := value_before(last, name)) != base.get(name, False):
            setattr(fresh, name, hidden)
    if fresh.pose and last.pose:
        pairs += [
            (b, last.pose.bones[b.name]) for b in fresh.pose.bones if b.name in last.pose.bones
        ]
    for new, old in pairs:
        default = old.bl_rna.properties["rotation_mode"].default
        if old.rotation_mode != base.get(old.path_from_id("rotation_mode"), default):
            new.rotation_mode = old.rotation_mode


def give_back(obj: Any) -> None:
    """Take the bake off one of the author's objects."""
    uncover(obj)
    if key := getattr(obj.data, "shape_keys", None):
        uncover(key)


def members_shown_by(scene: bpy.types.Scene, objects: Iterable[Object]) -> list[Member]:
    """The agents that these objects mark, or are part of the baked body of."""
    picked = set()
    for obj in objects:
        picked |= {obj, obj.find_armature(), obj.parent}
    baked = {record.name for record in bake_settings(scene).baked if record.rig in picked - {None}}
    return [m for m in members(scene) if m.source in picked or str(m.agent.id) in baked]
