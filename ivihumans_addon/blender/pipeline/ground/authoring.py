"""The calls that mark, paint, build and search the ground, and put places on it."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import bpy

from ....core.arrays import Array
from ....core.files import replacing
from ....core.journeys.checks import require_ground
from ....core.navigation.building.grid import Grid
from ....core.navigation.building.ground import require_within_limit
from ....core.problems import AuthoringError
from ....core.world.layout import Paint, Search, Stroke
from ...base.arguments import check_ranges, finite
from ...base.properties import settings_of
from ...base.properties.scenes import GroundProperties
from ...base.units import unit_scale
from ...base.versions import claim
from ..scenery.footings import store_footing
from .building import build
from .layout import read_ground_settings
from .paint import OPTIONS, check_stroke, remove_paint, store_stroke
from .places import new_key_location, new_link
from .underfoot import objects_under

Object = bpy.types.Object
Point = Any  # three numbers: a tuple, a Vector or an array


def set_walkable(obj: Object, walkable: bool = True) -> None:
    """Make ground of all of it that a person could stand on, and of its children."""
    set_footing(obj, "WALKABLE" if walkable else "AUTO")


def set_footing(obj: Object, footing: str) -> None:
    """One of "AUTO", "WALKABLE", "BARRIER" (never ground) or "PASSABLE" (walked through)."""
    if not isinstance(obj, Object):
        raise AuthoringError(f"Expected a Blender object, not {obj!r}.")
    if footing not in ("AUTO", "WALKABLE", "BARRIER", "PASSABLE"):
        raise AuthoringError(f"Footing is AUTO, WALKABLE, BARRIER or PASSABLE, not {footing!r}.")
    store_footing(bpy.context.scene, obj, footing)


def detect_ground(collection: bpy.types.Collection | None = None, detect: bool = True) -> None:
    """From now on, find the ground in the whole set, or on one collection's objects."""
    claim(bpy.context.scene)
    ground = settings_of(bpy.context.scene).ground
    ground.detect, ground.collection = detect, collection


def paint(points: Iterable[Point], radius: float, kind: str = "WALK", **options: float) -> None:
    """One stroke of "WALK", "BLOCK", "AVOID", "ERASE", "ONE_WAY" or "CROSSING".

    AVOID takes `cost`. CROSSING takes `open`, `closed` and `offset`, in seconds.
    """
    if unknown := set(options) - set(OPTIONS):
        raise TypeError(f"paint() got an unexpected keyword argument {unknown.pop()!r}")
    checked = check_stroke(list(points), radius, kind, options)
    scene = bpy.context.scene
    stroke = Stroke(Paint[kind], checked * unit_scale(scene), radius)
    require_within_limit(stroke, Grid.of(read_ground_settings(scene)))
    under = objects_under(bpy.context, checked)
    store_stroke(scene, checked, under, radius, kind, options)


def clear_paint() -> None:
    claim(bpy.context.scene)
    remove_paint(bpy.context.scene)


def build_network(
    *,
    agent_radius: float | None = None,
    agent_height: float | None = None,
    max_step: float | None = None,
    max_slope: float | None = None,
    cell_size: float | None = None,
) -> None:
    """Build the ground. What is given is stored in the scene; `max_slope` is in radians."""
    _configure_ground(
        agent_radius=agent_radius,
        agent_height=agent_height,
        max_step=max_step,
        max_slope=max_slope,
        cell_size=cell_size,
    )
    built = build(bpy.context)
    require_ground(built.scenario, built.surface)


def set_routing(
    search: str | None = None, wall_distance: float | None = None, bound: int | None = None
) -> None:
    """`search` is "A_STAR", "DIJKSTRA", "BREADTH_FIRST" or "BOUNDED"."""
    if search is not None and search not in Search.__members__:
        raise AuthoringError(f"Search is one of {', '.join(Search.__members__)}, not {search!r}.")
    _configure_ground(wall_distance=wall_distance, bound=bound)
    if search is not None:
        settings_of(bpy.context.scene).ground.search = search


def _configure_ground(**settings: float | None) -> None:
    given = {name: value for name, value in settings.items() if value is not None}
    check_ranges(GroundProperties, "Ground", **given)
    claim(bpy.context.scene)
    for name, value in given.items():
        setattr(settings_of(bpy.context.scene).ground, name, value)


def find_path(start: Point, goal: Point) -> Array | None:
    """The (n, 3) route through the set as it stands, or None if there is none."""
    ends = finite([start, goal], (2, 3), "The start and the goal")
    built = build(bpy.context)
    require_ground(built.scenario, built.surface)
    path = built.router.path(*ends * built.unit_scale)
    return None if path is None else path / built.unit_scale


def network() -> Any:
    """The locomotion network as a `networkx.DiGraph` of your own, in metres."""
    build_network()
    return build(bpy.context).network.copy()


def export_network(path: str | PathLike[str]) -> None:
    """Write the locomotion network as GraphML."""
    import networkx

    graph = network()
    with replacing(Path(bpy.path.abspath(str(path)))) as partial:
        networkx.write_graphml_xml(graph, partial)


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
    """Agents stand here for `duration`, on a free candidate position if it has any, or leave."""
    scene = bpy.context.scene
    return new_key_location(scene, name, location, radius, exit, facing, duration, candidates)


def add_link(
    name: str,
    start: Point,
    end: Point,
    kind: str = "ESCALATOR",
    *,
    speed: float = 0.65,
    dwell: float = 3.0,
) -> Object:
    """An "ESCALATOR" from start to end, or a "LIFT" that stays `dwell` seconds at each."""
    return new_link(bpy.context.scene, name, start, end, kind, speed=speed, dwell=dwell)
