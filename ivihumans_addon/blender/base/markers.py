"""The objects that mark agents, places and paint. They never render."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import bpy
from mathutils import Matrix

from .arguments import finite, plain_value, require_name
from .listing import Field
from .properties import settings_of
from .units import heading_of, unit_scale, world_matrix
from .versions import claim

_HOME = "ivihumans_markers"
_PARTS = ("CANDIDATE", "LINK_END")


def markers(scene: bpy.types.Scene, *kinds: str) -> list[bpy.types.Object]:
    """The scene's markers of these kinds, but for those in excluded collections."""
    found = [obj for obj in scene.objects if settings_of(obj).kind in kinds]
    layers = list(_layers(_view_layer(scene).layer_collection))
    if not any(layer.exclude for layer in layers):
        return found
    included = {obj for layer in layers if not layer.exclude for obj in layer.collection.objects}
    return [obj for obj in found if obj in included]


def _view_layer(scene: bpy.types.Scene) -> Any:
    return bpy.context.view_layer if bpy.context.scene == scene else scene.view_layers[0]


def _layers(layer: Any) -> Iterator[Any]:
    yield layer
    for child in layer.children:
        yield from _layers(child)


def active_marker(context: bpy.types.Context, *kinds: str) -> Any:
    """The active object, or the marker that it is a part of, if that is of one of these kinds."""
    obj = context.view_layer.objects.active
    if obj and obj.parent and settings_of(obj).kind in _PARTS:
        obj = obj.parent
    return obj if obj and settings_of(obj).kind in kinds else None


def numbered_name(scene: bpy.types.Scene, stem: str) -> str:
    taken = {settings_of(obj).title for obj in scene.objects}
    return next(name for number in count(1) if (name := f"{stem} {number}") not in taken)


def remove_marker(obj: bpy.types.Object) -> None:
    scene = bpy.context.scene
    for agent in markers(scene, "AGENT", "CROWD"):
        for stop in settings_of(agent).agent.route:
            stop.name = stop.title
    mixed = (each for each in markers(scene, "CROWD") if settings_of(each).agent.in_mix)
    parts = (*markers(scene, *_PARTS), *mixed)
    bpy.data.batch_remove([obj, *(part for part in parts if part.parent == obj)])


def new_marker(
    scene: bpy.types.Scene,
    kind: str,
    name: str,
    location: Any,
    heading: float = 0.0,
    *,
    display: tuple[Any, float] = ("PLAIN_AXES", 0.2),
    data: bpy.types.Mesh | None = None,
) -> bpy.types.Object:
    """`display` is the empty's look and its size in metres."""
    require_name(name)
    location = finite(location, (3,), f"The location of '{name}'")
    heading = float(finite(heading, (), f"The heading of '{name}'"))
    claim(scene)
    obj = bpy.data.objects.new(name, data)
    settings = settings_of(obj)
    if obj.name != name and all(settings_of(each).title != name for each in markers(scene, kind)):
        settings.label, settings.labelled_as = name, obj.name
    settings.kind = kind
    obj.empty_display_type = display[0]
    obj.empty_display_size = display[1] / unit_scale(scene)
    obj.hide_render = True
    obj.rotation_euler.z = heading
    obj.location = location.tolist()
    # Its world matrix is otherwise stale until the next update of the whole scene.
    obj.matrix_world = obj.matrix_basis
    home_collection(scene).objects.link(obj)
    return obj


def attach_to(child: bpy.types.Object, parent: bpy.types.Object) -> None:
    """Make it follow the parent from where it now stands."""
    child.parent = parent
    child.matrix_parent_inverse = world_matrix(parent).inverted_safe()


def home_collection(scene: bpy.types.Scene, name: str = "IViHumans", mark: str = _HOME) -> Any:
    """For new objects of one kind. It is found by its mark, so it may be renamed and moved."""
    for layer in _layers(_view_layer(scene).layer_collection):
        if mark in layer.collection and not (layer.exclude or layer.collection.library):
            return layer.collection
    collection = bpy.data.collections.new(name)
    collection[mark] = True
    scene.collection.children.link(collection)
    return collection


def _rename(obj: bpy.types.Object, name: str) -> None:
    require_name(name)
    settings_of(obj).title = name


def place_marker(obj: bpy.types.Object, location: Any) -> None:
    matrix = world_matrix(obj).copy()
    matrix.translation = finite(location, (3,), f"The location of '{obj.name}'").tolist()
    obj.matrix_world = matrix
    bpy.context.view_layer.update()  # for its children


def turn_marker(obj: bpy.types.Object, heading: float) -> None:
    by = float(finite(heading, (), f"The heading of '{obj.name}'")) - heading_of(obj)
    matrix = Matrix.Rotation(by, 4, "Z") @ world_matrix(obj)
    matrix.translation = world_matrix(obj).translation
    obj.matrix_world = matrix
    bpy.context.view_layer.update()  # for its children


def is_marker(kind: str) -> Callable[[bpy.types.Object], bool]:
    return lambda obj: settings_of(obj).kind == kind


NAME = Field(lambda obj: settings_of(obj).title, _rename)
LOCATION = Field(lambda obj: plain_value(world_matrix(obj).translation), place_marker)
HEADING = Field(heading_of, turn_marker)
