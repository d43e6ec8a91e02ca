"""Getting into a seat and moving its chair, step by step. A run and a bake play the same moves."""

from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import ahead, bearing, level_distance, wrapped
from ...motion.signals import ease
from ...world.bodies import FEET_AHEAD, SITTING_DOWN
from ...world.clock import STEP
from .legroom import Fit

_SLIDING = 0.45  # m/s into a seat
_STEPPING = 0.55  # m/s round a chair that is pulled out
# Seconds.
PULLING, _DRAGGING = 2.2, 0.9  # of the hand's way to a chair and back, and of the chair's own
_SCOOTING = 0.8
_OVERLAP = 0.3  # of the last step and sitting down


class SeatMove(NamedTuple):
    """Rows are a step apart, and times are from the first."""

    rows: Array  # (n, 4) the body's position and heading
    shifts: Array  # (n, 3) the chair's
    glide: tuple[float, float] | None = None  # when the chair begins to move, and for how long
    sitting: float = 0.0  # when sitting down begins, or getting up ends
    grip: tuple[Array, int] | None = None  # the points that a hand moves the chair by, and its side

    @property
    def seconds(self) -> float:
        return STEP * (len(self.rows) - 1)

    @property
    def rising(self) -> float:
        """The seconds from being seated until being on its feet again, by the same way."""
        return self.seconds - self.sitting

    def then(self, other: "SeatMove") -> "SeatMove":
        """To be written into tracks, as the chair may now glide twice."""
        rows, shifts = (np.vstack([a, b[1:]]) for a, b in zip(self[:2], other[:2], strict=True))
        return SeatMove(rows, shifts, None, self.seconds + other.sitting, self.grip)

    def backwards(self) -> "SeatMove":
        glide = self.glide and (self.seconds - sum(self.glide), self.glide[1])
        grip = self.grip and (self.grip[0][::-1], self.grip[1])
        return SeatMove(self.rows[::-1], self.shifts[::-1], glide, self.rising, grip)


def heading_at(stance: Array, fit: Fit) -> float:
    """Of someone who is about to sit: towards a chair that is to be pulled out."""
    if not fit.out:
        return fit.heading
    return bearing(stance, fit.hips + fit.pulled(fit.out / 2 - 0.15))


def feet_before(seat: Array, heading: float, height: float, floor: float) -> Array:
    """(4,) the position and the heading of someone of this height who sits there."""
    return np.array([*(seat + FEET_AHEAD * height * ahead(heading))[:2], floor, heading])


def pulling(fit: Fit, stance: Array, start: Array, goal: Array) -> SeatMove:
    """From the (4,) stance, a hand on a chair's back moves it between two shifts."""
    left = ahead(fit.heading + np.pi / 2)
    aside = float((stance[:3] - fit.hips) @ left)
    grip = fit.hips + fit.pulled(max(fit.rear - 0.04, 0.0))
    grip += np.clip(aside, 0.7 * fit.sides[0], 0.7 * fit.sides[1]) * left
    grip[2] = min(fit.top, stance[2] + 1.1)
    delay = (PULLING - _DRAGGING) / 2
    times = _times(delay + _DRAGGING + 0.2)
    way, shifts = (
        start + np.outer(ease(at, delay, delay + _DRAGGING), goal - start)
        for at in (np.linspace(0, PULLING, 23), times)
    )
    rows = np.tile(stance, (len(times), 1))
    return SeatMove(rows, shifts, (delay, _DRAGGING), grip=(grip + way, int(aside > 0)))


def getting_in(stance: Array, feet: Array, shift: Array, drawn_up: Array | None) -> SeatMove:
    """Between two (4,) places, onto a chair that has this shift.

    One that is to be `drawn_up` to another is stepped round and sat on first.
    """
    way, far = feet - stance, level_distance(stance[:3], feet[:3])
    way[3] = wrapped(way[3])
    if drawn_up is None:
        times = _times(max(SITTING_DOWN, far / _SLIDING))
        rows = stance + np.outer(ease(times, 0, times[-1]), way)
        return SeatMove(rows, np.tile(shift, (len(rows), 1)))
    stepping, forward = max(0.9, 1.15 * far / _STEPPING), ahead(feet[3])
    bend = np.append(2 * max(float(way[:3] @ forward), 0.0) * forward - way[:3], 0.0)
    down, scoots = stepping - _OVERLAP + SITTING_DOWN, not np.allclose(shift, drawn_up)
    times = _times(down + _SCOOTING * scoots)
    shares = ease(times, 0, stepping)[:, None]
    rows = stance + (way + bend * (1 - shares)) * shares
    rows[:, :3] += (drawn := np.outer(ease(times, down, down + _SCOOTING), drawn_up - shift))
    return SeatMove(rows, shift + drawn, (down, _SCOOTING) if scoots else None, stepping - _OVERLAP)


def _times(seconds: float) -> Array:
    return STEP * np.arange(np.ceil(seconds / STEP - 1e-6) + 1)
