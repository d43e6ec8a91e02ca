import bpy
import ivihumans
import pytest
from ivihumans.ivihumans_addon.demos import DEMOS


@pytest.mark.slow
@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_fills_an_empty_scene_and_leaves_another_alone(scene, name):
    bpy.ops.ivihumans.load_demo(name=name)
    assert list(bpy.data.scenes) == [scene] and scene.camera
    first = set(scene.objects)

    bpy.ops.ivihumans.load_demo(name=name)
    second = bpy.context.scene
    assert second != scene and set(scene.objects) == first
    assert len(second.objects) == len(first) and first.isdisjoint(second.objects)
    ivihumans.api.set_pre_roll(0)
    assert ivihumans.api.simulate(seconds=0.5).names
