"""Two thousand people round a fountain. Some notice a juggler, and stop to watch."""

from typing import Any

import bpy

from ... import api
from ..staging import add_camera, add_sun, collection, set_film
from . import houses, juggler, people, square

SECONDS = 10


def build() -> None:
    set_film(SECONDS, sky=0x9CC8F0, sky_strength=0.8)
    bpy.context.scene.view_settings.exposure = 0.45
    with collection("Square"):
        square.pave()
        square.build_fountain()
        benches = square.furnish()
        houses.raise_houses()
    with collection("Camera and lights"):
        add_sun((0.62, 0.5, -0.6), 3.2, 0xFFE6C4)
        _crane()
    api.build_network(cell_size=0.1)
    with collection("Juggler"):
        juggler.stage_juggler(SECONDS)
    people.populate(benches)


def _crane() -> None:
    """It rises from the juggler's audience until the whole square shows."""
    start, end = (8.5, -27.5, 5.2), (9.5, -36.0, 10.0)
    camera: Any = add_camera(start, (3.0, 0, 1.6), lens=27, level=True)
    for frame, eye, shift in ((1, start, -0.085), (bpy.context.scene.frame_end, end, -0.135)):
        camera.location, camera.data.shift_y = eye, shift
        camera.keyframe_insert("location", frame=frame)
        camera.data.keyframe_insert("shift_y", frame=frame)
