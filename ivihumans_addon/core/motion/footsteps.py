"""When and where each foot is put down, following the gait phase.

A beat is the middle of one foot's stance and of the other's swing. The footprint of a beat lies
under the root at that moment. Walking begins and ends on a beat, which makes the first and last
steps half steps, as people's are. A step is settled as its foot lifts, from the next `_FORESIGHT`
seconds and a guess at the rest.
"""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, vectors
from ..world.clock import STEP, STEPS_PER_SECOND
from .fitted import SPEEDS, Fitted
from .gait_phase import SLOWEST, swivel_of
from .heights import Heights
from .path import Path, Trail
from .pose import SIGNS, UPPER_LEGS, Physique
from .signals import ease, lag, mix, sampled, smooth
from .step_timing import LEAP
from .stride import running
from .style import Style
from .terrain import settle

# Seconds. The hips anticipate the feet by the rest of `path.LOOK_AHEAD`.
_FORESIGHT = 0.66
_HALF_SWING = 0.3  # at most, from a foot's lift to its beat
HEEL_RISE = 0.32  # at most, before the lift; which must be known by then
_SETTING_OFF = 0.26  # from the first lift to when the phase moves
_LEFT_BEHIND = 0.7  # metres from the root, for legs of the usual length
_IN_PLACE = 0.04  # metres, likewise, that are not worth a step
_FOREVER = 1e6


@dataclass(frozen=True, eq=False)
class Prints:
    """One foot's footprints, agent by agent, in the space of `Path.position`."""

    agent: Array  # (p,)
    position: Array  # (p, 3) on the ground under the ankle
    yaw: Array  # (p,)
    normal: Array  # (p, 3) of the ground
    land: Array  # (p,) seconds
    lift: Array  # (p,) seconds
    stays: Array  # (p,) bool: it is the one before, and the foot does not leave the ground
    # As foreseen by the step that made it.
    root: Array  # (p, 3) as the foot lands
    stance: Array  # (p,) seconds that the foot will be down
    running: Array  # (p,) 0 to 1
    above: Array  # (p,) metres over the root, whose ground is only approximate
    carried: Array  # (p, 4) as in `Path`
    level: Array  # (p,) likewise

    def of(self, agent: int) -> "Prints":
        rows = slice(*np.searchsorted(self.agent, [agent, agent + 1]))
        return Prints(*(getattr(self, each.name)[rows] for each in fields(self)))

    def under(self, times: Array) -> Array:
        """(n, a) the footprint that each agent's foot is on, or has last left."""
        landings = np.zeros((len(times) + 1, self.agent[-1] + 1), np.int64)
        np.add.at(landings, (np.searchsorted(times, self.land), self.agent), 1)
        firsts = np.searchsorted(self.agent, np.arange(landings.shape[1]))
        return firsts + np.cumsum(landings[:-1], axis=0) - 1


@dataclass(frozen=True, eq=False)
class Footsteps:
    prints: tuple[Prints, Prints]  # left and right
    phase: Array  # (n, a) strides: whole when the left foot is in mid-stance
    stepping: Array  # (n, a) 0 standing to 1 on the move
    running: Array  # (n, a) 0 to 1
    swivel: Array  # (n, a) radians by which the legs turn from the root's heading to their way

    def agent(self, index: int) -> "Footsteps":
        own = (each[:, index] for each in (self.phase, self.stepping, self.running, self.swivel))
        return Footsteps((self.prints[0].of(index), self.prints[1].of(index)), *own)


class _Beats(NamedTuple):
    """Agent by agent, in order."""

    agent: Array
    row: Array  # of the trail: the first that shows it
    time: Array
    number: Array  # of steps taken by then
    sets_off: Array  # bool: the phase leaves its rest here, and does not pass or arrive
    before: Array  # seconds since the last
    lift: Array  # when the foot that swings through it leaves the ground
    horizon: Array  # the last row of the trail that the step may know of


