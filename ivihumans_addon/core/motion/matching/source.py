"""The source of motion that plays a library's best matches on the planned footprints.

The capture gives the trunk, the arms, the hips' sway, each foot's roll and swing, and the bend of
the knee that bears the weight. The footprints stay the planner's, so nothing can slide.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...arrays import Array
from ...geometry import length, turned, unit, vectors
from ...random_streams import random_stream
from ...world.bodies import Posture
from ..clip_feet import PlayedClip
from ..clips import Clip
from ..cues import UPPER_BODY
from ..gait import SPINE_JOINTS, bend_spine
from ..mixer import Layer
from ..path import Path
from ..pose import (
    FEET,
    LOWER_ARMS,
    LOWER_LEGS,
    SHOULDERS,
    TOES,
    UPPER_ARMS,
    UPPER_LEGS,
    Physique,
    Placement,
    Poses,
    mirrored,
)
from ..rotations import X, Y, Z, about, between, inverse, multiply, rotate
from ..signals import ease, lag, mix, smooth
from ..skeleton import HAND_PARTS, Part
from ..sources import MotionSource, Posing
from ..stride import gear_of
from ..style import Style
from .analysis import ankle_over
from .channels import ANGLES, KNEE, LEGS, PITCH, SHIFT
from .channels import between as spline
from .library import Library
from .search import Planned, Played, Search, favours, planned

_SWAY = 0.09  # metres by which the hips may leave their place, at most
_LOWER = 0.015  # metres by which they may stay below those of the generated gait
_HELD = 0.07  # seconds
_STEEPEST = 1.15  # radians of a foot as it pushes off
_LEAST_BEND = 0.09  # radians of a knee that bears weight


@dataclass(frozen=True, eq=False)
class Matching(MotionSource):
    """The generated gait serves for whatever the library lacks."""

    library: Library
    id: int
    style: Style = field(default_factory=Style)
    femininity: float = 0.0  # above 0 for a woman and below for a man
    low_idle: Clip | None = None  # one that lies, kneels or sits, and so needs its own legs

    @cached_property
    def _favoured(self) -> Array:
        return favours(self.library, self.id, self.femininity)

    @property
    def yields_to_idle(self) -> bool:
        """Unless it stands as the author has chosen for it."""
        return not (self.low_idle or self.library.is_chosen[self.library.idles.capture].any())

    def cadence(self, speed: Array, physique: Physique) -> Array | float:
        """That of the captures of like speed. A small difference is not worth leaving the phase."""
        rows, speeds, tempos = self.library.tempos.T
        if not len(rows):
            return 1.0
        steps, grid = self.library.steps.rows(rows.astype(np.int64)), np.geomspace(0.1, 8, 48)
        cost = steps.cost + self._favoured[steps.capture]
        near = np.exp(-4 * (cost - cost.min()) - (np.log(grid[:, None] / speeds) / 0.45) ** 2)
        near *= (grid[:, None] > 2.15) == (speeds > 2.0)
        tempo = (near @ tempos + 1e-2) / (near.sum(axis=1) + 1e-2)
        if not self.library.is_chosen.any():  # Only a marked style is, of many captures.
            tempo = mix(1.0, tempo, ease(np.abs(tempo - 1), 0.12, 0.3))
        factor = np.interp(speed / np.sqrt(physique.size), grid, tempo.clip(0.8, 1.4))
        return gear_of(factor, np.ones(1))

    def stance(self, physique: Physique) -> Array | None:
        """That of its own idle. A folder's have many, which the usual stance lies between."""
        captures = self.library.idles.capture
        if not (len(captures) and self.library.is_chosen[captures[0]]):
            return None
        return self.library.captures[captures[0]].stance * (physique.size, physique.size, 1)

    def base(self, body: Posing) -> Iterator[Layer]:
        path, everywhere = body.path, slice(None)
        seated = body.window.posture[body.window.rows(path.times), body.column] == Posture.SEATED
        afoot = 1 - smooth(seated.astype(float), 0.3 * path.rate)
        plan = planned(path, body.steps, body.physique)
        played = Search(self.library, self._favoured, self.id, body.physique).play(plan, path.times)
        played.shares[:] *= afoot
        # On stairs the legs are the generated gait's, and so is all else unless it was chosen.
        played.shares[0] *= mix(_clear_of(plan, plan.stairs, path, 0.5), 1.0, played.own)
        played.shares[1] *= _clear_of(plan, ~plan.level, path, 0.2)
        steep = np.abs(path.velocity[:, 2]) / np.maximum(path.speed, 0.3)
        played.shares[1] *= lag(ease(path.at(steep, path.times + 0.55), 0.2, 0.1), 0.12 * path.rate)
        # A cartoon's feet, as long as its legs, cannot roll as a performer's do.
        soles = np.ptp(body.physique.skeleton.contacts[0, :, 1]) / body.physique.leg
        played.shares[1] *= ease(soles, 0.75, 0.5)
        above, legs, head = played.shares
        if above.any():
            poses = self._upper_body(body, played)
            _fit_legs(body, poses, plan, played)
            fingers = set(HAND_PARTS if self.library.fingers else ())
            parts = UPPER_BODY - {Part.HEAD, *HAND_PARTS} | fingers
            # The hips go with the legs, so that they climb stairs with the generated ones.
            poses.shift[:] = mix(
                body.poses.shift, poses.shift, (legs / np.maximum(above, 1e-9)).clip(0, 1)[:, None]
            )
            yield Layer(poses, everywhere, above, frozenset(parts))
            # A performer's head looked at other things than the agent does.
            yield Layer(poses, everywhere, head, frozenset({Part.HEAD}))
        if clip := self.low_idle:
            start = random_stream(self.id, "idle").random() * clip.duration
            poses, down = clip.played(path.times + start, body.physique)
            layer = Layer(poses, everywhere, afoot * (1 - body.steps.stepping), frozenset(Part), 1)
            body.plays.append(PlayedClip([layer], down))
            yield layer

    def _upper_body(self, body: Posing, played: Played) -> Poses:
        """With this person's bearing, unless the motion was chosen for them."""
        physique, steps, style, rate = body.physique, body.steps, self.style, body.path.rate
        poses, channels, found = Poses.zero(len(played.own)), played.channels, 1 - played.own
        angles = poses.angles
        angles[: channels.shape[1] - ANGLES] = channels[:, ANGLES:].swapaxes(0, 1)
        walking = (found * steps.stepping * (1 - steps.running))[:, None]
        for side in range(2):
            arm = angles[UPPER_ARMS[side]]
            arm[:, :1] += (
                walking
                * (min(0.9 * style.arm_swing, 1.0) - 1)
                * (arm - lag(arm, 0.8 * rate))[:, :1]
            )
            for joint, turn in (
                (UPPER_ARMS, (-style.stoop - style.lean, -style.spread, 0)),
                (SHOULDERS, (0, -style.shrug, -style.hunch)),
                (LOWER_ARMS, (min(0.25 - style.elbow, 0), 0, 0)),
            ):
                angles[joint[side]] += np.outer(found, mirrored(turn, side))
        angles[0, :, 0] += found * style.lean
        angles[SPINE_JOINTS[-3:], :, 0] += found * style.stoop / 3
        # Skeletons disagree on the curve of an upright back, so a slight one is taken out.
        for joints, most in (([0], 0.25), (SPINE_JOINTS, 0.05)):
            bent = lag((angles[joints, :, 0] - body.poses.angles[joints, :, 0]).T, 0.5 * rate).T
            angles[joints, :, 0] -= found * most * np.tanh(bent / most)
        angles[0] = turned(angles[0], steps.swivel) + np.outer(steps.swivel, Z)
        bend_spine(angles, vectors(0.0, 0.0, -0.65 * steps.swivel))

        shift = channels[:, SHIFT].copy()
        shift[:, 0] *= mix(1.0, style.sway, walking[:, 0])
        most = _SWAY * (1 + 2 * played.own[:, None])
        shift[:, :2] = most * np.tanh(shift[:, :2] / most)
        # The channel is of the point between the hip joints, which the pelvis is turned about.
        between_hips = physique.bone(UPPER_LEGS[0]) * (0, 1, 1)
        pelvis = Placement(physique, poses).rotation(0)
        poses.shift[:] = turned(shift * physique.size, steps.swivel)
        poses.shift[:] += between_hips - rotate(pelvis, between_hips)
        return poses


