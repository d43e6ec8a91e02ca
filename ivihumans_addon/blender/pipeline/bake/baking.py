"""The bake: work out every agent's curves first, then change the scene in one step."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.actions.posing import verb_of
from ....core.behaviour.gestures.steps import as_simulated
from ....core.motion.performer import Animation
from ....core.take import Take
from ...base.datablocks.aside import Report, unshelve
from ...base.datablocks.replacing import discard
from ...base.keyframes.layering import cover
from ...base.properties import settings_of
from ...base.versions import claim
from ..agents.look_settings import packs_of
from ..agents.people_packs import damage_in, library_of
from ..cast import players as cast
from ..cast.bags import add_worn_bag
from ..cast.clips import ClipLibrary
from ..cast.cues import ReadCue, describe, read_cues
from ..cast.made_props import add_props
from ..cast.performance import Performance, perform
from ..cast.props import Carrying, carrying, prop_curves
from ..cast.providers import Providers
from ..feature import features
from ..instances.crowd import CrowdBake
from ..instances.inheriting import inherit_from_crowds
from ..instances.records import (
    forget_crowds,
    refresh_crowds,
    retire_crowds,
)
from ..instances.settings import instance_settings
from ..keeping.ledger import HUMAN, key_of, made
from ..keeping.renewing import renewed, retire
from ..keeping.work import tidy_collections
from ..runs.late_gestures import keep_steps
from ..runs.takes import readable_take
from .find_bake import recall_bake
from .outdated import note_baked
from .plan import BakePlan, require_bakeable
from .posing import Poser, Role
from .records import forget_bakes, remember_bake, renew_bakes, show_notes


class Baked(NamedTuple):
    rigs: dict[str, bpy.types.Object]  # by agent's name
    instances: int  # how many agents
    keys: int
    notes: list[str]  # what could not be done, and why


class Bake(BakePlan):
    """Run `rehearse` to its end and then `finish`, or call `abandon`, which leaves no trace."""

    def __init__(
        self,
        context: Any,
        take: Take,
        agents: Iterable[Any] | None = None,
        method: str | None = None,
        ids: Collection[int] | None = None,
    ) -> None:
        require_bakeable(context, take)
        take_in_bake(context.scene)
        super().__init__(context, take, agents, method, ids)
        self._crowd: CrowdBake | None = None
        self._performances: list[Performance] = []
        self._carried: dict[Any, list[Carrying]] = {}
        self._borrowed: list[Any] = []  # the characters, with their parts
        self._wings: Any = None

    def rehearse(self) -> Iterator[float]:
        """Work everything out, yielding the share done. New objects wait outside the scene."""
        library = ClipLibrary(self.scene)
        # Also if the last bake's people would serve: a video face is built after the scene changes.
        sources = {member.source for member in self.chosen.values() if not member.character}
        packs = sorted(set(map(packs_of, sources)) - {()})
        for names in packs:
            library_of(names)
        self._wings = bpy.data.collections.new("IViHumans Wings")
        stages, work = [self._rehearse_rigs(library)], 2 * len(self.rigged)
        if self.instanced:
            self._crowd = CrowdBake(self.scene, self._recorded, self.timeline, self.instanced)
            cues = read_cues(self.scene, self.take, self.instanced)
            stages.append(self._crowd.rehearse(library, cues))
            work += self._crowd.work
        for done, _ in enumerate(chain(*stages)):
            yield done / work
        self.notes += dict.fromkeys(note for names in packs for note in damage_in(names))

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
        casting = cast.Casting(self.scene, self._wings, self.timeline.unit_scale)
        providers = Providers(casting, self.rigged.values(), self.chosen.values(), self.whole)
        count, rate = len(self.keyer.frames), self.keyer.per_frame * self.timeline.fps
        for posed in Poser(self, self.rigged, providers.of, library).posed(count, rate):
            yield
            if posed:
                self._key(*posed)
        self._borrowed = providers.borrowed()

    def _key(self, role: Role, motion: Animation) -> None:
        member, player, cues = role.member, role.player, role.cues
        performance = perform(self.keyer, member, player, role.fit, motion)
        self._performances.append(performance)
        role.provider.finish(performance)
        add_props(self.keyer, performance, role.performer, motion, self._wings)
        if role.bag:
            add_worn_bag(self.keyer, performance, role.bag, motion, self._wings)
        for routine in role.routines:
            performance.other_curves |= (held := routine.props(self.keyer, motion))
            performance.props += held
            self.notes += routine.notes(self.timeline)
        read: dict[Any, ReadCue] = {each.cue: each for each in cues}
        for hold in motion.holds:
            if hold.cue in read and (prop := read[hold.cue].prop):
                self._carried.setdefault(prop, []).append(
                    carrying(motion, hold, read[hold.cue].handling)
                )
                performance.props.append(prop)
        for cue, why in motion.misses:
            self.notes.append(
                describe(member.agent.name, verb_of(cue), cue.start, self.timeline, why)
            )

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
        forget_bakes(scene, None if self.whole else replaced, self._performances)
        for each in self._performances:
            curves |= {each.player.rig: each.rig_curves, **each.other_curves}
        curves = self._enter(curves)
        # A new armature has no pose until it is evaluated, and curves on it would crash Blender.
        self.context.view_layer.update()

        take_id = self._keep_steps()
        for performance in self._performances:
            remember_bake(scene, performance, take_id)
        parts = self._borrowed
        characters = {*parts, *(getattr(obj.data, "shape_keys", None) for obj in parts)}
        for owner, own in curves.items():
            cover(owner, own, insist=owner in characters)
        if self._crowd:
            self.notes += self._crowd.finish(take_id, crowds)
        if not self.amending:
            retire_crowds(scene)
            note_baked(scene, (member.source for member in self.chosen.values()))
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
        show_notes(scene, self.notes)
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


def take_in_bake(scene: bpy.types.Scene) -> None:
    """Have the last bake as it was made, also one that is appended, older, or hidden."""
    for feature in features():
        feature.before_bake(scene)
    recall_bake(scene)


def _same(one: Take, other: Take) -> bool:
    return np.array_equal(as_simulated(one).tracks.root, as_simulated(other).tracks.root)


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
    forget_bakes(scene, {str(agent_id)}, [])
    retire(scene, (obj for obj in made(scene, *HUMAN, "Video") if key_of(obj).agent == agent_id))
    if notes := report.notes():
        show_notes(scene, notes)
    return notes


def clear_bake(scene: bpy.types.Scene) -> list[str]:
    """Remove all that baking made, and give the author's characters and props back.

    What the author has worked on is set aside. Returns notes of that.
    """
    claim(scene)
    take_in_bake(scene)
    report = Report()
    for feature in features():
        feature.clear_bake(scene)
    forget_bakes(scene, None, [])
    forget_crowds(scene)
    retire(scene, made(scene))
    tidy_collections(scene)
    show_notes(scene, notes := report.notes())
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    return notes
