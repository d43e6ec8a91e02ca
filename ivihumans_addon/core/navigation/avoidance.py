"""Going round other people, by the heuristic of Moussaïd, Helbing and Theraulaz.

Of the directions α from the wanted one, take that which leaves the least still to walk,
d(α)² = H² + f(α)² − 2·H·f(α)·cos α, where f is the distance free of collisions up to the horizon H.
Then walk no faster than keeps a headway to whoever is in that direction.
"""  # noqa: RUF002

from math import inf

import numpy as np

from ..arrays import Array, Record
from ..kernels import inline_kernel, lean_kernel
from .following import share_clear
from .footprints import disc_offset
from .neighbours import FAN, MOST_NEAR, MOST_THREATS, agreement, squeeze
from .queries import UNTIMED, walk_line
from .surface import Surface
from .walkers import ACCOMPANYING, DRIVEN, WALKING

# The `FAN` velocities that are weighed, as complex numbers by which the wanted one is multiplied.
CHOICES = [
    share * np.exp(1j * turn * side)
    for share, turns in (
        (1.0, (0, 0.06, 0.14, 0.26, 0.45, 0.75, 1.1, 1.45)),
        (0.87, (0, 0.14)),
        (0.7, (0, 0.14, 0.4)),
        (0.5, (0,)),
    )
    for turn in turns
    for side in ((-1, 1) if turn else (1,))
]
_HORIZON = (0.8, 3.0)  # metres
_TRIES = 5  # directions that are tried against the walls
_PACKED = 1.5  # persons/m² at which no room is kept for comfort
_NEW_MIND = 0.3  # of the speed; a greater change of velocity costs no more
_SIDE_CHOSEN = 0.1  # of the speed, sideways
_LAST_STEP = 0.7  # metres from a goal, within which a dodge would only circle it
_CREEP = 0.04  # m/s, under which one may as well stand


@inline_kernel
def _goes_first(walker: Record, other: Record, dx: float, dy: float) -> bool:
    """Of two who are going the same way, only the one behind holds back; or both would."""
    both_walk = (walker["mode"] == WALKING) & (other["mode"] == WALKING) & (other["under_way"] > 0)
    same_way = agreement(walker, other) >= 0.3
    lag = dx * (walker["want_x"] + other["want_x"] + walker["course_x"] + other["course_x"])
    lag += dy * (walker["want_y"] + other["want_y"] + walker["course_y"] + other["course_y"])
    return both_walk & same_way & (lag < 0.1 * (walker["rank"] - other["rank"]))


@lean_kernel
def _add_discs(
    walker: Record, me: Record, other: Record, view: Record, count: int, keep: float
) -> int:
    """Repeat the last of `count` threats for each pair of their discs. Returns the new count."""
    want_x, want_y, last = walker["want_x"], walker["want_y"], count - 1
    for mine in range(max(me["discs"], 1)):
        from_x, from_y = disc_offset(me, mine)
        for theirs in range(max(other["discs"], 1)):
            to_x, to_y = disc_offset(other, theirs)
            dx, dy = other["x"] + to_x - me["x"] - from_x, other["y"] + to_y - me["y"] - from_y
            view["ahead"][count] = ahead = dx * want_x + dy * want_y
            view["left"][count], view["keep"][count] = dy * want_x - dx * want_y, keep
            view["on"][count], view["across"][count] = view["on"][last], view["across"][last]
            view["squeeze"][count] = view["squeeze"][last]
            count += (ahead > 0) & (count < MOST_THREATS - MOST_NEAR - 1)
    return count


@inline_kernel
def _gather(
    seen: Array, manners: Record, walker: Record, me: Record, view: Record, radius: float
) -> None:
    """List those who may be in the way, in the frame of the way that it wants."""
    want_x, want_y, count = walker["want_x"], walker["want_y"], 0
    haste = walker["impatience"] / 0.7 + (walker["yielding"] > 0) + walker["crowding"] / _PACKED
    haste += max(1 - walker["left"] / 2, 0.0)
    usual = 2 * radius + manners["squeeze"]
    spare, per_usual = (manners["comfort"] - manners["squeeze"]) * max(1 - haste, 0.0), 1 / usual
    view["long"] = 0
    for k in range(view["count"]):
        other = seen[view["near"][k]]
        dx, dy, distance = view["dx"][k], view["dy"][k], view["distance"][k]
        ahead, left = dx * want_x + dy * want_y, dy * want_x - dx * want_y
        on = other["vx"] * want_x + other["vy"] * want_y
        extra = me["extra"] + other["extra"]
        comfort = usual + extra + spare
        if walker["berth"] > 0 and other["party"] != me["party"]:
            extra += min(walker["berth"], max(distance - usual - extra - 0.01, 0.0))
        least = usual + extra
        # Someone already closer than is comfortable is only not approached any further.
        keep = least if other["party"] == me["party"] else max(min(comfort, distance - 0.01), least)
        share = squeeze(me, other)
        view["squeeze"][count] = share * (1 + extra * per_usual)
        keep = least * share if share < 1 else keep
        # While still far off, whoever comes the other way can be trusted with half of the sidestep.
        helps = (other["mode"] <= ACCOMPANYING) & (on < -0.5) & (distance > 1.5)
        view["keep"][count] = (keep + abs(left)) / 2 + 0.03 if helps & (abs(left) < keep) else keep
        view["ahead"][count], view["left"][count], view["on"][count] = ahead, left, on
        view["across"][count] = other["vy"] * want_x - other["vx"] * want_y
        heeded = (ahead >= -0.3 * distance) & (not _goes_first(walker, other, dx, dy))
        count += heeded
        if (me["discs"] | other["discs"]) and heeded:
            count, view["long"] = _add_discs(walker, me, other, view, count, keep), 1
    view["threats"] = count


