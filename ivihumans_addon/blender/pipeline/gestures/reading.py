"""Reading the Gestures and Speech lists as entries of a timetable: seconds, metres and indices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ....core.actions.action import Action, Setting
from ....core.actions.aiming import aimed, with_aim
from ....core.actions.parameters import MOVES, NAME, PRIORITY, SOUND, TEXT
from ....core.actions.verb import Target, Verb
from ....core.arrays import Array
from ....core.behaviour.gestures.targets import SAMPLES_A_SECOND, GestureTarget
from ....core.behaviour.gestures.timetable import Entry, is_gesture, reaches, seats
from ....core.motion.cues import Grip
from ....core.motion.skeleton import Part
from ....core.problems import AuthoringError, skipping
from ....core.take import Timeline
from ....core.world.scenario import Scenario
from ....core.world.scenery import transformed
from ...base.animation_data import baked_action
from ...base.objects import in_scene
from ...base.properties.verbs import read_parameters
from ...base.restoring import frame_kept, go_to_frame
from ..agents.roster import casts
from ..rigs.resting import resting_matrix
from ..rigs.solid_parts import whole_box
from ..scenery.animated import is_animated
from ..scenery.reading import SetReading
from ..smart_objects.forms import Forms
from ..smart_objects.offers import follows_deltas
from ..smart_objects.settings import behaviour_settings
from ..smart_objects.targets import Targets
from .rows import Listed, all_rows, tagged_rows

_LONGEST = 120.0  # seconds for which a target that moves is followed, at least


def needs_target(verb: Verb) -> bool:
    return verb.needs_target or reaches(Action(verb.name))


def _grips(verb: Verb) -> bool:
    return bool(verb.gesture and verb.gesture.grip in (Grip.TAKES, Grip.HOLDS))


def _require_target(scene: bpy.types.Scene, row: Listed, clock: Timeline) -> None:
    obj = row.target
    if obj and not in_scene(scene, obj):
        fault = f": '{obj.name}' is not in the scene. Choose a target."
    elif not obj and row.point is None and needs_target(row.verb):
        fault = " has no target. Choose one under Agents > Acting > Gestures."
    elif obj and obj.library and _grips(row.verb):
        fault = f": '{obj.name}' is linked. Make an override of it."
    else:
        return
    raise AuthoringError(row.describe(clock) + fault)


def read_entries(
    scene: bpy.types.Scene,
    clock: Timeline,
    ids: Sequence[int],
    reading: SetReading | None,
    targets: Targets | None = None,
) -> list[Entry]:
    """Agents are indices into `ids`. Without a `reading`, no target is a thing or a seat.

    A run gives `targets`, for the verbs that only it can do.
    """
    if not (rows := tagged_rows(scene, clock)):
        return []
    columns = {id_: column for column, id_ in enumerate(ids)}
    agents = {
        cast.source: tuple(columns[id_] for id_ in cast.ids.tolist() if id_ in columns)
        for cast in casts(scene)
    }
    aims, entries, numbers = _Aims(scene, clock, agents, reading), [], dict[Listed, int]()
    for tag, row in rows.items():
        with skipping(row.source):
            _require_target(scene, row, clock)
            chain, (share, spread) = row.chain(), row.share_and_spread
            after = numbers.get(chain[1], -1) if len(chain) > 1 else -1
            when: Any = {"delay": row.stored.wait} if after >= 0 else {"at": row.start(clock)}
            action = Action(row.verb.name, seconds=row.seconds(clock), tag=tag, **when)
            action = replace(action, parameters=_parameters(row), share=share, spread=spread)
            aim = aims.of(row, action) if is_gesture(action.verb) else GestureTarget()
            if targets and not is_gesture(action.verb):
                action = _aimed(action, row, targets, clock)
            entries.append(Entry(action, agents[row.source], aim, after))
            numbers[row] = len(entries) - 1
    return entries


def _aimed(action: Action, row: Listed, targets: Targets, clock: Timeline) -> Action:
    verb, what = row.verb, row.describe(clock)
    if row.point is not None:
        return aimed(
            action,
            "a point",
            Target.POINT | Target.DIRECTION,
            -1,
            np.array([row.point]) * clock.unit_scale,
        )
    offer = str(action.parameters.get(NAME.name, "")) if verb.usage else ""
    return with_aim(action, targets.aim(verb, row.target, what, offer))


def _parameters(row: Listed) -> Mapping[str, Setting]:
    stored, verb, line = row.stored, row.verb, row.line
    said: dict[str, Setting] = {TEXT.name: line.text, SOUND.name: line.sound} if line else {}
    if row.is_line:
        return said
    moves = sum(1 << Part[name] for name in stored.parts)
    own = verb.taken_from({PRIORITY.name: stored.priority, MOVES.name: moves})
    return read_parameters(stored, verb) | own | said


class _Aims:
    def __init__(
        self,
        scene: bpy.types.Scene,
        clock: Timeline,
        agents: Mapping[Any, tuple[int, ...]],
        reading: SetReading | None,
    ) -> None:
        self._scene, self._clock, self._agents = scene, clock, agents
        self._reading = reading

    @cached_property
    def _forms(self) -> Forms | None:
        return self._reading and Forms(self._reading)

    def of(self, row: Listed, action: Action) -> GestureTarget:
        obj, scale = row.target, self._clock.unit_scale
        if not obj:
            return (
                GestureTarget()
                if row.point is None
                else GestureTarget(points=np.array([row.point]) * scale)
            )
        if self._agents.get(obj):
            return GestureTarget(agent=self._agents[obj][-1])
        matrix = resting_matrix(obj)
        corners = transformed(np.array(obj.bound_box), matrix) * scale
        corners = whole_box(obj) * scale if _grips(row.verb) else corners
        aim = GestureTarget(
            name=obj.name,
            thing=next(iter(things_of(self._reading, obj)), -1) if self._reading else -1,
            points=corners.mean(axis=0, keepdims=True),
            corners=corners,
            heading=float(np.arctan2(matrix[1, 0], matrix[0, 0])),
        )
        if seats(action):
            form = self._forms.of([obj]) if self._forms else None
            return replace(aim, form=form, pulls_out=_pulls_out(obj))
        if is_animated(obj) and not baked_action(obj):
            start = row.start(self._clock)
            end = start + action.spread + action.seconds
            last = self._clock.time(self._scene.frame_end)
            # What follows another row may come at any later time.
            end = max(end, last) if action.at is None else min(end, max(last, start + _LONGEST))
            return self._followed(aim, obj, start, end)
        return aim

    def _followed(self, aim: GestureTarget, obj: Any, start: float, end: float) -> GestureTarget:
        times = np.linspace(start, end, int((end - start) * SAMPLES_A_SECOND) + 2)
        centre, points = np.array(obj.bound_box).mean(axis=0), []
        with frame_kept(self._scene):
            for time in times.tolist():
                go_to_frame(self._scene, self._clock.frame(time))
                points.append(transformed(centre, np.array(obj.matrix_world)))
        return replace(aim, points=np.array(points) * self._clock.unit_scale, times=times)


def _pulls_out(obj: Any) -> bool:
    sits = (offer for offer in behaviour_settings(obj).actions if offer.kind == "SIT")
    return not obj.library and follows_deltas(obj) and all(sit.pull_out for sit in sits)


def things_of(reading: SetReading, obj: Any) -> list[int]:
    """Its own, and then those of its parts that have no tags."""
    own = [index for index, uid in enumerate(reading.thing_uids) if uid == obj.session_uid]
    uids, scenery = {each.session_uid for each in (obj, *obj.children_recursive)}, reading.scenery
    pieces = zip(scenery.pieces, reading.origins, strict=True)
    parts = (piece.thing for piece, origin in pieces if origin.owner in uids)
    return list(dict.fromkeys([*own, *(t for t in parts if not scenery.things[t].smart)]))


def with_whole_things(scene: bpy.types.Scene, reading: SetReading, scenario: Scenario) -> Scenario:
    """Each seat and prop of a gesture is one thing with all its parts, so that it moves as one."""
    handled = (row for row in all_rows(scene) if seats(Action(row.verb.name)) or _grips(row.verb))
    objects = dict.fromkeys(row.target for row in handled if row.target and row.target.children)
    families = {obj.name: own for obj in objects if (own := things_of(reading, obj))}
    named = {own[0]: name for name, own in families.items()}
    whole = {part: own[0] for own in families.values() for part in own}
    if not whole:
        return scenario
    pieces, things = list(scenario.scenery.pieces), list(scenario.scenery.things)
    boxes: dict[int, list[Array]] = {}
    for index, piece in enumerate(pieces):
        if (thing := whole.get(piece.thing)) is not None:
            pieces[index] = replace(piece, thing=thing)
            boxes.setdefault(thing, []).append(transformed(piece.shape.box, piece.matrix))
    for thing, parts in boxes.items():
        low, high = np.min(parts, axis=(0, 1)), np.max(parts, axis=(0, 1))
        things[thing] = replace(things[thing], name=named[thing], centre=(low + high) / 2)
    scenery = replace(scenario.scenery, things=tuple(things), pieces=tuple(pieces))
    return replace(scenario, scenery=scenery)
