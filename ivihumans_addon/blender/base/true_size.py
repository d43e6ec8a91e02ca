"""Keep what was generated in metres, such as a tennis court, at its size under a new unit scale."""

from typing import Any

import bpy

from .properties import settings_of
from .units import unit_scale

# On such an object: the unit scale that its meshes were made for, the one that it has followed
# last, and its own scale along X as of then.
_SCALES = "ivihumans_unit_scales"


def keep_true_size(scene: bpy.types.Scene, obj: Any) -> None:
    obj[_SCALES] = [unit_scale(scene), unit_scale(scene), obj.scale.x]


def made_for(scene: bpy.types.Scene, obj: Any) -> float:
    """The metres in a unit of its own space, for a mesh that is to replace its own."""
    return obj[_SCALES][0] if _SCALES in obj else unit_scale(scene)


def off_size(scene: bpy.types.Scene) -> list[Any]:
    scale = unit_scale(scene)
    return [o for o in scene.objects if _SCALES in o and o[_SCALES][1] != scale and not o.library]


def follow_unit_scale(scene: bpy.types.Scene) -> None:
    """One that the artist has scaled by hand to suit the new unit is left as it is."""
    for obj in (objects := off_size(scene)):
        made, last, size = obj[_SCALES]
        ratio, grown = last / unit_scale(scene), obj.scale.x / size if size else 1.0
        if abs(grown - ratio) >= abs(grown - 1):
            obj.scale *= ratio
            # A stroke's radius is in metres, times the scale of what it lies on.
            for child in obj.children_recursive:
                for stroke in settings_of(child).strokes:
                    stroke.radius /= ratio
        obj[_SCALES] = [made, unit_scale(scene), obj.scale.x]
    if objects:
        bpy.context.view_layer.update()
