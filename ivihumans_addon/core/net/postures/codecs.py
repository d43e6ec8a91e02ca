"""The bytes of a posture. docs/reference/protocol.md is their specification."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, unit, wrapped
from ...motion.gait_phase import steady_cadence
from ...motion.live.inference import Effector, Effectors, inferred
from ...motion.live.reference import carried, relaxed
from ...motion.loops import reference_loops
from ...motion.pose import Poses
from ...motion.skeleton import BODY_JOINTS, FREE, LIMITS, REFERENCE_HEIGHT
from ..protocol import LARGEST_PAYLOAD, MessageKind
from ..unpacking import Malformed, Unpacker, floats
from .transforms import PART_COUNT, from_transforms, transforms_of

FURTHEST = 10_000.0  # metres from the stage's origin
HORIZON = 0.5  # seconds for which rates are followed
_HIGHEST = 20.0  # metres
_FINGERS, _RATES = 1, 2  # flags of joint angles
_TOP_RATE = 24.0  # metres or radians a second
_LEAST, _SPAN = LIMITS[FREE][:, 0], np.ptp(LIMITS[FREE], axis=1)
_BODY_ANGLES = int(FREE[:BODY_JOINTS].sum())


class Codec(IntEnum):
    TRANSFORMS = 0
    FLOATS = 1
    SHORTS = 2
    BYTES = 3
    EFFECTORS = 4
    STATE = 5


SLOWEST, FASTEST = 0.2, 8.0  # m/s of a state that walks
ANGLE_TYPES = {Codec.FLOATS: "<f4", Codec.SHORTS: "<u2", Codec.BYTES: "u1"}


class State(NamedTuple):
    """On the stage, in metres and radians. It walks the way that it faces."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0
    speed: float = 0.0
    phase: float = 0.0  # strides since the left foot landed
    seated: bool = False

    def after(self, seconds: float) -> "State":
        speed = self.speed * (not self.seated)
        steps = float(steady_cadence(np.array(speed), np.array(REFERENCE_HEIGHT))) * (
            speed >= SLOWEST
        )
        return self._replace(
            x=self.x + speed * seconds * np.sin(self.yaw),
            y=self.y - speed * seconds * np.cos(self.yaw),
            phase=(self.phase + seconds * steps / 2) % 1,
        )

    def pose(self) -> Poses:
        speed = self.speed * (self.speed >= SLOWEST and not self.seated)
        loops = reference_loops()
        pose = loops.pose_at(speed, loops.landing_at(speed) + self.phase, self.seated)
        pose.shift[:, :2] *= speed > 0  # A state tells where the hips are.
        return carried(pose, np.array([self[:3]]))


@dataclass(frozen=True, eq=False)
class PostureMessage:
    """A message that has been checked. The body is worked out only when it is asked for."""

    codec: Codec
    weight: float  # in the mixer
    content: Array | Effectors | State
    rates: Array | None = None  # (c,) how much each channel changes in a second

    def pose(self, age: float = 0.0) -> Poses:
        """One pose, `age` seconds after the message came."""
        if isinstance(self.content, State):
            return self.content.after(age).pose()
        if self.rates is None or isinstance(self.content, Effectors):
            return self._still
        return pose_of(self.content + min(age, HORIZON) * self.rates)

    @cached_property
    def _still(self) -> Poses:
        if isinstance(self.content, Effectors):
            return inferred(self.content)
        values = np.asarray(self.content)
        return from_transforms(values) if self.codec == Codec.TRANSFORMS else pose_of(values)


def channels_of(pose: Poses, fingers: bool) -> Array:
    """(c,) the hips' shift, and each angle that is free to change."""
    angles = pose.angles[:, 0][FREE]
    return np.concatenate([pose.shift[0], angles if fingers else angles[:_BODY_ANGLES]])


def pose_of(channels: Array) -> Poses:
    pose, count = relaxed(), len(channels) - 3
    angles = pose.angles[:, 0][FREE]
    angles[:count] = _within_limits(channels[3:])
    pose.angles[:, 0][FREE], pose.shift[0] = angles, channels[:3]
    return pose


def _within_limits(angles: Array) -> Array:
    least, span = _LEAST[: len(angles)], _SPAN[: len(angles)]
    angles = np.concatenate([angles[:2], wrapped(angles[2:3]), angles[3:]])
    return np.clip(angles, least, least + span)


def _header(codec: Codec, flags: int, weight: float, *numbers: Array) -> bytes:
    if not (0 <= weight <= 1 and all(np.isfinite(each).all() for each in numbers)):
        raise Malformed("its numbers must be finite, and its weight from 0 to 1.")
    return bytes([codec, flags, round(255 * weight)])


