"""The scripting interface. Every call acts on the current scene.

Positions are in world space, in Blender units. Sizes and speeds are in metres and seconds, whatever
the scene's unit scale. Headings are in radians, 0 along +X. A mistake in the scene or in an
argument raises `AuthoringError`, a `ValueError` whose message names the object and the mend.
The public names are those in `__all__`.
"""

import warnings
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any

import bpy

from .blender import agents as _agents
from .blender import bake as _bake
from .blender import ground as _ground
from .blender import paint as _paint
from .blender import places as _places
from .blender import run as _run
from .blender.bake import add_clip, add_cue, add_fix_layer, baked_rig, bone, map_bones, set_rig
from .blender.behaviour import (
    add_goal,
    add_need,
    add_reaction,
    add_step,
    clear_script,
    lateness,
    make_smart,
    register_action,
    register_behaviour,
    remove_action,
    repeat_script,
    set_action,
    set_conduct,
    set_state,
    thought_at,
)
from .blender.crowds import (
    add_entrance,
    add_to_mix,
    density_map,
    export_trajectories,
    paint_crowd,
    populate,
    set_crowd,
    set_crowd_camera,
    show_density,
)
from .blender.directing import (
    drag_path,
    keep_take,
    lock,
    remove_take,
    retime,
    set_collider,
    simulate_from,
    start_run,
    switch_take,
    take_names,
    viewport_run,
)
from .blender.footings import set_footing as _set_footing
from .blender.human import set_look
from .blender.instances import demote_member, hide_member, move_member, promote_member
from .blender.markers import check_ranges, finite
from .blender.net import add_avatar, join, recover_take, serve
from .blender.panorama import (
    add_panorama,
    add_to_tour,
    mark_panorama,
    panorama_camera,
    panorama_floor,
    remove_panorama,
    set_panorama,
)
from .blender.performers import add_stream, show_expression
from .blender.properties import settings_of
from .blender.properties.scenes import GroundProperties, SceneSettings
from .blender.render import render_movie as render
from .blender.scenario import read_ground_settings
from .blender.senses import (
    add_profile,
    add_property_set,
    key_tag,
    remove_property_set,
    set_profile,
    set_sense,
    tag,
    untag,
)
from .blender.senses.views.reports import export_attention, mind_at
from .blender.sketch import (
    board_point,
    build_board,
    import_board,
    preview_board,
    set_board,
    show_projector,
)
from .blender.speech import add_line, line_of, set_voice, show_subtitles
from .blender.story import (
    ask,
    check_story,
    move_on,
    open_questions,
    references_of,
    scenes_of,
    screenplay,
    set_front,
    set_planning,
    set_screenplay,
    set_story,
    simulate_story,
    story_to_panels,
)
from .blender.takes import stored_take as _stored_take
from .blender.underfoot import objects_under
from .blender.units import unit_scale
from .blender.versions import claim
from .core.arrays import Array
from .core.behaviour.checks import require_ground
from .core.navigation.building.grid import Grid
from .core.navigation.building.ground import require_within_limit
from .core.perception.heuristics import register_heuristic, unregister_heuristic
from .core.problems import AuthoringError
from .core.take import Take
from .core.world.layout import Paint, Search, Stroke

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
    _set_footing(bpy.context.scene, obj, footing)


def detect_ground(collection: bpy.types.Collection | None = None, detect: bool = True) -> None:
    """From now on, find the ground in the whole set, or on one collection's objects."""
    claim(bpy.context.scene)
    ground = settings_of(bpy.context.scene).ground
    ground.detect, ground.collection = detect, collection


def paint(points: Iterable[Point], radius: float, kind: str = "WALK", **options: float) -> None:
    """One stroke of "WALK", "BLOCK", "AVOID", "ERASE", "ONE_WAY" or "CROSSING".

    AVOID takes `cost`. CROSSING takes `open`, `closed` and `offset`, in seconds.
    """
    if unknown := set(options) - set(_paint.OPTIONS):
        raise TypeError(f"paint() got an unexpected keyword argument {unknown.pop()!r}")
    checked = _paint.check_stroke(list(points), radius, kind, options)
    scene = bpy.context.scene
    stroke = Stroke(Paint[kind], checked * unit_scale(scene), radius)
    require_within_limit(stroke, Grid.of(read_ground_settings(scene)))
    under = objects_under(bpy.context, checked)
    _paint.store_stroke(scene, checked, under, radius, kind, options)


def clear_paint() -> None:
    claim(bpy.context.scene)
    _paint.clear_paint(bpy.context.scene)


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
    built = _ground.build(bpy.context)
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
    built = _ground.build(bpy.context)
    require_ground(built.scenario, built.surface)
    path = built.router.path(*ends * built.unit_scale)
    return None if path is None else path / built.unit_scale


def network() -> Any:
    """The locomotion network as a `networkx.DiGraph` of your own, in metres."""
    build_network()
    return _ground.build(bpy.context).network.copy()


def export_network(path: str | PathLike[str]) -> None:
    """Write the locomotion network as GraphML."""
    import networkx

    graph = network()
    try:
        networkx.write_graphml_xml(graph, bpy.path.abspath(str(path)))
    except OSError as error:
        raise AuthoringError(f"Cannot write '{path}': {error.strerror}.") from error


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
    return _places.new_key_location(
        scene, name, location, radius, exit, facing, duration, candidates
    )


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
    return _places.new_link(bpy.context.scene, name, start, end, kind, speed=speed, dwell=dwell)


