"""Reading a scene as a `Scenario`."""

from dataclasses import fields, replace

import bpy

from ....core.actions.smart_objects.sitters import sitters
from ....core.problems import refuse
from ....core.world.layout import GroundSettings, KeyLocation, RouteSettings, Search
from ....core.world.scenario import Agent, Scenario
from ....core.world.scenery import Scenery
from ...base.properties import settings_of
from ..agents.roster import members
from ..ground.paint import read_strokes
from ..ground.places import read_key_locations, read_links
from ..scenery.reading import SetReading
from ..senses.reading import read_sensing
from ..smart_objects.offers import read_seats


def read_ground_settings(scene: bpy.types.Scene) -> GroundSettings:
    stored = settings_of(scene).ground
    # Stored as float32, in which a cell of 0.05 m would drift off whole metres.
    return GroundSettings(
        **{f.name: round(getattr(stored, f.name), 6) for f in fields(GroundSettings)}
    )


def read_layout(scene: bpy.types.Scene, reading: SetReading) -> Scenario:
    """All that the ground depends on. Its agents have no routes yet, and only default senses."""
    everyone = [member.agent for member in members(scene)]
    # What someone stands on is kept as ground, which a seat must not be.
    seated = sitters(everyone, read_seats(reading))
    agents = tuple(agent for row, agent in enumerate(everyone) if row not in seated)
    return _scenario(scene, reading.scenery, agents, read_key_locations(scene))


def _scenario(
    scene: bpy.types.Scene,
    scenery: Scenery,
    agents: tuple[Agent, ...],
    places: dict[bpy.types.Object, KeyLocation],
) -> Scenario:
    stored = settings_of(scene).ground
    return Scenario(
        scenery=scenery,
        strokes=read_strokes(scene),
        key_locations=tuple(places.values()),
        links=read_links(scene),
        agents=agents,
        ground=read_ground_settings(scene),
        routes=RouteSettings(Search[stored.search], stored.wall_distance, stored.bound),
        pre_roll=settings_of(scene).pre_roll,
    )


def read_scenario(context: bpy.types.Context, reading: SetReading) -> Scenario:
    scene = context.scene
    places = read_key_locations(scene)
    people = members(scene, lambda source: _route(source, places))
    scenario = _scenario(scene, reading.scenery, tuple(each.agent for each in people), places)
    return replace(scenario, sensing=read_sensing(context, reading, people))


def _route(obj: bpy.types.Object, places: dict[bpy.types.Object, KeyLocation]) -> tuple[int, ...]:
    by_object = {place: index for index, place in enumerate(places)}
    by_name = {place.name: index for index, place in enumerate(places.values())}
    route = []
    for number, stop in enumerate(settings_of(obj).agent.route, 1):
        name = stop.title
        index = by_object.get(stop.location, by_name.get(name))
        if index is None:
            fault = f"to '{name}', which is no key location in this scene" if name else "nowhere"
            refuse(
                f"Stop {number} of agent '{settings_of(obj).title}' leads {fault}. "
                "Choose a key location for it under Agents > Route, or remove the stop.",
                obj,
            )
        else:
            route.append(index)
    return tuple(route)