def encode_transforms(pose: Poses, weight: float = 1.0) -> bytes:
    header = _header(Codec.TRANSFORMS, 0, weight, pose.angles, pose.shift)
    return header + floats(transforms_of(pose))


def encode_angles(
    channels: Array, codec: Codec = Codec.SHORTS, rates: Array | None = None, weight: float = 1.0
) -> bytes:
    """From `channels_of`, and (c,) changes a second. A rate of zero takes one bit."""
    angles, count = _within_limits(channels[3:]), len(channels) - 3
    flags = _FINGERS * (count > _BODY_ANGLES) | _RATES * (rates is not None)
    data = _header(codec, flags, weight, channels, np.zeros(1) if rates is None else rates)
    if codec != Codec.FLOATS:
        top = np.iinfo(ANGLE_TYPES[codec]).max
        angles = np.round((angles - _LEAST[:count]) / _SPAN[:count] * top)
    data += floats(channels[:3]) + angles.astype(ANGLE_TYPES[codec]).tobytes()
    if rates is not None:
        # By the root, so that slow movements are as finely told as fast ones.
        steps = np.round(127 * np.sign(rates) * np.sqrt(np.minimum(np.abs(rates) / _TOP_RATE, 1)))
        data += np.packbits(steps != 0, bitorder="little").tobytes()
        data += steps[steps != 0].astype(np.int8).tobytes()
    return data


def encode_effectors(effectors: Effectors, weight: float = 1.0) -> bytes:
    flags = (effectors.left is not None) | (effectors.right is not None) << 1
    numbers = [array for each in effectors if each is not None for array in each]
    return _header(Codec.EFFECTORS, flags, weight, *numbers) + floats(*numbers)


def encode_state(state: State, weight: float = 1.0) -> bytes:
    numbers = np.array(state[:5])
    header = _header(Codec.STATE, int(state.seated), weight, numbers)
    numbers[2], numbers[4] = wrapped(numbers[2]), numbers[4] % 1
    return header + floats(numbers)


def decode_posture(data: bytes) -> PostureMessage:
    """Raises `Malformed`, and nothing else."""
    source = Unpacker(data, LARGEST_PAYLOAD[MessageKind.POSTURE])
    codec = Codec(source.choice("codec", len(Codec)))
    flags = source.choice("byte of flags", {Codec.TRANSFORMS: 1, Codec.STATE: 2}.get(codec, 4))
    weight, rates = source.choice("weight", 256) / 255, None
    if codec == Codec.TRANSFORMS:
        content = np.array([_transform(source) for _ in range(PART_COUNT)])
    elif codec == Codec.EFFECTORS:
        head = _effector(source)
        content = Effectors(head, *(_effector(source) if flags & bit else None for bit in (1, 2)))
    elif codec == Codec.STATE:
        content = _state(source, bool(flags))
    else:
        content = _channels(source, codec, len(_LEAST) if flags & _FINGERS else _BODY_ANGLES)
        rates = _rates(source, len(content)) if flags & _RATES else None
    source.finish()
    return PostureMessage(codec, weight, content, rates)


def _position(source: Unpacker) -> Array:
    return np.append(source.floats("position", 2, FURTHEST), source.floats("height", 1, _HIGHEST))


def _transform(source: Unpacker) -> Array:
    return np.append(_position(source), source.floats("rotation", 3, 7))


def _effector(source: Unpacker) -> Effector:
    position, rotation = _position(source), source.floats("quaternion", 4, 1.1)
    if abs(length(rotation) - 1) > 0.1:
        raise Malformed("a quaternion must have a length of 1.")
    return Effector(position[None], unit(rotation)[None])


def _state(source: Unpacker, seated: bool) -> State:
    (x, y), (yaw,) = source.floats("position", 2, FURTHEST), source.floats("yaw", 1, 7)
    (speed,), (phase,) = source.floats("speed", 1, FASTEST), source.floats("phase", 1, 1)
    if speed < 0:
        raise Malformed("its speed must not be negative.")
    return State(x, y, yaw, speed, phase, seated)


def _channels(source: Unpacker, codec: Codec, count: int) -> Array:
    shift = _position(source)
    if codec == Codec.FLOATS:
        return np.append(shift, source.floats("angles", count, 7))
    shares = source.array(ANGLE_TYPES[codec], count) / np.iinfo(ANGLE_TYPES[codec]).max
    return np.append(shift, _LEAST[:count] + shares * _SPAN[:count])


def _rates(source: Unpacker, count: int) -> Array:
    bits = np.unpackbits(source.array(np.uint8, -(-count // 8)), bitorder="little")
    if bits[count:].any():
        raise Malformed("it has a rate for a channel that it lacks.")
    steps = np.zeros(count)
    steps[bits[:count] > 0] = source.array(np.int8, int(bits.sum())) / 127
    return steps * np.abs(steps) * _TOP_RATE
