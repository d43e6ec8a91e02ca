"""The gait's numbers that are fitted to captured walkers. `tools/fit_gait.py` writes them."""

import numpy as np

from ..arrays import Array
from .signals import mix

SPEEDS = (0.7, 1.7, 2.7, 3.8)  # m/s of each column, for legs of the usual length
# Lengths are metres for such legs, and angles are radians. `lead` is how far the left foot is ahead
# of the right, in legs, `passing` how fast that grows, and `support` is 1 on the left foot.
LEGS = {
    "lift": (0.044, 0.076, 0.08, 0.08),  # steps by which a foot leaves the ground sooner
    "land": (0.001, 0.011, 0.015, 0.015),  # and meets it later
    "behind": (0.22, 0.268, 0.343, 0.386),  # how early in its stance the hip passes over the ankle
    "track": (0.695, 0.684, 0.616, 0.61),  # the feet's width apart, against the hip joints'
    "strike": (
        1.169,
        1.21,
        1.212,
        1.187,
    ),  # the toes' rise at landing, for each leg that it is ahead
    "flatten": (0.141, 0.127, 0.08, 0.08),  # seconds until the sole is down
    "push": (
        1.286,
        1.384,
        1.157,
        0.905,
    ),  # the heel's rise at lifting, for each leg that it is behind
    "roll": (3.619, 3.679, 1.955, 1.994),  # the power of time by which it rises
    # Added early, half way or late in a swing, for each metre of it.
    "on early": (-0.025, -0.025, -0.12, -0.086),
    "on late": (0.029, -0.006, 0.029, 0.071),
    "up early": (0.041, 0.051, 0.086, 0.117),
    "up half": (-0.072, -0.031, -0.031, -0.04),
    "up late": (0.009, -0.002, 0.03, 0.018),
    "pitch early": (-0.209, -0.114, 0.338, 0.363),
    "pitch late": (-0.004, 0.002, 0.012, -0.081),
    # The hips. Once a step: by itself, by `lead` squared, and by `lead` times `passing`.
    "rise": (-0.003, -0.01, -0.052, -0.082),
    "rise lead": (-0.06, -0.065, 0.009, -0.015),
    "rise passing": (0.02, 0.02, 0.155, 0.097),
    "knee early": (0.22, 0.42, 0.0, 0.0),  # of a walker's standing leg, as the other foot lifts
    "knee late": (0.11, 0.1, 0.0, 0.0),
    "surge lead": (0.023, 0.028, 0.107, 0.078),
    "surge passing": (-0.119, -0.029, -0.092, -0.039),
    "tilt lead": (0.018, -0.013, 0.085, 0.084),
    "tilt passing": (0.016, 0.051, 0.083, 0.033),
    # Once a stride.
    "sway": (0.38, 0.363, 0.127, 0.027),  # the share of the way to the foot that bears the weight
    "list": (-0.002, 0.083, 0.067, 0.092),  # by `support`
    "list lead": (0.026, 0.04, -0.069, -0.021),
    "turn lead": (0.113, 0.147, -0.134, -0.028),
    "turn passing": (-0.084, -0.035, 0.072, 0.101),
}
ABOVE = {
    "bow lead": (0.017, 0.046, 0.18, 0.211),
    "bow passing": (-0.097, -0.018, -0.212, -0.212),
    "bend": (0.041, 0.03, 0.039, 0.089),  # of the chest to the side, by `support`
    "bend lead": (0.06, 0.064, 0.015, 0.021),
    "chest lead": (0.011, 0.035, 0.271, 0.154),  # its turn
    "chest passing": (0.112, 0.017, -0.009, -0.021),
    "arm": (0.129, 0.031, 0.429, 0.432),  # backwards
    "arm lead": (0.141, 0.325, 0.089, 0.141),
    "arm passing": (0.173, 0.056, 0.268, 0.366),
    "arm inwards": (0.1, 0.1, 0.193, 0.167),  # its twist
    "elbow": (0.261, 0.203, 1.717, 1.304),
    "elbow lead": (0.083, 0.37, 0.099, 0.256),
    "elbow passing": (0.073, -0.117, 0.124, 0.141),
    "elbow peak": (1.476, 1.499, 1.497, 1.499),  # by the square of its own swing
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
