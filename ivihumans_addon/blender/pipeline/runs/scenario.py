"""Reading a scene as a `Scenario`."""

from dataclasses import replace

import bpy

from ....core.problems import refuse
from ....core.world.layout import KeyLocation
from ....core.world.scenario import Scenario
from ...base.properties import settings_of
from ..agents.roster import members
from ..ground.layout import scenario_with
from ..scenery.places import read_key_locations
from ..scenery.reading import SetReading
from ..senses.reading import read_sensing


def read_scenario(context: bpy.types.Context, reading: SetReading) -> Scenario:
    scene = context.scene
    places = read_key_locations(scene)
    people = members(scene, lambda source: _route(source, places))
    scenario = scenario_with(scene, reading.scenery, tuple(each.agent for each in people), places)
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
