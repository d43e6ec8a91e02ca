"""The last few steps to a seat or a thing, from where the agent's path has it stand."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array
from ..geometry import bearing, level_distance, turn_between, turned
from .cues import FEET_AHEAD, REACHING, Act, Cue
from .heights import Heights
from .path import RUN_UP, Path
from .pose import LOWER_LEGS, SIGNS, Physique
from .rotations import Y, Z
from .signals import ease, spans

FURTHEST = 1.5  # metres that an agent leaves its path for a cue
_STILL = 0.2  # m/s


@dataclass(frozen=True, eq=False)
class Sitting:
    cue: Cue
    start: float  # of sitting down
    end: float  # of standing up
    surface: Array  # (3,) in the root's frame


@dataclass(frozen=True, eq=False)
class Staged:
    path: Path
    seats: list[Sitting]
    misses: list[tuple[Cue, str]]


def stage(path: Path, physique: Physique, cues: list[Cue], ground: Heights) -> Staged:
    stills = path.times[spans(path.speed < _STILL) - (0, 1)]
    seats: list[Sitting] = []
    misses = []
    for cue in sorted(cues, key=lambda cue: (cue.act != Act.SIT, cue.start)):
        overlaps = np.minimum(stills[:, 1], cue.end) - np.maximum(stills[:, 0], cue.start)
        if cue.staged:
            seats += [_seat_of(path, physique, cue)] if cue.act == Act.SIT else []
        elif cue.act == Act.SIT:
            if overlaps.max(initial=0) < 1.5:
                misses.append((cue, "it does not stand still long enough to sit"))
                continue
            still = stills[overlaps.argmax()]
            start, end = max(still[0], cue.start), min(still[1], cue.end)
            # Someone seated when the take opens or closes is not seen to sit down or get up.
            start = -np.inf if start <= 0 else start
            end = np.inf if end >= path.times[-1] - RUN_UP - 0.1 else end
            spot, yaw, surface = _before_seat(path, physique, cue, start, ground)
            if np.linalg.norm(spot - path.position[path.row(max(start, 0))]) > FURTHEST:
                misses.append((cue, f"it stands more than {FURTHEST} m from the seat"))
                continue
            walk = min(_walking_time(path, spot, yaw, max(start, 0)), (end - start - 1.5) / 2)
            path = _visit(path, spot, yaw, start + walk, end - walk, walk)
            seats.append(Sitting(cue, start + walk, end - walk, surface))
        elif cue.act in REACHING | {Act.POINT} and overlaps.max(initial=0) > 0.6 * cue.duration:
            seated = any(seat.start < cue.middle < seat.end for seat in seats)
            path = path if seated else _face_target(path, physique, cue)
    return Staged(path, seats, misses)


def _seat_of(path: Path, physique: Physique, cue: Cue) -> Sitting:
    row = path.row(max(cue.start, 0))
    height = float(cue.target_at(cue.start)[2] - path.position[row, 2] - path.carried[row, 2])
    depth = FEET_AHEAD * physique.skeleton.height
    return Sitting(cue, cue.start, cue.end, np.array([0.0, depth, max(height, 0.15)]))


def _before_seat(
    path: Path, physique: Physique, cue: Cue, start: float, ground: Heights
) -> tuple[Array, float, Array]:
    """Where the feet stand, the root's yaw there, and the seat as seen from there."""
    row, depth = path.row(max(start, 0)), 0.9 * physique.span(LOWER_LEGS[0])
    here, yaw = path.position[row] + path.carried[row], float(path.yaw[row])
    if cue.target is None:
        seat = here + turned(depth * Y, yaw) + 0.54 * physique.leg * Z
    else:
        seat = cue.target[0]
        if cue.heading is not None:
            yaw += turn_between(yaw, cue.heading + np.pi / 2)
        elif level_distance(here, seat) > 0.15:
            yaw += turn_between(yaw, bearing(seat, here) + np.pi / 2)
    top = float(ground(np.array([seat[0], seat[1], here[2] + 0.85]))) - here[2]
    height = top if top > 0.15 else max(seat[2] - here[2], 0.15)
    spot = np.array([seat[0], seat[1], here[2]]) - turned(depth * Y, yaw)
    return spot - path.carried[row], yaw, np.array([0.0, depth, height])


def _face_target(path: Path, physique: Physique, cue: Cue) -> Path:
    row = path.row(cue.middle)
    left, back, up = path.local(cue.target_at(cue.middle), row)
    angle, distance = np.arctan2(left, -back), np.hypot(left, back)
    # A low thing is easiest in front of the shoulder, where the knee is not in the way.
    angles = np.array([0.5 if up < 0.7 * physique.leg else 0.1, 0.7])
    turn = float(angle - np.clip(angle, *sorted(SIGNS[cue.side] * angles)))
    # A thing at table height can be leant towards; one on the floor or a high shelf cannot.
    easy = physique.arm * (1.1 - 1.0 * min(abs(up / physique.skeleton.height - 0.66), 0.4))
    closer = 0.0 if cue.act == Act.POINT else max(distance - easy, 0.0)
    if closer > FURTHEST or (closer < 0.08 and abs(turn) < 0.3):
        return path
    spot = path.position[row] + turned(-closer * Y, path.yaw[row] + angle)
    yaw = float(path.yaw[row] + turn)
    walk = _walking_time(path, spot, yaw, cue.middle)
    margin = 0.15 * cue.duration
    return _visit(path, spot, yaw, cue.start + margin, cue.end - margin, walk)


def _walking_time(path: Path, spot: Array, yaw: float, time: float) -> float:
    row = path.row(time)
    far, turn = float(np.linalg.norm(spot - path.position[row])), abs(yaw - path.yaw[row])
    return max(0.7 + 1.1 * far, 0.6 * turn) if far > 0.03 or turn > 0.1 else 0.0


def _visit(path: Path, spot: Array, yaw: float, start: float, end: float, walk: float) -> Path:
    """The path with a stay at the spot from `start` to `end`, and `walk` seconds each way."""
    if walk <= 0:
        return path
    there = ease(np.minimum(path.times - start, end - path.times), -walk, 0)
    position = path.position + there[:, None] * (spot - path.position)
    return replace(path, position=position, yaw=path.yaw + there * (yaw - path.yaw))
