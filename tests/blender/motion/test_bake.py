"""What a bake writes, replaces and leaves alone."""

import subprocess
import sys
from dataclasses import replace

import bpy
import numpy as np
import pytest
import sets
from footfalls import add_agents, take_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import curves_in
from ivihumans.ivihumans_addon.blender.base.units import timeline
from ivihumans.ivihumans_addon.blender.pipeline.agents.authoring import new_crowd
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.human.building import set_look
from ivihumans.ivihumans_addon.blender.pipeline.instances import records
from ivihumans.ivihumans_addon.blender.pipeline.runs.takes import store_take
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import take_of, walk

KINDS = ("objects", "meshes", "armatures", "actions", "materials", "collections", "shape_keys")


def inventory():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in (*KINDS, "scenes")}


def where(agent, joint, frame):
    bpy.context.scene.frame_set(frame)
    bone = api.bone(agent, joint)
    return np.array(bone.id_data.matrix_world @ bone.head)


def stroll(agents, speed=1.2, seconds=2):
    return take_for(agents, [walk(seconds, speed, at=(0, n)) for n in range(len(agents))])


def test_keys_are_few_grouped_by_bone_and_follow_the_take(scene):
    (agent,) = add_agents()
    take = stroll([agent], seconds=12)
    baking.bake(bpy.context, take)
    curves = curves_in(api.baked_rig(agent).animation_data.action)
    for curve in curves:
        values = [key.co.y for key in curve.keyframe_points]
        assert len(values) == 1 or np.ptp(values) > 0
        if curve.data_path.startswith("pose.bones"):
            assert curve.data_path.startswith(f'pose.bones["{curve.group.name}"]')
    counts = np.array([len(curve.keyframe_points) for curve in curves])
    assert counts[counts > 1].mean() <= take.frame_count / 2
    assert scene.frame_end == take.frame_count
    for frame in (1, 100, 288):
        assert np.abs(where(agent, "hips", frame) - take.positions[frame - 1, 0])[:2].max() < 0.06


@pytest.mark.slow
def test_baking_again_replaces_only_the_bake(scene):
    (agent,) = add_agents()
    baking.bake(bpy.context, stroll([agent]))
    rig = api.baked_rig(agent)
    hat = sets.box("Hat", (0, 0, 0), (1, 1, 1), rig.users_collection[0])
    hat.parent = rig
    rig.keyframe_insert("color", frame=3)
    before = inventory()
    baking.bake(bpy.context, stroll([agent], speed=0.5))
    assert inventory() == before
    assert where(agent, "hips", 25)[0] == pytest.approx(0.5, abs=0.05)

    set_look(agent, age=80, top="COAT")
    baking.bake(bpy.context, stroll([agent]))
    assert api.baked_rig(agent) == rig == hat.parent
    assert all(len(inventory()[kind]) == len(before[kind]) for kind in KINDS if kind != "materials")
    assert all(part.find_armature() == rig for part in rig.children if part != hat)
    assert any(curve.data_path == "color" for curve in curves_in(rig.animation_data.action))


@pytest.mark.slow
def test_a_fix_layer_is_combined_with_the_bake_and_outlasts_the_next(scene):
    (agent,) = add_agents()
    baking.bake(bpy.context, stroll([agent]))
    api.add_fix_layer(agent)
    rig = api.baked_rig(agent)
    scene.frame_set(10)
    rig.location.z += 0.25
    rig.keyframe_insert("location", index=2)
    baking.bake(bpy.context, stroll([agent], speed=0.5, seconds=4))
    scene.frame_set(73)
    assert tuple(rig.location) == pytest.approx((1.5, 0, 0.25), abs=0.01)


@pytest.mark.slow
def test_cancelling_or_failing_leaves_the_scene_as_it_was(scene):
    agents = add_agents(3)
    take = stroll(agents)
    baking.bake(bpy.context, take, agents[:1])
    before, pose = inventory(), where(agents[0], "left_foot", 20)
    job = baking.Bake(bpy.context, stroll(agents, speed=0.4, seconds=20))
    for done in job.rehearse():
        if done > 0.5:
            break
    assert inventory() != before
    job.abandon()
    assert inventory() == before

    agents[2].ivihumans_bake.clips.add()
    with pytest.raises(AuthoringError, match=r"Agent 2.*no action"):
        baking.bake(bpy.context, stroll(agents, speed=0.4, seconds=20))
    assert inventory() == before
    assert scene.frame_end == 250
    assert np.array_equal(where(agents[0], "left_foot", 20), pose)


@pytest.mark.slow
def test_clearing_removes_all_that_the_bake_made(scene):
    agents = add_agents(2)
    before = inventory()
    baking.bake(bpy.context, stroll(agents))
    baking.clear_bake(scene)
    assert inventory() == before


