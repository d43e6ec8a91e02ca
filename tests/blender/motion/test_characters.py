"""The author's own armatures and clips."""

import math

import bpy
import numpy as np
import pytest
from footfalls import add_agents, import_character, measure_feet, play, take_for
from humanoids import CONVENTIONS, bones_of, humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import curves_in
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from ivihumans.ivihumans_addon.blender.pipeline.scenery.reading import read_scenery
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from mathutils import Matrix
from paces import level, walk

SECONDS = 2.5
Y_UP_CENTIMETRES = Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4)
JOINTS = ("head", "left_lower_leg", "left_toes", "right_lower_arm", "right_hand")


def walk_round(agents, speed=1.2):
    """A turn that takes the heading through a half turn."""
    baking.bake(bpy.context, take_for(agents, [walk(SECONDS, speed, 0.6, 2.6) for _ in agents]))


def joints_of(agent):
    return play([api.bone(agent, name) for name in JOINTS], SECONDS, 2)[..., :3, 3]


def assert_planted(agents, steps=4):
    for feet in measure_feet(agents, [level] * len(agents), SECONDS):
        assert len(feet.slides) >= steps
        assert feet.slides.mean() < 0.01 and feet.slides.max() < 0.02
        assert feet.sinking < 0.02 and feet.hovering < 0.02


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_bones_are_mapped(scene, convention):
    found = api.map_bones(humanoid(convention, arms_down=0.7))
    expected = {joint: name for name, *_, joint in bones_of(convention) if joint}
    assert {joint: found.get(joint) for joint in expected} == expected


def _set_mode(mode):
    def change(rig):
        for owner in (rig, *rig.pose.bones):
            owner.rotation_mode = mode

    return change


def _give_parent(rig):
    rig.parent = bpy.data.objects.new("Holder", None)
    bpy.context.scene.collection.objects.link(rig.parent)
    rig.parent.location, rig.parent.rotation_euler = (3, 1, 2), (0, 0, 1)


def _hinge(rig):
    rig.data.bones["mixamorig:Head"].use_inherit_rotation = False
    rig.data.bones["mixamorig:LeftUpLeg"].use_inherit_rotation = False
    rig.data.bones["mixamorig:Hips"].use_local_location = False


def _constrain(rig):
    rig.pose.bones["mixamorig:LeftLeg"].constraints.new("IK").target = add_agents()[0]


def _detach_foot(rig):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones["mixamorig:LeftFoot"].parent = None
    bpy.ops.object.mode_set(mode="OBJECT")


def _connect_hips(rig):
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    hips, root = rig.data.edit_bones["mixamorig:Hips"], rig.data.edit_bones.new("Root")
    root.head, root.tail = (0, 0.3, 0), hips.head
    hips.parent, hips.use_connect = root, True
    bpy.ops.object.mode_set(mode="OBJECT")


BUILDS = {
    "A-pose": ({"arms_down": 0.8}, None),
    "rolled": ({"rolls": True}, None),
    "Y up in centimetres": ({"space": Y_UP_CENTIMETRES}, None),
    "facing X, off its origin": (
        {"space": Matrix.Translation((1, 2, 1)) @ Matrix.Rotation(math.pi / 2, 4, "Z")},
        None,
    ),
    "nameless": ({"convention": "unknown", "space": Y_UP_CENTIMETRES}, None),
    "Euler": ({"rolls": True}, _set_mode("XYZ")),
    "Euler at gimbal lock": ({"space": Y_UP_CENTIMETRES}, _set_mode("ZXY")),
    "axis and angle": ({}, _set_mode("AXIS_ANGLE")),
    "parented": ({}, _give_parent),
    "hinged": ({}, _hinge),
    "constrained": ({}, _constrain),
    "detached foot": ({}, _detach_foot),
    "connected hips": ({}, _connect_hips),
}


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
def test_however_a_rig_is_built_it_moves_the_same(scene, build):
    (agent,) = add_agents(1, humanoid())
    walk_round([agent])
    expected = joints_of(agent)
    options, change = BUILDS[build]
    rig = humanoid(**options)
    if change:
        change(rig)
    api.set_rig(agent, rig)
    walk_round([agent])
    assert api.baked_rig(agent) == rig
    assert np.abs(joints_of(agent) - expected).max() < 0.015


