"""Live performers: their rows in a take, and the source of motion that plays those."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Array
from ...geometry import turned, wrapped
from ...world.clock import STEP
from ..face_names import SHAPES
from ..mixer import Layer
from ..pose import Poses
from ..signals import spans, window
from ..skeleton import JOINTS, Part
from ..sources import MotionSource, Posing
from .reference import REFERENCE, carried, seen_from

POSTURES, FACES, PICTURES = (f"performers/{what}" for what in ("postures", "faces", "pictures"))
ANGLE_GRAIN = 2**-13  # radians
FADE = 0.3  # seconds over which a performer takes a part over, and gives it back
_LONGEST_MEND = 12  # steps
_LEAP = 0.5  # metres in a step, which is no error but a fresh start
# Retiming a take changes the times. The steps still tell which rows followed each other.
_WHEN_AND_WHO = [("time", np.float64), ("step", np.int32), ("agent", np.int32)]
POSTURE_ROW = np.dtype(
    [
        *_WHEN_AND_WHO,
        ("source", np.uint32),  # tells one driver's rows from another's
        ("parts", np.uint8),  # a bit for each `Part`
        ("hips", np.bool_),  # whether it places them
        ("guessed", np.bool_),  # no message came in this step
        ("priority", np.int8),
        ("weight", np.float32),
        ("root", np.float32, 3),  # x, y and radians: where on its stage the agent's root is
        ("shift", np.float32, 3),
        ("angles", np.int16, (len(JOINTS), 3)),
    ]
)
FACE_ROW = np.dtype(
    [
        *_WHEN_AND_WHO,
        ("tracked", np.bool_),  # the weights replace the agent's own, instead of joining them
        ("filmed", np.bool_),  # the latest picture shows
        ("weights", np.uint8, len(SHAPES)),
    ]
)
# A picture's message is spread over as many rows as it needs, so that takes can be cut by time.
PICTURE_ROW = np.dtype([*_WHEN_AND_WHO, ("size", np.uint16), ("data", np.uint8, 512)])


@dataclass(frozen=True, eq=False)
class LivePerformance(MotionSource):
    """One agent's rows."""

    postures: Array = field(default_factory=lambda: np.zeros(0, POSTURE_ROW))
    faces: Array = field(default_factory=lambda: np.zeros(0, FACE_ROW))

    def override(self, body: Posing) -> Iterator[Layer]:
        postures = self.postures[np.argsort(self.postures["source"], kind="stable")]
        for spell in _spells(postures, "source", "parts", "hips"):
            rows, weight = _during(spell, body.path.times)
            if not len(weight):
                continue
            times, first = body.path.times[rows], spell[0]
            poses = seen_from(_mended(spell), spell["root"])
            poses.angles[0, :, 2] = np.unwrap(poses.angles[0, :, 2])
            poses = Poses(
                _sampled(spell, poses.angles.swapaxes(0, 1), times).swapaxes(0, 1),
                _sampled(spell, poses.shift, times) * body.physique.leg / REFERENCE.leg,
            )
            if first["hips"]:
                poses = carried(poses, _smoothed_away(body, rows))
            weight *= _sampled(spell, spell["weight"], times)
            parts, hips = parts_in(int(first["parts"])), bool(first["hips"])
            yield Layer(poses, rows, weight, parts, int(first["priority"]), in_place=not hips)

    def face(self, times: Array, weights: dict[str, Array]) -> None:
        """Performers' weights go over the agent's own. Its spoken lines still move it."""
        for spell in _spells(self.faces, "tracked"):
            rows, shown = _during(spell, times)
            if spell["tracked"][0]:
                for name in weights:
                    if name.startswith(("eyeBlink", "eyeSquint", "eyeWide", "brow")):
                        weights[name][rows] *= 1 - shown
            given = _sampled(spell, spell["weights"] / 255, times[rows]) * shown[:, None]
            for index in np.flatnonzero(given.any(axis=0)):
                own = weights.setdefault(SHAPES[index], np.zeros(len(times)))
                own[rows] = np.maximum(own[rows], given[:, index])


