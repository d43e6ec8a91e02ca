"""List the scene's agents and crowds, with their ids, and read them as `Agent`s."""

import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.variety import natural_heights
from ....core.problems import AuthoringError
from ....core.world.scenario import Agent
from ....core.world.scenery import transformed
from ...base.lifetimes import OPEN_FILE
from ...base.markers import active_marker, markers
from ...base.properties import settings_of
from ...base.units import heading_of, in_metres, position_of, unit_scale, world_matrix
from ...base.versions import is_newer
from ..rigs.measures import forget_measures
from ..rigs.settings import bake_settings
from .casting import Played, played
from .crowd_points import Points, read_points
from .look_settings import chosen_traits

FIRST_MEMBER = 2**31  # a member's id is its crowd's, which is less, plus its number times this

# The `session_uid` of each object whose stored id is known to be its own.
_settled: set[int] = OPEN_FILE.own(set())


class Member(NamedTuple):
    """An agent, and the agent's or crowd's object that it comes from."""

    agent: Agent
    source: bpy.types.Object
    character: Any = None  # the author's armature that plays it
    varied: bool = False  # whether its copy of that may have other colours
    size: float = 1.0  # a factor on the character's own


def agent_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return markers(scene, "AGENT", "CROWD")


def active_agent(context: bpy.types.Context) -> bpy.types.Object | None:
    """The active object, if it is an agent or a crowd."""
    return active_marker(context, "AGENT", "CROWD")


def required_agent(context: bpy.types.Context) -> bpy.types.Object:
    if (agent := active_agent(context)) is None:
        raise AuthoringError("Select an agent or a crowd.")
    return agent


def head_of_mix(obj: Any) -> bpy.types.Object:
    """The crowd whose plans an entry of its mix shares. Any other object is its own head."""
    mixed = settings_of(obj).agent.in_mix and obj.parent and settings_of(obj.parent).kind == "CROWD"
    return obj.parent if mixed else obj


def mix_of(scene: bpy.types.Scene, obj: bpy.types.Object) -> list[bpy.types.Object]:
    """The head first, then its other entries."""
    head = head_of_mix(obj)
    return [head, *(o for o in markers(scene, "CROWD") if o != head and head_of_mix(o) == head)]


def free_id(obj: bpy.types.Object, taken: set[int]) -> int:
    fresh = zlib.crc32(settings_of(obj).title.encode()) >> 1
    while fresh in taken:
        fresh = (fresh + 1) % 2**31
    return fresh


def _object_ids(objects: Sequence[bpy.types.Object]) -> list[int]:
    """Each object's id. A new object or a duplicate gets one from its name."""
    ids: dict[int, int] = {}
    taken = {0}

    def seniority(index: int) -> tuple[bool, bool, bool, int]:
        obj = objects[index]
        is_renamed = settings_of(obj).agent.id_holder != obj.name
        # Blender numbers objects as they come into being, so a duplicate is after its original.
        return obj.session_uid not in _settled, is_renamed, obj.name[-4:-3] == ".", obj.session_uid

    order = sorted(range(len(objects)), key=seniority)
    for index in order:
        if (stored := settings_of(objects[index]).agent.id) not in taken:
            ids[index] = stored
            taken.add(stored)
    for index in sorted(order, key=lambda index: objects[index].name):
        if index not in ids:
            ids[index] = free_id(objects[index], taken)
            taken.add(ids[index])
    return [ids[index] for index in range(len(objects))]


def source_ids(scene: bpy.types.Scene) -> dict[Any, int]:
    """The id of each agent's and crowd's object."""
    objects = agent_objects(scene)
    return dict(zip(objects, _object_ids(objects), strict=True))


def _settle(obj: Any, id_: int) -> None:
    agent = settings_of(obj).agent
    if (agent.id, agent.id_holder) != (id_, obj.name):
        agent.id, agent.id_holder = id_, obj.name
    _settled.add(obj.session_uid)


def settle_duplicates(scene: bpy.types.Scene) -> None:
    """Store the ids of those who have one, while a duplicate can be told from its original."""
    for obj, id_ in source_ids(scene).items():
        if settings_of(obj).agent.id and not obj.library:
            _settle(obj, id_)


