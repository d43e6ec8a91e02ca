"""A meeting in an office lobby.

Ana takes a folder from the desk and meets Ben, who has come in. They shake hands, she gives him the
folder, and they sit down and talk. Cleo has no script: she waves to Ben only because she sees
him shake hands.
"""

from math import radians

import bpy

from ... import api
from ..modelling import linear
from ..staging import add_camera, add_downlight, add_sun, collection, set_film
from . import lobby

SECONDS = 21


def build() -> None:
    set_film(SECONDS, sky=0xCFE2F5, sky_strength=0.65)
    with collection("Lobby"):
        lobby.build_room()
    with collection("Furniture"):
        chairs, folder = lobby.furnish()
    with collection("Camera and lights"):
        add_sun((-0.8, 0.35, -0.5), 1.1, 0xFFF2DC)
        for x in (-2.5, 0.0, 2.5):
            add_downlight("Lamp", (x, 0.8, lobby.HEIGHT), 1.2, 28, 0xFFF0DC)
        add_camera((-0.2, -5.0, 1.5), (0.3, 1.0, 1.15), lens=33, level=True)
    _cast(chairs, folder)


def _person(name: str, x: float, y: float, heading: float, height: float) -> bpy.types.Object:
    return api.add_agent(name, (x, y, 0), radians(heading), 1.15, height=height)


def _cast(chairs: list[bpy.types.Object], folder: bpy.types.Object) -> None:
    ana, ben = _person("Ana", -1.8, 1.45, 100, 1.66), _person("Ben", 5.0, -0.5, 175, 1.86)
    cleo = _person("Cleo", -3.0, 3.05, -45, 1.7)
    for person, body, age, hair, top, colour in (
        (ana, "FEMININE", 38, "BOB", "SUIT", 0x8A2F3C),
        (ben, "MASCULINE", 46, "SHORT", "SUIT", 0x2B3A55),
        (cleo, "FEMININE", 27, "PONYTAIL", "SWEATER", 0xE8B020),
    ):
        api.set_look(person, body=body, age=age, hair=hair, top=top, top_colour=linear(colour))
        api.set_look(person, bottom="TROUSERS", occasion="OFFICE", carries="NONE")
        api.set_idle_life(person, idle_poses=["CLASP", "CROSS_LEGS"])

    api.add_step(ana, "PICK_UP", folder)
    api.add_step(ana, "SHAKE_HANDS", ben)
    api.add_step(ana, "HAND_OVER", ben)
    api.add_step(ana, "SIT", chairs[0], seconds=0.5)
    api.add_step(ana, "SAY", ben, text="It is all in there. :)")
    api.add_step(ben, "GO_TO", api.add_key_location("Inside", (2.7, -0.3, 0), 0.3))
    api.add_step(ben, "SIT", chairs[1], seconds=0.5, after=ana, after_step=3)
    api.add_step(ben, "SAY", ana, text="Thank you. When can we start?", after=ana, after_step=5)
    api.add_step(ana, "SAY", ben, text="On Monday, if you like.", after=ben, after_step=3)
    api.add_step(ben, "NOD", ana, after=ana, after_step=6)
    for one, other in ((ana, ben), (ben, ana)):
        api.add_step(one, "LOOK_AT", other, seconds=SECONDS)

    api.add_profile("Colleague")
    api.set_profile(cleo, "Colleague")
    api.add_reaction("Colleague", "WAVE", someone="SHAKE_HANDS", matching="Ana", again_after=60)
