"""The geometry and the timing of getting into a seat, and of moving its chair."""

import numpy as np

from ...arrays import Array
from ...geometry import ahead, bearing, level_distance
from ...motion.signals import ease
from ...world.bodies import SITTING_DOWN
from .legroom import Fit

_SLIDING = 0.45  # m/s into a seat
_STEPPING = 0.55  # m/s round a chair that is pulled out
# Seconds.
HANDLING, DRAGGING = 2.2, 0.9  # of the hand's way to a chair and back, and of the chair's own
SCOOTING = 0.8
OVERLAP = 0.3  # of the last step and sitting down


def heading_at(stance: Array, fit: Fit) -> float:
    """Of someone who is about to sit: towards a chair that is to be pulled out."""
    if not fit.out:
        return fit.heading
    return bearing(stance, fit.hips + fit.pulled(fit.out / 2 - 0.15))


def chair_grip(fit: Fit, stance: Array, start: Array, goal: Array) -> tuple[Array, int]:
    """The (n, 3) way of a hand that moves a chair between two shifts, and the nearer hand."""
    left = ahead(fit.heading + np.pi / 2)
    aside = float((stance - fit.hips) @ left)
    grip = fit.hips + fit.pulled(max(fit.rear - 0.04, 0.0))
    grip += np.clip(aside, 0.7 * fit.sides[0], 0.7 * fit.sides[1]) * left
    grip[2] = min(fit.top, stance[2] + 1.1)
    delay = (HANDLING - DRAGGING) / 2
    shares = ease(np.linspace(0, HANDLING, 23), delay, delay + DRAGGING)
    return grip + start + shares[:, None] * (goal - start), int(aside > 0)


def corner(beside: Array, before: Array, heading: float) -> Array:
    """What the way from beside a chair to before it bends round."""
    return beside + max(float((before - beside) @ ahead(heading)), 0.0) * ahead(heading)


def stepping_time(start: Array, goal: Array) -> float:
    return max(0.9, 1.15 * level_distance(start, goal) / _STEPPING)


def sliding_time(start: Array, goal: Array) -> float:
    return max(SITTING_DOWN, level_distance(start, goal) / _SLIDING)
