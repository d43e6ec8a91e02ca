"""Notice that a texture, a library or a cache has changed since a render began."""

import json
from pathlib import Path

import bpy

from ....core.files import replacing
from ...base.saving import physics_cache
from ...base.used_files import files_at, used_paths

RECORD = "inputs.json"

Stamp = tuple[str, int, int]  # a file's name, size and date; zeros if it is missing


def drop_outdated_frames(folder: Path, pattern: str) -> str | None:
    """Delete the frames that other versions of the open file's inputs gave, and say so."""
    named, cached = _stamps()
    frames, record, note = list(folder.glob(pattern)), folder / RECORD, None
    if frames and record.exists():
        before = set(map(tuple, json.loads(record.read_bytes())))
        # A cache may have grown by the render itself.
        changed = (before - named - cached) | (named - before)
    else:
        begun = min((frame.stat().st_mtime_ns for frame in frames), default=None)
        changed = {stamp for stamp in named if begun and stamp[2] > begun}
    if names := sorted({stamp[0] for stamp in changed}):
        others = f" and {len(names) - 1} more" if names[1:] else ""
        note = f"'{names[0]}'{others} changed since the render began, so it starts again."
        for frame in frames:
            frame.unlink()
    with replacing(record) as partial:
        partial.write_text(json.dumps(sorted(named | cached)), encoding="utf-8")
    return note


def _stamps() -> tuple[set[Stamp], set[Stamp]]:
    """Of the files that are named one by one, and of those in folders. Sound is mixed anew."""
    sounds = bpy.path.extensions_audio  # pyright: ignore[reportAttributeAccessIssue]
    paths = {path for path, _ in used_paths() if path.suffix.lower() not in sounds}
    folders = {path for path in paths if path.is_dir()}
    folders.add(physics_cache(Path(bpy.data.filepath)))
    cached = {_stamp(file) for folder in folders for file in files_at(folder)}
    return set(map(_stamp, paths - folders)), cached


def _stamp(path: Path) -> Stamp:
    if not path.is_file():
        return path.name, 0, 0
    status = path.stat()
    return path.name, status.st_size, status.st_mtime_ns
