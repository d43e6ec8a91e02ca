"""Naming what a panorama shows, by a pixel or by an outline."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.problems import AuthoringError
from ...base.arguments import check_ranges, require_name
from ...base.keywords import stores
from ...base.listing import ObjectListing, optional, within
from ...base.markers import NAME
from ...base.properties import settings_of
from ...base.units import unit_scale
from ...base.versions import claim
from ...pipeline.senses.tagging import tag
from .authoring import require_panorama, spots_at
from .building import new_part, place_mark
from .meshes import cut_out
from .settings import MarkSettings, panorama_settings, parts_of, projection_of, store_unbuilt

Object = bpy.types.Object

_MOST_SPOTS = 500


@stores(MarkSettings)
def mark_panorama(
    panorama: Object,
    name: str,
    pixels: Iterable[Any],
    *,
    foot: tuple[float, float] | None = None,
    distance: float | None = None,
    thickness: float | None = None,
) -> Object:
    """Name a thing in the picture, and return its object.

    `pixels` is one pixel, or an outline that people pass behind. It stands on the floor at the
    pixel `foot`, by default its own lowest, or at `distance`.
    """
    spots = spots_at(require_panorama(panorama), pixels)
    row = None if foot is None else float(spots_at(panorama, foot)[0, 1])
    return add_mark(panorama, name, spots, row, distance, thickness)


def add_mark(
    root: Any,
    name: str,
    spots: Array,
    foot: float | None = None,
    distance: float | None = None,
    thickness: float | None = None,
) -> Object:
    """As `mark_panorama`, from (n, 2) spots and the row of its foot."""
    scene, projection = bpy.context.scene, projection_of(require_panorama(root))
    require_name(name)
    if len(spots) != 1 and not 3 <= len(spots) <= _MOST_SPOTS:
        raise AuthoringError(f"'{name}' needs one pixel, or an outline of 3 to {_MOST_SPOTS}.")
    numbers = {"distance": distance, "thickness": thickness}
    given: dict[str, Any] = {key: value for key, value in numbers.items() if value is not None}
    check_ranges(MarkSettings, f"'{name}'", **given)
    foot = float(spots[:, 1].min()) if foot is None else foot
    if len(spots) > 1:
        away = distance or min(float(projection.floor_distance(np.array(foot))), projection.reach)
        width = np.hypot(*np.ptp(cut_out(projection, spots, away, 0.01).points[:, :2], axis=0))
        given.setdefault("thickness", min(width, 1.0))
    claim(scene)
    obj = new_part(root, "MARK", name, bpy.data.meshes.new(name) if len(spots) > 1 else None)
    obj.empty_display_type, obj.empty_display_size = "SPHERE", 0.15 / unit_scale(scene)
    obj.lock_rotation, obj.show_name = (True, True, True), True
    mark = panorama_settings(obj).mark
    for spot in spots:
        mark.spots.add().uv = spot
    store_unbuilt(mark, foot=foot, use_distance=distance is not None, **given)
    if len(spots) > 1:
        settings_of(obj).footing = "BARRIER"
    place_mark(obj)
    tag(obj)
    bpy.context.view_layer.update()
    return obj


def _mark(obj: Object) -> Any:
    return panorama_settings(obj).mark


def _marks(panorama: Object) -> list[Object]:
    """The things that are named in a panorama. To outline one afresh, remove it and mark again."""
    return parts_of(require_panorama(panorama), "MARK")


marks = ObjectListing(
    find=_marks,
    noun="mark",
    add=mark_panorama,
    but=("panorama", "pixels", "foot"),
    includes=lambda obj: panorama_settings(obj).role == "MARK",
    group=_mark,
    fields={"name": NAME, "distance": within(_mark, optional("distance", "use_distance"))},
    remover=lambda obj: bpy.data.objects.remove(obj),
)
