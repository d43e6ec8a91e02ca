"""The calls that give an agent a character and clips, bake, and find baked bones."""

import warnings
from collections.abc import Iterable
from typing import Any, Literal, TypedDict, Unpack

import bpy

from ....core.motion.skeleton import JOINTS
from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.arguments import assign, check_options
from ...base.keyframes.layering import open_fix_layer
from ...base.keywords import stores
from ...base.listing import Row, RowListing
from ...base.properties.rows import copy_settings
from ...base.versions import claim
from ..agents.finding import agent_named, require_agent
from ..cast.players import record_of
from ..instances.records import instanced_ids
from ..rigs.armatures import store_automatic_map, stored_map
from ..rigs.assigning import armature_of, assign_rig, mapped_bones
from ..rigs.clip_fields import CLIP_FIELDS
from ..rigs.settings import (
    BakeSettings,
    MotionSettings,
    StoredClip,
    bake_settings,
)
from ..runs.staleness_cache import compare_take
from ..runs.takes import readable_take, required_take
from . import baking

Object = bpy.types.Object


def _scene() -> Any:
    return bpy.context.scene


def _motion_settings(agent: Any) -> Any:
    require_agent(agent)
    claim(_scene())
    return bake_settings(agent)


@stores(MotionSettings)
def set_rig(agent: Object, rig: Object | None, match_height: bool = False) -> None:
    """Have a humanoid armature play an agent or a crowd. None brings back the built-in human."""
    assign_rig(_scene(), _motion_settings(agent), rig, match_height)


class GaitKeywords(TypedDict, total=False):
    mood: Literal[
        "NEUTRAL", "CHEERFUL", "CONFIDENT", "RELAXED", "TIRED", "SAD", "NERVOUS", "ANGRY", "MIXED"
    ]
    mood_strength: float
    character_age: int
    handrails: Literal["BY_AGE", "ALWAYS", "NEVER"]
    arm_swing: float
    sway: float
    stoop: float


@stores(MotionSettings)
def set_gait(agent: Object, **options: Unpack[GaitKeywords]) -> None:
    """Change how an agent or a crowd walks and stands. Bake again to see it."""
    settings = _motion_settings(agent)
    assign(settings, check_options(MotionSettings, "Agent", agent.name, options))


class IdleKeywords(TypedDict, total=False):
    idle_life: bool
    restlessness: float
    idle_poses: Iterable[str]


@stores(MotionSettings)
def set_idle_life(agent: Object, **options: Unpack[IdleKeywords]) -> None:
    """Limit or turn off what an agent or a crowd does unasked. Bake again to see it."""
    settings = _motion_settings(agent)
    assign(settings, check_options(MotionSettings, "Agent", agent.name, options))


def copy_motion(source: Object, agent: Object) -> None:
    """Give an agent another's character, style and clips."""
    copy_settings(_motion_settings(source), _motion_settings(agent), but=("cues", "active_cue"))


def map_bones(rig: Object, **bones: str | None) -> dict[str, str]:
    """Correct which bones of a `rig` play which joints, and return the whole map.

    `bones` are such as `left_foot="Foot.L"`. None leaves a joint out.
    """
    scene, armature = _scene(), armature_of(rig)
    for joint, name in bones.items():
        if joint not in JOINTS:
            raise AuthoringError(f"There is no joint {joint!r}. They are: {', '.join(JOINTS)}.")
        if name is not None and name not in armature.data.bones:
            raise AuthoringError(f"Armature '{armature.name}' has no bone {name!r}.")
    stored = stored_map(scene, armature) or store_automatic_map(scene, armature)
    for joint, name in bones.items():
        stored.joints[joint].bone = name or ""
    return {entry.name: entry.bone for entry in stored.joints if entry.bone}


@stores(StoredClip)
def add_clip(
    agent: Object,
    role: Literal["AUTO", "WALK", "RUN", "IDLE", "SIT"],
    action: bpy.types.Action | str,
    rig: Object | None = None,
) -> Row:
    """Put an action in an agent's own motion library. With "AUTO", its kinds are found."""
    return clips.append(
        _motion_settings(agent), "clips", {"role": role, "action": action, "rig": rig}
    )


def _clips(agent: Object) -> Any:
    """An agent's clips."""
    return bake_settings(require_agent(agent)).clips


clips = RowListing(
    find=_clips, noun="clip", add=add_clip, but=("agent",), fields=CLIP_FIELDS, active="active_clip"
)


def _record(agent: Object | str) -> Any:
    scene = _scene()
    found, name = agent_named(scene, agent), getattr(agent, "name", agent)
    if not (record := record_of(scene, found.id)):
        if found.id in instanced_ids(scene):
            raise AuthoringError(f"Agent '{name}' is an instance, with no rig. Promote it first.")
        raise AuthoringError(f"Agent '{name}' has not been baked. Bake first.")
    return record


def baked_rig(agent: Object | str) -> Object:
    """The armature that has an agent's keys. A member of a crowd is given by name."""
    return _record(agent).rig


def bone(agent: Object | str, name: str) -> bpy.types.PoseBone:
    """The pose bone of a baked agent that plays a joint, by a `name` such as "left_foot"."""
    record = _record(agent)
    if name not in JOINTS:
        raise AuthoringError(f"There is no joint {name!r}. They are: {', '.join(JOINTS)}.")
    own = mapped_bones(_scene(), record.character).get(name) if record.character else name
    if not own or own not in record.rig.pose.bones:
        raise AuthoringError(f"Armature '{record.rig.name}' has no bone for {name!r}.")
    return record.rig.pose.bones[own]


def add_fix_layer(agent: Object | str) -> None:
    """From now on, keys set on the agent's rig are combined with the bake, and outlast rebaking."""
    claim(bpy.context.scene)
    open_fix_layer(baked_rig(agent))


@stores(BakeSettings)
def bake(
    take: Take | None = None,
    agents: Iterable[Object] | None = None,
    method: Literal["AUTO", "RIGS", "INSTANCES"] | None = None,
) -> None:
    """Turn a take into keyframes or instances; for some `agents` alone if given.

    `method` is by default the panel's. What could not be done, such as a reach that falls short,
    is given as a warning, and so is a take that is out of date.
    """
    take = take or required_take(bpy.context.scene)
    if take is readable_take(bpy.context.scene) and (notice := compare_take(bpy.context)):
        warnings.warn(notice, stacklevel=2)
    chosen = None if agents is None else list(agents)
    for note in baking.bake(bpy.context, take, chosen, method=method).notes:
        warnings.warn(note, stacklevel=2)


def clear_bake() -> None:
    """Remove the bake. What the artist has worked on is set aside, and named in a warning."""

    for note in baking.clear_bake(bpy.context.scene):
        warnings.warn(note, stacklevel=2)
