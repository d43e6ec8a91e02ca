import subprocess

import av
import bpy
import numpy as np
import pytest
import sets
from captures import empty_wall, pictures_in
from commands import COMMAND, process
from footfalls import play
from ivihumans import api
from ivihumans.ivihumans_addon import cli
from ivihumans.ivihumans_addon.core.motion.face_names import SHAPES
from ivihumans.ivihumans_addon.core.motion.live.performance import FACES
from ivihumans.ivihumans_addon.core.net.faces import codecs
from ivihumans.ivihumans_addon.core.problems import AuthoringError
from ivihumans.ivihumans_addon.drivers.performers import face_coders
from ivihumans.ivihumans_addon.drivers.performers.face import speech_frames
from lip_reading import face_of
from PIL import Image
from serving import party, within

PORTRAIT = "faces/head-pose-face-detection-female.gif"


@pytest.fixture
def ana(scene):
    api.set_walkable(sets.floor(6, 6))
    return api.add_agent("Ana", (0, 0, 0), heading=-np.pi / 2, height=1.75)


def weight(agent, shape, frame):
    bpy.context.scene.frame_set(frame)
    return face_of(agent).data.shape_keys.key_blocks[shape].value


def portrait(folder, width, height):
    scene = bpy.context.scene
    if not scene.camera:
        scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
        scene.collection.objects.link(scene.camera)
        scene.camera.location, scene.camera.rotation_euler = (0, -0.8, 1.63), (np.pi / 2, 0, 0)
    scene.render.engine, scene.display.shading.color_type = "BLENDER_WORKBENCH", "TEXTURE"
    scene.render.resolution_x, scene.render.resolution_y = width, height
    scene.render.filepath, scene.display.render_aa = str(folder / "face.png"), "FXAA"
    scene.view_settings.view_transform = "Standard"
    bpy.ops.render.render(write_still=True)
    return Image.open(scene.render.filepath).convert("RGB")


def driven(seconds, *arguments):
    with api.serve(seconds, port=0, lockstep=True, wait_for=1) as run:
        command = ("drive", "face", *arguments, "--agent", "Ana", "--address", run.address)
        with process(*COMMAND, *command, token=run.token, stderr=subprocess.PIPE) as child:
            run.advance(seconds, until=within(90))
            take = run.finish()
            said = child.stderr.read()
            assert child.wait() == 0, said
    return take


def perform(here, frames):
    """As the command does, but in this process."""
    who, start = here.join(agent="Ana", parts=["face"], every=0), here.run.time
    for time, message in frames:
        here.advance(start + time - here.run.time)
        if data := message():
            who.send_face(data)
    here.advance(2 / 24)
    here.ask(who, "release")


@pytest.mark.slow
def test_an_expression_from_the_host_and_lips_from_a_client_show_together(ana, test_data):
    with pytest.raises(AuthoringError, match="during a run"):
        api.show_expression(ana, ":)")
    with party() as here:
        api.show_expression(ana, ":)", seconds=1.5)
        perform(here, speech_frames(test_data / "speech" / "arctic_a0009.wav"))
        here.advance(0.5)
    api.bake(here.run.take)
    assert weight(ana, "mouthSmileLeft", 24) == pytest.approx(0.8, abs=0.03)
    assert weight(ana, "mouthSmileLeft", 55) < 0.03
    jaw = np.array([weight(ana, "jawOpen", frame) for frame in range(1, 88)])
    assert jaw[:2].max() < 0.03 and jaw[8:30].max() > 0.25 and jaw[-3:].max() < 0.03
    assert (np.diff(jaw > 0.2) != 0).sum() >= 10


@pytest.mark.slow
def test_the_command_holds_a_smiley_for_its_seconds(ana):
    times = driven(1.5, ":(", "--kind", "expression", "--seconds", 1).records[FACES]["time"]
    assert np.ptp(times) == pytest.approx(1, abs=0.1)


def test_a_head_is_cropped_from_a_still_background_in_any_light(test_data):
    pictures = pictures_in(test_data / PORTRAIT)
    background = face_coders.Background(empty_wall(pictures[0]))
    assert background.head_in(empty_wall(pictures[5])) is None
    for picture in (pictures[9], (pictures[9] * 0.8).astype(np.uint8)):
        # Where MediaPipe puts the middle of the eyes in this frame, and the head's size by them.
        assert np.allclose(background.head_in(picture)[:2], (230, 92), atol=8)
        assert background.head_in(picture).side == pytest.approx(132, rel=0.2)
    with pytest.raises(AuthoringError, match="background is 480x200, but the video is 480x270"):
        face_coders.picture_coder(pictures[0][:200])(pictures[0], 0)


