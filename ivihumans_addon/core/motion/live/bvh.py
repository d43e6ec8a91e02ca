"""Reading a BVH file: a hierarchy of joints, and a row of their channels for each frame."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...arrays import Array
from ...geometry import length
from ...problems import AuthoringError
from .. import rotations
from ..rigs.rig import Rig

LARGEST_FILE = 64 * 2**20  # bytes
MOST_JOINTS = 300
MOST_FRAMES = 50_000
_CHANNELS = tuple(axis + kind for kind in ("position", "rotation") for axis in "xyz")
_FURTHEST = 1e7  # of any number


@dataclass(eq=False)
class _Joint:
    name: str
    parent: int
    offset: Array
    channels: list[int] = field(default_factory=list)  # indices into `_CHANNELS`
    end: Array | None = None


@dataclass(frozen=True, eq=False)
class Bvh:
    """In the file's own axes and units."""

    rig: Rig
    frame_time: float  # seconds
    joints: list[_Joint]
    values: Array  # (frames, channels)

    def matrices(self, frames: slice) -> Array:
        """(n, b, 4, 4) the posed joints."""
        values = self.values[frames]
        posed = np.tile(np.eye(4), (len(values), len(self.joints), 1, 1))
        columns = iter(values.T)
        for index, joint in enumerate(self.joints):
            own, turn = posed[:, index], rotations.IDENTITY
            own[:, :3, 3] = joint.offset
            for channel in joint.channels:
                if channel < 3:
                    own[:, channel, 3] = next(columns)
                else:
                    step = rotations.about(np.eye(3)[channel - 3], np.radians(next(columns)))
                    turn = rotations.multiply(turn, step)
            own[:, :3, :3] = rotations.to_matrix(turn)
            if joint.parent >= 0:
                own[:] = posed[:, joint.parent] @ own
        return posed


def read_bvh(path: Path) -> Bvh:
    try:
        if not path.is_file():
            raise AuthoringError(f"There is no BVH file '{path}'. Choose it again.")
        if path.stat().st_size > LARGEST_FILE:
            raise AuthoringError(f"'{path.name}' is over {LARGEST_FILE >> 20} MB. Split it.")
        text = path.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise AuthoringError(f"'{path.name}' cannot be read as UTF-8 text: {error}.") from error
    return parse_bvh(text, path.name)


def parse_bvh(text: str, name: str) -> Bvh:
    reader = _BvhReader(text, name)
    joints = reader.hierarchy()
    frame_time, values = reader.motion(sum(len(joint.channels) for joint in joints))
    _add_offsets(joints, values)
    heads = np.zeros((len(joints), 3))
    for index, joint in enumerate(joints):
        heads[index] = joint.offset + (heads[joint.parent] if joint.parent >= 0 else 0)
    tails = heads + [np.zeros(3) if joint.end is None else joint.end for joint in joints]
    for index, joint in reversed(list(enumerate(joints))[1:]):
        tails[joint.parent] = heads[index]
    rest = np.tile(np.eye(4), (len(joints), 1, 1))
    rest[:, :3, 3] = heads
    names, parents = tuple(each.name for each in joints), tuple(each.parent for each in joints)
    return Bvh(Rig(name, names, parents, rest, tails, np.zeros((0, 3))), frame_time, joints, values)


def _add_offsets(joints: list[_Joint], values: Array) -> None:
    """Position channels mostly hold a joint's offset. Where they count from it, it is added."""
    first = 0
    for joint in joints:
        columns = [first + n for n, channel in enumerate(joint.channels) if channel < 3]
        offset = joint.offset[[channel for channel in joint.channels if channel < 3]]
        if joint.parent >= 0 and np.abs(values[:, columns]).max(initial=0) < 0.3 * length(
            joint.offset
        ):
            values[:, columns] += offset
        first += len(joint.channels)


class _BvhReader:
    def __init__(self, text: str, name: str) -> None:
        self._name, self._number = name, 1
        self._lines = self._worded(text)

    def _worded(self, text: str) -> Iterator[list[str]]:
        for self._number, line in enumerate(text.splitlines(), 1):
            for piece in re.split("([{}])", line):
                if words := piece.split():
                    yield words

    def _fault(self, what: str) -> AuthoringError:
        return AuthoringError(f"BVH file '{self._name}', line {self._number}: {what}.")

    def _next(self, wanted: str) -> list[str]:
        if (words := next(self._lines, None)) is None:
            raise self._fault(f"the file ends before {wanted}. Export it again")
        return words

    def _expect(self, word: str) -> None:
        if (words := self._next(word))[0].upper() != word:
            raise self._fault(f"expected {word}, not {words[0][:30]!r}")

    def _numbers(self, words: list[str], count: int) -> Array:
        if len(words) != count:
            raise self._fault(f"expected {count} numbers with spaces between, not {len(words)}")
        try:
            numbers = np.array(words, float)
        except ValueError as error:
            raise self._fault(f"{str(error)[:80]}. Write numbers as -1.5") from None
        if not (np.abs(numbers) < _FURTHEST).all():
            raise self._fault("a number is not finite, or far too large")
        return numbers

    def _opening(self) -> Array:
        self._expect("{")
        key, *words = self._next("OFFSET")
        if key.upper() != "OFFSET":
            raise self._fault(f"expected OFFSET, not {key[:30]!r}")
        return self._numbers(words, 3)

    def hierarchy(self) -> list[_Joint]:
        self._expect("HIERARCHY")
        joints: list[_Joint] = []
        current = -1
        while current >= 0 or not joints:
            key, *words = self._next("the hierarchy's last }")
            if key.upper() == ("JOINT" if joints else "ROOT"):
                if len(joints) == MOST_JOINTS:
                    raise self._fault(f"there are over {MOST_JOINTS} joints")
                joints.append(_Joint(" ".join(words), current, self._opening()))
                current = len(joints) - 1
            elif joints and key.upper() == "END":
                joints[current].end = self._opening()
                self._expect("}")
            elif joints and key.upper() == "CHANNELS" and current == len(joints) - 1:
                named = [word.lower() for word in words[1:]]
                if words[:1] != [str(len(named))] or len(set(named) & {*_CHANNELS}) < len(named):
                    raise self._fault("CHANNELS needs a count, and as many such as Xrotation")
                joints[current].channels = [_CHANNELS.index(word) for word in named]
            elif joints and key == "}":
                current = joints[current].parent
            else:
                raise self._fault(f"{key[:30]!r} does not belong here")
        return joints

    def _labelled(self, label: str) -> float:
        stated, _, value = " ".join(self._next(label)).partition(":")
        if stated.strip().lower() != label.lower():
            raise self._fault(f"expected '{label}:', not {stated[:30]!r}")
        return float(self._numbers(value.split(), 1)[0])

    def motion(self, channels: int) -> tuple[float, Array]:
        self._expect("MOTION")
        count = self._labelled("Frames")
        if not 1 <= count <= MOST_FRAMES or count != math.floor(count):
            raise self._fault(f"there must be 1 to {MOST_FRAMES:,} frames, not {count:g}")
        frame_time = self._labelled("Frame Time")
        if not 1e-3 <= frame_time <= 1:
            raise self._fault(f"a frame must last from 0.001 to 1 seconds, not {frame_time:g}")
        rows = [self._numbers(words, channels) for words in self._lines]
        if len(rows) != count:
            raise self._fault(f"it has {len(rows):,} frames, but 'Frames:' says {count:,.0f}")
        return frame_time, np.array(rows)