def _clear_of(plan: Planned, steps: Array, path: Path, fade: float) -> Array:
    """(n,) 0 from soon after the lift of any of these steps, until well after its landing."""
    clear = np.ones(len(path.times))
    for lift, land in zip(plan.lift[steps], plan.land[steps], strict=True):
        rows, times = path.during(lift, land + 1.2)
        clear[rows] *= 1 - ease(times, lift, lift + fade) * ease(times, land + 1.2, land + 0.6)
    return clear


class _Leg:
    """One foot, as its pitch and the place that it is rocked over. `place` changes the foot."""

    def __init__(self, body: Posing, side: int, plan: Planned, played: Played) -> None:
        self._body, self._side, self._share = body, side, played.shares[1]
        path, physique, foot = body.path, body.physique, body.feet[side]
        prints = body.steps.prints[side]
        now = np.maximum(np.searchsorted(prints.land, path.times, "right") - 1, 0)
        # The next footprint is settled as the foot lifts, and until then it has no share.
        then = np.minimum(now + 1, len(prints.land) - 1)
        normal = unit(mix(prints.normal[now], prints.normal[then], ease(foot.swing)[:, None]))
        self._lying = multiply(between(Z, turned(normal, -path.yaw)), about(Z, foot.yaw))
        back = rotate(multiply(inverse(self._lying), foot.rotation), Y)
        self._generated = np.arctan2(back[:, 2], back[:, 1])
        self._base = foot.ankle - self._over(self._generated)
        self._swing(plan, played)
        # A foot that is long for its leg would lever the body up.
        rocked = min(1.0, 0.25 * physique.leg / physique.span(TOES[side]))
        self._pitch = rocked * played.channels[:, LEGS[side], PITCH]
        self._steepest = rocked * _STEEPEST

        upper, lower = physique.span(LOWER_LEGS[side]), physique.span(FEET[side])
        knee = np.maximum(played.channels[:, LEGS[side], KNEE], _LEAST_BEND)
        self._reach = np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(knee))
        lift, lead = prints.lift[now], np.minimum(0.6 * (prints.lift - prints.land)[now], 0.3)
        moves = ~prints.stays[then] | (path.times < lift)
        self._pushing = ease(path.times, lift - lead, lift - 0.4 * lead) * ease(
            foot.swing, 0.5, 0.1
        )
        self._pushing *= mix(ease(path.times, lift + 0.2, lift), 1.0, moves)
        # A walker's heel does not rise and come down again, where the capture's stance was shorter.
        early = ease(path.times, lift - lead / 2, lift - lead)
        early *= body.steps.stepping * (1 - body.steps.running) * (1 - played.own)
        self._pitch -= (
            early * np.maximum(self._pitch, 0) * ease(path.times - prints.land[now], 0, 0.1)
        )
        # A foot that stands long lies flat, where the performer's may have been about to step.
        stands = ease(path.times - prints.land[now], 0.25, 0.5) * ease(
            path.times, lift - 0.15, lift - 0.3
        )
        self._pitch *= 1 - stands * (1 - played.own)
        self._behind = ease(turned(self._base, -foot.yaw)[:, 1] / physique.leg, 0.1, 0.3)
        down = np.maximum(ease(foot.swing, 0.1, 0.0), ease(foot.swing, 0.85, 1.0))
        # A bent knee says less of the hips' height than a straight one, which cannot give.
        self.bearing = down * (1 - 0.97 * self._pushing * self._behind) / (0.2 + knee)

    def _over(self, pitch: Array) -> Array:
        return rotate(self._lying, ankle_over(self._body.physique, self._side, pitch))

    def _swing(self, plan: Planned, played: Played) -> None:
        path, steps, foot = self._body.path, self._body.steps, self._body.feet[self._side]
        places = steps.prints[self._side].position
        for step, arc in (each for each in played.swings if plan.side[each.step] == self._side):
            rows, index = path.during(plan.lift[step], plan.land[step])[0], plan.print[step]
            swing = foot.swing[rows]
            along = spline(arc, swing * (len(arc) - 1))
            along[:, 3] = np.maximum(along[:, 3], 0)
            way = mix(places[index], places[index + 1], along[:, :1])
            way += turned(along[:, 1:], path.at(path.yaw + steps.swivel, plan.lift[step]))
            way = turned(way - path.position[rows], -path.yaw[rows])
            inside = ease(swing, 0, 0.15) * ease(swing, 1, 0.8) * self._share[rows]
            self._base[rows] = mix(self._base[rows], way, inside[:, None])
            # It is clear of the ground before it sets off, and stops before it lands.
            times, share = path.times[rows], self._share[rows]
            for place, since in (
                (index, times - plan.lift[step]),
                (index + 1, plan.land[step] - times),
            ):
                held = (
                    turned(places[place] - path.position[rows], -path.yaw[rows]) - self._base[rows]
                )
                self._base[rows, :2] += held[:, :2] * (share * ease(since, _HELD, 0))[:, None]

    def headroom(self, hip: Array) -> Array:
        """(n,) metres by which the hip must rise, for the knee to bend as the performer's did."""
        offset = hip - self._base - self._over(self._pitch)
        level = np.minimum(length(offset[:, :2]), 0.9 * self._reach)
        return np.sqrt(self._reach**2 - level**2) - offset[:, 2]

    def place(self, hip: Array) -> None:
        """The heel of a trailing foot rises further, if the knee needs that to bend as it did."""
        foot, pitch, pushing = (
            self._body.feet[self._side],
            self._pitch,
            self._pushing * self._behind,
        )
        lever = self._body.physique.span(TOES[self._side])
        for _ in range(4):
            short = length(hip - self._base - self._over(pitch)) - self._reach
            pitch = np.maximum(np.minimum(pitch + short / lever, self._steepest), self._pitch)
        rate = self._body.path.rate
        pitch = self._pitch + pushing * smooth(pitch - self._pitch, 0.04 * rate)
        # The toes cannot be up behind the body, where the capture's step was shorter.
        pitch = mix(pitch, np.maximum(pitch, 0), self._behind * (foot.swing == 0))
        # A heel that the capture lifts late must still be on its way up as the foot leaves.
        pitch += self._pushing * np.maximum(
            0.6 * np.maximum(self._generated, 0) - np.maximum(pitch, 0), 0
        )
        pitch = mix(self._generated, pitch, self._share)
        foot.ankle[:] = self._base + self._over(pitch)
        foot.rotation[:] = multiply(foot.rotation, about(X, pitch - self._generated))
        flat = np.maximum(ease(foot.swing, 0.55, 0.1), ease(foot.swing, 0.55, 0.85))
        rocked = foot.toes - (np.maximum(pitch, 0) - np.maximum(self._generated, 0)) * flat
        foot.toes[:] = mix(rocked, -np.maximum(pitch, 0) * flat, self._share)


