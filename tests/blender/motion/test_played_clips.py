"""Clips as they come: moved by their object, behind a T-pose, or on a skeleton in a heap."""

import bpy
import numpy as np
import pytest
from captures import t_pose, walking, written_bvh
from footfalls import add_agents, import_character, measure_feet, play, take_for
from humanoids import humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import SLOTTED
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.core.motion.pose import Poses
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from mathutils import Matrix, Quaternion
from paces import level, walk

SECONDS = 3
BODY = ["TORSO", "HEAD", "LEFT_ARM", "RIGHT_ARM", "LEFT_LEG", "RIGHT_LEG"]


def turn(rig, name, axis, angle, frame):
    """About an axis of the world, as the rig stands when it is made."""
    bone = rig.pose.bones["mixamorig:" + name]
    rest = (rig.matrix_world @ bone.bone.matrix_local).to_quaternion()
    bone.rotation_quaternion = rest.inverted() @ Quaternion(axis, angle) @ rest
    bone.keyframe_insert("rotation_quaternion", frame=frame)


def squat(rig, carrier, apart=0.0):
    """Down by 0.25 m and up again. The `carrier` takes the hips' part."""
    home = carrier.location.copy()
    for frame, depth in ((1, 0), (18, 1), (30, 1), (48, 0)):
        for side, sign in (("Left", -1), ("Right", 1)):
            for name, angle in (("UpLeg", -0.8), ("Leg", 1.6), ("Foot", -0.8)):
                turn(rig, side + name, (1, 0, 0), angle * depth, frame)
            if apart:
                turn(rig, side + "UpLeg", (0, 1, 0), sign * apart, frame)
                turn(rig, side + "Leg", (1, 0, 0), 0, frame)
                turn(rig, side + "Foot", (0, 1, 0), -sign * apart, frame)
        axis = 1 if isinstance(carrier, bpy.types.PoseBone) else 2
        carrier.location[axis] = home[axis] - 0.25 * depth * (not apart)
        carrier.keyframe_insert("location", frame=frame)
    return rig.animation_data.action


def perform(agents, action, speed=0.0, duration=2.0):
    for agent in agents:
        api.add_cue(agent, "CLIP", 0.5, duration, action=action, parts=BODY)
    baking.bake(bpy.context, take_for(agents, [walk(SECONDS, speed) for _ in agents]))


def track(agent, *joints):
    return play([api.bone(agent, joint) for joint in joints], SECONDS, 1)[..., :3, 3]


def assert_planted(agents, slide=0.012):
    for feet in measure_feet(agents, [level] * len(agents), SECONDS):
        assert len(feet.slides) >= 2 and feet.slides.max() < slide
        assert feet.sinking < 0.01 and feet.hovering < 0.02


def _on_a_parent(rig):
    if not SLOTTED:
        pytest.skip("an action has one owner before Blender 4.4")
    rig.parent = bpy.data.objects.new("Root", None)
    bpy.context.scene.collection.objects.link(rig.parent)
    action = bpy.data.actions.new("Squat")
    for obj in (rig, rig.parent):
        obj.animation_data_create().action = action
        obj.animation_data.action_slot = action.slots.new("OBJECT", obj.name)
    return rig.parent


def _far_off_and_turned(rig):
    rig.location, rig.rotation_euler.z = (40, -7, 3), 2
    return rig


CARRIERS = {
    "the hips": ({}, lambda rig: rig.pose.bones["mixamorig:Hips"]),
    "the object": ({}, _far_off_and_turned),
    "an FBX's object": (
        {"space": Matrix.Rotation(np.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)},
        lambda rig: rig,
    ),
    "its parent": ({}, _on_a_parent),
}


@pytest.mark.slow
@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_squat_keeps_its_feet_down_whatever_carries_the_body(scene, carrier):
    options, choose = CARRIERS[carrier]
    rig = humanoid(**options)
    agents = add_agents(1, rig)
    action = squat(rig, choose(rig))
    for _ in range(2):  # The second time, the clip's armature has a bake on it.
        agents[0].ivihumans_bake.cues.clear()
        perform(agents, action)
        hips, ankle = track(agents[0], "hips", "left_foot").swapaxes(0, 1)
        assert hips[0, 2] - hips[36, 2] == pytest.approx(0.25, abs=0.025)
        assert np.ptp(ankle, axis=0).max() < 0.012


@pytest.mark.slow
def test_a_wide_stance_is_stepped_into_and_out_of(scene):
    rig = humanoid()
    agents = add_agents(1, rig)
    perform(agents, squat(rig, rig, apart=0.35))
    feet = track(agents[0], "left_foot", "right_foot")
    apart = np.linalg.norm(feet[:, 0] - feet[:, 1], axis=1)
    assert apart[36] > 0.7 and max(apart[0], apart[-1]) < 0.3
    assert_planted(agents, 0.03)


@pytest.mark.slow
def test_an_agent_that_walks_on_through_a_standing_clip_keeps_its_own_legs(scene):
    rig = humanoid()
    agents = add_agents(1, rig)
    perform(agents, squat(rig, rig), speed=1.2)
    assert_planted(agents, 0.02)


@pytest.mark.slow
def test_a_turn_that_is_keyed_on_the_object_is_played_once(scene):
    rig = humanoid(arms_down=1.2)
    for frame, angle in ((1, 0), (36, 2 * np.pi)):
        turn(rig, "Head", (1, 0, 0), 0.1 * angle, frame)
        rig.rotation_euler.z = angle
        rig.keyframe_insert("rotation_euler", frame=frame)
    perform(agents := add_agents(), rig.animation_data.action)
    left, right = track(agents[0], "left_upper_leg", "right_upper_leg").swapaxes(0, 1)
    heading = np.unwrap(np.arctan2(*(left - right).T[1::-1]))
    assert heading[-1] - heading[0] == pytest.approx(2 * np.pi, abs=0.3)


