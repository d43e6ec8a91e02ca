"""Hidden helpers, arrays for lists, and a frame rate that changes after the take."""

import bpy
import numpy as np
import pytest
import sets
from faults import sound_scene
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.minds.moment import current_moment


def disabled_at(obj, location):
    """Blender leaves the `matrix_world` of such an object where it last was."""
    bpy.context.scene.collection.objects.link(obj)
    obj.hide_viewport, obj.hide_render, obj.location = True, True, location
    return obj


def test_a_curve_that_is_disabled_in_the_viewport_is_followed_where_it_lies(scene):
    ana, line = sound_scene(), bpy.data.curves.new("Way", "CURVE")
    points = line.splines.new("POLY").points
    points.add(1)
    points[1].co = (0, 2, 0, 1)
    api.set_route(ana, [])
    api.add_step(ana, "FOLLOW_CURVE", disabled_at(bpy.data.objects.new("Way", line), (-4, 1, 0)))
    assert api.simulate(5).positions[-1, 0] == pytest.approx((-4, 3, 0), abs=0.4)


@pytest.mark.slow
def test_a_gesture_finds_a_target_that_is_disabled_in_the_viewport(scene):
    ana, spot = sound_scene(), (-3.6, -0.2, 1.2)
    api.set_route(ana, [])
    api.add_cue(
        ana, "REACH", 0.0, 2.0, target=disabled_at(bpy.data.objects.new("Spot", None), spot)
    )
    api.bake(api.simulate(2))
    scene.frame_set(25)
    hand = api.baked_rig(ana).matrix_world @ api.bone(ana, "right_hand").head
    assert np.linalg.norm(np.subtract(hand, spot)) < 0.2


def test_slots_may_be_an_array(scene):
    bench = sets.box("Bench", (-1, -0.2, 0), (1, 0.2, 0.4))
    api.set_action(bench, "Sit", kind="SIT", slots=np.array([(-0.5, 0, 0.4, 0), (0.5, 0, 0.4, 0)]))
    assert len(bench.ivihumans_behaviour.actions["Sit"].slots) == 2


@pytest.mark.slow
def test_the_views_of_a_take_agree_with_its_bake_at_another_frame_rate_and_start(scene):
    ana = sound_scene()
    api.simulate(4)
    scene.render.fps, scene.frame_start = 48, 30
    api.bake()
    scene.frame_set(97)  # 2 s after the take's first frame
    baked = np.array(api.baked_rig(ana).matrix_world.translation)
    assert current_moment(scene).bodies.position[0] == pytest.approx(baked, abs=0.1)
    dense = api.density_map("NOW")
    assert dense.centres[dense.density.argmax()] == pytest.approx(baked, abs=0.5)
