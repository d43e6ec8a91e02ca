"""A scene's settings for how the camera hears."""

from typing import Any

import bpy

from ...base.properties.declaring import number, shown_in_scene_units, switch


@shown_in_scene_units(full_within="LENGTH")
class SoundSettings(bpy.types.PropertyGroup):
    spatial: switch(
        "Spatial Sound",
        "Each sound comes from where it is made, as the camera hears it, and fades with distance",
        True,
    )
    full_within: number(
        "Full Volume Within",
        "Beyond this distance from the camera, a sound halves each time that the distance doubles",
        5.0,
        0.5,
        1000.0,
    )


def sound_settings(scene: Any) -> Any:
    return scene.ivihumans_sound


POINTERS = ((bpy.types.Scene, "ivihumans_sound", SoundSettings),)
