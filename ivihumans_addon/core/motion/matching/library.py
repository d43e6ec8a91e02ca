"""A library of analysed captures, laid out in tables for searching."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length
from ..clips import Clip
from ..pose import UPPER_ARMS, Poses
from ..skeleton import BODY_JOINTS, JOINTS, REFERENCE_HEIGHT
from ..stride import cadence
from .analysis import STEP_RECORD, Analysis
from .channels import ANGLES, LEGS, RATE, mirror, posture
from .features import MIRRORED, RUNNING, TURN, VELOCITY

_UNLIKE = 0.85  # radians of `posture` from the usual, past which a capture is about something else
_SAME_BUILD = 0.025
_IDLE_STARTS = 8  # frames apart
_LEAST_IDLE = 1.4  # seconds that are left at a start
_FEMININE = re.compile(r"female|wom[ae]n|girl", re.IGNORECASE)
_MASCULINE = re.compile(r"(?<![a-zA-Z])(?i:male|m[ae]n|boy)(?![a-z])")
_ODD = "It is held unlike the rest of the library, as in carrying something."


class Table(NamedTuple):
    """Where playing can begin, a row each."""

    capture: Array  # index of the analysis
    mirrored: Array  # bool
    records: Array  # `STEP_RECORD`, after any mirroring. An idle has only `lift` and `until`
    pose: Array  # (r, 17) `pose_features` at that frame
    usual: Array  # (r, 11) its `posture`, without the swing of the arms
    swing: Array  # radians by which the arms do swing, as a standard deviation
    cost: Array  # of choosing it at all

    def rows(self, rows: Array) -> "Table":
        return Table(*(each[rows] for each in self))


def pose_features(channels: Array) -> Array:
    legs = channels[..., LEGS, :].reshape(*channels.shape[:-2], 6) * (0.5, 0.5, 0.0, 0.5, 0.5, 0.0)
    return np.concatenate([posture(channels), legs], axis=-1).astype(np.float32)


def stride_frames(record: np.void) -> slice:
    """About a stride, over which an arm's swing averages out."""
    flight = record["land"] - record["lift"]
    reach = max(record["until"] - record["lift"], 0.7 * flight)
    middle = record["lift"] + flight / 2
    return slice(max(round(middle - reach), 0), round(middle + reach) + 1)


