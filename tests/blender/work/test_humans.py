"""Every kind of work on a baked human outlasts every kind of event."""

import bpy
import numpy as np
import pytest
from artists_work import WORK, add, curve_of, edit_bones, points, renders
from humanoids import humanoid
from instancing import add_camera, add_crowd, record
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import baked_action, curves_in
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.core.world.bodies import Posture
from paces import walk
from rebaking import (
    LOOK,
    add_agent,
    append_to_a_new_file,
    bake,
    duplicate,
    forget_roles,
    human,
    noted,
    reopen,
)

pytestmark = pytest.mark.filterwarnings("ignore:Your (work|changes)")
EVENTS = {}


def holds(check, who):
    try:
        return bool(check(*human(who)))
    except (KeyError, AttributeError):
        return False


def event(function):
    """It is given the agent's object, bakes, and returns the agent's name if that has changed."""
    EVENTS[function.__name__] = function
    return function


@event
def another_take(_ana, _folder):
    bake(speed=0.7)


@event
def new_colour(ana, _folder):
    api.set_look(ana, hair_colour=(0.5, 0.1, 0.1))
    assert not bake()
    colours = [each.diffuse_color[:3] for each in human(ana)[1].data.materials]
    assert pytest.approx((0.5, 0.1, 0.1), abs=1e-3) in colours


@event
def new_clothes_and_height(ana, _folder):
    api.set_look(ana, top="COAT")
    ana.ivihumans.agent.height = 1.85
    notes = bake()
    rig, body = human(ana)
    assert points(body.data)[:, 2].max() == pytest.approx(1.85, abs=0.05)
    assert rig.data.bones["head"].tail_local.z == pytest.approx(1.85, abs=0.05)
    assert not body.data.validate()
    assert "'Ana Body Set Aside'" in notes and bpy.data.meshes["Ana Body Set Aside"].uv_layers


@event
def cleared_and_reopened(ana, folder):
    rig, body = human(ana)
    assert "'Hero'" in noted(api.clear_bake)
    assert not any(map(renders, (rig, *rig.children_recursive))) and body.parent == rig
    reopen(folder)
    assert not bake()
    assert "IViHumans Set Aside" not in bpy.data.collections


@event
def instanced_and_back(_ana, _folder):
    bpy.context.scene.ivihumans_instances.variety = 1
    assert "'Hero'" in bake(method="INSTANCES")
    bake()


@event
def hidden_and_shown(ana, _folder):
    add_agent("Bob")
    bake()
    assert "'Hero'" in noted(api.hide_member, ana)
    api.hide_member(ana, False)


@event
def renamed_duplicated_and_reopened(ana, folder):
    ana.name = "Zoe"
    duplicate(ana).name = "Abe"
    reopen(folder)
    bake()
    assert len(api.baked_rig("Abe").children) == 1
    return "Zoe"


@event
def human_duplicated(ana, _folder):
    statue = duplicate(*human(ana))
    statue.name, keys = "A Statue", len(curves_in(baked_action(statue)))
    api.clear_bake()
    bake()
    assert api.baked_rig(ana) != statue and len(curves_in(baked_action(statue))) == keys
    assert renders(statue.children[0])


@event
def appended_beside_a_namesake(_ana, folder):
    append_to_a_new_file(folder, lambda: add_agent() and bake())
    WORK["driver_target"](bpy.data.objects["Hero"], None)  # which stayed with the other scene
    bake()
    assert sum(obj.type == "ARMATURE" for obj in bpy.context.scene.objects) == 2
    return "Ana.001"


@event
def first_release_cleared(_ana, _folder):
    forget_roles()
    api.clear_bake()
    assert "the action 'Hero Set Aside'" in bake()


@event
def first_release_recoloured(ana, _folder):
    forget_roles()
    bake()
    new_colour(ana, None)


@event
def first_release_in_new_clothes(ana, _folder):
    forget_roles()
    new_clothes_and_height(ana, None)


@pytest.mark.slow
@pytest.mark.parametrize("name", EVENTS)
def test_all_work_outlasts(scene, tmp_path, name):
    ana = add_agent()
    bake()
    checks = {kind: do(*human(ana)) for kind, do in WORK.items()}
    if name.startswith("first_release"):  # Its keys were not recorded, so edits are set aside.
        checks["raised_keys"] = lambda *_: any(
            each.evaluate(9) > 99 for each in curves_in(bpy.data.actions["Hero Set Aside"])
        )
    if name == "first_release_in_new_clothes":  # Nor was its shape.
        checks["sculpting"] = lambda *_: points(bpy.data.meshes["Ana Body Set Aside"]).min() < -0.28
    who = EVENTS[name](ana, tmp_path) or "Ana"
    assert [kind for kind, check in checks.items() if not holds(check, who)] == []


