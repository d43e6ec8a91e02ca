"""A character works in whatever state it was left, and is given back in that state."""

import bpy
import numpy as np
import pytest
import sets
from footfalls import add_agents, take_for
from humanoids import humanoid
from instancing import FULL, add_camera, add_crowd, bake_instances, show_all, shown
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake import baking
from paces import walk

FRAME = 20
HAND, HEAD, THIGH = (f"mixamorig:{name}" for name in ("RightHand", "Head", "LeftUpLeg"))


def tracks():
    return [walk(1.0, 1.2, 0.5, at=(0, 3 * n)) for n in range(2)]


def bake(agents):
    baking.bake(bpy.context, take_for(agents, tracks()))


def rendered():
    """The points of each mesh that both the viewport and a render show, from -Y to +Y."""
    bpy.context.scene.frame_set(FRAME)
    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = each.object
        homes = obj.original.users_collection
        if obj.type == "MESH" and not obj.hide_render and not all(c.hide_render for c in homes):
            found.append(np.array([each.matrix_world @ v.co for v in obj.data.vertices]))
    return sorted(found, key=lambda points: (len(points), points[:, 1].mean()))


def collect(name, *objects):
    """Returns its layer."""
    bpy.context.scene.collection.children.link(collection := bpy.data.collections.new(name))
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return bpy.context.view_layer.layer_collection.children[name]


def empty(name="Target", location=(3, 1, 2)):
    bpy.context.scene.collection.objects.link(obj := bpy.data.objects.new(name, None))
    obj.location = location
    return obj


def drive(owner, path, expression, index=-1):
    curves = owner.driver_add(path, index)
    for curve in curves if isinstance(curves, list) else [curves]:
        curve.driver.expression = expression
    return curves


def stash(rig):
    rig.pose.bones[THIGH].keyframe_insert("rotation_quaternion", frame=1)
    data = rig.animation_data
    track = data.nla_tracks.new()
    track.strips.new("Old", 1, data.action)
    data.action = None
    return track


def excluded(rig):
    collect("Cast", rig, *rig.children).exclude = True


def collection_not_rendered(rig):
    collect("Cast", rig, *rig.children).collection.hide_render = True


def collection_hidden(rig):
    collect("Cast", rig, *rig.children).hide_viewport = True


def hidden(rig):
    for obj in (rig, *rig.children):
        obj.hide_set(True)


def disabled(rig):
    for obj in (rig, *rig.children):
        obj.hide_viewport = obj.hide_render = True


def in_another_scene(rig):
    collection = collect("Cast", rig, *rig.children).collection
    bpy.data.scenes.new("Library").collection.children.link(collection)
    bpy.context.scene.collection.children.unlink(collection)


def soloed(rig):
    stash(rig).is_solo = True


def tweaked(rig):
    track = rig.animation_data_create().nla_tracks.active = stash(rig)
    track.strips[0].select = True
    rig.animation_data.use_tweak_mode = True


def blended(rig):
    stash(rig)
    rig.animation_data.action_blend_type, rig.animation_data.action_influence = "ADD", 0.3


def resting(rig):
    variable = drive(rig.data.bones[HEAD], "bbone_easein", "var").driver.variables.new()
    variable.targets[0].id, variable.targets[0].data_path = rig, "scale[0]"
    rig.data.pose_position = "REST"


def resting_and_excluded(rig):
    resting(rig)
    excluded(rig)


def driven(rig):
    drive(rig.pose.bones[THIGH], "rotation_quaternion", "0.5")
    drive(rig, "location", "7", 0)
    constraint = rig.pose.bones[HEAD].constraints.new("DAMPED_TRACK")
    constraint.target = empty()
    drive(constraint, "influence", "1")


def constrained(rig):
    rig.constraints.new("COPY_LOCATION").target = target = empty()
    rig.constraints.new("TRACK_TO").target = target
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    bones = rig.data.edit_bones
    root, tip = bones.new("Root"), bones.new("Tip")
    root.tail, tip.head, tip.tail = (0, 0.3, 0), bones[HAND].tail, bones[HAND].tail * 1.1
    bones["mixamorig:Hips"].parent, tip.parent = root, bones[HAND]
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones["Root"].constraints.new("COPY_ROTATION").target = target
    reach = rig.pose.bones["Tip"].constraints.new("IK")
    reach.target, reach.chain_count = target, 4


