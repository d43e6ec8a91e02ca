"""Adding agents and crowds, and giving them routes."""

from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np

from ....core.problems import AuthoringError
from ....core.world.scenery import transformed
from ...base.arguments import check_ranges, finite
from ...base.keywords import Point, stores
from ...base.listing import Field, ObjectListing, optional, within
from ...base.markers import HEADING, LOCATION, NAME, is_marker, markers, new_marker, remove_marker
from ...base.properties import settings_of
from ...base.properties.objects import AgentSettings
from ...base.units import in_metres
from ...base.versions import claim
from ..rigs.assigning import assign_rig
from ..rigs.settings import bake_settings
from .finding import require_agent
from .look_settings import look_settings, usual_kind
from .roster import free_id, head_of_mix

Stop = str | bpy.types.Object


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
    _store_route(scene, obj, route)
    look_settings(obj).kind = usual_kind()
    settings.id = free_id(obj, {settings_of(other).agent.id for other in scene.objects})
    settings.id_holder = obj.name


def _store_route(scene: bpy.types.Scene, obj: bpy.types.Object, route: Iterable[Stop]) -> None:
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


@stores(AgentSettings)
def add_agent(
    name: str,
    location: Point,
    heading: float = 0.0,
    speed: float = 1.34,
    route: Iterable[Stop] | None = (),
    rig: bpy.types.Object | None = None,
    *,
    loop: bool = False,
    delay: float = 0.0,
    height: float | None = None,
    senses: bool = True,
    any_exit: bool = False,
) -> bpy.types.Object:
    """Add one person, and return their object.

    `rig` is an armature of your own that plays them. With no `height` they get one that suits
    their look.
    """
    options = {"loop": loop, "delay": delay, "height": height, "senses": senses}
    options["any_exit"] = any_exit
    scene = bpy.context.scene
    agent = new_agent(scene, name, location, heading, speed=speed, route=route, **options)
    if rig is not None:
        try:
            assign_rig(scene, bake_settings(agent), rig)
        except AuthoringError:
            bpy.data.objects.remove(agent)
            raise
    return agent


@stores(AgentSettings)
def add_crowd(
    name: str,
    positions: Iterable[Point],
    speed: float = 1.34,
    route: Iterable[Stop] | None = (),
    senses: bool = True,
    *,
    heading: float = 0.0,
    loop: bool = False,
    delay: float = 0.0,
    any_exit: bool = False,
) -> bpy.types.Object:
    """Add a crowd with a person at each of `positions`, and return its object.

    Its members are named "<name>.0001" and so on. To fill an area, use `populate`.
    """
    options = {"speed": speed, "route": route, "senses": senses, "loop": loop, "delay": delay}
    scene = bpy.context.scene
    return new_crowd(scene, name, list(positions), heading, any_exit=any_exit, **options)


def set_route(agent: bpy.types.Object, route: Iterable[Stop]) -> None:
    """Replace the route of an agent or a crowd."""
    claim(bpy.context.scene)
    _store_route(bpy.context.scene, require_agent(agent), route)


def plans_of(obj: bpy.types.Object) -> Any:
    return settings_of(obj).agent


def _agents() -> list[bpy.types.Object]:
    """The single agents, avatars among them."""
    return markers(bpy.context.scene, "AGENT")


def _store_rig(agent: bpy.types.Object, rig: bpy.types.Object | None) -> None:
    assign_rig(bpy.context.scene, bake_settings(agent), rig, bake_settings(agent).match_height)


ROUTE = Field(lambda obj: [stop.title for stop in plans_of(head_of_mix(obj)).route], set_route)
RIG = Field(lambda obj: bake_settings(obj).rig, _store_rig)

agents = ObjectListing(
    find=_agents,
    noun="agent",
    add=add_agent,
    includes=is_marker("AGENT"),
    group=plans_of,
    fields={
        "name": NAME,
        "location": LOCATION,
        "heading": HEADING,
        "route": ROUTE,
        "rig": RIG,
        "height": within(plans_of, optional("height", "use_height")),
    },
    remover=remove_marker,
)
