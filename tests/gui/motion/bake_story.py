import bpy
import sets
from footfalls import add_agents, take_for
from humanoids import humanoid
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.takes import store_take
from paces import walk


def baked():
    return len(bpy.context.scene.ivihumans_bake.baked)


def story(window):
    scene, operators = bpy.context.scene, bpy.ops.ivihumans
    sets.floor()
    cup = sets.box("Cup", (0.5, -0.3, 0.9), (0.6, -0.2, 1.0))
    character = humanoid()
    character.pose.bones[0].keyframe_insert("rotation_quaternion", frame=1)
    agents = add_agents(12)
    api.set_rig(agents[1], character)
    tracks = [walk(4, 0.8 * (n > 0), at=(0, n)) for n in range(len(agents))]
    store_take(scene, take_for(agents, tracks))
    yield from window.maximise()
    yield from window.open_tab()
    yield from window.look((6, -5, 3), (1, 2, 0.8))
    yield from window.move((1, 2, 0))

    bpy.context.view_layer.objects.active = agents[1]
    yield from window.call(operators.map_bones)
    yield from window.call(operators.add_clip, role="IDLE")
    agents[1].ivihumans_bake.clips[0].action = character.animation_data.action
    bpy.context.view_layer.objects.active = agents[0]
    for obj in scene.objects:
        obj.select_set(obj == cup)
    yield from window.call(operators.add_cue, act="WAVE")
    yield from window.call(operators.remove_row, rows="CUES")
    yield from window.call(operators.add_cue, act="PICK_UP")
    assert [(cue.act, cue.target) for cue in agents[0].ivihumans_bake.cues] == [("PICK_UP", cup)]

    objects = len(bpy.data.objects)
    with window.context():
        operators.bake("INVOKE_DEFAULT", True)
    yield from window.until(lambda: len(bpy.data.objects) > objects)
    yield from window.key("ESC")
    yield from window.settle()
    assert (len(bpy.data.objects), baked()) == (objects, 0)

    yield from window.call(operators.bake)
    yield from window.until(baked)
    yield from window.settle()
    scene.frame_set(60)
    assert baked() == 12 and scene.frame_end == 96
    assert abs(character.location.x - 0.8 * 59 / 24) < 0.01
    assert cup.delta_location.length > 0.1

    yield from window.call(operators.gather_textures)
    yield from window.call(operators.add_fix_layer)
    assert bpy.context.view_layer.objects.active.animation_data.action_blend_type == "COMBINE"
    with window.context():
        bpy.ops.object.mode_set(mode="POSE")
    rig = api.baked_rig(agents[0])
    api.set_look(agents[0], age=85, top="COAT")
    yield from window.call(operators.bake)
    yield from window.until(lambda: not window.window.modal_operators)
    assert api.baked_rig(agents[0]) == rig and rig.mode == "POSE"
    with window.context():
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.scene.frame_set(60)
    assert api.bone(agents[0], "right_lower_arm").rotation_quaternion.angle > 1

    bpy.context.view_layer.objects.active = agents[1]
    api.add_cue(agents[1], "POINT", 1, target=cup)
    api.add_cue(agents[1], "CLIP", 2, action=agents[1].ivihumans_bake.clips[0].action)
    agents[1].ivihumans_bake.active_cue = 1
    yield from window.call(operators.start_after, rows="CUES", before=1)
    assert api.gestures(agents[1])[1].after == api.gestures(agents[1])[0]
    yield from window.show_panels(
        "agents", "body", "bones", "motion_library", "clips", "acting", "gestures", "bake"
    )
    bpy.context.preferences.view.ui_scale = 0.8
    for number in range(2):
        agents[1].ivihumans_bake.active_cue = number
        yield from window.screenshot(f"panels_{number}")

    yield from window.call(operators.clear_bake)
    assert (len(bpy.data.objects), baked()) == (objects + 3, 0)  # the human with a fix layer
    assert "'Agent 0 Rig'" in scene.ivihumans_bake.notes[0].name and not rig.visible_get()
    with window.context():
        bpy.ops.ed.undo()
    yield from window.settle()
    assert baked() == 12 and api.bone("Agent 5", "head").id_data.name == "Agent 5 Rig"
