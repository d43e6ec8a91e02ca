"""Agents and crowds in the scene: adding them, and reading them as the core's `Agent`s."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.arrays import Array
from ..core.body.figure.look import natural_heights
from ..core.problems import AuthoringError
from ..core.world.scenario import Agent
from ..core.world.scenery import transformed
from .crowd_points import Points, read_points
from .human.settings import chosen_traits
from .markers import active_marker, check_ranges, finite, markers, new_marker
from .properties import settings_of
from .properties.objects import AgentSettings
from .units import heading_of, in_metres, position_of, unit_scale, world_matrix

Stop = str | bpy.types.Object

FIRST_MEMBER = 2**31  # a member's id is its crowd's, which is less, plus its number times this


class Member(NamedTuple):
    """An agent, and the agent's or crowd's object that it comes from."""

    agent: Agent
    source: bpy.types.Object


def agent_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return markers(scene, "AGENT", "CROWD")


def active_agent(context: bpy.types.Context) -> bpy.types.Object | None:
    """The active object, if it is an agent or a crowd."""
    return active_marker(context, "AGENT", "CROWD")


def head_of_mix(obj: Any) -> bpy.types.Object:
    """The crowd whose plans an entry of its mix shares. Any other object is its own head."""
    mixed = settings_of(obj).agent.in_mix and obj.parent and settings_of(obj.parent).kind == "CROWD"
    return obj.parent if mixed else obj


def mix_of(scene: bpy.types.Scene, obj: bpy.types.Object) -> list[bpy.types.Object]:
    """The head first, then its other entries."""
    head = head_of_mix(obj)
    return [head, *(o for o in markers(scene, "CROWD") if o != head and head_of_mix(o) == head)]


def new_agent(
    scene: bpy.types.Scene, name: str, location: Any, heading: float, **options: Any
) -> bpy.types.Object:
    _check(name, options)
    obj = new_marker(scene, "AGENT", name, location, heading, display=("SINGLE_ARROW", 2.1))
    _configure(scene, obj, **options)
    return obj


def new_crowd(
    scene: bpy.types.Scene, name: str, positions: Any, heading: float, **options: Any
) -> bpy.types.Object:
    points = finite(positions, (-1, 3), f"The positions of crowd '{name}'")
    if not len(points):
        raise AuthoringError(f"Crowd '{name}' needs at least one position.")
    obj = new_empty_crowd(scene, name, points[0], heading, **options)
    mesh: Any = obj.data
    mesh.vertices.add(len(points))
    local = transformed(points, np.linalg.inv(in_metres(obj.matrix_world, 1.0)))
    mesh.vertices.foreach_set("co", local.astype(np.float32).ravel())
    numbers = mesh.attributes.new("number", "INT", "POINT")
    numbers.data.foreach_set("value", np.arange(1, len(points) + 1, dtype=np.int32))
    mesh.update()
    return obj


def new_empty_crowd(
    scene: bpy.types.Scene, name: str, location: Any, heading: float, **options: Any
) -> bpy.types.Object:
    _check(name, options)
    obj = new_marker(scene, "CROWD", name, location, heading, data=bpy.data.meshes.new(str(name)))
    _configure(scene, obj, **options)
    return obj


def _check(name: str, options: dict[str, Any]) -> None:
    numbers = {k: options[k] for k in ("speed", "height", "delay") if options.get(k) is not None}
    check_ranges(AgentSettings, f"Agent '{name}'", **numbers)
    options["route"] = _stops(options.get("route", ()))


def _stops(route: Iterable[Stop] | Stop | None) -> list[Stop]:
    stops = [route] if isinstance(route, str | bpy.types.Object) else list(route or ())
    for stop in stops:
        is_place = isinstance(stop, bpy.types.Object) and settings_of(stop).kind == "KEY_LOCATION"
        if not is_place and not isinstance(stop, str):
            raise AuthoringError(f"A route lists key locations or their names, not {stop!r}.")
    return stops


def _configure(
    scene: bpy.types.Scene,
    obj: bpy.types.Object,
    route: Sequence[Stop] = (),
    height: float | None = None,
    **options: Any,
) -> None:
    settings = settings_of(obj).agent
    for name, value in options.items():
        setattr(settings, name, value)
    if height is not None:
        settings.use_height, settings.height = True, height
    set_route(scene, obj, route)
    settings.id = _free_id(obj, {settings_of(other).agent.id for other in scene.objects})
    settings.id_holder = obj.name


def set_route(scene: bpy.types.Scene, obj: bpy.types.Object, route: Iterable[Stop]) -> None:
    """A name with no key location yet is looked up again when simulating."""
    stops = _stops(route)
    settings_of(head_of_mix(obj)).agent.route.clear()
    for stop in stops:
        add_stop(scene, obj, stop)


def add_stop(scene: bpy.types.Scene, obj: bpy.types.Object, stop: Stop) -> None:
    agent = settings_of(head_of_mix(obj)).agent
    added, agent.active_stop = agent.route.add(), len(agent.route) - 1
    if isinstance(stop, str):
        named = (p for p in markers(scene, "KEY_LOCATION") if settings_of(p).title == stop)
        added.name, added.location = stop, next(named, None)
    else:
        added.location = stop


def _free_id(obj: bpy.types.Object, taken: set[int]) -> int:
    fresh = zlib.crc32(settings_of(obj).title.encode()) >> 1
    while fresh in taken:
        fresh = (fresh + 1) % 2**31
    return fresh


def _object_ids(objects: Sequence[bpy.types.Object]) -> list[int]:
    """Each object's id. A new object or a duplicate gets one from its name."""
    ids: dict[int, int] = {}
    taken = {0}

    def seniority(index: int) -> tuple[bool, bool, str]:
        obj = objects[index]
        agent = settings_of(obj).agent
        # Where the original was renamed too, a duplicate is known by Blender's ".001".
        return (agent.id_holder != obj.name, obj.name[-4:-3] == ".", obj.name)

    order = sorted(range(len(objects)), key=seniority)
    for index in order:
        if (stored := settings_of(objects[index]).agent.id) not in taken:
            ids[index] = stored
            taken.add(stored)
    for index in order:
        if index not in ids:
            ids[index] = _free_id(objects[index], taken)
            taken.add(ids[index])
    return [ids[index] for index in range(len(objects))]


