"""A scenario of the core, built again as a Blender scene through the API."""

from itertools import groupby

from ivihumans import api
from ivihumans.ivihumans_addon.core.world.scenery import Footing
from sets import fresh_scene, mesh_object


def stage(scenario, senses=False):
    """Agents in a row with one route become a crowd."""
    fresh_scene()
    for piece in scenario.scenery.pieces:
        obj = mesh_object("Set", piece.shape.vertices, piece.shape.triangles)
        if piece.footing == Footing.WALKABLE:
            api.set_walkable(obj)
    places = scenario.key_locations
    for place in places:
        api.add_key_location(place.name, place.position, place.radius, exit=place.exit)
    for number, (route, crowd) in enumerate(groupby(scenario.agents, lambda agent: agent.route)):
        people, stops = list(crowd), [places[stop].name for stop in route]
        positions, first = [each.position for each in people], people[0]
        options = {"heading": first.heading, "any_exit": first.any_exit}
        api.add_crowd(f"Crowd {number}", positions, route=stops, senses=senses, **options)