@pytest.mark.slow
def test_selected_renamed_deleted_and_new_agents(scene):
    first, second, third = add_agents(3)
    ids = [member.agent.id for member in members(scene)]
    store_take(scene, take := stroll([first, second, third]))
    baking.bake(bpy.context, take)
    store_take(scene, take := stroll([first, second, third], speed=0.5))
    assert not any(records.is_baked(scene, each) for each in ids)
    second.name = "Renamed"
    api.baked_rig(second).children[0].select_set(True)
    assert bpy.ops.ivihumans.bake(selected=True) == {"FINISHED"}
    assert [records.is_baked(scene, each) for each in ids] == [False, True, False]
    assert [round(where(a, "hips", 25)[0], 1) for a in (first, second)] == [1.2, 0.5]

    bpy.data.objects.remove(third)
    new_crowd(scene, "Late", [(5, 5, 0)], 0.0)
    baked = baking.bake(bpy.context, take)
    assert set(baked.rigs) == {"Agent 0", "Renamed"}
    assert len(bpy.data.armatures) == 2
    assert "'Late' is not in the take" in baked.notes[0]


@pytest.mark.slow
def test_a_rig_that_the_author_deleted_is_made_again(scene):
    (agent,) = add_agents()
    baking.bake(bpy.context, take := stroll([agent]))
    before = inventory()
    bpy.ops.object.select_all(action="DESELECT")
    api.baked_rig(agent).select_set(True)
    bpy.ops.object.delete()
    baking.bake(bpy.context, take)
    assert len(inventory()["objects"]) == len(before["objects"])
    assert where(agent, "hips", 25)[0] == pytest.approx(1.2, abs=0.05)


@pytest.mark.slow
def test_an_absent_agent_is_hidden(scene):
    (agent,) = add_agents()
    tracks = walk(3, 1.2)
    tracks.posture[:12] = tracks.posture[48:] = Posture.ABSENT
    baking.bake(bpy.context, take_for([agent], [tracks]))
    for frame, hidden in ((12, True), (13, False), (48, False), (49, True)):
        scene.frame_set(frame)
        assert {part.hide_render for part in api.baked_rig(agent).children} == {hidden}


@pytest.mark.slow
def test_nothing_sticks_from_the_frame_on_which_one_bakes_again(scene):
    (agent,) = add_agents()
    api.add_cue(agent, "EXPRESSION", 0, 9, expression="LAUGH")
    tracks = walk(2, 1.2)
    tracks.posture[24:] = Posture.ABSENT
    baking.bake(bpy.context, take_for([agent], [tracks]))
    for frame in (20, 40):
        scene.frame_set(frame)
    agent.ivihumans_bake.cues.clear()
    baking.bake(bpy.context, stroll([agent]))
    rig = api.baked_rig(agent)
    assert not any(obj.hide_render or obj.hide_viewport for obj in (rig, *rig.children))
    assert bpy.data.shape_keys[0].key_blocks["jawOpen"].value == 0


@pytest.mark.slow
def test_the_default_expression_is_a_smile(scene):
    api.set_walkable(sets.floor(4, 4))
    (agent,) = add_agents()
    api.add_cue(agent, "EXPRESSION", 0, 9)
    api.bake(api.simulate(1))
    scene.frame_set(20)
    assert bpy.data.shape_keys[0].key_blocks["mouthSmileLeft"].value > 0.3


def test_other_units_frame_rates_and_origins(scene):
    scene.unit_settings.scale_length, scene.render.fps, scene.frame_start = 0.01, 30, 101
    sets.floor(100_000, 100_000, z=300)
    (agent,) = add_agents()
    tracks = replace(walk(2, 1.2), origin=np.array([200.0, 0.0, 3.0]))
    baking.bake(bpy.context, take_for([agent], [tracks]), set_range=True)
    assert scene.frame_end == 160
    assert where(agent, "hips", 131) == pytest.approx((20_120, 0, 395), abs=6)


def test_too_many_agents_are_refused(scene):
    new_crowd(scene, "Throng", np.random.default_rng(0).random((600, 3)), 0.0)
    take = take_of([m.agent for m in members(scene)], [walk(1)] * 600, timeline(scene))
    with pytest.raises(AuthoringError, match="500 would fit"):
        baking.bake(bpy.context, take, method="RIGS")


@pytest.mark.slow
def test_a_baked_file_plays_without_the_add_on(scene, tmp_path):
    (agent,) = add_agents()
    baking.bake(bpy.context, stroll([agent]))
    expected = where(agent, "left_foot", 30)
    scene.frame_set(1)
    bpy.ops.wm.save_as_mainfile(filepath=str(path := tmp_path / "baked.blend"), copy=True)
    script = (
        "import bpy, os, sys; bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False);"
        "bpy.context.scene.frame_set(30); rig = bpy.data.objects['Agent 0 Rig'];"
        "print('foot', *rig.matrix_world @ rig.pose.bones['left_foot'].head, flush=True);"
        "os._exit(0)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert [float(x) for x in printed.split("foot")[1].split()[:3]] == pytest.approx(expected)
