"""An author's cues as the core's: frames to seconds, and objects to points."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy

from ....core.actions.posing import ShownCue, cues_of, verb_of
from ....core.actions.smart_objects.moved_things import handled_objects
from ....core.cast.generated.look import Carries
from ....core.motion.cues import Cue, Grip
from ....core.motion.skeleton import Part
from ....core.problems import AuthoringError
from ....core.take import Take, Timeline
from ...base.objects import in_scene
from ...base.timing import start_of
from ..agents.roster import Member
from ..human.building import look_of
from ..rigs.settings import AIMED, Act, bake_settings
from .targets import TARGETED, Targets

_HANDLING = {"REACH", "PICK_UP", "PUT_DOWN", "EAT", "DROP"}


@dataclass(frozen=True, eq=False)
class ReadCue:
    cue: Cue
    stored: Any  # for a cue from the take, none or its clip
    prop: Any  # the object that it takes hold of, if any


class ActionClip(NamedTuple):
    """What a stored cue would hold, for a clip that an action plays."""

    action: Any
    rig: Any = None


def describe(agent_name: str, cue: Cue, timeline: Timeline) -> str:
    return f"Agent '{agent_name}', {verb_of(cue).label} at frame {timeline.frame(cue.start):.0f}"


def props_in(scene: bpy.types.Scene, take: Take) -> list[tuple[int, Any]]:
    """Each column of the take that takes hold of an object, with that object."""
    props = [(given.agent, _prop(scene, take, given)) for given in cues_of(take)]
    return [(column, prop) for column, prop in props if prop]


def _prop(scene: bpy.types.Scene, take: Take, given: ShownCue) -> Any:
    holds = given.prop >= 0 and given.cue.gesture.grip == Grip.TAKES
    obj = scene.objects.get(handled_objects(take.records).get(given.prop, "")) if holds else None
    return obj if obj and not obj.library else None


def target_of(scene: bpy.types.Scene, stored: Any, agent_name: str, timeline: Timeline) -> Any:
    """The object that a stored cue is aimed at, if any. A cue that cannot be done is refused."""
    act = Act[stored.act]
    obj = stored.target if act in TARGETED and not stored.use_point else None
    what = describe(agent_name, Cue(act.gesture, start_of(stored, timeline), 0.0), timeline)
    if obj and not in_scene(scene, obj):
        raise AuthoringError(f"{what}: '{obj.name}' is not in the scene. Choose a target.")
    if act in AIMED and not obj and not stored.use_point:
        raise AuthoringError(f"{what} has no target. Choose one under Agents > Acting > Gestures.")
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
        self._targets = Targets(scene, take, timeline, self.columns)

    def read(self, cast: dict[int, Member]) -> dict[int, list[ReadCue]]:
        """By column of the take. Everyone's are read in order of time, as things change hands."""
        listed = [(c, s) for c, member in cast.items() for s in bake_settings(member.source).cues]
        cues: dict[int, list[ReadCue]] = {column: [] for column in cast}
        held: dict[tuple[int, str], Any] = {}
        for column, stored in sorted(listed, key=lambda pair: pair[1].frame):
            act, start = Act[stored.act], start_of(stored, self.timeline)
            obj = target_of(self.scene, stored, cast[column].agent.name, self.timeline)
            target, heading = self._targets.of(column, act, stored, obj, start)
            prop = None
            if act in (Act.PICK_UP, Act.CARRY) and obj and obj not in self.columns:
                prop = obj
            if act == Act.PICK_UP:
                held[column, stored.hand] = prop
            elif act == Act.PUT_DOWN and (thing := held.pop((column, stored.hand), None)):
                assert target is not None
                target = self._targets.set_down(thing, target)
            cue = Cue(
                act.gesture,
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
                clip = given.cue.gesture.plays_clip and bpy.data.actions.get(given.cue.name)
                if clip or not given.cue.gesture.plays_clip:
                    stored = ActionClip(clip) if clip else None
                    cue = self._in_free_hand(given.cue, given.agent, cast[given.agent])
                    cues[given.agent].append(ReadCue(cue, stored, prop))
        return cues

    def _in_free_hand(self, cue: Cue, column: int, member: Member) -> Cue:
        """A run does things with the right hand, in which some looks have a phone."""
        if cue.side == 0 or verb_of(cue).name not in _HANDLING or bake_settings(member.source).rig:
            return cue
        look = look_of(member.source, member.agent.id, self.take.heights[column])
        return replace(cue, side=0) if look.carries == Carries.PHONE else cue
