"""An author's cues as the core's: frames to seconds, and objects to points."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Array
from ...core.behaviour.affordances.placings import handled_objects
from ...core.behaviour.cue_log import GivenCue, cues_of
from ...core.body.cues import AIMED, REACHING, Act, Cue
from ...core.body.figure.look import Carries
from ...core.body.skeleton import Part
from ...core.geometry import unit
from ...core.problems import AuthoringError
from ...core.take import Take, Timeline
from ...core.world.bodies import EYE_LEVEL
from ...core.world.scenery import transformed
from ..agents.roster import Member
from ..human.building import look_of
from ..keyframes.layering import baked_action
from ..objects import in_scene
from ..restoring import frame_kept, go_to_frame
from ..scenery.animated import is_animated
from .props import resting_matrix
from .settings import ACTS, bake_settings

_HANDLING = REACHING | {Act.EAT, Act.DROP}
TARGETED = AIMED | {Act.SIT, Act.CARRY, Act.WAVE, Act.NOD}
_SAMPLES_A_SECOND = 8  # of a moving target
_SEAT_INSET, _TABLE_INSET = 0.22, 0.14  # metres from an edge


@dataclass(frozen=True, eq=False)
class ReadCue:
    cue: Cue
    stored: Any  # for a cue from the take, none or its clip
    prop: Any  # the object that it takes hold of, if any


class _Clip(NamedTuple):
    """What a stored cue would hold, for a clip that an action plays."""

    action: Any
    rig: Any = None


def describe(agent_name: str, cue: Cue, timeline: Timeline) -> str:
    act = {number: label for _, label, _, number in ACTS}.get(cue.act, cue.act.name.title())
    return f"Agent '{agent_name}', {act} at frame {timeline.frame(cue.start):.0f}"


def props_in(scene: bpy.types.Scene, take: Take) -> list[tuple[int, Any]]:
    """Each column of the take that takes hold of an object, with that object."""
    props = [(given.agent, _prop(scene, take, given)) for given in cues_of(take)]
    return [(column, prop) for column, prop in props if prop]


def _prop(scene: bpy.types.Scene, take: Take, given: GivenCue) -> Any:
    holds = given.prop >= 0 and given.cue.act == Act.PICK_UP
    obj = scene.objects.get(handled_objects(take.records).get(given.prop, "")) if holds else None
    return obj if obj and not obj.library else None


def target_of(scene: bpy.types.Scene, stored: Any, agent_name: str, timeline: Timeline) -> Any:
    """The object that a stored cue is aimed at, if any. A cue that cannot be done is refused."""
    act = Act[stored.act]
    obj = stored.target if act in TARGETED and not stored.use_point else None
    what = describe(agent_name, Cue(act, timeline.time(stored.frame), 0.0), timeline)
    if obj and not in_scene(scene, obj):
        raise AuthoringError(f"{what}: '{obj.name}' is not in the scene. Choose a target.")
    if act in AIMED and not obj and not stored.use_point:
        raise AuthoringError(f"{what} has no target. Choose one under Agents > Gestures.")
    if act in (Act.PICK_UP, Act.CARRY) and obj and obj.library:
        raise AuthoringError(f"{what}: '{obj.name}' is linked. Make an override of it.")
    return obj


class CueReader:
    """Points are in metres from the origin of the take's tracks."""

    def __init__(
        self, scene: bpy.types.Scene, take: Take, timeline: Timeline, cast: dict[int, Member]
    ) -> None:
        self.scene, self.take, self.timeline = scene, take, timeline
        self.columns = {member.source: column for column, member in cast.items()}
        self._set_down: dict[Any, Array] = {}  # where things have been moved to so far

    def read(self, cast: dict[int, Member]) -> dict[int, list[ReadCue]]:
        """By column of the take. Everyone's are read in order of time, as things change hands."""
        listed = [(c, s) for c, member in cast.items() for s in bake_settings(member.source).cues]
        cues: dict[int, list[ReadCue]] = {column: [] for column in cast}
        held: dict[tuple[int, str], Any] = {}
        for column, stored in sorted(listed, key=lambda pair: pair[1].frame):
            act, start = Act[stored.act], self.timeline.time(stored.frame)
            obj = target_of(self.scene, stored, cast[column].agent.name, self.timeline)
            target, heading = self._target(column, act, stored, obj, start)
            prop = None
            if act in (Act.PICK_UP, Act.CARRY) and obj and obj not in self.columns:
                prop = obj
            if act == Act.PICK_UP:
                held[column, stored.hand] = prop
            elif act == Act.PUT_DOWN and (thing := held.pop((column, stored.hand), None)):
                assert target is not None
                target = target + np.array([0, 0, np.ptp(self._corners(thing)[:, 2]) / 2])
                self._set_down[thing] = target[:1]
            cue = Cue(
                act,
                start,
                stored.duration,
                None if act == Act.CARRY else target,
                side=int(stored.hand == "RIGHT"),
                heading=heading,
                name=stored.path_from_id() if act == Act.CLIP else stored.expression,
                weight=stored.weight,
                priority=stored.priority,
                parts=frozenset(Part[name] for name in stored.parts),
            )
            cues[column].append(ReadCue(cue, stored, prop))
        for given in cues_of(self.take):
            if given.agent in cues:
                prop = _prop(self.scene, self.take, given)
                clip = given.cue.act == Act.CLIP and bpy.data.actions.get(given.cue.name)
                if clip or given.cue.act != Act.CLIP:
                    stored = _Clip(clip) if clip else None
                    cue = self._in_free_hand(given.cue, given.agent, cast[given.agent])
                    cues[given.agent].append(ReadCue(cue, stored, prop))
        return cues

    def _in_free_hand(self, cue: Cue, column: int, member: Member) -> Cue:
        """A run does things with the right hand, in which some looks have a phone."""
        if cue.side == 0 or cue.act not in _HANDLING or bake_settings(member.source).rig:
            return cue
        look = look_of(member.source, member.agent.id, self.take.heights[column])
        return replace(cue, side=0) if look.carries == Carries.PHONE else cue

    def _metres(self, points: Any) -> Array:
        return np.array(points, np.float64) * self.timeline.unit_scale - self.take.tracks.origin

    def _corners(self, obj: Any) -> Array:
        return self._metres(transformed(np.array(obj.bound_box), resting_matrix(obj)))

    def _target(
        self, column: int, act: Act, stored: Any, obj: Any, start: float
    ) -> tuple[Array | None, float | None]:
        tracks = self.take.tracks
        if not obj:
            given = stored.use_point and act in TARGETED
            return (self._metres([stored.point]) if given else None), None
        shown = min(stored.duration, max(self.take.seconds - start, 0))
        times = start + np.linspace(
            0, stored.duration, int(stored.duration * _SAMPLES_A_SECOND) + 2
        )
        if obj in self.columns:
            other = self.columns[obj]
            level = (EYE_LEVEL if act in (Act.LOOK, Act.WAVE, Act.NOD) else 0.72) * np.eye(3)[2]
            return tracks.sample(tracks.root[:, other], times) + level * self.take.heights[
                other
            ], None
        if obj in self._set_down:
            return self._set_down[obj], None
        agent = tracks.sample(tracks.root[:, column], np.array([start + shown / 2]))[0]
        if act == Act.SIT:
            return self._seat(obj, agent)
        if act == Act.PUT_DOWN:
            point = self._nearest_inside(obj, agent, _TABLE_INSET)
            return np.array([[*point[:2], self._corners(obj)[:, 2].max()]]), None
        if is_animated(obj) and not baked_action(obj):
            return self._followed(obj, times, start + shown), None
        return self._corners(obj).mean(axis=0, keepdims=True), None

    def _nearest_inside(self, obj: Any, point: Array, inset: float) -> Array:
        """The nearest point of the object's box that is `inset` from its sides."""
        corners = self._corners(obj)
        centre = corners.mean(axis=0)
        edges = corners[[4, 3, 1]] - corners[0]
        room = np.maximum(np.linalg.norm(edges, axis=1) / 2 - inset, 0)
        return centre + np.clip(unit(edges) @ (point - centre), -room, room) @ unit(edges)

    def _seat(self, obj: Any, agent: Array) -> tuple[Array, float | None]:
        """A seat faces away from its back. A marker faces along its X axis."""
        matrix, corners = resting_matrix(obj), self._corners(obj)
        if obj.type != "MESH" or not obj.data.vertices:
            return corners[:1], float(np.arctan2(matrix[1, 0], matrix[0, 0]))
        local = np.empty((len(obj.data.vertices), 3), np.float32)
        obj.data.vertices.foreach_get("co", local.ravel())
        points = self._metres(transformed(local, matrix))
        top, bottom = corners[:, 2].max(), corners[:, 2].min()
        back = points[points[:, 2] >= points[:, 2].max() - 0.15 * (top - bottom)]
        away = (corners.mean(axis=0) - (back.min(axis=0) + back.max(axis=0)) / 2) * (1, 1, 0)
        has_back = np.linalg.norm(away) > 0.08
        near = self._nearest_inside(obj, agent, _SEAT_INSET)
        towards = away if has_back else (agent - near) * (1, 1, 0)
        edges = unit(corners[[4, 3, 1]] - corners[0]) * (1, 1, 0)
        facing = max([*edges, *-edges], key=lambda edge: edge @ towards)
        point = self._nearest_inside(obj, agent + 100 * facing, _SEAT_INSET)
        point[2] = min(top, agent[2] + 0.46) if has_back else top
        return point[None], float(np.arctan2(facing[1], facing[0]))

    def _followed(self, obj: Any, times: Array, until: float) -> Array:
        scene, centre = self.scene, np.array(obj.bound_box).mean(axis=0)
        points = []
        with frame_kept(scene):
            for time in times[: np.searchsorted(times, until) + 1]:
                go_to_frame(scene, self.timeline.frame(time))
                points.append(transformed(centre, np.array(obj.matrix_world)))
        return self._metres(points + points[-1:] * (len(times) - len(points)))
