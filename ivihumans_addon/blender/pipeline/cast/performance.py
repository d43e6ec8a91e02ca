"""One agent's part of a bake: from its tracks and settings to curves, changing nothing."""

from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np

from ....core.cast.look import Body, Carries, Look
from ....core.motion import rotations
from ....core.motion.cues import CARRYING, Cue
from ....core.motion.performer import Animation, Performer
from ....core.motion.pose import EYES
from ....core.motion.rigs.fitting import Fit
from ....core.motion.style import Mood, Style, style_of
from ...base.keyframes.curves import Curve, unrendered
from ...base.keyframes.layering import value_before
from ...base.objects import in_scene
from ..agents.roster import Member
from ..rigs.armatures import scale_of, unconstrained_matrix
from ..rigs.channels import OBJECT_GROUP, Keyer, face_curves, face_shapes, pose_curves
from ..rigs.settings import bake_settings
from ..rigs.visibility import in_render
from ..speech.lines import lines_of
from ..speech.settings import speech_settings
from .characters import is_carried, obey
from .clips import ClipLibrary
from .cues import ReadCue
from .motions.sources import motion_of
from .players import Player, record_of

_ALWAYS = {"start": -1e4, "duration": 1e9, "priority": -100}
_BAGS = {Carries.BACKPACK: 6.0, Carries.SHOULDER_BAG: 2.0}  # kilograms
_GIRTHS = (0.2, 0.27)  # metres, as in `Physique`, of an average and of a heavy person


@dataclass(eq=False)
class Performance:
    member: Member
    player: Player
    rig_curves: list[Curve]
    # For the parts, and their shape keys. An empty list takes an earlier bake's curves off.
    other_curves: dict[Any, list[Curve]] = field(default_factory=dict)
    props: list[Any] = field(default_factory=list)


def _style(agent_id: int, settings: Any, fit: Fit, look: Look | None) -> Style:
    mood = Mood[settings.mood], settings.mood_strength
    if look:
        style = style_of(agent_id, look.age, look.build, *mood, _BAGS.get(look.carries, 0.0))
    else:
        body = fit.physique  # A cartoon with stubby legs is wide for them, but not heavy.
        lifelike = body.gait_height > 0.8 * body.skeleton.height
        build = np.interp(body.girth / body.size, _GIRTHS, (0, 1)) * lifelike
        style = style_of(agent_id, settings.character_age, float(build), *mood)
    return replace(
        style,
        arm_swing=style.arm_swing * settings.arm_swing,
        sway=style.sway * settings.sway,
        stoop=style.stoop + settings.stoop,
    )


def performer_of(
    member: Member, fit: Fit, look: Look | None, cues: list[ReadCue], library: ClipLibrary
) -> Performer:
    settings, agent_id = bake_settings(member.source), member.agent.id
    style = _style(agent_id, settings, fit, look)
    plain = [each.cue for each in cues]
    if look and look.carries == Carries.PHONE:
        plain.append(Cue(CARRYING, side=1, **_ALWAYS))
    elif look and look.carries == Carries.BRIEFCASE:
        plain.append(Cue(CARRYING, side=0, weight=0.0, mass=5.0, **_ALWAYS))
    gestures = {
        each.cue.name: library.read(each.clip, member.source)
        for each in cues
        if each.cue.gesture.plays_clip
    }
    femininity = 0 if not look else 1 if look.body == Body.FEMININE else -1
    sources, sitting = motion_of(library, member.source, agent_id, style, femininity)
    lines = lines_of(member, plain)
    return Performer(
        agent_id,
        fit.physique,
        style,
        sources,
        tuple(dict.fromkeys((*plain, *lines))),
        gestures,
        sitting,
        EYES[0] in fit.bones,
        lines,
        speech_settings(member.source).beats,
        restlessness=settings.restlessness * settings.idle_life,
    )


def perform(
    keyer: Keyer, member: Member, player: Player, fit: Fit, motion: Animation
) -> Performance:
    rig, foreign = player.rig, player.character is not None
    turns = rotations.multiply(
        rotations.about(rotations.Z, motion.yaw), rotations.from_matrix(fit.axes)
    )
    hiding = keyer.visibility(motion.present)
    curves = keyer.placing(rig, motion.root, turns) + hiding
    if foreign:
        curves += keyer.unconstrained(rig.constraints, OBJECT_GROUP)
    growth = fit.scale / (scale_of(rig) * keyer.unit_scale)
    # A copy that the last bake scaled would otherwise stay at that size.
    last = record_of(bpy.context.scene, member.agent.id) if rig != player.character else None
    was_scaled = last and last.rig.delta_scale[:] != tuple(value_before(last.rig, "delta_scale"))
    if abs(growth - 1) > 1e-5 or (foreign and was_scaled):
        grown = growth * np.array(value_before(rig, "delta_scale"))
        curves += keyer.constants("delta_scale", OBJECT_GROUP, *grown)
    performance = Performance(
        member, player, curves + pose_curves(keyer, rig, fit, motion, foreign)
    )

    family = {rig, *player.parts}
    for part in (each for each in player.parts if not each.library):
        # What the author has hidden, such as a spare weapon, stays hidden.
        own = [curve for curve in hiding if not value_before(part, curve.path)]
        if not is_carried(part, family):
            inside = np.linalg.inv(unconstrained_matrix(rig)) @ unconstrained_matrix(part)
            positions = motion.root + rotations.rotate(turns, inside[:3, 3] * fit.scale)
            attitude = rotations.multiply(turns, rotations.from_matrix(inside[:3, :3]))
            own += keyer.placing(part, positions, attitude)
            if abs(growth - 1) > 1e-5:
                grown = growth * np.array(value_before(part, "delta_scale"))
                own += keyer.constants("delta_scale", OBJECT_GROUP, *grown)
        performance.other_curves[part] = own
        if face_shapes(part) and not part.data.library:
            performance.other_curves[part.data.shape_keys] = face_curves(keyer, part, motion)
    if foreign and rig != player.character:
        for owner, own in {rig: performance.rig_curves, **performance.other_curves}.items():
            obey(owner, own)
    return performance


def bench(scene: Any, performance: Performance, parts: list[Any]) -> None:
    """Keep a character that only its copies play for out of renders, if it is not already."""
    showing = in_render(scene, performance.player.character, parts)
    for part in parts if not showing.off else ():
        if part not in showing.spare and not part.library and in_scene(scene, part):
            performance.other_curves[part] = unrendered(scene.frame_start)
            performance.props.append(part)
