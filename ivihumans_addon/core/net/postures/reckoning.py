"""Dead reckoning: a sender keeps silent while what it last sent still foretells the posture."""

from collections import deque

import numpy as np

from ...arrays import Array
from ...geometry import length, turn_between, wrapped
from ...motion.live.inference import effectors_of
from ...motion.live.reference import joint_positions, relaxed, travel_of
from ...motion.pose import Poses
from ...motion.skeleton import BODY_JOINTS, FREE
from .codecs import (
    ANGLE_TYPES,
    FASTEST,
    SLOWEST,
    Codec,
    PostureMessage,
    State,
    channels_of,
    decode_posture,
    encode_angles,
    encode_effectors,
    encode_state,
    encode_transforms,
)

TOLERANCE = 0.04  # metres of mean error over the joints, at which a message is due
LONGEST_SILENCE = 1.0  # seconds, so that a skipped message or a small change is made good
_TURN_FOR_A_METRE = 15.0  # radians of any one joint that count as much as a metre of mean error
_NEGLIGIBLE = 0.012  # m/s of the mean joint
_STATE_SLACK = (0.15, 0.35, 0.3)  # metres, radians and m/s that a state may be wrong by
_SEATED = -0.3  # metres of the hips' shift


def _leverage() -> Array:
    """(c,) the metres that the mean joint moves for a unit of each channel, and a little more."""
    joints, axes = np.nonzero(FREE)
    poses = relaxed(len(joints) + 1)
    poses.angles[joints, np.arange(len(joints)), axes] += 0.01
    positions = joint_positions(poses)
    moved = length(positions[:-1] - positions[-1]).mean(axis=1) / 0.01
    return np.concatenate([np.ones(3), moved + 0.005])


class Sender:
    """Turns a stream of poses into messages of one kind.

    With a `tolerance` of 0 every pose is sent. A state is sent only when it changes, whatever that.
    """

    def __init__(
        self,
        codec: Codec = Codec.SHORTS,
        tolerance: float = TOLERANCE,
        fingers: bool = False,
        weight: float = 1.0,
    ) -> None:
        self._codec, self._tolerance = codec, tolerance
        self._fingers, self._weight = fingers, weight
        self._past: deque[tuple[float, Array]] = deque(maxlen=6)
        self._sent: tuple[float, PostureMessage] | None = None
        self._leverage = _leverage()

    def message(self, time: float, pose: Poses) -> bytes | None:
        """For one pose. `time` is in seconds, and must rise."""
        channels = channels_of(pose, self._fingers)
        self._past.append((time, channels))
        data = self._state(time, pose) if self._codec == Codec.STATE else self._body(time, pose)
        if data and (self._tolerance or self._codec == Codec.STATE):
            self._sent = time, decode_posture(data)
        return data

    def _body(self, time: float, pose: Poses) -> bytes | None:
        if self._codec in ANGLE_TYPES:
            if self._is_foretold(time, pose):
                return None
            rates = self._rates() if self._tolerance else None
            return encode_angles(self._past[-1][1], self._codec, rates, self._weight)
        if self._codec == Codec.TRANSFORMS:
            return encode_transforms(pose, self._weight)
        return encode_effectors(effectors_of(pose), self._weight)

    def _is_foretold(self, time: float, pose: Poses) -> bool:
        if not self._sent or time - self._sent[0] >= LONGEST_SILENCE:
            return False
        guess = self._sent[1].pose(time - self._sent[0])
        theirs, true = joint_positions(Poses.joined([guess, pose]))
        # A turn of the head or of a finger moves few joints, and is seen all the same.
        turns = wrapped(guess.angles - pose.angles)
        turn = np.abs(turns if self._fingers else turns[:BODY_JOINTS]).max() / _TURN_FOR_A_METRE
        return max(length(theirs - true).mean(), turn) < self._tolerance

    def _changes(self, count: int) -> tuple[Array, Array]:
        """(k,) seconds and (k, c) channels of the latest poses, less those of the last."""
        times, values = (np.array(each[-count:]) for each in zip(*self._past, strict=True))
        values -= values[-1]
        values[:, 3:] = wrapped(values[:, 3:])
        return times - times[-1], values

    def _rates(self) -> Array | None:
        """From the parabola through the last three poses, without those that hardly matter."""
        times, values = self._changes(3)
        if len(times) < 3:
            return None
        powers = np.column_stack([times, times**2 / 2])
        rates = np.linalg.lstsq(powers, values, rcond=None)[0][0]
        rates *= np.abs(rates) * self._leverage[: len(rates)] > _NEGLIGIBLE
        return rates if rates.any() else None

    def _state(self, time: float, pose: Poses) -> bytes | None:
        times, values = self._changes(6)
        x, y, yaw = travel_of(pose)[0]
        velocity = values[0, :2] / times[0] if len(times) > 1 else np.zeros(2)
        speed = min(float(np.hypot(*velocity)), FASTEST)
        if speed >= SLOWEST:
            yaw = np.arctan2(velocity[0], -velocity[1])
        state = State(x, y, yaw, speed * (speed >= SLOWEST), 0, bool(pose.shift[0, 2] < _SEATED))
        if self._sent and isinstance(last := self._sent[1].content, State):
            guess = last.after(time - self._sent[0])
            turn = turn_between(yaw, guess.yaw)
            errors = np.array([np.hypot(guess.x - x, guess.y - y), turn, guess.speed - state.speed])
            if (np.abs(errors) < _STATE_SLACK).all() and guess.seated == state.seated:
                return None
            state = state._replace(phase=guess.phase)
        return encode_state(state, self._weight)