@pytest.mark.slow
def test_a_mesh_that_is_skinned_but_not_parented_goes_along(scene):
    rig = humanoid()
    (skin,) = rig.children
    skin.parent = None
    agents = add_agents(2, rig)
    for agent in agents:
        api.set_rig(agent, rig, match_height=True)
        agent.ivihumans.agent.height = 1.2
    walk_round(agents)
    scene.frame_set(40)
    walk_round(agents)  # again, with the character where the first bake left it
    for agent in agents:
        own = next(o for o in scene.objects if o.find_armature() == api.baked_rig(agent))
        assert np.allclose(own.matrix_world, api.baked_rig(agent).matrix_world, atol=0.005)
        assert own.dimensions.z == pytest.approx(1.2, abs=0.06)


@pytest.mark.slow
def test_the_authors_animation_is_kept_and_given_back(scene):
    rig = humanoid()
    rig.location = (4, 5, 0)
    head = rig.pose.bones["mixamorig:Head"]
    head.keyframe_insert("rotation_quaternion", frame=1)
    for frame, red in ((1, 0), (11, 1)):
        rig.color[0] = red
        rig.keyframe_insert("color", index=0, frame=frame)
    action = rig.animation_data.action
    keys = [[tuple(key.co) for key in curve.keyframe_points] for curve in curves_in(action)]
    agents = add_agents(2, rig)
    assert not read_scenery(bpy.context).scenery.pieces
    for _ in range(2):
        walk_round(agents)
    assert len(bpy.data.objects) == 6
    assert_planted(agents)
    scene.frame_set(6)
    assert rig.color[0] == pytest.approx(0.5)

    baking.clear_bake(scene)
    assert rig.animation_data.action == action and not rig.animation_data.nla_tracks
    assert keys == [[tuple(key.co) for key in c.keyframe_points] for c in curves_in(action)]
    assert tuple(rig.location) == (4, 5, 0)
    assert all(bone.matrix_basis == Matrix() for bone in rig.pose.bones)
    assert (len(bpy.data.objects), list(bpy.data.actions)) == (4, [action])


def test_a_rig_that_cannot_be_mapped_names_the_missing_bones(scene):
    (agent,) = add_agents()
    with pytest.raises(AuthoringError, match="'Character' has no bone for Right Foot"):
        api.set_rig(agent, humanoid(without=("right_foot", "right_toes")))
    bpy.ops.object.armature_add()
    with pytest.raises(AuthoringError, match=r"Hips, Upper Chest, Head, Left Upper Arm"):
        api.set_rig(agent, bpy.context.object)


def test_the_map_can_be_corrected(scene):
    rig = humanoid()
    api.map_bones(rig, neck=None, head="mixamorig:Neck")
    (agent,) = add_agents(1, rig)
    walk_round([agent])
    assert api.bone(agent, "head").name == "mixamorig:Neck"
    api.map_bones(rig, neck="mixamorig:Neck")
    with pytest.raises(AuthoringError, match="for Neck and Head"):
        walk_round([agent])


@pytest.mark.slow
def test_a_library_override_keeps_its_bake_through_saving(scene, tmp_path):
    rig, group = humanoid(), bpy.data.collections.new("Cast")
    for obj in (rig, *rig.children):
        group.objects.link(obj)
    bpy.data.libraries.write(library := str(tmp_path / "cast.blend"), {group})
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(library, link=True) as (_, loaded):
        loaded.collections = ["Cast"]
    scene = bpy.context.scene
    scene.collection.children.link(linked := loaded.collections[0])
    agents = add_agents(2, linked.objects["Character"])
    with pytest.raises(AuthoringError, match="Library Override"):
        walk_round(agents)
    override = linked.override_hierarchy_create(scene, bpy.context.view_layer)
    for agent in agents:
        api.set_rig(agent, override.objects["Character"])
    walk_round(agents)
    expected = [joints_of(agent) for agent in agents]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.revert_mainfile()
    assert np.allclose([joints_of(f"Agent {n}") for n in range(2)], expected, atol=1e-5)
    assert np.ptp(expected[0][:, 0, 0]) > 2