@pytest.mark.slow
def test_a_video_face_renders_each_picture_in_its_time_from_a_saved_file(ana, tmp_path):
    api.set_idle_life(bpy.data.objects["Ana"], idle_life=False)  # the lens stays put
    first = np.full((128, 128, 3), 150, np.uint8)
    first[70:90, 40:60] = 0  # its right cheek
    messages = map(codecs.encode_picture, (first, first[:, ::-1], first[:, ::-1]))
    with party() as here:
        perform(here, [(n / 2, lambda data=data: data) for n, data in enumerate(messages)])
        here.advance(0.5)
    for _ in range(2):
        api.bake(here.run.take)
    assert [image.name for image in bpy.data.images] == ["Ana Video"]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "face.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "face.blend"))
    seen = []
    for frame in (6, 18, 36):
        bpy.context.scene.frame_set(frame)
        cheeks = np.asarray(portrait(tmp_path, 64, 64).convert("L"))[37, [25, 33]]
        seen.append((cheeks < 0.5 * cheeks.max()).tolist())
    assert seen == [[True, False], [False, True], [False, False]]
    api.clear_bake()
    assert not any("Video" in each.name for each in (*bpy.data.images, *bpy.data.materials))


@pytest.mark.slow
@pytest.mark.parametrize("saved", [False, True])
def test_paint_on_a_video_face_stays_until_the_video_changes_and_is_then_set_aside(ana, saved):
    def film(cheek):
        pixels = np.full((128, 128, 3), 150, np.uint8)
        pixels[70:90, 40:60] = cheek
        picture = codecs.encode_picture(pixels)
        with party() as here:
            perform(here, [(0, lambda: picture)])
            here.advance(0.2)
        api.bake(here.run.take)

    def worn():
        nodes = bpy.data.objects["Ana Video"].active_material.node_tree.nodes
        return next(node.image for node in nodes if node.type == "TEX_IMAGE")

    film(150)
    (painted := worn()).pixels[:4] = (0, 1, 0, 1)
    if saved:
        painted.pack()
    api.bake()
    assert worn() == painted
    with pytest.warns(UserWarning, match="set aside: the image 'Ana Video'"):
        film(40)
    assert worn() != painted and painted.use_fake_user and not painted.is_dirty
    assert painted.pixels[:4] == (0, 1, 0, 1)


@pytest.mark.slow
@pytest.mark.skipif(not face_coders.can_track(), reason="MediaPipe is an extra, for Python 3.11")
def test_tracking_reads_known_shapes_and_turns_the_head_as_a_sitter_does(ana, test_data, tmp_path):
    api.bake(api.simulate(seconds=0.1))
    (shapes := face_of(ana).data.shape_keys).animation_data_clear()
    names, stills = ("jawOpen", "mouthSmile", "eyeBlink", "browOuterUp", "mouthPucker"), []
    for name in ("rest", *names):
        for block in shapes.key_blocks:
            block.value = block.name.startswith(name)
        stills += [np.asarray(portrait(tmp_path, 480, 270))] * (3 if stills else 18)
    api.clear_bake()
    with av.open(str(file := tmp_path / "faces.mkv"), "w") as video:
        stream = video.add_stream("ffv1", 12, width=480, height=270)
        for picture in (*stills, *pictures_in(test_data / PORTRAIT)):
            video.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        video.mux(stream.encode())
    take = driven(4.6, file)
    columns = [[shape.startswith(name) for shape in SHAPES].index(True) for name in names]
    rows = take.records[FACES]
    middles = np.searchsorted(rows["time"], (19.7 + 3 * np.arange(5)) / 12)
    read = rows["weights"][middles][:, columns] / 255
    assert (read.diagonal() > 0.4).all() and read.argmax(axis=1).tolist() == [0, 1, 2, 3, 4]
    api.bake(take)
    head = play([api.bone(ana, "left_eye"), api.bone(ana, "right_eye")], 4.5, 1)[66:, :, :3, 3]
    turn = np.degrees(np.arctan2(*(head[:, 0] - head[:, 1]).T[1::-1]))
    # She looks to her right, at the camera, and then to her left.
    assert turn[4:10].min() < -25 and abs(turn[18]) < 15 and turn[22:34].max() > 20


def test_what_cannot_be_sent_is_refused_before_connecting(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("IVIHUMANS_TOKEN", raising=False)  # With none, nothing can connect.
    (text := tmp_path / "notes.txt").write_text("Hello")
    for arguments, words in [
        (["face", "grumpy", "--kind", "expression"], "'grumpy' is no expression"),
        (["face", str(text), "--kind", "speech"], "16-bit WAV"),
        (["face", str(tmp_path / "none.mp4")], "There is no file"),
        (["bvh", str(text)], "line 1: expected HIERARCHY"),
        (["bvh", str(text), "--parts", "head,tail"], "'tail' is no part"),
        (["bvh", str(text), "--weight", "nan"], "from 0 to 1"),
    ]:
        assert cli.main(["drive", *arguments]) == 1 and words in capsys.readouterr().err
