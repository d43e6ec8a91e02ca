"""The calls that mark, paint, build and search the ground, and put places on it."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import bpy

from ....core.arrays import Array
from ....core.files import replacing
from ....core.journeys.checks import require_ground
from ....core.navigation.building.grid import Grid
from ....core.navigation.building.ground import require_within_limit
from ....core.problems import AuthoringError
from ....core.world.layout import Paint, Stroke
from ...base.arguments import finite
from ...base.keywords import Point, stores
from ...base.listing import (
    ObjectListing,
    RowListing,
    store_given,
)
from ...base.markers import LOCATION, NAME, is_marker, markers, remove_marker
from ...base.properties import settings_of
from ...base.properties.objects import (
    KeyLocationSettings,
    LinkSettings,
    ObjectSettings,
    StoredStroke,
)
from ...base.properties.scenes import GroundProperties
from ...base.units import unit_scale
from ...base.versions import claim
from ..scenery.footings import store_footing
from ..scenery.places import CANDIDATES, FACING, LINK_END, LINK_START, new_key_location, new_link
from .building import build
from .layout import read_ground_settings
from .paint import POINTS, RADIUS, check_stroke, remove_paint, store_stroke
from .underfoot import objects_under

Object = bpy.types.Object
PaintKind = Literal["WALK", "BLOCK", "AVOID", "ONE_WAY", "CROSSING", "ERASE"]


class PaintKeywords(TypedDict, total=False):
    cost: float
    open: float
    closed: float
    offset: float


def set_walkable(obj: Object, walkable: bool = True) -> None:
    """Make ground of all of an object that a person could stand on, and of its children.

    With `walkable` false it is like any other object again.
    """
    set_footing(obj, "WALKABLE" if walkable else "AUTO")


@stores(ObjectSettings)
def set_footing(obj: Object, footing: Literal["AUTO", "WALKABLE", "BARRIER", "PASSABLE"]) -> None:
    """Say whether people walk on an object, round it or through it."""
    if not isinstance(obj, Object):
        raise AuthoringError(f"Expected a Blender object, not {obj!r}.")
    if footing not in ("AUTO", "WALKABLE", "BARRIER", "PASSABLE"):
        raise AuthoringError(f"Footing is AUTO, WALKABLE, BARRIER or PASSABLE, not {footing!r}.")
    store_footing(bpy.context.scene, obj, footing)


@stores(GroundProperties)
def detect_ground(collection: bpy.types.Collection | None = None, detect: bool = True) -> None:
    """From now on, find the ground in the whole set, or on one collection's objects."""
    claim(bpy.context.scene)
    ground = settings_of(bpy.context.scene).ground
    ground.detect, ground.collection = detect, collection


@stores(StoredStroke)
def paint(
    points: Iterable[Point],
    radius: float,
    kind: PaintKind = "WALK",
    **options: Unpack[PaintKeywords],
) -> None:
    """Paint one stroke through `points`. It covers earlier ones.

    `cost` is for "AVOID". `open`, `closed` and `offset` are for "CROSSING".
    """
    checked = check_stroke(list(points), radius, kind, options)
    scene = bpy.context.scene
    stroke = Stroke(Paint[kind], checked * unit_scale(scene), radius)
    require_within_limit(stroke, Grid.of(read_ground_settings(scene)))
    under = objects_under(bpy.context, checked)
    store_stroke(scene, checked, under, radius, kind, options)


def clear_paint() -> None:
    """Remove every stroke of the ground brush."""
    claim(bpy.context.scene)
    remove_paint(bpy.context.scene)


@stores(GroundProperties)
def build_network(
    *,
    agent_radius: float | None = None,
    agent_height: float | None = None,
    max_step: float | None = None,
    max_slope: float | None = None,
    cell_size: float | None = None,
) -> None:
    """Store these sizes, and build the ground. Other calls build it when they need to."""
    sizes = {"agent_radius": agent_radius, "agent_height": agent_height, "cell_size": cell_size}
    sizes |= {"max_step": max_step, "max_slope": max_slope}
    store_given(settings_of(bpy.context.scene).ground, sizes, "The ground of")
    built = build(bpy.context)
    require_ground(built.scenario, built.surface)


