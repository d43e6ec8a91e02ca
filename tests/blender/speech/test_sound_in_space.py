"""What Blender's own mixdown of a bake holds."""

import bpy
import numpy as np
import pytest
import sets
from footfalls import take_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import strips_of
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import read_recording, write_wav
from ivihumans.ivihumans_addon.core.actions.posing import cues_of
from ivihumans.ivihumans_addon.core.motion.clapping import clap_times
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio
from paces import walk

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="bpy 4.2 has no sound"),
]


@pytest.fixture
def heard(tmp_path):
    def mix_down():
        path = tmp_path / f"mix {len(list(tmp_path.iterdir()))}.wav"
        bpy.ops.sound.mixdown(filepath=str(path), container="WAV", codec="PCM", format="S16")
        return read_recording(str(path))

    return mix_down


def levels(audio, start, end):
    """Left and right."""
    return audio.samples[round(start * audio.rate) : round(end * audio.rate)].std(axis=0)


def bake_hum(scene, folder, **way):
    """Ada hums for three seconds, at a level of 0.2."""
    hum = 0.2 * np.sqrt(2) * np.sin(np.arange(48_000) / 5)
    write_wav(folder / "hum.wav", Audio(hum[:, None], 16_000))
    ada, scene.frame_end = api.add_agent("Ada", (0, 0, 0)), 72
    api.add_line(ada, "", 0, folder / "hum.wav")
    api.bake(take_for([ada], [walk(3, **way)]))


def cut_to(scene, camera, frame):
    scene.timeline_markers.new(camera.name, frame=frame).camera = camera


def test_a_walker_is_heard_to_cross_the_picture(scene, tmp_path, heard):
    sets.add_camera((0, -3, 1.6), (0, 0, 1.6))
    bake_hum(scene, tmp_path, speed=1.4, at=(-2.1, 0))
    left, right = np.transpose([levels(heard(), at - 0.05, at + 0.05) for at in (0.1, 1.5, 2.9)])
    assert left[0] > 3 * right[0] and right[2] > 3 * left[2]
    assert (left[1], right[1]) == pytest.approx((0.2, 0.2), rel=0.05)


def test_it_follows_cuts_and_cameras_that_are_set_up_after_the_bake(scene, tmp_path, heard):
    bake_hum(scene, tmp_path)
    assert levels(heard(), 0.1, 2.9) == pytest.approx([0.2, 0.2], rel=0.03)
    (strip,) = strips_of(scene.sequence_editor)
    strip.volume = 0.5
    (tmp_path / "hum.wav").unlink()

    cut_to(scene, sets.add_camera((0, -20, 1.6), (0, 0, 1.6), name="Far"), 1)
    cut_to(scene, sets.add_camera((-2, -2, 1.6), (-2, 0, 1.6), name="Beside"), 25)
    cut_to(scene, carried := sets.add_camera((0, 0, 1.6), (0, 1, 1.6), name="Carried"), 49)
    scene.collection.objects.link(dolly := bpy.data.objects.new("Dolly", None))
    carried.parent, carried.hide_viewport = dolly, True
    for frame, dolly.location.y in ((49, -5), (54, -5), (62, -10)):
        dolly.keyframe_insert("location", frame=frame)
    scenes, objects = len(bpy.data.scenes), len(bpy.data.objects)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert (len(bpy.data.scenes), len(bpy.data.objects)) == (scenes, objects)
    assert not (tmp_path / "sounds").exists()

    for _ in ("as it is", "opened again"):
        audio = heard()
        assert levels(audio, 0.1, 0.95) == pytest.approx([0.025, 0.025], rel=0.03)
        left, right = levels(audio, 1.0, 1.95)
        assert right == pytest.approx(0.1, rel=0.03) and left < right / 4
        assert levels(audio, 2.0, 2.2) == pytest.approx([0.1, 0.1], rel=0.03)
        assert levels(audio, 2.6, 2.9) == pytest.approx([0.05, 0.05], rel=0.03)
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    api.set_sound(full_within=10)
    assert levels(heard(), 0.1, 0.95) == pytest.approx([0.05, 0.05], rel=0.03)
    api.set_sound(spatial=False)
    assert levels(heard(), 0.1, 1.95) == pytest.approx([0.1, 0.1], rel=0.03)


def test_each_clap_is_heard_as_the_palms_meet(scene, heard):
    api.set_walkable(sets.floor())
    api.add_cue(api.add_agent("Ada", (0, 0, 0)), "CLAP", 0.2, 2.5)
    scene.frame_end = 72
    api.bake(take := api.simulate(seconds=3))
    audio = heard()
    loud = np.flatnonzero(np.abs(audio.samples[:, 0]) > 0.06) / audio.rate
    onsets = loud[np.diff(loud, prepend=-1) > 0.1]
    claps = clap_times(cues_of(take)[0].cue, take.ids[0])
    assert len(claps) > 2 and onsets == pytest.approx(claps, abs=0.01)


def test_a_crowd_murmurs_and_cheers_from_its_side_unless_it_is_silent(scene, heard):
    api.set_walkable(sets.floor(30, 30))
    sets.add_camera((0, -4, 1.6), (0, 0, 1.6))
    talkers = api.populate("Talkers", (-6, 0, 0), 6, width=4, chatting=1, senses=False)
    api.add_cue(api.add_crowd("Fans", [(6, y, 0) for y in range(3)]), "CHEER", 3.5, 2.5)
    scene.frame_end = 144
    api.bake(take := api.simulate(seconds=6), method="INSTANCES")
    audio = heard()
    (left, right), cheering = levels(audio, 0.5, 3), levels(audio, 4.3, 5.5)
    assert 0.005 < left < 0.04 and left > 1.5 * right and cheering[1] > 3 * right
    api.set_voice(talkers, "SILENT")
    api.bake(take, method="INSTANCES")
    assert [strip.name for strip in strips_of(scene.sequence_editor)] == ["Cheers"]
