"""`Performer` and `Animation`: one agent as `animate` takes it, and as it gives it back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..arrays import Array
from ..geometry import turned
from .clips import Clip
from .cues import Cue, Hold
from .idle_episode import Episode
from .pose import HANDS, Physique, Placement, Poses
from .sources import MotionSource
from .speech.line import SpokenLine
from .style import Style


@dataclass(frozen=True, eq=False)
class Performer:
    """An agent as motion knows it."""

    id: int
    physique: Physique
    style: Style = field(default_factory=Style)
    sources: tuple[MotionSource, ...] = ()
    cues: tuple[Cue, ...] = ()
    clips: Mapping[str, Clip] = field(default_factory=dict)  # those that its cues name
    sitting: Clip | None = None  # in place of the generated way of sitting
    eye_bones: bool = True
    lines: Mapping[Cue, SpokenLine] = field(default_factory=dict)  # of the cues that have words
    beats: float = 1.0  # a factor on the gestures that go with speech
    height: float | None = None  # metres in the simulation, if that is not the skeleton's
    idles: tuple[Episode, ...] = ()  # from `idling.planning`
    restlessness: float = 1.0  # a factor on how much it shifts its weight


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
    phase: Array  # (n,) strides that its feet have made, as in `gait_phase`
    aloft: Array  # (2, n) 0 for a foot on the ground, up to 1 in mid-swing
    exact: Array  # (n,) bool: a hand is on a goal
    holds: list[Hold]
    misses: list[tuple[Cue, str]]  # cues that could not be carried out, and why
    partnered: Array | bool = False  # (n,) it is in a gesture for two
    props: list[Any] = field(default_factory=list[Any])  # the `props.Prop`s of its idle poses

    def palm(self, side: int) -> Array:
        """(n, 3) metres from the tracks' origin."""
        palm = Placement(self.physique, self.poses).point(HANDS[side], self.physique.palm(side))
        return self.root + turned(palm, self.yaw)
