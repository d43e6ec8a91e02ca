"""Draw the match in the viewport, live or at the current frame of the take."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.arrays import Array
from ....core.tennis.court import Court
from ....core.tennis.judging import Standing
from ....core.tennis.match import Match
from ....core.tennis.records import Phase, Recorded
from ...base.drawing import Overlay, draw_lines, ring, segments
from ...base.units import take_time, unit_scale
from ...pipeline.runs.run import live_run
from ...pipeline.runs.takes import readable_take
from .reading import has_match
from .settings import tennis_settings

_BALL, _PLACE = (0.9, 1.0, 0.15, 1.0), (1.0, 1.0, 1.0, 0.7)
_SHOWN_RADIUS = 0.08  # metres: larger than life, to be seen from across the court


class Shown(NamedTuple):
    court: Court
    names: list[str]
    standing: Standing
    ball: Array | None  # in the court's metres


def shown_match(scene: bpy.types.Scene) -> Shown | None:
    if (run := live_run()) and run.scene_uid == scene.session_uid:
        if not (match := match_in(run)):
            return None
        names, ball = [player.actor.name for player in match.players], match.ball
        place = np.array(ball.state[:3]) if ball.phase != Phase.AWAY else None
        return Shown(match.fixture.court, names, match.standing, place)
    take = readable_take(scene)
    if not (take and (recorded := Recorded.of(take.records))):
        return None
    time = take_time(scene, take)
    (phase,), (place,) = recorded.ball_at(np.array([time]))
    names = [take.names[take.ids.index(player)] for player in recorded.players]
    return Shown(recorded.court, names, recorded.standing(time), place if phase else None)


def _draw(context: Any) -> None:
    """The ball until it is baked, and in a run the places where the players are awaited."""
    scene = context.scene
    if not has_match(scene) or (tennis_settings(scene).keyed_ball and not live_run()):
        return
    if not (shown := shown_match(scene)):
        return

    def draw(line: Array, colour: Any, width: float) -> None:
        draw_lines(segments(shown.court.world(line) / unit_scale(scene)), colour, width)

    circle = ring((0, 0, 0), _SHOWN_RADIUS, 12)
    if shown.ball is not None:
        for axis in range(3):
            draw(shown.ball + np.roll(circle, axis, axis=1), _BALL, 3.0)
        draw(circle + np.append(shown.ball[:2], 0.01), (0, 0, 0, 0.6), 2.0)
    for player in (0, 1) if live_run() else ():
        draw(ring(shown.standing.service.position_of(player) + 0.01, 0.5), _PLACE, 1.5)


LAYERS = (Overlay(_draw),)


def match_in(run: Any) -> Match | None:
    return next((each for each in run.simulation.directors if isinstance(each, Match)), None)
