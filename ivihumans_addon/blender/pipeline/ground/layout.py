"""Read the part of a `Scenario` that the ground depends on."""

from dataclasses import fields

import bpy

from ....core.actions.smart_objects.sitters import sitters
from ....core.world.layout import GroundSettings, KeyLocation, RouteSettings, Search
from ....core.world.scenario import Agent, Scenario
from ....core.world.scenery import Scenery
from ...base.properties import settings_of
from ..agents.roster import members
from ..scenery.places import read_key_locations, read_links
from ..scenery.reading import SetReading
from ..smart_objects.offers import read_seats
from .paint import read_strokes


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
    return scenario_with(scene, reading.scenery, agents, read_key_locations(scene))


def scenario_with(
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
