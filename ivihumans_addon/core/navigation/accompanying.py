"""Keeping a place beside someone, and falling in behind them where there is no room."""

from math import inf

import numpy as np

from ..arrays import Record
from ..kernels import lean_kernel
from .following import share_clear, want
from .queries import line_cost
from .surface import Surface
from .walkers import ACCOMPANYING, GONE, LOST, WALKING

_IN_TOUCH = 6.0  # metres, beyond which it takes a route to its leader
_REJOINS = 2.5
_BEHIND = 0.75  # metres
_FORESIGHT = 1.2  # seconds for which the place beside the leader must stay clear of walls
_CLOSING = 1.2  # m/s for each metre out of place
_HURRY = 1.3  # times its own pace or the leader's, at most


@lean_kernel
def accompany(surface: Surface, walker: Record, me: Record, leader: Record) -> None:
    """Raises LOST when the leader is out of reach. From a trail, it rejoins when it can."""
    x, y, region = me["x"], me["y"], walker["region"]
    dx, dy = leader["x"] - x, leader["y"] - y
    apart = walker["lag"] = np.sqrt(dx * dx + dy * dy)
    within = _REJOINS if walker["mode"] == WALKING else _IN_TOUCH
    in_touch = leader["mode"] != GONE and apart < within
    if not in_touch or line_cost(surface, region, x, y, x + dx, y + dy, 1.0 * leader["z"]) == inf:
        if walker["mode"] == ACCOMPANYING or leader["mode"] == GONE:
            walker["signal"], walker["want_speed"] = LOST, 0.8 * walker["want_speed"]
        return
    walker["mode"], walker["climb"] = ACCOMPANYING, leader["climb"]
    walker["claim"] = leader["claim"]
    cosine, sine = np.cos(1.0 * leader["bearing"]), np.sin(1.0 * leader["bearing"])
    ahead, left = walker["slot_ahead"], walker["slot_left"]
    to_x, to_y = dx + ahead * cosine - left * sine, dy + ahead * sine + left * cosine
    soon_x, soon_y = to_x + _FORESIGHT * leader["vx"], to_y + _FORESIGHT * leader["vy"]
    in_file = walker["stuck"] > 1 or walker["keeps_right"] > 0
    if in_file or share_clear(surface, region, x, y, soon_x, soon_y) < 1:
        share = 1 - (_BEHIND + 0.5 * max(left, 0.0) - min(ahead, 0.0)) / max(apart, 0.01)
        to_x, to_y = dx * share, dy * share
    off = np.sqrt(to_x * to_x + to_y * to_y)
    theirs = np.sqrt(leader["vx"] ** 2 + leader["vy"] ** 2)
    vx, vy = leader["vx"] + _CLOSING * to_x, leader["vy"] + _CLOSING * to_y
    speed = min(np.sqrt(vx * vx + vy * vy), _HURRY * max(walker["pace"], theirs))
    settled = theirs < 0.1 and off < (0.1 if walker["want_speed"] > 0 else 0.35)
    # Ahead of its place, it lets the leader come up rather than walk back.
    early = theirs >= 0.1 and vx * leader["vx"] + vy * leader["vy"] < 0
    want(walker, vx, vy, 0.0 if settled or early else speed)
    walker["lag"], walker["left"] = 0.0 if early else off, off + 2 * theirs
    walker["facing"] = leader["bearing"]
