"""A point of tennis, after section 6 of the paper on VLNET.

Each player finds the ball by sight, and the referee calls what it sees and hears. Round the court
the plants grow from seed while they play.
"""

import bpy

from ... import api
from ..modelling import Finish, Model
from ..staging import FPS, add_camera, add_sun, collection, set_film

SECONDS = 24
_CUT = 5.4  # seconds: the return of serve is on its way


def build() -> None:
    set_film(SECONDS, sky=0xA9D4F5, sky_strength=0.9)
    match = api.add_tennis(names=("Marilyn", "Ben", "Elvis"))
    api.set_tennis(growing_time=SECONDS - 4, first_skill=0.6, second_skill=0.6)
    match.ball.scale = (2, 2, 2)  # or it would be a single pixel at the far end
    api.set_look(match.first_player, body="FEMININE", hair="PONYTAIL")
    api.set_look(match.second_player, body="MASCULINE", hair="SHORT")
    api.set_look(match.referee, body="MASCULINE", hair="QUIFF")
    with collection("Park"):
        lawn = Model()
        lawn.box(Finish("Meadow", 0x7EAC52, 0.9), (-90, 90), (-90, 90), (-0.2, -0.01))
        lawn.place("Lawn")
    with collection("Camera and lights"):
        add_sun((0.35, 0.5, -0.8), 3.0, 0xFFF2DC)
        serve = add_camera((-17.6, -2.4, 1.9), (-8, 0.6, 1.35), lens=30)
        rally = add_camera((-27, -1.5, 7.2), (-4.6, 0.2, -0.5), lens=42)
    markers = bpy.context.scene.timeline_markers
    markers.new("Serve", frame=1).camera = serve
    markers.new("Rally", frame=round(_CUT * FPS)).camera = rally
