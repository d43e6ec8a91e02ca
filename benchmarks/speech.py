"""How well baked lips agree with the phone timings of a recorded sentence.

The product is given the audio and, in some runs, the text. It never sees the timings.
"""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
from footfalls import import_character
from ivihumans import api
from ivihumans.ivihumans_addon.core.motion.speech import espeak
from lip_reading import agreement, bake_standing, face_of, frames_right, labels_in, lip_gaps
from outside_data import DATA
from sets import fresh_scene

from .figure import Figure

SECONDS = 3.1
LATE = 0.2  # seconds


def _gaps(text: str, character: str | None = None) -> tuple[np.ndarray, np.ndarray]:
    fresh_scene()
    rig = import_character(DATA / "characters" / character) if character else None
    agent = api.add_agent("Ada", (0, 0, 0), rig=rig)
    api.set_voice(agent, "SILENT")
    api.add_line(agent, text, 0, DATA / "speech" / "arctic_a0009.wav")
    bake_standing([agent], SECONDS)
    return lip_gaps(face_of(agent), SECONDS)


def run() -> Iterator[Figure]:
    if not DATA.is_dir():
        return
    text = (DATA / "speech" / "arctic_a0009.txt").read_text()
    labels = labels_in(DATA / "speech" / "arctic_a0009_phone.lab")
    times, gaps = _gaps(text)
    runs = {
        "built-in face": (times, gaps),
        "MakeHuman's ARKit shapes": _gaps(text, "makehuman_mixamo.glb"),
        "built-in face, from the audio with no text": _gaps(""),
    }
    with patch.object(espeak, "program", lambda: None):
        runs["built-in face, without espeak-ng"] = _gaps(text)
    runs[f"control: the same lips {LATE} s late"] = times, np.roll(gaps, round(LATE * 24))
    for name, (times, gaps) in runs.items():
        right = np.concatenate(list(agreement(labels, times, gaps).values()))
        phones = f"of {len(right)} silences, p, b and vowels, right within 80 ms"
        yield Figure(f"Lips, {name}: {phones}", 100 * right.mean(), "%")
        frames = "of their frames, right with no tolerance"
        yield Figure(f"Lips, {name}: {frames}", 100 * frames_right(labels, times, gaps), "%")