@inline_kernel
def _seconds_to(view: Record, k: int, on: float, across: float, keep: float) -> float:
    """Until a walker with this velocity comes within `keep` of a threat; infinite for never."""
    x, y = view["ahead"][k], view["left"][k]
    on, across = on - view["on"][k], across - view["across"][k]
    approach, squared = x * on + y * across, on * on + across * across
    root = approach * approach - squared * (x * x + y * y - keep * keep)
    if (approach > 0) & (root > 0):
        return max(approach - np.sqrt(root), 0.0) / squared
    return inf


@inline_kernel
def _weigh(view: Record, speed: float, horizon: float, habit: tuple[float, ...]) -> None:
    """Score the whole fan. In float32 it takes eight at a time.

    `habit` has the present velocity, as the fan's are given, and the costs of leaving it, of
    going left and of being stopped short.
    """
    free, score, fan_on, fan_across = (
        view["free"],
        view["score"],
        view["fan_on"],
        view["fan_across"],
    )
    pace, far, zero = np.float32(speed), np.float32(horizon), np.float32(0)
    for turn in range(FAN):
        # It stops counting where it is nearest to the goal.
        nearest = fan_on[turn] / (fan_on[turn] * fan_on[turn] + fan_across[turn] * fan_across[turn])
        free[turn] = far * nearest if nearest < np.float32(1) else far
        score[turn] = free[turn]
    for k in range(view["threats"]):
        x, y, keep = view["ahead"][k], view["left"][k], view["keep"][k]
        their_on, their_across, apart = (
            view["on"][k],
            view["across"][k],
            x * x + y * y - keep * keep,
        )
        for turn in range(FAN):
            on, across = pace * fan_on[turn] - their_on, pace * fan_across[turn] - their_across
            approach, squared = x * on + y * across, on * on + across * across
            root = approach * approach - squared * apart
            gap = pace * (approach - np.sqrt(abs(root))) / squared
            gap = gap if gap > zero else zero
            meets = (approach > zero) & (root > zero) & (gap < free[turn])
            free[turn] = gap if meets else free[turn]
    now_on, now_across, caution = np.float32(habit[0]), np.float32(habit[1]), np.float32(habit[4])
    steadiness, leftwards, most = np.float32(habit[2]), np.float32(habit[3]), np.float32(_NEW_MIND)
    for turn in range(FAN):
        x, y = far - free[turn] * fan_on[turn], free[turn] * fan_across[turn]
        on, across = fan_on[turn] - now_on, fan_across[turn] - now_across
        change = np.sqrt(on * on + across * across)
        score[turn] = np.sqrt(x * x + y * y) + caution * (score[turn] - free[turn])
        score[turn] += steadiness * (change if change < most else most)
        score[turn] += leftwards if fan_across[turn] > zero else zero