def on_a_moving_parent(rig):
    rig.parent = empty()
    for frame in (1, 30):
        rig.parent.location.x = rig.parent.rotation_euler.z = frame / 10
        for path in ("location", "rotation_euler"):
            rig.parent.keyframe_insert(path, frame=frame)


STATES = [excluded, collection_not_rendered, collection_hidden, hidden, disabled, soloed, tweaked]
STATES += [blended, resting, resting_and_excluded, driven, constrained, on_a_moving_parent]
STATES += [in_another_scene]


def state_of(rig):
    data, layers = rig.animation_data, bpy.context.view_layer.layer_collection.children
    constraints = [c for owner in (rig, *rig.pose.bones) for c in owner.constraints]
    return (
        [(o.hide_render, o.hide_viewport, o.visible_get(), o.parent) for o in (rig, *rig.children)],
        [(layer.exclude, layer.hide_viewport, layer.collection.hide_render) for layer in layers],
        [each.influence for each in constraints],
        rig.data.pose_position,
        data
        and (
            (data.action, data.use_tweak_mode, data.action_blend_type, data.action_influence),
            [(track.name, track.is_solo, track.mute) for track in data.nla_tracks],
            [curve.mute for curve in data.drivers],
        ),
    )


@pytest.fixture(scope="module")
def expected():
    """Two agents as rigs, and as instances, with a character in no special state."""
    sets.fresh_scene()
    bake(add_agents(2, humanoid()))
    rigs = rendered()
    sets.fresh_scene()
    return rigs, instanced(humanoid())


def instanced(rig):
    api.set_rig(add_crowd(2), rig)
    add_camera((0, -9, 1))
    bake_instances(tracks())
    show_all(FULL, 100)
    assert {level for level, _ in shown(FRAME).values()} == {FULL}
    return [points for _, (_, points) in sorted(shown(FRAME).items())]


def assert_same(found, expected):
    assert [len(points) for points in found] == [len(points) for points in expected]
    assert max(np.abs(a - b).max() for a, b in zip(found, expected, strict=True)) < 0.005


@pytest.mark.slow
@pytest.mark.parametrize("leave", STATES)
def test_it_walks_and_is_copied_and_is_given_back_as_it_was(expected, scene, leave):
    leave(rig := humanoid())
    bpy.context.view_layer.update()
    agents = add_agents(2, rig)
    before = state_of(rig)
    for _ in range(2):
        bake(agents)
        assert_same(rendered(), expected[0])
    baking.clear_bake(scene)
    assert state_of(rig) == before
    assert not any("ivihumans_baked" in obj for obj in scene.objects)


@pytest.mark.slow
@pytest.mark.parametrize("leave", [disabled, soloed, resting_and_excluded, driven, constrained])
def test_it_is_instanced(expected, scene, leave):
    leave(rig := humanoid())
    assert_same(instanced(rig), expected[1])


@pytest.mark.slow
def test_a_driver_or_a_constraint_that_is_added_to_the_bake_is_a_fix_and_stays(scene):
    agents = add_agents(2, humanoid())
    bake(agents)
    for rig in (rigs := [api.baked_rig(agent) for agent in agents]):
        drive(rig.pose.bones[HAND], "scale", "2")
        rig.pose.bones[HEAD].constraints.new("DAMPED_TRACK").name = rig.name
    bake(agents)
    scene.frame_set(FRAME)
    for rig in rigs:
        assert rig.pose.bones[HAND].scale.x == 2
        assert rig.pose.bones[HEAD].constraints[rig.name].influence == 1


def test_a_character_that_is_hidden_in_the_viewport_alone_is_not_left_in_renders(scene):
    hidden(rig := humanoid())
    bake(add_agents(2, rig))
    assert rig.children[0].hide_render


