"""The gait's numbers that are fitted to captured walkers. `tools/fit_gait.py` writes them."""

import numpy as np

from ..arrays import Array
from .signals import mix

SPEEDS = (0.7, 1.7, 2.7, 3.8)  # m/s of each column, for legs of the usual length
# Lengths are metres for such legs, and angles are radians. `lead` is how far the left foot is ahead
# of the right, in legs, `passing` how fast that grows, and `support` is 1 on the left foot.
LEGS = {
    "lift": (0.054, 0.075, 0.08, 0.074),  # steps by which a foot leaves the ground sooner
    "land": (0.005, 0.009, 0.015, 0.015),  # and meets it later
    "behind": (0.247, 0.28, 0.322, 0.344),  # how early in its stance the hip passes over the ankle
    "track": (0.656, 0.653, 0.588, 0.588),  # the feet's width apart, against the hip joints'
    "strike": (1.17, 1.211, 1.191, 1.193),  # the toes' rise, by how far ahead the foot lands
    "flatten": (0.119, 0.102, 0.08, 0.08),  # seconds until the sole is down
    "push": (1.286, 1.384, 1.171, 1.093),  # the heel's rise, by how far behind the foot lifts
    "roll": (3.199, 3.199, 2.025, 2.026),  # the power of time by which it rises
    # Added early, half way or late in a swing, for each metre of it.
    "on early": (-0.035, -0.035, -0.12, -0.104),
    "on late": (0.012, -0.036, 0.028, 0.063),
    "up early": (0.051, 0.076, 0.096, 0.128),
    "up half": (-0.076, -0.047, -0.058, -0.068),
    "up late": (0.017, 0.009, 0.044, 0.04),
    "pitch early": (-0.206, -0.114, 0.289, 0.306),
    "pitch late": (-0.039, -0.013, -0.004, -0.041),
    # The hips. Once a step: by itself, by `lead` squared, and by `lead` times `passing`.
    "rise": (0.017, -0.002, -0.033, -0.033),
    "rise lead": (-0.1, -0.091, 0.006, -0.025),
    "rise passing": (0.036, 0.089, 0.191, 0.123),
    "knee early": (0.29, 0.363, 0.031, 0.031),  # a walker's, as the other foot lifts
    "knee late": (0.105, 0.095, 0.176, 0.176),
    "surge lead": (0.026, 0.028, 0.062, 0.042),
    "surge passing": (-0.105, -0.034, -0.041, -0.005),
    "tilt lead": (0.004, -0.013, 0.067, 0.054),
    "tilt passing": (0.009, 0.034, 0.077, 0.05),
    # Once a stride.
    "sway": (0.385, 0.37, 0.072, 0.056),  # the share of the way to the standing foot
    "list": (-0.005, 0.08, 0.077, 0.087),  # by `support`
    "list lead": (0.028, 0.036, -0.041, -0.023),
    "turn lead": (0.115, 0.149, -0.095, -0.032),
    "turn passing": (-0.076, -0.032, 0.07, 0.098),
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
