"""The gait's numbers that are fitted to captured walkers. `tools/fit_gait.py` writes them."""

import numpy as np

from ..arrays import Array
from .signals import mix

SPEEDS = (0.7, 1.7, 2.7, 3.8)  # m/s of each column, for legs of the usual length
# Lengths are metres for such legs, and angles are radians. `lead` is how far the left foot is ahead
# of the right, in legs, `passing` how fast that grows, and `support` is 1 on the left foot.
LEGS = {
    "lift": (0.052, 0.062, 0.05, 0.045),  # steps by which a foot leaves the ground sooner
    "land": (0.004, 0.008, 0.015, 0.015),  # and meets it later
    "behind": (0.232, 0.254, 0.259, 0.286),  # how early in its stance the hip passes over the ankle
    "track": (0.655, 0.655, 0.577, 0.576),  # the feet's width apart, against the hip joints'
    "strike": (1.17, 1.214, 1.171, 1.175),  # the toes' rise, by how far ahead the foot lands
    "flatten": (0.109, 0.082, 0.08, 0.08),  # seconds until the sole is down
    "push": (1.207, 1.275, 1.284, 1.2),  # the heel's rise, by how far behind the foot lifts
    "roll": (3.2, 3.2, 1.958, 1.969),  # the power of time by which it rises
    "even": (0.002, 0.002, 0.638, 0.649),  # how steady a swinging foot's pace is
    # Added early, half way or late in a swing, for each metre of it.
    "on early": (-0.009, -0.028, -0.105, -0.09),
    "on late": (0.012, -0.055, 0.033, 0.062),
    "up early": (0.04, 0.06, 0.078, 0.111),
    "up half": (-0.069, -0.041, -0.043, -0.057),
    "up late": (0.012, -0.002, 0.043, 0.039),
    "pitch early": (-0.169, -0.02, 0.223, 0.247),
    "pitch late": (-0.042, 0.037, -0.024, -0.047),
    # The hips. Once a step: by itself, by `lead` squared, and by `lead` times `passing`.
    "rise": (0.005, -0.001, -0.082, -0.081),
    "rise lead": (-0.087, -0.099, -0.01, -0.024),
    "rise passing": (0.034, 0.084, 0.204, 0.125),
    "knee early": (0.264, 0.336, 0.357, 0.357),  # a walker's, as the other foot lifts
    "knee late": (0.11, 0.104, 0.095, 0.095),
    "surge lead": (0.023, 0.028, 0.059, 0.044),
    "surge passing": (-0.105, -0.032, -0.045, -0.003),
    "tilt lead": (-0.013, -0.017, 0.052, 0.042),
    "tilt passing": (0.022, 0.042, 0.088, 0.061),
    # Once a stride.
    "sway": (0.378, 0.357, 0.064, 0.049),  # the share of the way to the standing foot
    "list": (0.003, 0.064, 0.082, 0.093),  # by `support`
    "list lead": (0.032, 0.029, -0.024, -0.015),
    "turn lead": (0.103, 0.138, -0.098, -0.034),
    "turn passing": (-0.075, -0.029, 0.069, 0.1),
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