class _Steps(NamedTuple):
    """Where the swing through each beat ends, before the ground has had its say."""

    agent: Array
    position: Array
    facing: Array
    land: Array
    lift: Array  # from the footprint before
    walked: Array  # 1 if the root goes on past it, 0 if it is stood on
    root: Array
    stance: Array
    running: Array
    floor: Array  # the root's height over it
    row: Array  # of the trail, at which to look at the ground


def plan_footsteps(
    trail: Trail,
    steps: Array,
    path: Path,
    physique: Physique,
    style: Style,
    stances: Array,
    ground: Heights,
) -> Footsteps:
    """`steps` is (s, a), as `timed_steps` gives them.

    `stances` is (a, 2, 3): the x, y and yaw of each foot when standing, or NaN for the usual ones.
    """
    track = np.abs(physique.skeleton.joints[UPPER_LEGS[0], :, 0]) * style.stance
    beats = _beats(trail, steps, physique)
    planned = _steps(trail, steps, beats, physique, track[beats.agent])
    prints = []
    for side, sign in enumerate(SIGNS):
        own = _Steps(*(each[beats.number % 2 != side] for each in planned))
        stood = _standing(trail, sign * 1.1 * track)
        order = np.argsort(np.concatenate([stood.agent, own.agent]), kind="stable")
        own = _Steps(*(np.concatenate(pair)[order] for pair in zip(stood, own, strict=True)))
        agent = own.agent
        yaw = own.facing + sign * style.toe_out[agent] * (1.3 - 0.5 * own.walked)
        rows = np.flatnonzero((own.walked == 0) & ~np.isnan(stances[agent, side, 0]))
        x, y, turn = stances[agent[rows], side].T
        offset = vectors(x - sign * 1.1 * track[agent[rows]], y, 0.0)
        own.position[rows] += turned(offset, own.facing[rows])
        yaw[rows] = own.facing[rows] + turn

        # A foot that is already in its place only shifts its weight.
        moves = length(np.diff(own.position, axis=0)) + 0.2 * np.abs(np.diff(yaw))
        stays = np.append(
            False, (moves < _IN_PLACE * physique.size[agent[1:]]) & (np.diff(agent) == 0)
        )
        kept = np.maximum.accumulate(np.arange(len(agent)) * ~stays)
        carried, level = trail.carried[own.row, agent], trail.level[own.row, agent]
        soles = physique.skeleton.contacts[side][:, agent, 1].T
        yaw = yaw[kept]
        position, normal = settle(ground, own.position[kept], yaw, carried, level, soles)
        lift = np.minimum(np.maximum(own.lift[1:], own.land[:-1] + 0.08), own.land[1:] - 0.08)
        lift = np.append(np.where(agent[1:] == agent[:-1], lift, _FOREVER), _FOREVER)
        foreseen = own.root, own.stance, own.running, position[:, 2] - own.floor, carried, level
        prints.append(Prints(agent, position, yaw, normal, own.land, lift, stays, *foreseen))

    rate, velocity = path.rate, path.velocity
    moving = np.diff(steps, axis=0, prepend=2 * steps[:1] - steps[1:2]) > 0
    return Footsteps(
        (prints[0], prints[1]),
        phase=smooth(trail.sample(steps, path.times), 0.1 * rate) / 2,
        stepping=smooth(trail.sample(1.0 * moving, path.times), 0.3 * rate),
        running=smooth(running(path.speed, physique.gait_height), 0.4 * rate),
        swivel=smooth(swivel_of(velocity[..., 0], velocity[..., 1], physique.size), 0.4 * rate),
    )


def _standing(trail: Trail, aside: Array) -> _Steps:
    """One foot of each agent, where the trail begins."""
    root, yaw, none = trail.position[0], trail.yaw[0], np.zeros(len(aside))
    position, agents = root + turned(vectors(aside, 0.0, 0.0), yaw), np.arange(len(aside))
    ever = none - _FOREVER
    return _Steps(
        agents, position, yaw, ever, ever, none, root, 1 + none, none, root[:, 2], 0 * agents
    )


