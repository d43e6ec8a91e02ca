"""The street performer: his stand, his gestures, and five balls on a cascade."""

from math import radians

import bpy
from mathutils import Matrix, Vector

from ... import api
from ..finishes import BLACK, BRASS, RED, TEAL, WHITE, YELLOW
from ..modelling import Model, linear
from ..staging import FPS

SPOT = (7.5, -13.0)
_FACING = -85  # degrees
_STAND = 0.7  # metres high
_BALLS = (RED, YELLOW, TEAL, WHITE, YELLOW)
_BEAT, _FLIGHT = 0.3, 1.15  # seconds between two throws, and of one
_GRAVITY = 9.81
_PLACED = Matrix.Translation((*SPOT, _STAND)) @ Matrix.Rotation(radians(_FACING), 4, "Z")


def stage_juggler(seconds: float) -> None:
    stand = Model()
    stand.cylinder(RED, 0.8, (0, _STAND), 32)
    for z in (0.0, _STAND - 0.09):
        stand.cylinder(BRASS, 0.83, (z, z + 0.08), 32)
    api.set_walkable(stand.place("Stand", (*SPOT, 0)))
    hat = Model()
    hat.lathe(BLACK, [(0.13, 0), (0.14, 0.22), (0.24, 0.23), (0.12, 0.24), (0.11, 0.05)])
    hat.place("Hat", (_PLACED @ Vector((1.3, 0.4, -_STAND))).to_tuple())
    api.paint([(*SPOT, 0)], 3.0, "AVOID", cost=20)

    juggler = api.add_agent("Juggler", (*SPOT, _STAND), radians(_FACING), height=1.8, senses=False)
    clothes = {"top": "SUIT", "top_colour": linear(0xF5BE28), "bottom_colour": linear(0x5A2C8C)}
    api.set_look(juggler, body="MASCULINE", age=32, hair="CURLY", carries="NONE", **clothes)
    api.tag(juggler, colour="#f5be28", loudness=75, frequency=600)
    api.set_state(juggler, performing=1)
    api.add_cue(juggler, "EXPRESSION", 0, seconds)
    api.add_cue(juggler, "LOOK", -1, seconds + 2, target=_PLACED @ Vector((1.2, 0, 2.3)))
    for hand in ("LEFT", "RIGHT"):
        api.add_cue(juggler, "CARRY", -1, seconds + 2, hand=hand)
    for number, finish in enumerate(_BALLS):
        ball = Model()
        ball.ball(finish, 0.09, sides=10)
        _throw(ball.place("Ball"), number, seconds)


def _throw(ball: bpy.types.Object, number: int, seconds: float) -> None:
    api.set_footing(ball, "PASSABLE")
    round_trip = len(_BALLS) * _BEAT
    for frame in range(round(seconds * FPS) + 1):
        throws, time = divmod(frame / FPS + number * _BEAT, round_trip)
        side = 1 if (throws + number) % 2 else -1
        if time < _FLIGHT:
            across, rise = -0.14 + 0.42 * time / _FLIGHT, _GRAVITY / 2 * time * (_FLIGHT - time)
        else:
            held = (time - _FLIGHT) / (round_trip - _FLIGHT)
            across, rise = 0.28 - 0.14 * held, -0.2 * held * (1 - held)
        ball.location = _PLACED @ Vector((0.36, side * across, 1.2 + rise))
        ball.keyframe_insert("location", frame=1 + frame)
