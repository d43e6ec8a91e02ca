"""List the files that Blender reads for the open file: textures, libraries, caches and sounds."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy

BLENDERS_DATA = Path(bpy.utils.system_resource("DATAFILES"))  # pyright: ignore

_SERIAL = re.compile(r"<UDIM>|<UVTILE>|\d+(?=\D*$)")


def used_paths() -> Iterator[tuple[Path, bool]]:
    """What Blender reads, but for its own assets, and whether each is given from a .blend file."""
    # The files that data was once appended from are listed too.
    everything: Any = bpy.data.user_map()
    sources = (*bpy.data.libraries, *(each.library_weak_reference for each in everything))
    unread = {each.filepath for each in sources if each}
    unread -= {each.library.filepath for each in everything if each.library}
    stated = bpy.utils.blend_paths(absolute=False)
    for text, whole in zip(stated, bpy.utils.blend_paths(absolute=True), strict=True):
        path = Path(os.path.normpath(whole))
        if text not in unread and path.is_absolute() and not path.is_relative_to(BLENDERS_DATA):
            yield from ((each, text.startswith("//")) for each in _with_its_series(path, text))


def _with_its_series(path: Path, text: str) -> list[Path]:
    """Blender lists one file of an image sequence, and none of a tiled texture."""
    data = bpy.data
    pictures = (e for e in (*data.images, *data.movieclips) if e.source in ("SEQUENCE", "TILED"))
    caches = (each for each in (*data.volumes, *data.cache_files) if each.is_sequence)
    if all(each.filepath != text for each in (*pictures, *caches)):
        return [path]
    pattern = _SERIAL.sub("*", glob.escape(path.stem), count=1) + glob.escape(path.suffix)
    return sorted(path.parent.glob(pattern)) or [path]


def files_at(path: Path) -> Iterator[Path]:
    """Itself, or all that is in it, as in a simulation's cache. Never the .blend file's folder."""
    if path.is_file():
        yield path
    elif path.is_dir() and path not in Path(bpy.data.filepath).parents:
        yield from (each for each in path.rglob("*") if each.is_file())
