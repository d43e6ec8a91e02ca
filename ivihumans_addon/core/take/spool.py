"""A take that is written to disk as it is recorded: memory stays flat, and a crash loses little.

The file is a row of parts, each a length and then a `Take`'s bytes. A part has the tracks and the
events since the last. Of the records it has what has changed, under the prefixes below.
"""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from io import FileIO
from itertools import chain
from pathlib import Path
from weakref import finalize

import numpy as np

from ..arrays import Array
from ..problems import AuthoringError
from ..world.tracks import Tracks
from . import Take

_LENGTH = struct.Struct("<Q")
_DRAINED = "drained:"  # rows that the recorder has forgotten, which go before all that it has
_ADDED = "added:"  # rows that follow those of the record in earlier parts
_ROWS = [field.name for field in fields(Tracks) if field.name not in ("start", "origin")]


class Spool:
    def __init__(self, path: Path, lasting: bool = False) -> None:
        """A `lasting` file stays when the take is finished, for whoever saves that to delete."""
        self.path, self._lasting = path, lasting
        self.fault = ""  # why it has stopped writing, and keeps the parts in memory instead
        self._unwritten: list[Take] = []
        self._digests: dict[str, tuple[int, object]] = {}
        self._written = 0  # bytes of whole parts
        # It stays open, so that the take outlives someone's deleting the file.
        self._file: FileIO | None = None

    def add(self, part: Take, drained: Mapping[str, Array]) -> None:
        """The two results of `Simulation.drain`."""
        records = {_DRAINED + name: rows for name, rows in drained.items()}
        for name, record in part.records.items():
            length, digest = self._digests.get(name, (0, None))
            if not record.ndim or _digest(record[:length]) != digest:
                records[name] = record
            elif len(record) > length:
                records[_ADDED + name] = record[length:]
            self._digests[name] = (len(record), _digest(record)) if record.ndim else (0, None)
        part = replace(part, records=records)
        if not self.fault:
            self._write(part.to_bytes())
        if self.fault:
            self._unwritten.append(part)

    def _write(self, data: bytes) -> None:
        rest = memoryview(_LENGTH.pack(len(data)) + data)
        try:
            if self._file is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._file = FileIO(self.path, "x+")
                finalize(self, self._file.close)
            while rest:
                rest = rest[self._file.write(rest) or 0 :]
            self._written = self._file.tell()
        except OSError as error:
            self.fault = (
                f"Cannot write '{self.path}': {error.strerror}. The take is in memory only."
            )

    def whole(self, last: Take) -> Take:
        """With what has been recorded since the last part."""
        written = _parts(self._file, self._written) if self._file else ()
        return _joined(chain(written, self._unwritten, [last]))

    def finish(self) -> None:
        """The whole take is safe elsewhere."""
        if self._file:
            self._file.close()
            if not self._lasting:
                self.path.unlink(missing_ok=True)


def recovered(path: Path) -> Take:
    """As far as the file is whole."""
    try:
        with FileIO(path) as file:
            return _joined(_parts(file, path.stat().st_size))
    except OSError as error:
        raise AuthoringError(f"Cannot read '{path}': {error.strerror}.") from error


def _digest(record: Array) -> object:
    return record.dtype, record.shape, zlib.crc32(record.tobytes())


def _parts(file: FileIO, size: int) -> Iterator[Take]:
    file.seek(0)
    while file.tell() + _LENGTH.size <= size:
        (length,) = _LENGTH.unpack(file.read(_LENGTH.size))
        if file.tell() + length > size:
            return
        try:
            yield Take.from_bytes(file.read(length))
        except AuthoringError:
            return


def _joined(parts: Iterable[Take]) -> Take:
    tracks, events, last = [], [], None
    drained, records = defaultdict(list), defaultdict(list)
    for last in parts:
        tracks.append(last.tracks)
        events += last.events
        for name, record in last.records.items():
            if name.startswith(_DRAINED):
                drained[name.removeprefix(_DRAINED)].append(record)
            elif name.startswith(_ADDED):
                records[name.removeprefix(_ADDED)].append(record)
            else:
                records[name] = [record]
    if last is None:
        raise AuthoringError(
            "Nothing can be recovered: the run ended before any of it was written."
        )
    rows = {name: np.concatenate([getattr(each, name) for each in tracks]) for name in _ROWS}
    whole = {name: drained[name] + records[name] for name in {**records, **drained}}
    return replace(
        last,
        tracks=replace(tracks[0], **rows),
        events=events,
        records={
            name: np.concatenate(chunks, dtype=chunks[0].dtype) if chunks[1:] else chunks[0]
            for name, chunks in whole.items()
        },
    )
