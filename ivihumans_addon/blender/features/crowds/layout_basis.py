"""Digest a crowd's layout settings, to tell when it must be laid out again."""

import zlib
from collections import Counter
from contextlib import suppress

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.crowds.sites import SPACING
from ....core.problems import AuthoringError
from ...base.markers import markers
from ...base.properties import settings_of
from ...base.units import timeline, unit_scale, world_matrix
from ...pipeline.agents.crowd_points import read_points
from ...pipeline.agents.roster import Cast, casts, head_of_mix, mix_of
from ...pipeline.ground.layout import read_ground_settings
from ...pipeline.runs.directing_settings import directing_settings
from ...pipeline.scenery.footings import footing_of
from .areas import read_area
from .clear_zone import clear_zone
from .seats import seats
from .settings import crowd_settings

_OWN = ("area", "width", "amount", "count", "density", "rate", "seed", "aligned")
_OWN += ("couples", "families", "chatting", "seated")
_ABOUT = SPACING * np.array([(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1)])


def open_for(scene: bpy.types.Scene, crowd: bpy.types.Object) -> float:
    """The seconds for which an entrance lets people in."""
    stored = crowd_settings(crowd)
    if not stored.throughout:
        return stored.duration
    frames = scene.frame_end - scene.frame_start + 1
    return frames / timeline(scene).fps + settings_of(scene).pre_roll


def note_layout(context: bpy.types.Context, crowd: bpy.types.Object, heeded: set[int]) -> None:
    """`heeded` has the ids of the single agents that it was laid out round."""
    stored = crowd_settings(crowd)
    stored.laid_by, stored.laid_out = (
        _settings_digest(context, crowd),
        _people_digest(context, crowd),
    )
    stored.laid_round = _room_digest(context, crowd)
    stored.heeded = " ".join(map(str, sorted(heeded)))


def heeded_by(crowd: bpy.types.Object) -> set[int]:
    return set(map(int, crowd_settings(crowd).heeded.split()))


def free_crowds(context: bpy.types.Context) -> list[bpy.types.Object]:
    """Those that the author has not moved, edited or locked, in the order of `precedes`."""
    heads = [crowd for crowd in markers(context.scene, "CROWD") if head_of_mix(crowd) == crowd]
    if heads:
        context.view_layer.update()
    free = [crowd for crowd in heads if _is_free(context, crowd)]
    return sorted(free, key=id_of)


def id_of(obj: bpy.types.Object) -> int:
    return settings_of(obj).agent.id


def precedes(other: bpy.types.Object, crowd: bpy.types.Object) -> bool:
    """Whether another crowd has first pick of the ground. Which was made first does not count."""
    head = head_of_mix(other)
    return head != crowd and (crowd_settings(head).area == "VERTICES" or id_of(head) < id_of(crowd))


def starts_of(cast: Cast) -> Array:
    """(n, 3) metres: where those stand who are there from the start."""
    return cast.position if cast.points is None else cast.position[cast.points.enters <= 0]


def waits(crowd: bpy.types.Object) -> bool:
    """Whether it has nowhere to go."""
    agent, activity = settings_of(crowd).agent, crowd_settings(crowd).activity
    return activity == "WAIT" or (activity == "ROUTE" and not (agent.route or agent.any_exit))


def _is_free(context: bpy.types.Context, crowd: bpy.types.Object) -> bool:
    stored, entries = crowd_settings(crowd), mix_of(context.scene, crowd)
    if stored.area == "VERTICES" or any(each.library or each.mode != "OBJECT" for each in entries):
        return False
    locked = any(directing_settings(entry).locked for entry in entries)
    return not locked and stored.laid_out == _people_digest(context, crowd)


def awaits_layout(context: bpy.types.Context, crowd: bpy.types.Object) -> bool:
    stored = crowd_settings(crowd)
    return stored.laid_by != _settings_digest(context, crowd) or has_other_room(context, crowd)


def has_other_room(context: bpy.types.Context, crowd: bpy.types.Object) -> bool:
    """Whether the unit scale, or the crowds that precede it in its area, have changed."""
    known = crowd_settings(crowd).laid_round
    return bool(known) and known != _room_digest(context, crowd)


def _room_digest(context: bpy.types.Context, crowd: bpy.types.Object) -> int:
    scene, near = context.scene, np.empty((0, 3))
    others = [each for each in markers(scene, "CROWD") if precedes(each, crowd)]
    if others and crowd_settings(crowd).amount != "RATE":
        points = np.concatenate([near, *(starts_of(c) for c in casts(scene) if c.source in others)])
        with suppress(AuthoringError):  # It has lost its area, which Check Scene reports.
            area = read_area(context, crowd)
            near = points[np.any([area.holds(points + step) for step in _ABOUT], axis=0)]
    places = np.unique(np.rint(near * 100).astype(np.int64), axis=0)
    return _digest(repr(unit_scale(scene)).encode() + places.tobytes())


def _people_digest(context: bpy.types.Context, crowd: bpy.types.Object) -> int:
    entries = mix_of(context.scene, crowd)
    parts = [b"".join(column.tobytes() for column in read_points(each)) for each in entries]
    # A painted area goes wherever its crowd is moved to.
    if crowd_settings(crowd).area != "PAINT":
        parts.append(np.array(world_matrix(crowd), np.float32).tobytes())
    return _digest(b"".join(sorted(parts)))


def _settings_digest(context: bpy.types.Context, crowd: bpy.types.Object) -> int:
    """It leaves out where things stand, so that nudging a prop does not deal a crowd again."""
    scene, stored, agent = context.scene, crowd_settings(crowd), settings_of(crowd).agent
    ground, enters = settings_of(scene).ground, stored.amount == "RATE"
    zone = None if enters else clear_zone(context)
    places = [settings_of(each) for each in markers(scene, "KEY_LOCATION")]
    stops = {stop.title for stop in agent.route}
    footings = Counter(footing_of(scene, obj) for obj in scene.objects)
    del footings["AUTO"]
    settings = (
        [getattr(stored, name) for name in _OWN],
        sorted((crowd_settings(e).share, crowd_settings(e).children) for e in mix_of(scene, crowd)),
        round(open_for(scene, crowd), 3) if enters else 0,
        zone and zone.radius,
        len(seats(context)) if stored.seated else 0,
        sum(each.title in stops or (agent.any_exit and each.key_location.exit) for each in places),
        (read_ground_settings(scene), ground.detect, bool(ground.collection)),
        sorted(footings.items()),
        sum(len(settings_of(each).strokes) for each in markers(scene, "PAINT")),
    )
    return _digest(repr(settings).encode())


def _digest(data: bytes) -> int:
    """Never 0, which a crowd has that was not laid out."""
    return zlib.crc32(data) >> 1 | 1