@stores(GroundProperties)
def set_routing(
    search: Literal["A_STAR", "DIJKSTRA", "BREADTH_FIRST", "BOUNDED"] | None = None,
    wall_distance: float | None = None,
    bound: int | None = None,
) -> None:
    """Choose how routes are found. None changes nothing."""
    values = {"search": search, "wall_distance": wall_distance, "bound": bound}
    store_given(settings_of(bpy.context.scene).ground, values, "The ground of")


def find_path(start: Point, goal: Point) -> Array | None:
    """The (n, 3) route from `start` to `goal` through the set as it stands, or None.

    An end may be 0.15 m plus an agent's radius off the ground.
    """
    ends = finite([start, goal], (2, 3), "The start and the goal")
    built = build(bpy.context)
    require_ground(built.scenario, built.surface)
    path = built.router.path(*ends * built.unit_scale)
    return None if path is None else path / built.unit_scale


def network() -> Any:
    """The locomotion network as a `networkx.DiGraph` of your own, in metres.

    A key location's node is its name.
    """
    build_network()
    return build(bpy.context).network.copy()


def export_network(path: str | PathLike[str]) -> None:
    """Write the locomotion network as GraphML."""
    import networkx

    graph = network()
    with replacing(Path(bpy.path.abspath(str(path)))) as partial:
        networkx.write_graphml_xml(graph, partial)


@stores(KeyLocationSettings)
def add_key_location(
    name: str,
    location: Point,
    radius: float = 0.5,
    exit: bool = False,
    *,
    facing: float | None = None,
    duration: float = 0.0,
    candidates: Iterable[Point] = (),
) -> Object:
    """Add a named place to walk to, and return its object.

    Agents stand there along the heading `facing`, each on a free one of the `candidates`.
    """
    scene = bpy.context.scene
    return new_key_location(scene, name, location, radius, exit, facing, duration, candidates)


@stores(LinkSettings)
def add_link(
    name: str,
    start: Point,
    end: Point,
    kind: Literal["ESCALATOR", "LIFT"] = "ESCALATOR",
    *,
    speed: float = 0.65,
    dwell: float = 3.0,
) -> Object:
    """Join two floors, from `start` to `end`, and return its object."""
    return new_link(bpy.context.scene, name, start, end, kind, speed=speed, dwell=dwell)


def _key_locations() -> list[Object]:
    """The key locations."""
    return markers(bpy.context.scene, "KEY_LOCATION")


def _links() -> list[Object]:
    """The escalators and lifts."""
    return markers(bpy.context.scene, "LINK")


def _strokes() -> list[Any]:
    """The strokes of the ground brush, earliest first. One over two objects is listed as two."""
    holders = markers(bpy.context.scene, "PAINT")
    return sorted((s for obj in holders for s in settings_of(obj).strokes), key=lambda s: s.order)


key_locations = ObjectListing(
    find=_key_locations,
    noun="key location",
    add=add_key_location,
    includes=is_marker("KEY_LOCATION"),
    group=lambda obj: settings_of(obj).key_location,
    fields={"name": NAME, "location": LOCATION, "facing": FACING, "candidates": CANDIDATES},
    remover=remove_marker,
)
links = ObjectListing(
    find=_links,
    noun="link",
    add=add_link,
    includes=is_marker("LINK"),
    group=lambda obj: settings_of(obj).link,
    fields={"name": NAME, "start": LINK_START, "end": LINK_END},
    remover=remove_marker,
)
strokes = RowListing(
    find=_strokes,
    noun="stroke",
    add=paint,
    fields={"points": POINTS, "radius": RADIUS},
    check=lambda now: check_stroke(now["points"], now["radius"], now["kind"], {}),
    in_order=False,
)
