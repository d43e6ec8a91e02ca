"""Say a text in one of Piper's neural voices, timed by the lengths that the model gives its sounds.

A line is timed at once, which is cheap. Its samples are made when they are first asked for.
"""

import json
import re
import subprocess
import sys
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, cached_property, lru_cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Array
from ...packs.piper import FEMININE, Config, config_of
from ...problems import AuthoringError
from .espeak import plain
from .line import Audio, SpokenLine, Word
from .onnx_graph import PROPOSED, Rewired, rewired
from .phones import IPA, VOWELS, Phone, symbol_of
from .wording import tokens_in

_MARGIN, _BREATH = 0.08, 0.2  # seconds added at each end of a line, and between its sentences
_ONSET = 0.14  # the most seconds of the first sound after a pause
_LONGEST_SENTENCE = 400  # symbols, since memory grows with them
_STRESSES, _PAUSES = "\u02c8\u02cc", ",.;:!?^$"
_LEVEL, _PEAK = 0.085, 0.7  # the RMS of speech, and the most that it reaches
_DIVIDE = 160.0  # Hz between men's and women's voices
_PATIENCE = 30  # seconds


@dataclass(frozen=True)
class Model:
    path: Path  # of the .onnx
    version: int  # when that was written

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def config(self) -> Config:
        return _config(self)


@dataclass(frozen=True)
class Voice:
    model: Model
    speaker: int = 0
    # Pitch and formants move together, as between a longer and a shorter throat.
    semitones: float = 0.0
    speed: float = 1.0


class _Deferred(Audio):
    def __init__(self, make: Callable[[], Array], rate: int) -> None:
        vars(self).update(_make=make, rate=rate)

    @cached_property
    def samples(self) -> Array:  # pyright: ignore[reportIncompatibleVariableOverride]
        return vars(self)["_make"]()[:, None]


@cache
def is_available() -> bool:
    return all(map(find_spec, ("piper", "onnxruntime")))


def say(text: str, voice: Voice) -> SpokenLine:
    tokens, rate = tokens_in(text), voice.model.config.rate
    sentences, word_of = _pronounced(text, voice.model)
    parts, edges, time = [], [], _MARGIN / voice.speed
    for symbols in sentences:
        proposed = _proposed(voice.model, voice.speaker, symbols)
        ends = np.round(np.cumsum(proposed) * _factor(voice) / voice.speed)
        parts.append((time, symbols, np.diff(ends, prepend=0)))
        # A blank comes before each symbol. The sound of both is found to begin a hop early.
        bounds = np.r_[0, np.maximum(ends[::2] - 1, 0)] * _hop(voice)
        edges.append(time + np.stack([bounds[:-1], bounds[1:]], axis=1))
        time += ends[-1] * _hop(voice) + _BREATH / voice.speed
    seconds = float(time + (_MARGIN - _BREATH) / voice.speed)
    phones, starts, spans = _phones("".join(sentences), np.concatenate(edges), word_of)
    words, last = [], 0.0
    for number, token in enumerate(tokens):
        words.append(Word(*token, *spans.get(number, (last, last))))
        last = words[-1].end
    audio = _Deferred(partial(_sound, voice, parts, seconds), rate)
    return SpokenLine(text, seconds, tuple(words), phones, np.append(starts, seconds), audio)


def babble(line: SpokenLine, voice: Voice) -> Audio:
    """The phones of a line with no text, each at its time."""
    symbols, seconds, stressed = "", [], False
    for phone, length in zip(line.phones, np.diff(line.edges), strict=True):
        own = symbol_of(Phone(phone))
        if phone in VOWELS and not stressed:
            own = _STRESSES[0] + own
        stressed = phone in VOWELS or (stressed and phone != Phone.REST)
        own = own if length < 0.15 or phone != Phone.REST else ", "
        symbols += own
        seconds += [length / len(own) / 2] * 2 * len(own)
    symbols = f"^{symbols[1:].rstrip(', ')}.$"
    seconds = [*seconds, 0.0, 0.0, 0.0][: 2 * len(symbols) - 1]
    lengths = np.diff(np.round(np.cumsum(seconds) / _hop(voice)), prepend=0)
    return Audio(
        _sound(voice, [(0, symbols, lengths)], line.seconds)[:, None], voice.model.config.rate
    )


