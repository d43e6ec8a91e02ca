"""The recording of a run, and the bytes in which it is stored."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError
from ..schemas import require
from ..world.bodies import Posture
from ..world.events import Event
from ..world.packing import PARTS, pack, unpack
from ..world.tracks import GRAINS, Tracks
from .migrate import migrate, migrate_tracks

Moments = TypeVar("Moments", float, Array)

FORMAT_VERSION = 2
# These would be slow to deflate. An entry given as a `ZipInfo` is stored as it is.
_UNDEFLATED = {
    f"tracks/{track}/{part}"
    for track in ("root", "heading", "head", "phase")
    for part in ("changed", "changes")
}
# The size of an agent's value in a step, and numpy's letter for its kind.
_FORMS = {
    **dict.fromkeys(("heading", "phase"), ((), "f")),
    **dict.fromkeys(("root", "gaze"), ((3,), "f")),
    "head": ((2,), "f"),
    "posture": ((), "u"),
    "target": ((), "i"),
}
DAMAGED = "The take is damaged. All else in the file is whole: simulate again, or discard it."
_NEWER = "The take comes from a newer IViHumans. Update the extension."


@contextmanager
def reporting_damage() -> Iterator[None]:
    """On bad bytes, zipfile, numpy and json raise errors of a dozen kinds."""
    try:
        yield
    except Exception as error:
        raise AuthoringError(DAMAGED) from error


@dataclass(frozen=True)
class Timeline:
    """How a scene's frames and units map to seconds and metres."""

    fps: float = 24.0
    frame_start: int = 1
    unit_scale: float = 1.0  # metres in a Blender unit

    def time(self, frame: Moments) -> Moments:
        return (frame - self.frame_start) / self.fps

    def frame(self, time: Moments) -> Moments:
        return self.frame_start + time * self.fps


@dataclass(frozen=True, eq=False)
class Take:
    names: list[str]  # of the agents, when it was recorded
    ids: list[int]
    heights: list[float]
    subjects: list[str]  # the names behind `tracks.target`: things, then agents
    seed: int
    seconds: float
    timeline: Timeline
    tracks: Tracks
    events: list[Event]
    # Further recordings, named "<who recorded it>/<what>", such as "minds/memory".
    records: Mapping[str, Array] = field(default_factory=dict)

    @property
    def fps(self) -> float:
        return self.timeline.fps

    @property
    def first_agent(self) -> int:
        """The subject index of column 0."""
        return len(self.subjects) - len(self.ids)

    @property
    def frame_count(self) -> int:
        return max(1, round(self.seconds * self.fps))

    @property
    def frame_times(self) -> Array:
        return np.arange(self.frame_count) / self.fps

    @cached_property
    def positions(self) -> Array:
        """(frames, agents, 3) on the ground, in Blender units; NaN while an agent is absent."""
        tracks, positions = self.tracks, np.empty((self.frame_count, len(self.ids), 3))
        # A second at a time, lest a large take be in memory four times over.
        for start in range(0, self.frame_count, 24):
            times, frames = self.frame_times[start : start + 24], positions[start : start + 24]
            frames[:] = (
                tracks.sample(tracks.root, times) + tracks.origin
            ) / self.timeline.unit_scale
            frames[tracks.posture[tracks.rows(times)] == Posture.ABSENT] = np.nan
        return positions

    def to_bytes(self) -> bytes:
        """A compressed .npz: a JSON header, the packed tracks, and an array for each record."""
        header = {name: getattr(self, name) for name in _HEADER_FIELDS}
        header |= {"version": FORMAT_VERSION, "timeline": vars(self.timeline)}
        arrays = {
            f"tracks/{f.name}{part}": array
            for f in fields(Tracks)
            for part, array in _stored(f.name, np.asarray(getattr(self.tracks, f.name))).items()
        }
        arrays |= {f"records/{name}": record for name, record in self.records.items()}
        arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, array in arrays.items():
                entry = zipfile.ZipInfo(f"{name}.npy") if name in _UNDEFLATED else f"{name}.npy"
                with archive.open(entry, "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Take":
        """It takes memory in proportion to the bytes. `validate.py` checks what they say."""
        with reporting_damage(), np.load(io.BytesIO(data), allow_pickle=False) as archive:
            require(
                sum(each.file_size for each in archive.zip.infolist()) < 2**28 + 100 * len(data)
            )
            header = json.loads(archive["header"].tobytes())
            if header["version"] <= FORMAT_VERSION:
                return cls._from_archive(header, archive)
        raise AuthoringError(_NEWER)

    @classmethod
    def _from_archive(cls, header: dict, archive: Mapping[str, Array]) -> "Take":
        tracks = {f.name: _restored(f.name, archive) for f in fields(Tracks)}
        # The root is never the same throughout, so the bytes bound the steps and the agents.
        size = (len(archive["tracks/root/changed"]), len(header["ids"]))
        require(min(size) > 0 and tracks["origin"].shape == (3,))
        for name, (shape, kind) in _FORMS.items():
            require(tracks[name].shape == size + shape and tracks[name].dtype.kind == kind)
        header["events"] = [Event(*event) for event in header["events"]]
        records = {
            name.removeprefix("records/"): archive[name]
            for name in archive
            if name.startswith("records/")
        }
        stored = Tracks(start=float(tracks.pop("start")), **tracks)
        return cls(
            **{name: header[name] for name in _HEADER_FIELDS},
            timeline=Timeline(**header["timeline"]),
            tracks=migrate_tracks(stored, header["ids"], header["heights"], header["version"]),
            records=migrate(records, header["version"]),
        )


_HEADER_FIELDS = ("names", "ids", "heights", "subjects", "seed", "seconds", "events")


def _stored(name: str, track: Array) -> dict[str, Array]:
    if track.ndim and not any(track.strides):
        return {"/shape": np.array(track.shape), "/throughout": track.flat[:1]}
    if name in GRAINS:
        parts = pack(track, GRAINS[name])
        return {f"/{part}": array for part, array in parts.items()}
    return {"": track}


def _restored(name: str, archive: Mapping[str, Array]) -> Array:
    key = f"tracks/{name}"
    if f"{key}/throughout" in archive:
        return np.broadcast_to(archive[f"{key}/throughout"][0], archive[f"{key}/shape"].tolist())
    if name in GRAINS:
        return unpack({part: archive[f"{key}/{part}"] for part in PARTS}, GRAINS[name])
    return archive[key]
