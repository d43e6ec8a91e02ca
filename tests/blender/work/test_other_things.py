"""Work on baked crowds, props, colliders, cameras and sounds outlasts baking and clearing."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import sets
from artists_work import add, curve_of, renders
from furnishings import doorway, room
from instancing import add_crowd
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import strips_of
from ivihumans.ivihumans_addon.blender.base.keyframes.layering import open_fix_layer
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import write_wav
from ivihumans.ivihumans_addon.core.motion.cues import SPEECH, Cue
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio
from rebaking import (
    LOOK,
    add_agent,
    append_to_a_new_file,
    bake,
    duplicate,
    forget_roles,
    noted,
    reopen,
)
from tours import exhibit

pytestmark = [
    pytest.mark.filterwarnings("ignore:Your (work|changes)"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning"),
]
CLEARED_OR_NOT = pytest.mark.parametrize("is_cleared", [False, True])
FORMAT_1 = Path(__file__).parents[1] / "keeping" / "formats" / "format_1.blend"


def crowd_of(count, name="Crowd"):
    bpy.context.scene.ivihumans_instances.variety = 1
    api.set_look(crowd := add_crowd(count, name, height=1.7), **LOOK)
    return crowd


def baked_crowds():
    return [each.object for each in bpy.context.scene.ivihumans_instances.crowds]


def instances_x(frame):
    """The mean of where the crowd's parts are shown."""
    bpy.context.scene.frame_set(frame)
    shown = bpy.context.evaluated_depsgraph_get().object_instances
    return np.mean([each.matrix_world.translation.x for each in shown if each.is_instance])


@pytest.mark.slow
@pytest.mark.parametrize("event", ["rebaked", "cleared", "rigged", "duplicated", "appended"])
def test_a_crowd_keeps_its_settings_attributes_and_nodes(scene, tmp_path, event):
    crowd_of(3)
    bake(method="INSTANCES")
    (crowd,) = baked_crowds()
    crowd.name, crowd.is_holdout, crowd.pass_index = "Extras", True, 4
    crowd.data.attributes.new("tint", "FLOAT", "POINT").data.foreach_set("value", [1, 2, 3])
    add("Follower").constraints.new("COPY_LOCATION").target = crowd
    tree = crowd.modifiers[0].node_group
    (end,) = (link for link in tree.links if link.to_node.type == "GROUP_OUTPUT")
    shift = tree.nodes.new("GeometryNodeTranslateInstances")
    shift.inputs["Translation"].default_value = (10, 0, 0)
    shift.inputs["Local Space"].default_value = False
    tree.links.new(end.from_socket, shift.inputs[0])
    tree.links.new(shift.outputs[0], end.to_socket)
    if event == "cleared":
        assert "'Extras'" in noted(api.clear_bake) and not renders(crowd)
        reopen(tmp_path)
    elif event == "rigged":
        assert "'Extras'" in bake(method="RIGS")
    elif event == "duplicated":
        (spare := duplicate(crowd)).name = "A Spare"
        spare.hide_viewport = True
    elif event == "appended":
        append_to_a_new_file(tmp_path)
        bpy.context.scene.ivihumans_instances.variety = 1
        assert not any(".IViHumans" in obj.name for obj in bpy.context.visible_objects)
        assert instances_x(24) == pytest.approx(11.2, abs=0.15)
    assert not bake(speed=0.6, method="INSTANCES")
    (crowd,) = baked_crowds()
    assert (crowd.name, crowd.is_holdout, crowd.pass_index) == ("Extras", True, 4)
    assert [each.value for each in crowd.data.attributes["tint"].data] == [1, 2, 3]
    assert bpy.data.objects["Follower"].constraints[0].target == crowd
    assert instances_x(24) == pytest.approx(10.6, abs=0.15)
    stocks = [each for each in bpy.data.collections if "Stock" in each.name]
    assert len(stocks) == 1 + (event == "duplicated")


@pytest.mark.slow
def test_a_crowds_edited_body_is_set_aside(scene):
    crowd_of(1)
    bake(method="INSTANCES")
    body = bpy.data.objects[".IViHumans Body 0000"]
    body.data.uv_layers.new(name="Mine")
    assert "the node group 'IViHumans Crowd'" in bake(method="INSTANCES")
    assert "Mine" in body.data.uv_layers


@pytest.mark.slow
def test_people_baked_out_of_a_crowd_take_its_settings_along(scene):
    _, second = crowd_of(2, "First"), crowd_of(1, "Second")
    bake(method="INSTANCES")
    baked_crowds()[0].is_holdout = True
    bake(agents=[second], method="INSTANCES")
    assert [(len(o.data.vertices), o.is_holdout) for o in baked_crowds()] == [(3, True), (1, True)]