def settle_ids(scene: bpy.types.Scene) -> None:
    """Store the ids that `members` gives, so that they outlast renaming, as a take is kept."""
    objects = agent_objects(scene)
    for obj, id_ in zip(objects, _object_ids(objects), strict=True):
        agent = settings_of(obj).agent
        if (agent.id, agent.id_holder) != (id_, obj.name):
            agent.id, agent.id_holder = id_, obj.name
        if settings_of(obj).kind == "CROWD":
            agent.recorded = read_points(obj).digest


class Cast(NamedTuple):
    """The people of one agent's or crowd's object, as arrays in metres."""

    source: bpy.types.Object
    ids: Array
    position: Array
    heading: Array
    points: Points | None  # of a crowd

    @property
    def names(self) -> list[str]:
        title = settings_of(self.source).title
        if self.points is None:
            return [title]
        return [f"{title}.{number:04}" for number in self.points.number.tolist()]

    @property
    def heights(self) -> Array:
        stored = settings_of(self.source).agent
        heights = np.full(len(self.ids), stored.height)
        if not stored.use_height:
            heights = _heights(self.ids.tobytes(), tuple(chosen_traits(self.source).items()))
        if self.points is None:
            return heights
        children = np.clip(self.points.stature, 0.5, 3.0).round(3)
        return np.where(self.points.stature > 0, children, heights)

    @property
    def speeds(self) -> Array:
        pace = np.ones(1) if self.points is None else self.points.pace
        return settings_of(self.source).agent.speed * np.where(pace > 0, pace, 1)


@lru_cache(256)
def _heights(ids: bytes, traits: tuple[tuple[str, Any], ...]) -> Array:
    """Kept, since the viewport asks at each redraw."""
    return natural_heights(np.frombuffer(ids, np.int64).tolist(), dict(traits))


def casts(scene: bpy.types.Scene) -> list[Cast]:
    """Everybody, in the order of `members`. It writes nothing, so drawing code may call it."""
    scale, objects, result = unit_scale(scene), agent_objects(scene), []
    for obj, object_id in zip(objects, _object_ids(objects), strict=True):
        heading = np.array([heading_of(obj)])
        if settings_of(obj).kind == "CROWD":
            points = read_points(obj)
            position = transformed(points.position, in_metres(world_matrix(obj), scale))
            ids = object_id + points.number * FIRST_MEMBER
            result.append(Cast(obj, ids, position, heading + points.heading, points))
        else:
            position = position_of(obj, scale)[None]
            result.append(Cast(obj, np.array([object_id], np.int64), position, heading, None))
    return result


def members(
    scene: bpy.types.Scene, route_of: Callable[[bpy.types.Object], tuple[int, ...]] | None = None
) -> list[Member]:
    """Every agent of the scene, crowds' too. With no `route_of`, their routes are left empty."""
    result: list[Member] = []
    for cast in casts(scene):
        whole = head_of_mix(cast.source)
        plans = settings_of(whole).agent
        route, senses = route_of(whole) if route_of else (), settings_of(cast.source).agent.senses
        shared = (route, plans.loop, plans.delay, senses, plans.any_exit)
        numbers = (column.tolist() for column in (cast.heading, cast.speeds, cast.heights))
        # By position, in the order of `Agent`'s fields, which is twice as fast as by name.
        own = (cast.ids.tolist(), cast.names, cast.position, *numbers)
        agents = map(Agent, *own, *map(repeat, shared))
        result += map(Member, agents, repeat(cast.source))
    return result