class Library:
    """`chosen` captures are an agent's own: they come first, and are played just as they are."""

    def __init__(self, chosen: Sequence[Analysis], found: Sequence[Analysis] = ()) -> None:
        self.left_out = {each.name: each.fault for each in (*chosen, *found) if each.fault}
        self.captures = [each for each in (*chosen, *found) if not each.fault]
        self.is_chosen = np.arange(len(self.captures)) < sum(not each.fault for each in chosen)
        self.fingers = any(each.channels.shape[1] > ANGLES + BODY_JOINTS for each in self.captures)
        self.steps, self.idles = self._table(idle=False), self._table(idle=True)
        self.steps, self.idles = self._usual(self.steps), self._usual(self.idles)
        if (own := self.is_chosen[self.idles.capture]).any():
            self.idles = self.idles.rows(own)
        used = {*self.steps.capture.tolist(), *self.idles.capture.tolist()}
        for index, each in enumerate(self.captures):
            if index not in used and not len(each.seats) and not chosen:
                self.left_out[each.name] = _ODD

    def _table(self, idle: bool) -> Table:
        none = np.zeros(0, np.int64)
        empty = none > 0, np.zeros(0, STEP_RECORD), np.zeros((0, 17)), np.zeros((0, 11))
        tables = [Table(none, *empty, np.zeros(0), np.zeros(0))]
        for index, each in enumerate(self.captures):
            records = _idle_starts(each.idles) if idle else each.steps
            if not len(records):
                continue
            body = each.channels[:, : ANGLES + BODY_JOINTS].astype(np.float32)
            spans = [
                slice(int(r["lift"]), int(r["lift"]) + 2 * RATE) if idle else stride_frames(r)
                for r in records
            ]
            at = body[np.rint(records["lift"]).astype(np.int64)]
            mean = np.array([body[span].mean(axis=0) for span in spans])
            arms = body[:, ANGLES + np.array(UPPER_ARMS), 0]
            swing = np.array([np.diff(arms[span]).std() / 2 for span in spans])
            chosen, ones = self.is_chosen[index], np.ones(len(records), np.int64)
            for flipped in (False,) if chosen else (False, True):
                if flipped:
                    at, mean, records = mirror(at), mirror(mean), records.copy()
                    records["side"] ^= 1
                    records["features"] *= MIRRORED
                    records["arc"][..., 1] *= -1
                cost = ones * (0.0 if chosen else 0.05 * flipped + 1.5 * self.is_chosen.any())
                cost += records["doubt"] * (0.6 - 0.5 * records["features"][:, RUNNING])
                described = records, pose_features(at), posture(mean), swing, cost
                tables.append(Table(index * ones, flipped & (ones > 0), *described))
        return Table(*map(np.concatenate, zip(*tables, strict=True)))

    def _usual(self, table: Table) -> Table:
        """Without those whose bearing is far from the usual of their gait, and the rest by it."""
        found, runs = ~self.is_chosen[table.capture], table.records["features"][:, RUNNING] > 0.3
        apart = np.zeros(len(found))
        for rows in (found & ~runs, found & runs):
            if rows.any():
                # Each capture has a like say, or one long take would be the usual.
                own, usual = table.capture[rows], table.usual[rows]
                firsts = np.flatnonzero(np.diff(own, prepend=-1))
                votes = np.array([np.median(each, axis=0) for each in np.split(usual, firsts[1:])])
                nearest = votes[length(votes - np.median(votes, axis=0)).argmin()]
                apart[rows] = length(usual - (nearest + _flipped(nearest)) / 2)
                apart[rows] -= max(apart[rows].min() - 0.2, 0)
                # Arms that are still, among those that swing, hold something.
                brisk = rows & (table.records["features"][:, VELOCITY][:, 3] < -0.5)
                if brisk.any():
                    elbows = table.usual[:, -2:].mean(axis=1)
                    bent = elbows < np.median(elbows[brisk]) - 0.2
                    least = np.where(bent, 0.6, 0.2) * np.percentile(table.swing[brisk], 75)
                    apart[brisk & (table.swing < least)] = np.inf
        return table._replace(cost=table.cost + 1.5 * apart**2).rows(apart < _UNLIKE * (1 + runs))

    @cached_property
    def performers(self) -> Array:
        """A number for each capture, which those of one skeleton share."""
        builds: list[Array] = []
        numbers = np.zeros(len(self.captures), np.int64)
        for index, each in enumerate(self.captures):
            gaps = [np.abs(each.build - build).max() for build in builds]
            if min(gaps, default=np.inf) > _SAME_BUILD:
                builds.append(each.build)
                gaps.append(0.0)
            numbers[index] = np.argmin(gaps)
        return numbers

    @cached_property
    def femininity(self) -> Array:
        """1 for each capture that is named as a woman's, -1 as a man's, and else 0."""
        names = [each.name for each in self.captures]
        return np.array([1 if _FEMININE.search(n) else -bool(_MASCULINE.search(n)) for n in names])

    @cached_property
    def tempos(self) -> Array:
        """(s, 3) of each straight step: its row, m/s, and cadence against the usual."""
        records = self.steps.records
        features = records["features"].astype(np.float64)
        velocity = features[:, VELOCITY].reshape(-1, 3, 2)
        speed, seconds = -velocity[..., 1].mean(axis=1), (records["until"] - records["lift"]) / RATE
        steady = length(velocity - velocity[:, 1:2]).max(axis=1, initial=0) < 0.15 * speed
        steady &= (np.abs(features[:, TURN]).max(axis=1, initial=0) < 0.2) & (seconds > 0.15)
        steady &= (np.diff(self.steps.capture, append=-1) == 0) & (
            np.diff(records["lift"], append=0) > 0
        )
        rows = np.flatnonzero(steady)
        usual = cadence(speed[rows], np.array(REFERENCE_HEIGHT))
        return np.column_stack([rows, speed[rows], 1 / seconds[rows] / usual])

    @cached_property
    def seated_loops(self) -> list[Clip]:
        loops = []
        for each in self.captures:
            for first, last in each.seats.tolist():
                angles = each.channels[first : last + 1, ANGLES:].swapaxes(0, 1)
                poses = Poses.zero(last + 1 - first)
                poses.angles[: len(angles)] = angles
                down = np.ones((2, len(poses.shift)), bool)
                loops.append(Clip(poses.closed(), (last - first) / RATE, each.clearance, down))
        return loops

    def kinds(self) -> dict[str, float]:
        """Seconds of each kind of motion that it has."""
        records = self.steps.records[~self.steps.mirrored]
        features = records["features"]
        seconds = np.minimum(records["until"] - records["lift"], RATE) / RATE
        velocity = features[:, VELOCITY].reshape(-1, 3, 2)
        (before, now, after), (aside, back) = length(velocity).T, velocity[:, 1].T
        tests = {
            "starts": (before < 0.6) & (after > before + 0.3),
            "stops": (after < 0.6) & (before > after + 0.3),
            "turns": np.abs(np.diff(features[:, TURN])[:, 0]) > 0.35,
            "steps on the spot": now < 0.15,
            "sidesteps": np.abs(aside) > np.abs(back),
            "steps back": back > 0,
            "runs": features[:, RUNNING] > 0.3,
            "walks": now > 0,
        }
        kind = np.argmax(list(tests.values()), axis=0)
        found = dict(zip(tests, np.bincount(kind, seconds, len(tests)).tolist(), strict=True))
        found["idles"] = (~self.idles.mirrored).sum() * _IDLE_STARTS / RATE
        found["sitting"] = sum(np.diff(each.seats).sum() for each in self.captures) / RATE
        return {
            name: float(time) for name, time in sorted(found.items(), key=lambda p: -p[1]) if time
        }

    @property
    def rows(self) -> int:
        """Of channels, when it is played."""
        return ANGLES + (len(JOINTS) if self.fingers else BODY_JOINTS)


def _flipped(usual: Array) -> Array:
    return usual[[0, 1, 2, 6, 7, 8, 3, 4, 5, 10, 9]] * np.append([1, -1, -1] * 3, [1, 1])


def _idle_starts(spells: Array) -> Array:
    starts = [
        (start, last)
        for first, last in spells.tolist()
        for start in range(first, max(last - round(_LEAST_IDLE * RATE), first + 1), _IDLE_STARTS)
    ]
    records = np.zeros(len(starts), STEP_RECORD)
    records["lift"], records["until"] = np.reshape(starts, (-1, 2)).T
    return records
