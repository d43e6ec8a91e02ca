"""Adding, changing and removing panoramas, and finding the floor in their pictures.

A pixel is (x, y) from the picture's top left corner, as an image editor counts them.
"""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypedDict, Unpack

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.panorama.light import brightest
from ....core.problems import AuthoringError
from ....core.world.scenery import transformed
from ...base.arguments import check_options, finite, require_name
from ...base.changes import note_scenery_change
from ...base.keywords import Point, stores
from ...base.listing import (
    Field,
    ObjectListing,
)
from ...base.markers import HEADING, LOCATION, NAME
from ...base.properties import settings_of
from ...base.units import in_metres, unit_scale, world_matrix
from ...base.versions import claim
from .building import build, camera_of
from .lighting import forget_light, is_clipped, light_scene, picture_light
from .settings import (
    PanoramaSettings,
    panorama_objects,
    panorama_settings,
    projection_of,
    store_unbuilt,
)

Object = bpy.types.Object

_APART = 250.0  # metres between panoramas, which is more than two of the largest radius
_SUN = 0.4  # at first, for a picture that has lost its sun by stopping at white


class _Picture(TypedDict, total=False):
    projection: Literal["EQUIRECTANGULAR", "CYLINDRICAL"]
    depth: Literal["PLANE", "LINEAR"]
    span: float
    horizon: float
    radius: float
    near: float
    far: float
    near_row: float
    far_row: float
    brightness: float
    shadow: float
    sun: float
    sun_azimuth: float
    sun_elevation: float


class PanoramaKeywords(_Picture, total=False):
    camera_height: float


def require_panorama(panorama: Any) -> Any:
    if not isinstance(panorama, Object) or panorama_settings(panorama).role != "PANORAMA":
        raise AuthoringError(f"{getattr(panorama, 'name', panorama)!r} is not a panorama.")
    image = panorama_settings(panorama).image
    if not image or not image.size[0]:
        raise AuthoringError(f"Panorama '{panorama.name}' has lost its picture. Choose it again.")
    return panorama


