"""The bake: work out every agent's curves first, then change the scene in one step."""

import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.actions.action import Action
from ....core.actions.registry import verb_named
from ....core.behaviour.gestures.steps import as_simulated
from ....core.cast.look import Look
from ....core.motion.animate import animate, batch_size
from ....core.motion.heights import heights_under
from ....core.motion.live.performance import performance_of
from ....core.motion.performer import Animation, Performer
from ....core.motion.rigs.fitting import Fit, fit_rig
from ....core.motion.rigs.rig import Rig
from ....core.motion.skeleton import JOINTS
from ....core.problems import AuthoringError
from ....core.take import Take
from ....core.world.tracks import Tracks
from ...base.arguments import one_of
from ...base.datablocks.aside import Report, unshelve
from ...base.datablocks.replacing import discard
from ...base.keyframes.layering import cover
from ...base.properties import settings_of
from ...base.stamps import BAKED
from ...base.units import require_unit_scale, take_timeline
from ...base.versions import claim
from ..agents.roster import Member
from ..cast import players as cast
from ..cast.characters import can_play, copied_player, read_character
from ..cast.clips import ClipLibrary
from ..cast.cues import ReadCue, describe, read_cues
from ..cast.performance import Performance, bench, perform, performer_of
from ..cast.players import Player
from ..cast.props import Carrying, carrying, prop_curves
from ..feature import PropRoutine, features
from ..human.building import look_of
from ..instances.crowd import CrowdBake
from ..instances.inheriting import inherit_from_crowds
from ..instances.looks import as_instanced
from ..instances.records import (
    crowds_in,
    forget_crowds,
    instanced_ids,
    refresh_crowds,
    retire_crowds,
)
from ..instances.settings import Edit, edits_of, instance_settings
from ..instances.ways import fitted_ways
from ..keeping.ledger import HUMAN, key_of, made
from ..keeping.renewing import renewed, retire
from ..keeping.work import tidy_collections
from ..rigs.armatures import fit_character, read_rig
from ..rigs.channels import Keyer
from ..rigs.settings import METHODS, bake_settings
from ..runs.late_gestures import fitted_take, keep_steps
from ..runs.takes import readable_take
from ..scenery.reading import read_scenery
from .choosing import choose, divide
from .find_bake import recall_bake

_SAMPLE_RATE = 47  # a second, at least: a run's knees need it
_MOST_MISSES = 20  # that are told of, as a crowd may have thousands


class Baked(NamedTuple):
    rigs: dict[str, bpy.types.Object]  # by agent's name
    instances: int  # how many agents
    keys: int
    notes: list[str]  # what could not be done, and why


class _Role(NamedTuple):
    """One agent, ready to be posed."""

    member: Member
    player: Player
    fit: Fit
    performer: Performer
    routines: list[PropRoutine]


