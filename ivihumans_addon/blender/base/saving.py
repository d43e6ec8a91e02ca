"""Opening and saving files from Blender. A save that fails leaves the earlier file whole."""

import errno
import os
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, TextIO

import bpy

from ...core.files import replacing
from ...core.problems import AuthoringError
from .relative_paths import paths_as_they_read

# A compressed .blend is seekable Zstandard. It ends with the count of its frames, flags and this.
_FOOTER, _SEEKABLE = struct.Struct("<IBI"), 0x8F92EAB1
_CUT_SHORT = "It was cut short, as on a full disk"


@contextmanager
def writing_text(path: str | os.PathLike[str], encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file at a path as Blender writes them, which is there once the block has ended."""
    with (
        replacing(Path(bpy.path.abspath(os.fspath(path)))) as partial,
        partial.open("w", encoding=encoding, newline="") as file,
    ):
        yield file


def open_blend(path: Path) -> None:
    """Its scripts do not run."""
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=False)
    except RuntimeError as error:
        raise AuthoringError(_reason(error)) from error


def save_blend(path: Path, backup: Path | None = None) -> None:
    """The open file, compressed. An earlier one moves to `backup`, by default its .blend1."""
    with replacing(path) as partial:
        _save(partial, path, compress=True)
        if not _is_whole(partial):
            raise OSError(errno.ENOSPC, _CUT_SHORT)
        backup, opened = backup or path.with_name(f"{path.name}1"), Path(bpy.data.filepath)
        if path.exists() and backup.resolve() != opened.resolve():
            path.replace(backup)


def save_copy(path: Path, remap: bool = True) -> None:
    """The open file, for another Blender to read. Without `remap`, its paths stay as they read."""
    with nullcontext() if remap else paths_as_they_read():
        _save(path, path, compress=False, relative_remap=remap)
    if (cache := physics_cache(Path(bpy.data.filepath))).is_dir():
        try:
            shutil.copytree(cache, physics_cache(path))
        except OSError as error:
            raise AuthoringError(f"Cannot copy '{cache}' to '{path.parent}'.") from error


def physics_cache(blend: Path) -> Path:
    """Blender finds physics that is cached on disk by the file's own name and place."""
    return blend.parent / f"blendcache_{blend.stem}"


def _save(path: Path, shown: Path, **options: Any) -> None:
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True, **options)
    except RuntimeError as error:
        # When a write fails, Blender gives whatever the system last said, even "Success".
        is_stale = _reason(error) in map(os.strerror, (0, *errno.errorcode))
        raise AuthoringError(
            f"Cannot write '{shown}': {_CUT_SHORT if is_stale else _reason(error)}."
        ) from error


def _reason(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()


def _is_whole(path: Path) -> bool:
    """Blender takes no notice when a compressed file cannot be written to its end."""
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(max(size - _FOOTER.size, 0))
        count, _, magic = _FOOTER.unpack(file.read().rjust(_FOOTER.size))
        if magic != _SEEKABLE:
            return False
        table = file.seek(size - _FOOTER.size - 8 * count)  # each frame's two sizes
        packed = sum(each for each, _ in struct.iter_unpack("<II", file.read(8 * count)))
    return packed + 8 == table  # The table has a header of its own.