@lean_kernel
def _dodge(
    surface: Surface, manners: Record, walker: Record, me: Record, view: Record, horizon: float
) -> int:
    """The best of the fan. Walls are looked for only in the directions that might win."""
    want_x, want_y, x, y = walker["want_x"], walker["want_y"], me["x"], me["y"]
    score, region, pace = view["score"], walker["region"], max(walker["want_speed"], 0.4)
    on = (me["vx"] * want_x + me["vy"] * want_y) / pace
    across = (me["vy"] * want_x - me["vx"] * want_y) / pace
    caution = manners["caution"] * max(1 - walker["crowding"], 0.0)
    habit = (on, across, manners["steadiness"] * horizon, manners["right_hand"] * horizon, caution)
    _weigh(view, walker["want_speed"], horizon, habit)
    for turn in range(FAN if walker["keeps_right"] > 0 else 0):
        # Nobody overtakes in the lane of those who come the other way.
        score[turn] += inf if view["fan_across"][turn] > 0 and walker["stuck"] < 1 else 0.0
    for turn in range(FAN if view["long"] and abs(across) > _SIDE_CHOSEN else 0):
        # The way round something long gets worse before it gets better.
        score[turn] += horizon * (view["fan_across"][turn] * across <= 0)
    best, least, goal = 0, 1.0 * score[0], -1.0
    for _ in range(_TRIES):
        turn = 0
        for other in range(1, FAN):
            turn = other if score[other] < score[turn] else turn
        value, score[turn] = 1.0 * score[turn], inf
        if value >= least:
            break
        on, across = (
            view["free"][turn] * view["fan_on"][turn],
            view["free"][turn] * view["fan_across"][turn],
        )
        dx, dy = want_x * on - want_y * across, want_x * across + want_y * on
        clear = share_clear(surface, region, x, y, dx, dy)
        if clear < 1:
            value += np.sqrt((horizon - clear * on) ** 2 + (clear * across) ** 2)
            value -= np.sqrt((horizon - on) ** 2 + across**2)
        if value >= least:
            continue
        if goal < 0:
            goal = horizon * share_clear(surface, region, x, y, want_x * horizon, want_y * horizon)
        # The goal must still be in sight after it. Before a door, most dodges are no use.
        dx, dy = 0.5 * clear * dx, 0.5 * clear * dy
        there = walk_line(surface, region, x, y, dx, dy, UNTIMED)[0]
        if (
            share_clear(surface, there, x + dx, y + dy, want_x * goal - dx, want_y * goal - dy)
            > 0.8
        ):
            best, least = turn, value
    return best


@inline_kernel
def _safe_speed(
    manners: Record, view: Record, speed: float, cosine: float, sine: float, usual: float
) -> float:
    safe = speed
    for k in range(view["threats"]):
        ahead = view["ahead"][k] * cosine + view["left"][k] * sine
        aside = view["left"][k] * cosine - view["ahead"][k] * sine
        theirs = view["on"][k] * cosine + view["across"][k] * sine
        least = usual * view["squeeze"][k]
        if (abs(aside) < least) & (ahead > 0):
            gap = max(ahead - np.sqrt(least * least - aside * aside), 0.0)
            safe = min(safe, gap / manners["headway"] + manners["trust"] * max(theirs, 0.0))
        if theirs < 0.5 * speed:
            seconds = _seconds_to(view, k, speed * cosine, speed * sine, least)
            safe = min(safe, speed * seconds / manners["headway"])
    return safe if safe > min(_CREEP, 0.5 * speed) else 0.0


@inline_kernel
def avoid(
    surface: Surface, seen: Array, manners: Record, walker: Record, me: Record, view: Record
) -> None:
    """Choose a velocity near the one that it wants."""
    want_x, want_y, speed = walker["want_x"], walker["want_y"], walker["want_speed"]
    _gather(seen, manners, walker, me, view, surface.radius)
    horizon = min(
        max(manners["foresight"] * speed, _HORIZON[0]), _HORIZON[1], walker["left"] + 0.05
    )
    if walker["mode"] == DRIVEN:
        horizon = min(horizon, 2.0)
    blocked = False
    for k in range(view["threats"]):
        if speed * _seconds_to(view, k, speed, 0.0, 1.0 * view["keep"][k]) < horizon:
            ahead, left = view["ahead"][k], view["left"][k]
            dx, dy = ahead * want_x - left * want_y, ahead * want_y + left * want_x
            far = ahead * ahead + left * left > 1.2**2
            if far and share_clear(surface, walker["region"], me["x"], me["y"], dx, dy) < 1:
                view["ahead"][k] = -1e3  # behind a wall
            else:
                blocked = True
                break
    turn = 0
    if blocked and walker["yielding"] <= 0 and walker["left"] > _LAST_STEP:
        turn = _dodge(surface, manners, walker, me, view, horizon)
    on, across = 1.0 * view["fan_on"][turn], 1.0 * view["fan_across"][turn]
    share = np.sqrt(on * on + across * across)
    cosine, sine, least = on / share, across / share, 2 * surface.radius + manners["squeeze"]
    speed = _safe_speed(manners, view, speed * share, cosine, sine, least)
    walker["chosen_x"] = speed * (want_x * cosine - want_y * sine)
    walker["chosen_y"] = speed * (want_x * sine + want_y * cosine)


@inline_kernel
def hold_back(walker: Record, view: Record) -> None:
    """With no ground to go by, veer to the right of the nearest person ahead."""
    want_x, want_y, nearest = walker["want_x"], walker["want_y"], 2.0
    for k in range(view["count"]):
        dx, dy = view["dx"][k], view["dy"][k]
        ahead, aside = dx * want_x + dy * want_y, dy * want_x - dx * want_y
        if 0 < ahead < nearest and abs(aside) < 0.55:
            nearest, veer = ahead, 0.5 if aside > -0.1 else -0.5
            speed = walker["want_speed"] * min(max(ahead - 0.3, 0.3), 0.9)
            walker["chosen_x"] = (want_x + veer * want_y) * speed
            walker["chosen_y"] = (want_y - veer * want_x) * speed
