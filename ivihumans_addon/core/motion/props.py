"""`Prop`: where a generated model shows while someone is animated.

A `Gesture`'s `props` and a `MotionSource`'s `shown` give these once the body is posed, and the bake
makes and keys an object for each model's name.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..geometry import turned
from .performer import Animation, Performer
from .pose import HANDS, Placement, mirrored
from .prop_models import Point, PropModel
from .rotations import IDENTITY, Z, about, blend, continuous, multiply, rotate
from .signals import mix


@dataclass(frozen=True, eq=False)
class Prop:
    """It shows only in `rows` of the animation. Of two with one name, the later wins."""

    model: PropModel
    rows: slice
    position: Array  # (r, 3) or (3,) metres from the tracks' origin
    rotation: Array  # (r, 4) or (4,)
    parent: str = ""  # the name of an earlier prop, in whose frame those two are instead

    def towards(self, other: "Prop", share: Array) -> "Prop":
        """Part of the way to another with the same rows, as from a table into a hand."""
        position = mix(np.asarray(self.position), np.asarray(other.position), share[:, None])
        rotation = blend(self.rotation, other.rotation, share)
        return replace(self, position=position, rotation=rotation)


def rows_between(motion: Animation, start: float, end: float) -> slice:
    return slice(*np.searchsorted(motion.times, [start, end]).tolist())


def joint_frame(motion: Animation, joint: int, rows: slice) -> tuple[Array, Array]:
    """(r, 3) metres from the tracks' origin, and (r, 4) its turn from the zero pose."""
    placement, yaw = Placement(motion.physique, motion.poses.rows(rows)), motion.yaw[rows]
    position = motion.root[rows] + turned(placement.position(joint), yaw)
    return position, multiply(about(Z, yaw), placement.rotation(joint))


def on_joint(
    model: PropModel,
    motion: Animation,
    rows: slice,
    joint: int,
    offset: Point = (0, 0, 0),
    turn: Array = IDENTITY,
) -> Prop:
    """Fixed to a joint. `offset` from it and `turn` place the model on a body in the zero pose."""
    position, rotation = joint_frame(motion, joint, rows)
    position = position + rotate(rotation, np.asarray(offset, float))
    return Prop(model, rows, position, multiply(rotation, turn))


def in_hand(
    model: PropModel,
    motion: Animation,
    rows: slice,
    side: int,
    offset: Point = (0, 0, 0),
    turn: Array = IDENTITY,
) -> Prop:
    """`offset` from the palm's point and `turn` are for the left hand: see `hands.py` for its axes.

    They are mirrored for the right.
    """
    place = motion.physique.palm(side) + np.multiply(offset, (1 - 2 * side, 1, 1))
    turn = np.concatenate([turn[..., :1], mirrored(turn[..., 1:], side)], axis=-1)
    return on_joint(model, motion, rows, HANDS[side], place, turn)


def props_of(performer: Performer, motion: Animation) -> Iterable[Prop]:
    yield from motion.props
    for cue in sorted(performer.cues, key=lambda cue: cue.start):
        if cue.gesture.props and cue.start <= motion.times[-1] and cue.end >= motion.times[0]:
            yield from cue.gesture.props(cue, motion)
    for source in performer.sources:
        yield from source.shown(motion)


def joined(props: Iterable[Prop], motion: Animation) -> list[tuple[Prop, Array]]:
    """One over all rows for each name that ever shows, and (n,) whether it does."""
    count, named = len(motion.times), dict[str, list[Prop]]()
    for prop in props:
        named.setdefault(prop.model.name, []).append(prop)
    result = []
    for own in named.values():
        position, rotation, shown = (
            np.zeros((count, 3)),
            np.zeros((count, 4)),
            np.zeros(count, bool),
        )
        for prop in own:
            position[prop.rows], rotation[prop.rows] = prop.position, prop.rotation
            shown[prop.rows] = True
        if len(rows := np.flatnonzero(shown)):
            # It waits where it was last or will be next, so that motion blur draws no streak.
            near = rows[np.searchsorted((rows[1:] + rows[:-1]) / 2, np.arange(count))]
            whole = own[0].model, slice(0, count), position[near], continuous(rotation[near])
            result.append((Prop(*whole, own[0].parent), shown & motion.present))
    return result
