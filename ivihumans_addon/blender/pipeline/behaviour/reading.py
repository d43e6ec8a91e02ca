"""Reading profiles' conduct and agents' scripts."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError, skipping
from ....core.world.conduct import Disposition, Need, Reaction, Script, Step
from ....core.world.scenario import Scenario
from ....core.world.scenery import transformed
from ....core.world.smart import Condition, Whose, plain
from ...base.objects import in_scene
from ...base.properties import settings_of
from ...base.properties.senses import sense_settings
from ...base.units import in_metres, position_of, timeline, unit_scale, world_matrix
from ..agents.roster import agent_objects, casts
from ..ground.places import read_key_locations
from ..scenery.reading import SetReading
from ..smart_objects.offers import Offers, read_condition, read_states, text_sets
from ..smart_objects.settings import behaviour_settings
from ..speech.lines import line_of
from .conduct_settings import EVENTS
from .object_settings import NEED_TARGET, TAKE_TARGET

_CURVE_STEP = 0.25  # metres between the points at which a curve is followed


def read_disposition(scene: bpy.types.Scene, name: str, speaker: Any) -> Disposition:
    """`speaker` is an agent of this profile, whose voice times what they call out."""
    if not (profile := sense_settings(scene).profiles.get(name)):
        return Disposition(name)
    stored, texts = profile.conduct, text_sets(scene)
    needs = (
        Need(plain(n.name), n.start[:], n.rise[:], n.pressing, n.content, n.feeling, n.explores)
        for n in stored.needs
        if n.name.strip()
    )
    goals = (read_condition(each, texts, Whose.AGENT) for each in stored.goals if each.name.strip())
    reactions = (_read_reaction(each, texts, speaker) for each in stored.reactions)
    same = ("top_speed", "patience", "roam", "collisions", "knows_set")
    return Disposition(
        name,
        tuple(needs),
        tuple(goals),
        tuple(each for each in reactions if each.trigger.name),
        "" if stored.idle == "ROUTE" else stored.idle,
        stored.pace[:],
        **{field: getattr(stored, field) for field in same},
    )


def _read_reaction(stored: Any, texts: set[str], speaker: Any) -> Reaction:
    trigger = read_condition(stored.trigger, texts, Whose.OBJECT)
    if stored.on == "EVENT":
        trigger = Condition(EVENTS[stored.event][2], whose=Whose.OBJECT)
    same = ("distance", "chance", "seconds", "keep", "speed", "again_after")
    numbers = {field: getattr(stored, field) for field in same}
    reaction = Reaction(stored.response, trigger, text=stored.behaviour, **numbers)
    if reaction.verb != "TELL":
        return reaction
    seconds = line_of(speaker, stored.text).seconds if stored.text.strip() else 0.0
    # Long enough for a slower voice, and for everyone near to have had a thought meanwhile.
    return replace(reaction, text=stored.text, seconds=max(1.2 * seconds, 1.0))


class Roles:
    """The agents of a scenario, by the objects that they come from."""

    def __init__(self, scene: bpy.types.Scene, scenario: Scenario) -> None:
        rows = {agent.id: row for row, agent in enumerate(scenario.agents)}
        found = ((c.source, [rows[n] for n in c.ids.tolist() if n in rows]) for c in casts(scene))
        self.rows: dict[Any, list[int]] = {obj: own for obj, own in found if own}
        self.first = len(scenario.scenery.things)

    def states(self) -> dict[tuple[int, str], float]:
        return {
            (self.first + row, name): value
            for obj, rows in self.rows.items()
            for name, value in read_states(obj).items()
            for row in rows
        }


def has_scripts(scene: bpy.types.Scene) -> bool:
    return any(behaviour_settings(obj).steps for obj in agent_objects(scene))


class ScriptReader:
    def __init__(self, context: Any, reading: SetReading, cast: Roles, offers: Offers) -> None:
        self._scene, self._offers = context.scene, offers
        self._cast, self._places = cast, read_key_locations(context.scene)
        self._subjects = {obj: cast.first + rows[0] for obj, rows in cast.rows.items()}
        things = reading.scenery.things
        for thing, obj in enumerate(reading.thing_objects()):
            if obj and things[thing].name == obj.name:
                self._subjects[obj] = thing

    def read(self) -> dict[int, Script]:
        scripts = {}
        for obj, rows in self._cast.rows.items():
            stored, steps = behaviour_settings(obj), []
            for number, each in enumerate(stored.steps, 1):
                with skipping(obj):
                    steps.append(self._step(obj, number, each))
            if steps:
                scripts |= dict.fromkeys(rows, Script(tuple(steps), stored.repeats))
        return scripts

    def _step(self, agent: Any, number: int, stored: Any) -> Step:
        verb, what = stored.verb, f"Step {number} of agent '{settings_of(agent).title}'"
        pin = timeline(self._scene).time(stored.frame) if stored.pinned else None
        step = Step(verb, seconds=stored.seconds, speed=stored.speed, pin=pin)
        if verb == "SAY":
            line = line_of(agent, stored.text, stored.sound)
            step = replace(step, text=line.text, seconds=line.seconds, sound=line.sound)
        elif verb in ("USE", "BEHAVIOUR"):
            step = replace(step, text=stored.action if verb == "USE" else stored.behaviour)
        target = stored.target if verb in TAKE_TARGET else None
        if target and not in_scene(self._scene, target):
            raise AuthoringError(f"{what}: '{target.name}' is not in the scene. Choose a target.")
        if not target and verb in NEED_TARGET:
            raise AuthoringError(
                f"{what} has no target. Choose one under Agents > Acting > Script."
            )
        return self._aimed(step, target, what) if target else step

    def _aimed(self, step: Step, target: Any, what: str) -> Step:
        step = replace(step, title=settings_of(target).title)
        if step.verb == "FOLLOW_CURVE":
            return replace(step, points=self._curve(target, what))
        if step.verb == "USE":
            return self._using(step, target, what)
        place = self._places.get(target)
        if step.verb == "LEAVE" and not (place and place.exit):
            raise AuthoringError(f"{what}: '{step.title}' is no exit. Choose one, or none.")
        if place and step.verb != "FOLLOW":
            points = np.array(place.candidates or [place.position])
            return replace(step, points=points, radius=place.radius, facing=place.facing)
        if target in self._subjects:
            return replace(step, subject=self._subjects[target])
        if step.verb == "FOLLOW":
            raise AuthoringError(f"{what}: '{step.title}' cannot be seen, so cannot be followed.")
        return replace(step, points=position_of(target, unit_scale(self._scene))[None], radius=0.3)

    def _using(self, step: Step, target: Any, what: str) -> Step:
        if target not in self._offers.owners.values():
            raise AuthoringError(
                f"{what}: '{step.title}' offers no action. Give it a preset under Objects."
            )
        things = [thing for thing, owner in self._offers.owners.items() if owner == target]
        for thing in things:
            names = [plain(action.name) for action in self._offers.objects[thing].actions]
            if not step.text or plain(step.text) in names:
                return replace(step, subject=thing)
        raise AuthoringError(f"{what}: '{step.title}' has no action '{step.text}'. Choose another.")

    def _curve(self, obj: Any, what: str) -> Array:
        """Its first spline, whatever bevel or fill makes of it."""
        if obj.type != "CURVE" or not obj.data.splines:
            raise AuthoringError(f"{what}: '{obj.name}' is no curve. Choose a curve, or draw one.")
        bare = obj.data.copy()
        bare.dimensions, bare.bevel_depth, bare.extrude, bare.bevel_object = "3D", 0, 0, None
        for spline in list(bare.splines)[1:]:
            bare.splines.remove(spline)
        holder = bpy.data.objects.new("IViHumans Curve", bare)
        points = np.array([vertex.co for vertex in holder.to_mesh().vertices]).reshape(-1, 3)
        closed = bare.splines[0].use_cyclic_u
        bpy.data.batch_remove([holder, bare])
        if len(points) < 2:
            raise AuthoringError(f"{what}: curve '{obj.name}' has no length. Draw it again.")
        points = np.vstack([points, points[: int(closed)]])
        points = transformed(points, in_metres(world_matrix(obj), unit_scale(self._scene)))
        along = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
        evenly = np.linspace(0, along[-1], int(along[-1] / _CURVE_STEP) + 2)
        return np.column_stack([np.interp(evenly, along, axis) for axis in points.T])
