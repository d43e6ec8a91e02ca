"""Pose someone at a spot: make up a few seconds of their life, and pick a telling moment."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ..actions.action import Action
from ..actions.registry import verb_named
from ..arrays import Array
from ..geometry import ahead, length, turned
from ..motion.animate import animate
from ..motion.cues import SITTING, SPEECH, Cue
from ..motion.idling.habits import HABITS, POSES, Takes
from ..motion.idling.planning import plan_idling
from ..motion.path import RUN_UP
from ..motion.performer import Animation, Performer
from ..motion.pose import FEET, HANDS, Placement
from ..motion.steady import steady_tracks
from ..problems import AuthoringError
from ..random_streams import random_stream
from ..world.bodies import FEET_AHEAD, Posture
from ..world.tracks import Tracks
from .moment import RATE, Moment
from .room import Room
from .spot import ANYTHING, LISTEN, NOTHING, TALK, Spot, Stance

_SPEEDS = {Stance.WALKING: (1.05, 1.4), Stance.RUNNING: (2.6, 3.2)}  # m/s at the usual size
_LONG = 30.0  # seconds that a lasting cue reaches to either side


def pose_at(
    spot: Spot, performer: Performer, variation: int, allowed: Collection[str], room: Room
) -> Moment:
    """From the spot as its origin. `allowed` are the idle poses that may be drawn."""
    random = random_stream(performer.id, f"still {variation}")
    physique, height = performer.physique, performer.physique.skeleton.height
    speed = random.uniform(*_SPEEDS.get(spot.stance, (0, 0))) * float(np.sqrt(physique.size))
    feet = spot.position + ahead(spot.heading) * FEET_AHEAD * height * (
        spot.stance == Stance.SEATED
    )
    cues, seconds = _cues(spot, feet, int(random.random() < 0.85))
    if face := verb_named("EXPRESSION").gesture:  # A face at rest looks stern in a picture.
        cues.append(Cue(face, -_LONG, 2 * _LONG, name="SMILE", weight=random.uniform(0.1, 0.55)))
    tracks = _tracks(spot, feet, speed, random.random(), height, seconds, room)
    # Another id gives another sway, other glances and other habits, with the same style.
    performer = replace(
        performer, id=int(random.integers(1, 2**62)), cues=(*performer.cues, *cues), height=height
    )
    if spot.doing == LISTEN or spot.looks_at is not None:
        allowed = {n for n in allowed if Takes.GAZE not in HABITS[n].takes} - {"CALL", "LOOK_ABOUT"}
    allowed = allowed if spot.doing in (ANYTHING, LISTEN) else ()
    ground, reach = room.from_origin(feet)
    performer = replace(performer, idles=plan_idling(tracks, 0, performer, allowed, reach))
    count = round(seconds * RATE) + 2
    motion = animate(tracks, {0: performer}, count, RATE, ground, overhead=reach)[0]
    if faults := [why for cue, why in motion.misses if cue in cues]:
        raise AuthoringError(f"That pose cannot be taken here: {faults[0]}.")
    row = _best_row(motion, speed > 0)
    if speed:  # Again, passing the spot at that moment, so that the feet meet the treads there.
        by = motion.root[row]
        tracks = replace(tracks, root=tracks.root - by, gaze=tracks.gaze - by)
        motion = animate(tracks, {0: performer}, count, RATE, ground, overhead=reach)[0]
    moment = Moment.of(performer, motion, row)
    return moment.ahead_by(float(length(feet - spot.position)))


def _cues(spot: Spot, feet: Array, side: int) -> tuple[list[Cue], float]:
    """And the seconds from 0 in which to look for the moment."""
    cues, seconds = list[Cue](), 1.3 if spot.stance in _SPEEDS else 0.0
    if spot.stance == Stance.SEATED:
        cues.append(
            Cue(SITTING, -_LONG, 2 * _LONG, (spot.position - feet + (0, 0, spot.seat))[None])
        )
    if spot.doing == TALK:
        return [*cues, Cue(SPEECH, -RUN_UP, _LONG)], 3.0
    if spot.doing in (ANYTHING, NOTHING, LISTEN):
        return cues, seconds
    verb = verb_named("POSE" if spot.doing in POSES else spot.doing)
    assert verb.gesture
    half = max(verb.seconds_of(Action(verb.name, (0,))), 2 * RUN_UP + 2 * seconds) / 2
    cue = Cue(verb.gesture, -half, 2 * half, side=side, settings={"pose": spot.doing})
    return [*cues, cue], seconds or (3.0 if spot.doing == "DRINK" else 0.0)


def _tracks(
    spot: Spot, feet: Array, speed: float, phase: float, height: float, seconds: float, room: Room
) -> Tracks:
    """With their origin at the feet."""
    tracks = steady_tracks(np.array([speed]), np.array([phase]), np.array([height]), seconds)
    root = turned(tracks.root + np.array([0, speed * seconds / 2, 0]), spot.heading + np.pi / 2)
    # On stairs it keeps to the slope at the spot, whatever lies farther on.
    root[..., 2] = root @ ahead(spot.heading) * (room.slope(feet, spot.heading) if speed else 0)
    tracks.heading[:] = spot.heading
    if spot.stance == Stance.SEATED:
        tracks.posture[:] = Posture.SEATED
    if spot.looks_at is not None:
        way = turned(spot.looks_at - feet, -spot.heading)
        tracks.head[..., 0] = np.clip(np.arctan2(way[1], way[0]), -1.1, 1.1)
        tracks.gaze[:], tracks.target[:] = root + spot.looks_at - feet, 0
    return replace(tracks, origin=feet, root=root)


def _best_row(motion: Animation, moves: bool) -> int:
    """A walker's feet are well apart, and a speaker's hand is up."""
    body = Placement(motion.physique, motion.poses)
    if moves:
        apart = np.abs(body.position(FEET[0]) - body.position(FEET[1]))[:-1, 1]
        late = np.abs(np.linspace(-1, 1, len(apart)))
        return int(np.argmin(np.abs(apart / apart.max() - 0.85) + 0.3 * late))
    return int(np.argmax(sum(body.position(hand)[:-1, 2] for hand in HANDS)))
