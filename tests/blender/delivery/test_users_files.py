"""A render replaces only what an earlier one wrote, and resumes only from frames still true."""

import os

import bpy
import pytest
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.render.delivery import deliver
from ivihumans.ivihumans_addon.blender.pipeline.render.inputs import RECORD, drop_outdated_frames
from ivihumans.ivihumans_addon.blender.pipeline.render.settings import movie_path
from ivihumans.ivihumans_addon.blender.pipeline.render.worker import FRAME_PATTERN, SUBTITLES
from ivihumans.ivihumans_addon.cli import main
from movies import card_places, watch
from PIL import Image


def texts(folder):
    return {path.name: path.read_text("utf-8") for path in folder.glob("*.srt")}


@pytest.mark.slow
def test_a_render_leaves_the_users_movie_and_subtitles_whole(shot, tmp_path):
    shot[SUBTITLES] = [{"start": 11.0, "end": 15.0, "text": "Hello"}]
    (output := tmp_path / "film.mp4").write_bytes(b"the edit")
    (tmp_path / "film.srt").write_text("Bonjour", "utf-8")
    seen = []

    api.render(output, progress=seen.append)

    assert card_places(watch(output).frames) == [0, 1, 2, 3, 4, 5]
    assert (tmp_path / "film.kept.mp4").read_bytes() == b"the edit"
    assert texts(tmp_path)["film.srt"] == "Bonjour" and "Hello" in texts(tmp_path)["film.2.srt"]
    assert "film.kept.mp4" in seen[-1].notes[0] and "film.2.srt" in seen[-1].notes[1]


def test_our_own_files_are_replaced_until_they_are_edited(tmp_path):
    (work := tmp_path / "work").mkdir()

    def render(subtitles):
        (work / "movie").write_bytes(b"frames")
        if subtitles:
            (work / "subtitles").write_text(subtitles, "utf-8")
        deliver(work / "movie", work / "subtitles", tmp_path / "film.mp4")
        assert [path.name for path in tmp_path.glob("*.mp4")] == ["film.mp4"]
        return texts(tmp_path)

    assert render("one") == {"film.srt": "one"}
    assert render("two") == {"film.srt": "two"}
    assert render("") == {}
    render("three")
    (tmp_path / "film.srt").write_text("trois", "utf-8")
    assert render("four") == {"film.srt": "trois", "film.2.srt": "four"}
    assert render("five") == {"film.srt": "trois", "film.2.srt": "five"}
    assert render("") == {"film.srt": "trois"}


@pytest.mark.slow
def test_the_default_name_gives_way_and_a_plate_is_not_moved(shot, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "film.blend"))
    (plate := tmp_path / "film.mp4").write_bytes(b"footage")
    assert api.render(frames=(11, 11)) == movie_path(shot, "") == tmp_path / "film.2.mp4"
    image = bpy.data.images.new("Plate", 2, 2)
    image.source, image.filepath, image.use_fake_user = "MOVIE", "//film.mp4", True
    with pytest.raises(api.AuthoringError, match="The scene uses"):
        api.render(plate)
    assert plate.read_bytes() == b"footage"


@pytest.mark.slow
def test_a_demo_keeps_every_earlier_file_of_its_name(tmp_path):
    for name in ("predators.blend", "predators.kept.blend", "predators.blend1"):
        (tmp_path / name).write_text(name)
    assert main(["demo", "predators", "--no-render", "--output", str(tmp_path)]) == 0
    assert (tmp_path / "predators.kept.2.blend").read_text() == "predators.blend"
    assert all(
        (tmp_path / n).read_text() == n for n in ("predators.kept.blend", "predators.blend1")
    )


@pytest.mark.slow
def test_a_resumed_render_shows_a_repainted_texture_in_every_frame(shot, tmp_path):
    Image.new("RGB", (2, 2), "red").save(texture := tmp_path / "print.png")
    tree = bpy.data.materials["Red"].node_tree
    node = tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(texture))
    for name in ("Base Color", "Emission Color"):
        tree.links.new(node.outputs["Color"], tree.nodes["Principled BSDF"].inputs[name])
    shot.frame_end, output, seen = 40, tmp_path / "a.mp4", []

    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.render(output, progress=interrupt)
    Image.new("RGB", (2, 2), "blue").save(texture)

    api.render(output, resume=True, progress=seen.append)

    brightest = watch(output).frames.max(axis=(1, 2))
    assert (brightest[:, 2] > 200).all() and (brightest[:, 0] < 90).all()
    assert seen[-1].notes == ("'print.png' changed since the render began, so it starts again.",)


@pytest.mark.parametrize("recorded", [True, False])
@pytest.mark.parametrize(
    ("name", "matters"),
    [("props.blend", True), ("tv_02.png", True), ("late.png", True), ("unused.png", False)],
)
def test_which_files_outdate_frames(scene, tmp_path, name, matters, recorded):
    bpy.data.libraries.write(str(library := tmp_path / "props.blend"), {bpy.data.meshes.new("Urn")})
    with bpy.data.libraries.load(str(library), link=True) as (_, linked):
        linked.meshes = ["Urn"]
    for each in ("tv_01.png", "tv_02.png", "unused.png"):
        Image.new("RGB", (2, 2)).save(tmp_path / each)
    for each, source in (("tv_01.png", "SEQUENCE"), ("late.png", "FILE")):
        image = bpy.data.images.new(each, 2, 2)
        image.source, image.filepath = source, str(tmp_path / each)
    (folder := tmp_path / "frames").mkdir()
    assert drop_outdated_frames(folder, FRAME_PATTERN) is None
    (frame := folder / "frame0000001.png").touch()
    assert drop_outdated_frames(folder, FRAME_PATTERN) is None
    if not recorded:  # as format 1 left it
        (folder / RECORD).unlink()

    (tmp_path / name).touch()
    os.utime(tmp_path / name, (later := frame.stat().st_mtime + 5, later))
    note = drop_outdated_frames(folder, FRAME_PATTERN)

    assert frame.exists() != matters and (name in (note or "")) == matters
