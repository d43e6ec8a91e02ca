import shutil
import wave

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.motion.cues import SPEECH, Cue
from ivihumans.ivihumans_addon.core.motion.speech import espeak
from ivihumans.ivihumans_addon.core.motion.speech.line import Audio, heard_line, silent_line
from ivihumans.ivihumans_addon.core.motion.speech.lips import lip_weights
from ivihumans.ivihumans_addon.core.motion.speech.phones import BILABIALS, from_spelling
from ivihumans.ivihumans_addon.core.motion.speech.subtitles import subtitles_of
from ivihumans.ivihumans_addon.core.motion.speech.utterance import Utterance, utterances
from ivihumans.ivihumans_addon.core.motion.speech.wording import shown, smileys_in

VOICE = espeak.Voice("", "m3")
needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="install espeak-ng")


def said(text, start=0.0):
    line = silent_line(text)
    return Utterance(line, start, start + line.seconds)


@pytest.mark.parametrize(
    ("text", "expressions", "rest"),
    [
        ("Hello:) there :-(", ["SMILE", "SAD"], "Hello there"),
        ("No >:( way ;).", ["ANGRY", "WINK"], "No way."),
        ("Ha 😂 :D", ["LAUGH", "LAUGH"], "Ha"),
        ("你好:)", ["SMILE"], "你好"),
        ("At http://a.b or C:/x, Note:Dogs (3:0) Vase:(1920)", [], None),
        ("one\r\n\ttwo\x00", [], "one two"),
    ],
)
def test_smileys_are_found_and_left_out_of_what_is_shown(text, expressions, rest):
    assert [name for _, name in smileys_in(text)] == expressions
    assert shown(text) == (rest or text)


@pytest.mark.parametrize(
    ("word", "closures"),
    {
        "mama": 2,
        "lamb": 1,
        "photo": 0,
        "мама": 2,
        "μπαμπά": 4,
        "باب": 2,
        "मामा": 2,
        "ママ": 2,
    }.items(),
)
def test_the_lips_close_on_the_same_sounds_in_any_script(word, closures):
    assert sum(phone in BILABIALS for phone in from_spelling(word)) == closures


@pytest.mark.parametrize(
    "text",
    [
        "Welcome to the museum of art.",
        "Добро пожаловать в музей.",
        "欢迎来到美术博物馆。",
        "ようこそ、びじゅつかんへ。",
        "مرحبا بكم في المتحف",
        "संग्रहालय में आपका स्वागत है",
        "박물관에 오신 것을 환영합니다",
    ],
)
def test_a_silent_line_takes_about_as_long_as_saying_it(text):
    line = silent_line(text)
    assert 1.3 < line.seconds < 3.5
    assert all(text[word.first : word.last] == word.text for word in line.words)
    assert np.all(np.diff([time for word in line.words for time in (word.start, word.end)]) >= 0)
    assert line.time_at(line.words[2].first) == line.words[2].start
    assert silent_line(text, speed=2).seconds == pytest.approx(line.seconds / 2)


@needs_espeak
def test_words_are_found_where_they_were_put_in_a_noisy_recording():
    words, random = ["purple", "lamps", "shine", "above", "the", "marble"], np.random.default_rng(0)
    pieces, starts = [], []
    for word in words:
        audio = espeak.say(word, VOICE)
        loud = np.flatnonzero(np.abs(audio.samples[:, 0]) > 0.01)
        pieces.append(np.zeros(random.integers(audio.rate // 2)))
        starts.append(sum(map(len, pieces)) / audio.rate)
        pieces.append(audio.samples[loud[0] : loud[-1], 0])
    samples = np.concatenate(pieces)
    samples = 0.05 * (samples + random.normal(0, 0.003, len(samples))) + 0.01
    line = heard_line(" ".join(words), Audio(samples[:, None], audio.rate))
    assert np.abs([word.start for word in line.words] - np.array(starts)).max() < 0.1


def test_the_lips_follow_the_audio_when_the_text_is_not_what_is_said(test_data):
    with wave.open(str(test_data / "speech" / "arctic_a0009.wav")) as file:
        rate, samples = file.getframerate(), np.frombuffer(file.readframes(10**6), "<i2") / 2**15
    audio = Audio(np.pad(samples, rate)[:, None], rate)
    times = np.arange(0, audio.seconds, 0.01)
    for text in ("", "Oh.", "a very long translation " * 20):
        line = heard_line(text, audio)
        jaw = lip_weights(line, times)["jawOpen"]
        assert jaw[(times < 1) | (times > 4.1)].max() < 0.01 and jaw.max() > 0.3
        assert all(1 < word.start <= word.end < 4.1 for word in line.words)


def test_a_silent_recording_moves_no_lips():
    line = heard_line("Hello there", Audio(np.zeros((8000, 1)), 8000))
    assert lip_weights(line, np.linspace(0, 1, 50))["jawOpen"].max() == 0


@needs_espeak
def test_espeak_reads_options_and_markup_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in ("-w made.wav", "--version", "$(touch made) `touch made`; touch made"):
        assert espeak.say(text, VOICE).seconds > 0.5
    assert not list(tmp_path.iterdir())

    def seconds(text):
        return espeak.say(text, VOICE).seconds

    assert seconds("[[h@l'oU]]") == seconds("((h@l'oU))")
    assert seconds("\x01400S one two") == seconds("400S one two")
    assert seconds('a <break time="20s"/> b') < 6


def test_a_smiley_colours_its_own_sentence():
    utterance = said("It was lost for years and years. :( Then, one fine day, we found it! :)", 10)
    words = utterance.line.words
    sad, glad = utterance.expressions()
    assert (sad.name, glad.name) == ("SAD", "SMILE")
    assert sad.start < 10 + words[0].start and sad.end > 10 + words[6].end
    assert 10 + words[6].end <= glad.start < 10 + words[7].start and sad.end < glad.start + 0.31
    assert [cue.name for cue in said(":O").expressions()] == ["SURPRISED"]


def test_a_line_cuts_off_the_one_before_and_chatter_waits():
    first, second = (Cue(SPEECH, start, 9, name="One, two, three, four.") for start in (0, 1))
    spans = [(u.start, u.end) for u in utterances([first, Cue(SPEECH, 1.5, 8), second], {}, 1)]
    ends = 1 + silent_line(second.name).seconds
    assert spans == [(0, 1), (1, ends), (ends, 9.5)]


def test_subtitles_are_short_keep_every_word_and_never_overlap():
    text = "This vase, which was made in the mountains, is older than the town itself. :) " * 3
    subtitles = subtitles_of([said(text), said("Is it?", 2.0)])
    assert all(a.end <= b.start for a, b in zip(subtitles, subtitles[1:], strict=False))  # noqa: RUF007
    assert all(len(row) <= 42 for each in subtitles for row in each.text.splitlines())
    assert any("Is it?" in each.text and "vase" in each.text for each in subtitles)
    alone = subtitles_of([said(text)])
    assert len(alone) == 3 and shown(" ".join(each.text for each in alone)) == shown(text)
