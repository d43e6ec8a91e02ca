"""Telling that a take is out of date, in a scene with every area and in a released file."""

import warnings

import bpy
import pytest
from commands import COMMAND, run
from format_file import FOLDER
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.bake.outdated import outdated_result
from ivihumans.ivihumans_addon.blender.pipeline.export.job import Export
from ivihumans.ivihumans_addon.blender.pipeline.runs.staleness import changed_since_take
from sets import add_camera, box, floor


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


@pytest.fixture
def ana(scene):
    api.set_walkable(floor(4, 4))
    add_camera((0, -5, 1.5))
    api.set_look(ana := api.add_agent("Ana", (0, 0, 0), senses=False), detail="LIGHT")
    assert "Simulate and bake first" in outdated_result(bpy.context)
    api.simulate(0.25)
    assert "Bake first" in outdated_result(bpy.context)
    api.bake()
    return ana


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:The take is out of date")
def test_whatever_a_bake_would_show_otherwise_is_told_until_the_next(scene, ana):
    for change, words in [
        (lambda: api.set_look(ana, hair_colour=(0.5, 0.1, 0.1)), "a change to 'Ana'. Bake again"),
        (lambda: api.add_cue(ana, "NOD", 0), "a change to 'Ana'"),
        (lambda: setattr(ana.ivihumans_bake.cues[0], "hand", "LEFT"), "a change to 'Ana'"),
        (lambda: api.simulate(0.25, seed=3), "another take"),
        (lambda: setattr(scene.render, "fps", 30), "the frame rate"),
    ]:
        assert outdated_result(bpy.context) == ""
        change()
        assert words in outdated_result(bpy.context)
        api.bake()
    ana.name, ana.ivihumans_bake.active_cue, scene.camera.location.x = "Zoe", 3, 1
    assert outdated_result(bpy.context) == ""


@pytest.mark.slow
def test_nothing_stale_is_delivered_without_a_word(ana, tmp_path):
    ana.location.x, told = 1, "The take is out of date: it is from before a change to the agents"
    with warnings.catch_warnings(action="error"), pytest.raises(UserWarning, match=told):
        api.render(tmp_path / "film.mp4")
    assert not list(tmp_path.iterdir())
    (job := Export(str(tmp_path / "film.glb"), with_set=False)).stop()
    assert told in job.notes[0]
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := tmp_path / "film.blend"))
    options = ("--quality", "draft", "--size", "16x16", "--frames", "1-1")
    assert told in run(*COMMAND, "render", blend, "--output", tmp_path / "film.mp4", *options)
    assert (tmp_path / "film.mp4").exists()