class Bake:
    """Run `rehearse` to its end and then `finish`, or call `abandon`, which leaves no trace."""

    def __init__(
        self,
        context: Any,
        take: Take,
        agents: Iterable[Any] | None = None,
        method: str | None = None,
        ids: Collection[int] | None = None,
    ) -> None:
        """With `ids`, only those agents get rigs anew, and the crowd bakes stay as they are."""
        self.context, self.scene, self.take = context, context.scene, take
        claim(self.scene)
        if context.mode == "EDIT_ARMATURE":
            raise AuthoringError("An armature is in Edit Mode. Leave it, then bake.")
        require_unit_scale(self.scene, take)
        recall_bake(self.scene)
        self.timeline = now = take_timeline(self.scene, take)
        self.frame_count = max(1, round(take.seconds * now.fps))
        per_frame = math.ceil(_SAMPLE_RATE / now.fps)
        frames = self.timeline.frame_start + np.arange(self.frame_count * per_frame + 1) / per_frame
        tolerance = bake_settings(self.scene).tolerance
        self.keyer = Keyer(frames, per_frame, tolerance, take.tracks.origin, now.unit_scale)
        self._fitted = fitted_take(context, take)
        take = self._fitted.shown
        self.notes = [self._missed(*miss) for miss in self._fitted.misses][:_MOST_MISSES]
        method = one_of(method or bake_settings(self.scene).method, METHODS, "A bake's method")
        self.whole, self.amending = agents is None and ids is None, ids is not None
        self.edits = edits_of(self.scene)
        self.everyone, self.chosen, handlers = choose(self.scene, take, agents, ids, self.notes)
        self.rigged, self.instanced = divide(
            context, take, self.timeline, self.chosen, handlers, "RIGS" if ids else method
        )
        self._recorded, (self.take, bent, faults) = take, fitted_ways(context, take, self.edits)
        self.notes += faults.values()
        self._promoted = {c: m for c, m in self.instanced.items() if m.agent.id in bent}
        self.rigged |= self._promoted
        for id_ in (member.agent.id for member in self._promoted.values()):
            self.edits[id_] = self.edits[id_]._replace(promoted=True)
        self._crowd: CrowdBake | None = None
        self._performances: list[Performance] = []
        self._carried: dict[Any, list[Carrying]] = {}
        self._characters: dict[Any, tuple[Rig, list[Any]]] = {}
        self._wings: Any = None

    def rehearse(self) -> Iterator[float]:
        """Work everything out, yielding the share done. New objects wait outside the scene."""
        library = ClipLibrary(self.scene)
        self._wings = bpy.data.collections.new("IViHumans Wings")
        stages, work = [self._rehearse_rigs(library)], 2 * len(self.rigged)
        if self.instanced:
            self._crowd = CrowdBake(self.scene, self._recorded, self.timeline, self.instanced)
            stages.append(self._crowd.rehearse(library, self._cues(self.instanced)))
            work += self._crowd.work
        for done, _ in enumerate(chain(*stages)):
            yield done / work

    def _cues(self, members: dict[int, Member]) -> dict[int, list[ReadCue]]:
        return read_cues(self.scene, self.take, members)

    def _missed(self, action: Action, why: str) -> str:
        who, frame = self.take.names[action.agent], self.timeline.frame(action.at or 0.0)
        return f"Agent '{who}', {verb_named(action.verb).label} at frame {frame:.0f}: {why}."

    def _keep_steps(self) -> str:
        """If the stored take is the one that is baked, it gets the steps. Returns its id then."""
        scene, stored = self.scene, readable_take(self.scene)
        if stored is None or not _same(stored, self._fitted.take):
            return ""
        before, moved = settings_of(scene).take_id, set(keep_steps(scene, self._fitted.take))
        renew_bakes(scene, before, moved)
        return settings_of(scene).take_id

    def _rehearse_rigs(self, library: ClipLibrary) -> Iterator[None]:
        if not self.rigged:
            return
        take, keyer = self.take, self.keyer
        ground = heights_under(read_scenery(self.context).scenery, take.tracks)
        cues, leads = self._cues(self.rigged), self._leads()
        casting = cast.Casting(self.scene, self._wings, self.timeline.unit_scale)
        count, rate = len(keyer.frames), keyer.per_frame * self.timeline.fps
        tracks, columns, size = self._moved_tracks(), list(self.rigged), batch_size(count, rate)
        for first in range(0, len(columns), size):
            roles = {}
            for column in columns[first : first + size]:
                yield
                roles[column] = self._role(column, casting, leads, cues[column], library)
            performers = {column: role.performer for column, role in roles.items()}
            for column, motion in animate(tracks, performers, count, rate, ground).items():
                yield
                self._key(roles[column], motion, cues[column], leads)

    def _moved_tracks(self) -> Tracks:
        """With the whole ways of those whom the author has moved."""
        offsets = np.array(
            [self.edits.get(id_, Edit()).offset for id_ in self.take.ids], np.float32
        )
        tracks = self.take.tracks
        return (
            replace(tracks, root=tracks.root + offsets)
            if offsets[list(self.rigged)].any()
            else tracks
        )

    def _role(
        self,
        column: int,
        casting: cast.Casting,
        leads: dict[Any, int],
        cues: list[ReadCue],
        library: ClipLibrary,
    ) -> _Role:
        member, take = self.rigged[column], self.take
        edit, height = self.edits.get(member.agent.id, Edit()), take.heights[column]
        model, look = member, look_of(member.source, member.agent.id, height)
        if edit.promoted:
            model, look = as_instanced(self.scene, member, height)
        player, fit = self._player(casting, member, look, leads)
        performer = performer_of(model, fit, None if player.character else look, cues, library)
        routines = [each for f in features() if (each := f.routine(self.context, take, column))]
        live = performance_of(take.records, column)
        sources = (
            *performer.sources,
            *routines,
            *([live] if len(live.postures) + len(live.faces) else []),
        )
        performer = replace(performer, id=member.agent.id, height=height, sources=sources)
        return _Role(member, player, fit, performer, routines)

    def _key(
        self, role: _Role, motion: Animation, cues: list[ReadCue], leads: dict[Any, int]
    ) -> None:
        member, player = role.member, role.player
        performance = perform(self.keyer, member, player, role.fit, motion)
        self._performances.append(performance)
        if player.character and player.character not in leads:
            bench(self.scene, performance, self._characters[player.character][1])
        for routine in role.routines:
            performance.other_curves |= (held := routine.props(self.keyer, motion))
            performance.props += held
            self.notes += routine.notes(self.timeline)
        read: dict[Any, ReadCue] = {each.cue: each for each in cues}
        for hold in motion.holds:
            if hold.cue in read and (prop := read[hold.cue].prop):
                self._carried.setdefault(prop, []).append(
                    carrying(motion, hold, read[hold.cue].placed)
                )
                performance.props.append(prop)
        for cue, why in motion.misses:
            self.notes.append(f"{describe(member.agent.name, cue, self.timeline)}: {why}.")

    def _leads(self) -> dict[Any, int]:
        """For each character, the agent that plays the armature itself. Others play copies.

        A character that cannot play has none.
        """
        leads: dict[Any, int] = {}
        baking = {member.agent.id for member in self.chosen.values()}
        wants = {m.agent.id: bake_settings(m.source).rig for m in self.rigged.values()}
        for record in bake_settings(self.scene).baked:
            agent_id = int(record.name)
            stays = wants.get(agent_id) == record.rig if agent_id in baking else not self.whole
            if record.rig and record.rig == record.character and stays:
                leads[record.rig] = agent_id
        for row in bake_settings(self.scene).leads:
            if row.object and wants.get(int(row.name)) == row.object:
                leads.setdefault(row.object, int(row.name))
        # Whoever has a copy keeps it, as the author may have worked on that.
        copies = {key_of(obj)[::2] for obj in made(self.scene, "Rig")}
        for agent_id, character in wants.items():
            is_copy = (agent_id, character) in copies
            if not is_copy or all(c != character or (a, c) in copies for a, c in wants.items()):
                leads.setdefault(character, agent_id)
        playing = {record.rig for record in bake_settings(self.scene).baked}
        return {
            rig: agent_id
            for rig, agent_id in leads.items()
            if rig and (agent_id not in baking or can_play(self.scene, rig, rig in playing))
        }

    def _player(
        self, casting: cast.Casting, member: Member, look: Look, leads: dict[Any, int]
    ) -> tuple[Player, Fit]:
        scene, scale = self.scene, self.timeline.unit_scale
        settings = bake_settings(member.source)
        character = settings.rig
        if not character:
            player = casting.built_in(member, look)
            rig = read_rig(player.rig, player.parts)
            return player, fit_rig(rig, {joint: rig.index[joint] for joint in JOINTS}, scale)
        if character not in self._characters:
            self._characters[character] = read_character(scene, member)
        rig, parts = self._characters[character]
        height = look.height if settings.match_height else None
        fit = fit_character(scene, character, rig, scale, height)
        if leads.get(character) == member.agent.id:
            return Player(character, parts, character), fit
        copy = copied_player(member, character, parts, self._wings)
        return casting.copy(member, copy, parts), fit

    def abandon(self) -> None:
        if self._crowd:
            self._crowd.abandon()
        if self._wings:
            discard(self._wings.objects)
            bpy.data.collections.remove(self._wings)
            self._wings = None

    def finish(self, set_range: bool = False) -> Baked:
        scene = self.scene
        carried = self._carried.items()
        curves = {obj: prop_curves(self.keyer, obj, held, self.take) for obj, held in carried}
        report, ids = Report(), [member.agent.id for member in self.chosen.values()]
        replaced = set(map(str, ids))
        crowds = [] if self.amending else forget_crowds(scene, None if self.whole else ids)
        _forget(scene, None if self.whole else replaced, self._performances)
        for each in self._performances:
            curves |= {each.player.rig: each.rig_curves, **each.other_curves}
        curves = self._enter(curves)
        # A new armature has no pose until it is evaluated, and curves on it would crash Blender.
        self.context.view_layer.update()

        take_id = self._keep_steps()
        for performance in self._performances:
            _remember(scene, performance, take_id)
        parts = [obj for rig, (_, own) in self._characters.items() for obj in (rig, *own)]
        characters = {*parts, *(getattr(obj.data, "shape_keys", None) for obj in parts)}
        for owner, own in curves.items():
            cover(owner, own, insist=owner in characters)
        if self._crowd:
            self.notes += self._crowd.finish(take_id, crowds)
        if not self.amending:
            retire_crowds(scene)
        for member in self._promoted.values():
            instance_settings(scene).edits[str(member.agent.id)].promoted = True
        refresh_crowds(scene)
        for feature in features():
            self.notes += feature.bake(self.context, self.take)
        playing = {o for each in self._performances for o in (each.player.rig, *each.player.parts)}
        inherit_from_crowds(scene, [*playing, *made(scene, "Video")])
        idle = [obj for obj in made(scene, *HUMAN) if obj not in playing]
        retire(scene, (o for o in idle if self.whole or str(key_of(o).agent) in replaced))
        tidy_collections(scene)

        self.notes += report.notes()
        _show_notes(scene, self.notes)
        last = self.timeline.frame_start + self.frame_count - 1
        scene.frame_end = last if set_range else max(last, scene.frame_end)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        keys = sum(len(curve.keys.frames) for own in curves.values() for curve in own)
        rigs = {each.member.agent.name: each.player.rig for each in self._performances}
        instances = len(self.instanced.keys() - self.rigged.keys())
        return Baked(rigs, instances, keys, self.notes)

    def _enter(self, curves: dict[Any, Any]) -> dict[Any, Any]:
        """Bring the players into the scene. Returns the curves by what then takes them."""
        fresh = list(self._wings.objects)
        with renewed(self.scene, fresh) as standing:
            for player in (each.player for each in self._performances):
                player.rig, *player.parts = (
                    standing.get(o, o) for o in (player.rig, *player.parts)
                )
                for obj in (player.rig, *player.parts):
                    unshelve(self.scene, obj)
            curves = {standing.get(owner, owner): own for owner, own in curves.items()}
            curves.pop(None, None)  # the shape keys of a face that the author has replaced
        bpy.data.collections.remove(self._wings)
        self._wings = None
        return curves

    def run(self, set_range: bool = False) -> Baked:
        try:
            for _ in self.rehearse():
                pass
            return self.finish(set_range)
        finally:
            self.abandon()


