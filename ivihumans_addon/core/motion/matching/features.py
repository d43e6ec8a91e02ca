"""The numbers by which a planned step is compared with captured ones."""

import numpy as np

from ...arrays import Array
from ...geometry import turned
from ..signals import sampled

_MOMENTS = np.array([-0.3, 0.05, 0.35])  # seconds from the foot's lift

# Columns. The last six are known only once the foot has lifted.
VELOCITY, TURN, RUNNING = slice(0, 6), slice(6, 8), 8
SWING, ORIGIN, MOVE, FLIGHT = slice(9, 15), slice(9, 11), slice(11, 13), 14
# What a unit of each costs: m/s, radians, the share of running, metres, radians and seconds.
WEIGHTS = np.array([2.2, 1.6, 2.2, 1.6, 2.2, 1.6, 1.3, 1.3, 2.5, 1.5, 1.5, 1.5, 1.0, 0.3, 1.5])
# The power of the speed by which each grows, in a faster walk of the same kind.
STRETCH = np.array([1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0.5, 0.5, 0.5, 0, -0.3], np.float32)
MIRRORED = np.array([-1, 1, -1, 1, -1, 1, -1, -1, 1, -1, 1, -1, 1, -1, 1])


def step_features(
    root: tuple[Array, Array],
    rate: float,
    lifts: Array,
    lands: Array,
    ends: tuple[Array, Array],
    running: Array,
    size: float = 1.0,
    swivel: Array | float = 0.0,
) -> Array:
    """(s, 15) of steps between these rows, for legs of the usual length.

    `root` is its (n, 3) places and (n,) yaw. `ends` are the (s, 3) x, y and yaw of the footprints.
    The legs are turned by `swivel` from the root.
    """
    (places, yaw), (origin, goal), quick = root, ends, size**-0.5
    moments = lifts[:, None] + _MOMENTS * rate
    facing: Array = sampled(yaw, lifts) + swivel
    velocity = turned(sampled(np.gradient(places, axis=0) * rate, moments), -facing[:, None])
    return np.column_stack(
        [
            velocity[..., :2].reshape(-1, 6) * quick,
            sampled(yaw, moments[:, ::2]) - sampled(yaw, lifts)[:, None],
            running,
            turned(origin - sampled(places, lifts), -facing)[:, :2] / size,
            turned(goal - origin, -facing)[:, :2] / size,
            (goal - origin)[:, 2],
            (lands - lifts) / rate * quick,
        ]
    )


def lead_of(features: Array) -> float:
    """Metres ahead of the root at which a step's foot lands."""
    onward = features[VELOCITY][3::2].mean() * features[FLIGHT]
    return float(onward - features[ORIGIN][1] - features[MOVE][1])
