"""A guide leads two visitors through a small museum. One question sends the tour next door."""

from math import radians
from typing import Any

import bpy
from mathutils import Euler

from ... import api
from ..modelling import linear
from ..staging import FPS, add_camera, collection, set_film
from . import building, exhibits

SECONDS = 47
ASKED = 25.0  # seconds

SCREENPLAY = """\
# The timed question under Story > Audience takes the branch. Remove it to see the other
# ending, or press Simulate and ask it yourself.
Audience: Ben

Scene: Welcome
At: Entrance
Ada: {wave} Welcome to the Harbour Museum! :)
Ada: Come this way. We begin with [a wine jar|Amphora] from a shipwreck.
Ada: Look closely at [the waves on its shoulder|Painted band|detail].

Scene: The painting
Stay: 6
Ada: We even know what the ship looked like.
Ada: [This painting|Sunset] shows her leaving port.
Ben: Did anyone survive? :(
Ada: Everyone but the wine. ;) {nod}

Question: What is the oldest thing here? | oldest, fossil, age
    Ada: The oldest? Follow me, it is just next door.
    Next: The fossil

Scene: The orrery
Next: Goodbye
Ada: Her captain steered by the sky, and owned [this orrery|Orrery].

Scene: The fossil
Ada: [This ammonite|Ammonite] swam with the dinosaurs.
Mei: It is beautiful! :)

Scene: Goodbye
Ada: {wave} Thank you for coming. :)
"""


def _build_set(seconds: float) -> bpy.types.Object:
    """Returns its floor."""
    set_film(seconds, sky=0xDCE8F2, sky_strength=1.0)
    with collection("Building"):
        floor = building.lay_floor()
        building.raise_walls()
        building.furnish()
    with collection("Exhibits"):
        exhibits.install()
    with collection("Camera and lights"):
        building.light()
        add_camera((0.5, -3.6, 1.7), (-0.5, 3.0, 1.3), lens=24)
    return floor


def build_museum() -> None:
    """The set alone, seen from above. The manual's first film is made in it."""
    _build_set(seconds=10)
    for area in bpy.context.screen.areas if bpy.context.screen else ():
        if area.type == "VIEW_3D":
            space: Any = area.spaces.active
            view = space.region_3d
            view.view_perspective, view.view_location, view.view_distance = "PERSP", (3.8, 0, 0), 19
            view.view_rotation = Euler((radians(33), 0, 0)).to_quaternion()


def build() -> None:
    api.set_walkable(_build_set(SECONDS))
    cast = _cast()
    api.set_screenplay(SCREENPLAY)
    api.set_story(viewer=cast["Mei"], camera="CUT")
    api.ask("What is the oldest thing here?", frame=round(ASKED * FPS))


def _cast() -> dict[str, bpy.types.Object]:
    cast = {}
    api.add_key_location("Entrance", (0.2, -0.4, 0), 0.2, facing=radians(-85))
    for name, (x, y, heading), speed, look, colour in (
        ("Ada", (0.2, -0.4, -85), 1.15, ("FEMININE", 42, "BUN", "JACKET"), 0xD9482B),
        ("Ben", (1.7, -1.4, 150), 1.15, ("MASCULINE", 63, "RECEDING", "SWEATER"), 0xE0B040),
        ("Mei", (-1.3, -1.9, 40), 1.2, ("FEMININE", 24, "BOB", "HOODIE"), 0x7FB2E0),
    ):
        traits: dict[str, Any] = dict(zip(("body", "age", "hair", "top"), look, strict=True))
        agent = cast[name] = api.add_agent(name, (x, y, 0), radians(heading), speed)
        api.set_look(agent, **traits, top_colour=linear(colour), bottom="TROUSERS", carries="NONE")
    return cast
