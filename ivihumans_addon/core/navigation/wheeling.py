"""Moving what people push, pull or ride in, after they have moved themselves.

Each is a line from its user's root, on a surface that keeps its radius from every wall. So it
touches nothing for as long as that line stays on the surface.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Record
from ..kernels import lean_kernel
from ..world.clock import STEP
from .following import point_at, share_clear
from .queries import UNTIMED, height_at, nearest, slide, wall_at
from .stepping import wrapped
from .surface import Surface
from .walkers import WALKING

CART_RECORD = np.dtype(
    [
        *[(name, np.int64) for name in ("agent", "rides")],  # 1 if its user sits in it
        *[
            (name, np.float64)
            for name in (
                "length",  # metres from the root to its far end
                "hitch",  # metres to the left of the root at which it is pulled; 0 if it is pushed
                "busy",  # 1 while its user goes to use something, or to meet someone
                "angle",  # radians from the root to its far end. NaN to set it down afresh
                "reach",  # metres to there: less while it stands upright, or is jammed
                "rise",  # of the ground there
                "speed",  # m/s
                "stood",  # seconds for which its user has
                "x",  # the root and the heading after the last step
                "y",
                "heading",
            )
        ],
    ]
)

_TURNING = 1.7  # radians a second
_ASIDE = 1.3  # radians by which it is turned out of its user's way
_PLAY = 0.15  # radians by which someone who pushes may face another way
_BACKING, _SIDLING, _SKIDDING = 0.55, 0.45, 0.05  # m/s; the last is a wheelchair's sidling
_UPRIGHT, _BESIDE = 0.43, 1.55  # metres and radians to a suitcase that stands
_SLIM = 0.15  # metres of its line, at the user's end, that are narrower than the rest
_CORNERING = 0.75  # m/s
_SWINGING = 0.018  # radians a step, of its user round its far end
_JAMMED = 4.0  # seconds without getting on


class Moving(NamedTuple):
    walkers: Array
    trails: Array
    position: Array
    velocity: Array
    heading: Array


@lean_kernel
def _clear(surface: Surface, region: int, x: float, y: float, angle: float, reach: float) -> bool:
    return share_clear(surface, region, x, y, reach * np.cos(angle), reach * np.sin(angle)) == 1


@lean_kernel
def _nearest_clear(
    surface: Surface,
    at: tuple[int, float, float],
    reach: float,
    way: float,
    least: float,
    now: float,
) -> float:
    """The clear angle nearest to `way` but `least` off it, on the side of `now` if both are."""
    side = 1.0 if wrapped(now - way) >= 0 else -1.0
    for k in range(44):
        angle = way + side * (1 - 2 * (k % 2)) * (least + 0.15 * (k // 2))
        if _clear(surface, at[0], at[1], at[2], angle, reach):
            return angle
    return now


@lean_kernel
def _wanted(surface: Surface, trails: Array, walker: Record, cart: Record) -> float:
    """The way that something pushed or ridden in is steered."""
    x, y, now, length = cart["x"], cart["y"], cart["angle"], cart["length"]
    here, aside = (int(walker["region"]), x, y), _ASIDE * cart["busy"] * (1 - cart["rides"])
    to_x, to_y = walker["want_x"] * 0.2 + walker["chosen_x"], walker["want_y"] * 0.2
    to_y += walker["chosen_y"]
    if walker["want_speed"] <= 0.05 or (walker["mode"] != WALKING and walker["left"] < 0.8):
        if cart["rides"] and walker["want_speed"] > 0.05:  # It rolls there, backwards if need be.
            return now + 0.5 * wrapped(2 * (np.arctan2(to_y, to_x) - now))
        if np.isnan(walker["facing"]) or (aside and abs(wrapped(walker["facing"] - now)) > aside):
            return now
        return _nearest_clear(surface, here, length, walker["facing"], aside, now)
    if walker["mode"] != WALKING or walker["yielding"] > 0 or walker["deferring"]:
        way = np.arctan2(to_y, to_x)
        return (
            now + 0.5 * wrapped(2 * (way - now)) if cart["rides"] or walker["yielding"] > 0 else way
        )
    end = trails[walker["last"]]
    if not cart["rides"] and walker["left"] < length + 0.6:
        # It comes in at an angle at which there is room for it.
        region = nearest(surface, end[0], end[1], end[2], 0.1, 0.6, 0)[0]
        if region < 0 or walker["left"] <= 0.4:
            return now
        way = np.arctan2(end[1] - y, end[0] - x)
        return _nearest_clear(surface, (region, end[0], end[1]), length, way, aside, now)
    # The slower it goes, the less it swerves: whoever is held up would flail about with it.
    lead = point_at(trails, walker, walker["along"] + length + 0.3)
    way, most = np.arctan2(lead[1] - y, lead[0] - x), 0.25 + 0.6 * _share_of_pace(walker)
    most += 0.8 * cart["rides"]
    return way + min(max(wrapped(np.arctan2(to_y, to_x) - way), -most), most)


@lean_kernel
def _share_of_pace(walker: Record) -> float:
    return np.hypot(walker["chosen_x"], walker["chosen_y"]) / max(walker["pace"], 0.1)


@lean_kernel
def _least_turn(
    surface: Surface, at: tuple[int, float, float], angle: float, reach: float
) -> float:
    """Radians that bring a line from there clear of the walls; 0 if none do."""
    for k in range(60):
        turn = 0.025 * ((k + 1) // 2) * (1 - 2 * (k % 2))
        if _clear(surface, at[0], at[1], at[2], angle + turn, reach):
            return turn
    return 0.0


@lean_kernel
def _round_corner(surface: Surface, trails: Array, walker: Record, cart: Record, at: Array) -> bool:
    """Before a corner its far end keeps to the trail, and its user swings out. Returns whether.

    What is led by the nose cannot wedge itself in a door, as what is pushed can.
    """
    x, y, angle, reach = cart["x"], cart["y"], cart["angle"], cart["reach"]
    region, cosine, sine = int(walker["region"]), np.cos(angle), np.sin(angle)
    if walker["mode"] != WALKING or walker["yielding"] > 0 or walker["deferring"]:
        return False
    lead_x, lead_y, _ = point_at(trails, walker, walker["along"] + reach + 0.4)
    is_open = share_clear(surface, region, x, y, lead_x - x, lead_y - y) == 1
    is_open = is_open and _clear(surface, region, x, y, angle, reach + 0.15)
    if is_open or walker["left"] < reach + 0.4 or (lead_x - x) * cosine + (lead_y - y) * sine < 0:
        return False
    far, far_x, far_y, _ = nearest(
        surface, x + reach * cosine, y + reach * sine, at[2] + cart["rise"], 0.2, 0.4, 0
    )
    if far < 0:
        return False
    wall, away_x, away_y = wall_at(surface, far, far_x, far_y)
    shy = 1.2 * max(0.5 - wall, 0.0)  # With room to its sides, its user swings out less.
    dx, dy = lead_x - far_x + shy * away_x, lead_y - far_y + shy * away_y
    speed = min(
        _CORNERING, walker["want_speed"], 2 * np.hypot(walker["chosen_x"], walker["chosen_y"])
    )
    speed = cart["speed"] + min(max(speed - cart["speed"], -3 * STEP), 1.5 * STEP)
    cart["speed"] = speed
    swing = abs(_least_turn(surface, (far, far_x, far_y), angle + np.pi, reach - _SLIM))
    share = STEP * speed / (1 + swing / _SWINGING) / (np.hypot(dx, dy) + 1e-9)
    far, far_x, far_y = slide(surface, far, far_x, far_y, dx * share, dy * share, UNTIMED)
    back = np.arctan2(y - far_y, x - far_x)
    back += min(
        max(_least_turn(surface, (far, far_x, far_y), back, reach - _SLIM), -_SWINGING), _SWINGING
    )
    dx, dy = far_x + reach * np.cos(back) - x, far_y + reach * np.sin(back) - y
    wall, away_x, away_y = wall_at(surface, region, x, y)
    into = dx * away_x + dy * away_y
    if wall < 0.5 and into < 0:  # Its user goes round the door post, and not into it.
        brushing = min((0.5 - wall) / 0.12, 1.0)
        dx += brushing * (STEP * speed * walker["want_x"] * 0.5 - 1.2 * into * away_x)
        dy += brushing * (STEP * speed * walker["want_y"] * 0.5 - 1.2 * into * away_y)
    walker["region"], at[0], at[1] = slide(surface, region, x, y, dx, dy, UNTIMED)
    # Its far end does not turn the corner before its middle is past.
    ahead = np.arctan2(far_y - at[1], far_x - at[0])
    turn = _least_turn(surface, (int(walker["region"]), at[0], at[1]), ahead, reach)
    cart["angle"] += wrapped(ahead + min(max(turn, -0.04), 0.04) * (abs(turn) < 0.4) - angle)
    return True


@lean_kernel
def _trail(surface: Surface, walker: Record, cart: Record, at: Array, heading: float) -> None:
    """A suitcase follows the hand, and is stood beside its user who stops."""
    x, y, angle, hitch = at[0], at[1], cart["angle"], cart["hitch"]
    side, region, stands = np.sign(hitch), int(walker["region"]), cart["stood"] > 0.2
    reach = cart["reach"]
    if not stands:
        hand_x, hand_y = x - hitch * np.sin(heading), y + hitch * np.cos(heading)
        dx = cart["x"] + reach * np.cos(angle) - hand_x
        dy = cart["y"] + reach * np.sin(angle) - hand_y
        apart, most = np.hypot(dx, dy) + 1e-9, np.sqrt(cart["length"] ** 2 - hitch**2)
        share = min(most / apart, 1.0)
        dx, dy = hand_x + dx * share - x, hand_y + dy * share - y
        reach = min(max(np.hypot(dx, dy), _UPRIGHT), cart["length"])
        # It is kept from the legs, and from going round to the other side.
        swing = side * wrapped(np.arctan2(dy, dx) - heading - side * 2.5)
        wanted = heading + side * (2.5 + min(max(swing, -1.0), 0.85))
        angle = np.arctan2(dy, dx)
        angle += min(max(wrapped(wanted - angle), -3 * STEP), 3 * STEP)
    elif cart["stood"] < 1.4:
        reach = max(reach - 0.7 * STEP, _UPRIGHT)
        turn = min(max(wrapped(heading + side * _BESIDE - angle), -1.6 * STEP), 1.6 * STEP)
        angle += turn * _clear(surface, region, x, y, angle + turn, reach)
    angle += min(max(_least_turn(surface, (region, x, y), angle, reach), -0.15), 0.15)
    if not _clear(surface, region, x, y, angle, reach):  # In a tight spot it is drawn upright.
        reach = max(min(reach, cart["reach"]) - 0.06, _UPRIGHT - 0.08)
    cart["angle"], cart["reach"] = cart["angle"] + wrapped(angle - cart["angle"]), reach


@lean_kernel
def _can_turn(
    surface: Surface, at: tuple[int, float, float], angle: float, turn: float, reach: float
) -> bool:
    """Its user is trusted to make a little more room."""
    for k in range(1, 13):
        if not _clear(surface, at[0], at[1], at[2], angle + turn * k / 12, reach - 0.25):
            return False
    return True


@lean_kernel
def _back_out(surface: Surface, walker: Record, cart: Record, at: Array) -> None:
    """Its user goes first, and draws it after."""
    x, y, angle, reach = cart["x"], cart["y"], cart["angle"], cart["reach"]
    # Whoever faces away from their way chooses a tenth of the speed, to have time to turn.
    chosen = np.hypot(walker["chosen_x"], walker["chosen_y"]) + 1e-9
    share = STEP * min(10 * chosen, walker["want_speed"], _BACKING) / chosen
    dx, dy = walker["chosen_x"] * share, walker["chosen_y"] * share
    region, x, y = slide(surface, int(walker["region"]), x, y, dx, dy, UNTIMED)
    angle += (dx * np.sin(angle) - dy * np.cos(angle)) / reach
    angle += min(max(_least_turn(surface, (region, x, y), angle, reach), -0.05), 0.05)
    walker["region"], at[0], at[1], cart["angle"] = region, x, y, angle


@lean_kernel
def _push(surface: Surface, trails: Array, walker: Record, cart: Record, at: Array) -> None:
    """Steer it, hold its user to what its wheels allow, and let walls move them both."""
    x, y, z, before = cart["x"], cart["y"], at[2], cart["angle"]
    region = nearest(surface, x, y, z, 0.1, 0.6, 0)[0]
    dx, dy = at[0] - x, at[1] - y
    if region < 0:
        return
    walker["region"] = region
    if walker["held"] > 1 and walker["left"] < cart["length"] + 0.6 and walker["near"] == 0:
        walker["reach"] = max(walker["reach"], walker["left"] + 0.05)  # It is as near as it gets.
    reach = cart["reach"]
    if _clear(surface, region, x, y, before, reach + 0.05):
        reach = min(reach + 0.3 * STEP, cart["length"])
    elif walker["mode"] == WALKING and walker["held"] > _JAMMED and _share_of_pace(walker) > 0.3:
        reach = max(
            reach - 0.2 * STEP, 0.2
        )  # Rather than stay jammed for good, it cuts the corner.
    cart["reach"] = reach
    if _round_corner(surface, trails, walker, cart, at):
        return
    error = wrapped(_wanted(surface, trails, walker, cart) - before)
    if abs(error) > 1.4:  # It turns whichever way it has room to, and failing that is backed out.
        here, other = (region, x, y), error - np.copysign(2 * np.pi, error)
        if not _can_turn(surface, here, before, error, cart["reach"]):
            error = other if _can_turn(surface, here, before, other, cart["reach"]) else 0.0
        if error == 0 and dx * np.cos(before) + dy * np.sin(before) < 0.5 * np.hypot(dx, dy):
            _back_out(surface, walker, cart, at)
            return
    angle = before + STEP * min(max(4.5 * error, -_TURNING), _TURNING)
    cosine, sine = np.cos(before), np.sin(before)
    sideways = STEP * (_SKIDDING if cart["rides"] and walker["left"] > 0.15 else _SIDLING)
    on, across = max(dx * cosine + dy * sine, -_BACKING * STEP), dy * cosine - dx * sine
    across = min(max(across, -sideways), sideways)
    dx, dy = on * cosine - across * sine, on * sine + across * cosine
    region, x, y = slide(surface, region, x, y, dx, dy, UNTIMED)
    for k in range(12):
        share, cosine, sine = 1 - k % 3 / 3, np.cos(angle), np.sin(angle)
        if k % 3 == 0 and _clear(surface, region, x, y, angle, reach):
            break
        far_x, far_y = x + share * reach * cosine, y + share * reach * sine
        found, to_x, to_y, _ = nearest(surface, far_x, far_y, z + share * cart["rise"], 0.4, 0.4, 0)
        if found >= 0:
            on = (to_x - far_x) * cosine + (to_y - far_y) * sine
            across = (to_y - far_y) * cosine - (to_x - far_x) * sine
            across /= share**2 + (1 - share) ** 2
            angle += across * (2 * share - 1) / reach
            across *= 1 - share
            dx, dy = on * cosine - across * sine, on * sine + across * cosine
            region, x, y = slide(surface, region, x, y, dx, dy, UNTIMED)
    walker["region"], at[0], at[1] = region, x, y
    cart["speed"] = np.hypot(x - cart["x"], y - cart["y"]) / STEP
    cart["angle"] = angle


@lean_kernel
def wheel(surface: Surface, carts: Array, rows: Array, moving: Moving) -> None:
    """One step for these rows of `carts`, whose users are afoot on this surface."""
    for row in rows:
        cart: Record = carts[row]
        i = cart["agent"]
        walker, at, heading = moving.walkers[i], moving.position[i], float(moving.heading[i])
        pushes, speed = cart["hitch"] == 0, np.hypot(moving.velocity[i, 0], moving.velocity[i, 1])
        if np.isnan(cart["angle"]) or np.hypot(at[0] - cart["x"], at[1] - cart["y"]) > 0.5:
            way = heading + np.sign(cart["hitch"]) * _BESIDE
            cart["reach"], cart["stood"] = cart["length"] if pushes else _UPRIGHT, 0.0
            here = (int(walker["region"]), at[0], at[1])
            cart["angle"] = _nearest_clear(surface, here, cart["reach"], way, 0.0, way)
            cart["x"], cart["y"], cart["heading"] = at[0], at[1], heading
        going = speed > 0.15 or walker["want_speed"] > 0.3
        cart["stood"] = 0.0 if going else cart["stood"] + STEP
        if pushes:
            _push(surface, moving.trails, walker, cart, at)
            parks = cart["busy"] * (1 - cart["rides"])
            if going or not parks:  # Whoever has parked it is free to turn.
                play = _PLAY * (1 - cart["rides"]) + 0.3 * parks * (walker["left"] < 1.2)
                off = min(max(wrapped(heading - cart["angle"]), -play), play)
                turn = wrapped(cart["angle"] + off - cart["heading"])
                heading = cart["heading"] + min(max(turn, -3 * STEP), 3 * STEP)
            vx, vy = (at[0] - cart["x"]) / STEP, (at[1] - cart["y"]) / STEP
            moving.velocity[i, 0], moving.velocity[i, 1] = vx, vy
        else:
            _trail(surface, walker, cart, at, heading)
        cart["x"], cart["y"], cart["heading"], moving.heading[i] = at[0], at[1], heading, heading
        far_x = at[0] + cart["reach"] * np.cos(cart["angle"])
        far_y = at[1] + cart["reach"] * np.sin(cart["angle"])
        region, far_x, far_y, _ = nearest(surface, far_x, far_y, at[2], 0.2, 0.6, 0)
        cart["rise"] = height_at(surface, region, far_x, far_y) - at[2] if region >= 0 else 0.0
