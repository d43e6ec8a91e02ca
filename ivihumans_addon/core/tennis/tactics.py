"""A player's choices, from what it believes: where to meet the ball, and where to send it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..world.clock import STEP
from .athlete import ACCELERATION, SERVE_POINT, TOP_SPEED, Athlete, Swing
from .court import BASELINE, FENCE_X, SERVICE_LINE, SIDELINE, Service, net_height
from .flight import DRAG, GRAVITY, RADIUS, flown, racket_for, state_of
from .tracking import Track

_FORESIGHT = 60  # steps
_BESIDE, _AHEAD, _WAIST = 0.92, 0.38, 0.98  # where a body of 1.75 m likes the ball, in metres
_LONGEST_LOB = 3.0  # seconds
_PIECES = 10  # of an imagined flight


class Meeting(NamedTuple):
    time: float
    point: Array
    velocity: Array  # of the ball
    feet: Array  # where to stand for it
    hand: int  # 1 for a forehand, -1 for a backhand


class Shot(NamedTuple):
    target: Array  # (2,) where it should land
    pace: float = 16.5  # m/s over the ground, on average
    clearance: float = 0.6  # metres over the net, at least


def choose_meeting(
    track: Track, athlete: Athlete, now: float, runs: bool, earlier: Meeting | None
) -> Meeting | None:
    """After one bounce, near waist height, and within its run if it `runs`. It seldom wavers."""
    end, here, size = athlete.end, athlete.position, athlete.size
    rows = np.array([(*state, bounces) for state, bounces in track.ahead(_FORESIGHT)])
    seconds = STEP * np.arange(1, _FORESIGHT + 1)
    depth, height = end * rows[:, 0], rows[:, 2] / size
    fit = (rows[:, 6] == 1) & (depth > 1) & (depth < FENCE_X - 1) & (height > 0.3) & (height < 1.8)
    if not fit.any():
        return None
    # The ball is best watched for a moment after its bounce.
    fresh = np.cumsum(rows[:, 6] == 1) * STEP + track.bounces
    rows, seconds, depth, height, fresh = (a[fit] for a in (rows, seconds, depth, height, fresh))
    hands = np.array([[1], [-1]])
    feet = np.zeros((2, len(rows), 3))
    feet[..., 0] = rows[:, 0] + end * _AHEAD * size
    feet[..., 1] = rows[:, 1] - end * hands * _BESIDE * size
    far = np.linalg.norm(feet - here * (1, 1, 0), axis=2)
    late = np.maximum(far / TOP_SPEED + TOP_SPEED / ACCELERATION * np.minimum(far, 1) - seconds, 0)
    cost = 2 * np.abs(height - _WAIST) + 8 * np.maximum(0.35 - fresh, 0) + 0.1 * (hands < 0)
    cost = (
        cost + 0.1 * np.maximum(depth - BASELINE, 0) + (0.2 * far + 6 * late if runs else 4 * far)
    )
    if earlier:
        cost += 0.5 * (hands != earlier.hand) + np.abs(now + seconds - earlier.time)
    hand, best = np.unravel_index(cost.argmin(), cost.shape)
    ball = rows[best]
    return Meeting(
        now + float(seconds[best]), ball[:3], ball[3:6], feet[hand, best], int(hands[hand, 0])
    )


def meet_toss(track: Track, athlete: Athlete, now: float) -> Meeting | None:
    """As it falls through the height of a serve."""
    for step, (state, _) in enumerate(track.ahead(_FORESIGHT // 2), 1):
        if state[5] < 0 and state[2] < SERVE_POINT[2] * athlete.size + 0.05:
            ball = np.array(state)
            return Meeting(now + step * STEP, ball[:3], ball[3:], athlete.position, 1)
    return None


def choose_shot(
    end: int, opponent: Array | None, strokes: int, random: np.random.Generator
) -> Shot:
    """Mostly to the side that the opponent has left open, and bolder as the rally goes on."""
    boldness = min(0.25 + strokes / 7, 1.0) * random.uniform(0.5, 1.05)
    lean = 0.0 if opponent is None else np.tanh(2 * opponent[1])
    side = -1 if random.random() < 0.5 + 0.45 * lean else 1
    across = side * (random.uniform(1.2, 2.2) + 1.7 * boldness)
    depth = random.uniform(7.2, 9.0) + 1.2 * boldness
    if opponent is not None and abs(opponent[0]) < SERVICE_LINE:
        return Shot(np.array([-end * 10.0, across]), 10.0)  # a lob
    return Shot(np.array([-end * depth, across]), 16.5 + 7 * boldness, 0.6 - 0.35 * boldness)


def choose_serve(service: Service, opponent: Array | None, random: np.random.Generator) -> Shot:
    """Down the middle if the receiver is seen to stand wide, and wide if not."""
    if service.second:
        across, short, pace, clearance = random.uniform(1.5, 2.6), 1.6, 16.0, 0.4
    else:
        wide = random.random() > (0.5 if opponent is None else abs(opponent[1]) / (1.3 * SIDELINE))
        edge = random.uniform(0.35, 1.1)
        across, short, pace, clearance = SIDELINE - edge if wide else edge, 0.6, 24.0, 0.14
    target = -service.end * np.array([SERVICE_LINE - short, service.side * across])
    return Shot(target, pace, clearance)


def swing_for(time: float, point: Array, arriving: Array, shot: Shot) -> Swing:
    """The flattest flight at the shot's pace or slower that clears the net."""
    target = np.array([*shot.target, RADIUS])
    seconds = max(float(np.linalg.norm(target - point)) / shot.pace, 0.3)
    leaving, clearance = _launch(point, target, seconds)
    while clearance < shot.clearance and seconds < _LONGEST_LOB:
        seconds += 0.02 + 0.15 * min(shot.clearance - clearance, 1.0)
        leaving, clearance = _launch(point, target, seconds)
    return Swing(time, point, *racket_for(arriving, leaving))


def _launch(start: Array, target: Array, seconds: float) -> tuple[Array, float]:
    """The velocity that is at the target after so long, and its metres over the net."""
    gain = (1 + min(DRAG * float(np.linalg.norm(target - start)), 1.0) / 2) / seconds
    velocity = (target - start) * gain + (0, 0, GRAVITY * seconds / 2)
    clearance = np.inf
    for _ in range(4):
        state = state_of(start, velocity)
        for _ in range(_PIECES):
            before, state = state, flown(state, seconds / _PIECES)
            if before[0] * state[0] <= 0 and before[3]:
                _, y, z, *_ = flown(before, -before[0] / before[3])
                clearance = z - RADIUS - net_height(y)
        velocity = velocity + (target - state[:3]) * gain
    return velocity, clearance
