"""Find the author's characters and aids, which are no part of the set."""

import bpy

from ...base.objects import in_scene
from ..agents.aid_settings import own_object, shares_in
from ..agents.roster import agent_objects
from ..rigs.armatures import parts_of
from ..rigs.clip_owners import likeliest_rig
from ..rigs.measures import characters_in
from ..rigs.settings import bake_settings


def character_objects(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The author's armatures that agents use or take clips from, with their meshes; and aids."""
    aids: set[bpy.types.Object] = set()
    rigs = {record.character for record in bake_settings(scene).baked}
    for agent in agent_objects(scene):
        for own in filter(None, (own_object(agent, kind) for kind in shares_in(agent))):
            aids |= {own, *own.children_recursive}
        settings = bake_settings(agent)
        clips = [stored for stored in (*settings.clips, *settings.cues) if stored.action]
        rigs |= {settings.rig, *(likeliest_rig(stored, settings.rig) for stored in clips)}
        if settings.cast:  # One that was read from a folder is in no scene.
            rigs |= {rig for rig in characters_in(settings.cast) if in_scene(scene, rig)}
    return aids | {obj for rig in rigs - {None} for obj in (rig, *parts_of(rig, scene.objects))}
