import shutil
import subprocess
from dataclasses import replace

import bpy
import numpy as np
import pytest
from cue_takes import cue_records
from footfalls import import_character, play, take_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.base.animation_data import strips_of
from ivihumans.ivihumans_addon.blender.pipeline.render.worker import SUBTITLES
from ivihumans.ivihumans_addon.blender.pipeline.speech import sounds
from ivihumans.ivihumans_addon.blender.pipeline.speech.sounds import read_recording, write_wav
from ivihumans.ivihumans_addon.core.actions.verbs.say import VERB as SAY
from ivihumans.ivihumans_addon.core.motion.cues import Cue
from ivihumans.ivihumans_addon.core.motion.speech import espeak
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio
from lip_reading import OPEN, SHUT, agreement, bake_standing, face_of, labels_in, lip_gaps
from paces import walk

SPEECH = "This enormous vase was painted by travelling potters, many hundreds of years before us."
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="install espeak-ng")
needs_sound = pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="bpy 4.2 has no sound")


@pytest.fixture
def ada(scene):
    return api.add_agent("Ada", (0, 0, 0))


@pytest.fixture
def tone(tmp_path):
    """Half a second, in stereo."""
    wave = 0.5 * np.sin(2 * np.pi * 700 * np.arange(22050) / 44100)
    write_wav(path := tmp_path / "a tône.wav", Audio(np.stack([wave, wave], 1), 44100))
    return path


def bake_cues(agent, seconds, *cues):
    take = take_for([agent], [walk(seconds)])
    api.bake(replace(take, records=cue_records((0, cue) for cue in cues)))


def strips(scene):
    return list(strips_of(scene.sequence_editor)) if scene.sequence_editor else []


@pytest.mark.slow
def test_lips_agree_with_a_recording_s_phones_on_both_kinds_of_face(ada, test_data):
    folder = test_data / "speech"
    rig = import_character(test_data / "characters" / "makehuman_mixamo.glb")
    laughing = api.add_agent("Cy", (0, 4, 0))
    agents = [ada, api.add_agent("Bo", (0, 2, 0), rig=rig), laughing]
    for agent in agents:
        text = (folder / "arctic_a0009.txt").read_text() + ":D" * (agent == laughing)
        api.add_line(agent, text, 0, folder / "arctic_a0009.wav")
    bake_standing(agents, 3.2)
    labels = labels_in(folder / "arctic_a0009_phone.lab")
    for agent in agents:
        times, gaps = lip_gaps(face_of(agent), 3.1)
        found = agreement(labels, times, gaps)
        assert all(found["bilabials"]) and all(found["vowels"])
        assert all(found["silences"]) == (agent != laughing)
        assert not all(agreement(labels, times + 0.25, gaps)["bilabials"])


@pytest.mark.slow
def test_chatter_moves_lips_and_hands_and_leaves_no_sound(scene, ada):
    ada.ivihumans_bake.idle_life = False
    bake_cues(ada, 6, Cue(SAY.gesture, 1, 4))
    times, gaps = lip_gaps(face_of(ada), 6)
    assert gaps[(times < 0.9) | (times > 5.15)].max() < SHUT and (gaps > OPEN).sum() > 30
    hands = play([api.bone(ada, f"{side}_hand") for side in ("left", "right")], 6, 1)[..., 2, 3]
    assert np.ptp(hands, axis=0).max() > 0.15
    assert not strips(scene) and SUBTITLES not in scene


@pytest.mark.slow
def test_beats_leave_a_pointing_arm_and_its_partner_alone(ada):
    api.set_voice(ada, "SILENT")
    api.add_line(ada, f"{SPEECH} {SPEECH}", 0)
    api.add_cue(ada, "POINT", 4, 3, target=(3, -1, 1.5))
    tracks = []
    for beats in (1, 0):
        api.set_voice(ada, beats=beats)
        bake_standing([ada], 12)
        tracks.append(play([api.bone(ada, f"{s}_hand") for s in ("left", "right")], 12, 1))
    moved = np.linalg.norm(tracks[0][..., :3, 3] - tracks[1][..., :3, 3], axis=2).max(axis=1)
    assert moved[round(4.6 * 24) : round(6.4 * 24)].max() < 0.01
    assert moved[: 4 * 24].max() > 0.2 and moved[7 * 24 :].max() > 0.2


def test_a_smiley_shows_on_the_baked_face(scene, ada):
    api.set_voice(ada, "SILENT")
    api.add_line(ada, "What a terrible pity. :(", 1)
    bake_standing([ada], 5)
    frown = face_of(ada).data.shape_keys.key_blocks["mouthFrownLeft"]
    for frame, expected in ((1, 0), (48, 0.8), (118, 0)):
        scene.frame_set(frame)
        assert frown.value == pytest.approx(expected, abs=0.03)


