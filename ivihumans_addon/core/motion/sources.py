"""The interface of a source of motion: clips, a live performer, a sport's strokes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..arrays import Array
from ..world.tracks import Tracks
from .clip_feet import PlayedClip
from .feet import Foot
from .footsteps import Footsteps
from .heights import Heights
from .mixer import Layer
from .path import Path
from .pose import Physique, Poses


@dataclass(frozen=True, eq=False)
class Posing:
    """One agent while it is being posed. The arrays are changed in place."""

    id: int
    physique: Physique
    path: Path
    steps: Footsteps
    feet: list[Foot]  # left and right
    poses: Poses
    window: Tracks  # as recorded
    column: int  # of the window
    driven: Array  # (8, n) the share of each `Part` that `MotionSource.override` took
    exact: Array  # (n,) bool: a hand is on a goal, so its keys may not be thinned
    fitted: Array  # (n,) the share by which a source has fitted the feet and the hips to each other
    busy: Array  # (2, n) for `correct`: the share of each arm that a gesture has
    ground: Heights
    plays: list[PlayedClip] = field(default_factory=list)  # of the base, whose feet need planting


class MotionSource:
    """A source of motion for one agent, given in `Performer.sources`.

    The generated gait lies under all sources, and moves what they leave. A source overrides the
    stages that it needs, which are called in this order.
    """

    @property
    def yields_to_idle(self) -> bool:
        """Whether automatic idle poses are played over its base, and do not give way to it."""
        return False

    def cadence(self, speed: Array, physique: Physique) -> Array | float:
        """A factor on the cadence that is natural for this body, at (s,) m/s."""
        return 1.0

    def stance(self, physique: Physique) -> Array | None:
        """(2, 3) the x, y and yaw of each foot when standing."""
        return None

    def place_feet(self, path: Path, physique: Physique, steps: Footsteps) -> None:
        """Move the planned footprints, over level ground."""

    def base(self, body: Posing) -> Iterable[Layer]:
        """The base pose, under gestures and gaze. Legs that it leaves go to the planted feet."""
        return ()

    def move_trunk(self, body: Posing) -> None:
        """After the gestures, and before the head is aimed."""

    def override(self, body: Posing) -> Iterable[Layer]:
        """What is laid over gestures and gaze, and is spared their hand goals."""
        return ()

    def correct(self, body: Posing) -> None:
        """After the feet and hands are in place, and before the joints' limits."""

    def face(self, times: Array, weights: dict[str, Array]) -> None:
        """Change the (n,) weights of the face's shapes."""

    def shown(self, motion: Any) -> Iterable[Any]:
        """The `props.Prop`s that a bake makes for it, given the finished `Animation`."""
        return ()
