"""Beat gestures: a free hand and the head mark the stressed words."""

from bisect import bisect
from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ...random_streams import random_stream
from ..cues import Cue, Hold
from ..gait import arm_clearance
from ..gaze import NECK_JOINTS
from ..hands import OPEN, RELAXED, fingers_of
from ..mixer import Layer
from ..path import Path
from ..pose import HANDS, LOWER_ARMS, UPPER_ARMS, Physique, Poses, mirrored
from ..signals import ease, smooth, window
from ..skeleton import Part
from .phones import VOWELS
from .utterance import Utterance

_PARTS = ((Part.LEFT_ARM, Part.LEFT_HAND), (Part.RIGHT_ARM, Part.RIGHT_HAND))
_LOWEST = -(10**6)  # a priority under every cue's
_LEAST_WORD, _LEAST_GAP = 0.22, 0.7  # seconds of a word that takes a beat, and between beats
_RAISING, _LOWERING = 0.9, 1.1  # seconds that a hand is up before and after a beat
_PHRASE_GAP = 1.7  # seconds between beats, beyond which the hand comes down


def beat_times(utterance: Utterance) -> Array:
    """The start of the longest vowel in each of the longest words, kept apart.

    They run to the end of its line, even if it is cut off.
    """
    beats: list[float] = []
    line = utterance.line
    vowels = np.diff(line.edges) * np.isin(line.phones, list(VOWELS))
    for word in sorted(line.words, key=lambda word: word.start - word.end):
        if word.end - word.start < _LEAST_WORD:
            break
        first, last = np.searchsorted(line.edges, [word.start, word.end])
        time = word.start
        if vowels[first:last].any():
            time = float(line.edges[first + vowels[first:last].argmax()])
        place = bisect(beats, time)
        if all(abs(time - other) >= _LEAST_GAP for other in beats[max(place - 1, 0) : place + 1]):
            beats.insert(place, time)
    return utterance.start + np.array(beats)


def strokes(times: Array, beats: Array) -> Array:
    """(n,) up to 1 in preparing, then quickly down to -1 just after each beat, and back to 0."""
    curve = np.zeros(len(times))
    for beat in beats:
        rows = slice(*np.searchsorted(times, [beat - 0.5, beat + 0.55]))
        since = times[rows] - beat
        curve[rows] += ease(since, -0.5, -0.17) - 2 * ease(since, -0.17, 0.05)
        curve[rows] += ease(since, 0.1, 0.55)
    return curve


def beat_layers(
    path: Path,
    physique: Physique,
    speech: Sequence[Utterance],
    cues: Sequence[Cue],
    holds: Sequence[Hold],
    amount: float,
    seed: int,
) -> Iterator[Layer]:
    """The hands wait while any other gesture is made, and one that holds a thing stays out."""
    times, rate = path.times, path.rate
    if not speech or not amount:
        return
    busy = np.tile(path.speed > 2.0, (2, 1))
    for cue in cues:
        busy |= (times > cue.start) & (times < cue.end) & cue.gesture.hands
    for hold in holds:
        busy[hold.cue.side] |= (times > hold.start - 0.4) & (times < hold.end + 0.5)
    clear = smooth(1.0 - busy.T, 0.3 * rate).T
    still = smooth(1.0 * (path.speed < 0.5), 0.35 * rate)
    leading = int(random_stream(seed, "beats").random() < 0.8)
    for each in speech:
        beats, random = beat_times(each), random_stream(seed, f"beats {each.start:.2f}")
        rows, during = path.during(each.start - 0.5, each.end + 0.55)
        nod = Poses.zero(len(during))
        dips = strokes(during, beats[beats < each.end])
        nod.angles[NECK_JOINTS, :, 0] = np.outer([-0.004, -0.008, -0.018], dips)
        yield Layer(nod, rows, np.full(len(during), amount), frozenset({Part.HEAD}), additive=True)
        for run in _runs(beats):
            start, end = run[0] - _RAISING, run[-1] + _LOWERING
            rows, during = path.during(start, end)
            both, swapped, openness, vigour = random.random(4)
            side = leading if swapped > 0.25 else 1 - leading
            if run[0] >= each.end or not len(during):
                continue
            side = 1 - side if busy[side, path.row(start)] else side
            up = window(during, start, end, 0.75) * ease(
                during, each.end + _LOWERING, each.end + 0.3
            )
            up *= min(0.4 + 0.55 * amount, 0.95)
            stroke = strokes(during, run[run < each.end]) * amount * (0.8 + 0.4 * vigour)
            for hand, share in ((side, 1.0), (1 - side, still[rows]))[: 1 + (both < 0.4)]:
                pose, weight = (
                    _arm(physique, hand, stroke, openness),
                    up * share * clear[hand, rows],
                )
                yield Layer(pose, rows, weight, frozenset(_PARTS[hand]), _LOWEST)


def _runs(beats: Array) -> Iterator[Array]:
    """The beats of each raising of a hand. A long phrase changes hands every few."""
    for phrase in np.split(beats, np.flatnonzero(np.diff(beats) > _PHRASE_GAP) + 1):
        yield from np.split(phrase, range(4, len(phrase) - 1, 4)) if len(phrase) else ()


def _arm(physique: Physique, side: int, stroke: Array, openness: float) -> Poses:
    """The forearm is forward: the palm inwards at an `openness` of 0, and half upwards at 1."""
    pose = Poses.zero(len(stroke))
    outwards = -0.3 + 0.5 * openness - 0.08 * stroke
    upper = vectors(-0.12 - 0.03 * stroke, -arm_clearance(physique) - 0.06, outwards)
    pose.angles[UPPER_ARMS[side]] = mirrored(upper, side)
    lower = vectors(-1.58 - 0.18 * stroke, 0.0, 0.15 + 0.6 * openness)
    pose.angles[LOWER_ARMS[side]] = mirrored(lower, side)
    pose.angles[HANDS[side]] = mirrored(vectors(0.05 - 0.16 * stroke, -0.15, 0.0), side)
    pose.angles[fingers_of(side)] = mirrored((OPEN + RELAXED) / 2, side)[:, None]
    return pose
