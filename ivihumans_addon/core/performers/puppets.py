"""Bodies and faces as their drivers' latest messages leave them, on a host or a guest."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..arrays import Array
from ..geometry import turned, wrapped
from ..motion.live.inference import looking
from ..motion.live.performance import FADE
from ..motion.live.reference import seen_from, travel_of
from ..motion.mixer import Layer
from ..motion.pose import Poses
from ..motion.signals import ease
from ..motion.skeleton import Part
from ..net.faces.receiving import DrivenFace
from ..net.postures.codecs import Codec, PostureMessage
from ..problems import AuthoringError

LEGS = frozenset({Part.LEFT_LEG, Part.RIGHT_LEG})
TRACKED_FACE, FILE, CLIENT = range(3)  # priorities in the mixer
_LEASH = (0.1, 0.5)  # metres and radians that the hips stray before the agent's root follows
_LEAP = 1.0  # metres at once, which only a performer that has started again elsewhere makes


def body_parts(names: Iterable[str]) -> frozenset[Part]:
    return frozenset(part for part in Part if part.name.lower() in names)


def parts_named(names: Iterable[str]) -> frozenset[Part]:
    """From what an author wrote, such as "left_arm"."""
    wanted = {str(name).strip().lower() for name in ([names] if isinstance(names, str) else names)}
    known = [part.name.lower() for part in Part]
    if not wanted or not wanted <= {*known}:
        stray = f"'{min(wanted - {*known})}' is no part of a body. " if wanted else ""
        raise AuthoringError(f"{stray}Choose from {', '.join(known)}.")
    return body_parts(wanted)


class Drive:
    """One driver's say over some parts of a body."""

    def __init__(
        self, parts: frozenset[Part], priority: int, posture: PostureMessage, time: float
    ) -> None:
        self.parts, self.priority, self.since = parts, priority, time
        self.posture, self.heard = posture, time
        self.pose = posture.pose()  # on its stage
        self.root = travel_of(self.pose)[0]  # where on the stage the agent's root is
        self.root_before = self.root  # as this step began, which is where the take has it

    @property
    def moves_hips(self) -> bool:
        return {Part.TORSO, *LEGS} <= self.parts

    @property
    def captured(self) -> frozenset[Part]:
        """Under a head and hands, a bake steps the legs itself."""
        return self.parts - LEGS if self.posture.codec == Codec.EFFECTORS else self.parts

    def advance(self, time: float) -> Array:
        """(3,) the x, y and turn by which the root must follow, in its own frame."""
        self.pose = self.posture.pose(time - self.heard)
        away = travel_of(self.pose)[0] - self.root
        distance, turn = float(np.hypot(*away[:2])), float(wrapped(away[2]))
        if distance > _LEAP:
            self.root = self.root_before = travel_of(self.pose)[0]
            return np.zeros(3)
        away[:2] *= 1 - _LEASH[0] / max(distance, _LEASH[0])
        away[2] = turn - np.clip(turn, -_LEASH[1], _LEASH[1])
        self.root_before, self.root = self.root, self.root + away
        return turned(away, -self.root_before[2])

    def layer(self, time: float) -> Layer:
        weight = self.posture.weight * ease(np.array([time - self.since]), -0.1, FADE)
        pose = seen_from(self.pose, self.root[None])
        return Layer(
            pose, slice(0, 1), weight, self.parts, self.priority, False, not self.moves_hips
        )


@dataclass(eq=False)
class Puppet:
    """All that drives one agent."""

    drives: dict[str, Drive] = field(default_factory=dict)  # by driver
    face: DrivenFace = field(default_factory=DrivenFace)

    def take_posture(
        self, by: str, parts: frozenset[Part], priority: int, posture: PostureMessage, time: float
    ) -> None:
        if drive := self.drives.get(by):
            drive.parts, drive.posture, drive.heard = parts, posture, time
        else:
            self.drives[by] = Drive(parts, priority, posture, time)

    @property
    def tracked_head(self) -> Poses | None:
        tracked = self.face.tracked
        return looking(tracked.head, tracked.gaze) if tracked else None

    def layers(self, time: float) -> list[Layer]:
        layers = [drive.layer(time) for drive in self.drives.values()]
        if head := self.tracked_head:
            layers.append(
                Layer(head, slice(0, 1), np.ones(1), frozenset({Part.HEAD}), TRACKED_FACE)
            )
        return layers
