"""Piper's voices: where their makers offer them, and what makes up one."""

import json
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from ..problems import AuthoringError
from .archive import Archive
from .pack import UNSTATED, Contents, Kind, Pack

_HOME = "https://huggingface.co/rhasspy/piper-voices/resolve/main"
_LIBRIVOX = "Bryce Beattie, from LibriVox recordings"
# Each model card gives its recordings as public domain, and none of these is tuned from a voice
# with other terms, as many of Piper's are.
_OFFERED = (
    ("en_US-ljspeech-medium", "LJ", True, 63.5e6, "Bryce Beattie, from the LJ Speech Dataset"),
    ("en_US-john-medium", "John", False, 63.5e6, _LIBRIVOX),
    ("en_US-norman-medium", "Norman", False, 63.5e6, _LIBRIVOX),
    ("en_GB-cori-high", "Cori", True, 114.2e6, _LIBRIVOX),
)
FEMININE = {name: feminine for name, _, feminine, *_ in _OFFERED}


class Config(NamedTuple):
    """What a voice's .onnx.json says."""

    language: str  # such as "en-gb"
    accent: str  # the espeak-ng voice by which it pronounces
    rate: int  # samples a second
    hop: int  # samples in the unit of its lengths
    speakers: int
    scales: tuple[float, float, float]  # of the timbre's noise, the lengths, and their noise
    ids: dict[str, int]  # by symbol


def config_of(text: str) -> Config:
    try:
        data = json.loads(text)
        if data.get("phoneme_type", "espeak") != "espeak" or data.get("vowel_clusters"):
            raise NotImplementedError
        accent, usual = str(data["espeak"]["voice"]), data.get("inference", {})
        scales = (("noise_scale", 0.667), ("length_scale", 1), ("noise_w", 0.8))
        noise, length, rhythm = (float(usual.get(*each)) for each in scales)
        config = Config(
            data.get("language", {}).get("code", accent).lower().replace("_", "-"),
            accent,
            int(data["audio"]["sample_rate"]),
            int(data.get("hop_length", 256)),
            int(data.get("num_speakers", 1)),
            (noise, length, rhythm),
            {symbol: int(ids[0]) for symbol, ids in data["phoneme_id_map"].items()},
        )
        sane = 8000 <= config.rate <= 96000 and 0 < config.hop <= 4096 and config.speakers > 0
        if not (sane and 0.1 < length < 5 and 0 <= rhythm < 3 and config.ids.keys() >= {*"^$_"}):
            raise ValueError
    except NotImplementedError:
        raise AuthoringError("does not use espeak-ng's phonemes, as it must") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError):
        raise AuthoringError("has a damaged .onnx.json") from None
    return config


def _offer(name: str, title: str, feminine: bool, size: float, credit: str) -> Pack:
    address = f"{_HOME}/en/{name.replace('-', '/')}/{name}.onnx"
    title += f" ({'woman' if feminine else 'man'}, {'UK' if 'GB' in name else 'US'} English)"
    return Pack(name, title, int(size), "public domain", credit, (address,), beside=(".json",))


def _contents(archive: Archive) -> Contents:
    models = [name for name in archive.sizes if name.endswith(".onnx")]
    if len(models) != 1:
        raise archive.refusal("holds several voices. Unpack it" if models else "is no Piper voice")
    path = PurePosixPath(model := models[0])
    name, card = re.sub(r"[^\w-]+", "_", path.stem)[:60], str(path.with_name("MODEL_CARD"))
    archive.check_name(name)
    if f"{model}.json" not in archive.sizes:
        raise archive.refusal(f"needs '{path.name}.json' beside it")
    try:
        config_of(archive.start_of(f"{model}.json", 5_000_000))
    except AuthoringError as error:
        raise archive.refusal(str(error)) from error
    if not archive.start_of(model, 1).startswith("\x08"):  # ONNX's first field
        raise archive.refusal("is no ONNX model. Download the file itself, and not its page")
    files = {f"{name}.onnx": model, f"{name}.onnx.json": f"{model}.json"}
    pack = next((each for each in PIPER.offered if each.name == name), Pack(name, name, 0))
    text = archive.start_of(card, 5000) if card in archive.sizes else ""
    # Voices may share a folder with the card of only one.
    if (whose := re.match(r"# Model card for (\w+)", text)) and whose[1].lower() in name.lower():
        files["MODEL_CARD"] = card
        if not pack.addresses:
            pack = replace(pack, licence=_entry(text, "License"), credit=_entry(text, "URL"))
    return replace(pack, size=sum(archive.sizes[each] for each in files.values())), files


def _entry(card: str, key: str) -> str:
    found = re.search(rf"^\* {key}: *([^\0\r\n]+)", card, re.MULTILINE)
    return found[1][:200] if found else UNSTATED


PIPER = Kind(
    "piper",
    tuple(_offer(*each) for each in _OFFERED),
    _contents,
    noun="voices",
    about="Natural English voices for Piper, which speaks on this computer.",
    terms="Their recordings are in the public domain, so they may be used commercially.",
    installed="Installed. Simulate and bake again to hear them",
    loose=".onnx",
)