@pytest.mark.slow
def test_each_kind_of_work_is_noticed_on_its_own(scene):
    for kind in (*WORK, "untouched"):
        add_agent(kind)
    bake()
    checks = {kind: do(*human(kind)) for kind, do in WORK.items()}
    api.clear_bake()
    assert "untouched Rig" not in bpy.data.objects
    bake()
    assert [kind for kind, check in checks.items() if not holds(check, kind)] == []
    # No check holds of itself. The material is shared.
    assert [kind for kind, check in checks.items() if holds(check, "untouched")] == [
        "edited_material"
    ]


@pytest.mark.slow
def test_whoever_was_worked_on_keeps_a_rig_when_the_camera_turns_away(scene):
    api.set_look(add_crowd(4, height=1.7), **LOOK)
    settings, camera = scene.ivihumans_instances, add_camera((0, -3, 1))
    settings.most_rigs, settings.variety = 2, 1
    bake()
    check = WORK["focus_target"](*human("Crowd.0002"))
    camera.location.y = 30
    assert not bake()
    assert [obj.name for obj in scene.objects if obj.type == "ARMATURE"] == ["Crowd.0002 Rig"]
    assert holds(check, "Crowd.0002")


@pytest.mark.slow
def test_nothing_is_set_aside_or_left_over_without_work(scene, tmp_path):
    def census():
        return sorted(f"{block.id_type} {block.name}" for block in bpy.data.user_map())

    api.set_rig(add_crowd(2), humanoid())
    api.set_collider(add_agent(detail=None))
    bake()
    api.clear_bake()
    reopen(tmp_path)
    before = census()
    assert not bake()
    api.set_look(bpy.data.objects["Ana"], top="COAT", hair_colour=(1, 0, 0))
    bpy.context.scene.frame_set(13)
    assert not bake(speed=0.5)
    reopen(tmp_path)
    assert not noted(api.clear_bake) and census() == before


@pytest.mark.slow
def test_a_new_look_in_place_is_the_same_as_one_made_afresh(scene):
    def shown():
        scene.frame_set(9)
        parts = sorted(api.baked_rig(ana).children, key=lambda each: each.name)
        meshes = [each.evaluated_get(bpy.context.evaluated_depsgraph_get()).data for each in parts]
        worn = [mesh.materials[f.material_index].name for mesh in meshes for f in mesh.polygons]
        return np.concatenate([points(mesh) for mesh in meshes]), worn

    ana = add_agent()
    api.add_cue(ana, "EXPRESSION", 0, 9, expression="LAUGH")
    bake()
    for look in ({"detail": None, "age": 20}, {"age": 80, "top": "COAT"}):
        api.set_look(ana, **look)
        bake()
    kept = shown()
    api.clear_bake()
    bake()
    afresh = shown()
    assert np.allclose(kept[0], afresh[0], atol=1e-4) and kept[1] == afresh[1]


@pytest.mark.slow
def test_an_edit_of_a_curve_becomes_an_offset_from_the_next_take(scene):
    ana = add_agent()
    bake()
    rig, frames = api.baked_rig(ana), np.arange(1, 25, 0.5)

    def xs():
        return np.array([curve_of(rig, "location").evaluate(frame) for frame in frames])

    plain, curve = xs(), curve_of(rig, "location")
    curve.keyframe_points.insert(12, curve.evaluate(12) + 0.4)
    edit = xs() - plain
    assert not bake() and np.array_equal(xs(), plain + edit)
    assert "'Ana Rig Set Aside'" in bake(speed=0.5)
    assert xs() - edit == pytest.approx((frames - 1) / 24 * 0.5, abs=0.03)
    assert not bake()  # that edit has been set aside once already
    assert xs() == pytest.approx(plain + edit, abs=0.01)


def test_keys_that_were_retimed_are_set_aside_when_the_take_changes(scene):
    ana = add_agent()
    bake()
    rig = api.baked_rig(ana)
    for key in curve_of(rig, "location").keyframe_points:
        key.co_ui.x += 100.25
    assert "'Ana Rig Set Aside'" in bake(speed=0.5)
    assert curve_of(rig, "location").evaluate(13) == pytest.approx(0.25, abs=0.02)
    kept = bpy.data.actions["Ana Rig Set Aside"]
    assert kept.use_fake_user and kept.frame_range[1] > 100


