"""Editing one agent's path in the active take."""

import warnings
from collections.abc import Sequence
from typing import Any

import bpy

from ....core.behaviour.directing.dragging import Bend, PathDrag
from ....core.behaviour.directing.retiming import Warp, retimed, warp_of
from ....core.behaviour.gestures.steps import as_simulated
from ....core.motion.cues import Cue, Gesture
from ....core.problems import AuthoringError
from ....core.take import Take
from ...base.arguments import check_ranges, finite
from ...base.keywords import stores
from ...base.properties import settings_of
from ...base.units import require_unit_scale, take_timeline
from ..agents.finding import Who, member_of
from ..agents.roster import Member
from ..bake.baking import Bake
from ..bake.records import renew_bakes
from ..cast.players import record_of
from ..gestures.rows import Listed
from ..ground.building import fixed_surface
from ..instances.records import is_baked
from ..rigs.settings import bake_settings
from ..runs.directing_settings import SceneDirecting
from ..runs.late_gestures import fitted_take, keep_steps
from ..runs.run import require_idle
from ..runs.takes import required_take, revise_take
from .finding import column_of
from .gesture_times import move_gesture


class PathEdit:
    """One agent of the active take. Times are seconds, and points the world's metres."""

    def __init__(self, scene: bpy.types.Scene, member: Member) -> None:
        require_idle()
        self.member, self.take = member, as_simulated(required_take(scene))
        self.column = column_of(self.take, member)
        self.timeline = take_timeline(scene, self.take)
        require_unit_scale(scene, self.take)

    def time_of(self, frame: float) -> float:
        clock = self.timeline
        time = clock.time(float(finite(frame, (), "A frame")))
        if not 0 <= time <= self.take.seconds:
            last = clock.frame(self.take.seconds)
            raise AuthoringError(
                f"Frame {frame:g} is outside the take, which is from {clock.frame_start} to "
                f"{last:.0f}."
            )
        return time

    def _authored_cues(self) -> list[Cue]:
        source, clock = self.member.source, self.timeline
        rows = (Listed(source, stored) for stored in bake_settings(source).cues)
        return [Cue(r.verb.gesture or Gesture(), r.start(clock), r.seconds(clock)) for r in rows]

    def take_hold(self, context: Any, time: float) -> PathDrag:
        surface = fixed_surface(context)
        return PathDrag(self.take, self.column, time, surface, self._authored_cues())

    def keep_bend(self, context: Any, drag: PathDrag, bend: Bend) -> list[str]:
        return self._keep(context, drag.bent_take(bend))

    def keep_warp(self, context: Any, warp: Warp) -> list[str]:
        # A crowd's gestures are everyone's.
        alone = settings_of(self.member.source).kind == "AGENT"
        cues = [warp.cue(cue) for cue in self._authored_cues()] if alone else []
        return self._keep(context, retimed(self.take, self.column, warp), cues)

    def _keep(self, context: Any, take: Take, cues: Sequence[Cue] = ()) -> list[str]:
        """Store it, and bake the agent again if it was baked. Returns that bake's notes."""
        scene, (agent, source, *_) = context.scene, self.member
        was_baked, before = is_baked(scene, agent.id), settings_of(scene).take_id
        revise_take(scene, take)
        for row, cue in enumerate(cues):
            move_gesture(scene, source, row, self.timeline.frame(cue.start), cue.duration)
        keep_steps(scene, fitted_take(context, take).take)
        renew_bakes(scene, before, {agent.id})
        if not was_baked:
            return []
        rig = record_of(scene, agent.id)
        job = Bake(context, take, ids={agent.id}) if rig else Bake(context, take, [source])
        return job.run().notes


def _edited(notes: list[str]) -> Take:
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return required_take(bpy.context.scene)


def drag_path(agent: Who, frame: float, to: Any, falloff: float = 3.0) -> Take:
    """Bend its path in the active take so that it is over the point `to` at this frame.

    `falloff` is the metres of path that follow, each way. A baked agent is baked again.
    """
    context = bpy.context
    check_ranges(SceneDirecting, "The drag", falloff=falloff)
    edit = PathEdit(context.scene, member_of(context.scene, agent))
    point = finite(to, (3,), "The point to drag to") * edit.timeline.unit_scale
    drag = edit.take_hold(context, edit.time_of(frame))
    bend = drag.bend((point - drag.points[drag.row])[:2], falloff)
    return _edited(edit.keep_bend(context, drag, bend))


@stores(SceneDirecting, falloff="time_falloff")
def retime_path(
    agent: Who, frame: float, to_frame: float, falloff: float = 4.0, ripple: bool = False
) -> Take:
    """Have it be at `to_frame` where it was at `frame`, in the active take.

    Its pace changes for `falloff` seconds each way. With `ripple`, what follows is shifted too.
    """
    scene = bpy.context.scene
    check_ranges(SceneDirecting, "The retiming", time_falloff=falloff)
    edit = PathEdit(scene, member_of(scene, agent))
    warp = warp_of(edit.take, edit.time_of(frame), edit.time_of(to_frame), falloff, ripple)
    return _edited(edit.keep_warp(bpy.context, warp))
