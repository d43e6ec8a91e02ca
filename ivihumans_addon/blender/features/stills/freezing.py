"""Freeze: posed people in place of the baked ones, as they are at the current frame."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.look import Detail, Look
from ....core.geometry import ahead, length
from ....core.motion.performer import Performer
from ....core.motion.rigs.fitting import Fit
from ....core.problems import AuthoringError
from ....core.stills.moment import RATE, Moment
from ....core.world.bodies import FEET_AHEAD, Posture
from ...base.datablocks.aside import bake_collection
from ...base.progress import finished
from ...base.stamps import FROZEN, put
from ...base.units import take_time
from ...base.versions import claim
from ...pipeline.agents.look_settings import look_settings
from ...pipeline.agents.roster import Member
from ...pipeline.bake.baking import Bake
from ...pipeline.bake.outdated import outdated_bake
from ...pipeline.bake.plan import BakePlan
from ...pipeline.bake.posing import Poser
from ...pipeline.cast.clips import ClipLibrary
from ...pipeline.cast.performance import Performance
from ...pipeline.cast.players import Player
from ...pipeline.cast.providers import Provider
from ...pipeline.instances.records import has_bake, instanced_ids
from ...pipeline.instances.settings import Edit
from ...pipeline.rigs.armatures import parts_of
from ...pipeline.rigs.settings import bake_settings
from ...pipeline.runs.takes import required_take
from ...pipeline.scenery.camera import camera_view
from .bodies import StillBody, body_of
from .people import MOMENT, making, new_person, show
from .settings import MOST_AT_ONCE, still_settings, stills_settings

_LIGHT_FROM = 25.0  # metres from the lens
_RAYS = tuple(
    f"visible_{ray}"
    for ray in ("camera", "diffuse", "glossy", "transmission", "volume_scatter", "shadow")
)


def freezing(context: Any) -> Generator[float, None, list[Any]]:
    """The bake stays, hidden, and goes on holding chairs, doors and what is carried."""
    scene, take = context.scene, required_take(context.scene)
    time = take_time(scene, take)
    if not 0 <= time <= take.seconds:
        raise AuthoringError(f"Frame {scene.frame_current} is outside the take. Go to one within.")
    plan, row = BakePlan(context, take), int(take.tracks.rows(np.array(time)))
    shown = {
        column: member
        for column, member in plan.everyone.items()
        if take.tracks.posture[row, column] != Posture.ABSENT
        and not plan.edits.get(member.agent.id, Edit()).hidden
    }
    if not 0 < len(shown) <= MOST_AT_ONCE:
        raise AuthoringError(
            f"{len(shown)} people are there at frame {scene.frame_current}. "
            f"From 1 to {MOST_AT_ONCE} can be frozen."
        )
    yield 0.0
    if outdated_bake(scene) or not has_bake(scene):
        baking = Bake(context, take)
        try:
            yield from (share / 2 for share in baking.rehearse())
            baking.finish()
        finally:
            baking.abandon()
    home = bpy.data.collections.new(f"Frozen at {scene.frame_current}")
    try:
        made = yield from _freeze(context, plan, shown, time, home)
    except BaseException:
        bpy.data.collections.remove(home)
        raise
    thaw(scene)
    _veil(scene)
    stills_settings(scene).frozen = True
    home[FROZEN] = True
    scene.collection.children.link(home)
    return made


class _Bodies(Provider):
    """Makes no objects: a body waits here until its pose is known."""

    def __init__(self, context: Any, places: dict[int, Array]) -> None:
        self._scene, self._view, self._places = context.scene, camera_view(context), places
        self.waiting: dict[int, tuple[StillBody, Look]] = {}

    def player(self, member: Member, look: Look) -> tuple[Player, Fit]:
        id_ = member.agent.id
        if self._view and length(self._places[id_] - self._view[0]) > _LIGHT_FROM:
            look = replace(look, detail=Detail.LIGHT)
        self.waiting[id_] = (body := body_of(self._scene, member, look)), look
        return Player(None, [], member.character), body.fit

    def finish(self, performance: Performance) -> None:
        pass


def _freeze(
    context: Any, plan: BakePlan, shown: dict[int, Member], time: float, home: Any
) -> Generator[float, None, list[Any]]:
    scene, tracks = context.scene, plan.take.tracks
    places = tracks.root[int(tracks.rows(np.array(time)))] + tracks.origin
    bodies = _Bodies(context, {m.agent.id: places[column] for column, m in shown.items()})
    for id_ in set(instanced_ids(scene)) - {int(each.name) for each in bake_settings(scene).baked}:
        plan.edits[id_] = plan.edits.get(id_, Edit())._replace(promoted=True)  # to look the same
    with making() as made:
        poser = Poser(plan, shown, lambda _: bodies, ClipLibrary(scene))
        for posed in poser.posed(2, RATE, time, at_once=8):
            yield 0.5 + len(made) / len(shown) / 2
            if posed is None:
                continue
            role, motion = posed
            member, (body, look) = role.member, bodies.waiting.pop(role.member.agent.id)
            moment, heading = Moment.of(role.performer, motion), float(motion.yaw[0]) - np.pi / 2
            if role.bag and not any(model is role.bag.loose.model for model, *_ in moment.props):
                body = body_of(scene, member, look := replace(look, carries=role.look.carries))
            stance, name = _stance(role.performer, moment, time), f"{member.agent.name} Posed"
            back = FEET_AHEAD * look.height * (stance == "SEATED")
            place = motion.root[0] + tracks.origin - back * ahead(heading)
            made.append(obj := new_person(scene, name, place, heading, member.source, home))
            own, moment = still_settings(obj), moment.ahead_by(back)
            own.person, own.height, own.stance = str(member.agent.id), look.height, stance
            own.character, obj[FROZEN] = member.character, True
            own.as_instance = plan.edits.get(member.agent.id, Edit()).promoted
            look_settings(obj).detail = look.detail.name
            if not moment.props:  # Another body would not hold them, and so is posed anew.
                put(obj, MOMENT, moment.to_bytes())
            show(scene, obj, member, body, moment, look)
    return made


def _stance(performer: Performer, moment: Moment, time: float) -> str:
    if any(cue.gesture.seats and cue.start < time < cue.end for cue in performer.cues):
        return "SEATED"
    speed = length(moment.root[1]) * RATE
    return "RUNNING" if speed > 2.2 else "WALKING" if speed > 0.3 else "STANDING"


def _veil(scene: Any) -> None:
    """The bake keys the visibility of the author's own characters, so they lose their rays."""
    _show(bake_collection(scene, create=False), False)
    leads = (each.rig for each in bake_settings(scene).baked if each.rig == each.character)
    for obj in (part for rig in leads if rig for part in (rig, *parts_of(rig, scene.objects))):
        row, rays = stills_settings(scene).veiled.add(), [r for r in _RAYS if getattr(obj, r)]
        row.object, row.name = obj, " ".join([*rays, *["viewport"] * obj.visible_get()])
        for ray in rays:
            setattr(obj, ray, False)
        if obj.visible_get():
            obj.hide_set(True)


