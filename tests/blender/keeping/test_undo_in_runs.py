"""An undo step or a copy that is made during a live run does not keep the bake hidden and mute."""

import bpy
import ivihumans
import pytest
from ivihumans.ivihumans_addon.blender.base.keyframes.layering import written_curves
from ivihumans.ivihumans_addon.blender.pipeline.runs.run import Run
from ivihumans.ivihumans_addon.blender.pipeline.runs.set_aside import showing


def shown():
    return {block.name: state for block, state in showing(bpy.context).items()}


@pytest.mark.slow
@pytest.mark.parametrize("disabled", [False, True])
def test_undoing_to_a_step_from_a_run(authored, disabled):
    before = shown()
    bpy.ops.ed.undo_push()
    run = Run(bpy.context, 1, live=True)
    assert {"IViHumans Bake", "Cup", "Board Walls"} <= {
        n for n in before if before[n] != shown()[n]
    }
    for seed in (1, 2):
        authored.ivihumans.seed = seed
        bpy.ops.ed.undo_push()
    run.close()
    if disabled:
        ivihumans.unregister()
        ivihumans.register()
    bpy.ops.ed.undo_push()
    for _ in range(2):
        bpy.ops.ed.undo()
        assert shown() == before


@pytest.mark.slow
def test_a_scene_that_is_copied_during_a_run(authored):
    run = Run(bpy.context, 1, live=True)
    bpy.ops.scene.new(type="FULL_COPY")
    run.close()
    assert not bpy.data.collections["IViHumans Bake.001"].hide_viewport
    assert not bpy.data.objects["Board Walls.001"].hide_get()
    assert not any(curve.mute for curve in written_curves(bpy.data.objects["Cup.001"]))


@pytest.mark.slow
def test_an_autosave_from_a_run_is_mended_by_the_next(authored):
    before, path = shown(), bpy.path.abspath("//autosave.blend")
    run = Run(bpy.context, 1, live=True)
    bpy.data.libraries.write(path, {authored})  # which, like an autosave, calls no handler
    run.close()
    bpy.ops.wm.open_mainfile(filepath=path)
    assert shown() != before
    Run(bpy.context, 1, live=True).close()
    assert shown() == before


def test_every_modal_operator_can_be_cancelled(scene):
    """Disabling the add-on relies on it. The projector's has nothing to put back."""
    find = bpy.types.Operator.bl_rna_get_subclass_py
    classes = {name: find(f"IVIHUMANS_OT_{name}") for name in dir(bpy.ops.ivihumans)}
    lacking = [
        n for n, cls in classes.items() if hasattr(cls, "modal") and not hasattr(cls, "cancel")
    ]
    assert lacking == ["control_projector"]
