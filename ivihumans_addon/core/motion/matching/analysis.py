"""Analyse one capture: its root, its steps, where it stands or sits, and what is of no use."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from ...arrays import Array
from ...geometry import length, turned, vectors
from .. import rotations
from ..clips import hinge_elbows, soles_of
from ..gait import arm_clearance
from ..limbs import hinge_angles
from ..pose import (
    FEET,
    HANDS,
    LOWER_ARMS,
    LOWER_LEGS,
    SHOULDERS,
    TOES,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Placement,
    Poses,
)
from ..rigs.fitting import Fit
from ..rotations import X, Y, Z, about, rotate
from ..signals import ease, mix, sampled, smooth, spans, widen
from ..skeleton import BODY_JOINTS, INDEX
from .channels import ANGLES, KNEE, LEGS, PITCH, RATE, SHIFT, YAW
from .contacts import ground_velocity, looped, swings, trend
from .features import MOVE, step_features

# What the author says that it is. Automatic ones are judged more strictly.
Use = Literal["AUTO", "WALK", "RUN", "IDLE"]

ARC = 17  # samples of a swing
STEP_RECORD = np.dtype(
    [
        ("side", np.int64),
        # Frames. At the last, a foot lifts again or what can be used ends.
        *((name, np.float64) for name in ("lift", "land", "until")),
        ("doubt", np.float32),  # from 0: it is near an end of its capture, or near a fault
        ("features", np.float32, 15),
        # The share of the way, and metres from it in the root's frame, of `ankle_over`'s origin.
        ("arc", np.float32, (ARC, 4)),
    ]
)
_SHORTEST_IDLE, _SHORTEST_SEAT = 1.5, 3.0  # seconds
_FAULTS = (
    "It lies, crawls, kneels or crouches.",
    "It bends down.",
    "It has its hands up, or out at its sides.",
    "It leaves the floor, or climbs.",
    "It gesticulates.",
)


@dataclass(frozen=True, eq=False)
class Analysis:
    name: str
    channels: Array  # (n, rows, 3) float16
    steps: Array  # (s,) `STEP_RECORD`
    idles: Array  # (k, 2) the first and last frames of its spells of standing
    seats: Array  # (k, 2) likewise, of sitting
    stance: Array  # (2, 3) the x, y and yaw of each foot as it stands
    build: Array  # (3,) proportions, by which takes of one performer are known
    clearance: float  # radians by which that body's arms must stand out
    loops: bool
    fault: str  # why none of it can be used, if so

    @classmethod
    def refused(cls, name: str, fault: str) -> "Analysis":
        none, steps = np.zeros((0, 2), np.int64), np.zeros(0, STEP_RECORD)
        return cls(name, none, steps, none, none, none, none, 0.0, False, fault)


def ankle_over(physique: Physique, side: int, pitch: Array) -> Array:
    """(n, 3) the ankle from the ground under it when flat, rocked on the heel or on the toes."""
    joints = physique.skeleton.joints
    ankle, heel = joints[FEET[side]], physique.skeleton.contacts[side, 0]
    pivot = np.where(pitch[:, None] > 0, joints[TOES[side]], heel)
    return pivot + rotate(about(X, pitch), ankle - pivot) - ankle * (1, 1, 0)


def analyse(name: str, fit: Fit, poses: Poses, rate: float, use: Use = "AUTO") -> Analysis:
    """`poses` are those of this body in the world, `rate` to a second."""
    physique, poses = fit.physique, Poses(poses.angles.copy(), poses.shift)
    fingers = sum(joint >= BODY_JOINTS for joint in fit.bones) > 12  # Fewer are only markers.
    hinge_elbows(poses.angles)
    _level_collars(poses.angles)
    poses.angles[..., 2] = np.unwrap(poses.angles[..., 2], axis=1)
    # What has no whole step may be one stride that does not quite close.
    for slack in {"AUTO": (0.5, 2.5), "IDLE": (np.inf,)}.get(use, (0.5, np.inf)):
        laps = looped(poses, rate, slack)
        if len((laps or poses).shift) < 0.7 * rate:
            found = Analysis.refused(name, "It is too short.")
        else:
            found = _Study(physique, _resampled(laps or poses, rate), use).result(
                name, fingers, laps is not None
            )
        if not found.fault:
            break
    return found  # pyright: ignore[reportPossiblyUnboundVariable]


def _level_collars(angles: Array) -> None:
    """Skeletons disagree on where a collar bone rests, so its usual turn is given to the arm."""
    for collar, arm in zip(SHOULDERS, UPPER_ARMS, strict=True):
        whole = rotations.multiply(*rotations.from_angles(angles[[collar, arm]]))
        angles[collar] -= np.median(angles[collar], axis=0)
        undone = rotations.inverse(rotations.from_angles(angles[collar]))
        angles[arm] = rotations.to_angles(rotations.multiply(undone, whole))


def _resampled(poses: Poses, rate: float) -> Poses:
    if rate > 1.5 * RATE:
        reach = rate / RATE / 2
        angles = smooth(poses.angles.swapaxes(0, 1), reach).swapaxes(0, 1)
        poses = Poses(angles, smooth(poses.shift, reach))
    return poses.at(np.arange(int((len(poses.shift) - 1) * RATE / rate) + 1) * rate / RATE)


class _Study:
    """Metres are those of legs of the usual length, above the floor."""

    def __init__(self, physique: Physique, poses: Poses, use: Use) -> None:
        self.physique, self.poses, self.use = physique, poses, use
        self.frames, size = np.arange(len(poses.shift)), physique.size
        soles = np.moveaxis(soles_of(physique, poses), 2, 0) / size
        travels = length(poses.shift[-1] - poses.shift[0]) > 0.3 * size * len(soles) / RATE
        ground = ground_velocity(soles) * (use != "IDLE" and not travels)
        poses.shift[:] -= np.outer(self.frames / RATE, ground) * size
        # Captures from video may hang from still hips, with the feet swaying under them.
        self.hangs = np.ptp(poses.shift[:, :2], axis=0).max() < 0.01 * size
        poses.shift[:] -= size * self.hangs * soles.mean(axis=(1, 2))
        soles = np.moveaxis(soles_of(physique, poses), 2, 0) / size
        poses.shift[:, 2] -= size * np.percentile(soles[..., 2].min(axis=(1, 2)), 15)
        self.soles = np.moveaxis(soles_of(physique, poses), 2, 0) / size
        self.placement = Placement(physique, poses)
        self.hips = (self.at(UPPER_LEGS[0]) + self.at(UPPER_LEGS[1])) / 2
        self.speed = length(np.gradient(trend(self.hips[:, :2], 0.4), axis=0)) * RATE
        self.swings = [swings(self.soles[:, side], self.speed) for side in range(2)]
        self.aloft = np.zeros((2, len(self.frames)), bool)
        for side, own in enumerate(self.swings if use != "IDLE" else ()):
            for lift, land in own:
                self.aloft[side, max(int(np.ceil(lift)), 0) : int(land) + 1] = True

    def at(self, joint: int) -> Array:
        return self.placement.position(joint) / self.physique.size

    def result(self, name: str, fingers: bool, loops: bool) -> Analysis:
        physique, faults = self.physique, self.faults()
        sound = ~faults[:-1].any(axis=0)
        steps = self.steps(sound)
        still = widen(self.aloft.any(axis=0) * 1.0, 0.25 * RATE) == 0
        idles = _spells(
            still & self.at_ease() & ~faults.any(axis=0) & (self.use == "AUTO"), _SHORTEST_IDLE
        )
        seats = _spells(self.seated() & (self.use == "AUTO"), _SHORTEST_SEAT)
        if self.use == "IDLE":
            idles, steps = np.array([[0, self.frames[-1]]]), steps[:0]
        elif self.use != "AUTO":
            moves = length(steps["features"][:, MOVE])
            steps = steps[moves > max(0.25, 0.6 * moves.max(initial=0))]
        if not (len(steps) or len(idles) or len(seats)):
            worst = int(faults.mean(axis=1).argmax())
            fault = "It has no whole step, and does not stand at ease or sit for long."
            return Analysis.refused(name, _FAULTS[worst] if faults[worst].mean() > 0.15 else fault)
        feet = [turned(self.at(foot) - self.root[0], -self.root[1]) for foot in FEET]
        feet = np.stack(feet, 1)
        feet[..., 2] = self.legs[..., YAW]
        stood = np.concatenate([self.frames[first:last] for first, last in idles] or [[0]])
        spans_of = [physique.span(LOWER_LEGS[0]), physique.arm, physique.span(UPPER_LEGS[0])]
        return Analysis(
            name,
            self.channels(fingers).astype(np.float16),
            steps,
            idles,
            seats,
            np.median(feet[stood], axis=0),
            np.array(spans_of) / physique.leg,
            float(arm_clearance(physique)),
            loops,
            "",
        )

    @cached_property
    def root(self) -> tuple[Array, Array]:
        """Its (n, 3) places and (n,) yaw: the hips' trend on the move, and between still feet."""
        stride = 1.05 if np.percentile(self.speed, 60) < 2 else 0.7  # seconds
        way, yaw = trend(self.hips, stride), trend(self.poses.angles[0, :, 2], stride)
        # Adding back the trend of what was taken out keeps starts and corners sharp.
        way += smooth(self.hips - way, stride * RATE)
        yaw += smooth(self.poses.angles[0, :, 2] - yaw, stride * RATE)
        feet = (self.at(FEET[0]) + self.at(FEET[1])) / 2
        moving = smooth(widen(self.aloft.any(axis=0) * 1.0, 0.2 * RATE), 0.4 * RATE)
        if self.use == "IDLE":
            feet, yaw = trend(feet, 2.0), np.full(len(yaw), np.median(yaw))
        else:
            for first, last in spans(moving < 0.5):
                yaw[first:last] = mix(
                    np.median(yaw[first:last]), yaw[first:last], 2 * moving[first:last]
                )
        return mix(feet, way, moving[:, None]) * (1, 1, 0), yaw

    @cached_property
    def legs(self) -> Array:
        """(n, 2, 3) their channels. A foot's flat is the pitch at which it mostly stands."""
        physique, legs = self.physique, np.zeros((len(self.frames), 2, 3))
        for side, foot in enumerate(FEET):
            turn = rotations.multiply(about(Z, -self.root[1]), self.placement.rotation(foot))
            left = rotate(turn, X)
            legs[:, side, YAW] = yaw = np.arctan2(left[:, 1], left[:, 0])
            back = turned(rotate(turn, Y), -yaw)
            pitch = np.arctan2(back[:, 2], back[:, 1])
            stir = length(np.gradient(self.soles[:, side], axis=0)).max(axis=1) * RATE
            flat = np.median(pitch[stir <= max(np.percentile(stir, 12), 0.03)])
            pitch -= np.clip(flat, -0.5, 0.5 if self.speed.mean() < 2 else 0.15)
            legs[:, side, PITCH] = pitch * ease(np.abs(pitch), 0.0, 0.1)
            reach = length(
                self.placement.position(foot) - self.placement.position(UPPER_LEGS[side])
            )
            bones = physique.span(LOWER_LEGS[side]), physique.span(foot)
            legs[:, side, KNEE] = hinge_angles(reach, *bones)[0]
        return legs

    def channels(self, fingers: bool) -> Array:
        places, yaw = self.root
        angles = self.poses.angles[: None if fingers else BODY_JOINTS].swapaxes(0, 1)
        channels = np.zeros((len(angles), ANGLES + angles.shape[1], 3))
        channels[:, LEGS], channels[:, ANGLES:] = self.legs, angles
        channels[:, ANGLES] = turned(angles[:, 0], -yaw) - np.outer(yaw, Z)
        stood = self.physique.skeleton.joints[list(UPPER_LEGS), 2].mean() / self.physique.size
        channels[:, SHIFT] = turned(self.hips - places, -yaw) - stood * Z
        # Markers jitter, and most of all those that tell the trunk, a wrist or an arm's twist.
        channels, arms = smooth(channels, 1), ANGLES + np.array([*UPPER_ARMS, *LOWER_ARMS])
        channels[:, arms, 2] = smooth(channels[:, arms, 2], 3)
        rows = ANGLES + np.array([*HANDS, *range(INDEX["neck"])])
        channels[:, rows] = smooth(channels[:, rows], 3)
        channels[:, SHIFT, :2] = smooth(channels[:, SHIFT, :2], 3)
        return channels

    def faults(self) -> Array:
        """(5, n) bool, by `_FAULTS`."""
        if self.use != "AUTO":
            return np.zeros((len(_FAULTS), len(self.frames)), bool)
        neck, lowest = self.at(INDEX["neck"]), self.soles[..., 2].min(axis=(1, 2))
        trunk, runs = neck - self.hips, self.speed > 1.8
        wrists = np.array([self.at(hand) for hand in HANDS])
        arms = wrists - [self.at(arm) for arm in UPPER_ARMS]
        aside = np.abs(turned(arms, -self.root[1])[..., 0]) * self.physique.size / self.physique.arm
        waving = length(np.gradient(wrists - self.hips, axis=1)).max(axis=0) * RATE
        faults = [
            self.hips[:, 2] - lowest < np.where(runs, 0.55, 0.7),
            trunk[:, 2] < np.where(self.speed > 0.6, 0.7, 0.9) * length(trunk),
            (wrists[..., 2] > neck[:, 2] + 0.1 * runs).any(axis=0) | (aside > 0.75).any(axis=0),
            (lowest > 0.1 + 0.35 * runs) | (self.soles[..., 1, 2].max(axis=1) > 0.35 + 0.8 * runs),
            (smooth(waving, 0.4 * RATE) > 0.3) & (self.speed < 0.2),
        ]
        return widen(np.transpose(faults) * 1.0, 0.3 * RATE).T > 0

    def hands_up(self) -> Array:
        """(n,) metres of the higher wrist over the hips."""
        return np.maximum(*(self.at(hand)[:, 2] for hand in HANDS)) - self.hips[:, 2]

    def at_ease(self) -> Array:
        """(n,) bool: on a straight leg, over its feet, and with its hands low.

        Folded arms would go through another body, and a fighter's guard is no idle.
        """
        left, right = (self.at(foot)[:, :2] for foot in FEET)
        over = (length(left - right) < 0.55) & (
            length((left + right) / 2 - self.hips[:, :2]) < 0.22
        )
        return over & (self.legs[..., KNEE].min(axis=1) < 0.5) & (self.hands_up() < 0.22)

    def seated(self) -> Array:
        """(n,) bool: upright and still, with the thighs level and the shins hanging."""
        trunk = self.at(INDEX["neck"]) - self.hips
        seated = (trunk[:, 2] > 0.8 * length(trunk)) & (self.hands_up() < 0.6 * trunk[:, 2])
        seated &= (self.speed < 0.15) & (np.abs(self.hips[:, 2] - 0.56) < 0.18)
        for knee, foot in zip(LOWER_LEGS, FEET, strict=True):
            seated &= np.abs(self.at(knee) - self.hips)[:, 2] < 0.2
            seated &= (self.at(knee) - self.at(foot))[:, 2] > 0.25
        ahead = turned(self.at(FEET[0]) + self.at(FEET[1]) - 2 * self.hips, -self.root[1])[:, 1]
        return seated & (ahead < -0.4)

    def steps(self, sound: Array) -> Array:
        rows = sorted((*swing, side) for side in range(2) for swing in self.swings[side].tolist())
        steps, last = np.zeros(len(rows), STEP_RECORD), len(self.frames) - 1
        lift, land, side = np.reshape(rows, (-1, 3)).T
        steps["lift"], steps["land"], steps["side"] = lift, land, side
        ends = np.append(np.flatnonzero(~sound), last)
        end = ends[np.searchsorted(ends, np.minimum(lift, last))]
        steps["until"] = np.minimum(np.append(lift[1:], last), end)
        bounds = np.append(0, ends)
        clear = np.abs(bounds - (lift + land)[:, None] / 2).min(axis=1) / np.maximum(land - lift, 1)
        steps["doubt"] = ease(clear, 2.5, 0.5) + 0.5 * (sound.mean() < 0.9)
        # A hop, a skip or a jump: a foot goes twice running, or both go at once.
        odd = (np.diff(side) == 0) & (sampled(self.speed, lift[1:]) > 0.9)
        odd |= (np.diff(lift) < 0.15 * RATE) & (lift[:-1] >= 0)
        odd &= self.use == "AUTO"
        steps["doubt"] += 1.5 * odd.any()
        odd = np.convolve(np.append(odd, False), np.ones(4))[1:-2] > 0  # and the steps either side
        flying = land[:-1] > lift[1:]
        running = np.append(flying, flying[-1:]) * 0.5 + np.append(flying[:1], flying) * 0.5
        running = running if len(running) == len(steps) else np.zeros(len(steps))
        running *= ease(sampled(self.speed, lift), 1.2, 1.7)
        if self.use != "AUTO":
            running[:] = self.use == "RUN"
        knees = sampled(smooth(self.legs[..., KNEE].min(axis=1), 0.3 * RATE), (lift + land) / 2)
        steps["doubt"] += 2 * ease(knees, 0.4, 0.7) * (running == 0)  # It walks on bent knees.
        kept = (lift > 2) & (land < end - 2) & (land - lift < RATE) & ~odd[: len(steps)]
        kept &= not self.hangs
        for each in range(2):
            own = np.flatnonzero(kept & (side == each))
            self.measure(steps, own, each, running[own])
        return steps[kept]

    def measure(self, steps: Array, own: Array, side: int, running: Array) -> None:
        physique, (lift, land) = self.physique, (steps[each][own] for each in ("lift", "land"))
        yaw = self.root[1] + np.unwrap(self.legs[:, side, YAW])
        over = ankle_over(physique, side, self.legs[:, side, PITCH]) / physique.size
        base = self.at(FEET[side]) - turned(over, yaw)
        moments = mix(lift[:, None], land[:, None], np.linspace(0, 1, ARC))
        way, placed = sampled(base, moments), vectors(base[:, 0], base[:, 1], yaw)
        ends = sampled(placed, lift), sampled(placed, land)
        steps["features"][own] = step_features(self.root, RATE, lift, land, ends, running)
        gone = np.cumsum(length(np.diff(way[..., :2], axis=1, prepend=way[:, :1, :2])), axis=1)
        share = gone[..., None] / np.maximum(gone[:, -1:, None], 1e-6)
        off = turned(
            way - mix(way[:, :1], way[:, -1:], share), -sampled(self.root[1], lift)[:, None]
        )
        steps["arc"][own] = np.concatenate([share, off], axis=-1)


def _spells(mask: Array, seconds: float) -> Array:
    found = spans(mask) - (0, 1)
    return found[found[:, 1] - found[:, 0] >= seconds * RATE]
