"""Blinks, expressions and speech, as weights of ARKit's shape keys."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ..arrays import Array
from ..random_streams import random_stream
from .cues import Act, Cue
from .signals import ease, spans, window
from .speech.beats import beat_times
from .speech.lips import lip_weights
from .speech.utterance import Utterance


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
# What is left of an expression's hold on the mouth while it speaks. Other shapes keep all of it.
_WHILE_SPEAKING = {"jawOpen": 0.0, "mouthShrugLower": 0.3} | _both(
    mouthSmile=0.6, mouthUpperUp=0.2, mouthStretch=0.3, mouthPress=0.3
)
_WINK = 0.65  # seconds
_CLOSING, _SHUT, _OPENING = 0.07, 0.05, 0.14  # seconds of a blink


def face_weights(
    times: Array,
    sight: Array,
    eyes: Array,
    cues: Iterable[Cue],
    seed: int,
    eye_bones: bool,
    speech: Sequence[Utterance] = (),
) -> dict[str, Array]:
    """(n,) weights by name, from the (n, 2) line of sight and the (n, 3) angles of the eyes."""
    weights: dict[str, Array] = defaultdict(lambda: np.zeros(len(times)))
    wink = np.zeros(len(times))
    for cue in (*cues, *(cue for utterance in speech for cue in utterance.expressions())):
        if cue.act == Act.EXPRESSION:
            shown = cue.weight * window(times, cue.start, cue.end, 0.3)
            for name, weight in EXPRESSIONS[cue.name].items():
                weights[name] += weight * shown
            if cue.name == "WINK":
                shuts = max(cue.end - 2 * _WINK, cue.start)
                wink += cue.weight * window(times, shuts, shuts + _WINK, 0.15)
    if speech:
        _speak(weights, times, speech)
    blink = _blinks(times, sight, seed)
    down, left = eyes[:, 0] / 0.6, eyes[:, 2] / 0.6
    for side, inwards in (("Left", -left), ("Right", left)):
        for name in {f"eyeWide{side}", f"eyeSquint{side}"} & weights.keys():
            weights[name] *= 1 - blink
        # The lids follow eyes that look down. A face's own look shapes do that for themselves.
        weights[f"eyeBlink{side}"] = blink + (1 - blink) * 0.3 * ease(down, 0.3, 1) * eye_bones
        if not eye_bones:
            for name, amount in (("Down", down), ("Up", -down), ("In", inwards), ("Out", -inwards)):
                weights[f"eyeLook{name}{side}"] = amount
    weights["eyeBlinkLeft"] = np.maximum(weights["eyeBlinkLeft"], wink)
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
    for beat in beat_times(speech)[::3]:
        for name in ("browInnerUp", "browOuterUpLeft", "browOuterUpRight"):
            weights[name] += 0.25 * window(times, beat - 0.25, beat + 0.55, 0.25)


def _blinks(times: Array, sight: Array, seed: int) -> Array:
    """People blink every few seconds, and with a large shift of gaze."""
    gaps = random_stream(seed, "blinks").uniform(2.0, 6.0, int(times[-1] - times[0]) // 2 + 2)
    swift = np.abs(np.gradient(sight, times, axis=0)).max(axis=1) > 5.0
    blink, last = np.zeros(len(times)), -np.inf
    for start in np.sort([*(times[0] + np.cumsum(gaps)), *times[spans(swift)[:, 0]]]):
        if start - last > 1.0:
            last, opens = start, start + _CLOSING + _SHUT
            rows = slice(*np.searchsorted(times, [start, opens + _OPENING]))
            closing = ease(times[rows], start, start + _CLOSING)
            blink[rows] = closing * ease(times[rows], opens + _OPENING, opens)
    return blink
