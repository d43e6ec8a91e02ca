"""A bake in two stages: rehearse every agent off stage, then put it all in the scene at once."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.body.animate import animate
from ...core.body.ground import ground_under
from ...core.body.rigs.fitting import Fit, fit_rig
from ...core.body.rigs.rig import Rig
from ...core.body.skeleton import JOINTS
from ...core.problems import AuthoringError
from ...core.take import Take
from ..agents import Member, members
from ..features import FEATURES
from ..human import look_of
from ..properties import settings_of
from ..render_view import BAKED
from ..takes import stored_take
from ..units import timeline
from ..versions import claim
from . import cast
from .armatures import fit_character, parts_of, read_rig
from .cast import Player, in_scene
from .channels import Keyer
from .clips import ClipLibrary
from .cues import CueReader, ReadCue, describe, props_in
from .layering import cover
from .performance import Performance, perform, performer_of
from .props import Carrying, carrying, prop_curves
from .settings import bake_settings

MOST_AGENTS = 500
MOST_AGENT_SECONDS = 30_000
_SAMPLE_RATE = 47  # a second, at least: a run's knees need it


class Baked(NamedTuple):
    rigs: dict[str, bpy.types.Object]  # by agent's name
    keys: int
    notes: list[str]  # what could not be done, and why


class Bake:
    """Run `rehearse` to its end and then `finish`, or call `abandon`, which leaves no trace."""

    def __init__(self, context: Any, take: Take, agents: Iterable[Any] | None = None) -> None:
        self.context, self.scene, self.take = context, context.scene, take
        claim(self.scene)
        if context.mode == "EDIT_ARMATURE":
            raise AuthoringError("An armature is in Edit Mode. Leave it, then bake.")
        now = timeline(self.scene)
        if now.unit_scale != take.timeline.unit_scale:
            raise AuthoringError(
                "The scene's unit scale has changed since the take. Simulate again."
            )
        self.timeline = replace(take.timeline, fps=now.fps)
        self.frame_count = max(1, round(take.seconds * now.fps))
        per_frame = math.ceil(_SAMPLE_RATE / now.fps)
        frames = self.timeline.frame_start + np.arange(self.frame_count * per_frame + 1) / per_frame
        tolerance = bake_settings(self.scene).tolerance
        self.keyer = Keyer(frames, per_frame, tolerance, take.tracks.origin, now.unit_scale)
        self.notes: list[str] = []
        self.everyone, self.chosen = self._choose(agents)
        self.whole = agents is None
        self._performances: list[Performance] = []
        self._carried: dict[Any, list[Carrying]] = {}
        self._characters: dict[Any, tuple[Rig, list[Any]]] = {}
        self._wings: Any = None

    def _choose(self, agents: Iterable[Any] | None) -> tuple[dict[int, Member], dict[int, Member]]:
        """By column of the take: the agents still in the scene, and those to bake."""
        columns = {id_: column for column, id_ in enumerate(self.take.ids)}
        present = members(self.scene)
        everyone = {columns[m.agent.id]: m for m in present if m.agent.id in columns}
        sources = {member.source for member in present}
        wanted = sources if agents is None else set(agents)
        for stranger in wanted - sources:
            raise AuthoringError(f"{getattr(stranger, 'name', stranger)!r} is not an agent here.")
        for name in sorted(obj.name for obj in wanted - {m.source for m in everyone.values()}):
            self.notes.append(f"Agent '{name}' is not in the take. Simulate again to include it.")
        # A thing's keys come from all who handle it, so they are baked together.
        handled = {
            source: {c.target for c in bake_settings(source).cues if c.act in ("PICK_UP", "CARRY")}
            - {None}
            for source in sources
        }
        for column, prop in props_in(self.scene, self.take):
            if column in everyone:
                handled[everyone[column].source].add(prop)
        while more := {
            other
            for things in [set().union(*(handled[source] for source in wanted))]
            for other in sources - wanted
            if handled[other] & things
        }:
            wanted = wanted | more
        chosen = {column: member for column, member in everyone.items() if member.source in wanted}
        if not chosen:
            raise AuthoringError(" ".join(self.notes[:1]) or "There is no agent to bake. Add one.")
        most = min(MOST_AGENTS, int(MOST_AGENT_SECONDS / max(self.take.seconds, 1)))
        if len(chosen) > most:
            raise AuthoringError(
                f"{len(chosen)} agents are too many to bake as armatures for "
                f"{self.take.seconds:g} s; {most} would fit. Select some and use Bake Selected."
            )
        return everyone, chosen

    def rehearse(self) -> Iterator[float]:
        """Work out every curve, yielding the share done. New objects wait outside the scene."""
        from ..scenery import read_scenery  # which imports this package

        scene, take, keyer = self.scene, self.take, self.keyer
        ground = ground_under(read_scenery(self.context).scenery, take.tracks)
        cues = CueReader(scene, take, self.timeline, self.everyone).read(self.chosen)
        library = ClipLibrary(scene)
        self._wings = bpy.data.collections.new("IViHumans Wings")
        leads = self._leads()
        for column, member in self.chosen.items():
            yield len(self._performances) / len(self.chosen)
            height = take.heights[column]
            player, fit = self._player(member, height, leads)
            look = None if player.character else look_of(member.source, member.agent.id, height)
            performer = performer_of(member, fit, look, cues[column], library)
            rate = keyer.per_frame * self.timeline.fps
            motion = animate(take.tracks, column, performer, len(keyer.frames), rate, ground)
            performance = perform(keyer, member, player, fit, motion)
            self._performances.append(performance)
            read: dict[Any, ReadCue] = {each.cue: each for each in cues[column]}
            for hold in motion.holds:
                if hold.cue in read and (prop := read[hold.cue].prop):
                    self._carried.setdefault(prop, []).append(carrying(motion, hold))
                    performance.props.append(prop)
            for cue, why in motion.misses:
                self.notes.append(f"{describe(member.agent.name, cue, self.timeline)}: {why}.")

    def _leads(self) -> dict[Any, int]:
        """For each character, the agent that plays the armature itself. Others play copies."""
        leads: dict[Any, int] = {}
        baking = {member.agent.id for member in self.chosen.values()}
        wants = {m.agent.id: bake_settings(m.source).rig for m in self.everyone.values()}
        for record in bake_settings(self.scene).baked:
            agent_id = int(record.name)
            stays = wants.get(agent_id) == record.rig if agent_id in baking else not self.whole
            if record.rig and record.rig == record.character and stays:
                leads[record.rig] = agent_id
        for member in self.chosen.values():
            leads.setdefault(wants[member.agent.id], member.agent.id)
        return leads

    def _player(self, member: Member, height: float, leads: dict[Any, int]) -> tuple[Player, Fit]:
        scene, scale = self.scene, self.timeline.unit_scale
        settings = bake_settings(member.source)
        character = settings.rig
        if not character:
            player = cast.built_in_player(scene, member, height, self._wings, scale)
            rig = read_rig(player.rig, player.parts)
            return player, fit_rig(rig, {joint: rig.index[joint] for joint in JOINTS}, scale)
        whose = f"Armature '{character.name}' of agent '{member.agent.name}'"
        if not in_scene(scene, character):
            raise AuthoringError(f"{whose} is not in the scene. Choose another, or clear it.")
        if character.library:
            raise AuthoringError(f"{whose} is linked. Use Object > Library Override > Make.")
        if character.data.pose_position == "REST":
            raise AuthoringError(f"{whose} is held in Rest Position. Switch it to Pose Position.")
        if character not in self._characters:
            parts = parts_of(character, scene.objects)
            self._characters[character] = read_rig(character, parts), parts
        rig, parts = self._characters[character]
        fit = fit_character(scene, character, rig, scale, height if settings.match_height else None)
        if leads[character] == member.agent.id:
            return Player(character, parts, character), fit
        return cast.copied_player(member, character, parts, self._wings), fit

    def abandon(self) -> None:
        if self._wings:
            cast.discard(self._wings.objects)
            bpy.data.collections.remove(self._wings)
            self._wings = None

    def finish(self, set_range: bool = False) -> Baked:
        scene, settings = self.scene, bake_settings(self.scene)
        curves = {obj: prop_curves(self.keyer, obj, held) for obj, held in self._carried.items()}
        baking = {str(each.member.agent.id): each for each in self._performances}
        for record in list(settings.baked):
            if self.whole or record.name in baking:
                _retire(scene, record, baking.get(record.name), self._performances)
        for index in reversed(range(len(settings.baked))):
            if self.whole or settings.baked[index].name in baking:
                settings.baked.remove(index)
        for obj in self._wings.objects:
            cast.bake_collection(scene).objects.link(obj)
        bpy.data.collections.remove(self._wings)
        self._wings = None
        # A new armature has no pose until it is evaluated, and curves on it would crash Blender.
        self.context.view_layer.update()

        stored = settings_of(scene).take and stored_take(scene)
        is_stored = stored is self.take or _same(stored, self.take)
        for name, performance in baking.items():
            player = performance.player
            curves |= {player.rig: performance.rig_curves, **performance.other_curves}
            record = settings.baked.add()
            record.name, record.look = name, player.look
            record.rig, record.character = player.rig, player.character
            record.take_id = settings_of(scene).take_id if is_stored else ""
            for obj in _borrowings(performance):
                record.borrowed.add().object = obj
        for owner, own in curves.items():
            cover(owner, own)
        for feature in FEATURES:
            self.notes += feature.bake(self.context, self.take)

        settings.notes.clear()
        for note in self.notes:
            settings.notes.add().name = note
        last = self.timeline.frame_start + self.frame_count - 1
        scene.frame_end = last if set_range else max(last, scene.frame_end)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        keys = sum(len(curve.keys.frames) for own in curves.values() for curve in own)
        rigs = {each.member.agent.name: each.player.rig for each in self._performances}
        return Baked(rigs, keys, self.notes)


def _same(stored: Take | None, take: Take) -> bool:
    return stored is not None and np.array_equal(stored.tracks.root, take.tracks.root)


def _borrowings(performance: Performance) -> list[Any]:
    """The author's own objects that take keys."""
    player = performance.player
    objects = {player.rig, *player.parts, *performance.props}
    return [obj for obj in objects if BAKED not in obj and not obj.library]


