"""List the captures in folders, and keep the analysis of each file until it changes."""

import hashlib
import json
import os
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...files import make_writable, replacing
from ...problems import AuthoringError
from ..live.bvh import read_bvh
from ..live.capture import performed
from ..pose import Poses
from .analysis import Analysis, analyse
from .library import Library

IMPORTED = (".fbx", ".glb", ".gltf", ".blend")  # which only Blender can read
_UNREAD = (".amc", ".c3d", ".trc", ".htr", ".bip", ".csm", ".dae", ".anim", ".zip", ".rar", ".7z")
MOST_FILES = 100_000


class CaptureFile(NamedTuple):
    path: Path
    name: str  # from the chosen folder, with forward slashes


class Report(NamedTuple):
    """What a library's folders were found to hold."""

    used: int  # captures
    kinds: dict[str, float]  # seconds of each
    left_out: dict[str, str]  # why, by the capture's name

    @classmethod
    def of(cls, library: Library) -> "Report":
        used = sum(each.name not in library.left_out for each in library.captures)
        return cls(used, library.kinds(), library.left_out)


def capture_files(folders: Sequence[Path]) -> list[CaptureFile]:
    found, seen = [], 0
    for folder in folders:
        if not os.path.isdir(folder):  # noqa: PTH112, as it never raises
            raise AuthoringError(f"There is no folder '{folder}'. Choose the one with the motions.")
        for parent, inner, names in os.walk(folder):
            inner[:] = sorted(each for each in inner if not each.startswith((".", "__MACOSX")))
            if (seen := seen + 1 + len(names)) > MOST_FILES:
                raise AuthoringError(
                    f"'{folder}' holds more than {MOST_FILES:,} files. Choose a folder inside it."
                )
            for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
                if path.suffix.lower() in (".bvh", *IMPORTED, *_UNREAD):
                    found.append(CaptureFile(path, path.relative_to(folder).as_posix()))
    return found


def analyse_file(path: Path) -> list[Analysis]:
    """Of any but the `IMPORTED`. An analysis is named by what follows its file's name."""
    if path.suffix.lower() != ".bvh":
        packed = path.suffix.lower() in _UNREAD[-3:]
        fault = (
            "It is packed. Unpack it." if packed else "Its format is not read. Convert it to BVH."
        )
        return [Analysis.refused("", fault)]
    try:
        bvh = read_bvh(path)
        fit, batches = performed(bvh)
        return [analyse("", fit, Poses.joined(list(batches)), 1 / bvh.frame_time)]
    except AuthoringError as error:
        return [Analysis.refused("", str(error))]


@cache
def _version() -> str:
    """Of the code that analyses, so that an update of the add-on analyses anew."""
    names = ("analysis", "channels", "contacts", "features")
    return _digest(*(Path(__file__).with_name(f"{name}.py").read_bytes() for name in names))


def _digest(*things: object) -> str:
    return hashlib.sha256(ascii(things).encode()).hexdigest()[:24]


class Cache:
    """A file for each capture file and for each report. Any of them may be deleted."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _entry(self, path: Path) -> tuple[Path, str]:
        stamp = None
        with suppress(OSError):
            stamp = (state := path.stat()).st_size, state.st_mtime_ns
        return self.folder / f"{_digest(str(path))}.npz", _digest(stamp, _version())

    def get(self, path: Path) -> list[Analysis] | None:
        entry, stamp = self._entry(path)
        try:
            with entry.open("rb") as file, np.load(file) as stored:
                was, plain = json.loads(str(stored["header"]))
                if was != stamp:
                    return None
                return [
                    Analysis(**own, **{key: stored[f"{n} {key}"] for key in arrays})
                    for n, (own, arrays) in enumerate(plain)
                ]
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
            return None

    def put(self, path: Path, analyses: Sequence[Analysis]) -> None:
        (entry, stamp), plain, arrays = self._entry(path), [], {}
        for n, each in enumerate(map(vars, analyses)):
            keys = [key for key, value in each.items() if isinstance(value, np.ndarray)]
            plain.append(({key: each[key] for key in each.keys() - keys}, keys))
            arrays |= {f"{n} {key}": each[key] for key in keys}
        make_writable(self.folder)
        with replacing(entry) as partial, partial.open("wb") as file:
            np.savez(file, header=json.dumps([stamp, plain]), **arrays)

    def _report_file(self, folders: Sequence[Path]) -> Path:
        return self.folder / f"{_digest(*map(str, folders))}.json"

    def report(self, folders: Sequence[Path]) -> Report | None:
        """From when they were last read."""
        with suppress(OSError, ValueError, TypeError):
            return Report(*json.loads(self._report_file(folders).read_bytes()))
        return None

    def put_report(self, folders: Sequence[Path], report: Report) -> None:
        if report != self.report(folders):
            make_writable(self.folder)
            with replacing(self._report_file(folders)) as partial:
                partial.write_text(json.dumps(report), "utf-8")
