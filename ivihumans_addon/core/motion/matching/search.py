"""Choose the capture to play at each planned step and each pause, and join the choices.

A search is made as a foot lifts. Its cost is the squared distance from the planned step and the
path round it, plus that from the pose being played. At a change, the difference between the old
motion and the new is added to the new and dies away (inertialization), so nothing is foreseen.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, vectors
from ...random_streams import random_stream
from ..footsteps import Footsteps
from ..gait import arm_clearance
from ..live.reference import relaxed
from ..path import Path
from ..pose import SIGNS, UPPER_ARMS, Physique
from ..signals import ease, smooth
from .channels import ANGLES, LEGS, PITCH, RATE, SHIFT, between, mirror
from .features import (
    FLIGHT,
    MOVE,
    RUNNING,
    STRETCH,
    SWING,
    TURN,
    VELOCITY,
    WEIGHTS,
    lead_of,
    step_features,
)
from .library import Library, Table, pose_features, stride_frames

# Seconds.
_LEAD = 0.15  # by which a start is chosen before its foot lifts, to shift the weight
_SOON = 0.4  # from a landing, within which the next lift is known and is played towards
_STEP_BLEND, _IDLE_BLEND = 0.45, 1.1
_LEG_BLEND = 0.55  # of a step's
# Costs.
_POSE, _JUMP, _OTHER_PERFORMER, _OTHER_SEX, _WHIM, _STRETCH = 0.8, 0.4, 0.6, 1.0, 0.1, 2.5
_GAIN = 1.2
_STALE = 0.12  # of a step that has just been played, so that no walk is a loop of two
_BACK = 0.06  # metres
_LEVEL = 0.05  # metres between footprints, past which a step is on stairs


class Planned(NamedTuple):
    """One agent's steps, in the order of their lifts."""

    side: Array
    print: Array  # the footprint that it leaves
    lift: Array  # seconds
    land: Array
    features: Array
    level: Array  # bool: it is neither on stairs nor on a steep slope
    stairs: Array  # bool


class Swing(NamedTuple):
    step: int  # of `Planned`
    arc: Array  # as in `STEP_RECORD`, at this step's scale


class Played(NamedTuple):
    channels: Array  # (n, rows, 3)
    shares: Array  # (3, n) of the body above the legs, of the legs, and of the head
    own: Array  # (n,) the share of it that is from the agent's chosen captures
    swings: list[Swing]


@dataclass(eq=False)
class _Segment:
    """Part of one capture, from `start` until the next segment's."""

    start: float
    table: Table
    row: int
    knots: tuple[list[float], list[float]]  # times and frames
    shares: tuple[float, float]
    blend: float
    scale: float = 1.0  # on the motion about its mean
    back: float = 0.0  # metres by which the hips hang back, to land as far ahead of them


def planned(path: Path, steps: Footsteps, physique: Physique) -> Planned:
    found = []
    for side, prints in enumerate(steps.prints):
        rows = np.flatnonzero(
            (prints.lift[:-1] < path.times[-1]) & (prints.land[1:] > path.times[0])
        )
        lift, land = prints.lift[rows], prints.land[rows + 1]
        placed = vectors(prints.position[:, 0], prints.position[:, 1], prints.yaw)
        root, rate = (path.position, path.yaw), path.rate
        moments = (lift - path.times[0]) * rate, (land - path.times[0]) * rate
        ends, running = (placed[rows], placed[rows + 1]), prints.running[rows + 1]
        swivel = path.at(steps.swivel, lift)
        features = step_features(root, rate, *moments, ends, running, physique.size, swivel)
        level = np.abs(np.diff(prints.position[:, 2]))[rows] < _LEVEL + 0.08 * length(
            features[:, MOVE]
        )
        stairs = ~level & (prints.normal[rows, 2] > 0.995) & (prints.normal[rows + 1, 2] > 0.995)
        found.append((side + 0 * rows, rows, lift, land, features, level, stairs))
    whole = [np.concatenate(pair) for pair in zip(*found, strict=True)]
    order = np.argsort(whole[2], kind="stable")
    return Planned(*(each[order] for each in whole))


def favours(library: Library, agent_id: int, femininity: float) -> Array:
    """A cost for each capture. Each agent takes after one performer, of its own sex if known."""
    random, performers = random_stream(agent_id, "performer"), library.performers
    cost = _OTHER_SEX * (library.femininity * femininity < 0) * ~library.is_chosen
    voters = library.steps.capture if len(library.steps.capture) else library.idles.capture
    if len(voters := voters[cost[voters] == cost[voters].min(initial=np.inf)]):
        other = performers != performers[random.choice(voters)]
        cost = cost + _OTHER_PERFORMER * other * ~library.is_chosen
    return cost + _WHIM * random.random(len(cost))


