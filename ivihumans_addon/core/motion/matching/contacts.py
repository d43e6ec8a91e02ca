"""Find when a capture's feet swing, and whether it loops or is made on the spot."""

import numpy as np

from ...arrays import Array
from ...geometry import length, wrapped
from ..pose import Poses
from ..signals import smooth, spans
from ..skeleton import BODY_JOINTS
from .channels import RATE

_LAPS, _LEAST_SECONDS = 3, 6.0  # of a loop, so that its steps have a past and a future
_PEELED = 0.035  # of a swing's way
_LONGEST_LOOP = 60.0  # seconds


def looped(poses: Poses, rate: float, slack: float) -> Poses | None:
    """Several laps of it, if it ends as it begins or a frame short of that.

    `slack` is how far apart its ends may be, in the motion of a frame.
    """
    angles, shift = poses.angles[:BODY_JOINTS], poses.shift
    if len(shift) < 3 or len(shift) > _LONGEST_LOOP * rate:
        return poses if slack == np.inf else None
    gap = wrapped(angles[:, 0] - angles[:, -1])
    pace = (angles[:, -1] - angles[:, -2] + angles[:, 1] - angles[:, 0]) / 2
    size = np.linalg.norm
    if size(gap - pace) < 0.7 * size(pace):
        last = poses.angles[:, -1:] + wrapped(poses.angles[:, :1] - poses.angles[:, -1:])
        poses = Poses.joined([poses, Poses(last, 2 * shift[-1:] - shift[-2:-1])])
    elif np.abs(gap).max() > 0.02 and size(gap) > slack * (size(pace) + 1e-9):
        return None
    count = len(poses.shift) - 1
    rows = np.arange(max(_LAPS, int(np.ceil(_LEAST_SECONDS * rate / count))) * count + 1)
    laps = poses.closed().rows(rows % count)
    laps.shift[:, :2] += np.outer(rows / count, (poses.shift[-1] - poses.shift[0])[:2])
    return laps


def ground_velocity(soles: Array) -> Array:
    """(3,) m/s at which the ground goes by under a walk that is made on the spot.

    `soles` is (n, 2, 2, 3): the heel and the ball of each foot.
    """
    heights, velocity = soles[..., 2], np.gradient(soles, axis=0) * RATE
    lowest = heights.min(axis=(1, 2), keepdims=True)
    going = np.zeros(3)
    # A walker's heel may dip below its sole, and a runner's foot skims the ground.
    for within in (0.09, 0.025):
        down = (heights == lowest) & (heights <= np.percentile(lowest, 10) + within)
        if length(going := np.median(velocity[down], axis=0) * (1, 1, 0)) < 2.2:
            break
    return going * (length(going) > 0.25)


def swings(soles: Array, speed: Array) -> Array:
    """(k, 2) the frames, with fractions, at which a foot lifts and lands.

    `soles` is its (n, 2, 3) heel and ball, and `speed` the body's (n,) m/s. A foot is down while
    either is still. Speeds are used, as a capture's heights are good to centimetres at best.
    """
    own = length(np.gradient(soles[..., :2], axis=0)).min(axis=1) * RATE
    excess, found = own / (0.13 + 0.4 * speed) - 1, []
    aloft = excess > 0
    # A runner's foot hangs still behind, and any foot may pause in the air.
    height = soles[..., 2].min(axis=1)
    aloft |= height > np.percentile(height, 10) + 0.1
    for first, last in spans(aloft).tolist():
        if first == 0 or last == len(own):
            found.append((first - 1.0, float(last)))
        elif last - first > 0.12 * RATE and length(soles[last] - soles[first - 1]).max() > 0.07:
            rise, fall = np.abs(excess[[first - 1, first]]), np.abs(excess[[last - 1, last]])
            lift, land = first - rise[1] / rise.sum(), last - fall[1] / fall.sum()
            # A foot creeps as it peels off, for a skeleton's ball is not where it bends.
            gone = np.append(0, np.cumsum(own[first:last]))
            left = np.interp(_PEELED * gone[-1], gone, np.arange(len(gone)) + first - 0.5)
            found.append((max(lift, float(left)), land))
    return np.reshape(found, (-1, 2))


def trend(signal: Array, seconds: float) -> Array:
    """Smoothed, and at the ends carried on at its slope, as a take may open in mid-stride."""
    reach, span = round(seconds * RATE), min(round(0.8 * RATE), len(signal) - 1)
    beyond = np.arange(1, reach + 1).reshape(-1, *[1] * (signal.ndim - 1)) / span
    before = signal[0] + beyond[::-1] * (signal[0] - signal[span])
    after = signal[-1] + beyond * (signal[-1] - signal[-1 - span])
    return smooth(np.concatenate([before, signal, after]), reach)[reach:-reach]
