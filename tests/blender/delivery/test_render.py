import sys
import tempfile
import wave

import bpy
import numpy as np
import pytest
import sets
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import strips_of
from ivihumans.ivihumans_addon.blender.pipeline.render.movie import Movie
from ivihumans.ivihumans_addon.blender.pipeline.render.settings import movie_path
from ivihumans.ivihumans_addon.blender.pipeline.render.worker import picture_name
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from movies import card_places, watch
from PIL import Image


def settings(scene):
    holders = (scene, scene.render, scene.render.image_settings, scene.render.ffmpeg, scene.cycles)
    return [
        (each.identifier, value)
        for holder in holders
        for each in holder.bl_rna.properties
        if each.identifier != "use_nodes"  # Deprecated.
        and isinstance(value := getattr(holder, each.identifier, None), str | int | float)
    ]


@pytest.mark.slow
def test_a_draft_of_an_awkward_scene(shot, tmp_path):
    shot.render.resolution_x, shot.render.resolution_y = 61, 21
    shot.render.fps, shot.render.fps_base = 24, 1.001
    shot.frame_set(13)
    before = settings(shot), set(bpy.data.user_map())
    seen = []

    path = api.render(
        tmp_path / "dîner {2} #" / "prise ## {a}.mp4", quality="DRAFT", progress=seen.append
    )

    movie = watch(path)
    assert path.name == "prise ## {a}.mp4" and list(path.parent.iterdir()) == [path]
    assert (movie.codec, movie.frames.shape, movie.loudness) == ("h264", (6, 22, 62, 3), None)
    assert movie.fps == pytest.approx(23.976, abs=0.001)
    assert card_places(movie.frames) == [0, 1, 2, 3, 4, 5]
    assert (settings(shot), set(bpy.data.user_map())) == before
    assert bpy.data.filepath == ""
    assert [p.fraction for p in seen] == sorted(p.fraction for p in seen) and seen[-1].done == 6


@pytest.mark.slow
@pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="this Blender has no sound")
def test_the_button_keeps_a_scenes_colours_steps_cuts_and_sound(shot, tmp_path):
    shot.frame_step = 2
    shot.view_settings.exposure = -1  # Pure red at half its light is 188 in sRGB.
    upside_down = shot.camera.copy()
    upside_down.rotation_euler.z = np.pi
    shot.collection.objects.link(upside_down)
    shot.timeline_markers.new("A", frame=11).camera = shot.camera
    shot.timeline_markers.new("B", frame=15).camera = upside_down
    with wave.open(str(tmp_path / "tone.wav"), "w") as tone:
        tone.setparams((1, 2, 8000, 0, "NONE", ""))
        tone.writeframes((9000 * np.sin(np.arange(8000))).astype("<i2").tobytes())
    strips_of(shot.sequence_editor_create()).new_sound("Tone", str(tmp_path / "tone.wav"), 1, 1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "film.blend"))
    bpy.data.sounds[0].filepath = "//tone.wav"
    shot.ivihumans_render.quality = "SCENE"

    assert bpy.ops.ivihumans.render_movie() == {"FINISHED"}

    movie = watch(tmp_path / "film.mp4")
    assert card_places(movie.frames) == [0, 0, 2, 2, 1, 1]
    assert movie.frames[0, 10, 5] == pytest.approx([188, 0, 0], abs=8)
    assert movie.loudness > 0.05


@pytest.mark.slow
def test_a_part_of_a_movie_leaves_a_driver_the_scenes_own_range(shot, tmp_path):
    (card := bpy.data.objects["Card"]).animation_data_clear()
    driver = card.driver_add("location", 0).driver
    target = driver.variables.new().targets[0]
    target.id_type, target.id, target.data_path = "SCENE", shot, "frame_end"
    driver.expression = "frame - var + 2.5"
    assert card_places(watch(api.render(tmp_path / "a.mp4", frames=(12, 14))).frames) == [1, 2, 3]


@pytest.mark.slow
def test_frames_of_two_sizes_make_one_movie(shot, tmp_path):
    movie = Movie.of_scene(shot, tmp_path / "a.mp4", "DRAFT")
    picture = Image.new("RGB", (60, 20))
    picture.paste("red", (0, 0, 10, 20))
    picture.save(next(tmp_path.glob("*.frames-*")) / picture_name(14))
    movie.wait()
    frames = watch(movie.output).frames
    assert frames.shape == (6, 20, 60, 3) and card_places(frames) == [0, 1, 2, 0, 4, 5]


@pytest.mark.slow
def test_finished_is_cycles_at_full_size(shot, tmp_path):
    shot.render.engine, shot.render.resolution_percentage = "BLENDER_WORKBENCH", 50
    frames = watch(api.render(tmp_path / "a.mp4", quality="FINISHED", frames=(11, 11))).frames
    assert frames.shape == (1, 20, 60, 3)
    assert frames[0, 10, 5, 0] > 240  # Workbench would show no glow.


