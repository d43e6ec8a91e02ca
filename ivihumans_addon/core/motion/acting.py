"""The primitives in which a verb poses a body: layers, hips, feet, hands, gaze and face."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, vectors
from .clip_feet import PlayedClip, play_clip
from .clips import Clip
from .cues import Cue
from .face import EXPRESSIONS, FaceLayer, expression
from .feet import Foot
from .foot_goals import FootGoal
from .gait import bend_spine
from .gaze import Glance
from .hands import hand_layer
from .heights import Heights, no_heights
from .limbs import HandGoal
from .mixer import GESTURING, Layer, rank_of
from .path import Path
from .pose import TOES, UPPER_LEGS, Physique, Placement, Poses
from .reaching import Aim
from .rotations import X, Z, about, multiply, rotate
from .signals import ease, hump, smooth, widen, window
from .skeleton import Part

Triple = Array | tuple[float, float, float]  # (3,), or (n, 3) with a row for each time
_SOUGHT_FROM = 0.3  # metres above a point, from where the ground under it is sought


@dataclass(frozen=True, eq=False)
class Demands:
    """All that one agent's cues ask for."""

    layers: list[Layer] = field(default_factory=list)
    plays: list[PlayedClip] = field(default_factory=list)
    aims: list[Aim] = field(default_factory=list)
    goals: list[HandGoal] = field(default_factory=list)
    glances: list[Glance] = field(default_factory=list)
    faces: list[FaceLayer] = field(default_factory=list)
    seats: list[Cue] = field(default_factory=list)  # those in which it is not on its feet
    braced: list[tuple[slice, Array]] = field(default_factory=list)  # weights of `brace`
    feet: list[FootGoal] = field(default_factory=list)
    placed: list[Layer] = field(default_factory=list)  # those whose hips stay where they are put
    anchored: list[tuple[int, HandGoal]] = field(default_factory=list)  # in a joint's frame
    finishes: list[tuple[slice, Callable[[Poses], None]]] = field(default_factory=list)
    misses: list[tuple[Cue, str]] = field(default_factory=list)


