"""Telling that a take is out of date, in a scene with every area and in a released file."""

import bpy
import pytest
from format_file import FOLDER
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.runs.staleness import changed_since_take
from sets import box


@pytest.mark.slow
def test_a_baked_take_is_current_whatever_the_order_of_objects(authored):
    for group in bpy.data.collections:
        for obj in reversed(list(group.objects)):
            group.objects.unlink(obj)
            group.objects.link(obj)
    assert changed_since_take(bpy.context) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("the story", lambda scene: api.ask("Who are you?", frame=20)),
        ("the crowds", lambda scene: setattr(scene.ivihumans_crowds, "clear_radius", 3.3)),
        ("the performers", lambda _: setattr(streams()[0], "frame", 33)),
    ],
)
def test_each_director_counts(authored, part, change):
    change(authored)
    assert part in changed_since_take(bpy.context)


def streams():
    return [each for obj in bpy.data.objects for each in obj.ivihumans_performers.streams]


@pytest.mark.slow
def test_a_take_of_the_first_release_is_current_until_the_scene_changes(scene):
    bpy.ops.wm.open_mainfile(filepath=str(FOLDER / "format_1.blend"))
    assert changed_since_take(bpy.context) == []
    box("Chest", (1, 1, 0), (2, 2, 1))
    assert changed_since_take(bpy.context) == ["the set"]