def add_agent(
    name: str,
    location: Point,
    heading: float = 0.0,
    speed: float = 1.34,
    route: Iterable[str | Object] | None = (),
    rig: Object | None = None,
    *,
    loop: bool = False,
    delay: float = 0.0,
    height: float | None = None,
    senses: bool = True,
    any_exit: bool = False,
) -> Object:
    """`route` lists key locations or their names. `rig` is an armature of your own.

    With `any_exit`, it leaves by the quickest exit after its route.
    """
    options = {"loop": loop, "delay": delay, "height": height, "senses": senses}
    options["any_exit"] = any_exit
    scene = bpy.context.scene
    agent = _agents.new_agent(scene, name, location, heading, speed=speed, route=route, **options)
    if rig is not None:
        try:
            set_rig(agent, rig)
        except AuthoringError:
            bpy.data.objects.remove(agent)
            raise
    return agent


def add_crowd(
    name: str,
    positions: Iterable[Point],
    speed: float = 1.34,
    route: Iterable[str | Object] | None = (),
    senses: bool = True,
    *,
    heading: float = 0.0,
    loop: bool = False,
    delay: float = 0.0,
    any_exit: bool = False,
) -> Object:
    """One object, with a person on each vertex. They are named "<name>.0001" and so on."""
    options = {"speed": speed, "route": route, "senses": senses, "loop": loop, "delay": delay}
    scene = bpy.context.scene
    return _agents.new_crowd(scene, name, list(positions), heading, any_exit=any_exit, **options)


def set_route(agent: Object, route: Iterable[str | Object]) -> None:
    claim(bpy.context.scene)
    _agents.set_route(bpy.context.scene, agent, route)


def set_pre_roll(seconds: float) -> None:
    """Simulate this long before the first frame, so that it opens in mid-activity."""
    check_ranges(SceneSettings, "The scene", pre_roll=seconds)
    claim(bpy.context.scene)
    settings_of(bpy.context.scene).pre_roll = seconds


def simulate(
    seconds: float | None = None,
    seed: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Take:
    """Record a take and store it in the scene. By default, the scene's frames and its seed."""
    if seed is not None:
        check_ranges(SceneSettings, "The simulation", seed=seed)
    return _run.simulate(bpy.context, seconds, seed, progress)


def stored_take() -> Take | None:
    return _stored_take(bpy.context.scene)


def bake(
    take: Take | None = None, agents: Iterable[Object] | None = None, method: str | None = None
) -> None:
    """Turn a take, by default the stored one, into keyframes; for some agents alone if given.

    `method` is "AUTO", "RIGS" or "INSTANCES"; by default the Bake panel's.
    What could not be done, such as a reach that falls short, is given as a warning.
    """
    take = take or stored_take()
    if take is None:
        raise AuthoringError("There is no take to bake. Simulate first.")
    chosen = None if agents is None else list(agents)
    for note in _bake.bake(bpy.context, take, chosen, method=method).notes:
        warnings.warn(note, stacklevel=2)


def clear_bake() -> None:
    """Remove all that baking has added to the scene."""
    _bake.clear_bake(bpy.context.scene)


__all__ = [
    "AuthoringError",
    "Take",
    "add_agent",
    "add_avatar",
    "add_clip",
    "add_crowd",
    "add_cue",
    "add_entrance",
    "add_fix_layer",
    "add_goal",
    "add_key_location",
    "add_line",
    "add_link",
    "add_need",
    "add_panorama",
    "add_profile",
    "add_property_set",
    "add_reaction",
    "add_step",
    "add_stream",
    "add_to_mix",
    "add_to_tour",
    "ask",
    "bake",
    "baked_rig",
    "board_point",
    "bone",
    "build_board",
    "build_network",
    "check_story",
    "clear_bake",
    "clear_paint",
    "clear_script",
    "demote_member",
    "density_map",
    "detect_ground",
    "drag_path",
    "export_attention",
    "export_network",
    "export_trajectories",
    "find_path",
    "hide_member",
    "import_board",
    "join",
    "keep_take",
    "key_tag",
    "lateness",
    "line_of",
    "lock",
    "make_smart",
    "map_bones",
    "mark_panorama",
    "mind_at",
    "move_member",
    "move_on",
    "network",
    "open_questions",
    "paint",
    "paint_crowd",
    "panorama_camera",
    "panorama_floor",
    "populate",
    "preview_board",
    "promote_member",
    "recover_take",
    "references_of",
    "register_action",
    "register_behaviour",
    "register_heuristic",
    "remove_action",
    "remove_panorama",
    "remove_property_set",
    "remove_take",
    "render",
    "repeat_script",
    "retime",
    "scenes_of",
    "screenplay",
    "serve",
    "set_action",
    "set_board",
    "set_collider",
    "set_conduct",
    "set_crowd",
    "set_crowd_camera",
    "set_footing",
    "set_front",
    "set_look",
    "set_panorama",
    "set_planning",
    "set_pre_roll",
    "set_profile",
    "set_rig",
    "set_route",
    "set_routing",
    "set_screenplay",
    "set_sense",
    "set_state",
    "set_story",
    "set_voice",
    "set_walkable",
    "show_density",
    "show_expression",
    "show_projector",
    "show_subtitles",
    "simulate",
    "simulate_from",
    "simulate_story",
    "start_run",
    "stored_take",
    "story_to_panels",
    "switch_take",
    "tag",
    "take_names",
    "thought_at",
    "unregister_heuristic",
    "untag",
    "viewport_run",
]