def _settle_before_saving(*_arguments: Any) -> None:
    for scene in bpy.data.scenes:
        if not (scene.library or is_newer(scene)):
            settle_duplicates(scene)


def settle_ids(scene: bpy.types.Scene) -> None:
    """Store the ids that `members` gives, so that they outlast renaming, as a take is kept."""
    for obj, id_ in source_ids(scene).items():
        _settle(obj, id_)
        if settings_of(obj).kind == "CROWD":
            settings_of(obj).agent.recorded = read_points(obj).digest


class Cast(NamedTuple):
    """The people of one agent's or crowd's object, as arrays in metres."""

    source: bpy.types.Object
    ids: Array
    position: Array
    heading: Array
    points: Points | None  # of a crowd
    played: Played | None = None  # by the author's characters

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
        if self.points is not None:
            children = np.clip(self.points.stature, 0.5, 3.0).round(3)
            heights = np.where(self.points.stature > 0, children, heights)
        if self.played and not (stored.use_height or bake_settings(self.source).match_height):
            own = self.played.heights
            heights = np.where(own > 0, np.clip(own, 0.5, 3.0).round(3), heights)
        return heights

    @property
    def speeds(self) -> Array:
        pace = np.ones(1) if self.points is None else self.points.pace
        return settings_of(self.source).agent.speed * np.where(pace > 0, pace, 1)


@OPEN_FILE.own
@lru_cache(256)
def _heights(ids: bytes, traits: tuple[tuple[str, Any], ...]) -> Array:
    """Kept, since the viewport asks at each redraw."""
    return natural_heights(np.frombuffer(ids, np.int64).tolist(), dict(traits))


def casts(scene: bpy.types.Scene) -> list[Cast]:
    """Everybody, in the order of `members`. It writes nothing, so drawing code may call it."""
    scale, objects, result = unit_scale(scene), agent_objects(scene), []
    shown: set[Any] = set()
    for obj, object_id in zip(objects, _object_ids(objects), strict=True):
        heading = np.array([heading_of(obj)])
        if settings_of(obj).kind == "CROWD":
            points = read_points(obj)
            position = transformed(points.position, in_metres(world_matrix(obj), scale))
            ids = object_id + points.number * FIRST_MEMBER
            heading = heading + points.heading
        else:
            points, position = None, position_of(obj, scale)[None]
            ids = np.array([object_id], np.int64)
        result.append(Cast(obj, ids, position, heading, points))
    # By id, single agents first, since the order of objects must not change a take.
    for row in sorted(range(len(result)), key=lambda row: result[row].ids[:1].tolist()):
        cast = result[row]
        result[row] = cast._replace(played=played(scene, cast.source, cast.ids, cast.points, shown))
    return result


def members(
    scene: bpy.types.Scene, route_of: Callable[[bpy.types.Object], tuple[int, ...]] | None = None
) -> list[Member]:
    """Every agent of the scene, crowds' too. With no `route_of`, their routes are left empty."""
    result: list[Member] = []
    if route_of:
        forget_measures()
    for cast in casts(scene):
        whole = head_of_mix(cast.source)
        plans = settings_of(whole).agent
        route, senses = route_of(whole) if route_of else (), settings_of(cast.source).agent.senses
        shared = (route, plans.loop, plans.delay, senses, plans.any_exit)
        heights, parts = cast.heights, cast.played
        numbers = (column.tolist() for column in (cast.heading, cast.speeds, heights))
        # By position, in the order of `Agent`'s fields, which is twice as fast as by name.
        own = (cast.ids.tolist(), cast.names, cast.position, *numbers)
        widths = (parts.widths * heights).round(3).tolist() if parts else repeat(0.0)
        agents = map(Agent, *own, *map(repeat, shared), widths)
        roles = (parts.characters, parts.varied.tolist(), parts.sizes.tolist()) if parts else ()
        result += map(Member, agents, repeat(cast.source), *roles)
    return result


HANDLERS = {"save_pre": _settle_before_saving}
