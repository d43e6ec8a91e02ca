"""With two of Piper's real voices, and no espeak-ng."""

import shutil

import bpy
import numpy as np
import pytest
from commands import wait_for
from ivihumans import api
from ivihumans.ivihumans_addon.blender.pipeline.agents.roster import members
from ivihumans.ivihumans_addon.blender.pipeline.speech import lines
from ivihumans.ivihumans_addon.blender.pipeline.speech.models import installed_models
from ivihumans.ivihumans_addon.core.actions.verbs.say import VERB as SAY
from ivihumans.ivihumans_addon.core.motion.cues import Cue
from ivihumans.ivihumans_addon.core.motion.speech import espeak, piper
from ivihumans.ivihumans_addon.core.motion.speech.phones import BILABIALS, Phone
from ivihumans.ivihumans_addon.core.packs.downloading import Unreachable
from lip_reading import OPEN, SHUT, bake_standing, face_of, lip_gaps
from voices import phones_right, store_with

pytestmark = pytest.mark.slow

WOMAN, MAN = "en_US-ljspeech-medium", "en_US-john-medium"
TEXT = "Bob's sister, who is 21, bought some fish. Pam saw it!"


@pytest.fixture
def ada(scene, monkeypatch):
    if not piper.is_available():
        pytest.skip("install piper-tts and onnxruntime")
    try:
        folder = store_with(WOMAN, MAN) / "piper"
    except Unreachable as error:
        pytest.skip(str(error))
    found = [folder / MAN, folder / WOMAN]
    monkeypatch.setattr(f"{installed_models.__module__}.installed_folders", lambda _: found)
    monkeypatch.setattr(espeak, "program", lambda: None)
    return api.add_agent("Ada", (0, 0, 0))


def pitch_of(line):
    """Hz, by the cepstrum of the loud parts."""
    samples, rate = line.audio.samples[:, 0], line.audio.rate
    pieces = np.lib.stride_tricks.sliding_window_view(samples, 1024)[::256]
    pieces = pieces[pieces.std(axis=1) > samples.std()] * np.hanning(1024)
    cepstra = np.fft.irfft(np.log(np.abs(np.fft.rfft(pieces)) + 1e-2))
    return rate / np.median(45 + cepstra[:, 45:330].argmax(axis=1))


def test_the_lips_are_timed_as_the_line_sounds(scene, ada):
    line = api.add_line(ada, TEXT, 0)
    assert np.mean(phones_right(line)) > 0.8 > 0.6 > np.mean(phones_right(line, 0.1))
    assert [word.text for word in line.words] == TEXT.split()
    for number, first in ((0, Phone.P), (1, Phone.S), (4, Phone.T), (7, Phone.F), (8, Phone.P)):
        assert line.phones[np.searchsorted(line.edges, line.words[number].start)] == first
    bake_standing([ada], line.seconds + 0.2)
    times, gaps = lip_gaps(face_of(ada), line.seconds)
    at_middles = np.interp((line.edges[:-1] + line.edges[1:]) / 2, times, gaps)
    assert np.median(at_middles[np.isin(line.phones, list(BILABIALS))]) < SHUT
    assert np.median(at_middles[np.isin(line.phones, [Phone.A, Phone.O])]) > OPEN


def test_the_voice_suits_the_person_and_heeds_the_settings(ada):
    def said(**look):
        api.set_look(ada, **look)
        return api.line_of(ada, "How are you all?")

    man, child, woman = (
        said(body=body, age=age)
        for body, age in (("MASCULINE", 40), ("MASCULINE", 6), ("FEMININE", 40))
    )
    assert pitch_of(man) < 150 < pitch_of(woman) < pitch_of(child) / 1.1
    api.set_voice(ada, pitch=-0.75)
    assert pitch_of(said()) == pytest.approx(pitch_of(woman) * 2 ** (-3 / 12), rel=0.07)
    assert said().seconds == pytest.approx(woman.seconds, abs=0.02)
    api.set_voice(ada, pitch=0, speed=1.5, model=MAN)
    assert pitch_of(said()) < 150 and said().seconds < man.seconds / 1.3
    ada.ivihumans_speech.model = "fr_FR-gone-low"
    with pytest.raises(api.AuthoringError, match=r"Ada.*'fr_FR-gone-low' is not installed"):
        said()


def test_an_unknown_voice_s_sex_is_heard(ada, monkeypatch):
    monkeypatch.setattr(piper, "FEMININE", {})
    assert [piper.is_feminine.__wrapped__(each, 0) for each in installed_models()] == [False, True]


def test_a_line_is_the_same_whatever_was_said_before(ada):
    """Or else a take would be out of date each time that its file is opened."""
    voice = piper.Voice(installed_models()[0])
    first = piper.say("Yes, please.", voice)
    piper._proposed.cache_clear()
    second = piper.say("Yes, please.", voice)
    assert np.array_equal(first.edges, second.edges)
    assert np.array_equal(first.audio.samples, second.audio.samples)


def test_odd_texts_are_only_text(ada):
    for text in ("[[h@l'oU]] <b>", "$ ^ _ ...", "-", "a\0b\ud800 café 😀", "x" * 600, "1 " * 300):
        line = api.line_of(ada, text)
        assert (np.diff(line.edges) >= 0).all() and line.edges[-1] == line.seconds
        assert all(0 <= word.start <= word.end <= line.seconds for word in line.words)
    assert api.line_of(ada, "Привет").audio is None
    api.set_voice(ada, language="de")
    assert api.line_of(ada, "Hallo").audio is None


def test_members_of_a_crowd_have_their_own_voices_and_keep_to_the_time(scene, ada):
    crowd = api.add_crowd("Class", [(x, 3, 0) for x in range(6)])
    allowed, cue = api.line_of(crowd, "Hello!").seconds, Cue(SAY.gesture, 0, 9, name="Hello!")
    said = [lines.lines_of(each, [cue])[cue] for each in members(scene) if each.source == crowd]
    assert len({round(pitch_of(each)) for each in said}) >= 4
    assert max(each.seconds for each in said) < allowed + 0.06


def test_a_folder_s_voices_are_installed_and_a_damaged_one_is_named(scene, tmp_path, monkeypatch):
    if not piper.is_available():
        pytest.skip("install piper-tts and onnxruntime")
    monkeypatch.setenv("IVIHUMANS_PACKS", str(tmp_path / "store"))
    with pytest.raises(RuntimeError, match="has no Piper voice"):
        bpy.ops.ivihumans.install_voices(directory=str(tmp_path))
    (folder := tmp_path / "en" / "mine").mkdir(parents=True)
    source = store_with(MAN) / "piper" / MAN / f"{MAN}.onnx"
    shutil.copy(f"{source}.json", folder / "cut.onnx.json")
    (folder / "cut.onnx").write_bytes(source.read_bytes()[:100_000])
    bpy.ops.ivihumans.install_voices(directory=str(tmp_path))
    wait_for(lambda: api.packs("voices"))
    with pytest.raises(api.AuthoringError, match="The voice 'cut' is damaged"):
        api.line_of(api.add_agent("Ada", (0, 0, 0)), "Hello")
