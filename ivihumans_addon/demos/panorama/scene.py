"""A guide shows us round the courtyard photograph that comes with Blender.

The picture is by Greg Zaal of Poly Haven, CC0. It is found in Blender's own files at run time.
"""

import math
from pathlib import Path
from typing import Any

import bpy

from ... import api
from ..modelling import linear
from ..staging import set_format

SECONDS = 22

SCREENPLAY = """\
Scene: The yard
Ada: {at: Yard} {wave} Welcome! This whole yard is one photograph. :)
Ada: {at: Yard} I can point at [the watering can|Can], but never pick it up. :(
Ada: Now follow me, there is someone that you should meet.
Ada: {at: By the dog} This is [the owner|Dog]. ;)
Ada: {at: By the dog} She has [two kennels|Kennels], and sleeps in neither. :D
"""

# Pixels of the picture, which is 1024 by 512.
_POST = [(651, 115), (662.3, 115), (665.6, 376), (653, 376)]
_DOG = [
    *[(40, 334), (49, 337), (59, 330), (70, 329), (82, 333), (97, 336), (107, 346), (108, 361)],
    *[(129, 380), (127, 385), (118, 383), (100, 366), (87, 369), (101, 385), (99, 390), (90, 386)],
    *[(75, 371), (74, 364), (61, 357), (49, 357), (47, 347), (49, 341)],
]
# The shade, where the light is most like that at the camera.
_FLOOR = (
    [(684, 338), (655, 335), (600, 325), (560, 335), (500, 348), (420, 350), (340, 350)],
    [(340, 350), (270, 342), (200, 330), (150, 332), (118, 330)],
    [(560, 335), (560, 305), (585, 295), (600, 325)],
)


def build() -> None:
    set_format(SECONDS)
    scene: Any = bpy.context.scene
    scene.render.engine, scene.cycles.samples = "CYCLES", 32
    folder = Path(bpy.utils.system_resource("DATAFILES", path="studiolights/world"))  # pyright: ignore[reportAttributeAccessIssue]
    light: dict[str, Any] = {"brightness": 1.4, "sun": 0.45, "sun_elevation": 0.8}
    yard = api.add_panorama("Courtyard", folder / "courtyard.exr", 1.25, **light)
    bpy.data.images["courtyard.exr"].pack()
    api.mark_panorama(yard, "Post", _POST)
    marks = {
        "Dog": api.mark_panorama(yard, "Dog", _DOG, thickness=0.6),
        "Can": api.mark_panorama(yard, "Can", (722, 297), foot=(722, 342)),
        "Kennels": api.mark_panorama(yard, "Kennels", (245, 257), foot=(245, 279)),
    }
    for stroke in _FLOOR:
        api.paint(api.panorama_floor(yard, stroke), 0.5)

    for name, pixel in (("Yard", (590, 325)), ("By the dog", (128, 334))):
        x, y, z = api.panorama_floor(yard, pixel)
        api.add_key_location(name, (x, y, z), 0.2, facing=math.atan2(-y, -x))
    ada = api.add_agent("Ada", api.panorama_floor(yard, (682, 338)), 0.6, 1.1, height=1.68)
    api.set_look(ada, body="FEMININE", age=35, hair="PONYTAIL", top="JACKET", bottom="JEANS")
    api.set_look(ada, top_colour=linear(0x1F8A8A), carries="NONE", glasses="NONE")
    screenplay = SCREENPLAY
    for name, mark in marks.items():  # Blender numbers a name that another scene has taken.
        screenplay = screenplay.replace(f"|{name}]", f"|{mark.name}]")
    api.set_screenplay(screenplay)
    api.set_story(camera="PAN")
