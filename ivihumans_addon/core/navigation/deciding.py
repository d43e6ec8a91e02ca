"""One walker's decision: where it wants to go, who is about, and so its velocity and bearing."""

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from ..world.clock import STEP
from .accompanying import accompany
from .avoidance import avoid, hold_back
from .doorways import forget_door, take_turns
from .following import follow, keep_spot, mind_crossing, share_clear, want
from .giving_way import give_way, note_jam
from .neighbours import Crowd, look_around
from .oncoming import is_hemmed, keep_berth, look_far
from .queries import UNTIMED
from .spacing import (
    keep_distance,
    keep_to_stream,
    nearest_wall,
    note_contacts,
    step_apart,
    twist_needed,
)
from .stairs import keep_right, look_along_stair, note_climb, wait_for_stair
from .surface import Surface
from .walkers import (
    ACCOMPANYING,
    BEATS,
    DRIVEN,
    ESCAPING,
    LOST,
    QUIET,
    STANDING,
    STEERED,
    USUAL_RADIUS,
    WALKING,
)

_PACKED_IN = 0.07  # of its pace; with less it stands, or a queue would creep ever tighter
_LOOKS_EVERY = 3  # decisions
_OUT_OF_PLACE = 0.8  # metres, from which a companion is waited for
_UNCONCERNED = 2.0  # seconds of that before its leader slows any further
_SLOWING = 0.15  # of the leader's pace, for each second more


@inline_kernel
def _wait_for_companions(walker: Record, elapsed: float) -> None:
    """It never stops for them, as they may be waiting for it.

    Strangers who have got in between would follow at any steady pace, so in the open it goes ever
    slower, until they have passed.
    """
    parted = walker["straggle"] > _OUT_OF_PLACE and walker["crowding"] < 0.5
    walker["waited"] = min(max(walker["waited"] + elapsed * (1 if parted else -3), 0.0), 6.0)
    share = min(1.35 - 0.35 * walker["straggle"], 1.0)
    share -= _SLOWING * max(walker["waited"] - _UNCONCERNED, 0.0)
    walker["want_speed"] *= max(share, 0.25)


@inline_kernel
def _aim(
    surface: Surface,
    trails: Array,
    seen: Array,
    manners: Record,
    walker: Record,
    me: Record,
    elapsed: float,
) -> None:
    if walker["leader"] >= 0 and walker["mode"] in (WALKING, ACCOMPANYING):
        accompany(surface, walker, me, seen[walker["leader"]])
    if walker["mode"] == WALKING and walker["signal"] != LOST:
        further = manners["straightening"] * min(walker["crowding"], 2.0)
        follow(surface, trails, walker, me, further)
        note_climb(surface, trails, walker, me)
        if walker["keeps_right"] > 0 and walker["signal"] == QUIET and walker["stuck"] < 3:
            keep_right(surface, trails, walker, me)
        forget_door(walker)
        _wait_for_companions(walker, elapsed)
    elif walker["mode"] in (DRIVEN, STEERED):
        vx, vy = walker["given_x"], walker["given_y"]
        want(walker, vx, vy, np.sqrt(vx * vx + vy * vy))
        walker["left"], walker["keen"] = inf, 1
    elif walker["mode"] in (STANDING, ESCAPING):
        keep_spot(walker, me["x"], me["y"])
    walker["straggle"] = 0.0
    if walker["mode"] != WALKING:
        walker["course_x"], walker["course_y"] = walker["want_x"], walker["want_y"]
        walker["climb"] *= walker["mode"] == ACCOMPANYING


@inline_kernel
def _face(walker: Record, me: Record) -> bool:
    """Set its bearing, and hold it back until it has turned. Returns whether it faces its way."""
    mode, want_x, want_y = walker["mode"], walker["want_x"], walker["want_y"]
    # Not for the last few centimetres, nor for a step aside.
    far = walker["left"] > (0.8 if mode in (STANDING, ACCOMPANYING) else 0.15)
    walks = far and walker["want_speed"] > 0.1 and walker["yielding"] <= 0 and mode != ESCAPING
    walker["onward"] = np.arctan2(want_y, want_x) if walks and walker["left"] > 0.5 else np.nan
    if not walks:
        walker["bearing"] = walker["facing"] if mode in (STANDING, ACCOMPANYING) else np.nan
        return False
    to_x, to_y = walker["chosen_x"], walker["chosen_y"]
    walker["bearing"] = np.arctan2(
        0.7 * me["vy"] + 0.8 * to_y + 0.4 * want_y, 0.7 * me["vx"] + 0.8 * to_x + 0.4 * want_x
    )
    if me["vx"] * to_x + me["vy"] * to_y < 0.8 * (to_x * to_x + to_y * to_y):
        facing = to_x * np.cos(1.0 * me["bearing"]) + to_y * np.sin(1.0 * me["bearing"])
        share = min(max(0.45 + facing / np.sqrt(to_x * to_x + to_y * to_y), 0.1), 1.0)
        walker["chosen_x"], walker["chosen_y"] = to_x * share, to_y * share
    return True


