"""Checking a bake, by reading all that one would and making nothing."""

from typing import Any

import bpy

from ....core.problems import doubt, skipping
from ...base.units import unit_scale
from ..agents.look_settings import packs_of
from ..agents.people_packs import library_of
from ..agents.roster import Member, agent_objects, members
from ..bake.outdated import outdated_bake
from ..bake.plan import BakePlan
from ..cast.characters import read_character
from ..cast.clips import ClipLibrary
from ..cast.cues import ActionClip
from ..cast.motions.sources import analysis_of, library_in
from ..gestures.unseen import unseen_notice
from ..instances.crowd import CrowdBake
from ..rigs.armatures import fit_character
from ..rigs.settings import bake_settings
from ..runs.takes import stored_take
from ..smart_objects.settings import offering


def check_bake(context: Any) -> None:
    scene, library = context.scene, ClipLibrary(context.scene)
    everyone = members(scene)[::-1]
    for (source, character), member in {(m.source, m.character): m for m in everyone}.items():
        if character:
            with skipping(source):
                _check_character(scene, member)
        elif cast := bake_settings(source).cast:
            doubt(
                f"Cast '{cast.name}' of '{source.name}' has no characters, so built-in people "
                "stand in. Read its folder again, or choose another.",
                source,
            )
        elif packs := packs_of(source):
            with skipping(source):
                for path, reason in library_of(packs).left_out.items():
                    doubt(f"People do without '{path}'. {reason} Install its pack again.")
    for source in dict.fromkeys(member.source for member in everyone):
        _check_motion(scene, source, library)
    for agent in agent_objects(scene)[:1]:
        _check_actions(scene, agent, library)
    if take := stored_take(scene):
        if notice := outdated_bake(scene):
            doubt(notice)
        if notice := unseen_notice(scene, take):
            doubt(notice)
        bake = BakePlan(context, take)
        for note in bake.notes:
            doubt(note)
        if bake.instanced:
            CrowdBake(scene, take, bake.timeline, bake.instanced)


def _check_character(scene: bpy.types.Scene, member: Member) -> None:
    settings = bake_settings(member.source)
    character, (rig, parts) = member.character, read_character(scene, member)
    with skipping(character):
        height = member.agent.height if settings.match_height else None
        fit_character(scene, character, rig, unit_scale(scene), height)
    if not any(part.data for part in parts):
        doubt(
            f"Armature '{character.name}' has no mesh that renders, so nobody will show. "
            "Give it one, or choose another character.",
            character,
        )


def _check_motion(scene: bpy.types.Scene, agent: bpy.types.Object, library: ClipLibrary) -> None:
    for clip in bake_settings(agent).clips:
        with skipping(agent):
            analysis_of(library, clip, agent)
    with skipping(agent):
        library_in(library, agent)
    for cue in bake_settings(agent).cues:
        if cue.act == "CLIP":
            with skipping(agent):
                library.read(cue, agent)


def _check_actions(scene: bpy.types.Scene, agent: bpy.types.Object, library: ClipLibrary) -> None:
    """The clips that smart objects have agents play."""
    for obj in scene.objects:
        for action in (action for holder in offering(obj) for action in holder.actions):
            if action.motion == "CLIP" and action.clip:
                with skipping(obj):
                    library.read(ActionClip(action.clip), agent)