def _retire(
    scene: bpy.types.Scene, record: Any, successor: Performance | None, all_new: list[Performance]
) -> None:
    """Clear away what an agent's last bake made, except what the new one goes on using."""
    if record.borrowed:
        kept = {obj for each in all_new for obj in _borrowings(each)}
        for obj in {each.object for each in record.borrowed} - kept - {None}:
            cast.give_back(obj)
    old, player = record.rig, successor and successor.player
    if not old or BAKED not in old or (player and player.rig == old):
        return
    if (
        player
        and BAKED in player.rig
        and player.character == record.character
        and in_scene(scene, old)
    ):
        cast.recast(old, player)
    else:
        cast.discard([old, *cast.own_parts(old)])


def bake(
    context: Any, take: Take, agents: Iterable[Any] | None = None, set_range: bool = False
) -> Baked:
    """Key the take on every agent, or on those of the objects `agents`.

    The scene's frame range is lengthened to hold the take, and shortened to it if `set_range`.
    """
    job = Bake(context, take, agents)
    try:
        for _ in job.rehearse():
            pass
        return job.finish(set_range)
    finally:
        job.abandon()


def clear_bake(scene: bpy.types.Scene) -> None:
    """Remove all that baking made, and give the author's characters and props back."""
    settings = bake_settings(scene)
    for feature in FEATURES:
        feature.clear_bake(scene)
    for record in settings.baked:
        _retire(scene, record, None, [])
    settings.baked.clear()
    settings.notes.clear()
    collection = cast.bake_collection(scene, create=False)
    if collection and not collection.all_objects and not collection.children:
        bpy.data.collections.remove(collection)
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