def hat(rig):
    obj = sets.box("Hat", (-0.1, -0.1, 1.75), (0.1, 0.1, 2.4))
    obj.vertex_groups.new(name=HEAD).add(range(8), 1, "REPLACE")
    obj.modifiers.new("Armature", "ARMATURE").object = obj.parent = rig
    return obj


def _not_rendered(obj):
    collect("Spare", obj).collection.hide_render = True


def _excluded(obj):
    collect("Spare", obj).exclude = True


def _off(obj):
    obj.hide_render = True


@pytest.mark.slow
@pytest.mark.parametrize("switch_off", [_not_rendered, _excluded, _off])
@pytest.mark.parametrize("leave", [None, excluded])
def test_a_spare_part_stays_off_and_is_not_measured(expected, scene, switch_off, leave):
    rig = humanoid()
    if leave:
        leave(rig)
    switch_off(hat(rig))
    bake(agents := add_agents(2, rig))
    assert_same(rendered(), expected[0])
    for agent in agents:
        api.set_rig(agent, rig, match_height=True)
    bake(agents)
    assert [np.ptp(each[:, 2]) for each in rendered()] == pytest.approx([1.72] * 2, abs=0.06)


def sword(rig, kind):
    """In the right hand."""
    bone = rig.data.bones[HAND]
    at = np.array(bone.head_local) * (kind in ("CHILD_OF", "ARMATURE"))
    obj = sets.box("Sword", at - 0.02, at + 0.02)
    grip = constraint = obj.constraints.new(kind)
    if kind == "ARMATURE":
        grip = constraint.targets.new()
    grip.target, grip.subtarget = rig, HAND
    if kind == "CHILD_OF":
        constraint.inverse_matrix = bone.matrix_local.inverted()
    return obj


@pytest.mark.parametrize("kind", ["CHILD_OF", "COPY_TRANSFORMS", "COPY_LOCATION", "ARMATURE"])
def test_everyone_holds_the_prop_that_a_constraint_gives_the_character(scene, kind):
    sword(rig := humanoid(), kind)
    scene.collection.objects.link(camera := bpy.data.objects.new("Eye", bpy.data.cameras.new("")))
    camera.constraints.new("CHILD_OF").target = rig
    bake(agents := add_agents(2, rig))
    swords = rendered()[:-2]
    hands = [
        api.baked_rig(each).matrix_world @ api.bone(each, "right_hand").head for each in agents
    ]
    assert np.allclose([points.mean(axis=0) for points in swords], hands, atol=0.002)
    assert sum(obj.type == "CAMERA" for obj in scene.objects) == 1


def test_a_prop_may_hang_on_a_socket_and_one_that_is_picked_up_later_is_not_copied(scene):
    rig, socket = humanoid(), empty(location=(0, 0, 0))
    socket.parent, socket.parent_type, socket.parent_bone = rig, "BONE", HAND
    for name, influences in (("Sword", (1, 1)), ("Cup", (1, 0))):
        grip = sets.box(name, (0, 0, 0), (0.1, 0.1, 0.1)).constraints.new("COPY_LOCATION")
        grip.target = socket
        for frame, grip.influence in zip((1, 10), influences, strict=True):
            grip.keyframe_insert("influence", frame=frame)
    scene.frame_set(1)
    bake(add_agents(2, rig))
    names = [obj.name.split()[-1] for obj in scene.objects]
    assert (names.count("Sword"), names.count("Cup")) == (2, 1)
    scene.frame_set(FRAME)
    hand = api.baked_rig("Agent 1").matrix_world @ api.bone("Agent 1", "right_hand").tail
    assert (scene.objects["Agent 1 Sword"].matrix_world.translation - hand).length < 0.002


def _as_a_collection(rig):
    prop = sword(rig, "COPY_TRANSFORMS")
    prop.constraints.clear()
    holder = empty()
    holder.hide_viewport = True  # or `shown` would take it for a person
    holder.instance_type, holder.instance_collection = "COLLECTION", collect("Kit", prop).collection
    bpy.context.scene.collection.children.unlink(holder.instance_collection)
    grip = holder.constraints.new("COPY_TRANSFORMS")
    grip.target, grip.subtarget = rig, HAND


