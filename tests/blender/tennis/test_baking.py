"""The baked match, measured on Blender's own evaluation of the keys."""

import bpy
import numpy as np
import pytest
from humanoids import humanoid
from ivihumans import api
from mathutils import Vector


def at(scene, seconds):
    frame = scene.frame_start + seconds * scene.render.fps
    scene.frame_set(int(frame), subframe=frame % 1)


def plant_height(scene):
    plants = scene.ivihumans_tennis.plants.evaluated_get(bpy.context.evaluated_depsgraph_get())
    heights = np.empty((len(plants.data.vertices), 3), np.float32)
    plants.data.vertices.foreach_get("co", heights.ravel())
    return heights[:, 2].max()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*(espeak|silent|take ends)")
@pytest.mark.parametrize(("fps", "scale", "moved"), [(24, 1.0, False), (30, 0.01, True)])
def test_the_racket_is_in_the_hand_and_meets_the_ball(scene, fps, scale, moved):
    scene.render.fps, scene.unit_settings.scale_length, scene.frame_start = (
        fps,
        scale,
        1 + 9 * moved,
    )
    match = api.add_tennis(names=("Ana", "Ben", "Cy"))
    api.set_tennis(first_skill=1.0, second_skill=1.0)
    if moved:
        character = humanoid()
        character.scale = (1 / scale,) * 3
        api.set_rig(match.first_player, character)
        match.court.location, match.court.rotation_euler.z = np.array([70, -40, 3]) / scale, 2.1
    api.set_pre_roll(2 * moved)
    take = api.simulate(14, seed=2)
    api.bake(take)
    settings, strokes = scene.ivihumans_tennis, take.records["tennis/strokes"]
    assert set(strokes["stroke"]) == {0, 1, 2} and strokes["hit"].all()
    assert not [note.name for note in scene.ivihumans_bake.notes if "racket" in note.name]
    if bpy.app.build_options.audaspace:  # bpy 4.2 has no sound
        editor = scene.sequence_editor
        assert "Rally" in (getattr(editor, "strips", None) or editor.sequences)
    players = (match.first_player, match.second_player)
    rackets = (settings.first_racket, settings.second_racket)
    for stroke in strokes:
        at(scene, stroke["time"])
        through, across, up = rackets[stroke["player"]].matrix_world.inverted() @ (
            match.ball.matrix_world.translation
        )
        assert abs(through) < 0.08 and np.hypot(across / 0.135, (up - 0.45) / 0.175) < 1
    for seconds in np.arange(0, 14, 0.37):
        at(scene, seconds)
        for agent, racket in zip(players, rackets, strict=True):
            hand = api.bone(agent, "right_hand")
            knuckles = api.baked_rig(agent).matrix_world @ Vector(hand.tail)
            assert (knuckles - racket.matrix_world.translation).length * scale < 0.13


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
def test_plants_grow_and_clearing_or_removing_leaves_nothing(scene):
    match = api.add_tennis()
    api.set_tennis(growing_time=4.0)
    rest, grown = match.ball.location[:], plant_height(scene)
    take = api.simulate(5)
    api.bake(take)
    heights = [at(scene, seconds) or plant_height(scene) for seconds in range(6)]
    assert heights[0] < 0.01 and (np.diff(heights[:4]) > 0.05).all()
    assert heights[4] == heights[5] == pytest.approx(grown, abs=1e-3)
    at(scene, 0)
    assert match.ball.hide_render
    assert not [each for each in api.check_scene() if "out of date" in each.message]
    assert np.array_equal(api.simulate(5).records["tennis/ball"], take.records["tennis/ball"])

    api.clear_bake()
    assert match.ball.location[:] == rest and not match.ball.hide_render
    assert plant_height(scene) == grown and not scene.ivihumans_tennis.first_racket.animation_data
    api.bake()
    api.remove_tennis()
    assert not scene.objects
    api.add_tennis()
    api.bake(take := api.simulate(0.5))  # before there is a ball
    assert take.names == ["Player 1", "Player 2", "Referee 1"]