def _rows(records: Mapping[str, Array], name: str, dtype: np.dtype, agent: int) -> Array:
    rows = records.get(name, np.zeros(0, dtype))
    rows = rows[rows["agent"] == agent]
    return rows[np.argsort(rows["time"], kind="stable")]


def performance_of(records: Mapping[str, Array], agent: int) -> LivePerformance:
    return LivePerformance(
        _rows(records, POSTURES, POSTURE_ROW, agent), _rows(records, FACES, FACE_ROW, agent)
    )


def performed_agents(records: Mapping[str, Array]) -> set[int]:
    columns = (records[name]["agent"] for name in (POSTURES, FACES) if name in records)
    return {agent for column in columns for agent in np.unique(column).tolist()}


def pictures_of(records: Mapping[str, Array], agent: int) -> tuple[Array, list[bytes]]:
    """(n,) seconds, and the message that came at each."""
    rows = _rows(records, PICTURES, PICTURE_ROW, agent)
    firsts = np.flatnonzero(np.diff(rows["step"], prepend=-1))
    groups = np.split(rows, firsts)[1:]
    return rows["time"][firsts], [
        group["data"].tobytes()[: group["size"].sum()] for group in groups
    ]


def _spells(rows: Array, *alike: str) -> list[Array]:
    """Runs of rows from consecutive steps, in which these fields do not change."""
    breaks = np.diff(rows["step"]) != 1
    for name in alike:
        breaks |= rows[name][1:] != rows[name][:-1]
    return np.split(rows, np.flatnonzero(breaks) + 1) if len(rows) else []


def _sampled(spell: Array, values: Array, times: Array) -> Array:
    """(n, ...) from a value for each row. The first and the last are held."""
    place = np.interp(times, spell["time"], np.arange(len(spell)))
    before = place.astype(np.int64)
    after = np.minimum(before + 1, len(spell) - 1)
    share = (place - before).reshape(-1, *[1] * (values.ndim - 1))
    return values[before] * (1 - share) + values[after] * share


def _during(spell: Array, times: Array) -> tuple[slice, Array]:
    """The rows that a spell bears on, and how much. It fades outside itself, and so is whole."""
    start, end = spell["time"][0] - FADE, spell["time"][-1] + FADE
    rows = slice(*np.searchsorted(times, [start, end]))
    return rows, window(times[rows], start, end, FADE)


def parts_in(mask: int) -> frozenset[Part]:
    return frozenset(part for part in Part if mask >> part & 1)


def _mended(spell: Array) -> Poses:
    """Each message shows how wrong the guesses before it were. Spread back, that leaves no jump."""
    angles, shift = spell["angles"] * ANGLE_GRAIN, spell["shift"].astype(np.float64)
    angles[:, 0, 2] = np.unwrap(angles[:, 0, 2])
    for first, heard in spans(spell["guessed"]).tolist():
        if first and heard < len(spell) and np.abs(shift[heard] - shift[heard - 1]).max() < _LEAP:
            first = max(first, heard - _LONGEST_MEND)
            shares = np.arange(1, heard - first + 1) / (heard - first + 1)
            for values in (angles, shift):
                error = values[heard] - 2 * values[heard - 1] + values[heard - 2]
                values[first:heard] += np.multiply.outer(shares, error)
    return Poses(angles.swapaxes(0, 1), shift)


def _smoothed_away(body: Posing, rows: slice) -> Array:
    """(r, 3) x, y and radians from the root of the animation to the one that was recorded."""
    path, tracks, agent = body.path, body.window, body.column
    times, yaw = path.times[rows], path.facing[rows]
    gap = tracks.sample(tracks.root[:, agent], times) - path.root[rows]
    turn = tracks.sample(tracks.heading[:, agent], times) + np.pi / 2 - yaw
    return np.column_stack([turned(gap, -yaw)[:, :2], wrapped(turn)])


def filmed_at(performance: LivePerformance, times: Array) -> Array:
    """(n,) whether the face is a video."""
    filmed = np.zeros(len(times), bool)
    for spell in _spells(performance.faces[performance.faces["filmed"]]):
        filmed |= (times > spell["time"][0] - 1e-6) & (times < spell["time"][-1] + 1.5 * STEP)
    return filmed