@pytest.mark.slow
@pytest.mark.parametrize("how", ["promoted", "rigged"])
def test_someone_who_gets_a_rig_shows_in_renders_as_the_crowd_does(scene, how):
    crowd_of(2)
    api.set_walkable(sets.floor())
    api.bake(api.simulate(0.3), method="INSTANCES")
    (crowd,) = baked_crowds()
    crowd.is_holdout, crowd.pass_index = True, 4
    scene.collection.children.link(extras := bpy.data.collections.new("Extras"))
    crowd.users_collection[0].objects.unlink(crowd)
    extras.objects.link(crowd)

    def body():
        api.promote_member("Crowd.0001") if how == "promoted" else api.bake(method="RIGS")
        return api.baked_rig("Crowd.0001").children[0]

    assert (body().is_holdout, body().pass_index, body().users_collection) == (True, 4, (extras,))
    body().pass_index, crowd.is_holdout = 7, False
    api.bake(method="INSTANCES" if how == "promoted" else "RIGS")
    assert (body().is_holdout, body().pass_index) == (False, 7)


@pytest.mark.slow
def test_the_bakes_collection_stays_as_it_was_set_up(scene):
    add_agent()
    bake()
    bpy.context.view_layer.layer_collection.children["IViHumans Bake"].holdout = True
    assert not noted(api.clear_bake)
    bake()
    layer = bpy.context.view_layer.layer_collection.children["IViHumans Bake"]
    assert layer.holdout and "Ana Rig" in layer.collection.objects


@pytest.mark.slow
@pytest.mark.parametrize("event", ["rebaked", "cleared", "appended"])
def test_a_carried_prop_keeps_its_edited_curve_and_its_fix_layer(scene, tmp_path, event):
    cup = sets.box("Cup", (0.3, -0.2, 1), (0.4, -0.1, 1.1))
    api.add_cue(add_agent(), "CARRY", 0, target=cup)
    bake()
    curve_of(cup, "delta_location", 1).modifiers.new("NOISE").strength = 0.5
    curve_of(cup, "delta_location", 2).keyframe_points.insert(12, 3)
    open_fix_layer(cup)
    cup.delta_location.x = 0
    scene.frame_set(12)
    cup.delta_location.x += 2
    cup.keyframe_insert("delta_location", index=0)
    scene.frame_set(12)
    place = tuple(cup.delta_location)
    if event == "cleared":
        assert "'Cup Set Aside'" in noted(api.clear_bake) and cup.delta_location.z == 0
        reopen(tmp_path)
    elif event == "appended":
        append_to_a_new_file(tmp_path)
    assert not bake() and "Cup Set Aside" not in bpy.data.actions
    bpy.context.scene.frame_set(12)
    assert tuple(bpy.data.objects["Cup"].delta_location) == pytest.approx(place) and place[2] == 3


