"""Rotations and key reduction, against SciPy."""

import numpy as np
import pytest
from ivihumans.ivihumans_addon.core.motion import rotations
from ivihumans.ivihumans_addon.core.motion.keys import reduce_channels
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_euler_angles_never_flip_even_through_gimbal_lock(order):
    times = np.linspace(0, 10, 1000)[:, None]
    path = Rotation.from_euler(order.lower(), times * (0.9, 0.7, -1.3))
    euler = rotations.to_euler(rotations.continuous(np.roll(path.as_quat(), 1, axis=1)), order)
    again = Rotation.from_euler(order.lower(), euler[:, ["XYZ".index(axis) for axis in order]])
    assert (again.inv() * path).magnitude().max() < 1e-6
    assert np.abs(np.diff(euler, axis=0)).max() < 0.02


@pytest.mark.parametrize("seed", range(5))
def test_reduced_curves_stay_within_tolerance_with_keys_on_frames(seed):
    random = np.random.default_rng(seed)
    frames = 1 + np.arange(481) / 2
    wave = np.sin(np.outer(random.uniform(0.02, 0.4, 4), frames)).sum(axis=0)
    tolerance = np.where(frames < 100, 0.001, 0.01)
    moving, still = reduce_channels(frames, np.array([wave, 0 * wave + 2]), tolerance, 2)
    curve = CubicHermiteSpline(moving.frames, moving.values, moving.slopes)
    assert (np.abs(curve(frames) - wave) <= tolerance + 1e-5).all()
    assert len(moving.frames) <= 120 and (moving.frames[2:-2] % 1 == 0).all()
    assert list(still.values) == [2]