@pytest.mark.slow
def test_an_elbow_may_bend_about_any_axis(scene):
    rig = humanoid()
    turn(rig, "LeftForeArm", (0, 1, 0), -np.pi / 2, 1)
    perform(agents := add_agents(), rig.animation_data.action)
    elbow, wrist = track(agents[0], "left_lower_arm", "left_hand")[36]
    assert (wrist - elbow)[2] > 0.95 * np.linalg.norm(wrist - elbow)


def imported(folder, poses, kind):
    (path := folder / f"{kind}.bvh").write_text(written_bvh(poses, kind))
    bpy.ops.import_anim.bvh(filepath=str(path), global_scale=0.01)
    return bpy.context.object


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["upright", "along X"])
def test_an_imported_capture_walks_and_idles_without_its_t_pose(scene, tmp_path, kind):
    walker, idler = agents = add_agents(2, humanoid())
    for agent, role, speed in ((walker, "WALK", 1.34), (idler, "IDLE", 0)):
        rig = imported(tmp_path, Poses.joined([t_pose(), walking(2, speed, 0)]), kind)
        api.add_clip(agent, role, rig.animation_data.action, rig)
    baking.bake(bpy.context, take_for(agents, [walk(SECONDS, 1.3), walk(SECONDS)]))
    assert_planted(agents, 0.02)
    for agent in agents:
        head, hand = track(agent, "head", "left_hand")[..., 2].T
        assert head.min() > 1.5 and hand.max() < 1.1


def test_a_skeleton_in_a_heap_is_refused_as_a_character(scene, tmp_path):
    with pytest.raises(AuthoringError, match="does not rest"):
        agents = add_agents(1, imported(tmp_path, walking(1), "along X"))
        baking.bake(bpy.context, take_for(agents, [walk(1)]))


@pytest.mark.slow
def test_a_real_capture_is_planted_on_other_bodies(scene, test_data):
    agents = [add_agents(1, import_character(test_data / "characters" / "Knight.glb"))[0]]
    agents += add_agents(1, humanoid())
    path = test_data / "motion" / "accad" / "Male1_A5_PickUpBox.bvh"
    bpy.ops.import_anim.bvh(filepath=str(path), global_scale=0.01, use_fps_scale=True)
    perform(agents, bpy.context.object.animation_data.action, duration=4)
    assert_planted(agents, 0.03)
    assert np.ptp(track(agents[1], "head")[:, 0, 2]) > 0.3


@pytest.mark.slow
@pytest.mark.parametrize("clip", ["Death_A", "Lie_Idle", "Idle:Death_B_Pose"])
def test_a_clip_that_lies_down_stays_above_the_floor(scene, test_data, clip):
    idles, _, clip = clip.rpartition(":")
    knight = import_character(test_data / "characters" / "Knight.glb")
    agents = [*add_agents(1, knight), api.add_agent("Ana", (0, 0, 0))]
    action = next(each for each in bpy.data.actions if each.name.startswith(clip))
    for agent in agents:
        if idles:
            api.add_clip(agent, "IDLE", action, rig=knight)
        else:
            api.add_cue(agent, "CLIP", 0.0, 4.0, action=action, rig=knight, parts=BODY)
    baking.bake(bpy.context, take_for(agents, [walk(SECONDS, 0.0) for _ in agents]))
    scene.frame_set(60)
    for agent in agents:
        skins = [obj for obj in api.baked_rig(agent).children if obj.parent_type != "BONE"]
        posed = (obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) for obj in skins)
        lowest = min((obj.matrix_world @ v.co).z for obj in posed for v in obj.data.vertices)
        assert lowest == pytest.approx(0, abs=0.03)
    trunk = (api.bone(agents[1], name) for name in ("hips", "upper_chest", "head"))
    assert min((bone.id_data.matrix_world @ bone.head).z for bone in trunk) < 0.2, "it floats"


@pytest.mark.slow
@pytest.mark.parametrize("lies", [True, False])
def test_hands_that_a_clip_puts_through_the_floor_rest_on_it(scene, lies):
    """On its back with the arms flung behind it, or on hands and knees with arms too long."""
    rig = humanoid()
    for frame in (1, 24):
        turn(rig, "Hips", (1, 0, 0), -1.57 if lies else 1.75, frame)
        for side, sign in (("Left", 1), ("Right", -1)):
            turn(rig, side + "Arm", (0, 0, 1), sign * (0.6 if lies else -1.5), frame)
            if not lies:
                turn(rig, side + "UpLeg", (1, 0, 0), -1.75, frame)
                turn(rig, side + "Leg", (1, 0, 0), 1.57, frame)
        rig.location.z = -0.85 if lies else -0.45
        rig.keyframe_insert("location", frame=frame)
    api.set_look(ana := api.add_agent("Ana", (0, 0, 0)), detail="LIGHT")
    api.add_cue(ana, "CLIP", 0.0, 3.0, action=rig.animation_data.action, rig=rig, parts=BODY)
    api.bake(take_for([ana], [walk(2, 0.0)]))
    scene.frame_set(30)
    baked = api.baked_rig(ana)
    fingers = (bone for bone in baked.pose.bones if bone.name.endswith("distal"))
    assert 0 < min((baked.matrix_world @ bone.tail).z for bone in fingers) < 0.04
