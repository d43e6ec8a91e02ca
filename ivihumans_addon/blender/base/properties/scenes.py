"""A scene's settings: the ground, the brush, the run and the overlays."""

from itertools import chain, count
from math import radians
from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup, Text

from ....core.world.layout import GroundSettings, RouteSettings
from ..changes import note_layout_change, note_scenery_change
from ..objects import activate_object, active_object_index
from ..signals import Signal
from . import POINTER
from .declaring import choice, number, seconds_property, shown_in_scene_units, switch
from .objects import FOOTINGS, PAINTS, PaintOptions

_GROUND, _ROUTES = GroundSettings(), RouteSettings()

TAKE_SWITCHED = Signal()  # with the scene


def _length(name: str, description: str, default: float, least: float, most: float) -> Any:
    return number(name, description, float(default), least, most, update=note_layout_change)


class LinkedFooting(PropertyGroup):
    """A linked object cannot store its own footing."""

    object: PointerProperty(type=Object)
    footing: EnumProperty(name="Footing", items=FOOTINGS, options=set(), update=note_scenery_change)


@shown_in_scene_units(
    agent_radius="LENGTH",
    agent_height="LENGTH",
    max_step="LENGTH",
    cell_size="LENGTH",
    wall_distance="LENGTH",
)
class GroundProperties(PropertyGroup):
    detect: switch(
        "Detect Ground",
        "Find the ground in the set, besides what is marked or painted",
        update=note_scenery_change,
    )
    collection: PointerProperty(
        name="Collection",
        description="Detect ground on this collection's objects alone; the rest is only in the way",
        type=Collection,
        update=note_scenery_change,
    )
    agent_radius: _length(
        "Agent Radius", "Half the narrowest gap that people pass", _GROUND.agent_radius, 0.05, 2
    )
    agent_height: _length(
        "Agent Height",
        "The headroom of the ground that is shown. People go by their own height, and duck if "
        "they must. Above 1.8 m, it is the least for everyone",
        _GROUND.agent_height,
        0.3,
        10,
    )
    max_step: _length("Max Step", "The highest step that people climb", _GROUND.max_step, 0, 2)
    max_slope: number(
        "Max Slope",
        "The steepest slope that people walk on",
        _GROUND.max_slope,
        0.0,
        radians(75),
        subtype="ANGLE",
        update=note_layout_change,
    )
    cell_size: _length(
        "Cell Size",
        "The detail of the ground, at most half the agent radius. Larger is quicker and coarser",
        _GROUND.cell_size,
        0.01,
        1,
    )
    wall_distance: _length(
        "Wall Distance",
        "The gap that people keep to walls where there is room; 0 takes the shortest way",
        _ROUTES.wall_distance,
        0,
        0.5,
    )
    search: choice(
        "Search",
        "How routes are found",
        "A_STAR",
        ("A_STAR", "A*", "The best route, found quickly", 0),
        ("DIJKSTRA", "Dijkstra", "The best route, found by searching all round", 1),
        ("BREADTH_FIRST", "Breadth First", "Fewest regions crossed, whatever the length", 2),
        ("BOUNDED", "Bounded A*", "Gives up early and heads straight: tries dead ends", 3),
        update=note_layout_change,
    )
    bound: IntProperty(
        name="Bound",
        description="How many points the search examines before it ignores obstacles",
        default=_ROUTES.bound,
        min=1,
        options=set(),
        update=note_layout_change,
    )
    linked: CollectionProperty(type=LinkedFooting)


@shown_in_scene_units(radius="LENGTH")
class BrushProperties(PaintOptions, PropertyGroup):
    kind: EnumProperty(name="Paint", description="What to paint", items=PAINTS, options=set())
    radius: FloatProperty(
        name="Radius",
        description="The size of the brush on the ground (F, or [ and ])",
        default=0.75,
        min=0.05,
        max=100.0,
    )


class OverlayProperties(PropertyGroup):
    ground: switch(
        "Ground", "Show where people can walk, each connected part in its own colour", True
    )
    paint: switch("Paint", "Show the strokes", True)
    network: switch("Network", "Show the locomotion network")
    places: switch("Key Locations", "Show key locations and links, with their names", True)
    agents: switch("Agents", "Show a stand-in for each agent that is not baked", True)
    paths: switch("Paths", "Show where each agent is going", True)


def _rename_take(entry: Any, title: str) -> None:
    """Whoever names a take means to keep it."""
    taken = {other.name for other in entry.id_data.ivihumans.takes if other != entry}
    if title.strip():
        numbered = (f"{title}.{number:03}" for number in count(1))
        entry.name = next(name for name in chain([title], numbered) if name not in taken)
        entry.keep = True


class StoredTake(PropertyGroup):
    title: StringProperty(
        name="Name",
        description="Double-click to rename the take, which keeps it",
        get=lambda entry: entry.name,
        set=_rename_take,
    )
    keep: switch("Keep", "Keep this take as it is: no run replaces it, and edits go to a copy")
    holder: PointerProperty(name="Holder", description="Holds the recording", type=Text)
    digest: StringProperty(name="Digest", description="Changes with each different take")


def _switch_take(settings: Any, _context: Any) -> None:
    index = settings.active_take
    entry = settings.takes[index] if 0 <= index < len(settings.takes) else None
    settings.take, settings.take_id = (entry.holder, entry.digest) if entry else (None, "")
    TAKE_SWITCHED.send(settings.id_data)


class SceneSettings(PropertyGroup):
    format_version: IntProperty(name="Format", description="Of the stored data; 0 before any")
    active_marker: IntProperty(
        name="Active",
        description="Click to select it in the viewport, and double-click to rename it",
        get=active_object_index,
        set=activate_object,
        options=set(),
    )
    ground: PointerProperty(type=GroundProperties)
    brush: PointerProperty(type=BrushProperties)
    overlays: PointerProperty(type=OverlayProperties)
    seed: IntProperty(
        name="Seed", description="Another seed gives another take", min=0, options=set()
    )
    pre_roll: seconds_property(
        "Pre-roll",
        "Time simulated before the first frame, so that it opens in mid-activity",
        0.0,
        update=note_layout_change,
    )
    takes: CollectionProperty(type=StoredTake)
    active_take: IntProperty(
        name="Take",
        description="The take that is shown, edited and baked",
        options=set(),
        update=_switch_take,
    )
    take: PointerProperty(name="Take", description="Holds the active recording", type=Text)
    take_id: StringProperty(name="Take Id", description="Changes with each different take")


POINTERS = ((bpy.types.Scene, POINTER, SceneSettings),)