def _same(one: Take, other: Take) -> bool:
    return np.array_equal(as_simulated(one).tracks.root, as_simulated(other).tracks.root)


def renew_bakes(scene: bpy.types.Scene, before: str, changed: Collection[int]) -> None:
    """The take of that id has been revised. Bakes of all but the `changed` agents still hold."""
    rigs = (each for each in bake_settings(scene).baked if int(each.name) not in changed)
    unrigged = set(changed) - {int(each.name) for each in bake_settings(scene).baked}
    crowds = () if unrigged & set(instanced_ids(scene)) else crowds_in(scene)
    for record in (*rigs, *crowds):
        if record.take_id == before:
            record.take_id = settings_of(scene).take_id


def _borrowings(performance: Performance) -> list[Any]:
    """The author's own objects that take keys."""
    player = performance.player
    objects = {player.rig, *player.parts, *performance.props}
    return [obj for obj in objects if BAKED not in obj and not obj.library]


def _forget(scene: bpy.types.Scene, names: set[str] | None, new: list[Performance]) -> None:
    """Drop these agents' records, or all, and give back what the new bake does not borrow."""
    settings = bake_settings(scene)
    rows = [row for row, each in enumerate(settings.baked) if names is None or each.name in names]
    borrowed = {each.object for row in rows for each in settings.baked[row].borrowed}
    if names is None:
        borrowed |= {each.object for each in settings.strays}
        settings.strays.clear()
    for obj in borrowed - {obj for each in new for obj in _borrowings(each)} - {None}:
        cast.give_back(obj)
    for row in reversed(rows):
        settings.baked.remove(row)


