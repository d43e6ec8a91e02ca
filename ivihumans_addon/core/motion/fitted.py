"""The gait's numbers that are fitted to captured walkers. `tools/fit_gait.py` writes them."""

import numpy as np

from ..arrays import Array
from .signals import mix

SPEEDS = (0.7, 1.7, 2.7, 3.8)  # m/s of each column, for legs of the usual length
# Lengths are metres for such legs, and angles are radians. `lead` is how far the left foot is ahead
# of the right, in legs, `passing` how fast that grows, and `support` is 1 on the left foot.
LEGS = {
    "lift": (0.052, 0.062, 0.05, 0.048),  # steps by which a foot leaves the ground sooner
    "land": (0.002, 0.007, 0.015, 0.015),  # and meets it later
    "behind": (0.234, 0.257, 0.262, 0.29),  # how early in its stance the hip passes over the ankle
    "track": (0.655, 0.655, 0.567, 0.566),  # the feet's width apart, against the hip joints'
    "strike": (1.175, 1.221, 1.073, 1.075),  # the toes' rise, by how far ahead the foot lands
    "flatten": (0.107, 0.082, 0.08, 0.08),  # seconds until the sole is down
    "push": (1.201, 1.274, 1.293, 1.212),  # the heel's rise, by how far behind the foot lifts
    "roll": (3.2, 3.2, 1.81, 1.815),  # the power of time by which it rises
    "even": (0.002, 0.002, 0.734, 0.739),  # how steady a swinging foot's pace is
    # Added early, half way or late in a swing, for each metre of it.
    "on early": (-0.008, -0.025, -0.118, -0.107),
    "on late": (0.012, -0.056, 0.049, 0.078),
    "up early": (0.036, 0.06, 0.086, 0.119),
    "up half": (-0.064, -0.035, -0.055, -0.061),
    "up late": (0.005, -0.007, 0.052, 0.042),
    "pitch early": (-0.159, -0.021, 0.249, 0.275),
    "pitch late": (-0.044, 0.04, -0.036, -0.061),
    # The hips. Once a step: by itself, by `lead` squared, and by `lead` times `passing`.
    "rise": (0.004, -0.002, -0.07, -0.069),
    "rise lead": (-0.082, -0.098, -0.026, -0.052),
    "rise passing": (0.03, 0.084, 0.225, 0.136),
    "knee early": (0.266, 0.348, 0.357, 0.357),  # a walker's, as the other foot lifts
    "knee late": (0.104, 0.097, 0.095, 0.095),
    "surge lead": (0.023, 0.026, 0.051, 0.037),
    "surge passing": (-0.104, -0.03, -0.037, -0.001),
    "tilt lead": (-0.01, -0.017, 0.051, 0.037),
    "tilt passing": (0.024, 0.043, 0.09, 0.062),
    # Once a stride.
    "sway": (0.379, 0.357, 0.07, 0.055),  # the share of the way to the standing foot
    "list": (0.003, 0.064, 0.082, 0.09),  # by `support`
    "list lead": (0.031, 0.03, -0.023, -0.015),
    "turn lead": (0.101, 0.138, -0.094, -0.032),
    "turn passing": (-0.075, -0.03, 0.071, 0.099),
}
ABOVE = {
    "bow lead": (0.018, 0.046, 0.171, 0.2),
    "bow passing": (-0.092, -0.013, -0.194, -0.198),
    "bend": (0.042, 0.029, 0.042, 0.089),  # of the chest to the side, by `support`
    "bend lead": (0.062, 0.063, 0.019, 0.02),
    "chest lead": (0.011, 0.035, 0.258, 0.147),  # its turn
    "chest passing": (0.112, 0.017, -0.01, -0.02),
    "arm": (0.128, 0.03, 0.428, 0.43),  # backwards
    "arm lead": (0.139, 0.321, 0.085, 0.135),
    "arm passing": (0.173, 0.059, 0.252, 0.35),
    "arm inwards": (0.1, 0.1, 0.189, 0.164),  # its twist
    "elbow": (0.261, 0.217, 1.726, 1.329),
    "elbow lead": (0.088, 0.368, 0.088, 0.254),
    "elbow passing": (0.067, -0.115, 0.108, 0.128),
    "elbow peak": (0.986, 1.0, 1.0, 1.0),  # by the square of its own swing
}


class Fitted:
    """Each number by its name, at these m/s for legs of the usual length and shares of a run."""

    def __init__(self, speed: Array, run: Array) -> None:
        brisk = np.clip((speed - SPEEDS[0]) / (SPEEDS[1] - SPEEDS[0]), 0, 1.3)
        fast = np.clip((speed - SPEEDS[2]) / (SPEEDS[3] - SPEEDS[2]), -0.3, 1.2)
        self._brisk, self._fast, self._run = brisk, fast, run if run.any() else None

    def __getitem__(self, name: str) -> Array:
        slow, brisk, jog, fast = LEGS.get(name) or ABOVE[name]
        walk = mix(slow, brisk, self._brisk)
        return walk if self._run is None else mix(walk, mix(jog, fast, self._fast), self._run)