@pytest.mark.slow
@CLEARED_OR_NOT
def test_a_fix_of_a_door_counts_once(scene, is_cleared):
    room()
    door, ana = doorway(), add_agent()
    ana.location.x = -1.5
    api.add_key_location("Beyond", (2, 0, 0))
    api.add_step(ana, "GO_TO", "Beyond")
    api.bake(api.simulate(3))
    open_fix_layer(door)
    scene.frame_set(1)
    door.delta_location.z += 0.5
    door.keyframe_insert("delta_location", index=2)
    scene.frame_set(60)
    before = np.array(door.matrix_world)
    assert before[2, 3] == pytest.approx(door.location.z + 0.5) and abs(before[0, 1]) > 0.2
    if is_cleared:
        api.clear_bake()
    for _ in range(2):
        api.bake()
        assert np.array(door.matrix_world) == pytest.approx(before, abs=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("event", ["rebaked", "cleared", "simulated", "reopened"])
def test_baking_again_while_a_door_is_open_does_not_move_it(scene, tmp_path, event):
    def swing():
        for frame in (1, 30, 45, 60):
            bpy.context.scene.frame_set(frame)
            yield np.array(bpy.data.objects[name].matrix_world)

    room()
    name, ana = doorway().name, add_agent()
    bpy.context.view_layer.update()
    ana.location.x, shut = -1.5, np.array(bpy.data.objects[name].matrix_world)
    api.add_key_location("Beyond", (2, 0, 0))
    api.add_step(ana, "GO_TO", "Beyond")
    api.bake(api.simulate(3))
    before = np.array([*swing()])
    assert abs(before[-1] - shut).max() > 0.2
    if event == "cleared":
        api.clear_bake()
        assert np.array(bpy.data.objects[name].matrix_world) == pytest.approx(shut, abs=1e-5)
    elif event == "simulated":
        api.simulate(3)
    elif event == "reopened":
        reopen(tmp_path)
    api.bake()
    assert np.array([*swing()]) == pytest.approx(before, abs=1e-4)


@pytest.mark.slow
def test_an_appended_prop_that_nobody_carries_any_more_is_put_back(scene, tmp_path):
    cup = sets.box("Cup", (0.3, -0.2, 1), (0.4, -0.1, 1.1))
    api.add_cue(add_agent(), "CARRY", 0, target=cup)
    bake()
    append_to_a_new_file(tmp_path)
    bpy.data.objects["Ana"].ivihumans_bake.cues.clear()
    bake()
    assert not bpy.data.objects["Cup"].animation_data


def test_a_trimmed_strip_of_the_bake_stays_trimmed(scene):
    ana = add_agent()
    bake()
    api.add_fix_layer(ana)
    (strip,) = api.baked_rig(ana).animation_data.nla_tracks[0].strips
    strip.action_frame_start = 6
    bake(seconds=2)
    assert (strip.action_frame_start, strip.action_frame_end) == (6, 49)


@pytest.mark.slow
@CLEARED_OR_NOT
def test_a_collider_keeps_its_friction_and_follows_its_bone(scene, is_cleared):
    api.set_collider(ana := add_agent())
    bake()
    scene.objects["Ana Head Collider"].rigid_body.friction = 0.125
    if is_cleared:
        assert "'Ana Head Collider'" in noted(api.clear_bake)
    ana.ivihumans.agent.height = 1.4
    bake()
    head = scene.objects["Ana Head Collider"]
    assert (head.rigid_body.friction, head.rigid_body.type) == (0.125, "PASSIVE")
    assert len(scene.rigidbody_world.collection.objects) == 12
    scene.frame_set(24)
    assert tuple(head.matrix_world.translation) == pytest.approx((1.15, 0, 1.3), abs=0.12)


@pytest.mark.slow
@CLEARED_OR_NOT
def test_a_story_camera_keeps_its_focus_and_its_cut(scene, is_cleared):
    api.set_walkable(sets.floor(10, 8))
    vase, own = exhibit("Vase", -2.5, 2), sets.add_camera((0, -3.8, 1.6))
    api.set_voice(add_agent("Ada"), "SILENT")
    api.set_screenplay("Ada: See [this|Vase].")
    api.set_story(camera="PAN")
    api.bake(api.simulate_story())
    camera = scene.camera
    camera.data.dof.use_dof, camera.data.dof.focus_object = True, vase
    add("Lamp", bpy.data.lights.new("Lamp", "SPOT")).parent = camera
    scene.timeline_markers[0].frame += 3
    if is_cleared:
        assert "'Story Camera 1'" in noted(api.clear_bake) and scene.camera == own
    own.location.x, own.data.clip_end = 1, 77
    bpy.context.view_layer.update()
    api.bake()
    assert scene.camera == camera != own and camera.children[0].visible_get()
    assert camera.data.dof.use_dof and camera.data.dof.focus_object == vase
    assert (camera.location.x, camera.data.clip_end) == (pytest.approx(1), 77)
    assert [marker.frame for marker in scene.timeline_markers] == [4]


@pytest.mark.slow
@pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="bpy 4.2 has no sound")
@CLEARED_OR_NOT
def test_a_mixed_line_keeps_its_volume_and_slip_when_it_is_said_later(scene, tmp_path, is_cleared):
    def say(start, seconds):
        write_wav(
            path := tmp_path / f"{seconds}.wav", Audio(np.full((int(8000 * seconds), 1), 0.1), 8000)
        )
        sound = bpy.data.sounds.load(str(path))
        return bake(seconds=2, cues=[(0, Cue(SPEECH, start, 1, name="Ah", sound=sound.name))])

    add_agent()
    say(0.25, 0.5)
    (strip,) = strips_of(scene.sequence_editor)
    strip.volume, strip.frame_start = 0.25, strip.frame_start + 2
    strip.keyframe_insert("pan", frame=9)
    if is_cleared:
        assert "muted sound" in noted(api.clear_bake) and strip.mute
    assert not say(0.5, 1)
    assert list(strips_of(scene.sequence_editor)) == [strip] and not strip.mute
    assert (strip.volume, strip.frame_start, strip.frame_final_duration) == (0.25, 15, 24)


@pytest.mark.slow
@CLEARED_OR_NOT
def test_work_on_a_bake_of_the_first_release_is_kept(scene, is_cleared):
    bpy.ops.wm.open_mainfile(filepath=str(FORMAT_1))
    scene = bpy.context.scene
    baked = [obj for obj in scene.objects if "ivihumans_baked" in obj]
    assert {obj.type for obj in baked} == {"ARMATURE", "MESH", "CAMERA"} and baked_crowds()
    for obj in baked:
        obj.pass_index = 7
    if is_cleared:
        api.clear_bake()
    api.bake()
    assert {obj for obj in scene.objects if "ivihumans_baked" in obj} == set(baked)
    assert all(obj.pass_index == 7 for obj in baked)
    assert "IViHumans Set Aside" not in bpy.data.collections


@pytest.mark.slow
@pytest.mark.parametrize("method", ["RIGS", "INSTANCES"])
def test_an_appended_bake_of_the_first_release_is_taken_over(scene, tmp_path, method):
    crowd_of(1)
    bake(method=method)
    forget_roles()
    append_to_a_new_file(tmp_path)
    baked = set(bpy.data.collections["IViHumans Bake"].objects)
    bpy.context.scene.ivihumans_instances.variety = 1
    bake(speed=0.6, method=method)
    assert {obj for obj in bpy.context.scene.objects if "ivihumans_baked" in obj} == baked
    if method == "INSTANCES":
        assert instances_x(24) == pytest.approx(0.6, abs=0.15)