@pytest.mark.slow
@needs_espeak
def test_each_agent_has_a_voice_and_without_espeak_is_silent(scene, ada, monkeypatch):
    others = [api.add_agent(name, (0, 0, 0)) for name in ("Bo", "Cy")]
    heard = {api.line_of(each, "Hello.").audio.samples.tobytes() for each in (ada, *others)}
    assert len(heard) == 3
    bpy.data.batch_remove(others)
    usual = api.line_of(ada, SPEECH).seconds
    api.set_voice(ada, speed=1.5)
    assert api.line_of(ada, SPEECH).seconds == pytest.approx(usual / 1.5, rel=0.15)
    api.set_voice(ada, language="German")
    assert ada.ivihumans_speech.language == "de"
    with pytest.raises(api.AuthoringError, match="no language '--help'"):
        api.set_voice(ada, language="--help")

    assert api.line_of(ada, "美術館へようこそ").audio is None

    monkeypatch.setattr(espeak, "program", lambda: None)
    assert api.add_line(ada, "Hallo, schöne Welt.", 0).audio is None
    api.add_line(ada, "Noch einmal, und diesmal viel länger.", 0.5)
    with pytest.warns(UserWarning, match="cut off|take ends|not installed") as notes:
        bake_standing([ada], 2)
    assert len(notes) == 2
    assert not strips(scene) and scene[SUBTITLES][0]["text"] == "Hallo, schöne"


def test_a_wav_reads_the_same_without_the_aud_module(tone, monkeypatch):
    usual = read_recording(str(tone))
    monkeypatch.setattr(sounds, "has_aud", lambda: False)
    plain = read_recording(str(shutil.copy(tone, tone.with_name("copy.wav"))))
    assert plain.rate == 44100 and plain.samples == pytest.approx(usual.samples, abs=1e-4)


def test_bad_lines_are_refused_by_name_and_nothing_is_stored(ada, tmp_path):
    (tmp_path / "notes.wav").write_text("no sound at all")
    write_wav(tmp_path / "long.wav", Audio(np.zeros((8000 * 200, 1)), 8000))
    for text, sound, message in [
        ("Hi", tmp_path / "gone.wav", "no recording"),
        ("Hi", tmp_path / "notes.wav", "no sound that .*Blender can read"),
        ("Hi", tmp_path / "long.wav", "over 180 s"),
        ("Hi " * 1000, None, "over 2000 characters"),
        (None, None, "must be text"),
    ]:
        with pytest.raises(api.AuthoringError, match=f"Agent 'Ada'.*{message}"):
            api.add_line(ada, text, 0, sound)
    assert not ada.ivihumans_speech.lines and not bpy.data.sounds


@pytest.mark.slow
@needs_sound
def test_baking_again_replaces_the_bake_s_strips_and_spares_the_author_s(scene, ada, tone):
    music = strips_of(scene.sequence_editor_create()).new_sound("Music", str(tone), 1, 1).sound
    music.pack()
    for _ in range(2):
        bake_cues(ada, 2, Cue(SAY.gesture, 0.5, 0.5, name="Ah", sound=music.name))
        assert len(strips(scene)) == len(bpy.data.sounds) == 2
    api.clear_bake()
    assert [strip.name for strip in strips(scene)] == ["Music"] and SUBTITLES not in scene
    assert list(bpy.data.sounds) == [music]


@pytest.mark.slow
@needs_sound
def test_the_movie_has_the_sound_on_time_and_the_subtitles_as_text(scene, ada, tone, tmp_path):
    """The Blender that renders has no add-on, and the recording is gone by then."""
    scene.render.fps, scene.frame_start = 10, 101
    text = r"<i>Ah</i> {\an8} --> é"
    api.add_line(ada, text + " :)", 0.63, tone)
    bake_standing([ada], 2)
    tone.unlink()
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.location.z = -5
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    api.show_subtitles()
    movie = api.render(tmp_path / "film.mp4", size=(320, 180), frames=(104, 113))

    audio = read_recording(str(movie))
    loud = np.flatnonzero(np.abs(audio.samples[:, 0]) > 0.1) / audio.rate
    assert loud[[0, -1]] == pytest.approx([0.33, 0.83], abs=0.03)
    number, times, row = movie.with_suffix(".srt").read_text("utf-8").strip().splitlines()
    assert (number, times[:10], times[-12:]) == ("1", "00:00:00,3", "00:00:01,000")
    assert row.replace("\u2060", "") == text
    if not shutil.which("ffmpeg"):
        pytest.skip("install ffmpeg to look at the movie")

    def decoded(*arguments):
        return subprocess.check_output(["ffmpeg", "-v", "error", "-i", *arguments, "-"])

    styled = decoded(movie.with_suffix(".srt"), "-f", "ass").decode().replace("\u2060", "")
    assert "<i>Ah</i>" in styled and "an8}" in styled
    frames = np.frombuffer(decoded(movie, "-f", "rawvideo", "-pix_fmt", "gray"), np.uint8)
    lettered = frames.reshape(-1, 180, 320)[:, 150:].max(axis=(1, 2)) > 128
    assert lettered.tolist() == [False] * 4 + [True] * 6