@pytest.mark.slow
def test_a_draft_has_the_suns_shadows_and_textures(scene, tmp_path):
    paint, image = bpy.data.materials.new("Paint"), bpy.data.images.new("Green", 1, 1)
    image.pixels = (0, 1, 0, 1)
    image.pack()
    if bpy.app.version < (5, 0):
        paint.use_nodes = True
    texture = paint.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image, paint.node_tree.nodes.active = image, texture
    (ground := sets.floor(20, 20)).data.materials.append(paint)
    ground.data.uv_layers.new()
    sets.box("Slab", (-0.5, -0.5, 2), (0.5, 0.5, 2.1))
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    scene.collection.objects.link(sun)
    sets.aim(sun, (0, 0, 2), (2, 1, 0))
    camera = sets.add_camera((0, -1e-3, 10), (0, 0, 0)).data
    camera.type, camera.ortho_scale, camera.clip_end = "ORTHO", 8, 100

    path = api.render(tmp_path / "a.mp4", quality="DRAFT", size=(64, 64), frames=(1, 1))

    (picture,) = watch(path).frames
    assert 200 < picture[32, 32, 0] < 252, "plain grey is bright, and not burnt out"
    lit = picture[40, 16]
    assert lit[1] > lit[0] + 60 and picture[32 - 8, 32 + 16, 1] < lit[1] - 10
    assert picture[32 + 8, 32 + 16, 1] == pytest.approx(lit[1], abs=6)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without OpenGL")
def test_cycles_serves_without_opengl(shot, tmp_path, monkeypatch):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", str(tmp_path / "no-driver.json"))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    shader = bpy.data.materials["Red"].node_tree.nodes["Principled BSDF"]
    shader.inputs["Emission Strength"].default_value = 0  # It must do without lamps.
    seen = []
    path = api.render(tmp_path / "a.mp4", quality="DRAFT", frames=(12, 13), progress=seen.append)
    assert card_places(watch(path).frames) == [1, 2]
    assert "Cycles renders instead" in seen[-1].notes[0]


def test_cancelling_leaves_only_the_earlier_movie(shot, tmp_path):
    earlier = tmp_path / "a.mp4"
    earlier.write_bytes(b"earlier")
    Movie.of_scene(shot, earlier, "SCENE").stop(keep_frames=False)
    assert list(tmp_path.iterdir()) == [earlier] and earlier.read_bytes() == b"earlier"


@pytest.mark.slow
def test_a_failed_encode_keeps_the_earlier_movie_and_the_frames(shot, tmp_path):
    earlier = tmp_path / "a.mp4"
    earlier.write_bytes(b"earlier")
    movie = Movie.of_scene(shot, earlier, "SCENE")
    (folder,) = tmp_path.glob("a.mp4.frames-*")
    (folder / "unfinished" / "movie.mp4").mkdir(parents=True)
    with pytest.raises(AuthoringError, match="frames so far are in"):
        movie.wait()
    assert earlier.read_bytes() == b"earlier" and len(list(folder.glob("frame*.png"))) == 6


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.blend", {}, "ends in .mp4"),
        ("file/a.mp4", {}, "Cannot write in"),
        ("a.mp4", {"quality": "BEST"}, "DRAFT, SCENE, FINISHED"),
        ("a.mp4", {"size": (0, 10)}, "from 4 to 16384"),
        ("a.mp4", {"size": (20000, 10)}, "from 4 to 16384"),
        ("a.mp4", {"frames": (5, 4)}, "run forwards"),
    ],
)
def test_bad_requests_are_refused(shot, tmp_path, name, options, message):
    (tmp_path / "file").touch()
    with pytest.raises(AuthoringError, match=message):
        api.render(tmp_path / name, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_no_camera_is_reported_by_the_button(scene):
    with pytest.raises(RuntimeError, match="Scene 'Scene' has no camera") as refusal:
        bpy.ops.ivihumans.render_movie()
    assert "Traceback" not in str(refusal.value)


def test_unsaved_paint_is_named_rather_than_left_out(shot, tmp_path):
    image = bpy.data.images.new("Graffiti", 2, 2)
    image.use_fake_user = True
    image.pixels[0] = 0.5
    with pytest.raises(AuthoringError, match="'Graffiti' has unsaved changes"):
        api.render(tmp_path / "a.mp4")


def test_where_the_movie_goes(scene, tmp_path):
    assert str(movie_path(scene, "").parent) == tempfile.gettempdir()
    with pytest.raises(AuthoringError, match="save it, or give a full path"):
        movie_path(scene, "//a.mp4")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "film.blend"))
    assert movie_path(scene, "") == tmp_path / "film.mp4"
    assert movie_path(scene, "//out/") == tmp_path / "out" / "film.mp4"
    assert movie_path(scene, "//take") == tmp_path / "take.mp4"
    other = bpy.data.scenes.new("Night/Day")
    assert movie_path(other, "") == tmp_path / "film-Night_Day.mp4"