def _swing_share(speed: Array, run: Array, stride: Array, size: Array) -> Array:
    """Of a stride of so many seconds: a foot stays down only while the leg can reach it."""
    like_speed = speed / np.sqrt(size)
    travel = size * mix(1.04, 0.6 + 0.06 * like_speed, run)
    return np.clip(
        1 - travel / (speed * stride + 1e-6), np.minimum(0.335 + 0.037 * like_speed, 0.8), 0.8
    )


def _beats(trail: Trail, steps: Array, physique: Physique) -> _Beats:
    gains = np.diff(steps, axis=0)
    moving = (gains > 0) & (gains < LEAP)
    passes = moving & (np.floor(steps[1:]) > np.floor(steps[:-1]))
    leaves = moving & ~passes & np.insert(~moving[:-1], 0, False, axis=0)
    agent, row = np.nonzero((passes | leaves).T)
    sets_off, number = leaves[row, agent], np.floor(steps[row + 1, agent])
    time = trail.stamps[row] + STEP * (number - steps[row, agent]) / gains[row, agent] * ~sets_off
    follows = np.diff(agent, prepend=-1) == 0
    before = np.where(follows, np.clip(np.diff(time, prepend=0), 0.15, 1.2), 0.5)

    row, size = row + 1, physique.size[agent]
    speed = trail.speed[row, agent]
    run = running(speed, physique.gait_height[agent])
    sooner = Fitted(speed / np.sqrt(size), run)["lift"] * ease(speed / np.sqrt(size), 0, SPEEDS[0])
    early = (_swing_share(speed, run, 2 * before, size) + sooner) * before
    early = np.where(sets_off, _SETTING_OFF * np.sqrt(size), early)
    lift = time - np.minimum(early, _HALF_SWING)
    horizon = trail.rows(time - _HALF_SWING + _FORESIGHT)
    # A foot that is closing up goes straight on, if it can tell that the walk does.
    kept = ~(sets_off & follows & (row <= np.roll(horizon, 1)) & ~np.roll(sets_off, 1))
    beats = (agent, row, time, number.astype(np.int64), sets_off, before, lift, horizon)
    return _Beats(*(each[kept] for each in beats))


class _Foresight:
    """The root as each step expects it: as recorded up to its horizon, and then carrying on."""

    def __init__(self, trail: Trail, beats: _Beats) -> None:
        self._trail, self._agent = trail, beats.agent
        self._last = trail.stamps[beats.horizon]
        now, earlier = (beats.horizon, beats.agent), (np.maximum(beats.horizon - 2, 0), beats.agent)
        self._velocity, self._speed = trail.velocity[now], np.maximum(trail.speed[now], 1e-6)
        self._gain = np.clip((self._speed - trail.speed[earlier]) / (2 * STEP), -4.0, 4.0)
        self._turning = (trail.yaw[now] - trail.yaw[earlier]) / (2 * STEP)

    def _recorded(self, signal: Array, times: Array) -> Array:
        places = (np.minimum(times, self._last) - self._trail.stamps[0]) / STEP
        return sampled(signal, places, self._agent)

    def _beyond(self, times: Array) -> Array:
        """Seconds past the horizon, until it has stopped."""
        return np.clip(times - self._last, 0, self._speed / np.maximum(-self._gain, 1e-6))

    def position(self, times: Array) -> Array:
        beyond = self._beyond(times)
        share = beyond * (1 + np.minimum(0.5 * self._gain * beyond / self._speed, 1))
        return self._recorded(self._trail.position, times) + self._velocity * share[:, None]

    def velocity(self, times: Array) -> Array:
        share = 1 + np.minimum(self._gain * self._beyond(times) / self._speed, 1)
        return self._recorded(self._trail.velocity, times) * share[:, None]

    def yaw(self, times: Array) -> Array:
        onwards = np.clip(self._turning * np.maximum(times - self._last, 0), -0.25, 0.25)
        return self._recorded(self._trail.yaw, times) + onwards


