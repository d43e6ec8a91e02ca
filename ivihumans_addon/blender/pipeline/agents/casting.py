"""Which of the author's characters plays each person of an agent or a crowd, and at what size."""

from functools import lru_cache
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.cast.studio.drawing import draw_characters, sizes_of
from ...base.lifetimes import OPEN_FILE
from ...base.units import unit_scale
from ..rigs.measures import character_settings, characters_in, size_of
from ..rigs.settings import bake_settings
from .crowd_points import Points
from .look_settings import look_settings

_CHILD = 1.45  # metres, under which a character plays children


class Played(NamedTuple):
    """A row for each person."""

    characters: list[Any]
    varied: Array  # bool: false for the one person who shows a character as it was made
    sizes: Array  # factors on the character's own size
    heights: Array  # metres; 0 where it is not measured
    widths: Array  # shares of the height


def characters_of(source: bpy.types.Object) -> list[Any]:
    """Those that may play an agent or a crowd: its Character Rig, or else its cast's."""
    settings = bake_settings(source)
    if settings.rig or not settings.cast:
        return [settings.rig] if settings.rig else []
    everyone = characters_in(settings.cast)
    return [each for each in everyone if character_settings(each).share > 0] or everyone


def played(
    scene: bpy.types.Scene, source: Any, ids: Array, points: Points | None, shown: set[Any]
) -> Played | None:
    """None for built-in people. `shown` gathers the characters that someone has as made."""
    if not (cast := characters_of(source)) or not len(ids):
        return None
    settings, seed = bake_settings(source), look_settings(source).seed
    measures = np.array([size_of(scene, each) for each in cast]) * unit_scale(scene)
    which, varied = np.zeros(len(ids), np.int64), np.full(len(ids), settings.vary)
    if len(cast) > 1:
        which = _draw(cast, measures[:, 0], ids, points, seed)
    elif cast[0] not in shown:
        varied[np.argmin(ids)] = False
        shown.add(cast[0])
    spread = 0.0 if settings.match_height else settings.size_spread
    sizes = np.where(varied, sizes_of(ids, seed, spread), 1.0)
    heights, widths = measures[which].T * settings.own_room
    shares = widths / np.maximum(heights, 1e-9)
    return Played([cast[each] for each in which.tolist()], varied, sizes, heights * sizes, shares)


def _draw(cast: list[Any], heights: Array, ids: Array, points: Points | None, seed: int) -> Array:
    own = [character_settings(each) for each in cast]
    keys = tuple(stored.key or each.name for stored, each in zip(own, cast, strict=True))
    weights = tuple(stored.share or 1.0 for stored in own)
    places = np.zeros((1, 3)) if points is None else points.position * unit_scale(bpy.context.scene)
    children = np.zeros(1, bool) if points is None else points.stature > 0
    people = ids.tobytes(), places.astype(np.float64).tobytes(), children.tobytes()
    return _drawn(people, keys, weights, tuple((heights < _CHILD).tolist()), seed)


@OPEN_FILE.own
@lru_cache(256)
def _drawn(
    people: tuple[bytes, bytes, bytes],
    keys: tuple[str, ...],
    weights: tuple[float, ...],
    small: tuple[bool, ...],
    seed: int,
) -> Array:
    """Kept, since the viewport asks at each redraw. Children get children, if the cast has both."""
    ids, places, children = map(np.frombuffer, people, (np.int64, np.float64, bool))
    suits = (children[:, None] == np.array(small)) | (len(set(small)) == 1)
    return draw_characters(ids, places.reshape(-1, 3), keys, suits * np.array(weights), seed)
