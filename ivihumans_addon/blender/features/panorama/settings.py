"""Settings of a panorama and of the objects under it."""

import math
from typing import Any

import bpy
from bpy.props import (
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)

from ....core.panorama.projection import LinearDepth, Projection
from ...base.lifetimes import OPEN_FILE, Slot
from ...base.objects import activate_object, active_object_index
from ...base.properties.declaring import shown_in_scene_units, switch
from ...base.signals import Signal

POINTER = "ivihumans_panorama"

PROJECTIONS = [
    ("EQUIRECTANGULAR", "Equirectangular", "From a 360° camera: usually twice as wide as high", 1),
    ("CYLINDRICAL", "Cylindrical", "From a sweep with a phone or on a tripod", 2),
]
DEPTHS = [
    (
        "PLANE",
        "Ground Plane",
        "The floor is level, so the camera's height gives distances",
        1,
    ),
    ("LINEAR", "Linear", "For a picture with no clear horizon: depth grows evenly up the rows", 2),
]
_ROLES = ("NONE", "PANORAMA", "FLOOR", "DOME", "CAMERA", "MARK")
LIGHT = ("brightness", "shadow", "sun", "sun_azimuth", "sun_elevation")
SHAPE = ("projection", "span", "horizon", "camera_height", "radius", "depth")
LINEAR = ("near", "far", "near_row", "far_row")

# Stored beside the settings: the projection that the objects were last built with.
_BUILT = "ivihumans_projection"
_held = OPEN_FILE.own(Slot(False))

PANORAMA_CHANGED = Signal()  # with its root


def _changed(self: Any, _context: Any) -> None:
    if not _held.value:
        PANORAMA_CHANGED.send(self.id_data)


def _distance_given(mark: Any, _context: Any) -> None:
    """Otherwise the distance that is found from the floor would replace it at once."""
    if not _held.value:
        mark.use_distance = True


def store_unbuilt(settings: Any, **values: Any) -> None:
    """Store values without the rebuilding that a change in the panel sets off."""
    with _held.holding(True):
        for name, value in values.items():
            setattr(settings, name, value)


def _number(name: str, description: str, default: float, *limits: float, **more: Any) -> Any:
    return FloatProperty(
        name=name,
        description=description,
        default=default,
        min=limits[0],
        max=limits[1],
        options=set(),
        update=more.pop("update", _changed),
        **more,
    )


def _choice(name: str, description: str, items: list[Any]) -> Any:
    return EnumProperty(
        name=name, description=description, items=items, update=_changed, options=set()
    )


def _row(name: str, what: str, default: float) -> Any:
    description = f"{what}, from the picture's bottom (0) to its top (1)"
    return _number(name, description, default, 0, 1, subtype="FACTOR", precision=3)


class Spot(bpy.types.PropertyGroup):
    uv: FloatVectorProperty(size=2)


@shown_in_scene_units(distance="LENGTH", thickness="LENGTH")
class MarkSettings(bpy.types.PropertyGroup):
    spots: CollectionProperty(type=Spot)  # one, or an outline
    foot: FloatProperty()  # the row of the floor on which it stands
    use_distance: switch(
        "Set Distance",
        "Give the distance, in place of finding it from the floor under the object",
        update=_changed,
    )
    distance: _number(
        "Distance", "From the camera, on the level", 3.0, 0.1, 100, update=_distance_given
    )
    thickness: _number("Thickness", "How far back it goes. People walk round it", 0.3, 0.02, 20)