def _next_beats(trail: Trail, steps: Array, beats: _Beats) -> tuple[Array, Array]:
    """When each step expects the next beat, and whether it expects a rest instead."""
    agent, horizon = beats.agent, beats.horizon
    taken = steps[horizon, agent]
    rate = np.maximum((taken - steps[np.maximum(horizon - 1, 0), agent]) / STEP, 0.8 * SLOWEST)
    guess = trail.stamps[horizon] + np.maximum(beats.number + 1 - taken, 0) / rate
    seen = (np.diff(agent, append=-1) == 0) & (np.roll(beats.row, -1) <= horizon)
    rests = (taken == beats.number) & ~seen
    expected = np.where(seen, np.roll(beats.time, -1), guess)
    return np.where(
        rests, beats.time + beats.before, np.maximum(expected, beats.time + 0.15)
    ), rests


def _steps(trail: Trail, steps: Array, beats: _Beats, physique: Physique, track: Array) -> _Steps:
    agent, ahead, size = beats.agent, _Foresight(trail, beats), physique.size[beats.agent]
    moments, rests = _next_beats(trail, steps, beats)
    after, speed = moments - beats.time, trail.speed[beats.row, agent]
    onward = ahead.velocity(moments)
    walked = 1.0 * (~rests & (length(onward) > 0.08 * size))
    run = running(mix(speed, length(onward[:, :2]), 0.3), physique.gait_height[agent])
    swing = _swing_share(speed, run, np.where(beats.sets_off, after, beats.before) + after, size)
    fitted, going = Fitted(speed / np.sqrt(size), run), ease(speed / np.sqrt(size), 0.2, SPEEDS[0])
    swing += fitted["land"] * going
    land = beats.time + np.minimum(swing * after, _HALF_SWING * np.sqrt(size) + run)

    left, back, _ = np.moveaxis(turned(trail.velocity, -trail.yaw), -1, 0)
    swivel = lag(swivel_of(left, back, physique.size), 0.1 * STEPS_PER_SECOND)
    row = np.minimum(trail.rows(moments), beats.horizon)
    facing = ahead.yaw(moments) + swivel[beats.horizon, agent] * walked
    # The ankle passes under the hip a third of the way through the stance, not half way.
    start, over = ahead.position(beats.time), ahead.position(moments)
    move = turned(over - start, -facing)
    forwards = -move[:, 1] / np.maximum(length(move), 1e-6)
    centre = ahead.position(moments - fitted["behind"] * (moments - land) * forwards * walked)
    signs = np.where(beats.number % 2, 1.0, -1.0)
    width = track * mix(1.1, mix(0.95, fitted["track"], going), walked)
    # The feet never cross: each keeps to its side of the other's last and next footprints.
    follows = (np.diff(agent, prepend=-1) == 0) & ~beats.sets_off
    last = np.where(follows[:, None], np.roll(centre, 1, axis=0), start)
    following = centre + onward * after[:, None]
    for place, yielding in ((last, np.roll(walked, 1) * follows), (following, walked)):
        overlap = turned(place - centre, -facing)[:, 0] * signs + mix(0.12, 0.06, run) * size
        clear = mix(overlap - 1.1 * track, overlap / 2, yielding)
        width = np.maximum(width, np.minimum(clear, 0.26 * size))
    position = centre + turned(vectors(signs * width, 0.0, 0.0), facing)
    stance = np.where(walked, 2 * (moments - land), 1.0)
    foreseen = ahead.position(land), stance, run, over[:, 2], row
    # A foot that a wrong guess has left behind lifts early.
    same = follows & np.roll(follows, 1)
    behind = length((start - np.roll(position, 2, axis=0))[:, :2]) * same - _LEFT_BEHIND * size
    lift = beats.time - np.clip(
        behind / np.maximum(speed, 0.1), beats.time - beats.lift, _HALF_SWING
    )
    return _Steps(agent, position, facing, land, lift, walked, *foreseen)
