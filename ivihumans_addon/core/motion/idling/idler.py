"""`Idler`: one person during one episode, as a habit poses them."""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import Array
from ...geometry import length, turned, unit, vectors
from ..acting import Demands
from ..foot_goals import FootGoal, move_to_goal
from ..gait import bend_spine
from ..gaze import Glance
from ..idle_episode import FADE, Episode
from ..pose import EYES, LOWER_ARMS, SIGNS, UPPER_ARMS, Placement
from ..rotations import Z, about, blend, multiply, rotate
from ..signals import ease
from ..sources import Posing
from .contours import contours_of
from .sway import TURNED, drift


class Shown(NamedTuple):
    """A prop in the root's frame, as it is while the pose is held."""

    model: Any  # a `PropModel`
    position: Array
    rotation: Array
    hand: int | None = None  # with which it comes and goes; None if it stays where it is
    lifted: Array | None = None  # (n,) 0 while it lies on a table; None if it is put away


class Idler:
    """Arrays have a row for each of `times`. Places are metres in the root's frame."""

    def __init__(
        self, episode: Episode, body: Posing, demands: Demands, fade: float = FADE
    ) -> None:
        self.episode, self.around, self._body, self._demands = (
            episode,
            episode.around,
            body,
            demands,
        )
        self.rows, self.times = body.path.during(episode.start, episode.end)
        self.physique, self.poses, self.id = body.physique, body.poses.rows(self.rows), body.id
        self.side, self.sign, self.throw = episode.side, SIGNS[episode.side], episode.throw
        self.size, self.contours = self.physique.skeleton.height / 1.75, contours_of(self.physique)
        fade = min(fade, episode.cue.duration / 2) if episode.cue else fade
        self.weight = ease(self.times - episode.start, 0, fade) * ease(
            episode.end - self.times, 0, fade
        )
        self.weight *= episode.cue.weight if episode.cue else 1.0
        self.joints = self.physique.skeleton.joints
        self.shown, self.glances = list[Shown](), list[Glance]()
        self.silent = np.ones(len(self.times))  # 0 while it speaks
        self.refresh()

    def refresh(self) -> None:
        """After the pose has changed."""
        self.placed = Placement(self.physique, self.poses)

    def drift(self, salt: int, seconds: float) -> Array:
        return drift(np.array([self.id]), 100 + 3 * salt, self.times, seconds)[:, 0]

    def way(self, joint: int, x: float, y: float, z: float) -> Array:
        """A direction of the zero pose, turned with a joint."""
        return rotate(self.placed.rotation(joint), unit(np.array([x, y, z])))

    def skin(self, joint: int, inside: Array, way: Array, gap: float = 0.0) -> Array:
        """The point of the skin one way from an offset of a joint, and a `gap` further."""
        depth = self.contours.depth(joint, inside, way := unit(way))
        return self.placed.point(joint, inside + (depth + gap) * way)

    def eyes(self) -> Array:
        return (self.placed.position(EYES[0]) + self.placed.position(EYES[1])) / 2

    def fixed(self, point: Array) -> Array:
        """(n, 3) a point of the surroundings, which stays while the root shifts."""
        if (root := self.around.root) is None:
            return np.broadcast_to(point, (len(self.times), 3)).copy()
        return self._body.path.local(root + turned(point, self.around.facing), self.rows)

    def fixed_turn(self, turn: Array) -> Array:
        facing = self._body.path.facing[self.rows]
        gone = 0 * facing if self.around.root is None else self.around.facing - facing
        return multiply(about(Z, gone), turn)

    def target(self) -> Array | None:
        if (cue := self.episode.cue) is None or cue.target is None:
            return None
        return self._body.path.local(cue.target_at(self.times), self.rows)

    def bend(self, pelvis: Array, spine: Array | float, shift: Array | float = 0.0) -> None:
        """Add to the trunk's (n, 3) angles and to the hips' place, in full."""
        self.poses.angles[0] += pelvis
        self.poses.shift[:] += shift
        bend_spine(self.poses.angles, spine * np.ones((len(self.times), 3)))
        self.poses.limit(slice(1, 6))
        self.refresh()

    def tilt_until(self, joint: int, offset: Array, axis: int, goal: Array, most: float) -> None:
        """Tilt the trunk until a point of it has come to the `goal` along X or Y."""
        point, hips = self.placed.point(joint, offset), self.placed.position(0)
        way, wanted = point - hips, goal - hips[:, axis]
        arm = np.hypot(way[:, axis], way[:, 2])
        angle = np.arcsin(np.clip(wanted / arm, -1, 1)) - np.arctan2(way[:, axis], way[:, 2])
        self.bend(np.outer(np.clip(angle, -most, most), (-axis, 1 - axis, 0)), 0.0)

    def bow_to(self, elbows: Array, pelvis: float = 0.55) -> None:
        """Lean forward until the elbows can be on these two (n, 3) places."""
        upper = 0.995 * self.physique.span(LOWER_ARMS[0])
        for _ in range(3):
            hips, bows = self.placed.position(0), []
            for side, elbow in enumerate(elbows):
                one, other = self.placed.position(UPPER_ARMS[side]) - hips, elbow - hips
                a, b = length(one[:, 1:]), length(other[:, 1:])
                span = np.maximum(upper**2 - (one - other)[:, 0] ** 2, 0)
                apart = np.arccos(np.clip((a * a + b * b - span) / (2 * a * b), -1, 1))
                now, there = (np.arctan2(-each[:, 1], each[:, 2]) for each in (one, other))
                bows.append(there - apart - now)
            bow = np.clip(np.maximum(*bows), -0.15, 0.5)
            self.bend(vectors(pelvis * bow, 0.0, 0.0), vectors(1.4 * (1 - pelvis) * bow, 0.0, 0.0))

    def elbow_on(self, side: int, near: Array) -> Array:
        """The place at the height of `near` that the elbow can reach, and that is nearest to it."""
        shoulder, upper = self.placed.position(UPPER_ARMS[side]), self.physique.span(LOWER_ARMS[0])
        way = near - shoulder
        drop = np.clip(way[:, 2], -0.999 * upper, 0.999 * upper)
        level = np.sqrt(upper**2 - drop**2)[:, None] * unit(way * (1, 1, 0))
        return shoulder + level + np.outer(drop, Z)

    def foot(self, side: int) -> Array:
        return self._body.feet[side].ankle[self.rows].copy()

    def put_foot(self, side: int, ankle: Array, rotation: Array | None, knee: Array) -> None:
        rotation = (
            self._body.feet[side].rotation[self.rows].copy() if rotation is None else rotation
        )
        rotation = blend(self._body.feet[side].rotation[self.rows], rotation, self.weight)
        goal = FootGoal(side, self.rows, ease(self.weight, 0, 0.3), ankle, rotation, 0.0, knee)
        move_to_goal(goal, self._body.feet[side])
        self._demands.feet.append(goal)

    def look_aside(self, turn: Array) -> None:
        """By (n, 2) radians of yaw and pitch, from where the simulation has the head."""
        window = self._body.window
        head = window.sample(window.head[:, self._body.column], self.times)
        yaw, pitch = (head + turn * ease(np.abs(head[:, :1]), *TURNED)).T
        self.look_at(self.eyes() + 20 * vectors(np.sin(yaw), -np.cos(yaw), np.tan(pitch)))

    def look_at(self, point: Array, weight: Array | float = 1.0) -> None:
        """Unless it was asked for, it gives way to whatever has the agent's attention."""
        body, share = self._body, ease(self.weight, 0.3, 0.9) * weight
        if not self.episode.cue:
            gaze = body.window.gaze[body.window.rows(self.times), body.column, 0]
            share = share * np.isnan(gaze)
        self.glances.append(Glance(self.rows, share, point))