@shown_in_scene_units(camera_height="LENGTH", radius="LENGTH", near="LENGTH", far="LENGTH")
class PanoramaSettings(bpy.types.PropertyGroup):
    role: EnumProperty(items=[(role, role.title(), "", n) for n, role in enumerate(_ROLES)])
    mark: PointerProperty(type=MarkSettings)

    image: PointerProperty(
        type=bpy.types.Image, name="Picture", description="The photograph", update=_changed
    )
    projection: _choice("Projection", "How the photograph was unrolled", PROJECTIONS)
    span: _number(
        "Span", "How far round the picture goes", math.tau, 0.5, math.tau, subtype="ANGLE"
    )
    horizon: _row("Horizon", "The row that is level with the camera", 0.5)
    camera_height: _number(
        "Camera Height", "Of the lens above the floor. It sets how large people look", 1.6, 0.1, 50
    )
    radius: _number("Radius", "How far the floor reaches from the camera", 25.0, 2, 100)
    depth: _choice("Depth", "How a row of the picture gives a distance", DEPTHS)
    near: _number("Near", "The distance of the floor's near row", 2.0, 0.2, 99)
    far: _number("Far", "The distance of the floor's far row", 8.0, 1, 100)
    near_row: _row("Near Row", "A row of the floor that is close to the camera", 0.2)
    far_row: _row("Far Row", "The row at which the floor ends", 0.42)

    brightness: _number("Brightness", "A factor on the light that people get", 1.0, 0.05, 20)
    shadow: _number("Shadow", "How dark people's shadows are", 1.0, 0, 1, subtype="FACTOR")
    sun: _number(
        "Sun",
        "The share of the light that is moved into one direction, for a crisp shadow",
        0.0,
        0,
        0.9,
        subtype="FACTOR",
    )
    sun_azimuth: _number(
        "Azimuth", "Of the sun, left of the picture's middle", 0, -7, 7, subtype="ANGLE", step=100
    )
    sun_elevation: _number(
        "Elevation", "Of the sun", 0.8, 0.15, math.pi / 2, subtype="ANGLE", step=100
    )


def _active_root_index(self: Any) -> int:
    root = active_panorama(bpy.context)
    return self.id_data.objects.find(root.name) if root else -1


class PanoramaSceneSettings(bpy.types.PropertyGroup):
    earlier_world: PointerProperty(type=bpy.types.World)  # to give back with the last panorama
    active_panorama: IntProperty(
        name="Panorama", description="Select it", get=_active_root_index, set=activate_object
    )
    active_mark: IntProperty(
        name="Object", description="Select it", get=active_object_index, set=activate_object
    )


def panorama_settings(owner: bpy.types.Object | bpy.types.Scene) -> Any:
    return getattr(owner, POINTER)


def panorama_objects(scene: bpy.types.Scene) -> list[Any]:
    return [obj for obj in scene.objects if panorama_settings(obj).role == "PANORAMA"]


def parts_of(root: bpy.types.Object, role: str) -> list[Any]:
    return [obj for obj in root.children if panorama_settings(obj).role == role]


def active_panorama(context: Any) -> Any:
    """The one that the active object belongs to, or else the nearest to that object."""
    obj = context.view_layer.objects.active
    place = (obj.matrix_world if obj else context.scene.cursor.matrix).translation
    while obj and panorama_settings(obj).role != "PANORAMA":
        obj = obj.parent
    return obj or min(
        panorama_objects(context.scene),
        key=lambda root: (root.matrix_world.translation - place).length,
        default=None,
    )


def active_mark(context: Any) -> Any:
    obj = context.view_layer.objects.active
    return obj if obj and obj.parent and panorama_settings(obj).role == "MARK" else None


def projection_of(root: bpy.types.Object) -> "Projection":
    settings = panorama_settings(root)
    width, height = settings.image.size
    linear = LinearDepth(
        settings.near,
        max(settings.far, settings.near + 0.5),
        settings.near_row,
        max(settings.far_row, settings.near_row + 0.01),
    )
    return Projection(
        width / height,
        settings.camera_height,
        settings.radius,
        settings.projection == "CYLINDRICAL",
        min(settings.span, math.tau),
        settings.horizon,
        linear if settings.depth == "LINEAR" else None,
    )


def built_projection(root: Any) -> "Projection":
    if _BUILT not in root:
        return projection_of(root)
    stored = root[_BUILT].to_dict()
    return Projection(
        **stored | {"linear": stored.get("linear") and LinearDepth(**stored["linear"])}
    )


def note_built(root: Any, projection: "Projection") -> None:
    values = vars(projection) | {"linear": projection.linear and vars(projection.linear)}
    root[_BUILT] = {name: value for name, value in values.items() if value is not None}


POINTERS = (
    (bpy.types.Object, POINTER, PanoramaSettings),
    (bpy.types.Scene, POINTER, PanoramaSceneSettings),
)
