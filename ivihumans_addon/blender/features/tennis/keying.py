"""Baking a match: the rackets in the players' hands, the ball, and the plants' growth."""

from typing import Any

import bpy
import numpy as np

from ....core.motion.keys import Keys
from ....core.motion.performer import Animation
from ....core.take import Take, Timeline
from ....core.tennis.posing import Form
from ....core.tennis.records import Phase, Recorded
from ....core.tennis.sounds import rally_sounds
from ....core.world.scenery import transformed
from ...base.keyframes.curves import Curve
from ...base.keyframes.layering import cover, uncover
from ...base.objects import in_scene
from ...base.units import take_timeline, world_matrix
from ...pipeline.cast.players import record_of
from ...pipeline.feature import PropRoutine
from ...pipeline.rigs.armatures import parent_space
from ...pipeline.rigs.channels import OBJECT_GROUP, Keyer
from ...pipeline.sound.strips import Sound, add_sounds
from .settings import tennis_settings

_SAMPLES_A_FRAME = 4  # of the ball, so that motion blur follows it into a bounce


class RacketForm(Form, PropRoutine):
    def __init__(self, match: Recorded, player: int, take: Take, racket: Any) -> None:
        super().__init__(match, player, take.tracks.origin)
        self._racket, self._name = racket, take.names[take.ids.index(match.players[player])]

    def props(self, keyer: Keyer, motion: Animation) -> dict[Any, list[Curve]]:
        if self._racket is None:
            return {}
        placing = keyer.placing(self._racket, *self.racket_at(motion.times))
        return {self._racket: placing + keyer.visibility(motion.present)}

    def notes(self, clock: Timeline) -> list[str]:
        return [
            f"Agent '{self._name}': at frame {clock.frame(time):.0f} its racket is {gap:.2f} m "
            "from the ball. If its path was edited, simulate again."
            for time, gap in self.misses[:3]
        ]


def _own(scene: bpy.types.Scene, obj: Any) -> Any:
    """The object, if it can take keys."""
    return obj if in_scene(scene, obj) and not obj.library else None


def racket_form(scene: bpy.types.Scene, take: Take, column: int) -> RacketForm | None:
    match, settings = Recorded.of(take.records), tennis_settings(scene)
    if match is None or take.ids[column] not in match.players:
        return None
    player = match.players.index(take.ids[column])
    racket = (settings.first_racket, settings.second_racket)[player]
    return RacketForm(match, player, take, _own(scene, racket))


def key_match(scene: bpy.types.Scene, take: Take) -> list[str]:
    unkey_match(scene)
    if (match := Recorded.of(take.records)) is None:
        return []
    settings, notes = tennis_settings(scene), []
    clock = take_timeline(scene, take)
    if ball := _own(scene, settings.ball):
        cover(ball, _ball_curves(ball, match, take, clock))
        settings.keyed_ball = ball
    else:
        notes.append("The tennis match has no ball to bake. Choose one under Agents > Tennis.")
    plants = _own(scene, settings.plants)
    if (key := plants and getattr(plants.data, "shape_keys", None)) and settings.growing_time:
        frames = np.array([clock.frame(0), clock.frame(settings.growing_time)], np.float32)
        values = np.array([0, key.key_blocks[-1].frame], np.float32)
        slopes = np.repeat(np.diff(values) / np.maximum(np.diff(frames), 1e-3), 2)
        cover(key, [Curve("eval_time", 0, "Growth", Keys(frames, values, slopes))])
        settings.keyed_plants = plants
    if bpy.app.build_options.audaspace:  # The soundtrack has just cleared the last bake's.
        rallies = rally_sounds(match.tables["ball"], clock.fps)
        add_sounds(
            scene,
            "rally",
            [Sound("Rally", clock.frame_start + at, it, "Rally") for at, it in rallies],
        )
    if not all(record_of(scene, player) for player in match.players):
        notes.append(
            "A tennis player is not baked as a rig, so it makes no strokes. Bake it as one."
        )
    return notes


def _ball_curves(ball: Any, match: Recorded, take: Take, clock: Timeline) -> list[Curve]:
    times = np.arange(round(take.seconds * clock.fps) * _SAMPLES_A_FRAME + 1) / _SAMPLES_A_FRAME
    keyer = Keyer(clock.frame_start + times, _SAMPLES_A_FRAME, 1.0, np.zeros(3), clock.unit_scale)
    phase, points = match.ball_at(times / clock.fps)
    # Its middle flies, wherever its origin is.
    offset = np.array(world_matrix(ball))[:3, :3] @ np.array(ball.bound_box).mean(axis=0)
    to_parent = np.linalg.inv(parent_space(ball))
    location = transformed(match.court.world(points) / clock.unit_scale - offset, to_parent)
    within = 0.002 / clock.unit_scale * float(np.linalg.norm(to_parent[:3, 0]))
    curves = keyer.curves("location", OBJECT_GROUP, location - ball.delta_location, within)
    return curves + keyer.visibility(phase != Phase.AWAY)


def unkey_match(scene: bpy.types.Scene) -> None:
    settings = tennis_settings(scene)
    if settings.keyed_ball:
        uncover(settings.keyed_ball)
    if key := settings.keyed_plants and getattr(settings.keyed_plants.data, "shape_keys", None):
        uncover(key)
    settings.keyed_ball = settings.keyed_plants = None
