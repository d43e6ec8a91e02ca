"""Agents and crowds in the scene: adding them, and reading them as the core's `Agent`s."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..core.body.figure import natural_height
from ..core.problems import AuthoringError
from ..core.world.scenario import Agent
from ..core.world.scenery import transformed
from .human.settings import chosen_traits
from .markers import active_marker, check_ranges, finite, markers, new_marker
from .properties import settings_of
from .properties.objects import AgentSettings
from .units import heading_of, in_metres, position_of, unit_scale, world_matrix

Stop = str | bpy.types.Object


class Member(NamedTuple):
    """An agent, and the agent's or crowd's object that it comes from. Its route is left empty."""

    agent: Agent
    source: bpy.types.Object


def agent_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return markers(scene, "AGENT", "CROWD")


def active_agent(context: bpy.types.Context) -> bpy.types.Object | None:
    """The active object, if it is an agent or a crowd."""
    return active_marker(context, "AGENT", "CROWD")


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
    _check(name, options)
    points = finite(positions, (-1, 3), f"The positions of crowd '{name}'")
    if not len(points):
        raise AuthoringError(f"Crowd '{name}' needs at least one position.")
    obj = new_marker(scene, "CROWD", name, points[0], heading, data=bpy.data.meshes.new(name))
    mesh: Any = obj.data
    mesh.vertices.add(len(points))
    local = transformed(points, np.linalg.inv(in_metres(obj.matrix_world, 1.0)))
    mesh.vertices.foreach_set("co", local.astype(np.float32).ravel())
    mesh.update()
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
    settings_of(obj).agent.route.clear()
    for stop in stops:
        add_stop(scene, obj, stop)


def add_stop(scene: bpy.types.Scene, obj: bpy.types.Object, stop: Stop) -> None:
    agent = settings_of(obj).agent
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
    """Store the ids that `members` gives, so that they outlast renaming."""
    objects = agent_objects(scene)
    for obj, id_ in zip(objects, _object_ids(objects), strict=True):
        agent = settings_of(obj).agent
        if (agent.id, agent.id_holder) != (id_, obj.name):
            agent.id, agent.id_holder = id_, obj.name


def members(scene: bpy.types.Scene) -> list[Member]:
    """Every agent of the scene, crowds' too. It writes nothing, so drawing code may call it."""
    scale, objects = unit_scale(scene), agent_objects(scene)
    result = []
    for obj, object_id in zip(objects, _object_ids(objects), strict=True):
        settings, heading = settings_of(obj), heading_of(obj)
        stored, title = settings.agent, settings.title
        if settings.kind == "CROWD":
            people = [
                (object_id + (number << 31), f"{title}.{number:04}", position)
                for number, position in enumerate(_crowd_positions(obj, scale), 1)
            ]
        else:
            people = [(object_id, title, position_of(obj, scale))]
        shared = {name: getattr(stored, name) for name in ("speed", "loop", "delay", "senses")}
        given, look = stored.height if stored.use_height else None, chosen_traits(obj)
        for id_, name, position in people:
            height = given or natural_height(id_, look)
            result.append(Member(Agent(id_, name, position, heading, height=height, **shared), obj))
    return result


def _crowd_positions(obj: Any, scale: float) -> Any:
    points = np.empty(len(obj.data.vertices) * 3, np.float32)
    obj.data.vertices.foreach_get("co", points)
    return transformed(points.reshape(-1, 3), in_metres(world_matrix(obj), scale))
