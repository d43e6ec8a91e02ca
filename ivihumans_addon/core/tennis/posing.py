"""A tennis player's poses: the ready stance and the strokes, fitted to each hit."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import length, turned, unit, vectors, wrapped
from ..motion import rotations
from ..motion.footsteps import Footsteps
from ..motion.gait import bend_spine
from ..motion.hands import FIST, GRIP, fingers_of
from ..motion.limbs import HandGoal, reach_goal
from ..motion.path import Path
from ..motion.pose import HANDS, LOWER_ARMS, SIGNS, UPPER_ARMS, Physique, Placement, Poses, mirrored
from ..motion.rotations import IDENTITY, X, Z, about, inverse, multiply, rotate
from ..motion.signals import ease, mix, smooth, spans, window
from ..motion.skeleton import REFERENCE_HEIGHT, Part
from ..motion.sources import MotionSource, Posing
from ..world.clock import STEP
from . import key_poses as keys
from .athlete import serving_time
from .key_poses import BOW, CROUCH, ELBOW, FACE, LEAN, LEFT_ELBOW, LEFT_PALM, PALM, SHAFT, TURN
from .records import Phase, Recorded, StrokeKind

# A racket's origin is in the palm. Its Z runs up the shaft, and its X is square to the strings.
SWEET_SPOT = np.array([0.0, 0.0, 0.45])
_SLANT = np.radians(55)  # of the shaft across the palm, from the thumb's side to the fingers
_IN_HAND = about(X, np.pi / 2 + _SLANT)
_FADE = 0.42  # seconds into a stroke's first key, and out of its last
_FORESEEN = 0.85  # seconds before a stroke from which it may show, as `_steady_arms` looks on too
_WOUND_UP = -0.3  # seconds before the hit: the key of a serve that a toss leads up to
_FITTED = 0.3  # seconds round the meeting in which a stroke is bent to it
_STRADDLE = 0.16  # metres by which each foot is put farther out
_AT_EASE = 0.7  # the share of that for a player who stands between points
_MOST_TURN, _MOST_LUNGE, _MOST_SLIDE = 1.6, 0.4, 0.07  # radians, and metres


class _Blow(NamedTuple):
    stroke: StrokeKind
    time: float
    hit: bool
    point: Array  # metres from the tracks' origin
    normal: Array
    yaw: float  # of a root that faces the net


class _Toss(NamedTuple):
    due: float  # when it would usually be hit
    yaw: float


class Form(MotionSource):
    """The source of motion of one player of a recorded match."""

    def __init__(self, match: Recorded, player: int, origin: Array) -> None:
        self._match, self._player, self._origin = match, player, origin
        court, strokes = match.court, match.tables["strokes"]
        self._blows = [
            _Blow(
                *(StrokeKind(stroke), time, hit, court.world(point) - origin),
                *(turned(normal, court.heading), self._facing_net(point)),
            )
            for time, who, stroke, hit, point, normal, _ in strokes.tolist()
            if who == player
        ]
        self.misses: list[tuple[float, float]] = []  # when the racket falls short, and by how much

    def _facing_net(self, point: Array) -> float:
        return self._match.court.facing(np.sign(point[0])) + np.pi / 2

    def place_feet(self, path: Path, physique: Physique, steps: Footsteps) -> None:
        """Wide apart in play and where it stops, by how things stand as each comes down."""
        self._path, self._size = path, physique.skeleton.height / REFERENCE_HEIGHT
        self._blows = [blow for blow in self._blows if -1 < blow.time < path.times[-1]]
        self._hold_ball()
        stopping = _AT_EASE * ease(path.at(path.speed, path.times + 0.2), 0.8, 0.3)
        wide = np.maximum(self._ready, stopping) * ease(path.speed, 3.2, 1.2)
        for prints, sign in zip(steps.prints, SIGNS, strict=True):
            rows = [path.row(land) for land in prints.land.clip(*path.times[[0, -1]])]
            out = sign * _STRADDLE * self._size * wide[rows]
            prints.position[:] += turned(out[:, None] * X, (path.yaw + steps.swivel)[rows])

    def move_trunk(self, body: Posing) -> None:
        path, physique, poses = body.path, body.physique, body.poses
        track, weight = self._laid({})
        turn = weight * (np.clip(track[:, TURN], -_MOST_TURN, _MOST_TURN) - poses.angles[0, :, 2])
        bow, lean = weight * track[:, BOW], weight * track[:, LEAN]
        # The hips turn first, and the chest bows and leans about its own axes.
        hips = turned(vectors(0.55 * bow, 0.25 * lean, 0.42 * turn), turn)
        poses.angles[0] += hips
        bend_spine(poses.angles, turned(vectors(0.45 * bow, 0.75 * lean, 0.58 * turn), 0.3 * turn))
        # A long stride brings the hips down by itself.
        slow = smooth(ease(path.speed, 3.5, 1.0), 0.3 * path.rate)
        crouch = weight * slow * track[:, CROUCH] * self._size
        poses.shift[:] += turned(vectors(0.0, 0.18 * self._size * bow, -crouch), turn)
        self._meetings = {blow.time: self._reach(blow, physique, poses) for blow in self._blows}

    def _hold_ball(self) -> None:
        """When it is in the ready stance, and when the ball is in its hand."""
        path, tables = self._path, self._match.tables
        stances = tables["stances"][tables["stances"]["player"] == self._player]
        ready = np.append(False, stances["ready"])[np.searchsorted(stances["time"], path.times)]
        self._ready = smooth(ready.astype(float), 0.35 * path.rate)
        ball = tables["ball"]
        rows = ball[np.maximum(np.searchsorted(ball["time"], path.times) - 1, 0)]
        phase, points = self._match.ball_at(path.times)
        held = np.isin(phase, (Phase.HELD, Phase.LIFTED)) & (rows["player"] == self._player)
        self._holding, self._carrying = np.zeros((2, len(held)))
        for first, last in spans(held):
            start, end = path.times[[first, last - 1]].tolist()
            self._holding += window(path.times, start - 0.6, end + 0.6, 0.6)
            self._carrying += ease(path.times, start, start + 0.1) * ease(
                path.times, end + 0.2, end
            )
        lifted = (ball["phase"] == Phase.LIFTED) & (ball["player"] == self._player)
        self._tosses = [
            _Toss(row["time"] - STEP + serving_time(self._size), self._facing_net(row["point"]))
            for row in ball[spans(lifted)[:, 0]]
        ]
        self._ball = path.local(self._match.court.world(points) - self._origin)

    def _laid(self, meetings: dict[float, Array]) -> tuple[Array, Array]:
        """(n, 18) key poses in the root's frame, and (n,) how much of the gait they cover."""
        path = self._path
        track = np.tile(self._scaled(keys.READY.row), (len(path.times), 1))
        weight = self._ready * smooth(ease(path.speed, 3.0, 1.8), 0.2 * path.rate)

        def lay(rows: slice, pose: Array, share: Array) -> None:
            """Poses blend as the chest sees them, or a hand would pass through it."""
            weight[rows] = total = 1 - (1 - weight[rows]) * (1 - share)
            track[rows] = mix(track[rows], pose, (share / np.maximum(total, 1e-9))[:, None])

        holding = self._scaled(keys.HOLDING.row)
        holding = _turned(holding, -holding[TURN])
        holding[TURN] = 0
        lay(slice(None), holding, np.minimum(self._holding, 1))

        def swing(
            stroke: StrokeKind, rows: slice, since: Array, yaw: float, at: Array | None
        ) -> Array:
            pose = self._keyed(stroke, since, at)
            # Away from the meeting, the arms stay with a chest that cannot turn so far.
            wanted = pose[:, TURN] + wrapped(yaw - path.facing[rows])
            short = wanted - np.clip(wanted, -_MOST_TURN, _MOST_TURN)
            pose = _turned(pose, -pose[:, TURN])
            pose[:, TURN] = wanted - short * ease(np.abs(since), 0.05, _FITTED)
            return pose

        # A server winds up in time with its toss. The stroke takes over, if one follows.
        for due, yaw in self._tosses:
            start, end = due + keys.HOLDING.time - _FADE, due + _WOUND_UP + _FADE
            rows, times = path.during(start, end)
            pose = swing(StrokeKind.SERVE, rows, np.minimum(times - due, _WOUND_UP), yaw, None)
            lay(rows, pose, window(times, start, end, _FADE))
        for blow in self._blows:
            start, end = blow.time - _FORESEEN, blow.time + keys.KEYS[blow.stroke][-1].time + _FADE
            rows, times = path.during(start, end)
            pose = swing(blow.stroke, rows, times - blow.time, blow.yaw, meetings.get(blow.time))
            lay(rows, pose, window(times, start, end, _FADE))
        return _turned(track, weight * track[:, TURN]), weight

    def _keyed(self, stroke: StrokeKind, since: Array, meeting: Array | None) -> Array:
        """(n, 18) a stroke at these times from its meeting, and bent to that if it is given."""
        stamps = np.array([key.time for key in keys.KEYS[stroke]])
        poses = self._scaled(np.array([key.row for key in keys.KEYS[stroke]]))
        plain = keys.between_keys(stamps, poses, since)
        if meeting is None:
            return plain
        at = int(np.argmin(np.abs(stamps)))
        near = ease(np.abs(stamps), 1.5 * _FITTED, 0)[:, None]
        poses[:, PALM] += near * (meeting[0] - poses[at, PALM])
        poses[at, SHAFT], poses[at, FACE] = meeting[1:]
        share = ease(since, -1.3 * _FITTED, -0.5 * _FITTED)[:, None]
        return mix(plain, keys.between_keys(stamps, poses, since), share)

    def _scaled(self, rows: Array) -> Array:
        rows[..., PALM] *= self._size
        rows[..., LEFT_PALM] *= self._size
        return rows

    def _at_meeting(self, blow: _Blow) -> tuple[Array, float]:
        """The racket's middle in the root's frame, and the root's yaw."""
        path = self._path
        yaw = float(path.at(path.facing, blow.time))
        return turned(blow.point - path.at(path.root, blow.time), -yaw), yaw

    def _reach(self, blow: _Blow, physique: Physique, poses: Poses) -> Array:
        """Lunge as far as it takes. Returns the palm, shaft and face, as it faces the net."""
        path, (point, yaw) = self._path, self._at_meeting(blow)
        row = path.row(blow.time)
        (shoulder,) = Placement(physique, poses.rows(slice(row, row + 1))).position(UPPER_ARMS[1])
        normal, way = turned(blow.normal, -yaw), point - shoulder
        # With room to spare the shaft lies level, and at full stretch it lines up with the arm.
        slack = ease(length(way) / self._size, 1.3, 0.9) * (blow.stroke != StrokeKind.SERVE)
        shaft = way + 0.42 * self._size * slack * Z
        shaft = unit(shaft - normal * (shaft @ normal))
        palm = point - SWEET_SPOT[2] * shaft
        gap = float(np.linalg.norm(palm - shoulder)) - 1.08 * physique.arm
        lunge = unit(palm - shoulder) * np.clip(gap, 0, _MOST_LUNGE)
        lunge[2] = min(lunge[2], 0)
        poses.shift[:] += ease(np.abs(path.times - blow.time), 0.5, 0.05)[:, None] * lunge
        face = -normal if blow.stroke == StrokeKind.BACKHAND else normal
        return turned(np.array([palm, shaft, face]), yaw - blow.yaw)

    def correct(self, body: Posing) -> None:
        physique, poses, driven = body.physique, body.poses, body.driven
        (track, weight), rows = self._laid(self._meetings), slice(None)
        shaft = unit(track[:, SHAFT])
        across = unit(np.cross(shaft, track[:, FACE]))
        racket = rotations.from_matrix(np.stack([np.cross(across, shaft), across, shaft], -1))
        hand, free = multiply(racket, inverse(_IN_HAND)), 1 - driven[Part.RIGHT_ARM]
        goal = HandGoal(1, rows, weight * free, track[:, PALM], hand, True, track[:, ELBOW])
        reach_goal(physique, poses, goal)
        poses.angles[fingers_of(1)] = mirrored(mix(GRIP, FIST, 0.55)[:, None], 1)

        carrying, free = np.minimum(self._carrying, 1), 1 - driven[Part.LEFT_ARM]
        palm = mix(track[:, LEFT_PALM], self._ball, carrying[:, None] ** 3)
        # Twice, so that the wrist stays in line with the forearm wherever that comes to lie.
        for share in ((weight * free) ** 2, weight * free):
            forearm = Placement(physique, poses).rotation(LOWER_ARMS[0])
            roll = 1.3 * np.minimum(self._holding, 1) - poses.angles[LOWER_ARMS[0], :, 2]
            hand = multiply(forearm, about(Z, roll))
            reach_goal(
                physique, poses, HandGoal(0, rows, share, palm, hand, True, track[:, LEFT_ELBOW])
            )
        poses.limit(slice(1, None))
        self._steady_arms(poses, weight)
        self._grip(physique, poses, racket)
        body.exact[weight > 0.5] = True

    def _steady_arms(self, poses: Poses, weight: Array) -> None:
        """Between the swings, where an elbow or a wrist may flip from one solution to another."""
        path, calm = self._path, ease(weight, 0, 0.2) * (1 - np.minimum(self._carrying, 1))
        for blow in self._blows:
            calm *= ease(np.abs(path.times - blow.time), 0.1, _FITTED)
        for joint in (*UPPER_ARMS, *LOWER_ARMS, *HANDS):
            angles = poses.angles[joint]
            angles[:] = mix(angles, smooth(angles, 0.12 * path.rate), calm[:, None])

    def _grip(self, physique: Physique, poses: Poses, wanted: Array) -> None:
        """The racket is fixed in the hand, but for the give that puts it right on each ball."""
        path, placement = self._path, Placement(physique, poses)
        palm = placement.point(HANDS[1], physique.palm(1))
        turn = multiply(placement.rotation(HANDS[1]), _IN_HAND)
        for blow in self._blows:
            rows = slice(*np.searchsorted(path.times, [blow.time - _FITTED, blow.time + _FITTED]))
            near = ease(np.abs(path.times[rows] - blow.time), 0.6 * _FITTED, 0.03)
            turn[rows] = rotations.blend(turn[rows], wanted[rows], near)
            spot = path.at(palm, blow.time)
            middle = path.at(palm + rotate(turn, SWEET_SPOT), blow.time)
            way = self._at_meeting(blow)[0] - spot
            swivel = rotations.between(unit(middle - spot), unit(way))
            turn[rows] = multiply(rotations.blend(IDENTITY, swivel, near * blow.hit), turn[rows])
            gap = float(np.linalg.norm(way) - np.linalg.norm(middle - spot)) * blow.hit
            slide = np.clip(gap, -2 * _MOST_SLIDE, _MOST_SLIDE)
            palm[rows] += near[:, None] * rotate(turn[rows], slide * Z)
            if abs(gap - slide) > 0.05:
                self.misses.append((blow.time, abs(gap - slide)))
        self._palm = path.root + turned(palm, path.facing)
        self._turn = rotations.continuous(multiply(about(Z, path.facing), turn))

    def racket_at(self, times: Array) -> tuple[Array, Array]:
        """After animating: (n, 3) metres from the tracks' origin, and (n, 4) rotations."""
        return self._path.at(self._palm, times), unit(self._path.at(self._turn, times))


def _turned(pose: Array, yaw: Array | float) -> Array:
    """With its vectors turned about Z."""
    pose = pose.copy()
    for vector in (PALM, SHAFT, FACE, LEFT_PALM):
        pose[..., vector] = turned(pose[..., vector], yaw)
    return pose