@pytest.mark.slow
def test_a_body_that_was_kept_out_of_renders_stays_out_when_its_agent_leaves(scene):
    ana = add_agent()
    bake()
    human(ana)[1].hide_render = True
    api.set_look(ana, top="COAT")
    (tracks := walk(1)).posture[12:] = Posture.ABSENT
    api.bake(record([tracks]))
    scene.frame_set(3)
    assert human(ana)[1].hide_render


def test_a_copy_of_the_scene_has_a_bake_of_its_own(scene):
    add_agent()
    bake()
    check, first = WORK["object_settings"](*human("Ana")), human("Ana")
    bpy.ops.scene.new(type="FULL_COPY")
    api.clear_bake()
    bake(speed=0.5)
    (twin,) = members(bpy.context.scene)
    assert holds(check, twin.source) and not set(human(twin.source)) & set(first)
    assert curve_of(first[0], "location").evaluate(13) == pytest.approx(0.6, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("change", ["keys", "one shape", "all shapes", "mesh"])
def test_a_face_stays_as_it_was_changed(scene, change):
    ana = add_agent(detail=None)
    api.add_cue(ana, "EXPRESSION", 0, 9, expression="LAUGH")
    bake()
    face = scene.objects["Ana Face"]
    if change == "keys":  # Since Blender 4.4, these may go in the action of its shape keys.
        for frame in (1, 9):
            face.color[0] = frame / 10
            face.keyframe_insert("color", frame=frame)
    elif change == "one shape":
        face.shape_key_remove(face.data.shape_keys.key_blocks["jawOpen"])
    elif change == "all shapes":
        face.shape_key_clear()
    else:
        face.data = bpy.data.meshes.new("Mask")

    def seen():
        scene.frame_set(5)
        key = face.data.shape_keys
        return face.color[0], face.data.name, key and len(key.key_blocks)

    before = seen()
    api.clear_bake()
    api.set_look(ana, hair_colour=(1, 0, 0))
    bake(speed=0.5)
    face.color[0] = 1
    assert seen() == before and renders(face)


@pytest.mark.slow
def test_a_deleted_object_is_made_afresh(scene):
    ana = add_agent()
    bake()
    rig, body = human(ana)
    check = WORK["sculpting"](rig, body)
    body.select_set(True)
    bpy.ops.object.delete()
    assert not bake() and not holds(check, ana)
    assert human(ana)[1].name == "Ana Body" and human(ana)[1].find_armature() == rig


def test_a_rig_with_a_renamed_bone_is_set_aside_for_a_new_one(scene):
    ana = add_agent()
    bake()
    old = api.baked_rig(ana)
    edit_bones(old, lambda bones: setattr(bones["neck"], "name", "throat"))
    assert "'Ana Rig'" in bake()
    assert "throat" in old.data.bones and not renders(old) and api.bone(ana, "neck")


def test_a_baked_mesh_in_edit_mode_is_not_baked_over(scene):
    ana = add_agent()
    bake()
    bpy.context.view_layer.objects.active = human(ana)[1]
    bpy.ops.object.mode_set(mode="EDIT")
    for call in (api.bake, api.clear_bake):
        with pytest.raises(api.AuthoringError, match="'Ana Body' is in Edit Mode"):
            call()


@pytest.mark.slow
@pytest.mark.parametrize("is_cleared", [False, True])
def test_a_copied_character_follows_its_original_and_keeps_its_own(scene, is_cleared):
    character = humanoid()
    skin = character.children[0]
    for name in ("Bea", "Cy"):
        api.set_rig(api.add_agent(name, (0, 0, 0)), character)
    bake()
    (copy,) = api.baked_rig("Cy").children
    copy.pass_index = 3
    copy.modifiers.new("Mine", "SMOOTH")
    add("Badge").parent = copy
    check = WORK["fix_layer"](character, skin)
    skin.name, skin.pass_index, skin.visible_shadow = "Renamed", 5, False
    skin.modifiers.new("Theirs", "WELD").merge_threshold = 0.25
    if is_cleared:
        api.clear_bake()
    api.set_rig(api.add_agent("Abe", (0, 0, 0)), character)
    bake()
    assert api.baked_rig("Bea") == character and check(character, skin)
    assert api.baked_rig("Cy").children == (copy,) and len(copy.children) == 1
    assert (copy.pass_index, copy.visible_shadow) == (3, False) and renders(copy)
    assert copy.modifiers["Theirs"].merge_threshold == 0.25 and "Mine" in copy.modifiers
    assert copy.find_armature() == api.baked_rig("Cy")
