"""Beat gestures: a free hand and the head mark the stressed words."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from ...arrays import Array
from ...geometry import vectors
from ..cues import Act, Cue, Hold
from ..gait import arm_clearance
from ..gaze import NECK_JOINTS
from ..hands import OPEN, RELAXED, fingers_of
from ..mixer import Layer
from ..path import Path
from ..pose import HANDS, LOWER_ARMS, UPPER_ARMS, Physique, Poses, mirrored
from ..signals import ease, smooth, widen, window
from ..skeleton import Part
from .phones import VOWELS
from .utterance import Utterance

_PARTS = ((Part.LEFT_ARM, Part.LEFT_HAND), (Part.RIGHT_ARM, Part.RIGHT_HAND))
_WITHOUT_HANDS = (Act.SIT, Act.NOD, Act.LOOK, Act.EXPRESSION, Act.SPEAK, Act.CARRY)
_LOWEST = -(10**6)  # a priority under every cue's
_LEAST_WORD, _LEAST_GAP = 0.22, 0.7  # seconds of a word that takes a beat, and between beats
_RAISING, _LOWERING = 0.9, 1.1  # seconds that a hand is up before and after a beat
_PHRASE_GAP = 1.7  # seconds between beats, beyond which the hand comes down


def beat_times(utterances: Sequence[Utterance]) -> Array:
    """The start of the longest vowel in each of the longest words, kept apart."""
    beats: list[float] = []
    for each in utterances:
        line = each.line
        vowels = np.diff(line.edges) * np.isin(line.phones, list(VOWELS))
        for word in sorted(line.words, key=lambda word: word.start - word.end):
            if word.end - word.start < _LEAST_WORD:
                break
            first, last = np.searchsorted(line.edges, [word.start, word.end])
            time = each.start + word.start
            if vowels[first:last].any():
                time = each.start + float(line.edges[first + vowels[first:last].argmax()])
            place = bisect(beats, time)
            nearest = beats[max(place - 1, 0) : place + 1]
            if time < each.end and all(abs(time - other) >= _LEAST_GAP for other in nearest):
                beats.insert(place, time)
    return np.array(beats)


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
    beats: Array,
    cues: Sequence[Cue],
    holds: Sequence[Hold],
    amount: float,
    random: np.random.Generator,
) -> list[Layer]:
    """The hands wait while any other gesture is made, and one that holds a thing stays out."""
    times = path.times
    if not len(beats) or not amount:
        return []
    nod = Poses.zero(len(times))
    nod.angles[NECK_JOINTS, :, 0] = np.outer([-0.004, -0.008, -0.018], strokes(times, beats))
    everywhere = slice(0, len(times))
    head = frozenset({Part.HEAD})
    layers = [Layer(nod, everywhere, np.full(len(times), amount), head, additive=True)]

    busy = path.speed > 2.0
    for cue in cues:
        if cue.act not in _WITHOUT_HANDS:
            busy |= (times > cue.start + 0.3) & (times < cue.end - 0.3)
    holding = np.zeros((2, len(times)), bool)
    for hold in holds:
        holding[hold.cue.side] |= (times > hold.start - 0.5) & (times < hold.end + 0.5)
    beats = beats[np.interp(beats, times, widen(busy * 1.0, 0.5 * path.rate)) == 0]
    clear = smooth(1.0 - busy, 0.35 * path.rate)
    leading = int(random.random() < 0.8)
    for phrase in np.split(beats, np.flatnonzero(np.diff(beats) > _PHRASE_GAP) + 1):
        # A long speech changes hands every few beats.
        for run in np.split(phrase, range(4, len(phrase) - 1, 4)) if len(phrase) else ():
            rows = slice(*np.searchsorted(times, [run[0] - _RAISING, run[-1] + _LOWERING]))
            free = [side for side in (leading, 1 - leading) if not holding[side, rows].any()]
            both = random.random() < 0.4 and path.speed[rows].max(initial=0) < 0.5
            sides = free if both else free[-1:] if random.random() < 0.25 else free[:1]
            up = window(times[rows], run[0] - _RAISING, run[-1] + _LOWERING, 0.75) * clear[rows]
            stroke = strokes(times[rows], run) * amount * random.uniform(0.8, 1.2)
            openness = random.uniform(0, 1)
            for side in sides:
                pose = _arm(physique, side, stroke, openness)
                weight = up * min(0.4 + 0.55 * amount, 0.95)
                layers.append(Layer(pose, rows, weight, frozenset(_PARTS[side]), _LOWEST))
    return layers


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
