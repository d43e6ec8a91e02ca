"""Having espeak-ng say a text. The text goes in on standard input, and never as an argument."""

import io
import os
import re
import shutil
import subprocess
import unicodedata
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...problems import AuthoringError
from .line import Audio
from .wording import script_of, shown

# Where installers put it. A Blender started from the desktop may have none of these on its PATH.
_HOMES = ("/opt/homebrew/bin", "/usr/local/bin", r"C:\Program Files\eSpeak NG")
_PATIENCE = 30  # seconds
_WORDS_A_MINUTE, _MIDDLE_PITCH = 160, 50
_LANGUAGE_OF_SCRIPT = {
    "ARABIC": "ar",
    "ARMENIAN": "hy",
    "BENGALI": "bn",
    "CJK": "cmn-latn-pinyin",
    "CYRILLIC": "ru",
    "DEVANAGARI": "hi",
    "ETHIOPIC": "am",
    "GEORGIAN": "ka",
    "GREEK": "el",
    "GUJARATI": "gu",
    "GURMUKHI": "pa",
    "HANGUL": "ko",
    "HEBREW": "he",
    "HIRAGANA": "ja",
    "KANNADA": "kn",
    "MALAYALAM": "ml",
    "MYANMAR": "my",
    "ORIYA": "or",
    "SINHALA": "si",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}


@dataclass(frozen=True)
class Voice:
    language: str  # a key of `languages`, or empty to go by the text's script
    variant: str  # such as "m3" or "f2"
    pitch: float = 0.0  # -1 to 1
    speed: float = 1.0


def program() -> str | None:
    return shutil.which("espeak-ng", path=os.pathsep.join([*os.get_exec_path(), *_HOMES]))


def _run(options: Sequence[str], text: str = "") -> bytes:
    try:
        return subprocess.run(
            [program() or "espeak-ng", "-b", "1", *options],
            input=text.encode(),
            capture_output=True,
            check=True,
            timeout=_PATIENCE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        raise AuthoringError(
            f"espeak-ng failed ({said or error}). Install it again, or make the voice Silent."
        ) from error


@cache
def languages() -> dict[str, str]:
    """The name of each language that it speaks, by its code, such as "de" or "en-us"."""
    rows = [line.split() for line in _run(["--voices"]).decode().splitlines()[1:]]
    names = {row[1].lower(): row[3].replace("_", " ") for row in rows}
    others = {
        code: row[3].split("_(")[0].replace("_", " ")
        for row in rows
        for code in re.findall(r"\((\w\w) \d", " ".join(row[5:]))
    }
    return others | names


def usual_language(text: str) -> str:
    """By its alphabet. It is empty for one that has no language here."""
    script = script_of(text)
    return "en" if script == "LATIN" else _LANGUAGE_OF_SCRIPT.get(script, "")


def _language(voice: Voice, text: str) -> str:
    usual = usual_language(text)
    return voice.language or (usual if usual in languages() else "en")


def can_read(text: str, voice: Voice) -> bool:
    """Whether it would say the words, and not just the names of letters that it does not know."""
    script = script_of(text)
    if any(unicodedata.name(char, "").startswith("CJK") for char in text):
        return _language(voice, text).startswith(("cmn", "yue", "hak", "zh"))
    return bool(voice.language) or script == "LATIN" or _language(voice, text) != "en"


def plain(text: str) -> str:
    """Without what it takes for a command: [[phonemes]] and control codes. Nor pictures."""
    text = shown(text).replace("[", "(").replace("]", ")")
    return "".join(
        char for char in text if char == "°" or unicodedata.category(char) not in ("So", "Cf")
    )


def say(text: str, voice: Voice) -> Audio:
    options = ["-v", f"{_language(voice, text)}+{voice.variant}", "--stdin", "--stdout", "-z"]
    options += ["-s", str(round(_WORDS_A_MINUTE * voice.speed))]
    options += ["-p", str(round(_MIDDLE_PITCH + 40 * voice.pitch))]
    with wave.open(io.BytesIO(_run(options, plain(text) + " \n"))) as file:
        rate, samples = file.getframerate(), np.frombuffer(file.readframes(2**27), "<i2")
    # The margins give the mouth time to open and to close.
    return Audio(np.pad(samples / np.float32(2**15), rate // 12)[:, None], rate)


def pronounce(words: Sequence[str], voice: Voice) -> list[str] | None:
    """Each word in IPA, or None if it does not answer word for word."""
    # It answers each clause with a line, so nothing that ends one may stay inside a word.
    bare = [re.sub(r"[^\w'\u2019%&+=@$.,]|[.,](?!\d)", _spaced, plain(word)) for word in words]
    options = ["-v", _language(voice, " ".join(words)), "-q", "--ipa"]
    answers = _run(options, "".join(f"{word}\n" for word in bare)).decode().splitlines()
    # It notes a change of language as "(en)".
    return [re.sub(r"\(.*?\)", "", ipa) for ipa in answers] if len(answers) == len(words) else None


def _spaced(found: re.Match[str]) -> str:
    """Vowel signs and accents are no letters to a regular expression, but belong to the word."""
    return found[0] if unicodedata.category(found[0]).startswith("M") else " "