@pytest.mark.slow
def test_rigify_is_animated_through_its_controls(scene):
    bpy.ops.preferences.addon_enable(module="rigify")
    try:
        bpy.ops.object.armature_basic_human_metarig_add()
        bpy.ops.pose.rigify_generate()
    finally:
        bpy.ops.preferences.addon_disable(module="rigify")
    rig = bpy.data.objects["rig"]
    first, second = add_agents(2, rig)
    api.add_cue(second, "REACH", 0, target=(goal := (0.5, -0.2, 1.3)))
    baking.bake(bpy.context, take_for([first, second], [walk(SECONDS, 1.2, 0.6), walk(SECONDS)]))
    keyed = {curve.group.name for curve in curves_in(rig.animation_data.action)}
    assert {"torso", "thigh_fk.L", "head"} <= keyed
    assert not any(name.startswith(("DEF-", "MCH-", "ORG-")) for name in keyed)
    toes = play([rig.pose.bones[f"DEF-toe.{side}"] for side in "LR"], SECONDS, 2)[..., :3, 3]
    down = toes[..., 2] < rig.data.bones["DEF-toe.L"].head_local.z + 0.002
    slips = np.linalg.norm(np.diff(toes, axis=0), axis=-1)[down[1:] & down[:-1]]
    assert len(slips) > 80 and slips.max() < 0.004
    scene.frame_set(25)
    double = api.baked_rig(second)
    wrist = double.matrix_world @ double.pose.bones["DEF-hand.R"].head
    assert np.linalg.norm(np.array(wrist) - goal) == pytest.approx(0.095, abs=0.02)

    # What it plays through its controls is a clip for anyone else.
    api.set_rig(second, None)
    api.add_clip(second, "WALK", rig.animation_data.action.copy(), rig)
    second.ivihumans_bake.cues.clear()
    baking.bake(bpy.context, take_for([second], [walk(SECONDS, 1.2)]), [second])
    assert_planted([second])


@pytest.mark.slow
def test_every_public_character_walks_with_the_gait_and_with_clips(scene, test_data):
    files = ("AnimationLibrary_Godot_Standard.gltf", "Knight.glb", "makehuman_mixamo.fbx")
    rigs = [import_character(test_data / "characters" / name) for name in files]
    captured = import_character(test_data / "characters" / "idle.bvh")
    actions = {action.name.removesuffix("_Rig"): action for action in bpy.data.actions}
    plain, clipped = ([add_agents(1, rig)[0] for rig in rigs] for _ in range(2))
    for agent in clipped:
        api.add_clip(agent, "WALK", actions["Walk_Formal_Loop"])
    bare, jogger, idler = add_agents(1, captured)[0], *add_agents(2, rigs[2])
    api.add_clip(jogger, "RUN", actions["Jog_Fwd_Loop"])
    api.add_clip(idler, "IDLE", "idle")
    agents = [*plain, *clipped, jogger, idler, bare]
    speeds = [1.1] * 6 + [3.5, 0, 1.1]
    baking.bake(bpy.context, take_for(agents, [walk(SECONDS, speed, 0.0) for speed in speeds]))
    assert_planted(agents[:7])
    assert_planted([idler], steps=2)
    foot = api.bone(bare, "left_foot")
    ball = play([foot], SECONDS, 1)[:, 0, 0] @ (0, foot.length, 0, 1)
    assert np.ptp(ball) > 2 and (np.abs(np.diff(ball)) < 0.003).mean() > 0.35

    # The formal walk's upper body is the clip's: its arms hardly swing.
    def swing(agent):
        hand, hips = play([api.bone(agent, j) for j in ("left_hand", "hips")], 2, 1)[..., 0, 3].T
        return np.ptp(hand - hips)

    assert swing(clipped[2]) < 0.6 * swing(plain[2])
    blinks = curves_in(rigs[2].children[0].data.shape_keys.animation_data.action)
    assert any("eyeBlinkLeft" in curve.data_path for curve in blinks)

    # With nonsense for names, the structure gives the same limbs.
    for rig in (*rigs, captured):
        named = {j: rig.data.bones[name] for j, name in api.map_bones(rig).items()}
        scene.ivihumans_bake.maps.clear()
        for number, bone in enumerate(rig.data.bones):
            bone.name = f"q{number}"
        found = api.map_bones(rig)
        for joint in ("hips", "head", "left_upper_arm", "right_lower_arm", "left_foot"):
            assert found[joint] == named[joint].name, (rig.name, joint)


@pytest.mark.slow
def test_an_action_that_is_no_walk_or_fits_no_rig_is_named(scene):
    rig = humanoid()
    rig.pose.bones["mixamorig:Head"].keyframe_insert("rotation_quaternion", frame=1)
    action = rig.animation_data.action
    action.name = "Stare"
    (agent,) = add_agents()
    api.add_clip(agent, "WALK", action)
    with pytest.raises(AuthoringError, match="'Stare' do not step"):
        walk_round([agent])
    bpy.data.objects.remove(rig)
    with pytest.raises(AuthoringError, match="'Stare' does not animate the bones of any"):
        walk_round([agent])
