"""What a crowd was laid out by, to tell when its settings have changed and its people have not."""

import zlib
from collections import Counter

import bpy
import numpy as np

from ...base.markers import markers
from ...base.properties import settings_of
from ...base.units import timeline, world_matrix
from ...pipeline.agents.crowd_points import read_points
from ...pipeline.agents.roster import head_of_mix, mix_of
from ...pipeline.ground.layout import read_ground_settings
from ...pipeline.runs.directing_settings import directing_settings
from ...pipeline.scenery.footings import footing_of
from .clear_zone import clear_zone
from .seats import seats
from .settings import crowd_settings

_OWN = ("area", "width", "amount", "count", "density", "rate", "seed", "aligned")
_OWN += ("couples", "families", "chatting", "seated")


def open_for(scene: bpy.types.Scene, crowd: bpy.types.Object) -> float:
    """The seconds for which an entrance lets people in."""
    stored = crowd_settings(crowd)
    if not stored.throughout:
        return stored.duration
    frames = scene.frame_end - scene.frame_start + 1
    return frames / timeline(scene).fps + settings_of(scene).pre_roll


def note_layout(context: bpy.types.Context, crowd: bpy.types.Object, heeded: set[int]) -> None:
    """`heeded` has the ids of the agents and crowds that it was laid out round."""
    stored = crowd_settings(crowd)
    stored.laid_by, stored.laid_out = (
        _settings_digest(context, crowd),
        _people_digest(context, crowd),
    )
    stored.heeded = " ".join(map(str, sorted(heeded)))


def heeded_by(crowd: bpy.types.Object) -> set[int]:
    return set(map(int, crowd_settings(crowd).heeded.split()))


def free_crowds(context: bpy.types.Context) -> list[bpy.types.Object]:
    """Those that the author has not moved, edited or locked, each after those that it heeded."""
    heads = [crowd for crowd in markers(context.scene, "CROWD") if head_of_mix(crowd) == crowd]
    if heads:
        context.view_layer.update()
    free = [crowd for crowd in heads if _is_free(context, crowd)]
    return sorted(free, key=lambda crowd: len(heeded_by(crowd)))


def _is_free(context: bpy.types.Context, crowd: bpy.types.Object) -> bool:
    stored, entries = crowd_settings(crowd), mix_of(context.scene, crowd)
    if stored.area == "VERTICES" or any(each.library or each.mode != "OBJECT" for each in entries):
        return False
    locked = any(directing_settings(entry).locked for entry in entries)
    return not locked and stored.laid_out == _people_digest(context, crowd)


def awaits_layout(context: bpy.types.Context, crowd: bpy.types.Object) -> bool:
    return crowd_settings(crowd).laid_by != _settings_digest(context, crowd)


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
