"""How well the neural voices are understood, and how well their phones' times fit their sound.

It downloads the voices. Whisper runs in the Python named by WHISPER_PYTHON, which has torch and
transformers, and is never given the text.
"""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from ivihumans import api
from ivihumans.ivihumans_addon.core.motion.speech import espeak
from ivihumans.ivihumans_addon.core.motion.speech.line import SpokenLine, heard_line
from sets import fresh_scene
from voices import LINES, phones_right, store_with

from .figure import Figure, under

LATE = 0.1  # seconds
RATE = 16_000  # Whisper's


def _said(**look: object) -> list[SpokenLine]:
    """Each line by another person, in the voice that they are given."""
    fresh_scene()
    agents = [api.add_agent(f"Person {n}", (n, 0, 0)) for n in range(len(LINES))]
    for agent in agents if look else ():
        api.set_look(agent, **look)
    return [api.line_of(agent, text) for agent, text in zip(agents, LINES, strict=True)]


def _word_errors(lines: Sequence[SpokenLine], python: str) -> float:
    """Percent: the words that are changed, dropped or added."""
    sounds = [
        np.fft.irfft(np.fft.rfft(each.audio.samples[:, 0]), round(each.seconds * RATE))
        for each in lines
    ]
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "lines.npz"), *sounds)
        answer = subprocess.check_output(
            [python, "-P", Path(__file__).with_name("_whisper.py"), path]
        )
    errors = total = 0
    for line, heard in zip(lines, json.loads(answer.splitlines()[-1]), strict=True):
        meant, found = (re.findall(r"[\w']+", text.lower()) for text in (line.text, heard))
        row = list(range(len(found) + 1))
        for count, word in enumerate(meant, 1):
            before, row = row, [count]
            for at, other in enumerate(found):
                row.append(min(before[at] + (word != other), before[at + 1] + 1, row[at] + 1))
        errors, total = errors + row[-1], total + len(meant)
    return 100 * errors / total


def _right(lines: Sequence[SpokenLine], late: float = 0.0) -> float:
    return 100 * float(np.concatenate([phones_right(each, late) for each in lines]).mean())


def run() -> Iterator[Figure]:
    with patch.dict(os.environ, IVIHUMANS_PACKS=str(store_with())):
        adults, began = _said(), time.process_time()
        seconds = sum(each.audio.seconds for each in adults)
        yield Figure("CPU seconds for a second of speech", (time.process_time() - began) / seconds)
        children = _said(age=8)
    fit = "Hisses, vowels and closures that the sound has at their time"
    yield Figure(f"{fit}: by the model's lengths", _right(adults), "%")
    aligned = [heard_line(each.text, each.audio) for each in adults]
    yield Figure(f"{fit}: aligned as a recording is", _right(aligned), "%")
    yield Figure(f"{fit}: control, {LATE} s late", _right(adults, LATE), "%")
    if python := os.environ.get("WHISPER_PYTHON"):
        name = f"Whisper's word errors in {len(LINES)} lines"
        yield under(f"{name}: neural voices", _word_errors(adults, python), "%", 10)
        yield under(f"{name}: neural voices of children", _word_errors(children, python), "%", 10)
        if espeak.program():
            yield Figure(f"{name}: espeak-ng", _word_errors(_said(), python), "%")