class Acting:
    """One agent during one cue, as a `Gesture` poses it.

    Arrays have a row for each of `times`, which may be only a part of the cue. Places are metres in
    the root's frame: +X is the agent's left, and it faces -Y. Weights go from 0 to 1.
    """

    def __init__(
        self,
        cue: Cue,
        path: Path,
        physique: Physique,
        clips: Mapping[str, Clip],
        demands: Demands,
        feet: Sequence[Foot] = (),
        ground: Heights = no_heights,
        agent_id: int = 0,
    ) -> None:
        self.id, self._feet, self._ground = agent_id, feet, ground
        self.cue, self.side, self.physique = cue, cue.side, physique
        self._rows, self.times = path.during(cue.start, cue.end)
        self.since = self.times - cue.start
        self._path, self._clips, self._demands = path, clips, demands
        self._rank = rank_of(cue.priority, GESTURING)

    @property
    def path(self) -> Path:
        """Its whole way, also before and after the cue."""
        return self._path

    def fade(self, seconds: float = 0.5) -> Array:
        """The cue's weight, eased in at its start and out at its end."""
        return self.cue.weight * window(self.times, self.cue.start, self.cue.end, seconds)

    def setting(self, parameter: Any) -> Any:
        """The value of one of the verb's `Parameter`s."""
        return self.cue.settings.get(parameter.name, parameter.default)

    def afoot(self) -> Array:
        """1 on its feet, and 0 while it sits, kneels or lies."""
        down = (window(self.times, s.start - 0.5, s.end + 0.5, 0.5) for s in self._demands.seats)
        return 1 - np.minimum(sum(down, 0 * self.times), 1)

    def standing(self) -> Array:
        """1 while it stands on one spot, so that its feet are free for the verb."""
        path = self._path
        going = ease(path.speed + 0.3 * np.abs(np.gradient(path.yaw)) * path.rate, 0.03, 0.15)
        going = smooth(widen(going, 0.4 * path.rate), 0.25 * path.rate)
        return self.afoot() * (1 - going[self._rows])

    def target(self) -> Array | None:
        if self.cue.target is None:
            return None
        return self._path.local(self.cue.target_at(self.times), self._rows)

    def local(self, points: Array) -> Array:
        """(3,) or (n, 3) points of the set, from the tracks' origin, in the root's frame."""
        return self._path.local(points, self._rows)

    def local_way(self, ways: Array) -> Array:
        """As `local`, for directions."""
        return turned(ways, -self._path.facing[self._rows])

    def miss(self, why: str) -> None:
        """Have the bake tell the author that the cue cannot be carried out."""
        self._demands.misses.append((self.cue, why))

    def blank_pose(self) -> Poses:
        """The zero pose, whose angles are to be filled in for `layer`."""
        return Poses.zero(len(self.times))

    def layer(
        self,
        pose: Poses,
        parts: Iterable[Part],
        weight: Array,
        additive: bool = False,
        above: int = 0,
    ) -> None:
        """Put these parts in a pose, or add its angles to whatever else they do.

        It covers those of the cue's layers that are less far `above`.
        """
        rank = 0 if additive else self._rank + above
        self._demands.layers.append(
            Layer(pose, self._rows, weight, frozenset(parts), rank, additive)
        )

    def ground(self, points: Array, row: int | slice = slice(None)) -> Array:
        """The height of the ground under (n, 3) points, or 0 where the set has none.

        Any number of points may be given at one `row` of `times`.
        """
        root, facing = self._path.root[self._rows][row], self._path.facing[self._rows][row]
        heights = self._ground(root + turned(points, facing) + _SOUGHT_FROM * Z)
        return np.nan_to_num(heights - root[..., 2])

    def heights(self, points: Array) -> Array:
        """The first surface under points of the set, from the tracks' origin; NaN for none."""
        return self._ground(points)

    def taken(self, part: Part) -> Array:
        """How far a part is in the layers so far: of a seat, a load, or a lower priority."""
        shares = np.zeros(len(self._path.times))
        for layer in self._demands.layers:
            shares[layer.rows] += layer.weight * (part in layer.parts and not layer.additive)
        return np.minimum(shares[self._rows], 1)

    def move_hips(self, shift: Triple, angles: Triple, weight: Array) -> None:
        """Shift and tilt the pelvis from where it would be. The feet stay, and the knees give."""
        pose = self.blank_pose()
        pose.shift[:], pose.angles[0] = shift, angles
        self.layer(pose, {Part.TORSO}, weight, additive=True)

    def place_hips(self, place: Triple, angles: Triple, spine: Triple, weight: Array) -> None:
        """Put the point between the hip joints somewhere, even out of the feet's reach.

        `angles` are the pelvis's, and `spine` is the bow, side bend and twist above it.
        """
        pose, joints = self.blank_pose(), self.physique.skeleton.joints
        pose.angles[0] = angles
        bend_spine(pose.angles, np.asarray(spine))
        hips = Placement(self.physique, pose).point(0, joints[list(UPPER_LEGS)].mean(0) - joints[0])
        pose.shift[:] = place - hips
        self.layer(pose, {Part.TORSO}, weight)
        self._demands.placed.append(self._demands.layers[-1])

    def brace(self, weight: Array) -> None:
        """Keep the trunk from turning with the gaze."""
        self._demands.braced.append((self._rows, weight))

    def foot(self, side: int) -> Foot:
        """Where the gait, or the seat, has a foot."""
        return Foot(*(each[self._rows].copy() for each in vars(self._feet[side]).values()))

    def foot_goal(
        self,
        side: int,
        ankle: Triple,
        rotation: Array,
        weight: Array,
        knee: Triple | None = None,
        toes: Array | float = 0.0,
    ) -> None:
        """Put an ankle somewhere, with the foot's quaternion. The leg bends towards `knee`.

        The foot goes there in a straight line as the weight rises: `step` lifts it on the way.
        """
        count = len(weight)
        ankle, rotation = np.broadcast_to(ankle, (count, 3)), np.broadcast_to(rotation, (count, 4))
        knee = None if knee is None else np.broadcast_to(knee, (count, 3))
        self._demands.feet.append(FootGoal(side, self._rows, weight, ankle, rotation, toes, knee))

    def step(self, side: int, offset: Triple, there: Array, pitch: Array | float = 0.0) -> None:
        """Step to the ground at an `offset` of x, y and yaw from where the gait has the foot.

        `there` is 0 at home and 1 on the new spot, as from `fade`; in between the foot is aloft.
        With a `pitch` in radians it stands on its toes there.
        """
        foot, offset, size = self.foot(side), np.asarray(offset), self.physique.size
        spot = foot.ankle + offset * (1, 1, 0)
        rise = self.ground(spot) - self.ground(foot.ankle)
        rise *= np.abs(rise) < _SOUGHT_FROM
        knuckle, heel_up = self.physique.bone(TOES[side]), about(X, pitch * there)
        lift = np.minimum(0.02 + 0.12 * length(offset[..., :2]) + np.abs(rise), 0.16) * size
        onward = ease(there, 0.05, 0.95)
        flat = multiply(about(Z, offset[..., 2] * onward), foot.rotation)
        ankle = foot.ankle + offset * (1, 1, 0) * onward[:, None]
        ankle += rotate(flat, knuckle - rotate(heel_up, knuckle))
        ankle += vectors(0.0, 0.0, rise * onward + lift * hump(there, 0.7, 0.7))
        toes = foot.toes - pitch * there
        self.foot_goal(side, ankle, multiply(flat, heel_up), 1.0 * (there > 0), toes=toes)

    def finish(self, change: Callable[[Poses], None]) -> None:
        """Change the cue's rows of the pose in place, once the gaze, feet and hands are done."""
        self._demands.finishes.append((self._rows, change))

    def shape_hand(self, shape: Array, weight: Array, side: int | None = None) -> None:
        """`shape` is one of `hands.py`'s. The hand is the cue's, unless `side` says."""
        side = self.side if side is None else side
        self._demands.layers.append(hand_layer(side, shape, self._rows, weight, self._rank))

    def hand_goal(
        self,
        place: Triple,
        rotation: Array,
        weight: Array,
        side: int | None = None,
        on: int | None = None,
        twist: Array | float = HandGoal.twist,
        resting: bool = False,
    ) -> None:
        """Put a palm somewhere, by turning the arm alone. `rotation` is the hand's quaternion.

        With `on`, a joint, both are given as in the zero pose and go with that joint.
        `twist` and `resting` are as in `HandGoal`.
        """
        side, place = self.side if side is None else side, np.broadcast_to(place, (len(weight), 3))
        goal = HandGoal(side, self._rows, weight, place, rotation, resting, twist)
        if on is None:
            self._demands.goals.append(goal)
        else:
            self._demands.anchored.append((on, goal))

    def reach(self) -> None:
        """Have the palm on the target through the middle of the cue, leaning as far as it takes."""
        if self.cue.target is not None:
            self._demands.aims.append(Aim(self.cue, touches=True))

    def point(self) -> None:
        """Line the arm up with the target."""
        if self.cue.target is not None:
            self._demands.aims.append(Aim(self.cue, touches=False))

    def glance(self, weight: Array | None = None, at: Array | None = None) -> None:
        """Look `at` (n, 3) places, or at any target: by default, for the first part of the cue."""
        cue, target = self.cue, self.target() if at is None else at
        if weight is None:
            weight = window(self.times, cue.start, cue.start + 0.7 * cue.duration, 0.1)
        if target is not None:
            self._demands.glances.append(Glance(self._rows, weight, target))

    def shape_face(self, shapes: Mapping[str, Array]) -> None:
        """Add weights to ARKit's shapes, such as "jawOpen"."""
        self._demands.faces.append(FaceLayer(self._rows, shapes))

    def smile(self, weight: Array) -> None:
        self.shape_face({name: most * weight for name, most in EXPRESSIONS["SMILE"].items()})

    def express(self, name: str) -> None:
        """Show one of `face.EXPRESSIONS` throughout the cue."""
        self.shape_face(expression(name, self.times, self.cue.start, self.cue.end, self.cue.weight))

    def play(self) -> None:
        """Play the clip that the cue names, on the cue's parts."""
        clip = self._clips[self.cue.name]
        played = play_clip(self.cue, clip, self._path, self.physique, self._rows, self._rank)
        self._demands.plays.append(played)
        self._demands.layers.extend(played.layers)
