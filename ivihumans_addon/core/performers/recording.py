"""Keeping what performers do, step by step, as the rows of a take."""

import zlib
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..geometry import wrapped
from ..motion.live import performance
from ..motion.pose import Poses
from ..motion.skeleton import Part
from .puppets import TRACKED_FACE, Puppet

MOST_PICTURE_BYTES = 128 * 2**20  # in one take


class PerformedStep(NamedTuple):
    time: float
    step: int
    agent: int


class _Rows:
    """An array that grows."""

    def __init__(self, dtype: np.dtype) -> None:
        self._room, self.count = np.zeros(64, dtype), 0
        self.used = False

    def add(self, *values: object) -> None:
        if self.count == len(self._room):
            self._room = np.concatenate([self._room, np.zeros(self.count, self._room.dtype)])
        self._room[self.count] = values
        self.count, self.used = self.count + 1, True

    @property
    def array(self) -> Array:
        return self._room[: self.count]


class Recording:
    def __init__(self) -> None:
        self._postures, self._faces = _Rows(performance.POSTURE_ROW), _Rows(performance.FACE_ROW)
        self._pictures = _Rows(performance.PICTURE_ROW)
        self._picture_bytes = 0

    def add(self, moment: PerformedStep, puppet: Puppet) -> None:
        for by, drive in puppet.drives.items():
            guessed, weight = drive.heard != moment.time, drive.posture.weight
            share = (drive.moves_hips, guessed, drive.priority, weight, drive.root_before)
            self._add_pose(moment, by, drive.captured, share, drive.pose)
        if head := puppet.tracked_head:
            share = (False, False, TRACKED_FACE, 1, (0, 0, 0))
            self._add_pose(moment, "", frozenset({Part.HEAD}), share, head)
        if not (face := puppet.face).is_idle:
            weights = np.round(255 * face.weights)
            self._faces.add(*moment, bool(face.tracked), bool(face.picture), weights)

    def _add_pose(
        self, moment: PerformedStep, by: str, parts: frozenset[Part], share: tuple, pose: Poses
    ) -> None:
        source, mask = zlib.crc32(by.encode(errors="replace")), sum(1 << part for part in parts)
        self._postures.add(*moment, source, mask, *share, pose.shift[0], _grains(pose.angles[:, 0]))

    def add_picture(self, moment: PerformedStep, message: bytes) -> bool:
        """Returns whether there was room."""
        self._picture_bytes += len(message)
        if self._picture_bytes > MOST_PICTURE_BYTES:
            return False
        room = performance.PICTURE_ROW["data"].itemsize
        for start in range(0, len(message), room):
            piece = message[start : start + room]
            self._pictures.add(*moment, len(piece), np.frombuffer(piece.ljust(room), np.uint8))
        return True

    def records(self) -> dict[str, Array]:
        kinds = {performance.POSTURES: self._postures, performance.FACES: self._faces}
        kinds[performance.PICTURES] = self._pictures
        return {name: rows.array for name, rows in kinds.items() if rows.used}

    def drain(self) -> dict[str, Array]:
        """Give up the rows so far."""
        drained = {name: rows.copy() for name, rows in self.records().items()}
        self._postures.count = self._faces.count = self._pictures.count = 0
        return drained


def _grains(angles: Array) -> Array:
    return np.round(wrapped(angles) / performance.ANGLE_GRAIN)