def _fit_legs(body: Posing, poses: Poses, plan: Planned, played: Played) -> None:
    """Move the feet, and raise or lower the hips until the knees that bear weight are right."""
    rate, legs = body.path.rate, [_Leg(body, side, plan, played) for side in range(2)]
    hips = [Placement(body.physique, poses).position(hip) for hip in UPPER_LEGS]
    wanted = sum(leg.bearing * leg.headroom(hip) for leg, hip in zip(legs, hips, strict=True))
    sums = np.column_stack([wanted, legs[0].bearing + legs[1].bearing + 1e-3])
    # A runner is mostly in the air, so the last strides tell how high.
    sums = mix(
        smooth(sums, 0.16 * rate, 0.06 * rate), lag(sums, 0.25 * rate), body.steps.running[:, None]
    )
    rise = np.outer(sums[:, 0] / sums[:, 1], Z)
    # A sprinter who swerves is far lower than the agent, who may only be jogging.
    lower = lag(poses.shift[:, 2] + rise[:, 2] - body.poses.shift[:, 2], 0.3 * rate)
    rise[:, 2] -= (1 - played.own) * (lower - _LOWER * np.tanh(lower / _LOWER))
    poses.shift[:] += rise
    body.fitted[:] = played.shares[1]
    for leg, hip in zip(legs, hips, strict=True):
        leg.place(hip + rise)
