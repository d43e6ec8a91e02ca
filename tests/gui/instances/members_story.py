import bpy
import numpy as np
import sets
from instancing import add_camera, add_crowd, record, shown
from ivihumans.ivihumans_addon.blender.pipeline.human.building import set_look
from ivihumans.ivihumans_addon.blender.pipeline.instances import records
from paces import walk


def edits():
    listed = bpy.context.scene.ivihumans_instances.edits
    return {edit.title: (edit.promoted, edit.hidden, any(edit.offset)) for edit in listed}


def story(window):
    scene, operators = bpy.context.scene, bpy.ops.ivihumans
    sets.floor(30, 30)
    set_look(add_crowd(6, height=1.7), detail="LIGHT")
    record([walk(2, 1.0, at=(3 * (n % 3) - 4, 3 * (n // 3))) for n in range(6)])
    add_camera((0, -12, 2), size=(1280, 720))
    scene.ivihumans_instances.variety, scene.ivihumans_instances.most_rigs = 1, 0
    yield from window.open_tab()
    yield from window.look((1, -11, 6), (1, 0, 0.8))
    yield from window.move((0, -3, 0))
    yield from window.call(operators.bake)
    yield from window.until(lambda: records.has_bake(scene))
    assert len(shown(25)) == 6 and not scene.ivihumans_bake.baked

    yield from window.call(operators.hide_member)
    yield from window.click((-1.7, -2, 0))
    yield from window.key("ESC")
    assert not edits() and not window.window.modal_operators

    yield from window.call(operators.hide_member)
    yield from window.click((-3, 0, 1.2))
    yield from window.call(operators.promote_member)
    yield from window.click((0, 3, 1.4))
    assert bpy.context.view_layer.objects.active.name == "Crowd.0005 Rig"
    yield from window.call(operators.move_member)
    yield from window.click((3, 0, 1))
    yield from window.click((2, -3, 0))
    assert edits() == {
        "Crowd.0001": (False, True, False),
        "Crowd.0005": (True, False, False),
        "Crowd.0003": (False, False, True),
    }
    assert set(range(6)) - set(shown()) == {0, 4}
    assert np.allclose(shown()[2][1].mean(axis=0)[:2], (2, -3), atol=0.15)

    yield from window.show_panels("bake", "instances")
    yield from window.screenshot("panels")

    scene.ivihumans_instances.active_edit = 1
    yield from window.call(operators.restore_member)
    assert 4 in shown() and "Crowd.0005 Rig" not in bpy.data.objects
    for count, hidden in ((3, {0, 4}), (2, {0, 4}), (1, {0}), (0, set())):
        with window.context():
            bpy.ops.ed.undo()
        yield from window.settle()
        assert len(edits()) == count and set(range(6)) - set(shown()) == hidden
