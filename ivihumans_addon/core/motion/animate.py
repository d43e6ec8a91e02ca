"""From an agent's tracks to its poses: the stages of animation, in their order."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from ..arrays import Array
from ..geometry import turned
from ..random_streams import random_stream
from ..world.bodies import Posture
from ..world.clock import STEP
from ..world.tracks import Tracks
from .clip_feet import LEG_JOINTS, LEGS, plant_clips
from .clips import Repertoire
from .cues import REACHING, Act, Cue, Hold, holds_of
from .face import face_weights
from .feet import clear_ground, move_foot
from .footsteps import Footsteps, plan_footsteps
from .gait import carry_body
from .gaze import line_of_sight, turn_head, turn_torso
from .gestures import ARM_PARTS, Acting
from .heights import Heights, no_heights
from .limbs import lower_hips, plant_feet, reach_goal
from .live.performance import Performance, drive_face, posture_layers
from .mixer import mix_layers
from .path import RUN_UP, Path, path_of
from .playback import play_clips, step_rate
from .pose import EYES, HANDS, Physique, Placement, Poses
from .skeleton import Part
from .speech.beats import beat_layers, beat_times
from .speech.line import SpokenLine
from .speech.utterance import utterances
from .staging import stage
from .style import Style

_MISSED = 0.02  # metres between a palm and its target that the author is told of


class Routine(Protocol):
    """A way of moving that a feature lays over the gait, such as a tennis player's."""

    def place_feet(self, path: Path, physique: Physique, steps: Footsteps) -> None:
        """First: it may move the planned footprints over level ground."""

    def move_trunk(self, path: Path, physique: Physique, poses: Poses) -> None:
        """Before the head is aimed and the feet are planted."""

    def move_arms(self, path: Path, physique: Physique, poses: Poses, driven: Array) -> Array:
        """Last of all. `driven` is (8, n): the share of each part that a performer has.

        Returns (n,) whether a hand is on a goal.
        """
        ...


@dataclass(frozen=True, eq=False)
class Performer:
    """An agent as animation knows it."""

    id: int
    physique: Physique
    style: Style = field(default_factory=Style)
    clips: Repertoire = field(default_factory=Repertoire)
    cues: tuple[Cue, ...] = ()
    eye_bones: bool = True
    lines: Mapping[Cue, SpokenLine] = field(default_factory=dict)  # of the cues that have words
    beats: float = 1.0  # a factor on the gestures that go with speech
    performance: Performance = field(default_factory=Performance)  # what was driven directly
    routine: Routine | None = None


@dataclass(frozen=True, eq=False)
class Animation:
    """One agent's animation, with a row for each time asked for."""

    physique: Physique
    times: Array  # (n,) seconds
    root: Array  # (n, 3) metres from the tracks' origin
    yaw: Array  # (n,) radians about Z of a body that faces -Y
    present: Array  # (n,) bool
    poses: Poses
    face: dict[str, Array]  # (n,) weights of shape keys
    aloft: Array  # (2, n) 0 for a foot on the ground, up to 1 in mid-swing
    exact: Array  # (n,) bool: a hand is on a goal
    holds: list[Hold]
    misses: list[tuple[Cue, str]]  # cues that could not be carried out, and why

    def palm(self, side: int) -> Array:
        """(n, 3) metres from the tracks' origin."""
        palm = Placement(self.physique, self.poses).point(HANDS[side], self.physique.palm(side))
        return self.root + turned(palm, self.yaw)


