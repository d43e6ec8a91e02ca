"""A second judge of a recorded match, which reads the true ball and shares no code with the rules.

Its measures are the rule book's, in feet.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

FOOT, MARK = 0.3048, 0.02
RACKET, GROUND, NET, FENCE = 1, 2, 3, 4
PLAY, FAULT, LET, OUT, NETTED, NOT_RETURNED, VOLLEYED, TIME = range(8)
_PROMPT = 0.25  # seconds within which a call belongs to an impact


class Ball(NamedTuple):
    """One, from the call to play to the referee's verdict."""

    strokes: int  # up to the true end or the call, whichever came first
    right: bool  # the verdict is the true one, and was for the same impact
    verdict: int
    lines: list[tuple[float, bool]]  # each first bounce: metres inside, and if it was judged so
    hitters: list[int]


def _inside(point, serve_from, hitter_end):
    x, y = -hitter_end * point[0], point[1]
    if serve_from is None:
        return min(39 * FOOT - x, 13.5 * FOOT - abs(y)) + MARK
    y *= -np.sign(serve_from[1])
    return min(21 * FOOT - x, 13.5 * FOOT - y, y + 0.025) + MARK


def _truth(impacts):
    """The true verdict and its time, the hitters, and the time and margin of each first bounce."""
    hitters, lines, bounces, netted, struck = [], [], 0, False, None
    for row in impacts:
        time, serving = row["time"], len(hitters) <= 1
        if row["impact"] == RACKET:
            if len(hitters) == 1 and not bounces:
                return VOLLEYED, time, hitters, lines
            hitters.append(int(row["player"]))
            bounces, netted, struck = 0, False, row["point"]
        elif row["impact"] == NET:
            netted = True
        elif bounces:
            return NOT_RETURNED, time, hitters, lines
        elif struck is None or row["impact"] == FENCE:
            return FAULT if serving else OUT, time, hitters, lines
        elif row["point"][0] * struck[0] > 0:
            return FAULT if serving else NETTED, time, hitters, lines
        else:
            margin = _inside(row["point"], struck if serving else None, np.sign(struck[0]))
            lines.append((time, float(margin)))
            if margin < 0:
                return FAULT if serving else OUT, time, hitters, lines
            if serving and netted:
                return LET, time, hitters, lines
            bounces = 1
    return None, np.inf, hitters, lines


def judged(take):
    """Each ball that the referee called."""
    ball, calls, balls = take.records["tennis/ball"], take.records["tennis/calls"], []
    for begun, call in pairwise(calls):
        if begun["verdict"] != PLAY:
            continue
        rows = ball[(ball["time"] > begun["time"]) & (ball["time"] <= call["time"])]
        in_hand = np.flatnonzero(rows["phase"] == 2)
        rows = rows[in_hand[-1] :] if len(in_hand) else rows[:0]
        verdict, time, hitters, lines = _truth(rows[rows["impact"] > 0])
        verdict, time = (verdict, time) if len(rows) else (TIME, call["time"])
        called_out = call["verdict"] not in (LET, NOT_RETURNED, VOLLEYED)
        lines = [
            (margin, (margin < 0) == bool(called_out and call["time"] - when < _PROMPT))
            for when, margin in lines
        ]
        right = bool(verdict == call["verdict"] and call["time"] - time < _PROMPT)
        balls.append(Ball(len(hitters), right, int(call["verdict"]), lines, hitters))
    return balls
