"""The gait's numbers that are fitted to captured walkers. `tools/fit_gait.py` writes them."""

import numpy as np

from ..arrays import Array
from .signals import mix

SPEEDS = (0.7, 1.7, 2.7, 3.8)  # m/s of each column, for legs of the usual length
# Lengths are metres for such legs, and angles are radians. `lead` is how far the left foot is ahead
# of the right, in legs, `passing` how fast that grows, and `support` is 1 on the left foot.
LEGS = {
    "lift": (0.052, 0.062, 0.05, 0.029),  # steps by which a foot leaves the ground sooner
    "land": (0.004, 0.008, 0.025, 0.025),  # and meets it later
    "behind": (0.233, 0.255, 0.205, 0.273),  # how early in its stance the hip passes over the ankle
    "track": (0.655, 0.655, 0.562, 0.56),  # the feet's width apart, against the hip joints'
    "strike": (1.171, 1.215, 0.876, 0.844),  # the toes' rise, by how far ahead the foot lands
    "flatten": (0.109, 0.082, 0.129, 0.129),  # seconds until the sole is down
    "push": (1.212, 1.28, 1.25, 1.201),  # the heel's rise, by how far behind the foot lifts
    "roll": (3.199, 3.199, 1.7, 1.7),  # the power of time by which it rises
    "even": (0.002, 0.002, 0.217, 0.217),  # how steady a swinging foot's pace is
    # Added early, half way or late in a swing, for each metre of it.
    "on early": (-0.001, -0.024, -0.088, -0.07),
    "on late": (0.007, -0.054, -0.037, 0.001),
    "up early": (0.042, 0.061, 0.079, 0.101),
    "up half": (-0.064, -0.029, -0.027, -0.039),
    "up late": (0.02, -0.002, 0.047, 0.029),
    "pitch early": (-0.163, -0.013, 0.303, 0.371),
    "pitch late": (-0.049, 0.03, -0.014, -0.092),
    # The hips. Once a step: by itself, by `lead` squared, and by `lead` times `passing`.
    "rise": (0.004, -0.001, -0.074, -0.069),
    "rise lead": (-0.083, -0.101, -0.051, -0.052),
    "rise passing": (0.045, 0.087, 0.222, 0.139),
    "knee early": (0.265, 0.337, 0.357, 0.357),  # a walker's, as the other foot lifts
    "knee late": (0.111, 0.105, 0.095, 0.095),
    "surge lead": (0.031, 0.031, 0.096, 0.061),
    "surge passing": (-0.103, -0.033, -0.073, -0.014),
    "tilt lead": (-0.012, -0.015, 0.064, 0.06),
    "tilt passing": (0.023, 0.043, 0.06, 0.047),
    # Once a stride.
    "sway": (0.378, 0.357, 0.08, 0.064),  # the share of the way to the standing foot
    "list": (-0.004, 0.057, 0.09, 0.103),  # by `support`
    "list lead": (0.029, 0.025, -0.007, -0.018),
    "turn lead": (0.104, 0.139, -0.073, -0.013),
    "turn passing": (-0.076, -0.03, 0.072, 0.089),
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
        brisk = np.clip((speed - SPEEDS[0]) / (SPEEDS[1] - SPEEDS[0]), 0, 1)
        fast = np.clip((speed - SPEEDS[2]) / (SPEEDS[3] - SPEEDS[2]), -0.3, 1.2)
        self._brisk, self._fast, self._run = brisk, fast, run if run.any() else None

    def __getitem__(self, name: str) -> Array:
        slow, brisk, jog, fast = LEGS.get(name) or ABOVE[name]
        walk = mix(slow, brisk, self._brisk)
        return walk if self._run is None else mix(walk, mix(jog, fast, self._fast), self._run)
