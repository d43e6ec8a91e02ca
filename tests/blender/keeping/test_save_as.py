"""BVH files and recordings are still found after the .blend is saved in another folder."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
import sets
from captures import bvh_text
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.saving import save_copy
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import write_wav
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio

FORMATS = Path(__file__).parent / "formats"


def save(path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), **options)


def reopen(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))


def stream():
    return next(s for obj in bpy.data.objects for s in obj.ivihumans_performers.streams)


def line():
    return bpy.context.scene.ivihumans_story.scenes[0].conversations[0].lines[0]


def recorded_seconds(take):
    from telling import cues

    (given,) = cues(take, "SAY")
    return api.line_of(bpy.data.objects["Ada"], given.cue.name, given.cue.sound).seconds


@pytest.fixture
def shot(scene, tmp_path):
    """In project/shots, with a stream, and a screenplay that has a recording of 1.5 s."""
    save(blend := tmp_path / "project" / "shots" / "shot.blend")
    (folder := blend.parent / "média").mkdir()
    (folder / "wave.bvh").write_text(bvh_text(0.5))
    write_wav(folder / "hello.wav", Audio(0.3 * np.sin(np.arange(24000) / 9)[:, None], 16000))
    api.set_walkable(sets.floor(6, 6))
    api.add_agent("Ada", (0, 0, 0), senses=False)
    api.add_stream(api.add_agent("Ben", (2, 0, 0), senses=False), "//média/wave.bvh")
    api.set_screenplay("Ada: Hello. {sound: //média/hello.wav}")
    save(blend)
    return blend


@pytest.mark.slow
@pytest.mark.parametrize("source", ["screenplay", "panels"])
def test_they_follow_save_as_twice_and_a_move_of_the_whole_project(shot, tmp_path, source):
    if source == "panels":
        api.story_to_panels()
    seconds = recorded_seconds(take := api.simulate(3))
    assert seconds == pytest.approx(1.5, abs=0.1)
    save(tmp_path / "project" / "v2" / "shot.blend")
    save(tmp_path / "project" / "v3" / "final" / "shot.blend")
    assert stream().file == "//../../shots/média/wave.bvh"
    assert not any("out of date" in problem.message for problem in api.check_scene())
    shutil.move(tmp_path / "project", tmp_path / "moved")
    reopen(tmp_path / "moved" / "v3" / "final" / "shot.blend")
    assert source != "panels" or line().sound == "//../../shots/média/hello.wav"
    assert recorded_seconds(take) == recorded_seconds(api.simulate(3)) == seconds


def test_a_copy_has_paths_of_its_own_and_the_open_file_keeps_its(shot, tmp_path):
    save(copy := tmp_path / "copy.blend", copy=True)
    with pytest.raises(RuntimeError):
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "no such folder" / "shot.blend"))
    save_copy(stand_in := tmp_path / "stand-in.blend", remap=False)
    assert stream().file == "//média/wave.bvh"
    reopen(stand_in)
    assert stream().file == "//média/wave.bvh"
    reopen(copy)
    assert stream().file == "//project/shots/média/wave.bvh"


def test_a_file_that_was_copied_along_is_used_and_a_namesake_is_not(shot, tmp_path):
    for name in ("same", "other"):
        shutil.copytree(shot.parent, tmp_path / name)
    (tmp_path / "other" / "média" / "wave.bvh").write_text(bvh_text(0.7))
    save(tmp_path / "same" / "shot.blend", relative_remap=False)
    assert stream().file == "//média/wave.bvh"
    save(tmp_path / "other" / "shot.blend")
    assert stream().file == "//../same/média/wave.bvh"


def test_undoing_past_a_save_as_does_not_lose_them(shot, tmp_path):
    bpy.ops.ed.undo_push()
    bpy.data.objects["Ada"].location.x = 1
    bpy.ops.ed.undo_push()
    save(tmp_path / "elsewhere" / "shot.blend")
    bpy.data.objects["Ada"].location.x = -1
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert stream().file == "//../project/shots/média/wave.bvh"
    assert recorded_seconds(api.simulate(3)) == pytest.approx(1.5, abs=0.1)


@pytest.mark.slow
def test_they_follow_in_a_file_of_format_1(scene, tmp_path):
    shutil.copytree(FORMATS, tmp_path / "old")
    reopen(tmp_path / "old" / "format_1.blend")
    save(tmp_path / "new" / "scene.blend")
    assert stream().file == "//../old/wave.bvh"


@pytest.mark.slow
@pytest.mark.parametrize("is_saved", [False, True])
@pytest.mark.parametrize("source", ["screenplay", "panels"])
def test_they_follow_an_append(shot, tmp_path, source, is_saved):
    if source == "panels":
        api.story_to_panels()
    bpy.context.scene.name = "Shot"
    save(shot)
    sets.fresh_scene()
    if is_saved:
        save(tmp_path / "other" / "film.blend")
    bpy.ops.wm.append(directory=str(shot / "Scene"), filename="Shot")
    assert Path(bpy.path.abspath(stream().file)).resolve() == shot.parent / "média" / "wave.bvh"
    save(tmp_path / "third" / "film.blend")
    with bpy.context.temp_override(
        scene=(scene := bpy.data.scenes["Shot"]), view_layer=scene.view_layers[0]
    ):
        assert recorded_seconds(api.simulate(3)) == pytest.approx(1.5, abs=0.1)


def test_an_agent_that_is_appended_alone_finds_its_capture(shot, tmp_path):
    sets.fresh_scene()
    save(tmp_path / "other" / "film.blend")
    for _again in range(2):
        with bpy.data.libraries.load(str(shot)) as (_, wanted):
            wanted.objects = ["Ben"]
        bpy.context.collection.objects.link(ben := wanted.objects[0])
        bpy.context.view_layer.update()
        assert ben.ivihumans_performers.streams[0].file == "//../project/shots/média/wave.bvh"


def test_an_appended_agent_does_not_take_another_capture_of_the_same_name(shot, tmp_path):
    sets.fresh_scene()
    save(tmp_path / "other" / "film.blend")
    (tmp_path / "other" / "média").mkdir()
    (tmp_path / "other" / "média" / "wave.bvh").write_text("another")
    api.add_agent("Ana", (0, 0, 0)).ivihumans_performers.streams.add().file = "//média/wave.bvh"
    bpy.ops.wm.append(directory=str(shot / "Object"), filename="Ben")
    files = [bpy.data.objects[name].ivihumans_performers.streams[0].file for name in ("Ana", "Ben")]
    assert files == ["//média/wave.bvh", "//../project/shots/média/wave.bvh"]
