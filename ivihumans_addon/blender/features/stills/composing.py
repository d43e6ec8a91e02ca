"""Compose for Camera: read the picture and the set, and replace the last composition."""

from collections.abc import Generator, Iterable
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.navigation.locating import on_ground
from ....core.perception.camera_view import ALL_ROUND
from ....core.problems import AuthoringError
from ....core.stills.composing import Composer, Picture
from ....core.world.scenery import Piece, transformed
from ...base.datablocks.mesh_layers import array_of, digest
from ...base.keywords import stores
from ...base.listing import store_given
from ...base.objects import in_scene
from ...base.progress import finished
from ...base.units import in_metres, unit_scale, world_matrix
from ...pipeline.ground.building import build, has_ground
from ...pipeline.scenery.camera import camera_view
from .authoring import filling
from .people import placed_pieces, places_of, remove_people, room_around
from .settings import StillsSettings, posed_in, still_settings, stills_settings

_FARTHEST = 150.0  # metres from the lens


def _digest(obj: Any) -> str:
    """It changes when the artist moves, poses, swaps, dresses or sculpts someone."""
    own = [m and m.name for m in obj.data.materials], len(obj.modifiers), len(obj.children)
    arrays = np.array(obj.matrix_basis, np.float32), array_of(obj.data.vertices, "co", 3)
    return str(digest(np.frombuffer(repr((obj.name, own)).encode(), np.uint8), *arrays))


def _corners(scene: Any, obj: Any, pieces: list[tuple[int, Piece]]) -> Array:
    """(c, 3) metres, round an object with its children and its instances."""
    family = {each.session_uid for each in (obj, *obj.children_recursive)}
    boxes = [transformed(p.shape.box, p.matrix) for owner, p in pieces if owner in family]
    own = transformed(np.array(obj.bound_box), in_metres(world_matrix(obj), unit_scale(scene)))
    return np.concatenate(boxes) if boxes else own


def composing(context: Any, seed: int) -> Generator[float, None, list[Any]]:
    """Those of the last composition whom the artist has not touched are replaced."""
    scene, usual = context.scene, stills_settings(context.scene)
    if not (view := camera_view(context)):
        raise AuthoringError("The scene has no camera to compose for. Add one.")
    eye, planes, _ = view
    if planes is ALL_ROUND:
        raise AuthoringError(f"Camera '{scene.camera.name}' is panoramic. Use the brush instead.")
    yield 0.0
    people = [obj for obj in posed_in(scene) if obj.visible_get()]
    last = [
        obj
        for obj in people
        if (made_as := still_settings(obj).composed) and made_as == _digest(obj)
    ]
    pieces = placed_pieces(context)
    kept = [
        _corners(scene, row.object, pieces) for row in usual.kept if in_scene(scene, row.object)
    ]
    room = room_around(context, np.array([eye - _FARTHEST, eye + _FARTHEST]))
    surface = build(context).surface if has_ground(scene) else None
    composer = Composer(
        Picture(planes),
        room,
        kept,
        places_of([obj for obj in people if obj not in last]),
        # Wider than the holes that the last composition has left in the ground.
        surface and (lambda points: on_ground(surface, points, 0.6 * bool(last))[0] >= 0),
        np.random.default_rng(seed),
    )
    if not (spots := composer.compose(usual.count)):
        raise AuthoringError(
            f"Camera '{scene.camera.name}' sees no {'walkable ground' if surface else 'floor'} on "
            "which a whole person would be in the frame"
            + (", and clear of what is kept in view." if kept else ".")
        )
    made = yield from filling(scene, spots, room, seed)
    remove_people(last)
    for obj in made:
        still_settings(obj).composed = _digest(obj)
    return made


@stores(StillsSettings)
def compose_for_camera(
    count: int | None = None,
    keep_in_view: Iterable[bpy.types.Object] | None = None,
    seed: int | None = None,
) -> list[bpy.types.Object]:
    """Fill the camera's picture with posed people, near and far, and return them.

    Nobody covers an object in `keep_in_view`, looks into the lens or is cut by the frame. They
    replace those of the last composition whom you have not changed. None keeps the panel's value.
    """
    usual, objects = stills_settings(bpy.context.scene), list(keep_in_view or ())
    for each in objects:
        if not isinstance(each, bpy.types.Object):
            raise AuthoringError(f"What is kept in view must be objects, not {each!r}.")
    store_given(usual, {"count": count, "seed": seed}, "The composition of")
    if keep_in_view is not None:
        keep(bpy.context.scene, objects)
    return finished(composing(bpy.context, usual.seed))


def keep(scene: Any, objects: Iterable[Any]) -> None:
    rows = stills_settings(scene).kept
    rows.clear()
    for obj in objects:
        rows.add().object = obj