def _bound_to_the_skin(rig):
    glove = sword(rig, "CHILD_OF")
    glove.constraints.clear()
    glove.modifiers.new("Bound", "SURFACE_DEFORM").target = rig.children[0]
    glove.parent = rig


@pytest.mark.slow
@pytest.mark.parametrize(
    "give", [lambda rig: sword(rig, "CHILD_OF"), _as_a_collection, _bound_to_the_skin]
)
def test_instances_hold_it_too_and_have_no_spare_part(expected, scene, give):
    give(rig := humanoid())
    _excluded(hat(rig))
    hand = 8 * bpy.data.objects["Skin"].vertex_groups[HAND].index
    for points, bare in zip(instanced(rig), expected[1], strict=True):
        assert len(points) == len(bare) + 8
        assert np.linalg.norm(points[-8:].mean(axis=0) - bare[hand : hand + 8].mean(axis=0)) < 0.06


@pytest.mark.slow
def test_a_copys_drivers_and_constraints_follow_its_own_bones(scene):
    rig = humanoid()
    bake(agents := add_agents(2, rig))  # so that the copy's part is a newcomer to it
    (skin := hat(rig)).shape_key_add()
    variable = drive(skin.shape_key_add(name="Bulge"), "value", "var + 0.5").driver.variables.new()
    variable.targets[0].id = rig
    variable.targets[0].data_path = f'pose.bones["{THIGH}"].rotation_quaternion[1]'
    target = empty()
    target.parent = rig
    rig.pose.bones[HEAD].constraints.new("DAMPED_TRACK").target = target
    bake(agents)
    scene.frame_set(FRAME)
    thighs = [api.bone(agent, "left_upper_leg").rotation_quaternion.x for agent in agents]
    assert abs(thighs[0] - thighs[1]) > 0.003
    for own, thigh in zip(map(api.baked_rig, agents), thighs, strict=True):
        mesh = next(obj.data for obj in own.children if "Hat" in obj.name)
        assert mesh.shape_keys.key_blocks["Bulge"].value == pytest.approx(thigh + 0.5, abs=1e-4)
        assert own.pose.bones[HEAD].constraints[0].target.parent == own


def test_a_face_with_an_exporters_names_and_drivers_speaks(scene):
    rig = humanoid()
    (skin,) = rig.children
    skin.shape_key_add()
    drive(skin.shape_key_add(name=(name := "blendShape1.AK_25_JawOpen")), "value", "0")
    agents = add_agents(2, rig)
    for agent in agents:
        api.add_cue(agent, "EXPRESSION", 0, 2, expression="SURPRISED")
    bake(agents)
    scene.frame_set(FRAME)
    for agent in agents:
        assert api.baked_rig(agent).children[0].data.shape_keys.key_blocks[name].value > 0.15


@pytest.mark.parametrize("leave", [resting, driven, soloed])
def test_a_library_override_still_walks_when_opened_again(expected, scene, tmp_path, leave):
    leave(rig := humanoid())
    bpy.data.libraries.write(
        library := str(tmp_path / "cast.blend"), {collect("Cast", rig, *rig.children).collection}
    )
    scene = sets.fresh_scene()
    with bpy.data.libraries.load(library, link=True) as (_, loaded):
        loaded.collections = ["Cast"]
    override = loaded.collections[0].override_hierarchy_create(scene, bpy.context.view_layer)
    bake(add_agents(2, override.objects["Character"]))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.revert_mainfile()
    assert_same(rendered(), expected[0])


@pytest.mark.parametrize(("scale", "cause"), [((-1, 1, 1), "mirrored"), ((1, 1, 2), "unevenly")])
def test_a_scale_that_no_pose_suits_is_refused_with_its_cause(scene, scale, cause):
    agents = add_agents(2, rig := humanoid())
    rig.scale = np.multiply(rig.scale, scale)
    with pytest.raises(api.AuthoringError, match=cause):
        bake(agents)
