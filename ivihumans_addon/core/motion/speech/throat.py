"""The kind of voice that suits a person, and which of the installed neural voices gives it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...random_streams import random_stream
from .piper import Model, Voice, is_feminine

_OTHER_SEX = 4.0  # semitones, where there is no voice of one's own
_TRIED = 8  # speakers of a model that has many


class Throat(NamedTuple):
    feminine: bool  # as a child's is too
    semitones: float  # from an adult's usual
    pace: float
    key: int  # picks among the voices that suit


def throat_of(agent_id: int, feminine: bool, age: float) -> Throat:
    random = random_stream(agent_id, "throat")
    child = age < (16 if feminine else 13)
    young = float(np.interp(age, (4, 12, 16), (5.5, 2.5, 1))) * child
    # In steps, so that a large crowd's line is made only some dozens of times.
    semitones = round(2 * (young + random.uniform(-1.7, 1.7) * (0.5 if child else 1))) / 2
    pace = (0.9 if age >= 70 else 1.0) * (1 + 0.03 * random.integers(-1, 2))
    return Throat(feminine or child, semitones, float(pace), int(random.integers(2**30)))


def suited(models: Sequence[Model], throat: Throat) -> Voice:
    """From one or more."""
    speakers = [
        (model, (throat.key + offset) % model.config.speakers)
        for offset in range(_TRIED)
        for model in models
        if offset < model.config.speakers
    ]
    for first in range(0, len(speakers), len(models)):
        if fit := [
            s for s in speakers[first:][: len(models)] if is_feminine(*s) == throat.feminine
        ]:
            return Voice(*fit[throat.key % len(fit)], throat.semitones, throat.pace)
    shift = _OTHER_SEX if throat.feminine else -_OTHER_SEX
    return Voice(*speakers[throat.key % len(speakers)], throat.semitones + shift, throat.pace)
