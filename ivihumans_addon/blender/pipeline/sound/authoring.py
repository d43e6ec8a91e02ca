"""Setting how the camera hears."""

import bpy

from ...base.keywords import stores
from ...base.listing import store_given
from ...base.versions import claim
from .settings import SoundSettings, sound_settings
from .strips import mix_again


@stores(SoundSettings)
def set_sound(*, spatial: bool | None = None, full_within: float | None = None) -> None:
    """Change how the camera hears, and mix the baked sound for the cameras as they are now.

    `full_within` is in metres. None changes nothing.
    """
    claim(scene := bpy.context.scene)
    store_given(
        sound_settings(scene), {"spatial": spatial, "full_within": full_within}, "The sound of"
    )
    mix_again(scene)