class Search:
    def __init__(
        self, library: Library, favoured: Array, agent_id: int, physique: Physique
    ) -> None:
        self._library, self._favoured, self._physique = library, favoured.copy(), physique
        self._random = random_stream(agent_id, "matching")
        self._rate = RATE * physique.size**-0.25 * self._random.uniform(0.92, 1.08)
        self._heard = np.zeros(len(library.idles.capture))  # how stale each idle has grown
        self._stale = np.zeros(len(library.steps.capture))
        self._segments: list[_Segment] = []
        self._swings: list[Swing] = []

    def play(self, plan: Planned, times: Array) -> Played:
        free = float(times[0])  # from when there is nothing to play
        for step in range(len(plan.lift)):
            lift, starts = float(plan.lift[step]), plan.lift[step] - free > _LEAD
            self._stand(free, lift - _LEAD)
            free = self._step(plan, step, lift - _LEAD * starts, starts)
        self._stand(free, float(times[-1]) + 1)
        return self._joined(times)

    def _pose_costs(self, table: Table, time: float) -> tuple[Array, Array]:
        """(r,) each row's cost, and which rows are in the capture that is being played."""
        cost = table.cost + self._favoured[table.capture]
        if not self._segments or not (last := self._segments[-1]).shares[0]:
            return cost, np.zeros(len(cost), bool)
        gaps = table.pose - pose_features(self._sampled(last, np.array([time]), False)[0])
        same = table.capture == last.table.capture[last.row]
        same &= table.mirrored == last.table.mirrored[last.row]
        return cost + _POSE * np.einsum("ri,ri->r", gaps, gaps), same

    def _rest(self, time: float) -> None:
        """Hand over to the generated motion, while the last pose fades."""
        if self._segments and (last := self._segments[-1]).shares[0]:
            knots = [time], [float(np.interp(time, *last.knots))]
            self._segments.append(
                _Segment(time, last.table, last.row, knots, (0, 0), 0.6, last.scale)
            )

    def _stand(self, time: float, until: float) -> None:
        table, library = self._library.idles, self._library
        if time < until and not len(table.capture):
            return self._rest(time)
        while time < until:
            cost, _ = self._pose_costs(table, time)
            left = (table.records["until"] - table.records["lift"]) / RATE
            cost += 1.2 / np.maximum(left, 0.5) + self._heard + 0.5 * self._random.random(len(cost))
            row = int(cost.argmin())
            capture, record = table.capture[row], table.records[row]
            first, last = float(record["lift"]), float(record["until"])
            chosen = library.is_chosen[capture]
            if chosen and self._segments and self._segments[-1].table is table:
                first = float(table.records["lift"][table.capture == capture][0])  # It loops.
            elif not chosen:
                last = min(last, first + RATE * self._random.uniform(6, 14))
            self._heard *= 0.85
            frames = table.records["lift"]
            self._heard += (
                0.7
                * (table.capture == capture)
                * (np.abs(frames - (first + last) / 2) < last - first)
            )
            end = time + max(last - first, 1) / (RATE if chosen else self._rate)
            knots = [time, end], [first, last]
            self._segments.append(_Segment(time, table, row, knots, (1, 1), _IDLE_BLEND))
            time = end
        return None

    def _step(self, plan: Planned, step: int, time: float, starts: bool) -> float:
        """Returns when its segment runs out."""
        table, wanted = self._library.steps, plan.features[step]
        lift, land = float(plan.lift[step]), float(plan.land[step])
        following = float(plan.lift[step + 1]) if step + 1 < len(plan.lift) else np.inf
        goes_on, records = following < land + _SOON, table.records
        if not (records["side"] == plan.side[step]).any():
            self._rest(time)
            return np.inf if goes_on else land
        weights = WEIGHTS / max(1.0, length(wanted[2:4]) / 1.5) ** (STRETCH != 0)
        weights[SWING] *= not starts
        weights[RUNNING] *= not starts
        # A capture can be played faster or slower, at a price.
        have, want = records["features"][:, VELOCITY], wanted[VELOCITY]
        speeds = ((have @ want + 0.1) / (np.einsum("ri,ri->r", have, have) + 0.1)).clip(0.4, 1.7)
        stretched = records["features"] * speeds[:, None] ** STRETCH
        gaps = (stretched - np.where(weights > 0, wanted, 0)) * weights
        cost, same = self._pose_costs(table, time)
        cost += np.einsum("ri,ri->r", gaps, gaps) + _STRETCH * np.log(speeds) ** 2 * speeds
        # One who brakes leans back, which shows however fast they go.
        gain = speeds[:, None] * (have[:, 4:] - have[:, :2]) - (want[4:] - want[:2])
        cost += _GAIN * np.einsum("ri,ri->r", gain, gain)
        cost += 1e3 * (records["side"] != plan.side[step])
        now = float(np.interp(time, *self._segments[-1].knots)) if same.any() else 0.0
        onward = same & (np.abs(records["lift"] - now) < 0.2 * RATE) & (not starts)
        row = int((cost + _JUMP * ~onward + self._stale).argmin())
        self._stale *= 0.85
        self._stale[row] += _STALE
        record = records[row]

        have, speed = have[row], float(speeds[row])
        miss = np.linalg.norm(speed * have - want) / max(3**0.5, np.linalg.norm(want) / 1.5)
        turn = length(record["features"][TURN] - wanted[TURN])
        miss = np.hypot(miss, 0.5 * turn * ease(length(want), 1.2, 0.4))
        running = 0.0 if starts else abs(record["features"][RUNNING] - wanted[RUNNING])
        share = float(ease(miss, 0.5, 0.28) * ease(running, 0.9, 0.6))
        flights = 1.0 if starts else wanted[FLIGHT] / record["features"][FLIGHT]
        scale = float(np.clip(speed * flights, 0.4, 1.0)) if have @ have > 0.3 else 1.0

        knots = [lift, land], [now if onward[row] else record["lift"], record["land"]]
        if starts:
            knots = [time, *knots[0]], [record["lift"] - _LEAD * RATE, *knots[1]]
        spare = max(record["until"] - record["land"], 1.0)
        if goes_on:
            knots[0].append(max(following, land + 1 / RATE))
            knots[1].append(record["land"] + min(spare, 1.5 * RATE * (knots[0][-1] - land)))
        else:
            # What a stop has of settling is played. A capture that walks on is left at once.
            knots[0].append(land + min(spare / RATE, 0.8))
            knots[1].append(record["land"] + RATE * (knots[0][-1] - land))
        shares = share, share * float(ease(abs(np.log(flights)), 0.75, 0.45))
        ratio = length(wanted[MOVE]) / max(length(record["features"][MOVE]), 0.1)
        back = 0.0 if starts else min(ratio, 1.1) * lead_of(record["features"]) - lead_of(wanted)
        back *= 0.0 if starts else 1 - wanted[RUNNING]  # A runner lands under the hips.
        segment = (
            knots,
            shares,
            _STEP_BLEND * self._physique.size**0.5,
            scale,
            _BACK * float(np.tanh(back / _BACK)),
        )
        self._segments.append(_Segment(time, table, row, *segment))
        arc = record["arc"] * np.append(1, np.full(3, self._physique.size * min(ratio, 1) ** 0.7))
        if plan.level[step]:
            self._swings.append(Swing(step, arc))
        return np.inf if goes_on else knots[0][-1]

    def _sampled(self, segment: _Segment, times: Array, fitted: bool = True) -> Array:
        table, row = segment.table, segment.row
        capture = self._library.captures[table.capture[row]]
        channels = between(capture.channels, np.interp(times, *segment.knots))
        if fitted and segment.scale != 1:
            mean = capture.channels[stride_frames(table.records[row])].mean(axis=0, dtype=float)
            mean[LEGS, PITCH] = 0
            scales = np.full(mean.shape, segment.scale)
            scales[LEGS, 1:] = 1
            channels = mean + scales * (channels - mean)
        channels = mirror(channels) if table.mirrored[row] else channels
        if not fitted:
            return channels
        channels[:, SHIFT, 1] += segment.back
        wider = arm_clearance(self._physique) - capture.clearance
        for joint, sign in zip(UPPER_ARMS, SIGNS, strict=True):
            arm = channels[:, ANGLES + joint]
            arm[:, 1] -= sign * wider * ease(length(arm[:, :2]), 1.5, 0.7)
        if (lacking := self._library.rows - channels.shape[1]) > 0:
            hands = np.broadcast_to(relaxed().angles[-lacking:, 0], (len(times), lacking, 3))
            channels = np.concatenate([channels, hands], axis=1)
        return channels

    def _joined(self, times: Array) -> Played:
        count, tick = len(times), float(times[1] - times[0])
        channels, shares = np.zeros((count, self._library.rows, 3)), np.zeros((count, 3))
        firsts = np.searchsorted(times, [each.start for each in self._segments]).tolist()
        before, was, offsets = None, np.zeros(3), []
        for segment, first, last in zip(self._segments, firsts, [*firsts[1:], count], strict=False):
            if first >= last:
                continue
            now = self._sampled(segment, times[first:last])
            chosen = self._library.is_chosen[segment.table.capture[segment.row]]
            channels[first:last], shares[first:last] = now, (*segment.shares, chosen)
            rows = slice(first, min(first + round(segment.blend / tick), count))
            since = times[rows] - segment.start
            if first:
                offsets.append(
                    (shares, rows, np.outer(ease(since, segment.blend, 0), was - shares[first]))
                )
            if before:
                moment = segment.start + np.array([-tick, 0, 0, tick]) / 2
                old, new = self._sampled(before, moment[:2]), self._sampled(segment, moment[2:])
                lasts = np.full((len(now[0]), 1), segment.blend)
                lasts[LEGS] = (
                    _LEG_BLEND * segment.blend
                    if segment.table is self._library.steps
                    else segment.blend
                )
                since, drift = since[:, None, None], (old[1] - old[0] - new[1] + new[0]) * 2 / tick
                offset = (old[1] - new[0]) * ease(since, lasts, 0)
                offset += drift * since * np.maximum(1 - since / np.minimum(lasts, 0.35), 0) ** 2
                offsets.append((channels, rows, offset))
            before, was = segment, shares[first].copy()
        for signal, rows, offset in offsets:
            signal[rows] += offset
        channels = smooth(channels, 0.045 / tick, 0.045 / tick)  # where the pace of playing changes
        above, legs, own = shares.clip(0, 1).T
        return Played(channels, np.array([above, legs, above * own]), own, self._swings)
