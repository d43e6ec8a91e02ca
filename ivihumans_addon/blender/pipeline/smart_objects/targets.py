"""Read the Blender object that a verb is aimed at as a subject, a place or a curve."""

from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ....core.actions.aiming import target_kind
from ....core.actions.verb import Target, Verb
from ....core.arrays import Array
from ....core.problems import AuthoringError
from ....core.world.layout import KeyLocation
from ....core.world.scenario import Scenario
from ....core.world.scenery import transformed
from ....core.world.smart import Aim, plain
from ...base.objects import in_scene
from ...base.properties import settings_of
from ...base.units import in_metres, position_of, unit_scale, world_matrix
from ..agents.roster import casts
from ..scenery.places import read_key_locations
from ..scenery.reading import SetReading
from .settings import behaviour_settings, offering

_CURVE_STEP = 0.25  # metres between the points at which a curve is followed


class Targets:
    def __init__(self, scene: bpy.types.Scene, reading: SetReading, scenario: Scenario) -> None:
        self._scene, self._reading, self._scenario = scene, reading, scenario
        self.first_agent = len(scenario.scenery.things)

    @cached_property
    def rows(self) -> dict[Any, list[int]]:
        """The scenario's agents, by the objects that they come from."""
        rows = {agent.id: row for row, agent in enumerate(self._scenario.agents)}
        found = (
            (c.source, [rows[n] for n in c.ids.tolist() if n in rows]) for c in casts(self._scene)
        )
        return {obj: own for obj, own in found if own}

    @cached_property
    def _places(self) -> dict[Any, KeyLocation]:
        return read_key_locations(self._scene)

    @cached_property
    def _things(self) -> dict[Any, int]:
        things, objects = self._reading.scenery.things, enumerate(self._reading.thing_objects())
        return {obj: thing for thing, obj in objects if obj and things[thing].name == obj.name}

    def aim(self, verb: Verb, target: Any, what: str, offer: str = "") -> Aim | None:
        """`what` is how a message names the row, and `offer` the object's action that it names."""
        if not target or not verb.target & ~Target.DIRECTION:
            return None
        if not in_scene(self._scene, target):
            raise AuthoringError(f"{what}: '{target.name}' is not in the scene. Choose a target.")
        title, place = settings_of(target).title, self._places.get(target)
        if verb.target == Target.CURVE:
            return Aim(title, points=read_curve(self._scene, target, what))
        if verb.usage and verb.target == Target.THING:
            return Aim(title, self._offering(verb, target, offer, f"{what}: '{title}'"))
        if verb.name == "LEAVE" and not (place and place.exit):
            raise AuthoringError(f"{what}: '{title}' is no exit. Choose one, or none.")
        kinds = Target.POINT
        if not place and (target in self._things or target in self.rows):
            kinds |= Target.THING if target in self._things else Target.AGENT
        try:
            kind = target_kind(verb.name, f"'{title}'", kinds)
        except AuthoringError as error:
            raise AuthoringError(f"{what}: {error} Choose another target.") from None
        if kind == Target.THING:
            return Aim(title, self._things[target])
        if kind == Target.AGENT:
            return Aim(title, self.first_agent + self.rows[target][0])
        if place:
            points = np.array(place.candidates or [place.position])
            return Aim(title, -1, points, place.radius, place.facing)
        return Aim(title, -1, position_of(target, unit_scale(self._scene))[None], 0.3)

    def agent(self, obj: Any, what: str, role: str) -> int:
        if obj not in self.rows:
            raise AuthoringError(f"{what} has no {role}. Choose an agent of this scene.")
        return self.rows[obj][0]

    def _offering(self, verb: Verb, target: Any, offer: str, what: str) -> int:
        """The thing that has the action: the object itself, or one that it instances."""
        if not offering(target):
            raise AuthoringError(f"{what} offers no action. Give it a preset under Objects.")
        reading, holders = self._reading, self._reading.thing_objects()
        shown = zip(reading.scenery.pieces, reading.origins, strict=True)
        inside = (piece.thing for piece, origin in shown if origin.owner == target.session_uid)
        own = [self._things[target]] if target in self._things else []
        for thing in dict.fromkeys((*own, *inside)):
            is_smart = holders[thing] and reading.scenery.things[thing].smart
            for each in behaviour_settings(holders[thing]).actions if is_smart else ():
                if plain(each.name) == plain(offer) if offer else verb.name in ("USE", each.kind):
                    return thing
        raise AuthoringError(f"{what} has no action '{offer or verb.label}'. Choose another.")


def read_curve(scene: bpy.types.Scene, obj: Any, what: str) -> Array:
    """(n, 3) metres along its first spline, whatever bevel or fill makes of it."""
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
    points = transformed(points, in_metres(world_matrix(obj), unit_scale(scene)))
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    evenly = np.linspace(0, along[-1], int(along[-1] / _CURVE_STEP) + 2)
    return np.column_stack([np.interp(evenly, along, axis) for axis in points.T])