def _checked(name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    return check_options(PanoramaSettings, "Panorama", name.strip(), settings)


def _loaded(picture: Any) -> Any:
    image = picture
    if not isinstance(picture, bpy.types.Image):
        if not isinstance(picture, str | os.PathLike):
            raise AuthoringError(f"A picture is an image or the path of one, not {picture!r}.")
        path = Path(bpy.path.abspath(os.fspath(picture))).absolute()
        try:
            image = bpy.data.images.load(str(path), check_existing=True)
        except RuntimeError as error:
            raise AuthoringError(f"Cannot open the picture '{picture}'.") from error
    name, (width, height) = image.name, image.size
    if min(width, height) < 8 or image.source in ("MOVIE", "SEQUENCE"):
        if image != picture and not image.users:
            bpy.data.images.remove(image)
        raise AuthoringError(f"'{name}' is not a photograph. Use a JPEG, PNG, TIFF, EXR or HDR.")
    return image


@stores(PanoramaSettings)
def add_panorama(
    name: str,
    picture: bpy.types.Image | str | os.PathLike[str],
    camera_height: float = 1.6,
    *,
    location: Point | None = None,
    heading: float = 0.0,
    **settings: Unpack[_Picture],
) -> Object:
    """Make a set of a `picture`, and return its object.

    `location` is under its camera, and by default clear of other panoramas. The picture's middle
    lies along `heading`.
    """
    scene: Any = bpy.context.scene
    require_name(name)
    others, scale = panorama_objects(scene), unit_scale(scene)
    if location is None:
        free = max((world_matrix(each)[0][3] + _APART / scale for each in others), default=0.0)
        location = (free, 0, 0)
    location = finite(location, (3,), f"The location of '{name}'")
    heading = float(finite(heading, (), f"The heading of '{name}'"))
    given = _checked(name, {**settings, "camera_height": camera_height})
    claim(scene)
    image = _loaded(picture)

    root: Any = bpy.data.objects.new(name, None)
    root.location, root.rotation_euler.z = location.tolist(), heading
    root.lock_rotation, root.lock_scale = (True, True, False), (True, True, True)
    root.empty_display_type, root.empty_display_size = "PLAIN_AXES", 0.2 / scale
    collection = bpy.data.collections.new(name)
    scene.collection.children.link(collection)
    collection.objects.link(root)
    whole = abs(image.size[0] / image.size[1] - 2) < 0.02
    stored = panorama_settings(root)
    usual = {"projection": "EQUIRECTANGULAR" if whole else "CYLINDRICAL"}
    store_unbuilt(stored, role="PANORAMA", image=image, **usual | given)
    azimuth, elevation = brightest(picture_light(root))
    sun = {"sun": _SUN * is_clipped(image), "sun_azimuth": azimuth, "sun_elevation": elevation}
    store_unbuilt(stored, **sun | given)
    build(scene, root)
    if not others:
        scene.camera = camera_of(root)
        if is_clipped(image):  # It has been through a camera's curve, and needs no second one.
            scene.view_settings.view_transform = "Standard"
    bpy.context.view_layer.update()
    return root


@stores(PanoramaSettings)
def set_panorama(panorama: Object, **settings: Unpack[PanoramaKeywords]) -> None:
    """Change a panorama. Paint, places, agents and marks stay where they are in the picture."""
    given = _checked(require_panorama(panorama).name, settings)
    claim(bpy.context.scene)
    store_unbuilt(panorama_settings(panorama), **given)
    bpy.context.view_layer.update()
    build(bpy.context.scene, panorama)
    bpy.context.view_layer.update()


def remove_panorama(panorama: Object) -> None:
    """Remove it with its camera, marks and paint. The last gives the scene its own world back."""
    if not isinstance(panorama, Object) or panorama_settings(panorama).role != "PANORAMA":
        require_panorama(panorama)
    claim(bpy.context.scene)
    own = [
        obj
        for obj in (panorama, *panorama.children_recursive)
        if panorama_settings(obj).role != "NONE" or settings_of(obj).kind == "PAINT"
    ]
    for guest in {child for obj in own for child in obj.children} - set(own):
        guest.parent, guest.matrix_world = None, world_matrix(guest).copy()
    data, collections = {obj.data for obj in own if obj.data}, panorama.users_collection
    materials = {slot.material for obj in own for slot in obj.material_slots if slot.material}
    forget_light(panorama)
    bpy.data.batch_remove(own)
    for blocks in (data, materials):
        bpy.data.batch_remove([block for block in blocks if not block.users])
    empty = [each for each in collections if not (each.all_objects or each.is_embedded_data)]
    bpy.data.batch_remove(empty)
    light_scene(bpy.context.scene)
    note_scenery_change()


def panorama_camera(panorama: Object) -> Object:
    """The camera that stands where the photograph was taken. It may turn and zoom."""
    return camera_of(require_panorama(panorama))


def spots_at(root: Any, pixels: Any) -> Array:
    """(n, 2) from one pixel or several."""
    size = np.array(panorama_settings(root).image.size)
    try:
        spots = np.array(list(pixels), float) / size
    except (TypeError, ValueError):
        spots = np.zeros(0)
    # An outline may go on past the seam.
    if spots.shape[-1] != 2 or spots.ndim > 2 or not (np.abs(spots - 0.5) <= (1, 0.5)).all():
        raise AuthoringError(
            f"Panorama '{root.name}': give pixels as (x, y), within {size[0]} by {size[1]}."
        )
    return spots.reshape(-1, 2) * (1, -1) + (0, 1)


def panorama_floor(panorama: Object, pixels: Iterable[Any]) -> Array:
    """The point of the floor that a pixel shows, or (n, 3) points for a list of `pixels`.

    A pixel is (x, y) from the picture's top left corner.
    """
    projection = projection_of(require_panorama(panorama))
    pixels = list(pixels) if isinstance(pixels, Iterable) else pixels
    spots = spots_at(panorama, pixels)
    if np.isinf(projection.floor_distance(spots[:, 1])).any():
        raise AuthoringError(
            f"Panorama '{panorama.name}' has no floor so high in the picture. "
            "Choose a lower pixel, or check its Horizon and Radius."
        )
    bpy.context.view_layer.update()
    points = projection.on_floor(spots) / unit_scale(bpy.context.scene)
    points = transformed(points, in_metres(world_matrix(panorama), 1.0))
    return points[0] if np.ndim(pixels) == 1 else points


def _store_picture(root: Object, picture: Any) -> None:
    panorama_settings(root).image = _loaded(picture)


def _panoramas() -> list[Object]:
    """The panoramas."""
    return panorama_objects(bpy.context.scene)


panoramas = ObjectListing(
    find=_panoramas,
    noun="panorama",
    add=add_panorama,
    includes=lambda obj: panorama_settings(obj).role == "PANORAMA",
    group=panorama_settings,
    fields={
        "name": NAME,
        "picture": Field(lambda root: panorama_settings(root).image, _store_picture),
        "location": LOCATION,
        "heading": HEADING,
    },
    setter=set_panorama,
    remover=remove_panorama,
)