def animate(
    tracks: Tracks,
    agent: int,
    performer: Performer,
    count: int,
    rate: float,
    ground: Heights = no_heights,
) -> Animation:
    """The agent in column `agent`, at `count` times from 0 on, `rate` to a second (24 or more)."""
    physique, style, clips = performer.physique, performer.style, performer.clips
    pad = round(RUN_UP * rate)
    times, shown = np.arange(-pad, count + pad) / rate, slice(pad, pad + count)
    cues = [cue for cue in performer.cues if cue.start <= times[shown][-1]]
    staged = stage(path_of(tracks, agent, times), physique, cues, ground)
    path = staged.path

    cadence = step_rate(path, physique, style, clips)
    stance = clips.idle.stance(physique) if clips.idle else None
    steps = plan_footsteps(path, physique, style, cadence, stance, ground)
    if routine := performer.routine:
        routine.place_feet(path, physique, steps)
    feet = [move_foot(path, physique, steps, side) for side in range(2)]
    poses = carry_body(path, physique, style, steps, feet, performer.id)
    played = mix_layers(poses, play_clips(path, physique, clips, steps, feet, performer.id))
    for side, foot in enumerate(feet):
        clear_ground(path, physique, steps.prints[side], side, foot, ground)

    acting, holds = Acting(path, physique), holds_of(cues)
    for seat in staged.seats:
        acting.sit(seat, clips.sit, feet)
    for hold in holds:
        acting.carry(hold)
    for cue in sorted(cues, key=lambda cue: cue.priority):
        acting.perform(cue, clips.gestures)
    speech = utterances(cues, performer.lines, performer.id)
    beats, random = beat_times(speech), random_stream(performer.id, "beats")
    acting.layers += beat_layers(path, physique, beats, cues, holds, performer.beats, random)
    direct = list(posture_layers(performer.performance, path, tracks, agent, physique))
    if any(not layer.parts.isdisjoint(LEGS) for layer in (*acting.layers, *direct)):
        plant_feet(physique, poses, feet, np.zeros((2, len(times))))
    taken = mix_layers(poses, acting.layers)
    aimed = [cue for cue in cues if cue.act in REACHING or cue.act == Act.POINT]
    aimed.sort(key=lambda cue: cue.priority)
    for cue in aimed:
        seated = any(seat.start < cue.middle < seat.end for seat in staged.seats)
        mix_layers(poses, [acting.lean_towards(cue, poses, seated)])

    if routine:
        routine.move_trunk(path, physique, poses)

    eyes = Placement(physique, poses).position(EYES[0]) * (0, 1, 1)
    sight = line_of_sight(path, tracks, agent, eyes, acting.glances)
    turn_torso(poses, sight, rate)
    poses.limit(slice(1, 6))
    turn_head(physique, poses, sight, np.maximum(played, taken)[Part.HEAD], rate)
    driven = mix_layers(poses, direct)
    clipped = taken[LEGS] * (1 - driven[LEGS]) * bool(acting.plays)
    taken = np.maximum(taken, driven)

    lower_hips(physique, poses, feet, np.maximum(acting.perched, taken[LEGS].min(axis=0)), rate)
    plant_feet(physique, poses, feet, taken[LEGS])
    plant_clips(path, physique, poses, feet, acting.plays, clipped, ground)
    for cue in aimed:
        acting.aim_hand(cue, poses)
    exact = np.zeros(len(times), bool)
    for goal in acting.goals:
        free = 1 - goal.resting * np.minimum(taken[ARM_PARTS[goal.side], goal.rows] / 0.9, 1)
        free = free * (1 - driven[ARM_PARTS[goal.side], goal.rows])
        reach_goal(physique, poses, replace(goal, weight=goal.weight * free))
        exact[goal.rows] |= not goal.resting
    if routine:
        exact |= routine.move_arms(path, physique, poses, driven)
    # A limit would move the feet of a clip, whose maker is free to pass it.
    legs = poses.angles[LEG_JOINTS][:, clipped.any(axis=0)]
    poses.limit(slice(1, None))
    poses.angles[np.ix_(LEG_JOINTS, clipped.any(axis=0))] = legs

    face = face_weights(
        times,
        sight,
        poses.angles[EYES[0]],
        cues,
        performer.id,
        performer.eye_bones,
        speech,
    )
    drive_face(performer.performance, times, face)
    motion = Animation(
        physique,
        times[shown],
        root=(path.position + path.carried)[shown],
        yaw=path.yaw[shown],
        present=tracks.posture[tracks.rows(times[shown]), agent] != Posture.ABSENT,
        poses=poses.rows(shown),
        face={name: weights[shown] for name, weights in face.items()},
        aloft=np.stack([foot.aloft[shown] for foot in feet]),
        exact=exact[shown],
        holds=holds,
        misses=staged.misses,
    )
    for cue in aimed:
        row = round(cue.middle * rate)
        if cue.act in REACHING and cue.weight == 1 and 0 <= row < count:
            gap = np.linalg.norm(motion.palm(cue.side)[row] - cue.target_at(cue.middle))
            if gap > _MISSED:
                motion.misses.append((cue, f"its hand stays {gap:.2f} m short"))
    return motion


def animate_straight(performer: Performer, speeds: Array, count: int, rate: float) -> Animation:
    """As `animate`, for a walk along +X at (s,) m/s, one for each step of a simulation."""
    steps = len(speeds)
    root, nothing = np.zeros((steps, 1, 3), np.float32), np.zeros((steps, 1), np.float32)
    root[:, 0, 0] = np.cumsum(speeds) * STEP
    tracks = Tracks(
        0.0,
        np.zeros(3),
        root,
        heading=nothing,
        head=np.zeros((steps, 1, 2), np.float32),
        phase=nothing,
        posture=np.full((steps, 1), Posture.ON_FOOT, np.uint8),
        target=np.full((steps, 1), -1, np.int32),
        gaze=np.full((steps, 1, 3), np.nan, np.float32),
    )
    return animate(tracks, 0, performer, count, rate)
