"""Drawing the host's agents in a guest's viewport, with who plays each and what they say."""

from textwrap import shorten
from typing import Any

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.net.world import World
from ...base.drawing import Overlay, draw_label
from ...pipeline.feature import features
from ...pipeline.viewport.figures import Figures, draw_figures, names_over

_SPOKEN = (1.0, 0.9, 0.5, 1.0)
_ABOVE_THE_NAME = np.array([0, 0, 0.4])  # metres


def _figures(world: World) -> Figures:
    rows = np.array(world.rows, np.float64).reshape(-1, 10)
    cast = [world.cast[agent] for agent in rows[:, 0].astype(int).tolist()]
    posture, (heading, yaw, _, phase, speed) = rows[:, 1].astype(np.uint8), rows[:, 5:].T
    players = {each["agent"]: f" ({each['name']})" for each in world.company}
    return Figures(
        lambda: [each["name"] + players.get(each["name"], "") for each in cast],
        np.array([each["id"] for each in cast], np.int64),
        posture,
        rows[:, 2:5],
        heading,
        np.array([each["height"] for each in cast], np.float64),
        yaw,
        phase,
        speed,
    )


def _lines(world: World) -> list[tuple[Array, str]]:
    going_on = {
        name: text for name, (text, until) in world.speech.items() if world.time < until + 1
    }
    return [
        (np.add(row[2:5], (0, 0, agent["height"])) + _ABOVE_THE_NAME, going_on[agent["name"]])
        for row in (world.rows if going_on else ())
        if (agent := world.cast[row[0]])["name"] in going_on
    ]


def layers(visit: Any) -> tuple[Overlay, Overlay]:
    world = visit.client.world
    in_full = [draw for feature in features() if (draw := feature.guest_bodies(world))]

    def is_shown(context: bpy.types.Context) -> bool:
        return bool(visit.mirror) and context.scene.session_uid == visit.mirror.scene_uid

    def draw_bodies(context: bpy.types.Context) -> None:
        if is_shown(context):
            drawn = np.array([each for draw in in_full for each in draw()], np.int64)
            draw_figures(context, [_figures(world)], drawn, 1.0)

    def draw_words(context: bpy.types.Context) -> None:
        if is_shown(context):
            for position, name in names_over([_figures(world)], 1.0):
                draw_label(position, name)
            for position, text in _lines(world):
                draw_label(position, f"“{shorten(text, 90)}”", _SPOKEN)

    return Overlay(draw_bodies), Overlay(draw_words, pixels=True)