def _show(collection: Any, shown: bool) -> None:
    if collection:
        collection.hide_viewport = collection.hide_render = not shown


def frozen_collections(scene: bpy.types.Scene) -> list[Any]:
    """Those that show."""
    every = scene.collection.children_recursive
    return [each for each in every if each.get(FROZEN) and not each.library]


def thaw(scene: Any) -> None:
    for collection in frozen_collections(scene):
        collection[FROZEN] = False
        _show(collection, False)
    if (usual := stills_settings(scene)).frozen:
        _show(bake_collection(scene, create=False), True)
        usual.frozen = False
    for row in (row for row in usual.veiled if row.object):
        for ray in set(_RAYS) & set(row.name.split()):
            setattr(row.object, ray, True)
        if "viewport" in row.name and row.object.name in bpy.context.view_layer.objects:
            row.object.hide_set(False)
    usual.veiled.clear()


def freeze() -> list[bpy.types.Object]:
    """Turn everyone at the current frame of the take into posed people, and return them.

    It bakes first, if need be, and then hides the baked people.
    """
    return finished(freezing(bpy.context))


def unfreeze() -> None:
    """Show the baked people again. The frozen ones stay in the file, in a hidden collection."""
    claim(bpy.context.scene)
    thaw(bpy.context.scene)