def _remember(scene: bpy.types.Scene, performance: Performance, take_id: str) -> None:
    settings, player = bake_settings(scene), performance.player
    record = settings.baked.add()
    record.name, record.look = str(performance.member.agent.id), player.look
    record.rig, record.character, record.take_id = player.rig, player.character, take_id
    for obj in _borrowings(performance):
        record.borrowed.add().object = obj
    if player.rig == player.character:
        lead = next((r for r in settings.leads if r.object == player.rig), None)
        lead = lead or settings.leads.add()
        lead.name, lead.object = record.name, player.rig


def _show_notes(scene: bpy.types.Scene, notes: list[str]) -> None:
    shown = bake_settings(scene).notes
    shown.clear()
    for note in notes:
        shown.add().name = note


def bake(
    context: Any,
    take: Take,
    agents: Iterable[Any] | None = None,
    set_range: bool = False,
    method: str | None = None,
) -> Baked:
    """Bake every agent, or those of the objects `agents`, by the scene's method or by this one.

    The scene's frame range is lengthened to hold the take, and shortened to it if `set_range`.
    """
    return Bake(context, take, agents, method).run(set_range)


def remove_rig(scene: bpy.types.Scene, agent_id: int) -> list[str]:
    """Returns notes of what was set aside."""
    recall_bake(scene)
    report = Report()
    _forget(scene, {str(agent_id)}, [])
    retire(scene, (obj for obj in made(scene, *HUMAN, "Video") if key_of(obj).agent == agent_id))
    if notes := report.notes():
        _show_notes(scene, notes)
    return notes


def clear_bake(scene: bpy.types.Scene) -> list[str]:
    """Remove all that baking made, and give the author's characters and props back.

    What the author has worked on is set aside. Returns notes of that.
    """
    claim(scene)
    recall_bake(scene)
    report = Report()
    for feature in features():
        feature.clear_bake(scene)
    _forget(scene, None, [])
    forget_crowds(scene)
    retire(scene, made(scene))
    tidy_collections(scene)
    _show_notes(scene, notes := report.notes())
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    return notes