@lean_kernel
def decide(
    surface: Surface,
    trails: Array,
    crowd: Crowd,
    manners: Record,
    walker: Record,
    agent: int,
    view: Record,
    clock: tuple[int, float, int],
) -> None:
    """`clock` has the step, the time for crossings, and a salt for random draws."""
    step, time, salt = clock
    seen, me, radius = crowd.seen, crowd.seen[agent], surface.radius
    elapsed = min(step - walker["decided"], BEATS) * STEP
    walker["decided"], walker["keen"], walker["deferring"] = step, 0, 0
    _aim(surface, trails, seen, manners, walker, me, elapsed)
    afoot = walker["mode"] <= DRIVEN
    if time != UNTIMED and walker["mode"] in (WALKING, ACCOMPANYING):
        mind_crossing(surface, walker, me["x"], me["y"], time)
    walker["intent_x"] = walker["want_x"] * walker["want_speed"]
    walker["intent_y"] = walker["want_y"] * walker["want_speed"]
    swerves = walker["swerving"] > 0
    if swerves:
        vx, vy = walker["swerve_x"], walker["swerve_y"]
        want(walker, vx, vy, np.sqrt(vx * vx + vy * vy))
        walker["swerving"], walker["keen"], walker["yielding"] = 0, 1, 0.0
        walker["left"] = max(walker["left"], walker["want_speed"])

    look_around(crowd, walker, agent, view, radius / USUAL_RADIUS)
    if walker["climb"]:
        look_along_stair(surface, crowd, walker, me, view, elapsed)
    else:
        walker["keeps_right"] = 0.0
    if walker["keeps_right"] == 0:
        walker["claim"] = 0.0
    elif walker["mode"] == WALKING and walker["claim"] < inf and not swerves:
        wait_for_stair(surface, trails, crowd, walker, me, elapsed)
    mixed, opposed, asked, alike = note_contacts(seen, walker, me, view, radius)
    note_jam(walker, opposed, elapsed)
    wall, waits = (inf, 0.0, 0.0), False
    walker["veer"] *= 0.6
    leads = 2 * alike > view["count"] + 1 and walker["crowding"] < manners["far_below"]
    if walker["mode"] != WALKING or walker["climb"] or not leads:
        walker["foreseen"] = 0.0
    elif (step // BEATS + walker["id"]) % _LOOKS_EVERY == 0:
        look_far(surface, crowd, manners, walker, me)
    mixed |= walker["foreseen"] != 0
    if (walker["wary"] or (mixed and is_hemmed(manners, walker))) and afoot and not walker["climb"]:
        keep_berth(surface, seen, manners, walker, me, view)
    else:
        walker["wary"], walker["berth"], walker["aside"] = 0, 0.0, 0.0
    if afoot:
        if opposed and walker["mode"] == WALKING and not (swerves or walker["climb"]):
            take_turns(surface, trails, seen, walker, me, view, elapsed)
        give_way(surface, seen, walker, agent, view, asked and not swerves, (elapsed, salt))
    if afoot and walker["want_speed"] > 0 and walker["yielding"] <= 0 and not swerves:
        wall = nearest_wall(surface, walker, me)
        way = (walker["want_x"], walker["want_y"])
        if mixed and walker["mode"] == WALKING and not (walker["deferring"] or walker["climb"]):
            keep_to_stream(seen, manners, walker, view, wall, radius)
        share = keep_distance(seen, manners, walker, me, view, wall, radius)
        if wall[0] < 2 * radius:
            dx, dy = 2 * radius * walker["want_x"], 2 * radius * walker["want_y"]
            if share_clear(surface, walker["region"], me["x"], me["y"], dx, dy) < 1:
                # There is no room to drift, as in a narrow door.
                walker["want_x"], walker["want_y"] = way
        # A companion has its speed from its leader, who has slowed already.
        walker["want_speed"] *= 1.0 if walker["mode"] == ACCOMPANYING else share
        waits = share < _PACKED_IN
    walker["chosen_x"] = walker["want_x"] * walker["want_speed"]
    walker["chosen_y"] = walker["want_y"] * walker["want_speed"]
    if waits and walker["mode"] == WALKING:
        walker["chosen_x"], walker["chosen_y"] = 0.0, 0.0
    elif afoot and walker["want_speed"] > 0:
        avoid(surface, seen, manners, walker, me, view)
        if walker["berth"] > 0:
            step_apart(seen, manners, walker, me, view, radius)
    elif walker["mode"] == STEERED:
        hold_back(walker, view)

    if not _face(walker, me) or not afoot or walker["discs"]:
        walker["twist"] = 0.0
    elif walker["chosen_x"] ** 2 + walker["chosen_y"] ** 2 > 0.15**2:
        needed = twist_needed(seen, walker, view, wall, radius + me["extra"])
        # It turns in at once, and back at leisure.
        rate = 0.8 if abs(needed) > abs(walker["twist"]) else 2.5 * elapsed
        walker["twist"] += rate * (needed - walker["twist"])
