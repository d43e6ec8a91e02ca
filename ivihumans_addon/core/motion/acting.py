"""The primitives in which a verb poses a body: layers, hand goals, glances and the face."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from .clip_feet import PlayedClip, play_clip
from .clips import Clip
from .cues import Cue
from .face import FaceLayer, expression
from .gaze import Glance
from .hands import hand_layer
from .limbs import HandGoal
from .mixer import GESTURING, Layer, rank_of
from .path import Path
from .pose import Physique, Poses
from .reaching import Aim
from .signals import window
from .skeleton import Part


@dataclass(frozen=True, eq=False)
class Demands:
    """All that one agent's cues ask for."""

    layers: list[Layer] = field(default_factory=list)
    plays: list[PlayedClip] = field(default_factory=list)
    aims: list[Aim] = field(default_factory=list)
    goals: list[HandGoal] = field(default_factory=list)
    glances: list[Glance] = field(default_factory=list)
    faces: list[FaceLayer] = field(default_factory=list)


class Acting:
    """One agent during one cue, as a `Gesture` poses it.

    Arrays have a row for each of `times`, which may be only a part of the cue. Places are metres in
    the root's frame: +X is the agent's left, and it faces -Y. Weights go from 0 to 1.
    """

    def __init__(
        self, cue: Cue, path: Path, physique: Physique, clips: Mapping[str, Clip], demands: Demands
    ) -> None:
        self.cue, self.side, self.physique = cue, cue.side, physique
        self._rows, self.times = path.during(cue.start, cue.end)
        self.since = self.times - cue.start
        self._path, self._clips, self._demands = path, clips, demands
        self._rank = rank_of(cue.priority, GESTURING)

    def fade(self, seconds: float = 0.5) -> Array:
        """The cue's weight, eased in at its start and out at its end."""
        return self.cue.weight * window(self.times, self.cue.start, self.cue.end, seconds)

    def target(self) -> Array | None:
        if self.cue.target is None:
            return None
        return self._path.local(self.cue.target_at(self.times), self._rows)

    def blank_pose(self) -> Poses:
        """The zero pose, whose angles are to be filled in for `layer`."""
        return Poses.zero(len(self.times))

    def layer(
        self, pose: Poses, parts: Iterable[Part], weight: Array, additive: bool = False
    ) -> None:
        """Put these parts in a pose, or add its angles to whatever else they do."""
        rank = 0 if additive else self._rank
        self._demands.layers.append(
            Layer(pose, self._rows, weight, frozenset(parts), rank, additive)
        )

    def shape_hand(self, shape: Array, weight: Array, side: int | None = None) -> None:
        """`shape` is one of `hands.py`'s. The hand is the cue's, unless `side` says."""
        side = self.side if side is None else side
        self._demands.layers.append(hand_layer(side, shape, self._rows, weight, self._rank))

    def hand_goal(
        self, place: Array, rotation: Array, weight: Array, side: int | None = None
    ) -> None:
        """Put a palm somewhere, by turning the arm alone. `rotation` is the hand's quaternion."""
        side, place = self.side if side is None else side, np.broadcast_to(place, (len(weight), 3))
        self._demands.goals.append(HandGoal(side, self._rows, weight, place, rotation))

    def reach(self) -> None:
        """Have the palm on the target through the middle of the cue, leaning as far as it takes."""
        if self.cue.target is not None:
            self._demands.aims.append(Aim(self.cue, touches=True))

    def point(self) -> None:
        """Line the arm up with the target."""
        if self.cue.target is not None:
            self._demands.aims.append(Aim(self.cue, touches=False))

    def glance(self, weight: Array | None = None) -> None:
        """Look at the target, if there is one: by default, for the first part of the cue."""
        cue, target = self.cue, self.target()
        if weight is None:
            weight = window(self.times, cue.start, cue.start + 0.7 * cue.duration, 0.1)
        if target is not None:
            self._demands.glances.append(Glance(self._rows, weight, target))

    def shape_face(self, shapes: Mapping[str, Array]) -> None:
        """Add weights to ARKit's shapes, such as "jawOpen"."""
        self._demands.faces.append(FaceLayer(self._rows, shapes))

    def express(self, name: str) -> None:
        """Show one of `face.EXPRESSIONS` throughout the cue."""
        self.shape_face(expression(name, self.times, self.cue.start, self.cue.end, self.cue.weight))

    def play(self) -> None:
        """Play the clip that the cue names, on the cue's parts."""
        clip = self._clips[self.cue.name]
        played = play_clip(self.cue, clip, self._path, self.physique, self._rows, self._rank)
        self._demands.plays.append(played)
        self._demands.layers.extend(played.layers)
