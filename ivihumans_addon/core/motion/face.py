"""Blinks, expressions and speech, as weights of ARKit's shape keys."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..random_streams import random_stream
from .path import RUN_UP
from .signals import ease, window
from .speech.beats import beat_times
from .speech.lips import lip_weights
from .speech.utterance import Utterance
from .style import Mood, Style


def _both(**weights: float) -> dict[str, float]:
    return {name + side: weight for name, weight in weights.items() for side in ("Left", "Right")}


EXPRESSIONS: dict[str, dict[str, float]] = {
    "SMILE": _both(mouthSmile=0.8, cheekSquint=0.4, eyeSquint=0.25),
    "LAUGH": _both(mouthSmile=1.0, cheekSquint=0.7, eyeSquint=0.55) | {"jawOpen": 0.35},
    "SAD": _both(mouthFrown=0.8, eyeSquint=0.2) | {"browInnerUp": 0.9, "mouthShrugLower": 0.4},
    "ANGRY": _both(browDown=1.0, noseSneer=0.4, eyeSquint=0.45, mouthPress=0.6, mouthFrown=0.35),
    "SURPRISED": _both(eyeWide=0.9, browOuterUp=0.9) | {"browInnerUp": 0.9, "jawOpen": 0.45},
    "AFRAID": _both(eyeWide=1.0, mouthStretch=0.7, browDown=0.25)
    | {"browInnerUp": 1.0, "jawOpen": 0.2},
    "DISGUSTED": _both(noseSneer=0.9, mouthUpperUp=0.6, browDown=0.55, eyeSquint=0.5),
    "PUZZLED": {"browDownLeft": 0.8, "browOuterUpRight": 0.9, "mouthLeft": 0.3},
    "WINK": {"mouthSmileLeft": 0.9, "mouthSmileRight": 0.45, "cheekSquintLeft": 0.6},
    "NEUTRAL": {},
}
_MOODS = {
    Mood.CHEERFUL: ("SMILE", 0.55),
    Mood.CONFIDENT: ("SMILE", 0.2),
    Mood.RELAXED: ("SMILE", 0.15),
    Mood.TIRED: ("SAD", 0.2),
    Mood.SAD: ("SAD", 0.6),
    Mood.NERVOUS: ("AFRAID", 0.25),
    Mood.ANGRY: ("ANGRY", 0.65),
}
# What is left of an expression's hold on the mouth while it speaks. Other shapes keep all of it.
_WHILE_SPEAKING = {"jawOpen": 0.0, "mouthShrugLower": 0.3} | _both(
    mouthSmile=0.6, mouthUpperUp=0.2, mouthStretch=0.3, mouthPress=0.3
)
_WINK = 0.65  # seconds
_CLOSING, _SHUT, _OPENING = 0.07, 0.05, 0.14  # seconds of a blink


class FaceLayer(NamedTuple):
    rows: slice
    shapes: Mapping[str, Array]  # (r,) weights, which add to those of other layers


def expression(
    name: str, times: Array, start: float, end: float, weight: float
) -> dict[str, Array]:
    shown = weight * window(times, start, end, 0.3)
    shapes = {shape: amount * shown for shape, amount in EXPRESSIONS[name].items()}
    if name == "WINK":
        shuts = max(end - 2 * _WINK, start)
        shapes["eyeBlinkLeft"] = weight * window(times, shuts, shuts + _WINK, 0.15)
    return shapes


def face_weights(
    times: Array,
    blink: Array,
    eyes: Array,
    layers: Iterable[FaceLayer],
    eye_bones: bool,
    speech: Sequence[Utterance],
    style: Style,
) -> dict[str, Array]:
    """(n,) weights by name, from (n,) how shut the eyes are and their (n, 3) angles."""
    weights: dict[str, Array] = defaultdict(lambda: np.zeros(len(times)))
    smileys = [
        FaceLayer(slice(None), expression(name, times, start, end, 1.0))
        for utterance in speech
        for name, start, end in utterance.expressions()
    ]
    for rows, shapes in (*layers, *smileys):
        for name, weight in shapes.items():
            weights[name][rows] += weight
    if style.mood in _MOODS:  # It gives way to any expression.
        name, weight = _MOODS[style.mood]
        free = ease(np.max([0 * times, *weights.values()], axis=0), 0.6, 0)
        for shape, amount in EXPRESSIONS[name].items():
            weights[shape] += style.mood_strength * weight * amount * free
    if speech:
        _speak(weights, times, speech)
    down, left = eyes[:, 0] / 0.6, eyes[:, 2] / 0.6
    # The lids follow eyes that look down. A face's own look shapes do that for themselves.
    lids = blink + (1 - blink) * 0.3 * ease(down, 0.3, 1) * eye_bones
    for side, inwards in (("Left", -left), ("Right", left)):
        for name in {f"eyeWide{side}", f"eyeSquint{side}"} & weights.keys():
            weights[name] *= 1 - blink
        weights[f"eyeBlink{side}"] = np.maximum(weights[f"eyeBlink{side}"], lids)
        if not eye_bones:
            for name, amount in (("Down", down), ("Up", -down), ("In", inwards), ("Out", -inwards)):
                weights[f"eyeLook{name}{side}"] = amount
    return {name: np.clip(weight, 0, 1) for name, weight in weights.items()}


def _speak(weights: dict[str, Array], times: Array, speech: Sequence[Utterance]) -> None:
    """Add the lips, and a lift of the brows on every third beat."""
    speaking = np.zeros(len(times))
    for each in speech:
        if words := each.line.words:
            end = min(each.start + words[-1].end, each.end)
            speaking += window(times, each.start + words[0].start - 0.25, end + 0.25, 0.25)
    for name in _WHILE_SPEAKING.keys() & weights.keys():
        weights[name] *= 1 - np.minimum(speaking, 1) * (1 - _WHILE_SPEAKING[name])
    for each in speech:
        rows = slice(*np.searchsorted(times, [each.start - 0.1, each.end + 0.1]))
        going_on = ease(times[rows], each.end + 0.08, each.end - 0.02)
        for name, weight in lip_weights(each.line, times[rows] - each.start).items():
            weights[name][rows] += weight * going_on
    for beat in (beat for each in speech for beat in beat_times(each)[::3] if beat < each.end):
        for name in ("browInnerUp", "browOuterUpLeft", "browOuterUpRight"):
            weights[name] += 0.25 * window(times, beat - 0.25, beat + 0.55, 0.25)


def blinks(times: Array, sight: Array, ids: Array) -> Array:
    """(n, a) 1 with the eyes shut. People blink every few seconds, and as the gaze leaps."""
    swift = np.abs(np.gradient(sight, times[1] - times[0], axis=0)).max(axis=-1) > 5.0
    swift[1:] &= ~swift[:-1]
    began = np.full(swift.shape, -1e6)
    for agent, seed in enumerate(ids.tolist()):
        gaps = random_stream(seed, "blinks").uniform(2.0, 6.0, int(max(times[-1], 0)) // 2 + 3)
        starts = [-1e6]
        for start in sorted(
            [*(np.cumsum(gaps) - RUN_UP).tolist(), *times[swift[:, agent]].tolist()]
        ):
            if start - starts[-1] > 1.0:
                starts.append(start)
        began[:, agent] = np.array(starts)[np.searchsorted(starts, times) - 1]
    since = times[:, None] - began
    return ease(since, 0, _CLOSING) * ease(since - _CLOSING - _SHUT, _OPENING, 0)