@lru_cache(256)
def is_feminine(model: Model, speaker: int) -> bool:
    """For a voice that is not one of those on offer, its pitch decides."""
    if model.name in FEMININE:
        return FEMININE[model.name]
    audio = say("Mama, Anna, Lola", Voice(model, speaker)).audio
    assert audio is not None
    size = audio.rate // 20
    pieces = audio.samples[: len(audio.samples) // size * size].reshape(-1, size)
    pieces = pieces[pieces.std(axis=1) >= pieces.std()]
    likeness = np.fft.irfft(np.abs(np.fft.rfft(pieces, 2 * size)) ** 2)
    shortest = audio.rate // 400
    periods = shortest + likeness[:, shortest : audio.rate // 65].argmax(axis=1)
    return bool(audio.rate / np.median(periods) > _DIVIDE)


def _factor(voice: Voice) -> float:
    return 2 ** (voice.semitones / 12)


def _hop(voice: Voice) -> float:
    """Seconds of one, once the sound is shifted."""
    return voice.model.config.hop / voice.model.config.rate / _factor(voice)


@lru_cache(512)
def _pronounced(text: str, model: Model) -> tuple[list[str], Array]:
    """Each sentence's symbols, from ^ to $, and for every symbol the number of its word.

    Words sound otherwise in a sentence than alone, and some join. So both are asked for, and the
    one is matched to the other.
    """
    texts = [plain(each) for each in (text, *(token.text for token in tokens_in(text)))]
    whole, *words = _phonemise(model.config.accent, texts)

    def known(ipa: str) -> str:
        ipa = unicodedata.normalize("NFD", re.sub(r"\(.*?\)", "", ipa))  # a change of language
        return "".join(each for each in ipa if each in model.config.ids and each not in "^$_")

    joined = "".join(known(ipa + mark) + " \n"[ends] for ipa, mark, ends in whole)
    pieces = re.findall(rf"\S.{{0,{_LONGEST_SENTENCE}}}(?:(?<=\S)(?!\S)|\S)", joined) or [" "]
    sentences = [f"^{each}$" for each in pieces]
    alone = [known("".join(ipa for ipa, *_ in clauses)) + " " for clauses in words]
    numbers = np.repeat(np.arange(len(alone)), [len(each) for each in alone])
    said = "".join(sentences)
    word_of = np.zeros(len(said), np.int64)
    for _, a, b, c, d in SequenceMatcher(None, said, "".join(alone), False).get_opcodes():
        places = np.linspace(c, d, b - a, endpoint=False).astype(np.int64)
        word_of[a:b] = numbers[np.minimum(places, len(numbers) - 1)]
    return sentences, word_of


def _phonemise(accent: str, texts: Sequence[str]) -> list[list[tuple[str, str, bool]]]:
    spec = find_spec("piper")
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    try:
        answer = subprocess.run(
            [sys.executable, "-I", "-S", Path(__file__).with_name("phonemiser.py"), folder],
            input=json.dumps([accent, texts]).encode(),
            cwd=folder,
            capture_output=True,
            check=True,
            timeout=_PATIENCE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except (OSError, subprocess.SubprocessError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").splitlines()
        raise AuthoringError(
            f"Piper cannot pronounce '{texts[0][:30]}' ({said[-1] if said else error}). "
            "Reword it, or give it a recording."
        ) from error
    return json.loads(answer.stdout.splitlines()[-1])


def _phones(
    symbols: str, times: Array, word_of: Array
) -> tuple[Array, Array, dict[int, tuple[float, float]]]:
    """The phones, their starts, and each word's span, from the (s, 2) spans of the symbols."""
    phones, starts, words, opening = [Phone.REST], [0.0], [-1], None
    for symbol, (start, end), word in zip(symbols, times.tolist(), word_of.tolist(), strict=True):
        if symbol in IPA or (symbol in _PAUSES and phones[-1] != Phone.REST):
            start = start if opening is None else opening
            # The model counts much of a pause as the start of the sound after it.
            starts.append(max(start, end - _ONSET) if phones[-1] == Phone.REST else start)
            phones.append(IPA.get(symbol, Phone.REST))
            words.append(word if symbol in IPA else -1)
            opening = None
        elif symbol in _STRESSES:  # It comes before its vowel, and is the start of that.
            opening = start if opening is None else opening
        elif symbol == " ":
            opening = (start + end) / 2
    spans: dict[int, tuple[float, float]] = {}
    for word, start, end in zip(words, starts, starts[1:], strict=False):
        spans[word] = spans.get(word, (start,))[0], end
    return np.array(phones), np.array(starts), spans


@lru_cache(2048)
def _proposed(model: Model, speaker: int, symbols: str) -> Array:
    """The hops of each symbol and of each blank between two. With no lengths, no sound is made."""
    silent = np.zeros(2 * len(symbols) - 1)
    return _run(Voice(model, speaker), symbols, silent, PROPOSED).ravel()


def _sound(voice: Voice, parts: Sequence[tuple[float, str, Array]], seconds: float) -> Array:
    """(n,) from each sentence's start, symbols and lengths."""
    rate = voice.model.config.rate
    samples = np.zeros(round(seconds * rate), np.float32)
    for start, symbols, lengths in parts:
        said = _run(voice, symbols, lengths, "output").ravel()
        count = round(len(said) / _factor(voice))
        said = np.fft.irfft(np.fft.rfft(said - said.mean()), count)
        said *= np.minimum(np.minimum(np.arange(count), np.arange(count)[::-1]) / 100, 1)
        room = samples[round(start * rate) :][:count]
        room += said[: len(room)]
    pieces = np.resize(samples, (len(samples) // 1024 + 1, 1024)).std(axis=1)
    level = np.sqrt(np.mean(pieces[pieces >= 0.1 * pieces.max()] ** 2))
    return samples / np.float32(max(level / _LEVEL, np.abs(samples).max() / _PEAK, 0.02))


def _run(voice: Voice, symbols: str, lengths: Array, wanted: str) -> Array:
    """The noise goes by the symbols, so a line is the same whenever it is said."""
    config, (session, ends, channels) = voice.model.config, _session(voice.model)
    ids = np.full(2 * len(symbols) - 1, config.ids["_"], np.int64)
    ids[::2] = [config.ids.get(each, config.ids["_"]) for each in symbols]
    return _feed(session, ends, voice, ids, lengths, channels, wanted)


def _feed(
    session: Any, ends: Rewired, voice: Voice, ids: Array, lengths: Array, width: int, wanted: str
) -> Array:
    random, config = np.random.default_rng(zlib.crc32(ids.tobytes())), voice.model.config
    given = {
        "input": ids[None],
        "input_lengths": np.array([len(ids)], np.int64),
        "scales": np.array(config.scales, np.float32),
        ends.lengths: lengths.astype(np.float32)[None, None],
        ends.rhythm: random.standard_normal((1, 2, len(ids)), np.float32),
        ends.timbre: random.standard_normal((1, width, max(int(lengths.sum()), 1)), np.float32),
    }
    if config.speakers > 1:
        given["sid"] = np.array([voice.speaker], np.int64)
    try:
        return session.run([wanted], given)[0]
    except Exception as error:  # onnxruntime's have no other base
        raise _unusable(voice.model, f"does not fit its .json ({error})") from error


@lru_cache(6)
def _session(model: Model) -> tuple[Any, Rewired, int]:
    """With the names of its ends, and the channels of its noise."""
    try:
        import onnxruntime  # pyright: ignore[reportMissingImports]
    except ImportError as error:
        raise AuthoringError(
            f"Neural voices cannot run here ({error}). Install IViHumans again."
        ) from error
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena, options.log_severity_level = False, 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        ends = rewired(model.path.read_bytes())
        session = onnxruntime.InferenceSession(ends.model, options, ["CPUExecutionProvider"])
    except Exception as error:
        fault = str(error) if isinstance(error, AuthoringError) else f"cannot be loaded ({error})"
        raise _unusable(model, fault) from error
    session._model_bytes, ends = None, ends._replace(model=b"")  # It has its own copy.
    nothing = np.zeros(3, np.int64)
    like = _feed(session, ends, Voice(model), nothing, nothing, 1, ends.like_timbre)
    return session, ends, like.shape[1]


@lru_cache(256)
def _config(model: Model) -> Config:
    try:
        return config_of(Path(f"{model.path}.json").read_text("utf-8-sig", "replace"))
    except OSError as error:
        raise _unusable(model, "has no .onnx.json") from error
    except AuthoringError as error:
        raise _unusable(model, str(error)) from error


def _unusable(model: Model, fault: str) -> AuthoringError:
    return AuthoringError(f"The voice '{model.name}' {fault}. Install it again, or remove it.")
